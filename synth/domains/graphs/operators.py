"""The graph primitives. packed.pyx has their compiled twins.

A new edge points from the first argument to the second.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

from synth.base.domain import Domain, Option, Primitive
from synth.base.rules import Combines, Commutes, Rule
from synth.base.task import Options
from synth.domains.graphs.graph import Edge, Graph, flip, flip_undirected, unordered
from synth.domains.graphs.values import Graphs

Links = Callable[[Graph, Graph], Iterable[Edge]]


def _lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def apart(a: Graph, b: Graph) -> Graph:
    """`b`, with its latent nodes moved just past those of `a` if any of them collide."""
    if not a.latent & b.latent:
        return b
    by = a.latent.bit_length() - _lowest(b.latent)
    edges = frozenset(
        [(start - by if start < 0 else start, end - by if end < 0 else end) for start, end in b.edges]
    )
    return Graph(b.observed, b.latent << by, edges)


def no_links(a: Graph, b: Graph) -> Iterable[Edge]:
    return ()


def corresponding_nodes(a: Graph, b: Graph) -> Iterable[Edge]:
    return zip(a.nodes(), b.nodes(), strict=False)


def all_pairs(a: Graph, b: Graph) -> Iterable[Edge]:
    return product(a.nodes(), b.nodes())


def last_to_first(a: Graph, b: Graph) -> Iterable[Edge]:
    last = ~(a.latent.bit_length() - 1) if a.latent else a.observed.bit_length() - 1
    return [(last, next(b.nodes()))]


def root_to_root(a: Graph, b: Graph) -> Iterable[Edge]:
    def root(graph: Graph) -> int:
        return ~_lowest(graph.latent) if graph.latent else _lowest(graph.observed)

    return [(root(a), root(b))]


def merge(renumber: bool, links: Links, directed: bool, a: Graph, b: Graph) -> Graph:
    if not (a.observed or a.latent):
        return b
    if not (b.observed or b.latent):
        return a
    if renumber:
        b = apart(a, b)
    added = [link for link in links(a, b) if link[0] != link[1]]
    edges = a.edges.union(b.edges, added if directed else unordered(added))
    return Graph(a.observed | b.observed, a.latent | b.latent, edges)


def latents(graph: Graph) -> Graph:
    return Graph(0, graph.latent, frozenset([edge for edge in graph.edges if edge[0] < 0 and edge[1] < 0]))


def observed(graph: Graph) -> Graph:
    return Graph(
        graph.observed, 0, frozenset([edge for edge in graph.edges if edge[0] >= 0 and edge[1] >= 0])
    )


def nodes(graph: Graph) -> tuple[Graph, ...]:
    return tuple(Graph(1 << node) if node >= 0 else Graph(0, 1 << ~node) for node in graph.nodes())


def _domain(options: Options) -> Domain:
    setting = options.get("directed")
    directed = bool(setting)

    def merging(name: str, renumber: bool, links: Links, *rules: Rule) -> Primitive:
        return Primitive(
            name, "graph -> graph -> graph", partial(merge, renumber, links, directed), rules=rules
        )

    def twins() -> dict[str, object]:
        from synth.domains.graphs import packed

        return packed.twins(directed)

    primitives = [
        Primitive("null", "graph", Graph),
        Primitive("latent", "graph", lambda: Graph(latent=1)),
        merging("union", False, no_links, Commutes(), Combines()),
        merging("unionD", True, no_links, Combines()),
        merging("unionC", True, corresponding_nodes, Combines()),
        merging("unionHT", False, last_to_first),
        merging("join", True, all_pairs),
        merging("attach", True, root_to_root),
        Primitive("flip", "graph -> graph", flip if directed else flip_undirected),
        Primitive("explode", "graph -> graph", lambda graph: Graph(graph.observed, graph.latent)),
        Primitive("latents", "graph -> graph", latents),
        Primitive("observed", "graph -> graph", observed),
        Primitive("nodes", "graph -> list[graph]", nodes),
    ]
    types, option = [Graphs("graph", directed=setting)], Option("directed", "edges keep their direction")
    return Domain("graphs", primitives, types, twins=twins, options=[option], variant=_domain)


GRAPHS = _domain({})
