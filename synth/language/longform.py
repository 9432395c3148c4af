"""Programs as search builds them: every call complete, and every part with its type."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from synth.base import types
from synth.base.constructs import RECURSIONS
from synth.base.terms import Lambda, Literal, Name, Term, Var, apply, instantiate, shift, spine, uses
from synth.base.types import Type
from synth.language.grammar import Grammar
from synth.language.inference import Inference, at_simplest
from synth.language.static_arguments import without_parameter


class Call(NamedTuple):
    head: Name | Literal | int  # an int is a variable, counted from the outermost
    type: Type  # of the head, as it is used here
    arguments: tuple[Form, ...]


class Function(NamedTuple):
    parameters: tuple[Type, ...]
    body: Call | Let


class Let(NamedTuple):
    type: Type  # of the value
    value: Call | Let
    body: Call | Let


Form = Call | Function | Let


class NoLongForm(Exception):
    """The program keeps functions in data, or passes one that itself takes a function, but in `let rec`."""


def long_form(term: Term, type_: Type, grammar: Grammar, inline: Container[str]) -> Function:
    """A well-typed program in long form, with the definitions named in `inline` written out."""
    builder = _Builder(grammar, inline)
    parameters, result = types.signature(builder.unifier.instantiate(type_))
    form = builder.resolved(builder.function(term, parameters, result, ()))
    assert isinstance(form, Function)
    return form


def subforms(form: Form) -> Iterator[Form]:
    yield form
    parts = form.arguments if isinstance(form, Call) else (form.body,)
    for part in (form.value, *parts) if isinstance(form, Let) else parts:
        yield from subforms(part)


def bare_name(function: Function, outer_variables: int) -> str | None:
    """The entry that a function merely hands its parameters to, if it does."""
    body = function.body
    if not isinstance(body, Call) or not isinstance(body.head, Name):
        return None
    given = [argument.head if isinstance(argument, Call) else None for argument in body.arguments]
    own = list(range(outer_variables, outer_variables + len(function.parameters)))
    return body.head.name if given == own else None


class _Builder:
    def __init__(self, grammar: Grammar, inline: Container[str]) -> None:
        self.grammar = grammar
        self.inline = inline
        self.inference = Inference(grammar.types)
        self.unifier = self.inference.unifier

    def function(
        self, term: Term, parameters: tuple[Type, ...], result: Type, scope: tuple[Type, ...]
    ) -> Function:
        left = len(parameters)
        while left and isinstance(term, Lambda):
            term, left = term.body, left - 1
        called = apply(shift(term, left), map(Var, reversed(range(left))))
        return Function(parameters, self.data(called, result, scope + parameters))

    def data(self, term: Term, expected: Type, scope: tuple[Type, ...]) -> Call | Let:
        head, arguments = spine(term)
        if isinstance(head, Lambda):
            return self.let(head, arguments, expected, scope)
        if isinstance(head, Name) and head.name in self.inline:
            body = self.grammar.entries[head.name].body
            assert body is not None
            return self.data(apply(body, arguments), expected, scope)
        if isinstance(head, Name) and RECURSIONS.get(head.name) == len(arguments) - 1:
            step, *start = arguments
            for at in (at for at, given in enumerate(start) if types.is_function(self.type_of(given, scope))):
                if (plainer := without_parameter(step, start, at)) is not None:
                    return self.data(plainer, expected, scope)
        type_ = (
            self.unifier.resolve(scope[-1 - head.index])
            if isinstance(head, Var)
            else self.inference.type_of(head)
        )
        parameters, result = types.signature(type_)
        if len(parameters) != len(arguments) or not self.unifier.unify(result, expected):
            raise NoLongForm
        if types.hands_on_a_function(type_) and not (isinstance(head, Name) and head.name in RECURSIONS):
            raise NoLongForm
        forms = tuple(self.argument(*pair, scope) for pair in zip(arguments, parameters, strict=True))
        assert isinstance(head, Var | Name | Literal)
        return Call(len(scope) - 1 - head.index if isinstance(head, Var) else head, type_, forms)

    def let(self, head: Lambda, arguments: list[Term], expected: Type, scope: tuple[Type, ...]) -> Call | Let:
        if not arguments:
            raise NoLongForm
        value, *rest = arguments
        if not isinstance(value, Var) and uses(head.body) > 1:
            type_ = self.type_of(value, scope)
            if not types.is_function(type_):
                body = apply(head.body, [shift(argument, 1) for argument in rest])
                return Let(type_, self.data(value, type_, scope), self.data(body, expected, (*scope, type_)))
        return self.data(apply(instantiate(head.body, value), rest), expected, scope)

    def argument(self, term: Term, expected: Type, scope: tuple[Type, ...]) -> Form:
        parameters, result = types.signature(expected)
        return (
            self.function(term, parameters, result, scope) if parameters else self.data(term, result, scope)
        )

    def type_of(self, term: Term, scope: tuple[Type, ...]) -> Type:
        return self.unifier.resolve(self.inference.type_of(term, [("x", type_) for type_ in scope]))

    def resolved(self, form: Form) -> Form:
        if isinstance(form, Call):
            return Call(form.head, self.ground(form.type), tuple(map(self.resolved, form.arguments)))
        body = self.resolved(form.body)
        assert not isinstance(body, Function)
        if isinstance(form, Function):
            return Function(tuple(map(self.ground, form.parameters)), body)
        value = self.resolved(form.value)
        assert not isinstance(value, Function)
        return Let(self.ground(form.type), value, body)

    def ground(self, type_: Type) -> Type:
        """No value depends on a type that is still open, so any will do."""
        return at_simplest(self.unifier.resolve(type_))
