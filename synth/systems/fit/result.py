"""How fitting ended, and what the tests then say."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.search.limits import Stopped
from synth.systems.fit.data_files import Data
from synth.systems.fit.deadline import Deadline
from synth.systems.fit.examples import FitExample
from synth.systems.fit.fitted import Fitted
from synth.systems.fit.model import Cell
from synth.systems.fit.plan import Plan

NO_BETTER = 0.02  # a share of the examples, beyond those that one constant answer passes


class FitResult(NamedTuple):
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


def finished(result: FitResult, data: Data, plan: Plan, deadline: Deadline) -> FitResult:
    """With what the tests say, and the program's listing."""
    needed = plan.needed_share(bool(data.examples[0].sized.designs))
    return _listed(_tested(result, data.examples, data.tests, needed, deadline), deadline)


def _tested(
    result: FitResult,
    examples: Sequence[FitExample],
    tests: Sequence[FitExample],
    needed: float,
    deadline: Deadline,
) -> FitResult:
    if result.fitted is None:
        return result
    passes: list[bool] = []
    warnings = list(result.warnings)
    with suppress(Stopped), deadline.enforced():
        for test in tests:
            try:
                passes.append(result.fitted.passes(test))
            except SynthError as error:  # what was found is worth more than stopping here
                passes.append(False)
                warnings.append(f"test {test.number} cannot be run: {error}")
    if result.fits and needed < 1:
        constant = _passed_by_a_constant(examples)
        if result.passed <= constant + NO_BETTER * len(examples):
            warnings.append(
                f"one constant answer passes {constant:,} examples, so little may have been learned"
            )
    result = result._replace(tests_passed=sum(passes), warnings=warnings)
    if result.fits and not all(passes) and (len(tests) - passes.count(False)) / len(tests) < needed:
        failed = tests[passes.index(False)].number
        message = f"it fits the examples, and fails test {failed}; add examples like that one"
        return result._replace(status="overfit", message=message)
    if len(passes) == len(tests):
        return result
    cut = f"time ran out in test {tests[len(passes)].number}"
    if result.fits:
        return result._replace(status="timeout", message=f"it fits the examples, but {cut}; raise --timeout")
    return result._replace(warnings=[*warnings, cut])


def _listed(result: FitResult, deadline: Deadline) -> FitResult:
    if result.fitted is None:
        return result
    try:
        with deadline.enforced():
            lines = result.fitted.listing(result.unused)
    except Stopped:
        lines = result.fitted.listing(result.unused, plain=True)
    return result._replace(listing="\n".join(lines))


def _passed_by_a_constant(examples: Sequence[FitExample]) -> int:
    answers = Counter(tuple(map(example.values.get, example.sized.cells("output"))) for example in examples)
    return max(answers.values())
