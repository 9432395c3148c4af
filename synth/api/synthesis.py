"""Solving, running and learning, from Python."""

import math
import os
import pathlib
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from synth.api.arguments import Path, check_whole, checked_result, grammar_choice, written
from synth.base.errors import SynthError
from synth.base.reader import Reader
from synth.base.task import Task
from synth.base.types import signature
from synth.domains.graphs.formats.names import with_known_tuples, with_nodes_as_given, with_typed_tuples
from synth.domains.graphs.reading import read_drawing
from synth.formats import results, sources
from synth.formats.calls import Runnable
from synth.formats.tasks import task_from
from synth.learning.method import Method
from synth.search.limits import Limits
from synth.solving.batch import BadTask
from synth.solving.catalog import Plugin
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.overrun import RanOut, within
from synth.solving.result import MIN_CONFIDENCE, Result
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

TaskLike = Task | Mapping[str, Any]


def read_tasks(*paths: Path, plugins: Iterable[Plugin] = ()) -> list[Task]:
    """The tasks in some files and folders. Raises SynthError at the first bad one."""
    return sources.read_good_tasks(
        [os.fspath(path) for path in paths], grammar_choice(plugins, None).expected
    )


def solve(
    task: TaskLike,
    *,
    grammar: Path | None = None,
    plugins: Iterable[Plugin] = (),
    timeout: float | None = Limits.timeout,
    budget: int | None = None,
    max_memory: int | None = None,
    seed: int = 0,
    neural: bool = False,
    model: Path | None = None,
    top: int = 1,
    sketch: str | None = None,
    allow_errors: int = 0,
    min_confidence: float = MIN_CONFIDENCE,
    jobs: int = 1,
) -> Result:
    """Search for a program. A mapping has the keys of a task file. Nothing is saved.

    `timeout` is in seconds, `budget` in candidates, and `max_memory` in bytes for the whole process.
    `jobs` is how many cores the search may use.
    """
    choice = grammar_choice(plugins, grammar)
    settings = _settings(timeout, budget, max_memory, seed, neural, model)
    check_whole(1, jobs=jobs, top=top)
    check_whole(0, allow_errors=allow_errors)
    if not isinstance(sketch, str | None):
        raise SynthError("`sketch` is the text of a program")
    if not (isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1):
        raise SynthError("`min_confidence` is a number from 0 to 1")
    settings = replace(settings, top=top, sketch=sketch, allowed_errors=allow_errors).on_cores(jobs)
    settings = replace(settings, min_confidence=min_confidence)
    try:
        problem = within(
            settings.limits, "the task was being read", None, lambda: choice.settle(_task(task, choice))
        )
    except RanOut as error:
        return BadTask(task.name if isinstance(task, Task) else str(task.get("name", "task")), error).result()
    return solve_task(*problem, settings)


def run(result: Result, *arguments: Any, plugins: Iterable[Plugin] = ()) -> Any:
    """Apply a result's program to JSON values. A graph comes back in the long form, as a dict."""
    runnable = Runnable.from_result(checked_result(result), grammar_choice(plugins, None).catalog)
    parameters = signature(runnable.type)[0]
    typed = [*map(with_typed_tuples, arguments, parameters), *arguments[len(parameters) :]]
    with runnable.room():
        return with_nodes_as_given(runnable(written(typed).value).as_json())


def learn(
    tasks: Iterable[TaskLike],
    output: Path,
    *,
    rounds: int = 3,
    grammar: Path | None = None,
    plugins: Iterable[Plugin] = (),
    timeout: float | None = Limits.timeout,
    budget: int | None = None,
    max_memory: int | None = None,
    seed: int = 0,
    neural: bool = False,
    model: Path | None = None,
    jobs: int = 1,
) -> list[Result]:
    """Solve and compress, round after round. Write the grammar to `output`, and return each task's result."""
    from synth.learning import learn as loop
    from synth.learning.learner import learning

    choice = grammar_choice(plugins, grammar)
    settings = _settings(timeout, budget, max_memory, seed, neural, model)
    read = [_task(task, choice) for task in tasks]
    check_whole(1, jobs=jobs)
    if not (read and isinstance(rounds, Real) and rounds >= 1):
        raise SynthError("learning needs at least one task and one round")
    with learning(read, [], choice, pathlib.Path(output), settings, Method(), jobs) as learner:
        for warning in learner.warnings:
            warnings.warn(warning, stacklevel=2)
        first = loop.State(learner.file.text, learner.file.text)
        for state in loop.learn(learner, first, rounds):
            if not state.explored and (moved := learner.save(state.text, state.start)):
                warnings.warn(moved, stacklevel=2)
    return state.results


def read_results(*paths: Path) -> list[Result]:
    """The results in files written by `synth solve --json` or `result_to_json`."""
    return list(results.read_results([os.fspath(path) for path in paths]))


def to_python(result: Result, *, plugins: Iterable[Plugin] = ()) -> str:
    """The text of a module that needs only the standard library, as `synth export` writes it."""
    from synth.export.module import exported

    return exported(checked_result(result), grammar_choice(plugins, None).catalog)


def to_networkx(graph: Mapping[str, Any] | str) -> Any:
    """From a graph as `run` gives it or a task writes it. Each node has the attribute `latent`."""
    from synth.domains.graphs.formats.networks import to_users_network

    return to_users_network(read_drawing(Reader(None), written(graph)))


def from_networkx(network: Any) -> dict[str, Any]:
    """The long form. A node's attribute `latent`, or else a leading `_`, says if it is latent."""
    from synth.domains.graphs.formats.networks import from_network

    return dict(with_nodes_as_given(from_network(network).long_form()))


def _settings(
    timeout: float | None,
    budget: int | None,
    max_memory: int | None,
    seed: int,
    neural: bool,
    model: Path | None,
) -> Settings:
    for limit in (timeout, budget, max_memory):
        if limit is not None and not (isinstance(limit, int | float) and limit >= 0):
            raise SynthError(f"a limit is a number of seconds, candidates or bytes, and {limit!r} is not")
    if budget is not None and budget < 1:
        raise SynthError("a budget is at least 1")
    limits = Limits(timeout, None if budget is None or budget == math.inf else int(budget), max_memory)
    if not isinstance(model, str | os.PathLike | None):
        raise SynthError("`model` is the path of a model file")
    if not neural and model is None:
        return Settings(limits, seed)
    from synth.guide.guide import Ranker

    return Settings(limits, seed, guide=Ranker(None if model is None else pathlib.Path(model)))


def _task(task: TaskLike, choice: GrammarChoice) -> Task:
    if isinstance(task, Task):
        return task
    if not isinstance(task, Mapping):
        raise SynthError(
            f"expected one task, from `read_tasks` or as a dict, and found a {type(task).__name__}"
        )
    return task_from(written(with_known_tuples(dict(task))), None, "task", choice.expected)
