"""Learning from full traces, in which every decision is given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synth.neural.arrays import Array
from synth.systems.imitate.network import MAIN, TINY, Design, Network
from synth.systems.imitate.traces import Call, Trace


class Frame(NamedTuple):
    """One call, without those that it makes."""

    program: int
    features: Array
    decisions: list[int]


def frames_of(design: Design, trace: Trace) -> list[Frame]:
    features, frames, position = design.features(trace.observations), [], 0

    def visit(program: int, steps: Sequence[str | Call]) -> None:
        nonlocal position
        positions, decisions = [], []
        for step in steps:
            positions.append(position)
            if isinstance(step, Call):
                decisions.append(design.calling.start + design.programs.index(step.program))
                visit(1 + design.programs.index(step.program), step.steps)
            else:
                decisions.append(design.operations.index(step))
                position += 1
        frames.append(Frame(program, features[[*positions, position]], [*decisions, design.returning]))

    visit(MAIN, trace.steps)
    return frames


def learn_directly(network: Network, frames: Sequence[Frame]) -> float:
    """Returns their log-likelihood, and adds its gradient to the network's.

    No state passes between frames, so they are run side by side.
    """
    frames = sorted(frames, key=lambda frame: -len(frame.decisions))
    programs = [frame.program for frame in frames]
    states, steps = network.starts[programs], []
    for step in range(len(frames[0].decisions)):
        frames = [frame for frame in frames if step < len(frame.decisions)]
        thought = network.think(np.array([frame.features[step] for frame in frames]), states[: len(frames)])
        steps.append((thought, (np.arange(len(frames)), [frame.decisions[step] for frame in frames])))
        states = thought.after

    total, by_states = 0.0, states[:0]
    for thought, taken in reversed(steps):
        by_chances, by_after = np.zeros_like(thought.chances), np.zeros_like(thought.after)
        by_chances[taken], by_after[: len(by_states)] = 1 / (thought.chances[taken] + TINY), by_states
        total -= np.log(by_chances[taken]).sum()
        by_states = network.learn(thought, by_chances, by_after)
    network.learn_starts(np.eye(len(network.starts))[programs], by_states)
    return total
