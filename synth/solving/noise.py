"""Search that may give up some examples.

The examples are dealt into folds, and each search leaves out as many folds as there may be errors. One such
choice has no bad example in it, so the ordinary search, deduction and all, can do the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, count
from math import comb, log2
from random import Random
from typing import NamedTuple

from synth.base.task import Example
from synth.language.terms import Term
from synth.search.limits import Limits, Stop
from synth.search.outcome import Outcome
from synth.search.overfitting import evidence
from synth.search.shared_limits import SharedLimits
from synth.solving.result import Result
from synth.solving.verifier import Verifier, mention

FIRST_BUDGET, GROWTH = 20_000, 4
MOST_ROUNDS = 10
MOST_CHOICES = 10
MOST_SHOWN = 20
SLIP_BITS = 10  # a wrong output is mostly a small edit of the right one

Search = Callable[[Sequence[Example], Limits], Outcome]


class _Answer(NamedTuple):
    is_memorised: bool
    bits: float  # of the program, and of saying which outputs it gets wrong, and how
    given_up: tuple[int, ...]


class Tolerant:
    def __init__(self, errors: int, search: Search, verifier: Verifier) -> None:
        self._search, self._verifier, self._examples = search, verifier, verifier.task.examples
        self._errors = min(errors, len(self._examples) - 1)
        self._answers: dict[Term, _Answer] = {}
        self._misses: dict[Term, int] = {}

    @property
    def given_up(self) -> tuple[int, ...]:
        """The positions of the examples that the best answer fails."""
        return min(self._answers.values()).given_up if self._answers else ()

    def run(self, limits: Limits, seed: int) -> Outcome:
        shared, chance = SharedLimits(limits), Random(seed)
        for round_ in count():
            budget, could_go_further = FIRST_BUDGET * GROWTH**round_, False
            for kept in _subsets(self._examples, self._errors, chance):
                before, outcome = shared.candidates, shared.run(partial(self._search, kept), budget)
                could_go_further |= outcome.stop is Stop.SOLVED or shared.candidates - before >= budget
                self._consider(outcome.programs)
                if shared.stop:
                    break
            if shared.stop or not could_go_further or round_ >= self._last_round():
                break
        if not self._answers:
            nearest, reason = sorted(self._misses, key=self._misses.__getitem__)[:1], outcome.reason
            stop = shared.stop or (Stop.BUDGET if outcome.stop is Stop.SOLVED else outcome.stop)
            return outcome._replace(
                stop=stop, programs=nearest, reason=None if shared.stop else reason, verified=None
            )
        programs = [program for program, answer in self._answers.items() if answer.given_up == self.given_up]
        return outcome._replace(stop=Stop.SOLVED, programs=programs, verified=None)

    def confessed(self, result: Result, program: Term, show: Callable[[Term], str]) -> Result:
        """From the result for the examples that were kept."""
        verifier, examples, given_up = self._verifier, self._examples, self.given_up
        lines = [
            "gave up " + verifier.fault(program, examples[at], mention("example", at, examples[at]))
            for at in given_up[:MOST_SHOWN]
        ]
        lines += [f"and {len(given_up) - MOST_SHOWN:,} more"] * (len(given_up) > MOST_SHOWN)
        if exact := [
            p for p, answer in self._answers.items() if not (answer.given_up or answer.is_memorised)
        ]:
            lines.append(
                f"a longer program fits every example: {show(min(exact, key=self._answers.__getitem__))}"
            )
        return replace(
            result,
            examples=len(examples),
            given_up=tuple(at + 1 for at in given_up),
            message="\n".join(filter(None, [*lines, result.message])),
            task=verifier.task.sample(),
        )

    def _consider(self, programs: Sequence[Term]) -> None:
        verifier, examples = self._verifier, self._examples
        for program in (p for p in programs if p not in self._answers and p not in self._misses):
            failed = verifier.failures(program, most=self._errors + len(examples) // 10)
            if len(failed) > self._errors:
                self._misses[program] = len(failed)
                continue
            (scored,) = verifier.without(set(failed)).scored([program])
            slips = sum(log2(len(examples)) + min(evidence([examples[at]]), SLIP_BITS) for at in failed)
            self._answers[program] = _Answer(
                scored.is_memorised, round(scored.bits + slips, 6), tuple(failed)
            )

    def _last_round(self) -> int:
        """A deduced answer may fit by luck, so a long one waits a round more for a shorter."""
        if not self._answers:
            return MOST_ROUNDS
        best, worth = min(self._answers.values()), evidence(self._verifier.task.sample().examples)
        return 2 if best.is_memorised or best.bits > worth / 2 else 1


def _subsets(examples: Sequence[Example], errors: int, chance: Random) -> Iterator[Sequence[Example]]:
    """All the examples, and then each choice of folds. Of examples with one input, only the first."""
    folds = errors + 1
    while folds < len(examples) and comb(folds + 1, errors) <= MOST_CHOICES:
        folds += 1
    dealt = [at % folds for at in range(len(examples))]
    chance.shuffle(dealt)
    for chosen in [range(folds), *combinations(range(folds), folds - errors)]:
        kept = [example for example, fold in zip(examples, dealt, strict=True) if fold in chosen]
        yield list({example.inputs: example for example in reversed(kept)}.values())[::-1]
