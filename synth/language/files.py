"""Reading and writing whole files."""

import os
from functools import cache
from itertools import chain, count
from pathlib import Path

from synth.language.errors import Place, SynthError

MOST_BYTES = 128 << 20  # of a file that is read whole, or of one record of a stream


def check_size(size: int, place: Place) -> None:
    if size > MOST_BYTES:
        raise SynthError(f"this is larger than {MOST_BYTES >> 20} MB, the most that is read at once", place)


def decode(data: bytes, place: Place) -> str:
    check_size(len(data), place)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = (place.line or 1) + data.count(b"\n", 0, error.start)
        raise SynthError("this is not UTF-8 text; save it as UTF-8", Place(place.source, line)) from None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MOST_BYTES + 1), Place(str(path)))
    except OSError as error:
        raise SynthError(f"cannot read it: {error.strerror}", Place(str(path))) from None


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Atomically: a reader sees the old file or the new one, whatever happens."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SynthError(f"cannot write it: {error.strerror}", Place(str(path))) from None


def check_writable(path: Path) -> None:
    """Before long work, whose result would otherwise be lost."""
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise SynthError(f"cannot write it: {folder} is not a folder", Place(str(path)))
    try:
        (probe := folder / f".{os.getpid()}.tmp").touch()
        probe.unlink()
    except OSError as error:
        raise SynthError(f"cannot write it: {error.strerror}", Place(str(path))) from None


def for_unfinished(path: Path) -> Path:
    """Where to write a poor result, so that it replaces no good one."""
    return path.with_suffix(f".partial{path.suffix}") if path.exists() else path


def write_keeping_old(path: Path, text: str, *replaceable: str) -> Path | None:
    """A file in the way with any other text is kept, under the name that is returned."""
    backup = None
    if path.is_file():
        if (old := read_text(path)) not in ("", text, *replaceable):
            endings = chain([".bak"], (f".{number}.bak" for number in count(2)))
            backup = next(free for ending in endings if not (free := Path(f"{path}{ending}")).exists())
            write_text(backup, old)
        if b"\r\n" in path.read_bytes():
            text = text.replace("\n", "\r\n")
    write_text(path, text)
    return backup


@cache
def bundled(folder: str) -> Path:
    """A folder that ships with synth: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder
