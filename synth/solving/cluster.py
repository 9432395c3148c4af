"""Solving tasks on a Dask cluster. Its workers need synth, and are sent all else."""

from __future__ import annotations

import logging
import pickle
import queue
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from synth.base.errors import Place, SynthError
from synth.base.task import Task
from synth.language.grammar import Grammar
from synth.search.executor import READ_AHEAD
from synth.solving.batch import BadTask, error_result, settled
from synth.solving.packing import Packer, unpacked
from synth.solving.result import Result
from synth.solving.solve import Update, solve_task
from synth.solving.strategy import Settings
from synth.version import VERSION

CONNECT_SECONDS = 10
SECONDS_BETWEEN_CHECKS = 0.5
SAME = "install the same synth and packages there"
SHARE_OF_A_WORKER = 0.6  # of its memory limit. Dask pauses a worker at 0.8, and kills it at 0.95


class Cluster:
    def __init__(self, address: str, on_note: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise SynthError(
                "--scheduler needs Dask; `pip install distributed`, or synth's extra `cluster`"
            ) from None
        for chatty in ("distributed", "asyncio", "tornado"):
            logging.getLogger(chatty).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
        self._place = Place(f"--scheduler {address}")
        try:
            distributed.comm.addressing.resolve_address(address)  # a Client that fails here is slow to close
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            threads = self._client.nthreads().values()
        except (OSError, ValueError) as error:
            raise SynthError(f"cannot reach a Dask scheduler there: {error}", self._place) from None
        try:
            self._check_versions()
        except SynthError:
            self.close()
            raise
        self._room = max(READ_AHEAD, 4 * sum(threads))
        if not threads:
            on_note("the scheduler has no workers yet; waiting for some")
        elif max(threads) > 1:
            on_note("warning: tasks on one worker share a core; start workers with --nthreads 1")

    def close(self) -> None:
        self._client.close()

    def solve_all(
        self,
        tasks: Iterable[Task | BadTask],
        settle: Callable[[Task], tuple[Task, Grammar]],
        settings: Settings,
    ) -> Generator[tuple[int, Result]]:
        """Each task's position and result, as soon as it is ready. Dask runs a lost worker's tasks again."""
        # A task's position, name and result or future; or the number of tasks, and why there are no more.
        news: queue.Queue[tuple[int, str, Any] | tuple[int, Exception | None]] = queue.Queue()
        room, pack = threading.Semaphore(self._room), Packer(settings)
        futures = {}  # Dask drops a task that nobody holds

        def submit(index: int, task: Task | BadTask) -> None:
            try:
                if isinstance(task, BadTask):
                    raise task.error
                task, grammar = settled(task, settle, settings)
                futures[index] = self._client.submit(
                    _work, _build(), pickle.dumps(task), pack(grammar), pure=False
                )
                futures[index].add_done_callback(lambda future: news.put((index, task.name, future)))
            except SynthError as error:
                news.put((index, task.name, BadTask(task.name, error).result()))

        def read() -> None:
            count = 0
            try:
                for task in tasks:
                    room.acquire()
                    submit(count, task)
                    count += 1
                news.put((count, None))
            except Exception as error:
                news.put((count, error))

        threading.Thread(target=read, daemon=True).start()
        done, total, failure = 0, None, None
        while done != total:
            try:
                item = news.get(timeout=SECONDS_BETWEEN_CHECKS)
            except queue.Empty:
                if futures and self._client.status == "closed":  # Dask may never answer for them
                    raise self._lost() from None
                continue
            if len(item) == 2:
                total, failure = item
            else:
                index, name, answer = item
                done += 1
                room.release()
                futures.pop(index, None)
                yield index, answer if isinstance(answer, Result) else self._result(answer, name)
        if failure is not None:
            is_lost = self._client.status != "running" and not isinstance(failure, SynthError)
            raise self._lost() if is_lost else failure

    def _result(self, future: Any, name: str) -> Result:
        from distributed import CancelledError, KilledWorker

        try:
            result: Result = future.result()
        except (CancelledError, OSError):
            raise self._lost() from None
        except (ImportError, SynthError) as error:
            raise SynthError(f"a worker cannot run the task: {error}; {SAME}", self._place) from None
        except Exception as error:
            if self._client.status != "running":
                raise self._lost() from None
            self._check_versions()  # of workers that have joined since
            if isinstance(error, RuntimeError) and "deserialization of the task graph" in str(error):
                raise SynthError(f"the scheduler cannot load the task; {SAME}", self._place) from None
            if not isinstance(error, KilledWorker):
                raise
            cause = "every worker that tried it died; lower --max-memory, or mend the plug-in"
            return error_result(name, cause)
        return result

    def _lost(self) -> SynthError:
        return SynthError("the scheduler was lost", self._place)

    def _check_versions(self) -> None:
        try:
            found = self._client.get_versions()
        except OSError:
            raise self._lost() from None
        workers = {f"the worker at {address}": about for address, about in found["workers"].items()}
        for who, about in {"the scheduler": found["scheduler"], **workers}.items():
            python, dask = (str(about["packages"].get(name)) for name in ("python", "distributed"))
            theirs = {"Python": ".".join(python.split(".")[:2]), "Dask": dask}
            for name, ours in _versions().items():
                if theirs[name] != ours:
                    cause = f"{who} has {name} {theirs[name]}, and this is {name} {ours}; {SAME}"
                    raise SynthError(cause, self._place)


@cache
def _versions() -> dict[str, str]:
    from importlib.metadata import version

    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {"Python": python, "Dask": version("distributed")}


def _build() -> str:
    """In words, since a worker of any version puts it in its refusal."""
    return "a build of synth {} for Python {Python} and Dask {Dask}".format(VERSION, **_versions())


class _Abandoned(BaseException):
    """Not an Exception, so that a plug-in cannot swallow it."""


def _work(build: str, task: bytes, packed: bytes) -> Result:
    from distributed import get_worker

    if build != _build():
        raise SynthError(f"it has {_build()}, and this is {build}")
    worker: Any = get_worker()
    ours = worker.state.tasks[worker.get_current_task()]

    def stop_if_abandoned(_: Update) -> None:
        """Dask cannot stop a thread. It only marks the task, once the command that wanted it has gone."""
        if ours.state == "cancelled":
            raise _Abandoned

    grammar, settings = unpacked(packed)
    if settings.limits.max_memory is None and (most := worker.memory_manager.memory_limit):
        limits = replace(settings.limits, max_memory=int(SHARE_OF_A_WORKER * most))
        settings = replace(settings, limits=limits)
    given: Task = pickle.loads(task)
    with suppress(_Abandoned):
        return solve_task(given, grammar, settings, stop_if_abandoned)
    return error_result(given.name, "it was cancelled")
