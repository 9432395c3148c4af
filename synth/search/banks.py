"""The banks of one pass: which scopes there are, and what each bank's candidates are made from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from synth.base import types
from synth.base.rules import Consults
from synth.base.task import FAILED, Example, Value
from synth.base.terms import Term
from synth.base.types import Type
from synth.kernel.steps import (
    UNLIMITED,
    Abstract,
    Admission,
    Constant,
    Derivation,
    Invoke,
    Report,
    Step,
    Tick,
    Variable,
)
from synth.language.cost import FUNCTION_FORM_BITS
from synth.language.grammar import LET, VARIABLE, Argument
from synth.search.derivations import to_term
from synth.search.engine import Group, Handle, new_engine
from synth.search.instances import Production
from synth.search.levels import Bank, Compounds, Favouring, Levels, Paced, Source
from synth.search.probes import Probes
from synth.search.productions import Productions, Way
from synth.search.tuning import TUNING

LEAST_FUNCTION, LEAST_BODY = 1, 3  # each choice costs a bit or more, and a `let` uses its name twice
SomeLevels = TypeVar("SomeLevels", bound=Levels)


class Policy(NamedTuple):
    probes: int  # rows in a function's scope
    budget: int = UNLIMITED  # candidates
    pace: float = 0.0  # see Paced
    sharing: bool = True  # whether to try `let`
    slack: int | None = None  # on how many examples a kept value may be useless; None keeps all
    merge_functions: bool = True
    merge_values: bool = True
    failures_kept: int = UNLIMITED  # see Admission.failures_until
    deduces: bool = False
    keeps_a_ledger: bool = False  # for a later pass, which then need not compute the same values again
    roomy: bool = False  # no value or entry is too large, so it runs in plain Python


@dataclass(eq=False, repr=False)
class Scope:
    """The variables in view, and their values in each row: real ones for the task, probes for a function."""

    banks: Banks
    variables: tuple[Type, ...]
    environments: list[tuple[Value, ...]]
    examples: list[int]
    nesting: tuple[tuple[Type, ...], ...] = ()  # the parameters of each function that it is inside

    def __post_init__(self) -> None:
        self.parameters = sum(map(len, self.nesting))
        self.handle = self.banks.engine.scope(self.variables, self.environments, self.examples)
        self.value_banks: dict[Type, Bank] = {}
        self._function_banks: dict[tuple[Type, bool, tuple[int, ...]], Bank] = {}
        self._argument_banks: dict[tuple[Argument, Type], Levels] = {}
        self._floors: dict[Type, int] = {}
        self._inner: dict[tuple[Type, ...], Scope] = {}
        self.is_blind = any(value is FAILED for environment in self.environments for value in environment)

    def values(self, type_: Type) -> Bank:
        if type_ not in self.value_banks:
            self.value_banks[type_] = self._bank("values", type_, self._sources(type_))
        return self.value_banks[type_]

    def functions(self, type_: Type, shared: bool = False, consults: tuple[int, ...] = ()) -> Bank | None:
        """Function arguments of a type or, if `shared`, bodies for `let`, which may be None."""
        if self.parameters >= TUNING.most_parameters:
            return None if shared else self.banks.top.functions(type_, consults=consults)
        if (key := (type_, shared, consults)) not in self._function_banks:
            parameters, result = types.signature(type_)
            inner = self.inner_scope(parameters)
            if shared and inner.is_blind:
                return None
            sources = inner._function_sources(type_, shared, consults)
            self._function_banks[key] = inner._bank(key, result, sources)
        return self._function_banks[key]

    def sketched(self, type_: Type) -> Bank:
        """The programs that fill in the sketch."""
        banks, sketch = self.banks, self.banks.productions.sketch
        assert sketch is not None
        inputs = [self._lone_variable(level) for level in sketch.inputs]

        def arguments(root: Production) -> list[Levels] | None:
            holes = zip(root.parameters[len(inputs) :], sketch.variables_at_holes, strict=True)
            found = [self._bodies(hole) if bound else self._argument(hole) for hole, bound in holes]
            return None if None in found else [*inputs, *(bank for bank in found if bank is not None)]

        sources = [
            Source(0, operation, partial(arguments, root))
            for root in banks.productions.roots
            if (operation := banks.operation(root)) is not None
        ]
        handle = banks.engine.bank(self.handle, banks.admission(type_)._replace(reports=True))
        return banks.keep(Bank(banks.engine, handle, sources))

    def inner_scope(self, parameters: tuple[Type, ...]) -> Scope:
        if parameters not in self._inner:
            banks, variables = self.banks, self.variables + parameters
            given = self.environments, self.examples, self.variables
            rows = banks.probes.extend(*given, parameters, banks.policy.probes)
            self._inner[parameters] = Scope(banks, variables, *rows, (*self.nesting, parameters))
        return self._inner[parameters]

    @property
    def _productions(self) -> Productions:
        return self.banks.productions.inner if self.parameters else self.banks.productions

    def _sources(self, type_: Type, ways: Sequence[Way] = ()) -> Iterator[Source]:
        """By default, for every way to make a value of the type."""
        banks, productions = self.banks, self._productions
        for way, cost in ways or productions.prices(type_, self.variables.count(type_)).ways:
            if isinstance(way, Production):
                if (operation := banks.operation(way)) is not None:
                    is_usual = way.name not in productions.favouring
                    least = sum(map(self._least, way.parameters)) if is_usual else len(way.parameters)
                    yield Source(
                        cost,
                        operation,
                        partial(self._arguments, way),
                        way.name in productions.commuting,
                        least,
                    )
            elif isinstance(way, Constant):
                yield Source(cost, banks.prepare(way))
            elif way != LET:
                levels = (level for level, variable in enumerate(self.variables) if variable == type_)
                yield from (Source(cost, banks.prepare(Variable(level))) for level in levels)
            elif banks.policy.sharing and productions.grammar.weight(LET):
                for shared in productions.types:
                    yield Source(
                        cost,
                        banks.prepare(Invoke(1)),
                        partial(self._let_parts, shared, type_),
                        least=self._least(shared) + LEAST_BODY,
                    )

    def _least(self, type_: Type) -> int:
        """No argument of this type costs less. Most inner scopes are never needed, so they are made late."""
        if type_ not in self._floors:
            count = self.variables.count(type_)
            ways = () if types.is_function(type_) else self._productions.prices(type_, count).ways
            self._floors[type_] = next(
                (cost for way, cost in ways if count or way != VARIABLE), LEAST_FUNCTION
            )
        return self._floors[type_]

    def _arguments(self, production: Production) -> list[Levels] | None:
        is_slow = self.banks.policy.slack is not None and production.name in self.banks.productions.slow
        if is_slow and not any(map(types.is_function, production.parameters)):
            return None if self.parameters else [self._leaves(type_) for type_ in production.parameters]
        rules = self.banks.productions.rules(production) if self.banks.policy.merge_functions else ()
        consults = next((rule.parameters for rule in rules if isinstance(rule, Consults)), ())
        found = [
            self._favouring((production.name, at + 1), type_) or self._argument(type_, () if at else consults)
            for at, type_ in enumerate(production.parameters)
        ]
        return None if None in found else [bank for bank in found if bank is not None]

    def _leaves(self, type_: Type) -> Bank:
        ways = self._productions.prices(type_, self.variables.count(type_)).ways
        leaves = [(way, cost) for way, cost in ways if way == VARIABLE or isinstance(way, Constant)]
        return self._bank("leaves", type_, self._sources(type_, leaves), reports=False)

    def _favouring(self, place: Argument, type_: Type) -> Levels | None:
        """None for an argument that goes by the usual weights."""
        if place in self._productions.grammar.arguments and (place, type_) not in self._argument_banks:
            if (
                prices := self._productions.argument_prices(place, type_, self.variables.count(type_))
            ) is None:
                return None
            favoured = self._bank(place, type_, self._sources(type_, prices[0]), reports=False)
            self._argument_banks[place, type_] = self.banks.keep(
                Favouring(favoured, self.values(type_), prices[1])
            )
        return self._argument_banks.get((place, type_))

    def _argument(self, type_: Type, consults: tuple[int, ...] = ()) -> Bank | None:
        return self.functions(type_, consults=consults) if types.is_function(type_) else self.values(type_)

    def _bodies(self, type_: Type) -> Bank:
        """Functions that will be written out in place, so that a bare name is no shorter."""
        parameters, result = types.signature(type_)
        inner = self.inner_scope(parameters)
        return inner._bank("bodies", result, list(inner._function_sources(type_, shared=False))[-1:])

    def _let_parts(self, shared: Type, type_: Type) -> list[Levels] | None:
        body = self.functions(types.function([shared], type_), shared=True)
        return None if body is None else [self.banks.keep(Compounds(self.values(shared))), body]

    def _function_sources(
        self, type_: Type, shared: bool, consults: tuple[int, ...] = ()
    ) -> Iterator[Source]:
        """Functions whose parameters are this scope's last variables: bare names, and then lambdas."""
        banks, (parameters, result) = self.banks, types.signature(type_)
        outer = len(self.variables) - len(parameters)
        depth = banks.admission(result).target_depth if banks.policy.slack == 0 else None
        if not shared and (names := banks.productions.bare_prices(type_)):
            own = [self._lone_variable(outer + position) for position in range(len(parameters))]
            operations = ((banks.operation(production), cost) for production, cost in names)
            sources = (Source(cost, op, lambda: own) for op, cost in operations if op is not None)
            bare = self._bank(("bare", type_), result, sources)
            yield Source(
                0,
                banks.prepare(Abstract(outer, len(parameters), bare=True, target_depth=depth)),
                lambda: [bare],
            )
        abstract = banks.prepare(Abstract(outer, len(parameters), shared, False, consults, depth))
        pace = banks.policy.pace * (TUNING.let_pace if shared else 1)
        bodies = banks.keep(Paced(self.values(result), pace))
        yield Source(0 if shared else round(FUNCTION_FORM_BITS), abstract, lambda: [bodies])

    def _lone_variable(self, level: int) -> Bank:
        return self._bank(level, self.variables[level], [Source(0, self.banks.prepare(Variable(level)))])

    def _bank(self, role: Hashable, type_: Type, sources: Iterable[Source], reports: bool = True) -> Bank:
        """A scope's banks of one type and role must have the same entries, since they share a name."""
        engine, policy = self.banks.engine, self.banks.policy
        if self.parameters:
            merge = policy.merge_functions and not self.is_blind
            admission = Admission(
                type_, merge, keep_failures=True, longest=self.banks.longest, defers_rows=True
            )
        else:
            admission = self.banks.admission(type_)
            admission = admission._replace(reports=reports and admission.reports)
        handle = engine.bank(self.handle, admission._replace(name=(self.nesting, role)))
        return self.banks.keep(Bank(engine, handle, sources))


class Banks:
    def __init__(
        self,
        productions: Productions,
        type_: Type,
        examples: Sequence[Example],
        policy: Policy,
        tick: Tick = lambda _: None,
        probes: Probes | None = None,
        report: Report = lambda derivation, score: None,
        notes: dict[str, None] | None = None,
        ledger: Handle | None = None,
    ) -> None:
        """Until the engine's bar is lowered, `report` hears only of programs that give the outputs."""
        self.productions, self.policy, self.examples, self.tick = productions, policy, examples, tick
        self.probes = probes or Probes(productions.semantics, 0, type_, examples)
        notes = {} if notes is None else notes
        self.engine = new_engine(type_, examples, productions.semantics, tick, report, notes, policy.roomy)
        self.ledger = self.engine.keep_a_ledger(ledger) if policy.keeps_a_ledger else ledger
        self.weight = -(-len(examples) // TUNING.most_in_use) or 1  # what a candidate on so many counts as
        self.engine.bar, self.engine.limit = UNLIMITED, policy.budget
        self.longest = UNLIMITED if policy.roomy else productions.longest
        self.left_out: dict[str, None] = {}  # entries with more arguments or variables than the kernel holds
        self._every: list[Levels] = []
        self._prepared: dict[object, Handle] = {}
        input_types, self.output_type = types.signature(type_)
        self.top = Scope(self, input_types, [e.inputs for e in examples], list(range(len(examples))))
        self.output_bank = (self.top.sketched if productions.sketch else self.top.values)(self.output_type)

    def levels(self) -> Iterator[int]:
        """Build the goal's bank one cost after another, for as long as any bank can grow."""
        idle = 0
        while idle < TUNING.idle_levels or not self._complete():
            before = self.engine.entries
            self.output_bank.build_to(self.output_bank.built + 1)
            idle = idle + 1 if self.engine.entries == before else 0
            self.tick(0)
            yield self.output_bank.built

    def entries(self) -> Iterator[tuple[Group, int]]:
        """Where each of the goal's entries is, cheapest first. Raises LimitReached past the budget."""
        for cost in self.levels():
            group = self.output_bank.levels.get(cost, ())
            for index in range(len(group)):
                self.tick(0)
                yield group, index

    def term(self, derivation: Derivation) -> Term:
        term, sketch = to_term(derivation, len(self.top.variables)), self.productions.sketch
        return sketch.filled(term) if sketch else term

    def gather_probes(self) -> None:
        """A few values from each level, for the next pass to try functions on."""
        for type_, bank in self.top.value_banks.items():
            for group in bank.levels.values():
                for entry in range(0, len(group), -(-len(group) // TUNING.probes_from_a_level)):
                    for example, value in enumerate(self.engine.row(bank.handle, group, entry)):
                        if value is not FAILED:
                            self.probes.add_computed(example, value, type_)

    def _complete(self) -> bool:
        for bank in list(self._every):
            # Nothing asks for a bank that is used only beside an empty one.
            if bank is not self.output_bank and 2 * bank.horizon() < self.output_bank.built:
                bank.build_to(bank.horizon())
        return all(bank.built >= bank.horizon() for bank in self._every)

    def dropped(self) -> bool:
        """Whether a value or an entry was too large, so that a roomy pass could find more."""
        return self.engine.dropped or bool(self.left_out)

    def tries_everything(self) -> bool:
        """Whether the policy can have set no useful program aside."""
        return (
            self.policy.slack is None
            and not (self.productions.take_functions and self.policy.merge_functions)
            and not (self.productions.forgive_failures and self.engine.entries >= self.policy.failures_kept)
        )

    def admission(self, type_: Type) -> Admission:
        """For the task's own scope."""
        policy, reports = self.policy, not self.productions.sketch
        admission = Admission(type_, policy.merge_values, self.productions.forgive_failures, reports=reports)
        admission = admission._replace(
            failures_until=policy.failures_kept, longest=self.longest, defers_rows=type_ == self.output_type
        )
        if policy.slack is None:
            return admission._replace(target_depth=0 if type_ == self.output_type else None)
        nesting = types.parts(type_)
        target_depth = nesting.index(self.output_type) if self.output_type in nesting else None
        return admission._replace(target_depth=target_depth, slack=policy.slack)

    def keep(self, bank: SomeLevels) -> SomeLevels:
        self._every.append(bank)
        return bank

    def prepare(self, step: Step) -> Handle:
        key = (type(step), step)
        if key not in self._prepared:
            self._prepared[key] = self.engine.prepare(step)
        return self._prepared[key]

    def operation(self, production: Production) -> Handle | None:
        if production not in self._prepared:
            step = self.productions.step(production)
            if step is not None and not self.policy.roomy and not self.productions.fit_kernel(production):
                step, self.left_out[production.name] = None, None
            self._prepared[production] = None if step is None else self.engine.prepare(step)
        return self._prepared[production]

    def close(self) -> None:
        """Give the memory back now."""
        for bank in self._every:
            bank.close()
        self.engine.close()
        self.__dict__.clear()
