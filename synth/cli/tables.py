"""`solve --csv` and `run --csv`."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from synth.cli.progress import LiveProgress
from synth.cli.report import exit_code, print_result
from synth.cli.terminal import DONE, UNSOLVED, harmless, note
from synth.formats.calls import Runnable
from synth.formats.filling import Reading, filled_in, needed_columns, readings
from synth.formats.results import save_record
from synth.formats.sheets import open_sheet
from synth.formats.sources import source_name
from synth.language.errors import SynthError, plural
from synth.solving.catalog import GrammarChoice
from synth.solving.result import Result
from synth.solving.solve import Settings, solve_task

BUDGET_TO_COMPARE_READINGS = 300_000


def solve_table(
    table: str,
    inputs: Sequence[str],
    output: str,
    choice: GrammarChoice,
    settings: Settings,
    *,
    as_json: bool,
    raw: bool,
    save: bool,
) -> int:
    """The table is read twice: the examples may be anywhere in it."""
    source = source_name(table)
    with TemporaryDirectory() as folder:
        if table == "-" or Path(table).is_fifo():
            with click.open_file(table, "rb") as stream, Path(folder, "table").open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            table = copy.name
        with open_sheet(table, [output, *inputs], source) as sheet:
            ways = readings(
                sheet, "stdin" if source == source_name("-") else Path(source).stem, inputs, output
            )
        reading, result = _best(ways, choice, settings)
        print_result(result, as_json, sys.stdout if as_json else sys.stderr)
        try:
            if save:
                save_record(result)
        except SynthError as error:
            note(f"warning: the result was not saved: {error}")
        if as_json or not result.fits:
            return exit_code([result.status])
        return fill_table(
            table, Runnable.from_result(result, choice.catalog), reading.inputs, output, raw, source
        )


def _best(ways: Sequence[Reading], choice: GrammarChoice, settings: Settings) -> tuple[Reading, Result]:
    """Of two readings, the one with a short answer that comes quickly; failing that, the first."""

    def solved(reading: Reading, settings: Settings) -> tuple[Reading, Result]:
        with LiveProgress() as progress:
            result = solve_task(*choice.settle(reading.task), settings, partial(progress.update, 0))
        return reading, reading.labelled(result)

    if len(ways) > 1:
        budget = min(settings.limits.budget or BUDGET_TO_COMPARE_READINGS, BUDGET_TO_COMPARE_READINGS)
        brief = replace(settings, limits=replace(settings.limits, budget=budget))
        tried = [solved(reading, brief) for reading in ways]
        if good := [pair for pair in tried if pair[1].fits and not pair[1].memorised]:
            return min(good, key=lambda pair: pair[1].bits or 0)
    return solved(ways[0], settings)


def fill_table(
    table: str, runnable: Runnable, inputs: Sequence[str], output: str, raw: bool, source: str | None = None
) -> int:
    failed, is_terminal = 0, sys.stdout.isatty()
    with open_sheet(table, needed_columns(runnable, inputs) or [output], source) as sheet:
        for text, error in filled_in(sheet, runnable, inputs, output, raw):
            # As bytes, so that line endings stay as they were.
            sys.stdout.buffer.write((harmless(text.replace("\r\n", "\n")) if is_terminal else text).encode())
            if table == "-":
                sys.stdout.flush()
            if error is not None:
                failed += 1
                note(str(error))
    sys.stdout.flush()
    if failed:
        note(f"{plural(failed, 'row')} could not be filled in")
    return UNSOLVED if failed else DONE
