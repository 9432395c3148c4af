"""Lists of any one type. A value is a tuple."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from random import Random
from typing import Any

from synth.base import types
from synth.base.blocks import Block, packed
from synth.base.features import Encoder
from synth.base.task import Value
from synth.base.types import Type
from synth.base.values import BuiltInType, Context, Maker, Names, Style, ValueType
from synth.base.written import Written
from synth.kernel.steps import MAX_LENGTH

LENGTHS = ((0, 7), (1, 6), (2, 8), (3, 7), (4, 10))  # of random lists
Items = tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Lists(BuiltInType):
    item: ValueType = field(kw_only=True)

    holds, is_sequence = tuple, True

    @staticmethod
    @cache
    def of(item: ValueType) -> Lists:
        return Lists("list", item=item)

    @cached_property
    def type(self) -> Type:
        return types.list_of(self.item.type)

    @property
    def element(self) -> ValueType:
        return self.item

    @property
    def fits_a_cell(self) -> bool:
        return False

    def parse(self, written: Written, context: Context) -> Items:
        items = (
            written.value if type(written.value) is list else context.reader.items(written, f"a {self.type}")
        )
        inside = context if context.in_list else context._replace(in_list=True)
        return tuple([self.item.parse(item, inside) for item in items])

    def loaded(self, value: Items) -> Items:
        return tuple(map(self.item.loaded, value)) if self.leaf.read else value

    def to_json(self, value: Items, names: Names, is_input: bool = False) -> list[Any]:
        return [self.item.to_json(item, names, is_input) for item in value]

    def show(self, value: Items, names: Names = ()) -> str:
        return f"[{', '.join(self.item.show(item, names) for item in value)}]"

    def digest(self, value: Items) -> list[Any]:
        return list(map(self.item.digest, value))

    def adopted(self, literal: Items) -> Items:
        return tuple(map(self.item.adopted, literal))

    def bits(self, value: Items) -> float:
        return 1 + sum(1 + self.item.bits(item) for item in value)

    def names_in(self, scope: Sequence[str]) -> Sequence[str]:
        if self.item.element:
            return ("rows", "groups", "xss")
        return ("row", "xs", "ys", "zs") if "rows" in scope else ("xs", "ys", "zs", "ws")

    def annotation(self, is_input: bool) -> str:
        return f"list[{self.item.annotation(is_input)}]"

    def spelled(self, value: Items) -> list[Any]:
        return list(map(self.item.spelled, value))

    def hand_out(self, value: Items) -> list[Any]:
        """A fresh copy, which the plug-in is free to change."""
        return list(map(self.item.hand_out, value))

    def take_back(self, given: Any) -> Items:
        items = given if isinstance(given, list | range) else super().take_back(given)
        return tuple(map(self.item.take_back, items))

    def size(self, value: Items) -> int:
        return 1 + sum(map(self.item.size, value))

    def inside(self, value: Items) -> list[tuple[ValueType, Value]]:
        return [(self.item, item) for item in value]

    def longest(self, value: Items) -> int:
        return max([len(value), *map(self.item.longest, value if self.item.is_sequence else ())])

    def bulk(self, value: Items) -> float:
        return max([len(value) / MAX_LENGTH, *map(self.item.bulk, value)])

    def codec(self, codecs: Mapping[Type, object]) -> object:
        from synth.kernel.values import ListCodec

        return ListCodec(codecs[self.item.type])

    def mutated(self, value: Items, other: Items, chance: Random) -> Items:
        if not value:
            return other[:1]
        at, spare = chance.randrange(len(value)), chance.choice(value + other)
        ways = [
            value[: chance.randint(1, 3)],
            value[at : at + 3],
            value[:at] + value[at + 1 :],
            (*value[:at], self.item.mutated(spare, value[at], chance), *value[at:]),
            (*value[:at], self.item.mutated(value[at], spare, chance), *value[at + 1 :]),
            value + other[: chance.randint(1, 4)],
            tuple(chance.sample(value, len(value))),
        ]
        if self.item.element:  # a table stays one
            ways += [
                tuple(row + row[:1] for row in value),
                tuple(row[1:] for row in value),
                value + value[:1],
            ]
        return chance.choice(ways)

    @property
    def is_judged(self) -> bool:
        return self.item.is_judged

    def matches(self, value: Items, expected: Items) -> bool:
        if not self.is_judged:
            return value == expected
        return len(value) == len(expected) and all(map(self.item.matches, value, expected))

    def shape(self, value: Items) -> int:
        return len(value)

    def traits(self, value: Items) -> frozenset[str]:
        return frozenset().union(*map(self.item.traits, set(value))) if value else frozenset(["no items"])

    stem = "list"

    def encoder(self) -> Encoder:
        from synth.domains.lists.features import ListEncoder

        return ListEncoder()

    def maker(self, style: Style, is_item: bool = False) -> Maker:
        chance, make = style.chance, (self.item.element or self.item).maker(style, is_item=True)
        if not self.item.element:
            lengths = self.item.habits.lengths or chance.choice(LENGTHS)
            return lambda free: tuple(make(free) for _ in range(chance.randint(*lengths)))
        is_grid = chance.random() < 0.6

        def table(free: Iterator[int]) -> Items:
            widths = [chance.randint(2, 4) for _ in range(chance.randint(2, 4))]
            return tuple(tuple(make(free) for _ in range(widths[0] if is_grid else n)) for n in widths)

        return table

    def sample(self, turns: Iterator[int], free: Iterator[int], depth: int = 0) -> Items:
        length = 1 if depth > 2 else 3 if depth or self.item.element else 5
        return tuple(self.item.sample(turns, free, depth + 1) for _ in range(length))

    def node_count(self, value: Items) -> int:
        return sum(map(self.item.node_count, value))

    def layout(self, value: Items, names: Names) -> Block:
        blocks = [self.item.layout(item, names) for item in value]
        is_a_row = len(blocks) < 9 and not self.item.element and not any(block.edges for block in blocks)
        framed = [block._replace(frames=[*block.frames, (0j, block.size)]) for block in blocks]
        return packed(framed, len(framed) if is_a_row else 0, gap=0.12)
