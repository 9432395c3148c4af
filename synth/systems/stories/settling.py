"""The settling network, which sees neither a story's size nor the facts that a question cannot reach.

Fields spread from the marked nodes until they settle, at a learned cost for each relation. A perceptron then
scores every link, from its relation, the marks at its ends and how the fields change along it. The best link
gives a symbol of the answer, and the focus moves to its end.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from synth.neural.arrays import FLOAT, Array, Layers, Pointers, Shapes, affine_shapes, log_sum_exp
from synth.systems.stories.decoding import Decoding
from synth.systems.stories.encoding import Encoded
from synth.systems.stories.story import Answer, Form

# What a link costs before training, in each of a mark's fields. The focus has one more, its attention.
FIELD_COSTS, ATTENTION_COST = np.array([0.1, 0.4, 1.5], FLOAT), 1.5
COST_PACE = 2.0  # how fast the costs learn, beside the other weights
UNREACHED, NEVER = -1e4, -1e6
# Training multiplies all distances by a number in this range, so that small stories stand for large ones.
STRETCH = (0.5, 8.0)
UNITS = 3  # in a link's perceptron, for each number of a state
TINY = 1e-12


class Design(NamedTuple):
    """A network for one kind of question."""

    form: Form
    relations: tuple[str, ...]
    state: int
    focus: int  # the argument at which the focus starts
    rounds: int  # of messages between neighbours, before the links are scored
    converses: tuple[tuple[str, str], ...] = ()  # a link against one of a pair is a link along the other

    @property
    def fixed(self) -> list[int]:
        """The arguments whose marks stay. The simplest network forgets its start, and so cannot count."""
        remembers = self.rounds > 0 and self.form.longest is not None
        return [number for number in range(self.form.arguments) if number != self.focus or remembers]

    @property
    def link_types(self) -> int:
        """Each relation along its edges, then each against them, and last a node's link to itself."""
        return 2 * len(self.relations) + 1

    @property
    def types_against(self) -> Array:
        """For each relation, the type of a link against one of its edges."""
        types = np.arange(len(self.relations)) + len(self.relations)
        for pair in self.converses:
            one, other = map(self.relations.index, pair)
            types[one], types[other] = other, one
        return types

    @property
    def outputs(self) -> int:
        """A link has a score for each label, or for the node at its end; and one for ending a sequence."""
        return len(self.form.labels or "1") + (self.form.longest is not None)

    def shapes(self) -> Shapes:
        marks, units = 1 + len(self.fixed), UNITS * self.state
        fields = marks * len(FIELD_COSTS)
        shapes: Shapes = {"costs": (self.link_types, 1 + fields)}
        for number in range(self.rounds + 1):
            node = marks + 1 + fields + self.state * (number > 0)
            shapes |= affine_shapes(f"{number}.hidden", 2 * node + fields, units)
            shapes[f"{number}.type"] = (self.link_types, units)
            shapes |= affine_shapes(
                f"{number}.out", units, self.state if number < self.rounds else self.outputs
            )
        return shapes

    def questions(self, encoded: Sequence[Encoded], chance: np.random.Generator | None = None) -> "Questions":
        """With `chance`, they are stretched for training."""
        low, high = np.log(STRETCH)
        stretches = np.exp(chance.uniform(low, high, len(encoded))) if chance else np.ones(len(encoded))
        return Questions(self, encoded, stretches.astype(FLOAT))


class Spread(NamedTuple):
    """What stays the same for every symbol of an answer."""

    focus_costs: Array
    fixed_fields: Array


class Questions:
    """Some questions, to be run together as one graph."""

    def __init__(self, design: Design, encoded: Sequence[Encoded], stretches: Array) -> None:
        self.design, self.encoded = design, encoded
        types_against = design.types_against
        sizes, links = [e.nodes for e in encoded], [_links(e, types_against) for e in encoded]
        counts, self._offsets = [len(rows) for rows in links], np.cumsum([0, *sizes])
        senders, types, self._ends = np.concatenate(links).T
        self._graphs, nodes = Pointers.repeated(counts), int(self._offsets[-1])
        shifts = self._offsets[self._graphs.rows]
        self._senders, self._receivers = (
            Pointers(senders + shifts, nodes),
            Pointers(self._ends + shifts, nodes),
        )
        self._types = Pointers(types, design.link_types)
        self._choices = Pointers.repeated([count * design.outputs for count in counts])
        self._first_links = np.cumsum([0, *counts])
        self._stretches = stretches.repeat(sizes)[:, None]
        self._about = self._offsets[:-1, None] + np.array([e.about for e in encoded])
        self._fixed_marks = self._marks_at(self._about[:, design.fixed])
        self._options = self._options_by_choice()

    def losses(self, net: Layers) -> Array:
        """The cross-entropy of each answer. It sums over the links that could give each symbol."""
        ops, spread, wanted = net.ops, self._spread(net), [e.wanted or [] for e in self.encoded]
        focus, visited = self._first_marks()
        seeds, total = UNREACHED * (1 - focus), 0
        for step in range(max(map(len, wanted))):
            symbols = np.array([[*each, -1][min(step, len(each))] for each in wanted])[self._choices.rows]
            scores = self._scores(net, spread, seeds, focus, visited)
            right = scores + NEVER * ((self._options != symbols) & (symbols >= 0)).astype(FLOAT)
            all_right = log_sum_exp(ops, right, self._choices)
            total = total + log_sum_exp(ops, scores, self._choices) - all_right
            chances = ops.exp(right - ops.fetch(all_right, self._choices)).reshape(-1, self.design.outputs)
            focus = ops.add_up(chances.sum(axis=1, keepdims=True), self._receivers)
            if self.design.form.labels is None:  # then it is certain
                focus = ops.constant(focus)
            seeds, visited = ops.log(focus + TINY), visited + focus * (1 - visited)
        return total

    def answers(self, net: Layers) -> list[Answer]:
        outputs, spread = self.design.outputs, self._spread(net)
        (focus, visited), decoding = self._first_marks(), Decoding(self.encoded, self.design.form)
        while decoding.unfinished:
            scores = self._scores(net, spread, UNREACHED * (1 - focus), focus, visited)
            focus = np.zeros_like(focus)
            for number in list(decoding.unfinished):
                first, last = outputs * self._first_links[number : number + 2]
                choice = first + scores[first:last].argmax()
                if decoding.add(number, self._options[choice]):
                    focus[self._receivers.rows[choice // outputs]] = 1
            visited = np.maximum(visited, focus)
        return decoding.answers()

    def _spread(self, net: Layers) -> Spread:
        ops, width = net.ops, len(FIELD_COSTS)
        usual = np.array([ATTENTION_COST, *np.tile(FIELD_COSTS, 1 + len(self.design.fixed))], FLOAT)
        costs = ops.fetch(usual * ops.exp(COST_PACE * net["costs"]), self._types)
        seeds = UNREACHED * (1 - self._fixed_marks.repeat(width, axis=1))
        fields = ops.settle(seeds, costs[:, 1 + width :], self._senders, self._receivers)
        return Spread(costs[:, : 1 + width], fields)

    def _scores(self, net: Layers, spread: Spread, seeds: Array, focus: Array, visited: Array) -> Array:
        """Of each choice, which is a link and one of its outputs. `seeds` is the log of `focus`."""
        ops, senders, receivers = net.ops, self._senders, self._receivers
        seeds = seeds * np.ones(spread.focus_costs.shape[1], FLOAT)
        from_focus = ops.settle(seeds, spread.focus_costs, senders, receivers)
        attention, fields = from_focus[:, :1], ops.beside(from_focus[:, 1:], spread.fixed_fields)

        # A field itself has no bound, so the perceptrons see only its slope and a level from 0 to 1.
        usual = np.tile(FIELD_COSTS, 1 + len(self.design.fixed))
        slopes = ops.tanh((ops.fetch(fields, receivers) - ops.fetch(fields, senders)) / usual)
        levels = ops.exp(self._stretches * fields)
        nodes = given = reduce(ops.beside, [focus, visited, self._fixed_marks, levels])
        for number in range(self.design.rounds + 1):
            ends = [ops.fetch(nodes, senders), ops.fetch(nodes, receivers)]
            heard = net.affine(f"{number}.hidden", reduce(ops.beside, [*ends, slopes]))
            messages = net.affine(
                f"{number}.out", ops.relu(heard + ops.fetch(net[f"{number}.type"], self._types))
            )
            if number < self.design.rounds:
                nodes = ops.beside(given, ops.highest(messages, receivers))
        return (messages + ops.fetch(attention, senders)).reshape(-1)

    def _first_marks(self) -> tuple[Array, Array]:
        """The focus, and where it has been. A sequence of nodes has been only where it has said."""
        focus = self._marks_at(self._about[:, [self.design.focus]])
        return focus, focus * (self.design.form.labels is not None)

    def _marks_at(self, nodes: Array) -> Array:
        marks = np.zeros((self._offsets[-1], nodes.shape[1]), FLOAT)
        marks[nodes, np.arange(nodes.shape[1])] = 1
        return marks

    def _options_by_choice(self) -> Array:
        if self.design.form.labels is not None:
            return np.tile(np.arange(self.design.outputs), len(self._ends))
        ending = np.diff(self._offsets)[self._graphs.rows]
        return np.stack([self._ends, ending][: self.design.outputs], axis=1).reshape(-1)


def _links(encoded: Encoded, types_against: Array) -> Array:
    """Rows of sender, type and receiver."""
    (starts, relations, ends), own = encoded.edges.T, np.arange(encoded.nodes)
    types = [relations, types_against[relations], np.full_like(own, 2 * len(types_against))]
    return np.stack(
        [np.concatenate(column) for column in ([starts, ends, own], types, [ends, starts, own])], 1
    )
