"""Search with the shipped rankers, beside search with no guide. 10 s a task.

    python benchmarks/neural.py DATA [GRAMMAR...]

The unguided run fixes the sets: tasks that took it over 100,000 candidates, and those that took it over half
a second. A task that runs out of time counts with what it spent.
"""

import json
import statistics
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import families
from common import empty_folder

import synth
from synth.guide.guide import Ranker
from synth.search.limits import Limits
from synth.search.machine import cores
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

SUITES = {
    "graphs": None,
    "motifs": None,
    "lists": "lists/dreamcoder217.jsonl",
    "deepcoder": "lists/lambdabeam100.jsonl",
    "strings": "strings/prose.jsonl",
}
HARD, SLOW = 100_000, 0.5


def solve(task: synth.Task, grammar: str, way: str) -> tuple[synth.Result, float]:
    """The time includes loading the model, though not numpy."""
    task, entries = GrammarChoice(Catalog(), grammar).settle(task)
    began = time.perf_counter()
    guide = None if way == "unguided" else Ranker()
    return solve_task(task, entries, Settings(Limits(10), guide=guide)), time.perf_counter() - began


def solve_all(tasks: Sequence[synth.Task], grammar: str, way: str) -> list[tuple[synth.Result, float]]:
    with ProcessPoolExecutor(cores()) as pool:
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
    for way in ("unguided", "neural"):
        runs = unguided if way == "unguided" else solve_all([tasks[number] for number in hard], grammar, way)
        gains = [old.candidates / new.candidates for (old, _), (new, _) in zip(unguided, runs, strict=True)]
        means = [statistics.geometric_mean(some or [1]) for some in (gains, [gains[n] for n in slow])]
        right = sum(result.status == "solved" for result, _ in runs)
        seconds = sum(runs[number][1] for number in slow)
        print(f"  {way:9} {right} right; {means[0]:.1f} times fewer; slow: {means[1]:.1f}, {seconds:.1f} s")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with empty_folder():
        for name in sys.argv[2:] or SUITES:
            compare(name, folder)
