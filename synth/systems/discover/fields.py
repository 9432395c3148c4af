"""Gaussian Markov random fields with latent nodes, fitted in two ways: with shared weights, or free ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.optimize import minimize

from synth.domains.graphs.graph import Edge, Graph, unordered
from synth.systems.discover.data import Array, as_correlation

USUAL_DIAGONAL = 0.1
FIRST_DIAGONALS = (0.05, 1.0)
LOG_BOUND = 13.0  # on a weight's logarithm, which a perfect fit would send to infinity
MOST_STEPS = 40
TOLERANCE = 1e-4  # of the deviance


class Fit(NamedTuple):
    covariance: Array  # of the observed nodes
    precision: Array  # of all the nodes
    parameters: int


class Field:
    """A graph whose first nodes are the observed ones."""

    def __init__(self, observed: int, size: int, edges: Array, triples: Sequence[Sequence[int]] = ()) -> None:
        self.triples = triples  # of categories, that depend on each other in a way that no pairs do
        self.observed, self.size, self.edges = observed, size, np.reshape(edges, (-1, 2)).astype(int)

    @staticmethod
    def of(graph: Graph) -> Field:
        place = {node: at for at, node in enumerate(graph.nodes())}
        edges = sorted((place[start], place[end]) for start, end in graph.edges)
        return Field(graph.observed.bit_count(), len(place), edges)

    def _graph_nodes(self) -> list[int]:
        return [*range(1, self.observed + 1), *(~at for at in range(self.size - self.observed))]

    def graph_edges(self) -> list[Edge]:
        """In their order here, as a `Graph` has each."""
        nodes = self._graph_nodes()
        return unordered((nodes[start], nodes[end]) for start, end in self.edges)

    def as_graph(self) -> Graph:
        return Graph.of(self._graph_nodes(), self.graph_edges())

    def placed(self, order: Array) -> Field:
        """With observed node n renamed `order[n]`."""
        return Field(self.observed, self.size, np.r_[order, self.observed : self.size][self.edges])

    def mark(self) -> bytes:
        """The same for graphs that differ only in how their latent nodes are numbered."""
        return bytes(self.usual_covariance().round(6).tobytes())

    def adjacency(self, edges: Array | None = None) -> Array:
        matrix = np.zeros((self.size, self.size))
        matrix[tuple((self.edges if edges is None else edges).T)] = 1
        return np.maximum(matrix, matrix.T)

    @cached_property
    def kinds(self) -> list[Array]:
        """The edges that share a weight: those with no latent end, with one, and with two."""
        latent_ends = (self.edges >= self.observed).sum(axis=1)
        return [self.edges[latent_ends == ends] for ends in np.unique(latent_ends)]

    def terms(self, by_kind: bool = True) -> Array:
        """With shared weights, the precision is a sum of these: the identity, and each kind's Laplacian."""
        links = [self.adjacency(edges) for edges in (self.kinds if by_kind else [self.edges])]
        return np.array([np.eye(self.size), *(np.diag(each.sum(axis=0)) - each for each in links)])

    def usual_covariance(self) -> Array:
        return self.covariance(self.usual_precision())

    def usual_precision(self) -> Array:
        links = self.adjacency()
        return np.diag(links.sum(axis=0) + USUAL_DIAGONAL) - links

    def covariance(self, precision: Array) -> Array:
        return np.linalg.inv(precision)[: self.observed, : self.observed]


class Constraints(NamedTuple):
    """Pairs of columns, each with its smaller number first."""

    required: frozenset[Edge] = frozenset()
    forbidden: frozenset[Edge] = frozenset()

    def applied(self, field: Field) -> Field:
        if not any(self):
            return field
        edges = {*unordered(map(tuple, field.edges.tolist())), *self.required} - self.forbidden
        return Field(field.observed, field.size, sorted(edges), field.triples)


def fit_shared(field: Field, scatter: Array, tolerance: float = TOLERANCE, by_kind: bool = True) -> Fit:
    """Each kind of edge has one weight, each node the same diagonal, and each column its own scale."""
    terms, seen, correlation = field.terms(by_kind), field.observed, as_correlation(scatter)

    def weights(logs: Array) -> Array:
        return np.exp(np.r_[logs, 0])  # the scales make one weight redundant

    def deviance(logs: Array) -> tuple[float, Array]:
        rows = np.linalg.inv(np.tensordot(weights(logs), terms, 1))[:seen]
        variances, inverse = rows.diagonal(), np.linalg.inv(rows[:, :seen])
        scaled = correlation * np.sqrt(np.outer(variances, variances))
        fitting = (inverse * scaled).sum(axis=1)
        slope = inverse - inverse @ scaled @ inverse + np.diag((fitting - 1) / variances)
        gradient = -np.tensordot(terms, rows.T @ slope @ rows, 2) * weights(logs)
        value = fitting.sum() - np.linalg.slogdet(inverse)[1] - np.log(variances).sum()
        return value / seen, gradient[:-1] / seen  # or the first step leaps to the flat where all is noise

    logs = np.r_[log(USUAL_DIAGONAL), np.zeros(len(terms) - 1)][:-1]
    if len(logs):
        starts = (np.r_[log(diagonal), logs[1:]] for diagonal in FIRST_DIAGONALS)
        logs = min(starts, key=lambda start: deviance(start)[0])
        options = {"ftol": tolerance / seen / 10, "gtol": tolerance / seen, "maxiter": MOST_STEPS}
        bounds = [(-LOG_BOUND, LOG_BOUND)] * len(logs)
        logs = minimize(deviance, logs, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    precision = np.tensordot(weights(logs), terms, 1)
    covariance = field.covariance(precision)
    units = np.r_[np.sqrt(covariance.diagonal() / scatter.diagonal()), precision.diagonal()[seen:] ** -0.5]
    scaled = covariance / np.outer(units[:seen], units[:seen])
    return Fit(scaled, precision * np.outer(units, units), seen + len(logs))


def fit_free(field: Field, scatter: Array, start: Array) -> Fit:
    """Each edge has its own weight, of either sign. By Fisher scoring, damped where a step would not help.

    A latent node has no unit, so its diagonal stays as it starts.
    """
    seen = field.observed
    firsts, seconds = np.r_[field.edges, np.tile(np.arange(seen), (2, 1)).T].T
    times = np.where(firsts == seconds, 1.0, 2.0)  # an edge stands in the matrix twice
    precision, damping = start, 1e-3
    value, covariance, through = _marginal(precision, seen, scatter)
    for _ in range(MOST_STEPS):
        gradient = times * (through.T @ (scatter - covariance) @ through)[firsts, seconds]
        spread = through.T @ covariance @ through
        crossed = spread[np.ix_(firsts, seconds)]
        information = spread[np.ix_(firsts, firsts)] * spread[np.ix_(seconds, seconds)] + crossed * crossed.T
        information *= np.outer(times, times) / 2
        before = value
        while value >= before and damping < 1e4:
            try:
                damped = information + np.diag(damping * information.diagonal() + 1e-12)
                step = np.zeros_like(precision)
                step[firsts, seconds] = step[seconds, firsts] = cho_solve(cho_factor(damped), gradient)
                if (tried := _marginal(precision - step, seen, scatter))[0] < before:
                    precision, (value, covariance, through) = precision - step, tried
            except LinAlgError:  # the step left no distribution
                pass
            damping *= 0.1 if value < before else 10
        if before - value < TOLERANCE:
            break
    return Fit(covariance, precision, len(firsts))


def _marginal(precision: Array, seen: int, scatter: Array) -> tuple[float, Array, Array]:
    """The deviance, the observed covariance, and how each node's mean depends on the observed ones."""
    rows = cho_solve(cho_factor(precision), np.eye(len(precision), seen)).T
    inverse = np.linalg.inv(covariance := rows[:, :seen])
    return (inverse * scatter).sum() - np.linalg.slogdet(inverse)[1], covariance, inverse @ rows
