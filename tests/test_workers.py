"""Worker processes, forked and spawned."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from conftest import TASKS, write

from synth import read_tasks
from synth.search import executor
from synth.search.executor import Died, Pool, WorkerBug
from synth.search.limits import Limits
from synth.solving.batch import solve_all
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.strategy import Settings

PLUGIN = """
import os, threading, synth
LOCK = threading.Lock()

def following(n):
    with LOCK, open(f"{os.getpid()}.pid", "w"):
        return n + 1

DOMAIN = synth.Domain("mine", [synth.Primitive("next", "int -> int", %s)])
"""
# It has no `if __name__ == "__main__"`.
SCRIPT = """
import sys, synth, synth.search.executor as executor
executor.FORKS = False
print("began")
start = executor.Pool._start_worker
executor.Pool._start_worker = lambda pool: print("spawned") or start(pool)
tasks = [task for path in sys.argv[1:] for task in synth.read_tasks(path)]
synth.learn(tasks, output="g.synth", rounds=1, jobs=2)
"""


def results(pool, items):
    return [result for _, _, result in pool.results(items, print)]


def test_a_worker_that_died_idle_is_not_held_against_a_task(tmp_path):
    def dying_once(item, *_):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(9)
        return item

    with Pool(dying_once, 2) as pool:
        for worker in pool._workers.values():
            worker.kill()
            worker.join()
        assert results(pool, ["a"]) == ["a"]


def test_killing_every_worker_at_once_is_one_death():
    def work(item, _, report):
        report(None)
        return signal.pause() if is_old else item

    def kill_the_old(*_):
        while old:
            old.pop().kill()

    is_old = True
    with Pool(work, 2) as pool:
        old, is_old = list(pool._workers.values()), False
        assert [result for *_, result in pool.results(["a"], kill_the_old)] == ["a"]


def test_a_task_that_kills_two_workers_is_given_up():
    with Pool(lambda item, *_: item or os._exit(9), 1) as pool:
        assert results(pool, ["", "a"]) == [Died("its worker died twice, with exit code 9"), "a"]


def test_a_broken_pipe_in_the_work_is_not_taken_for_the_parent_s_going():
    def work(*_):
        raise BrokenPipeError

    with Pool(work, 1) as pool, pytest.raises(WorkerBug):
        results(pool, ["a"])


def solved(tasks, choice, jobs):
    found = solve_all(tasks, choice.settle, Settings(Limits(None, 20_000)), jobs)
    return [replace(result, seconds=0) for _, result in sorted(found)]


def test_spawned_workers_give_the_same_results(monkeypatch):
    monkeypatch.setattr(executor, "FORKS", False)
    tasks = [task for name in ("hmm", "ising", "cylinder") for task in read_tasks(TASKS / f"{name}.yaml")]
    choice = GrammarChoice(Catalog())
    assert solved(tasks, choice, 1) == solved(tasks, choice, 2)


@pytest.mark.parametrize(
    ("function", "is_sent"),
    [("following", True), ("lambda n: following(n)", True), ("lambda n: LOCK and following(n)", False)],
)
def test_a_plug_in_runs_in_spawned_workers_or_else_here(monkeypatch, tmp_path, function, is_sent):
    monkeypatch.setattr(executor, "FORKS", False)
    choice = GrammarChoice(Catalog([str(write("spawned.py", PLUGIN % function))]), "mine")
    (task,) = read_tasks(write("t.json", json.dumps({"examples": [{"input": 1, "output": 3}]})))
    try:
        assert [result.status for result in solved([task, task], choice, 2)] == ["solved"] * 2
    finally:
        del sys.modules["synth_plugin_spawned"]
    assert (tmp_path / f"{os.getpid()}.pid").exists() != is_sent


def test_spawned_workers_do_not_run_the_user_s_script_again():
    command = [sys.executable, write("script.py", SCRIPT), TASKS / "hmm.yaml", TASKS / "ising.yaml"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout.split(), done.stderr) == (["began", "spawned", "spawned"], "")
