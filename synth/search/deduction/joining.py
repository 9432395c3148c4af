"""Outputs as pieces laid end to end: a search over how much of each output is accounted for."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from typing import NamedTuple

from synth.kernel.steps import Need, Within
from synth.language.task import Value
from synth.search.deduction.slicing import Slicer, common_length
from synth.search.deduction.workshop import Finder, Part, Use, Workshop

MOST_PIECES = 20_000
MOST_PARTIAL_PIECES = 2_000
BITS_AN_ITEM = 2.0  # a guess at what the rest of an output will cost, which steers the search on

Offsets = tuple[int, ...]


class Piece(NamedTuple):
    part: Part
    values: Sequence[Value]  # on each example in the part's mask


class Joiner:
    def __init__(self, shop: Workshop, join: Use, with_partial_pieces: bool) -> None:
        self.shop, self.join, self.slicer = shop, join, Slicer(shop)
        tests = [Within(output) for output in shop.outputs]
        self._whole = Finder(shop, shop.goal, tests, Need.ALL, MOST_PIECES)
        self._partial = Finder(shop, shop.goal, tests, Need.SOME, MOST_PARTIAL_PIECES * with_partial_pieces)
        self._pieces: list[Piece] = []
        self._partial_pieces: list[Piece] = []

    def update(self) -> None:
        for finder, pieces in ((self._whole, self._pieces), (self._partial, self._partial_pieces)):
            pieces += (Piece(found.part, finder.values(found)) for found in finder.update())

    def cheapest(self, mask: int, steps: int, slicing_steps: int = 0) -> Part | None:
        """A program that is right on these examples. Its mask says on which others it is right too."""
        rows = self.shop.rows(mask)
        rows.sort(key=lambda row: -len(self.shop.outputs[row]))
        outputs = [self.shop.outputs[row] for row in rows]
        index, end = self._index(mask, rows), tuple(map(len, outputs))
        order = count()
        waiting: list[tuple[float, int, int, Offsets, tuple[Piece, ...]]] = [(0, 0, 0, (0,) * len(rows), ())]
        reached: dict[Offsets, int] = {}
        best: tuple[Piece, ...] = ()
        while waiting and steps:
            _, _, cost, offsets, pieces = heapq.heappop(waiting)
            if cost > reached.get(offsets, inf) or cost >= reached.get(end, inf):
                continue
            self.shop.tick()
            steps, slicing_steps = steps - 1, slicing_steps - 1
            rests = [output[offset:] for output, offset in zip(outputs, offsets, strict=True)]
            for piece in self._next_pieces(index, rows, rests, slicing_steps >= 0):
                further = tuple(at + len(piece.values[row]) for at, row in zip(offsets, rows, strict=True))
                total = cost + piece.part.cost + self.join.cost * bool(pieces)
                if further != offsets and total < min(reached.get(further, inf), reached.get(end, inf)):
                    reached[further] = total
                    if further == end:
                        best = (*pieces, piece)
                    else:
                        to_go = BITS_AN_ITEM * (sum(end) - sum(further)) / len(rows)
                        heapq.heappush(
                            waiting, (total + to_go, next(order), total, further, (*pieces, piece))
                        )
        return self._joined(best) if best else None

    def _index(self, mask: int, rows: list[int]) -> dict[Value, list[Piece]]:
        """By their value on the first row, the pieces that differ on these rows."""
        pieces = self._pieces
        if mask != self.shop.everywhere:
            pieces = [
                *pieces[:MOST_PARTIAL_PIECES],
                *(p for p in self._partial_pieces if p.part.mask & mask == mask),
            ]
        cheapest: dict[tuple[Value, ...], Piece] = {}
        for piece in sorted(pieces, key=lambda piece: piece.part.cost):
            cheapest.setdefault(tuple([piece.values[row] for row in rows]), piece)
        index = defaultdict(list)
        for values, piece in cheapest.items():
            index[values[0]].append(piece)
        return index

    def _next_pieces(
        self, index: dict[Value, list[Piece]], rows: list[int], rests: list[Value], slicing: bool
    ) -> Iterator[Piece]:
        others = list(zip(rows[1:], rests[1:], strict=True))
        for length in range(len(rests[0]) + 1):
            for piece in index.get(rests[0][:length], ()):
                values = piece.values
                if all(rest[: len(values[row])] == values[row] for row, rest in others):
                    yield piece
        for length in range(1, min(common_length(rests[0], rest) for rest in rests) + 1):
            if part := self.shop.constant(rests[0][:length], self.shop.type, self.shop.everywhere):
                yield Piece(part, [rests[0][:length]] * len(self.shop.outputs))
        if slicing:
            yield from map(Piece._make, self.slicer.beginnings(dict(zip(rows, rests, strict=True))))

    def _joined(self, pieces: Sequence[Piece]) -> Part:
        mask = 0
        for row, output in enumerate(self.shop.outputs):
            if all(piece.part.mask >> row & 1 for piece in pieces):
                made = [item for piece in pieces for item in piece.values[row]]
                mask |= (made == list(output)) << row
        whole = pieces[-1].part._replace(mask=mask)
        for piece in reversed(pieces[:-1]):
            whole = self.shop.call(self.join, [piece.part, whole], mask)
        return whole
