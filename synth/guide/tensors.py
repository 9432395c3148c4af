"""A graph for the network to read. Its nodes carry flags: short texts, whose meanings are learned."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from synth.base.task import Value
from synth.neural.arrays import FLOAT, Array
from synth.neural.ggnn import Batch, edge_rows

NEXT, HOLDS, EQUAL, ALIKE, ARROW = range(5)
EDGE_TYPES = 5


class Picture:
    def __init__(self) -> None:
        self.flags: list[list[str]] = []
        self.edges: list[tuple[int, int, int]] = []
        # Named amounts, such as an offset. One that all the examples share hints at a constant.
        self.measures: set[tuple[str, Value]] = set()

    def add(self, *flags: str) -> int:
        self.flags.append(list(flags))
        return len(self.flags) - 1

    def mark(self, node: int, prefix: str, /, **facts: object) -> None:
        """Flag a node with the facts that hold."""
        self.flags[node] += [f"{prefix} {name}" for name, holds in facts.items() if holds]

    def measure(self, prefix: str, /, **amounts: Value) -> None:
        self.measures.update((f"{prefix} {name}", amount) for name, amount in amounts.items())

    def link(self, start: int, type_: int, end: int) -> None:
        self.edges.append((start, type_, end))


def roughly(count: int) -> int:
    """Small counts as they are, and larger ones by their order of size."""
    return count if count < 5 else min(count.bit_length() + 2, 10)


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


class Pictures(NamedTuple):
    """Some pictures, packed."""

    sizes: list[int]
    edges: list[Array]
    flags: Flags

    @staticmethod
    def of(pictures: Sequence[Picture]) -> "Pictures":
        flags = Flags.of(row for picture in pictures for row in picture.flags)
        return Pictures([len(p.flags) for p in pictures], [edge_rows(p.edges) for p in pictures], flags)


def batch_of(groups: Sequence[Pictures]) -> Batch:
    return Batch([n for g in groups for n in g.sizes], [e for g in groups for e in g.edges], EDGE_TYPES)
