"""A program's values as the cells of a column."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from synth.base import types
from synth.base.errors import Place, SynthError, plural
from synth.base.task import FAILED, Example, Value
from synth.base.terms import Term, uses, with_parameters, without_lambdas
from synth.base.values import ValueType
from synth.domains.builtin import PLAIN
from synth.formats.calls import ProgramFailed, Runnable
from synth.formats.tables.headers import columns_called
from synth.formats.tables.sheets import Row, Sheet
from synth.formats.tables.vetting import Doubt, Vetting

FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # and their full-width forms
HARMLESS_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?%?")


class Piece(NamedTuple):
    """Some of a filled table's text."""

    text: str
    line: int
    error: SynthError | None = None  # why its cell could not be filled
    is_defused: bool = False
    doubt: Doubt | None = None  # if it was left empty, and an example might mend that


def needed_columns(runnable: Runnable, inputs: Sequence[str]) -> list[str]:
    arity = len(types.signature(runnable.type)[0])
    if len(inputs) != arity:
        raise SynthError(
            f"the program takes {plural(arity, 'argument')}, not {len(inputs)}; name them with --input"
        )
    body: Term = without_lambdas(with_parameters(runnable.program, arity))[0]
    return [name for at, name in enumerate(inputs) if uses(body, arity - 1 - at)]


def filled_in(
    sheet: Sheet, runnable: Runnable, inputs: Sequence[str], output: str, raw: bool, vetting: Vetting | None
) -> Iterator[Piece]:
    parameters, result = types.signature(runnable.type)
    kinds = [runnable.semantics[PLAIN.type if isinstance(p, types.Variable) else p] for p in parameters]
    if not all(kind.fits_a_cell for kind in (*kinds, runnable.semantics[result].leaf)):
        raise SynthError(f"a cell cannot hold the values of this program, which has type {runnable.type}")
    needed = needed_columns(runnable, inputs)
    read = [(at, name) for at, name in enumerate(inputs) if name in needed]
    # A rival's column, or one that tells a row from an example, may be missing or hold anything.
    positions = [
        sheet.position(name)
        if name in needed or (vetting and len(columns_called(name, sheet.names)) == 1)
        else None
        for name in inputs
    ]
    is_new = not columns_called(output, sheet.names)
    target = len(sheet.names) if is_new else sheet.position(output)

    def value(row: Row, name: str, at: int | None, kind: ValueType) -> Value:
        try:
            return FAILED if at is None else kind.from_cell(row.cells[at])
        except SynthError:
            if name in needed:
                raise
            return FAILED

    def filled(row: Row) -> Piece:
        cells = tuple([value(row, *column) for column in zip(inputs, positions, kinds, strict=True)])
        text = (computed := runnable.on(Example(cells, None))).render()
        if vetting and (doubt := vetting.doubt(cells, computed, read)):
            return Piece(left_empty(row), row.line, doubt=doubt)
        cell = text if raw else defused(text)
        return Piece(sheet.with_cell(row, target, cell), row.line, is_defused=cell != text)

    def left_empty(row: Row) -> str:
        return sheet.with_cell(row, target, "") if is_new else row.text

    header = sheet.with_cell(sheet.header, target, output) if is_new else sheet.header.text
    yield Piece(sheet.preamble + header, sheet.header.line)
    for row in sheet.rows():
        if not row.cells or (not is_new and row.cells[target].strip()):
            yield Piece(row.text, row.line)
        elif overflow := sheet.overflow(row):
            yield Piece(row.text, row.line, SynthError(overflow, Place(sheet.source, row.line)))
        else:
            try:
                yield filled(row)
            except SynthError as error:
                fault = SynthError(error.cause, Place(sheet.source, row.line))
                doubt = Doubt(None, error.cause) if vetting and isinstance(error, ProgramFailed) else None
                yield Piece(left_empty(row), row.line, fault, doubt=doubt)


def copy_with_cell(sheet: Sheet, line: int, column: str, cell: str, copy: Path) -> None:
    with copy.open("w", encoding=sheet.encoding, newline="") as file:
        file.write(sheet.preamble + sheet.header.text)
        for row in sheet.rows():
            file.write(sheet.with_cell(row, sheet.position(column), cell) if row.line == line else row.text)


def defused(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text, and never runs it."""
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_SIGNS)
    return f"'{text}" if is_formula and not HARMLESS_NUMBER.fullmatch(text) else text


def undefused(cell: str) -> str:
    """So that a table which synth has filled can be solved again."""
    return cell[1:] if defused(cell[1:]) == cell else cell
