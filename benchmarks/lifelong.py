"""Lifelong learning with one library: eight grid tasks and then MATH, beside a multitask network.

Usage: python benchmarks/lifelong.py DATA/images [PLOT.svg] [SEED]
"""

import json
import os
import runpy
import subprocess
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from common import ROOT, SYNTH, empty_folder, save_figure, synth_json

from synth.neural.arrays import FLOAT, Layers, affine_shapes
from synth.neural.optimiser import Adam, random_weights
from synth.systems.fit.library_file import load_library
from synth.systems.fit.networks import shifted

MODELS = ROOT / "tasks/machines"
DRAW = runpy.run_path(str(MODELS / "draw.py"))
TASKS = [(kind, line) for kind in ("add", "apply") for line in DRAW["LINES"]]
EXAMPLES, TESTS, MATH_TESTS = 1000, 4000, 500
MATH_DIGITS = (2, 4, 8, 16)
LIBRARY = Path("library.npz")

Example = dict[str, Any]


def sources(folder: Path) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """The digits and the operators to learn from, and those to test on."""
    operators = folder / "operators_6k.npz"
    held_out = np.load(operators)["source_id"] % 5 == 0
    pictures = DRAW["Pictures"]
    return (
        (pictures(folder / "mnist_5k.npz"), pictures(operators, np.flatnonzero(~held_out))),
        (pictures(folder / "mnist_test_10k.npz"), pictures(operators, np.flatnonzero(held_out))),
    )


def fit(name: str, model: str, examples: list[Example], seed: int, *flags: object) -> None:
    Path("data.json").write_text(json.dumps({"examples": examples}))
    arguments = (
        MODELS / f"{model}.synth",
        "data.json",
        "--library",
        LIBRARY,
        "-o",
        f"{name}.json",
        "--seed",
        seed,
    )
    (result,) = synth_json("fit", *arguments, *flags)
    restarts = f"{result['restarts_solved']} of {result['restarts']} restarts"
    print(
        f"{name}: {result['status']}, {restarts}, {result['seconds']:.0f} s\n{result['program']}", flush=True
    )


def answers(name: str, tests: list[Example]) -> np.ndarray:
    """By a saved program, with the library as it is now."""
    lines = "".join(json.dumps(list(test.values())[:-1]) + "\n" for test in tests)
    command = [SYNTH, "run", f"{name}.json", "--each", "-", "--json"]
    return np.array(
        subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout.split(), int
    )


def outputs(examples: list[Example]) -> np.ndarray:
    return np.array([list(example.values())[-1] for example in examples])


def accuracy(name: str, tests: list[Example]) -> float:
    return float(np.mean(answers(name, tests) == outputs(tests)))


class Pixels:
    def __init__(self) -> None:
        self._files: dict[str, Any] = {}

    def __call__(self, names: list[str], array: str = "images") -> np.ndarray:
        places = [name.split("#") for name in names]
        for file in {file for file, _ in places} - self._files.keys():
            self._files[file] = dict(np.load(file))
        return np.array([self._files[file][array][int(row)] for file, row in places])


class Multitask:
    """The published baseline: two shared networks give each cell 14 features, and each task has a head."""

    STEPS, BATCH = 1500, 32

    def __init__(self, pixels: Pixels, chance: np.random.Generator) -> None:
        self._pixels, self._chance = pixels, chance
        self._widths = {"digit": (784, 256, 256, 10), "operator": (784, 256, 256, 4)}
        for kind, line in TASKS:
            self._widths[f"{kind}-{line}"] = (56, 128, 19) if kind == "add" else (86, 128, 128, 128, 19)
        shapes = {}
        for name, widths in self._widths.items():
            for layer, pair in enumerate(pairwise(widths)):
                shapes |= affine_shapes(f"{name}.{layer}", *pair)
        self._weights = random_weights(shapes, chance)

    def learn(self, task: str, examples: list[Example]) -> None:
        own = {
            name: w for name, w in self._weights.items() if name.split(".")[0] in ("digit", "operator", task)
        }
        adam, (images, numbers), wanted = Adam(own), self._inputs(examples), outputs(examples)
        for step in range(self.STEPS):
            batch = self._chance.choice(len(examples), self.BATCH, replace=False)
            moved = shifted(images[batch].reshape(-1, 28, 28), 2, self._chance)
            adam.step(
                self._loss(task, moved, numbers[batch], wanted[batch]),
                1e-3 * min(1, 2 - 2 * step / self.STEPS),
            )
        self._weights |= adam.weights

    def accuracy(self, task: str, tests: list[Example]) -> float:
        scores = self._scores(Layers(self._weights), task, *self._inputs(tests))
        return float(np.mean(scores.argmax(axis=1) == outputs(tests)))

    def _inputs(self, examples: list[Example]) -> tuple[np.ndarray, np.ndarray]:
        images = self._pixels([name for example in examples for name in example["grid"]]).astype(FLOAT)
        numbers = np.array([example.get("numbers", []) for example in examples], int)
        return (images.reshape(-1, 4, 28, 28) - 33) / 78, np.eye(10, dtype=FLOAT)[numbers].reshape(
            len(examples), -1
        )

    def _loss(self, task: str, images: Any, numbers: Any, wanted: Any) -> Callable[[Layers], Any]:
        def loss(net: Layers) -> Any:
            scores = self._scores(net, task, images, numbers)
            scores = scores - net.ops.constant(scores).max(axis=1, keepdims=True)
            return (
                net.ops.log(net.ops.exp(scores).sum(axis=1)) - scores[np.arange(len(wanted)), wanted]
            ).mean()

        return loss

    def _scores(self, net: Layers, task: str, images: Any, numbers: Any) -> Any:
        features = net.ops.beside(
            *(self._apply(net, name, images.reshape(-1, 784)) for name in ("digit", "operator"))
        )
        return self._apply(net, task, net.ops.beside(features.reshape(len(numbers), -1), numbers))

    def _apply(self, net: Layers, name: str, rows: Any) -> Any:
        for layer in range(len(self._widths[name]) - 1):
            rows = net.affine(f"{name}.{layer}", net.ops.relu(rows) if layer else rows)
        return rows


def math(learning: Any, testing: Any, pixels: Pixels, chance: np.random.Generator, seed: int) -> list[tuple]:
    """For each length: the accuracy, and the share of expressions in which every picture is read rightly."""
    fit("math", "math", [DRAW["math"](2, *learning, chance) for _ in range(EXAMPLES)], seed)
    library, rows = load_library(LIBRARY), []
    for digits in MATH_DIGITS:
        tests = [DRAW["math"](digits, *testing, chance) for _ in range(MATH_TESTS)]
        right, seen = answers("math", tests) == outputs(tests), np.ones(len(tests), bool)
        for cell in range(2 * digits - 1):
            names = [test["tape"][cell] for test in tests]
            classes = library["operator" if cell % 2 else "digit"].classify([pixels(names)]).argmax(axis=1)
            seen &= classes == pixels(names, "labels")
        rows.append((digits, right.mean(), seen.mean()))
        print(
            f"{digits:2} digits: {right.mean():.1%} right; all read rightly in {seen.mean():.1%}; "
            f"wrong though read rightly: {(seen & ~right).sum()}",
            flush=True,
        )
    return rows


def plot(path: Path, ours: list[float], theirs: list[float], lengths: list[tuple]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((9, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2), sharey=True)
    names = [f"{kind}\n{line}" for kind, line in TASKS]
    left.plot(names, 100 * np.array(ours), "o-", label="synth fit, with one library")
    left.plot(names, 100 * np.array(theirs), "o--", label="multitask network")
    left.set(title="The first task, after each task in turn", ylabel="% of tests right", ylim=(0, 100))
    digits, answered, seen = np.array(lengths).T
    right.plot(digits, 100 * answered, "o-", label="answer right")
    right.plot(digits, 100 * seen, "x:", color="grey", label="every picture read rightly")
    right.set(title="MATH, fitted on 2 digits", xlabel="digits", xticks=digits)
    left.legend()
    right.legend(loc="lower left")
    save_figure(figure, path)


def main(folder: Path, picture: Path | None, seed: int) -> None:
    chance, pixels, (learning, testing) = np.random.default_rng(seed), Pixels(), sources(folder)
    baseline, tests, ours, theirs = Multitask(pixels, chance), {}, [], []
    for number, (kind, line) in enumerate(TASKS):
        name, source = f"{kind}-{line}", int(kind == "apply")
        examples = [DRAW[kind](line, learning[source], chance) for _ in range(EXAMPLES)]
        tests[name] = [DRAW[kind](line, testing[source], chance) for _ in range(TESTS)]
        fit(name, f"{kind}2x2", examples, seed, *["--size", "readers=2"] * (kind == "add" and number > 0))
        baseline.learn(name, examples)
        ours.append(accuracy("add-top", tests["add-top"]))
        theirs.append(baseline.accuracy("add-top", tests["add-top"]))
        own = baseline.accuracy(name, tests[name])
        print(
            f"  first task: {ours[-1]:.1%}; multitask: {theirs[-1]:.1%}, and {own:.1%} on this one",
            flush=True,
        )
    for name, own_tests in tests.items():
        right = accuracy(name, own_tests)
        print(
            f"{name:13} at the end: {right:.1%}; multitask {baseline.accuracy(name, own_tests):.1%}",
            flush=True,
        )
    lengths = math(learning, testing, pixels, chance, seed)
    print(f"first task, after MATH: {accuracy('add-top', tests['add-top']):.1%}")
    if picture is not None:
        plot(picture, ours, theirs, lengths)


if __name__ == "__main__":
    paths = [Path(argument).resolve() for argument in sys.argv[1:3]]
    with empty_folder():
        main(paths[0], paths[1] if len(paths) > 1 else None, int(sys.argv[3]) if len(sys.argv) > 3 else 0)
