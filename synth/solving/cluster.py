"""Solving tasks on a Dask cluster. Its workers need synth, and are sent all else."""

from __future__ import annotations

import logging
import pickle
import queue
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from synth.domains.plugins import MODULE_PREFIX
from synth.language.errors import Place, SynthError
from synth.language.grammar import Grammar
from synth.language.task import Task
from synth.search.executor import READ_AHEAD
from synth.solving.batch import BadTask, error_result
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
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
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
        news: queue.Queue[Callable[[], tuple[int, Result] | int]] = queue.Queue()
        room, pack, futures = threading.Semaphore(self._room), _Packer(settings), {}

        def submit(index: int, task: Task | BadTask) -> None:
            try:
                if isinstance(task, BadTask):
                    raise task.error
                task, grammar = settle(task)
                settings.check(task, grammar)
                futures[index] = self._client.submit(
                    _work, VERSION, pickle.dumps(task), pack(grammar), pure=False
                )
            except SynthError as error:
                refusal = error_result(task.name, str(error))
                news.put(lambda: (index, refusal))
            else:
                futures[index].add_done_callback(
                    lambda _: news.put(lambda: (index, self._result(futures.pop(index), task.name)))
                )

        def read() -> None:
            count = 0
            try:
                for count, task in enumerate(tasks, start=1):
                    room.acquire()
                    submit(count - 1, task)
                news.put(lambda: count)
            except Exception as error:
                news.put(lambda raised=error: _raise(raised))  # type: ignore[misc]

        threading.Thread(target=read, daemon=True).start()
        done, total = 0, None
        while done != total:
            if isinstance(item := news.get()(), int):
                total = item
            else:
                done += 1
                room.release()
                yield item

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


def _raise(error: Exception) -> int:
    raise error


class _Packer:
    """Pickles the settings with a grammar, and any plug-in's code with them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._latest: tuple[Grammar, bytes] | None = None

    def __call__(self, grammar: Grammar) -> bytes:
        import cloudpickle

        if self._latest is None or self._latest[0] is not grammar:
            for module in _plugin_modules():
                cloudpickle.register_pickle_by_value(module)
            try:
                self._latest = grammar, cloudpickle.dumps((grammar, self._settings))
            except (TypeError, pickle.PicklingError) as error:
                raise SynthError(
                    f"a plug-in holds something that cannot be sent to a worker: {error}"
                ) from None
        return self._latest[1]


def _plugin_modules() -> list[Any]:
    """The plug-in files, and the modules that they imported from beside themselves."""
    files = {
        name: Path(str(m.__file__)).resolve()
        for name, m in list(sys.modules.items())
        if vars(m).get("__file__")
    }
    folders = {file.parent for name, file in files.items() if name.startswith(MODULE_PREFIX)}
    return [
        sys.modules[name]
        for name, file in files.items()
        if name not in ("synth", "__main__") and "." not in name
        if (file.parent.parent if file.name == "__init__.py" else file.parent) in folders
    ]


_unpacked = lru_cache(4)(pickle.loads)


def _work(version: str, task: bytes, packed: bytes) -> Result:
    from distributed import get_worker

    if version != VERSION:
        raise SynthError(f"it has synth {VERSION}, and this is {version}")
    grammar, settings = _unpacked(packed)
    if settings.limits.max_memory is None and (most := get_worker().memory_manager.memory_limit):
        settings = replace(
            settings, limits=replace(settings.limits, max_memory=int(SHARE_OF_A_WORKER * most))
        )
    return solve_task(pickle.loads(task), grammar, settings)
