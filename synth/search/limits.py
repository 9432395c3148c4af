"""What may end a search, and the watch that enforces it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

from synth.search.machine import default_memory, memory_in_use

SECONDS_BETWEEN_MEMORY_CHECKS = 0.003
FASTEST_GROWTH = 8e9  # bytes a second. Asking the system takes time, so with room to spare we ask less often
SECONDS_BEFORE_MEMORY_MATTERS = 0.2  # quick work cannot fill the machine
SECONDS_BETWEEN_REPORTS = 0.1
LEAST_SECONDS = 0.1


class Stop(Enum):
    SOLVED = "solved"
    TIMEOUT = "timeout"
    BUDGET = "budget"
    MEMORY = "memory"
    EXHAUSTED = "exhausted"


class Stopped(BaseException):
    """Not an Exception, so that a plug-in's `except Exception` cannot swallow it."""

    def __init__(self, reason: Stop) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Limits:
    timeout: float | None = 10.0  # seconds
    budget: int | None = None  # candidates
    max_memory: int | None = None  # bytes that this process may hold; None suits the machine

    def less(self, seconds: float) -> "Limits":
        """With so much time gone already. There is always enough left for an easy search."""
        return replace(
            self, timeout=self.timeout and max(self.timeout - seconds, min(self.timeout, LEAST_SECONDS))
        )


class Watch:
    def __init__(self, limits: Limits, on_report: Callable[[], None] = lambda: None) -> None:
        self.limits, self.on_report = limits, on_report
        self._start = time.monotonic()
        self._timeout, self._next_report = limits.timeout, SECONDS_BETWEEN_REPORTS
        self._next_memory_check = 0.0 if limits.max_memory else SECONDS_BEFORE_MEMORY_MATTERS

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def end_at(self, share: float) -> None:
        """Of the timeout."""
        self._timeout = self.limits.timeout and share * self.limits.timeout

    def tick(self, coming_bytes: int = 0) -> None:
        seconds = self.seconds
        if self._timeout and seconds > self._timeout:
            raise Stopped(Stop.TIMEOUT)
        if seconds >= self._next_memory_check or coming_bytes > 1 << 20:
            room = (self.limits.max_memory or default_memory()) - memory_in_use() - coming_bytes
            if room < 0:
                raise Stopped(Stop.MEMORY)
            self._next_memory_check = seconds + max(SECONDS_BETWEEN_MEMORY_CHECKS, room / FASTEST_GROWTH)
        if seconds >= self._next_report:
            self._next_report = seconds + SECONDS_BETWEEN_REPORTS
            self.on_report()
