"""Taking turns at a file that is read, changed and written back."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from synth.base.writing import is_stream

OnWait = Callable[[str], None]  # is told why nothing is happening


@contextmanager
def locked(path: Path, on_wait: OnWait = lambda _: None) -> Iterator[None]:
    """One process or thread at a time. The system frees the lock of one that is killed."""
    lock = None
    with suppress(OSError, RuntimeError):  # writing the file will then say what is wrong with its place
        if not is_stream(path):
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            lock = target.with_name(f".{target.name[:100]}.lock")
    if lock is None:
        yield
        return
    with _holding(lock, lambda: on_wait(f"waiting for another run to finish with {path}")):
        yield


if sys.platform == "win32":

    @contextmanager
    def _holding(lock: Path, waiting: Callable[[], None]) -> Iterator[None]:
        from filelock import FileLock, Timeout

        held = FileLock(lock)
        try:
            held.acquire(blocking=False)
        except Timeout:
            waiting()
            held.acquire()
        try:
            yield
        finally:
            held.release()

else:
    # Not filelock here: it leaves its file behind, and importing it would slow every `solve`.
    import fcntl

    _open: set[int] = set()

    def _close_inherited() -> None:
        """Or a worker that outlived a killed run would keep its lock."""
        while _open:
            os.close(_open.pop())

    os.register_at_fork(after_in_child=_close_inherited)

    @contextmanager
    def _holding(lock: Path, waiting: Callable[[], None]) -> Iterator[None]:
        while (descriptor := _opened(lock)) is not None:
            _open.add(descriptor)
            try:
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    waiting()
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                except OSError:  # a file system without locks
                    pass
                if _is_at(lock, descriptor):  # the last holder removes the file that others wait on
                    try:
                        yield
                    finally:
                        with suppress(OSError):
                            lock.unlink()
                    return
            finally:
                _open.discard(descriptor)
                os.close(descriptor)
        yield

    def _opened(lock: Path) -> int | None:
        """None in a folder that cannot be written to, where no file can be changed either."""
        for mode in (os.O_RDWR, os.O_RDONLY):  # another user's lock may only be readable
            with suppress(OSError):
                return os.open(lock, mode | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        return None

    def _is_at(lock: Path, descriptor: int) -> bool:
        try:
            return os.path.samestat(lock.stat(), os.fstat(descriptor))
        except FileNotFoundError:
            return False
