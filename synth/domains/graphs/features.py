"""An output graph as it is, with each observed node told where it stood in the input."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from synth.base.bits import set_bits
from synth.base.features import ARROW, Encoder, Features, Part, roughly
from synth.domains.graphs.graph import Edge, Graph

MOST_NODES = 80
MOST_EDGES = 400


@dataclass
class GraphEncoder(Encoder):
    directed: bool

    def describe(self, features: Features, part: Part) -> None:
        if part.side == "in":
            return
        root, graph, directed = part.node, part.value, self.directed
        given = [p for p in features.parts if p.side == "in" and isinstance(p.value, Graph)]
        seats = {node: seat for seat in given for node in set_bits(seat.value.observed)}
        shown = islice(graph.nodes(), MOST_NODES)
        nodes = {n: seats[n].node if n in seats else features.add() for n in shown}
        edges = [edge for edge in sorted(graph.edges) if edge[0] in nodes and edge[1] in nodes][:MOST_EDGES]
        neighbours: defaultdict[int, set[int]] = defaultdict(set)
        widths = Counter(seat.row for seat in seats.values())
        for start, end in edges:
            for one, other, way in ((start, end, "to"), (end, start, "from")):
                neighbours[one].add(other)
                pairing = _pairing(one, other, seats, widths)
                features.flags[nodes[one]].append(f"{way if directed else 'with'} {pairing}")
                if way == "to" or not directed:
                    features.link(nodes[one], ARROW, nodes[other])
        for number, node in nodes.items():
            kind, around = "latent" if number < 0 else "observed", neighbours[number]
            watched = [seats[other] for other in around if other in seats]
            degrees = {"latent": len(around) - len(watched), "observed": len(watched)}
            features.flags[node] += [kind, *(f"{kind} with {k} {roughly(n)}" for k, n in degrees.items())]
            features.mark(
                node,
                kind,
                in_triangle=any(around & neighbours[other] for other in around),
                sees_all=len(watched) >= len(seats) - (number in seats),
                sees_a_row=len(watched) > 1 and len({seat.row for seat in watched}) == 1,
                sees_a_column=len(watched) > 1 and len({seat.column for seat in watched}) == 1,
            )
        lost = seats.keys() - nodes.keys()
        features.mark(root, "graph", directed=directed, undirected=not directed, loses_nodes=lost)
        features.flags[root] += _counts(graph, edges, len(seats), widths)


def _pairing(one: int, other: int, seats: Mapping[int, Part], widths: Mapping[int, int]) -> str:
    if one not in seats or other not in seats:
        return " ".join("observed" if node in seats else "latent" for node in (one, other))
    here, there = seats[one], seats[other]
    down, across = there.row - here.row, there.column - here.column
    return f"row {_gap(down, len(widths))} column {_gap(across, widths[here.row])}"


def _gap(gap: int, length: int) -> str:
    if abs(gap) <= 1:
        return str(gap)
    distance = "around" if abs(gap) == length - 1 else "2" if abs(gap) == 2 else "far"
    return f"-{distance}" if gap < 0 else distance


def _counts(graph: Graph, edges: Sequence[Edge], size: int, widths: Mapping[int, int]) -> list[str]:
    """Ways to write its counts in terms of the input's. The true one holds in every example."""
    by_latent_ends = Counter((start < 0) + (end < 0) for start, end in edges)
    counts = {"latent": graph.latent.bit_count(), **{f"edges{n}": by_latent_ends[n] for n in range(3)}}
    grid = {"rows": len(widths), "columns": max(widths.values())} if len(widths) > 1 else {}
    return [
        f"{name} = {times} {unit if times else ''} {count - times * amount:+}"
        for name, count in counts.items()
        for unit, amount in {"nodes": size, **grid}.items()
        for times in range(5)
        if -3 <= count - times * amount <= 2
    ]
