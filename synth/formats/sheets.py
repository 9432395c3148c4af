"""CSV files, read row by row. Each row keeps its own text, so that one cell can change and no other does."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import NamedTuple, TextIO

from synth.formats.sources import source_name
from synth.language.errors import Place, SynthError, unknown
from synth.language.files import MOST_BYTES, check_size

DELIMITERS = ",;\t|"
LINES_BEFORE_THE_HEADER = 30
LONGEST_CELL = 1 << 20
BYTE_ORDER_MARK = "\ufeff"


class Row(NamedTuple):
    line: int
    text: str  # with its line ending
    cells: list[str]  # none for a blank row, or a repeat of the header


def column_key(name: str) -> str:
    return unicodedata.normalize("NFC", name.removeprefix(BYTE_ORDER_MARK).strip())


class Sheet:
    """The header is the first line that names the wanted columns. That also settles the delimiter."""

    def __init__(self, lines: Iterable[str], source: str, wanted: Sequence[str]) -> None:
        self.source, self._lines = source, iter(lines)
        top = list(islice(self._lines, LINES_BEFORE_THE_HEADER))
        self._line, self._delimiter = self._find_header(top, [column_key(name) for name in wanted])
        self.preamble = "".join(top[: self._line])
        self._lines = chain(top[self._line :], self._lines)
        first = top[self._line].removeprefix(BYTE_ORDER_MARK)
        self._is_spaced = first.count(self._delimiter) == first.count(f"{self._delimiter} ") > 0
        self._records = self._read()
        self.header = next(self._records)
        self.names = [column_key(cell) for cell in self.header.cells]

    def position(self, name: str) -> int:
        if self.names.count(key := column_key(name)) > 1:
            raise SynthError(
                f"two columns are called `{key}`; rename one", Place(self.source, self.header.line)
            )
        if key not in self.names:
            raise SynthError(
                unknown("column", key, filter(None, self.names)), Place(self.source, self.header.line)
            )
        return self.names.index(key)

    def rows(self) -> Iterator[Row]:
        for row in self._records:
            is_data = "".join(row.cells).strip() and row.cells != self.header.cells
            yield row._replace(cells=row.cells + [""] * (len(self.names) - len(row.cells)) if is_data else [])

    def overflow(self, row: Row) -> str | None:
        """A delimiter in a cell without quotes moves every later cell along."""
        if not "".join(row.cells[len(self.names) :]).strip():
            return None
        return (
            f"this row has {len(row.cells)} cells, and the header has {len(self.names)}; "
            f"put quotes around a cell that has a `{self._delimiter}` in it"
        )

    def with_cell(self, row: Row, position: int, value: str) -> str:
        """The row's text, with one cell changed or added."""
        body = row.text.rstrip("\r\n")
        delimiter, space = re.escape(self._delimiter), " " * self._is_spaced
        quoted = rf'(?:{BYTE_ORDER_MARK}?{" *" * self._is_spaced}"(?:[^"]|"")*+")?'
        cells = re.findall(rf"({quoted}[^{delimiter}]*){delimiter}", body + self._delimiter)
        cells += [""] * (position + 1 - len(cells))
        if re.search(rf'["\r\n{delimiter}]|^\s|\s$', value):
            value = '"' + value.replace('"', '""') + '"'
        cells[position] = space * bool(position) + value
        return self._delimiter.join(cells) + row.text[len(body) :]

    def _find_header(self, top: Sequence[str], wanted: Sequence[str]) -> tuple[int, str]:
        readings = [
            (number, delimiter, [column_key(cell) for cell in cells])
            for number, line in enumerate(top)
            for delimiter in DELIMITERS
            for cells in csv.reader(
                [line.removeprefix(BYTE_ORDER_MARK)[:LONGEST_CELL]],
                delimiter=delimiter,
                skipinitialspace=True,
            )
            if "".join(cells).strip() and not line.removeprefix(BYTE_ORDER_MARK).startswith("sep=")
        ]
        if not readings:
            raise SynthError("this table is empty", Place(self.source))
        fitting = [reading for reading in readings if set(wanted) <= set(reading[2])]
        # A title that happens to be a column's name has fewer cells than the header.
        fitting = [r for r in fitting if len(list(filter(None, r[2]))) > 1] or fitting
        number, delimiter, names = min(
            fitting or readings, key=lambda r: (r[0] if fitting else 0, -len(r[2]), r[0])
        )
        if not fitting:
            missing = next(name for name in wanted if name not in names)
            raise SynthError(unknown("column", missing, filter(None, names)), Place(self.source, number + 1))
        return number, delimiter

    def _read(self) -> Iterator[Row]:
        pending: list[str] = []

        def recorded() -> Iterator[str]:
            for line in self._lines:
                pending.append(line)
                yield line.removeprefix(BYTE_ORDER_MARK) if self._line == 0 else line

        reader = csv.reader(
            recorded(), delimiter=self._delimiter, skipinitialspace=self._is_spaced, strict=True
        )
        try:
            for cells in reader:
                yield Row(self._line + 1, "".join(pending), cells)
                self._line += len(pending)
                pending.clear()
        except csv.Error as error:
            cause = f'bad CSV: {error}; a quoted cell ends with `"`, and a `"` inside it is written twice'
            raise SynthError(cause, Place(self.source, self._line + 1)) from None


def _lines(file: TextIO, place: Place) -> Iterator[str]:
    while line := file.readline(MOST_BYTES + 1):
        check_size(len(line), place)
        yield line


@contextmanager
def open_sheet(argument: str, wanted: Sequence[str], source: str | None = None) -> Iterator[Sheet]:
    place = Place(source or source_name(argument))
    csv.field_size_limit(LONGEST_CELL)
    try:
        with open(
            0 if argument == "-" else argument, encoding="utf-8", newline="", closefd=argument != "-"
        ) as file:
            yield Sheet(_lines(file, place), place.source, wanted)
    except UnicodeDecodeError:
        raise SynthError("this is not UTF-8 text; save it as CSV UTF-8", place) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise SynthError(f"cannot read it: {error.strerror}", place) from None
