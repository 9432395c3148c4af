"""An unrolled model: integers that are not yet known, and how each follows from those before it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from synth.base.errors import SynthError
from synth.neural.arrays import Array

JOINT_CELLS = 8192  # an expression is tabulated over all of its unknowns at once, up to this size
LARGEST_TABLE = 1 << 20
MOST_NODES = 50_000
LARGEST = 1 << 31  # so that a product of two still fits in 64 bits


@dataclass(eq=False)
class Node:
    number: int
    values: tuple[int, ...]  # those that it can take, in order


@dataclass(eq=False)
class Leaf(Node):
    """A param, an input, or what a neural function makes of some inputs."""

    source: Hashable


@dataclass(eq=False)
class Table(Node):
    parents: tuple[Node, ...]
    positions: Array  # in its own values, for each position in those of each parent


@dataclass(eq=False)
class Choice(Node):
    selector: Node
    options: tuple[Node | int, ...]  # one for each of the selector's values


class Joint(NamedTuple):
    """An expression's value, for each combination of the values of some nodes."""

    nodes: tuple[Node, ...]
    table: Array


Value = int | Joint


def possible(value: Value) -> list[int]:
    return [value] if isinstance(value, int) else np.unique(value.table).tolist()


def nodes_of(*values: Value) -> list[Node]:
    found = {node for value in values if isinstance(value, Joint) for node in value.nodes}
    return sorted(found, key=lambda node: node.number)


def cells(*values: Value) -> int:
    return prod(len(node.values) for node in nodes_of(*values))


def given(value: Value, known: Mapping[Node, int]) -> Value:
    """With some nodes fixed, each at a position in its values."""
    if isinstance(value, int) or known.keys().isdisjoint(value.nodes):
        return value
    table = value.table[tuple(known.get(node, slice(None)) for node in value.nodes)]
    return _simplest([node for node in value.nodes if node not in known], table)


def value_of(node: Node | int) -> Value:
    return node if isinstance(node, int) else Joint((node,), np.array(node.values))


class Dataflow:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._made: dict[Hashable, Node] = {}

    def leaf(self, source: Hashable, count: int) -> Value:
        return 0 if count == 1 else value_of(self._node(source, Leaf, tuple(range(count)), source))

    def combine(self, operation: Callable[..., Any], *operands: Value) -> Value:
        if cells(*operands) > JOINT_CELLS:
            operands = tuple(value_of(self.settle(operand)) for operand in operands)
        if cells(*operands) > LARGEST_TABLE:
            raise SynthError(f"this has more than {LARGEST_TABLE:,} combinations of values to tabulate")
        nodes = nodes_of(*operands)
        table = np.asarray(operation(*(_spread(operand, nodes) for operand in operands)), np.int64)
        if np.abs(table).max() >= LARGEST:
            raise SynthError("a value here can reach 2 to the power 31, which is too large")
        return _simplest(nodes, np.broadcast_to(table, [len(node.values) for node in nodes]))

    def choose(self, selector: Joint, options: Mapping[int, Value]) -> Value:
        """A mixture takes its options to be independent of the selector. If not, a table is exact."""
        chosen = [options[value] for value in possible(selector)]
        if all(isinstance(option, int) for option in chosen) or (
            not set(selector.nodes).isdisjoint(nodes_of(*chosen)) and cells(selector, *chosen) <= JOINT_CELLS
        ):
            keys = possible(selector)
            return self.combine(
                lambda at, *each: np.select([at == key for key in keys], each), selector, *chosen
            )
        settled = tuple(map(self.settle, chosen))
        if len(set(settled)) == 1:
            return value_of(settled[0])
        values = tuple(sorted({value for option in chosen for value in possible(option)}))
        deciding = self.settle(selector)
        return value_of(self._node((deciding, settled), Choice, values, deciding, settled))

    def settle(self, value: Value) -> Node | int:
        """As one node, which from here on is taken to be independent of its parents."""
        if isinstance(value, int):
            return value
        nodes, table = value
        if len(nodes) == 1 and tuple(table.tolist()) == nodes[0].values:
            return nodes[0]
        values, positions = np.unique(table, return_inverse=True)
        key = (nodes, table.tobytes())
        return self._node(key, Table, tuple(values.tolist()), nodes, positions.reshape(table.shape))

    def _node(self, key: Hashable, kind: type[Node], values: tuple[int, ...], *rest: Any) -> Node:
        if key not in self._made:
            if len(self.nodes) >= MOST_NODES:
                raise SynthError(
                    f"at these sizes the model has over {MOST_NODES:,} unknown values; fit smaller ones"
                )
            self._made[key] = kind(len(self.nodes), values, *rest)
            self.nodes.append(self._made[key])
        return self._made[key]


def parents_of(node: Node) -> list[Node]:
    if isinstance(node, Choice):
        return [node.selector, *(option for option in node.options if isinstance(option, Node))]
    return list(node.parents) if isinstance(node, Table) else []


def leading_to(ends: Sequence[Node | int], nodes: Sequence[Node]) -> list[Node]:
    """Those of the nodes on which the ends depend, in order."""
    needed = {end for end in ends if isinstance(end, Node)}
    for node in reversed(nodes):
        if node in needed:
            needed.update(parents_of(node))
    return [node for node in nodes if node in needed]


def _spread(value: Value, nodes: Sequence[Node]) -> Array:
    if isinstance(value, int):
        return value
    return value.table.reshape([len(node.values) if node in value.nodes else 1 for node in nodes])


def _simplest(nodes: Sequence[Node], table: Array) -> Value:
    """Without the nodes that make no difference."""
    matter = [bool((table != table.take([0], axis)).any()) for axis in range(len(nodes))]
    table = table[tuple(slice(None) if matters else 0 for matters in matter)]
    kept = tuple(node for node, matters in zip(nodes, matter, strict=True) if matters)
    return Joint(kept, table) if kept else int(table)
