"""Data as it was written in a task, before its type says what it means."""

from __future__ import annotations

from typing import Any, NamedTuple

MAX_DEPTH = 64


class Written(NamedTuple):
    """`value` is a list or dict of Written, a Drawing, or a scalar with its YAML or JSON type."""

    value: Any
    line: int | None = None
    text: str | None = None  # a scalar as typed, so that `007` and `no` can still be read as text


TOO_DEEP = f"this is nested more than {MAX_DEPTH} deep"
