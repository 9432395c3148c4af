"""One time limit over a whole run, which cuts short whatever is going on."""

import math
import time

from synth.search.limits import Limits
from synth.search.watchdog import Watchdog

SHARE_FOR_DESCENT = 0.9  # the rest is for checking the program that it leaves
GRACE_SECONDS = 0.4
LEAST_SECONDS = 0.1  # for a step that begins late, since most are over at once
NO_LIMIT = 1 << 62  # unrolling has limits of its own


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._start, self._allowed = time.monotonic(), seconds or math.inf

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def is_near(self) -> bool:
        return self.seconds > SHARE_FOR_DESCENT * self._allowed

    def enforced(self) -> Watchdog:
        """It raises Stopped at any point inside, so nothing there may write a file."""
        left = max(self._allowed + GRACE_SECONDS - self.seconds, LEAST_SECONDS)
        return Watchdog(Limits(left, max_memory=NO_LIMIT))
