"""How fitting ended, and what the tests then say."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from synth.fitting.examples import Example
from synth.fitting.fitted import Fitted
from synth.fitting.model import Cell
from synth.language.errors import SynthError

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

    @property
    def fits(self) -> bool:
        return self.status in ("solved", "overfit")


def tested(outcome: Outcome, examples: Sequence[Example], tests: Sequence[Example], needed: float) -> Outcome:
    if outcome.fitted is None:
        return outcome
    failed, warnings = [], list(outcome.warnings)
    for test in tests:
        try:
            failed += [] if outcome.fitted.passes(test) else [test.number]
        except SynthError as error:  # what was found is worth more than stopping here
            failed.append(test.number)
            warnings.append(f"test {test.number} cannot be run: {error}")
    constant = _passed_by_a_constant(examples)
    if outcome.fits and needed < 1 and outcome.passed <= constant + NO_BETTER * len(examples):
        warnings.append(f"one constant answer passes {constant:,} examples, so little may have been learned")
    outcome = outcome._replace(tests_passed=len(tests) - len(failed), warnings=warnings)
    if outcome.fits and failed and outcome.tests_passed / len(tests) < needed:
        message = f"it fits the examples, and fails test {failed[0]}; add examples like that one"
        return outcome._replace(status="overfit", message=message)
    return outcome


def _passed_by_a_constant(examples: Sequence[Example]) -> int:
    answers = Counter(tuple(map(example.values.get, example.sized.cells("output"))) for example in examples)
    return max(answers.values())
