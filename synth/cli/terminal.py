"""Printing: colour and tables on a terminal, where alone rich is imported, and plain text elsewhere."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from synth.base.writing import IsSpare, is_sealed, kept_as, write

DONE, UNSOLVED, BAD_INPUT, OUR_BUG, INTERRUPTED = 0, 1, 2, 70, 130
COMPLETE = "_SYNTH_COMPLETE"  # a shell sets this variable to ask what Tab should offer

Span = tuple[str, str]  # text, and its rich style


def is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def harmless(text: str) -> str:
    """Users' text, with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text)


def say(*spans: Span | str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    styled = [
        (harmless(span), "") if isinstance(span, str) else (harmless(span[0]), span[1]) for span in spans
    ]
    if is_fancy(stream) and any(style for _, style in styled):
        from rich.console import Console
        from rich.text import Text

        Console(file=stream).print(Text.assemble(*styled), soft_wrap=True)
    else:
        stream.write("".join(text for text, _ in styled) + "\n")
    stream.flush()


def put(text: str, path: Path | None = None) -> None:
    """Data, to a file or to standard output. Only for a terminal is anything in it changed."""
    if path is None:
        sys.stdout.write(harmless(text) if sys.stdout.isatty() else text)
        sys.stdout.flush()
    else:
        save(path, text)


def save(path: Path, data: str | bytes, is_spare: IsSpare = is_sealed) -> None:
    if backup := write(path, data, is_spare):
        note(kept_as(path, backup))


def note(text: str) -> None:
    say((f"synth: {text}", "yellow"), stream=sys.stderr)


def complain(text: str) -> None:
    say(("synth: error: ", "bold red"), text, stream=sys.stderr)


def table_row(headings: Sequence[str], cells: Sequence[str], style: str = "") -> None:
    """Of a table on standard error that grows as work goes on."""
    line = "  ".join(cell.rjust(len(heading)) for cell, heading in zip(cells, headings, strict=False))
    say((line, style), stream=sys.stderr)


def table(headings: Sequence[str], rows: Sequence[Sequence[Span | str]]) -> None:
    """A heading that starts with `>` is that of a column of numbers."""
    cells = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    if is_fancy(sys.stdout):
        from rich.box import SIMPLE_HEAD
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        columns = [
            Column(h.lstrip(">"), justify="right" if h[0] == ">" else "left", overflow="fold")
            for h in headings
        ]
        drawn = Table(*columns, box=SIMPLE_HEAD)
        for row in cells:
            drawn.add_row(*(Text(harmless(text), style) for text, style in row))
        Console(file=sys.stdout).print(drawn)
        return
    lines = [[heading.lstrip(">") for heading in headings], *([text for text, _ in row] for row in cells)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (
            text.rjust(w) if h[0] == ">" else text.ljust(w)
            for text, w, h in zip(line, widths, headings, strict=True)
        )
        say("  ".join(padded).rstrip())
