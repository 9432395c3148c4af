"""Outputs as pieces laid end to end: a search over how much of each output is accounted for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from synth.base.task import Value
from synth.kernel.steps import Need, Within
from synth.search.deduction.context import Context, Finder, Part, Use
from synth.search.deduction.slicing import Slicer, common_length
from synth.search.tuning import TUNING

Offsets = tuple[int, ...]


class Piece(NamedTuple):
    part: Part
    values: Sequence[Value]  # on each example in the part's mask


class _Index:
    """Pieces by their value on one row, and then on the next. A branch is sorted only when it is visited."""

    def __init__(self, pieces: list[Piece], rows: Sequence[int]) -> None:
        self._pieces, self._rows = pieces, rows
        self._branches: dict[Value, _Index] = {}
        self._lengths: list[int] = []

    def beginning(self, rests: Sequence[Value]) -> list[Piece]:
        """The pieces with which every rest begins. Of those that are alike on these rows, the first."""
        if not self._rows or not self._pieces:
            return self._pieces[:1]
        if len(self._pieces) == 1:  # most branches soon are, and need no index of their own
            values = self._pieces[0].values
            for row, rest in zip(self._rows, rests, strict=True):
                if rest[: len(values[row])] != values[row]:
                    return []
            return self._pieces
        if not self._branches:
            by_value = defaultdict(list)
            for piece in self._pieces:
                by_value[piece.values[self._rows[0]]].append(piece)
            self._branches = {value: _Index(alike, self._rows[1:]) for value, alike in by_value.items()}
            self._lengths = sorted(set(map(len, by_value)))
        rest, found = rests[0], []
        for length in self._lengths:
            if length <= len(rest) and (branch := self._branches.get(rest[:length])):
                found += branch.beginning(rests[1:])
        return found


class Joiner:
    def __init__(self, context: Context, join: Use, branches: bool) -> None:
        self.context, self.join, self.slicer = context, join, Slicer(context)
        tests = [Within(output) for output in context.outputs]
        self._whole = Finder(context.goal, tests, Need.ALL, TUNING.most_pieces)
        self._partial = Finder(context.goal, tests, Need.SOME, TUNING.most_partial_pieces * branches)
        self._pieces: list[Piece] = []
        self._partial_pieces: list[Piece] = []

    def update(self) -> None:
        for finder, pieces in ((self._whole, self._pieces), (self._partial, self._partial_pieces)):
            pieces += (Piece(found.part, finder.values(found)) for found in finder.update())

    def cheapest(self, mask: int, steps: int, slicing_steps: int = 0) -> Part | None:
        """A program that is right on these examples. Its mask says on which others it is right too."""
        rows = self.context.rows(mask)
        rows.sort(key=lambda row: -len(self.context.outputs[row]))
        outputs = [self.context.outputs[row] for row in rows]
        index, end = _Index(self._usable(mask), rows), tuple(map(len, outputs))
        order = count()
        waiting: list[tuple[float, int, int, Offsets, tuple[Piece, ...]]] = [(0, 0, 0, (0,) * len(rows), ())]
        reached: dict[Offsets, int] = {}
        best: tuple[Piece, ...] = ()
        while waiting and steps > 0:
            _, _, cost, offsets, pieces = heappop(waiting)
            if cost > reached.get(offsets, inf) or cost >= reached.get(end, inf):
                continue
            self.context.tick()
            steps, slicing_steps = steps - TUNING.steps_an_offset, slicing_steps - 1
            rests = [output[offset:] for output, offset in zip(outputs, offsets, strict=True)]
            for piece in self._next_pieces(index, rows, rests, slicing_steps >= 0):
                steps -= 1
                further = tuple(at + len(piece.values[row]) for at, row in zip(offsets, rows, strict=True))
                total = cost + piece.part.cost + self.join.cost * bool(pieces)
                if further != offsets and total < min(reached.get(further, inf), reached.get(end, inf)):
                    reached[further] = total
                    if further == end:
                        best = (*pieces, piece)
                    else:
                        to_go = TUNING.bits_an_item * (sum(end) - sum(further)) / len(rows)
                        heappush(waiting, (total + to_go, next(order), total, further, (*pieces, piece)))
        return self._joined(best) if best else None

    def _usable(self, mask: int) -> list[Piece]:
        if mask == self.context.everywhere:
            return self._pieces
        partial = [piece for piece in self._partial_pieces if piece.part.mask & mask == mask]
        whole = self._pieces[: TUNING.most_partial_pieces]
        return sorted([*whole, *partial], key=lambda piece: piece.part.cost)

    def _next_pieces(
        self, index: _Index, rows: list[int], rests: list[Value], slicing: bool
    ) -> Iterator[Piece]:
        yield from index.beginning(rests)
        for length in range(1, min(common_length(rests[0], rest) for rest in rests) + 1):
            if part := self.context.constant(rests[0][:length], self.context.type):
                yield Piece(part, [rests[0][:length]] * len(self.context.outputs))
        if slicing:
            yield from map(Piece._make, self.slicer.beginnings(dict(zip(rows, rests, strict=True))))

    def _joined(self, pieces: Sequence[Piece]) -> Part:
        mask = 0
        for row, output in enumerate(self.context.outputs):
            if all(piece.part.mask >> row & 1 for piece in pieces):
                made = [item for piece in pieces for item in piece.values[row]]
                mask |= (made == list(output)) << row
        whole = pieces[-1].part._replace(mask=mask)
        for piece in reversed(pieces[:-1]):
            whole = self.context.call(self.join, [piece.part, whole], mask)
        return whole
