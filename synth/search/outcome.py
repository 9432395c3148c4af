"""What any search strategy hands back."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from synth.language.terms import Term
from synth.search.limits import Stop
from synth.search.productions import Tally

FRONTIER_SIZE = 5
CREDIT_POWER = 5  # the paper's authors sharpened the mean credit so


class Outcome(NamedTuple):
    stop: Stop
    programs: list[Term]  # those that fit the examples or, if none does, the nearest misses
    candidates: int
    seconds: float
    cost_reached: int = 0  # in rounded bits
    tallies: Mapping[str, Tally] = {}
    notes: tuple[str, ...] = ()
    reason: str | None = None  # why there is no answer, if the strategy knows better than `stop` says
    verified: Term | None = None  # a program that the reference evaluator has run on every example


class Progress(NamedTuple):
    candidates: int
    seconds: float
    cost_reached: int
    best: Term | None


OnProgress = Callable[[Progress], None]


def likelihood(credits: Sequence[float]) -> float:
    """Of a task's examples under a program, from the program's credit on each."""
    return float((sum(credits) / len(credits)) ** CREDIT_POWER)
