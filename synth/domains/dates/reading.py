"""Finding a date or a time in text, in the usual spellings. Names are English, whatever the locale."""

import re
from datetime import UTC, datetime, timedelta, timezone

from synth.base.task import Failure

MONTHS = ["January", "February", "March", "April", "May", "June", "July"]
MONTHS += ["August", "September", "October", "November", "December"]
MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|Sept"
TIME = (
    r"(?:(?<![\d:])|(?<=/\d{4}:))(?P<H>\d\d?)(?=:\d| ?[ap]\.?m\b)"
    r"(?::(?P<M>\d\d?)(?::(?P<S>\d\d?)(?P<f>\.\d{1,9})?)?)?(?!\d)"
    r"(?: ?(?P<p>[ap])\.?m\b\.?)?(?: ?(?P<z>[-+](?:0\d|1[0-4]):?(?:00|30|45))(?![\d:]))?"
)
DATES = [
    r"(?<!\d)(?P<y>\d{4})(?P<gap>[-/. ]+)(?P<m>\d\d?)(?P=gap)(?P<d>\d\d?)(?!\d)",
    rf"(?<!\d)(?P<y>\d{{4}})\W+(?P<m>{MONTH})\W+(?P<d>\d\d?)(?!\d)",
    rf"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th)?(?: of)?\W*(?P<m>{MONTH})\W*(?P<y>\d{{4}}|\d\d)(?!\d)",
    rf"(?<![a-z])(?P<m>{MONTH})\W*(?:the )?(?P<d>\d\d?)(?:st|nd|rd|th)?\W+(?P<y>\d{{4}}|\d\d)(?!\d)",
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


def date_fields(text: str) -> dict[str, str]:
    """As they are written. `a` and `b` are the day and the month, in either order."""
    time = re.search(TIME, text, re.IGNORECASE | re.ASCII)
    rest = text[: time.start()] + " " + text[time.end() :] if time else text
    date = next(filter(None, (re.search(each, rest, re.IGNORECASE | re.ASCII) for each in DATES)), None)
    fields = (date.groupdict() if date else {}) | (time.groupdict() if time else {})
    return {name: value for name, value in fields.items() if value and name != "gap"}


def moment_of(order: str, text: str) -> datetime:
    """What the text leaves out is from the start of the year 2000."""
    fields = date_fields(text)
    if "a" in fields:
        numbers = fields["a"], fields["b"], fields["y"]
        fields |= dict(zip(order, numbers, strict=False))
    year, month, hour = fields.get("y", "2000"), fields.get("m", "1"), int(fields.get("H", 0))
    starts = [name[:3].lower() for name in MONTHS]
    zone = fields.get("z", "+0000")
    offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[-2:]))
    try:
        if not fields or ("p" in fields and not 0 <= hour <= 12):
            raise ValueError
        moment = datetime(
            int(year) + (0 if len(year) > 2 else 2000 if int(year) < 50 else 1900),
            int(month) if month.isdecimal() else starts.index(month[:3].lower()) + 1,
            int(fields.get("d", 1)),
            hour % 12 + 12 * (fields["p"] in "pP") if "p" in fields else hour,
            int(fields.get("M", 0)),
            int(fields.get("S", 0)),
            int(fields.get("f", ".")[1:7].ljust(6, "0")),
            timezone(offset),
        )
        return moment + timedelta(days=int(fields.get("j", 1)) - 1)
    except (ValueError, OverflowError):
        raise Failure(
            f"`{text[:40]}` is not a date or time" + f" in the order {order}" * ("a" in fields)
        ) from None


def read_date(order: str, text: str) -> datetime:
    """`order` is dmy, mdy or ymd, and settles only what the spelling leaves open."""
    if not date_fields(text).keys() & {"a", "m", "j"}:
        raise Failure(f"`{text[:40]}` has no date")
    return moment_of(order, text)


def read_time(text: str) -> datetime:
    time = re.search(TIME, text, re.IGNORECASE | re.ASCII)
    if time is None:
        raise Failure(f"`{text[:40]}` has no time")
    return moment_of("ymd", time[0])


def parse_date(pattern: str, text: str) -> datetime:
    """For a spelling of digits alone, as strptime has it."""
    try:
        return datetime.strptime(text, pattern).replace(tzinfo=UTC)
    except (ValueError, re.error):
        raise Failure(f"`{text[:40]}` is not written as {pattern}") from None
