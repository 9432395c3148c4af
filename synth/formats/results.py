"""Results as JSON."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from typing import Any

from synth.base.errors import Place, SynthError, located, other_format
from synth.base.json_text import to_plain
from synth.base.task import Task
from synth.base.written import Written
from synth.domains.builtin import USUAL_OPTIONS
from synth.formats.sources import read_records
from synth.formats.tasks import task_from, task_to_json
from synth.formats.watching import Record
from synth.learning.versions import source_of
from synth.solving.grammar_choice import Expected
from synth.solving.result import Candidate, Definition, OtherAnswer, Result, Rival

FORMAT = 1
FITTED = "fitted"  # the `kind` of what `synth fit` prints and saves


def result_to_json(result: Result) -> dict[str, Any]:
    record: dict[str, Any] = {"format": FORMAT}
    for field in fields(result):
        record |= result.options if field.name == "options" else {field.name: getattr(result, field.name)}
    return record | {
        "warnings": list(result.warnings),
        "alternatives": [asdict(alternative) for alternative in result.alternatives],
        "rivals": [asdict(rival) for rival in result.rivals],
        "given_up": list(result.given_up),
        "plugins": list(result.plugins),
        "definitions": [asdict(definition) for definition in result.definitions],
        "task": result.task and task_to_json(result.task),
        "source": result.task and source_of(result.task),
        "frontier": [asdict(candidate) for candidate in result.frontier],
    }


def read_results(arguments: Sequence[str]) -> Iterator[Result]:
    return results_in(read_records(arguments, "results"))


def is_fitted(content: object) -> bool:
    """Whether a record is what `synth fit` prints."""
    fields = content.value if isinstance(content, Written) else None
    return isinstance(fields, dict) and "kind" in fields and fields["kind"].value == FITTED


def results_in(records: Iterable[Record]) -> Iterator[Result]:
    for source, _, content in records:
        if isinstance(content, SynthError):
            raise content
        if isinstance(content, Task):
            raise SynthError("this is a task, not a result; solve it with --json first", Place(source))
        with located(Place(source, content.line)):
            yield result_from(content)


def result_from(written: Written) -> Result:
    record = to_plain(written)
    if is_fitted(written):
        raise SynthError("this is from `synth fit`, and only `synth run` takes it")
    if isinstance(record, dict) and {"rank", "baseline"} <= record.keys():
        raise SynthError(
            "this is from `synth discover`; give its `program` and `grammar` to "
            "`synth run --program PROGRAM --grammar GRAMMAR INPUT`"
        )
    if not isinstance(record, dict) or "status" not in record:
        raise SynthError("this is not a result; make one with `synth solve TASK --json > result.json`")
    if record.get("format") != FORMAT:
        raise SynthError(other_format("result", record.get("format"), FORMAT))
    with reading_a_result():
        known = {f.name: record[f.name] for f in fields(Result) if record.get(f.name) is not None}
        for key in _TEXTS & known.keys():
            if not isinstance(known[key], str):
                raise TypeError(f"its `{key}` must be text")
        known |= {key: _CONVERTERS[key](known[key]) for key in _CONVERTERS if key in known}
        known["options"] = {name: bool(record.get(name)) for name in USUAL_OPTIONS}
        if "task" in known:
            known["task"] = task_from(written.value["task"], None, known["name"], lambda _: Expected(None))
            if isinstance(source := record.get("source"), str) and "\0" not in source:
                known["task"] = replace(known["task"], place=Place(source))
        return Result(**known)


@contextmanager
def reading_a_result() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        lacks = "it lacks " * isinstance(error, KeyError)
        raise SynthError(f"this result is damaged: {lacks}{error}") from None


def _each(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    return lambda items: tuple(map(convert, items))


def _values(convert: Callable[[Any], Any]) -> Callable[[Any], dict[str, Any]]:
    return lambda pairs: {name: convert(value) for name, value in dict(pairs).items()}


_TEXTS = {"name", "status", "type", "types", "grammar", "program", "message", "sygus"}
_COUNTS = ("passed", "examples", "tests_passed", "tests", "candidates", "bits_reached", "next_line")
_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_COUNTS, int),
    "bits": float,
    "confidence": float,
    "evidence": dict,
    "question": lambda question: {key: question[key] for key in ("inputs", "outputs", "line", "message")},
    "rivals": _each(lambda rival: Rival(str(rival["program"]), float(rival["odds"]))),
    "seconds": float,
    "warnings": _each(str),
    "plugins": _each(str),
    "given_up": _each(int),
    "primitives": _values(str),
    "raised": _values(int),
    "columns": lambda c: {"inputs": list(map(str, c["inputs"])), "output": str(c["output"])},
    "guide": lambda guide: {
        "model": guide["model"] and str(guide["model"]),
        "odds": _values(float)(guide["odds"]),
    },
    "definitions": _each(lambda d: Definition(str(d["name"]), str(d["type"]), str(d["body"]))),
    "frontier": _each(lambda c: Candidate(str(c["program"]), float(c["bits"]), float(c["likelihood"]))),
    "alternatives": _each(lambda other: OtherAnswer(*(other[field.name] for field in fields(OtherAnswer)))),
}
