"""Telling a task that the user has edited from another task, and which results are out of date."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from synth.base.task import Task
from synth.domains.builtin import USUAL_OPTIONS
from synth.learning.fingerprints import digest, fingerprint
from synth.solving.result import Result

DEFAULT_NAME = re.compile(r"task|stdin(-\d+)?")  # of a task that comes from no file
INPUTS_MARKED = 4


def source_of(task: Task) -> str | None:
    """The task's file, the same however it was spelled: from this folder, if it lies within."""
    if task.place is None or task.place.source.startswith("<"):
        return None
    path, here = Path(os.path.realpath(task.place.source)), Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


class Identity(NamedTuple):
    """What lasts when a task is edited, in digests. Learned files hold these, so they must not change."""

    name: str
    source: str  # empty if it is not known
    version: str  # the task's fingerprint
    inputs: tuple[str, ...]  # of its first examples

    @staticmethod
    def of(task: Task) -> "Identity":
        source = source_of(task)
        return Identity(
            digest(task.name)[:6],
            digest(source)[:6] if source else "",
            fingerprint(task),
            tuple(_inputs(task.sample())[:INPUTS_MARKED]),
        )

    @staticmethod
    def read(text: str) -> "Identity":
        name, source, version, *inputs = (text + ",,").split(",")
        return Identity(name, source, version, tuple(filter(None, inputs)))

    def __str__(self) -> str:
        return ",".join([self.name, self.source, self.version, *self.inputs])

    def lives_on_in(self, task: Task) -> bool:
        """Whether the task is this one, edited or not. A name alone proves nothing, nor does a file."""
        now = Identity.of(task)
        if now.name != self.name or (self.source and now.source and self.source != now.source):
            return False
        if now.version == self.version:
            return True
        is_named = bool(self.source and now.source) or not DEFAULT_NAME.fullmatch(task.name)
        return is_named and not set(self.inputs).isdisjoint(_inputs(task))


def _inputs(task: Task) -> list[str]:
    return [
        fingerprint(replace(task, options=USUAL_OPTIONS, examples=(replace(e, output=0),)))[:6]
        for e in task.examples
    ]


def replaces(new: Result, old: Result) -> bool:
    """Whether it is for a later version of the same task, or has another verdict on its program."""
    assert new.task is not None and old.task is not None
    is_alike = (new.name, new.type, new.output_column) == (old.name, old.type, old.output_column)
    if not is_alike or not _share_an_input(new.task, old.task):
        return False
    if fingerprint(new.task) == fingerprint(old.task):
        is_changed = new.fits and old.fits and new.status != old.status
        return is_changed and Identity.of(old.task).lives_on_in(new.task)
    return _is_nested(new.task, old.task) or Identity.of(old.task).lives_on_in(new.task)


def _share_an_input(task: Task, other: Task) -> bool:
    return not {e.inputs for e in task.examples}.isdisjoint(e.inputs for e in other.examples)


def _is_nested(task: Task, other: Task) -> bool:
    """Whether examples were only added, or only deleted, and nothing says that the files differ."""
    fewer, more = sorted((set(task.examples), set(other.examples)), key=len)
    if not fewer < more:
        return False
    return len({source_of(task), source_of(other)} - {None}) < 2


def current(results: Sequence[Result]) -> list[Result]:
    """Of results from the oldest to the newest, those for each task as it now stands."""
    alike: defaultdict[object, list[Result]] = defaultdict(list)
    for new in results:
        if new.task is None:
            continue
        kept = alike[new.name, new.type]
        kept[:] = [*(old for old in kept if not replaces(new, old)), new]
    return [result for kept in alike.values() for result in kept]
