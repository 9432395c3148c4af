"""Finding records in files, folders and standard input. A bad record never hides the ones after it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from synth.base.errors import Place, SynthError
from synth.base.files import check_size, decode
from synth.base.json_text import json_records, one_or_many, read_json_objects
from synth.base.task import Task
from synth.base.written import Written
from synth.domains.builtin import BUILT_IN
from synth.formats.task_blocks import task_blocks
from synth.formats.tasks import Expecting, is_no_task, task_from
from synth.formats.watching import Lines, Record, allowed_for, expect, failed, open_lines, watched, whole
from synth.language.syntax import STATEMENT_WORDS
from synth.search.limits import Limits, Stopped
from synth.solving.batch import BadTask

STDIN = "<stdin>"
TASK_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".synth", ".sl")
SYNTH_START = re.compile(rf"(\s|#.*)*+(format|{'|'.join(STATEMENT_WORDS)}) +[^:\s]")
SYGUS_START = re.compile(r"(\s|;.*)*+\(")
JSON_START = re.compile(r'\s*(\[|\{\s*("|\}|$))')
BYTES_FOR_A_VALUE = 60  # that parsing JSON takes, in a call which cannot be interrupted
KINDS_OF_FILE = {suffix: kind.name for kind in BUILT_IN.readable for suffix in kind.suffixes}
NOT_A_TASK = (
    "this is a {kind}, not a task; write a task whose example names it, "
    "such as `examples: [{{input: [a, b, c], output: {name}}}]`"
)

Line = tuple[int, str]


def read_tasks(
    arguments: Sequence[str], expecting: Expecting, limits: Limits | None = None
) -> Iterator[Task | BadTask]:
    """Paths are checked at once, and tasks are read as they are asked for, each within any limits."""
    records, to_task = read_records(arguments, "tasks"), partial(_task, expecting=expecting)
    return map(to_task, records) if limits is None else watched(records, to_task, limits)


def read_good_tasks(
    arguments: Sequence[str], expecting: Expecting, limits: Limits | None = None
) -> list[Task]:
    """Raises at the first bad one."""
    tasks = []
    for task in read_tasks(arguments, expecting, limits):
        if isinstance(task, BadTask):
            raise task.error
        tasks.append(task)
    return tasks


def read_records(arguments: Sequence[str], what: str) -> Iterator[Record]:
    files = [(argument, _files(argument)) for argument in arguments]
    return chain.from_iterable(_at_least_one(argument, paths, what) for argument, paths in files)


def numbered_lines(argument: str) -> Iterator[tuple[int, bytes]]:
    with open_lines(argument, source_name(argument)) as lines:
        yield from lines


def read_whole(argument: str) -> str:
    """A file or `-`."""
    place, data = Place(source_name(argument)), bytearray()
    for _, line in numbered_lines(argument):
        data += line
        check_size(len(data), place)
    return decode(bytes(data), place)


def source_name(argument: str) -> str:
    return STDIN if argument == "-" else argument


def default_name(source: str) -> str:
    return "stdin" if source == STDIN else Path(source).stem


def _task(record: Record, expecting: Expecting) -> Task | BadTask:
    source, name, content = record
    if isinstance(content, SynthError):
        return BadTask(name, content)
    if isinstance(content, Task):
        return content
    try:
        return task_from(content, source, name, expecting)
    except SynthError as error:
        given = content.value.get("name") if isinstance(content.value, dict) else None
        return BadTask(given.text if given and given.text else name, error)


def _files(argument: str) -> list[str]:
    path = Path(argument)
    if argument != "-" and not path.exists():
        raise SynthError("no such file or folder", Place(argument))
    if argument == "-" or not path.is_dir():
        return [argument]
    visible = (
        file
        for file in path.rglob("*")
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    return [str(file) for file in sorted(visible) if file.suffix.lower() in TASK_SUFFIXES and file.is_file()]


def _at_least_one(argument: str, paths: list[str], what: str) -> Iterator[Record]:
    found = False
    for record in chain.from_iterable(_records(path) for path in paths):
        if paths == [argument] or not is_no_task(record.content):
            found = True
            yield record
    if not found:
        source = source_name(argument)
        hint = "; a `model` block is for `synth fit`" * source.endswith(".synth")
        yield Record(source, Path(source).stem, SynthError(f"there are no {what} here{hint}", Place(source)))


def _records(argument: str) -> Iterator[Record]:
    source, suffix = source_name(argument), Path(argument).suffix.lower()
    stem = default_name(source)
    try:
        if suffix in (".csv", ".tsv"):
            raise SynthError("this is a table; use `synth solve --csv FILE --output COLUMN`", Place(source))
        elif suffix not in TASK_SUFFIXES and (kind := KINDS_OF_FILE.get(suffix)):
            raise SynthError(NOT_A_TASK.format(kind=kind, name=Path(source).name), Place(source))
        elif suffix == ".sl":
            yield _sygus(whole(Path(argument)), source, stem)
        elif suffix in (".yaml", ".yml", ".synth"):
            yield from _named(_document(whole(Path(argument)), source, suffix == ".synth"), source, stem)
        elif suffix == ".json" and not _is_json_lines(text := whole(Path(argument))):
            yield from _named(_json(text, Place(source)), source, stem)
        else:
            with open_lines(argument, source) as lines:
                yield from _stream(lines, stem, suffix in TASK_SUFFIXES)
    except (SynthError, Stopped) as error:
        yield failed(error, stem, Place(source))


def _json(text: str, place: Place) -> list[Written]:
    expect(len(text) + BYTES_FOR_A_VALUE * text.count(","))
    return list(read_json_objects(text, place))


def _sygus(text: str, source: str, stem: str) -> Record:
    from synth.domains.smtlib.problems import read_sygus

    return Record(source, stem, read_sygus(text, source, stem))


def _is_json_lines(text: str) -> bool:
    return len(re.findall(r'^\{".*\}[ \t]*$', text, re.MULTILINE)) > 1 and bool(
        re.match(r'\s*\{".*\}[ \t]*\n', text)
    )


def _named(documents: list[Written], source: str, stem: str) -> Iterator[Record]:
    for number, document in enumerate(documents, start=1):
        yield Record(source, stem if len(documents) == 1 else f"{stem}-{number}", document)


def _document(text: str, source: str, is_synth: bool) -> list[Written]:
    if is_synth:
        return task_blocks(text, source, is_a_file=source != STDIN)
    from synth.base.yaml_text import read_yaml

    return [task for document in read_yaml(text, source) for task in one_or_many(document)]


def _stream(stream: Lines, stem: str, is_json: bool) -> Iterator[Record]:
    """JSON is read record by record. Anything else is read whole."""
    source, opens_as_json = stream.source, JSON_START.match(stream.opening())
    undecoded: list[Record] = []
    begun = size = 0  # the first line and the bytes of the record that is not yet whole

    def decoded() -> Iterator[Line]:
        nonlocal begun, size
        for number, line in stream:
            check_size(size := size + len(line), place := Place(source, number))
            try:
                text = decode(line, place)
            except SynthError as error:
                if number == 1 and not opens_as_json:
                    raise
                undecoded.append(failed(error, f"{stem}-{number}", place))
            else:
                begun = begun or (0 if text.isspace() else number)
                yield number, text

    lines: Iterable[Line] = decoded()
    if not (is_json or opens_as_json):
        text = "\n" * stream.number
        lines = list(lines)
        text += allowed_for("".join(line for _, line in lines))
        if SYGUS_START.match(text):
            yield from undecoded[:1] or [_sygus(text, source, stem)]
            return
        if not re.search(r'^\{"', text, re.MULTILINE):
            yield from undecoded[:1] or _named(
                _document(text, source, bool(SYNTH_START.match(text))), source, stem
            )
            return
    while True:
        try:
            for number, text in json_records(lines):
                begun = size = 0
                name, place = f"{stem}-{number}", Place(source, number)
                try:
                    yield from _named(_json(allowed_for(text), place), source, name)
                except (SynthError, Stopped) as error:
                    yield failed(error, name, place)
            break
        except (SynthError, Stopped) as error:
            # Only after a record of one line is it known where the next begins.
            number = begun or stream.number
            is_last = number < stream.number or isinstance(lines, list) or (number == 1 and not opens_as_json)
            record = failed(error, f"{stem}-{number}", Place(source, number), is_last)
        lines, begun, size = decoded(), 0, 0
        yield record
        if is_last:
            break
    yield from undecoded
