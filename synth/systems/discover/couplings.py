"""Fitting a graph's couplings to `Mixed` data, by Besag's pseudo-likelihood.

A latent node is Gaussian. Summed out, it leaves couplings among its neighbours, and nothing else.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from synth.systems.discover.data import Array
from synth.systems.discover.fields import LOG_BOUND, Field
from synth.systems.discover.mixed import Mixed

MOST_STEPS, TOLERANCE = 200, 0.03  # nats
RIDGE = 0.01  # it keeps a weight finite where a column follows from others
FIRST_LOADING, FIRST_LATENT_LINK = 0.2, 0.5


class Couplings(NamedTuple):
    between: Array  # each two observed features, with the latent nodes summed out
    triples: list[tuple[tuple[Array, ...], Array]]  # three columns' features, and a tensor of weights
    own: Array  # for each feature: its bias, the weight of its drift, and the log of its precision
    edges: Array  # a weight for each, or the size of its block of them
    entries: Array  # of all those blocks, from which a freer fit can start
    parameters: int


def log_likelihood(data: Mixed, couplings: Couplings) -> float:
    return _conditionals(data, data.centred, couplings)[0]


def residuals(data: Mixed, couplings: Couplings) -> Array:
    return _conditionals(data, data.centred, couplings)[1]


def _conditionals(data: Mixed, centred: Array, couplings: Couplings) -> tuple[float, Array, Array]:
    biases, drifts, log_precisions = couplings.own
    pulls = centred @ couplings.between
    pulls += biases + drifts * data.drifts if data.has_drifts else biases
    for members, weights in couplings.triples:
        for at, own in enumerate(members):
            first, second = (centred[:, other] for other in (*members[:at], *members[at + 1 :]))
            pulls[:, own] += np.einsum("abc,nb,nc->na", np.moveaxis(weights, at, 0), first, second)
    return data.conditionals(pulls, log_precisions)


class Fitter:
    """With shared weights, one number for each kind of edge couples like features. Else each has its own."""

    def __init__(self, field: Field, data: Mixed, is_shared: bool) -> None:
        self._data, self._centred = data, data.centred
        self._depth = int(data.widths[0]) if len(set(data.widths)) == 1 else 1  # a latent node's features
        self._seen, self._latent = len(data.owners), field.size - field.observed
        owners = np.r_[data.owners, np.repeat(np.arange(field.observed, field.size), self._depth)]
        features = [np.flatnonzero(owners == node) for node in range(field.size)]
        ends, latent_ends = np.sort(field.edges, axis=1), (field.edges >= field.observed).sum(axis=1)
        # An edge between latent nodes has one weight, which stands at their first features.
        entries = [
            (edge, a, b)
            for edge, (start, end) in enumerate(ends)
            for a in features[start][: 1 if latent_ends[edge] == 2 else None]
            for b in features[end][: 1 if latent_ends[edge] == 2 else None]
        ]
        self._edge, self._first, self._second = np.reshape(entries, (-1, 3)).astype(int).T
        self._kind = latent_ends[self._edge]
        offsets = np.arange(len(owners)) - np.searchsorted(owners, owners)
        is_like = offsets[self._first] == offsets[self._second]
        self._usual = is_like * np.array([0, FIRST_LOADING, FIRST_LATENT_LINK])[self._kind]
        self._is_used = is_like if is_shared else np.ones(len(is_like), bool)
        self._ties = np.unique(self._kind, return_inverse=True)[1] if is_shared else np.arange(len(is_like))
        self._triples = [tuple(features[column] for column in triple) for triple in field.triples]
        self._apart = data.owners[:, None] != data.owners
        self._is_own = np.array(
            [np.ones(self._seen, bool), data.drifts.any(axis=0), data.categories[data.owners] == 0]
        )

    @property
    def weights(self) -> int:
        return int(self._ties.max(initial=-1)) + 1

    def fit(self, start: Couplings | None = None) -> Couplings:
        entries, count = self._usual if start is None else start.entries, self._data.count
        weights = np.zeros(self.weights)
        weights[self._ties[self._is_used]] = entries[self._is_used]
        own = np.zeros(self._is_own.sum()) if start is None else start.own[self._is_own]
        threes = np.zeros(sum(np.prod([len(each) for each in members]) for members in self._triples))
        # Scaled so that the curvature is about the same in each.
        self._scale = np.r_[
            np.bincount(self._ties, self._is_used).clip(1) ** -0.5, np.ones(len(own) + len(threes))
        ]
        options = {"ftol": TOLERANCE / count / self._seen, "gtol": 1e-6, "maxiter": MOST_STEPS}
        first = np.r_[weights, own, threes] / self._scale
        return self._couplings(minimize(self._loss, first, jac=True, method="L-BFGS-B", options=options).x)[0]

    def _couplings(self, scaled: Array) -> tuple[Couplings, Array]:
        """Also how each latent feature's mean depends on the observed ones."""
        seen, numbers = self._seen, scaled * self._scale
        weights, flat, rest = np.split(numbers, np.cumsum([self.weights, self._is_own.sum()]))
        entries, own, triples = weights[self._ties] * self._is_used, np.zeros(self._is_own.shape), []
        own[self._is_own] = flat
        own[2] = own[2].clip(-LOG_BOUND, LOG_BOUND)
        for members in self._triples:
            tensor, rest = np.split(rest, [np.prod(shape := [len(each) for each in members])])
            triples.append((members, tensor.reshape(shape)))
        whole = np.zeros((seen + self._latent * self._depth,) * 2)
        whole[self._first, self._second] = whole[self._second, self._first] = entries
        links = whole[seen :: self._depth, seen :: self._depth] ** 2
        precision = np.kron(np.diag(1 + links.sum(axis=0)) - links, np.eye(self._depth))
        through = np.linalg.solve(precision, whole[seen:, :seen])
        between = (whole[:seen, :seen] + whole[:seen, seen:] @ through) * self._apart
        sums, squares, counts = (np.bincount(self._edge, each) for each in (entries, entries**2, None))
        edges = np.where(counts == 1, sums, np.sqrt(squares / np.sqrt(counts)))
        edges[self._edge[self._kind == 2]] **= 2
        return Couplings(between, triples, own, edges, entries, len(numbers)), through

    def _loss(self, scaled: Array) -> tuple[float, Array]:
        (couplings, through), seen, centred = self._couplings(scaled), self._seen, self._centred
        total, slopes, precision_slopes = _conditionals(self._data, centred, couplings)
        pairs = centred.T @ slopes * self._apart
        pairs += pairs.T
        whole = np.zeros((seen + len(through),) * 2)
        whole[:seen, :seen], whole[:seen, seen:] = pairs, pairs @ through.T
        of_entries = whole[self._first, self._second]
        if (inner := self._kind == 2).any():
            shape = (self._latent, self._depth) * 2
            inside = np.trace((through @ pairs @ through.T).reshape(shape), axis1=1, axis2=3)
            a, b = ((ends[inner] - seen) // self._depth for ends in (self._first, self._second))
            of_entries[inner] = couplings.entries[inner] * (2 * inside[a, b] - inside[a, a] - inside[b, b])
        own = np.array(
            [slopes.sum(axis=0), np.einsum("nf,nf->f", slopes, self._data.drifts), precision_slopes]
        )
        threes = [
            sum(
                np.einsum(
                    "na,nb,nc->abc", *((slopes if each is one else centred)[:, each] for each in members)
                )
                for one in members
            )
            for members in self._triples
        ]
        of_weights = np.bincount(self._ties, of_entries * self._is_used)
        gradient = np.concatenate([of_weights, own[self._is_own], *map(np.ravel, threes)])
        numbers, count = scaled * self._scale, self._data.count
        loss = (RIDGE * numbers @ numbers - total) / count
        return loss, (2 * RIDGE * numbers - gradient) * self._scale / count
