"""Building the outline of a rectangle on a grid, where some of its blocks are there already."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from synth.systems.imitate.world import Step, World

SIDE = 6
BLOCKS = ("brick", "glass", "wood")
WAYS = {"right": (0, 1), "down": (1, 0), "left": (0, -1), "up": (-1, 0)}
THERE_ALREADY = 0.2


class Nanocraft(World):
    name = "nanocraft"
    operations = (*(f"move {way}" for way in WAYS), *(f"place {block}" for block in BLOCKS))
    # The agent's row and column, whether its cell is filled, and the plan.
    senses = (SIDE, SIDE, 2, SIDE, SIDE, SIDE + 1, SIDE + 1, len(BLOCKS))
    traces, full_traces = 256, 16

    def __init__(
        self, top: int, left: int, height: int, width: int, block: str, filled: Sequence[Sequence[int]] = ()
    ) -> None:
        for start, length in ((top, height), (left, width)):
            if not (type(start) is type(length) is int and start >= 0 and 2 <= length <= SIDE - start):
                raise ValueError(
                    f"the rectangle must be at least 2 by 2, and fit in a grid of {SIDE} by {SIDE}"
                )
        if block not in BLOCKS:
            raise ValueError(f"the block must be one of {', '.join(BLOCKS)}")
        self._plan, self._block, self._at = (top, left, height, width), block, (0, 0)
        self._grid = {(row, column): "." for row in range(SIDE) for column in range(SIDE)}
        cells = [[row, column] for row, column in self._grid]
        if not isinstance(filled, list | tuple) or any(cell not in cells for cell in filled):
            raise ValueError("the filled cells must be a list of [row, column] pairs within the grid")
        self._grid |= dict.fromkeys(((row, column) for row, column in filled), "#")

    def observe(self) -> list[int]:
        return [*self._at, int(self._grid[self._at] != "."), *self._plan, BLOCKS.index(self._block)]

    def act(self, operation: str) -> None:
        verb, what = operation.split()
        if verb == "place":
            if self._grid[self._at] != ".":
                raise ValueError("there is a block here already")
            self._grid[self._at] = what[0]
        elif (cell := (self._at[0] + WAYS[what][0], self._at[1] + WAYS[what][1])) in self._grid:
            self._at = cell
        else:
            raise ValueError("the agent would leave the grid")

    def output(self) -> list[str]:
        return ["".join(self._grid[row, column] for column in range(SIDE)) for row in range(SIDE)]

    @staticmethod
    def draw(size: int, chance: Random) -> list[Any]:
        (top, bottom), (left, right) = (sorted(chance.sample(range(SIDE), 2)) for _ in range(2))
        inside = ([row, column] for row in range(top, bottom + 1) for column in range(left, right + 1))
        outline = [[row, column] for row, column in inside if row in (top, bottom) or column in (left, right)]
        filled = [cell for cell in outline if chance.random() < THERE_ALREADY]
        return [top, left, bottom - top + 1, right - left + 1, chance.choice(BLOCKS), filled]

    def demonstrate(self) -> Iterator[Step]:
        top, left, height, width = self._plan
        yield "go right", ["move right"] * left
        yield "go down", ["move down"] * top
        for way, length in zip(WAYS, (width, height) * 2, strict=True):
            yield f"wall {way}", self._wall(way, length - 1)

    def _wall(self, way: str, length: int) -> Iterator[Step]:
        for _ in range(length):
            if self._grid[self._at] == ".":
                yield f"place {self._block}"
            yield f"move {way}"
