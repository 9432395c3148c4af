"""Features as arrays, for the network."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from synth.base.features import Features
from synth.neural.arrays import FLOAT, Array
from synth.neural.ggnn import edge_rows


class Flags(NamedTuple):
    """Those of some rows, as codes."""

    counts: Array
    codes: Array

    @staticmethod
    def of(rows: Iterable[Sequence[str]]) -> "Flags":
        rows = list(rows)
        codes = [_code(flag) for row in rows for flag in row]
        return Flags(np.array([len(row) for row in rows], np.int16), np.array(codes, np.uint32))


@lru_cache(1 << 14)
def _code(flag: str) -> int:
    return crc32(flag.encode())


def table(flags: Sequence[Flags], known: Array) -> Array:
    """A row of 0s and 1s for each row, with a column for each known code. `known` is sorted."""
    counts, codes = (np.concatenate(part) for part in zip(*flags, strict=True))
    cells = np.zeros((len(counts), len(known)), FLOAT)
    if len(known):
        columns = known.searchsorted(codes).clip(max=len(known) - 1)
        found = known[columns] == codes
        cells[np.repeat(np.arange(len(counts)), counts)[found], columns[found]] = 1
    return cells


class Packed(NamedTuple):
    """Those of some examples or programs."""

    sizes: list[int]
    edges: list[Array]
    flags: Flags

    @staticmethod
    def of(each: Sequence[Features]) -> "Packed":
        flags = Flags.of(row for features in each for row in features.flags)
        return Packed([len(f.flags) for f in each], [edge_rows(f.edges) for f in each], flags)
