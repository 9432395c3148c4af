"""Random inputs for sampled programs. Those of one task share a style, as a user's do."""

import string
from collections.abc import Callable, Iterator
from itertools import count
from random import Random

from synth.base import types
from synth.base.task import Value
from synth.base.types import Type
from synth.domains.graphs.graph import Graph
from synth.domains.graphs.values import GRAPH
from synth.domains.numbers.values import BOOL, INT
from synth.domains.strings.values import STR

RANGES = ((0, 9), (0, 15), (1, 20), (0, 99), (-9, 9), (-20, 20), (-99, 99))
LENGTHS = ((0, 7), (1, 6), (2, 8), (3, 7), (4, 10))
SEPARATORS = (" ",) * 10 + (", ", "-", ".", "/") * 2 + ("_", ":", "@", ",", "; ", ": ", " - ", "")
BRACKETS = (("(", ")"), ("[", "]"), ("<", ">"), ('"', '"'))

Maker = Callable[[Iterator[int]], Value]  # it is given the numbers of the nodes that are still free


def can_make(type_: Type) -> bool:
    return all(part in (INT, BOOL, STR, GRAPH) or types.element_of(part) for part in types.parts(type_))


def random_rows(wanted: tuple[Type, ...], rows: int, chance: Random) -> list[tuple[Value, ...]]:
    """For each example, a value of each type."""
    style = _Style(chance, beside_others=len(set(wanted)) > 1)
    makers = [style.maker(type_) for type_ in wanted]
    return [tuple(make(nodes) for make in makers) for nodes in (count(1) for _ in range(rows))]


class _Style:
    def __init__(self, chance: Random, beside_others: bool) -> None:
        self.chance, self.range, self.beside_others = chance, chance.choice(RANGES), beside_others

    def maker(self, type_: Type, is_item: bool = False) -> Maker:
        chance = self.chance
        if (element := types.element_of(type_)) is not None:
            return self._lists(element)
        if type_ == GRAPH:
            return lambda nodes: Graph.of([next(nodes)])
        if type_ == BOOL:
            return lambda _: chance.random() < 0.5
        if type_ == INT:
            is_a_count = self.beside_others and not is_item and chance.random() < 0.6
            return lambda _: chance.randint(*((0, 5) if is_a_count else self.range))
        return self._texts(1 if is_item or chance.random() < 0.15 else chance.randint(2, 6))

    def _lists(self, element: Type) -> Maker:
        chance, inner = self.chance, types.element_of(element)
        if inner is None:
            make, lengths = (
                self.maker(element, True),
                (3, 7) if element == GRAPH else chance.choice(LENGTHS),
            )
            return lambda nodes: tuple(make(nodes) for _ in range(chance.randint(*lengths)))
        make, is_grid = self.maker(inner, True), chance.random() < 0.6

        def table(nodes: Iterator[int]) -> Value:
            widths = [chance.randint(2, 4) for _ in range(chance.randint(2, 4))]
            return tuple(
                tuple(make(nodes) for _ in range(widths[0] if is_grid else width)) for width in widths
            )

        return table

    def _texts(self, fields: int) -> Maker:
        """Fields with marks between them. One field may come any number of times."""
        chance, usual, kind = self.chance, self.chance.choice(SEPARATORS), self._field()
        marks = [usual if chance.random() < 0.5 else chance.choice(SEPARATORS) for _ in range(fields - 1)]
        kinds = [kind if chance.random() < 0.3 else self._field() for _ in range(fields)]
        repeated = chance.randrange(2 * fields)

        def text(_: Iterator[int]) -> str:
            parts = []
            for at, (mark, field) in enumerate(zip(["", *marks], kinds, strict=True)):
                times = chance.randint(1, 3) if at == repeated else 1
                parts.append(mark + usual.join(field() for _ in range(times)))
            return "".join(parts)

        return text

    def _field(self) -> Callable[[], str]:
        chance, width = self.chance, self.chance.randint(1, 5)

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
