"""`synth show`."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from synth.cli import options
from synth.cli.arguments import read_argument
from synth.cli.terminal import DONE, note
from synth.formats.calls import Runnable
from synth.formats.results import RECORDS, read_results
from synth.formats.sources import source_name
from synth.language.errors import Place, SynthError, located, plural, unknown
from synth.language.files import write_bytes
from synth.solving.catalog import LOCAL_FOLDER, Catalog, is_path

if TYPE_CHECKING:
    from synth.pictures.plates import Plate

FORMATS = ("svg", "png", "html")
MOST_PANELS = 400  # in one SVG or PNG


@click.command(
    epilog=options.examples(
        "synth solve tasks/cylinder.yaml --json > cylinder.json",
        "synth show cylinder.json -o cylinder.svg",
        "synth show cylinder.json --on '[a, b, c, d, e]' > five.svg",
        "synth show graphs -o graphs.png",
        "synth show -o report.html && ls report.html",
    )
)
@click.argument("sources", metavar="[RESULTS|GRAMMAR|CHECKPOINT]...", nargs=-1)
@options.file_output
@click.option(
    "--format", "format_", type=click.Choice(FORMATS), help="[default: by the suffix of -o, or svg]"
)
@options.result_name
@click.option(
    "--on", metavar="ARG", multiple=True, help="Draw a result on this input. Repeat it for each argument."
)
@click.option("--directed", is_flag=True, help="Draw a grammar's samples with arrows.")
@options.plugins
def show(
    sources: tuple[str, ...],
    output: Path | None,
    format_: str | None,
    name: str | None,
    on: tuple[str, ...],
    directed: bool,
    plugins: tuple[str, ...],
) -> int:
    """Draw results, a grammar or a learning run.

    A result is drawn stage by stage, with latent nodes hollow. A grammar is drawn as its entries, each with
    a sample, and with the curves of the run that learned it. With no argument, all that is in ./.synth/ and
    ./grammars/ is drawn.
    """
    if output is None and sys.stdout.isatty():
        raise click.UsageError("name a file with -o, such as picture.svg or report.html")
    format_ = picture_format(output, format_)
    options.check_output(output, [*sources, *plugins])
    here = [*LOCAL_FOLDER.glob("*.synth"), *filter(Path.is_dir, [RECORDS])]
    if not sources and not here:
        raise SynthError("there is nothing here to show; solve some tasks first, or name a result or grammar")
    catalog = Catalog(plugins)
    plates = [
        p
        for source in sources or sorted(map(str, here))
        for p in _plates(source, catalog, name, on, directed)
    ]
    write_picture(plates, format_, output)
    return DONE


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
    if any("Glyph" in str(warning.message) for warning in caught):
        note("warning: the font lacks some letters, which are drawn as boxes; SVG and HTML show them")
    if output is None:
        sys.stdout.buffer.write(data)
    else:
        write_bytes(output, data)
        note(f"wrote {output}")


def _plates(
    source: str, catalog: Catalog, name: str | None, on: tuple[str, ...], directed: bool
) -> Iterator[Plate]:
    from synth.formats.checkpoints import checkpoint_for, is_checkpoint, read_rounds
    from synth.pictures.entries import library_plate
    from synth.pictures.plates import Plate
    from synth.pictures.stages import result_plate

    def run(checkpoint: Path) -> Plate:
        rounds, tasks = read_rounds(checkpoint)
        return Plate("learning", [f"{plural(tasks, 'task')}, from {checkpoint}"], rounds=rounds)

    path = Path(source)
    if path.suffix == ".synth" or not (source == "-" or path.exists() or path.suffix or is_path(source)):
        grammar = catalog.latest(source)
        if grammar.path and (checkpoint := checkpoint_for(Path(grammar.path))).exists():
            yield run(checkpoint)
        yield library_plate(grammar, directed)
    elif is_checkpoint(path):
        yield run(path)
    else:
        results = list(read_results([source]))
        if name is not None and name not in (known := [result.name for result in results]):
            raise SynthError(unknown("task", name, known), Place(source_name(source)))
        for result in sorted(results, key=lambda result: result.name) if path.is_dir() else results:
            if name in (None, result.name):
                with located(Place(source_name(source))):
                    runnable = Runnable.from_result(result, catalog) if result.program else None
                arguments = [read_argument(word, number) for number, word in enumerate(on, start=1)]
                yield result_plate(result, runnable, runnable.example(arguments) if runnable and on else None)
