"""`synth fit` with default settings: the public TerpreT tasks, the parity chain and the counting program.

Usage: python benchmarks/machines.py DATA/machines
"""

import json
import sys
import time
from pathlib import Path
from statistics import median

from common import ROOT, empty_folder, synth_json

MODELS = ROOT / "tasks/machines"
TASKS = {
    "turing-invert": "turing",
    "turing-prepend": "turing",
    "turing-decrement": "turing",
    "circuit-swap": "circuit",
    "basic-block-access": "blocks",
}
SEEDS = range(5)


def report(name: str, model: str, data: Path, *flags: object) -> None:
    results, seconds = [], []
    for seed in SEEDS:
        started = time.monotonic()
        results += synth_json("fit", MODELS / f"{model}.synth", data, "--seed", seed, *flags)
        seconds.append(time.monotonic() - started)
    share = sum(r["restarts_solved"] for r in results) / sum(r["restarts"] for r in results)
    solved = sum(result["status"] == "solved" for result in results)
    tests = "".join(f" {r['tests_passed']}/{r['tests']}" for r in results if r["tests"])
    print(
        f"{name:20} {solved} of {len(results)} runs, {share:6.1%} of restarts, "
        f"median {median(seconds):.1f} s, longest {max(seconds):.1f} s{tests}",
        flush=True,
    )


def main(folder: Path) -> None:
    for name, model in TASKS.items():
        report(name, model, folder / f"{name}.json")
    report("count", "count", MODELS / "count.json")
    for length in (4, 8, 16, 32, 64, 128):
        Path("parity.json").write_text(json.dumps({"examples": [{"differs": [0] * length}]}))
        report(f"parity {length}", "parity", Path("parity.json"), "--rounds", 1)


if __name__ == "__main__":
    data = Path(sys.argv[1]).resolve()
    with empty_folder():
        main(data)
