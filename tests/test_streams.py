"""Closed standard streams, and the command line on Windows."""

import json
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from conftest import SYNTH, TASKS, write

from synth.cli import main
from synth.cli.wildcards import expanding_wildcards

CHATTY = """
import synth
print("loading")
def following(n):
    print("called", flush=True)
    return n + 1
DOMAIN = synth.Domain("mine", [synth.Primitive("next", "int -> int", following)])
"""
SPAWNING = "import synth.search.executor as e, synth.cli.main as m; e.FORKS = False; m.main()"


@pytest.fixture
def closed():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def run(*arguments, command=SYNTH, **streams):
    streams = {"stdout": subprocess.PIPE} | streams
    return subprocess.run([*command, *map(str, arguments)], text=True, timeout=120, **streams)


def test_a_table_is_filled_though_nobody_reads_standard_error(closed):
    table = write("p.csv", "name,short\nann,a\nboris,b\ncy,\n")
    done = run("solve", "--csv", table, "--output", "short", stderr=closed)
    assert (done.returncode, done.stdout.split()[-1]) == (0, "cy,c")


def test_learn_writes_its_grammar_though_nobody_reads_either_stream(closed):
    done = run("learn", TASKS / "hmm.yaml", "--rounds", 1, "-o", "g.synth", stdout=closed, stderr=closed)
    assert (done.returncode, "define" in Path("g.synth").read_text()) == (0, True)


@pytest.mark.parametrize("command", [SYNTH, [sys.executable, "-c", SPAWNING]])
def test_a_plug_in_may_print_to_a_closed_standard_error(closed, command):
    task = write("t.json", json.dumps({"examples": [{"input": 1, "output": 3}]}))
    options = ("--plugin", write("mine.py", CHATTY), "--jobs", 2)
    done = run("solve", task, task, *options, command=command, stderr=closed)
    assert (done.returncode, done.stdout.count("next (next")) == (0, 2)


@pytest.mark.parametrize("arguments", [["--nonsense"], ["solve", "missing.yaml"]])
def test_an_error_keeps_its_exit_code_and_stays_out_of_the_results(closed, arguments):
    for streams in ({"stderr": closed}, {"preexec_fn": lambda: os.close(2)}):
        done = run(*arguments, **streams)
        assert (done.returncode, done.stdout) == (2, "")


def test_a_run_needs_no_standard_output():
    assert run("solve", TASKS / "hmm.yaml", preexec_fn=lambda: os.close(1)).returncode == 0


def test_another_broken_pipe_is_an_error(monkeypatch):
    def invoke(_):
        raise BrokenPipeError(32, "Broken pipe")

    monkeypatch.setattr(main.synth, "invoke", invoke)
    monkeypatch.setattr(sys, "argv", ["synth", "solve"])
    assert main._exit_code() == 2


def test_wildcards_are_expanded_in_paths_alone(monkeypatch):
    def parsed(name, *words):
        command = main.synth.get_command(click.Context(main.synth), name)
        for parameter in command.params:
            monkeypatch.setattr(parameter, "callback", parameter.callback)  # to put it back
        return expanding_wildcards(command).make_context(name, list(words)).params

    for name in ("b.yaml", "a.yaml", "[a].json", "a.json", "x"):
        write(name, "")
    found = parsed("solve", "*.yaml", "[a].js?n", "none*", "-", "--sketch", "?")
    assert (found["sources"], found["sketch"]) == (("a.yaml", "b.yaml", "[a].json", "none*", "-"), "?")
    assert parsed("run", "a.json", "*")["words"] == ("a.json", "*")
