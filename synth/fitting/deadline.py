"""One time limit over a whole run, which cuts short whatever is going on."""

import _thread
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

SHARE_FOR_DESCENT = 0.9  # the rest is for checking the program that it leaves
GRACE_SECONDS = 0.4
LEAST_SECONDS = 0.1  # for a step that begins late, since most are over at once
ALARM = getattr(signal, "SIGALRM", signal.SIGTERM)  # Windows has no alarm


class OutOfTime(BaseException):
    """Not an Exception, so that no parser's `except Exception` can swallow it."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._start, self._allowed = time.monotonic(), seconds or math.inf

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def is_near(self) -> bool:
        return self.seconds > SHARE_FOR_DESCENT * self._allowed

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Raises OutOfTime at any point inside, so nothing there may write a file. For the main thread."""
        left = max(self._allowed + GRACE_SECONDS - self.seconds, LEAST_SECONDS)
        timer = threading.Timer(min(left, threading.TIMEOUT_MAX), _ring)
        previous = signal.signal(ALARM, _cut)
        try:
            timer.start()
            yield
        finally:
            timer.cancel()
            timer.join()
            signal.signal(ALARM, previous)


def _ring() -> None:
    if hasattr(signal, "pthread_kill"):  # a real signal also ends a wait for input
        signal.pthread_kill(threading.main_thread().ident or 0, ALARM)
    else:
        _thread.interrupt_main(ALARM)


def _cut(*_: object) -> None:
    raise OutOfTime
