"""YAML 1.2 as Written values. It is built from the parser's events, so no tag can construct anything."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from synth.language.errors import Place, SynthError
from synth.language.syntax import MAX_DIGITS
from synth.language.written import MAX_DEPTH, TOO_DEEP, Written

MAX_VALUES_FROM_ALIASES = 1_000_000
MOST_CHARACTERS = 8 << 20
FLOAT = r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
WORDS = {"true": True, "false": False, "null": None, "~": None}


def read_yaml(text: str, source: str) -> list[Written]:
    """The documents that are not empty."""
    if len(text) > MOST_CHARACTERS:
        cause = (
            f"this YAML is larger than {MOST_CHARACTERS >> 20} MB; write it as JSON, which is read far faster"
        )
        raise SynthError(cause, Place(source))
    try:
        documents = list(_Reader(YAML(typ="safe", pure=True).parse(text), source).documents())
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).split("\n")[0]
        if opened := getattr(error, "context_mark", None):
            cause += f" ({getattr(error, 'context', '')} from line {opened.line + 1})"
        if "'\\t'" in cause:
            cause += "; indent with spaces"
        raise SynthError(f"bad YAML: {cause}", Place(source, mark and mark.line + 1)) from None
    return [document for document in documents if document.value is not None]


class _Reader:
    def __init__(self, stream: Iterator[Any], source: str) -> None:
        self.stream, self.source = stream, source
        self.anchors: dict[str, tuple[Written, int, int]] = {}  # with their sizes and depths
        self.count = self.repeated = self.deepest = 0

    def documents(self) -> Iterator[Written]:
        for event in self.stream:
            if isinstance(event, events.DocumentStartEvent):
                yield self.value(next(self.stream), 0)

    def value(self, event: Any, depth: int) -> Written:
        line, before = event.start_mark.line + 1, self.count
        place = Place(self.source, line)
        own_depth = self.anchors.get(event.anchor, (0,))[-1] if isinstance(event, events.AliasEvent) else 0
        elsewhere, self.deepest = self.deepest, depth + own_depth
        if self.deepest > MAX_DEPTH:
            raise SynthError(TOO_DEEP, place)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise SynthError(f"the alias `*{event.anchor}` has no anchor before it", place)
            written, size, _ = self.anchors[event.anchor]
            self.deepest = max(self.deepest, elsewhere)
            self.count, self.repeated = self.count + size, self.repeated + size
            if self.repeated > MAX_VALUES_FROM_ALIASES:
                raise SynthError(f"aliases expand to more than {MAX_VALUES_FROM_ALIASES:,} values", place)
            return written
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise SynthError(
                f"the YAML tag `{event.tag}` has no meaning here; quote text that starts with `!`", place
            )
        self.count += 1
        if isinstance(event, events.ScalarEvent):
            written = _scalar(event, line)
        elif isinstance(event, events.SequenceStartEvent):
            written = Written(list(self.items(depth)), line)
        else:
            written = Written(self.fields(depth), line)
        if event.anchor:
            self.anchors[event.anchor] = written, self.count - before, self.deepest - depth
        self.deepest = max(self.deepest, elsewhere)
        return written

    def items(self, depth: int) -> Iterator[Written]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield self.value(event, depth + 1)

    def fields(self, depth: int) -> dict[str, Written]:
        fields: dict[str, Written] = {}
        items = self.items(depth)
        for key, value in zip(items, items, strict=True):
            if key.text is None or key.text in fields:
                cause = "a key must be a word" if key.text is None else f"the key `{key.text}` is given twice"
                raise SynthError(cause, Place(self.source, key.line))
            fields[key.text] = value if value.text is not None else value._replace(line=key.line)
        merged = fields.pop("<<").value if "<<" in fields and isinstance(fields["<<"].value, dict) else {}
        return {**merged, **fields}


def _scalar(event: Any, line: int) -> Written:
    text = event.value
    if event.style or event.tag:
        return Written(text, line + (event.style in ("|", ">")), text)
    if not text:
        return Written(None, line)
    if text.lower() in WORDS and text in (text.lower(), text.title(), text.upper()):
        return Written(WORDS[text.lower()], line, text)
    if re.fullmatch(r"[-+]?[0-9]+|0x[0-9a-fA-F]+|0o[0-7]+", text) and len(text) <= MAX_DIGITS:
        return Written(int(text, 0 if text[1:2] in ("x", "o") else 10), line, text)
    if re.fullmatch(FLOAT, text):
        return Written(float(re.sub(r"\.(?=[iInN])", "", text)), line, text)
    return Written(text, line, text)
