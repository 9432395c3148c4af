"""What a model is fitted to."""

from collections.abc import Hashable, Iterable, Mapping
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
    number: int = 0


def by_sizes(examples: Iterable[Example]) -> list[list[Example]]:
    groups: dict[Sized, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.sized, []).append(example)
    return list(groups.values())


def contradiction(examples: Iterable[Example]) -> str | None:
    """Says which two examples have the same inputs and different outputs, if any do."""
    seen: dict[Hashable, dict[Cell, Example]] = {}
    for example in examples:
        given = [
            example.values.get(cell, id(example.tensors.get(cell))) for cell in example.sized.cells("input")
        ]
        first_with = seen.setdefault((example.sized, *given), {})
        for cell, value in example.values.items():
            if (first := first_with.setdefault(cell, example)).values[cell] != value:
                pair = f"examples {first.number} and {example.number}"
                return f"{pair} have the same inputs, and differ in `{cell}`"
    return None
