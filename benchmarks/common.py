"""Shared by the benchmarks. They run in an empty folder, so that no learned file is picked up."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAPER, TEXTBOOK = ROOT / "tasks/graphs/paper", ROOT / "tasks/graphs/textbook"
SYNTH = str(Path(sys.executable).with_name("synth"))


@contextmanager
def empty_folder() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def synth_json(*arguments: object, show_notes: bool = False) -> list[dict[str, Any]]:
    done = subprocess.run([SYNTH, *map(str, arguments), "--json"], capture_output=True, encoding="utf-8")
    if done.returncode > 1:
        sys.exit(done.stderr)
    if show_notes:
        print(done.stderr, end="")
    return [json.loads(line) for line in done.stdout.split(os.linesep) if line]


def graded(tasks: list[dict[str, Any]], *options: object) -> list[tuple[dict[str, Any], list[bool]]]:
    """Each task's result with its tests hidden, and which of the tests its program passes, if it fits."""
    from synth import read_results, read_tasks
    from synth.solving.catalog import Catalog
    from synth.solving.dependencies import grammar_of
    from synth.solving.verifier import Verifier

    def saved(name: str, values: list[Any]) -> Path:
        Path(name).write_text("".join(json.dumps(value) + "\n" for value in values), encoding="utf-8")
        return Path(name)

    def passes(task: dict[str, Any], record: dict[str, Any]) -> list[bool]:
        (result,) = read_results(saved("result.json", [record]))
        (whole,) = read_tasks(saved("task.json", [task | {"type": result.type}]))
        grammar = grammar_of(result, Catalog())
        credits = Verifier.plain(whole, grammar).credits(grammar.read_program(result.program), whole.tests)
        return [credit == 1 for credit in credits]

    hidden = saved("hidden.jsonl", [task | {"tests": []} for task in tasks])
    command = [SYNTH, "solve", hidden, "--json", "--in-order", "--no-save", *map(str, options)]
    records = map(json.loads, subprocess.run(command, capture_output=True).stdout.splitlines())
    fits = ("solved", "unsure")
    return [
        (r, passes(task, r) if r["status"] in fits else []) for task, r in zip(tasks, records, strict=True)
    ]


def tally(results: list[dict[str, Any]]) -> str:
    missed = [f"{result['name']} ({result['status']})" for result in results if result["status"] != "solved"]
    return f"{len(results) - len(missed)} of {len(results)}" + (
        f"; missed: {', '.join(sorted(missed))}" if missed else ""
    )


def save_figure(figure: Any, path: Path) -> None:
    """The same figure gives the same file."""
    from matplotlib import rc_context

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "synth"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def plot_solved(path: Path, title: str, curves: dict[str, tuple[list[float], int]], limit: float) -> None:
    """A curve is the seconds that each right answer took, and the number of tasks."""
    from matplotlib.figure import Figure

    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for label, (seconds, tasks) in curves.items():
        shares = [100 * solved / tasks for solved in (*range(1, len(seconds) + 1), len(seconds))]
        axes.step([*sorted(seconds), max(limit, *seconds)], shares, where="post", label=label)
    axes.set(title=title, xscale="log", xlabel="seconds for a task", ylabel="% of tasks right", ylim=(0, 100))
    axes.legend(loc="lower right")
    save_figure(figure, path)
