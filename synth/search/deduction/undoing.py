"""Meeting in the middle: for a cheap `t`, is `output - t` in the bank? Likewise for any inverse."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from synth.base.rules import Undoes
from synth.base.task import FAILED, Failure, Value
from synth.kernel.steps import Among, Builtin, Need
from synth.search.deduction.context import Context, Finder, Part, Use
from synth.search.tuning import TUNING


def undone(context: Context, use: Use, rule: Undoes) -> Iterator[Part]:
    productions, engine, outputs = context.banks.productions, context.engine, context.outputs
    known_type, other_type = (use.production.parameters[n] for n in (rule.known, 1 - rule.known))
    known, other = context.banks.top.values(known_type), context.banks.top.values(other_type)
    inverse = productions.inverse(use.production, rule)
    forward = productions.step(use.production)
    assert isinstance(forward, Builtin)

    def needed(values: list[Value]) -> tuple[Value, ...] | None:
        """The other argument on each row. An inverse may round, so it is checked."""
        with suppress(Failure):
            if FAILED not in values:
                pairs = list(zip(outputs, values, strict=True))
                row = tuple(inverse.function(*(pair if rule.value_first else pair[::-1])) for pair in pairs)
                if all(forward.function(*ordered(k, o)) == t for (t, k), o in zip(pairs, row, strict=True)):
                    return row
        return None

    def ordered(known_argument: Value, other_argument: Value) -> list[Value]:
        return [other_argument, known_argument] if rule.known else [known_argument, other_argument]

    waiting: dict[tuple[Value, ...], Part] = {}
    operation, looked_at = context.banks.prepare(inverse), 0
    for cost, group in known.levels.items():
        most = TUNING.cheap_entries - looked_at
        met = engine.meet(other.handle, operation, group, most, outputs, context.type, rule.value_first)
        cheapest = range(min(len(group), TUNING.with_a_constant - looked_at))
        for position in (*cheapest, *met[: TUNING.most_meetings - len(waiting)]):
            if (row := needed(engine.row(known.handle, group, position))) is not None:
                part = Part(cost, context.everywhere, partial(engine.derivation, group, position))
                if len(set(row)) == 1 and (constant := context.constant(row[0], other_type)):
                    yield context.call(use, ordered(part, constant))
                if position in met:
                    waiting.setdefault(row, part)
        looked_at += len(group)
        if looked_at >= TUNING.cheap_entries or len(waiting) >= TUNING.most_meetings:
            break
    if waiting:
        finder = Finder(other, [Among(set(column)) for column in zip(*waiting, strict=True)], Need.ALL, 1000)
        for found in finder.update():
            if (partner := waiting.get(tuple(finder.values(found)))) is not None:
                yield context.call(use, ordered(partner, found.part))
