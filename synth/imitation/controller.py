"""The controller: a small recurrent network that operates, calls and returns, with one state for each open call."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from synth.imitation.traces import Call, Trace
from synth.imitation.worlds import Episode
from synth.language.errors import SynthError
from synth.neural.arrays import FLOAT, Array, Layers, Shapes, Weights
from synth.neural.model_file import ModelFile, save_model

KIND = "controller"
MAIN = 0  # the program that a run starts in. Those that can be called come after it.


class Design(NamedTuple):
    """A decision is one of the operations, then one of the programs, or last of all a return."""

    world: str
    senses: tuple[int, ...]
    operations: tuple[str, ...]
    programs: tuple[str, ...]
    state: int
    hidden: int

    @property
    def returning(self) -> int:
        return len(self.operations) + len(self.programs)

    def shapes(self) -> Shapes:
        return {
            "start": (1 + len(self.programs), self.state),
            "sense": (sum(self.senses) + len(self.senses), self.hidden),
            "recall": (self.state, self.hidden),
            "decide": (self.hidden, self.returning + 1),
            "remember": (self.hidden, self.state),
        }

    def features(self, observations: Array) -> Array:
        """Each sense as one of its values, and as a quantity."""
        seen, counts = np.asarray(observations), np.array(self.senses)
        one_hot = np.zeros((len(seen), counts.sum()), FLOAT)
        np.put_along_axis(one_hot, seen + counts.cumsum() - counts, 1, axis=1)
        return np.concatenate([one_hot, QUANTITY * (seen - (counts - 1) / 2)], axis=1, dtype=FLOAT)


QUANTITY = 0.5


def starts(net: Layers) -> Array:
    """The state in which each program begins."""
    return net.ops.tanh(4 * net["start"])


def think(net: Layers, features: Array, states: Array) -> tuple[Array, Array]:
    """The scores of the decisions, and the states afterwards."""
    hidden = net.ops.relu(features @ net["sense"] + states @ net["recall"])
    return hidden @ net["decide"], net.ops.tanh(hidden @ net["remember"])


class Run(NamedTuple):
    steps: list[str | Call]
    failure: str | None


class Controller(NamedTuple):
    design: Design
    weights: Weights

    def run(self, episode: Episode, most_steps: int) -> Run:
        """Always by the likeliest decision, and with a real stack."""
        design, net = self.design, Layers(self.weights)
        beginnings, whole = starts(net), Call("", [])
        calls, states = [whole], [beginnings[[MAIN]]]
        features = design.features([episode.observe()])
        for step in range(1, most_steps + 1):
            scores, states[-1] = think(net, features, states[-1])
            decision = int(scores.argmax())
            if decision == design.returning:
                del calls[-1], states[-1]
                if not calls:
                    return Run(whole.steps, None)
            elif (program := decision - len(design.operations)) >= 0:
                if len(calls) > DEEPEST:
                    return Run(whole.steps, f"at step {step:,} its calls are more than {DEEPEST} deep")
                calls[-1].steps.append(call := Call(design.programs[program], []))
                calls.append(call)
                states.append(beginnings[[1 + program]])
            else:
                try:
                    episode.act(design.operations[decision])
                except SynthError as error:
                    return Run(whole.steps, f"at step {step:,}, {error.cause}")
                calls[-1].steps.append(design.operations[decision])
                features = design.features([episode.observe()])
        return Run(whole.steps, f"it has not ended after {most_steps:,} steps, the limit that --max-steps sets")

    def save(self, path: Path) -> None:
        save_model(path, KIND, self.design._asdict(), self.weights)

    @staticmethod
    def read(file: ModelFile) -> "Controller":
        world, senses, operations, programs, state, hidden = (file.header[key] for key in Design._fields)
        names = (tuple(map(str, operations)), tuple(map(str, programs)))
        design = Design(str(world), tuple(map(int, senses)), *names, int(state), int(hidden))
        return Controller(design, file.weights(design.shapes()))


DEEPEST = 200
