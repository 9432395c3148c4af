"""How the plain-Python engine rates values against the outputs, and sifts them for deduction."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from synth.base.task import Failure, Value
from synth.base.values import Target, ValueType
from synth.kernel.steps import EXACT, Absorbed, Among, Need, Sized, Test

FAIL = 0  # the number under which failure is interned


class _EqualTarget(NamedTuple):
    expected: Value

    def rate(self, value: Value) -> int:
        return EXACT if value == self.expected else 0


class _ListTarget(NamedTuple):
    elements: list[Target]

    def rate(self, value: Value) -> int:
        if len(value) != len(self.elements):
            return 0
        total = sum(max(0, target.rate(item)) for target, item in zip(self.elements, value, strict=True))
        return EXACT if total == len(value) * EXACT else total // (2 * len(value))


def target_for(output: Value, kind: ValueType) -> Target:
    if not kind.is_judged:
        return _EqualTarget(output)
    return (
        _ListTarget([target_for(item, kind.element) for item in output])
        if kind.element
        else kind.target(output)
    )


class Sieve:
    def __init__(self, tests: Mapping[int, Test], need: Need) -> None:
        self._tests, self._need = tests, need
        self._seen: set[tuple[tuple[int, int], ...]] = set()
        self._records: dict[int, int] = {}

    def passes(self, numbers: Sequence[int], values: Sequence[Value]) -> int:
        """The rows on which an entry passes, as bits; 0 if that is too few, or nothing new."""
        passed: list[tuple[int, int]] = []
        for row, test in self._tests.items():
            if numbers[row] != FAIL and _passes(values[numbers[row]], test):
                passed.append((row, numbers[row]))
                continue
            is_vital = self._need is Need.ALL or (self._need is Need.FIRST and not passed)
            if is_vital or (self._need is Need.SOME_AND_NO_FAILURE and numbers[row] == FAIL):
                return 0
        if self._need is Need.FIRST:
            if len(passed) <= self._records.get(passed[0][1], 0):
                return 0
            self._records[passed[0][1]] = len(passed)
        elif tuple(passed) in self._seen:
            return 0
        self._seen.add(tuple(passed))
        return sum(1 << row for row, _ in passed)


def _passes(value: Value, test: Test) -> bool:
    if isinstance(test, Among):
        return value in test.values
    if isinstance(test, Sized):
        return test.least <= len(value) <= test.most
    if isinstance(test, Absorbed):
        try:
            return bool(test.step.function(value, test.whole) == test.whole)
        except Failure:
            return False
    if type(value) is not tuple and not test.at_start:
        return len(value) >= test.least and value in test.whole
    starts = range(1 if test.at_start else len(test.whole) - len(value) + 1)
    return len(value) >= test.least and any(test.whole[at : at + len(value)] == value for at in starts)
