"""What the guide's network is given: linked nodes with flags, short texts whose meanings are learned."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from synth.base.task import Example, Value

NEXT, HOLDS, EQUAL, ALIKE, ARROW = range(5)
EDGE_TYPES = 5
MOST_ITEMS = 20  # of one sequence that become nodes
MOST_COMPARED = 200


class Part(NamedTuple):
    """An input, the output, or a value inside one."""

    node: int
    value: Value
    side: str  # "in" or "out"
    items: list[int]  # the nodes of a sequence's items
    row: int = 0  # where it stands in any lists
    column: int = 0


class Features:
    def __init__(self) -> None:
        self.flags: list[list[str]] = []
        self.edges: list[tuple[int, int, int]] = []
        # Named amounts, such as an offset. One that all the examples share hints at a constant.
        self.measures: set[tuple[str, Value]] = set()
        self.parts: list[Part] = []
        self.leaves: list[Part] = []  # those that are linked from input to output where they are equal

    def add(self, *flags: str) -> int:
        self.flags.append(list(flags))
        return len(self.flags) - 1

    def mark(self, node: int, prefix: str, /, **facts: object) -> None:
        """Flag a node with the facts that hold."""
        self.flags[node] += [f"{prefix} {name}" for name, holds in facts.items() if holds]

    def measure(self, prefix: str, /, **amounts: Value) -> None:
        self.measures.update((f"{prefix} {name}", amount) for name, amount in amounts.items())

    def link(self, start: int, type_: int, end: int) -> None:
        self.edges.append((start, type_, end))

    def hold(self, node: int, items: Sequence[int]) -> None:
        """Link a node to its items, and each to the next."""
        self.edges += [(node, HOLDS, item) for item in items]
        self.edges += [(item, NEXT, following) for item, following in pairwise(items)]


class Encoder:
    """Flags what is plain to see in a type's values. This one knows only which are equal."""

    def describe(self, features: Features, part: Part) -> None:
        features.leaves.append(part)

    def describe_leaf(self, features: Features, leaf: Part, fate: str) -> None:
        """An input's is "kept" or "lost", and an output's "old" or "new"."""
        features.flags[leaf.node].append(f"{fate} ")

    def compare(self, features: Features, given: Part, made: Part) -> None:
        """An input and an output that are both of this type."""

    def compare_with_items(self, features: Features, node: int, how: str, value: Value, items: Value) -> None:
        """A value, and a sequence on the other side."""

    def constant_flags(self, constant: Value, examples: Sequence[Example]) -> Iterable[str]:
        return ()


def how_often(name: str, count: int, examples: int) -> str:
    return f"{'all' if count == examples else 'most' if 2 * count >= examples else 'some'} {name}"


def roughly(count: int) -> int:
    """Small counts as they are, and larger ones by their order of size."""
    return count if count < 5 else min(count.bit_length() + 2, 10)
