"""Work is never lost: `compress` runs side by side, and `learn` killed at random moments and resumed."""

import argparse
import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from common import PAPER, empty_folder

import synth

SYNTH = [sys.executable, "-m", "synth"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
TASKS = [str(PAPER / f"{name}.yaml") for name in ("chain", "ring", "cylinder")]
LEARN = [*SYNTH, "learn", *TASKS, "--rounds", "2", "--budget", "5k", "--timeout", "0"]
LEARNED = Path("grammars", "graphs.learned.synth")


def pairs(count: int) -> bool:
    names, whole = ("chain", "star"), 0
    results = [synth.solve(*synth.read_tasks(PAPER / f"{name}.yaml")) for name in names]
    for _ in range(count):
        with empty_folder():
            for result in results:
                Path(f"{result.name}.json").write_text(json.dumps(synth.result_to_json(result)))
            runs = [subprocess.Popen([*SYNTH, "compress", f"{name}.json"], **QUIET) for name in names]
            codes = [run.wait() for run in runs]
            defined = set(re.findall(r"^define (\w+)", LEARNED.read_text(), re.MULTILINE))
            whole += codes == [0, 0] and defined >= set(names) and [*LEARNED.parent.iterdir()] == [LEARNED]
    print(f"pairs of compress that kept both entries, and left no other file: {whole} of {count}", flush=True)
    return whole == count


def started(jobs: int) -> subprocess.Popen[bytes]:
    """Once it has loaded Python and reached its output's folder: a kill before that shows nothing."""
    run = subprocess.Popen([*LEARN, "--jobs", str(jobs)], **QUIET)
    while not LEARNED.parent.exists() and run.poll() is None:
        time.sleep(0.002)
    return run


def kills(count: int, seed: int) -> bool:
    with empty_folder():
        run, began = started(1), time.monotonic()
        code, seconds, expected = run.wait(), time.monotonic() - began, LEARNED.read_text()
    random, done, same, with_grammar = Random(seed), 0, 0, 0
    while done < count:
        how = (signal.SIGKILL, signal.SIGTERM)[done % 2]
        with empty_folder():
            run = started(jobs=1 + done // 2 % 2)
            time.sleep(random.uniform(0, seconds))
            run.send_signal(how)
            if run.wait() == code:  # it had finished, so this moment does not count
                seconds *= 0.95
                continue
            done, with_grammar = done + 1, with_grammar + LEARNED.exists()
            resumed = subprocess.run([*LEARN, "--jobs", "1", "--resume"], capture_output=True, text=True)
            if run.returncode in (-how, 128 + how) and resumed.returncode == code:
                same += LEARNED.read_text() == expected
            else:
                print(f"{how.name} gave exit {run.returncode}, and then: {resumed.stderr}")
    print(f"killed runs of learn that resumed to the same grammar: {same} of {count}")
    print(f"  half by SIGKILL and half by SIGTERM; {with_grammar} had written a grammar by then")
    return same == count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    sys.exit(not all([pairs(given.trials), kills(given.trials, given.seed)]))
