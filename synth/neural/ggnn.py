"""The gated graph neural network of Li, Tarlow, Brockschmidt and Zemel (2016), on many graphs at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synth.neural.arrays import FLOAT, Array, Layers, Pointers, Shapes, affine_shapes, perceptron_shapes


class Batch:
    """Graphs as one graph, with its edges sorted by type."""

    def __init__(self, sizes: Sequence[int], edges: Sequence[Array], edge_types: int) -> None:
        """A graph's edges are rows of start, type and end, with its nodes numbered from 0."""
        self.graphs = Pointers.repeated(sizes)
        self.offsets = np.cumsum([0, *sizes])
        shifts = np.repeat(self.offsets[:-1], [len(rows) for rows in edges])
        starts, types, ends = np.concatenate(edges).T
        order = np.argsort(types, kind="stable")
        nodes = int(self.offsets[-1])
        self.starts, self.ends = (Pointers((side + shifts)[order], nodes) for side in (starts, ends))
        self.types = Pointers(types[order], edge_types)
        self.bounds = np.searchsorted(self.types.rows, np.arange(edge_types + 1)).tolist()


def edge_rows(edges: Sequence[tuple[int, int, int]]) -> Array:
    return np.array(edges, np.int32).reshape(-1, 3)


class Sizes(NamedTuple):
    annotation: int
    state: int
    edge_types: int
    steps: int

    @property
    def node(self) -> int:
        """What the outputs read of a node: its last state, and its annotation."""
        return self.state + self.annotation


def propagation_shapes(sizes: Sizes) -> Shapes:
    shapes: Shapes = {}
    for way in ("along", "against"):
        shapes[way] = (sizes.edge_types, sizes.state, sizes.state)
        shapes[f"{way}.bias"] = (sizes.edge_types, sizes.state)
    for gate in ("update", "reset", "candidate"):
        shapes |= affine_shapes(gate, 3 * sizes.state, sizes.state)
    return shapes


def propagate(net: Layers, batch: Batch, annotations: Array, steps: int) -> Array:
    """Each node's last state, with its annotation beside it. Equations have their numbers in the talk."""
    ops, (nodes, width) = net.ops, annotations.shape

    ways = {"along": (batch.starts, batch.ends), "against": (batch.ends, batch.starts)}
    biases = {way: ops.add_up(ops.fetch(net[f"{way}.bias"], batch.types), ways[way][1]) for way in ways}

    def heard_from(way: str, state: Array) -> Array:
        senders, receivers = ways[way]
        messages = ops.dot_by_type(ops.fetch(state, senders), net[way], batch.bounds)
        return ops.add_up(messages, receivers) + biases[way]

    state = ops.beside(annotations, np.zeros((nodes, net["update"].shape[1] - width), FLOAT))  # 1
    for _ in range(steps):
        heard = ops.beside(heard_from("along", state), heard_from("against", state))  # 2
        both = ops.beside(heard, state)
        update = ops.sigmoid(net.affine("update", both))  # 3
        reset = ops.sigmoid(net.affine("reset", both))  # 4
        candidate = ops.tanh(net.affine("candidate", ops.beside(heard, reset * state)))  # 5
        state = state + update * (candidate - state)  # 6
    return ops.beside(state, annotations)


def selection_shapes(inputs: int, hidden: int) -> Shapes:
    return perceptron_shapes("score", inputs, hidden, 1) | affine_shapes("gate", inputs, 1)


def node_scores(net: Layers, nodes: Array) -> Array:
    """The node-selection output: a score for each node."""
    return (net.perceptron("score", nodes) * net.ops.sigmoid(net.affine("gate", nodes))).reshape(-1)


def summary_shapes(inputs: int, outputs: int) -> Shapes:
    return affine_shapes("attention", inputs, outputs) | affine_shapes("content", inputs, outputs)


def graph_vectors(net: Layers, nodes: Array, graphs: Pointers) -> Array:
    """The graph-level output: a vector for each graph."""
    ops = net.ops
    shares = ops.sigmoid(net.affine("attention", nodes)) * ops.tanh(net.affine("content", nodes))
    return ops.tanh(ops.add_up(shares, graphs))
