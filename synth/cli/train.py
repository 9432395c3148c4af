"""`synth train`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from synth.base.errors import SynthError, plural
from synth.base.json_text import json_line
from synth.cli import options
from synth.cli.progress import LiveProgress
from synth.cli.terminal import DONE, note, say, table_row
from synth.formats.results import read_results
from synth.language.grammar import Grammar
from synth.language.syntax import parse_type
from synth.solving.catalog import Catalog, label
from synth.solving.result import Result

if TYPE_CHECKING:
    from synth.guide.training import Standing, Trainer

HEADINGS = ("epoch", "bits a program", "with no guide", "own program first")


@options.command(
    "synth train --plugin examples/circuits.py --grammar circuits --samples 300 -o circuits.npz",
    "synth solve examples/majority.yaml --plugin examples/circuits.py --model circuits.npz",
    "synth solve tasks/graphs/paper --json | synth train - -o mine.npz",
)
@click.argument("sources", metavar="[RESULTS]...", nargs=-1)
@options.grammar_for("The grammar to guide.  [default: the results' own]")
@options.model_output
@click.option(
    "--samples",
    type=options.Quantity("count", options.COUNT.units, "5000 or 20k"),
    default="20k",
    show_default=True,
    help="How many programs to draw from the grammar, at most.",
)
@click.option(
    "--type",
    "task_types",
    metavar="TYPE",
    multiple=True,
    help="A type of task to draw. May be repeated.  [default: those that the grammar's entries suggest]",
)
@click.option(
    "--sample-from",
    metavar="NAME|PATH",
    help="Draw from this grammar, which was learned on top of the other, and write its entries out.",
)
@options.number("--epochs", "Passes over them.", 4)
@click.option(
    "--validation",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.05,
    show_default=True,
    metavar="SHARE",
    help="How much to keep aside, to choose the best epoch by.",
)
@options.training_seed
@options.plugins
@options.jobs
@options.as_json
def train(
    sources: tuple[str, ...],
    grammar: str | None,
    output: Path,
    samples: float,
    task_types: tuple[str, ...],
    sample_from: str | None,
    epochs: int,
    validation: float,
    seed: int,
    plugins: tuple[str, ...],
    jobs: int,
    as_json: bool,
) -> int:
    """Train a model for `solve --neural`.

    It learns from programs drawn from the grammar and run on random inputs, and from any RESULTS:
    files written by `synth solve --json`, or the folder .synth/results.

    Each epoch prints the mean length in bits of the programs kept aside, with the model and with no guide.
    Each bit saved about halves a search. The last column is the share of those tasks whose own program the
    model ranks first, among up to 64.
    """
    from synth.guide import syllabus
    from synth.guide.model import KIND
    from synth.guide.training import Trainer, split
    from synth.learning.lessons import lessons_from

    options.check_model_output(output, [*sources, *plugins], KIND)
    catalog, results = Catalog(plugins), list(read_results(sources)) if sources else []
    guided = _grammar_for(results, grammar, catalog)
    lessons = [lesson for lesson in lessons_from(results, guided, catalog) if lesson.solutions]
    if sources and not lessons:
        raise SynthError("none of these results is a solution, so there is nothing in them to learn from")
    source = catalog.exactly(sample_from) if sample_from else guided
    types = syllabus.types_to_draw(guided, [parse_type(text) for text in task_types], lessons, int(samples))

    with LiveProgress() as progress:
        note(f"drawing {plural(int(samples), 'program')}, beside {plural(len(lessons), 'recorded solution')}")
        families = syllabus.sampled(
            guided, source, types, int(samples), seed, jobs, lambda n: progress.show_at_times(f"{n:,} drawn")
        )
        if (drawn := sum(map(len, families))) < int(samples):
            note(f"the grammar has few programs, so {drawn:,} draws are enough")
        families += syllabus.recorded(guided, lessons, drawn, seed)
        if not families:
            raise SynthError("there is nothing to learn from; give RESULTS, or raise --samples")
        trainer = Trainer(guided, *split(families, validation, seed), seed)
        best = _run_epochs(trainer, epochs, output, progress)

    if best.bits >= best.grammar_bits:
        note("warning: the model does no better than the grammar's own weights; raise --samples or --epochs")
    if as_json:
        say(json_line({"format": 1, "output": str(output), "grammar": label(guided), **best._asdict()}))
    else:
        flags = "".join(f" --plugin {plugin}" for plugin in plugins) + f" --model {output}"
        gain = best.grammar_bits - best.bits
        saved = f", which saves {gain:.1f} bits a program" if gain > 0 else ""
        say("wrote ", (str(output), "bold"), f"{saved}; use it with `synth solve TASKS{flags}`")
    return DONE


def _grammar_for(results: Sequence[Result], asked: str | None, catalog: Catalog) -> Grammar:
    if asked is not None:
        return catalog.exactly(asked)
    named = sorted({result.task.grammar for result in results if result.task and result.task.grammar})
    if len(named) != 1:
        several = f" (the results use {' and '.join(named)})" if named else ""
        raise click.UsageError(f"name the grammar with --grammar{several}")
    return catalog.latest(named[0])


def _run_epochs(trainer: Trainer, epochs: int, output: Path, progress: LiveProgress) -> Standing:
    """The model is saved whenever it improves, so Ctrl-C loses only the epoch under way."""
    progress.clear()
    table_row(HEADINGS, HEADINGS, "bold")
    best = None
    for standing, model in trainer.epochs(epochs, lambda done: progress.show_at_times(f"{done:.0%} trained")):
        progress.clear()
        figures = (f"{standing.bits:.2f}", f"{standing.grammar_bits:.2f}", f"{standing.matched:.0%}")
        table_row(HEADINGS, (str(standing.epoch), *figures))
        if best is None or standing.bits < best.bits:
            best = standing
            model.save(output)
    assert best is not None
    return best
