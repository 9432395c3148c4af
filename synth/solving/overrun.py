"""Keeping all the work on a task within its limits, and saying so when they cut some of it short."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import FrameType
from typing import TypeVar

from synth.base.errors import Place, Unfinished
from synth.language.plugin_calls import running_primitive
from synth.language.printer import show_program
from synth.search.limits import Limits, Stop, Stopped
from synth.search.outcome import Outcome
from synth.search.watchdog import Watchdog
from synth.solving.catalog import label
from synth.solving.conclusion import with_dependencies
from synth.solving.result import Result
from synth.solving.verifier import Scored, Verifier

SECONDS_TO_STOP = 0.1  # a search stops itself at the timeout, unless it is stuck
SECONDS_TO_CHECK, SHARE_TO_CHECK = 0.3, 0.1  # past the timeout, for an answer that a search ended with
FREE_READING, LEAST_TO_READ = 0.2, 1.0  # seconds: the first task waits for parsers and grammars to load

Done = TypeVar("Done")


def ran_out(stop: Stop, doing: str) -> str:
    what, option = ("memory", "--max-memory") if stop is Stop.MEMORY else ("time", "--timeout")
    return f"{what} ran out while {doing}; raise {option}"


class RanOut(Unfinished):
    """A limit ended work that has no partial result."""

    def __init__(self, cause: str, place: Place | None = None, stop: Stop = Stop.TIMEOUT) -> None:
        super().__init__(cause, place)
        self.stop = stop

    @staticmethod
    def of(stop: Stop, doing: str, place: Place | None) -> "RanOut":
        return RanOut(ran_out(stop, doing), place, stop)


def within(limits: Limits, doing: str, place: Place | None, work: Callable[[], Done]) -> Done:
    """Raises RanOut."""
    try:
        with reading_watchdog(limits):
            return work()
    except Stopped as stopped:
        raise RanOut.of(stopped.reason, doing, place) from None


def reading_watchdog(limits: Limits) -> Watchdog:
    return Watchdog(
        replace(limits, timeout=limits.timeout and max(limits.timeout, LEAST_TO_READ) + FREE_READING)
    )


def time_to_charge(reading: Watchdog) -> float:
    return max(reading.seconds_a_task - FREE_READING, 0)


class Overrun:
    """Work that it cuts short gives None."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._start = limits, time.monotonic()
        self._end: float | None = None
        self.stop = Stop.TIMEOUT
        self.primitive: str | None = None  # a plug-in's, which was cut off in the middle of a call

    def searching(self, work: Callable[[], Done]) -> Done | None:
        done = self._within(self._limits.timeout and self._limits.timeout + SECONDS_TO_STOP, work)
        if whole := self._limits.timeout:
            self._end = max(self._start + whole, time.monotonic()) + max(
                SECONDS_TO_CHECK, SHARE_TO_CHECK * whole
            )
        return done

    def checking(self, work: Callable[[], Done]) -> Done | None:
        return self._within(self._end and max(self._end - time.monotonic(), 1e-3), work)

    def result(self, verifier: Verifier, outcome: Outcome | None, frontier: Sequence[Scored]) -> Result:
        """It runs nothing. Whatever was cut short, no program has been checked in full."""
        task, fitting = verifier.task, [scored for scored in frontier[:1] if scored.fits]
        doing = "the search was being set up" if outcome is None else "programs were run on the examples"
        if fitting:
            doing = "the program, which fits the examples, was run on the tests"
        message = ran_out(self.stop, doing)
        if self.primitive:
            message = f"`{self.primitive}` was still running: {message}, or mend the plug-in"
        result = Result(
            name=task.name,
            status=self.stop.value,
            type=str(task.type),
            grammar=label(verifier.grammar),
            program=show_program(fitting[0].program) if fitting else None,
            passed=len(task.examples) if fitting else 0,
            examples=len(task.examples),
            tests=len(task.tests),
            bits=round(fitting[0].bits, 3) if fitting else None,
            candidates=outcome.candidates if outcome else 0,
            seconds=round(time.monotonic() - self._start, 4),
            message=message,
            warnings=task.notes,
            options=task.options,
            task=task.sample(),
        )
        return with_dependencies(result, verifier.grammar, [scored.program for scored in fitting])

    def _within(self, timeout: float | None, work: Callable[[], Done]) -> Done | None:
        try:
            with Watchdog(replace(self._limits, timeout=timeout), self._interrupted):
                return work()
        except Stopped as stopped:
            self.stop = stopped.reason
        except MemoryError:
            self.stop = Stop.MEMORY
        return None

    def _interrupted(self, frame: FrameType, stop: Stop) -> None:
        """A search catches Stopped itself, so `_within` may never see it."""
        self.stop, self.primitive = stop, self.primitive or running_primitive(frame)
