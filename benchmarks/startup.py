"""Start to exit of some quick commands, as a ratio to another build.

    python benchmarks/startup.py OTHER/bin/synth [RUNS]

The builds take turns, so that the machine's load falls on both. Byte-compile both first. It needs Unix.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from common import ROOT, SYNTH, empty_folder

TASK = {"examples": [{"input": [1, 2, 3], "output": [3, 2, 1]}, {"input": [4, 7], "output": [7, 4]}]}
COMMANDS = {  # the arguments, and standard input
    "solve ising.yaml": (["solve", ROOT / "tasks/ising.yaml"], ""),
    "solve - (JSON)": (["solve", "-", "--json"], json.dumps(TASK)),
    "solve initials.sl": (["solve", ROOT / "examples/initials.sl"], ""),
    "run": (["run", "result.json", '[["a", "b"], ["c", "d"]]'], ""),
    "--version": (["--version"], ""),
}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str | Path], given: str) -> tuple[float, float]:
    """CPU and wall seconds."""
    cpu, wall = cpu_seconds(), time.perf_counter()
    subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=True)
    return cpu_seconds() - cpu, time.perf_counter() - wall


def main(other: Path, runs: int) -> None:
    solved = subprocess.check_output([other, "solve", ROOT / "tasks/ising.yaml", "--json"])
    Path("result.json").write_bytes(solved)
    print(f"Medians of {runs} runs: this build / the other")
    for name, (arguments, given) in COMMANDS.items():
        turns = [[timed([build, *arguments], given) for build in (SYNTH, other)] for _ in range(runs)]
        figures = []
        for index, clock in enumerate(("CPU", "wall")):
            ours, theirs = (median(turn[build][index] for turn in turns) for build in (0, 1))
            figures.append(f"{clock} {ours:.3f} / {theirs:.3f} s = {ours / theirs:.2f}")
        print(f"{name:20}{'   '.join(figures)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    other_build = Path(sys.argv[1]).absolute()
    with empty_folder():
        main(other_build, int(sys.argv[2]) if sys.argv[2:] else 21)
