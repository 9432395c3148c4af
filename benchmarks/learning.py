"""Learning on the graph suites. Name the parts to run, or none for all.

python benchmarks/learning.py [suites] [ablations] [unseen] [beam]
"""

import json
import statistics
import sys
from dataclasses import replace
from pathlib import Path

import families
from common import PAPER, ROOT, empty_folder, synth_json, tally

import synth
from synth.domains.builtin import USUAL_OPTIONS
from synth.language.semantics import Semantics
from synth.solving.catalog import Catalog
from synth.solving.dependencies import grammar_of
from synth.solving.verifier import Verifier

GRAPHS = ROOT / "tasks/graphs"


def learn(label: str, *arguments: object) -> list[dict[str, object]]:
    results = synth_json("learn", *arguments, "-o", "learned.synth", show_notes=True)
    fitting = sum(result["passed"] == result["examples"] for result in results)
    print(f"{label}: {fitting} fit; right on {tally(results)}", flush=True)
    return results


def suites() -> None:
    learn("paper, 3 rounds of 3 s", PAPER, "--grammar", "graphs", "--rounds", 3, "--timeout", 3)
    (before,) = synth_json("solve", PAPER / "cylinder.yaml", "--no-save")
    synth_json(
        "solve", *(PAPER / f"{name}.yaml" for name in ("independent", "chain", "ring", "star", "ising"))
    )
    synth_json("compress")
    (after,) = synth_json("solve", PAPER / "cylinder.yaml")
    print(f"cylinder: {before['candidates']:,} candidates, and {after['candidates']:,} after compress")
    leave_one_family_out(
        learn("all, 4 rounds of 5 s", GRAPHS, "--grammar", "graphs", "--rounds", 4, "--timeout", 5)
    )


def ablations() -> None:
    for label, off in (
        ("compression alone", "--max-task-entries"),
        ("solved tasks alone", "--max-abstractions"),
    ):
        learn(label, GRAPHS, "--grammar", "graphs", "--rounds", 4, "--timeout", 5, off, 0)


def leave_one_family_out(records: list[dict[str, object]]) -> None:
    """Solve each task with what the other families' final programs compress to."""
    Path("results.json").write_text(json.dumps(records), encoding="utf-8")
    results, outcomes = synth.read_results("results.json"), []
    for task, own in zip(synth.read_tasks(GRAPHS), results, strict=True):
        others = [
            other for other in results if not (other is own or solves(other, own) or solves(own, other))
        ]
        Path("rest.synth").unlink(missing_ok=True)
        synth.compress(others, "rest.synth", grammar="graphs")
        outcomes.append(synth.result_to_json(synth.solve(task, grammar="rest.synth", timeout=5)))
    print(f"leave one family out, 5 s: {tally(outcomes)}", flush=True)


def solves(result: synth.Result, other: synth.Result) -> bool:
    """Whether one task's program fits another, direction aside. If so, they are one family."""
    if not result.fits or result.type != other.type:
        return False
    grammar, task = grammar_of(result, Catalog()), replace(other.task, options=USUAL_OPTIONS)
    examples = [replace(example, output=example.output.undirected()) for example in task.examples]
    verifier = Verifier(task, Semantics(grammar))
    return min(verifier.credits(grammar.read_program(result.program), examples)) == 1


def unseen() -> None:
    Path("new.jsonl").write_text("\n".join(map(json.dumps, families.tasks())), encoding="utf-8")
    for grammar in ("graphs", "motifs"):
        results = synth_json("solve", "new.jsonl", "--grammar", grammar, "--no-save")
        median = statistics.median(result["seconds"] for result in results)
        print(f"new families, {grammar}, 10 s: {tally(results)}; median search {median:.2f} s", flush=True)


def beam() -> None:
    for size, rounds in ((1000, 3), (5000, 2)):
        options = (
            "--grammar",
            "paper",
            "--search",
            "beam",
            "--frontier-size",
            size,
            "--rounds",
            rounds,
            "--timeout",
            0,
        )
        learn(f"the paper's method, F = {size}", PAPER, *options)


if __name__ == "__main__":
    for part in (suites, ablations, unseen, beam):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with empty_folder():
                part()
