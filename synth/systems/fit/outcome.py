"""How fitting ended, and what the tests then say."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.search.limits import Stopped
from synth.systems.fit.deadline import Deadline
from synth.systems.fit.examples import Example
from synth.systems.fit.fitted import Fitted
from synth.systems.fit.model import Cell

NO_BETTER = 0.02  # a share of the examples, beyond those that one constant answer passes


class Outcome(NamedTuple):
    status: str
    fitted: Fitted | None = None  # the best program, even if it fails
    unused: Sequence[Cell] = ()
    passed: int = 0
    tests_passed: int = 0
    restarts: int = 0
    restarts_solved: int = 0
    message: str | None = None
    warnings: Sequence[str] = ()
    listing: str | None = None

    @property
    def fits(self) -> bool:
        return self.status in ("solved", "overfit")


def tested(
    outcome: Outcome, examples: Sequence[Example], tests: Sequence[Example], needed: float, deadline: Deadline
) -> Outcome:
    if outcome.fitted is None:
        return outcome
    passes: list[bool] = []
    warnings = list(outcome.warnings)
    with suppress(Stopped), deadline.enforced():
        for test in tests:
            try:
                passes.append(outcome.fitted.passes(test))
            except SynthError as error:  # what was found is worth more than stopping here
                passes.append(False)
                warnings.append(f"test {test.number} cannot be run: {error}")
    if outcome.fits and needed < 1:
        constant = _passed_by_a_constant(examples)
        if outcome.passed <= constant + NO_BETTER * len(examples):
            warnings.append(
                f"one constant answer passes {constant:,} examples, so little may have been learned"
            )
    outcome = outcome._replace(tests_passed=sum(passes), warnings=warnings)
    if outcome.fits and not all(passes) and (len(tests) - passes.count(False)) / len(tests) < needed:
        failed = tests[passes.index(False)].number
        message = f"it fits the examples, and fails test {failed}; add examples like that one"
        return outcome._replace(status="overfit", message=message)
    if len(passes) == len(tests):
        return outcome
    cut = f"time ran out in test {tests[len(passes)].number}"
    if outcome.fits:
        return outcome._replace(status="timeout", message=f"it fits the examples, but {cut}; raise --timeout")
    return outcome._replace(warnings=[*warnings, cut])


def listed(outcome: Outcome, deadline: Deadline) -> Outcome:
    if outcome.fitted is None:
        return outcome
    try:
        with deadline.enforced():
            lines = outcome.fitted.listing(outcome.unused)
    except Stopped:
        lines = outcome.fitted.listing(outcome.unused, plain=True)
    return outcome._replace(listing="\n".join(lines))


def _passed_by_a_constant(examples: Sequence[Example]) -> int:
    answers = Counter(tuple(map(example.values.get, example.sized.cells("output"))) for example in examples)
    return max(answers.values())
