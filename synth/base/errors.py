"""Errors that a user can mend, and where they are."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple


class Place(NamedTuple):
    source: str
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class SynthError(Exception):
    """Bad input. The text names the place, the cause and, if there is a likely one, the mend."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return self.cause if self.place is None else f"{self.place}: {self.cause}"


class Unfinished(SynthError):
    """The input may be good, but the work on it was cut short."""


class Misread(Exception):
    """Text that parses but means nothing. The line counts from the start of the parsed text."""

    def __init__(self, cause: str, line: int | None) -> None:
        self.cause, self.line = cause, line or 1


@contextmanager
def located(place: Place | None, context: str = "") -> Iterator[None]:
    """Give errors raised inside a place, if they have none, and say what was being read."""
    try:
        yield
    except SynthError as error:
        cause = f"{context}: {error.cause}" if context else error.cause
        raise SynthError(cause, error.place or place) from None


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest known name, or all of them if they are few."""
    from difflib import get_close_matches

    known = list(dict.fromkeys(known))
    by_folded = {candidate.lower(): candidate for candidate in known}
    message = f"unknown {kind} `{name}`"
    if nearest := get_close_matches(name.lower(), by_folded, n=1):
        return f"{message}; did you mean `{by_folded[nearest[0]]}`?"
    if 0 < len(known) <= 12:
        return f"{message}; the choices are {', '.join(known)}"
    return message


def other_format(kind: str, found: object, ours: int) -> str:
    return f"this {kind} has format {found}, and this synth reads format {ours}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def some_of(items: Collection[str], most: int) -> str:
    """The first few, and how many more there are."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(islice(items, most)) + rest
