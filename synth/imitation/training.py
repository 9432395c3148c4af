"""Training a controller on full traces and flat ones."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple, TypeVar

import numpy as np

from synth.imitation.controller import Controller
from synth.imitation.direct import frames_of, learn_directly
from synth.imitation.lattice import Reach, flat_of, learn_through_lattice
from synth.imitation.network import Design, Network
from synth.imitation.plan import Plan
from synth.imitation.traces import Trace, calls_in
from synth.imitation.world import World
from synth.neural.optimiser import Adam, random_weights

BATCH = 32
RATE, DECAY, SMOOTHING = 0.004, 0.5, 0.95
SLIGHT = 1e-5  # or, once the traces are learned, full steps on next to no gradient would unlearn them
RECENT = 20  # updates, by whose mean loss the best weights are chosen
NOISE = 0.2
NEGLIGIBLE = 1e-3
HEAD_START = 0.1  # of the updates are on the full traces alone, to show the lattice where calls go

Item = TypeVar("Item")


class Standing(NamedTuple):
    update: int
    loss: float  # in nats a decision


def train(
    world: type[World], traces: Sequence[Trace], plan: Plan, go_on: Callable[[Standing], bool]
) -> Controller:
    calls = [call for trace in traces for call in calls_in(trace.steps)]
    programs = tuple(sorted({call.program for _, call in calls}))
    design = Design(
        world.name, tuple(world.senses), tuple(world.operations), programs, plan.state, plan.hidden
    )
    depth = max((depth for depth, _ in calls), default=0)
    reach = Reach(depth, 2 * depth + 2, NEGLIGIBLE)
    chance = np.random.default_rng(plan.seed)
    full = [frames_of(design, trace) for trace in traces if trace.full]
    flat = [flat_of(design, trace) for trace in traces if not trace.full]
    full_batches = _batches(full, lambda frames: 1, chance)
    flat_batches = _batches(flat, lambda trace: len(trace.decisions), chance)

    adam = Adam(random_weights(design.shapes(), chance), DECAY, smoothing=SMOOTHING, slight=SLIGHT)
    losses: deque[float] = deque(maxlen=RECENT)
    best = (inf, adam.weights)
    for update in range(plan.updates):
        frames = [frame for trace in next(full_batches) for frame in trace]
        flats = next(flat_batches) if update >= HEAD_START * plan.updates or not full else []
        network = Network(adam.weights, NOISE, chance)
        likelihood = learn_directly(network, frames) if frames else 0.0
        likelihood += learn_through_lattice(network, design, flats, reach) if flats else 0.0
        decisions = sum(len(frame.decisions) for frame in frames) + sum(len(flat.decisions) for flat in flats)
        slopes = {name: gradient / -decisions for name, gradient in network.gradient.items()}
        if flats or not flat:
            losses.append(-likelihood / decisions)
        if len(losses) == RECENT and sum(losses) < best[0]:
            best = (sum(losses), adam.weights)
        adam.move(slopes, RATE * min(1, 2 * (1 - update / plan.updates)))
        if not go_on(Standing(update + 1, -likelihood / decisions)):
            break
    return Controller(design, best[1] if best[0] < inf else adam.weights)


def _batches(
    items: Sequence[Item], length: Callable[[Item], int], chance: np.random.Generator
) -> Iterator[list[Item]]:
    """Those of like length go together, since a batch takes as long as its longest."""
    while True:
        order = np.argsort(np.array(list(map(length, items))) * chance.uniform(0.8, 1.25, len(items)))
        batches = np.array_split(order, max(1, round(len(items) / BATCH)))
        for number in chance.permutation(len(batches)):
            yield [items[position] for position in batches[number]]
