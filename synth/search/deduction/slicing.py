"""Slices that begin the wanted values. Start and extent are looked up one after the other, not in pairs."""

from collections.abc import Iterator, Mapping

from synth.base.rules import Slices
from synth.base.task import FAILED, Value
from synth.base.types import Type
from synth.kernel.steps import Among, Need, Sized
from synth.search.deduction.context import Context, Finder, Part, Use
from synth.search.tuning import TUNING

Row = list[Value]
Wanted = Mapping[int, Value]  # by row


def common_length(first: Value, second: Value) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))


def _runs(text: Value, wanted: Value) -> dict[int, int]:
    """Where the wanted value could start, and for how long the text would then agree."""
    return {at: common_length(text[at:], wanted) for at, item in enumerate(text) if item == wanted[0]}


def _is_regular(values: Row) -> bool:
    return len(set(map(len, values))) == 1 < len(set(values))


class Slicer:
    def __init__(self, context: Context) -> None:
        self.context, self.uses = context, list(context.uses(Slices))
        self._cheapest: dict[Type, tuple[Finder, list[tuple[Part, Row]]]] = {}

    def beginnings(self, wanted: Wanted) -> Iterator[tuple[Part, Row]]:
        """Slices with which each wanted value starts, and what they are on each row."""
        if all(wanted.values()):
            for use, rule in self.uses:
                for source in self._sources(use.production.parameters[rule.source], wanted):
                    yield from self._slices_of(source, use, rule, wanted)

    def _sources(self, type_: Type, wanted: Wanted) -> list[tuple[Part, Row]]:
        bank = self.context.bank(type_)
        if type_ not in self._cheapest:
            tests = [Sized(1)] * len(self.context.outputs)
            self._cheapest[type_] = Finder(bank, tests, Need.SOME, TUNING.sources_seen), []
        finder, sources = self._cheapest[type_]
        sources += ((found.part, finder.values(found)) for found in finder.update())
        usable = [
            (part, values)
            for part, values in sources
            if all(
                values[row] is not FAILED and len(values[row]) > 1 and value[0] in values[row]
                for row, value in wanted.items()
            )
        ]
        # Besides the cheapest, one whose length never varies: it has probably been put in a regular form.
        cheapest, others, first = usable[: TUNING.sources], usable[TUNING.sources :], next(iter(wanted))
        regular = [source for source in others if _is_regular([source[1][row] for row in wanted])]
        return [*cheapest, *sorted(regular, key=lambda source: -len(source[1][first]))[:1]]

    def _slices_of(
        self, source: tuple[Part, Row], use: Use, rule: Slices, wanted: Wanted
    ) -> Iterator[tuple[Part, Row]]:
        texts, parameters, mask = source[1], use.production.parameters, sum(1 << row for row in wanted)
        runs = {row: _runs(texts[row], value) for row, value in wanted.items()}
        longest = {row: [at for at in run if run[at] == max(run.values())] for row, run in runs.items()}
        starts: list[tuple[Part, dict[int, int]]] = []
        for places in (longest, runs):
            names = {r: {n: at for at in places[r] for n in rule.starts(at, len(texts[r]))} for r in wanted}
            found = self._look_up(parameters[rule.start], names, TUNING.starts)
            starts += [(part, at) for part, at in found if all(at != known for _, known in starts)]
        for start, at in starts:
            for slack in (0, 2):  # the source may by chance agree for longer than the piece goes
                names = {}
                for r in wanted:
                    stops = range(at[r] + max(1, runs[r][at[r]] - slack), at[r] + runs[r][at[r]] + 1)
                    names[r] = {n: end for end in stops for n in rule.extents(at[r], end, len(texts[r]))}
                for extent, stop in self._look_up(parameters[rule.extent], names, TUNING.extents):
                    by_position = {rule.source: source[0], rule.start: start, rule.extent: extent}
                    values = [text[at[r] : stop[r]] if r in wanted else None for r, text in enumerate(texts)]
                    yield self.context.call(use, [by_position[n] for n in range(3)], mask), values

    def _look_up(
        self, type_: Type, meanings: Mapping[int, Mapping[int, int]], most: int
    ) -> list[tuple[Part, dict[int, int]]]:
        """Entries whose value on each row is one of that row's names, with the positions that they name."""
        tests = [Among(meanings[r]) if r in meanings else None for r in range(len(self.context.outputs))]
        finder = Finder(self.context.bank(type_), tests, Need.ALL, 4 * most, TUNING.positions_seen)
        distinct: dict[tuple[int, ...], Part] = {}
        for found in finder.update():
            values = finder.values(found)
            distinct.setdefault(tuple(meanings[row][values[row]] for row in meanings), found.part)
        return [(part, dict(zip(meanings, places, strict=True))) for places, part in distinct.items()][:most]
