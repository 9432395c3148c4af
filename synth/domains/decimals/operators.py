"""Exact arithmetic, and numbers in text. Only deduction uses these."""

import re
from fractions import Fraction
from math import ceil, floor

from synth.base.domain import Domain, deduced
from synth.base.task import Failure
from synth.domains.decimals.values import DECIMALS


def divided(number: Fraction, divisor: Fraction) -> Fraction:
    if divisor == 0:
        raise Failure("it divides by zero")
    return number / divisor


def round_to(step: Fraction, number: Fraction) -> Fraction:
    """A half goes away from zero, as in a spreadsheet."""
    steps = floor(abs(divided(number, step)) + Fraction(1, 2))
    return abs(step) * steps * (-1 if number < 0 else 1)


def to_whole(number: Fraction) -> int:
    if number.denominator != 1:
        raise Failure("a whole number was needed")
    return number.numerator


def some(numbers: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    if not numbers:
        raise Failure("there is no number")
    return numbers


def median(numbers: tuple[Fraction, ...]) -> Fraction:
    in_order = sorted(some(numbers))
    return (in_order[len(numbers) // 2] + in_order[(len(numbers) - 1) // 2]) / 2


def numbers_in(point: str, text: str) -> tuple[Fraction, ...]:
    """A minus counts unless it joins two words, and may stand before a currency."""
    between = "[,'\u2019\xa0\u202f]" if point == "." else "[. '\u2019\xa0\u202f]"
    whole = f"[0-9]{{1,3}}(?:{between}[0-9]{{3}})+(?![0-9])|[0-9]+"
    sign = "(?<![\\w)])([-\u2010-\u2013\u2212\uff0d])[$\xa3\u20ac\xa5]?"
    rest = f"(?:{re.escape(point)}([0-9]+))?([eE][-+]?0*[0-9]{{1,2}}(?!\\w))?"
    found = re.findall(f"(?:{sign})?({whole}|(?<!\\w)(?={re.escape(point)}[0-9])){rest}", text)
    if any(len(digits + places) > 1000 for _, digits, places, _ in found):
        raise Failure("a number has more than 1,000 digits")
    return tuple(
        Fraction(f"{'-' * bool(minus)}0{re.sub(between, '', digits)}.{places}0{exponent}")
        for minus, digits, places, exponent in found
    )


def number_in(point: str, text: str) -> Fraction:
    numbers = numbers_in(point, text)
    if len(numbers) != 1:
        raise Failure(f"`{text[:40]}` is not one number")
    is_owed = re.fullmatch(r"\s*(\(.*\)|[^-]*[0-9] ?-|- [^-]*)\s*", text)  # as accounts have it
    return -abs(numbers[0]) if is_owed else numbers[0]


def format_number(pattern: str, number: Fraction) -> str:
    """As in a spreadsheet: `0` is always shown, and `#` only if need be, as in `$#,##0.00`."""
    parts = re.fullmatch(r"(\+?)([^#0]*)(?:#([^#0])##)?(0+)(?:([.,])(0*)(#*))?", pattern)
    if parts is None:
        raise Failure(f"`{pattern[:40]}` is not a pattern such as #,##0.00")
    plus, currency, between, zeros, point, fixed, optional = parts.groups("")
    places = len(fixed + optional)
    digits = str(int(abs(round_to(Fraction(1), number * 10**places)))).zfill(len(zeros) + places)
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    fraction = fraction.rstrip("0").ljust(len(fixed), "0")
    whole = re.sub(r"(?<=.)(?=(...)+$)", lambda _: between, whole)
    sign = "-" if number < 0 and digits.strip("0") else plus
    return f"{sign}{currency}{whole}{point if fraction else ''}{fraction}"


BINARY, OF_A_LIST = "exactNumber -> exactNumber -> exactNumber", "list[exactNumber] -> exactNumber"
PRIMITIVES = [
    deduced("plus", BINARY, lambda a, b: a + b),
    deduced("minus", BINARY, lambda a, b: a - b),
    deduced("times", BINARY, lambda a, b: a * b),
    deduced("over", BINARY, divided),
    deduced("remainder", BINARY, lambda a, b: a - b * floor(divided(a, b))),
    deduced("lesser", BINARY, min),
    deduced("larger", BINARY, max),
    deduced("magnitude", "exactNumber -> exactNumber", abs),
    deduced("roundTo", BINARY, round_to),
    deduced("floorTo", BINARY, lambda step, x: step * floor(divided(x, step))),
    deduced("ceilTo", BINARY, lambda step, x: step * ceil(divided(x, step))),
    deduced("total", OF_A_LIST, lambda xs: sum(xs, Fraction(0))),
    deduced("mean", OF_A_LIST, lambda xs: sum(some(xs)) / len(xs)),
    deduced("median", OF_A_LIST, median),
    deduced("lowest", OF_A_LIST, lambda xs: min(some(xs))),
    deduced("highest", OF_A_LIST, lambda xs: max(some(xs))),
    deduced("fromInt", "int -> exactNumber", Fraction),
    deduced("toWhole", "exactNumber -> int", to_whole),
    deduced("numberIn", "str -> str -> exactNumber", number_in),
    deduced("numbersIn", "str -> str -> list[exactNumber]", numbers_in),
    deduced("formatNumber", "str -> exactNumber -> str", format_number),
]
DECIMAL_NUMBERS = Domain("decimals", PRIMITIVES, [DECIMALS])
