"""The reference evaluator: what a program means.

Failure is a value. Only a primitive that receives one fails in turn, so an unused argument may fail,
and naming a part of a program, or inlining one, never changes what the program computes.
"""

from collections.abc import Callable, Sequence
from functools import partial

from synth.language import types
from synth.language.grammar import Entry, Grammar
from synth.language.graph import Graph
from synth.language.task import Value
from synth.language.terms import Apply, Lambda, Literal, Term, Var


class Failure(Exception):
    """A program has no value on these inputs."""


class Raised(Failure):
    """A plug-in's primitive raised an exception, or returned a value of the wrong type."""


class Evaluator:
    def __init__(self, grammar: Grammar, directed: bool) -> None:
        self._grammar = grammar
        self._directed = directed
        self._entries: dict[str, Value] = {}

    def run(self, program: Term, inputs: Sequence[Value]) -> Value:
        """The program's value on these inputs, or a Failure."""
        try:
            return call(self.evaluate(program), *inputs)
        except RecursionError:
            return Failure("the definitions are nested too deeply")

    def evaluate(self, term: Term, environment: tuple[Value, ...] = ()) -> Value:
        if isinstance(term, Apply):
            return call(self.evaluate(term.function, environment), self.evaluate(term.argument, environment))
        if isinstance(term, Var):
            return environment[-1 - term.index]
        if isinstance(term, Lambda):
            return lambda argument: self.evaluate(term.body, (*environment, argument))
        if isinstance(term, Literal):
            return oriented(term.value, self._directed)
        if term.name not in self._entries:
            self._entries[term.name] = self._entry(self._grammar.entries[term.name])
        return self._entries[term.name]

    def _entry(self, entry: Entry) -> Value:
        if entry.body is not None:
            return self.evaluate(entry.body)
        assert entry.meaning is not None
        function = entry.meaning.directed if self._directed else entry.meaning.undirected
        takes_function = [types.is_function(parameter) for parameter in types.signature(entry.type)[0]]
        if not entry.meaning.lazy:
            function = partial(_strictly, function, takes_function)
        return _collect(function, len(takes_function), ())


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


def _strictly(function: Callable[..., Value], takes_function: list[bool], *given: Value) -> Value:
    for argument in given:
        if isinstance(argument, Failure):
            return argument
    try:
        pairs = zip(given, takes_function, strict=True)
        return function(*(partial(_call_or_raise, value) if callback else value for value, callback in pairs))
    except Failure as failure:
        return failure


def _call_or_raise(function: Value, *arguments: Value) -> Value:
    result = call(function, *arguments)
    if isinstance(result, Failure):
        raise result
    return result
