"""The entries behind `match`, `let rec`, constructors and tuples.

Each has a name that no user could give, and that tells the printer all it needs. A match takes a function for
each case, and then the value. The function of a case without fields gets the value itself.
"""

from collections.abc import Iterable
from typing import NamedTuple

from synth.base.types import TUPLE

MOST_PARAMETERS = 6  # of a recursive function
MATCH, FOLD = "match|", "fold|"


class Pattern(NamedTuple):
    label: str
    arity: int = 0

    def __str__(self) -> str:
        """The name of its constructor's entry."""
        return f"{self.label}/{self.arity}"


NIL = Pattern("[]")
CONS = Pattern("::", 2)
NO_TEXT = Pattern('""')
ZERO = Pattern("0")
OTHERWISE = Pattern("_")


def tuple_pattern(length: int) -> Pattern:
    return Pattern(TUPLE, length)


def recursion_name(arity: int) -> str:
    return f"rec|{arity}"


RECURSIONS = {recursion_name(arity): arity for arity in range(1, MOST_PARAMETERS + 1)}


def match_name(patterns: Iterable[Pattern]) -> str:
    return MATCH + "|".join(map(str, patterns))


def is_construct(name: str) -> bool:
    return name in RECURSIONS or name.startswith((MATCH, FOLD)) or constructor_of(name) is not None


def described(name: str) -> str:
    if constructor := constructor_of(name):
        return "a tuple" if constructor.label == TUPLE else f"the constructor `{constructor.label}`"
    return "`match`" if name.startswith(MATCH) else "this `let rec`"


def constructor_of(name: str) -> Pattern | None:
    label, _, arity = name.rpartition("/")
    return Pattern(label, int(arity)) if label and arity.isdecimal() and "|" not in label else None


def cases_of(name: str) -> list[Pattern]:
    """Empty unless it names a match."""
    patterns = name.removeprefix(MATCH).split("|") if name.startswith(MATCH) else ()
    return [pattern for pattern in map(constructor_of, patterns) if pattern]
