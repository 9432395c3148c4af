"""`solve --ask`: put synth's question to the user, and solve again with the answer."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from synth.base.errors import SynthError
from synth.base.json_text import from_plain
from synth.base.reader import Reader
from synth.base.task import Example, Task
from synth.base.values import Context
from synth.base.written import Written
from synth.cli.arguments import read_arguments
from synth.cli.progress import LiveProgress
from synth.cli.report import print_result
from synth.cli.table_options import Table
from synth.cli.terminal import complain, harmless, note, say
from synth.cli.unfilled import Unfilled
from synth.domains.builtin import PLAIN
from synth.formats.amending import add_example
from synth.formats.calls import Runnable
from synth.formats.tables.filling import copy_with_cell, filled_in, needed_columns
from synth.formats.tables.sheets import open_sheet
from synth.formats.tables.tasks import TableTask
from synth.formats.tables.vetting import Vetting
from synth.language.semantics import Semantics
from synth.solving.batch import BadTask, solve_all
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.result import Result
from synth.solving.strategy import Settings


def check_can_ask(sources: tuple[str, ...]) -> None:
    if "-" in sources or not sys.stdin.isatty():
        raise click.UsageError("--ask needs a terminal to ask on; in a script, read `question` from --json")


def prompt(text: str) -> str:
    """It is empty if the user has had enough."""
    print(text, end="", file=sys.stderr, flush=True)
    try:
        return sys.stdin.readline().rstrip("\r\n")
    except KeyboardInterrupt:  # what has been typed so far is still to be used
        return ""


def solve_by_asking(task: Task | BadTask, choice: GrammarChoice, settings: Settings, jobs: int) -> Result:
    """The user's answers are examples from then on, and are offered to the task's file."""
    settings, saved = replace(settings, asks=True), task
    while True:
        with LiveProgress() as progress:
            ((_, result),) = solve_all([task], choice.settle, settings, jobs, progress.update)
        if isinstance(task, BadTask) or isinstance(saved, BadTask) or result.question is None:
            if result.fits:
                note("no question to ask: within its limits, search found no plausible program that differs")
            return result
        print_result(replace(result, question=None), False, sys.stderr)
        semantics = Semantics(choice.settle(task)[1], task.options, compiled=False)
        if (example := _asked(result.question, task, semantics)) is None:
            return result
        task = replace(task, examples=(*task.examples, example))
        if task.place and prompt(f"add this example to {task.place.source}? [y/N] ").lower() in ("y", "yes"):
            output = semantics[task.output_type].to_json(example.output, example.names)
            try:
                add_example(
                    saved, example, {"inputs": result.question["inputs"], "output": output}, choice.expected
                )
                saved = replace(saved, examples=(*saved.examples, example))
            except (SynthError, OSError) as error:
                note(str(error))


def with_a_cell_asked_for(
    table: Table, way: TableTask, result: Result, catalog: Catalog, settings: Settings, folder: Path
) -> Table | None:
    """A copy of the table in that folder, with the row that would settle most filled in by the user."""
    runnable, unfilled = Runnable.from_result(result, catalog), Unfilled()
    vetting = Vetting(replace(result, task=way.task), runnable, settings.min_confidence, result)
    opened = partial(open_sheet, table.file, [way.output, *way.inputs], None, table.encoding)
    with opened() as sheet:
        for piece in filled_in(sheet, runnable, way.inputs, way.output, table.raw, vetting):
            unfilled.count_in(piece)
    if unfilled.most_telling is None:
        return None
    (line, _), copy = unfilled.most_telling, folder / f"answered-{os.urandom(4).hex()}"
    with opened() as sheet:
        row = next(row for row in sheet.rows() if row.line == line)
        read = needed_columns(runnable, way.inputs)
        cells = "".join(f", {name} `{row.cells[sheet.position(name)]}`" for name in read)
    say(("  question: ", "bold"), f"line {line}{cells}", stream=sys.stderr)
    if not (typed := prompt(f"type its `{harmless(way.output)}`; an empty line stops: ")).strip():
        return None
    try:
        with opened() as sheet:
            copy_with_cell(sheet, line, way.output, typed, copy)
    except UnicodeEncodeError:
        complain(f"{table.encoding} cannot hold that; save the table as UTF-8")
        return None
    return table._replace(file=str(copy))


def _asked(question: Mapping[str, Any], task: Task, semantics: Semantics) -> Example | None:
    kinds, output = [semantics[type_] for type_ in task.input_types], semantics[task.output_type]

    def example(written: Written) -> Example:
        given = Context(Reader(None), {}, {}, is_input=True)
        pairs = zip(kinds, question["inputs"], strict=True)
        inputs = tuple(kind.parse(from_plain(each), given) for kind, each in pairs)
        return Example(inputs, output.parse(written, given._replace(is_input=False)), tuple(given.numbers))

    offered = [example(from_plain(each)) for each in question["outputs"]]
    inputs = ", ".join(
        kind.show(v, offered[0].names) for kind, v in zip(kinds, offered[0].inputs, strict=True)
    )
    say(("  question: ", "bold"), f"what should {inputs} give?", stream=sys.stderr)
    for number, each in enumerate(offered, start=1):
        say((f"    #{number}  ", "bold"), output.show(each.output, each.names), stream=sys.stderr)
    choices = {f"#{number}": each for number, each in enumerate(offered, start=1)}
    while typed := prompt("type the output, or #1 for the first; an empty line stops: "):
        try:
            if re.fullmatch(r"#\d", typed.strip()) and typed.strip() not in choices:
                raise SynthError(f"the choices are {', '.join(choices)}")
            return choices.get(typed.strip()) or example(_written(typed, output.type == PLAIN.type))
        except SynthError as error:
            complain(error.cause)
    return None


def _written(typed: str, is_text: bool) -> Written:
    """Text needs quotes only if it is empty, or starts with one."""
    return from_plain(typed) if is_text and not typed.startswith('"') else read_arguments([typed])[0]
