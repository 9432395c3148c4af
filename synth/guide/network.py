"""The ranker's network. One graph network reads a task, and another a program."""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from synth.guide.picture import EDGE_TYPES, Flags, Pictures, batch_of, table
from synth.guide.reading import Impression
from synth.guide.situations import Column
from synth.language.cost import CostModel
from synth.language.terms import Literal
from synth.neural import ggnn
from synth.neural.arrays import FLOAT, Array, Layers, Pointers, Shapes, affine_shapes, within

GRAPHS = {"examples": ggnn.Sizes(24, 32, EDGE_TYPES, 3), "programs": ggnn.Sizes(24, 24, EDGE_TYPES, 2)}
GRAPH_VECTOR = 48
TASK_VECTOR = 192
CONSTANT_VECTOR = 32


class Rivals(NamedTuple):
    """Constants compete in groups: those of one type that the grammar lists, and those that it does not."""

    groups: Array  # for each constant, numbered from 0
    priors: Array  # the logarithm of its chance within its group, by its length alone

    @staticmethod
    def among(constants: Sequence[Literal], costs: CostModel) -> "Rivals":
        choices = [costs.constant_choice(constant, constant.type, ()) for constant in constants]
        numbers: dict[object, int] = {}
        groups = [numbers.setdefault((choice.chosen, choice.type), len(numbers)) for choice in choices]
        return Rivals(np.array(groups, int), np.array([-log(2) * c.extra_bits for c in choices], FLOAT))


class Design(NamedTuple):
    columns: Sequence[Column]
    flags: Mapping[str, Array]  # the codes that it knows for examples, programs, summaries and constants

    def shapes(self) -> Shapes:
        shapes: Shapes = {}
        for name, sizes in GRAPHS.items():
            own = affine_shapes("flags", len(self.flags[name]), sizes.annotation)
            own |= ggnn.propagation_shapes(sizes) | ggnn.summary_shapes(sizes.node, GRAPH_VECTOR)
            shapes |= within(name, own)
        return (
            shapes
            | affine_shapes("task", GRAPH_VECTOR + len(self.flags["summaries"]), TASK_VECTOR)
            | affine_shapes("deeper", TASK_VECTOR, TASK_VECTOR)
            | affine_shapes("columns", TASK_VECTOR, len(self.columns))
            | affine_shapes("wanted program", TASK_VECTOR, GRAPH_VECTOR)
            | affine_shapes("wanted constant", TASK_VECTOR, CONSTANT_VECTOR)
            | affine_shapes("constant", len(self.flags["constants"]), CONSTANT_VECTOR)
            | within("select", ggnn.selection_shapes(2 * CONSTANT_VECTOR, CONSTANT_VECTOR))
        )


class Network(NamedTuple):
    design: Design
    net: Layers

    def task_vectors(self, readings: Sequence[Impression]) -> Array:
        net, ops = self.net, self.net.ops
        counts = [len(reading.pictures.sizes) for reading in readings]
        examples = self._graph_vectors("examples", [reading.pictures for reading in readings])
        mean = ops.add_up(examples, Pointers.repeated(counts)) / np.array(counts, FLOAT)[:, None]
        summaries = table([reading.summary for reading in readings], self.design.flags["summaries"])
        hidden = net.affine("task", ops.beside(mean, summaries))
        hidden = hidden * ops.sigmoid(hidden)
        deeper = net.affine("deeper", hidden)
        return hidden + deeper * ops.sigmoid(deeper)

    def column_scores(self, tasks: Array) -> Array:
        """For each task and column, the logarithm of what to multiply the grammar's weight by."""
        return self.net.affine("columns", tasks)

    def constant_scores(self, tasks: Array, constants: Sequence[Flags]) -> Array:
        """The same for each task's constants, by node selection."""
        net, owners = self.net, Pointers.repeated([len(flags.counts) for flags in constants])
        own = net.affine("constant", table(constants, self.design.flags["constants"]))
        wanted = net.ops.fetch(net.affine("wanted constant", tasks), owners)
        return ggnn.node_scores(net.part("select"), net.ops.beside(own, wanted))

    def program_scores(self, tasks: Array, programs: Sequence[Pictures]) -> Array:
        """For each task and program, the logarithm of how much likelier the task makes the program."""
        return self.net.affine("wanted program", tasks) @ self._graph_vectors("programs", programs).T

    def _graph_vectors(self, kind: str, groups: Sequence[Pictures]) -> Array:
        net, batch = self.net.part(kind), batch_of(groups)
        annotations = net.affine("flags", table([group.flags for group in groups], self.design.flags[kind]))
        return ggnn.graph_vectors(
            net, ggnn.propagate(net, batch, annotations, GRAPHS[kind].steps), batch.graphs
        )
