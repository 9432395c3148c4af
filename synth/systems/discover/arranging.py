"""Which column stands at each of a graph's observed nodes. An order gives the column for each node."""

from collections.abc import Sequence
from math import lgamma, log

import numpy as np

from synth.systems.discover.data import Array, Data, as_correlation
from synth.systems.discover.fields import Field

NEIGHBOURS_HEEDED = 8
SHRINKAGE = 0.5  # imaginary rows of noise for each column, in the partial correlations


def likenesses(data: Data) -> list[Array]:
    """Signs that columns are neighbours: correlation, partial correlation and mutual information."""
    share = 1 / (1 + data.count / (SHRINKAGE * data.columns))
    noise = 1 - abs(data.correlation).mean()
    shrunk = (1 - share) * data.correlation + share * np.eye(data.columns) * noise
    information = -np.log(1 - np.minimum(data.correlation**2, 0.9999))
    return [data.correlation, abs(as_correlation(np.linalg.inv(shrunk))), information]


def grown(precision: Array, likeness: Array, width: int) -> Array:
    """A beam search that fills node after node, each as near as can be to those already filled."""
    pull, size = -as_correlation(precision), len(precision)
    np.fill_diagonal(pull, 0)
    filled, waiting = list[int](), pull.sum(axis=0) * 1e-6
    orders, scores = np.zeros((1, 0), int), np.zeros(1)
    for _ in range(size):
        node = int(waiting.round(9).argmax())
        near = np.argsort(-pull[node, filled], kind="stable")[:NEIGHBOURS_HEEDED]
        totals = scores[:, None] + pull[node, filled][near] @ likeness[orders[:, near]]
        np.put_along_axis(totals, orders, -np.inf, axis=1)
        kept = min(max(width, size) if not filled else width, len(orders) * (size - len(filled)))
        best = np.argpartition(-totals.ravel(), kept - 1)[:kept]
        orders, scores = np.c_[orders[best // size], best % size], totals.ravel()[best]
        filled.append(node)
        waiting += pull[node]
        waiting[node] = -np.inf
    return orders[scores.argmax()][np.argsort(filled)]


def polished(precision: Array, correlation: Array, order: Array) -> tuple[float, Array]:
    """Swap two columns for as long as that raises the likelihood. Also gives the misfit that is left."""

    def gaps(matrix: Array) -> Array:
        return matrix.diagonal()[:, None] + matrix.diagonal() - matrix - matrix.T

    order, own_gaps = order.copy(), gaps(precision)
    while True:
        placed = correlation[np.ix_(order, order)]
        product = precision @ placed
        changes = own_gaps * gaps(placed) - 2 * gaps(product)
        first, second = np.unravel_index(changes.argmin(), changes.shape)
        if changes[first, second] > -1e-7:
            return float(product.trace()), order
        order[[first, second]] = order[[second, first]]


def best_order(precision: Array, correlation: Array, orders: Sequence[Array]) -> Array:
    return min((polished(precision, correlation, order) for order in orders), key=lambda pair: pair[0])[1]


def order_bits(field: Field) -> float:
    """To say which order it is, of those that give different graphs.

    The graph's symmetries are counted by fixing one node after another, and telling the rest apart by their
    covariance with those.
    """
    marks = np.log(field.usual_covariance().clip(1e-200)).round(7)
    cells = np.unique(np.sort(marks, axis=1), axis=0, return_inverse=True)[1].ravel()
    symmetries = 0.0
    while (sizes := np.bincount(cells)).max() > 1:
        symmetries += log(sizes.max())
        node = np.flatnonzero(cells == sizes.argmax())[0]
        keys = np.c_[cells, marks[node], np.arange(len(cells)) == node]
        cells = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    return max(0.0, lgamma(field.observed + 1) - symmetries) / log(2)
