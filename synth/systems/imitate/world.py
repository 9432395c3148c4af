"""What a world is, and what is done in one. This is imported with synth, so it loads nothing slow."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, ClassVar

Step = str | tuple[str, Iterable[Any]]  # an operation; or a program's name, and the steps of one call of it


class World(ABC):
    """An instance is one run. Its constructor takes the run's arguments, which are JSON values.

    The constructor and `act` raise ValueError for what cannot be done.
    """

    name: ClassVar[str]
    operations: ClassVar[Sequence[str]]
    senses: ClassVar[Sequence[int]]  # for each number in an observation, how many values it has
    # For `imitate demos`: the sizes that it draws, how many traces, and how many of those are full.
    sizes: ClassVar[Sequence[int]] = (1,)
    traces: ClassVar[int] = 160
    full_traces: ClassVar[int] = 10

    @abstractmethod
    def observe(self) -> Sequence[int]:
        """All that the controller sees."""

    @abstractmethod
    def act(self, operation: str) -> None: ...

    @abstractmethod
    def output(self) -> Any:
        """The result so far, as a JSON value."""

    @staticmethod
    def draw(size: int, chance: Random) -> list[Any]:
        """Random arguments. Only `imitate demos` needs this and `demonstrate`."""
        raise NotImplementedError

    def demonstrate(self) -> Iterable[Step]:
        """The right steps. It changes nothing itself, but each step is carried out as it is yielded."""
        raise NotImplementedError
