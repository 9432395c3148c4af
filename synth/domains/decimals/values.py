"""Decimal numbers. A value is a Fraction, so that no step rounds unless the program says so."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import log2
from random import Random
from typing import Any

from synth.base.reader import describe
from synth.base.values import BuiltInType, Column, Context, Names
from synth.base.written import Written

NUMERAL = re.compile(r"[-+]?([0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})([eE][-+]?0*[0-9]{1,3})?")


def places_of(number: Fraction) -> int | None:
    """How many decimal places it has, unless they go on for ever."""
    twos, rest, fives = (number.denominator & -number.denominator).bit_length() - 1, number.denominator, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 << twos else None


def from_json_number(number: Any) -> Fraction:
    return Fraction(str(number))


def to_json_number(number: Fraction) -> int | float:
    return number.numerator if number.denominator == 1 else float(number)


def with_every_digit(number: Fraction) -> int | float | Decimal:
    """A Decimal only where a float would lose some."""
    if number.denominator == 1 or ((places := places_of(number)) is None and abs(number) < 10**300):
        return to_json_number(number)
    exact = Decimal(f"{round(number * 10 ** (places or 0))}e-{places or 0}")
    return float(exact) if Decimal(repr(float(exact))) == exact else exact


class Decimals(BuiltInType):
    holds, variable_names, noun, grammar = Fraction, "xyzw", "a number", "data"

    def parse(self, written: Written, context: Context) -> Fraction:
        if type(written.value) is int:
            return Fraction(written.value)
        if not NUMERAL.fullmatch(written.text or ""):
            raise context.reader.error(f"expected a number, and found {describe(written)}", written)
        return Fraction(written.text or "")

    def recognises(self, column: Column) -> bool:
        """Integers may stand beside them, unless they are spelled as codes."""
        plain = (type(w.value) is float or (type(w.value) is int and w.text == str(w.value)) for w in column)
        return all(plain) and any(type(written.value) is float for written in column)

    def to_json(self, value: Fraction, names: Names, is_input: bool = False) -> Any:
        return with_every_digit(value)

    def show(self, value: Fraction, names: Names = ()) -> str:
        """It always has a point, which tells it from an integer."""
        return f"{value}.0" if value.denominator == 1 else f"{Decimal(str(with_every_digit(value))):f}"

    def render(self, value: Fraction, names: Names, format_: str = "text", separator: str = "\n") -> str:
        return self.show(value).removesuffix(".0")

    def digest(self, value: Fraction) -> str:
        return str(value)

    def bits(self, value: Fraction) -> float:
        digits = self.show(abs(value)).replace(".", "").strip("0")
        return (value < 0) + 3 + log2(10) * len(digits)

    def annotation(self, is_input: bool) -> str:
        return "float"

    def conversions(self, is_input: bool) -> Sequence[Callable[..., Any]]:
        return [from_json_number if is_input else to_json_number]

    def spelled(self, value: Fraction) -> Any:
        return partial(Fraction, self.render(value, ()))

    def take_back(self, given: Any) -> Fraction:
        return Fraction(str(given) if type(given) is float else given)

    def mutated(self, value: Fraction, other: Fraction, chance: Random) -> Fraction:
        last_place = Fraction(1, 10 ** (places_of(value) or 0))
        return chance.choice([value + last_place * chance.randint(-60, 60)] * 3 + [value * 3, -value, other])

    def traits(self, value: Fraction) -> frozenset[str]:
        return frozenset(["a minus sign"] * (value < 0))


DECIMALS = Decimals("exactNumber")
