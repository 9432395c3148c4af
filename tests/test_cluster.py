"""`--scheduler`, on a real scheduler and workers on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from conftest import SYNTH, TASKS, cli, needs_kernel, records, write

from synth import read_tasks
from synth.base.errors import SynthError
from synth.solving import cluster
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.strategy import Settings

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
        examples = [{"input": xs, "output": sorted(xs)} for xs in ([2, 7, 1], [9, 4, 8, 5])]
        print(json.dumps({"examples": examples}), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["status"] == "solved"
    assert process.returncode == 0


def wait_until(holds):
    for _ in range(300):
        if holds():
            return
        time.sleep(0.1)
    pytest.fail("it never came about")


def test_ctrl_c_stops_the_search_on_the_worker(scheduler):
    from distributed import Client

    def searching():
        return any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    task = {"examples": [{"input": [n, 7], "output": [pow(n, 9, 1009), 5 * n % 13]} for n in range(20)]}
    command = [
        *SYNTH,
        "solve",
        write("t.json", json.dumps(task)),
        "--timeout",
        "100",
        "--scheduler",
        scheduler,
    ]
    with Client(scheduler, set_as_default=False) as client, subprocess.Popen(command) as process:
        wait_until(searching)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        wait_until(lambda: not searching())


@pytest.mark.parametrize("name", ["Python", "Dask"])
def test_another_version_is_named(scheduler, monkeypatch, name):
    theirs = cluster._versions()
    with pytest.raises(
        SynthError, match=f"it has a build of synth .*{name} {theirs[name]}.*, and this is 0.0"
    ):
        cluster._work("0.0", b"", b"")
    monkeypatch.setattr(cluster, "_versions", lambda: theirs | {name: "1.0"})
    with pytest.raises(SynthError, match=f"the scheduler has {name} {theirs[name]}, and this is {name} 1.0"):
        cluster.Cluster(scheduler, print)


@pytest.mark.parametrize("has_given_up", [False, True])
def test_a_scheduler_that_goes_between_tasks_is_reported(monkeypatch, has_given_up):
    from distributed import LocalCluster

    def tasks():
        local.close()
        wait_until(lambda: ours._client.status in (["closed"] if has_given_up else ["connecting", "closed"]))
        yield from read_tasks(TASKS / "hmm.yaml")

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    local = LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0")
    with (
        local,
        closing(cluster.Cluster(local.scheduler_address, print)) as ours,
        pytest.raises(SynthError, match="the scheduler was lost"),
    ):
        list(ours.solve_all(tasks(), GrammarChoice(Catalog()).settle, Settings()))


def test_a_bad_address_is_refused():
    done = cli("solve", TASKS / "hmm.yaml", "--scheduler", "nonsense://127.0.0.1")
    assert (done.returncode, "cannot reach a Dask scheduler" in done.stderr) == (2, True)


def test_a_scheduler_without_synth_is_reported():
    write("bare/synth.py", "raise ModuleNotFoundError(\"No module named 'synth'\")")
    command = [sys.executable, "-m", "dask", "scheduler", "--host", "127.0.0.1", "--port", "0"]
    command += ["--scheduler-file", "address.json", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    env, file = os.environ | {"PYTHONPATH": str(Path("bare").resolve())}, Path("address.json")
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            done = cli("solve", TASKS / "hmm.yaml", "--scheduler", json.loads(file.read_text())["address"])
        finally:
            process.terminate()
    assert (done.returncode, "install the same synth" in done.stderr) == (2, True)
