"""What a model is fitted to."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from synth.base.errors import Place, SynthError
from synth.neural.arrays import Array
from synth.systems.fit.model import Cell
from synth.systems.fit.networks import Library, check_designs
from synth.systems.fit.sizes import Sized


class FitExample(NamedTuple):
    sized: Sized  # shared by the examples of the same sizes
    values: Mapping[Cell, int]  # of the inputs, and of the outputs that are observed
    tensors: Mapping[Cell, Array]  # a picture that several examples show is one object
    place: Place | None = None
    number: int = 0


def by_sizes(examples: Iterable[FitExample]) -> list[list[FitExample]]:
    groups: dict[Sized, list[FitExample]] = {}
    for example in examples:
        groups.setdefault(example.sized, []).append(example)
    return list(groups.values())


def check_alike(examples: Sequence[FitExample], library: Library) -> None:
    """Whatever their sizes, they must give the model the same params, and the library's networks."""
    first = examples[0].sized
    for example, *_ in by_sizes(examples):
        check_designs(sized := example.sized, library)
        if (_params(sized), sized.designs) != (_params(first), first.designs):
            cause = "these sizes give the model other params or networks than the first example's do"
            raise SynthError(cause, example.place)


def _params(sized: Sized) -> list[tuple[Cell, int]]:
    return [(cell, sized.count(cell)) for cell in sized.cells("param")]


def scale_warnings(library: Library, examples: Sequence[FitExample]) -> Iterator[str]:
    for name, network in library.items():
        tensors = [t for e in examples for t in e.tensors.values() if t.shape in network.design.inputs]
        is_called = name in examples[0].sized.designs
        if is_called and tensors and (warning := network.scale_warning(name, tensors)):
            yield warning


def contradiction(examples: Iterable[FitExample]) -> str | None:
    """Says which two examples have the same inputs and different outputs, if any do."""
    seen: dict[Hashable, dict[Cell, FitExample]] = {}
    for example in examples:
        cells = example.sized.cells("input")
        given = [example.values.get(cell, id(example.tensors.get(cell))) for cell in cells]
        first_with = seen.setdefault((example.sized, *given), {})
        for cell, value in example.values.items():
            if (first := first_with.setdefault(cell, example)).values[cell] != value:
                pair = f"examples {first.number} and {example.number}"
                return f"{pair} have the same inputs, and differ in `{cell}`"
    return None
