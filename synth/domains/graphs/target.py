"""Rating a graph against an example's output, by cheap tests that hold under any renaming of latent nodes.

Most operators only add to their arguments, so a graph that is to be part of the answer has to fit inside
the output, as it stands or flipped. Search sets the others aside, but for its last passes, since `explode`,
`latents`, `observed` and `nodes` take things away. packed_target.pyx is the compiled twin.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from synth.base.bits import set_bits
from synth.domains.graphs.graph import Edge, Graph, flip, flip_undirected
from synth.kernel.steps import EXACT


class Outline:
    """What is left of a graph when the numbers of its latent nodes are forgotten."""

    def __init__(self, graph: Graph) -> None:
        self.observed = graph.observed
        self.latent_count = graph.latent.bit_count()
        self.plain: set[Edge] = set()
        self.mixed = self.hidden = 0
        self.latent_neighbours: Counter[int] = Counter()  # of each observed node
        for start, end in graph.edges:
            if start >= 0 and end >= 0:
                self.plain.add((start, end))
            elif start < 0 and end < 0:
                self.hidden += 1
            else:
                self.mixed += 1
                self.latent_neighbours[max(start, end)] += 1
        self.size = self.observed.bit_count() + self.latent_count + len(graph.edges)

    def holds(self, part: "Outline") -> bool:
        return (
            not part.observed & ~self.observed
            and part.latent_count <= self.latent_count
            and part.mixed <= self.mixed
            and part.hidden <= self.hidden
            and part.plain <= self.plain
            and all(count <= self.latent_neighbours[node] for node, count in part.latent_neighbours.items())
        )

    def in_common(self, other: "Outline") -> int:
        nodes = (self.observed & other.observed).bit_count() + min(self.latent_count, other.latent_count)
        with_latent_ends = min(self.mixed, other.mixed) + min(self.hidden, other.hidden)
        return nodes + len(self.plain & other.plain) + with_latent_ends


class GraphTarget:
    """Sets of the output's latent nodes are bits. Undirected, a neighbour is both parent and child."""

    def __init__(self, expected: Graph, directed: bool) -> None:
        self.directed, self.outline, self.latent = directed, Outline(expected), expected.latent
        self.latent_parents: defaultdict[int, int] = defaultdict(int)  # of each node
        self.latent_children: defaultdict[int, int] = defaultdict(int)
        for start, end in self._arrows(expected):
            if start < 0:
                self.latent_parents[end] |= 1 << ~start
            if end < 0:
                self.latent_children[start] |= 1 << ~end
        # For each count, the latent nodes that have at least so many latent parents, or children.
        self.with_parents = _with_at_least(self.latent_parents, expected.latent)
        self.with_children = _with_at_least(self.latent_children, expected.latent)

    def rate(self, graph: Graph) -> int:
        outline = Outline(graph)
        fits = self.outline.holds(outline) and self._places_latents(graph)
        if fits and outline.size == self.outline.size:
            return EXACT
        common = self.outline.in_common(outline)
        rating = EXACT // 2 * common // (outline.size + self.outline.size - common)
        if fits:
            return rating
        flipped = flip(graph) if self.directed else flip_undirected(graph)
        return rating if self.outline.holds(Outline(flipped)) and self._places_latents(flipped) else ~rating

    def _places_latents(self, part: Graph) -> bool:
        """Whether each latent node has a place in the output, given its neighbours, and each edge too."""
        places = {~number: self.latent for number in set_bits(part.latent)}
        hidden = []
        for start, end in self._arrows(part):
            if start < 0 and end < 0:
                hidden.append((start, end))
            elif start < 0:
                places[start] &= self.latent_parents[end]
            elif end < 0:
                places[end] &= self.latent_children[start]
        for node, count in Counter(start for start, _ in hidden).items():
            places[node] &= self.with_children[count]
        for node, count in Counter(end for _, end in hidden).items():
            places[node] &= self.with_parents[count]
        forced = [own for own in places.values() if own.bit_count() <= 1]
        return (
            all(forced)
            and len(set(forced)) == len(forced)
            and all(
                any(self.latent_children[~place] & places[end] for place in set_bits(places[start]))
                for start, end in hidden
            )
        )

    def _arrows(self, graph: Graph) -> Iterable[Edge]:
        return graph.edges if self.directed else [*graph.edges, *((end, start) for start, end in graph.edges)]


def _with_at_least(neighbours: defaultdict[int, int], latent: int) -> defaultdict[int, int]:
    nodes: defaultdict[int, int] = defaultdict(int)
    for number in set_bits(latent):
        for count in range(neighbours[~number].bit_count() + 1):
            nodes[count] |= 1 << number
    return nodes
