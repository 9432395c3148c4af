"""`synth fit`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from synth.base.errors import plural
from synth.base.json_text import json_line
from synth.base.writing import check_writable, for_unfinished
from synth.cli import models, options
from synth.cli.progress import Interruptible
from synth.cli.report import exit_code, status_span
from synth.cli.terminal import INTERRUPTED, note, save, say
from synth.formats.results import FITTED, is_fitted
from synth.formats.sources import default_name, read_records, read_whole, source_name
from synth.search.limits import Stopped
from synth.systems.fit.deadline import Deadline
from synth.systems.fit.plan import ACCURACY_WITH_PERCEPTION, Plan

if TYPE_CHECKING:
    from synth.systems.fit.data_files import Data
    from synth.systems.fit.networks import Library

USUAL = Plan()


@options.command(
    "synth fit tasks/machines/turing.synth tasks/machines/turing-invert.json -o invert.json",
    "synth run invert.json '[1, 0, 0, 1, 1, 0, 1, 2]'",
    "synth fit tasks/machines/count.synth tasks/machines/count.json --library eyes.npz",
)
@click.argument("model_file", metavar="MODEL.synth")
@click.argument("data_file", metavar="DATA")
@click.option("--name", help="Pick this model from a file of several.")
@models.sizes
@models.function_library("Neural functions are loaded from this file, trained further, and kept in it.")
@options.output_to(
    "Save the program for `synth run`: as JSON or, if the name ends in .npz, with its networks."
)
@options.timeout("2m", "For the whole run; 0 means none.")
@options.number("--rounds", "The most rounds.  [default: no limit]")
@options.number("--restarts", "Restarts in each round.", USUAL.restarts, most=10_000)
@options.number("--steps", "Steps of descent in each round.", USUAL.steps, most=1_000_000)
@click.option(
    "--rate",
    type=click.FloatRange(0, 10, min_open=True),
    default=USUAL.rate,
    show_default=True,
    metavar="X",
    help="Multiplies the params' learning rates.",
)
@click.option(
    "--accuracy",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="SHARE",
    help=f"The share of examples to pass.  [default: 1, or {ACCURACY_WITH_PERCEPTION} with neural functions]",
)
@options.training_seed
@options.jobs_for("Cores for the restarts. They do not change the answer.")
@options.as_json
def fit(
    model_file: str,
    data_file: str,
    name: str | None,
    sizes: Mapping[str, int],
    library: Path | None,
    output: Path | None,
    timeout: float | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Fit a model's unknown parts to examples, by gradient descent.

    MODEL.synth has a `model` block: an interpreter, with params for its program and any neural functions.
    DATA is JSON or YAML, with `sizes`, `examples` and `tests`; - is standard input.
    """
    deadline, plan = Deadline(timeout), Plan(**settings)
    from synth.systems.fit import fitting
    from synth.systems.fit.data_files import Data
    from synth.systems.fit.fitted_files import result_to_json
    from synth.systems.fit.result import FitResult, finished

    _check_files(model_file, data_file, library, output)
    try:
        with deadline.enforced():
            data, functions = _read(model_file, data_file, name, sizes, library, output)
    except Stopped:
        message = "time ran out in reading the model and its data; raise --timeout"
        data, interrupted = Data(default_name(source_name(data_file)), [], []), False
        result = FitResult("timeout", message=message)
    else:
        with Interruptible() as progress:
            result = fitting.fit(data.examples, functions, plan, deadline, progress.go_on)
        interrupted = progress.interrupted
        result = finished(result, data, plan, deadline)
    record = result_to_json(result, data, deadline.seconds)
    library = library if result.fits and record["calls"] else None

    def report() -> None:
        for warning in result.warnings:
            note(f"warning: {warning}")
        if as_json:
            say(json_line(record | {"library": library and str(library.resolve())}))
        else:
            _print(record)

    try:
        if result.fitted is not None:
            _save(record, result.fitted.library, result.fits, output, library)
    except BaseException:
        with suppress(BrokenPipeError):  # which would pass for success
            report()
        raise
    report()
    return INTERRUPTED if interrupted else exit_code([result.status])


def _read(
    model_file: str,
    data_file: str,
    name: str | None,
    sizes: Mapping[str, int],
    library: Path | None,
    output: Path | None,
) -> tuple[Data, Library]:
    from synth.systems.fit.data_files import read_data
    from synth.systems.fit.examples import check_alike, scale_warnings
    from synth.systems.fit.library_file import load_library
    from synth.systems.fit.sizes import check_size_names
    from synth.systems.fit.syntax import find_model

    model = find_model(read_whole(model_file), source_name(model_file), name)
    check_size_names(model, sizes)
    data = read_data(data_file, model, sizes)
    if library and not model.neural:
        note("warning: this model has no neural function, so --library does nothing")
    if model.neural and not (library or _holds_networks(output)):
        if output is not None:
            raise click.UsageError("this model has neural functions, which need -o FILE.npz or --library")
        note("warning: the networks will not be kept; pass -o FILE.npz or --library FILE.npz")
    functions = load_library(library)
    check_alike([*data.examples, *data.tests], functions)
    for warning in scale_warnings(functions, data.examples):
        note(f"warning: {warning}")
    return data, functions


def _holds_networks(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".npz"


def _check_files(model_file: str, data_file: str, library: Path | None, output: Path | None) -> None:
    if model_file == data_file == "-":
        raise click.UsageError("the model and the data cannot both come from standard input")
    if data_file.endswith(".synth") and not model_file.endswith(".synth"):
        raise click.UsageError("the model comes first, and then the data")
    options.check_output(output, [model_file, data_file, *([str(library)] if library else [])])
    if output and _holds_networks(output):
        options.check_model_output(output, [], FITTED)
    if library:
        check_writable(library)


def _save(
    record: dict[str, Any], networks: Library, fits: bool, output: Path | None, library: Path | None
) -> None:
    from synth.systems.fit.fitted_files import save_fitted
    from synth.systems.fit.library_file import add_to_library

    if output is not None:
        path = output if fits else for_unfinished(output.with_suffix(".npz") if networks else output)
        if _holds_networks(path):
            save_fitted(path, record, networks)
        else:
            relative = library and os.path.relpath(library.resolve(), path.resolve().parent)
            save(path, json_line(record | {"library": relative}) + "\n", _is_fitted_record)
        if not fits:
            note(f"the nearest program is in {path}")
    if library is not None:
        add_to_library(library, networks, note)
        note(f"kept {', '.join(networks)} in {library}")


def _is_fitted_record(path: Path) -> bool:
    return all(is_fitted(record.content) for record in read_records([str(path)], "results"))


def _print(record: Mapping[str, Any]) -> None:
    fits = record["status"] in ("solved", "overfit")
    say((record["name"], "bold"), ": ", status_span(record["status"]))
    if record["program"] and not fits:
        say("  nearest:")
    for line in (record["program"] or "").splitlines():
        say("  ", (line, "bold cyan" if fits else "cyan"))
    if record["message"]:
        say(f"  {record['message']}")
    if record["params"] is not None:
        figures = [f"{record['passed']:,} of {plural(record['examples'], 'example')}"]
        if record["tests"]:
            figures += [f"{record['tests_passed']:,} of {plural(record['tests'], 'test')}"]
        figures += [f"{record['restarts_solved']:,} of {plural(record['restarts'], 'restart')} succeeded"]
        say((f"  {', '.join(figures)}, in {record['seconds']:.1f} s", "dim"))
