"""A task from pairs of words on the command line."""

import re
from collections.abc import Sequence

from synth.base.errors import Place, SynthError
from synth.base.json_text import read_json
from synth.base.task import Task
from synth.base.written import Written, whole_characters
from synth.formats.tasks import Expecting, task_from

OPTION = "--example"


def task_of_pairs(pairs: Sequence[tuple[str, str]], expecting: Expecting) -> Task:
    inputs, outputs = (
        _column(words, what)
        for words, what in zip(zip(*pairs, strict=True), ("input", "output"), strict=True)
    )
    examples = [
        Written({"input": given, "output": output}) for given, output in zip(inputs, outputs, strict=True)
    ]
    return task_from(Written({"examples": Written(examples)}), None, "task", expecting)


def _column(words: Sequence[str], what: str) -> list[Written]:
    """JSON if every word is, and otherwise text. An output such as 2.50 is text, since it shows a format."""
    values, faults = [], []
    for number, word in enumerate(words, start=1):
        try:
            values.append(read_json(word, Place(OPTION)))
        except SynthError as error:
            faults.append(f"the {what} of example {number} is {error.cause}")
    if (
        faults
        and any(type(written.value) in (dict, list) for written in values)
        and all(w.lstrip()[:1] in ("{", "[") for w in words)
    ):
        raise SynthError(f"{faults[0]}; for text, write each as a JSON string", Place(OPTION))
    shows_a_format = any(word != word.strip() or re.fullmatch(r"-?\d+\.\d*0", word) for word in words)
    if faults or (shows_a_format and what == "output" and all(type(w.value) in (int, float) for w in values)):
        return [Written(whole_characters(word), None, word) for word in words]
    return [written._replace(line=None) for written in values]
