"""How closely --timeout, --max-memory and Ctrl-C are kept, watched from outside.

python benchmarks/limits.py [large]
"""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from common import SYNTH, empty_folder


def hopeless_task(seed: int) -> str:
    """A random graph, which has no short program."""
    names, hidden, chance = list("abcdefghij"), list("stuvwxyz"), random.Random(seed)
    edges = [chance.sample(names + hidden, 2) for _ in range(30)]
    output = {"nodes": names, "latent": hidden, "edges": edges}
    return json.dumps({"grammar": "graphs", "examples": [{"input": names, "output": output}]})


def start(tasks: int, *flags: str) -> subprocess.Popen[bytes]:
    Path("hard.jsonl").write_text("\n".join(map(hopeless_task, range(tasks))), encoding="utf-8")
    command = [SYNTH, "solve", "hard.jsonl", "--json", "--no-save", *flags]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    )


def peak_memory(process: subprocess.Popen[bytes]) -> int:
    parent, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in (parent, *parent.children())))
        time.sleep(0.002)
    return peak


def large_tasks() -> Iterator[tuple[str, str]]:
    """Each strains reading, set-up, the kernel or the tests, up to the limits on input."""
    chance = random.Random(0)

    def task(*pairs: tuple[object, object]) -> str:
        return json.dumps({"examples": [{"input": given, "output": wanted} for given, wanted in pairs]})

    def table(rows: int, columns: int) -> list[list[int]]:
        return [chance.choices(range(10**6), k=columns) for _ in range(rows)]

    yield "1,000 lists of 1,000.json", task(((rows := table(1000, 1000)), rows[::-1]))
    yield "100 lists of 1,000, no answer.json", task((table(100, 1000), table(100, 1000)))
    yield "8 lists of 1,000, no answer.json", task(*zip(table(8, 1000), table(8, 1000), strict=True))
    yield "200,000 examples.json", task(*((row, sum(row)) for row in table(200_000, 3)))
    yield "20,000 words.json", task((["ab"] * 20_000, ["ab"] * 19_999))
    yield "a text of 20 MB.json", task(("ab " * 3_000_000, "ba" * 5_000_000))
    yield "120 MB of numbers.jsonl", task(([7] * 20_000_000, [8] * 20_000_000))
    yield "120 MB of texts.json", task((["a"] * 12_000_000, ["b"] * 12_000_000))
    yield (
        "7 MB.yaml",
        "examples:\n" + "".join(f"- {{input: {row}, output: 1}}\n" for row in table(150_000, 3)),
    )
    yield "30 deep.synth", f"task t\n 1 => {'[' * 30}1{']' * 30}"
    yield (
        "a huge test.synth",
        "primitive range primitive map task t 3 => [[], [0], [0, 1]] test 200000 => [[]]",
    )
    yield "past the limit.json", " " * (129 << 20)


def strain() -> None:
    for name, text in large_tasks():
        Path(name).write_text(text, encoding="utf-8")
        figures = []
        for flags in (
            ("--timeout", "1"),
            ("--timeout", "1", "--max-memory", "100M"),
            ("--max-memory", "300M"),
        ):
            began = time.perf_counter()
            with Path("out").open("wb") as out:
                process = subprocess.Popen(
                    [SYNTH, "solve", name, "--json", *flags], stdout=out, stderr=subprocess.DEVNULL
                )
                peak = peak_memory(process)
            seconds, status = time.perf_counter() - began, json.loads(Path("out").read_bytes())["status"]
            figures.append(f"{status} {seconds:.2f} s {peak >> 20} MB")
        print(f"{name}: {'; '.join(figures)}", flush=True)
        Path(name).unlink()


def main() -> None:
    for engine in ((), ("--plain-python",)):
        label = "plain Python" if engine else "kernel"
        for timeout in (1, 10):
            began = time.perf_counter()
            result = json.loads(start(1, "--timeout", str(timeout), *engine).communicate()[0])
            whole = time.perf_counter() - began
            print(f"{label}, --timeout {timeout}: search {result['seconds']:.2f} s, command {whole:.2f} s")
        for megabytes in (150,) if engine else (150, 1000):
            for tasks in (1, 2):
                peak = peak_memory(start(tasks, "--timeout", "0", "--max-memory", f"{megabytes}M", *engine))
                share = peak / (megabytes << 20)
                print(f"{label}, --max-memory {megabytes}M, {tasks} at once: peak {share:.2f} of the cap")

    process = start(4, "--timeout", "0")
    time.sleep(4)
    workers, began = psutil.Process(process.pid).children(), time.perf_counter()
    os.killpg(process.pid, signal.SIGINT)
    process.wait()
    left = sum(worker.is_running() for worker in workers)
    took = time.perf_counter() - began
    print(f"Ctrl-C: exit {process.returncode} after {took:.3f} s, {left} of {len(workers)} workers left")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on its deafness
    with empty_folder():
        strain() if sys.argv[1:] == ["large"] else main()
