"""What a domain may tell search about a primitive. Plug-ins have these as `synth.rules`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from synth.base import types
from synth.base.task import Value
from synth.base.types import Type

Calls = list[tuple[tuple[Value, ...], Value]]  # a function's arguments, and its value on them
IsSequence = Callable[[Type], bool]


class Rule:
    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(type(self))

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        """Whether a primitive of this type can have the rule. Most are for two arguments of one type."""
        return len(parameters) == 2 and parameters[0] == parameters[1]


class Commutes(Rule):
    """The order of its two arguments makes no difference."""


class Branches(Rule):
    """It takes a condition, the value if that holds, and the value if not."""

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return len(parameters) == 3 and parameters[1] == parameters[2] == result


class Equates(Rule):
    """It says whether its two arguments are equal."""


class Joins(Rule):
    """It puts one sequence after another."""

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return is_sequence(result) and tuple(parameters) == (result, result)


@dataclass(eq=False, repr=False)
class Slices(Rule):
    """It cuts a stretch out of a sequence. The first three fields are positions among its arguments."""

    source: int
    start: int
    extent: int
    starts: Callable[[int, int], Iterable[int]]  # the ways to name a position, given the sequence's length
    extents: Callable[[int, int, int], Iterable[int]]  # likewise to end there, given the start too
    is_count: bool = False  # the extent is a length, not a position

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return len(parameters) == 3 and is_sequence(result) and parameters[self.source] == result


@dataclass(eq=False, repr=False)
class Undoes(Rule):
    """Given its value and the argument at `known`, the primitive `inverse` computes the other argument."""

    known: int
    inverse: str
    value_first: bool = True  # the order of the inverse's arguments

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return len(parameters) == 2 and self.known in (0, 1)

    def inverse_type(self, type_: Type) -> Type:
        parameters, result = types.signature(type_)
        given = (result, parameters[self.known])
        return types.function(given if self.value_first else given[::-1], parameters[1 - self.known])


@dataclass(eq=False, repr=False)
class Inverts(Rule):
    """Given its value, the primitive `inverse` computes its one argument."""

    inverse: str

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return len(parameters) == 1

    def inverse_type(self, type_: Type) -> Type:
        (parameter,), result = types.signature(type_)
        return types.function([result], parameter)


@dataclass(eq=False, repr=False)
class Absorbs(Rule):
    """Its value has just the parts that either argument has, as a union of sets does."""

    parts: Callable[[Value], int]  # a bit for each

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return tuple(parameters) == (result, result)


@dataclass(eq=False, repr=False)
class Elementwise(Rule):
    """It takes a function and some lists. Given those lists, its value shows what the function returned."""

    keeps_length: bool  # if not, each list is at least as long as the value
    calls: Callable[..., Calls | None]  # from the value and the lists; None if no function would do

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return (
            len(parameters) > 1
            and types.is_function(parameters[0])
            and all(map(is_sequence, (*parameters[1:], result)))
        )


@dataclass(eq=False, repr=False)
class Consults(Rule):
    """Its first argument is a function. One that ignores any of these parameters does nothing new there."""

    parameters: tuple[int, ...]

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return bool(parameters) and {*self.parameters} <= {*range(len(types.signature(parameters[0])[0]))}


class Combines(Rule):
    """Of two values that are each partly right, it may make one that is more so."""

    def suits(self, parameters: Sequence[Type], result: Type, is_sequence: IsSequence) -> bool:
        return tuple(parameters) == (result, result)
