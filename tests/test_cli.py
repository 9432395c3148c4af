import json
import os
import pty
import select
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, SAMPLES, SYNTH, TASKS, cli, needs_kernel, records, write

ISING, HMM = TASKS / "ising.yaml", TASKS / "hmm.yaml"
CHAIN = {"grammar": "graphs", "examples": [{"input": list("abcd"), "output": "a -- b -- c -- d"}]}
HOPELESS = CHAIN | {
    "examples": [
        {
            "input": list("abcdefg"),
            "output": "a -- d -- _1 -- _2 -- g -- b; _3 -- c -- _1; e -- _2 -- _4; f -- _4 -- a",
        },
        {"input": list("abcde"), "output": "a -- e -- _1 -- c; b -- d -- _2 -- _3 -- _4 -- _5 -- a"},
    ]
}


def lines(*tasks):
    return "".join((task if isinstance(task, str) else json.dumps(task)) + "\n" for task in tasks)


def start(*arguments, **streams):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        [*SYNTH, *map(str, arguments)], text=True, start_new_session=True, **pipes | streams
    )


def test_solve_prints_plain_text_in_a_pipe_and_keeps_one_record_a_task():
    for _ in range(2):
        done = cli("solve", ISING)
    assert done.returncode == 0
    assert "\\rows -> foldr unionC null (map (foldr unionC null) rows)" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert len(list(Path(".synth/results").iterdir())) == 1


def test_json_has_the_keys_of_the_contract():
    (record,) = records(cli("solve", HMM, "--json", "--no-save", "--notation", "combinators"))
    keys = (
        "format name type grammar status program passed examples tests_passed tests bits candidates seconds"
    )
    assert set(record) >= {*keys.split(), "message", "definitions", "plugins", "directed", "task", "frontier"}
    assert "\\" not in record["program"]
    assert "tests" not in record["task"]
    assert not Path(".synth").exists()


def test_standard_input_is_saved_only_on_request():
    assert cli("solve", "-", stdin=ISING.read_text()).returncode == 0
    assert not Path(".synth").exists()
    assert cli("solve", "-", "--save", stdin=json.dumps(CHAIN, indent=2)).returncode == 0
    assert Path(".synth").exists()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_record_does_not_stop_the_stream(jobs):
    stream = lines(
        "not json", CHAIN, '{"name": "cut", "examples": [{"input"', CHAIN | {"grammar": "nope"}, CHAIN
    )
    done = cli("solve", "-", "--json", "--in-order", "--jobs", jobs, stdin=stream)
    assert [record["status"] for record in records(done)] == ["error", "solved", "error", "error", "solved"]
    assert done.returncode == 2
    assert all(f"<stdin>:{line}:" in done.stderr for line in (1, 3, 4))


def test_results_come_out_before_the_input_ends_and_pass_slow_tasks():
    with start("solve", "-", "--json", "--jobs", 2, "--timeout", 0) as process:
        process.stdin.write(lines(HOPELESS, HOPELESS, HOPELESS, CHAIN | {"name": "quick"}))
        process.stdin.flush()
        if not select.select([process.stdout], [], [], 60)[0]:  # the slow ones would never end
            os.killpg(process.pid, signal.SIGKILL)
        assert json.loads(process.stdout.readline())["name"] == "quick"
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(timeout=20) == 130
        assert "Traceback" not in process.stderr.read()
    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)


def test_a_task_outlives_its_worker():
    write("fatal.py", "import os, pathlib, synth\n"
        "def risky(n):\n"
        "    if not pathlib.Path('died').exists():\n"
        "        pathlib.Path('died').touch()\n"
        "        os._exit(9)\n"
        "    return n + 1\n"
        "D = synth.Domain('risky', [synth.Primitive('next', 'int -> int', risky)])\n")  # fmt: skip
    task = {"examples": [{"input": 1, "output": 3}]}
    done = cli("solve", "-", "--json", "--plugin", "fatal.py", "--jobs", 2, stdin=lines(task, task))
    assert [record["status"] for record in records(done)] == ["solved", "solved"]
    assert Path("died").exists()


def test_a_closed_pipe_ends_the_run_quietly():
    with start("enumerate", "--limit", 0, "--timeout", 0) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(timeout=60), process.stderr.read()) == (0, "")


def test_under_a_budget_nothing_else_changes_an_answer():
    def answers(*sources, jobs, hash_seed):
        done = cli(
            "solve",
            *sources,
            "--json",
            "--budget",
            "20k",
            "--timeout",
            0,
            "--jobs",
            jobs,
            env={"PYTHONHASHSEED": hash_seed},
        )
        return {record["name"]: record | {"seconds": 0} for record in records(done)}

    together = answers(TASKS / "cylinder.yaml", HMM, ISING, jobs=2, hash_seed="1")
    assert together == answers(ISING, HMM, TASKS / "cylinder.yaml", jobs=1, hash_seed="2")
    assert together["cylinder"]["status"] == "budget"


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--timeout", "0.3"], "timeout"),
        pytest.param(["--timeout", "0", "--max-memory", "60M"], "memory", marks=needs_kernel),
    ],
)
def test_a_limit_ends_the_search(flags, status):
    done = cli("solve", "-", "--json", "--jobs", 1, *flags, stdin=lines(HOPELESS))
    assert (done.returncode, records(done)[0]["status"]) == (1, status)
    assert "missing edges" in records(done)[0]["message"]


def test_a_terminal_gets_live_progress():
    ours, theirs = pty.openpty()
    write("hard.json", json.dumps(HOPELESS))
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    with start("solve", "hard.json", "--timeout", 0, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        shown, give_up = b"", time.monotonic() + 60
        while b"candidates, cost" not in shown and time.monotonic() < give_up:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    assert process.returncode == 130
    assert b"\x1b[" in shown
    assert b"hard: interrupted" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "missing.yaml"], "missing.yaml: no such file"),
        (["solve", "."], "there are no tasks"),
        (["solve", "-"], "there are no tasks"),
        (["solve", ISING, "--timeout", "soon"], "not a duration"),
        (["solve", ISING, "--max-memory", "2"], "too small"),
        (["solve", ISING, "--grammar", "grphs"], "did you mean `graphs`?"),
        (["solve", ISING, "--plugin", "missing.py"], "missing.py"),
        (["run", ISING], "this is not a result"),
        (["run", "--program", "foldr unoinC null", "[]"], "did you mean `unionC`?"),
        (["run", "--program", "flip"], "takes 1 argument, not 0"),
        (["run", "--program", "foldr union null", "a"], "argument 1: expected a list[graph]"),
        (["run", "--program", "flip", "--direct"], "did you mean `--directed`?"),
        (["run", "--program", "flip", "a", "--min-confidence", 0.9], "only cells have a confidence"),
        (["check", ISING, "--program", "foldr unionC null"], "type error"),
        (["enumerate", "--type", "a -> a"], "without variables"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_usage_exits_2_and_says_why(arguments, message):
    done = cli(*arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_run_applies_a_result_in_each_format():
    write("both.jsonl", cli("solve", HMM, ISING, "--json").stdout)
    assert "--name" in cli("run", "both.jsonl", '["a"]').stderr
    run = ("run", "both.jsonl", "--name", "hmm")
    (graph,) = records(cli(*run, '["_1", "b"]', "--json"))
    assert (graph["nodes"], len(graph["latent"]), len(graph["edges"])) == (["_1", "b"], 2, 3)
    assert "_1" not in graph["latent"]
    assert cli(*run, "[x]").stdout == "x -- _1\n"
    assert '"say \\"hi\\"\\\\" -- "_1";' in cli(*run, json.dumps(['say "hi"\\']), "--format", "dot").stdout


def test_run_each_keeps_one_line_a_row():
    done = cli("run", "--program", "head", "--each", "-", "--json", stdin='[["a"]]\n[[]]\n\noops\n[["b"]]\n')
    assert [record.get("nodes", "error" in record) for record in records(done)] == [["a"], True, True, ["b"]]
    assert "<stdin>:2" in done.stderr
    assert done.returncode == 2


def test_run_keeps_direction_on_request():
    assert cli("run", "--program", "foldl unionHT latent", "--directed", "[a]").stdout == "_1 -> a\n"


def test_check_validates_and_explains():
    assert cli("check", ISING).returncode == 0
    assert cli("check", ISING, "--program", "(((S B) map) ((foldr unionC) null))").returncode == 0
    done = cli("check", HMM, "--program", "foldr unionC null")
    assert done.returncode == 1
    assert "example 1 (line 5), on [mon, tue]: missing nodes: _1, _2" in done.stdout


def test_enumerate_lists_programs():
    listed = records(
        cli("enumerate", "--grammar", "graphs", "--type", "graph -> graph", "--limit", 5, "--json")
    )
    assert (len(listed), listed[0]["program"]) == (5, r"\g -> g")


def test_without_the_kernel_synth_says_so_and_still_solves():
    write("site/sitecustomize.py", "import sys\nsys.modules['synth.domains.graphs.packed'] = None\n")
    done = cli("solve", ROOT / "examples" / "ladder.synth", env={"PYTHONPATH": "site"})
    assert done.returncode == 0
    assert "plain Python" in done.stderr


@pytest.mark.parametrize("command", [("train", "--grammar", "lists"), ("reason", "train", "stories.txt")])
def test_training_replaces_no_other_kind_of_file(command):
    done = cli(*command, "-o", write("notes.npz", "precious"))
    assert done.returncode == 2 and "-o would replace" in done.stderr
    assert Path("notes.npz").read_text(encoding="utf-8") == "precious"


def test_text_goes_into_a_pipe_as_it_is():
    assert cli("run", "--program", "trim", '"a\\u0001b"').stdout == "a\x01b\n"


@pytest.mark.parametrize("damage", [{"bits": "many"}, {"given_up": [1e999]}, {"message": 3}])
def test_a_damaged_result_is_bad_input(damage):
    record = json.loads((SAMPLES / "result-1.json").read_text(encoding="utf-8")) | damage
    done = cli("export", write("r.json", json.dumps(record)))
    assert done.returncode == 2 and "damaged" in done.stderr
