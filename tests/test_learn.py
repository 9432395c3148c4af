import re
import shutil
import signal
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from conftest import SAMPLES, SYNTH, TASKS, cli, needs_kernel, records, write

import synth
from synth.base import types
from synth.base.errors import SynthError
from synth.base.terms import Apply, Name
from synth.language.cost import CostModel
from synth.language.syntax import parse_type
from synth.search.limits import Limits, Watch
from synth.search.paper.expressions import Expressions
from synth.solving.catalog import Catalog

PAPER = TASKS / "graphs" / "paper"
CURRICULUM = [PAPER / f"{name}.yaml" for name in ("chain", "ring", "cylinder", "deep-cylinder")]
OPTIONS = ("--budget", "20k", "--timeout", "0", "--json")


def learned(path):
    return Path(path).read_text(encoding="utf-8")


def timeless(done):
    return [record | {"seconds": 0} for record in records(done)]


def test_easy_tasks_make_hard_ones_easy_and_held_out_ones_teach_nothing():
    done = cli("learn", *CURRICULUM[:3], "--test", CURRICULUM[3], "-o", "a.synth", "--rounds", 2, *OPTIONS)
    assert [(r["status"], r["held_out"]) for r in records(done)] == [("solved", False)] * 3 + [
        ("solved", True)
    ]
    assert re.search(r"^ +0 .* 0 of 1 .*\n +1 +2 of 3 .*\n +2 +3 of 3 ", done.stderr, re.MULTILINE)
    assert "deep" not in learned("a.synth")
    write("results.jsonl", done.stdout)
    assert (
        len(records(cli("run", "results.jsonl", "--name", "cylinder", "[a,b,c,d,e]", "--json"))[0]["edges"])
        == 15
    )


def test_tests_only_veto_an_entry():
    tasks = synth.read_tasks(*CURRICULUM[:2])
    chain, ring = tasks
    runs = {
        "none": [replace(task, tests=()) for task in tasks],
        "right": tasks,
        "wrong": [chain, replace(ring, tests=chain.tests)],
        "otherwise wrong": [chain, replace(ring, tests=chain.examples)],
    }
    last = {}
    for folder, given in runs.items():
        last[folder] = synth.learn(given, f"{folder}/mine.synth", budget=20_000, rounds=2)[-1].status
    assert list(last.values()) == ["solved", "solved", "overfit", "overfit"]
    none, right, wrong, otherwise_wrong = (learned(f"{folder}/mine.synth") for folder in runs)
    assert (none, wrong) == (right, otherwise_wrong)
    assert ("define ring" in right, "define ring" in wrong) == (True, False)


def test_a_resumed_run_ends_as_an_unbroken_one(monkeypatch):
    unbroken = cli("learn", *CURRICULUM, "-o", "mine.synth", "--rounds", 3, "--jobs", 1, *OPTIONS)
    expected = learned("mine.synth")
    Path("again").mkdir()
    monkeypatch.chdir("again")
    command = ["learn", *CURRICULUM, "-o", "mine.synth", "--rounds", "3", *OPTIONS]
    with subprocess.Popen(
        [*SYNTH, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as run:
        next(line for line in run.stderr if line.split()[0] == "1")
        run.send_signal(signal.SIGINT)
        run.stderr.read()
    assert run.returncode == 130
    resumed = cli(*command, "--resume", env={"PYTHONHASHSEED": "7"})
    assert "resuming after round" in resumed.stderr
    assert (learned("mine.synth"), timeless(resumed)) == (expected, timeless(unbroken))
    write("mine.synth", expected + "define extra = flip\n")
    assert "has changed since this checkpoint" in cli(*command, "--resume").stderr
    assert "other search options" in cli(*command, "--resume", "--seed", 1).stderr


def test_a_checkpoint_of_format_1_resumes():
    command = ("learn", SAMPLES / "task-1.yaml", "--grammar", "graphs", "-o", "mine.synth", *OPTIONS)
    cli(*command, "--rounds", 1)
    Path("mine.synth").unlink()
    shutil.copy(SAMPLES / "checkpoint-1.json", *Path(".synth", "checkpoints").iterdir())
    done = cli(*command, "--rounds", 2, "--resume")
    assert "resuming after round 1" in done.stderr
    assert records(done)[0]["status"] == "solved"


def test_learning_again_builds_on_a_renamed_entry():
    cli("learn", CURRICULUM[0], *OPTIONS)
    path = Path("grammars", "graphs.learned.synth")
    write(path, learned(path).replace("chain", "path"))
    (result,) = records(cli("learn", PAPER / "ising.yaml", *OPTIONS))
    assert result["program"] == r"\rows -> path (map path rows)"
    assert list(path.parent.iterdir()) == [path]


def test_tasks_of_different_grammars_need_one_named():
    done = cli("learn", CURRICULUM[0], TASKS / "lists")
    assert done.returncode == 2
    assert "several grammars (graphs, lists)" in done.stderr


@needs_kernel
def test_motifs_is_the_default_and_solves_a_family_that_it_never_saw():
    def coupled(n):
        steps = [f"_a{i} -- _b{i}; _a{i} -- x{i}; _b{i} -- x{i}" for i in range(n)]
        chains = [" -- ".join(f"_{row}{i}" for i in range(n)) for row in "ab"]
        return {"input": [f"x{i}" for i in range(n)], "output": "; ".join(steps + chains)}

    result = synth.solve({"examples": [coupled(3), coupled(5)], "tests": [coupled(9)]}, budget=50_000)
    assert (result.status, result.grammar) == ("solved", "motifs")


def test_the_frontier_is_the_most_probable_expressions():
    grammar = Catalog().from_text(
        "lambdas off  weight S 1  primitive null weight 2  primitive flip  primitive union  primitive head",
        write("tiny.synth", ""),
    )
    type_, costs = parse_type("graph -> graph"), CostModel(grammar)
    by_size = {1: [Name(name) for name, entry in grammar.entries.items() if entry.weight]}
    for size in range(2, 7):
        pairs = (p for left in range(1, size) for p in product(by_size[left], by_size[size - left]))
        by_size[size] = [term for term in (Apply(*pair) for pair in pairs) if is_typed(grammar, term)]
    every = [
        term for terms in by_size.values() for term in terms if types.unifiable(grammar.check(term), type_)
    ]
    frontier = Expressions(costs, Watch(Limits())).most_probable(type_, 15)
    assert [e.bits for e in frontier] == pytest.approx(sorted(costs.bits(term, type_) for term in every)[:15])
    assert [e.bits for e in frontier] == pytest.approx([costs.bits(e.term, type_) for e in frontier])


def is_typed(grammar, term):
    try:
        grammar.check(term)
    except SynthError:
        return False
    return True


def test_the_papers_method_learns_the_chains_fragment_and_builds_the_ising_model_from_it():
    tasks = [
        PAPER / f"{name}.yaml"
        for name in ("ising", "chain", "independent", "latent", "hmm", "cylinder", "reverse-hmm")
    ]
    command = (
        "learn",
        *tasks,
        "--grammar",
        "paper",
        "--search",
        "beam",
        "--beam-steps",
        0,
        "-o",
        "mine.synth",
        "--json",
    )
    assert records(cli(*command, "--rounds", 1))[0]["status"] == "budget"
    (fragment,) = re.findall(r"define (\w+) .*= foldr unionC  ", learned("mine.synth"))
    ising = records(cli(*command, "--rounds", 2, "--resume"))[0]
    assert ising["status"] == "solved"
    assert fragment in ising["program"]
    assert "The task" not in learned("mine.synth")


def test_the_beam_composes_a_move_with_a_seed():
    beam = ("solve", PAPER / "ring.yaml", "--grammar", "paper", "--search", "beam", "--json", "--beam-steps")
    assert [records(cli(*beam, steps))[0]["status"] for steps in (0, 1)] == ["budget", "solved"]
