"""Training a controller on full traces and flat ones."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import TypeVar

import numpy as np

from synth.neural.arrays import Weights
from synth.neural.optimiser import Adam, random_weights
from synth.systems.imitate.controller import Controller
from synth.systems.imitate.lattice import Flat, Reach, flat_of, learn_through_lattice
from synth.systems.imitate.network import Design, Network
from synth.systems.imitate.plan import Plan
from synth.systems.imitate.supervised import frames_of, learn_directly
from synth.systems.imitate.traces import Trace, calls_in
from synth.systems.imitate.world import World

BATCH = 32
RATE, DECAY, SMOOTHING = 0.004, 0.5, 0.95
SLIGHT = 1e-5  # or, once the traces are learned, full steps on next to no gradient would unlearn them
RECENT = 20  # updates, by whose mean loss the best weights are chosen
NOISE = 0.2
NEGLIGIBLE = 1e-3
# Training starts on the full traces alone, and blind, so that the shape of their calls carries over to flat
# ones. If it could see, it would memorise those few, and explain the rest with calls of another shape.
HEAD_START = 150
BLIND_UNITS = 0.25

Item = TypeVar("Item")


def train(
    world: type[World], traces: Sequence[Trace], plan: Plan, go_on: Callable[[int, float], bool]
) -> Controller:
    """`go_on` is told each update's number, and its loss in nats a decision."""
    calls = [call for trace in traces for call in calls_in(trace.steps)]
    programs = tuple(sorted({call.program for _, call in calls}))
    senses, operations = tuple(world.senses), tuple(world.operations)
    design = Design(world.name, senses, operations, programs, plan.state, plan.hidden)
    depth = max((depth for depth, _ in calls), default=0)
    reach, chance = Reach(depth, 2 * depth + 2, NEGLIGIBLE), np.random.default_rng(plan.seed)
    full = [frames_of(design, trace) for trace in traces if trace.full]
    flat = [flat_of(design, trace) for trace in traces if not trace.full]
    full_batches = _batches(full, lambda frames: 1, chance)
    flat_batches = _batches(flat, lambda trace: len(trace.decisions), chance)

    adam = Adam(_blind(random_weights(design.shapes(), chance)), DECAY, smoothing=SMOOTHING, slight=SLIGHT)

    def slopes(flats: Sequence[Flat]) -> tuple[float, Weights]:
        frames = [frame for trace in next(full_batches) for frame in trace]
        network = Network(adam.weights, NOISE, chance)
        likelihood = learn_directly(network, frames) if frames else 0.0
        likelihood += learn_through_lattice(network, design, flats, reach) if flats else 0.0
        decisions = sum(len(frame.decisions) for frame in frames) + sum(len(flat.decisions) for flat in flats)
        gradients = {name: gradient / -decisions for name, gradient in network.gradient.items()}
        return -likelihood / decisions, gradients

    for _ in range(HEAD_START if full else 0):
        adam.move(_blind(slopes([])[1]), RATE)

    losses: deque[float] = deque(maxlen=RECENT)
    best = (inf, adam.weights)
    for update in range(plan.updates):
        loss, gradient = slopes(next(flat_batches))
        losses.append(loss)
        if len(losses) == RECENT and sum(losses) < best[0]:
            best = (sum(losses), adam.weights)
        adam.move(gradient, RATE * min(1, 2 * (1 - update / plan.updates)))
        if not go_on(update + 1, loss):
            break
    return Controller(design, best[1] if best[0] < inf else adam.weights)


def _blind(weights: Weights) -> Weights:
    """Some hidden units get no senses, and the others no say."""
    blind = int(BLIND_UNITS * len(weights["decide"]))
    weights["sense"][:-1, :blind] = 0
    weights["decide"][blind:] = weights["remember"][blind:] = 0
    return weights


def _batches(
    items: Sequence[Item], length: Callable[[Item], int], chance: np.random.Generator
) -> Iterator[list[Item]]:
    """Those of like length go together, since a batch takes as long as its longest."""
    while True:
        order = np.argsort(np.array(list(map(length, items))) * chance.uniform(0.8, 1.25, len(items)))
        batches = np.array_split(order, max(1, round(len(items) / BATCH)))
        for number in chance.permutation(len(batches)):
            yield [items[position] for position in batches[number]]
