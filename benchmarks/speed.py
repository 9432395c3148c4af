"""Search time beside another build's, on one core with 10 s a task.

    python benchmarks/speed.py DATA OTHER_SYNTH

A task counts towards the ratio if the other build gets it right, and takes over 0.3 s to do so.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import families
from common import PAPER, SYNTH, TEXTBOOK, empty_folder

SLOW = 0.3


def solved(synth: str, *arguments: object) -> dict[str, dict]:
    command = [synth, "solve", *map(str, arguments), "--timeout", "10", "--jobs", "1", "--no-save", "--json"]
    results = map(json.loads, subprocess.run(command, capture_output=True).stdout.splitlines())
    return {result["name"]: result for result in results if result["status"] == "solved"}


def main(data: Path, other: str) -> None:
    Path("families.jsonl").write_text("\n".join(map(json.dumps, families.tasks())), encoding="utf-8")
    suites = {
        "graphs": (PAPER, TEXTBOOK, "families.jsonl", "--grammar", "graphs"),
        "lists": (data / "lists/lambdabeam100.jsonl", data / "lists/dreamcoder217.jsonl"),
        "text": (data / "strings/prose.jsonl",),
        "SyGuS text": (data / "strings/sygus",),
    }
    every = []
    for name, arguments in suites.items():
        ours, theirs = (solved(synth, *arguments) for synth in (SYNTH, other))
        both = ours.keys() & theirs.keys()
        ratios = [theirs[n]["seconds"] / ours[n]["seconds"] for n in both if theirs[n]["seconds"] > SLOW]
        bits, their_bits = (sum(each[n]["bits"] for n in both) for each in (ours, theirs))
        print(
            f"{name}: {len(ours)} right, against {len(theirs)}, losing {sorted(theirs.keys() - both)}; "
            f"{geometric_mean(ratios):.2f} times as fast on {len(ratios)}; "
            f"{bits / their_bits:.3f} of the bits",
            flush=True,
        )
        every += ratios
    print(f"all: {geometric_mean(every):.2f} times as fast on {len(every)}")


if __name__ == "__main__":
    folder, other_build = Path(sys.argv[1]).resolve(), str(Path(sys.argv[2]).absolute())
    with empty_folder():
        main(folder, other_build)
