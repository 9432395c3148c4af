"""How search and its reports judge a graph."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synth.base.errors import some_of
from synth.domains.graphs.drawing import name_nodes
from synth.domains.graphs.graph import Edge, Graph
from synth.domains.graphs.matching import aligned, matches
from synth.domains.graphs.target import GraphTarget

CREDIT_FOR_NODES = 0.15  # the paper's authors' score for a graph with only the nodes right
MOST_LISTED = 12


class GraphJudge(NamedTuple):
    directed: bool

    def matches(self, value: Graph, expected: Graph) -> bool:
        return matches(value, expected, self.directed)

    def credit(self, value: Graph, expected: Graph) -> float:
        same_nodes = (
            value.observed == expected.observed and value.latent.bit_count() == expected.latent.bit_count()
        )
        return CREDIT_FOR_NODES if same_nodes else 0.0

    def target(self, expected: Graph) -> GraphTarget:
        return GraphTarget(expected, self.directed)

    def compiled_target(self, expected: Graph) -> object:
        from synth.domains.graphs.packed_target import CompiledGraphTarget

        return CompiledGraphTarget(self.target(expected))

    def differences(self, value: Graph, expected: Graph, names: Sequence[str]) -> list[str]:
        value = aligned(value, expected, self.directed)
        named = name_nodes(Graph(value.observed | expected.observed, value.latent | expected.latent), names)
        rank = {node: position for position, node in enumerate(named)}

        def edges(pairs: Iterable[Edge]) -> list[str]:
            ends = pairs if self.directed else [sorted(pair, key=rank.__getitem__) for pair in pairs]
            in_order = sorted(ends, key=lambda pair: [rank[node] for node in pair])
            return [
                f"{named[start]} {'->' if self.directed else '--'} {named[end]}" for start, end in in_order
            ]

        ours, theirs = set(value.nodes()), set(expected.nodes())
        found = {
            "missing nodes": [str(named[node]) for node in named if node not in ours],
            "extra nodes": [str(named[node]) for node in named if node not in theirs],
            "missing edges": edges(expected.edges - value.edges),
            "extra edges": edges(value.edges - expected.edges),
        }
        return [f"{kind}: {some_of(items, MOST_LISTED)}" for kind, items in found.items() if items]
