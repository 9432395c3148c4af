"""The kernel beside the plain-Python engine, on the same candidates; and two cores beside one."""

import time
from collections.abc import Callable
from itertools import combinations
from random import Random
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from common import TEXTBOOK, empty_folder

import synth
from synth.search.engine import new_engine
from synth.search.limits import Limits
from synth.solving.catalog import Catalog
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

BUDGET, LONG_BUDGET = 300_000, 8_000_000
REPEATS = 3


def graph_task(name: str) -> synth.Task:
    return synth.read_tasks(TEXTBOOK / f"{name}.yaml")[0]


def hopeless(make: Callable[[Random], object], **keys: str) -> synth.Task:
    """Outputs that have nothing to do with the inputs, and too many of them to list."""
    chance = Random(0)
    return synth.solve(
        {"examples": [{"input": make(chance), "output": make(chance)} for _ in range(14)], **keys}, budget=1
    ).task


def tangles() -> synth.Task:
    """Random graphs, with as many latent nodes as observed ones."""
    chance, examples = Random(0), []
    for count in (3, 4, 5):
        seen = [f"x{n}" for n in range(count)]
        nodes = [*seen, *(f"_{n + 1}" for n in range(count))]
        edges = [f"{a} -- {b}" for a, b in combinations(nodes, 2) if chance.random() < 0.5]
        examples.append({"input": seen, "output": "; ".join(nodes + edges)})
    return synth.solve({"examples": examples}, budget=1).task


def numbers(chance: Random) -> list[int]:
    return [chance.randint(-9, 30) for _ in range(chance.randint(4, 7))]


def words(chance: Random) -> str:
    return " ".join("".join(chance.choices("abcdeXYZ012-", k=chance.randint(3, 7))) for _ in range(3))


def main() -> None:
    cases = [
        ("graphs", "admixture", graph_task("admixture")),
        ("graphs", "random", tangles()),
        ("lists", "random", hopeless(numbers)),
        ("deepcoder", "random", hopeless(numbers)),
        ("strings", "random", hopeless(words)),
        ("bits", "random", hopeless(lambda chance: chance.getrandbits(64), type="bv[64] -> bv[64]")),
    ]
    print("grammar    task           kernel/s   plain/s  ratio  whole search  bytes/entry")
    for name, label, task in cases:
        kernel, plain = (measure(task, name, compiled) for compiled in (True, False))
        assert (kernel.result.candidates, kernel.result.frontier) == (
            plain.result.candidates,
            plain.result.frontier,
        )
        fast, slow = (run.result.candidates / run.growing for run in (kernel, plain))
        banked = measure(task, name, True, LONG_BUDGET)
        whole = plain.result.seconds / kernel.result.seconds
        print(
            f"{name:11}{label:11}{fast:12,.0f}{slow:10,.0f}{fast / slow:7.1f}"
            f"{whole:14.1f}{banked.bytes_each:13.0f}",
            flush=True,
        )
    print("grammar    task         candidates  one core, s  two cores, s  ratio")
    for name, label, task in cases:
        runs = [
            [synth.solve(task, grammar=name, timeout=None, budget=LONG_BUDGET, jobs=jobs) for jobs in (1, 2)]
            for _ in range(REPEATS)
        ]
        assert len({(result.candidates, result.frontier) for pair in runs for result in pair}) == 1
        one, two = (median(result.seconds for result in results) for results in zip(*runs, strict=True))
        print(
            f"{name:11}{label:11}{runs[0][0].candidates:12,}{one:13.2f}{two:14.2f}{one / two:7.2f}",
            flush=True,
        )


class Run(NamedTuple):
    result: synth.Result
    growing: float  # seconds inside the engine's `grow`, which is where candidates are evaluated
    bytes_each: float


def measure(task: synth.Task, grammar: str, compiled: bool, budget: int = BUDGET) -> Run:
    seconds, sizes = [], []

    class Timed:
        def __init__(self, *arguments: object) -> None:
            self.__dict__["engine"] = new_engine(*arguments)

        def __getattr__(self, name: str) -> object:
            return getattr(self.engine, name)

        def __setattr__(self, name: str, value: object) -> None:
            setattr(self.engine, name, value)

        def grow(self, *arguments: object) -> None:
            began = time.perf_counter()
            try:
                self.engine.grow(*arguments)
            finally:
                seconds.append(time.perf_counter() - began)

        def close(self) -> None:
            sizes.append((self.entries, getattr(self.engine, "bytes_banked", 0)))
            self.engine.close()

    with patch("synth.search.banks.new_engine", Timed):
        result = solve_task(
            task, Catalog().exactly(grammar), Settings(Limits(None, budget), compiled=compiled)
        )
    entries, size = max(sizes)
    return Run(result, sum(seconds), size / entries)


if __name__ == "__main__":
    with empty_folder():
        main()
