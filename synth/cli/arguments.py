"""What commands that apply a result are given: the result, and its program's arguments."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from synth.base.errors import Place, SynthError, unknown
from synth.base.json_text import read_json, to_plain
from synth.base.written import Written, whole_characters
from synth.cli.terminal import DONE, UNSOLVED, note
from synth.formats.results import results_in
from synth.formats.sources import read_records
from synth.formats.watching import Record
from synth.solving.result import Result

Answering = Callable[[Sequence[Written], str], str]  # from arguments, and what to put between lines, to text


def chosen_result(source: str, name: str | None) -> Result:
    return pick_result(read_records([source], "results"), name)


def pick_result(records: Iterable[Record], name: str | None) -> Result:
    results = list(results_in(records))
    return results[_only([result.name for result in results], name)]


def code_for_using(result: str, status: str) -> int:
    """The least exit code of a command that goes on to use a result's program."""
    if status == "solved":
        return DONE
    note(f"{result} has status {status}, not solved, so its program may be wrong")
    return UNSOLVED


def pick_fitted(records: Sequence[Record], name: str | None) -> dict[str, Any]:
    found = [to_plain(record.content) for record in records]  # type: ignore[arg-type]
    chosen: dict[str, Any] = found[_only([str(record.get("name")) for record in found], name)]
    return chosen


def _only(names: Sequence[str], name: str | None) -> int:
    named = [position for position, found in enumerate(names) if name in (None, found)]
    if not named:
        raise SynthError(unknown("task", name or "", names))
    if len(named) > 1:
        listed = ", ".join(names[position] for position in named[:8])
        mend = "pick one with --name" if name is None else "keep only one of that name"
        raise SynthError(f"there are {len(named)} results here ({listed}); {mend}")
    return named[0]


def read_arguments(words: Sequence[str]) -> list[Written]:
    return [_read_argument(word, number) for number, word in enumerate(words, start=1)]


def _read_argument(word: str, number: int) -> Written:
    place = Place(f"argument {number}")
    try:
        return read_json(word, place)
    except SynthError:
        if not word.lstrip().startswith(("[", "{")):
            return Written(whole_characters(word), None, word)
    from synth.base.yaml_text import read_yaml

    return read_yaml(word, place.source)[0]
