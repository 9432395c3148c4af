"""Thirty jobs of the kind that people ask about jq, spreadsheets and logs. They are model-written.

Each has a maker of random inputs, and a function that gives the right output.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import Any

from jobs import FIRST, LAST, THINGS

Maker = Callable[[Random], Any]
LEVELS, STATES = ("INFO", "WARN", "ERROR"), ("running", "stopped", "failed")


def some(make: Maker, least: int = 2, most: int = 5) -> Maker:
    return lambda r: [make(r) for _ in range(r.randint(least, most))]


def price(r: Random) -> float:
    return r.randint(50, 40_000) / 100


def when(r: Random) -> datetime:
    return datetime(2015, 1, 1) + timedelta(seconds=r.randrange(400_000_000))


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def exact(number: float | str) -> Decimal:
    return Decimal(str(number))


def user(r: Random) -> dict[str, Any]:
    roles = r.sample(["admin", "dev", "ops", "guest"], r.randint(1, 3))
    return {"id": r.randrange(999), "first": r.choice(FIRST), "last": r.choice(LAST), "roles": roles}


def pod(r: Random) -> dict[str, Any]:
    status = {"phase": r.choice(STATES), "restarts": r.choice([0, 0, 1, 2, 4, 7, 12])}
    return {"metadata": {"name": f"{r.choice(THINGS)}-{r.randrange(999)}"}, "status": status}


def instance(r: Random) -> dict[str, Any]:
    tags = [{"Key": key, "Value": r.choice(THINGS)} for key in r.sample(["Name", "Team", "Env"], 3)]
    return {"Id": f"i-{r.randrange(10**6)}", "Tags": tags}


def sale(r: Random) -> dict[str, Any]:
    return {"shop": r.choice(["north", "south", "web"]), "day": f"{when(r):%Y-%m-%d}", "amount": price(r)}


def settings(r: Random) -> dict[str, Any]:
    return {
        key: r.choice([None, r.randrange(99), r.choice(FIRST)]) for key in r.sample(THINGS, r.randint(2, 5))
    }


def counts(r: Random) -> dict[str, int]:
    return dict(zip(r.sample(THINGS, size := r.randint(2, 5)), r.sample(range(1, 99), size), strict=True))


def log_line(r: Random) -> str:
    fields = f"user={r.choice(FIRST).lower()} took={r.randrange(5, 9000)}ms path=/{r.choice(THINGS)}"
    return f"{when(r):%Y-%m-%d %H:%M:%S} {r.choice(LEVELS)} {fields}"


def two_days(r: Random) -> tuple[str, str]:
    return f"{(start := when(r)):%d/%m/%Y}", f"{start + timedelta(days=r.randrange(1, 400)):%d/%m/%Y}"


def day_of(text: str) -> datetime:
    return datetime.strptime(text, "%d/%m/%Y")


# A tuple is several inputs.
QUESTIONS: dict[str, tuple[Maker, Callable[[Any], Any]]] = {
    "failed-pods": (
        lambda r: {"items": some(pod, 3, 6)(r)},
        lambda j: [p["metadata"]["name"] for p in j["items"] if p["status"]["phase"] == "failed"],
    ),
    "name-tag": (instance, lambda j: next(t["Value"] for t in j["Tags"] if t["Key"] == "Name")),
    "tags-to-object": (
        instance,
        lambda j: {"id": j["Id"], "tags": {t["Key"]: t["Value"] for t in j["Tags"]}},
    ),
    "drop-nulls": (settings, lambda j: {key: value for key, value in j.items() if value is not None}),
    "full-names": (some(user), lambda j: [{"id": u["id"], "name": f"{u['first']} {u['last']}"} for u in j]),
    "admins": (some(user, 3, 6), lambda j: [u["id"] for u in j if "admin" in u["roles"]]),
    "one-row-a-role": (some(user), lambda j: [{"id": u["id"], "role": x} for u in j for x in u["roles"]]),
    "csv-line": (user, lambda u: f"{u['id']},{u['last']},{'|'.join(u['roles'])}"),
    "count-by-phase": (some(pod, 3, 7), lambda j: dict(Counter(p["status"]["phase"] for p in j))),
    "two-largest-sales": (some(sale, 3, 6), lambda j: sorted(j, key=lambda s: -s["amount"])[:2]),
    "key-of-largest": (counts, lambda j: max(j, key=j.get)),
    "query-string": (counts, lambda j: "&".join(f"{key}={value}" for key, value in j.items())),
    "upper-keys": (counts, lambda j: {key.upper(): value for key, value in j.items()}),
    "sales-by-year": (
        some(sale, 3, 7),
        lambda j: {
            y: float(sum(exact(s["amount"]) for s in j if s["day"][:4] == y))
            for y in (s["day"][:4] for s in j)
        },
    ),
    "any-restarted": (some(pod, 1, 2), lambda j: any(p["status"]["restarts"] > 0 for p in j)),
    "add-vat": (lambda r: f"{price(r):.2f}", lambda s: f"{cents(exact(s) * exact(1.19))}"),
    "percent-change": (
        lambda r: (r.randint(20, 900), r.randint(20, 900)),
        lambda p: f"{(Decimal(100 * (p[1] - p[0])) / p[0]).quantize(Decimal('0.1'), ROUND_HALF_UP):+}%",
    ),
    "bytes-to-megabytes": (lambda r: r.randrange(10**6, 10**9), lambda n: f"{n / 2**20:.1f} MB"),
    "fahrenheit": (lambda r: r.randint(-100, 1100) / 10, lambda x: round((x - 32) / 1.8, 1)),
    "german-to-plain": (
        lambda r: f"{r.randrange(10**7) / 100:,.2f} EUR".translate(str.maketrans(",.", ".,")),
        lambda s: float(s[:-4].replace(".", "").replace(",", ".")),
    ),
    "days-between": (two_days, lambda p: (day_of(p[1]) - day_of(p[0])).days),
    "quarter": (
        lambda r: f"{when(r):%b %d, %Y}",
        lambda s: "Q{} {}".format((datetime.strptime(s, "%b %d, %Y").month + 2) // 3, s[-4:]),
    ),
    "monday-of-week": (
        lambda r: f"{when(r):%d/%m/%Y}",
        lambda s: f"{day_of(s) - timedelta(days=day_of(s).weekday()):%Y-%m-%d}",
    ),
    "clock-to-minutes": (
        lambda r: f"{r.randrange(40)}:{r.randrange(60):02}",
        lambda s: 60 * int(s[:-3]) + int(s[-2:]),
    ),
    "apache-time": (
        lambda r: f"[{when(r):%d/%b/%Y:%H:%M:%S} +0000]",
        lambda s: f"{datetime.strptime(s[1:21], '%d/%b/%Y:%H:%M:%S'):%Y-%m-%dT%H:%M:%S}",
    ),
    "log-to-record": (
        log_line,
        lambda s: {"level": s.split()[2], "user": s.split()[3][5:], "ms": int(s.split()[4][5:-2])},
    ),
    "took-in-seconds": (log_line, lambda s: int(re.findall(r"took=(\d+)", s)[0]) / 1000),
    "lines-by-level": (some(log_line, 3, 6), lambda lines: dict(Counter(line.split()[2] for line in lines))),
    "third-field-upper": (
        lambda r: ",".join(r.choices(THINGS, k=r.randint(4, 6))),
        lambda s: ",".join(f.upper() if at == 2 else f for at, f in enumerate(s.split(","))),
    ),
    "sort-fields": (
        lambda r: ";".join(r.sample(FIRST, r.randint(2, 5))),
        lambda s: ";".join(sorted(s.split(";"))),
    ),
}


def tasks(examples: int = 5, seed: int = 0) -> Iterator[dict[str, Any]]:
    for name, (make, function) in QUESTIONS.items():
        chance = Random(f"{name} {seed}")
        inputs = [make(chance) for _ in range(examples + 12)]
        pairs = [{"inputs": list(x) if type(x) is tuple else [x], "output": function(x)} for x in inputs]
        yield {"name": name, "examples": pairs[:examples], "tests": pairs[examples:]}
