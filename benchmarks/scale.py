"""Long tables, large graphs, many tasks in a pipe or on a Dask cluster, and the bundled tasks' exports.

python benchmarks/scale.py [table] [graph] [stream] [cluster] [exports]
"""

import csv
import json
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import psutil
from common import ROOT, SYNTH, empty_folder, synth_json

import synth
from synth.base.task import Example
from synth.domains.builtin import BUILT_IN, vocabulary
from synth.guide.dreams import random_rows

EASY_TASKS = 1000
RANDOM_INPUTS = 100


def watched(*command: object) -> tuple[float, float]:
    """Its seconds and peak megabytes."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    assert process.returncode == 0, command
    return time.perf_counter() - began, peak / 2**20


def save(name: str, *arguments: object) -> str:
    Path(name).write_text(json.dumps(synth_json("solve", *arguments)[0]), encoding="utf-8")
    return name


def table() -> None:
    result = save("short.json", "--csv", ROOT / "examples/people.csv", "--output", "short")
    copy = "import csv, sys; csv.writer(sys.stdout).writerows(csv.reader(open('t.csv')))"
    letters = str.maketrans("0123456789", "abcdefghij")  # a name with digits would be left empty
    for count in (10_000, 1_000_000):
        with Path("t.csv").open("w", newline="", encoding="utf-8") as file:
            rows = ([n, f"Ada{n} Lovelace{n}".translate(letters), ""] for n in range(count))
            csv.writer(file).writerows([["id", "name", "short"], *rows])
        (seconds, peak), (peer, _) = (
            watched(SYNTH, "run", result, "--csv", "t.csv"),
            watched(sys.executable, "-c", copy),
        )
        print(f"{count:,} rows: {seconds:.1f} s, {seconds / peer:.0f} times a copy by `csv`; {peak:.0f} MB")


def graph() -> None:
    names = [f"n{number}" for number in range(10_000)]
    inputs = {
        "ising": [names[start : start + 100] for start in range(0, 10_000, 100)],
        "hmm": names[:5000],
        "cylinder": names[:5000],
        "graphs/paper/chain": names,
        "graphs/paper/star": names,
    }
    for name, given in inputs.items():
        Path("in.jsonl").write_text(json.dumps([given]), encoding="utf-8")
        result = save("r.json", ROOT / f"tasks/{name}.yaml")
        seconds, peak = watched(SYNTH, "run", result, "--each", "in.jsonl", "--json")
        print(f"{name}, 10,000 nodes: {seconds:.1f} s, {peak:.0f} MB")


def easy_tasks() -> list[str]:
    chance, functions = Random(0), (sorted, sum, max, lambda xs: xs[::-1], lambda xs: xs[1:])
    lists = ([chance.sample(range(30), 5) for _ in range(4)] for _ in range(EASY_TASKS))
    return [
        json.dumps({"examples": [{"input": xs, "output": functions[n % 5](xs)} for xs in inputs]})
        for n, inputs in enumerate(lists)
    ]


def piped(options: Sequence[object] = ()) -> tuple[float, float]:
    """Seconds to the first result and to the last. The rest of the input waits for the first."""
    tasks, began = easy_tasks(), time.perf_counter()
    command = [SYNTH, "solve", "-", "--json", *map(str, options)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(tasks[0], file=process.stdin, flush=True)
        lines, first = [process.stdout.readline()], time.perf_counter() - began

        def feed() -> None:
            with process.stdin:
                print(*tasks[1:], sep="\n", file=process.stdin)

        threading.Thread(target=feed).start()
        lines += process.stdout
    assert [json.loads(line)["status"] for line in lines] == ["solved"] * EASY_TASKS
    return first, time.perf_counter() - began


def stream() -> None:
    first, last = piped()
    print(f"{EASY_TASKS:,} easy tasks in a pipe: the first result at {first:.2f} s, the last at {last:.1f} s")


def cluster() -> None:
    from distributed import LocalCluster

    _, here = piped(["--jobs", 2])
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as workers:
        _, there = piped(["--scheduler", workers.scheduler_address])
    more = 2000 * (there - here) / EASY_TASKS
    print(
        f"two Dask workers: {there:.1f} s, {there / here:.2f} times two jobs; {more:.1f} ms of a core a task"
    )


def exports() -> None:
    compared = failed = 0
    tasks = synth.read_tasks(ROOT / "tasks")
    found = synth_json("learn", ROOT / "tasks/graphs", "--grammar", "graphs", "--timeout", 3, "--rounds", 2)
    others = [*(ROOT / "tasks").glob("*.yaml"), ROOT / "tasks/lists", ROOT / "tasks/strings"]
    Path("all.json").write_text(json.dumps(found + synth_json("solve", *others)), encoding="utf-8")
    results = [result for result in synth.read_results("all.json") if result.fits]
    for result in results:
        exec(synth.to_python(result), module := {"__name__": "exported"})
        own = [task for task in tasks if task.name == result.name and str(task.type) == result.type]
        rows = [vocabulary(t.options).inputs_to_json(e) for t in own for e in (*t.examples, *t.tests)]
        names = tuple(f"n{n}" for n in range(99))
        for seed in range(RANDOM_INPUTS):
            (row,) = random_rows([BUILT_IN[each] for each in result.task.input_types], 1, Random(seed))
            rows.append(vocabulary(result.options).inputs_to_json(Example(row, None, names)))
        for row in rows:
            ours, theirs = outcome(synth.run, result, *row), outcome(module["solve"], *row)
            assert ours == theirs, (result.name, row)
            compared, failed = compared + 1, failed + (ours is None)
    print(
        f"exports of {len(results)} of {len(tasks)} tasks agree on {compared:,} inputs; both fail on {failed}"
    )


def outcome(function: object, *arguments: object) -> object:
    try:
        value = function(*arguments)
    except (synth.SynthError, LookupError, ValueError, ZeroDivisionError):
        return None
    if not (isinstance(value, dict) and "latent" in value):
        return value
    # `run` names latent nodes after the examples', and an exported module after the program's plates.
    places = {name: at for at, name in enumerate(value["latent"])}
    return value | {"latent": len(places), "edges": [[places.get(n, n) for n in e] for e in value["edges"]]}


if __name__ == "__main__":
    for part in (table, graph, stream, cluster, exports):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with empty_folder():
                part()
