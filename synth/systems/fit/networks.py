"""Neural functions: classifiers of images or vectors."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from synth.base.errors import SynthError
from synth.neural.arrays import FLOAT, Array, Layers, Shapes, Weights, affine_shapes
from synth.systems.fit.sizes import Design, Sized

ROWS_AT_ONCE = 2048
SCALES_DIFFER = 16  # times: less than from 1 to 255, and more than between two samples of one source


class Network(NamedTuple):
    design: Design
    weights: Weights
    centre: Array  # what is taken from each input number, before it is divided by its `spread`
    spread: Array
    largest: float  # of the numbers that it first saw

    def marginals(self, layers: Layers, arguments: Sequence[Array]) -> Array:
        """`arguments` has a stack of tensors for each of its inputs."""
        ops, depth = layers.ops, len(self.design.hidden)
        rows = (flattened(arguments) - self.centre) / self.spread
        for layer in range(depth):
            rows = ops.relu(layers.affine(str(layer), rows))
        return ops.softmax(layers.affine(str(depth), rows))

    def classify(self, arguments: Sequence[Array]) -> Array:
        starts = range(0, len(arguments[0]), ROWS_AT_ONCE)
        batches = ([stack[start : start + ROWS_AT_ONCE] for stack in arguments] for start in starts)
        return np.concatenate([self.marginals(Layers(self.weights), batch) for batch in batches])

    def scale_warning(self, name: str, arguments: Sequence[Array]) -> str | None:
        found = largest(arguments)
        if found and not 1 / SCALES_DIFFER < self.largest / found < SCALES_DIFFER:
            learned = f"`{name}` learned from numbers up to {self.largest:g}"
            return f"{learned}, and these go up to {found:g}; scale them alike"
        return None


Library = Mapping[str, Network]


def flattened(arguments: Sequence[Array]) -> Array:
    return np.concatenate([stack.reshape(len(stack), -1) for stack in arguments], axis=1, dtype=FLOAT)


def largest(arguments: Sequence[Array]) -> float:
    return float(max(max(float(stack.max()), -float(stack.min())) for stack in arguments))


def layer_shapes(design: Design) -> Shapes:
    layers = (affine_shapes(str(layer), *widths) for layer, widths in enumerate(pairwise(design.widths)))
    return {name: shape for shapes in layers for name, shape in shapes.items()}


def untrained(design: Design, weights: Weights, arguments: Sequence[Array]) -> Network:
    """A vector's numbers each have their own units. An image's share one, or a rare dot would be huge."""
    centres, spreads = [], []
    for stack in arguments:
        rows = flattened([stack])
        centres.append(rows.mean(axis=0) if stack.ndim == 2 else np.full(rows.shape[1], rows.mean()))
        spreads.append(rows.std(axis=0) if stack.ndim == 2 else np.full(rows.shape[1], rows.std()))
    spread = np.concatenate(spreads)
    return Network(design, weights, np.concatenate(centres), np.where(spread, spread, 1), largest(arguments))


def shifted(images: Array, reach: int, chance: np.random.Generator) -> Array:
    """Each is moved by up to `reach` pixels either way, with its edges drawn out to fill the gap."""
    if not reach:
        return images
    padded = np.pad(images, [(0, 0), (reach, reach), (reach, reach)] + [(0, 0)] * (images.ndim - 3), "edge")
    windows = sliding_window_view(padded, images.shape[1:3], axis=(1, 2))
    down, across = chance.integers(2 * reach + 1, size=(2, len(images)))
    return np.moveaxis(windows[np.arange(len(images)), down, across], (-2, -1), (1, 2))


def check_designs(sized: Sized, library: Library) -> None:
    for name, design in sized.designs.items():
        if name in library and library[name].design != design:
            cause = f"here it is `{name}{design}`, and in the library `{name}{library[name].design}`"
            place = sized.model.at(sized.model.neural[name].line)
            raise SynthError(f"{cause}; declare it alike, or give it another name", place)
