"""A program's values as the cells of a column."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synth.base import types
from synth.base.errors import Place, SynthError, plural
from synth.base.reader import Reader
from synth.base.task import Value
from synth.base.written import Written
from synth.formats.calls import Runnable
from synth.formats.tables.headers import columns_called
from synth.formats.tables.sheets import Row, Sheet
from synth.language.evaluator import Evaluator, Failure
from synth.language.terms import Term, uses, with_parameters, without_lambdas

CODE = re.compile(r"\+[0-9]+|-?0[0-9]+")  # as an integer, `007` would not come back as it was typed
FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # and their full-width forms
HARMLESS_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")


class Piece(NamedTuple):
    """Some of a filled table's text."""

    text: str
    line: int
    error: SynthError | None = None  # why its cell could not be filled
    is_defused: bool = False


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
) -> Iterator[Piece]:
    parameters = types.signature(runnable.type)[0]
    if types.GRAPH in types.parts(runnable.type) or any(map(types.element_of, parameters)):
        raise SynthError(
            f"a cell holds text, an integer or a boolean, and the program has type {runnable.type}"
        )
    needed, evaluator = needed_columns(runnable, inputs), Evaluator(runnable.grammar, False)
    positions = [sheet.position(name) if name in needed else None for name in inputs]
    is_new = not columns_called(output, sheet.names)
    target = len(sheet.names) if is_new else sheet.position(output)

    def computed(row: Row) -> str:
        pairs = zip(positions, parameters, strict=True)
        arguments = [None if at is None else _value(row.cells[at], type_) for at, type_ in pairs]
        value = evaluator.run(runnable.program, arguments)
        if isinstance(value, Failure):
            raise SynthError(f"the program failed: {value}")
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    header = sheet.with_cell(sheet.header, target, output) if is_new else sheet.header.text
    yield Piece(sheet.preamble + header, sheet.header.line)
    for row in sheet.rows():
        if not row.cells or (not is_new and row.cells[target].strip()):
            yield Piece(row.text, row.line)
        elif overflow := sheet.overflow(row):
            yield Piece(row.text, row.line, SynthError(overflow, Place(sheet.source, row.line)))
        else:
            try:
                text = computed(row)
                cell = text if raw else defused(text)
                yield Piece(sheet.with_cell(row, target, cell), row.line, is_defused=cell != text)
            except SynthError as error:
                unfilled = sheet.with_cell(row, target, "") if is_new else row.text
                yield Piece(unfilled, row.line, SynthError(error.cause, Place(sheet.source, row.line)))


def _value(cell: str, type_: types.Type) -> Value:
    if type_ not in (types.INT, types.BOOL):
        return cell
    if not cell.strip():
        raise SynthError("a cell that the program needs is empty")
    if CODE.fullmatch(cell.strip()):
        raise SynthError(f"`{cell}` looks like a code, and the program takes a plain integer")
    return Reader(None).value(Written(cell, None, cell.strip()), type_, is_input=True)


def defused(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text, and never runs it."""
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_SIGNS)
    return f"'{text}" if is_formula and not HARMLESS_NUMBER.fullmatch(text) else text


def undefused(cell: str) -> str:
    """So that a table which synth has filled can be solved again."""
    return cell[1:] if defused(cell[1:]) == cell else cell
