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
