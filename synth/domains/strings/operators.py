"""The text primitives. packed.pyx has their compiled twins.

The text to work on comes last, so that `before "@"` is a function. What is not there to be cut off is left.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby, pairwise

from synth.base.domain import Domain, Primitive
from synth.base.rules import Joins, Slices
from synth.base.task import Failure
from synth.base.written import MAX_DIGITS
from synth.domains.lists.operators import check_length
from synth.domains.strings.values import CHARACTER_CLASSES, TEXTS

CLASSES: dict[str, Callable[[str], bool]] = {
    "digit": str.isdecimal,
    "letter": str.isalpha,
    "capital": str.isupper,
    "small": str.islower,
    "space": str.isspace,
    "alphanumeric": str.isalnum,
    "punctuation": lambda character: not (character.isalnum() or character.isspace()),
}
PAST_THE_END = 64  # how far beyond its end a slice is still looked for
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


def _from_either_end(at: int, length: int) -> Iterable[int]:
    return (at, at - length) if at < length else range(length, length + PAST_THE_END)


SUBSTRING = Slices(2, 0, 1, _from_either_end, lambda _, stop, length: _from_either_end(stop, length))
PRIMITIVES = [
    Primitive("cat", "str -> str -> str", cat, rules=[Joins()]),
    Primitive("size", "str -> int", len),
    Primitive("left", "int -> str -> str", lambda n, s: s[: max(n, 0)]),
    Primitive("right", "int -> str -> str", lambda n, s: s[-n:] if n > 0 else ""),
    Primitive("dropLeft", "int -> str -> str", lambda n, s: s[max(n, 0) :]),
    Primitive("dropRight", "int -> str -> str", lambda n, s: s[:-n] if n > 0 else s),
    Primitive(
        "substring", "int -> int -> str -> str", lambda start, stop, s: s[start:stop], rules=[SUBSTRING]
    ),
    Primitive("before", "str -> str -> str", partial(cut, False, True)),
    Primitive("after", "str -> str -> str", partial(cut, False, False)),
    Primitive("beforeLast", "str -> str -> str", partial(cut, True, True)),
    Primitive("afterLast", "str -> str -> str", partial(cut, True, False)),
    Primitive("find", "str -> str -> int", lambda mark, s: s.find(mark)),
    Primitive("split", "str -> str -> list[str]", lambda mark, s: tuple(s.split(mark) if mark else s)),
    Primitive("words", "str -> list[str]", lambda s: tuple(s.split())),
    Primitive("joinWith", "str -> list[str] -> str", join),
    *(Primitive(name, "charClass", partial(int, number)) for number, name in enumerate(CLASSES)),
    Primitive("runs", "charClass -> str -> list[str]", runs),
    Primitive("splitBefore", "charClass -> str -> list[str]", split_before),
    Primitive("keep", "charClass -> str -> str", partial(kept, True)),
    Primitive("without", "charClass -> str -> str", partial(kept, False)),
    Primitive("upTo", "charClass -> str -> str", lambda kind, s: s[: first_of(kind, s)]),
    Primitive("startingAt", "charClass -> str -> str", lambda kind, s: s[first_of(kind, s) :]),
    Primitive("through", "charClass -> str -> str", lambda kind, s: s[: past_last_of(kind, s)]),
    Primitive("past", "charClass -> str -> str", lambda kind, s: s[past_last_of(kind, s) :]),
    Primitive("has", "charClass -> str -> bool", lambda kind, s: first_of(kind, s) < len(s)),
    Primitive("upper", "str -> str", str.upper),
    Primitive("lower", "str -> str", str.lower),
    Primitive("title", "str -> str", str.title),
    Primitive("trim", "str -> str", str.strip),
    Primitive("padLeft", "int -> str -> str -> str", partial(pad, True)),
    Primitive("padRight", "int -> str -> str -> str", partial(pad, False)),
    Primitive("substitute", "str -> str -> str -> str", substitute),
    Primitive("substituteFirst", "str -> str -> str -> str", substitute_first),
    Primitive("contains", "str -> str -> bool", lambda part, s: part in s),
    Primitive("startsWith", "str -> str -> bool", lambda part, s: s.startswith(part)),
    Primitive("endsWith", "str -> str -> bool", lambda part, s: s.endswith(part)),
    Primitive("toInt", "str -> int", to_integer),
    Primitive("toText", "int -> str", str),
]


def _twins() -> dict[str, object]:
    from synth.domains.strings.packed import twins

    return twins()


STRINGS = Domain("strings", PRIMITIVES, [TEXTS, CHARACTER_CLASSES], twins=_twins)
