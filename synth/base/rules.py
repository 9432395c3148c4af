"""What a domain may tell search about a primitive. Rules are data: nothing here knows what they describe."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from synth.base.task import Value

Calls = list[tuple[tuple[Value, ...], Value]]  # a function's arguments, and its value on them


@dataclass(frozen=True)
class Commutes:
    """The order of its two arguments makes no difference."""


@dataclass(frozen=True)
class Branches:
    """It takes a condition, the value if that holds, and the value if not."""


@dataclass(frozen=True)
class Equates:
    """It says whether its two arguments are equal."""


@dataclass(frozen=True)
class Joins:
    """It puts one sequence after another."""


@dataclass(frozen=True)
class Slices:
    """It cuts a stretch out of a sequence. The first three fields are positions among its arguments."""

    source: int
    start: int
    extent: int
    starts: Callable[[int, int], Iterable[int]]  # the ways to name a position, given the sequence's length
    extents: Callable[[int, int, int], Iterable[int]]  # likewise to end there, given the start too


@dataclass(frozen=True)
class Undoes:
    """Given its value and the argument at `known`, the primitive `inverse` computes the other argument."""

    known: int
    inverse: str
    value_first: bool = True  # the order of the inverse's arguments


@dataclass(frozen=True)
class Elementwise:
    """It takes a function and some lists. Given those lists, its value shows what the function returned."""

    keeps_length: bool  # if not, each list is at least as long as the value
    calls: Callable[..., Calls | None]  # from the value and the lists; None if no function would do


@dataclass(frozen=True)
class Combines:
    """Of two values that are each partly right, it may make one that is more so."""


Rule = Commutes | Branches | Equates | Joins | Slices | Undoes | Elementwise | Combines
