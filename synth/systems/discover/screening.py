"""A first look at a graph, which needs no order: whether its eigenvalues could be the data's."""

import numpy as np

from synth.systems.discover.data import Array
from synth.systems.discover.fields import Field

DIAGONALS = np.geomspace(0.003, 30, 30)[:, None, None]
NOISES = np.array([0, 0.1, 0.3, 1])[:, None]


def fingerprint(field: Field) -> bytes:
    """The same for graphs that differ only in their order, and seldom for others."""
    # Observed nodes get a loop, of a weight that no sum of edges has.
    marked = field.adjacency() + np.diag(np.arange(field.size) < field.observed) * 0.37
    return bytes((np.linalg.eigvalsh(marked).round(5) + 0.0).tobytes())


def least_deviance(field: Field, spectrum: Array) -> float:
    """Roughly the best that any rotation of the data could do. `spectrum` is the data's, largest first."""
    links, seen = field.adjacency(), field.observed
    laplacian = np.diag(links.sum(axis=0) + 1e-9) - links
    across = laplacian[seen:, :seen]
    reduced = laplacian[:seen, :seen] - across.T @ np.linalg.solve(laplacian[seen:, seen:], across)
    variances = 1 / (np.linalg.eigvalsh(reduced).clip(0) + DIAGONALS) + NOISES * (field.size > seen)
    deviances = np.log(variances).sum(axis=2) + seen * np.log((spectrum / variances).mean(axis=2))
    return float(deviances.min()) + seen
