"""Outputs as pieces laid end to end: a search over how much of each output is accounted for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from synth.base.bits import set_bits
from synth.base.task import Value
from synth.kernel.steps import UNLIMITED, Among, Need, Test, Within
from synth.search.deduction.context import DeductionContext, Finder, Part, Use
from synth.search.deduction.slicing import Slicer, common_length
from synth.search.tuning import TUNING


class Piece(NamedTuple):
    part: Part
    values: Sequence[Value]  # on each example in the part's mask


class _Index:
    """The pieces that occur in every output, by their value on each row. It grows with the banks.

    Offsets into all the outputs are fields of one number, so that laying a piece down is one addition.
    """

    def __init__(self, outputs: Sequence[Value]) -> None:
        self._outputs, self._width = outputs, max(map(len, outputs)).bit_length()
        self._pieces: list[tuple[Piece, int]] = []  # each with how far it moves the offsets
        self._with_value: list[dict[Value, int]] = [defaultdict(int) for _ in outputs]  # a bit for each piece
        self._at: dict[tuple[int, int], int] = {}  # likewise, by row and offset
        self.end = self.length_of(outputs)

    def add(self, piece: Piece) -> None:
        for with_value, value in zip(self._with_value, piece.values, strict=True):
            with_value[value] |= 1 << len(self._pieces)
        self._pieces.append((piece, self.length_of(piece.values)))
        self._at.clear()

    def length_of(self, values: Sequence[Value]) -> int:
        """The last field has the sum of the others."""
        offsets = sum(map(len, values))
        for value in reversed(values):
            offsets = offsets << self._width | len(value)
        return offsets

    def total(self, offsets: int) -> int:
        return offsets >> self._width * len(self._outputs)

    def rests(self, offsets: int) -> list[Value]:
        width, field = self._width, (1 << self._width) - 1
        return [output[offsets >> width * row & field :] for row, output in enumerate(self._outputs)]

    def beginning(self, rests: Sequence[Value]) -> list[tuple[Piece, int]]:
        """The pieces with which every rest begins."""
        found = -1
        for row, rest in enumerate(rests):
            if (here := self._at.get((row, len(rest)))) is None:
                beginnings = (
                    mask for value, mask in self._with_value[row].items() if rest[: len(value)] == value
                )
                here = self._at[row, len(rest)] = sum(beginnings)
            found &= here
        return [self._pieces[number] for number in set_bits(found)]


class _Begun(NamedTuple):
    """Pieces that begin the outputs of some examples."""

    rests: dict[int, Value]  # by row
    cost: int
    pieces: tuple[Piece, ...]


class Joiner:
    def __init__(self, context: DeductionContext, join: Use) -> None:
        self.context, self.join, self.slicer = context, join, Slicer(context)
        tests = dict(enumerate(map(Within, context.outputs)))
        self._finder = Finder(context.output_bank, tests, Need.ALL, TUNING.most_pieces)
        self._index = _Index(context.outputs)
        # The longest output rules most out.
        self._rows = sorted(range(len(context.outputs)), key=lambda row: -len(context.outputs[row]))

    def cheapest(self, steps: int, slicing_steps: int, ceiling: int) -> Part | None:
        """A program that is right on every example."""
        index, end, order = self._index, self._index.end, count()
        for found in self._finder.update():
            index.add(Piece(found.part, self._finder.values(found)))
        waiting: list[tuple[float, int, int, int, tuple[Piece, ...]]] = [(0, 0, 0, 0, ())]
        reached = {end: ceiling}  # the least cost of getting to some offsets
        best: tuple[Piece, ...] = ()
        while waiting and steps > 0:
            _, _, cost, offsets, pieces = heappop(waiting)
            if cost > reached.get(offsets, inf) or cost >= reached[end]:
                continue
            self.context.tick()
            slicing_steps, cost = slicing_steps - 1, cost + self.join.cost * bool(pieces)
            next_pieces = self._next_pieces(index.rests(offsets), slicing_steps >= 0)
            steps -= TUNING.steps_an_offset + len(next_pieces)
            for piece, length in next_pieces:
                further, total = offsets + length, cost + piece.part.cost
                if length and total < reached[end] and total < reached.get(further, inf):
                    reached[further] = total
                    if further == end:
                        best = (*pieces, piece)
                    else:
                        to_go = TUNING.bits_an_item * index.total(end - further) / len(self._rows)
                        heappush(waiting, (total + to_go, next(order), total, further, (*pieces, piece)))
        return self._joined(best) if best else None

    def on_most(self, rows: Sequence[int]) -> Iterator[Part]:
        """Programs that are right on the first of these rows, and on as many others as keep in step."""
        outputs, seed, order = self.context.outputs, rows[0], count(1)
        if not outputs[seed]:
            return
        waiting = [(0.0, 0, _Begun({row: outputs[row] for row in rows if outputs[row]}, 0, ()))]
        best, expanded = -inf, set[int]()
        while waiting and len(expanded) < TUNING.most_offsets:
            begun = heappop(waiting)[2]
            if len(begun.rests[seed]) in expanded or _worth(begun) <= best:
                continue
            expanded.add(len(begun.rests[seed]))
            self.context.tick()
            for piece in self._pieces_for_most(begun.rests):
                further = self._after(begun, piece, seed)
                if further.rests[seed]:
                    done = sum(1 - len(rest) / len(outputs[row]) for row, rest in further.rests.items())
                    heappush(
                        waiting,
                        (
                            further.cost * TUNING.share_of_cost_so_far - TUNING.bits_a_row * done,
                            next(order),
                            further,
                        ),
                    )
                elif _worth(further) > best:
                    best = _worth(further)
                    yield self._joined(further.pieces)

    def _after(self, begun: _Begun, piece: Piece, seed: int) -> _Begun:
        """A row stays if the piece is right on it, and ends it just when it ends the first."""
        mask, values, ends = piece.part.mask, piece.values, len(piece.values[seed]) == len(begun.rests[seed])
        rests = {row: rest[len(values[row]) :] for row, rest in begun.rests.items() if mask >> row & 1}
        cost = begun.cost + piece.part.cost + self.join.cost * bool(begun.pieces)
        return _Begun({row: r for row, r in rests.items() if bool(r) != ends}, cost, (*begun.pieces, piece))

    def _pieces_for_most(self, rests: dict[int, Value]) -> Iterator[Piece]:
        context, first = self.context, next(iter(rests.values()))
        for length in range(1, len(first) + 1):
            mask = sum(1 << row for row, rest in rests.items() if rest[:length] == first[:length])
            if not mask & mask - 1 or not (part := context.constant(first[:length], context.type)):
                break
            yield Piece(part._replace(mask=mask), [first[:length]] * len(context.outputs))
        ending: dict[int, Test] = {row: Among((rest,)) for row, rest in rests.items()}
        for tests in (ending, {row: Within(rest[:-1], True, 1) for row, rest in rests.items()}):
            finder = context.waiting(context.output_bank, tests, Need.FIRST, UNLIMITED, TUNING.pieces_seen)
            yield from (Piece(found.part, finder.values(found)) for found in finder.found)
        yield from map(Piece._make, self.slicer.beginnings(rests, Need.FIRST))

    def _next_pieces(self, rests: list[Value], slicing: bool) -> list[tuple[Piece, int]]:
        """Each with its length."""
        shared = min(common_length(rests[0], rest) for rest in rests)
        made = [
            Piece(part, [rests[0][:length]] * len(rests))
            for length in range(1, shared + 1)
            if (part := self.context.constant(rests[0][:length], self.context.type))
        ]
        if slicing and all(rests):
            made += map(
                Piece._make, self.slicer.beginnings({row: rests[row] for row in self._rows}, Need.ALL)
            )
        return self._index.beginning(rests) + [(piece, self._index.length_of(piece.values)) for piece in made]

    def _joined(self, pieces: Sequence[Piece]) -> Part:
        whole = pieces[-1].part
        for piece in reversed(pieces[:-1]):
            whole = self.context.call(self.join, [piece.part, whole])
        return whole


def _worth(begun: _Begun) -> int:
    return TUNING.bits_a_row * len(begun.rests) - begun.cost
