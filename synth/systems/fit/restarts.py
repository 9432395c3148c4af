"""A batch of programs in the making: for each restart, a distribution over each param's values."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from synth.neural.arrays import FLOAT, Array
from synth.neural.optimiser import Adam
from synth.systems.fit.model import Cell

WIDEST_LOGIT = 8.0
SMOOTHING = 0.9
SETTLING = 0.2  # the last part of a round, which has no noise
# No one setting suits every model, so each restart draws its own from these ranges.
SPREAD = (0.3, 3.0)  # of the first logits
RATE = (0.5, 4.0)
NOISE = (0.7, 2.5)
DECAY = (0.02, 0.3)


class Restarts:
    def __init__(self, counts: Mapping[Cell, int], restarts: int, chance: np.random.Generator) -> None:
        self._chance = chance
        ends = np.cumsum([0, *counts.values()])
        self._rows = {cell: np.arange(*span) for cell, span in zip(counts, pairwise(ends), strict=True)}
        self._starts, self._counts = ends[:-1], np.diff(ends)
        spread, self._rate, self._noise, self._decay = (
            low * (high / low) ** chance.random(restarts, FLOAT) for low, high in (SPREAD, RATE, NOISE, DECAY)
        )
        # At a spread of 1, this is the log of a Dirichlet draw.
        logits = -spread * chance.gumbel(size=(ends[-1], restarts)).astype(FLOAT)
        self._optimiser = Adam({"logits": logits}, momentum=0, smoothing=SMOOTHING)
        self._bound()

    def rows(self, cells: Iterable[Cell]) -> Array:
        """Of `marginals`, which has a column for each restart."""
        return np.concatenate([np.arange(0), *(self._rows[cell] for cell in cells)])

    def programs(self) -> dict[Cell, Array]:
        """Each param's likeliest value, by restart."""
        return {cell: self.marginals[rows].argmax(axis=0) for cell, rows in self._rows.items()}

    def move(self, slopes: Array, tempo: float, progress: float) -> None:
        """Down the marginals' slopes. Noise, and a pull towards indecision, fade as the round goes on."""
        gradient = self.marginals * (slopes - self._totals(slopes * self.marginals))
        gradient /= np.maximum(1, np.linalg.norm(gradient, axis=0))
        self._optimiser.move({"logits": gradient}, tempo * self._rate)
        logits = self._optimiser.weights["logits"]
        heat = min(tempo, 1) * max(0.0, 1 - progress / (1 - SETTLING))
        logits *= 1 - heat * self._decay
        logits += heat * self._noise * (self._chance.random(logits.shape, FLOAT) - 0.5) * 12**0.5
        self._bound()

    def _bound(self) -> None:
        logits = self._optimiser.weights["logits"]
        logits -= self._totals(logits) / self._counts.repeat(self._counts)[:, None].astype(FLOAT)
        odds = np.exp(logits.clip(-WIDEST_LOGIT, WIDEST_LOGIT, out=logits))
        self.marginals = odds / self._totals(odds)

    def _totals(self, rows: Array) -> Array:
        """Each row's sum with the others of its param."""
        return np.add.reduceat(rows, self._starts).repeat(self._counts, axis=0) if len(rows) else rows
