"""Reading within the limits, so that a record which passes one fails alone."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from synth.base.errors import Place, SynthError
from synth.base.files import check_size, read_text
from synth.base.task import Task
from synth.base.written import Written
from synth.search.limits import Limits, Stopped
from synth.search.watchdog import Watchdog
from synth.solving.batch import BadTask
from synth.solving.overrun import RanOut, reading_watchdog, time_to_charge

PIECE = 1 << 20
COPIES_OF_A_TEXT = 3  # that reading takes in calls which cannot be interrupted
KEY = r"""(?<!\w)["']?examples["']?[ \t]*:"""
QUOTED = r""""(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?"""
UP_TO_A_TASK = re.compile(rf"""(?:[^"'e]++|(?!{KEY})(?:e|{QUOTED}))*+(?:({KEY})|\Z)""")

_WATCHDOG: ContextVar[Watchdog | None] = ContextVar("watchdog", default=None)


class Record(NamedTuple):
    source: str
    name: str  # unless the content gives one
    content: Written | Task | SynthError


def failed(error: SynthError | Stopped, name: str, place: Place, is_last: bool = False) -> Record:
    """With a new error, since a traceback would hold on to all that was read."""
    if isinstance(error, Stopped):
        error = RanOut.of(error.reason, "this was being read", place)
    cause = error.cause + "; the rest was not read" * is_last
    fresh = RanOut(cause, place, error.stop) if isinstance(error, RanOut) else SynthError(cause, error.place)
    return Record(place.source, name, fresh)


def watched(
    records: Iterator[Record], to_task: Callable[[Record], Task | BadTask], limits: Limits
) -> Iterator[Task | BadTask]:
    watchdog = reading_watchdog(limits)
    while True:
        record, token = None, _WATCHDOG.set(watchdog)
        try:
            with watchdog:
                if (record := next(records, None)) is None:
                    return
                task = to_task(record)
        except Stopped as stopped:
            source, name = record[:2] if record else ("the tasks", "task")
            task = to_task(failed(stopped, name, Place(source), is_last=record is None))
        finally:
            _WATCHDOG.reset(token)
        yield task if isinstance(task, BadTask) else replace(task, seconds_spent=time_to_charge(watchdog))


def expect(coming_bytes: int) -> None:
    if watchdog := _WATCHDOG.get():
        watchdog.expect(coming_bytes)


def allowed_for(text: str) -> str:
    """A text that is read whole may hold many tasks, which is known only roughly until it has been read."""
    if watchdog := _WATCHDOG.get():
        watchdog.allow_for(tasks := text.count("\ntask "))
        for found in UP_TO_A_TASK.finditer(text) if text.count("examples") > 1 else ():
            watchdog.allow_for(tasks := tasks + bool(found[1]))
    return text


def whole(path: Path) -> str:
    check_size(size := path.stat().st_size, Place(str(path)))
    expect(COPIES_OF_A_TEXT * size)
    with _waiting() if path.is_fifo() else nullcontext():
        text = read_text(path)
    return allowed_for(text)


def _waiting() -> AbstractContextManager[None]:
    return watchdog.waiting() if (watchdog := _WATCHDOG.get()) else nullcontext()


class Lines(Iterator[tuple[int, bytes]]):
    """Numbered lines, as they come. Not a generator, which could not go on after a line that is too long."""

    def __init__(self, file: BinaryIO, source: str) -> None:
        self._file, self.source, self.number = file, source, 0
        self._ahead, self._is_midway = b"", False

    def opening(self) -> str:
        """How the first line that is not blank begins."""
        with _waiting():
            while (piece := self._piece()).isspace() and not self._is_midway:
                self.number += 1
        self._ahead = piece
        return piece.decode("utf-8-sig", "replace")

    def __next__(self) -> tuple[int, bytes]:
        with _waiting():
            while self._is_midway and not self._ahead:
                self._piece()
            pieces, self._ahead = [self._ahead or self._piece()], b""
            if not pieces[0]:
                raise StopIteration
            self.number += 1
            while self._is_midway:
                pieces.append(self._piece())
                check_size(size := sum(map(len, pieces)), Place(self.source, self.number))
                expect(COPIES_OF_A_TEXT * size)
            return self.number, b"".join(pieces)

    def _piece(self) -> bytes:
        piece = self._file.readline(PIECE)
        self._is_midway = len(piece) == PIECE and not piece.endswith(b"\n")
        return piece


@contextmanager
def open_lines(argument: str, source: str) -> Iterator[Lines]:
    """Of a file or of `-`."""
    try:
        # Not sys.stdin: a thread blocked on it would hold its lock through a fork, and at exit.
        with _waiting():
            file = open(0 if argument == "-" else argument, "rb", closefd=argument != "-")  # noqa: SIM115
        with file:
            yield Lines(file, source)
    except OSError as error:
        raise SynthError(f"cannot read it: {error.strerror}", Place(source)) from None
