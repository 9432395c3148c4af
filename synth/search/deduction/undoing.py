"""Working back through inverses: for a cheap `t`, is `output - t` in the bank, or within reach of it?"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from synth.base.rules import Absorbs, Inverts, Undoes
from synth.base.task import FAILED, Failure, Value
from synth.kernel.steps import Backward, Builtin
from synth.search.deduction.absorbing import absorbed
from synth.search.deduction.context import Context, Listing, Part, Row, Use
from synth.search.tuning import TUNING


class _Wanted(NamedTuple):
    """Values from which the outputs would follow."""

    cost: int  # of the steps from here to the outputs
    order: int
    row: Row
    finish: Callable[[Part], Part]


class _Inverse:
    """Of a production with two arguments, one of which is known."""

    def __init__(self, context: Context, use: Use, rule: Undoes) -> None:
        productions, parameters = context.banks.productions, use.production.parameters
        self.context, self.use, self.rule = context, use, rule
        self.known_type, self.other_type = parameters[rule.known], parameters[1 - rule.known]
        self._backward, forward = productions.inverse(use.production, rule), productions.step(use.production)
        assert isinstance(forward, Builtin)
        self._forward, self._operation = forward.function, context.banks.prepare(self._backward)

    def needed(self, wanted: Row, known: Row) -> Row | None:
        """The other argument on each row. An inverse may round, so it is checked."""
        with suppress(Failure):
            if FAILED not in known:
                row = tuple(
                    map(
                        self._backward.function,
                        *((wanted, known) if self.rule.value_first else (known, wanted)),
                    )
                )
                return row if tuple(map(self._forward, *self._in_order(known, row))) == wanted else None
        return None

    def call(self, known: Part, other: Part) -> Part:
        return self.context.call(self.use, self._in_order(known, other))

    def meetings(self, wanted: Row, known: Listing, look_at: int) -> Iterator[Part]:
        context, other = self.context, self.context.banks.top.values(self.other_type)
        met = context.engine.meet(other.handle, self._operation, known.group, look_at, self._goal(wanted))
        rows = {
            self.needed(wanted, known.row(at)): known.part(at) for at in met[: TUNING.most_meetings][::-1]
        }
        for row, partner in context.look_up(other, [row for row in rows if row is not None]):
            yield self.call(rows[row], partner)

    def with_constants(self, wanted: Row, known: Listing) -> Iterator[Part]:
        for at in range(min(len(known.group), TUNING.with_a_constant)):
            row = self.needed(wanted, known.row(at))
            if row and len(set(row)) == 1 and (constant := self.context.constant(row[0], self.other_type)):
                yield self.call(known.part(at), constant)

    def on_most(self, rows: Sequence[int]) -> Iterator[Part]:
        context, goal = self.context, self._goal(self.context.outputs)
        known, other = context.listing(self.known_type), context.listing(self.other_type)
        look_at = min(TUNING.cheap_entries, len(known.group) // 2 + 1)
        for at, partner in context.engine.partners(
            self._operation, known.group, look_at, other.group, rows, goal
        ):
            yield self.call(known.part(at), other.part(partner))

    def _goal(self, wanted: Row) -> Backward:
        return Backward(wanted, self.context.type, self.rule.value_first)

    def _in_order(self, known: Value, other: Value) -> tuple[Value, Value]:
        return (other, known) if self.rule.known else (known, other)


class Undoer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._inverses = [_Inverse(context, use, rule) for use, rule in context.uses(Undoes)]
        self._absorbing = list(context.uses(Absorbs))
        self._inverting = [
            (use, context.banks.productions.inverse(use.production, rule).function)
            for use, rule in context.uses(Inverts)
            if use.production.parameters == (context.type,)
        ]

    @property
    def _goes_deep(self) -> bool:
        """Several steps back are worth it only where luck could not explain a fit."""
        return self.context.output_bits >= TUNING.bits_to_go_deep * self.context.goal.built

    def programs(self) -> Iterator[Part]:
        """Those that are right on every row."""
        context = self.context
        for inverse in self._inverses:
            yield from inverse.with_constants(context.outputs, context.listing(inverse.known_type))
        if not (self._inverses or self._absorbing):
            return
        if not self._goes_deep:
            for inverse in self._inverses:
                yield from inverse.meetings(
                    context.outputs, context.listing(inverse.known_type), TUNING.cheap_entries
                )
            return
        reach = context.goal.built - TUNING.lag
        for wanted in self._further_back(reach):
            if found := min(
                self._within(wanted.row, reach - wanted.cost), key=lambda p: p.cost, default=None
            ):
                yield wanted.finish(found)
                return

    def on_most(self, rows: Sequence[int]) -> Iterator[Part]:
        """Programs that are right on the first of these rows, and on ever more of the others."""
        for inverse in self._inverses if self.context.is_wide or self._goes_deep else ():
            yield from inverse.on_most(rows)

    def _within(self, row: Row, reach: int) -> Iterator[Part]:
        """Programs of one step from the banks, of whose arguments one costs at most `reach`."""
        context = self.context
        for inverse in self._inverses:
            known = context.listing(inverse.known_type)
            yield from inverse.meetings(row, known, known.count_to(reach))
        for use, rule in self._absorbing:
            yield from absorbed(context, use, rule, row, reach + TUNING.further_if_sifted)

    def _further_back(self, reach: int) -> Iterator[_Wanted]:
        """The outputs, and what is left to find after each cheap series of steps, cheapest first."""
        context, order, seen = self.context, count(1), set[Row]()
        waiting = [_Wanted(0, 0, context.outputs, lambda part: part)]
        room = 1 + context.engine.candidates // TUNING.effort_a_step_back
        while waiting and len(seen) < room:
            if (wanted := heappop(waiting)).row not in seen:
                seen.add(wanted.row)
                context.tick()
                yield wanted
                for cost, row, call in self._steps_back(wanted.row, reach - wanted.cost - TUNING.least_reach):
                    if row is not None and len(waiting) < 4 * room:
                        finish = _then(call, wanted.finish)
                        heappush(waiting, _Wanted(wanted.cost + cost, next(order), row, finish))

    def _steps_back(self, row: Row, most: int) -> Iterator[tuple[int, Row | None, Callable[[Part], Part]]]:
        for use, function in self._inverting:
            with suppress(Failure):
                yield 1, tuple(map(function, row)), partial(self._wrapped, use)
        for inverse in self._inverses:
            known = self.context.listing(inverse.known_type)
            for at in range(
                min(known.count_to(most), TUNING.most_steps_back) * (inverse.other_type == self.context.type)
            ):
                part = known.part(at)
                yield part.cost + 1, inverse.needed(row, known.row(at)), partial(inverse.call, part)

    def _wrapped(self, use: Use, part: Part) -> Part:
        return self.context.call(use, [part])


def _then(first: Callable[[Part], Part], second: Callable[[Part], Part]) -> Callable[[Part], Part]:
    return lambda part: second(first(part))
