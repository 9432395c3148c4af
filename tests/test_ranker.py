"""`solve --neural` and `synth train`."""

import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from conftest import ROOT, SAMPLES, TASKS, cli, needs_kernel, records, write

import synth
from synth.domains.builtin import bulk
from synth.guide.dreams import dreams
from synth.guide.guide import Ranker
from synth.guide.model import Model
from synth.language.semantics import Semantics
from synth.language.syntax import parse_type
from synth.search.tuning import TUNING
from synth.solving.catalog import Catalog

pytestmark = needs_kernel

PLUGIN = ("--plugin", ROOT / "examples/circuits.py")
MAJORITY = ROOT / "examples/majority.yaml"
CYLINDER = TASKS / "cylinder.yaml"
PINNED = SAMPLES / "ranker-1-odds.json"
SHIPPED = ("graphs", "motifs", "lists", "deepcoder", "strings")
LISTS = ([3, 1, 2], [9, 4, 7, 4, 0], [5, 8, 6, 2], [7, 12, 1, 3, 10, 6], [2, 11, 5])


def task_for(function, inputs=LISTS):
    return {"examples": [{"input": given, "output": function(given)} for given in inputs]}


def odds(task, **options):
    return synth.solve(task, budget=1, neural=True, **options).guide["odds"]


def train(output, *options):
    done = cli("train", *PLUGIN, "--grammar", "circuits", "--samples", 200, "-o", output, *options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_model_is_small_and_is_chosen_for_its_grammar(name):
    assert (ROOT / "models" / f"{name}.npz").stat().st_size < 1_000_000
    (task,) = synth.read_tasks(
        TASKS / {"graphs": "hmm.yaml", "motifs": "hmm.yaml"}.get(name, "strings/slug.yaml")
    )
    given = task_for(sorted) if name in ("lists", "deepcoder") else task
    assert synth.solve(given, grammar=name, budget=1, neural=True).guide["model"] == name


def test_what_is_expected_follows_the_examples():
    ordered, halved = odds(task_for(sorted)), odds(task_for(lambda xs: [x for x in xs if x % 2 == 0]))
    assert ordered["sort"] > max(1, halved["sort"])
    assert halved["filter"] > max(1, ordered["filter"])


def test_neither_the_name_nor_the_tests_are_read():
    task = task_for(sorted)
    assert odds(task) == odds(task | {"name": "filter", "tests": [{"input": [1, 2], "output": [9]}]})


def test_renaming_an_example_s_nodes_changes_nothing():
    def hmm(*names):
        output = f"_p -- _q; _p -- {names[0]}; _q -- {names[1]}"
        return {"grammar": "graphs", "examples": [{"input": list(names), "output": output}]}

    assert odds(hmm("a", "b")) == odds(hmm("z", "y"))


def test_a_guide_saves_candidates_and_verbose_says_what_it_expected():
    (plain,) = records(cli("solve", CYLINDER, "--json"))
    (guided,) = records(cli("solve", CYLINDER, "--json", "--neural"))
    assert guided["status"] == "solved"
    assert guided["candidates"] < plain["candidates"]
    assert plain["guide"] is None
    assert "the model graphs expected: " in cli("solve", CYLINDER, "--neural", "--verbose").stderr


def test_a_guide_that_is_always_wrong_only_delays_the_answer():
    model = Model.load(ROOT / "models/graphs.npz")
    turned = {name: -5 * w if name.startswith("columns") else w for name, w in model.weights.items()}
    replace(model, weights=turned).save(Path("wrong.npz"))
    (task,) = synth.read_tasks(TASKS / "graphs/paper/mrf.yaml")
    plain, misled = (synth.solve(task, grammar="graphs", timeout=60, model=m) for m in (None, "wrong.npz"))
    assert misled.status == "solved"
    delay = TUNING.guided_share * plain.candidates
    assert plain.candidates < misled.candidates < 2 * (plain.candidates + delay)


def test_a_guide_s_lucky_answer_does_not_displace_the_plain_one():
    def rooks(height, width):
        rows = [[f"x{i * width + j + 1}" for j in range(width)] for i in range(height)]
        pairs = (pair for line in (*rows, *zip(*rows, strict=True)) for pair in combinations(line, 2))
        return {"input": rows, "output": "; ".join(map(" -- ".join, pairs))}

    task = {"examples": [rooks(3, 4), rooks(4, 3), rooks(3, 3)], "tests": [rooks(5, 5)]}
    plain, guided = (synth.solve(task, grammar="graphs", timeout=60, neural=on) for on in (False, True))
    assert (guided.status, guided.program) == ("solved", plain.program)


def test_a_renamed_entry_keeps_its_odds():
    write("mine.synth", (ROOT / "grammars/motifs.synth").read_text().replace("cyclicHmm", "loop"))
    (task,) = synth.read_tasks(CYLINDER)
    assert odds(task, grammar="mine.synth")["loop"] == odds(task, grammar="motifs")["cyclicHmm"] != 1


def test_a_learned_entry_is_priced_by_its_body():
    write(
        "mine.synth",
        "use lists\ndefine backwards xs = reverse (sort xs)\ndefine evens xs = filter even xs\n",
    )
    found = odds(task_for(lambda xs: sorted(xs, reverse=True)), grammar="mine.synth")
    assert found["backwards"] > max(1, found["evens"])


def test_an_easy_task_never_meets_the_guide():
    plain, guided = (synth.solve(task_for(sorted), neural=neural) for neural in (False, True))
    assert (guided.program, guided.candidates) == (plain.program, plain.candidates)
    (stored,) = synth.read_results(write("result.json", json.dumps(synth.result_to_json(guided))))
    assert guided.guide == stored.guide == {"model": None, "odds": {}}


def test_a_primitive_that_the_model_never_met_is_known_by_what_it_does():
    kind = "list[int] -> list[int]"
    own = {
        "ordered": sorted,
        "middling": lambda xs: sorted(xs)[1:],
        "tripled": lambda xs: [3 * x + 1 for x in xs],
    }
    domain = synth.Domain("own", [synth.Primitive(name, kind, function) for name, function in own.items()])
    write("mine.synth", "use lists\nuse own\n")
    descending, doubled = (
        odds(task_for(function), grammar="mine.synth", plugins=[domain])
        for function in (lambda xs: sorted(xs)[:-1], lambda xs: [2 * x + 5 for x in xs])
    )
    assert descending["ordered"] == descending["sort"] != doubled["ordered"]
    assert descending["middling"] > max(1, descending["tripled"], doubled["middling"])
    assert doubled["tripled"] > max(1, doubled["middling"])


@pytest.mark.parametrize(
    "arguments", [(CYLINDER, "--model", ROOT / "models/strings.npz"), (MAJORITY, *PLUGIN, "--neural")]
)
def test_a_model_for_another_grammar_is_no_obstacle(arguments):
    assert records(cli("solve", *arguments, "--json"))[0]["status"] == "solved"


def test_a_program_that_suits_the_examples_has_more_appeal():
    grammar = Catalog().exactly("lists")
    programs = [grammar.read_program(text) for text in (r"\xs -> sort xs", r"\xs -> filter even xs")]
    for best, function in enumerate([sorted, lambda xs: [x for x in xs if x % 2 == 0]]):
        task = synth.solve(task_for(function), budget=1).task
        advice = Ranker().advise(Semantics(grammar), task.type, task.examples)
        assert np.argmax(advice.appeal(programs)) == best


def test_learn_and_the_beam_take_a_guide():
    chain = TASKS / "graphs/paper/chain.yaml"
    (learned,) = records(cli("learn", chain, "--neural", "--rounds", 2, "--json", "-o", "g.synth"))
    (beamed,) = records(cli("solve", chain, "--neural", "--search", "beam", "--grammar", "paper", "--json"))
    assert learned["status"] == beamed["status"] == "solved"
    assert "chain" in Model.load(Path("g.guide.npz")).entries.values()
    assert (
        synth.solve(*synth.read_tasks(CYLINDER), grammar="g.synth", budget=1, neural=True).guide["model"]
        == "g.guide.npz"
    )
    assert beamed["guide"]["model"] == "graphs"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((ROOT / "examples/initials.sl", "--neural"), "leave --neural out"),
        ((CYLINDER, "--model", SAMPLES / "stories-1.npz"), "from `synth reason train`"),
    ],
)
def test_a_model_that_does_not_suit_is_refused(arguments, cause):
    done = cli("solve", *arguments)
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr


def test_a_plug_in_s_grammar_is_learned_alike_on_any_number_of_cores():
    (report,) = records(train("a.npz", "--jobs", 1, "--json"))
    train("b.npz", "--jobs", 2)
    train("c.npz", "--seed", 1)
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes() != Path("c.npz").read_bytes()
    assert report["grammar"] == "circuits"
    assert records(cli("solve", MAJORITY, *PLUGIN, "--model", "a.npz", "--json"))[0]["status"] == "solved"


def test_recorded_solutions_are_learned_from():
    tasks = [task_for(sorted, [[n, *xs] for xs in LISTS]) | {"name": f"t{n}"} for n in range(8)]
    solved = cli("solve", "-", "--json", stdin="\n".join(map(json.dumps, tasks)))
    done = cli("train", "-", "--samples", 0, "--epochs", 80, "-o", "m.npz", stdin=solved.stdout)
    assert done.returncode == 0, done.stderr
    found = synth.solve(task_for(sorted), budget=1, model="m.npz").guide["odds"]
    assert max(found, key=found.get) == "sort"


def test_a_stored_model_of_format_1_guides():
    (result,) = records(cli("solve", MAJORITY, *PLUGIN, "--model", SAMPLES / "ranker-1.npz", "--json"))
    assert result["status"] == "solved"
    assert result["guide"]["odds"] == pytest.approx(json.loads(PINNED.read_text())["circuits"], abs=0.02)


@pytest.mark.parametrize("name", ["cylinder", "lists/gaps", "strings/citation"])
def test_tasks_are_still_read_as_stored_models_expect(name):
    """If this fails and no model was trained again, keep the old clues for `reading` 1."""
    (task,) = synth.read_tasks(TASKS / f"{name}.yaml")
    assert odds(task) == pytest.approx(json.loads(PINNED.read_text())[name], abs=0.02)


def test_a_drawn_program_that_keeps_doubling_a_graph_is_given_up():
    write(
        "doubling.synth", "primitive unionD primitive latent primitive foldr primitive nodes primitive concat"
    )
    grammar = Catalog().exactly("doubling.synth")
    body = "foldr (\\_ h -> unionD h h) g xs"
    for _ in range(3):
        body = f"foldr (\\_ g -> {body}) g xs"
    grammar = grammar.defining(
        "vast", grammar.read_program(f"\\g xs -> {body}"), parse_type("graph -> list[graph] -> graph")
    )
    drawn = list(dreams(grammar, parse_type("list[graph] -> graph"), Random(0)))
    assert drawn
    assert all(bulk(example.output) <= 1 for task in drawn for example in task.examples)


def test_a_tiny_grammar_is_not_drawn_from_for_ever():
    write("tiny.synth", "primitive upper\nprimitive lower\n")
    done = cli("train", "--grammar", "tiny.synth", "--type", "str -> str", "--epochs", 1, "-o", "tiny.npz")
    assert done.returncode == 0
    assert "the grammar has few programs" in done.stderr
