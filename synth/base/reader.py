"""Taking written data apart, with errors that say where in its source they are."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from synth.base.errors import Place, SynthError, other_format, unknown
from synth.base.written import MAX_DIGITS, Written

SAY_SO = "give the task a `type` if that is not meant"


def describe(written: Written) -> str:
    if written.text is not None:
        return f"`{written.text[:40]}`"
    kinds = {list: "a list", dict: "a mapping", type(None): "nothing"}
    return kinds.get(type(written.value), "a value in `{ }`")


class Reader:
    """Reads the values of one source, and places errors in it."""

    def __init__(self, source: str | None) -> None:
        self.source = source

    def check_format(self, fields: Mapping[str, Written], kind: str, ours: int) -> None:
        """A file that people write may leave its format out."""
        if (found := fields.get("format")) is not None and found.text != str(ours):
            raise self.error(other_format(kind, describe(found), ours), found)

    def place(self, written: Written) -> Place | None:
        return None if self.source is None else Place(self.source, written.line)

    def error(self, cause: str, written: Written) -> SynthError:
        return SynthError(cause, self.place(written))

    def fields(self, written: Written, what: str, keys: Collection[str]) -> dict[str, Written]:
        if not isinstance(written.value, dict):
            raise self.error(f"expected {what}, and found {describe(written)}", written)
        for key, value in written.value.items():
            if key not in keys:
                raise self.error(unknown("key", key, keys), value)
        return written.value

    def items(self, written: Written, what: str) -> list[Written]:
        if not isinstance(written.value, list):
            raise self.error(f"expected {what}, and found {describe(written)}", written)
        return written.value

    def text(self, written: Written, what: str = "text") -> str:
        if written.text is None:
            raise self.error(f"expected {what}, and found {describe(written)}", written)
        return written.text

    def integer(self, written: Written) -> int:
        if type(written.value) is int:
            return written.value
        if not re.fullmatch(rf"[-+]?[0-9]{{1,{MAX_DIGITS}}}", text := self.text(written, "an integer")):
            raise self.error(f"expected an integer, and found {describe(written)}", written)
        return int(text)

    def truth(self, written: Written) -> bool:
        if (word := self.text(written, "true or false").lower()) not in ("true", "false"):
            raise self.error(f"expected true or false, and found {describe(written)}", written)
        return word == "true"

    def beside(self, name: str) -> Path:
        return Path(self.source or "").parent / name

    def is_a_file(self, name: str) -> bool:
        return os.path.isfile(self.beside(name))  # noqa: PTH113 - pathlib raises if the name is too long
