"""Data as it was written in a task, before its type says what it means."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from synth.base.errors import SynthError

MAX_DEPTH, MAX_NESTING = 64, 150  # of data, and of programs
MAX_DIGITS = 4000
TOO_LARGE = 10**MAX_DIGITS


class Braced(NamedTuple):
    """What the DSL has in `{ }`, which is for a domain to read."""

    text: str


class Numeral(NamedTuple):
    """What a program has as `0x1f` or `0b101`, likewise."""

    text: str


class Written(NamedTuple):
    """`value` is a list or dict of Written, a scalar with its YAML or JSON type, or a domain's own."""

    value: Any
    line: int | None = None
    text: str | None = None  # a scalar as typed, so that `007` and `no` can still be read as text
    is_bare: bool = False  # it had no quotes where text needs none, so its type is only a guess


TOO_DEEP = f"this is nested more than {MAX_DEPTH} deep"


def leaves(column: Iterable[Written]) -> list[Written]:
    found: list[Written] = []
    for written in column:
        if type(written.value) is list:
            found += leaves(written.value)
        else:
            found.append(written)
    return found


def integer(number: int, line: int | None) -> Written:
    if not -TOO_LARGE < number < TOO_LARGE:
        raise SynthError(f"an integer has at most {MAX_DIGITS:,} digits")
    return Written(number, line, str(number))


def whole_characters(text: str) -> str:
    """Escapes spell some characters as two surrogates. One alone is no character, and cannot be saved."""
    if text.isascii() or not re.search("[\ud800-\udfff]", text):
        return text
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise SynthError(f"{text!a:.40} holds half of a surrogate pair, which is not a character") from None
