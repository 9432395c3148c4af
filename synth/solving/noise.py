"""Search that may give up some examples.

The examples are dealt into folds, and each search leaves out as many folds as there may be errors. One such
choice has no bad example in it, so the ordinary search, deduction and all, can do the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count
from math import comb, log2
from random import Random
from typing import NamedTuple

from synth.language.task import Example
from synth.language.terms import Term
from synth.search.doubt import evidence
from synth.search.limits import Limits, Stop
from synth.search.outcome import Outcome
from synth.search.series import Series
from synth.solving.examiner import Examiner, mention
from synth.solving.result import Result

FIRST_BUDGET, GROWTH = 20_000, 4
MOST_CHOICES = 10
MOST_SHOWN = 20
SLIP_BITS = 10  # a wrong output is mostly a small edit of the right one

Search = Callable[[Sequence[Example], Limits], Outcome]


class _Answer(NamedTuple):
    is_memorised: bool
    bits: float  # of the program, and of saying which outputs it gets wrong, and how
    given_up: tuple[int, ...]


def search_allowing(
    errors: int, search: Search, examiner: Examiner, limits: Limits, seed: int
) -> tuple[Outcome, tuple[int, ...]]:
    """An outcome, and the positions of the examples that its programs fail."""
    examples, series, chance = examiner.task.examples, Series(limits), Random(seed)
    errors = min(errors, len(examples) - 1)
    answers: dict[Term, _Answer] = {}
    misses: dict[Term, int] = {}

    def attempt(kept: Sequence[Example], budget: int) -> Outcome:
        outcome = series.run(lambda limits: search(kept, limits), budget)
        for program in outcome.programs:
            if program not in answers and program not in misses:
                failed = examiner.failures(program, most=errors + len(examples) // 10)
                if len(failed) <= errors:
                    answers[program] = _weighed(program, failed, examiner)
                else:
                    misses[program] = len(failed)
        return outcome

    for round_ in count():
        budget, is_exhausted = FIRST_BUDGET * GROWTH**round_, True
        for kept in _subsets(examples, errors, chance):
            outcome = attempt(kept, budget)
            is_exhausted &= outcome.stop is Stop.EXHAUSTED
            if series.stop:
                break
        # A deduced answer may fit by luck, so a long one waits a round more for a shorter.
        best, worth = min(answers.values(), default=None), evidence(examiner.task.sample().examples)
        if (
            series.stop
            or is_exhausted
            or (best and round_ >= 1 + (best.is_memorised or best.bits > worth / 2))
        ):
            break
    outcome = outcome._replace(verified=None, reason=outcome.reason if is_exhausted else None)
    if not answers:
        nearest = sorted(misses, key=misses.__getitem__)[:1]
        return outcome._replace(stop=series.stop or Stop.EXHAUSTED, programs=nearest), ()
    given_up = min(answers.values()).given_up
    programs = [program for program, answer in answers.items() if answer.given_up == given_up]
    return outcome._replace(stop=Stop.SOLVED, programs=programs), given_up


def confess(result: Result, program: Term, given_up: Sequence[int], examiner: Examiner) -> Result:
    """From the result for the other examples, which are all that learning will see."""
    examples = examiner.task.examples
    faults = [
        "gave up " + examiner.fault(program, examples[at], mention("example", at, examples[at]))
        for at in given_up[:MOST_SHOWN]
    ]
    faults += [f"and {len(given_up) - MOST_SHOWN:,} more"] * (len(given_up) > MOST_SHOWN)
    message = "\n".join(filter(None, [*faults, result.message]))
    return replace(result, examples=len(examples), given_up=tuple(at + 1 for at in given_up), message=message)


def _weighed(program: Term, failed: Sequence[int], examiner: Examiner) -> _Answer:
    examples, (scored,) = examiner.task.examples, examiner.scored([program])
    bits = scored.bits + sum(log2(len(examples)) + min(evidence([examples[at]]), SLIP_BITS) for at in failed)
    return _Answer(scored.is_memorised, round(bits, 6), tuple(failed))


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
