"""Judging discrete programs, by running them exactly."""

from collections.abc import Mapping, Sequence
from math import log2
from typing import NamedTuple

import numpy as np

from synth.neural.arrays import Array
from synth.systems.fit.instance import UNSEEN, Instance, Program, Sights
from synth.systems.fit.model import Cell
from synth.systems.fit.networks import Library


class Candidate(NamedTuple):
    program: Program
    share: float  # of the examples, that it passes
    bits: float  # in the params that it consults on them

    def rank(self) -> tuple[float, float]:
        """Of programs that do equally well, the shorter is likelier to be right elsewhere."""
        return -self.share, self.bits


class Judge:
    def __init__(self, instances: Sequence[Instance]) -> None:
        self._instances = instances
        self._weights: list[object] | None = None
        self._sights: list[Sights] = []

    def candidates(self, programs: Mapping[Cell, Array], library: Library, count: int) -> list[Candidate]:
        """`programs` has `count` values for each param."""
        passed, consulted = self._run(programs, library, count)
        shares = passed / sum(map(len, self._instances))
        sized = self._instances[0].sized
        bits = sum((log2(sized.count(cell)) * used for cell, used in consulted.items()), np.zeros(count))
        rows = np.array(list(programs.values())).reshape(len(programs), count).T.tolist()
        return [
            Candidate(dict(zip(programs, row, strict=True)), float(share), round(float(length), 6))
            for row, share, length in zip(rows, shares, bits, strict=True)
        ]

    def unused(self, program: Program, library: Library) -> list[Cell]:
        """The params that have a choice of values, and no part in any example's outputs."""
        _, consulted = self._run({cell: np.array([value]) for cell, value in program.items()}, library, 1)
        sized = self._instances[0].sized
        return [cell for cell in program if not np.any(consulted.get(cell)) and sized.count(cell) > 1]

    def _run(
        self, programs: Mapping[Cell, Array], library: Library, count: int
    ) -> tuple[Array, dict[Cell, Array]]:
        weights: list[object] = [network.weights for network in library.values()]
        if self._weights is None or list(map(id, weights)) != list(map(id, self._weights)):
            self._weights, self._sights = weights, [instance.sights(library) for instance in self._instances]
        passed = np.zeros(count)
        consulted: dict[Cell, Array] = {}
        for instance, sights in zip(self._instances, self._sights, strict=True):
            run = instance.run(programs, sights)
            passed += instance.passes(run).sum(axis=1)
            needed = run.consulted(instance.observed != UNSEEN)
            for cell, leaf in instance.params.items():
                used = np.broadcast_to(needed[leaf], (count, len(instance))).any(axis=1)
                consulted[cell] = consulted.get(cell, False) | used
        return passed, consulted
