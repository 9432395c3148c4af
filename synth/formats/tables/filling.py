"""A program's values as the cells of a column."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synth.base import types
from synth.base.errors import Place, SynthError, plural
from synth.base.task import FAILED, Example
from synth.domains.builtin import PLAIN
from synth.formats.calls import Runnable
from synth.formats.tables.headers import columns_called
from synth.formats.tables.sheets import Row, Sheet
from synth.language.terms import Term, uses, with_parameters, without_lambdas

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
    parameters, result = types.signature(runnable.type)
    kinds = [runnable.semantics[PLAIN.type if isinstance(p, types.Variable) else p] for p in parameters]
    if not all(kind.fits_a_cell for kind in (*kinds, runnable.semantics[result].leaf)):
        raise SynthError(f"a cell cannot hold the values of this program, which has type {runnable.type}")
    needed = needed_columns(runnable, inputs)
    positions = [sheet.position(name) if name in needed else None for name in inputs]
    is_new = not columns_called(output, sheet.names)
    target = len(sheet.names) if is_new else sheet.position(output)

    def computed(row: Row) -> str:
        pairs = zip(positions, kinds, strict=True)
        cells = tuple([FAILED if at is None else kind.from_cell(row.cells[at]) for at, kind in pairs])
        return runnable.on(Example(cells, None)).render()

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


def defused(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text, and never runs it."""
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_SIGNS)
    return f"'{text}" if is_formula and not HARMLESS_NUMBER.fullmatch(text) else text


def undefused(cell: str) -> str:
    """So that a table which synth has filled can be solved again."""
    return cell[1:] if defused(cell[1:]) == cell else cell
