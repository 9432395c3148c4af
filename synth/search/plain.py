"""The engine in plain Python: the kernel's specification, and its stand-in where it cannot run.

Values are interned, so a behaviour is a short row of integers, and primitives are memoised on them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from heapq import nlargest
from itertools import chain, islice, product
from typing import Any, NamedTuple

from synth.base import types
from synth.base.task import FAILED, Failure, Value
from synth.base.types import Type
from synth.base.values import Target
from synth.kernel.steps import (
    EXACT,
    MOST_ALIKE,
    UNLIMITED,
    Abstract,
    Admission,
    Backward,
    Builtin,
    Constant,
    Defined,
    Derivation,
    Invoke,
    LimitReached,
    Need,
    Report,
    Step,
    Test,
    Tick,
    Variable,
)
from synth.language.semantics import Semantics
from synth.search.plain_judging import FAIL, Sieve, target_for

WORK_BETWEEN_TICKS = 64
BYTES_AN_ITEM = 24  # that a primitive may need, for each item of its arguments

# An interned value's number, or a function from such numbers to one.
Operand = Any
Environment = tuple[Operand, ...]


class _Useless(Exception):
    """A function argument gave a value that can be no part of the answer."""


class Operation(NamedTuple):
    step: Step
    perform: Callable[[Sequence[Operand], Environment], int]


class Node(NamedTuple):
    operation: Operation
    children: tuple[Node, ...]
    row: tuple[int, ...] = ()
    once: int = -1  # a bit for each variable that it uses; all of them if it has no row
    twice: int = 0


class PlainScope(NamedTuple):
    environments: list[Environment]
    examples: Sequence[int]


@dataclass
class PlainBank:
    scope: PlainScope
    admission: Admission
    is_sequence: bool
    seen: set[tuple[int, ...]] = field(default_factory=set)
    open: list[Node] = field(default_factory=list)
    entries: int = 0


class PlainEngine:
    def __init__(
        self,
        inputs: int,
        outputs: Sequence[Value],
        output_type: Type,
        semantics: Semantics,
        tick: Tick,
        report: Report,
        max_bulk: float = 1.0,
    ) -> None:
        self.candidates = self.entries = self.bar = 0
        self.limit, self.largest, self.dropped = UNLIMITED, UNLIMITED, False
        self._semantics, self._tick, self._report, self._max_bulk = semantics, tick, report, max_bulk
        self._inputs = (1 << inputs) - 1
        self._values: list[Value] = [FAILED]
        self._numbers: dict[Type, dict[Value, int]] = {}  # by type, since Python takes True for 1
        self._raters = [self._rater(target_for(output, semantics[output_type])) for output in outputs]
        self._example = self._work = 0

    def grow(self, bank: PlainBank, operation: Operation, groups: Sequence[list[Node]]) -> None:
        step = operation.step
        must_share = 1 << step.outer if isinstance(step, Abstract) and step.shared else 0
        must_use = sum(1 << step.outer + at for at in step.consults) if isinstance(step, Abstract) else 0
        for children in product(*groups):
            if not children or not (must_use & ~children[0].once or must_share & ~children[0].twice):
                self._consider(bank, operation, children)

    def _consider(self, bank: PlainBank, operation: Operation, children: tuple[Node, ...]) -> None:
        if self.candidates >= self.limit:
            raise LimitReached
        self.candidates += 1
        self._count_work()
        admission, values, score, useless = bank.admission, [], 0, 0
        prunes = admission.target_depth is not None and admission.slack == 0
        for index, environment in enumerate(bank.scope.environments):
            self._example = bank.scope.examples[index]
            try:
                value = self._value(operation, children, index, environment, prunes)
            except _Useless:
                return
            if bank.is_sequence and value != FAIL and len(self._values[value]) > admission.longest:
                value, self.dropped = FAIL, True
            values.append(value)
            if value != FAIL and admission.target_depth is not None:
                rating = self._raters[index](value, admission.target_depth)
                if rating < 0:
                    useless, rating = useless + 1, ~rating
                    if useless > admission.slack:
                        return
                score += rating

        row = tuple(values)
        new = row not in bank.seen
        if admission.merge:
            bank.seen.add(row)
        forgives = admission.keep_failures and bank.entries < admission.failures_until
        if new and (FAIL not in row or (forgives and (any(row) or not admission.merge))):
            bank.open.append(_node(operation, children, row))
            self.entries += 1
            bank.entries += 1
        is_notable = score == len(row) * EXACT or (new and score > self.bar)
        derivation = is_notable and admission.target_depth == 0 and _derivation(Node(operation, children))
        if derivation and admission.reports and derivation.size <= self.largest:
            self._report(derivation, score)

    def _value(
        self,
        operation: Operation,
        children: tuple[Node, ...],
        index: int,
        environment: Environment,
        prunes: bool,
    ) -> int:
        if type(operation.step) is Abstract:
            return children[0].row[index]
        arguments = [
            self._close(child, environment) if type(child.operation.step) is Abstract else child.row[index]
            for child in children
        ]
        for at, child in enumerate(children if prunes else ()):
            if type(step := child.operation.step) is Abstract and step.target_depth is not None:
                arguments[at] = partial(self._rated, arguments[at], index, step.target_depth)
        return operation.perform(arguments, environment)

    def _rated(self, function: Operand, index: int, depth: int, *arguments: Operand) -> Operand:
        if (value := function(*arguments)) != FAIL and self._raters[index](value, depth) < 0:
            raise _Useless
        return value

    def _evaluate(self, node: Node, environment: Environment) -> Operand:
        """Run a derivation on arguments that its banks never saw."""
        if type(node.operation.step) is Abstract:
            return self._close(node, environment)
        if not node.once & ~self._inputs:
            return node.row[self._example]
        return node.operation.perform(
            [self._evaluate(child, environment) for child in node.children], environment
        )

    def _close(self, node: Node, environment: Environment) -> Operand:
        step, body = node.operation.step, node.children[0]
        assert isinstance(step, Abstract)
        if step.bare:
            return lambda *arguments: body.operation.perform(arguments, ())
        outer = environment[: step.outer]
        return lambda *arguments: self._evaluate(body, outer + arguments)

    def keep_a_ledger(self, earlier: None) -> None:
        """It computes every candidate afresh."""

    def prepare(self, step: Step) -> Operation:
        match step:
            case Variable(level):
                return Operation(step, lambda _, environment: environment[level])
            case Constant(value, type_):
                number = self._interner(type_)(value)
                return Operation(step, lambda _, __: number)
            case Defined():
                body = self._lower(step.body)
                return Operation(step, lambda arguments, _: self._evaluate(body, tuple(arguments)))
            case Builtin():
                call = self._primitive(step)
                return Operation(step, lambda arguments, _: call(*arguments))
            case Invoke() | Abstract():  # an Abstract is closed over, never performed
                return Operation(step, lambda arguments, _: arguments[-1](*arguments[:-1]))

    def _lower(self, derivation: Derivation) -> Node:
        return Node(self.prepare(derivation.step), tuple(map(self._lower, derivation.children)))

    def _primitive(self, step: Builtin) -> Callable[..., int]:
        parameters, result = types.signature(step.type)
        readers = [self._reader(parameter) for parameter in parameters]
        intern = self._interner(result)
        sequences = [at for at, type_ in enumerate(parameters) if self._semantics[type_].is_sequence]

        def call(*arguments: Operand) -> int:
            if FAIL in arguments and not step.lazy:
                return FAIL
            self._count_work()
            given = [read(a) for read, a in zip(readers, arguments, strict=True)]
            if self._max_bulk > 1:  # one call on a vast text can pass the limit on memory
                self._tick(BYTES_AN_ITEM * sum(len(given[at]) for at in sequences if given[at] is not FAILED))
            try:
                return intern(step.function(*given))
            except Failure:
                return FAIL

        return call if any(map(types.is_function, parameters)) else cache(call)

    def _reader(self, type_: Type) -> Callable[[Operand], Value]:
        """Turns an operand into what a primitive expects."""
        if not types.is_function(type_):
            return self._values.__getitem__
        interners = [self._operand(parameter) for parameter in types.signature(type_)[0]]

        def read(closure: Operand) -> Value:
            def call(*given: Value) -> Value:
                self._count_work()
                number = closure(*[intern(value) for intern, value in zip(interners, given, strict=True)])
                if number == FAIL:
                    raise Failure("the function argument failed")
                return self._values[number]

            return call

        return read

    def _operand(self, type_: Type) -> Callable[[Value], Operand]:
        """The other way round. A recursion hands its step a function."""
        if not types.is_function(type_):
            return self._interner(type_)
        intern = self._interner(types.signature(type_)[1])

        def call(function: Value, *arguments: int) -> int:
            try:
                return (
                    FAIL if FAIL in arguments else intern(function(*map(self._values.__getitem__, arguments)))
                )
            except Failure:
                return FAIL

        return lambda function: partial(call, function)

    def _interner(self, type_: Type) -> Callable[[Value], int]:
        numbers, values = self._numbers.setdefault(types.sort_of(type_), {}), self._values
        bulk = self._semantics[type_].bulk

        def intern(value: Value) -> int:
            number = numbers.get(value)
            if number is None:
                if isinstance(value, Failure):
                    return FAIL
                if bulk(value) > self._max_bulk:
                    self.dropped = True
                    return FAIL
                number = numbers[value] = len(values)
                values.append(value)
            return number

        return intern

    def _rater(self, target: Target) -> Callable[[int, int], int]:
        rate_value = cache(target.rate)

        def rate(value: Value, depth: int) -> int:
            if depth == 0:
                return rate_value(value)
            return ~0 if any(rate(item, depth - 1) < 0 for item in value) else 0

        return cache(lambda number, depth: rate(self._values[number], depth))

    def _count_work(self) -> None:
        self._work += 1
        if self._work % WORK_BETWEEN_TICKS == 0:
            self._tick(0)

    def scope(
        self, types: Sequence[Type], environments: Sequence[Sequence[Value]], examples: Sequence[int]
    ) -> PlainScope:
        interners = [self._interner(type_) for type_ in types]
        rows = [
            tuple(intern(v) for intern, v in zip(interners, values, strict=True)) for values in environments
        ]
        return PlainScope(rows, examples)

    def bank(self, scope: PlainScope, admission: Admission) -> PlainBank:
        return PlainBank(scope, admission, self._semantics[admission.type].is_sequence)

    def seal(self, bank: PlainBank) -> list[Node]:
        group, bank.open = bank.open, []
        return group

    def derivation(self, group: list[Node], index: int) -> Derivation:
        return _derivation(group[index])

    def row(self, bank: PlainBank, group: list[Node], index: int) -> list[Value]:
        return [self._values[number] for number in group[index].row]

    def sieve(self, bank: PlainBank, tests: Mapping[int, Test], need: Need) -> Sieve:
        return Sieve(tests, need)

    def sift(
        self, sieve: Sieve, groups: Sequence[list[Node]], most: int, look_at: int
    ) -> list[tuple[list[Node], int, int]]:
        found: list[tuple[list[Node], int, int]] = []
        places = ((group, position) for group in groups for position in range(len(group)))
        for group, position in islice(places, look_at):
            if len(found) >= most:
                break
            self._count_work()
            if mask := sieve.passes(group[position].row, self._values):
                found.append((group, position, mask))
        return found

    def meet(
        self, bank: PlainBank, inverse: Operation, known: list[Node], look_at: int, backward: Backward
    ) -> list[int]:
        rows = self._needed(inverse, known[:look_at], range(len(backward.wanted)), backward)
        return [position for position, row in enumerate(rows) if FAIL not in row and row in bank.seen]

    def partners(
        self,
        inverse: Operation,
        known: list[Node],
        look_at: int,
        others: list[Node],
        rows: Sequence[int],
        backward: Backward,
    ) -> list[tuple[int, int]]:
        index, found, record = defaultdict[int, list[int]](list), [], 0
        for position, node in enumerate(others):
            index[node.row[rows[0]]].append(position)
        for position, needed in enumerate(self._needed(inverse, known[:look_at], rows, backward)):
            for other in index[needed[0]][:MOST_ALIKE] if needed[0] != FAIL else ():
                passed = sum(FAIL != v == others[other].row[row] for v, row in zip(needed, rows, strict=True))
                if passed > record:
                    record = passed
                    found.append((position, other))
        return found

    def _needed(
        self, inverse: Operation, known: list[Node], rows: Sequence[int], backward: Backward
    ) -> Iterator[tuple[int, ...]]:
        wanted = list(map(self._interner(backward.type), backward.wanted))
        order = 1 if backward.wanted_first else -1
        for node in known:
            yield tuple([inverse.perform((wanted[row], node.row[row])[::order], ()) for row in rows])

    def right_on(self, scope: PlainScope, derivation: Derivation) -> int:
        node = self._lower(derivation)
        values = enumerate(self._evaluate(node, environment) for environment in scope.environments)
        return sum(
            1 << row for row, value in values if value != FAIL and self._raters[row](value, 0) == EXACT
        )

    def nearest(self, group: list[Node], most: int) -> list[Node]:
        def score(node: Node) -> int:
            self._count_work()
            ratings = (rate(v, 0) for rate, v in zip(self._raters, node.row, strict=True) if v != FAIL)
            return sum(max(rating, ~rating) for rating in ratings)

        first: dict[int, Node] = {}
        for node in group:
            first.setdefault(score(node), node)
        return [first[best] for best in nlargest(most, first)]

    def joined(self, groups: Sequence[list[Node]], most: int) -> list[Node]:
        return list(islice(chain.from_iterable(groups), most))

    def close(self) -> None:
        self._raters.clear()
        self._numbers.clear()


def _node(operation: Operation, children: tuple[Node, ...], row: tuple[int, ...]) -> Node:
    step = operation.step
    once, twice = 1 << step.level if isinstance(step, Variable) else 0, 0
    for child in children:
        twice |= child.twice | (once & child.once)
        once |= child.once
    if isinstance(step, Abstract):
        once &= (1 << step.outer) - 1
    return Node(operation, children, row, once, twice & once)


def _derivation(node: Node) -> Derivation:
    return Derivation(node.operation.step, tuple(map(_derivation, node.children)))
