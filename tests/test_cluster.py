"""`--scheduler`, on a real scheduler and workers on loopback."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import SYNTH, TASKS, cli, needs_kernel, records, write

pytestmark = needs_kernel

PLUGIN = """
import functools, os, signal
from synth import Domain, Primitive
from neighbour import FACTOR

def scale(n):
    if os.path.exists(FUSE) and os.getcwd() != os.path.dirname(FUSE):
        os.remove(FUSE)
        os.kill(os.getpid(), signal.SIGKILL)
    return FACTOR * n

FUSE = os.path.abspath("fuse")
@functools.cache
def following(n):
    import late
    return n + late.STEP

NEXT = Primitive("next", "int -> int", following)
DOMAIN = Domain("mine", [Primitive("scale", "int -> int", scale), NEXT])
"""


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """Its workers start in a folder of their own, so they see none of a test's files."""
    folder, dask = tmp_path_factory.mktemp("cluster"), [sys.executable, "-m", "dask"]
    shared = ["--scheduler-file", "address.json", "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"], ["worker", "--nworkers", "2", "--nthreads", "1"]]
    processes = [
        subprocess.Popen([*dask, *c, *shared], cwd=folder, stderr=subprocess.DEVNULL) for c in commands
    ]
    try:
        for _ in range(600):
            time.sleep(0.1)
            if (file := folder / "address.json").exists() and file.read_text().endswith("}"):
                break
        yield json.loads(file.read_text())["address"]
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait(60)


def timeless(done):
    return [record | {"seconds": None} for record in records(done)]


def test_a_cluster_gives_the_results_of_a_local_run(scheduler):
    write("bad.json", '{"examples": []}')
    arguments = (
        "solve",
        TASKS / "lists",
        TASKS / "ising.yaml",
        "bad.json",
        TASKS / "cylinder.yaml",
        "--json",
    )
    arguments += ("--in-order", "--budget", "200k", "--timeout", 0, "--neural")
    local, remote = cli(*arguments), cli(*arguments, "--scheduler", scheduler)
    assert timeless(local) == timeless(remote)
    assert (len(records(remote)), remote.returncode) == (7, 2)


def test_learning_on_a_cluster_gives_the_same_grammar(scheduler):
    arguments = (
        "learn",
        TASKS / "hmm.yaml",
        TASKS / "ising.yaml",
        "--rounds",
        2,
        "--budget",
        "100k",
        "--timeout",
        0,
    )
    cli(*arguments, "-o", "a/g.synth")
    cli(*arguments, "-o", "b/g.synth", "--scheduler", scheduler)
    assert "define" in Path("a/g.synth").read_text()
    assert Path("a/g.synth").read_text() == Path("b/g.synth").read_text()


def test_a_plug_in_is_sent_and_a_killed_worker_loses_no_task(scheduler):
    write("neighbour.py", "FACTOR = 3")
    write("late.py", "STEP = 1")
    write("fuse", "")
    tasks = [{"examples": [{"input": n, "output": 3 * n + k} for n in (1, 5)]} for k in range(1, 7)]
    options = ("--plugin", write("mine.py", PLUGIN), "--json", "--scheduler", scheduler)
    done = cli("solve", "-", *options, stdin="\n".join(map(json.dumps, tasks)))
    assert [record["status"] for record in records(done)] == ["solved"] * 6
    assert not Path("fuse").exists()


def test_results_come_before_the_input_ends(scheduler):
    command = [*SYNTH, "solve", "-", "--json", "--scheduler", scheduler]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print('{"examples": [{"input": [2, 1], "output": [1, 2]}]}', file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["status"] == "solved"
    assert process.returncode == 0


def test_a_bad_address_is_refused():
    done = cli("solve", TASKS / "hmm.yaml", "--scheduler", "nonsense://127.0.0.1")
    assert (done.returncode, "cannot reach a Dask scheduler" in done.stderr) == (2, True)
