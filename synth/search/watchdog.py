"""Holding code that never looks at a watch to the limits: reading, set-up, tests and plug-ins."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from math import inf
from traceback import walk_stack
from types import FrameType

from synth.search.limits import (
    FASTEST_GROWTH,
    SECONDS_BEFORE_MEMORY_MATTERS,
    SECONDS_BETWEEN_MEMORY_CHECKS,
    Limits,
    Stop,
    Stopped,
)
from synth.search.machine import default_memory, memory_in_use

LONGEST_NAP = 0.05
MEMORY_MARGIN = 1.06  # a search stops itself at the limit, and then needs a little room to say what it found


class Watchdog:
    """While it is entered, it raises Stopped in the thread that entered it, once a limit is passed."""

    def __init__(
        self, limits: Limits, on_interrupt: Callable[[FrameType, Stop], None] = lambda *_: None
    ) -> None:
        self._limits, self._on_interrupt = limits, on_interrupt
        self._start, self._tasks, self._is_waiting = 0.0, 1, False
        self._alarm: _Signal | _Thread | None = None

    def __enter__(self) -> Watchdog:
        self._start, self._tasks = time.monotonic(), 1
        look = partial(self._look, entered := sys._getframe(1))
        self._alarm = _Signal(look) if _Signal.is_free() else _Thread(look, entered)
        self._alarm.start(SECONDS_BETWEEN_MEMORY_CHECKS if self._limits.max_memory else LONGEST_NAP)
        return self

    def __exit__(self, *_: object) -> None:
        assert self._alarm is not None
        self._alarm.cancel()
        self._alarm = None  # it holds the caller's frame

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def seconds_a_task(self) -> float:
        return self.seconds / self._tasks

    def allow_for(self, tasks: int) -> None:
        """The work at hand is for several tasks, each of which has the timeout."""
        self._tasks = max(tasks, 1)

    def expect(self, coming_bytes: int) -> None:
        """Before one call that takes much memory, since that cannot be interrupted."""
        if coming_bytes > 1 << 20 and self._room() < coming_bytes:
            raise Stopped(Stop.MEMORY)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Waiting for input is not timed. Nor is it interrupted, which could lose what has come."""
        self._is_waiting, spent = True, self.seconds
        try:
            yield
        finally:
            self._start, self._is_waiting = time.monotonic() - spent, False

    def _room(self) -> float:
        return MEMORY_MARGIN * (self._limits.max_memory or default_memory()) - memory_in_use()

    def _look(self, entered: FrameType, frame: FrameType) -> Stop | float:
        """The limit that is passed, or else how long to sleep."""
        if self._is_waiting:
            return LONGEST_NAP
        if _is_delicate(frame, entered):
            return SECONDS_BETWEEN_MEMORY_CHECKS
        is_early = not self._limits.max_memory and self.seconds < SECONDS_BEFORE_MEMORY_MATTERS
        room = inf if is_early else self._room()
        if room >= 0 and self.seconds_a_task <= (self._limits.timeout or inf):
            return min(max(room / FASTEST_GROWTH, SECONDS_BETWEEN_MEMORY_CHECKS), LONGEST_NAP)
        self._on_interrupt(frame, stop := Stop.MEMORY if room < 0 else Stop.TIMEOUT)
        return stop


def _is_delicate(frame: FrameType, entered: FrameType) -> bool:
    """An import that is cut short may not start again, and the watchdog has to be able to stop itself."""
    inside = takewhile(lambda step: step[0] is not entered, walk_stack(frame))
    files = (outer.f_code.co_filename for outer, _ in inside)
    return any(file == __file__ or file.startswith("<frozen importlib") for file in files)


Look = Callable[[FrameType], Stop | float]


class _Signal:
    """A signal also breaks into a sleep or a regular expression, but only the main thread hears one."""

    @staticmethod
    def is_free() -> bool:
        return (
            hasattr(signal, "setitimer")
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
            and not any(signal.getitimer(signal.ITIMER_REAL))
        )

    def __init__(self, look: Look) -> None:
        self._look, self._is_on = look, True

    def start(self, seconds: float) -> None:
        signal.signal(signal.SIGALRM, self._ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def cancel(self) -> None:
        self._is_on = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def _ring(self, _: int, frame: FrameType | None) -> None:
        if self._is_on:
            found = self._look(frame) if frame else LONGEST_NAP
            signal.setitimer(signal.ITIMER_REAL, LONGEST_NAP if isinstance(found, Stop) else found)
            if isinstance(found, Stop):
                raise Stopped(found)


class _OutOfTime(Stopped):
    def __init__(self) -> None:
        super().__init__(Stop.TIMEOUT)


class _OutOfMemory(Stopped):
    def __init__(self) -> None:
        super().__init__(Stop.MEMORY)


class _Thread:
    def __init__(self, look: Look, entered: FrameType) -> None:
        self._look, self._entered, self._watched = look, entered, threading.get_ident()
        self._over, self._deciding = threading.Event(), threading.Lock()

    def start(self, seconds: float) -> None:
        threading.Thread(target=self._watch, args=(seconds,), daemon=True).start()

    def cancel(self) -> None:
        with self._deciding:
            self._over.set()

    def _watch(self, seconds: float) -> None:
        import ctypes

        while not self._over.wait(seconds):
            with self._deciding:
                if self._over.is_set():
                    return
                found = self._look(sys._current_frames()[self._watched])
                seconds = LONGEST_NAP if isinstance(found, Stop) else found
                # Looking lets the other thread run, and it may have come to its end meanwhile.
                if isinstance(found, Stop) and not _is_delicate(
                    sys._current_frames()[self._watched], self._entered
                ):
                    error = ctypes.py_object(_OutOfMemory if found is Stop.MEMORY else _OutOfTime)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._watched), error)
