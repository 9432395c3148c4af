"""Running an unrolled model exactly, for many programs and examples at once."""

from collections.abc import Callable, Sequence

import numpy as np

from synth.neural.arrays import Array
from synth.systems.fit.dataflow import Choice, Leaf, Node, Table
from synth.systems.fit.unrolling import Unrolled


class ExactRun:
    """Each leaf's value is an array, and they broadcast together."""

    def __init__(self, unrolled: Unrolled, leaf_value: Callable[[Leaf], Array]) -> None:
        self._unrolled = unrolled
        self._positions: dict[Node, Array] = {}
        for node in unrolled.nodes:
            if isinstance(node, Leaf):
                self._positions[node] = leaf_value(node)
            elif isinstance(node, Table):
                self._keep(node, node.positions[tuple(self._positions[parent] for parent in node.parents)])
            elif isinstance(node, Choice):
                taken = [self._positions[node.selector] == case for case in range(len(node.options))]
                values = np.select(taken, [self.value(option) for option in node.options])
                self._keep(node, np.searchsorted(node.values, values))

    def _keep(self, node: Node, positions: Array) -> None:
        self._positions[node] = positions.astype(np.min_scalar_type(len(node.values)))

    def value(self, node: Node | int) -> Array:
        return node if isinstance(node, int) else np.array(node.values)[self._positions[node]]

    def consulted(self, observed: Sequence[Array]) -> dict[Node, Array]:
        """Where each node had a part in an output, given where each output is observed."""
        needed: dict[Node | int, Array] = {}

        def need(node: Node | int, where: Array) -> None:
            needed[node] = needed.get(node, False) | where

        for output, where in zip(self._unrolled.outputs, observed, strict=True):
            need(output, where)
        for node in reversed(self._unrolled.nodes):
            if isinstance(node, Table):
                for parent in node.parents:
                    need(parent, needed[node])
            elif isinstance(node, Choice):
                need(node.selector, needed[node])
                for case, option in enumerate(node.options):
                    need(option, needed[node] & (self._positions[node.selector] == case))
        return {node: needed[node] for node in self._unrolled.nodes}
