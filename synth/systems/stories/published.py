"""The published network, GGS-NN. A single answer is a sequence of one step.

Each step propagates from the nodes' annotations, gives a symbol, and predicts the next annotations.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from synth.neural import ggnn
from synth.neural.arrays import FLOAT, Array, Layers, Pointers, Shapes, log_softmax, perceptron_shapes, within
from synth.systems.stories.decoding import Decoding
from synth.systems.stories.encoding import Encoded
from synth.systems.stories.story import Answer, Form

FREE_MARKS = 4  # annotations that a sequence may use as it likes


class Design(NamedTuple):
    """A network for one kind of question."""

    form: Form
    relations: tuple[str, ...]
    state: int
    steps: int

    @property
    def selects_in_turn(self) -> bool:
        """Then a story gets one more node, which ends the answer, and chosen nodes are marked."""
        return self.form.labels is None and self.form.longest is not None

    @property
    def predicted(self) -> int:
        """How many annotations pass from step to step. The first are the question's, to begin with."""
        return self.form.arguments + FREE_MARKS * (self.form.longest is not None)

    @property
    def sizes(self) -> ggnn.Sizes:
        annotation = self.predicted + 3 * self.selects_in_turn
        return ggnn.Sizes(annotation, max(self.state, annotation), len(self.relations), self.steps)

    def shapes(self) -> Shapes:
        sizes, (_, labels, longest) = self.sizes, self.form
        shapes = within("graph", ggnn.propagation_shapes(sizes))
        if labels is None:
            shapes |= within("select", ggnn.selection_shapes(sizes.node, sizes.state))
        else:
            shapes |= within("summary", ggnn.summary_shapes(sizes.node, sizes.state))
            options = len(labels) + (longest is not None)
            shapes |= perceptron_shapes("label", sizes.state, sizes.state, options)
        if longest is not None:
            shapes |= perceptron_shapes("annotate", sizes.node, sizes.state, self.predicted)
        return shapes

    def questions(self, encoded: Sequence[Encoded], chance: np.random.Generator | None = None) -> "Questions":
        """It is trained on stories as they are, so it has no use for `chance`."""
        return Questions(self, encoded)


class Questions:
    """Some questions, to be run together."""

    def __init__(self, design: Design, encoded: Sequence[Encoded]) -> None:
        self.design, self.encoded = design, encoded
        sizes = [e.nodes + design.selects_in_turn for e in encoded]
        self.batch = ggnn.Batch(sizes, [e.edges for e in encoded], len(design.relations))
        counts = [len(e.options) + (design.form.longest is not None) for e in encoded]
        self._groups, self._first_options = Pointers.repeated(counts), np.cumsum([0, *counts])

    def losses(self, net: Layers) -> Array:
        """The cross-entropy of each answer."""
        wanted = [encoded.wanted or [] for encoded in self.encoded]
        chosen = np.zeros(len(wanted), int)
        total = 0
        for step, chances in zip(range(max(map(len, wanted))), self._steps(net, chosen), strict=False):
            chosen[:] = [symbols[min(step, len(symbols) - 1)] if symbols else 0 for symbols in wanted]
            counted = np.zeros(len(self._groups.rows), FLOAT)
            counted[self._first_options[:-1] + chosen] = [step < len(symbols) for symbols in wanted]
            total = total - net.ops.add_up(chances * counted, self._groups)
        return total

    def answers(self, net: Layers) -> list[Answer]:
        decoding, chosen = Decoding(self.encoded, self.design.form), np.zeros(len(self.encoded), int)
        for chances in self._steps(net, chosen):
            for number in list(decoding.unfinished):
                chosen[number] = chances[slice(*self._first_options[number : number + 2])].argmax()
                decoding.add(number, chosen[number])
            if not decoding.unfinished:
                break
        return decoding.answers()

    def _steps(self, net: Layers, chosen: Array) -> Iterator[Array]:
        """The log-probability of every option at each step. The caller puts its choices in `chosen`."""
        design, batch, ops = self.design, self.batch, net.ops
        predicted = np.zeros((batch.offsets[-1], design.predicted), FLOAT)
        for offset, encoded in zip(batch.offsets, self.encoded, strict=False):
            predicted[offset + np.array(encoded.about, int), np.arange(len(encoded.about))] = 1
        is_end, is_latest, was_chosen = np.zeros((3, len(predicted)), FLOAT)
        is_end[batch.offsets[1:] - 1] = 1
        while True:
            annotations = predicted
            if design.selects_in_turn:
                annotations = ops.beside(predicted, np.stack([is_end, is_latest, was_chosen], axis=1))
            nodes = ggnn.propagate(net.part("graph"), batch, annotations, design.steps)
            if design.form.labels is None:
                scores = ggnn.node_scores(net.part("select"), nodes)
            else:
                summaries = ggnn.graph_vectors(net.part("summary"), nodes, batch.graphs)
                scores = net.perceptron("label", summaries).reshape(-1)
            yield log_softmax(ops, scores, self._groups)
            if design.form.longest is not None:
                predicted = ops.sigmoid(net.perceptron("annotate", nodes))
            if design.selects_in_turn:
                is_latest[:] = 0
                is_latest[batch.offsets[:-1] + chosen] = was_chosen[batch.offsets[:-1] + chosen] = 1
