"""`synth learn`."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import click

from synth.base.errors import SynthError
from synth.base.files import read_text
from synth.base.json_text import json_line
from synth.cli import options, search_options
from synth.cli.progress import LiveProgress
from synth.cli.report import exit_code, how_to_use, print_expected, print_result, print_summary
from synth.cli.terminal import note, say, table_row
from synth.formats.checkpoints import checkpoint_for, read_checkpoint, run_of, save_checkpoint
from synth.formats.results import result_to_json
from synth.formats.sources import read_good_tasks
from synth.learning import learn as loop
from synth.learning.learn import Round, State
from synth.learning.learner import Learner, learning
from synth.learning.method import Method
from synth.solving.catalog import Catalog
from synth.solving.cluster import Cluster
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.strategy import Settings

TERMINATED = 128 + signal.SIGTERM
HEADINGS = ("round", "fit examples", "solved", "new entries", "seconds")
HELD_OUT_HEADINGS = ("held-out solved", "their candidates")
CHECKPOINT_SECONDS = 1.0  # the least time between checkpoints within a round


@options.command(
    "synth learn tasks/hmm.yaml tasks/ising.yaml --rounds 2 -o mine.synth",
    "synth solve tasks/cylinder.yaml --grammar mine.synth",
    "synth learn tasks/graphs/paper --test tasks/graphs/textbook --timeout 3",
    "synth learn tasks/graphs/paper --grammar paper --search beam --frontier-size 1000",
)
@click.argument("sources", metavar="TASKS...", nargs=-1, required=True)
@options.number("--rounds", "How many in all.", 3)
@options.grammar_for("Start from exactly this grammar.  [default: the tasks' own]")
@options.output
@click.option(
    "--test",
    "held_out",
    metavar="TASKS",
    multiple=True,
    help="Score these after each round, and never learn from them. May be repeated.",
)
@click.option("--resume", is_flag=True, help="Go on from the last checkpoint of the same command.")
@options.plugins
@search_options.search_settings
@search_options.certainty
@search_options.guidance
@options.verbose
@search_options.compression_method
@options.jobs
@search_options.scheduler
@options.as_json
def learn(
    sources: tuple[str, ...],
    rounds: int,
    grammar: str | None,
    output: Path | None,
    held_out: tuple[str, ...],
    resume: bool,
    plugins: tuple[str, ...],
    settings: Settings,
    verbose: bool,
    method: Method,
    jobs: int,
    cluster: Cluster | None,
    as_json: bool,
) -> int:
    """Solve, compress and repeat, so that easy tasks make hard ones easy.

    The grammar is written after each round, and a checkpoint is kept under ./.synth/.
    At the end each task's result is printed. Search never sees a task's tests, but a program that
    fails them gets no entry.
    """
    choice = GrammarChoice(Catalog(plugins), grammar)
    untimed = replace(settings.limits, timeout=None)
    tasks, tests = (read_good_tasks(given, choice.expected, untimed) for given in (sources, held_out))
    try:
        with (
            _ending_on_sigterm(),
            learning(tasks, tests, choice, output, settings, method, jobs, note) as learner,
        ):
            learner.cluster = cluster
            # A .synth file may hold both the tasks and their grammar, which then grows in place.
            if output and output.is_file() and read_text(output) != learner.found:
                options.check_output(output, {task.place.source for task in (*tasks, *tests) if task.place})
            keeper = _Keeper(learner, resume)
            try:
                _run_rounds(learner, keeper, rounds)
            except (KeyboardInterrupt, SynthError, OSError) as error:
                keeper.checkpoint()
                _print_results(keeper.state, as_json, verbose, summary=False)
                if keeper.can_resume:
                    ended = "interrupted" if isinstance(error, KeyboardInterrupt) else "stopped"
                    note(f"{ended}; run the same command with --resume to go on")
                raise
    except _Terminated:
        return TERMINATED
    state = keeper.state
    _print_results(state, as_json, verbose)
    path, reference = learner.file.path, learner.tasks[0].grammar or ""
    say(f"the grammar is in {path}; {how_to_use(path, reference)}", stream=sys.stderr)
    return exit_code(result.status for result in (*state.results, *state.held_out))


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which a scheduler sends where a person would press Ctrl-C."""


@contextmanager
def _ending_on_sigterm() -> Iterator[None]:
    parent = os.getpid()

    def heard(*_: object) -> None:
        if os.getpid() != parent:  # workers inherit this handler
            os._exit(TERMINATED)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not cut the checkpoint short
        raise _Terminated

    previous = signal.signal(signal.SIGTERM, heard)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


class _Keeper:
    """Keeps a run on disk, in such an order that it can be resumed after a kill at any moment."""

    def __init__(self, learner: Learner, resume: bool) -> None:
        self._learner, self._path = learner, checkpoint_for(learner.file.path)
        self.state, self.can_resume, self._saved_at = State(learner.file.text, learner.file.text), True, 0.0
        if resume and self._path.exists():
            self.state, learner.written = read_checkpoint(self._path, learner)
            note(f"resuming after round {self.state.rounds_done}")
        elif resume:
            note(f"there is no checkpoint for {learner.file.path}, so this run starts from the beginning")
        self._run = run_of(learner, self.state.start)

    def checkpoint(self) -> None:
        try:
            save_checkpoint(self._path, self._run, self.state, self._learner.written)
            self.can_resume = True
        except SynthError as error:
            if self.can_resume:
                note(f"warning: no checkpoint is being kept: {error}")
            self.can_resume = False
        self._saved_at = time.monotonic()

    def checkpoint_at_times(self) -> None:
        if time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
            self.checkpoint()

    def save(self) -> None:
        self.checkpoint()
        learner, state = self._learner, self.state
        is_there = learner.file.path.is_file() and read_text(learner.file.path) == state.text
        if state.rounds_done and not (is_there and learner.written == state.text):
            if moved := learner.save(state.text, state.start):
                note(f"{moved}; to build on a grammar, pass it as --grammar")
            self.checkpoint()


def _run_rounds(learner: Learner, keeper: _Keeper, rounds: int) -> None:
    state = keeper.state
    keeper.save()
    for warning in learner.warnings:
        note(f"warning: {warning}")
    headings = HEADINGS + HELD_OUT_HEADINGS * bool(learner.held_out)
    table_row(headings, headings, "bold")
    for row in state.rounds:
        _print_round(row, learner)
    with LiveProgress() as progress, closing(loop.learn(learner, state, rounds)) as states:
        learner.on_update, learner.on_result = progress.update, progress.finish
        progress.heading = f"round {state.rounds_done + 1} of {rounds}"
        for state in states:
            keeper.state = state
            if state.explored:
                keeper.checkpoint_at_times()
                continue
            progress.clear()
            keeper.save()
            _print_round(state.rounds[-1], learner)
            progress.heading = f"round {state.rounds_done + 1} of {rounds}"


def _print_round(row: Round, learner: Learner) -> None:
    counts = [f"{count} of {len(learner.tasks)}" if row.number else "" for count in (row.fit, row.right)]
    held_out = [f"{row.held_out_right} of {len(learner.held_out)}", f"{row.held_out_candidates:,}"]
    cells = [str(row.number), *counts, str(row.entries), f"{row.seconds:.1f}"]
    table_row(HEADINGS + HELD_OUT_HEADINGS, cells + held_out * bool(learner.held_out))


def _print_results(state: State, as_json: bool, verbose: bool, summary: bool = True) -> None:
    results = state.best_so_far()
    for held_out, group in ((False, results), (True, state.held_out)):
        if held_out and group and not as_json:
            say(("Held out:", "bold"))
        for result in group:
            if as_json:
                say(json_line(result_to_json(result) | {"held_out": held_out}))
            else:
                print_result(result, as_json=False)
            if verbose:
                print_expected(result)
        if summary and len(group) > 1 and not as_json:
            print_summary(group)
