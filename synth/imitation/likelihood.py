"""How likely a controller is to give some traces: directly for full ones, and through a lattice for flat ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from synth.imitation.controller import MAIN, Design, starts, think
from synth.imitation.traces import Call, Trace, operations_in
from synth.neural.arrays import Array, Layers, Pointers

Jitter = Callable[[Array], Array]  # noise for states, which keeps them from drifting in runs longer than any seen


class Frame(NamedTuple):
    """One call in a full trace, without those that it makes."""

    program: int
    features: Array
    decisions: list[int]


class Flat(NamedTuple):
    features: Array
    decisions: list[int]  # its operations, and then the return that ends it


class Reach(NamedTuple):
    """Which paths the lattice sums over."""

    depth: int
    time: int  # the most calls and returns between two operations
    negligible: float  # a flow is dropped below this share of what has reached the next position


def frames_of(design: Design, trace: Trace) -> list[Frame]:
    features, frames, position = design.features(trace.observations), [], 0

    def visit(program: int, steps: Sequence[str | Call]) -> None:
        nonlocal position
        positions, decisions = [], []
        for step in steps:
            positions.append(position)
            if isinstance(step, Call):
                decisions.append(len(design.operations) + design.programs.index(step.program))
                visit(1 + design.programs.index(step.program), step.steps)
            else:
                decisions.append(design.operations.index(step))
                position += 1
        frames.append(Frame(program, features[[*positions, position]], [*decisions, design.returning]))

    visit(MAIN, trace.steps)
    return frames


def flat_of(design: Design, trace: Trace) -> Flat:
    decisions = [*map(design.operations.index, operations_in(trace.steps)), design.returning]
    return Flat(design.features(trace.observations), decisions)


def direct(net: Layers, frames: Sequence[Frame], jitter: Jitter) -> Array:
    """The log-likelihood of all the frames. No state passes between them, so they are run side by side."""
    frames = sorted(frames, key=lambda frame: -len(frame.decisions))
    states, total = starts(net)[np.array([frame.program for frame in frames])], 0.0
    for step in range(len(frames[0].decisions)):
        frames = [frame for frame in frames if step < len(frame.decisions)]
        features = np.array([frame.features[step] for frame in frames])
        scores, states = think(net, features, jitter(states[: len(frames)]))
        chances = net.ops.softmax(scores)
        taken = np.equal.outer([frame.decisions[step] for frame in frames], np.arange(chances.shape[1]))
        total = total + net.ops.log((chances * taken).sum(axis=1) + 1e-30).sum()
    return total


OPERATE, CALL, RETURN, WAIT = range(4)  # the flows out of a cell


def lattice(net: Layers, design: Design, traces: Sequence[Flat], reach: Reach, jitter: Jitter) -> Array:
    """The log-likelihood of all the traces, each summed over the ways of putting calls and returns into it.

    A cell merges the paths that have given a trace's operations up to some position, have spent the same time
    since, and are at the same depth. It holds their total probability and the mean of their stacks, top first.
    The cells of one position and time are run together. One that has given the next operation waits for the rest.
    """
    ops, frames, count = net.ops, reach.depth + 1, len(traces)
    features = np.concatenate([trace.features for trace in traces])
    decisions = np.concatenate([trace.decisions for trace in traces])
    ends = np.cumsum([len(trace.decisions) for trace in traces])
    position, time = np.array([0, *ends[:-1]]), np.zeros(count, int)
    one_hot = np.eye(design.returning + 1)
    calling = one_hot[len(design.operations) : design.returning].sum(axis=0)
    callees = one_hot[:, len(design.operations) : design.returning] @ starts(net)[1:]

    trace, depth, waits = np.arange(count), np.zeros(count, int), np.zeros(count, bool)
    mass, stacks, total = np.ones((count, 1)), starts(net)[np.full(count * frames, MAIN)], 0.0
    while len(trace):
        cells, wanted = len(trace), decisions[position[trace]]
        scores, after = think(net, features[position[trace]], jitter(stacks[::frames]))
        chances = ops.softmax(scores)
        callee = chances @ callees / (chances @ calling[:, None] + 1e-100)  # the expected start of a call

        # By flow and cell: the decisions that make it up, and where it leads.
        in_time, is_last = ~waits & (time[trace] < reach.time), wanted == design.returning
        allowed = [~waits & ~(is_last & (depth > 0)), in_time & (depth < reach.depth), in_time & (depth > 0), waits]
        made_of = np.stack(np.broadcast_arrays(one_hot[wanted], calling, one_hot[-1], 1.0))
        flows = (made_of * ops.constant(chances)).sum(axis=2) * ops.constant(mass).T * allowed
        arrived = np.bincount(trace, flows[OPERATE] + flows[WAIT], count)
        kind, source = np.nonzero(flows > reach.negligible * arrived[trace])
        keys = (trace[source] * 2 + np.isin(kind, (OPERATE, WAIT))) * frames + depth[source] + DEEPER[kind]
        keys, into = np.unique(keys, return_inverse=True)

        # Each flow's stack is picked out of the old frames, the callers as they are now, and the callees.
        rows = source[:, None] * frames + (np.arange(frames) - DEEPER[kind, None]).clip(0, frames - 1)
        for flow, frame, block in ((OPERATE, 0, frames), (CALL, 0, frames + 1), (CALL, 1, frames)):
            rows[kind == flow, min(frame, frames - 1)] = block * cells + source[kind == flow]
        carried = ops.fetch(ops.above(stacks, after, callee), Pointers(rows.ravel(), cells * (frames + 2)))
        flow = ((chances * mass)[source] * made_of[kind, source]).sum(axis=1, keepdims=True)
        merging = Pointers(into, len(keys))
        mass = ops.add_up(flow, merging)
        stacks = ops.add_up(flow * carried.reshape(len(into), -1), merging) / mass

        # A trace whose cells all wait moves on. Its masses are scaled to sum to 1, which keeps them in range.
        trace, waits, depth = keys // (2 * frames), keys // frames % 2 == 1, keys % frames
        moves_on = (np.bincount(trace, ~waits, count) == 0) & (position < ends)
        scale = np.where(moves_on & (arrived > 0), arrived, 1)
        position, time, waits = position + moves_on, np.where(moves_on, 0, time + 1), waits & ~moves_on[trace]
        mass, total = mass / scale[trace, None], total + np.log(scale).sum()
        if (ended := position[trace] == ends[trace]).any():
            total = total + ops.log(mass[ended]).sum()
            trace, depth, waits, mass, stacks = (part[~ended] for part in (trace, depth, waits, mass, stacks))
        stacks = stacks.reshape(-1, design.state)
    return total


DEEPER = np.array([0, 1, -1, 0])
