"""A context-free grammar that an answer has to stay inside, as a SyGuS problem gives one."""

from typing import Any, NamedTuple

from synth.base.types import Constructed


class Parameter(NamedTuple):
    position: int


class Fixed(NamedTuple):
    value: Any
    text: str  # as the answer is to spell it


class Operation(NamedTuple):
    operator: str  # SMT-LIB's name, as the problem spells it
    operands: tuple[str, ...]  # nonterminals


Alternative = Parameter | Fixed | Operation


class Nonterminal(NamedTuple):
    name: str
    sort: Constructed
    alternatives: tuple[Alternative, ...]


class Syntax(NamedTuple):
    heading: str  # of the answer: `define-fun f ((x String)) String`
    parameters: tuple[str, ...]
    nonterminals: tuple[Nonterminal, ...]  # the first is where a program starts
    is_bracketed: bool = False  # SyGuS 2.1 answers with a list of definitions
