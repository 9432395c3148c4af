"""Tables of numbers for `discover`: samples by variables, or a similarity matrix."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isnan, nan

from synth.base.errors import Place, SynthError, plural
from synth.formats.tables.headers import column_key
from synth.formats.tables.sheets import UTF_8, Row, Sheet, open_sheet
from synth.systems.discover.cells import EMPTY, NUMBER, has_decimal_commas, is_number, number_in
from synth.systems.discover.measurements import (
    ASYMMETRY,
    FEWEST_ROWS,
    LARGEST,
    MOST_CATEGORIES,
    Measurements,
    check_count,
    check_rows,
)
from synth.systems.discover.summaries import drop_summaries

MOST_CELLS = 20_000_000
NAMES_AN_ID = re.compile(
    r"(.*[ _.-])?(id|index|no|nr|number)\.?|#|row|subject|sample|unnamed: ?\d+", re.IGNORECASE
)
ROWS_A_CATEGORY = 4


def read_samples(
    argument: str,
    excluded: Sequence[str],
    missing: Sequence[str] = (),
    encoding: str = UTF_8,
    categorical: Sequence[str] = (),
) -> Measurements:
    with open_sheet(argument, [*excluded, *categorical], None, encoding, is_number) as sheet:
        rows, notes = _rows(sheet), []
        asked = {sheet.position(name) for name in categorical}
        skipped = {sheet.position(name) for name in excluded}
    top = Place(sheet.source, sheet.header.line)
    if all(NUMBER.fullmatch(name) for name in sheet.names):
        if any("." in name for name in sheet.names):
            raise SynthError("the first row should name the columns, and it holds numbers", top)
        notes.append(f"line {top.line} holds numbers, and is taken as the names of the columns")
    elif sheet.preamble.strip():
        notes.append(f"line {top.line} is taken as the names of the columns")
    if _is_labelled_square(sheet, rows):
        raise SynthError("its rows are named as its columns are; for a matrix, pass --similarity", top)
    while len(rows) > 1 and _is_units(rows[0], rows[len(rows) // 2], missing):
        notes.append(f"left out line {rows.pop(0).line}, which has words, such as units, in place of numbers")
    positions = [at for at in range(len(sheet.names)) if at not in skipped]
    commas = has_decimal_commas(rows, positions)
    notes += [_emptied(rows, value, commas) for value in missing]
    notes += drop_summaries(rows, positions, commas)
    check_rows(len(rows), top, "; for a matrix, pass --similarity" if len(rows) == len(sheet.names) else "")
    columns, used, named = dict[str, list[float]](), [], []
    for at, name in enumerate(sheet.names):
        if at not in skipped:
            codes = _categories(rows, at, at in asked)
            if at in asked and codes is None:
                raise SynthError(f"`{name}` has more than {MOST_CATEGORIES} categories; merge some", top)
            values = codes or _column(sheet, rows, at, commas)
            if reason := _why_useless(name, values):
                notes += [f"left out {f'`{name}`' if name else f'column {at + 1}'}: {reason}"]
            else:
                assert values is not None
                columns[sheet.names[sheet.position(name)]] = values
                used.append(at)
                named += [name] if codes else []
                if (
                    not codes
                    and NAMES_AN_ID.fullmatch(name)
                    and all(isnan(v) or v.is_integer() for v in values)
                ):
                    notes.append(f"warning: `{name}` is taken as a measurement; if it is an ID, --exclude it")
    check_count(len(columns), top, "".join(f"; {note}" for note in notes[:4]))
    by_line = zip((row.line for row in rows), zip(*columns.values(), strict=True), strict=True)
    filled = {line: list(cells) for line, cells in by_line if not all(map(isnan, cells))}
    samples = list(filled.values())
    check_rows(len(samples), top)
    cells = (row.cells[at].strip() for row in rows for at in used if sheet.names[at] not in named)
    if gaps := Counter(cell for cell in cells if cell.lower() in EMPTY).most_common():
        spellings = ", ".join(f"{count:,} {f'`{text}`' if text else 'blank'}" for text, count in gaps)
        notes.append(f"cells taken as missing: {spellings}")
    if len(samples) == len(columns) and samples == list(columns.values()):
        raise SynthError("this table is symmetric; for a matrix, pass --similarity", top)
    notes.append(f"{len(samples):,} rows of {len(columns)} columns")
    return Measurements(list(columns), samples, notes, named, list(filled))


def _is_units(row: Row, sample: Row, missing: Sequence[str]) -> bool:
    """Whether a row has only words, and several, where a sample has numbers."""
    cells = [cell.strip() for cell, other in zip(row.cells, sample.cells, strict=False) if is_number(other)]
    words = [cell for cell in cells if cell.lower() not in EMPTY and cell not in missing]
    return len(words) > 1 and not any(map(is_number, words))


def _emptied(rows: Sequence[Row], value: str, commas: bool) -> str:
    """Empty the cells that hold the value, however a number is spelled, and say how many there were."""

    def meaning(text: str, commas: bool) -> float | str:
        number = (
            number_in(text, commas) if any(map(str.isdigit, text)) else None
        )  # `no` is not a spelling of 0
        return text.strip() if number is None else number

    gap, count = meaning(value, commas and "." not in value), 0
    for row in rows:
        for at, cell in enumerate(row.cells):
            if meaning(cell, commas) == gap:
                row.cells[at], count = "", count + 1
    return f"`{value}` stands in {plural(count, 'cell')}"


def _categories(rows: Sequence[Row], at: int, is_asked: bool) -> list[float] | None:
    """Each cell's number among the column's words, if those are few. `None` may be one of them."""
    cells = [" ".join(row.cells[at].casefold().split()) for row in rows]
    counts = Counter(cell for cell in cells if cell not in EMPTY or cell == "none")
    words = [word for word in counts if number_in(word, "," in word) is None]
    if not is_asked:
        has_numbers = any(
            any(map(str.isdigit, word[:2])) and not any(map(str.isalpha, word)) for word in counts
        )
        is_a_slip = (
            2 * sum(counts[word] for word in words) < counts.total()
            and min((counts[word] for word in words), default=0) == 1
        )
        if not words or has_numbers or is_a_slip or counts.total() < ROWS_A_CATEGORY * len(counts):
            return None
    numbers = {word: number for number, word in enumerate(sorted(counts))}
    return [numbers.get(cell, nan) for cell in cells] if len(counts) <= MOST_CATEGORIES else None


def read_similarities(argument: str, excluded: Sequence[str], encoding: str = UTF_8) -> Measurements:
    """Its rows may be labelled, in any order. One triangle is enough."""
    with open_sheet(argument, excluded, None, encoding, is_number) as sheet:
        rows = _rows(sheet)
    top, labelled = Place(sheet.source, sheet.header.line), len(rows) == len(sheet.names) - 1
    names = sheet.names[labelled:]
    if len(rows) != len(names):
        raise SynthError(f"a matrix is square, and this has {len(rows)} rows and {len(names)} columns", top)
    if labelled:
        if not _is_labelled_square(sheet, rows):
            raise SynthError("the rows of a matrix have the same names as its columns, and these do not", top)
        rows.sort(key=lambda row: names.index(column_key(row.cells[0])))
    skipped = {sheet.position(name) - labelled for name in excluded}
    kept = [at for at in range(len(names)) if at not in skipped]
    check_count(len(kept), top)
    names, rows = [names[at] for at in kept], [rows[at] for at in kept]
    positions = [sheet.position(name) for name in names]
    commas = has_decimal_commas(rows, positions)
    columns = [_column(sheet, rows, at, commas) or [nan] * len(rows) for at in positions]

    def entry(one: int, other: int) -> float:
        given = [value for value in (columns[one][other], columns[other][one]) if not isnan(value)]
        place, pair = Place(sheet.source, rows[one].line), f"`{names[one]}` with `{names[other]}`"
        if not given:
            raise SynthError(f"there is no number for {pair}", place)
        if one == other and given[0] <= 0:
            raise SynthError(f"{pair} is {given[0]:g}; these should be similarities, not distances", place)
        if abs(given[0] - given[-1]) > ASYMMETRY * abs(columns[one][one] * columns[other][other]) ** 0.5:
            raise SynthError(f"{pair} is {given[0]:g} one way and {given[-1]:g} the other", place)
        return sum(given) / len(given)

    return Measurements(names, [[entry(a, b) for b in range(len(names))] for a in range(len(names))], [])


def _rows(sheet: Sheet) -> list[Row]:
    rows = []
    for row in sheet.rows():
        sheet.check(row)
        if row.cells:
            rows.append(row._replace(text=""))
        if len(rows) * len(sheet.names) > MOST_CELLS:
            raise SynthError(f"this table has more than {MOST_CELLS:,} cells", Place(sheet.source))
    names = sheet.names
    while names and not names[-1] and not any(row.cells[len(names) - 1].strip() for row in rows):
        names.pop()  # a delimiter at the end of each line
    return rows


def _is_labelled_square(sheet: Sheet, rows: Sequence[Row]) -> bool:
    return Counter(column_key(row.cells[0]) for row in rows) == Counter(sheet.names[1:])


def _column(sheet: Sheet, rows: Sequence[Row], at: int, commas: bool) -> list[float] | None:
    """None if it is text. Text among numbers is a slip."""
    read = [number_in(row.cells[at], commas) for row in rows]
    odd = [row for row, number in zip(rows, read, strict=True) if number is None]
    numbers = sum(number is not None and not isnan(number) for number in read)
    with_units = [row for row in odd if re.fullmatch(r"\W{0,2}[0-9][0-9., ']*\W{0,2}", row.cells[at].strip())]
    if odd and (numbers >= len(odd) or len(with_units) == len(odd)):
        cause = f"`{odd[0].cells[at][:40]}` in the column `{sheet.names[at]}` is not a plain number"
        place = Place(sheet.source, odd[0].line)
        raise SynthError(f"{cause}; mend it, or pass --exclude with that column", place)
    return None if odd else [number for number in read if number is not None]


def _why_useless(name: str, values: Sequence[float] | None) -> str | None:
    if values is None:
        return "it is text"
    known = [value for value in values if not isnan(value)]
    if len(set(known)) < 2 or max(known) - min(known) < 1 / LARGEST:
        return "it is constant" if known else "it is empty"
    is_distinct = len(set(known)) == len(known) and all(value.is_integer() for value in known)
    if is_distinct and len(known) >= FEWEST_ROWS and (known == sorted(known) or NAMES_AN_ID.fullmatch(name)):
        return "it looks like an ID or a date"
    return None if name else "it has no name"
