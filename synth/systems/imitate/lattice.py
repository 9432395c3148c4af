"""Learning from flat traces, summed over the ways of putting calls and returns into them.

A cell of the lattice merges the paths that have given a trace's operations up to one position, have taken the
same time since, and are at the same depth. It holds their total probability and the mean of their stacks.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from synth.neural.arrays import Array
from synth.systems.imitate.network import MAIN, TINY, Design, Network
from synth.systems.imitate.traces import Trace, operations_in

OPERATE, CALL, RETURN, WAIT = range(4)  # the flows out of a cell
DEEPER = np.array([0, 1, -1, 0])
ARRIVES = np.array([True, False, False, True])  # at the next position

# It gives the gradient by masses and stacks, one wave earlier.
Backward = Callable[[Array, Array], tuple[Array, Array]]


class Flat(NamedTuple):
    features: Array
    decisions: list[int]  # its operations, and then the return that ends it


class Reach(NamedTuple):
    """Which paths are summed over."""

    depth: int
    time: int  # the most calls and returns between two operations
    negligible: float  # a flow is dropped below this share of what has reached the next position


class Cells(NamedTuple):
    trace: Array
    depth: Array
    waits: Array  # it has reached the next position, and others of its trace may yet join it
    mass: Array
    stacks: Array  # by cell, frame from the top, and number


def flat_of(design: Design, trace: Trace) -> Flat:
    decisions = [*map(design.operations.index, operations_in(trace.steps)), design.returning]
    return Flat(design.features(trace.observations), decisions)


def learn_through_lattice(network: Network, design: Design, traces: Sequence[Flat], reach: Reach) -> float:
    """Returns their log-likelihood, and adds its gradient to the network's."""
    features = np.concatenate([trace.features for trace in traces])
    decisions = np.concatenate([trace.decisions for trace in traces])
    ends, count = np.cumsum([len(trace.decisions) for trace in traces]), len(traces)
    position, time = np.array([0, *ends[:-1]]), np.zeros(count, int)
    stacks = np.tile(network.starts[MAIN], (count, reach.depth + 1, 1))
    cells = Cells(np.arange(count), np.zeros(count, int), np.zeros(count, bool), np.ones(count), stacks)
    total, waves = 0.0, []
    while len(cells.trace):
        at, in_time = position[cells.trace], time[cells.trace] < reach.time
        cells, backward = _wave(network, design, cells, features[at], decisions[at], in_time, reach)

        # A trace whose cells all wait moves on. Its masses are scaled to sum to 1, which keeps them in range.
        arrived = np.bincount(cells.trace, cells.mass, count)
        moves_on = (np.bincount(cells.trace, ~cells.waits, count) == 0) & (arrived > 0)
        scale = np.where(moves_on, arrived, 1)
        total += np.log(scale).sum()
        position, time = position + moves_on, np.where(moves_on, 0, time + 1)
        goes_on = (position < ends)[cells.trace]
        waves.append((backward, scale[cells.trace], goes_on))
        waits = cells.waits & ~moves_on[cells.trace]
        cells = cells._replace(waits=waits, mass=cells.mass / scale[cells.trace])
        cells = Cells(*(part[goes_on] for part in cells))

    by_mass, by_stacks = cells.mass, cells.stacks
    for backward, scale, goes_on in reversed(waves):
        by_scaled, by_merged = np.ones(len(scale)), np.zeros((len(scale), *stacks.shape[1:]))
        by_scaled[goes_on], by_merged[goes_on] = by_mass, by_stacks
        by_mass, by_stacks = backward(by_scaled / scale, by_merged)
    network.learn_starts(np.eye(len(network.starts))[[MAIN] * count], by_stacks[:, 0])
    return total


def _wave(
    network: Network,
    design: Design,
    cells: Cells,
    features: Array,
    wanted: Array,
    in_time: Array,
    reach: Reach,
) -> tuple[Cells, Backward]:
    """One step of time for every cell."""
    trace, depth, waits, mass, stacks = cells
    count, frames, width = stacks.shape
    each, thought = np.arange(count), network.think(features, stacks[:, 0])
    chances = thought.chances + TINY
    calling = chances[:, design.calling].sum(axis=1) + TINY
    callees = chances[:, design.calling] / calling[:, None]  # a call starts in the mean of their starts

    free = ~waits & in_time
    shares = np.stack(
        [
            chances[each, wanted] * (~waits & ((wanted != design.returning) | (depth == 0))),
            calling * (free & (depth < reach.depth)),
            chances[:, design.returning] * (free & (depth > 0)),
            waits,
        ]
    )
    flows = shares * mass
    arrived = np.bincount(trace, flows[OPERATE] + flows[WAIT])
    kind, source = np.nonzero(flows > reach.negligible * arrived[trace])
    keys = (trace[source] * 2 + ARRIVES[kind]) * frames + depth[source] + DEEPER[kind]
    order = keys.argsort(kind="stable")
    kind, source, flow = kind[order], source[order], flows[kind, source][order]
    keys, firsts, into = np.unique(keys[order], return_index=True, return_inverse=True)

    # A flow's stack is picked from its source's frames, the top one as it is now, and the callee.
    pool = np.concatenate([stacks, thought.after[:, None], (callees @ network.starts[1:])[:, None]], axis=1)
    below, after, callee = list(range(1, frames)), frames, frames + 1
    picks = np.array([[after, *below], [callee, after, *below][:frames], [*below, frames - 1], [0, *below]])
    rows = source[:, None] * (frames + 2) + picks[kind]
    carried = pool.reshape(-1, width)[rows]
    merged_mass = np.bincount(into, flow)
    weight = (flow / merged_mass[into])[:, None, None]
    merged = np.add.reduceat(weight * carried, firsts)

    def backward(by_mass: Array, by_merged: Array) -> tuple[Array, Array]:
        by_carried = by_merged[into]
        by_flows = np.zeros_like(flows)
        by_weight = ((carried - merged[into]) * by_carried).sum(axis=(1, 2))
        by_flows[kind, source] = by_mass[into] + by_weight / merged_mass[into]
        numbers = (rows[:, :, None] * width + np.arange(width)).ravel()
        by_pool = np.bincount(numbers, (weight * by_carried).ravel(), pool.size).reshape(pool.shape)

        by_shares, by_callees = by_flows * mass, by_pool[:, callee] @ network.starts[1:].T
        by_callees -= (by_callees * callees).sum(axis=1, keepdims=True)
        by_chances = np.zeros_like(chances)
        by_chances[:, design.calling] = by_shares[CALL, :, None] + by_callees / calling[:, None]
        by_chances[:, design.returning] = by_shares[RETURN]
        by_chances[each, wanted] += by_shares[OPERATE]
        network.learn_starts(np.concatenate([np.zeros((count, 1)), callees], axis=1), by_pool[:, callee])
        by_pool[:, 0] += network.learn(thought, by_chances, by_pool[:, after])
        return (by_flows * shares).sum(axis=0), by_pool[:, :frames]

    return Cells(keys // (2 * frames), keys % frames, keys // frames % 2 == 1, merged_mass, merged), backward
