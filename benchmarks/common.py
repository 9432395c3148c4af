"""Shared by the benchmarks. They run in an empty folder, so that no learned file is picked up."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAPER, TEXTBOOK = ROOT / "tasks/graphs/paper", ROOT / "tasks/graphs/textbook"
SYNTH = str(Path(sys.executable).with_name("synth"))


@contextmanager
def empty_folder() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def synth_json(*arguments: object, show_notes: bool = False) -> list[dict[str, Any]]:
    done = subprocess.run([SYNTH, *map(str, arguments), "--json"], capture_output=True, encoding="utf-8")
    if done.returncode > 1:
        sys.exit(done.stderr)
    if show_notes:
        print(done.stderr, end="")
    return [json.loads(line) for line in done.stdout.split(os.linesep) if line]


def tally(results: list[dict[str, Any]]) -> str:
    missed = [f"{result['name']} ({result['status']})" for result in results if result["status"] != "solved"]
    return f"{len(results) - len(missed)} of {len(results)}" + (
        f"; missed: {', '.join(sorted(missed))}" if missed else ""
    )
