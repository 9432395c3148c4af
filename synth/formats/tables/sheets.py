"""CSV files, read row by row. Each row keeps its own text, so that one cell can change and no other does."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from itertools import chain, islice
from typing import NamedTuple, TextIO, cast

from synth.base.errors import Place, SynthError, unknown
from synth.base.files import MOST_BYTES, check_size
from synth.formats.sources import source_name
from synth.formats.tables.headers import BYTE_ORDER_MARK, IsNumber, column_key, columns_called, find_header

LINES_BEFORE_THE_HEADER = 30
LONGEST_CELL = 1 << 20
UTF_8 = "UTF-8"
NAME_IT = "name its encoding with --encoding, such as cp1252 or utf-16 for a file from Excel"


class Row(NamedTuple):
    line: int
    text: str  # with its line ending
    cells: list[str]  # none for a blank row, or a repeat of the header


class Sheet:
    def __init__(
        self,
        lines: Iterable[str],
        source: str,
        wanted: Sequence[str],
        encoding: str,
        is_number: IsNumber | None,
    ) -> None:
        self.source, self._lines = source, iter(lines)
        self.encoding = encoding  # in which the text of the rows gives the file's own bytes
        top = list(islice(self._lines, LINES_BEFORE_THE_HEADER))
        self._line, _, self._delimiter, self._is_spaced, _ = find_header(top, wanted, source, is_number)
        self.preamble = "".join(top[: self._line])
        self._lines = chain(top[self._line :], self._lines)
        self._records = self._read()
        self.header = next(self._records)
        self.names = [column_key(cell) for cell in self.header.cells]

    def position(self, name: str) -> int:
        found, place = columns_called(name, self.names), Place(self.source, self.header.line)
        if len(found) > 1:
            raise SynthError(f"two columns are called `{column_key(name)}`; rename one", place)
        if not found:
            raise SynthError(unknown("column", column_key(name), filter(None, self.names)), place)
        return found[0]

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

    def check(self, row: Row) -> None:
        if overflow := self.overflow(row):
            raise SynthError(overflow, Place(self.source, row.line))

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


def _lines(file: TextIO, encoding: str, place: Place) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MOST_BYTES + 1), ""), start=1):
        check_size(len(line), place)
        if "\0" in line:  # UTF-16 is full of them when it is read as anything else
            cause = f"this line has a NUL character; remove it or, if this is not {encoding} text, {NAME_IT}"
            raise SynthError(cause, Place(place.source, number))
        yield line


def _keeping_the_mark(encoding: str, start: bytes) -> str:
    """The form of an encoding that reads a byte-order mark as a character, which is then written back."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        orders = (f"{name}-le", f"{name}-be")
        return next((order for order in orders if start.startswith(BYTE_ORDER_MARK.encode(order))), name)
    return "utf-8" if name == "utf-8-sig" else encoding


@contextmanager
def open_sheet(
    argument: str,
    wanted: Sequence[str],
    source: str | None = None,
    encoding: str = UTF_8,
    is_number: IsNumber | None = None,
) -> Iterator[Sheet]:
    """`is_number` is for a table of numbers, whose header need name no column in particular."""
    place, is_piped = Place(source or source_name(argument)), argument == "-"
    csv.field_size_limit(LONGEST_CELL)
    try:
        with open(0 if is_piped else argument, encoding=encoding, newline="", closefd=not is_piped) as file:
            file.reconfigure(encoding=_keeping_the_mark(encoding, cast(BufferedReader, file.buffer).peek(4)))
            yield Sheet(_lines(file, encoding, place), place.source, wanted, file.encoding, is_number)
    except UnicodeError:
        raise SynthError(f"this is not {encoding} text; {NAME_IT}", place) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise SynthError(f"cannot read it: {error.strerror}", place) from None
