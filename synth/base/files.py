"""Reading whole files."""

from functools import cache
from pathlib import Path

from synth.base.errors import Place, SynthError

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


@cache
def bundled(folder: str) -> Path:
    """A folder that ships with synth: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder
