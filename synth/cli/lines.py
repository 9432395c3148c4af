"""Applying a program to each line of a file, as it comes."""

import sys
from collections.abc import Callable
from pathlib import Path

from synth.base import types
from synth.base.errors import Place, SynthError
from synth.base.files import decode
from synth.base.json_text import json_line, read_json
from synth.base.reader import Reader
from synth.base.task import Task
from synth.base.written import Written
from synth.cli.arguments import read_arguments
from synth.cli.redirection import check_not_redirected
from synth.cli.terminal import BAD_INPUT, DONE, UNSOLVED, complain, harmless
from synth.domains.builtin import PLAIN
from synth.formats.calls import ProgramFailed, Runnable
from synth.formats.misreading import Guesses
from synth.formats.sources import numbered_lines, source_name


def each_line(
    file: str, answer: Callable[[str, Place], str | None], failed: Callable[[SynthError], str | None]
) -> int:
    """A line that fails is reported, and the others go on. None prints nothing."""
    check_not_redirected(file)
    code, source, is_shown = DONE, source_name(file), sys.stdout.isatty()
    is_awaited = is_shown or not Path(file).is_file()
    lines = (line for _, data in numbered_lines(file) for line in data.splitlines())  # a lone CR ends one too
    for number, line in enumerate(lines, start=1):
        place = Place(source, number)
        try:
            text = answer(decode(line, place), place)
        except SynthError as error:
            complain(f"{place}: {error.cause}")
            code, text = max(code, UNSOLVED if isinstance(error, ProgramFailed) else BAD_INPUT), failed(error)
        if text is not None:
            sys.stdout.write(f"{harmless(text) if is_shown else text}\n")
        if is_awaited:
            sys.stdout.flush()
    return code


def run_lines(runnable: Runnable, file: str, as_json: bool, task: Task | None) -> int:
    """A line is the input if that is text, and otherwise JSON: an array, if there are several inputs.

    With a task, a line fails if its examples do not settle how its date or number is read.
    """
    guesses = task and Guesses(runnable, task)
    parameters = types.signature(runnable.type)[0]
    is_text = parameters == (PLAIN.type,)
    # A plug-in's value may be written as text, which needs no quotes, as in an argument.
    is_own = any(parameters == (kind.type,) for domain in runnable.grammar.plugins for kind in domain.types)

    def answer(line: str, place: Place) -> str | None:
        if not (is_text or line.strip()):
            return None
        if is_text:
            value = Written(line, None, line)
        elif is_own and not line.lstrip().startswith(("[", "{")):
            (value,) = read_arguments([line])
        else:
            value = read_json(line, place)
        given = [value] if len(parameters) == 1 else Reader(None).items(value, "a JSON array of the inputs")
        try:
            output = runnable.on(call := runnable.example(given))
        except ProgramFailed:
            if line.strip() or as_json:
                raise
            return ""
        if guesses and (guess := guesses.in_call(call, output)):
            raise ProgramFailed(f"{guess}; add such a line as an example")
        if as_json or "\n" in (text := output.render(separator="; ")):
            return json_line(output.as_json())
        return text

    return each_line(file, answer, lambda error: json_line({"error": error.cause}) if as_json else "")
