"""Arithmetic that gives wanted numbers. Its constants and its rounding are solved for, not searched for."""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, islice, permutations
from math import ceil, floor, gcd, inf, lcm
from typing import NamedTuple

from synth.base.terms import Literal
from synth.base.types import list_of
from synth.domains.decimals.values import DECIMALS, places_of
from synth.domains.everyday.moments import moments_in
from synth.domains.everyday.parts import CALL_COST, DECIMAL, Part, Scope, distinct, once_a_scope, repriced
from synth.domains.everyday.paths import basics, numbers, of_type, paths
from synth.domains.everyday.pieces import labels_in
from synth.domains.numbers.values import INT
from synth.domains.strings.values import CHARACTER_CLASSES, STR

MOST_SOURCES, MOST_IN_A_TEXT, MOST_ANSWERS, LARGEST = 8, 4, 4, 10**30
MOST_BITS = 28  # of a constant: about seven digits
BITS_OF_STEPS = 14  # that scaling costs besides its constants
NO_NEED_TO_COMBINE, NO_NEED_OF_THREE = (
    16,
    45,
)  # the costs of a part that no sum of two, or of three, would beat
UNITS = ("day", "hour", "minute", "second", "year", "month", "week")
BASES = (60, 3600, 24, 86400, 12, 7, 100, 1000, 10, 1440)  # that a quantity is often counted in
SIZES = (1 << 10, 1 << 20, 1 << 30, 1 << 40, 3600, 86400)  # divisors that are likelier than their digits say
ROUNDINGS = {"roundTo": (-0.5, 0.5), "floorTo": (0, 1), "ceilTo": (-1, 0)}  # in steps, where the number was
OPERATORS: dict[str, Callable[[float, float], float]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "over": lambda a, b: a / b if b else inf,
    "larger": max,
    "lesser": min,
}
IN_INTEGERS = {"plus": "add", "minus": "sub", "times": "mul"}
Numbers = Sequence[Fraction]


@once_a_scope
def amounts_in(scope: Scope) -> Iterator[Part]:
    """Numbers, and those that are written in text."""
    yield from numbers(scope, basics(scope))
    for text in of_type(paths(scope), STR)[:6]:
        if not all(any(map(str.isdecimal, value)) for value in text.values):
            continue
        digits = scope.call("runs", list_of(STR), scope.call("digit", CHARACTER_CLASSES.type), text)
        digits.cost -= CALL_COST + 2  # of two that agree, it has the simpler meaning
        for label in labels_in(text)[: MOST_IN_A_TEXT * 2]:  # a label is a safer anchor than a position
            yield repriced(
                scope.call("numberIn", DECIMAL, ".", scope.call("labelled", STR, label, " ", text)), -11
            )
        for point in ".,":
            yield scope.call("numberIn", DECIMAL, point, text)
            found = scope.call("numbersIn", list_of(DECIMAL), point, text)
            for at in (*range(MOST_IN_A_TEXT), -1):
                yield repriced(scope.call("index", DECIMAL, at, found), (point == ",") + (at < 0))
        for at in range(MOST_IN_A_TEXT):
            yield scope.converted(scope.call("toInt", INT, scope.call("index", STR, at, digits)), DECIMAL)
        if len(set(map(len, digits.values))) > 1:
            yield scope.call("total", DECIMAL, scope.call("numbersIn", list_of(DECIMAL), ".", text))


@once_a_scope
def _spans(scope: Scope) -> Iterator[Part]:
    moments = moments_in(scope)[:3]
    for moment in moments:
        yield scope.call("toEpoch", DECIMAL, moment)
        yield scope.call(
            "between", DECIMAL, "second", scope.call("startOf", moment.type, 1, "day", moment), moment
        )
    for pair in permutations(moments, 2):
        yield from (scope.call("between", DECIMAL, unit, *pair) for unit in UNITS)


def simplest(low: Fraction, high: Fraction, near: Fraction) -> Fraction:
    """The number between two, ends included, that has fewest digits."""
    if low <= 0 <= high:
        return Fraction(0)
    step = Fraction(10) ** len(str(int(max(abs(low), abs(high)))))
    for _ in range(40):
        for each in (step, step / 2):
            if (first := ceil(low / each)) <= (last := floor(high / each)):
                return each * min(max(round(near / each), first), last)
        step /= 10
    return near


def _greatest_step(values: Numbers) -> Fraction:
    below = reduce(lcm, (value.denominator for value in values), 1)
    return Fraction(reduce(gcd, (int(value * below) for value in values), 0), below)


class _Wanted:
    def __init__(self, scope: Scope, values: Numbers, places: int | None) -> None:
        self.scope, self.values, self.floats = scope, list(values), list(map(float, values))
        shown = max(places_of(value) or 0 for value in values) if places is None else places
        self.unit = Fraction(1, 10**shown)
        whole = _greatest_step(values) or self.unit
        steps = (whole / parts for parts in (1, 2, 3, 4, 5, 10))
        self.steps = list(dict.fromkeys([*(s for s in steps if s % self.unit == 0), self.unit]))
        self.evidence = sum(min(DECIMALS.bits(value) - 2, 20) for value in set(values))  # in bits

    def may_be_a_line_of(self, floats: Sequence[float]) -> bool:
        """A quick test: a slope and an offset would bring these to within a rounding."""
        low, high = (extreme(range(len(floats)), key=floats.__getitem__) for extreme in (min, max))
        if not 0 < floats[high] - floats[low] < LARGEST:
            return False
        slope = (self.floats[high] - self.floats[low]) / (floats[high] - floats[low])
        slack = 1.01 * float(self.unit) + 1e-9 * max(map(abs, self.floats))
        pairs = zip(floats, self.floats, strict=True)
        return all(abs(self.floats[low] + slope * (x - floats[low]) - y) <= slack for x, y in pairs)

    def from_part(self, part: Part, is_a_source: bool) -> Iterator[Part]:
        """Constants that say as much as the numbers do would fit anything."""
        for scaled in self._scaled(part, is_a_source):
            if scaled.is_total and scaled.cost - part.cost < self.evidence + BITS_OF_STEPS:
                yield from self._rounded(scaled, is_a_source and scaled is part)
        if is_a_source:
            yield from self._digits(part)

    def _with(self, name: str, part: Part, number: Fraction) -> Part:
        if name == "plus" and number < 0:
            name, number = "minus", -number
        return self.scope.call(name, DECIMAL, part, self.scope.constant(number))

    def _scaled(self, part: Part, is_a_source: bool) -> Iterator[Part]:
        yield part
        if any(value < 0 for value in part.values):
            yield self.scope.call("magnitude", DECIMAL, part)
        pairs = list(zip(part.values, self.values, strict=True))
        for slack in (Fraction(0), self.unit / 2, self.unit):
            ends = [sorted(((y - slack) / x, (y + slack) / x)) for x, y in pairs if x]
            low, high = (
                max((end[0] for end in ends), default=Fraction(1)),
                min((end[1] for end in ends), default=Fraction(0)),
            )
            if low <= high and not low <= 0 <= high:
                factor = simplest(low, high, (low + high) / 2)
                divisor = simplest(1 / high, 1 / low, 2 / (low + high))
                # Of two that are as short, dividing by 100 reads better than multiplying by 0.01.
                ways = [("over", divisor), ("times", factor)][:: 1 if abs(factor) < 1 else -1]
                yield from (self._with(name, part, n) for name, n in ways if n != 1 and _is_short(n))
        for size in SIZES if is_a_source else ():
            if all(abs(x / size - y) <= self.unit for x, y in pairs):
                yield self.scope.call("over", DECIMAL, part, self.scope.constant(Fraction(size), 6))
        (x0, y0), (x1, y1) = min(pairs), max(pairs)
        if x0 == x1:
            if is_a_source and y0 != x0:
                yield self._with("plus", part, y0 - x0)
            return
        for slack in (Fraction(0), self.unit):
            slope = simplest(
                (y1 - y0 - slack) / (x1 - x0), (y1 - y0 + slack) / (x1 - x0), (y1 - y0) / (x1 - x0)
            )
            gaps = [y - slope * x for x, y in pairs]
            low, high = max(gaps) - slack / 2, min(gaps) + slack / 2
            if (
                slope
                and low <= high
                and _is_short(slope)
                and _is_short(offset := simplest(low, high, low))
                and offset
            ):
                if slope == -1:
                    yield self.scope.call("minus", DECIMAL, self.scope.constant(offset), part)
                yield self._with("plus", part if slope == 1 else self._with("times", part, slope), offset)
        # A slope such as 5/9 is no decimal, but its reciprocal is.
        if is_a_source and abs(y1 - y0) > self.unit:
            least, most = sorted((x1 - x0) / (y1 - y0 + slack) for slack in (-self.unit, self.unit))
            divisor = simplest(least, most, (x1 - x0) / (y1 - y0))
            gaps, slack = [y * divisor - x for x, y in pairs], abs(self.unit * divisor) / 2
            low, high = max(gaps) - slack, min(gaps) + slack
            if low <= high and _is_short(divisor) and (offset := simplest(low, high, (low + high) / 2)):
                yield self._with("over", self._with("plus", part, offset), divisor)

    def _rounded(self, part: Part, may_shift: bool) -> Iterator[Part]:
        gaps = [x - y for x, y in zip(part.values, self.values, strict=True)]
        if not any(gaps):
            yield part
            return
        for step in self.steps:
            for bits, (name, (least, most)) in enumerate(ROUNDINGS.items()):
                if least <= min(gaps) / step and max(gaps) / step <= most:
                    found = self.scope.call(name, DECIMAL, self.scope.constant(step), part)
                    yield from [repriced(found, bits)] * (found.values == self.values)
        spacing = _greatest_step([value - self.values[0] for value in self.values])
        for step in (
            spacing / parts for parts in (1, 2, 3, 4, 5) if may_shift and spacing % (parts * self.unit) == 0
        ):
            if step > self.unit and max(gaps) - min(gaps) < step:  # the far end of a bucket
                floored = self.scope.call("floorTo", DECIMAL, self.scope.constant(step), part)
                found = self._with("plus", floored, self.values[0] - floored.values[0])
                yield from [found] * (found.values == self.values)

    def _digits(self, part: Part) -> Iterator[Part]:
        """As a count of seconds has hours and minutes."""
        if self.unit < 1 or min(part.values) < 0:
            return
        for below in (1, *BASES):
            counts = [value // below for value in part.values]
            for base in (
                b for b in BASES if all(n % b == y for n, y in zip(counts, self.values, strict=True))
            ):
                whole = part if below == 1 else self._with("over", part, Fraction(below))
                if whole.values != counts:
                    whole = self.scope.call("floorTo", DECIMAL, self.scope.constant(Fraction(1), 1), whole)
                yield self._with("remainder", whole, Fraction(base))
            if counts == self.values and below > 1:
                yield self.scope.call(
                    "floorTo",
                    DECIMAL,
                    self.scope.constant(Fraction(1), 1),
                    self._with("over", part, Fraction(below)),
                )


def _is_short(number: Fraction) -> bool:
    return places_of(number) is not None and DECIMALS.bits(number) < MOST_BITS


class _Sum(NamedTuple):
    """Its values are floats, and its part is built only if it comes near."""

    floats: list[float]
    built: Callable[[], Part]


def _combined(scope: Scope, sources: Sequence[Part]) -> Iterator[list[_Sum]]:
    """Of two sources, and then of three."""

    def joined(name: str, one: _Sum, other: _Sum) -> _Sum:
        floats = list(map(OPERATORS[name], one.floats, other.floats))
        return _Sum(floats, lambda: scope.call(name, DECIMAL, one.built(), other.built()))

    def every_way(one: _Sum, other: _Sum, names: Sequence[str]) -> list[_Sum]:
        both = [joined(name, other, one) for name in ("minus", "over")]
        return [*(joined(name, one, other) for name in names), *both]

    def alone(part: Part) -> _Sum:
        return _Sum(list(map(float, part.values)), lambda: part)

    singles, dearer = list(map(alone, sources[:MOST_SOURCES])), sources[MOST_SOURCES : 8 * MOST_SOURCES]
    hundred, four = alone(scope.constant(Fraction(100))), list(OPERATORS)[:4]
    yield (pairs := [each for pair in combinations(singles, 2) for each in every_way(*pair, list(OPERATORS))])
    yield [each for dear in map(alone, dearer) for one in singles[:5] for each in every_way(dear, one, four)]
    shares = [joined("over", joined("times", *pair), hundred) for pair in combinations(singles, 2)]
    squares = [joined("times", each, each) for each in singles]
    few = (
        pairs if len(singles) <= 5 else [e for p in combinations(singles[:5], 2) for e in every_way(*p, four)]
    )
    yield [
        each
        for pair in (*shares, *few, *squares)
        for one in singles[:5]
        for each in every_way(one, pair, four)
    ]


def _weighted_sums(scope: Scope, sources: Sequence[Part], values: Numbers) -> Iterator[Part]:
    """Such as 60 times the hours, and the minutes. Some rows give the weights, and the others check them."""
    for parts in (
        each for count in (2, 3) for each in combinations(sources, count) if count + 2 <= len(values)
    ):
        rows = [list(row) for row in zip(*(part.values for part in parts), values, strict=True)]
        for at in range(len(parts)):  # Gauss and Jordan's elimination
            rows[at:] = sorted(rows[at:], key=lambda row: not row[at])
            pivot = rows[at] = [each / (rows[at][at] or 1) for each in rows[at]]
            rows = [r if r is pivot else [a - r[at] * b for a, b in zip(r, pivot, strict=True)] for r in rows]
        weights = [row[-1] for row in rows[: len(parts)]]
        if all(weights) and not any(row[-1] for row in rows[len(parts) :]):
            terms = [_times(scope, part, weight) for part, weight in zip(parts, weights, strict=True)]
            if all(terms):
                yield reduce(lambda a, b: scope.call("plus", DECIMAL, a, b), filter(None, terms))


def _times(scope: Scope, part: Part, weight: Fraction) -> Part | None:
    name, number = ("times", weight) if _is_short(weight) else ("over", 1 / weight)
    return (
        part
        if weight == 1
        else scope.call(name, DECIMAL, part, scope.constant(number))
        if _is_short(number)
        else None
    )


def arithmetic_for(
    scope: Scope, values: Numbers, places: int | None = None, more: Sequence[Part] = ()
) -> list[Part]:
    """The best few, cheapest first. `places` are those that were shown, and `more` are parts to build on."""
    if max(map(abs, values)) > LARGEST:
        return []
    wanted, outside = _Wanted(scope, values, places), scope.from_outside(amounts_in)
    given = distinct([*more, *amounts_in(scope), *outside])
    sources = [part for part in given if max(map(abs, part.values)) < LARGEST]
    plain = (*sources[: 4 * MOST_SOURCES], *_spans(scope))
    found = [each for part in plain for each in wanted.from_part(part, True)]
    best = min((part.cost for part in found), default=inf)
    for sums in _combined(scope, sources) if best > NO_NEED_TO_COMBINE else ():
        scope.request.tick()
        near = islice((each.built() for each in sums if wanted.may_be_a_line_of(each.floats)), 60)
        found += (each for part in near if part.is_total for each in wanted.from_part(part, False))
        if found and min(part.cost for part in found) < NO_NEED_OF_THREE:
            break
    if min((part.cost for part in found), default=inf) > 2 * NO_NEED_TO_COMBINE:
        found += _weighted_sums(scope, sources[:5], wanted.values)
    found.sort(key=lambda part: -part.cost)
    exact = {part.term: part for part in found if part.values == wanted.values}
    return sorted(exact.values(), key=lambda part: part.cost)[:MOST_ANSWERS]


def in_integers(scope: Scope, part: Part) -> Part | None:
    """The same in the ordinary primitives, which is shorter, if it has only those."""
    name, arguments = part.call
    if name == "fromInt":
        return arguments[0]
    if isinstance(part.term, Literal) and part.term.value.denominator == 1:
        return scope.constant(int(part.term.value))
    whole = [in_integers(scope, argument) for argument in arguments] if name in IN_INTEGERS else [None]
    return scope.call(IN_INTEGERS[name], INT, *whole) if all(whole) else None
