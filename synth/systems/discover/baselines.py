"""Structures that need no grammar. A motif has to beat them all."""

from collections.abc import Iterator
from math import comb, log, log2
from typing import NamedTuple

import numpy as np

from synth.systems.discover.data import Array, Data, strongest_tree
from synth.systems.discover.fields import Field
from synth.systems.discover.scoring import best_fit

MOST_NEIGHBOURS = 12
STRICTNESS = (0.5, 1.0, 2.0)  # what an edge has to gain, as a share of what it costs


class Baseline(NamedTuple):
    name: str
    field: Field
    bits: float  # of the graph


def baselines(data: Data) -> Iterator[Baseline]:
    columns = data.columns
    yield Baseline("independent", Field(columns, columns, []), 0.0)
    tree = np.transpose(strongest_tree(data.correlation).nonzero())
    yield Baseline("chow-liu", Field(columns, columns, tree), (columns - 2) * log2(columns))  # Cayley's count
    yield min(_sparse_graphs(data), key=lambda each: each.bits + best_fit(each.field, data).bits)
    yield Baseline("full", Field(columns, columns, np.transpose(np.triu_indices(columns, 1))), 0.0)


def _sparse_graphs(data: Data) -> Iterator[Baseline]:
    """Any graph at all, paid for edge by edge. Each column chooses its neighbours by stepwise regression."""
    columns, pairs = data.columns, comb(data.columns, 2)
    price = log(data.count) / 2 + log(columns)
    gains = np.array([_gains(data, column, min(STRICTNESS) * price) for column in range(columns)])
    for strictness in STRICTNESS:
        edges = np.argwhere(np.triu((gains + gains.T) / 2 > strictness * price))
        bits = log2(pairs + 1) + log2(comb(pairs, len(edges)))
        yield Baseline("sparse", Field(columns, columns, edges), bits)


def _gains(data: Data, column: int, least: float) -> Array:
    """For each other column, the nats that it adds in predicting this one, beside the others chosen."""
    left, chosen = data.correlation, [column]
    while len(chosen) <= min(MOST_NEIGHBOURS, data.count // 4):
        explained = left[column] ** 2 / (left[column, column] * left.diagonal().clip(1e-12))
        explained[chosen] = 0
        if -data.count / 2 * log(1 - explained[best := int(explained.argmax())]) < least:
            break
        chosen.append(best)
        left = left - np.outer(left[best], left[best]) / left[best, best]
    inverse, gains = np.linalg.inv(data.correlation[np.ix_(chosen, chosen)]), np.zeros(data.columns)
    partial = inverse[0, 1:] ** 2 / (inverse[0, 0] * inverse.diagonal()[1:])
    gains[chosen[1:]] = -data.count / 2 * np.log(1 - partial)
    return gains
