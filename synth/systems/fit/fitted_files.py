"""What `fit` finds, as JSON or in a model file with its networks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from synth.base.errors import SynthError, other_format
from synth.base.json_text import from_plain
from synth.formats.results import FITTED, reading_a_result
from synth.neural.model_file import opened_model, save_model
from synth.systems.fit.data_files import Data, ExampleReader
from synth.systems.fit.fitted import Fitted
from synth.systems.fit.library_file import load_library, read_functions, stored
from synth.systems.fit.model import Cell
from synth.systems.fit.networks import Library
from synth.systems.fit.result import FitResult
from synth.systems.fit.sizes import Sized, all_sizes
from synth.systems.fit.syntax import find_model

FORMAT = 1


def result_to_json(result: FitResult, data: Data, seconds: float) -> dict[str, Any]:
    """There are no examples if time ran out in reading them."""
    fitted, sized = result.fitted, data.examples[0].sized if data.examples else None
    return {
        "format": FORMAT,
        "kind": FITTED,
        "name": data.name,
        "status": result.status,
        "params": fitted and nested(fitted.sized, "param", fitted.params),
        "program": result.listing,
        "unused": list(map(str, result.unused)),
        "passed": result.passed,
        "examples": len(data.examples),
        "tests_passed": result.tests_passed,
        "tests": len(data.tests),
        "restarts": result.restarts,
        "restarts_solved": result.restarts_solved,
        "seconds": round(seconds, 3),
        "message": result.message,
        "warnings": list(result.warnings),
        "sizes": sized.sizes if sized else {},
        "calls": list(fitted.library if fitted else ()),
        "library": None,
        "model": sized and sized.model.text,
    }


def nested(sized: Sized, role: str, values: Mapping[Cell, int]) -> dict[str, Any]:
    """Each array of one role, as nested lists."""
    names = [declared.name for declared in sized.model.declared(role)]
    flat = {name: np.array([values[cell] for cell in sized.cells_of(name)], int) for name in names}
    return {name: flat[name].reshape(sized.shapes[name]).tolist() for name in names}


def save_fitted(path: Path, record: Mapping[str, Any], library: Library) -> None:
    entries, arrays = stored(library)
    save_model(path, FITTED, {"result": record, "functions": entries}, arrays)


def load_fitted(path: Path, record: Mapping[str, Any] | None, library: Path | None) -> tuple[Fitted, str]:
    """The program and its status, from a record that was read from the file, or else from a model file."""
    if record is not None:
        return _from_record(record, path.parent, library, None)
    with opened_model(path, FITTED) as file:
        return _from_record(file.header["result"], Path(), library, None if library else read_functions(file))


def _from_record(
    record: Any, folder: Path, library: Path | None, functions: Library | None
) -> tuple[Fitted, str]:
    """Its networks are `functions`, or a library's, found from `folder`."""
    if record.get("format") != FORMAT:
        raise SynthError(other_format("result", record.get("format"), FORMAT))
    with reading_a_result():
        if record["params"] is None:
            raise SynthError(f"`{record['name']}` has no program; its status is {record['status']}")
        model = find_model(record["model"], "the saved model")
        reader = ExampleReader(model)
        sized = Sized(model, all_sizes(model, reader.sizes(from_plain(record["sizes"]))))
        params = {d.name: from_plain(record["params"][d.name]) for d in model.declared("param")}
        calls, status = list(map(str, record["calls"])), str(record["status"])
        library = library or (record["library"] and folder / record["library"])
    if functions is None:
        functions = load_library(library) if calls else {}
    if missing := [name for name in calls if name not in functions]:
        absent = f"is not in {library}" if library else "was not kept"
        raise SynthError(f"this program calls `{missing[0]}`, which {absent}; pass a --library that has it")
    fitted = Fitted(sized, reader.filled(sized, params).values, functions)
    fitted.check(sized)
    return fitted, status
