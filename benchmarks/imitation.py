"""What flat traces add to a few full ones, over three seeds. Two trainings run at a time.

Usage: python benchmarks/imitation.py
"""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import SYNTH, empty_folder, synth_json

SEEDS = (1, 2, 3)
# For each world: its number of traces, the numbers of full ones to try, and how its tests are drawn.
WORLDS = {
    "addition": (160, (1, 2, 10), ("--size", 100, "--count", 100)),
    "nanocraft": (256, (1, 2, 16), ("--count", 500)),
}


def demos(world: str, path: str, *flags: object) -> None:
    subprocess.run([SYNTH, "imitate", "demos", world, "-o", path, *map(str, flags)], check=True)


def trained(world: str, count: int, full: int, seed: int) -> tuple[float, float]:
    """The share of tests whose operations are all right, and the seconds of training."""
    name = f"{world}-{count}-{full}-{seed}"
    demos(world, f"{name}.jsonl", "--count", count, "--full", full, "--seed", seed)
    (training,) = synth_json("imitate", "train", f"{name}.jsonl", "-o", f"{name}.npz", "--seed", seed)
    (tested,) = synth_json("imitate", "test", f"{name}.npz", f"{world}-tests.jsonl")
    Path(f"{name}.npz").unlink()
    return tested["repeated"] / tested["traces"], training["seconds"]


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        rows = {}
        for world, (traces, fulls, test_flags) in WORLDS.items():
            demos(world, f"{world}-tests.jsonl", "--seed", 1000, *test_flags)
            for count, full in [
                *((n, few) for few in fulls for n in (few, traces)),
                (traces, 0),
                (traces, traces),
            ]:
                rows[world, full, count - full] = [pool.submit(trained, world, count, full, s) for s in SEEDS]
        for (world, full, flat), runs in rows.items():
            shares, seconds = zip(*(run.result() for run in runs), strict=True)
            right = " ".join(f"{share:6.1%}" for share in shares)
            print(
                f"{world:10} {full:3} full, {flat:3} flat: {right}; at most {max(seconds):.0f} s", flush=True
            )


if __name__ == "__main__":
    with empty_folder():
        main()
