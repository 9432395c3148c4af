"""A column of a table as a task, and a program's values as that column's cells."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from synth.formats.calls import Runnable
from synth.formats.sheets import Row, Sheet, column_key
from synth.formats.tasks import MAX_INPUTS
from synth.formats.values import Reader
from synth.language import types
from synth.language.errors import Place, SynthError, plural
from synth.language.evaluator import Evaluator, Failure
from synth.language.printer import show_program
from synth.language.syntax import parse_program
from synth.language.task import Example, Task, Value
from synth.language.terms import Lambda, Term, uses, with_parameters, without_lambdas
from synth.language.written import Written
from synth.library.naming import new_name
from synth.solving.result import Result

WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")  # `007` and `+1` would not come back as they were typed
FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # and their full-width forms
HARMLESS_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")


class Reading(NamedTuple):
    """One way to take a table as a task."""

    task: Task
    inputs: list[str]
    output: str

    def labelled(self, result: Result) -> Result:
        """With its columns, and its variables named after them."""
        program = result.program
        if program is not None:
            body, arity = without_lambdas(parse_program(program))
            hints = [
                new_name([name.lower()], ()) if uses(body, arity - 1 - at) else "_"
                for at, name in enumerate(self.inputs[:arity])
            ]
            program = show_program(reduce(Lambda, reversed(hints), body))
        return replace(result, program=program, columns={"inputs": self.inputs, "output": self.output})


def readings(sheet: Sheet, name: str, inputs: Sequence[str], output: str) -> list[Reading]:
    """Every cell as text; and, if the column is of integers, as a function of the others that are."""
    target = sheet.position(output)
    given = [sheet.position(column) for column in inputs or filter(None, sheet.names)]
    if inputs and target in given:
        raise SynthError(f"`{output}` cannot be both an input and the output")
    given = [position for position in given if position != target]
    if not 0 < len(given) <= MAX_INPUTS:
        cause = f"a program takes 1 to {MAX_INPUTS} columns, not {len(given)}; choose them with --input"
        raise SynthError(cause, Place(sheet.source, sheet.header.line))
    numeric, filled = {*given, target}, []
    for row in sheet.rows():
        if row.cells:
            numeric -= {
                at for at in numeric if row.cells[at].strip() and not WHOLE_NUMBER.fullmatch(row.cells[at])
            }
            if row.cells[target].strip():
                if overflow := sheet.overflow(row):
                    raise SynthError(overflow, Place(sheet.source, row.line))
                filled.append(row)
    if not filled:
        raise SynthError(
            f"no cell of `{output}` is filled in; fill two or three as examples", Place(sheet.source)
        )

    def reading(columns: list[int], read: Callable[[str], Value], type_: types.Type) -> Reading:
        examples = [
            Example(tuple(read(r.cells[at]) for at in columns), read(r.cells[target]), line=r.line)
            for r in filled
        ]
        task = Task(
            name, types.function([type_] * len(columns), type_), tuple(examples), place=Place(sheet.source)
        )
        return Reading(task, [sheet.names[at] for at in columns], sheet.names[target])

    found = [reading(given, str, types.STR)]
    numbers = [at for at in given if at in numeric and all(row.cells[at].strip() for row in filled)]
    if numbers and target in numeric:
        found.insert(numbers != given, reading(numbers, int, types.INT))
    return found


def needed_columns(runnable: Runnable, inputs: Sequence[str]) -> list[str]:
    arity = len(types.signature(runnable.type)[0])
    if len(inputs) != arity:
        raise SynthError(
            f"the program takes {plural(arity, 'argument')}, not {len(inputs)}; name them with --input"
        )
    body: Term = without_lambdas(with_parameters(runnable.program, arity))[0]
    return [name for at, name in enumerate(inputs) if uses(body, arity - 1 - at)]


def filled_in(
    sheet: Sheet, runnable: Runnable, inputs: Sequence[str], output: str, raw: bool
) -> Iterator[tuple[str, SynthError | None]]:
    """The table's text, piece by piece, each with the reason if its cell could not be filled."""
    parameters = types.signature(runnable.type)[0]
    if types.GRAPH in types.parts(runnable.type) or any(map(types.element_of, parameters)):
        raise SynthError(
            f"a cell holds text, an integer or a boolean, and the program has type {runnable.type}"
        )
    needed, evaluator = needed_columns(runnable, inputs), Evaluator(runnable.grammar, False)
    positions = [sheet.position(name) if name in needed else None for name in inputs]
    is_new = column_key(output) not in sheet.names
    target = len(sheet.names) if is_new else sheet.position(output)

    def computed(row: Row) -> str:
        pairs = zip(positions, parameters, strict=True)
        arguments = [None if at is None else _value(row.cells[at], type_) for at, type_ in pairs]
        value = evaluator.run(runnable.program, arguments)
        if isinstance(value, Failure):
            raise SynthError(f"the program failed: {value}")
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return text if raw else defused(text)

    yield (
        sheet.preamble + (sheet.with_cell(sheet.header, target, output) if is_new else sheet.header.text),
        None,
    )
    for row in sheet.rows():
        if not row.cells or (not is_new and row.cells[target].strip()):
            yield row.text, None
        elif overflow := sheet.overflow(row):
            yield row.text, SynthError(overflow, Place(sheet.source, row.line))
        else:
            try:
                yield sheet.with_cell(row, target, computed(row)), None
            except SynthError as error:
                unfilled = sheet.with_cell(row, target, "") if is_new else row.text
                yield unfilled, SynthError(error.cause, Place(sheet.source, row.line))


def _value(cell: str, type_: types.Type) -> Value:
    if type_ not in (types.INT, types.BOOL):
        return cell
    if not cell.strip():
        raise SynthError("a cell that the program needs is empty")
    return Reader(None).value(Written(cell, None, cell.strip()), type_, is_input=True)


def defused(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text, and never runs it."""
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_SIGNS)
    return f"'{text}" if is_formula and not HARMLESS_NUMBER.fullmatch(text) else text
