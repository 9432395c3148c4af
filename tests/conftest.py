import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from synth.domains.builtin import twins
from synth.solving.catalog import Catalog

ROOT = Path(__file__).resolve().parent.parent
TASKS = ROOT / "tasks"
SAMPLES = ROOT / "tests" / "samples"
SYNTH = [sys.executable, "-m", "synth"]

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
if threading.current_thread() is threading.main_thread():
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# CI must never pass by skipping the kernel.
needs_kernel = pytest.mark.skipif(twins() is None and not os.environ.get("CI"), reason="no C compiler")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """No test sees the learned files or records of the checkout."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def graphs():
    return Catalog().exactly(str(ROOT / "grammars" / "graphs.synth"))


def cli(*arguments, stdin="", env=None):
    done = subprocess.run(
        [*SYNTH, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        env=os.environ | (env or {}),
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def records(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
