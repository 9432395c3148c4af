"""Random text, made of the kinds of field that people's data has."""

import string
from collections.abc import Callable
from random import Random

from synth.base.values import Maker

SEPARATORS = (" ",) * 10 + (", ", "-", ".", "/") * 2 + ("_", ":", "@", ",", "; ", ": ", " - ", "")
BRACKETS = (("(", ")"), ("[", "]"), ("<", ">"), ('"', '"'))


def text_maker(chance: Random, fields: int) -> Maker:
    """Fields with marks between them. One field may come any number of times."""
    usual, kind = chance.choice(SEPARATORS), _field(chance)
    marks = [usual if chance.random() < 0.5 else chance.choice(SEPARATORS) for _ in range(fields - 1)]
    kinds = [kind if chance.random() < 0.3 else _field(chance) for _ in range(fields)]
    repeated = chance.randrange(2 * fields)

    def text(_: object) -> str:
        parts = []
        for at, (mark, field) in enumerate(zip(["", *marks], kinds, strict=True)):
            times = chance.randint(1, 3) if at == repeated else 1
            parts.append(mark + usual.join(field() for _ in range(times)))
        return "".join(parts)

    return text


def _field(chance: Random) -> Callable[[], str]:
    width = chance.randint(1, 5)

    def run(alphabet: str, least: int, most: int) -> str:
        return "".join(chance.choices(alphabet, k=chance.randint(least, most)))

    def word() -> str:
        return run(string.ascii_lowercase, 3, 8)

    fixed, (left, right) = chance.choice([word(), word().title()]), chance.choice(BRACKETS)
    kinds: list[Callable[[], str]] = [
        *[lambda: word().title()] * 4,
        *[word] * 2,
        *[lambda: run(string.digits, width, width)] * 2,
        *[lambda: run(string.digits, 1, 4)] * 2,
        lambda: run(string.ascii_uppercase, 2, max(width, 2)),
        lambda: run(string.ascii_uppercase + string.digits, 3, 6),
        lambda: word().title() + word().title(),
        lambda: fixed,
    ]
    field = chance.choice(kinds)
    return (lambda: left + field() + right) if chance.random() < 0.05 else field
