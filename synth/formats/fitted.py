"""What `fit` finds, as JSON or in a model file with its networks."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from synth.fitting import model as m
from synth.fitting.evaluation import Cell
from synth.fitting.examples import Example
from synth.fitting.fitted import Fitted
from synth.fitting.networks import Library, load_library, read_functions, stored
from synth.fitting.outcome import Outcome
from synth.fitting.sizes import Sized, all_sizes
from synth.fitting.syntax import find_model
from synth.formats.json_text import from_python
from synth.formats.machine_data import Data, ExampleReader
from synth.formats.results import FITTED
from synth.formats.values import Reader
from synth.language.errors import SynthError, plural, unknown
from synth.language.written import Written
from synth.neural.model_file import ModelFile, save_model

FORMAT = 1


def outcome_to_json(outcome: Outcome, data: Data, seconds: float) -> dict[str, Any]:
    fitted, sized = outcome.fitted, data.examples[0].sized
    return {
        "format": FORMAT,
        "kind": FITTED,
        "name": data.name,
        "status": outcome.status,
        "params": fitted and nested(sized, "param", fitted.params),
        "program": fitted and "\n".join(fitted.listing(outcome.unused)),
        "unused": list(map(str, outcome.unused)),
        "passed": outcome.passed,
        "examples": len(data.examples),
        "tests_passed": outcome.tests_passed,
        "tests": len(data.tests),
        "restarts": outcome.restarts,
        "restarts_solved": outcome.restarts_solved,
        "seconds": round(seconds, 3),
        "message": outcome.message,
        "warnings": list(outcome.warnings),
        "sizes": sized.sizes,
        "calls": list(fitted.library if fitted else ()),
        "library": None,
        "model": sized.model.text,
    }


def nested(sized: Sized, role: str, values: Mapping[Cell, int]) -> dict[str, Any]:
    """Each array of one role, as nested lists."""
    names = [declared.name for declared in sized.model.declared(role)]
    flat = {name: np.array([values[cell] for cell in sized.cells_of(name)], int) for name in names}
    return {name: flat[name].reshape(sized.shapes[name]).tolist() for name in names}


def save_fitted(path: Path, record: Mapping[str, Any], library: Library) -> None:
    entries, arrays = stored(library)
    save_model(path, FITTED, {"result": record, "functions": entries}, arrays)


def fitted_in(file: ModelFile, library: Path | None) -> tuple[Fitted, str]:
    record = file.header["result"]
    return fitted_from(record, Path(), library, None if library else read_functions(file))


def fitted_from(
    record: Any, folder: Path, library: Path | None, functions: Library | None = None
) -> tuple[Fitted, str]:
    """The program and its status. Its networks are `functions`, or a library's, found from `folder`."""
    if record.get("format") != FORMAT:
        raise SynthError(
            f"this result has format {record.get('format')}, and this synth reads format {FORMAT}"
        )
    try:
        if record["params"] is None:
            raise SynthError(f"`{record['name']}` has no program; its status is {record['status']}")
        model = find_model(record["model"], "the saved model")
        reader = ExampleReader(model, None, Path())
        sized = Sized(model, all_sizes(model, reader.sizes(from_python(record["sizes"]))))
        params = {d.name: from_python(record["params"][d.name]) for d in model.declared("param")}
        calls, status = list(map(str, record["calls"])), str(record["status"])
        library = library or (record["library"] and folder / record["library"])
    except (KeyError, TypeError) as error:
        raise SynthError(
            f"this result is damaged: {'it lacks ' * isinstance(error, KeyError)}{error}"
        ) from None
    if functions is None:
        functions = load_library(library) if calls and library and library.exists() else {}
    if missing := [name for name in calls if name not in functions]:
        absent = f"is not in {library}" if library else "was not kept"
        raise SynthError(f"this program calls `{missing[0]}`, which {absent}; pass a --library that has it")
    fitted = Fitted(sized, reader.filled(sized, params).values, functions)
    fitted.check(sized)
    return fitted, status


class FittedCall:
    """Applying a fitted program to arguments as users write them."""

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
