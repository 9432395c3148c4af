"""`synth discover`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from synth.base.errors import Place, located
from synth.base.json_text import json_line
from synth.cli import options, table_options
from synth.cli.pictures import picture_format, write_picture
from synth.cli.progress import Interruptible
from synth.cli.redirection import check_not_redirected
from synth.cli.terminal import DONE, INTERRUPTED, note, say, table
from synth.domains.builtin import vocabulary
from synth.domains.graphs.drawing import draw, name_nodes
from synth.domains.graphs.graph import Edge
from synth.domains.graphs.values import GRAPH, Graphs
from synth.formats.calls import Output
from synth.formats.sources import source_name
from synth.formats.tables.headers import column_key
from synth.formats.tables.sheets import UTF_8
from synth.pictures.plates import Panel, Plate
from synth.solving.catalog import Catalog, label
from synth.solving.grammar_choice import GrammarChoice
from synth.systems.discover.data_files import read_samples, read_similarities
from synth.systems.discover.measurements import USUAL_HELD_OUT

if TYPE_CHECKING:
    from synth.systems.discover.ranking import Finding, Ranking

USUAL_SAMPLES = 100
Pairs = Sequence[tuple[str, str]]


@options.command(
    "synth discover examples/sensors.csv",
    "synth discover examples/sensors.csv --keep-order --top 2 --json | jq .name",
)
@click.argument("source", metavar="FILE.csv")
@click.option("--similarity", is_flag=True, help="The file is a similarity or covariance matrix.")
@options.number(
    "--samples",
    f"With --similarity: how many samples the matrix is worth.  [default: {USUAL_SAMPLES}]",
    least=2,
    most=10**9,
)
@click.option("--exclude", metavar="COLUMN", multiple=True, help="Leave this column out. May be repeated.")
@click.option(
    "--missing", metavar="VALUE", multiple=True, help="Take cells such as -999 as empty. May be repeated."
)
@click.option(
    "--categorical",
    metavar="COLUMN",
    multiple=True,
    help="Its numbers stand for categories. May be repeated.",
)
@click.option("--as-is", is_flag=True, help="Keep wild values, trends and derived columns.")
@click.option(
    "--require", nargs=2, metavar="A B", multiple=True, help="Every graph has this edge. May be repeated."
)
@click.option(
    "--forbid", nargs=2, metavar="A B", multiple=True, help="No graph has this edge. May be repeated."
)
@table_options.encoding
@click.option("--keep-order", is_flag=True, help="Give programs the columns in the order that they stand.")
@options.grammar_for(f"Where candidates come from.  [default: {Graphs.grammar}]")
@options.plugins
@options.number("--top", "How many motifs to rank, beside the baselines.", 5, most=12, metavar="K")
@click.option(
    "--held-out",
    type=click.FloatRange(0, 0.5),
    metavar="SHARE",
    help=f"Rows that search does not see, for the held-out likelihood.  [default: {USUAL_HELD_OUT}]",
)
@options.timeout("5m", "For the search; 0 means none.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Chooses the held-out rows.")
@click.option(
    "--picture", type=options.FILE, metavar="FILE", help="Also draw the ranking, as .svg, .png or .html."
)
@options.as_json
def discover(
    source: str,
    similarity: bool,
    samples: int | None,
    exclude: tuple[str, ...],
    missing: tuple[str, ...],
    categorical: tuple[str, ...],
    as_is: bool,
    require: Pairs,
    forbid: Pairs,
    encoding: str | None,
    keep_order: bool,
    grammar: str | None,
    plugins: tuple[str, ...],
    top: int,
    held_out: float | None,
    timeout: float,
    seed: int,
    picture: Path | None,
    as_json: bool,
) -> int:
    """Find the structure of a table of measurements.

    Rows are samples, and columns are variables. The grammar's programs propose graphs, with latent nodes,
    and each is fitted as a Markov random field of numbers or categories. A score is in bits, and lower is
    better. `behind` is the distance from the best score, and 6 bits is a clear lead. `held out` is the mean
    log-likelihood of a row that the search has not seen, and higher is better. `weights` says whether the
    edges share a weight or each has its own.
    """
    from synth.systems.discover import discovery
    from synth.systems.discover.preparing import constraints_for, table_from
    from synth.systems.discover.search import Plan

    if samples is not None and not similarity:
        raise click.UsageError("--samples goes with --similarity; a table's rows are its samples")
    if similarity and held_out is not None:
        raise click.UsageError("a matrix has no rows to hold out; leave --held-out out")
    if similarity and missing:
        raise click.UsageError("--missing is for a table of samples; a matrix needs every pair")
    if similarity and (categorical or as_is):
        raise click.UsageError("--categorical and --as-is are for a table of samples")
    check_not_redirected(source)
    options.check_output(picture, [source])
    format_ = picture and picture_format(picture, None)
    chosen = GrammarChoice(Catalog(plugins), grammar).or_latest(Graphs.grammar)
    require, forbid = ([(column_key(a), column_key(b)) for a, b in pairs] for pairs in (require, forbid))
    if similarity:
        read, samples_table = read_similarities(source, exclude, encoding or UTF_8), None
    else:
        read = read_samples(source, exclude, missing, encoding or UTF_8, categorical)
        kept = [name for pair in (*require, *forbid) for name in pair]
        samples_table = table_from(read, None if as_is else kept, Place(source_name(source)))
    names, notes = (samples_table or read).names, read.notes
    if similarity and samples is None:
        notes.append(f"the matrix is taken to be worth {USUAL_SAMPLES} samples; --samples says otherwise")
    for text in notes:
        note(text)
    with Interruptible() as progress, located(Place(source_name(source))):
        share = USUAL_HELD_OUT if held_out is None else held_out
        asked = Plan(
            chosen,
            keep_order,
            share,
            timeout or None,
            seed,
            progress.go_on,
            constraints_for(names, require, forbid),
        )
        if samples_table is None:
            found = discovery.from_covariance(names, read.rows, samples or USUAL_SAMPLES, asked)
        else:
            found = discovery.from_table(samples_table, asked)
    for text in found.notes:
        note(text)
    shown = found.shown(top)
    verdict, sentence = found.verdict()
    if as_json:
        for rank, finding in enumerate(shown, start=1):
            context = {"grammar": label(chosen), "verdict": verdict if rank == 1 else None}
            say(json_line({"format": 1, "rank": rank} | _record(finding, found.names) | context))
    else:
        _print(shown, found)
    say((sentence, "bold"), stream=sys.stderr if as_json else sys.stdout)
    if picture and format_:
        panels = [
            Panel(f.name, Output(f.graph, tuple(found.names), vocabulary()[GRAPH]), [f"{f.score:,.1f} bits"])
            for f in shown
        ]
        write_picture([Plate(source_name(source), [sentence], panels)], format_, picture)
    return INTERRUPTED if progress.interrupted else DONE


def _edges(edges: Iterable[Edge], finding: Finding, names: Sequence[str]) -> list[list[str]]:
    nodes = name_nodes(finding.graph, names)
    return [[nodes[end].name for end in edge] for edge in edges]


def _record(finding: Finding, names: Sequence[str]) -> dict[str, Any]:
    graph, ends = vocabulary()[GRAPH].to_json(finding.graph, names), _edges(finding.weights, finding, names)
    weights = dict(zip(map(frozenset, ends), finding.weights.values(), strict=True))
    return {
        "name": finding.name,
        "baseline": finding.program is None,
        "program": finding.program,
        "input": finding.input,
        "graph": graph,
        "weights": [[*edge, round(weights[frozenset(edge)], 4)] for edge in graph["edges"]],
        "triples": [[names[at] for at in triple] for triple in finding.triples],
        "extra_edges": _edges(sorted(finding.extra), finding, names),
        "missing_edges": _edges(sorted(finding.missing), finding, names),
        "alike": list(finding.alike),
        "score": round(finding.score, 2),
        "structure_bits": round(finding.structure_bits, 2),
        "weighting": finding.weighting,
        "held_out_log_likelihood": finding.held_out and round(finding.held_out, 4),
    }


def _print(findings: Sequence[Finding], ranking: Ranking) -> None:
    rows = [
        (
            f.name if f.program else (f"{f.name} (baseline)", "dim"),
            f"{f.score:,.1f}",
            f"+{f.score - findings[0].score:,.1f}" if at else "",
            "" if f.held_out is None else f"{f.held_out:.3f}",
            str(len(f.graph.edges)),
            str(f.graph.latent.bit_count() or ""),
            f.weighting if f.graph.edges else "",
        )
        for at, f in enumerate(findings)
    ]
    table(("structure", ">score", ">behind", ">held out", ">edges", ">latent", "weights"), rows)
    best, motif = findings[0], ranking.contender()
    if not best.program and best.name != "full" and (motif is None or motif.graph != best.graph):
        say("")
        say("baseline ", best.name)
        say("graph    ", str(draw(best.graph, ranking.names, False)))
        for triple in best.triples:
            say("three-way ", ", ".join(ranking.names[at] for at in triple))
    if motif and motif.program:
        order = [name for row in motif.input for name in (row if isinstance(row, list) else [row])]
        say("")
        say("program  ", (motif.program.replace("\n", "\n         "), "bold cyan"))
        say("input    ", json_line(motif.input))
        say("graph    ", str(draw(motif.graph, ranking.names, False, order)))
        for label_, edges in (("required ", motif.extra), ("forbidden", motif.missing)):
            if edges:
                say(label_, " ", "; ".join(map(" -- ".join, _edges(sorted(edges), motif, ranking.names))))
