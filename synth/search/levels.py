"""A bank: programs of one type in one scope, in levels by cost.

A bank is built only as far as some dearer candidate needs it. Candidates have one order: by cost,
then by source, then by children.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import log2
from typing import NamedTuple

from synth.search.engine import Engine, Group, Handle


class Levels:
    def __init__(self) -> None:
        self.levels: dict[int, Group] = {}  # only those that have entries, cheapest first
        self.built = -1
        self.cheapest: int | None = None

    def build_to(self, cost: int) -> None:
        while self.built < cost:
            if group := self._next_level(self.built + 1):
                self.levels[self.built + 1] = group
                if self.cheapest is None:
                    self.cheapest = self.built + 1
            self.built += 1

    def floor(self, most: int) -> int | None:
        """The cost of the cheapest entry, if it is at most `most`."""
        while self.cheapest is None and self.built < most:
            self.build_to(self.built + 1)
        return self.cheapest if self.cheapest is not None and self.cheapest <= most else None

    def horizon(self) -> int:
        """The cost past which it gains nothing, unless those that it draws on do."""
        raise NotImplementedError

    def _next_level(self, cost: int) -> Group | None:
        raise NotImplementedError


class Source(NamedTuple):
    """One way to make a bank's candidates."""

    cost: int
    operation: Handle
    # Asked for when first needed. None: they cannot be had.
    arguments: Callable[[], Sequence[Levels] | None] = tuple
    commutes: bool = False


class Bank(Levels):
    def __init__(self, engine: Engine, handle: Handle, sources: Callable[[], list[Source]]) -> None:
        super().__init__()
        self.engine, self.handle = engine, handle
        self.first_compound: int | None = None
        self._make_sources = sources
        self._waiting: list[Source] = []
        self._active: list[tuple[Source, Sequence[Levels]]] = []

    def _next_level(self, cost: int) -> Group:
        if cost == 0:
            self._waiting = sorted(self._make_sources(), key=lambda source: source.cost)
        while self._waiting and self._waiting[0].cost <= cost:
            source = self._waiting.pop(0)
            if (arguments := source.arguments()) is not None:
                self._active.append((source, arguments))
        for source, arguments in self._active:
            splits = _splits(arguments, cost - source.cost)
            if source.commutes and arguments[0] is arguments[1]:
                splits = splits[: (len(splits) + 1) // 2]  # the rest are these, swapped
            for groups in splits:
                before = self.engine.entries
                self.engine.grow(self.handle, source.operation, groups)
                if self.first_compound is None and groups and self.engine.entries > before:
                    self.first_compound = cost
        return self.engine.seal(self.handle)

    def horizon(self) -> int:
        dearest = [
            source.cost + sum(max(a.levels, default=0) for a in arguments)
            for source, arguments in self._active
        ]
        return max([0, *dearest, *(source.cost for source in self._waiting)])


class Compounds(Levels):
    """A bank without its cheapest levels, which hold only leaves: no `let` would name one of those."""

    def __init__(self, bank: Bank) -> None:
        super().__init__()
        self.bank = bank

    def _next_level(self, cost: int) -> Group | None:
        self.bank.build_to(cost)
        return None if cost < (self.bank.first_compound or cost + 1) else self.bank.levels.get(cost)

    def horizon(self) -> int:
        return max(self.bank.levels, default=0)


class Paced(Levels):
    """A bank of function bodies, with its levels held back so that it doubles at most once in `pace` costs.

    Bodies have more variables than the task's own programs and cannot be pruned, so at their true cost
    they would take all the time.
    """

    def __init__(self, bank: Bank, pace: float) -> None:
        super().__init__()
        self.bank, self.pace = bank, pace
        self._released = -1
        self._count = 0

    def _next_level(self, cost: int) -> Group | None:
        while self._released < cost and self.pace * log2(1 + self._count) <= cost:
            self._released += 1
            self.bank.build_to(self._released)
            if group := self.bank.levels.get(self._released):
                self._count += len(group)
                return group
        return None

    def horizon(self) -> int:
        return self.built + 1 if self._released < max(self.bank.levels, default=0) else 0


def _splits(arguments: Sequence[Levels], budget: int) -> list[tuple[Group, ...]]:
    """Each way to take one level from each argument so that their costs add up to `budget`."""
    if not arguments:
        return [] if budget else [()]
    # An easy task spends a tenth of its time here, so a call that would do nothing is not made.
    floors, spare = [], budget
    for argument in arguments:
        floor = argument.floor(spare) if argument.cheapest is None else argument.cheapest
        if floor is None or floor > spare:
            return []
        floors.append(floor)
        spare -= floor
    for argument, floor in zip(arguments, floors, strict=True):
        if argument.built < floor + spare:
            argument.build_to(floor + spare)

    begun: list[tuple[tuple[Group, ...], int]] = [((), spare)]
    for argument, floor in zip(arguments[:-1], floors, strict=False):
        begun = [
            ((*groups, group), left - (cost - floor))
            for groups, left in begun
            for cost, group in argument.levels.items()
            if cost - floor <= left
        ]
    last, floor = arguments[-1].levels, floors[-1]
    return [(*groups, last[floor + left]) for groups, left in begun if floor + left in last]
