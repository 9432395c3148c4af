"""Graphs as people write them, with named nodes, and their short notation."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from synth.base.bits import set_bits
from synth.base.errors import SynthError
from synth.domains.graphs.graph import Graph, Named
from synth.domains.graphs.naming import names_of, stem_of

MOST_EDGES = 2_000_000  # in a format where a few words can stand for many


class Alias(str):
    """The name of a node that came as a number or a tuple, which it keeps so as to hand it back."""

    given: object


def as_given(name: str) -> object:
    return name.given if isinstance(name, Alias) else name


class Node(NamedTuple):
    name: str
    latent: bool = False

    def __str__(self) -> str:
        if self.latent:  # only a bare name can be
            return re.sub(r"\W", "_", self.name if self.name.startswith("_") else f"_{self.name}")
        bare = re.fullmatch(r"\w+", self.name) and not self.name.startswith("_")
        return self.name if bare else json.dumps(self.name, ensure_ascii=False)


class Drawing(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[tuple[Node, Node], ...]
    directed: bool | None  # None: it does not say

    @staticmethod
    def of(nodes: Iterable[Node], edges: Iterable[tuple[Node, Node]], directed: bool | None) -> Drawing:
        edges = tuple(dict.fromkeys(edges))
        for start, end in edges:
            if start == end:
                raise SynthError(f"`{start}` is linked to itself; graphs have no self-loops")
        return Drawing(tuple(dict.fromkeys(nodes)), edges, directed)

    def numbered(self, numbers: Mapping[str, int], directed: bool) -> Graph:
        """The graph value, given the number of each observed name."""
        latent = count()
        code = {node: ~next(latent) if node.latent else numbers[node.name] for node in self.nodes}
        graph = Graph.of(code.values(), ((code[start], code[end]) for start, end in self.edges))
        return graph if directed else graph.undirected()

    def with_names(self, graph: Graph) -> Graph:
        """Its graph value, which remembers the latent nodes' names if any has a stem."""
        names = [node.name for node in self.nodes if node.latent]
        return Named.giving(graph, names) if any(map(stem_of, names)) else graph

    def paths(self) -> list[str]:
        """The short notation: edges strung into paths, then the lone nodes."""
        onward: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for start, end in reversed(self.edges):
            onward[start].append(end)
        paths = []
        for node in self.nodes:
            while onward[node]:
                path = [node]
                while onward[path[-1]]:
                    path.append(onward[path[-1]].pop())
                paths.append((" -> " if self.directed else " -- ").join(map(str, path)))
        linked = {node for edge in self.edges for node in edge}
        return paths + [str(node) for node in self.nodes if node not in linked]

    def long_form(self) -> dict[str, Any]:
        return {
            "nodes": [node.name for node in self.nodes if not node.latent],
            "latent": [node.name for node in self.nodes if node.latent],
            "edges": [[start.name, end.name] for start, end in self.edges],
        } | ({"directed": True} if self.directed else {})

    def __str__(self) -> str:
        return "; ".join(self.paths())


def name_nodes(graph: Graph, names: Sequence[str]) -> dict[int, Node]:
    """Observed node n is `names[n - 1]`. A latent one with no name gets `_1`, `_2` or the next not in use."""
    taken = set(names)
    free = (name for name in (f"_{n}" for n in count(1)) if name not in taken)
    named = {n: Node(names[n - 1] if 0 < n <= len(names) else f"#{n}") for n in set_bits(graph.observed)}
    own = names_of(graph)
    for node in (~n for n in set_bits(graph.latent)):
        name = own.get(node) or next(free)
        while name in taken:
            name += "_"
        named[node] = Node(name, latent=True)
        taken.add(name)
    return named


def draw(graph: Graph, names: Sequence[str], directed: bool, first: Sequence[str] = ()) -> Drawing:
    """The nodes named in `first` lead, in that order."""
    named = name_nodes(graph, names)
    if places := {Node(name): at for at, name in enumerate(first)}:
        named = dict(sorted(named.items(), key=lambda pair: places.get(pair[1], len(first))))
    rank = {code: position for position, code in enumerate(named)}
    nodes = tuple(named.values())
    pairs = [(rank[start], rank[end]) for start, end in graph.edges]
    pairs = sorted(pairs if directed else {(min(pair), max(pair)) for pair in pairs})
    return Drawing(nodes, tuple((nodes[start], nodes[end]) for start, end in pairs), directed)
