"""Working back through inverses: for a cheap `t`, is `output - t` in the bank, or within reach of it?"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from synth.base.rules import Absorbs, Inverts, Undoes
from synth.base.task import FAILED, Failure, Value
from synth.kernel.steps import Backward, Builtin
from synth.search.deduction.absorbing import absorbed
from synth.search.deduction.context import DeductionContext, Listing, Part, Row, Use
from synth.search.tuning import TUNING


class _StepBack(NamedTuple):
    """A production with one argument left open."""

    cost: int  # how much it counts against the reach
    back: Callable[[Row], Row | None]  # from its values to those of the open argument
    call: Callable[[Part], Part]


class _Wanted(NamedTuple):
    """Values from which the outputs would follow, by some steps."""

    row: Row
    cost: int = 0
    steps: tuple[_StepBack, ...] = ()  # the innermost first


class _Inverse:
    """Of a production with two arguments, one of which is known."""

    def __init__(self, context: DeductionContext, use: Use, rule: Undoes) -> None:
        productions, parameters = context.banks.productions, use.production.parameters
        self.context, self.use, self.rule = context, use, rule
        self.known_type, self.other_type = parameters[rule.known], parameters[1 - rule.known]
        self._backward, forward = productions.inverse(use.production, rule), productions.step(use.production)
        assert isinstance(forward, Builtin)
        self._forward, self._operation = forward.function, context.banks.prepare(self._backward)
        self._with_constants: list[Part] = []
        self._tried = 0

    def needed(self, wanted: Row, known: Row) -> Row | None:
        """The other argument on each row. An inverse may round, so it is checked."""
        with suppress(Failure):
            if FAILED not in known:
                row = tuple(map(self._backward.function, *self._for_the_inverse(wanted, known)))
                return row if tuple(map(self._forward, *self._in_order(known, row))) == wanted else None
        return None

    def call(self, known: Part, other: Part) -> Part:
        return self.context.call(self.use, self._in_order(known, other))

    def meetings(self, wanted: Row, known: Listing, look_at: int) -> Iterator[Part]:
        context, other = self.context, self.context.banks.top.values(self.other_type)
        met = context.engine.meet(
            other.handle, self._operation, known.group, look_at, self._backward_from(wanted)
        )
        rows = {
            self.needed(wanted, known.row(at)): known.part(at) for at in met[: TUNING.most_meetings][::-1]
        }
        for row, partner in context.look_up(other, [row for row in rows if row is not None]):
            yield self.call(rows[row], partner)

    def with_constants(self) -> list[Part]:
        """Calls on one of the cheapest entries and a constant. Each entry is tried once."""
        known = self.context.listing(self.known_type)
        for at in range(self._tried, min(len(known.group), TUNING.with_a_constant)):
            self._tried += 1
            if constant := self._constant_for(known.row(at)):
                self._with_constants.append(self.call(known.part(at), constant))
        return self._with_constants

    def _constant_for(self, known: Row) -> Part | None:
        """An inverse may have several values to choose from, so each of a few rows has its say."""
        pairs = list(zip(self.context.outputs, known, strict=True))
        for pair in () if FAILED in known else pairs[: TUNING.examples_at_first]:
            with suppress(Failure):
                value = self._backward.function(*self._for_the_inverse(*pair))
                if all(self._forward(*self._in_order(k, value)) == wanted for wanted, k in pairs):
                    return self.context.constant(value, self.other_type)
        return None

    def on_most(self, rows: Sequence[int]) -> Iterator[Part]:
        context, backward = self.context, self._backward_from(self.context.outputs)
        known, other = context.listing(self.known_type), context.listing(self.other_type)
        others = context.cheapest(self.other_type, TUNING.partners_seen)
        look_at = min(TUNING.cheap_entries, len(known.group) // 2 + 1)
        for at, partner in context.engine.partners(
            self._operation, known.group, look_at, others, rows, backward
        ):
            yield self.call(known.part(at), other.part(partner))

    def _backward_from(self, wanted: Row) -> Backward:
        return Backward(wanted, self.context.type, self.rule.value_first)

    def _for_the_inverse(self, wanted: Value, known: Value) -> tuple[Value, Value]:
        return (wanted, known) if self.rule.value_first else (known, wanted)

    def _in_order(self, known: Value, other: Value) -> tuple[Value, Value]:
        return (other, known) if self.rule.known else (known, other)


class Undoer:
    def __init__(self, context: DeductionContext) -> None:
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
        return self.context.output_bits >= TUNING.bits_to_go_deep * self.context.output_bank.built

    def programs(self) -> Iterator[Part]:
        """Those that are right on every row."""
        context = self.context
        for inverse in self._inverses:
            yield from inverse.with_constants()
        if not self._goes_deep:
            for inverse in self._inverses:
                known = context.listing(inverse.known_type)
                yield from inverse.meetings(context.outputs, known, TUNING.cheap_entries)
        elif self._inverses or self._absorbing:
            reach = context.output_bank.built - TUNING.lag_of_reach
            work = TUNING.work_of_undoing * context.effort
            for wanted in self._further_back(reach):
                if found := list(self._within(wanted.row, reach - wanted.cost)):
                    cheapest = min(found, key=lambda part: part.cost)
                    yield reduce(lambda part, step: step.call(part), wanted.steps, cheapest)
                    return
                looked_at = context.listing().count_to(reach - wanted.cost + TUNING.further_if_sifted)
                if (work := work - looked_at - TUNING.effort_a_step_back) < 0:
                    return

    def on_most(self, rows: Sequence[int]) -> Iterator[Part]:
        """Programs that are right on the first of these rows, and on ever more of the others."""
        for inverse in self._inverses if self.context.has_many_rows or self._goes_deep else ():
            yield from inverse.on_most(rows)

    def _within(self, row: Row, reach: int) -> Iterator[Part]:
        """Programs of one step from the banks, of whose arguments one costs at most `reach`."""
        for inverse in self._inverses:
            known = self.context.listing(inverse.known_type)
            yield from inverse.meetings(row, known, known.count_to(reach))
        for use, rule in self._absorbing:
            yield from absorbed(self.context, use, rule, row, reach + TUNING.further_if_sifted)

    def _further_back(self, reach: int) -> Iterator[_Wanted]:
        """The outputs, and what is left to find after each series of steps, cheapest first."""
        yield (outputs := _Wanted(self.context.outputs))
        steps, seen, order = sorted(self._steps_back(), key=lambda step: step.cost), {outputs.row}, count(1)
        waiting = [(steps[0].cost, 0, outputs, 0)] if steps else []
        while waiting and waiting[0][0] <= reach - TUNING.least_reach:
            cost, _, outer, at = heappop(waiting)
            self.context.tick()
            if at + 1 < len(steps):
                heappush(waiting, (outer.cost + steps[at + 1].cost, next(order), outer, at + 1))
            if (row := steps[at].back(outer.row)) is not None and row not in seen:
                seen.add(row)
                yield (wanted := _Wanted(row, cost, (steps[at], *outer.steps)))
                heappush(waiting, (cost + steps[0].cost, next(order), wanted, 0))

    def _steps_back(self) -> Iterator[_StepBack]:
        for use, function in self._inverting:
            yield _StepBack(1, partial(_mapped, function), partial(self._wrapped, use))
        for inverse in (each for each in self._inverses if each.other_type == self.context.type):
            known = self.context.listing(inverse.known_type)
            for at in range(min(len(known.group), TUNING.most_steps_back)):
                back = partial(inverse.needed, known=known.row(at))
                yield _StepBack(known.part(at).cost + 1, back, partial(inverse.call, known.part(at)))

    def _wrapped(self, use: Use, part: Part) -> Part:
        return self.context.call(use, [part])


def _mapped(function: Callable[[Value], Value], row: Row) -> Row | None:
    with suppress(Failure):
        return tuple(map(function, row))
    return None
