"""The Python API. `synth/__init__.py` exports all of it."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from synth.formats import results, sources
from synth.formats.calls import Runnable
from synth.formats.json_text import from_python
from synth.formats.tasks import task_from
from synth.language.errors import SynthError
from synth.language.task import Task
from synth.search.limits import Limits
from synth.solving.batch import BadTask
from synth.solving.catalog import Catalog, GrammarChoice, Plugin
from synth.solving.result import Result
from synth.solving.solve import Settings, solve_task

Path = str | os.PathLike[str]


def read_tasks(*paths: Path, plugins: Iterable[Plugin] = ()) -> list[Task]:
    """The tasks in some files and folders. Raises SynthError at the first bad one."""
    tasks = []
    for task in sources.read_tasks(
        [os.fspath(path) for path in paths], GrammarChoice(Catalog(plugins)).about_graphs
    ):
        if isinstance(task, BadTask):
            raise task.error
        tasks.append(task)
    return tasks


def solve(
    task: Task | Mapping[str, Any],
    *,
    grammar: Path | None = None,
    plugins: Iterable[Plugin] = (),
    timeout: float | None = 10.0,
    budget: int | None = None,
    max_memory: int | None = None,
    seed: int = 0,
) -> Result:
    """Search for a program. A mapping has the keys of a task file. Nothing is saved.

    `timeout` is in seconds, `budget` in candidates, and `max_memory` in bytes for the whole process.
    """
    if any(limit is not None and not limit >= 0 for limit in (timeout, budget, max_memory)) or budget == 0:
        raise SynthError("a limit cannot be negative, and a budget is at least 1")
    choice = GrammarChoice(Catalog(plugins), None if grammar is None else os.fspath(grammar))
    if not isinstance(task, Task):
        task = task_from(
            from_python(dict(task) if isinstance(task, Mapping) else task), None, "task", choice.about_graphs
        )
    return solve_task(*choice.settle(task), Settings(Limits(timeout, budget, max_memory), seed))


def run(result: Result, *arguments: Any, plugins: Iterable[Plugin] = ()) -> Any:
    """Apply a result's program to JSON values. A graph comes back in the long form, as a dict."""
    runnable = Runnable.from_result(result, Catalog(plugins))
    return runnable([from_python(argument) for argument in arguments]).as_json()


def read_results(*paths: Path) -> list[Result]:
    """The results in files written by `synth solve --json` or `result_to_json`."""
    return list(results.read_results([os.fspath(path) for path in paths]))
