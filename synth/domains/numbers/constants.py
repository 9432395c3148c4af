"""Integers that a task's examples suggest. Search charges each its description length."""

from collections.abc import Sequence
from itertools import pairwise

from synth.base.scalars import missing, recurring, scalars_of
from synth.base.task import Example, Value

SMALL_INTEGERS = range(-3, 11)
FURTHEST_POSITION = 40
MOST_THRESHOLDS = 4


def suggested_integers(examples: Sequence[Example]) -> list[int]:
    inputs, outputs = scalars_of(examples)
    return list(
        dict.fromkeys([*_integers(inputs, outputs), *_steps(examples), *_thresholds(inputs, examples)])
    )


def _integers(inputs: list[list[Value]], outputs: list[list[Value]]) -> list[int]:
    before, after = ([[v for v in values if type(v) is int] for values in side] for side in (inputs, outputs))
    added, removed = list(map(missing, after, before)), list(map(missing, before, after))
    longest = max((len(v) for values in (*inputs, *outputs) for v in values if isinstance(v, str)), default=0)
    positions = range(min(longest, FURTHEST_POSITION) + 1)
    return list(
        dict.fromkeys([*SMALL_INTEGERS, *positions, *recurring(added, 0.25), *recurring(removed, 0.4)])
    )


def _steps(examples: Sequence[Example]) -> list[int]:
    """A sum, difference or ratio of an input and the output that is the same in every example."""
    pairs = [[(n, e.output) for n in e.inputs if type(n) is type(e.output) is int] for e in examples]
    steps = [
        [k for n, m in each for k in (m - n, n - m, m + n, m // (n or 1), n // (m or 1))] for each in pairs
    ]
    return recurring(steps, 1) if len(examples) > 1 else []


def _thresholds(inputs: list[list[Value]], examples: Sequence[Example]) -> list[int]:
    """Where, as the inputs grow, the output changes or an item starts to be kept; if that happens seldom."""
    fates = set()
    for values, example in zip(inputs, examples, strict=True):
        numbers, output = [value for value in values if type(value) is int], example.output
        if type(output) is not tuple:
            fates |= {(number, repr(output)) for number in numbers}
        else:
            kept = set(output)
            items = output if len(output) == len(numbers) and kept.isdisjoint(numbers) else None
            fates |= set(zip(numbers, map(repr, items or [n in kept for n in numbers]), strict=True))
    changes = [(below, above) for (below, old), (above, new) in pairwise(sorted(fates)) if old != new]
    return [number for pair in changes for number in pair] if len(changes) <= MOST_THRESHOLDS else []
