"""What a model is fitted to."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synth.fitting.evaluation import Cell
from synth.fitting.sizes import Sized
from synth.language.errors import Place
from synth.neural.arrays import Array


class Example(NamedTuple):
    sized: Sized  # shared by the examples of the same sizes
    values: Mapping[Cell, int]  # of the inputs, and of the outputs that are observed
    tensors: Mapping[Cell, Array]  # a picture that several examples show is one object
    place: Place | None = None


def by_sizes(examples: Iterable[Example]) -> list[list[Example]]:
    groups: dict[Sized, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.sized, []).append(example)
    return list(groups.values())
