"""`solve --csv` and `run --csv`."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from synth.cli.options import Table
from synth.cli.progress import LiveProgress
from synth.cli.report import exit_code, print_expected, print_result
from synth.cli.terminal import DONE, UNSOLVED, harmless, note
from synth.formats.calls import Runnable
from synth.formats.filling import filled_in, needed_columns
from synth.formats.results import save_record
from synth.formats.sheets import open_sheet
from synth.formats.sources import default_name, source_name
from synth.formats.table_tasks import Reading, readings, unlike_the_examples
from synth.kernel.steps import UNLIMITED
from synth.language.errors import Place, SynthError, plural
from synth.language.grammar import Grammar
from synth.language.sketch import Sketch
from synth.solving.catalog import Catalog, GrammarChoice
from synth.solving.readings import solve_best_reading
from synth.solving.result import Result
from synth.solving.strategy import Settings


def solve_table(
    table: Table,
    choice: GrammarChoice,
    settings: Settings,
    *,
    as_json: bool,
    save: bool,
    verbose: bool,
) -> int:
    """The table is read more than once: the examples may be anywhere in it."""
    source = source_name(table.file)
    with TemporaryDirectory() as folder:
        if table.file == "-" or Path(table.file).is_fifo():
            with click.open_file(table.file, "rb") as stream, Path(folder, "table").open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            table = table._replace(file=copy.name)
        found = table_tasks(table, choice, settings.sketch, settings, source)
        problems = [(way.task, grammar, replace(settings, sketch=sketch)) for way, grammar, sketch in found]
        with LiveProgress() as progress:
            best, result = solve_best_reading(problems, partial(progress.update, 0))
        reading = found[best][0]
        result = reading.labelled(result)
        if result.fits:
            result = _with_warning(result, table.file, reading, choice.catalog, source)
        print_result(result, as_json, sys.stdout if as_json else sys.stderr, settings.top)
        if verbose:
            print_expected(result)
        try:
            if save:
                save_record(result)
        except SynthError as error:
            note(f"warning: the result was not saved: {error}")
        if as_json or not result.fits:
            return exit_code([result.status])
        runnable = Runnable.from_result(result, choice.catalog)
        return fill_table(table.file, runnable, reading.inputs, reading.output, table.raw, source)


def _with_warning(result: Result, table: str, reading: Reading, catalog: Catalog, source: str) -> Result:
    columns = needed_columns(Runnable.from_result(result, catalog), reading.inputs)
    with open_sheet(table, [reading.output, *columns], source) as sheet:
        warning = unlike_the_examples(sheet, columns, reading.output)
    return replace(result, warnings=(*result.warnings, warning)) if warning else result


def table_tasks(
    table: Table, choice: GrammarChoice, program: str | None, settings: Settings, source: str
) -> list[tuple[Reading, Grammar, str | None]]:
    """The readings that a user's program or sketch suits, each with that as a function of its columns."""
    assert table.column is not None
    with open_sheet(table.file, [table.column, *table.inputs], source) as sheet:
        ways = readings(sheet, default_name(source), table.inputs, table.column, settings.top > 1)
    found, faults = [], []
    for way in ways:
        task, grammar = choice.settle(way.task)
        try:
            text = program and way.over_columns(program, grammar.entries)
            if text is not None:
                Sketch(text, grammar, task.type, UNLIMITED)
            found.append((way._replace(task=task), grammar, text))
        except SynthError as error:
            faults.append(f"{error.cause} (the columns are {', '.join(way.inputs)}; --input chooses)")
    if not found:
        raise SynthError(faults[0], Place("--sketch" if settings.sketch else "--program"))
    return found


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
