"""The reference evaluator: what a program means.

Failure is a value. Only a primitive that receives one fails in turn, so an unused argument may fail,
and naming a part of a program, or inlining one, never changes what the program computes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from synth.base import types
from synth.base.task import Value
from synth.domains.graphs.graph import Graph
from synth.language.grammar import Grammar
from synth.language.terms import Apply, Lambda, Literal, Name, Term, Var, spine


class Failure(Exception):
    """A program has no value on these inputs."""


class Raised(Failure):
    """A plug-in's primitive raised an exception, or returned a value of the wrong type."""


Environment = tuple[Value, ...]
Code = Callable[[Environment], Value]


class Evaluator:
    """A term is turned once into a function of its variables' values, and that is then run many times."""

    def __init__(self, grammar: Grammar, directed: bool) -> None:
        self._grammar = grammar
        self._directed = directed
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
                primitive = self._primitive(head.name)
                return lambda environment: primitive(*[argument(environment) for argument in arguments])
            function = self._code(head)
            return lambda environment: call(function(environment), *[a(environment) for a in arguments])
        value = oriented(term.value, self._directed) if isinstance(term, Literal) else self._named(term.name)
        return lambda _: value

    def _named(self, name: str) -> Value:
        if (body := self._grammar.entries[name].body) is None:
            return _collect(self._primitive(name), self._arity(name) or 0, ())
        if name not in self._definitions:
            self._definitions[name] = self.evaluate(body)
        return self._definitions[name]

    def _arity(self, name: str) -> int | None:
        """None for a definition."""
        entry = self._grammar.entries[name]
        return None if entry.meaning is None else len(types.signature(entry.type)[0])

    def _primitive(self, name: str) -> Callable[..., Value]:
        entry = self._grammar.entries[name]
        assert entry.meaning is not None
        function = entry.meaning.directed if self._directed else entry.meaning.undirected
        callbacks = [at for at, part in enumerate(types.signature(entry.type)[0]) if types.is_function(part)]
        return function if entry.meaning.lazy else partial(_strictly, function, callbacks)


def call(function: Value, *arguments: Value) -> Value:
    for argument in arguments:
        if isinstance(function, Failure):
            break
        function = function(argument)
    return function


def oriented(value: Value, directed: bool) -> Value:
    """A value in the form that a task with this setting keeps it in."""
    if directed or not isinstance(value, tuple):
        return value
    return value.undirected() if isinstance(value, Graph) else tuple(oriented(item, False) for item in value)


def _collect(function: Callable[..., Value], arity: int, given: tuple[Value, ...]) -> Value:
    """A primitive as a function of one argument at a time."""
    if len(given) < arity:
        return lambda argument: _collect(function, arity, (*given, argument))
    return function(*given)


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


def _call_or_raise(function: Value, *arguments: Value) -> Value:
    result = call(function, *arguments)
    if isinstance(result, Failure):
        raise result
    return result
