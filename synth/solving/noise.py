"""Search that may give up some examples.

The examples are dealt into folds, and each search leaves out as many folds as there may be errors. One such
choice has no bad example in it, so the ordinary search, deduction and all, can do the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, count
from math import comb
from random import Random
from typing import NamedTuple

from synth.base.task import Example
from synth.base.terms import Term
from synth.language.printer import show_program
from synth.search.limits import Stop
from synth.search.outcome import Outcome, Problem
from synth.search.overfitting import Risk, slip_bits
from synth.search.shared_limits import SharedLimits
from synth.search.tuning import TUNING
from synth.solving.result import Result
from synth.solving.strategy import Settings, run_search
from synth.solving.verifier import Verifier, mention

MOST_SHOWN = 20


class _Answer(NamedTuple):
    is_memorised: bool
    bits: float  # of the program, and of saying which outputs it gets wrong, and how
    given_up: tuple[int, ...]


class Tolerant:
    def __init__(self, settings: Settings, verifier: Verifier) -> None:
        self._settings, self._verifier, self._examples = settings, verifier, verifier.task.examples
        self._errors = min(settings.allowed_errors, len(self._examples) - 1)
        self._answers: dict[Term, _Answer] = {}
        self._misses: dict[Term, int] = {}

    @property
    def given_up(self) -> tuple[int, ...]:
        """The positions of the examples that the best answer fails."""
        return min(self._answers.values()).given_up if self._answers else ()

    def run(self, problem: Problem) -> Outcome:
        shared, chance = SharedLimits(self._settings.limits), Random(problem.seed)
        for round_ in count():
            budget, could_go_further = TUNING.fold_budget * TUNING.fold_growth**round_, False
            for kept in subsets(self._examples, self._errors, chance):
                search = partial(run_search, problem._replace(examples=kept), self._settings)
                before, outcome = shared.candidates, shared.run(search, budget)
                could_go_further |= outcome.stop is Stop.SOLVED or shared.candidates - before >= budget
                self._consider(outcome.programs)
                if shared.stop:
                    break
            if shared.stop or not could_go_further or round_ >= self._last_round(problem):
                break
        if not self._answers:
            nearest = sorted(self._misses, key=self._misses.__getitem__)[:1]
            stop = shared.stop or (Stop.BUDGET if outcome.stop is Stop.SOLVED else outcome.stop)
            reason = None if shared.stop else outcome.reason
            return outcome._replace(stop=stop, programs=nearest, reason=reason, verified=None)
        programs = [program for program, answer in self._answers.items() if answer.given_up == self.given_up]
        return outcome._replace(stop=Stop.SOLVED, programs=programs, verified=None)

    def confessed(self, result: Result, program: Term, shown: Callable[[Term], Term]) -> Result:
        """From the result for the examples that were kept."""
        verifier, examples, given_up = self._verifier, self._examples, self.given_up
        lines = confessions(verifier, program, given_up)
        if exact := [p for p, (memorised, _, failed) in self._answers.items() if not (memorised or failed)]:
            shortest = min(exact, key=self._answers.__getitem__)
            lines.append(f"a longer program fits every example: {show_program(shown(shortest))}")
        message, numbers = "\n".join(filter(None, [*lines, result.message])), tuple(at + 1 for at in given_up)
        task = verifier.task.sample()
        return replace(result, examples=len(examples), given_up=numbers, message=message, task=task)

    def _consider(self, programs: Sequence[Term]) -> None:
        verifier, examples = self._verifier, self._examples
        for program in (p for p in programs if p not in self._answers and p not in self._misses):
            failed = verifier.failures(program, most=self._errors + len(examples) // 10)
            if len(failed) > self._errors:
                self._misses[program] = len(failed)
                continue
            (scored,) = verifier.without(set(failed)).scored([program])
            bits = round(scored.bits + slip_bits(failed, examples), 6)
            self._answers[program] = _Answer(scored.is_memorised, bits, tuple(failed))

    def _last_round(self, problem: Problem) -> int:
        """A deduced answer may fit by luck, so a long one waits a round more for a shorter."""
        if not self._answers:
            return TUNING.most_rounds
        program, best = min(self._answers.items(), key=lambda pair: pair[1])
        kept = [example for at, example in enumerate(self._examples) if at not in best.given_up]
        return 1 if problem.risk_of(program, best.bits, kept) is Risk.LOW else 2


def confessions(verifier: Verifier, program: Term, given_up: Sequence[int]) -> list[str]:
    shown = [(at, verifier.task.examples[at]) for at in given_up[:MOST_SHOWN]]
    lines = ["gave up " + verifier.fault(program, e, mention("example", at, e)) for at, e in shown]
    return lines + [f"and {len(given_up) - MOST_SHOWN:,} more"] * (len(given_up) > MOST_SHOWN)


def subsets(examples: Sequence[Example], errors: int, chance: Random) -> Iterator[Sequence[Example]]:
    """All the examples, and then each choice of folds. Of examples with one input, only the first."""
    folds = errors + 1
    while folds < len(examples) and comb(folds + 1, errors) <= TUNING.most_fold_choices:
        folds += 1
    dealt = [at % folds for at in range(len(examples))]
    chance.shuffle(dealt)
    for chosen in [range(folds), *combinations(range(folds), folds - errors)]:
        kept = [example for example, fold in zip(examples, dealt, strict=True) if fold in chosen]
        yield list({example.inputs: example for example in reversed(kept)}.values())[::-1]
