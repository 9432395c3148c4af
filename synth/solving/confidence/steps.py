"""Which examples each step of a program is there for. A step that one example needs is a guess."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from synth.base.terms import Lambda, Name, Term, apply, arguments_in_place, spine
from synth.base.types import Type, signature, variables
from synth.language.grammar import Grammar
from synth.solving.verifier import Verifier

MOST_STEPS = 24
WELL_SUPPORTED = 4  # examples


class Step(NamedTuple):
    without: Term  # the program, with one of the step's inputs in its place
    needed_by: list[int]  # the examples that then fail, up to WELL_SUPPORTED


def steps_of(program: Term, verifier: Verifier) -> list[Step]:
    shorter = islice(_shortened(program, lambda whole: whole, verifier.grammar), MOST_STEPS)
    return [Step(each, verifier.failures(each, WELL_SUPPORTED - 1)) for each in shorter]


def _shortened(term: Term, rebuilt: Callable[[Term], Term], grammar: Grammar) -> Iterator[Term]:
    if isinstance(term, Lambda):
        yield from _shortened(term.body, lambda body: rebuilt(Lambda(body, term.hint)), grammar)
        return
    head, arguments = spine(term)
    if isinstance(head, Lambda):  # a `let`
        yield from _shortened(head, lambda new: rebuilt(apply(new, arguments)), grammar)
    elif isinstance(head, Name):
        yield from map(rebuilt, _inputs_of_type(signature(grammar.types[head.name])[1], term, grammar, True))
    for argument, inside in arguments_in_place(term, rebuilt):
        yield from _shortened(argument, inside, grammar)


def _inputs_of_type(wanted: Type, call: Term, grammar: Grammar, is_own: bool = False) -> Iterator[Term]:
    """A step may go through other types and come back, as splitting and joining do."""
    head, arguments = spine(call)
    parameters = signature(grammar.types[head.name])[0] if isinstance(head, Name) else ()
    if len(parameters) == len(arguments) and (is_own or not variables(wanted)):
        for argument, parameter in zip(arguments, parameters, strict=True):
            yield from [argument] if parameter == wanted else _inputs_of_type(wanted, argument, grammar)
