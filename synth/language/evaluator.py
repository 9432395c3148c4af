"""The reference evaluator: what a program means.

Failure is a value. Only a primitive that receives one fails in turn, so an unused argument may fail,
and naming a part of a program, or inlining one, never changes what the program computes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from synth.base import types
from synth.base.constructs import RECURSIONS
from synth.base.task import Failure, Value
from synth.base.terms import Apply, Lambda, Name, Term, Var, spine
from synth.domains.builtin import bulk
from synth.language.grammar import Entry
from synth.language.semantics import Semantics

Environment = tuple[Value, ...]
Wrap = Callable[[Entry, Callable[..., Value]], Callable[..., Value]]
Code = Callable[[Environment], Value]


class _Primitive(NamedTuple):
    function: Callable[..., Value]
    callbacks: list[int]  # the positions of its function arguments


class Evaluator:
    """A term is turned once into a function of its variables' values, and that is then run many times."""

    def __init__(self, semantics: Semantics, wrap: Wrap = lambda entry, function: function) -> None:
        """`wrap` may put something around each primitive."""
        self._semantics, self._grammar, self._wrap = semantics, semantics.grammar, wrap
        self._primitives: dict[str, _Primitive] = {}
        self._definitions: dict[str, Value] = {}
        self._latest: tuple[Term | None, Value] = (None, None)

    def run(self, program: Term, inputs: Sequence[Value]) -> Value:
        """The program's value on these inputs, or a Failure."""
        try:
            if self._latest[0] is not program:
                self._latest = program, self.evaluate(program)
            return call(self._latest[1], *inputs)
        except RecursionError:
            return Failure("the definitions are nested too deeply")

    def evaluate(self, term: Term) -> Value:
        return self._code(term)(())

    def _code(self, term: Term) -> Code:
        if isinstance(term, Var):
            return itemgetter(-1 - term.index)
        if isinstance(term, Lambda):
            body = self._code(term.body)
            return lambda environment: lambda argument: body((*environment, argument))
        if isinstance(term, Apply):
            head, given = spine(term)
            arguments = [self._code(argument) for argument in given]
            if isinstance(head, Name) and self._arity(head.name) == len(arguments):
                if (meaning := self._grammar.entries[head.name].meaning) and meaning.primitive.lazy:
                    return partial(_branch, arguments[0], arguments[1], arguments[2])
                return _strict_call(*self._primitive(head.name), arguments)
            function = self._code(head)
            return lambda environment: call(function(environment), *[a(environment) for a in arguments])
        value = (
            self._named(term.name)
            if isinstance(term, Name)
            else self._semantics[term.type].adopted(term.value)
        )
        return lambda _: value

    def _named(self, name: str) -> Value:
        entry = self._grammar.entries[name]
        if (body := entry.body) is None:
            function, callbacks = self._primitive(name)
            if not (entry.meaning and entry.meaning.primitive.lazy):
                function = partial(_strictly, function, callbacks)
            return _collect(function, self._arity(name) or 0, ())
        if name not in self._definitions:
            self._definitions[name] = self.evaluate(body)
        return self._definitions[name]

    def _arity(self, name: str) -> int | None:
        """None for a definition."""
        entry = self._grammar.entries[name]
        return None if entry.meaning is None else len(types.signature(entry.type)[0])

    def _primitive(self, name: str) -> _Primitive:
        if name not in self._primitives:
            entry = self._grammar.entries[name]
            assert entry.meaning is not None
            function = self._wrap(entry, self._semantics.function(entry.meaning))
            callbacks = [
                at for at, part in enumerate(types.signature(entry.type)[0]) if types.is_function(part)
            ]
            if name in RECURSIONS:
                function = partial(_recursively, function, RECURSIONS[name])
            self._primitives[name] = _Primitive(function, callbacks)
        return self._primitives[name]


def within_room(
    semantics: Semantics, room: float, entry: Entry, function: Callable[..., Value]
) -> Callable[..., Value]:
    """A wrap for programs that nobody wrote, which can double a value again and again. `room` is in bulk."""
    result = types.signature(entry.type)[1]
    measure = bulk if types.variables(result) else semantics[result].bulk

    def checked(*arguments: Value) -> Value:
        if measure(value := function(*arguments)) > room:
            raise Failure("a value grew too large")
        return value

    return checked


def call(function: Value, *arguments: Value) -> Value:
    for argument in arguments:
        if isinstance(function, Failure):
            break
        function = function(argument)
    return function


def _branch(condition: Code, then: Code, otherwise: Code, environment: Environment) -> Value:
    """The same as calling `if`, but a deep tree of cases is not computed whole."""
    holds = condition(environment)
    return holds if isinstance(holds, Failure) else (then if holds else otherwise)(environment)


def _collect(function: Callable[..., Value], arity: int, given: tuple[Value, ...]) -> Value:
    """A primitive as a function of one argument at a time."""
    if len(given) < arity:
        return lambda argument: _collect(function, arity, (*given, argument))
    return function(*given)


def _strict_call(function: Callable[..., Value], callbacks: list[int], arguments: Sequence[Code]) -> Code:
    """Most calls have one or two plain arguments, so `_strictly` is written out for those."""
    if callbacks or len(arguments) > 2:
        return lambda environment: _strictly(function, callbacks, *[each(environment) for each in arguments])
    first, second = arguments[0], arguments[-1]

    def unary(environment: Environment) -> Value:
        a = first(environment)
        try:
            return a if isinstance(a, Failure) else function(a)
        except Failure as failure:
            return failure

    def binary(environment: Environment) -> Value:
        a, b = first(environment), second(environment)
        try:
            return a if isinstance(a, Failure) else b if isinstance(b, Failure) else function(a, b)
        except Failure as failure:
            return failure

    return unary if len(arguments) == 1 else binary


def _strictly(function: Callable[..., Value], callbacks: list[int], *given: Value) -> Value:
    for argument in given:
        if isinstance(argument, Failure):
            return argument
    if callbacks:
        given = tuple([partial(_call_or_raise, v) if at in callbacks else v for at, v in enumerate(given)])
    try:
        return function(*given)
    except Failure as failure:
        return failure


def _recursively(
    recurse: Callable[..., Value], arity: int, step: Callable[..., Value], *start: Value
) -> Value:
    """The step gets the function itself as a value, just as it would get a primitive."""
    return recurse(
        lambda itself, *given: step(_collect(partial(_strictly, itself, []), arity, ()), *given), *start
    )


def _call_or_raise(function: Value, *arguments: Value) -> Value:
    result = call(function, *arguments)
    if isinstance(result, Failure):
        raise result
    return result
