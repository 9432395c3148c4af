"""The ranker's network. One graph network reads a task, and another a program."""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from synth.base.features import EDGE_TYPES
from synth.base.terms import Literal
from synth.guide.encoding import Encoding, Flags, Packed, table
from synth.language.cost import Choice, CostModel
from synth.neural import ggnn
from synth.neural.arrays import FLOAT, Array, Layers, Pointers, Shapes, affine_shapes, within

SIZES = {"examples": ggnn.Sizes(24, 32, EDGE_TYPES, 3), "programs": ggnn.Sizes(24, 24, EDGE_TYPES, 2)}
READOUT = 48
TASK_VECTOR = 192
CONSTANT_VECTOR = 32


class Situation(NamedTuple):
    is_inner: bool
    type: str
    options: tuple[str, ...]

    @staticmethod
    def of(choice: Choice) -> "Situation":
        return Situation(choice.is_inner, str(choice.type), choice.options)

    def column(self, name: str) -> "Column":
        return Column(self.is_inner, self.type, name)


class Column(NamedTuple):
    """An option where a value of some type is needed. The network gives each a score."""

    is_inner: bool
    type: str
    name: str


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
        for name, sizes in SIZES.items():
            own = affine_shapes("flags", len(self.flags[name]), sizes.annotation)
            own |= ggnn.propagation_shapes(sizes) | ggnn.summary_shapes(sizes.node, READOUT)
            shapes |= within(name, own)
        return (
            shapes
            | affine_shapes("task", READOUT + len(self.flags["summaries"]), TASK_VECTOR)
            | affine_shapes("deeper", TASK_VECTOR, TASK_VECTOR)
            | affine_shapes("columns", TASK_VECTOR, len(self.columns))
            | affine_shapes("wanted program", TASK_VECTOR, READOUT)
            | affine_shapes("wanted constant", TASK_VECTOR, CONSTANT_VECTOR)
            | affine_shapes("constant", len(self.flags["constants"]), CONSTANT_VECTOR)
            | within("select", ggnn.selection_shapes(2 * CONSTANT_VECTOR, CONSTANT_VECTOR))
        )


class Network(NamedTuple):
    design: Design
    net: Layers

    def task_vectors(self, encodings: Sequence[Encoding]) -> Array:
        net, ops = self.net, self.net.ops
        counts = [len(encoding.examples.sizes) for encoding in encodings]
        examples = self._readouts("examples", [encoding.examples for encoding in encodings])
        mean = ops.add_up(examples, Pointers.repeated(counts)) / np.array(counts, FLOAT)[:, None]
        summaries = table([encoding.summary for encoding in encodings], self.design.flags["summaries"])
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

    def program_scores(self, tasks: Array, programs: Sequence[Packed]) -> Array:
        """For each task and program, the logarithm of how much likelier the task makes the program."""
        return self.net.affine("wanted program", tasks) @ self._readouts("programs", programs).T

    def _readouts(self, kind: str, groups: Sequence[Packed]) -> Array:
        net, sizes = self.net.part(kind), [size for group in groups for size in group.sizes]
        batch = ggnn.Batch(sizes, [edges for group in groups for edges in group.edges], EDGE_TYPES)
        annotations = net.affine("flags", table([group.flags for group in groups], self.design.flags[kind]))
        states = ggnn.propagate(net, batch, annotations, SIZES[kind].steps)
        return ggnn.graph_vectors(net, states, batch.graphs)
