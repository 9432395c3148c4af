"""The controller's network, and its gradient.

The gradient is written out because a lattice is thousands of steps on tiny arrays, where autograd's own work
takes several times as long as the arithmetic.
"""

from typing import NamedTuple

import numpy as np

from synth.neural.arrays import FLOAT, Array, Shapes, Weights, softmax

MAIN = 0  # the program that a run starts in. Those that can be called come after it.
QUANTITY = 3.0  # scales the senses, and so how fast the weights on them learn
START = 4.0  # spreads the programs' first states out
TINY = 1e-200  # added to a chance that will be divided by


class Design(NamedTuple):
    """A decision is one of the operations, then one of the programs, or last of all a return."""

    world: str
    senses: tuple[int, ...]
    operations: tuple[str, ...]
    programs: tuple[str, ...]
    state: int
    hidden: int

    @property
    def calling(self) -> slice:
        return slice(len(self.operations), self.returning)

    @property
    def returning(self) -> int:
        return len(self.operations) + len(self.programs)

    def shapes(self) -> Shapes:
        return {
            "start": (1 + len(self.programs), self.state),
            "sense": (len(self.senses) + 1, self.hidden),
            "recall": (self.state, self.hidden),
            "decide": (self.hidden, self.returning + 1),
            "remember": (self.hidden, self.state),
        }

    def features(self, observations: Array) -> Array:
        """Each sense as a quantity, and a constant. A weight for each value would memorise the cases."""
        centred = np.asarray(observations) - (np.array(self.senses) - 1) / 2
        return QUANTITY * np.concatenate([centred, np.ones((len(centred), 1))], axis=1, dtype=FLOAT)


class Network:
    """In training, noise in the states keeps them from drifting in runs far longer than any seen."""

    def __init__(
        self, weights: Weights, noise: float = 0.0, chance: np.random.Generator | None = None
    ) -> None:
        self.weights, self._noise, self._chance = weights, noise, chance
        self.starts = np.tanh(START * weights["start"])  # the state in which each program begins
        self.gradient = {name: np.zeros_like(weight) for name, weight in weights.items()}

    def think(self, features: Array, states: Array) -> "Thought":
        if self._chance is not None:
            states = states + self._noise * self._chance.standard_normal(states.shape, FLOAT)
        states = states.astype(self.starts.dtype)
        phases = features @ self.weights["sense"] + states @ self.weights["recall"]
        # Sines of quantities carry a rule of arithmetic to cases never seen. Rectifiers memorise those seen.
        hidden = np.sin(phases)
        chances = softmax((hidden @ self.weights["decide"]).astype(float))
        return Thought(features, states, phases, hidden, chances, np.tanh(hidden @ self.weights["remember"]))

    def learn(self, thought: "Thought", by_chances: Array, by_after: Array) -> Array:
        """From the gradient by a thought's results, add to that by the weights; return that by its states."""
        features, states, phases, hidden, chances, after = thought
        by_scores = chances * (by_chances - (by_chances * chances).sum(axis=1, keepdims=True))
        by_scores = by_scores.astype(hidden.dtype)
        by_sums = (by_after * (1 - after * after)).astype(hidden.dtype)
        by_hidden = by_scores @ self.weights["decide"].T + by_sums @ self.weights["remember"].T
        by_phases = by_hidden * np.cos(phases)
        self.gradient["decide"] += hidden.T @ by_scores
        self.gradient["remember"] += hidden.T @ by_sums
        self.gradient["sense"] += features.T @ by_phases
        self.gradient["recall"] += states.T @ by_phases
        return by_phases @ self.weights["recall"].T

    def learn_starts(self, shares: Array, by_states: Array) -> None:
        """For states that are these mixtures of the programs' starts."""
        self.gradient["start"] += START * (1 - self.starts * self.starts) * (shares.T @ by_states)


class Thought(NamedTuple):
    features: Array
    states: Array
    phases: Array
    hidden: Array
    chances: Array  # of each decision
    after: Array  # the states
