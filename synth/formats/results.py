"""Results as JSON, and the records that `solve` keeps of them."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from synth.formats.json_text import to_python
from synth.formats.sources import Record, read_records
from synth.formats.tasks import task_from, task_to_json
from synth.language.errors import Place, SynthError, located
from synth.language.files import write_text
from synth.language.task import Task
from synth.language.written import Written
from synth.solving.catalog import is_path
from synth.solving.result import Candidate, Definition, OtherAnswer, Result

FORMAT = 1
FITTED = "fitted"  # the `kind` of what `synth fit` prints and saves
RECORDS = Path(".synth", "results")


def result_to_json(result: Result) -> dict[str, Any]:
    record = {"format": FORMAT} | {field.name: getattr(result, field.name) for field in fields(result)}
    return record | {
        "warnings": list(result.warnings),
        "alternatives": [asdict(alternative) for alternative in result.alternatives],
        "given_up": list(result.given_up),
        "plugins": list(result.plugins),
        "definitions": [asdict(definition) for definition in result.definitions],
        "task": result.task and task_to_json(result.task),
        "frontier": [asdict(candidate) for candidate in result.frontier],
    }


def json_line(value: Any) -> str:
    """Readable, but with nothing in it that some reader would take for the end of a line."""
    return json.dumps(value, ensure_ascii=False).translate(
        {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    )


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
    record = to_python(written)
    if is_fitted(written):
        raise SynthError("this is from `synth fit`, and only `synth run` takes it")
    if not isinstance(record, dict) or "status" not in record:
        raise SynthError("this is not a result; make one with `synth solve TASK --json > result.json`")
    if record.get("format") != FORMAT:
        raise SynthError(
            f"this result has format {record.get('format')}, and this synth reads format {FORMAT}"
        )
    try:
        known = {
            field.name: record[field.name] for field in fields(Result) if record.get(field.name) is not None
        }
        texts = [known.get(key, "") for key in ("name", "status", "type", "grammar", "program")]
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("its name, status, type, grammar and program must be text")
        known["warnings"], known["plugins"] = (
            tuple(map(str, known.get(key, ()))) for key in ("warnings", "plugins")
        )
        if "columns" in known:
            columns = known["columns"]
            known["columns"] = {"inputs": list(map(str, columns["inputs"])), "output": str(columns["output"])}
        if "guide" in known:
            model, odds = str(known["guide"]["model"]), dict(known["guide"]["odds"])
            known["guide"] = {"model": model, "odds": {name: float(n) for name, n in odds.items()}}
        known["primitives"] = {
            name: str(domain) for name, domain in dict(known.get("primitives", {})).items()
        }
        known["definitions"] = tuple(
            Definition(*(str(d[key]) for key in ("name", "type", "body")))
            for d in known.get("definitions", ())
        )
        known["frontier"] = tuple(
            Candidate(str(c["program"]), float(c["bits"]), float(c["likelihood"]))
            for c in known.get("frontier", ())
        )
        known["alternatives"] = tuple(
            OtherAnswer(*(other[field.name] for field in fields(OtherAnswer)))
            for other in known.get("alternatives", ())
        )
        known["given_up"] = tuple(map(int, known.get("given_up", ())))
        if "task" in known:
            known["task"] = task_from(written.value["task"], None, known["name"], lambda _: False)
        return Result(**known)
    except (KeyError, TypeError, ValueError) as error:
        raise SynthError(
            f"this result is damaged: {'it lacks ' * isinstance(error, KeyError)}{error}"
        ) from None


def save_record(result: Result) -> None:
    """One file a task, so that runs side by side lose nothing. A miss never replaces a solution."""
    if result.task is None:
        return
    grammar = result.task.grammar or ""
    grammar = os.path.relpath(os.path.realpath(grammar)) if is_path(grammar) else grammar
    # The examples may be only a sample, so their number is part of the key.
    content = task_to_json(result.task) | {"name": result.examples, "grammar": grammar}
    path = RECORDS / f"{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]}.json"
    if result.fits or not _holds_solution(path):
        write_text(path, json_line(result_to_json(result)) + "\n")


def _holds_solution(path: Path) -> bool:
    try:
        return any(result.fits for result in read_results([str(path)]))
    except SynthError:
        return False
