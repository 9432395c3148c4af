"""Solving many tasks side by side."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.base.task import Task
from synth.language.grammar import Grammar
from synth.search.machine import default_memory, memory_in_use
from synth.solving.overrun import RanOut, within
from synth.solving.result import Result
from synth.solving.solve import NO_ROOM_FOR_OTHERS, Update, solve_task
from synth.solving.strategy import Settings

GLANCE_SECONDS = 0.3  # each task first gets this long, so that quick ones are not kept waiting
GLANCE_AND_CHECK = 1.5  # with all that comes after its search
ROOM_FOR_A_SEARCH = 24 << 20  # rather than give a worker less, run fewer


class BadTask(NamedTuple):
    """A record that could not be read as a task."""

    name: str
    error: SynthError

    def result(self) -> Result:
        status = self.error.stop.value if isinstance(self.error, RanOut) else "error"
        return Result(name=self.name, status=status, message=str(self.error))


def solve_all(
    tasks: Iterable[Task | BadTask],
    settle: Callable[[Task], tuple[Task, Grammar]],
    settings: Settings,
    jobs: int,
    on_update: Callable[[int, Update], None] = lambda index, update: None,
    arriving: bool = False,
) -> Generator[tuple[int, Result]]:
    """Each task's position and result, as soon as it is ready. `arriving` tasks may be slow to come."""
    if not arriving:
        tasks = iter(tasks)
        ahead = list(islice(tasks, jobs))
        settings = settings.on_cores(jobs, len(ahead))
        jobs, tasks = len(ahead), chain(ahead, tasks)
    shared = None
    if jobs > 1:
        spare = (settings.limits.max_memory or default_memory()) - memory_in_use()
        jobs = min(jobs, spare // (memory_in_use() + ROOM_FOR_A_SEARCH))
        if jobs > 1:
            from synth.solving.spawning import for_workers

            limits = replace(settings.limits, max_memory=spare // jobs)
            shared = for_workers(partial(_work, settle, replace(settings, limits=limits)))
    if shared:
        yield from _in_workers(shared, tasks, jobs, on_update)
    else:
        for index, task in enumerate(tasks):
            result = _work(settle, settings, task, False, partial(on_update, index))
            assert result is not None
            yield index, result


def _in_workers(
    work: Callable[..., Result | None],
    tasks: Iterable[Task | BadTask],
    jobs: int,
    on_update: Callable[[int, Update], None],
) -> Generator[tuple[int, Result]]:
    from synth.search.executor import READ_AHEAD, Died, Pool

    def share_of_read_ahead(task: Task | BadTask) -> int:
        """A task that was slow to read is large, and few such can wait in memory."""
        return READ_AHEAD if isinstance(task, Task) and task.seconds_spent else 1

    with Pool(work, jobs) as pool:
        for index, task, result in pool.results(tasks, on_update, share_of_read_ahead):
            yield index, error_result(task.name, result.cause) if isinstance(result, Died) else result


def _work(
    settle: Callable[[Task], tuple[Task, Grammar]],
    settings: Settings,
    task: Task | BadTask,
    hurry: bool,
    report: Callable[[Update], None],
) -> Result | None:
    if isinstance(task, BadTask):
        return task.result()
    try:
        task, grammar = settled(task, settle, settings)
    except SynthError as error:
        return BadTask(task.name, error).result()
    if not hurry or settings.beam or 0 < (settings.limits.timeout or 0) < 10 * GLANCE_SECONDS:
        return solve_task(task, grammar, settings, report)
    limits = replace(settings.limits, timeout=GLANCE_AND_CHECK)
    result = solve_task(
        replace(task, seconds_spent=0), grammar, replace(settings, limits=limits, hurry=GLANCE_SECONDS)
    )
    is_finished = result.status != "timeout" and NO_ROOM_FOR_OTHERS not in result.warnings
    return result if is_finished and result.seconds < GLANCE_AND_CHECK else None


def settled(
    task: Task, settle: Callable[[Task], tuple[Task, Grammar]], settings: Settings
) -> tuple[Task, Grammar]:
    """With its grammar, which suits the settings."""

    def checked() -> tuple[Task, Grammar]:
        settings.check(*(found := settle(task)))
        return found

    return within(settings.limits.less(task.seconds_spent), "its grammar was being read", task.place, checked)


def error_result(name: str, message: str) -> Result:
    return Result(name=name, status="error", message=message)
