import json
import re
import shutil
import subprocess
from dataclasses import replace
from math import isclose
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLES, SYNTH, TASKS, cli, needs_kernel, records, write

import synth
from synth.base.terms import Name
from synth.language.cost import Choice
from synth.language.unfolding import Unfolder
from synth.learning.naming import new_name
from synth.learning.sharing import with_lets
from synth.learning.weights import fit_weights
from synth.solving.catalog import Catalog
from synth.solving.result import Candidate

PAPER = TASKS / "graphs" / "paper"
EASY = ("independent", "chain", "ring", "star", "ising")
MINE = Path("mine.synth")


@pytest.fixture(scope="module")
def results():
    return {name: synth.solve(*synth.read_tasks(PAPER / f"{name}.yaml"), grammar="graphs") for name in EASY}


def found(name, program, function):
    """The result of a search that found this program."""
    examples = [{"input": xs, "output": function(xs)} for xs in ([3, 1, 4, 1, 5], [9, 2, 6], [8, 8, 7, 0])]
    result = synth.solve({"name": name, "examples": examples}, budget=1)
    return replace(
        result, status="solved", program=program, definitions=(), frontier=(Candidate(program, 0, 1.0),)
    )


def edit(old, new):
    text, times = re.subn(old, new, MINE.read_text(encoding="utf-8"))
    assert times
    MINE.write_text(text, encoding="utf-8")


@needs_kernel
def test_a_bare_compress_makes_the_cylinder_ten_times_cheaper():
    def cylinder():
        return records(cli("solve", PAPER / "cylinder.yaml", "--json", "--no-save"))[0]

    before = cylinder()
    solving = [
        subprocess.Popen([*SYNTH, "solve", *(PAPER / f"{n}.yaml" for n in half)])
        for half in (EASY[:3], EASY[2:])
    ]
    assert [process.wait() for process in solving] == [0, 0]
    shown = cli("compress").stdout
    assert re.search(r"ring +list\[graph\] -> graph +\d+ +\d+\.\d ", shown)
    assert "5 tasks, 5 solved" in shown
    after = cylinder()
    assert (after["status"], after["grammar"]) == ("solved", str(Path("grammars", "graphs.learned.synth")))
    assert after["candidates"] * 10 < before["candidates"]


def test_every_entry_solves_the_task_that_it_is_named_after(results):
    assert set(synth.compress(results.values(), MINE)) == set(EASY)
    for name in EASY:
        assert cli("check", PAPER / f"{name}.yaml", "--grammar", MINE, "--program", name).returncode == 0


def test_compressing_again_changes_nothing_and_says_why(results):
    write("results.jsonl", "\n".join(json.dumps(synth.result_to_json(r)) for r in results.values()))
    cli("compress", "results.jsonl", "-o", MINE)
    first = MINE.read_text(encoding="utf-8")
    (report,) = records(
        cli("compress", "-", "-o", MINE, "--json", stdin=Path("results.jsonl").read_text("utf-8"))
    )
    assert MINE.read_text(encoding="utf-8") == first
    assert not report["entries"]
    assert "has an entry already" in report["message"]


def test_a_second_compress_keeps_names_edits_weights_and_deletions(results):
    synth.compress([results[name] for name in ("chain", "star", "independent")], MINE)
    edit(r"define chain\b", "# my note\ndefine path")
    edit(r"define star .*\n", "")
    edit(r"(define independent .*weight) .*", r"\1 7")
    edit(r"\Z", "weight flip 0.125\ndefine ring = flip\n")
    assert sorted(synth.compress(results.values(), MINE)) == ["ising", "ring2"]
    grammar, text = Catalog().exactly(str(MINE)), MINE.read_text(encoding="utf-8")
    assert not {"chain", "star"} & grammar.entries.keys()
    assert (grammar.weight("independent"), grammar.weight("flip")) == (7, 0.125)
    assert grammar.entries["ring"].body == Name("flip")
    assert "# my note\n" in text
    assert "= path (map path rows)" in text


def test_a_result_found_under_an_older_library_still_teaches(results):
    synth.compress([results["chain"]], "old.synth")
    ising = synth.solve(*synth.read_tasks(PAPER / "ising.yaml"), grammar="old.synth")
    assert "chain" in ising.program
    write(MINE, "use graphs\ndefine chain = foldr union null\n")
    assert "ising" in synth.compress([ising], MINE, grammar=MINE)
    assert cli("check", PAPER / "ising.yaml", "--grammar", MINE, "--program", "ising").returncode == 0


def test_a_repeated_part_becomes_a_typed_function_of_what_varies():
    def outer(xs, k):
        return sorted(xs)[::-1][1:][:k]

    given = [
        found(f"top{k}", rf"\xs -> take {k} (tail (reverse (sort xs)))", lambda xs, k=k: outer(xs, k))
        for k in range(1, 5)
    ]
    write("results.jsonl", "\n".join(json.dumps(synth.result_to_json(result)) for result in given))
    (report,) = records(cli("compress", "results.jsonl", "-o", MINE, "--max-task-entries", 0, "--json"))
    (entry,) = report["entries"]
    assert (entry["type"], entry["uses"]) == ("int -> list[int] -> list[int]", 4)
    assert entry["bits_saved"] > 0
    assert cli("run", "--grammar", MINE, "--program", entry["name"], 2, "[5, 9, 1, 7]").stdout == "[7, 5]\n"


def test_a_failed_write_leaves_the_old_file_whole(results, monkeypatch):
    synth.compress([results["chain"]], MINE)
    before = MINE.read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(synth.SynthError, match="No space"):
        synth.compress(results.values(), MINE)
    assert MINE.read_bytes() == before
    assert list(Path().iterdir()) == [MINE]


def test_another_grammar_in_the_way_is_kept(results):
    write(MINE, "use strings # precious\n")
    with pytest.warns(UserWarning, match=r"is now in mine\.synth\.bak"):
        synth.compress([results["chain"]], MINE)
    assert Path("mine.synth.bak").read_text(encoding="utf-8") == "use strings # precious\n"


def test_a_task_with_its_own_grammar_can_be_compressed():
    cli("solve", ROOT / "examples" / "ladder.synth")
    assert cli("compress").returncode == 0
    assert "ladder" in Catalog().exactly("grammars/ladder.learned.synth").entries


def test_a_task_that_gained_examples_replaces_its_old_self():
    rows = [{"input": [1, 2, 3], "output": [3, 2]}, {"input": [9, 1, 5, 7], "output": [9, 7]}]
    old, new = (synth.solve({"name": "top", "examples": rows[:count]}) for count in (1, 2))
    assert synth.compress([old, new], MINE) == ["top"]
    assert cli("run", "--grammar", MINE, "--program", "top", "[9, 1, 5, 7]").stdout == "[9, 7]\n"


def test_a_plug_in_domain_can_be_compressed():
    plugin = ("--plugin", ROOT / "examples" / "circuits.py")
    cli("solve", ROOT / "examples" / "majority.yaml", *plugin)
    assert "--plugin" in cli("compress").stderr
    assert cli("compress", *plugin).returncode == 0
    (result,) = records(cli("solve", ROOT / "examples" / "majority.yaml", *plugin, "--json"))
    assert "majority" in result["program"]


def test_a_learned_file_of_format_1_opens_and_grows(results):
    shutil.copy(SAMPLES / "learned-1.synth", MINE)  # its user has deleted `star`
    before = Catalog().exactly(str(MINE)).weight("chain")
    assert synth.compress(results.values(), MINE) == ["ising"]
    assert Catalog().exactly(str(MINE)).weight("chain") > before


@pytest.mark.parametrize(
    ("task", "name"),
    [
        ("two-level star", "twoLevelStar"),
        ("map", "map2"),
        ("let", "let2"),
        ("3x", "task3x"),
        ("??", "entry"),
        ("k=1", "k1_2"),
    ],
)
def test_names_are_valid_and_unused(task, name):
    assert new_name([task], {"k1"}) == name


def test_sharing_names_a_repeated_call_and_keeps_the_meaning(graphs):
    program = graphs.read_program(r"\rows -> map (\r -> union (flip (head r)) (flip (head r))) (tail rows)")
    shared = with_lets(program, graphs)
    assert shared == graphs.read_program(
        r"\rows -> map (\r -> let g = flip (head r) in union g g) (tail rows)"
    )
    assert Unfolder(graphs).normal_form(shared) == program


def test_weights_follow_the_counts_and_never_reach_zero(graphs):
    options = ("union", "join", "attach")
    choices = [(Choice("union", options), 3000.0), (Choice("join", options), 1000.0)]
    weights = fit_weights(graphs, choices, 1.0, pinned=())
    assert isclose(weights["union"] / weights["join"], 3, rel_tol=0.01)
    assert weights["attach"] > 0


def test_a_corpus_is_compressed_and_its_library_applied():
    (saved,) = records(cli("compress", ROOT / "examples" / "corpus.json", "-o", "lib.json", "--json"))
    assert saved["abstractions"][0]["body"] == "(#0 #0 #0)"
    (applied,) = records(cli("compress", "-", "--library", "lib.json", "--json", stdin='["(f (z z z))"]'))
    assert applied["programs"] == ["(f (fn_0 z))"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "run `synth solve TASKS` first"),
        ((PAPER / "ring.yaml",), "not a result"),
        (("gone.json",), "cannot read"),
    ],
)
def test_compress_says_what_it_needs(arguments, message):
    done = cli("compress", *arguments)
    assert done.returncode == 2
    assert message in done.stderr
