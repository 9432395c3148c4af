"""What every kind of deduction works with: the banks of one pass, and parts of programs taken from them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from synth.base.task import Value
from synth.base.types import Type
from synth.kernel.steps import UNLIMITED, Constant, Derivation, Need, Test
from synth.search.banks import Banks
from synth.search.engine import Group
from synth.search.levels import Bank
from synth.search.productions import Production
from synth.search.tuning import TUNING

SomeRule = TypeVar("SomeRule")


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


class Context:
    def __init__(self, banks: Banks) -> None:
        self.banks, self.engine, self.goal, self.type = banks, banks.engine, banks.goal, banks.output_type
        self.outputs, self.tick = [example.output for example in banks.examples], partial(banks.tick, 0)
        self.everywhere = (1 << len(self.outputs)) - 1

    def uses(self, kind: type[SomeRule], type_: Type | None = None) -> Iterator[tuple[Use, SomeRule]]:
        """The productions of a type, by default the goal's, that have a rule of this kind."""
        productions, type_ = self.banks.productions, type_ or self.type
        prices = productions.prices(type_, self.banks.top.variables.count(type_))
        for production, cost in prices.productions:
            for rule in productions.rules(production):
                if isinstance(rule, kind) and productions.step(production) is not None:
                    yield Use(production, cost), rule

    def bank(self, type_: Type) -> Bank:
        """The bank of a type, built nearly as far as the goal's, whether or not any candidate needs that."""
        bank = self.banks.top.values(type_)
        bank.build_to(self.goal.built - TUNING.lag)
        return bank

    def call(self, use: Use, arguments: Sequence[Part], mask: int | None = None) -> Part:
        step = self.banks.productions.step(use.production)
        assert step is not None
        cost, rows = use.cost + sum(p.cost for p in arguments), self.everywhere if mask is None else mask
        return Part(cost, rows, lambda: Derivation(step, tuple(argument.build() for argument in arguments)))

    def constant(self, value: Value, type_: Type) -> Part | None:
        """A value spelled out, if the grammar takes constants from the examples."""
        cost = self.banks.productions.constant_cost(value, type_, self.banks.top.variables.count(type_))
        build = partial(Derivation, Constant(value, type_))
        return None if cost is None else Part(cost, self.everywhere, build)

    def constants(self, row: Sequence[Value], type_: Type) -> list[Part]:
        """Each value in a row as a constant, with the examples that have it."""
        masks = {value: sum((value == other) << at for at, other in enumerate(row)) for value in row}
        return [part._replace(mask=masks[value]) for value in masks if (part := self.constant(value, type_))]

    def rows(self, mask: int) -> list[int]:
        return [row for row in range(len(self.outputs)) if mask >> row & 1]


class Finder:
    """The entries of a bank that pass a test on each example, cheapest first. It keeps up as the bank grows.

    Of those that pass on the same examples with the same values, it keeps the first. It finds at `most` so
    many, `of` so many entries.
    """

    def __init__(self, bank: Bank, tests: Sequence[Test], need: Need, most: int, of: int = UNLIMITED) -> None:
        self.found: list[Found] = []
        self._engine, self._bank, self._most, self._left = bank.engine, bank, most, of
        self._sieve, self._levels_seen = bank.engine.sieve(bank.handle, tests, need), 0

    def update(self) -> list[Found]:
        """Those that are new."""
        known = len(self.found)
        for cost, group in list(self._bank.levels.items())[self._levels_seen :]:
            room = self._most - len(self.found)
            for position, mask in self._engine.sift(self._sieve, group, room, self._left):
                part = Part(cost, mask, partial(self._engine.derivation, group, position))
                self.found.append(Found(part, group, position))
            self._left = max(0, self._left - len(group))
            self._levels_seen += 1
        return self.found[known:]

    def values(self, found: Found) -> list[Value]:
        return self._engine.row(self._bank.handle, found.group, found.position)
