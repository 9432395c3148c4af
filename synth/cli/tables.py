"""`solve --csv` and `run --csv`."""

import codecs
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from synth.base.errors import Place, SynthError, plural
from synth.base.writing import kept_as, writing
from synth.cli.progress import LiveProgress
from synth.cli.report import exit_code, print_expected, print_result
from synth.cli.table_options import Table
from synth.cli.terminal import DONE, UNSOLVED, harmless, note
from synth.cli.unfilled import Unfilled
from synth.formats.calls import Runnable
from synth.formats.saved_results import forget_outdated, save_record
from synth.formats.sources import default_name, source_name
from synth.formats.tables.filling import filled_in, needed_columns
from synth.formats.tables.narrowing import Narrowing
from synth.formats.tables.sheets import open_sheet
from synth.formats.tables.tasks import TableTask, tasks_in
from synth.formats.tables.vetting import Vetting
from synth.kernel.steps import UNLIMITED
from synth.language.grammar import Grammar
from synth.language.sketch import Sketch
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.overrun import within
from synth.solving.result import Result
from synth.solving.selection import solve_best_of
from synth.solving.solve import Update
from synth.solving.strategy import Settings


def solve_table(
    table: Table,
    choice: GrammarChoice,
    settings: Settings,
    *,
    as_json: bool,
    save: bool,
    verbose: bool,
    ask: bool,
) -> int:
    """The table is read more than once: the examples may be anywhere in it."""
    source, original = source_name(table.file), table.file
    with TemporaryDirectory() as folder:
        if table.file == "-" or Path(table.file).is_fifo():
            with click.open_file(table.file, "rb") as stream, Path(folder, "table").open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            table = table._replace(file=copy.name)
        while True:
            found = table_tasks(table, choice, settings.sketch, settings, source)
            way, wide, result = _solved(found, settings, bool(table.inputs) or len(found[0][0].inputs) == 1)
            if not (ask and wide.fits):
                break
            from synth.cli.asking import with_a_cell_asked_for

            if not (
                answered := with_a_cell_asked_for(table, way, wide, choice.catalog, settings, Path(folder))
            ):
                break
            table = answered
        print_result(result, as_json, sys.stdout if as_json else sys.stderr, settings.top)
        if verbose:
            print_expected(result)
        try:
            if save and result.task:
                save_record(result)
            elif save:
                forget_outdated(replace(result, task=way.task))
        except SynthError as error:
            note(f"warning: the result was not saved: {error}")
        if not result.fits or (as_json and table.destination is None):
            return exit_code([result.status])
        runnable = Runnable.from_result(wide, choice.catalog)
        vetting = (
            Vetting(replace(wide, task=way.task), runnable, settings.min_confidence, result)
            if settings.min_confidence
            else None
        )
        code = fill_table(table, runnable, way.inputs, way.output, vetting, original)
        return max(code, exit_code([result.status]))


def _solved(
    found: Sequence[tuple[TableTask, Grammar, str | None]], settings: Settings, is_chosen: bool
) -> tuple[TableTask, Result, Result]:
    """The task, its result, and one over only the columns that the answer reads: others may be private."""
    problems = [(way.task, grammar, replace(settings, sketch=sketch)) for way, grammar, sketch in found]
    with LiveProgress() as progress:

        def report(update: Update) -> None:
            progress.update(0, update if is_chosen else update._replace(best=None))

        best, result = solve_best_of(problems, report)
    way, grammar, sketch = found[best]
    result = way.labelled(result)
    # With no frontier, a limit cut the program's check short, so it must not be run again.
    is_shown = result.frontier and (result.fits or is_chosen or 2 * result.passed > result.examples)
    if result.program is None or not is_shown:
        return way, result, Narrowing(way, grammar, None).without_program(result)
    narrowing = Narrowing(way, grammar, result.program)
    if (holed := narrowing.sketch(result.program, sketch)) is None:
        return way, result, narrowing.result(result, settings.seed)
    if not result.fits:
        return way, result, Narrowing(way, grammar, None).without_program(result)
    # The answer took a constant from a column that it does not read, so that part is found again.
    timeout = settings.limits.timeout
    rest = replace(settings.limits, timeout=timeout and max(timeout - result.seconds, timeout / 4))
    return _solved([(narrowing.way, grammar, holed)], replace(settings, limits=rest), is_chosen=True)


def table_tasks(
    table: Table, choice: GrammarChoice, program: str | None, settings: Settings, source: str
) -> list[tuple[TableTask, Grammar, str | None]]:
    """The tasks that a user's program or sketch suits, each with that as a function of its columns."""
    assert table.column is not None
    with open_sheet(table.file, [table.column, *table.inputs], source, table.encoding) as sheet:
        own = [kind for domain in dict.fromkeys(choice.expected(None).plugins or ()) for kind in domain.types]
        name, limits = default_name(source), replace(settings.limits, timeout=None)
        read = partial(tasks_in, sheet, name, table.inputs, table.column, own)
        # A table of any length is to be filled, so the time that its rows take is not counted.
        ways = within(limits, "its examples were being read", Place(source), read)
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
    table: Table,
    runnable: Runnable,
    inputs: Sequence[str],
    output: str,
    vetting: Vetting | None,
    original: str | None = None,
) -> int:
    """With `original`, the argument that the user gave, the table has been solved and may be a copy."""
    argument, needed = original or table.file, needed_columns(runnable, inputs)
    wanted = [output, *needed] if original or not needed else needed
    unfilled, defused, first_defused = Unfilled(source_name(argument)), 0, 0
    with (
        _destination(table) as write,
        open_sheet(table.file, wanted, source_name(argument), table.encoding) as sheet,
    ):
        on_terminal = table.destination is None and sys.stdout.isatty()
        encode = codecs.getincrementalencoder(sheet.encoding)().encode
        for piece in filled_in(sheet, runnable, inputs, output, table.raw, vetting):
            text = piece.text
            try:
                write(harmless(text.replace("\r\n", "\n")).encode() if on_terminal else encode(text))
            except UnicodeEncodeError as error:
                raise _unwritable(error, table.encoding, Place(sheet.source, piece.line)) from None
            if piece.is_defused:
                defused, first_defused = defused + 1, first_defused or piece.line
            if piece.error or piece.doubt:
                unfilled.count_in(piece)
                unfilled.mention(piece)
    if defused:
        note(
            f"put a `'` in front of {plural(defused, 'cell')}, first on line {first_defused}, "
            "which a spreadsheet would take for a formula; --raw leaves it out"
        )
    unfilled.report(bool(vetting and vetting.is_unsure), can_learn=original is not None)
    return UNSOLVED if unfilled.count else DONE


def _unwritable(error: UnicodeEncodeError, encoding: str, place: Place) -> SynthError:
    character = error.object[error.start]
    cause = f"the new cell has `{character}` (U+{ord(character):04X}), which {encoding} cannot hold"
    return SynthError(f"{cause}; save the table as UTF-8", place)


@contextmanager
def _destination(table: Table) -> Iterator[Callable[[bytes], object]]:
    """It takes bytes, so that line endings stay as they were."""

    def to_output(data: bytes) -> None:
        sys.stdout.buffer.write(data)
        if table.file == "-":
            sys.stdout.flush()

    if (path := table.destination) is None:
        yield to_output
        sys.stdout.flush()
        return
    # Even in place the old file is kept, since only it tells the examples from the computed cells.
    with writing(path) as job:
        yield job.file.write
    if job.backup:
        note(kept_as(path, job.backup))
