"""Searches that run one after another, within one set of limits."""

import time
from collections.abc import Callable
from dataclasses import replace

from synth.search.limits import Limits, Stop
from synth.search.outcome import Outcome


class SharedLimits:
    def __init__(self, limits: Limits, candidates: int = 0, seconds: float = 0.0) -> None:
        """So many candidates and seconds have been spent already."""
        self._limits, self.candidates, self._start = limits, candidates, time.monotonic() - seconds
        self._memory_ran_out, self._cost_reached = False, 0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def stop(self) -> Stop | None:
        """The limit that has been met, if one has."""
        if self._limits.timeout and self.seconds >= self._limits.timeout:
            return Stop.TIMEOUT
        if self._limits.budget and self.candidates >= self._limits.budget:
            return Stop.BUDGET
        return Stop.MEMORY if self._memory_ran_out else None

    def run(self, search: Callable[[Limits], Outcome], budget: int | None = None) -> Outcome:
        """With what is left, or no more than `budget`. The outcome counts every search so far."""
        whole = self._limits
        budgets = [budget, whole.budget and max(1, whole.budget - self.candidates)]
        timeout = whole.timeout and max(whole.timeout - self.seconds, 1e-3)
        outcome = search(replace(whole, timeout=timeout, budget=min(filter(None, budgets), default=None)))
        self.candidates += outcome.candidates
        self._memory_ran_out |= outcome.stop is Stop.MEMORY
        self._cost_reached = max(self._cost_reached, outcome.cost_reached)
        return outcome._replace(
            candidates=self.candidates, seconds=self.seconds, cost_reached=self._cost_reached
        )
