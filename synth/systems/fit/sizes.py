"""A model at some sizes: the shape of each array, and what each cell may hold."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product
from math import prod
from typing import NamedTuple, NoReturn

from synth.base.errors import SynthError, located, unknown
from synth.systems.fit import model as m
from synth.systems.fit.evaluation import Evaluation
from synth.systems.fit.model import Cell, parts

MOST_CELLS = 2_000_000
MOST_VALUES = 1024  # of a param or a neural function
MOST_WEIGHTS = 20_000_000
HIDDEN = (64,)


class Design(NamedTuple):
    """Of a neural function."""

    inputs: tuple[tuple[int, ...], ...]
    hidden: tuple[int, ...]
    classes: int

    @property
    def widths(self) -> tuple[int, ...]:
        return (sum(map(prod, self.inputs)), *self.hidden, self.classes)

    def __str__(self) -> str:
        inputs = ", ".join(m.element_name("real", shape) for shape in self.inputs)
        return f"({inputs}) : {self.classes} hidden {', '.join(map(str, self.hidden))}"


def all_sizes(model: m.Model, given: Mapping[str, int]) -> dict[str, int]:
    """Those given, and the defaults of the rest."""
    sizes: dict[str, int] = {}
    for line, name, default in model.sizes.values():
        with located(model.at(line)):
            if name in given:
                sizes[name] = given[name]
            elif default is None:
                raise SynthError(
                    f"the size `{name}` is not given; put it under `sizes`, or pass --size {name}=N"
                )
            else:
                sizes[name] = Evaluation(model, sizes, {}, _not_a_size).constant(default, {}, "a size")
    return sizes


def check_size_names(model: m.Model, sizes: Mapping[str, int]) -> None:
    for name in sizes:
        if name not in model.sizes:
            raise SynthError(f"--size: {unknown('size', name, model.sizes)}")


def following(model: m.Model, changed: Iterable[str]) -> set[str]:
    """Those sizes, and the ones whose defaults depend on them."""
    found = set(changed)
    for _, name, default in model.sizes.values():
        if any(isinstance(part, m.Element) and part.name in found for part in parts(default or 0)):
            found.add(name)
    return found


def _not_a_size(source: object) -> NoReturn:
    raise AssertionError("checking.py refuses such a size")


class Sized:
    def __init__(self, model: m.Model, sizes: Mapping[str, int]) -> None:
        self.model, self.sizes = model, dict(sizes)
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.tensors: dict[str, tuple[int, ...]] = {}
        self.designs: dict[str, Design] = {}
        self.shifts: dict[str, int] = {}
        self._evaluation = Evaluation(model, sizes, self.shapes, _not_a_size)
        self._counts: dict[str, int] = {}
        for line, name, _, axes, holds in model.declarations.values():
            with located(model.at(line)):
                self.shapes[name] = tuple(self._size(axis.length, least=0) for axis in axes)
                if sum(map(prod, self.shapes.values())) > MOST_CELLS:
                    raise SynthError(f"at these sizes the model has over {MOST_CELLS:,} cells")
                if isinstance(holds, m.Tensor):
                    self.tensors[name] = tuple(map(self._size, holds.shape))
                elif isinstance(holds, m.Labels):
                    self._counts[name] = len(holds.names)
                elif not any(axis.counter for axis in axes):
                    self._counts[name] = self._size(holds)
        for neural in model.neural.values():
            with located(model.at(neural.line)):
                self._add(neural)

    def cells(self, role: str) -> Iterator[Cell]:
        for declaration in self.model.declared(role):
            yield from self.cells_of(declaration.name)

    def cells_of(self, name: str) -> Iterator[Cell]:
        return (Cell(name, at) for at in product(*map(range, self.shapes[name])))

    def count(self, cell: Cell) -> int:
        """It holds one of the integers from 0 to just below this."""
        if cell.name in self._counts:
            return self._counts[cell.name]
        line, _, _, axes, holds = self.model.declarations[cell.name]
        with located(self.model.at(line)):
            counters = {axis.counter: at for axis, at in zip(axes, cell.at, strict=True) if axis.counter}
            return self._size(holds, scope=counters)  # type: ignore[arg-type]

    def _size(self, expression: m.Expression, least: int = 1, scope: Mapping[str, int] | None = None) -> int:
        size = self._evaluation.constant(expression, scope or {}, "a size")
        if size < least:
            raise SynthError(f"a size here is {size}, and must be at least {least}")
        return size

    def _add(self, neural: m.Neural) -> None:
        inputs = tuple(tuple(map(self._size, tensor.shape)) for tensor in neural.inputs)
        hidden = HIDDEN if neural.hidden is None else tuple(map(self._size, neural.hidden))
        design = self.designs[neural.name] = Design(inputs, hidden, self._size(neural.classes, least=2))
        shift = self.shifts[neural.name] = self._size(neural.shift, least=0)
        if sum(map(prod, pairwise(design.widths))) > MOST_WEIGHTS:
            raise SynthError(f"`{neural.name}` has over {MOST_WEIGHTS:,} weights")
        if shift and any(len(shape) < 2 or min(shape[:2]) <= shift for shape in inputs):
            raise SynthError("`shift N` needs each input to be an image of more than N rows and columns")
