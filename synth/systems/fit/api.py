"""`synth.fit`."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from synth.api import arguments
from synth.api.arguments import Path
from synth.base.errors import Place, SynthError, located, plural, unknown
from synth.base.json_text import from_plain, read_json, to_plain
from synth.base.writing import check_writable
from synth.base.written import Written
from synth.formats.results import FITTED
from synth.formats.sources import read_whole
from synth.neural.arrays import Array
from synth.neural.model_file import check_replaceable, opened_model
from synth.systems.fit import fitting
from synth.systems.fit import model as m
from synth.systems.fit.data_files import Data, ExampleReader, data_from, read_data
from synth.systems.fit.deadline import Deadline
from synth.systems.fit.examples import check_alike, scale_warnings
from synth.systems.fit.fitted import Fitted
from synth.systems.fit.fitted_files import load_fitted, nested, result_to_json, save_fitted
from synth.systems.fit.library_file import add_to_library, load_library
from synth.systems.fit.plan import Plan
from synth.systems.fit.result import finished
from synth.systems.fit.sizes import check_size_names
from synth.systems.fit.syntax import find_model

Examples = Iterable[Mapping[str, Any]] | Mapping[str, Any]
USUAL = Plan()


class Fit:
    """How fitting ended, and the best program. `fit` and `Fit.load` make one."""

    def __init__(self, record: Mapping[str, Any], fitted: Fitted | None) -> None:
        self._fitted, self.record = fitted, dict(record)  # with the keys of `synth fit --json`
        self.status: str = record["status"]
        self.program: str | None = record.get("program")
        self.message: str | None = record.get("message") and arguments.without_flags(record["message"])
        self.params = {name: np.array(values, int) for name, values in (record["params"] or {}).items()}

    def run(self, *inputs: Any, sizes: Mapping[str, int] | None = None) -> dict[str, Array]:
        """Each output by name. The inputs come in the order declared, or as one mapping."""
        fitted = self._program()
        model = fitted.sized.model
        names = [declared.name for declared in model.declared("input")]
        if len(inputs) == 1 and isinstance(inputs[0], Mapping):
            if strangers := [name for name in inputs[0] if name not in names]:
                raise SynthError(unknown("input", str(strangers[0]), names))
            inputs = tuple(inputs[0][name] for name in names if name in inputs[0])
        if len(inputs) != len(names):
            raise SynthError(
                f"`{model.name}` takes {plural(len(names), 'input')} ({', '.join(names)}), not {len(inputs)}"
            )
        with arguments.errors_without_flags():
            fields = _example(model, dict(zip(names, inputs, strict=True))).value
            example = ExampleReader(model).inputs_for(fitted, fields, _sizes(model, sizes))
            outputs = nested(example.sized, "output", fitted.outputs(example))
        return {name: np.array(values, int) for name, values in outputs.items()}

    def save(self, path: Path) -> None:
        """As a model file, with its networks, which `synth run` takes."""
        fitted, file = self._program(), arguments.as_path("path", path)
        if file.suffix.lower() != ".npz":
            raise SynthError("a fitted model is saved as NAME.npz", Place(str(file)))
        check_replaceable(file, FITTED, "saving")
        save_fitted(file, self.record, fitted.library)

    @staticmethod
    def load(path: Path) -> "Fit":
        """From either kind of file that `synth fit -o` writes."""
        file = arguments.as_path("path", path)
        with arguments.errors_without_flags(), located(Place(str(file))):
            if file.suffix.lower() == ".npz":
                fitted, _ = load_fitted(file, None, None)
                with opened_model(file, FITTED) as opened:
                    return Fit(opened.header["result"], fitted)
            record = to_plain(read_json(read_whole(str(file)), Place(str(file))))
            if not (isinstance(record, dict) and record.get("kind") == FITTED):
                raise SynthError("this is not a result of `fit`")
            fitted, _ = load_fitted(file, record, None)
            return Fit(record, fitted)

    def _program(self) -> Fitted:
        if self._fitted is None:
            raise SynthError(f"there is no program; the status is {self.status}")
        return self._fitted


def fit(
    model: Path,
    examples: Examples | Path,
    *,
    tests: Examples = (),
    sizes: Mapping[str, int] | None = None,
    name: str | None = None,
    library: Path | None = None,
    timeout: float | None = 120,
    rounds: int | None = None,
    restarts: int = USUAL.restarts,
    steps: int = USUAL.steps,
    rate: float = USUAL.rate,
    accuracy: float | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> Fit:
    """Fit a model, which is its text or its file. Only `library` is written to, and only if a program fits.

    The examples are a list of mappings, a mapping of arrays with a row for each, or a data file.
    """
    arguments.check_whole(1, 10_000, restarts=restarts)
    arguments.check_whole(1, steps=steps, jobs=jobs, rounds=1 if rounds is None else rounds)
    arguments.check_whole(0, seed=seed)
    arguments.check_number(1e-6, 10, rate=rate)
    arguments.check_number(1e-6, 1, accuracy=1 if accuracy is None else accuracy)
    arguments.check_timeout(timeout)
    share = None if accuracy is None else float(accuracy)
    deadline, plan = Deadline(timeout), Plan(int(restarts), steps, float(rate), rounds, share, seed, jobs)
    kept_in = None if library is None else arguments.as_path("library", library)
    with arguments.errors_without_flags():
        if kept_in is not None:
            check_writable(kept_in)
        found = _model(model, name)
        data, functions = _data(found, examples, tests, _sizes(found, sizes)), load_library(kept_in)
        check_alike([*data.examples, *data.tests], functions)
        result = fitting.fit(data.examples, functions, plan, deadline, lambda _: True)
        result = finished(result, data, plan, deadline)
    if kept_in is not None and result.fits and result.fitted and result.fitted.library:
        add_to_library(kept_in, result.fitted.library)
    arguments.warn([*scale_warnings(functions, data.examples), *result.warnings])
    return Fit(result_to_json(result, data, deadline.seconds), result.fitted)


def _model(given: Any, name: str | None) -> m.Model:
    if isinstance(given, str) and "\n" in given:
        return find_model(given, "the model", name)
    return find_model(read_whole(source := arguments.path_text("model", given)), source, name)


def _sizes(model: m.Model, given: Any) -> dict[str, int]:
    if not isinstance(given, Mapping | None):
        raise SynthError("`sizes` is a mapping of names to whole numbers")
    sizes = {str(name): size for name, size in (given or {}).items()}
    check_size_names(model, sizes)
    arguments.check_whole(0, **sizes)
    return {name: int(size) for name, size in sizes.items()}


def _data(model: m.Model, examples: Any, tests: Any, sizes: Mapping[str, int]) -> Data:
    given = {"tests": _examples(model, "tests", tests)}
    if not arguments.is_path(examples):
        return data_from(
            Written(given | {"examples": _examples(model, "examples", examples)}), None, model, sizes
        )
    if given["tests"].value:
        raise SynthError("a data file has its own tests; leave `tests` out")
    return read_data(arguments.path_text("examples", examples), model, sizes)


def _examples(model: m.Model, what: str, given: Any) -> Written:
    if isinstance(given, Mapping):
        wanted = "an array with a row for each example"
        columns = {key: arguments.as_list(f"{what}[{key!r}]", rows, wanted) for key, rows in given.items()}
        if len({len(rows) for rows in columns.values()}) > 1:
            counts = ", ".join(f"`{key}` has {len(rows)}" for key, rows in columns.items())
            raise SynthError(f"the arrays of `{what}` need as many rows as each other, and {counts}")
        given = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    examples = []
    for number, example in enumerate(arguments.as_list(what, given, "a list of mappings"), start=1):
        with located(None, f"{what[:-1]} {number}"):
            examples.append(_example(model, example))
    return Written(examples)


def _example(model: m.Model, example: Any) -> Written:
    if not isinstance(example, Mapping):
        raise SynthError(f"expected a mapping of inputs and outputs, and found a {type(example).__name__}")
    fields = {}
    for name, value in example.items():
        declared = model.declarations.get(name)
        is_real = declared is not None and isinstance(declared.holds, m.Tensor)
        fields[str(name)] = _tensors(value, len(declared.axes)) if declared and is_real else _integers(value)
    return Written(fields)


def _integers(value: Any) -> Written:
    """Floats may be whole numbers, with NaN for a cell that is not observed."""

    def whole(part: Any) -> Any:
        if isinstance(part, float):
            return None if np.isnan(part) else int(part) if part.is_integer() else part
        return list(map(whole, part)) if isinstance(part, list) else part

    return from_plain(whole(arguments.without_arrays(value)))


def _tensors(value: Any, axes: int) -> Written:
    """Each stays an array, since reading pictures number by number would take longer than fitting them."""
    if axes and (isinstance(value, list | tuple) or np.ndim(value)):
        return Written([_tensors(item, axes - 1) for item in value])
    is_numbers = isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    return Written(value, None, "array") if is_numbers else from_plain(arguments.without_arrays(value))
