"""Applying a fitted program to arguments as users write them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from synth.base.errors import SynthError, plural, unknown
from synth.base.reader import Reader
from synth.base.written import Written
from synth.systems.fit import model as m
from synth.systems.fit.data_files import ExampleReader
from synth.systems.fit.examples import Example
from synth.systems.fit.fitted import Fitted
from synth.systems.fit.fitted_files import nested
from synth.systems.fit.networks import Library


class FittedCall:
    def __init__(self, fitted: Fitted, sizes: Mapping[str, int]) -> None:
        self._fitted, self._sizes, self._model = fitted, sizes, fitted.sized.model
        self._reader = ExampleReader(self._model, None, Path())
        self.warnings: list[str] = []
        check_size_names(self._model, sizes)

    def __call__(self, arguments: Sequence[Written]) -> dict[str, Any]:
        """The outputs, by name."""
        names = [declared.name for declared in self._model.declared("input")]
        if len(arguments) == 1 and isinstance(arguments[0].value, dict):
            fields = Reader(None).fields(arguments[0], "a mapping of inputs", names)
            arguments = [fields[name] for name in names if name in fields]
        if len(arguments) != len(names):
            wanted = plural(len(names), "argument") + f" ({', '.join(names)})" * bool(names)
            raise SynthError(f"`{self._model.name}` takes {wanted}, not {len(arguments)}")
        fields = dict(zip(names, arguments, strict=True))
        sized = self._reader.sized(
            self._fitted.sizes_with({**self._reader.implied_sizes(fields), **self._sizes})
        )
        self._fitted.check(sized)
        example = self._reader.filled(sized, fields)
        self.warnings = list(scale_warnings(self._fitted.library, [example]))
        return nested(sized, "output", self._fitted.outputs(example))


def check_size_names(model: m.Model, sizes: Mapping[str, int]) -> None:
    for name in sizes:
        if name not in model.sizes:
            raise SynthError(f"--size: {unknown('size', name, model.sizes)}")


def scale_warnings(library: Library, examples: Sequence[Example]) -> Iterator[str]:
    for name, network in library.items():
        tensors = [t for e in examples for t in e.tensors.values() if t.shape in network.design.inputs]
        if (
            name in examples[0].sized.designs
            and tensors
            and (warning := network.scale_warning(name, tensors))
        ):
            yield warning
