"""Search with the shipped rankers, beside search with no guide and with refitted weights. 10 s a task.

    python benchmarks/neural.py DATA [GRAMMAR...]

The unguided run fixes the sets: tasks that took it over 10,000 candidates, and those that took it over a
second. A task that runs out of time counts with what it spent.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import families
import numpy as np
from common import ROOT, SYNTH, empty_folder

import synth
from synth.guide.guide import Ranker
from synth.guide.model import Model
from synth.search.limits import Limits
from synth.solving.catalog import Catalog, GrammarChoice
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

SUITES = {
    "graphs": None,
    "motifs": None,
    "lists": "lists/dreamcoder217.jsonl",
    "deepcoder": "lists/lambdabeam100.jsonl",
    "strings": "strings/prose.jsonl",
}
HARD, SLOW = 10_000, 1.0


def refitted(path: Path) -> Model:
    """The control: each choice is weighted by its use in the model's own training set, whatever the task."""
    model = Model.load(path)
    weights = {name: np.zeros_like(weight) for name, weight in model.weights.items()}
    weights["columns.bias"] = np.log((model.uses + 1e-5) / model.priors)
    return replace(model, weights=weights)


def solve(task: synth.Task, grammar: str, way: str) -> tuple[synth.Result, float]:
    """The time includes loading the model."""
    path = ROOT / "models" / f"{grammar}.npz"
    task, entries = GrammarChoice(Catalog(), grammar).settle(task)
    with patch.object(Model, "load", return_value=refitted(path)) if way == "refitted" else nullcontext():
        began = time.perf_counter()
        guide = None if way == "unguided" else Ranker(path)
        return solve_task(task, entries, Settings(Limits(10), guide=guide)), time.perf_counter() - began


def solve_all(tasks: Sequence[synth.Task], grammar: str, way: str) -> list[tuple[synth.Result, float]]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(solve, tasks, [grammar] * len(tasks), [way] * len(tasks)))


def tasks_for(grammar: str, data: Path) -> list[synth.Task]:
    Path("families.jsonl").write_text("\n".join(map(json.dumps, families.tasks())), encoding="utf-8")
    return synth.read_tasks(data / suite if (suite := SUITES[grammar]) else "families.jsonl")


def compare(grammar: str, data: Path) -> None:
    tasks = tasks_for(grammar, data)
    first = solve_all(tasks, grammar, "unguided")
    hard = [number for number, (result, _) in enumerate(first) if result.candidates > HARD]
    unguided = [first[number] for number in hard]
    slow = [number for number, (_, seconds) in enumerate(unguided) if seconds > SLOW]
    print(f"{grammar}: of {len(tasks)} tasks, {len(hard)} are hard and {len(slow)} are slow")
    for way in ("unguided", "refitted", "neural"):
        runs = unguided if way == "unguided" else solve_all([tasks[number] for number in hard], grammar, way)
        gain = statistics.geometric_mean(
            old.candidates / new.candidates for (old, _), (new, _) in zip(unguided, runs, strict=True)
        )
        right = sum(result.status == "solved" for result, _ in runs)
        seconds = sum(runs[number][1] for number in slow)
        print(f"  {way:9} {gain:5.2f} times fewer; {right} right; the slow take {seconds:.1f} s", flush=True)


def overhead(grammar: str, task: str) -> None:
    """With a budget of one candidate, the network is all that differs."""
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for neural in (False, True) * 21:
        command = [SYNTH, "solve", ROOT / task, "--grammar", grammar, "--budget", "1", "--no-save"]
        began = time.perf_counter()
        done = subprocess.run(command + ["--neural"] * neural, capture_output=True)
        assert done.returncode <= 1, done.stderr
        seconds[neural].append(time.perf_counter() - began)
    without, with_it = map(statistics.median, seconds.values())
    print(f"{task}: {without:.3f} s, and {with_it:.3f} s with --neural")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with empty_folder():
        for name in sys.argv[2:] or SUITES:
            compare(name, folder)
        overhead("motifs", "tasks/ising.yaml")
        overhead("strings", "tasks/strings/slug.yaml")
