"""The text primitives. packed.pyx has their compiled twins.

The text to work on comes last, so that `before "@"` is a function. What is not there to be cut off is left.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby, pairwise

from synth.base import types
from synth.base.written import MAX_DIGITS
from synth.domains.lists.operators import check_length
from synth.language.evaluator import Failure
from synth.language.grammar import Entry, primitive

CLASS = types.Constructed("charClass")  # its values are positions in this table
CLASSES: dict[str, Callable[[str], bool]] = {
    "digit": str.isdecimal,
    "letter": str.isalpha,
    "capital": str.isupper,
    "small": str.islower,
    "space": str.isspace,
    "alphanumeric": str.isalnum,
    "punctuation": lambda character: not (character.isalnum() or character.isspace()),
}
_TESTS = tuple(CLASSES.values())


def cat(first: str, second: str) -> str:
    check_length(len(first) + len(second))
    return first + second


def join(separator: str, parts: tuple[str, ...]) -> str:
    check_length(sum(map(len, parts)) + len(separator) * len(parts))
    return separator.join(parts)


def cut(from_end: bool, keep_front: bool, mark: str, text: str) -> str:
    at = text.rfind(mark) if from_end else text.find(mark)
    return text if at < 0 else text[:at] if keep_front else text[at + len(mark) :]


def first_of(kind: int, text: str) -> int:
    return next((at for at, character in enumerate(text) if _TESTS[kind](character)), len(text))


def past_last_of(kind: int, text: str) -> int:
    return len(text) - first_of(kind, text[::-1])


def runs(kind: int, text: str) -> tuple[str, ...]:
    return tuple("".join(run) for is_wanted, run in groupby(text, _TESTS[kind]) if is_wanted)


def split_before(kind: int, text: str) -> tuple[str, ...]:
    cuts = [at for at, character in enumerate(text) if not at or _TESTS[kind](character)]
    return tuple(text[start:stop] for start, stop in pairwise([*cuts, len(text)]))


def kept(wanted: bool, kind: int, text: str) -> str:
    return "".join(character for character in text if _TESTS[kind](character) == wanted)


def substitute(old: str, new: str, text: str) -> str:
    if not old:
        return text
    check_length(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


def substitute_first(old: str, new: str, text: str) -> str:
    check_length(len(text) + (len(new) - len(old)) * (old in text))
    return text.replace(old, new, 1)


def pad(on_left: bool, width: int, filler: str, text: str) -> str:
    if len(filler) != 1:
        raise Failure("padding takes exactly one character")
    check_length(width)
    return text.rjust(max(width, 0), filler) if on_left else text.ljust(max(width, 0), filler)


def to_integer(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]+", text) or len(text) > MAX_DIGITS:
        raise Failure(f"`{text[:40]}` is not an integer")
    return int(text)


def primitives() -> list[Entry]:
    return [
        primitive("cat", "str -> str -> str", cat),
        primitive("size", "str -> int", len),
        primitive("left", "int -> str -> str", lambda n, s: s[: max(n, 0)]),
        primitive("right", "int -> str -> str", lambda n, s: s[-n:] if n > 0 else ""),
        primitive("dropLeft", "int -> str -> str", lambda n, s: s[max(n, 0) :]),
        primitive("dropRight", "int -> str -> str", lambda n, s: s[:-n] if n > 0 else s),
        primitive("substring", "int -> int -> str -> str", lambda start, stop, s: s[start:stop]),
        primitive("before", "str -> str -> str", partial(cut, False, True)),
        primitive("after", "str -> str -> str", partial(cut, False, False)),
        primitive("beforeLast", "str -> str -> str", partial(cut, True, True)),
        primitive("afterLast", "str -> str -> str", partial(cut, True, False)),
        primitive("find", "str -> str -> int", lambda mark, s: s.find(mark)),
        primitive("split", "str -> str -> list[str]", lambda mark, s: tuple(s.split(mark) if mark else s)),
        primitive("words", "str -> list[str]", lambda s: tuple(s.split())),
        primitive("joinWith", "str -> list[str] -> str", join),
        *(primitive(name, "charClass", partial(int, number)) for number, name in enumerate(CLASSES)),
        primitive("runs", "charClass -> str -> list[str]", runs),
        primitive("splitBefore", "charClass -> str -> list[str]", split_before),
        primitive("keep", "charClass -> str -> str", partial(kept, True)),
        primitive("without", "charClass -> str -> str", partial(kept, False)),
        primitive("upTo", "charClass -> str -> str", lambda kind, s: s[: first_of(kind, s)]),
        primitive("startingAt", "charClass -> str -> str", lambda kind, s: s[first_of(kind, s) :]),
        primitive("through", "charClass -> str -> str", lambda kind, s: s[: past_last_of(kind, s)]),
        primitive("past", "charClass -> str -> str", lambda kind, s: s[past_last_of(kind, s) :]),
        primitive("has", "charClass -> str -> bool", lambda kind, s: first_of(kind, s) < len(s)),
        primitive("upper", "str -> str", str.upper),
        primitive("lower", "str -> str", str.lower),
        primitive("title", "str -> str", str.title),
        primitive("trim", "str -> str", str.strip),
        primitive("padLeft", "int -> str -> str -> str", partial(pad, True)),
        primitive("padRight", "int -> str -> str -> str", partial(pad, False)),
        primitive("substitute", "str -> str -> str -> str", substitute),
        primitive("substituteFirst", "str -> str -> str -> str", substitute_first),
        primitive("contains", "str -> str -> bool", lambda part, s: part in s),
        primitive("startsWith", "str -> str -> bool", lambda part, s: s.startswith(part)),
        primitive("endsWith", "str -> str -> bool", lambda part, s: s.endswith(part)),
        primitive("toInt", "str -> int", to_integer),
        primitive("toText", "int -> str", str),
    ]
