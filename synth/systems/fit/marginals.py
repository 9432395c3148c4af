"""A circuit's loss and its gradient, for every restart on every example. compiled.pyx is its twin."""

from typing import NamedTuple

import numpy as np

from synth.neural.arrays import Array
from synth.systems.fit.circuit import CERTAIN, Circuit

try:
    from synth.systems.fit.compiled import slopes as compiled_slopes
except ImportError:
    compiled_slopes = None  # type: ignore[assignment]

# Every sum starts from this. No product is then subnormal, which would be many times slower.
TINY = 1e-15


class Slopes(NamedTuple):
    """Each is summed over the examples."""

    losses: Array  # for each restart
    params: Array  # by slot and restart
    inputs: Array  # by slot and example, summed over the restarts as their `say` weighs them


def plain_slopes(
    circuit: Circuit, params: Array, inputs: Array, wanted: Array, say: Array, floor: float
) -> Slopes:
    """`wanted` has the slots of the observed outputs, by example. Each adds -log(its marginal + floor)."""
    restarts, examples = params.shape[1], wanted.shape[1]
    first_input = 1 + len(params)  # the slots are CERTAIN, then the params, then the inputs
    marginals = np.full((circuit.size, examples, restarts), TINY, params.dtype)
    marginals[CERTAIN] = 1
    marginals[1:first_input] += params[:, None, :]
    marginals[first_input : first_input + len(inputs)] += inputs[:, :, None]
    for start, end, first, last in circuit.groups:
        for slot, left, right in circuit.terms[first:last]:
            marginals[slot] += marginals[left] * marginals[right]
        marginals[start:end] /= marginals[start:end].sum(axis=0)

    observed = (wanted, np.arange(examples))
    slopes = np.zeros_like(marginals)
    np.subtract.at(slopes, observed, 1 / (marginals[observed] + floor))
    for start, end, first, last in circuit.groups[::-1]:
        slopes[start:end] += TINY - (slopes[start:end] * marginals[start:end]).sum(axis=0)
        for slot, left, right in circuit.terms[first:last]:
            slopes[left] += slopes[slot] * marginals[right]
            slopes[right] += slopes[slot] * marginals[left]
    losses = -np.log(marginals[observed] + floor).sum(axis=(0, 1))
    return Slopes(losses, slopes[1:first_input].sum(axis=1), slopes[first_input:][: len(inputs)] @ say)


def slopes_of(
    circuit: Circuit, params: Array, inputs: Array, wanted: Array, say: Array, floor: float
) -> Slopes:
    if compiled_slopes is None:
        return plain_slopes(circuit, params, inputs, wanted, say, floor)
    arrays = [np.ascontiguousarray(array, np.float32) for array in (params, inputs, say)]
    found = Slopes(np.zeros(len(say), np.float32), np.zeros_like(arrays[0]), np.zeros_like(arrays[1]))
    compiled_slopes(*circuit, *arrays, np.ascontiguousarray(wanted, np.intc), floor, TINY, *found)
    return found
