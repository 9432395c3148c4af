"""How far a deduced program can be believed. One that is not much shorter than its examples may be luck."""

from collections.abc import Container, Sequence

from synth.base.rules import Branches
from synth.base.task import Example
from synth.language.cost import constant_bits
from synth.language.grammar import Grammar
from synth.language.terms import Name, Term, spine, uses, without_lambdas
from synth.search.theory import Theory

MOST_BITS_AN_EXAMPLE = 32  # outputs are mostly made of their inputs, so a long one is little more evidence


def evidence(examples: Sequence[Example]) -> float:
    """Roughly the bits that it would take to list the outputs."""
    return sum(min(constant_bits(example.output), MOST_BITS_AN_EXAMPLE) for example in examples)


def branching_entries(grammar: Grammar, theory: Theory) -> set[str]:
    return {name for name, entry in grammar.entries.items() if Branches() in theory.rules_of(entry)}


def is_memorised(program: Term, examples: int, branching: Container[str]) -> bool:
    """Whether it merely lists the examples: it has more than two cases for every three of them."""
    body, inputs = without_lambdas(program)
    cases = 1 + _branches(body, branching)
    if cases == 1:
        return examples == 1 and inputs > 0 and not any(uses(body, index) for index in range(inputs))
    return 3 * cases > 2 * examples


def _branches(term: Term, branching: Container[str]) -> int:
    """Those inside a function argument do not count: they tell items apart, not examples."""
    head, arguments = spine(term)
    own = isinstance(head, Name) and head.name in branching
    return own + sum(_branches(argument, branching) for argument in arguments)
