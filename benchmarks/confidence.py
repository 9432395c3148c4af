"""How well confidence holds on suites that it was not fitted on, and what questions and vetting are worth.

python benchmarks/confidence.py calibration DATA [PLOT.svg]
python benchmarks/confidence.py questions DATA
python benchmarks/confidence.py cells DATA
python benchmarks/confidence.py speed DATA OTHER_SYNTH
"""

import csv
import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from common import SYNTH, empty_folder, graded, save_figure
from practice import lines_of

import synth
from synth.solving.catalog import Catalog
from synth.solving.dependencies import grammar_of
from synth.solving.verifier import Verifier

EVERYDAY = [f"everyday/{kind}" for kind in ("json", "text", "date", "number", "code", "hopeless")]
SUITES = ["lists/lambdabeam100", "strings/prose", "graphs/paper12", "graphs/indexed14", *EVERYDAY]
ASKED = ["lists/lambdabeam100", "strings/prose", "everyday/text"]
BINS = (0, 0.1, 0.3, 0.6, 0.8, 0.9, 1.001)
MOST_EXAMPLES, BUDGET = 10, 1_000_000

Answer = tuple[str, float, bool]  # its status and confidence, and whether it is right


def summary(answers: list[Answer]) -> str:
    solved = [right for status, _, right in answers if status == "solved"]
    sure = [right for status, confidence, right in answers if status == "solved" and confidence >= 0.9]
    unsure = [right for status, _, right in answers if status == "unsure"]
    groups = {"solved": solved, "solved with 0.9": sure, "unsure": unsure}
    return "; ".join(f"{label}: {sum(group)} right of {len(group)}" for label, group in groups.items())


def calibration(data: Path, plot: Path | None = None) -> None:
    def answers(suite: Path) -> list[Answer]:
        runs = graded(lines_of(suite))
        found = [(result["status"], result["confidence"], all(passes)) for result, passes in runs if passes]
        print(f"{suite.stem} ({len(runs)} tasks): {summary(found)}", flush=True)
        return found

    pooled = [answer for suite in SUITES for answer in answers(data / f"{suite}.jsonl")]
    print(f"all: {summary(pooled)}")
    for faults in sorted(data.parent.glob("faults/*.jsonl")):
        answers(faults)
    bins = [[a for a in pooled if low <= a[1] < high] for low, high in pairwise(BINS)]
    points = [(*(statistics.mean(a[at] for a in each) for at in (1, 2)), len(each)) for each in bins if each]
    print(*(f"{mean:.2f}: {share:.0%} of {count}" for mean, share, count in points), sep="; ")
    if plot is not None:
        from matplotlib.figure import Figure

        axes = (figure := Figure((4.8, 4.2), layout="constrained")).subplots()
        axes.plot([0, 1], [0, 1], ":", color="grey")
        axes.plot(*list(zip(*points, strict=True))[:2], "o-")
        for mean, share, count in points:
            axes.annotate(str(count), (mean, share), (-12, 7), textcoords="offset points")
        axes.set(title="Each point has so many answers", xlabel="confidence", ylabel="share that is right")
        save_figure(figure, plot)


def examples_needed(task: synth.Task, asks: bool) -> int | None:
    """To be right on all the task's examples and tests. With no question, the next in order is taken."""
    distinct = {example.inputs: example for example in (*task.examples, *task.tests)}.values()
    pool = [replace(example, line=at + 1) for at, example in enumerate(distinct)]
    shown = pool[:2]
    while len(shown) <= MOST_EXAMPLES:
        rest = [example for example in pool if example not in shown]
        unlabelled = tuple(replace(example, output=None) for example in rest if asks)
        result = synth.solve(
            replace(task, examples=tuple(shown), tests=(), unlabelled=unlabelled), budget=BUDGET
        )
        if result.fits:
            grammar = grammar_of(result, Catalog())
            if min(Verifier.plain(task, grammar).credits(grammar.read_program(result.program), pool)) == 1:
                return len(shown) if rest else None
        if not rest:
            break
        shown.append(pool[result.next_line - 1] if asks and result.next_line else rest[0])
    return None


def questions(data: Path) -> None:
    for suite in ASKED:
        tasks = synth.read_tasks(data / f"{suite}.jsonl")
        with ProcessPoolExecutor() as pool:
            asked, in_order = (
                list(pool.map(examples_needed, tasks, [a] * len(tasks))) for a in (True, False)
            )
        both = [pair for pair in zip(asked, in_order, strict=True) if all(pair) and max(pair) > 2]
        ours, theirs = (statistics.mean(column) for column in zip(*both, strict=True))
        right = [sum(map(bool, counts)) for counts in (asked, in_order)]
        print(
            f"{suite}: {right[0]} right by questions and {right[1]} in order; of the {len(both)} "
            f"that both get and that need more than two examples, {ours:.2f} examples against {theirs:.2f}",
            flush=True,
        )


def cells(data: Path) -> None:
    """Each text task as a table, with its first three rows filled in."""
    counts = {least: {"right": 0, "wrong": 0, "empty": 0} for least in ((), ("--min-confidence", "0"))}
    for suite in ("strings/prose", "everyday/text", "everyday/date"):
        for task in synth.read_tasks(data / f"{suite}.jsonl"):
            rows = [(*e.inputs, e.output) for e in dict.fromkeys((*task.examples, *task.tests))]
            if not all(isinstance(cell, str) for row in rows for cell in row) or not all(r[-1] for r in rows):
                continue
            with Path("table.csv").open("w", encoding="utf-8", newline="") as file:
                header = [*(f"in{at}" for at in range(len(task.input_types))), "out"]
                csv.writer(file).writerows([header, *rows[:3], *((*row[:-1], "") for row in rows[3:])])
            for least, tally in counts.items():
                Path("out.csv").write_bytes(Path("table.csv").read_bytes())
                options = "--output", "out", "-o", "out.csv", "--raw", "--no-save", "--budget", "2M", *least
                subprocess.run([SYNTH, "solve", "--csv", "out.csv", *options], capture_output=True)
                with Path("out.csv").open(encoding="utf-8", newline="") as file:
                    for row, filled in zip(rows[3:], list(csv.reader(file))[4:], strict=True):
                        tally["right" if filled[-1] == row[-1] else "wrong" if filled[-1] else "empty"] += 1
    for least, tally in counts.items():
        print(" ".join(least) or "by default", tally)


def speed(data: Path, other: Path) -> None:
    """Tasks that are solved with 0.9 or more in under half a second, all in one command on one core."""
    for suite in ("lists/lambdabeam100", "strings/prose", "graphs/paper12"):
        tasks = [task | {"tests": []} for task in lines_of(data / f"{suite}.jsonl")]
        results = [result for result, _ in graded(tasks, "--timeout", 1)]
        pairs = zip(tasks, results, strict=True)
        easy = [task for task, r in pairs if (r["confidence"] or 0) >= 0.9 and r["seconds"] < 0.5]
        Path("easy.jsonl").write_text("".join(json.dumps(task) + "\n" for task in easy), encoding="utf-8")
        times: dict[object, list[float]] = {SYNTH: [], other: []}
        for build in [SYNTH, other] * 5 * bool(easy):
            began = time.perf_counter()
            subprocess.run([build, "solve", "easy.jsonl", "--no-save", "--jobs", "1"], capture_output=True)
            times[build].append(time.perf_counter() - began)
        if easy:
            ours, theirs = map(statistics.median, times.values())
            print(f"{suite}: {len(easy)} tasks in {ours:.2f} s, {ours / theirs:.2f} of the other's time")


if __name__ == "__main__":
    measure = {each.__name__: each for each in (calibration, questions, cells, speed)}[sys.argv[1]]
    paths = [Path(argument).absolute() for argument in sys.argv[2:]]
    with empty_folder():
        measure(*paths)
