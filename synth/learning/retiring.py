"""Entries that their tasks have come to refute. They leave the file, unless the user has made them theirs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from synth.base import types
from synth.base.task import Task
from synth.base.terms import Name, Term
from synth.learning.grammar_file import GrammarFile, TaskEntry
from synth.learning.naming import new_name
from synth.learning.rewriter import Rewriter
from synth.learning.versions import DEFAULT_NAME
from synth.search.limits import Limits
from synth.solving.overrun import RanOut, within
from synth.solving.verifier import Verifier


class Standing(NamedTuple):
    """A task as it now stands. A result has lost its tests, and tells only which program failed them."""

    task: Task
    overfit: Term | None = None


def without_refuted(
    file: GrammarFile, evidence: Sequence[Standing], limits: Limits
) -> tuple[GrammarFile, list[str]]:
    """And what to tell the user."""
    notes = []
    for entry, task in reversed(list(_refuted(file, evidence, limits))):
        fails = f"`{entry.name}` fails the present examples or tests of `{task.name}`"
        if _has_its_first_name(entry.name, task) and (rest := file.without(entry)) is not None:
            file = rest
            notes.append(f"{fails}, so it is retired")
        else:
            file = replace(file, shunned=file.shunned | {entry.name})
            notes.append(f"{fails}; it stays because of your edits, but nothing new is built on it")
    return file, notes


def _refuted(
    file: GrammarFile, evidence: Sequence[Standing], limits: Limits
) -> Iterator[tuple[TaskEntry, Task]]:
    entries = file.task_entries()
    if not entries:
        return
    rewriter = Rewriter(grammar := file.grammar())
    for entry in entries:
        verdicts = []
        for task, overfit in evidence:
            if _may_be_for(entry, task) and types.match(grammar.types[entry.name], task.type, {}):
                judging = partial(_is_refuted, entry, task, overfit, rewriter)
                with suppress(RanOut):  # to pass a limit is not to be wrong
                    if (verdict := within(limits, "an entry was checked", task.place, judging)) is not None:
                        verdicts.append((task, verdict))
        if verdicts and all(is_refuted for _, is_refuted in verdicts):
            yield entry, verdicts[0][0]


def _is_refuted(entry: TaskEntry, task: Task, overfit: Term | None, rewriter: Rewriter) -> bool | None:
    """None if the task says nothing of this entry."""
    program, verifier = Name(entry.name), Verifier.plain(task, rewriter.grammar)
    passed = [credit == 1 for credit in verifier.credits(program, (*task.examples, *task.tests))]
    # Examples that contradict each other refute every program.
    if (not entry.owner and 2 * sum(passed) < len(passed)) or verifier.contradiction()[0]:
        return None
    return not all(passed) or (overfit is not None and rewriter.plain(overfit) == rewriter.plain(program))


def _may_be_for(entry: TaskEntry, task: Task) -> bool:
    """With no owner in the ledger there is only a name, so the entry must also pass half the examples."""
    if entry.owner is not None:
        return entry.owner.lives_on_in(task)
    return entry.task_name == task.name and not DEFAULT_NAME.fullmatch(task.name)


def _has_its_first_name(name: str, task: Task) -> bool:
    return re.sub(r"[_\d]+$", "", name) == re.sub(r"[_\d]+$", "", new_name([task.name], ()))
