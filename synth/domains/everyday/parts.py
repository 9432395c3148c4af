"""Parts of programs, each with its value on every row of a scope. They are computed by the primitives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce, wraps
from itertools import chain, islice
from typing import Any, NamedTuple

from synth.base import types
from synth.base.tactics import Request
from synth.base.task import Failure, Value
from synth.base.terms import Lambda, Literal, Name, Term, apply, with_variable
from synth.base.types import Type, list_of
from synth.domains.builtin import BUILT_IN
from synth.domains.dates.operators import MOMENTS
from synth.domains.decimals.values import DECIMALS
from synth.domains.json.operators import unwrapped
from synth.domains.json.values import JSON_VALUES, Data, Json, key_of
from synth.domains.numbers.values import BOOL, INT
from synth.domains.strings.values import STR

JSON, DECIMAL, MOMENT = JSON_VALUES.type, DECIMALS.type, MOMENTS.type
CALL_COST, KEY_COST = 4.0, 3.0  # roughly in bits. They only put parts in order; the grammar prices the answer
NO_VALUE = object()  # the key of a failure

MOST_CASES = 5
DEAREST_CONSTANT = 40
AVOIDED_COST = 10_000  # more than any part that is of use

Solver = Callable[["Scope", Sequence[Data], int], "Part | None"]


class Choice(NamedTuple):
    """A call apart from its computed arguments, such as `get "name"`."""

    name: str
    constants: tuple[Term, ...]


def choice_of(name: str, arguments: Iterable[Term]) -> Choice:
    return Choice(name, tuple(argument for argument in arguments if type(argument) is Literal))


class Part:
    """In its term, the variable of the nth scope from the outside is the name `#n`."""

    def __init__(self, term: Term, type_: Type, values: Sequence[Value], cost: float) -> None:
        self.term, self.type, self.values, self.cost = term, type_, values, cost
        self.call: tuple[str, Sequence[Part]] = "", ()  # its primitive and arguments, if it is a call

    @cached_property
    def keys(self) -> tuple[Hashable, ...]:
        """Equal where the values are as JSON, whatever their types."""
        return tuple(map(key, self.values))

    @cached_property
    def is_total(self) -> bool:
        return not any(isinstance(value, Failure) for value in self.values)

    @property
    def lengths(self) -> list[int]:
        """Of its lists or texts."""
        return list(map(len, self.values))

    def at(self, rows: Iterable[int]) -> Part:
        return Part(self.term, self.type, [self.values[row] for row in rows], self.cost)


def key(value: Value) -> Hashable:
    if type(value) is Json:
        return value.key
    if type(value) is tuple:
        return tuple(map(key, value))
    if isinstance(value, Failure):
        return NO_VALUE
    return key_of(unwrapped(value)) if type(value) in (bool, DECIMALS.holds) else value


class Scope:
    """Rows, and the variables that have a value on each."""

    def __init__(
        self, request: Request, solver: Solver, variables: Sequence[Part], rows: int, depth: int
    ) -> None:
        self._solver = solver
        self.request, self.variables, self.rows, self.depth = request, variables, rows, depth
        self.outer: Scope | None = None
        self.outer_rows: Sequence[int] = ()
        self.memo: dict[object, Any] = {}
        self.order = "mdy"  # of a date that does not show it
        self.avoided: Choice | None = None  # in looking for a rival

    @staticmethod
    def of(request: Request, solver: Solver) -> Scope:
        columns = zip(request.input_types, zip(*request.inputs, strict=True), strict=True)
        variables = [
            Part(Name(f"#{at}"), type_, list(values), 1) for at, (type_, values) in enumerate(columns)
        ]
        return Scope(request, solver, variables, len(request.inputs), len(variables))

    def part_for(self, wanted: Sequence[Data], cases: int = MOST_CASES) -> Part | None:
        """One that gives these values, as JSON, with at most so many cases."""
        return self._solver(self, wanted, cases)

    def inside(self, items: Part) -> Scope:
        """It has a row for each item of the lists, which is its own variable."""
        element, values = types.element_of(items.type), list(chain.from_iterable(items.values))
        assert element is not None
        variable = Part(Name(f"#{self.depth}"), element, values, 1)
        inner = self._like([variable], len(values), self.depth + 1)
        inner.outer, inner.outer_rows = self, [row for row, each in enumerate(items.values) for _ in each]
        return inner

    def only(self, rows: Sequence[int]) -> Scope:
        part = self._like([variable.at(rows) for variable in self.variables], len(rows), self.depth)
        part.outer, part.outer_rows = self.outer, [self.outer_rows[row] for row in rows if self.outer]
        return part

    def _like(self, variables: Sequence[Part], rows: int, depth: int) -> Scope:
        scope = Scope(self.request, self._solver, variables, rows, depth)
        scope.order, scope.avoided = self.order, self.avoided
        return scope

    def closed(self, body: Term) -> Term:
        """As a function of the variables."""
        return reduce(bound, reversed(range(self.depth)), body)

    def tally(self, rows: Iterable[int]) -> list[int]:
        """How often each of its rows is among these."""
        counts = Counter(rows)
        return [counts[row] for row in range(self.rows)]

    def from_outside(self, parts_of: Callable[[Scope], Iterable[Part]]) -> list[Part]:
        """Of the scopes around it, with a value on each of its own rows."""
        if self.outer is None:
            return []
        parts = (*parts_of(self.outer), *self.outer.from_outside(parts_of))
        return [repriced(part.at(self.outer_rows), 2) for part in parts]

    def constant(self, value: Value, cost: float | None = None) -> Part:
        kind = BUILT_IN.of(value)
        bits = min(kind.bits(value), DEAREST_CONSTANT) if cost is None else cost
        return Part(Literal(value, kind.type), kind.type, [value] * self.rows, bits)

    def call(self, name: str, type_: Type, *arguments: Part | Value) -> Part:
        """An argument that is no part is a constant, such as a key, which costs little."""
        parts = [each if type(each) is Part else self.constant(each, KEY_COST) for each in arguments]
        rows = zip(*(part.values for part in parts), strict=True) if parts else [()] * self.rows
        values = [_applied(name, row) for row in rows]
        cost = CALL_COST * (name not in FREE) + sum(part.cost for part in parts)
        if self.avoided and self.avoided == choice_of(name, (part.term for part in parts)):
            cost += AVOIDED_COST
        made = Part(apply(Name(name), (part.term for part in parts)), type_, values, cost)
        made.call = name, parts
        return made

    def over(self, name: str, type_: Type, items: Part, *bodies: Part) -> Part:
        """A call on functions with these bodies, from the scope inside the lists. Each sees an item once."""
        streams, values = [iter(body.values) for body in bodies], []
        for each in items.values:
            own = [list(islice(stream, len(each))) for stream in streams]
            failure = next((v for v in chain(*own) if isinstance(v, Failure)), None)
            values.append(failure or _applied(name, (*map(_in_turn, own), each)))
        functions = (bound(body.term, self.depth) for body in bodies)
        cost = CALL_COST + items.cost + sum(body.cost for body in bodies)
        return Part(apply(Name(name), [*functions, items.term]), type_, values, cost)

    def mapped(self, items: Part, body: Part) -> Part:
        if body.term == Name(f"#{self.depth}"):
            return items
        made = self.over("map", list_of(body.type), items, body)
        made.call = "map", [body, items]
        return made

    def either(self, condition: Part, then: Part, otherwise: Part) -> Part:
        """Each branch has values only on its own rows."""
        branches = iter(otherwise.values), iter(then.values)
        values = [next(branches[holds]) for holds in condition.values]
        term = apply(Name("if"), [condition.term, then.term, otherwise.term])
        return Part(term, then.type, values, 2 * CALL_COST + condition.cost + then.cost + otherwise.cost)

    def converted(self, part: Part, type_: Type) -> Part:
        """To a type that its values, as JSON, suit."""
        if part.type == type_:
            return part
        if (name := CONVERSIONS.get((part.type, type_))) is not None:
            return self.call(name, type_, part)
        if type_ == JSON:
            return self.call("toJson", JSON, part)
        element = types.element_of(type_)
        if element is not None and types.element_of(part.type):
            name, arguments = part.call
            body, items = arguments if name == "map" else (self.inside(part).variables[0], part)
            return self.mapped(items, self.inside(items).converted(body, element))
        if part.type == JSON:
            return self.converted(self.converted(part, list_of(JSON) if element else DECIMAL), type_)
        return self.converted(self.converted(part, JSON), type_)


FREE = ("asText", "asNumber", "asTruth", "asList", "toJson", "fromInt", "toWhole")
CONVERSIONS = {
    (JSON, STR): "asText",
    (JSON, DECIMAL): "asNumber",
    (JSON, BOOL): "asTruth",
    (JSON, list_of(JSON)): "asList",
    (INT, DECIMAL): "fromInt",
    (DECIMAL, INT): "toWhole",
}


@cache
def _function(name: str) -> Callable[..., Value]:
    return (lambda x, xs: x in xs) if name == "member" else BUILT_IN.primitives[name].function  # a definition


def _applied(name: str, arguments: Sequence[Value]) -> Value:
    for argument in arguments:
        if isinstance(argument, Failure):
            return argument
    try:
        return _function(name)(*arguments)
    except Failure as failure:
        return failure


def _in_turn(values: Sequence[Value]) -> Callable[[Value], Value]:
    stream = iter(values)
    return lambda _: next(stream)


def bound(body: Term, level: int) -> Lambda:
    return Lambda(with_variable(body, Name(f"#{level}")))


def repriced(part: Part, bits: float) -> Part:
    """For a new part that is more or less likely than its length says."""
    part.cost += bits
    return part


def distinct(parts: Iterable[Part]) -> list[Part]:
    """The cheapest of each behaviour, cheapest first, of those that never fail."""
    found: dict[object, Part] = {}
    for part in sorted(parts, key=lambda part: part.cost):
        if part.is_total and part.cost < AVOIDED_COST:
            found.setdefault((part.type, part.keys), part)
    return list(found.values())


def cheapest(parts: Iterable[Part | None]) -> Part | None:
    allowed = (part for part in parts if part and part.cost < AVOIDED_COST)
    return min(allowed, key=lambda part: part.cost, default=None)


def once_a_scope(parts_of: Callable[[Scope], Iterator[Part]]) -> Callable[[Scope], list[Part]]:
    @wraps(parts_of)
    def remembered(scope: Scope) -> list[Part]:
        if parts_of not in scope.memo:
            scope.request.tick()
            scope.memo[parts_of] = distinct(parts_of(scope)) if scope.rows else []
        found: list[Part] = scope.memo[parts_of]
        return found

    return remembered
