"""Slices that begin the wanted values. Start and extent are looked up one after the other, not in pairs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from heapq import nlargest
from itertools import islice
from operator import and_
from typing import NamedTuple

from synth.base.bits import set_bits
from synth.base.rules import Commutes, Slices, Undoes
from synth.base.task import FAILED, Value
from synth.base.types import Type
from synth.kernel.steps import UNLIMITED, Among, Need, Sized, Test
from synth.search.deduction.context import DeductionContext, Finder, Part, Use
from synth.search.tuning import TUNING

Values = Sequence[Value]  # one for each example
Wanted = Mapping[int, Value]  # by row. With Need.FIRST, only the first has to be met
Entry = tuple[Part, Values]


def common_length(first: Value, second: Value, start: int = 0) -> int:
    """Of the second's beginning, and the first from `start` on."""
    length, most = 0, min(len(first) - start, len(second))
    while length < most and first[start + length] == second[length]:
        length += 1
    return length


def _runs(text: Value, wanted: Value) -> dict[int, int]:
    """Where the wanted value could start, and for how long the text would then agree."""
    first = wanted[0]
    return {at: common_length(text, wanted, at) for at, item in enumerate(text) if item == first}


class _Sources:
    """Values to cut slices from, cheapest first."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._with_item = defaultdict[tuple[int, Value], int](int)  # by row and item, a bit for each entry
        self._regular = 0

    def add(self, part: Part, values: Values) -> None:
        bit = 1 << len(self.entries)
        self.entries.append((part, values))
        for row, value in enumerate(values):
            for item in value if value is not FAILED and len(value) > 1 else ():
                self._with_item[row, item] |= bit
        if FAILED not in values and len(set(map(len, values))) == 1 < len(set(values)):
            self._regular |= bit

    def holding(self, wanted: Wanted, most: int) -> tuple[list[Entry], list[Entry]]:
        """Of those that hold each wanted value's first item: the cheapest, and the rest of one length."""
        usable = reduce(and_, (self._with_item[row, value[0]] for row, value in wanted.items()))
        cheapest = list(islice(set_bits(usable), most))
        regular = [at for at in set_bits(usable & self._regular) if at not in cheapest]
        return [self.entries[at] for at in cheapest], [self.entries[at] for at in regular]


class _Waiting(NamedTuple):
    """The slices for some wanted values. They stand until one of the look-ups behind them finds more."""

    slices: list[Entry]
    look_ups: list[tuple[Type, Finder, int]]  # with how many each had found


class Slicer:
    def __init__(self, context: DeductionContext) -> None:
        self.context, self.uses = context, list(context.uses(Slices))
        self._cheapest: dict[Type, tuple[Finder, _Sources]] = {}
        self._waiting: dict[object, _Waiting] = {}
        self._look_ups: list[tuple[Type, Finder, int]] = []
        self._runs = lru_cache(1 << 12)(_runs)

    def beginnings(self, wanted: Wanted, need: Need) -> list[Entry]:
        """Slices with which the wanted values start, and what they are on each row of their masks."""
        waiting = self._waiting.pop(key := (need, *wanted.items()), None)
        if waiting is None or any(self._has_found_more(*look_up) for look_up in waiting.look_ups):
            self._look_ups = []
            waiting = _Waiting(list(self._slices(wanted, need)), self._look_ups)
        if len(self._waiting) < TUNING.most_waiting:
            self._waiting[key] = waiting
        return waiting.slices

    def _has_found_more(self, type_: Type, finder: Finder, found: int) -> bool:
        self.context.bank(type_)
        finder.update()
        return len(finder.found) > found

    def _slices(self, wanted: Wanted, need: Need) -> Iterator[Entry]:
        for use, rule in self.uses:
            for source, texts in self._sources(use.production.parameters[rule.source], wanted, need):
                runs = {
                    r: run
                    for r in wanted
                    if texts[r] is not FAILED and (run := self._runs(texts[r], wanted[r]))
                }
                for start, named, at in self._starts(use, rule, texts, runs, need):
                    for extent, stops in self._extents(use, rule, texts, runs, (start, named), at, need):
                        by_position = {rule.source: source, rule.start: start, rule.extent: extent}
                        values = [
                            text[at[r] : stops[r]] if r in stops else None for r, text in enumerate(texts)
                        ]
                        yield self.context.call(use, [by_position[n] for n in range(3)], extent.mask), values

    def _sources(self, type_: Type, wanted: Wanted, need: Need) -> list[Entry]:
        bank, first = self.context.bank(type_), next(iter(wanted))
        if type_ not in self._cheapest:
            tests = dict.fromkeys(range(len(self.context.outputs)), Sized(1))
            self._cheapest[type_] = Finder(bank, tests, Need.SOME, TUNING.sources_seen), _Sources()
        finder, sources = self._cheapest[type_]
        finder.update()
        for found in finder.found[len(sources.entries) :]:
            sources.add(found.part, finder.values(found))
        self._look_ups.append((type_, finder, len(finder.found)))
        if need is Need.FIRST:
            return sources.holding({first: wanted[first]}, 1)[0]
        # Besides the cheapest, one whose length never varies: it has probably been put in a regular form.
        cheapest, regular = sources.holding(wanted, TUNING.sources)
        return [*cheapest, *sorted(regular, key=lambda source: -len(source[1][first]))[:1]]

    def _starts(
        self, use: Use, rule: Slices, texts: Values, runs: Mapping[int, Mapping[int, int]], need: Need
    ) -> list[tuple[Part, Values, dict[int, int]]]:
        """Each with its values, and the positions that they name."""
        most = {row: max(run.values()) for row, run in runs.items()}
        longest = {row: [at for at in run if run[at] == most[row]] for row, run in runs.items()}
        starts: list[tuple[Part, Values, dict[int, int]]] = []
        for places in (longest, runs):
            names = {r: {n: at for at in places[r] for n in rule.starts(at, len(texts[r]))} for r in runs}
            for part, values in self._look_up(use.production.parameters[rule.start], names, need):
                at = {row: names[row][values[row]] for row in names if part.mask >> row & 1}
                if all(at != known for _, _, known in starts):
                    starts.append((part, values, at))
            if starts and need is Need.FIRST:
                break
        return starts

    def _extents(
        self,
        use: Use,
        rule: Slices,
        texts: Values,
        runs: Mapping[int, Mapping[int, int]],
        start: Entry,
        at: Mapping[int, int],
        need: Need,
    ) -> Iterator[tuple[Part, dict[int, int]]]:
        """Each with the positions that it stops at."""
        type_ = use.production.parameters[rule.extent]
        for slack in (0, 2):  # the source may by chance agree for longer than the piece goes
            names: dict[int, dict[int, int]] = {}
            for row, begin in at.items():
                run, length = runs[row][begin], len(texts[row])
                stops = range(begin + max(1, run - slack), begin + run + 1)
                names[row] = {n: stop for stop in stops for n in rule.extents(begin, stop, length)}
            for part, values in (direct := self._look_up(type_, names, need)):
                yield part, {row: names[row][values[row]] for row in at if part.mask >> row & 1}
            if rule.is_count and not any(part.mask.bit_count() == len(at) for part, _ in direct):
                yield from self._differences(type_, names, start, need)

    def _differences(
        self, type_: Type, counts: Mapping[int, Mapping[int, int]], start: Entry, need: Need
    ) -> Iterator[tuple[Part, dict[int, int]]]:
        """Counts as some position less the start, which as a whole would be too dear for the banks."""
        productions, (part, named) = self.context.banks.productions, start
        for use, rule in self.context.uses(Undoes, type_):
            if (
                rule.known
                and use.production.parameters[1] == type_
                and Commutes() not in productions.rules(use.production)
            ):
                plus = productions.inverse(use.production, rule).function
                names = {
                    r: {plus(n, named[r]): stop for n, stop in islice(counts[r].items(), 4)} for r in counts
                }
                for end, values in self._look_up(use.production.parameters[0], names, need):
                    stops = {row: names[row][values[row]] for row in names if end.mask >> row & 1}
                    yield self.context.call(use, [end, part], end.mask), stops

    def _look_up(self, type_: Type, names: Mapping[int, Mapping[int, int]], need: Need) -> list[Entry]:
        """A few entries whose value on each row is one of that row's names, for different places."""
        tests: dict[int, Test] = {row: Among(frozenset(names[row])) for row in names}
        most = 4 * TUNING.positions if need is Need.ALL else UNLIMITED
        of = TUNING.positions_seen[need is Need.FIRST]
        finder = self.context.waiting(self.context.bank(type_), tests, need, most, of)
        found = finder.found
        self._look_ups.append((type_, finder, len(found)))
        if need is Need.FIRST:
            found = nlargest(
                2, found, key=lambda f: TUNING.bits_a_row * f.part.mask.bit_count() - f.part.cost
            )
            return [(each.part, finder.values(each)) for each in found]
        distinct: dict[tuple[int, ...], Entry] = {}
        for each in found:
            values = finder.values(each)
            distinct.setdefault(tuple([names[row][values[row]] for row in names]), (each.part, values))
        return list(distinct.values())[: TUNING.positions]
