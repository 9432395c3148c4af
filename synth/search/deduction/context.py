"""What every kind of deduction works with: the banks of one pass, and parts of programs taken from them."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import accumulate, islice
from typing import NamedTuple, TypeVar

from synth.base.rules import Rule
from synth.base.task import Value
from synth.base.types import Type
from synth.kernel.steps import UNLIMITED, Among, Constant, Derivation, Need, Test
from synth.search.banks import Banks
from synth.search.engine import Group
from synth.search.instances import Production
from synth.search.levels import Bank
from synth.search.tuning import TUNING

SomeRule = TypeVar("SomeRule")
Row = tuple[Value, ...]  # a value for each example


class Part(NamedTuple):
    cost: int
    mask: int  # a bit for each example on which it does what is wanted of it
    build: Callable[[], Derivation]  # few parts end up in an answer, so they are built late


class Use(NamedTuple):
    production: Production
    cost: int


class Found(NamedTuple):
    part: Part
    group: Group
    position: int


class Listing:
    """A bank's entries so far, numbered from the cheapest."""

    def __init__(self, bank: Bank, everywhere: int) -> None:
        self._bank = bank
        self._everywhere = everywhere
        self.built = bank.built
        self._costs = list(bank.levels)
        self._ends = list(accumulate(map(len, bank.levels.values())))
        self.group = bank.engine.joined(list(bank.levels.values()), UNLIMITED)

    def count_to(self, cost: int) -> int:
        return [0, *self._ends][bisect(self._costs, cost)]

    def part(self, at: int) -> Part:
        build = partial(self._bank.engine.derivation, self.group, at)
        return Part(self._costs[bisect(self._ends, at)], self._everywhere, build)

    def row(self, at: int) -> Row:
        return tuple(self._bank.engine.row(self._bank.handle, self.group, at))


class DeductionContext:
    def __init__(self, banks: Banks) -> None:
        self.banks = banks
        self.engine = banks.engine
        self.output_bank = banks.output_bank
        self.type = banks.output_type
        self.outputs, self.tick = tuple(example.output for example in banks.examples), partial(banks.tick, 0)
        self.everywhere = (1 << len(self.outputs)) - 1
        self.has_many_rows = len(self.outputs) > TUNING.most_in_use
        self._waiting: dict[object, Finder] = {}
        self._listings: dict[Type, Listing] = {}
        self._cheapest: dict[tuple[Type, int], Group] = {}
        self._constants: dict[Constant, Part | None] = {}
        self._rules: dict[Type, list[tuple[Use, Rule]]] = {}

    @property
    def effort(self) -> int:
        return self.engine.candidates * self.banks.weight

    @cached_property
    def output_bits(self) -> float:
        return sum(map(self.banks.productions.semantics[self.type].bits, self.outputs))

    def uses(self, kind: type[SomeRule], type_: Type | None = None) -> Iterator[tuple[Use, SomeRule]]:
        """The productions of a type, by default the goal's, that have a rule of this kind."""
        productions, type_ = self.banks.productions, type_ or self.type
        prices = productions.prices(type_, self.banks.top.variables.count(type_))
        if type_ not in self._rules:
            rules: dict[tuple[Production, int], tuple[Use, Rule]] = {}
            for own, cost in prices.productions:
                for production, rule in productions.for_deduction(own):
                    known = rules.get(key := (production, id(rule)))  # several definitions may hide it
                    if known is None or cost < known[0].cost:
                        rules[key] = Use(production, cost), rule
            self._rules[type_] = list(rules.values())
        for use, rule in self._rules[type_]:
            if isinstance(rule, kind) and productions.step(use.production) is not None:
                yield use, rule

    def bank(self, type_: Type) -> Bank:
        """The bank of a type, built nearly as far as the goal's, whether or not any candidate needs that."""
        bank = self.banks.top.values(type_)
        bank.build_to(self.output_bank.built - TUNING.lag)
        return bank

    def listing(self, type_: Type | None = None) -> Listing:
        bank = self.banks.top.values(type_ := type_ or self.type)
        if type_ not in self._listings or self._listings[type_].built < bank.built:
            self._listings[type_] = Listing(bank, self.everywhere)
        return self._listings[type_]

    def cheapest(self, type_: Type, most: int) -> Group:
        """The start of a listing. It stays the same group once it is full, so that its indexes last."""
        whole, group = self.listing(type_).group, self._cheapest.get((type_, most), ())
        if len(group) < min(len(whole), most) or not group:
            group = self._cheapest[type_, most] = self.engine.joined([whole], most)
        return group

    def waiting(self, bank: Bank, tests: Mapping[int, Test], need: Need, most: int, of: int) -> "Finder":
        """One that is up to date. Round after round asks the same, and then only new entries are sifted."""
        key = (bank, need, *tests.items())
        if (finder := self._waiting.get(key)) is None:
            finder = Finder(bank, tests, need, most, of)
            if len(self._waiting) < TUNING.most_waiting:
                self._waiting[key] = finder
        finder.update()
        return finder

    def look_up(self, bank: Bank, rows: Sequence[Row]) -> Iterator[tuple[Row, Part]]:
        if rows:
            tests = dict(enumerate(Among(set(column)) for column in zip(*rows, strict=True)))
            finder = Finder(bank, tests, Need.ALL, 1 if len(rows) == 1 else TUNING.most_looked_up)
            found = ((tuple(finder.values(each)), each.part) for each in finder.update())
            yield from (pair for pair in found if pair[0] in rows)

    def right(self, rows: Iterable[int]) -> dict[int, Test]:
        return {row: Among((self.outputs[row],)) for row in rows}

    def tried(self, part: Part) -> Part:
        """With the examples that it is right on."""
        built = part.build()
        return Part(part.cost, self.engine.right_on(self.banks.top.handle, built), lambda: built)

    def call(self, use: Use, arguments: Sequence[Part], mask: int | None = None) -> Part:
        step = self.banks.productions.step(use.production)
        assert step is not None
        cost, rows = use.cost + sum(p.cost for p in arguments), self.everywhere if mask is None else mask
        return Part(cost, rows, lambda: Derivation(step, tuple(argument.build() for argument in arguments)))

    def constant(self, value: Value, type_: Type) -> Part | None:
        """A value spelled out, if the grammar takes constants from the examples."""
        if (step := Constant(value, type_)) not in self._constants:
            cost = self.banks.productions.constant_cost(value, type_, self.banks.top.variables.count(type_))
            self._constants[step] = (
                None if cost is None else Part(cost, self.everywhere, partial(Derivation, step))
            )
        return self._constants[step]

    def constants(self, row: Sequence[Value], type_: Type) -> list[Part]:
        """Each value in a row as a constant, with the examples that have it."""
        masks: dict[Value, int] = defaultdict(int)
        for at, value in enumerate(row):
            masks[value] |= 1 << at
        return [part._replace(mask=masks[value]) for value in masks if (part := self.constant(value, type_))]


class Finder:
    """The entries of a bank that pass a test on each example, cheapest first. It keeps up as the bank grows.

    Of those that pass on the same examples with the same values, it keeps the first. It finds at `most` so
    many, `of` so many entries.
    """

    def __init__(
        self, bank: Bank, tests: Mapping[int, Test], need: Need, most: int = UNLIMITED, of: int = UNLIMITED
    ) -> None:
        self.found: list[Found] = []
        self._values: dict[tuple[int, int], list[Value]] = {}
        self._engine, self._bank, self._most, self._left = bank.engine, bank, most, of
        self._sieve, self._levels_seen = bank.engine.sieve(bank.handle, tests, need), 0

    def update(self) -> list[Found]:
        """Those that are new."""
        known, levels = len(self.found), self._bank.levels
        if len(levels) > self._levels_seen and self._left > 0 and known < self._most:
            costs = {id(levels[cost]): cost for cost in islice(levels, self._levels_seen, None)}
            groups, self._levels_seen = [levels[cost] for cost in costs.values()], len(levels)
            for group, position, mask in self._engine.sift(
                self._sieve, groups, self._most - known, self._left
            ):
                part = Part(costs[id(group)], mask, partial(self._engine.derivation, group, position))
                self.found.append(Found(part, group, position))
            self._left -= sum(map(len, groups))
        return self.found[known:]

    def values(self, found: Found) -> list[Value]:
        if (place := (id(found.group), found.position)) not in self._values:
            self._values[place] = self._engine.row(self._bank.handle, found.group, found.position)
        return self._values[place]
