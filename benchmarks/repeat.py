"""Whether two builds give the same answers from the same candidates under a budget, and how long each takes.

python benchmarks/repeat.py DATA OTHER_SYNTH [BUDGET]
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from common import PAPER, SYNTH, TEXTBOOK, empty_folder

SUITES = ("lists/lambdabeam100.jsonl", "lists/dreamcoder217.jsonl", "strings/prose.jsonl", "strings/sygus")
COMPARED = ("status", "program", "candidates")


def solved(synth: str, *arguments: object) -> tuple[dict[str, list[object]], float]:
    command = [synth, "solve", *map(str, arguments), "--timeout", "0", "--no-save", "--json"]
    began, done = time.perf_counter(), subprocess.run(command, capture_output=True)
    results = map(json.loads, done.stdout.splitlines())
    return {r["name"]: [r[key] for key in COMPARED] for r in results}, time.perf_counter() - began


def main(data: Path, other: str, budget: str = "300k") -> None:
    graphs = [(PAPER, TEXTBOOK, "--grammar", grammar) for grammar in ("graphs", "motifs")]
    for arguments in (*graphs, *((data / suite,) for suite in SUITES)):
        (ours, seconds), (theirs, others) = (
            solved(s, *arguments, "--budget", budget) for s in (SYNTH, other)
        )
        right, were = (sum(found[0] == "solved" for found in each.values()) for each in (ours, theirs))
        differing = [name for name in theirs if ours.get(name) != theirs[name]]
        print(
            f"{Path(arguments[-1]).name}: {right} of {len(ours)} right, against {were}; "
            f"{len(differing)} differ {differing[:5]}; {seconds / others:.2f} of the other's {others:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with empty_folder():
        main(folder, *sys.argv[2:])
