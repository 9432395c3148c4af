"""The instructions that search gives an engine, compiled or plain, and the answers that it gets back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from synth.base.task import Value
from synth.base.types import REMEMBERED, Type, parts, signature

# What a packed value can hold. A larger result is dropped; nothing wraps or is cut short.
MAX_INTEGER_BITS = 61
MAX_LENGTH = 1024
MAX_ARITY = 8
MAX_VARIABLES = 32
MOST_ALIKE = 4  # entries with one value on a row that `partners` looks at

UNLIMITED = 1 << 62

# A target rates a value from 0 to EXACT. A value that can be no part of the answer gets `~rating`.
EXACT = 1000


class Variable(NamedTuple):
    level: int  # counted from the outermost: the task's inputs come first


class Constant(NamedTuple):
    value: Value
    type: Type


class Builtin(NamedTuple):
    """Call a primitive at one type."""

    name: str
    type: Type
    function: Callable[..., Value]
    twin: object | None  # a compiled kernel.values.Native that computes the same
    lazy: bool


class Defined(NamedTuple):
    """Call a definition. Its body sees the arguments as its only variables."""

    name: str
    arity: int
    body: Derivation


class Abstract(NamedTuple):
    """Make a function of the one child, whose parameters follow `outer` variables."""

    outer: int
    arity: int
    shared: bool = False  # only from bodies that use the parameter twice, since the others need no `let`
    bare: bool = False  # a promise that the body just hands the parameters, in order, to an entry
    consults: tuple[int, ...] = ()  # only from bodies that use these parameters
    target_depth: int | None = None  # as in Admission. A candidate is useless if any value of the function is


class Invoke(NamedTuple):
    """Apply the last child to the others. With one argument and an Abstract, this is `let`."""

    arity: int


Step = Variable | Constant | Builtin | Defined | Abstract | Invoke


class Derivation(NamedTuple):
    step: Step
    children: tuple[Derivation, ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)


def fits_kernel(step: Step) -> bool:
    """Whether its arguments and variables fit the kernel's arrays, which have a fixed size."""
    match step:
        case Defined(_, arity, body):
            return arity <= MAX_ARITY and all(map(fits_kernel, steps_in(body)))
        case Builtin():
            return arities_fit(step.type)
        case Abstract(outer, arity):
            return arity <= MAX_ARITY and outer + arity <= MAX_VARIABLES
        case Invoke(arity):
            return arity <= MAX_ARITY
        case Variable(level):
            return level < MAX_VARIABLES
    return True


@lru_cache(REMEMBERED)
def arities_fit(type_: Type) -> bool:
    return all(len(signature(part)[0]) <= MAX_ARITY for part in parts(type_))


def steps_in(derivation: Derivation) -> Iterator[Step]:
    for part in (waiting := [derivation]):
        waiting += part.children
        yield part.step


class Admission(NamedTuple):
    """How a bank treats its candidates."""

    type: Type  # of the values in a row
    merge: bool  # keep only the first candidate with each row
    keep_failures: bool  # keep a candidate that fails on some rows or, if nothing is merged, on all
    target_depth: int | None = None  # 0: values are rated; n: so are those n lists down; None: no rating
    slack: int = 1 << 20  # on how many examples a candidate may be useless
    failures_until: int = UNLIMITED  # once the bank has this many entries, it keeps no more that fail
    longest: int = MAX_LENGTH  # a longer list or text counts as a failure
    reports: bool = True  # with a target_depth of 0: whether its candidates may be answers
    defers_rows: bool = False  # few entries will be children soon, so the kernel need not keep their rows
    name: Hashable = None  # the same in every pass, for a bank that a ledger covers


class Among(NamedTuple):
    values: Collection[Value]


class Within(NamedTuple):
    """A stretch of this list or text, perhaps an empty one."""

    whole: Value
    at_start: bool = False
    least: int = 0


class Absorbed(NamedTuple):
    """A value that the step, given it and this one, leaves this one unchanged by."""

    step: Builtin  # the same on every row
    whole: Value


class Sized(NamedTuple):
    least: int
    most: int = MAX_LENGTH


Test = Among | Within | Absorbed | Sized  # of a value on one row


class Need(IntEnum):
    """On how many rows an entry has to pass its test."""

    ALL = 0
    SOME = 1
    SOME_AND_NO_FAILURE = 2
    FIRST = 3  # on the first, and on more than any earlier entry that has the same value there


class Backward(NamedTuple):
    """The values that a step has to give, for its inverse to start from."""

    wanted: Sequence[Value]
    type: Type
    wanted_first: bool  # among the inverse's two arguments


Tick = Callable[[int], None]  # called often, with the bytes about to be allocated; it raises to stop
Report = Callable[[Derivation, int], None]  # a candidate and its score, the sum of its ratings


class LimitReached(Exception):
    """The engine has evaluated as many candidates as its `limit` allows."""
