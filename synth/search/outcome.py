"""What any search strategy hands back."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from synth.language.terms import Term
from synth.search.limits import Stop
from synth.search.productions import Tally

FRONTIER_SIZE = 5


class Outcome(NamedTuple):
    stop: Stop
    programs: list[Term]  # those that fit the examples or, if none does, the nearest misses
    candidates: int
    seconds: float
    cost_reached: int = 0  # in rounded bits
    tallies: Mapping[str, Tally] = {}
    notes: tuple[str, ...] = ()


class Progress(NamedTuple):
    candidates: int
    seconds: float
    cost_reached: int
    best: Term | None


OnProgress = Callable[[Progress], None]
