"""A grammar's entries for one task, as steps for an engine and with their costs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from synth.base import types
from synth.base.rules import Commutes, Inverts, Rule, Undoes
from synth.base.task import Example, Value, spread
from synth.base.terms import Literal, Name, Term, names
from synth.base.types import Type
from synth.kernel.steps import (
    Abstract,
    Builtin,
    Constant,
    Defined,
    Derivation,
    Invoke,
    Step,
    Variable,
    arities_fit,
    fits_kernel,
)
from synth.language import combinators
from synth.language.cost import Choice, CostModel
from synth.language.grammar import LET, VARIABLE, Argument, Entry, built_in_entries, primitive_entry
from synth.language.longform import Form, Function, Let, NoLongForm, bare_name, long_form
from synth.language.plugin_calls import Raised
from synth.language.semantics import Semantics
from synth.language.sketch import Sketch
from synth.language.syntax import HOLE
from synth.search.definitions import Definitions
from synth.search.engine import ROOM_TO_GROW
from synth.search.instances import Production, data_types, inhabited_types, instances_of, usable_among

EXAMPLES_FOR_CONSTANTS = 50
LONG_ENOUGH = 32  # a list or text is banked if it is no longer than this, or than a few times the examples'


Way = tuple[Production | Constant | str, int]  # to make a value, and its cost


class Prices(NamedTuple):
    """The cost, in rounded bits, of each way to make a value of one type."""

    variable: int
    productions: list[tuple[Production, int]]
    ways: list[Way]  # cheapest first, with VARIABLE and LET among them


@dataclass
class Tally:
    """How one of a plug-in's primitives fared."""

    calls: int = 0
    raised: int = 0
    first_error: str = ""


class Productions:
    def __init__(
        self,
        semantics: Semantics,
        task_type: Type,
        examples: Sequence[Example] = (),
        sketch: Sketch | None = None,
    ) -> None:
        self.semantics, self.sketch = semantics, sketch
        self.grammar = grammar = semantics.grammar
        self.costs = CostModel(grammar, examples)
        self.inner = self  # as they are priced inside a function
        self._is_inner = False
        self.definitions = Definitions(semantics)
        self.tallies: dict[str, Tally] = {}
        self.skipped: list[str] = []  # definitions that have no long form
        self._steps: dict[Production, Step | None] = {}
        self._fit: dict[Production, bool] = {}
        self._prices: dict[tuple[Type, int], Prices] = {}
        self._argument_prices: dict[object, tuple[list[Way], int] | None] = {}
        self._definitions = {name for name, entry in grammar.entries.items() if entry.body is not None}

        entries = [
            e for e in grammar.entries.values() if e.is_enumerated and e.name not in combinators.DEFINITIONS
        ]
        entries += [sketch.entry] if sketch else []
        grouped = [types.list_of(part) for part in data_types([task_type]) if grammar.uses_reserve]
        candidates = data_types([task_type, *(entry.type for entry in entries), *grouped])
        instances = [
            instance for entry in entries for instance in instances_of(entry, candidates, self.skipped)
        ]
        constants = offered_constants(semantics, examples, candidates)
        self._constants = {t: [c.value for c in constants if c.type == t] for t in candidates}
        constant_types = [type_ for type_, values in self._constants.items() if values]
        self.types = inhabited_types((*types.signature(task_type)[0], *constant_types), instances)
        parameters, result = types.signature(task_type)
        kinds = [semantics[type_] for type_ in (*parameters, result)]
        pairs = (pair for e in examples for pair in zip(kinds, (*e.inputs, e.output), strict=True))
        longest = max((kind.longest(value) for kind, value in pairs), default=0)
        self.prunes = semantics.prunes(result)
        self.longest = max(LONG_ENOUGH, ROOM_TO_GROW * longest)
        usable = usable_among(instances, self.types)
        self.take_functions = any(types.is_function(part) for p in usable for part in p.parameters)
        self.all = [p for p in usable if p.name != HOLE]
        self._by_signature = defaultdict[object, list[Production]](list)
        for production in self.all:
            self._by_signature[production[1:]].append(production)
        self.roots = [p for p in usable if p.name == HOLE]  # the sketch, at each type that its holes can have
        self.commuting = {p.name for p in self.all if Commutes() in self.rules(p)}
        self.favouring = {name for name, _ in grammar.arguments}
        used = grammar.needed_by(entry.body or Name(entry.name) for entry in entries)
        # A tactic's primitives run in Python, and would take most of the time of a pruned search.
        self.slow = {entry.name for entry in used if entry.is_for_tactics and self.prunes}
        for entry in grammar.entries.values() if self.slow else ():
            self.slow.update([entry.name] if entry.body and self.slow.intersection(names(entry.body)) else [])
        self.forgive_failures = any(entry.meaning and entry.meaning.primitive.lazy for entry in used)

    def priced_by(self, costs: CostModel) -> "Productions":
        """The same steps and tallies, at other costs."""
        outer, inner = copy(self), copy(self)
        for each in (outer, inner):
            each.costs, each.inner, each._is_inner, each._prices = costs, inner, each is inner, {}
            each._argument_prices = {}
        return outer

    def rules(self, production: Production) -> Sequence[Rule]:
        entry = self.grammar.entries[production.name]
        return self.definitions.inherited(entry.name) if entry.body else self.semantics.rules_of(entry)

    def for_deduction(self, production: Production) -> Iterator[tuple[Production, Rule]]:
        """Its rules. Those of a definition may be for a primitive under it, which then stands in for it."""
        entry, type_ = self.grammar.entries[production.name], types.function(*production[1:])
        if entry.body is None:
            yield from ((production, rule) for rule in self.rules(production))
        elif hidden := self.definitions.hidden_under(entry.name, type_):
            primitive = Production(hidden[0], *types.signature(hidden[1]))
            yield from self.for_deduction(primitive) if usable_among([primitive], self.types) else ()
        else:
            yield from ((production, rule) for rule in self.definitions.elementwise(entry, type_))

    def inverse(self, production: Production, rule: Undoes | Inverts) -> Builtin:
        """It is from the production's own domain or is built in, and the grammar need not have it."""
        meaning = self.grammar.entries[production.name].meaning
        own = meaning and meaning.domain
        found = [primitive_entry(p, own) for p in own.primitives if p.name == rule.inverse] if own else []
        type_ = rule.inverse_type(types.function(production.parameters, production.result))
        return self._builtin(found[0] if found else built_in_entries()[rule.inverse], type_)

    def constant_cost(self, value: Value, type_: Type, variables: int) -> int | None:
        """None if the grammar does not let search use this value."""
        literal = Literal(value, type_)
        if literal not in self.grammar.constants and not (
            self.grammar.takes_constants and self.semantics[type_].leaf.is_spellable
        ):
            return None
        return self._rounded(self.costs.constant_choice(literal, type_, [type_] * variables))

    def prices(self, type_: Type, variables: int) -> Prices:
        """In a scope with this many variables of the type."""
        if (type_, variables) not in self._prices:

            def cost(chosen: str) -> int:
                return self._rounded(self.costs.value_choice(chosen, type_, [type_] * variables))

            costs = [
                (production, cost(production.name)) for production in self.all if production.result == type_
            ]
            variable, values = cost(VARIABLE) if variables else 0, self._constants.get(type_, ())
            constants = [(Constant(v, type_), self.constant_cost(v, type_, variables) or 0) for v in values]
            ways: list[Way] = [(VARIABLE, variable), *constants, *costs, (LET, cost(LET))]
            self._prices[type_, variables] = Prices(variable, costs, sorted(ways, key=lambda way: way[1]))
        return self._prices[type_, variables]

    def argument_prices(self, place: Argument, type_: Type, variables: int) -> tuple[list[Way], int] | None:
        """The ways that the grammar favours for an argument, and the extra cost of any other."""
        if (key := (place, type_, variables)) not in self._argument_prices:
            scope, favoured = [type_] * variables, self.grammar.arguments[place]
            ways: list[Way] = []
            for way, _ in self.prices(type_, variables).ways:
                if way == VARIABLE and not variables:
                    continue
                if isinstance(way, Constant):
                    choice = self.costs.constant_choice(Literal(way.value, type_), type_, scope)
                else:
                    choice = self.costs.value_choice(way if isinstance(way, str) else way.name, type_, scope)
                if choice.chosen in favoured and choice.chosen in choice.options:
                    ways.append((way, self._rounded(choice._replace(argument=place))))
            rest = self.costs.bits_for_the_rest(place, self.costs.value_choice(LET, type_, scope).options)
            self._argument_prices[key] = (sorted(ways, key=lambda way: way[1]), round(rest)) if ways else None
        return self._argument_prices[key]

    def bare_prices(self, function_type: Type) -> list[tuple[Production, int]]:
        """The productions that are themselves functions of a type."""
        fitting = self._by_signature[types.signature(function_type)]
        priced = [(p, self._rounded(self.costs.name_choice(p.name, function_type))) for p in fitting]
        return sorted(priced, key=lambda pair: pair[1])

    def _rounded(self, choice: Choice) -> int:
        return max(1, round(self.costs.price(choice._replace(is_inner=True) if self._is_inner else choice)))

    def step(self, production: Production) -> Step | None:
        """None for a definition that engines cannot run at this type."""
        if production not in self._steps:
            self._steps[production] = self._new_step(production)
        return self._steps[production]

    def fit_kernel(self, production: Production) -> bool:
        if production not in self._fit:
            step, type_ = self.step(production), types.function(production.parameters, production.result)
            self._fit[production] = step is not None and arities_fit(type_) and fits_kernel(step)
        return self._fit[production]

    def _new_step(self, production: Production) -> Step | None:
        entry = (
            self.sketch.entry
            if self.sketch and production.name == HOLE
            else self.grammar.entries[production.name]
        )
        type_ = types.function(production.parameters, production.result)
        if entry.body is None:
            return self._builtin(entry, type_)
        if (step := self.defined(entry.name, entry.body, type_)) is None:
            self.skipped.append(entry.name)
        return step

    def defined(self, name: str, body: Term, type_: Type) -> Defined | None:
        """None if it has no long form."""
        try:
            form = long_form(body, types.sort_of(type_), self.grammar, inline=self._definitions)
            return Defined(name, len(form.parameters), self._lower(form.body, len(form.parameters)))
        except (NoLongForm, RecursionError):
            return None

    def _builtin(self, entry: Entry, type_: Type) -> Builtin:
        meaning = entry.meaning
        assert meaning is not None
        function = self.semantics.function(meaning)
        if meaning.plugin is not None:
            counted = _counted(function, self.tallies.setdefault(entry.name, Tally()))
            return Builtin(entry.name, type_, counted, None, False)
        twin = self.semantics.twin(meaning, type_)
        return Builtin(entry.name, type_, function, twin, meaning.primitive.lazy)

    def _lower(self, form: Form, variables: int) -> Derivation:
        if isinstance(form, Function):
            arity = len(form.parameters)
            return Derivation(
                Abstract(variables, arity, bare=bare_name(form, variables) is not None),
                (self._lower(form.body, variables + arity),),
            )
        if isinstance(form, Let):
            body = Function((form.type,), form.body)
            return Derivation(Invoke(1), (self._lower(form.value, variables), self._lower(body, variables)))
        children = tuple(self._lower(argument, variables) for argument in form.arguments)
        if isinstance(form.head, Name):
            return Derivation(self._builtin(self.grammar.entries[form.head.name], form.type), children)
        if isinstance(form.head, Literal):
            return Derivation(Constant(self.semantics[form.type].adopted(form.head.value), form.type))
        variable = Derivation(Variable(form.head))
        return Derivation(Invoke(len(children)), (*children, variable)) if children else variable


def offered_constants(
    semantics: Semantics, examples: Sequence[Example], mentioned: Iterable[Type] = ()
) -> list[Literal]:
    """The grammar's own and, if it takes them, those that the examples suggest, at any `mentioned` index."""
    grammar, sample = semantics.grammar, spread(examples, EXAMPLES_FOR_CONSTANTS)
    kinds = [*semantics.vocabulary.value_types, *(semantics[t] for t in mentioned if types.index_of(t))]
    suggested = (Literal(value, kind.type) for kind in kinds for value in kind.constants(sample))
    return list(dict.fromkeys((*grammar.constants, *(suggested if grammar.takes_constants else ()))))


def _counted(function: Callable[..., Value], tally: Tally) -> Callable[..., Value]:
    def counted(*arguments: Value) -> Value:
        tally.calls += 1
        try:
            return function(*arguments)
        except Raised as error:
            tally.raised += 1
            tally.first_error = tally.first_error or str(error)
            raise

    return counted
