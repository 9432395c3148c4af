"""Naming a program's repeated parts with `let`."""

from collections import Counter
from collections.abc import Iterator

from synth.base import types
from synth.base.errors import SynthError
from synth.base.terms import Apply, Lambda, Name, Term, Var, shift, size, spine, uses
from synth.language.grammar import Grammar
from synth.language.inference import infer


def with_lets(program: Term, grammar: Grammar) -> Term:
    """The same program, in which no call is made twice."""
    shared = _shared(program, grammar)
    try:
        # A `let` has one type, where the copies of a polymorphic call may have had several.
        keeps_type = shared == program or infer(shared, grammar.types) == infer(program, grammar.types)
    except SynthError:
        keeps_type = False
    return shared if keeps_type else program


def _shared(term: Term, grammar: Grammar) -> Term:
    if isinstance(term, Lambda):
        return Lambda(_shared(term.body, grammar), term.hint)
    repeated = [call for call, times in Counter(_calls(term, 0, grammar)).items() if times > 1]
    if repeated:
        value = max(repeated, key=size)
        return _shared(Apply(Lambda(_replaced(shift(term, 1), shift(value, 1), 0)), value), grammar)
    if isinstance(term, Apply):
        return Apply(_shared(term.function, grammar), _shared(term.argument, grammar))
    return term


def _calls(term: Term, depth: int, grammar: Grammar) -> Iterator[Term]:
    """The complete calls in a term that need no variable bound inside it."""
    if isinstance(term, Lambda):
        yield from _calls(term.body, depth + 1, grammar)
    elif isinstance(term, Apply):
        head, arguments = spine(term)
        arity = len(types.signature(grammar.types[head.name])[0]) if isinstance(head, Name) else None
        if arity == len(arguments) and not any(uses(term, index) for index in range(depth)):
            yield shift(term, -depth)
        for part in (head, *arguments):
            yield from _calls(part, depth, grammar)


def _replaced(term: Term, value: Term, depth: int) -> Term:
    if term == value:
        return Var(depth)
    if isinstance(term, Lambda):
        return Lambda(_replaced(term.body, shift(value, 1), depth + 1), term.hint)
    if isinstance(term, Apply):
        return Apply(_replaced(term.function, value, depth), _replaced(term.argument, value, depth))
    return term
