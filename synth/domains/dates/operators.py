"""Shifting, rounding and writing moments. Only deduction uses these."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import floor
from typing import Any

from synth.base.domain import Domain, deduced
from synth.base.task import Failure
from synth.base.terms import Literal, Term, names, replace_leaves
from synth.base.values import BuiltInType, Names
from synth.domains.dates.reading import (
    MONTHS,
    UNKNOWN_ZONE,
    has_a_date,
    has_a_year,
    parse_date,
    read_date,
    read_time,
)

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
OTHER_ORDER = {"mdy": "dmy", "dmy": "mdy"}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
FIELDS: dict[str, Callable[[datetime], str]] = {
    "Y": lambda t: f"{t.year:04}",
    "y": lambda t: f"{t.year % 100:02}",
    "m": lambda t: f"{t.month:02}",
    "d": lambda t: f"{t.day:02}",
    "B": lambda t: MONTHS[t.month - 1],
    "b": lambda t: MONTHS[t.month - 1][:3],
    "A": lambda t: DAYS[t.weekday()],
    "a": lambda t: DAYS[t.weekday()][:3],
    "H": lambda t: f"{t.hour:02}",
    "I": lambda t: f"{t.hour % 12 or 12:02}",
    "M": lambda t: f"{t.minute:02}",
    "S": lambda t: f"{t.second:02}",
    "L": lambda t: f"{t.microsecond // 1000:03}",
    "p": lambda t: "AM" if t.hour < 12 else "PM",
    "P": lambda t: "am" if t.hour < 12 else "pm",
    "j": lambda t: f"{t.timetuple().tm_yday:03}",
    "V": lambda t: f"{t.isocalendar().week:02}",
    "G": lambda t: f"{t.isocalendar().year:04}",
    "u": lambda t: str(t.isoweekday()),
    "q": lambda t: str((t.month + 2) // 3),
    "o": lambda t: {1: "st", 2: "nd", 3: "rd"}.get(t.day % 10 if t.day // 10 != 1 else 0, "th"),
    "%": lambda t: "%",
}


def knows(letter: str, moment: datetime) -> bool:
    return has_a_year(moment) or letter in "HIMSLpP%" or (has_a_date(moment) and letter in "mdBbqo")


def format_date(pattern: str, moment: datetime) -> str:
    """As strftime does, on any system. `%-d` has no leading zero, and `%^b` is in capitals."""

    def field(found: re.Match[str]) -> str:
        if found[2] not in FIELDS:
            raise Failure(f"`{found[0]}` is no field of a date")
        if not knows(found[2], moment):
            raise Failure(
                f"the text gave no {'year' if has_a_date(moment) else 'date'}, which `{found[0]}` needs"
            )
        text = FIELDS[found[2]](moment)
        return text.lstrip("0") or "0" if found[1] == "-" else text.upper() if found[1] else text

    return re.sub(r"%([-^]?)(.)", field, pattern)


def shifted(count: int, unit: str, moment: datetime) -> datetime:
    """A day that the new month lacks becomes its last."""
    try:
        if unit in SECONDS:
            return moment + timedelta(seconds=count * SECONDS[unit])
        year, month = divmod(12 * moment.year + moment.month - 1 + count * MONTHS_IN[unit], 12)
        first = moment.replace(year=year, month=month + 1, day=1)
        last = 31 if month == 11 else (first.replace(month=month + 2) - first).days
        return first.replace(day=min(moment.day, last))
    except (KeyError, OverflowError, ValueError):
        raise Failure(f"there is no date {count} of `{unit[:20]}` from {moment.date()}") from None


def start_of(count: int, unit: str, moment: datetime) -> datetime:
    """Of its stretch of so many units. A week starts on Monday."""
    if count < 1 or unit not in SECONDS | MONTHS_IN:
        raise Failure(f"{count} of `{unit[:20]}` is no stretch of time")
    if unit in MONTHS_IN:
        first = start_of(1, "day", moment).replace(day=1)
        return shifted(-((12 * moment.year + moment.month - 1) % (count * MONTHS_IN[unit])), "month", first)
    since = moment - datetime(1, 1, 1, tzinfo=moment.tzinfo)
    return moment - since % timedelta(seconds=min(count * SECONDS[unit], 10**12))


def nearest(count: int, unit: str, moment: datetime) -> datetime:
    before = start_of(count, unit, moment)
    after = shifted(count, unit, before)
    return before if moment - before < after - moment else after


def between(unit: str, start: datetime, end: datetime) -> Fraction:
    """Months and years count only when they are whole, as in an age."""
    if len({(has_a_year(t), has_a_date(t), t.tzname() == UNKNOWN_ZONE) for t in (start, end)}) > 1:
        raise Failure("a time lacks a year or a date, or its zone is only named, as EST is")
    if end < start:
        return -between(unit, end, start)
    if unit in SECONDS:
        return Fraction((end - start) // timedelta(microseconds=1), 10**6 * SECONDS[unit])
    if unit not in MONTHS_IN:
        raise Failure(f"`{unit[:20]}` is no unit of time")
    months = 12 * (end.year - start.year) + end.month - start.month - (end.day < start.day)
    return Fraction(months // MONTHS_IN[unit])


def from_epoch(seconds: Fraction) -> datetime:
    return shifted(floor(seconds), "second", EPOCH) + timedelta(microseconds=floor(seconds % 1 * 10**6))


def in_the_other_order(program: Term) -> Term:
    """It reads the month first where the program reads the day first, and the other way round."""

    def swapped(leaf: Term, _: int) -> Term:
        if isinstance(leaf, Literal) and leaf.value in OTHER_ORDER:
            return Literal(OTHER_ORDER[leaf.value], leaf.type)
        return leaf

    return replace_leaves(program, swapped) if "readDate" in names(program) else program


class Moments(BuiltInType):
    """Only programs make them, from text. One with no offset is in UTC."""

    holds, variable_names, is_spellable, is_readable = datetime, ("t", "when"), False, False

    def to_json(self, value: datetime, names: Names, is_input: bool = False) -> Any:
        return value.isoformat()


MOMENTS, BY_UNITS = Moments("dateTime"), "int -> str -> dateTime -> dateTime"
PRIMITIVES = [
    deduced("readDate", "str -> str -> dateTime", read_date),
    deduced("readTime", "str -> dateTime", read_time),
    deduced("parseDate", "str -> str -> dateTime", parse_date),
    deduced("formatDate", "str -> dateTime -> str", format_date),
    deduced("shift", BY_UNITS, shifted),
    deduced("startOf", BY_UNITS, start_of),
    deduced("nearest", BY_UNITS, nearest),
    deduced("between", "str -> dateTime -> dateTime -> exactNumber", between),
    deduced("inUtc", "dateTime -> dateTime", lambda t: from_epoch(between("second", EPOCH, t))),
    deduced("fromEpoch", "exactNumber -> dateTime", from_epoch),
    deduced("toEpoch", "dateTime -> exactNumber", lambda t: between("second", EPOCH, t)),
]
DATES = Domain("dates", PRIMITIVES, [MOMENTS])
