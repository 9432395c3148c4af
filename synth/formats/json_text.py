"""JSON as Written values, which know their lines."""

import json
import json.decoder
import json.scanner
import re
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from synth.language.drawing import Drawing
from synth.language.errors import Place, SynthError, located
from synth.language.written import MAX_DEPTH, TOO_DEEP, Written


def read_json_values(text: str, place: Place) -> Iterator[Written]:
    """The values in a text that holds any number of them, one after another."""
    decoder = _Decoder(text, place)
    end = 0
    while start := re.compile(r"[^ \t\r\n]").search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = (
                f"bad JSON at column {error.colno}: {error.msg.removesuffix(' at').removesuffix(' starting')}"
            )
            raise SynthError(
                cause, Place(place.source, decoder.line_at(min(error.pos, len(text.rstrip()))))
            ) from None
        except ValueError as error:  # an integer of thousands of digits
            raise SynthError(f"bad JSON: {str(error).split(';')[0]}", place) from None
        yield _located(value, decoder.line_at(start.start()))


def read_json(text: str, place: Place) -> Written:
    values = list(read_json_values(text, place))
    if len(values) != 1:
        raise SynthError(f"expected one JSON value, and found {len(values)}", place)
    return values[0]


def json_records(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Cut a stream into records, each with its first line, as soon as each is whole.

    A record is one line, unless that line ends by opening a bracket, or the next is indented.
    So a broken line of JSON Lines takes no neighbour with it.
    """
    pieces: list[str] = []
    first = depth = 0
    for number, line in lines:
        if (
            pieces
            and line.startswith('{"')
            and not pieces[0].rstrip().endswith(("{", "["))
            and pieces[0][0] != "["
        ):
            yield first, "".join(pieces)
            pieces = []
        if not pieces:
            if not line.strip():
                continue
            first, depth = number, 0
        pieces.append(line)
        bare = re.sub(r'"(?:[^"\\]|\\.)*+"', "", line)
        depth += bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
        if depth <= 0:
            yield first, "".join(pieces)
            pieces = []
    if pieces:
        yield first, "".join(pieces)


def from_plain(value: Any, depth: int = 0) -> Written:
    if depth > MAX_DEPTH:
        raise SynthError(TOO_DEEP)
    if isinstance(value, dict):
        return Written({str(key): from_plain(item, depth + 1) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return Written([from_plain(item, depth + 1) for item in value])
    if value is None or isinstance(value, bool | int | float | str):
        return _located(value, None)
    if (networkx := sys.modules.get("networkx")) and isinstance(value, networkx.Graph):
        from synth.formats.graphs.networks import from_network

        return Written(from_network(value))
    raise SynthError(f"{value!r:.40} is not a JSON value")


def to_plain(written: Written) -> Any:
    if isinstance(written.value, dict):
        return {key: to_plain(item) for key, item in written.value.items()}
    if isinstance(written.value, list):
        return [to_plain(item) for item in written.value]
    return str(written.value) if isinstance(written.value, Drawing) else written.value


def _located(value: Any, line: int | None) -> Written:
    """A scalar takes the line of the list or object that holds it."""
    if type(value) is int:
        return Written(value, line, str(value))
    if isinstance(value, Written):
        return value if value.line else value._replace(line=line)
    if isinstance(value, str) and not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise SynthError(f"{value!a:.40} holds half of a surrogate pair, which is not a character")
    return Written(value, line, value if value is None or isinstance(value, str) else json.dumps(value))


class _Decoder(json.JSONDecoder):
    """The standard decoder in its Python form, whose hooks are told where each container starts."""

    def __init__(self, text: str, place: Place) -> None:
        super().__init__(parse_float=lambda typed: Written(float(typed), None, typed), object_pairs_hook=list)
        self._place, self._depth = place, 0
        self._breaks = [found.start() for found in re.finditer("\n", text)]
        self.parse_object = lambda at, *rest: self._container(json.decoder.JSONObject, at, rest)  # type: ignore[attr-defined]
        self.parse_array = lambda at, *rest: self._container(json.decoder.JSONArray, at, rest)  # type: ignore[attr-defined]
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def line_at(self, offset: int) -> int:
        return (self._place.line or 1) + bisect_left(self._breaks, offset)

    def _container(self, parse: Any, at: tuple[str, int], rest: tuple[Any, ...]) -> tuple[Written, int]:
        text, offset = at
        line = self.line_at(offset - 1)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise SynthError(TOO_DEEP, Place(self._place.source, line))
        items, end = parse(at, *rest)
        self._depth -= 1
        if text[offset - 1] == "[":
            return Written([_located(item, line) for item in items], line), end
        fields = {key: _located(item, line) for key, item in items}
        if len(fields) < len(items):
            keys = [key for key, _ in items]
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise SynthError(f"the key `{repeated}` is given twice", Place(self._place.source, line))
        return Written(fields, line), end


def one_or_many(written: Written) -> list[Written]:
    return written.value if isinstance(written.value, list) else [written]


def read_json_objects(text: str, place: Place) -> Iterator[Written]:
    """Each value or, for an array, each of its items."""
    with located(place):
        for value in read_json_values(text, place):
            yield from one_or_many(value)


def json_line(value: Any) -> str:
    """Readable, but with nothing in it that some reader would take for the end of a line."""
    return json.dumps(value, ensure_ascii=False).translate(
        {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    )
