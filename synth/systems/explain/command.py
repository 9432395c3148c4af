"""`synth explain`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from synth.base.errors import Place, located, plural, some_of
from synth.base.json_text import json_line
from synth.cli import options
from synth.cli.progress import Interruptible
from synth.cli.redirection import check_not_redirected
from synth.cli.report import exit_code, status_span
from synth.cli.terminal import INTERRUPTED, note, say
from synth.domains.graphs.reading import read_whole_graph
from synth.domains.graphs.values import Graphs
from synth.formats.results import result_to_json
from synth.formats.sources import default_name, read_whole, source_name
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice

if TYPE_CHECKING:
    from synth.systems.explain.explanation import Explanation

MOST_SHOWN = 12  # items of a list


@options.command(
    "synth explain examples/drawn/weather.bif",
    "synth explain examples/drawn/weather.bif --json > weather.json",
)
@click.argument("source", metavar="FILE")
@options.grammar_for(f"Its entries are tried as programs too.  [default: {Graphs.grammar}]")
@options.plugins
@options.timeout("50s", "0 means none.")
@options.as_json
def explain(source: str, grammar: str | None, plugins: tuple[str, ...], timeout: float, as_json: bool) -> int:
    """Find a short program for one graph or model file.

    FILE is DOT, dagitty, GraphML, JSON, the short form, UAI, BIF or XMLBIF, and - is standard input.
    Its nodes may be in any order. The answer is a program, the inputs that rebuild the graph, and any edges
    that are exceptions. `synth run` then builds the model at another size. If nothing is shorter than the
    list of edges, the status is `formless` and the exit code is 1.
    """
    from synth.systems.explain import explanation

    check_not_redirected(source)
    place = source_name(source)
    chosen = GrammarChoice(Catalog(plugins), grammar).or_latest(Graphs.grammar)
    with located(Place(place)):
        drawing = read_whole_graph(read_whole(source), Path(place))
        with Interruptible() as progress:
            found = explanation.explain(default_name(place), drawing, chosen, timeout, progress.go_on)
    for warning in found.result.warnings:
        note(f"warning: {warning}")
    if as_json:
        own = found._asdict()
        say(json_line(result_to_json(own.pop("result")) | own))
    else:
        _print(found, " -> " if drawing.directed else " -- ")
    return INTERRUPTED if progress.interrupted else exit_code([found.result.status])


def _print(found: Explanation, link: str) -> None:
    result = found.result
    say((result.name, "bold"), ": ", status_span(result.status))
    if result.program is None:
        say(f"  {result.message}")
        return
    say("  ", (result.program.replace("\n", "\n  "), "bold cyan"))
    for given in found.inputs or ():
        say(("  input: ", "bold"), _abridged(given))
    for edges, meaning in ((found.extra_edges, "in the file only"), (found.missing_edges, "built only")):
        if edges:
            listed = some_of([link.join(map(str, edge)) for edge in edges], MOST_SHOWN)
            say((f"  {plural(len(edges), 'edge')} {meaning}: ", "bold"), listed)
    say(
        (
            f"  {result.type}, grammar {result.grammar}, {result.bits:.1f} bits in {result.seconds:.2f} s",
            "dim",
        )
    )


def _abridged(given: object) -> str:
    if not isinstance(given, list):
        return str(given["nodes"][0] if isinstance(given, dict) else given)
    most = 3 if given and isinstance(given[0], list) else MOST_SHOWN
    items = given if len(given) <= most else [*given[: most - 1], f"... {len(given):,} in all"]
    return f"[{', '.join(map(_abridged, items))}]"
