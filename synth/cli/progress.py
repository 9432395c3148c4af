"""Live progress on standard error."""

from __future__ import annotations

import signal
import sys
import time
from typing import TYPE_CHECKING, Self

from synth.cli.terminal import harmless, is_fancy, note
from synth.solving.solve import Update

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BETWEEN_LINES = 20


class LiveProgress:
    """It appears with the first update, so a quick run neither flickers nor waits for rich."""

    def __init__(self) -> None:
        self.running: dict[int, Update] = {}
        self.heading = ""
        self._live: Live | None = None
        self._next_showing = 0.0
        self._next_line = time.monotonic() + SECONDS_BETWEEN_LINES

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def update(self, index: int, update: Update) -> None:
        self.running[index] = update
        self.show(self.heading)

    def show_at_times(self, heading: str) -> None:
        """For news that comes faster than it can be read. A log gets a line of it now and then."""
        if (now := time.monotonic()) >= self._next_showing:
            self._next_showing = now + 0.2
            self.show(heading)
            if now >= self._next_line and not is_fancy(sys.stderr):
                self._next_line = now + SECONDS_BETWEEN_LINES
                note(heading)

    def show(self, heading: str) -> None:
        self.heading = heading
        if not is_fancy(sys.stderr):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if self._live is None:
            console = Console(stderr=True)
            self._live = Live(
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        lines = [Text(self.heading, "bold")] if self.heading else []
        for name, candidates, seconds, cost, best in self.running.values():
            figures = f"  {seconds:.1f} s, {candidates:,} candidates, cost {cost}  "
            lines.append(
                Text.assemble(
                    (harmless(name), "bold"), figures, (harmless(f"nearest: {best}" if best else ""), "dim")
                )
            )
        self._live.update(Text("\n", no_wrap=True, overflow="ellipsis").join(lines), refresh=True)

    def finish(self, index: int) -> None:
        """Make way for a task's result. The next update draws the display again."""
        self.running.pop(index, None)
        self.clear()

    def clear(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None


class Interruptible(LiveProgress):
    """One Ctrl-C only asks the work to stop, so that what was found can be scored. A second ends the run."""

    interrupted = False

    def __enter__(self) -> Self:
        self._previous = signal.signal(signal.SIGINT, self._heard)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self._previous)
        self.clear()

    def go_on(self, news: str) -> bool:
        self.show_at_times(news)
        return not self.interrupted

    def _heard(self, *_: object) -> None:
        self.interrupted = True
        signal.signal(signal.SIGINT, self._previous)
