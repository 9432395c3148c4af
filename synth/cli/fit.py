"""`synth fit`."""

from __future__ import annotations

import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from synth.cli import options
from synth.cli.progress import LiveProgress
from synth.cli.report import exit_code, status_span
from synth.cli.terminal import INTERRUPTED, first_interrupt, note, say
from synth.fitting.plan import ACCURACY_WITH_PERCEPTION, Plan
from synth.formats.results import json_line
from synth.formats.sources import read_whole, source_name
from synth.language.errors import located, plural
from synth.language.files import write_text

if TYPE_CHECKING:
    from synth.fitting.fit import Outcome, Standing
    from synth.fitting.networks import Library
    from synth.formats.machine_data import Data

USUAL = Plan()


@click.command(
    epilog=options.examples(
        "synth fit tasks/machines/turing.synth tasks/machines/turing-invert.json -o invert.json",
        "synth run invert.json '[1, 0, 0, 1, 1, 0, 1, 2]'",
        "synth fit tasks/machines/count.synth tasks/machines/count.json --library eyes.npz",
    )
)
@click.argument("model_file", metavar="MODEL.synth")
@click.argument("data_file", metavar="DATA")
@click.option("--name", help="Pick this model from a file of several.")
@options.sizes
@options.function_library("Neural functions are loaded from this file, trained further, and kept in it.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save the program for `synth run`: as JSON or, if the name ends in .npz, with its networks.",
)
@click.option("--timeout", type=options.DURATION, default="2m", show_default=True, help="0 means none.")
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="The most rounds.  [default: no limit]")
@options.bounded("--restarts", USUAL.restarts, 10_000, "Restarts in each round, run as one batch.")
@options.bounded("--steps", USUAL.steps, 1_000_000, "Steps of descent in each round.")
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
@options.as_json
def fit(
    model_file: str,
    data_file: str,
    name: str | None,
    sizes: Mapping[str, int],
    library: Path | None,
    output: Path | None,
    as_json: bool,
    **plan: Any,
) -> int:
    """Fit a model's unknown parts to examples, by gradient descent.

    MODEL.synth has a `model` block: an interpreter, with params for its program and any neural functions.
    DATA is JSON or YAML, with `sizes`, `examples` and `tests`; - is standard input.
    """
    from synth.fitting.networks import load_library, save_library
    from synth.fitting.syntax import find_model
    from synth.formats import fitted as formats
    from synth.formats.machine_data import read_data

    _check_files(model_file, data_file, library, output)
    model = find_model(read_whole(model_file), source_name(model_file), name)
    formats.check_size_names(model, sizes)
    data = read_data(data_file, model, sizes)
    holds_networks = output is not None and output.suffix.lower() == ".npz"
    if model.neural and not (library or holds_networks):
        if output is not None:
            raise click.UsageError("this model has neural functions, which need -o FILE.npz or --library")
        note("warning: the networks will not be kept; pass -o FILE.npz or --library FILE.npz")
    functions = load_library(library) if library and library.exists() else {}
    for warning in formats.scale_warnings(functions, data.examples):
        note(f"warning: {warning}")

    started = time.monotonic()
    outcome, tests_passed = _fit(data, functions, Plan(**plan))
    record = formats.outcome_to_json(outcome, data, tests_passed, time.monotonic() - started, library)
    if as_json:
        say(json_line(record))
    else:
        _print(record)
    if outcome.fitted is not None:
        if library and outcome.fitted.library and outcome.status in ("solved", "overfit"):
            # It is read again, for what another run has put there meanwhile.
            save_library(
                library, (load_library(library) if library.exists() else {}) | dict(outcome.fitted.library)
            )
        if output is not None and holds_networks:
            formats.save_fitted(output, record, outcome.fitted.library)
        elif output is not None:
            write_text(output, json_line(record) + "\n")
    return INTERRUPTED if outcome.status == "interrupted" else exit_code([outcome.status])


def _check_files(model_file: str, data_file: str, library: Path | None, output: Path | None) -> None:
    if model_file == data_file == "-":
        raise click.UsageError("the model and the data cannot both come from standard input")
    if data_file.endswith(".synth") and not model_file.endswith(".synth"):
        raise click.UsageError("the model comes first, and then the data")
    options.check_output(output, [model_file, data_file, *([str(library)] if library else [])])


def _fit(data: Data, functions: Library, plan: Plan) -> tuple[Outcome, int]:
    """The outcome, and how many tests it passes."""
    from synth.fitting import fit as fitting

    with LiveProgress() as progress, first_interrupt() as interrupted:

        def go_on(standing: Standing) -> bool:
            doing = "training the networks" if standing.polishing else f"round {standing.round}"
            progress.show_at_times(f"{doing}, step {standing.step}: loss {standing.loss:.3f}")
            return not interrupted.is_set()

        outcome = fitting.fit(data.examples, functions, plan, go_on)
    if outcome.fitted is None:
        return outcome, 0
    failed = []
    for test in data.tests:
        with located(test.place, f"test {test.number}"):
            outcome.fitted.check(test.sized)
            failed += [] if outcome.fitted.passes(test) else [test.number]
    passed = len(data.tests) - len(failed)
    needed = fitting.needed_share(plan, bool(data.examples[0].sized.designs))
    if outcome.status == "solved" and failed and passed / len(data.tests) < needed:
        message = f"it fits the examples, and fails test {failed[0]}; add examples like that one"
        outcome = outcome._replace(status="overfit", message=message)
    return outcome, passed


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
        figures += [f"{record['tests_passed']:,} of {plural(record['tests'], 'test')}"] * bool(
            record["tests"]
        )
        figures += [f"{record['restarts_solved']:,} of {plural(record['restarts'], 'restart')} succeeded"]
        say((f"  {', '.join(figures)}, in {record['seconds']:.1f} s", "dim"))
