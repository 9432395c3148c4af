"""Tables of numbers for `discover`: samples by variables, or a similarity matrix."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isnan, nan
from typing import NamedTuple

from synth.formats.sheets import Row, Sheet, column_key, open_sheet
from synth.language.errors import Place, SynthError, plural

FEWEST_COLUMNS, MOST_COLUMNS, FEWEST_ROWS, MOST_CELLS = 3, 300, 5, 20_000_000
EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", ".", "-"}
WORDS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?")
DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+(e[-+]?[0-9]+)?", re.IGNORECASE)
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
NAMES_AN_ID = re.compile(
    r"(.*[ _.-])?(id|index|no|nr|number)\.?|#|row|subject|sample|unnamed: ?\d+", re.IGNORECASE
)
SUMMARIES = {"total", "totals", "sum", "mean", "average", "grand total"}
ASYMMETRY = 0.1  # of the largest entry


class Measurements(NamedTuple):
    names: list[str]
    rows: list[list[float]]  # NaN for an empty cell
    notes: list[str]  # on what was left out, or changed


def read_samples(argument: str, excluded: Sequence[str]) -> Measurements:
    with open_sheet(argument, excluded) as sheet:
        rows, notes = _rows(sheet), []
        skipped = {sheet.position(name) for name in excluded}
    top = Place(sheet.source, sheet.header.line)
    if any(NUMBER.fullmatch(name) and "." in name for name in sheet.names) and all(map(_number, sheet.names)):
        raise SynthError("the first row should name the columns, and it holds numbers", top)
    if rows and SUMMARIES & {cell.strip().lower().rstrip(":") for cell in rows[-1].cells[:2]}:
        notes.append(f"left out line {rows.pop().line}, which sums up the others")
    if _is_labelled_square(sheet, rows):
        raise SynthError("its rows are named as its columns are; for a matrix, pass --similarity", top)
    if len(rows) < FEWEST_ROWS:
        raise SynthError(f"there are {plural(len(rows), 'row')}, and at least {FEWEST_ROWS} are needed", top)
    commas, columns = _has_decimal_commas(rows), dict[str, list[float]]()
    for at, name in enumerate(sheet.names):
        if at not in skipped:
            values = _column(sheet, rows, at, commas)
            if reason := _why_useless(name, values):
                notes += [f"left out {f'`{name}`' if name else f'column {at + 1}'}: {reason}"]
            else:
                assert values is not None
                columns[sheet.names[sheet.position(name)]] = values
    _check_count(len(columns), top, "".join(f"; {note}" for note in notes[:4]))
    samples = [list(row) for row in zip(*columns.values(), strict=True) if not all(map(isnan, row))]
    return Measurements(list(columns), samples, notes)


def read_similarities(argument: str, excluded: Sequence[str]) -> Measurements:
    """Its rows may be labelled, in any order. One triangle is enough."""
    with open_sheet(argument, excluded) as sheet:
        rows = _rows(sheet)
    top, labelled = Place(sheet.source, sheet.header.line), len(rows) == len(sheet.names) - 1
    names, commas = sheet.names[labelled:], _has_decimal_commas(rows)
    if len(rows) != len(names):
        raise SynthError(f"a matrix is square, and this has {len(rows)} rows and {len(names)} columns", top)
    if labelled:
        if not _is_labelled_square(sheet, rows):
            raise SynthError("the rows of a matrix have the same names as its columns, and these do not", top)
        rows.sort(key=lambda row: names.index(column_key(row.cells[0])))
    kept = [at for at, name in enumerate(names) if name not in map(column_key, excluded)]
    _check_count(len(kept), top)
    columns = [_column(sheet, rows, sheet.position(name), commas) or [nan] * len(rows) for name in names]
    largest = max((abs(value) for column in columns for value in column if not isnan(value)), default=0)

    def entry(one: int, other: int) -> float:
        given = [value for value in (columns[one][other], columns[other][one]) if not isnan(value)]
        place, pair = Place(sheet.source, rows[one].line), f"`{names[one]}` with `{names[other]}`"
        if not given:
            raise SynthError(f"there is no number for {pair}", place)
        if one == other and given[0] <= 0:
            raise SynthError(f"{pair} is {given[0]:g}; these should be similarities, not distances", place)
        if abs(given[0] - given[-1]) > ASYMMETRY * largest:
            raise SynthError(f"{pair} is {given[0]:g} one way and {given[-1]:g} the other", place)
        return sum(given) / len(given)

    return Measurements([names[at] for at in kept], [[entry(a, b) for b in kept] for a in kept], [])


def _rows(sheet: Sheet) -> list[Row]:
    rows = []
    for row in sheet.rows():
        if overflow := sheet.overflow(row):
            raise SynthError(overflow, Place(sheet.source, row.line))
        rows += [row._replace(text="")] * bool(row.cells)
        if len(rows) * len(sheet.names) > MOST_CELLS:
            raise SynthError(f"this table has more than {MOST_CELLS:,} cells", Place(sheet.source))
    while (
        sheet.names and not sheet.names[-1] and not any(r.cells[len(sheet.names) - 1].strip() for r in rows)
    ):
        sheet.names.pop()  # a delimiter at the end of each line
    return rows


def _is_labelled_square(sheet: Sheet, rows: Sequence[Row]) -> bool:
    return Counter(column_key(row.cells[0]) for row in rows) == Counter(sheet.names[1:])


def _has_decimal_commas(rows: Sequence[Row]) -> bool:
    """Only if some number could be read in no other way."""
    cells = (cell.strip() for row in rows for cell in row.cells if "," in cell)
    return any(DECIMAL_COMMA.fullmatch(cell) and not THOUSANDS.fullmatch(cell) for cell in cells)


def _number(cell: str, commas: bool = False) -> list[float]:
    """Empty if it is not one."""
    text = cell.strip().lower().replace("\u2212", "-")
    if text in EMPTY or text in WORDS:
        return [WORDS.get(text, nan)]
    if commas:
        text = "" if "." in text else text.replace(",", ".")
    return [float(text)] if NUMBER.fullmatch(text) else []


def _column(sheet: Sheet, rows: Sequence[Row], at: int, commas: bool) -> list[float] | None:
    """None if it is text. Text among numbers is a slip."""
    read = [_number(row.cells[at], commas) for row in rows]
    odd = [row for row, number in zip(rows, read, strict=True) if not number]
    numbers = sum(bool(number) and not isnan(number[0]) for number in read)
    with_units = [row for row in odd if re.fullmatch(r"\W{0,2}[0-9][0-9., ']*\W{0,2}", row.cells[at].strip())]
    if odd and (numbers >= len(odd) or len(with_units) == len(odd)):
        raise SynthError(
            f"`{odd[0].cells[at][:40]}` in the column `{sheet.names[at]}` is not a plain number; "
            "mend it, or pass --exclude with that column",
            Place(sheet.source, odd[0].line),
        )
    return None if odd else [number for (number,) in read]


def _why_useless(name: str, values: Sequence[float] | None) -> str | None:
    if values is None:
        return "it is text"
    known = [value for value in values if not isnan(value)]
    if len(set(known)) < 2:
        return "it is constant" if known else "it is empty"
    is_distinct = len(set(known)) == len(known) and all(value.is_integer() for value in known)
    counts_up = is_distinct and known == sorted(known) and known[-1] - known[0] < 1.2 * len(known)
    if counts_up or (is_distinct and NAMES_AN_ID.fullmatch(name)):
        return "it looks like an ID"
    return None if name else "it has no name"


def _check_count(count: int, place: Place, why: str = "") -> None:
    if not FEWEST_COLUMNS <= count <= MOST_COLUMNS:
        cause = f"discover takes {FEWEST_COLUMNS} to {MOST_COLUMNS} columns of numbers, and there are {count}"
        raise SynthError(cause + why, place)
