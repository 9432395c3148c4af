"""Finding a date or a time in text, in the usual spellings. Names are English, whatever the locale."""

import re
from datetime import UTC, datetime, timedelta, timezone

from synth.base.task import Failure

MONTHS = ["January", "February", "March", "April", "May", "June", "July"]
MONTHS += ["August", "September", "October", "November", "December"]
MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|Sept"
# Leap years that stand for what a text leaves out, so that it is never written as if it were known.
NO_YEAR, NO_DATE, UNKNOWN_ZONE = 4, 8, "unknown"
TIME = (
    r"(?:(?<![\d:])|(?<=/\d{4}:))(?P<H>\d\d?)(?=:\d| ?[ap]\.?m\b)"
    r"(?::(?P<M>\d\d?)(?::(?P<S>\d\d?)(?P<f>[.,]\d{1,9})?)?)?(?!\d)(?: ?(?P<p>[ap])\.?m\b\.?)?"
    r"(?:(?: ?(?:GMT|UTC))? ?(?P<z>[-+](?:0\d|1[0-4])(?::?(?:00|30|45))?)(?![\d:])"
    r"| (?:GMT|UTC)\b| (?P<zone>(?-i:(?!GMT)[A-Z]{1,3}T))\b)?"
)
USUAL_WORDS = r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th|on|at|of|the|t|z|utc|gmt"
SPELLINGS = [
    r"(?<!\d)(?P<y>\d{4})(?P<gap>[-/. ]+)(?P<m>\d\d?)(?P=gap)(?P<d>\d\d?)(?!\d)",
    rf"(?<!\d)(?P<y>\d{{4}})\W+(?P<m>{MONTH})\W+(?P<d>\d\d?)(?!\d)",
    rf"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th)?(?: of)?\W*(?P<m>{MONTH})\W*(?:of )?(?P<y>\d{{4}}|\d\d)(?!\d)",
    rf"(?<![a-z])(?P<m>{MONTH})\W*(?:the )?(?P<d>\d\d?)(?:st|nd|rd|th)?\W+(?:of )?(?P<y>\d{{4}}|\d\d)(?!\d)",
    r"(?<![\d.])(?P<a>\d\d?)(?P<gap>[-/. ]+)(?P<b>\d\d?)(?P=gap)(?P<y>\d{4}|\d\d)(?!\d)",
    r"(?<!\d)(?P<y>(?:1[6-9]|2[0-2])\d\d)(?P<m>0[1-9]|1[0-2])(?P<d>[0-3]\d)(?!\d)",
    r"(?<!\d)(?P<a>[0-3]\d)(?P<b>[0-3]\d)(?P<y>[12]\d{3})(?!\d)",
    rf"(?<![a-z])(?P<m>{MONTH})\W*(?P<y>\d{{4}})(?!\d)",
    rf"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th)?(?: of)?\W*(?P<m>{MONTH})(?![a-z])",
    rf"(?<![a-z])(?P<m>{MONTH})\W*(?P<d>\d\d?)(?!\d)",
    r"^\s*(?P<y>\d{4})[-/](?P<m>\d\d?)\s*$",
    r"^\s*(?P<y>\d{4})(?: |-(?=\d{3}))(?P<j>\d{1,3})\s*$",
    r"^\s*(?P<m>\d\d?)[-/](?P<y>\d{4})\s*$",
]


def _found(text: str) -> tuple[str, re.Match[str] | None, re.Match[str] | None, str]:
    """The text with any time spelled out, that time, the date, and all that is neither."""
    text = re.sub(
        r"(?<=\d)T(\d\d)(\d\d)(\d\d)?(?!\d)", lambda t: "T" + ":".join(filter(None, t.groups())), text
    )
    time = re.search(TIME, text, re.IGNORECASE | re.ASCII)
    rest = text[: time.start()] + " " + text[time.end() :] if time else text
    date = next(filter(None, (re.search(each, rest, re.IGNORECASE | re.ASCII) for each in SPELLINGS)), None)
    return text, time, date, rest[: date.start()] + " " + rest[date.end() :] if date else rest


def beside_the_date(text: str) -> list[str]:
    """The words and numbers that reading it passes over, but for those that usually come with a date."""
    parts = re.findall(r"\d+|[^\W\d_]+", _found(text)[3].casefold())
    return [part for part in parts if not re.fullmatch(USUAL_WORDS, part)]


def date_fields(text: str) -> dict[str, str]:
    """As they are written. `a` and `b` are the day and the month, in either order."""
    text, time, date, _ = _found(text)
    fields = (date.groupdict() if date else {}) | (time.groupdict() if time else {})
    if time and re.fullmatch(r"[^T]?\d\d?:\d\d ?-\d\d(:\d\d)?", text[max(time.start() - 1, 0) : time.end()]):
        del fields["z"]  # it is the end of a range
    return {name: value for name, value in fields.items() if value and name != "gap"}


def moment_of(order: str, text: str) -> datetime:
    return _from_fields(date_fields(text), order, text)


def _from_fields(fields: dict[str, str], order: str, text: str) -> datetime:
    """With no day it is the first, and with no time it is midnight."""
    if "a" in fields:
        fields |= dict(zip(order, (fields["a"], fields["b"], fields["y"]), strict=False))
    year, month, hour = fields.get("y", ""), fields.get("m", "1"), int(fields.get("H", 0))
    century = 0 if len(year) > 2 else 2000 if int(year or 0) < 50 else 1900
    starts, zone = (
        [name[:3].lower() for name in MONTHS],
        fields.get("z", "+00").replace(":", "").ljust(5, "0"),
    )
    offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[3:]))
    try:
        if not fields or ("p" in fields and hour > 12):
            raise ValueError
        moment = datetime(
            int(year) + century if year else NO_YEAR if "m" in fields else NO_DATE,
            int(month) if month.isdecimal() else starts.index(month[:3].lower()) + 1,
            int(fields.get("d", 1)),
            hour % 12 + 12 * (fields["p"] in "pP") if "p" in fields else hour,
            int(fields.get("M", 0)),
            int(fields.get("S", 0)),
            int(fields.get("f", ".")[1:7].ljust(6, "0")),
            timezone(offset, UNKNOWN_ZONE) if "zone" in fields else timezone(offset),
        )
        day = moment + timedelta(days=int(fields.get("j", 1)) - 1)
        if day.year != moment.year:
            raise ValueError
    except (ValueError, OverflowError):
        in_order = f" in the order {order}" * ("a" in fields)
        raise Failure(f"`{text[:40]}` is not a date or time{in_order}") from None
    return day


def has_a_year(moment: datetime) -> bool:
    return moment.year > NO_DATE + 1


def has_a_date(moment: datetime) -> bool:
    return abs(moment.year - NO_DATE) > 1


def read_date(order: str, text: str) -> datetime:
    """`order` is dmy, mdy or ymd, and settles only what the spelling leaves open."""
    if not (fields := date_fields(text)).keys() & {"a", "m", "j"}:
        raise Failure(f"`{text[:40]}` has no date")
    return _from_fields(fields, order, text)


def read_time(text: str) -> datetime:
    time = re.search(TIME, text, re.IGNORECASE | re.ASCII)
    if time is None:
        raise Failure(f"`{text[:40]}` has no time")
    return moment_of("ymd", time[0])


def parse_date(pattern: str, text: str) -> datetime:
    """For a spelling of digits alone, as strptime has it."""
    try:
        moment = datetime.strptime(text, pattern).replace(tzinfo=UTC)
    except (ValueError, re.error):
        raise Failure(f"`{text[:40]}` is not written as {pattern}") from None
    if re.search("%[Yy]", pattern):
        return moment
    return moment.replace(year=NO_YEAR if re.search("%[mbB]", pattern) else NO_DATE)
