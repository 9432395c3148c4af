"""Which of a table's top lines is its header, and which delimiter it has."""

import csv
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from statistics import median_high
from typing import NamedTuple

from synth.base.errors import Place, SynthError, unknown

DELIMITERS = ",;\t|"
BYTE_ORDER_MARK = "\ufeff"

IsNumber = Callable[[str], bool]


class Record(NamedTuple):
    """A row that is not blank, as one delimiter has it. A quoted cell may take it over several lines."""

    start: int
    end: int
    delimiter: str
    is_spaced: bool  # a space follows every delimiter
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(list(filter(None, self.cells)))

    @property
    def width(self) -> int:
        return max(at for at, cell in enumerate(self.cells, start=1) if cell)


def column_key(name: str) -> str:
    """A heading that is wrapped over two lines is typed with a space."""
    return unicodedata.normalize("NFC", " ".join(name.removeprefix(BYTE_ORDER_MARK).split()))


def columns_called(name: str, names: Sequence[str]) -> list[int]:
    """Capitals matter only between columns that differ in nothing else."""
    key = column_key(name)
    alike = [at for at, other in enumerate(names) if other.casefold() == key.casefold()]
    return [at for at in alike if names[at] == key] or alike


def find_header(top: Sequence[str], wanted: Sequence[str], source: str, is_number: IsNumber | None) -> Record:
    """By the columns that it must name or, in a table of numbers, by where those start."""
    tables = [records for delimiter in DELIMITERS if (records := list(_records(top, delimiter)))]
    if not tables:
        raise SynthError("this table is empty", Place(source))
    if is_number is not None:
        counts = [sum(is_number(cell) for record in records for cell in record.cells) for records in tables]
        if max(counts):
            return _above_the_numbers(tables[counts.index(max(counts))], wanted, is_number)
    # A title or a row of metadata may hold a column's name too, but it has fewer cells.
    fitting = [
        (
            record.filled == 1,
            record.width < median_high(len(r.cells) for r in records[at:]),
            record.start,
            -record.width,
            record,
        )
        for records in tables
        for at, record in enumerate(records)
        if _names_all(record, wanted)
    ]
    if fitting:
        return min(fitting, key=lambda ranked: ranked[:-1])[-1]
    widest = min((r for records in tables for r in records), key=lambda r: (-len(r.cells), r.start))
    missing = next(name for name in wanted if not columns_called(name, widest.cells))
    raise SynthError(unknown("column", missing, filter(None, widest.cells)), Place(source, widest.start + 1))


def _records(top: Sequence[str], delimiter: str) -> Iterator[Record]:
    lines = [top[0].removeprefix(BYTE_ORDER_MARK), *top[1:]] if top else []
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    with suppress(csv.Error):  # a cell is too long, which the wrong delimiter can cause
        for cells in reader:
            text, keys = "".join(lines[start : reader.line_num]), list(map(column_key, cells))
            if any(keys) and not text.startswith("sep="):
                is_spaced = text.count(delimiter) == text.count(f"{delimiter} ") > 0
                yield Record(start, reader.line_num, delimiter, is_spaced, keys)
            start = reader.line_num


def _names_all(record: Record, wanted: Sequence[str]) -> bool:
    return all(columns_called(name, record.cells) for name in wanted)


def _above_the_numbers(records: Sequence[Record], wanted: Sequence[str], is_number: IsNumber) -> Record:
    """Titles, metadata and units stand there too, and have fewer different words."""
    counts = [sum(map(is_number, record.cells)) for record in records]
    usual, width = median_high(filter(None, counts)), median_high(record.width for record in records)
    first = next(at for at, count in enumerate(counts) if 2 * count > usual)
    above = [at for at in range(first) if 2 * records[at].filled > width]

    def rank(at: int) -> tuple[int, ...]:
        record = records[at]
        words = {cell for cell in record.cells[1:width] if cell and not is_number(cell)}
        is_prose = record.is_spaced and not records[first].is_spaced
        stands_apart = record.end < records[at + 1].start
        return not _names_all(record, wanted), -len(words), is_prose, stands_apart

    return records[min(above, key=rank, default=first)]  # the names may be numbers, such as years
