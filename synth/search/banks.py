"""Banks of programs, built bottom-up by cost: one for each type in each scope.

A bank is built only as far as some dearer candidate needs it. Candidates have one order: by cost,
then by production, then by children.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from synth.kernel.steps import Abstract, Invoke, Rules, Step, Variable
from synth.language import types
from synth.language.cost import FUNCTION_FORM_BITS, Choice
from synth.language.grammar import LET, VARIABLE
from synth.language.task import Value
from synth.language.types import Type
from synth.search.engine import Engine, Group, Handle
from synth.search.probes import Probes
from synth.search.productions import Production, Productions

MAX_DEPTH = 2  # deeper function arguments see only the task's inputs

# A scope's extra variables make its banks grow faster than the task's own, and its rows are wider.
# Stretching its costs keeps it from taking all the time.
LAMBDA_STRETCH = 1.25
LET_STRETCH = 1.5


class Policy(NamedTuple):
    probes: int  # rows in a function's scope
    sharing: bool = True  # whether to try `let`
    slack: int | None = None  # on how many examples a kept value may be useless; None keeps all
    merge_functions: bool = True
    merge_values: bool = True


class Source(NamedTuple):
    """One way to make a bank's candidates."""

    cost: int
    operation: Handle
    arguments: Sequence[Bank] = ()
    shares_first: bool = False  # `let`: there is no point in naming a mere leaf


class Bank:
    def __init__(self, scope: Scope, rules: Rules, sources: Callable[[], list[Source]]) -> None:
        self.engine = scope.banks.engine
        self.handle = self.engine.bank(scope.handle, rules)
        self.levels: dict[int, Group] = {}  # only those that have entries, cheapest first
        self.built = -1
        self.first_compound: int | None = None
        self._sources = sources
        scope.banks.every.append(self)

    @cached_property
    def sources(self) -> list[Source]:
        return self._sources()

    def build_to(self, cost: int) -> None:
        while self.built < cost:
            level = self.built + 1
            for source in self.sources:
                if source.cost <= level:
                    self._draw_from(source, level)
            self.built = level
            if group := self.engine.seal(self.handle):
                self.levels[level] = group

    def _draw_from(self, source: Source, level: int) -> None:
        budget, floors = level - source.cost, []
        for argument in source.arguments:
            floor = argument.cheapest(budget - sum(floors), compound=source.shares_first and not floors)
            if floor is None:
                return
            floors.append(floor)
        for groups in list(_splits(source.arguments, floors, budget)):
            before = self.engine.entries
            self.engine.grow(self.handle, source.operation, groups)
            if self.first_compound is None and groups and self.engine.entries > before:
                self.first_compound = level

    def cheapest(self, most: int, compound: bool) -> int | None:
        """The cost of the cheapest entry, if it is at most `most`."""
        while (found := self.first_compound if compound else next(iter(self.levels), None)) is None:
            if self.built >= most:
                return None
            self.build_to(self.built + 1)
        return found if found <= most else None


def _splits(banks: Sequence[Bank], floors: Sequence[int], budget: int) -> Iterator[list[Group]]:
    """Each way to take one level from each bank so that their costs add up to `budget`."""
    if not banks:
        if budget == 0:
            yield []
        return
    first, most = banks[0], budget - sum(floors[1:])
    first.build_to(most)
    if len(banks) == 1:
        if budget in first.levels:
            yield [first.levels[budget]]
        return
    for cost, group in list(first.levels.items()):
        if floors[0] <= cost <= most:
            for rest in _splits(banks[1:], floors[1:], budget - cost):
                yield [group, *rest]


class Scope:
    """The variables in view, and their values in each row: real ones for the task, probes for a function."""

    def __init__(
        self,
        banks: Banks,
        variables: tuple[Type, ...],
        environments: list[tuple[Value, ...]],
        examples: list[int],
        depth: int = 0,
        stretch: float = 1.0,
    ) -> None:
        self.banks, self.variables, self.environments, self.examples = (
            banks,
            variables,
            environments,
            examples,
        )
        self.depth, self.stretch = depth, stretch
        self.handle = banks.engine.scope(variables, environments, examples)
        self.value_banks: dict[Type, Bank] = {}
        self._function_banks: dict[tuple[Type, bool], Bank | None] = {}
        self._inner: dict[tuple[tuple[Type, ...], bool], Scope | None] = {}

    def values(self, type_: Type) -> Bank:
        if type_ not in self.value_banks:
            self.value_banks[type_] = Bank(
                self, self.banks.rules(type_, self.depth), lambda: self._sources(type_)
            )
        return self.value_banks[type_]

    def functions(self, type_: Type, shared: bool = False) -> Bank | None:
        """Function arguments of a type or, if `shared`, bodies for `let`. None if there are no probes for them."""
        if self.depth >= MAX_DEPTH:
            return None if shared else self.banks.top.functions(type_)
        if (type_, shared) not in self._function_banks:
            parameters, result = types.signature(type_)
            inner = self._inner_scope(parameters, shared)
            self._function_banks[type_, shared] = inner and Bank(
                inner, self.banks.rules(result, inner.depth), lambda: inner._function_sources(type_, shared)
            )
        return self._function_banks[type_, shared]

    def _inner_scope(self, parameters: tuple[Type, ...], shared: bool) -> Scope | None:
        if (parameters, shared) not in self._inner:
            rows = self.banks.probes.extend(
                self.environments, self.examples, parameters, self.banks.policy.probes, shared
            )
            stretch = max(self.stretch, LET_STRETCH if shared else LAMBDA_STRETCH)
            depth = self.depth + len(parameters)
            self._inner[parameters, shared] = rows and Scope(
                self.banks, self.variables + parameters, *rows, depth, stretch
            )
        return self._inner[parameters, shared]

    def _sources(self, type_: Type) -> list[Source]:
        productions, prepare = self.banks.productions, self.banks.prepare

        def cost(chosen: str) -> int:
            return self._rounded(productions.costs.value_choice(chosen, type_, self.variables))

        sources = [
            Source(cost(VARIABLE), prepare(Variable(level)))
            for level, variable in enumerate(self.variables)
            if variable == type_
        ]
        for production in productions.all:
            if production.result == type_:
                arguments = [
                    self.functions(p) if types.is_function(p) else self.values(p)
                    for p in production.parameters
                ]
                if all(arguments) and (operation := self.banks.operation(production)) is not None:
                    sources.append(Source(cost(production.name), operation, list(filter(None, arguments))))
        if self.banks.policy.sharing and productions.grammar.weight(LET):
            for shared in productions.types:
                if body := self.functions(types.function([shared], type_), shared=True):
                    sources.append(Source(cost(LET), prepare(Invoke(1)), [self.values(shared), body], True))
        return sources

    def _function_sources(self, type_: Type, shared: bool) -> list[Source]:
        """Functions whose parameters are this scope's last variables."""
        parameters, result = types.signature(type_)
        outer = len(self.variables) - len(parameters)
        abstract = self.banks.prepare(Abstract(outer, len(parameters), shared))
        if shared:
            return [Source(0, abstract, [self.values(result)])]
        own = [self._lone_variable(outer + position) for position in range(len(parameters))]
        productions = self.banks.productions
        names = [
            Source(self._rounded(productions.costs.name_choice(production.name, type_)), operation, own)
            for production in productions.all
            if production[1:] == (parameters, result)
            and (operation := self.banks.operation(production)) is not None
        ]
        bare = Bank(self, self.banks.rules(result, self.depth), lambda: names)
        return [
            Source(0, abstract, [bare]),
            Source(round(FUNCTION_FORM_BITS), abstract, [self.values(result)]),
        ]

    def _lone_variable(self, level: int) -> Bank:
        source = Source(0, self.banks.prepare(Variable(level)))
        return Bank(self, self.banks.rules(self.variables[level], self.depth), lambda: [source])

    def _rounded(self, choice: Choice) -> int:
        return max(1, round(self.stretch * self.banks.productions.costs.price(choice)))


class Banks:
    def __init__(
        self,
        engine: Engine,
        productions: Productions,
        task_type: Type,
        inputs: list[tuple[Value, ...]],
        probes: Probes,
        policy: Policy,
    ) -> None:
        self.engine, self.productions, self.probes, self.policy = engine, productions, probes, policy
        self.every: list[Bank] = []
        self._prepared: dict[object, Handle] = {}
        input_types, self._output_type = types.signature(task_type)
        self.top = Scope(self, input_types, inputs, list(range(len(inputs))))
        self.goal = self.top.values(self._output_type)

    def levels(self) -> Iterator[int]:
        """Build the goal's bank one cost after another, for as long as any bank can grow."""
        idle = 0
        while idle < 16 or not self._closed():
            before = self.engine.entries
            self.goal.build_to(self.goal.built + 1)
            idle = idle + 1 if self.engine.entries == before else 0
            yield self.goal.built

    def _closed(self) -> bool:
        """Whether every bank has been built past the dearest candidate that its sources could make."""
        for bank in [*self.every[1:], self.goal]:
            for source in bank.sources:
                horizon = source.cost + sum(max(argument.levels, default=0) for argument in source.arguments)
                if bank.built < horizon:
                    if bank is not self.goal and self.goal.built > 2 * horizon:
                        bank.build_to(horizon)  # nothing is asking for it, as happens behind an empty bank
                    return False
        return True

    def rules(self, type_: Type, depth: int) -> Rules:
        if depth:
            return Rules(type_, self.policy.merge_functions, keep_failures=True)
        rules = Rules(type_, self.policy.merge_values, self.productions.forgive_failures)
        if self.policy.slack is None:
            return rules._replace(target_depth=0 if type_ == self._output_type else None)
        nesting = list(types.parts(type_))
        target_depth = nesting.index(self._output_type) if self._output_type in nesting else None
        return rules._replace(target_depth=target_depth, slack=self.policy.slack)

    def prepare(self, step: Step) -> Handle:
        key = (type(step), step)
        if key not in self._prepared:
            self._prepared[key] = self.engine.prepare(step)
        return self._prepared[key]

    def operation(self, production: Production) -> Handle | None:
        if production not in self._prepared:
            step = self.productions.step(production)
            self._prepared[production] = None if step is None else self.engine.prepare(step)
        return self._prepared[production]

    def close(self) -> None:
        """Give the memory back now: banks point at each other, so the collector would take its time."""
        for bank in self.every:
            bank.__dict__.clear()
        self.engine.close()
        self.__dict__.clear()
