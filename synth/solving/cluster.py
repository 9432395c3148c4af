"""Solving tasks on a Dask cluster. Its workers need synth, and are sent all else."""

from __future__ import annotations

import logging
import pickle
import queue
import threading
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from typing import Any

from synth.language.errors import Place, SynthError
from synth.language.grammar import Grammar
from synth.language.task import Task
from synth.search.executor import READ_AHEAD
from synth.solving.batch import BadTask, error_result
from synth.solving.packing import Packer, unpacked
from synth.solving.result import Result
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings
from synth.version import VERSION

CONNECT_SECONDS = 10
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
        self._place = Place(f"--scheduler {address}")
        try:
            distributed.comm.addressing.resolve_address(
                address
            )  # a Client that fails on this takes long to close
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SynthError(f"cannot reach a Dask scheduler there: {error}", self._place) from None
        threads = self._client.nthreads().values()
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
        # A task's position, name and result or future; then the number of tasks, or why reading them failed.
        news: queue.Queue[tuple[int, str, Any] | int | Exception] = queue.Queue()
        room, pack = threading.Semaphore(self._room), Packer(settings)
        futures = {}  # Dask drops a task that nobody holds

        def submit(index: int, task: Task | BadTask) -> None:
            try:
                if isinstance(task, BadTask):
                    raise task.error
                task, grammar = settle(task)
                settings.check(task, grammar)
                futures[index] = self._client.submit(
                    _work, VERSION, pickle.dumps(task), pack(grammar), pure=False
                )
                futures[index].add_done_callback(lambda future: news.put((index, task.name, future)))
            except SynthError as error:
                news.put((index, task.name, error_result(task.name, str(error))))

        def read() -> None:
            count = 0
            try:
                for count, task in enumerate(tasks, start=1):
                    room.acquire()
                    submit(count - 1, task)
                news.put(count)
            except Exception as error:
                news.put(error)

        threading.Thread(target=read, daemon=True).start()
        done, total = 0, None
        while done != total:
            match news.get():
                case int(count):
                    total = count
                case Exception() as error:
                    raise error
                case index, name, answer:
                    done += 1
                    room.release()
                    futures.pop(index, None)
                    yield index, answer if isinstance(answer, Result) else self._result(answer, name)

    def _result(self, future: Any, name: str) -> Result:
        from distributed import CancelledError, KilledWorker

        try:
            result: Result = future.result()
        except KilledWorker:
            return error_result(
                name, "every worker that tried it died; lower --max-memory, or mend the plug-in"
            )
        except (CancelledError, OSError):
            raise SynthError("the scheduler was lost", self._place) from None
        except (ImportError, SynthError) as error:
            raise SynthError(f"a worker cannot run the task: {error}", self._place) from None
        return result


def _work(version: str, task: bytes, packed: bytes) -> Result:
    from distributed import get_worker

    if version != VERSION:
        raise SynthError(f"it has synth {VERSION}, and this is {version}")
    grammar, settings = unpacked(packed)
    if settings.limits.max_memory is None and (most := get_worker().memory_manager.memory_limit):
        settings = replace(
            settings, limits=replace(settings.limits, max_memory=int(SHARE_OF_A_WORKER * most))
        )
    return solve_task(pickle.loads(task), grammar, settings)
