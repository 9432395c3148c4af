"""Finding records in files, folders and standard input. A bad record never hides the ones after it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from synth.base.errors import Place, SynthError
from synth.base.files import check_size, decode, read_text
from synth.base.json_text import json_records, one_or_many, read_json_objects
from synth.base.task import Task
from synth.base.written import Written
from synth.domains.graphs.formats.files import FOREIGN_SUFFIXES, SUFFIXES
from synth.formats.tasks import Expecting, is_no_task, task_from
from synth.language import statements
from synth.language.syntax import STATEMENT_WORDS, parse_file
from synth.search.limits import Limits, Stopped
from synth.search.watchdog import Watchdog
from synth.solving.batch import BadTask
from synth.solving.overrun import RanOut, reading_watchdog, time_to_charge

STDIN = "<stdin>"
TASK_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".synth", ".sl")
SYNTH_START = re.compile(rf"(\s|#.*)*+(format|{'|'.join(STATEMENT_WORDS)}) +[^:\s]")
SYGUS_START = re.compile(r"(\s|;.*)*+\(")
JSON_START = re.compile(r'\s*(\[|\{\s*("|\}|$))')
READING = "this was being read"
PIECE = 1 << 20
COPIES_OF_A_TEXT, BYTES_FOR_A_VALUE = 3, 60  # that reading takes in calls which cannot be interrupted
NOT_A_TASK = (
    "this is a graph, not a task; write a task whose example names it, "
    "such as `examples: [{{input: [a, b, c], output: {name}}}]`, with the observed nodes as its input"
)

Line = tuple[int, str]


class Record(NamedTuple):
    source: str
    name: str  # unless the content gives one
    content: Written | Task | SynthError


def read_tasks(
    arguments: Sequence[str], expecting: Expecting, limits: Limits | None = None
) -> Iterator[Task | BadTask]:
    """Paths are checked at once, and tasks are read as they are asked for, each within any limits."""
    if limits is None:
        return (_task(record, expecting) for record in read_records(arguments, "tasks"))
    watchdog = reading_watchdog(limits)
    return _watched(read_records(arguments, "tasks", watchdog), expecting, watchdog)


def _watched(records: Iterator[Record], expecting: Expecting, watchdog: Watchdog) -> Iterator[Task | BadTask]:
    while True:
        record = None
        try:
            with watchdog:
                if (record := next(records, None)) is None:
                    return
                task = _task(record, expecting)
        except Stopped as stopped:
            source, name = record[:2] if record else ("the tasks", "task")
            task = _task(Record(source, name, RanOut.of(stopped.reason, READING, Place(source))), expecting)
        yield task if isinstance(task, BadTask) else replace(task, seconds_spent=time_to_charge(watchdog))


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


def read_records(arguments: Sequence[str], what: str, watchdog: Watchdog | None = None) -> Iterator[Record]:
    files = [(argument, _files(argument)) for argument in arguments]
    watchdog = watchdog or Watchdog(Limits(None))
    return chain.from_iterable(_at_least_one(argument, paths, what, watchdog) for argument, paths in files)


def numbered_lines(argument: str, watchdog: Watchdog | None = None) -> Iterator[tuple[int, bytes]]:
    """The lines of a file or of `-`, as they come."""
    watchdog = watchdog or Watchdog(Limits(None))
    try:
        # Not sys.stdin: a thread blocked on it would hold its lock through a fork, and at exit.
        with watchdog.waiting():
            file = open(0 if argument == "-" else argument, "rb", closefd=argument != "-")  # noqa: SIM115
        with file:
            for number in count(1):
                if not (line := _line(file, Place(source_name(argument), number), watchdog)):
                    return
                yield number, line
    except OSError as error:
        raise SynthError(f"cannot read it: {error.strerror}", Place(source_name(argument))) from None


def _line(file: BinaryIO, place: Place, watchdog: Watchdog) -> bytes:
    with watchdog.waiting():
        pieces = [file.readline(PIECE)]
        while len(pieces[-1]) == PIECE and not pieces[-1].endswith(b"\n"):
            pieces.append(file.readline(PIECE))
            check_size(PIECE * (len(pieces) - 1) + len(pieces[-1]), place)
    watchdog.expect(COPIES_OF_A_TEXT * PIECE * (len(pieces) - 1))
    return b"".join(pieces)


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


def _at_least_one(argument: str, paths: list[str], what: str, watchdog: Watchdog) -> Iterator[Record]:
    found = False
    for record in chain.from_iterable(_records(path, watchdog) for path in paths):
        if paths == [argument] or not is_no_task(record.content):
            found = True
            yield record
    if not found:
        source = source_name(argument)
        hint = "; a `model` block is for `synth fit`" * source.endswith(".synth")
        yield Record(source, Path(source).stem, SynthError(f"there are no {what} here{hint}", Place(source)))


def _records(argument: str, watchdog: Watchdog) -> Iterator[Record]:
    source, suffix = source_name(argument), Path(argument).suffix.lower()
    stem = default_name(source)
    try:
        if suffix in (".csv", ".tsv"):
            raise SynthError("this is a table; use `synth solve --csv FILE --output COLUMN`", Place(source))
        elif suffix in (*SUFFIXES, *FOREIGN_SUFFIXES) and suffix not in TASK_SUFFIXES:
            raise SynthError(NOT_A_TASK.format(name=Path(source).name), Place(source))
        elif suffix == ".sl":
            yield _sygus(_whole(argument, watchdog), source, stem)
        elif suffix in (".yaml", ".yml", ".synth"):
            yield from _named(_document(_whole(argument, watchdog), source, suffix == ".synth"), source, stem)
        elif suffix == ".json" and not _is_json_lines(text := _whole(argument, watchdog)):
            yield from _named(_json(text, Place(source), watchdog), source, stem)
        else:
            yield from _stream(argument, stem, suffix in TASK_SUFFIXES, watchdog)
    except SynthError as error:
        yield Record(source, stem, error)
    except Stopped as stopped:
        yield Record(source, stem, RanOut.of(stopped.reason, READING, Place(source)))


def _whole(argument: str, watchdog: Watchdog) -> str:
    check_size(size := Path(argument).stat().st_size, Place(argument))
    watchdog.expect(COPIES_OF_A_TEXT * size)
    with watchdog.waiting() if Path(argument).is_fifo() else nullcontext():
        text = read_text(Path(argument))
    return _allowed_for(text, watchdog)


def _allowed_for(text: str, watchdog: Watchdog) -> str:
    """A text that is read whole may hold many tasks, which is known only roughly until it has been read."""
    watchdog.allow_for(text.count("examples") + text.count("\ntask "))
    return text


def _json(text: str, place: Place, watchdog: Watchdog) -> list[Written]:
    watchdog.expect(len(text) + BYTES_FOR_A_VALUE * text.count(","))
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
        return _task_blocks(text, source)
    from synth.base.yaml_text import read_yaml

    return [task for document in read_yaml(text, source) for task in one_or_many(document)]


def _task_blocks(text: str, source: str) -> list[Written]:
    """A file that builds a grammar is its tasks' grammar. One that only names a grammar means that one."""
    parsed = parse_file(text, source)
    blocks = [statement for statement in parsed if isinstance(statement, statements.TaskBlock)]
    rest = [
        statement
        for statement in parsed
        if not isinstance(statement, statements.TaskBlock | statements.ModelBlock)
    ]
    building = [statement for statement in rest if not isinstance(statement, statements.GrammarName)]
    grammar: str | None
    only = (building or rest or [None])[0]
    if len(building) <= 1 and isinstance(only, statements.Use | statements.GrammarName):
        grammar = only.name
    elif building and source == STDIN:
        raise SynthError(
            "standard input cannot define a grammar; put it in a file", Place(source, building[0].line)
        )
    else:
        grammar = f"./{Path(source).name}" if building else None
    return [
        Written(block.fields | {"grammar": Written(grammar, block.line, grammar)}, block.line)
        for block in blocks
    ]


def _stream(argument: str, stem: str, is_json: bool, watchdog: Watchdog) -> Iterator[Record]:
    """JSON is read record by record. Anything else is read whole."""
    source = source_name(argument)
    undecoded: list[Record] = []
    unanswered = 0  # bytes since the last whole record

    def decoded() -> Iterator[Line]:
        nonlocal unanswered
        for number, line in numbered_lines(argument, watchdog):
            check_size(unanswered := unanswered + len(line), Place(source, number))
            try:
                yield number, decode(line, Place(source, number))
            except SynthError as error:
                if number == 1 and not JSON_START.match(line.decode("latin-1")):
                    raise
                undecoded.append(Record(source, f"{stem}-{number}", error))

    lines: Iterable[Line] = decoded()
    first = next((line for line in lines if line[1].strip()), (1, ""))
    lines = chain([first], lines)
    if not (is_json or JSON_START.match(first[1])):
        lines = list(lines)
        text = "\n" * (first[0] - 1) + _allowed_for("".join(line for _, line in lines), watchdog)
        if SYGUS_START.match(text):
            yield from undecoded[:1] or [_sygus(text, source, stem)]
            return
        if not re.search(r'^\{"', text, re.MULTILINE):
            yield from undecoded[:1] or _named(
                _document(text, source, bool(SYNTH_START.match(text))), source, stem
            )
            return
    for number, text in json_records(lines):
        unanswered = 0
        try:
            documents = _json(_allowed_for(text, watchdog), Place(source, number), watchdog)
            yield from _named(documents, source, f"{stem}-{number}")
        except SynthError as error:
            yield Record(source, f"{stem}-{number}", error)
        except Stopped as stopped:
            yield Record(
                source, f"{stem}-{number}", RanOut.of(stopped.reason, READING, Place(source, number))
            )
    yield from undecoded
