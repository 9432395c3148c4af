"""Worker processes: forked where that is safe, since it is far quicker, and spawned elsewhere."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from synth.base.streams import prepare_streams

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

FORKS = hasattr(os, "fork") and sys.platform != "darwin"
READ_AHEAD = 256
PATIENCE_SECONDS = 0.2  # how long a slow job waits for quick ones that may still be coming

# Gets an item, whether to hurry, and a way to report progress.
# In a hurry it may return None, to be run again later.
Work = Callable[[Any, bool, Callable[[Any], None]], Any]


class Died(NamedTuple):
    cause: str


class WorkerBug(Exception):
    """Work raised. The text is the worker's traceback."""


@dataclass
class _Job:
    index: int
    item: Any
    weight: int  # its share of READ_AHEAD
    hurry: bool = True
    deaths: int = 0


class Pool:
    """Unless it forks, `work` must be picklable."""

    def __init__(self, work: Work, size: int) -> None:
        import multiprocessing

        self._context = multiprocessing.get_context("fork") if FORKS else multiprocessing.get_context("spawn")
        self._work, self._size = work, size
        self._workers: dict[Connection, BaseProcess] = {}
        self._running: dict[Connection, _Job] = {}
        self._fresh: deque[_Job] = deque()
        self._put_off: deque[_Job] = deque()
        self._room = threading.Semaphore(READ_AHEAD - 1)
        self._last_arrival = time.monotonic()
        self._input_ended = False
        self._input_error: BaseException | None = None

    def __enter__(self) -> Pool:
        for _ in range(self._size):
            self._start_worker()
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._workers.values():
            process.kill()
        for process in self._workers.values():
            process.join()

    def results(
        self,
        items: Iterable[Any],
        on_progress: Callable[[int, Any], None],
        weigh: Callable[[Any], int] = lambda _: 1,
    ) -> Iterator[tuple[int, Any, Any]]:
        """Each item's position, the item and its result, in the order that they finish."""
        from multiprocessing.connection import wait

        woken, wake = self._context.Pipe(duplex=False)
        threading.Thread(target=self._read, args=(items, wake, weigh), daemon=True).start()
        while not self._input_ended or self._fresh or self._put_off or self._running:
            self._hand_out()
            listening: list[Any] = wait([woken, *self._running], timeout=PATIENCE_SECONDS)
            for connection in listening:
                if connection is woken:
                    woken.recv_bytes()
                    continue
                job = self._running[connection]
                kind, payload = self._receive(connection)
                if kind == "progress":
                    on_progress(job.index, payload)
                elif kind == "done":
                    del self._running[connection]
                    if payload is None:
                        job.hurry = False
                        self._put_off.append(job)
                    else:
                        yield job.index, job.item, payload
                elif job.deaths > 1:
                    yield job.index, job.item, Died(f"its worker died twice, with exit code {payload}")
        if self._input_error is not None:
            raise self._input_error

    def _read(self, items: Iterable[Any], wake: Connection, weigh: Callable[[Any], int]) -> None:
        try:
            for index, item in enumerate(items):
                self._fresh.append(job := _Job(index, item, weigh(item)))
                self._last_arrival = time.monotonic()
                wake.send_bytes(b"")
                for _ in range(job.weight):
                    self._room.acquire()
        except BaseException as error:  # raised again by the main thread, once the rest is done
            self._input_error = error
        self._input_ended = True
        with suppress(OSError):
            wake.send_bytes(b"")

    def _hand_out(self) -> None:
        from multiprocessing.connection import wait

        for connection in [idle for idle in self._workers if idle not in self._running]:
            if self._fresh:
                job = self._fresh.popleft()
                job.hurry = bool(self._fresh) or not self._input_ended
                self._room.release(job.weight)
            elif self._put_off and (
                self._input_ended or time.monotonic() - self._last_arrival > PATIENCE_SECONDS
            ):
                job = self._put_off.popleft()
            else:
                return
            # An idle worker has nothing to say unless it has died, which is no fault of this job.
            self._give(job, self._replace(connection) if wait([connection], 0) else connection)

    def _give(self, job: _Job, connection: Connection) -> None:
        self._running[connection] = job
        with suppress(OSError):  # a dead worker shows itself when it is read from
            connection.send((job.item, job.hurry))

    def _receive(self, connection: Connection) -> tuple[str, Any]:
        try:
            kind, payload = connection.recv()
        except (EOFError, OSError):
            process, job = self._workers[connection], self._running.pop(connection)
            successor = self._replace(connection)
            job.deaths += 1
            if job.deaths == 1:
                self._give(job, successor)  # whatever killed this worker may be killing the other old ones
            return "died", process.exitcode
        if kind == "bug":
            raise WorkerBug(payload)
        return kind, payload

    def _replace(self, connection: Connection) -> Connection:
        self._workers.pop(connection).join()
        connection.close()
        return self._start_worker()

    def _start_worker(self) -> Connection:
        ours, theirs = self._context.Pipe()
        inherited = [ours, *self._workers] if FORKS else None
        process = self._context.Process(target=_serve, args=(self._work, theirs, inherited), daemon=True)
        with nullcontext() if FORKS else _main_hidden():
            process.start()
        theirs.close()
        self._workers[ours] = process
        return ours


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Or a spawned worker would run the user's script again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(work: Work, connection: Connection, inherited: list[Connection] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it, and kills us
    if inherited is None:
        prepare_streams()
    for other in inherited or ():
        other.close()  # so that the parent's death closes our pipe

    def send(kind: str, payload: Any) -> None:
        try:
            connection.send((kind, payload))
        except OSError:
            os._exit(0)

    def receive() -> Any:
        try:
            return connection.recv()
        except (EOFError, OSError):
            os._exit(0)

    try:
        while True:
            item, hurry = receive()
            send("done", work(item, hurry, lambda progress: send("progress", progress)))
    except Exception:
        send("bug", traceback.format_exc())
