"""Text primitives that only deduction uses."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

from synth.base.domain import deduced
from synth.base.task import Failure


def without_accents(text: str) -> str:
    apart = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", "".join(each for each in apart if not "\u0300" <= each <= "\u036f"))


def split_case(text: str) -> tuple[str, ...]:
    """`readXMLFile` has three words. Any mark or space ends one too."""
    words: list[str] = []
    for at, character in enumerate(text):
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        starts_one = character.isupper() and (not before.isupper() or after.islower())
        if character.isalnum() and (starts_one or not before.isalnum()):
            words.append(character)
        elif character.isalnum():
            words[-1] += character
    return tuple(words)


def labelled(label: str, stops: str, text: str) -> str:
    """What follows a label, up to any of some characters. It is empty if there is no such label."""
    start = r"(?<![^\W_])" if label[:1].isalnum() else ""
    found = re.search(
        start + re.escape(label) + (f"([^{re.escape(stops)}]*)" if stops else "(.*)"), text, re.DOTALL
    )
    return found[1] if found else ""


def all_like(shape: str, text: str) -> tuple[str, ...]:
    """In a shape, `A` is a run of capitals, `a` one of small letters, and `9` one of digits."""
    classes = {"A": "[A-Z]+", "a": "[a-z]+", "9": "[0-9]+"}
    pattern = "".join(classes.get(each) or re.escape(each) for each, _ in groupby(shape))
    if not pattern:
        raise Failure("a shape cannot be empty")
    return tuple(re.findall(f"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])", text))


def change_field(mark: str, at: int, change: Callable[[str], str], text: str) -> str:
    fields = text.split(mark) if mark else []
    if not -len(fields) <= at < len(fields):
        raise Failure(f"`{text[:40]}` has no field {at}")
    fields[at] = change(fields[at])
    return mark.join(fields)


PRIMITIVES = [
    deduced("changeField", "str -> int -> (str -> str) -> str -> str", change_field),
    deduced("withoutAccents", "str -> str", without_accents),
    deduced("splitCase", "str -> list[str]", split_case),
    deduced("labelled", "str -> str -> str -> str", labelled),
    deduced("allLike", "str -> str -> list[str]", all_like),
]
