"""Rating a graph against an example's output, by cheap tests that hold under any renaming of latent nodes.

The operators only add to their arguments, so a graph that is to be part of the answer has to fit inside
the output, as it stands or flipped. Search sets the others aside. packed_target.pyx is the compiled twin.
"""

from collections import Counter, defaultdict

from synth.domains.graphs.operators import flip, flip_undirected
from synth.kernel.steps import EXACT
from synth.language.graph import Edge, Graph

# A latent node's observed parents and children (as bit sets), and how many latent ones it has.
Profile = tuple[int, int, int, int]


class Outline:
    """What is left of a graph when the numbers of its latent nodes are forgotten."""

    def __init__(self, graph: Graph, directed: bool) -> None:
        self.observed = graph.observed
        self.latent_count = graph.latent.bit_count()
        self.plain: set[Edge] = set()
        self.mixed = self.hidden = 0
        self.latent_neighbours: Counter[int] = Counter()  # of each observed node
        profiles: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        for start, end in graph.edges:
            if start >= 0 and end >= 0:
                self.plain.add((start, end))
            elif start < 0 and end < 0:
                self.hidden += 1
                profiles[start][3] += 1
                profiles[end][2 if directed else 3] += 1
            else:
                self.mixed += 1
                self.latent_neighbours[max(start, end)] += 1
                profiles[min(start, end)][start < 0] |= 1 << max(start, end)
        self.profiles: list[Profile] = [(a, b, c, d) for a, b, c, d in profiles.values()]
        self.size = self.observed.bit_count() + self.latent_count + len(graph.edges)

    def holds(self, part: "Outline") -> bool:
        """False only if no renaming makes `part` a subgraph."""
        return (
            not part.observed & ~self.observed
            and part.latent_count <= self.latent_count
            and part.mixed <= self.mixed
            and part.hidden <= self.hidden
            and part.plain <= self.plain
            and all(count <= self.latent_neighbours[node] for node, count in part.latent_neighbours.items())
            and all(any(_covers(mine, theirs) for mine in self.profiles) for theirs in part.profiles)
        )

    def in_common(self, other: "Outline") -> int:
        nodes = (self.observed & other.observed).bit_count() + min(self.latent_count, other.latent_count)
        return (
            nodes
            + len(self.plain & other.plain)
            + min(self.mixed, other.mixed)
            + min(self.hidden, other.hidden)
        )


def _covers(whole: Profile, part: Profile) -> bool:
    return not part[0] & ~whole[0] and not part[1] & ~whole[1] and part[2] <= whole[2] and part[3] <= whole[3]


class GraphTarget:
    def __init__(self, expected: Graph, directed: bool) -> None:
        self.directed = directed
        self.outline = Outline(expected, directed)

    def rate(self, graph: Graph) -> int:
        outline = Outline(graph, self.directed)
        fits = self.outline.holds(outline)
        if fits and outline.size == self.outline.size:
            return EXACT
        common = self.outline.in_common(outline)
        rating = EXACT // 2 * common // (outline.size + self.outline.size - common)
        if fits:
            return rating
        flipped = flip(graph) if self.directed else flip_undirected(graph)
        return rating if self.outline.holds(Outline(flipped, self.directed)) else ~rating
