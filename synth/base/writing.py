"""Writing files. Every one goes through `writing`, which minds whose it is, its mode and its kind."""

import filecmp
import hashlib
import os
import re
import stat
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from synth.base.errors import Place, SynthError
from synth.base.files import MOST_BYTES

STATE_FOLDER = Path(".synth")
SEAL = b"synth-seal:"
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_SEALED = re.compile(SEAL + rb"([0-9a-f]{16})(?:\n| -->\n|.{4}" + PNG_END + rb")\Z", re.DOTALL)

# Whether the file that is in the way can go. If not, it is kept under another name.
IsSpare = Callable[[Path], bool]


def sealed(data: bytes, format_: str) -> bytes:
    """With a digest in a closing comment, by which synth knows a file of its own that nobody has edited."""
    if format_ == "png":
        chunk = b"tEXtComment\0" + SEAL
        data = data.removesuffix(PNG_END) + struct.pack(">I", len(chunk) + 12) + chunk
        digest = _digest(data)
        return data + digest + struct.pack(">I", zlib.crc32(chunk + digest)) + PNG_END
    opening, closing = (b"# ", b"\n") if format_ == "python" else (b"<!-- ", b" -->\n")
    data += opening + SEAL
    return data + _digest(data) + closing


def is_sealed(path: Path) -> bool:
    data = path.read_bytes() if path.stat().st_size <= MOST_BYTES else b""
    seal = _SEALED.search(data, max(0, len(data) - 64))
    return seal is not None and seal[1] == _digest(data[: seal.start(1)])


def always(_: Path) -> bool:
    return True


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest()[:16].encode()


@dataclass
class Writing:
    file: BinaryIO
    backup: Path | None = None  # once it is over: where the file that was in the way is kept


@contextmanager
def writing(path: Path, is_spare: IsSpare = is_sealed, private: bool = False) -> Iterator[Writing]:
    """A file changes only once all is written, and keeps its mode, owner and links. A pipe stays a pipe."""
    try:
        if is_stream(path):
            with _open_stream(path) as stream:
                yield Writing(stream)
            return
        target = path.resolve()
        _check_permission(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft(target, private) as (draft, file):
            yield (job := Writing(file))
            file.flush()
            os.fsync(file.fileno())
            file.close()
            if target.exists() and _would_lose(target, draft, is_spare):
                job.backup = _backed_up(path)
            _commit(draft, target)
    except BrokenPipeError:
        if _standard_descriptor(path) == 1:
            raise
        raise SynthError("cannot write it: its reader has gone", Place(str(path))) from None
    except OSError as error:
        raise SynthError(f"cannot write it: {error.strerror}", Place(str(path))) from None


def write(path: Path, data: str | bytes, is_spare: IsSpare = is_sealed, private: bool = False) -> Path | None:
    """Returns where the file that was in the way is kept, if it had to be."""
    with writing(path, is_spare, private) as job:
        job.file.write(data.encode() if isinstance(data, str) else data)
    return job.backup


def write_state(path: Path, text: str) -> None:
    """A file under `.synth/`. It holds the user's examples, so it is private and git does not see it."""
    if not (ignoring := STATE_FOLDER / ".gitignore").exists():
        write(ignoring, "*\n", always)
    write(path, text, always, private=True)


def kept_as(path: Path, backup: Path) -> str:
    return f"what was in {path} is now in {backup}"


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or one of our own standard streams, which is written to as it is."""
    return _standard_descriptor(path) is not None or (path.exists() and not path.is_file())


def check_writable(path: Path) -> None:
    """Before long work, whose result would otherwise be lost."""
    try:
        if is_stream(path):
            return
        _check_permission(target := path.resolve())
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir():
            raise SynthError(f"cannot write it: {folder} is not a folder", Place(str(path)))
        with _draft(folder / target.name, private=True):
            pass
    except OSError as error:
        raise SynthError(f"cannot write it: {error.strerror}", Place(str(path))) from None


def for_unfinished(path: Path) -> Path:
    """Where to write a poor result, so that it replaces no good one."""
    return path.with_suffix(f".partial{path.suffix}") if path.is_file() else path


def _standard_descriptor(path: Path) -> int | None:
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _open_stream(path: Path) -> BinaryIO:
    """Opening /dev/stdout anew would empty a file that the shell has opened to append to."""
    descriptor = _standard_descriptor(path)
    return path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


def _check_permission(target: Path) -> None:
    """Renaming would get round a file's own protection."""
    if target.exists():
        os.close(os.open(target, os.O_WRONLY))


@contextmanager
def _draft(target: Path, private: bool) -> Iterator[tuple[Path, BinaryIO]]:
    """Beside the target, and at no moment open to anyone to whom the target is not."""
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private or target.exists() else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists() and not private:
                _copy_access(target, draft)
            yield draft, file
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(source: Path, target: Path) -> None:
    import shutil

    if hasattr(os, "chown"):
        with suppress(PermissionError):  # `_commit` then writes in place
            os.chown(target, source.stat().st_uid, source.stat().st_gid)
    shutil.copystat(source, target)
    os.utime(target)
    if target.stat().st_gid != source.stat().st_gid:
        target.chmod(stat.S_IMODE(source.stat().st_mode) & 0o700)


def _would_lose(target: Path, draft: Path, is_spare: IsSpare) -> bool:
    filecmp.clear_cache()
    return bool(target.stat().st_size) and not is_spare(target) and not filecmp.cmp(target, draft, False)


def _backed_up(path: Path) -> Path:
    import shutil

    endings = chain([".bak"], (f".{number}.bak" for number in count(2)))
    backup = next(free for ending in endings if not os.path.lexists(free := Path(f"{path}{ending}")))
    with _draft(backup, private=True) as (draft, file), path.open("rb") as old:
        shutil.copyfileobj(old, file)
        file.close()
        _copy_access(path, draft)
        draft.replace(backup)
    return backup


def _commit(draft: Path, target: Path) -> None:
    """By renaming, which is atomic, unless that would split hard links or change the owner."""
    old, new = (target if target.exists() else draft).stat(), draft.stat()
    if old.st_nlink == 1 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid):
        draft.replace(target)
        return
    import shutil

    with draft.open("rb") as source, target.open("r+b") as file:
        if new.st_size and hasattr(os, "posix_fallocate"):  # a full disk must not leave half of each
            os.posix_fallocate(file.fileno(), 0, new.st_size)
        shutil.copyfileobj(source, file)
        file.truncate()
