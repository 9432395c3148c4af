"""`synth solve`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from synth.base.errors import SynthError
from synth.cli import options, search_options, table_options
from synth.cli.progress import LiveProgress
from synth.cli.report import exit_code, print_expected, print_result, print_summary
from synth.cli.terminal import note
from synth.formats.saved_results import save_record
from synth.formats.sources import STDIN, read_tasks
from synth.solving.batch import solve_all
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import SMTLIB, GrammarChoice
from synth.solving.result import Result
from synth.solving.strategy import Settings

if TYPE_CHECKING:
    from synth.solving.cluster import Cluster


@options.command(
    "synth solve tasks/ising.yaml",
    "synth solve -e 'Ada Lovelace' 'Lovelace, A.' -e 'Alan Turing' 'Turing, A.'",
    "synth solve tasks/graphs/paper --timeout 30",
    "synth solve tasks/hmm.yaml --json | jq -r .program",
    "synth solve examples/first-name.yaml --top 3",
    "synth solve tasks/ising.yaml --sketch 'foldr unionC null (map ? ?)'",
    "synth solve tasks/cylinder.yaml --neural --verbose",
    "synth solve --csv examples/people.csv --output short",
    "synth solve examples/initials.sl",
    "synth solve examples/majority.yaml --plugin examples/circuits.py",
)
@click.argument("sources", metavar="[TASKS]...", nargs=-1)
@click.option(
    "--example",
    "-e",
    "pairs",
    nargs=2,
    multiple=True,
    metavar="IN OUT",
    help="An example, in place of TASKS. May be repeated.",
)
@options.lines
@options.grammar
@options.plugins
@search_options.search_settings
@search_options.certainty
@search_options.answer_options
@search_options.guidance
@options.verbose
@options.jobs
@search_options.scheduler
@table_options.filling
@click.option(
    "--ask", is_flag=True, help="On a terminal: ask for the output that would settle most, and go on."
)
@options.as_json
@click.option(
    "--in-order", is_flag=True, help="Print results in the order of the tasks, not as each is ready."
)
@click.option(
    "--save/--no-save",
    default=None,
    help="Keep results under ./.synth/.  [default: unless from standard input or -e]",
)
def solve(
    sources: tuple[str, ...],
    pairs: tuple[tuple[str, str], ...],
    lines: str | None,
    grammar: str | None,
    plugins: tuple[str, ...],
    settings: Settings,
    verbose: bool,
    jobs: int,
    cluster: "Cluster | None",
    table: table_options.Table | None,
    ask: bool,
    as_json: bool,
    in_order: bool,
    save: bool | None,
) -> int:
    """Find a program for each task.

    TASKS are YAML, JSON, JSON Lines, .synth or SyGuS .sl files, folders of them, or - for standard input.
    An unsolved task says why, and shows the nearest program and what it gets wrong. An answer that probably
    fits by luck is unsure, and does not count as solved.

    With --csv, the rows whose --output cell is filled are the examples, and every other column is an input.
    """
    if pairs and (sources or table):
        raise click.UsageError("-e takes the place of TASKS and --csv")
    if lines is not None and (table or (lines == "-" and ("-" in sources or ask))):
        raise click.UsageError("--lines cannot go with --csv, or share standard input with TASKS or --ask")
    table_options.check_tasks_or_table(sources or ("-e",) * bool(pairs), table)
    choice = GrammarChoice(Catalog(plugins), grammar)
    if ask:
        from synth.cli.asking import check_can_ask, solve_by_asking

        check_can_ask((table.file,) if table else sources)
    if table is not None:
        from synth.cli.tables import solve_table

        save, settings = table.file != "-" if save is None else save, settings.on_cores(jobs)
        return solve_table(table, choice, settings, as_json=as_json, save=save, verbose=verbose, ask=ask)
    tasks = read_tasks(sources, choice.expected, settings.limits)
    if pairs:
        from synth.formats.pairs import task_of_pairs

        tasks, save = iter([task_of_pairs(pairs, choice.expected)]), bool(save)
    if lines is not None:
        if len(only := list(islice(tasks, 2))) > 1:
            raise click.UsageError("--lines applies the answer to one task, and there are several")
        tasks = iter(only)
    arriving = any(not Path(source).is_file() and not Path(source).is_dir() for source in sources)
    finished: list[Result] = []
    with LiveProgress() as progress:
        try:
            if ask:  # all are read first, since their files may change
                results = (
                    (at, solve_by_asking(t, choice, settings, jobs)) for at, t in enumerate(list(tasks))
                )
            elif cluster:
                results = cluster.solve_all(tasks, choice.settle, settings)
            else:
                results = solve_all(tasks, choice.settle, settings, jobs, progress.update, arriving)
            with closing(results):
                for result in _ready(results, progress, save, in_order):
                    is_aside = lines is not None  # standard output is for the lines
                    print_result(
                        result, as_json and not is_aside, sys.stderr if is_aside else None, settings.top
                    )
                    if verbose:
                        print_expected(result)
                    finished.append(result if is_aside else replace(result, task=None, frontier=()))
                    progress.heading = f"{len(finished):,} done"
        except KeyboardInterrupt:
            progress.clear()
            for update in progress.running.values():
                note(
                    f"{update.name}: interrupted"
                    + (f"; nearest so far: {update.best}" if update.best else "")
                )
            raise
    if len(finished) > 1 and not as_json:
        print_summary(finished)
    code = exit_code(result.status for result in finished)
    if lines is not None and finished[0].fits:
        from synth.cli.lines import run_lines
        from synth.formats.calls import Runnable

        runnable = Runnable.from_result(finished[0], choice.catalog)
        task = finished[0].task if settings.min_confidence else None
        return max(code, run_lines(runnable, lines, as_json, task))
    return code


def _ready(
    results: Iterator[tuple[int, Result]], progress: LiveProgress, save: bool | None, in_order: bool
) -> Iterator[Result]:
    """Save each result, and pass it on when its turn comes."""
    held: dict[int, Result] = {}
    passed_on = 0
    try:
        for index, result in results:
            progress.finish(index)
            from_stdin = (
                result.task is not None
                and result.task.place is not None
                and result.task.place.source == STDIN
            )
            try:
                if save or (save is None and not from_stdin and result.grammar != SMTLIB):
                    save_record(result)
            except SynthError as error:
                save = False
                note(f"warning: results are not being saved: {error}")
            held[index if in_order else passed_on] = result
            while passed_on in held:
                yield held.pop(passed_on)
                passed_on += 1
    except KeyboardInterrupt:
        yield from (held[index] for index in sorted(held))
        raise
