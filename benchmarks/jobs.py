"""Made-up jobs on lists and text, with their right answers, to fit confidence on. Model-written."""

import re
from collections.abc import Callable
from itertools import accumulate, groupby, pairwise
from random import Random
from typing import Any

Job = tuple[tuple[str, ...], Callable[[Any], Any]]  # a template for each kind of input, and the function
FIRST = [
    "Ines",
    "Omar",
    "Wei",
    "Priya",
    "Tomas",
    "Beatrix",
    "Lu",
    "Kofi",
    "Marguerite",
    "Sven",
    "Yara",
    "Dmitri",
    "Noor",
    "Felix",
]
LAST = [
    "Okafor",
    "Lindqvist",
    "Ng",
    "Rossi",
    "Haddad",
    "Kowalski",
    "Dubois",
    "Tanaka",
    "Moreno",
    "Singh",
    "Berg",
    "Fitzgerald",
]
THINGS = [
    "report",
    "invoice",
    "draft",
    "photo",
    "backup",
    "notes",
    "budget",
    "map",
    "index",
    "summary",
    "log",
    "plan",
]
ENDINGS = ["txt", "pdf", "png", "csv", "json", "md"]


def filled(template: str, chance: Random) -> Any:
    """{F} and {L} are names, {w} a word, {x} a file's ending, {3} so many digits, and {n} a number."""
    pools = {"F": FIRST, "L": LAST, "w": THINGS, "x": ENDINGS}

    def field(found: re.Match[str]) -> str:
        if found[1].isdecimal():
            return "".join(chance.choices("0123456789", k=int(found[1])))
        return chance.choice(pools[found[1]]) if found[1] in pools else str(int(10 ** chance.uniform(0, 3)))

    text = re.sub(r"\{(\w)\}", field, template)
    return int(text[1:]) if template.startswith("=") else text


JOBS: list[Job] = [
    (("{F} {L}", "{F} {F} {L}"), lambda s: s.split()[-1].upper()),
    (("{F} {L}", "{F} {F} {L}"), lambda s: "".join(word[0] + "." for word in s.split())),
    (("{F} {L}",), lambda s: f"{s[0]}{s.split()[1]}@example.org".lower()),
    (("{L}, {F}",), lambda s: " ".join(s.split(", ")[::-1])),
    (("{L}, {F}", "{F} {L}"), lambda s: " ".join(s.split(", ")[::-1])),
    (("{F} {L}", "Dr. {F} {L}"), lambda s: s.split()[-2]),
    (("{F} {L}", "{F} {F} {L}"), lambda s: s.split()[1] if s.count(" ") == 2 else "-"),
    (("{F} {L}", ""), lambda s: s.split()[0] if s else "unknown"),
    (("{w}.{x}", "{w}.{n}.{x}"), lambda s: s.rpartition(".")[0]),
    (("{w}.{x}", "{w}"), lambda s: s.partition(".")[2] or "none"),
    (("{w}.{x}", "{w}"), lambda s: s if "." in s else f"{s}.txt"),
    (("/{w}/{w}/{w}.{x}", "/{w}/{w}.{x}"), lambda s: s.split("/")[-2]),
    (("/{w}/{w}", "{w}/{w}"), lambda s: s if s[0] == "/" else f"./{s}"),
    (("http://{w}.org/{w}", "{w}.org/{w}"), lambda s: s if "//" in s else f"http://{s}"),
    (("https://{w}.org/{w}?id={n}", "http://www.{w}.net/{w}"), lambda s: s.split("/")[2]),
    (("({3}) {3}-{4}", "{3}.{3}.{4}"), lambda s: "-".join(re.findall(r"\d+", s))),
    (("+44 {4} {6}", "{4} {6}"), lambda s: s if s[0] == "+" else f"+44 {s}"),
    (("{4} {4} {4}",), lambda s: f"**** **** {s[-4:]}"),
    (("{w} #{n}", "{w} {w}"), lambda s: s.partition("#")[2] or "0"),
    (("{n} kg", "{n} g"), lambda s: s.split()[0] + "000" * ("k" in s)),
    (("{n}.{2}", "({n}.{2})"), lambda s: f"-{s[1:-1]}" if "(" in s else s),
    (("${n}.{2}", "n/a"), lambda s: s[1:] if "$" in s else ""),
    (("ERROR {w} {n}", "INFO {w} {n}", "INFO {w}"), lambda s: "bad" if "ERROR" in s else "fine"),
    (("{w}@{w}.org", "{w} {w}"), lambda s: "mail" if "@" in s else "other"),
    (("{w}_{w}", "{w}_{w}_{w}"), lambda s: s.title().replace("_", "")),
    (("{w}={n}", "{w}={w}"), lambda s: '{}: "{}"'.format(*s.split("="))),
    (("{w} ({w})", "{w} {w} ({n})", "{w}"), lambda s: s.partition(" (")[0]),
    (("{w}", "{w} {w}", "{w} {w} {w}"), lambda s: s if len(s) <= 10 else s[:7] + "..."),
    (("{n}",), lambda s: "INV-" + s.zfill(5)),
    (("{2}/{2}/20{2}",), lambda s: "-".join(s.split("/")[::-1])),
    (("20{2}-{2}-{2}", "{2}/{2}/20{2}"), lambda s: s[:4] if "-" in s else s[-4:]),
    (("1 {w}", "{n} {w}", "{n} {w}"), lambda s: s + "s" * (not s.startswith("1 "))),
    (("={n}", "=-{n}"), lambda n: "credit" if n > 0 else "debit"),
    (("={n}", "=-{n}"), lambda n: 2 * n if n > 0 else 1 - n),
    (("={n}2", "={n}7"), lambda n: n // 2 if n % 2 == 0 else n + 1),
    (("={n}",), lambda n: n * (n + 1) // 2),
    (("={n}",), lambda n: -(-n // 12)),
    (("={n}",), lambda n: sum(map(int, str(n)))),
    (("={n}",), lambda n: 5 + 3 * n if n < 50 else 3 * n),
]
LIST_EDITS: list[Callable[[list[int]], Any]] = [
    *(lambda xs, n=n: xs[n : n + 1] for n in (1, 2, 6)),
    *(lambda xs, n=n: xs[:n] + xs[n + 1 :] for n in (1, 4)),
    *(lambda xs, n=n: [*xs[:n], 8, *xs[n + 1 :]] for n in (1, 5)),
    *(lambda xs, n=n: [*xs[:n], 37, *xs[n:]] for n in (1, 3)),
    *(lambda xs, n=n: xs[n:] + xs[:n] for n in (1, 3, -2)),
    *(lambda xs, n=n: xs[::n] for n in (2, 3, -2)),
    *(lambda xs, n=n: [x for x in xs if x % n] for n in (2, 3)),
    *(lambda xs, n=n: [x for x in xs if x > n] for n in (4, 40)),
    *(lambda xs, n=n: xs[1:] if n in xs else [*xs, n] for n in (3, 7)),
    lambda xs: xs[2:5],
    lambda xs: xs[1 : 1 + xs[0] % 10],
    lambda xs: [xs[xs[0] % len(xs)]],
    lambda xs: [9, 0, 41, *xs, 6, 6],
    lambda xs: [xs[-1], *xs[1:-1], xs[0]],
    lambda xs: [xs[3], xs[1], xs[2], xs[0], *xs[4:]],
    lambda xs: [xs[2], xs[1], xs[0], 4, *xs[4:]],
    lambda xs: [xs[0], xs[-1]] * 2,
    lambda xs: [xs[0], *xs[2:]] if xs[0] > xs[1] else xs[1:],
    lambda xs: xs[2:] if xs[0] < xs[-1] else xs[:-2],
    lambda xs: xs[::-1] if len(xs) < 5 else xs,
    lambda xs: [xs[0], 8 if len(xs) < 5 else 5, *xs[1:]],
    lambda xs: xs[:3] if xs[0] % 2 else xs[-3:],
    lambda xs: [y for x in xs for y in (x, x)],
    lambda xs: [y for x in xs for y in (x, xs[0])],
    lambda xs: [y for at, x in enumerate(xs, 1) for y in (at, x)],
    lambda xs: [y for x in xs for y in divmod(x, 10)],
    lambda xs: [x // 4 + 5 for x in xs],
    lambda xs: [x % 7 for x in xs[1:]],
    lambda xs: [x + at for at, x in enumerate(xs)],
    lambda xs: [x * at for at, x in enumerate(xs) if x % 2],
    lambda xs: [x // 2 if x % 2 == 0 else x for x in xs],
    lambda xs: [int(x == xs[0]) for x in xs],
    lambda xs: [x for x in xs if x != max(xs)],
    lambda xs: [x for x in xs if x < xs[0]],
    lambda xs: [x for x in xs if xs.count(x) == 1],
    lambda xs: [x for x in xs if x % 10 == xs[0] % 10],
    lambda xs: [at for at, x in enumerate(xs, 1) if x % 2 == 0],
    lambda xs: [x for x, _ in groupby(xs)],
    lambda xs: [len(list(run)) for _, run in groupby(sorted(xs))],
    lambda xs: [b - a for a, b in pairwise(xs)],
    lambda xs: [min(pair) for pair in pairwise(xs)],
    lambda xs: [b for a, b in pairwise(xs) if a < b],
    lambda xs: list(dict.fromkeys(accumulate(xs, max))),
    lambda xs: list(dict.fromkeys(xs[::-1])),
    lambda xs: sorted(xs, key=lambda x: x % 10),
    lambda xs: sorted(xs)[1:-1],
    lambda xs: sorted(xs[:3]) + xs[3:],
    lambda xs: xs[: xs.index(max(xs))],
    lambda xs: xs[xs.index(min(xs)) :] + xs[: xs.index(min(xs))],
    lambda xs: xs + xs[-2::-1],
    lambda xs: [max(xs), len(xs), min(xs), xs[0], sum(xs)],
    lambda xs: [max(xs) - min(xs)],
    lambda xs: [sorted(xs)[len(xs) // 2]],
    lambda xs: [sum(xs) // len(xs)],
    lambda xs: [xs.count(xs[0]) - 1],
    lambda xs: [len(set(xs))],
    lambda xs: [sum(x for x in xs if x % 2)],
    lambda xs: [max(xs, key=xs.count)],
    lambda xs: [sum(a < b for a, b in pairwise(xs))],
    lambda xs: list(range(min(xs), min(xs) + len(xs))),
    lambda xs: xs == sorted(xs) or xs[0] > xs[-1],
    lambda xs: len(set(xs)) < len(xs),
    lambda xs: sum(xs) % 3 == 0,
    lambda xs: "short" if len(xs) < 4 else "long" if len(xs) > 6 else "middling",
]
