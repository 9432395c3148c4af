"""Writing a picture, for the commands that draw one."""

import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import click

from synth.base.errors import SynthError
from synth.base.writing import sealed
from synth.cli.terminal import note, save
from synth.pictures.plates import Plate

FORMATS = ("svg", "png", "html")
MOST_PANELS = 400  # in one SVG or PNG


def picture_format(output: Path | None, asked: str | None) -> str:
    format_ = asked or (output.suffix[1:].lower() if output else "svg")
    if format_ not in FORMATS:
        raise click.UsageError("a picture's name ends in .svg, .png or .html")
    if find_spec("matplotlib") is None:
        raise SynthError("pictures need matplotlib; `pip install matplotlib`, or synth's extra `pictures`")
    return format_


def write_picture(plates: list[Plate], format_: str, output: Path | None) -> None:
    from synth.pictures.figures import poster
    from synth.pictures.report import report

    if format_ != "html" and sum(len(plate.panels) + 1 for plate in plates) > MOST_PANELS:
        raise SynthError(
            "this is too much for one picture; write an .html report, or pick a result with --name"
        )
    with warnings.catch_warnings(record=True) as caught:
        data = report(plates) if format_ == "html" else poster(plates, format_)
    data = sealed(data, format_)
    if any("Glyph" in str(warning.message) for warning in caught):
        note("warning: the font lacks some letters, which are drawn as boxes; SVG and HTML show them")
    if output is None:
        sys.stdout.buffer.write(data)
    else:
        save(output, data)
        note(f"wrote {output}")
