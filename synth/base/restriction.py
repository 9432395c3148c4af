"""A context-free grammar that an answer has to stay inside, as a SyGuS problem gives one."""

from typing import Any, NamedTuple

from synth.base.types import Type


class Parameter(NamedTuple):
    position: int


class Fixed(NamedTuple):
    value: Any
    text: str  # as the answer is to spell it


class Operation(NamedTuple):
    program: str  # what it computes, in the DSL
    operands: tuple[str, ...]  # nonterminals, in the program's order
    text: str  # as the answer is to spell it, with `{0}` for the first operand, and so on
    weight: float


Alternative = Parameter | Fixed | Operation


class Nonterminal(NamedTuple):
    name: str
    sort: Type
    alternatives: tuple[Alternative, ...]


class Helper(NamedTuple):
    """A function that the problem defines. Programs call the first one `helper0`."""

    name: str
    type: Type
    program: str


class Syntax(NamedTuple):
    heading: str  # of the answer: `define-fun f ((x String)) String`
    parameters: tuple[str, ...]
    nonterminals: tuple[Nonterminal, ...]  # the first is where a program starts
    helpers: tuple[Helper, ...] = ()
    is_bracketed: bool = False  # SyGuS 2.1 answers with a list of definitions
