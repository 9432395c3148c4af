"""How the plain-Python engine rates values against the outputs, and sifts them for deduction."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.base.task import Value
from synth.base.values import Target, ValueType
from synth.kernel.steps import EXACT, Among, Need, Sized, Test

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
    def __init__(self, tests: Sequence[Test], need: Need) -> None:
        self._tests, self._need = [(row, test) for row, test in enumerate(tests) if test is not None], need
        self._seen: set[tuple[tuple[int, int], ...]] = set()

    def passes(self, numbers: Sequence[int], values: Sequence[Value]) -> int:
        """The rows on which an entry passes, as bits; 0 if that is too few, or nothing new."""
        passed = []
        for row, test in self._tests:
            if numbers[row] != FAIL and _passes(values[numbers[row]], test):
                passed.append((row, numbers[row]))
            elif self._need is Need.ALL or (self._need is Need.SOME_AND_NO_FAILURE and numbers[row] == FAIL):
                return 0
        if tuple(passed) in self._seen:
            return 0
        self._seen.add(tuple(passed))
        return sum(1 << row for row, _ in passed)


def _passes(value: Value, test: Test) -> bool:
    assert test is not None
    if isinstance(test, Among):
        return value in test.values
    if isinstance(test, Sized):
        return test.least <= len(value) <= test.most
    if type(value) is not tuple:
        return value in test.whole
    return any(test.whole[at : at + len(value)] == value for at in range(len(test.whole) - len(value) + 1))
