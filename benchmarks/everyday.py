"""Everyday jobs at 10 s a task; their jq filters beside real jq; and a million lines.

python benchmarks/everyday.py DATA
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import psutil
import questions
from common import SYNTH, empty_folder, synth_json, tally
from practice import lines_of

import synth
from synth.solving.catalog import Catalog
from synth.solving.dependencies import grammar_of
from synth.solving.trials import trials_like
from synth.solving.verifier import Verifier

SUITES = [*(f"everyday/{kind}" for kind in ("json", "text", "date", "number")), "strings/prose-dates"]


def differences_from_jq(record: dict, task: dict) -> tuple[int, int] | None:
    """How many inputs were compared, and on how many jq differs. They are the tests, and changed examples."""
    Path("result.json").write_text(json.dumps(record), encoding="utf-8")
    if subprocess.run(
        [SYNTH, "export", "result.json", "--to", "jq", "-o", "f.jq"], capture_output=True
    ).returncode:
        return None
    (result,) = synth.read_results("result.json")
    semantics = Verifier.plain(result.task, grammar_of(result, Catalog())).semantics
    rows = [test.get("inputs") or [test["input"]] for test in task["tests"]]
    rows += map(semantics.vocabulary.inputs_to_json, trials_like(result.task, semantics, seed=1))
    given, wanted = [], []
    for row in rows:
        try:
            wanted.append(synth.run(result, *row))
            given.append(json.dumps(row[0] if len(row) == 1 else row))
        except synth.SynthError:
            continue
    done = subprocess.run(["jq", "-c", "-f", "f.jq"], input="\n".join(given).encode(), capture_output=True)
    found = list(map(json.loads, done.stdout.splitlines()))
    return len(given), sum(a != b for a, b in zip(found, wanted, strict=False)) + abs(len(found) - len(given))


def jobs(name: str, tasks: list[dict]) -> None:
    Path("tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks), encoding="utf-8")
    results = synth_json("solve", "tasks.jsonl", "--no-save", "--in-order")
    print(f"{name}: {tally(results)}; median {statistics.median(r['seconds'] for r in results):.2f} s")
    solved = [(r, task) for r, task in zip(results, tasks, strict=True) if r["status"] == "solved"]
    compared = {r["name"]: pair for r, task in solved if (pair := differences_from_jq(r, task))}
    differing = {task: wrong for task, (_, wrong) in compared.items() if wrong}
    inputs = sum(count for count, _ in compared.values())
    print(
        f"  {len(compared)} of {len(solved)} export to jq; of {inputs:,} inputs it differs on {differing}",
        flush=True,
    )


def streaming() -> None:
    chance = Random(0)
    for label, line, examples in (
        (
            "text",
            lambda: " ".join(chance.sample(questions.FIRST, 2)),
            ["Ada King", "King, A.", "Bo Lind", "Lind, B."],
        ),
        (
            "JSON",
            lambda: json.dumps(questions.user(chance)),
            ['{"id": 7, "last": "King"}', '{"id": 7}', '{"id": 9, "first": "Bo"}', '{"id": 9}'],
        ),
    ):
        for count in (10_000, 1_000_000):
            Path("lines").write_text("".join(line() + "\n" for _ in range(count)), encoding="utf-8")
            command = [SYNTH, "solve", "-e", *examples[:2], "-e", *examples[2:], "--lines", "lines"]
            began, peak = time.perf_counter(), 0
            with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                while process.poll() is None:
                    peak = max(peak, process.memory_info().rss)
                    time.sleep(0.02)
            print(
                f"{count:,} lines of {label}: {time.perf_counter() - began:.1f} s, {peak >> 20} MB",
                flush=True,
            )


if __name__ == "__main__":
    data = Path(sys.argv[1]).resolve()
    with empty_folder():
        for suite in SUITES:
            jobs(suite, lines_of(data / f"{suite}.jsonl"))
        jobs("questions", list(questions.tasks()))
        streaming()
