"""How closely --timeout, --max-memory and Ctrl-C are kept, watched from outside."""

import json
import os
import random
import signal
import subprocess
import time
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
        main()
