"""A structure's score: the bits to write down the graph, its weights, and the data given them."""

from collections.abc import Callable
from math import comb, log, log2
from typing import NamedTuple

import numpy as np

from synth.systems.discover.data import Array, Data
from synth.systems.discover.fields import Field, Fit, fit_free, fit_shared

MOST_FREE_WEIGHTS = 2500
EM_STEPS = 15
EM_TOLERANCE = 0.5  # nats


class Scored(NamedTuple):
    fit: Fit
    is_shared: bool
    bits: float  # of the weights and the data


def scored(fit: Fit, is_shared: bool, data: Data) -> Scored:
    """Schwarz's penalty. Shared weights are positive, so they also pay to say which columns are negated."""
    signs = log2(data.columns * comb(data.columns, data.flipped)) if is_shared and data.flipped else 0
    penalty = fit.parameters / 2 * log2(data.count) + signs
    return Scored(fit, is_shared, penalty - data.log_likelihood(fit.covariance) / log(2))


def both_fits(field: Field, data: Data) -> list[Scored]:
    """With shared weights and, unless there are too many to fit or to tell apart, with free ones."""
    shared = _with_gaps(lambda scatter, _: fit_shared(field, scatter), data, None)
    found = [scored(shared, True, data)]
    if len(field.edges) + field.observed <= min(MOST_FREE_WEIGHTS, comb(field.observed + 1, 2)):
        free = _with_gaps(lambda scatter, start: fit_free(field, scatter, start), data, shared.precision)
        found.append(scored(free, False, data))
    return found


def _with_gaps(fitter: Callable[[Array, Array], Fit], data: Data, start: Array) -> Fit:
    """Expectation and maximisation, if any cell is empty."""
    fit = fitter(data.correlation, start)
    if not data.has_gaps:
        return fit
    before = data.log_likelihood(fit.covariance)
    for _ in range(EM_STEPS):
        fit = fitter(data.completed(fit.covariance), fit.precision)
        if (now := data.log_likelihood(fit.covariance)) - before < EM_TOLERANCE:
            break
        before = now
    return fit


def best_fit(field: Field, data: Data) -> Scored:
    """The complete graph needs no fitting."""
    if field.size > field.observed or len(field.edges) < comb(field.size, 2):
        return min(both_fits(field, data), key=lambda each: each.bits)
    covariance = data.completed(data.correlation)
    return scored(Fit(covariance, np.linalg.inv(covariance), comb(data.columns + 1, 2)), False, data)
