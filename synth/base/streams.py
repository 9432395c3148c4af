"""The standard streams, for when nobody is reading them."""

import io
import os
import select
import sys
from contextlib import suppress
from typing import Any


class _Unfailing(io.RawIOBase):
    """Drops what it cannot write."""

    def __init__(self, stream: io.TextIOWrapper) -> None:
        self._stream, self.name = stream, stream.name  # it would close its file if it were let go
        self._raw: Any = getattr(stream.buffer, "raw", stream.buffer)

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return self._raw.write(data) or len(data)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def isatty(self) -> bool:
        return bool(self._raw.isatty())


def prepare_streams() -> None:
    """Both become UTF-8, and no write to standard error can fail, whoever makes it."""
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        if getattr(sys, name) is None:  # as after `2>&-`; the next file to be opened would take its number
            discard(descriptor)
            setattr(sys, name, os.fdopen(descriptor, "w", closefd=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stderr, io.TextIOWrapper):
        buffer = io.BufferedWriter(_Unfailing(sys.stderr))
        sys.stderr = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=True)


def output_is_closed() -> bool:
    """Whether a broken pipe was standard output. Where the system cannot say, it is taken to be."""
    if not hasattr(select, "poll"):
        return True
    poll = select.poll()
    poll.register(1, select.POLLOUT)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in poll.poll(0))


def discard(descriptor: int) -> None:
    """Whatever is written there from now on."""
    if (null := os.open(os.devnull, os.O_WRONLY)) != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
