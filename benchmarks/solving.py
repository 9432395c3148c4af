"""The graph suites with no learning, at 10 s a task; and start-up, beside importing numpy."""

import statistics
import subprocess
import sys
import time

from common import PAPER, ROOT, SYNTH, TEXTBOOK, empty_folder, synth_json, tally

REPEATS = 21


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    commands = [SYNTH, "solve", str(ROOT / "tasks/ising.yaml")], [sys.executable, "-c", "import numpy"]
    runs = [[seconds(command) for command in commands] for _ in range(REPEATS)]
    ising, numpy = map(statistics.median, zip(*runs, strict=True))
    print(f"Ising, start to exit: {ising:.3f} s; import numpy: {numpy:.3f} s; ratio {ising / numpy:.2f}")
    for suite in (PAPER, TEXTBOOK):
        results = synth_json("solve", suite, "--grammar", "graphs", "--timeout", 10)
        slowest = max(result["seconds"] for result in results if result["status"] == "solved")
        print(f"{suite.name}: {tally(results)}; the slowest answer took {slowest:.1f} s")


if __name__ == "__main__":
    with empty_folder():
        main()
