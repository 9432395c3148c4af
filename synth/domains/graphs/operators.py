"""The graph primitives. packed.pyx has their compiled twins.

A new edge points from the first argument to the second.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

from synth.base.domain import Domain, Option, Primitive
from synth.base.rules import Combines, Commutes
from synth.base.task import Options
from synth.domains.graphs.graph import Edge, Graph, flip, flip_undirected, unordered
from synth.domains.graphs.values import Graphs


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


def union(a: Graph, b: Graph, links: Iterable[Edge] = (), directed: bool = False) -> Graph:
    if not (a.observed or a.latent):
        return b
    if not (b.observed or b.latent):
        return a
    added = [link for link in links if link[0] != link[1]]
    edges = a.edges.union(b.edges, added if directed else unordered(added))
    return Graph(a.observed | b.observed, a.latent | b.latent, edges)


def union_c(a: Graph, b: Graph, directed: bool = False) -> Graph:
    """Link corresponding nodes."""
    b = apart(a, b)
    return union(a, b, zip(a.nodes(), b.nodes(), strict=False), directed)


def union_ht(a: Graph, b: Graph, directed: bool = False) -> Graph:
    """Link the last node of one to the first node of the other."""
    last = ~(a.latent.bit_length() - 1) if a.latent else a.observed.bit_length() - 1
    return union(a, b, [(last, next(b.nodes(), last))], directed)


def join_all(a: Graph, b: Graph, directed: bool = False) -> Graph:
    """Link every node of one to every node of the other."""
    b = apart(a, b)
    return union(a, b, product(a.nodes(), b.nodes()), directed)


def attach(a: Graph, b: Graph, directed: bool = False) -> Graph:
    """Link root to root. A root is the first latent node or, if there is none, the first node."""
    b = apart(a, b)
    start, end = [~_lowest(each.latent) if each.latent else _lowest(each.observed) for each in (a, b)]
    return union(a, b, [(start, end)], directed)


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

    def linking(function: Callable[..., Graph]) -> Callable[..., Graph]:
        return partial(function, directed=True) if directed else function

    def twins() -> dict[str, object]:
        from synth.domains.graphs import packed

        return packed.twins(directed)

    binary = "graph -> graph -> graph"
    primitives = [
        Primitive("null", "graph", Graph),
        Primitive("latent", "graph", lambda: Graph(latent=1)),
        Primitive("union", binary, union, rules=[Commutes(), Combines()]),
        Primitive("unionD", binary, lambda a, b: union(a, apart(a, b)), rules=[Combines()]),
        Primitive("unionC", binary, linking(union_c), rules=[Combines()]),
        Primitive("unionHT", binary, linking(union_ht)),
        Primitive("join", binary, linking(join_all)),
        Primitive("attach", binary, linking(attach)),
        Primitive("flip", "graph -> graph", flip if directed else flip_undirected),
        Primitive("explode", "graph -> graph", lambda graph: Graph(graph.observed, graph.latent)),
        Primitive("latents", "graph -> graph", latents),
        Primitive("observed", "graph -> graph", observed),
        Primitive("nodes", "graph -> list[graph]", nodes),
    ]
    types, option = [Graphs("graph", directed=setting)], Option("directed", "edges keep their direction")
    return Domain("graphs", primitives, types, twins=twins, options=[option], variant=_domain)


GRAPHS = _domain({})
