"""Forward marginals as sums of products. A slot holds the probability that one node has one of its values."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from synth.base.errors import SynthError
from synth.neural.arrays import Array
from synth.systems.fit.dataflow import Choice, Leaf, Node, Table

CERTAIN = 0  # the slot that always holds 1
MOST_TERMS = 2_000_000


class Circuit(NamedTuple):
    """After CERTAIN come the slots of the params, those of the other leaves, and then the groups.

    A group is the slots of one distribution. Its terms are added up, and it is then scaled to sum to 1,
    without which a rounding error would double at every product.
    """

    terms: Array  # rows of (slot, left, right): the product of the last two slots is added to the first
    groups: Array  # rows of (first slot, end of its slots, first term, end of its terms)
    size: int


def lower(
    nodes: Sequence[Node], params: Sequence[Leaf], others: Sequence[Leaf]
) -> tuple[Circuit, dict[Node, Array]]:
    """The circuit, and each node's slots."""
    builder = _Builder()
    for leaf in (*params, *others):
        builder.slots[leaf] = builder.new_slots(len(leaf.values))
    for node in nodes:
        if isinstance(node, Table):
            builder.slots[node] = builder.table(node)
        elif isinstance(node, Choice):
            builder.slots[node] = builder.choice(node)
    terms = np.concatenate([np.empty((0, 3)), *builder.terms]).astype(np.intc)
    return Circuit(terms, np.array(builder.groups, np.intc).reshape(-1, 4), builder.size), builder.slots


class _Builder:
    def __init__(self) -> None:
        self.size = CERTAIN + 1
        self.slots: dict[Node, Array] = {}
        self.terms: list[Array] = []
        self.groups: list[tuple[int, int, int, int]] = []
        self._made: dict[Hashable, Array] = {}

    def new_slots(self, count: int) -> Array:
        self.size += count
        return np.arange(self.size - count, self.size)

    def choice(self, node: Choice) -> Array:
        values: list[int] = []
        lefts: list[int] = []
        rights: list[int] = []
        for chosen, option in zip(self.slots[node.selector], node.options, strict=True):
            values += option.values if isinstance(option, Node) else [option]
            rights += list(self.slots[option]) if isinstance(option, Node) else [CERTAIN]
            lefts += [chosen] * (len(rights) - len(lefts))
        return self._group(np.searchsorted(node.values, values), np.array(lefts), np.array(rights))

    def table(self, node: Table) -> Array:
        """One argument at a time, as in a decision diagram: values that leave the same table are merged."""
        table, arguments = node.positions, []
        for axis, parent in enumerate(node.parents):
            table, kinds = np.unique(table, axis=axis, return_inverse=True)
            arguments.append(self._merged(kinds.ravel(), self.slots[parent]))
        order = sorted(range(len(arguments)), key=lambda axis: len(arguments[axis]))
        table, so_far = table.transpose(order), arguments[order[0]]
        for argument in (arguments[axis] for axis in order[1:]):
            rows = table.reshape(len(so_far) * len(argument), -1)
            table, kinds = np.unique(rows, axis=0, return_inverse=True)
            so_far = self._group(kinds.ravel(), so_far.repeat(len(argument)), np.tile(argument, len(so_far)))
        return so_far

    def _merged(self, kinds: Array, slots: Array) -> Array:
        if kinds.max() + 1 == len(slots):
            return slots[np.argsort(kinds)]
        return self._group(kinds, slots, np.full(len(slots), CERTAIN))

    def _group(self, positions: Array, lefts: Array, rights: Array) -> Array:
        terms = np.stack([positions, lefts, rights], axis=1)
        if (key := terms.tobytes()) not in self._made:
            slots = self._made[key] = self.new_slots(int(positions.max()) + 1)
            first = self.groups[-1][3] if self.groups else 0
            if first + len(terms) > MOST_TERMS:
                raise SynthError(
                    f"at these sizes the marginals take over {MOST_TERMS:,} products; fit smaller ones"
                )
            terms[:, 0] += slots[0]
            self.terms.append(terms)
            self.groups.append((slots[0], self.size, first, first + len(terms)))
        return self._made[key]
