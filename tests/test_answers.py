"""`--top`, `--sketch`, `--allow-errors`, and `check` on why a program was missed."""

import json
from itertools import combinations
from random import Random

import pytest
from conftest import ROOT, TASKS, cli, needs_kernel, records, write

import synth
from synth.domains.builtin import vocabulary
from synth.solving.noise import subsets

pytestmark = needs_kernel

NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Kurt Gödel", "Emmy Noether", "Sofya Kovalevskaya"]
LISTS = [[3, 1, 2], [9, 4, 7, 4, 0], [5, 8, 6, 2], [7, 12, 1, 3, 10, 6], [2, 11, 5], [8, 0], [6, 6, 3, 9]]


def task_for(function, inputs, **rest):
    return {"examples": [{"input": given, "output": function(given)} for given in inputs], **rest}


def value_of(program, result, *inputs):
    record = synth.result_to_json(result) | {"program": program}
    return synth.run(synth.read_results(write("one.json", json.dumps(record)))[0], *inputs)


def test_the_first_word_and_the_first_three_letters_both_fit():
    result = synth.solve(task_for(lambda _: "Ada", NAMES[:1]), top=5)
    programs = [result.program, *(other.program for other in result.alternatives)]
    assert {"Grace", "Gra"} <= {value_of(program, result, "Grace Hopper") for program in programs}


@pytest.mark.parametrize(
    "task",
    [
        task_for(lambda _: "ADA", NAMES[:1]),
        task_for(lambda xs: [x for x in xs if x > 4], [[1, 5, 2, 9], [7, 0, 8]]),
        task_for(lambda _: "a -- b -- c -- a", [["a", "b", "c"]]),
        task_for(lambda _: "a -- b -- c -- d", [["a -- b", "b -- c", "c -- d"]]),
    ],
    ids=["text", "lists", "graphs", "shared nodes"],
)
def test_each_alternative_fits_and_differs_where_it_says(task):
    result = synth.solve(task, top=3)
    assert len(result.alternatives) == 2
    for other in result.alternatives:
        assert (
            cli("check", "-", "--program", other.program, "--no-search", stdin=json.dumps(task)).returncode
            == 0
        )
        assert value_of(other.program, result, *other.inputs) == other.output
        assert synth.run(result, *other.inputs) == other.answer_output != other.output
    write("r.json", json.dumps(synth.result_to_json(result)))
    assert synth.read_results("r.json")[0].alternatives == result.alternatives


def test_a_task_with_one_behaviour_has_no_alternative():
    done = cli(
        "solve", ROOT / "examples/majority.yaml", "--plugin", ROOT / "examples/circuits.py", "--top", 3
    )
    assert (done.returncode, "no answer was found that differs" in done.stdout) == (0, True)


def test_the_row_to_fill_next_is_the_one_that_settles_something():
    rows = [f"{name}," for name in NAMES[2:] * 50]
    rows[170] = "John von Neumann,"
    write("t.csv", "\n".join(["name,last", "Ada Lovelace,Lovelace", "Alan Turing,Turing", *rows]))
    (result,) = records(cli("solve", "--csv", "t.csv", "--output", "last", "--top", 2, "--json"))
    assert result["next_line"] == 174


@pytest.mark.parametrize("plain", [(), ("--plain-python",)])
def test_a_sketch_is_filled_with_fewer_candidates(plain):
    (free,) = records(cli("solve", TASKS / "ising.yaml", "--json"))
    (result,) = records(
        cli("solve", TASKS / "ising.yaml", "--sketch", "foldr unionC null (map ? ?)", "--json", *plain)
    )
    assert (result["status"], result["program"]) == ("solved", free["program"])
    assert result["candidates"] < free["candidates"]


@pytest.mark.parametrize(
    ("sketch", "start"),
    [
        ("?", r"\xs -> "),
        ("reverse (map ? ?)", r"\xs -> reverse (map "),
        (r"\xs -> map (\x -> add x ?) ?", r"\xs -> map (\n -> add n n) (reverse xs)"),
        (r"\xs -> let ys = ? in zipWith ? ys ys", r"\xs -> let ys = reverse xs in zipWith add ys ys"),
        (r"foldl (\ys x -> cons ? ys) nil", r"\xs -> foldl "),
    ],
)
def test_the_answer_has_the_sketch_s_shape_though_a_shorter_one_fits(sketch, start):
    result = synth.solve(task_for(lambda xs: [2 * x for x in xs[::-1]], LISTS), sketch=sketch)
    assert result.program.startswith(start)
    assert synth.run(result, [20, 1, 7]) == [14, 2, 40]


def test_a_sketch_does_not_lose_what_deduction_finds():
    task = task_for(lambda name: f"Dr. {name.split()[1]} ({name[0]}.), PhD", NAMES)
    assert synth.run(synth.solve(task, sketch="cat ? ?"), "Paul Erdős") == "Dr. Erdős (P.), PhD"


@pytest.mark.parametrize(
    ("sketch", "cause"),
    [("mapp ? ?", "did you mean `map`"), ("length ?", "type error"), ("map (?", "ends too early")],
)
def test_a_bad_sketch_is_refused(sketch, cause):
    with pytest.raises(synth.SynthError, match=f"--sketch.*{cause}"):
        synth.solve(task_for(sorted, LISTS), sketch=sketch)


def test_a_sketch_that_cannot_fit_is_not_solved():
    result = synth.solve(task_for(sorted, LISTS), sketch=r"\xs -> cons 0 ?", budget=50_000)
    assert (result.status, result.candidates) == ("budget", 50_000)


@pytest.mark.parametrize(
    ("function", "inputs", "slips"),
    [
        (lambda name: f"{name.split()[1]}, {name[0]}.", NAMES, {2: "Hoper, G."}),
        (lambda xs: [x * x + 1 for x in xs], LISTS, {0: [10, 2], 5: [65, 0]}),
        (lambda xs: " -- ".join(xs), ["ab", "abc", "abcd", "abcde"], {1: "a -- c; b"}),
        (sorted, [*LISTS, LISTS[1]], {1: [0, 4, 7, 9]}),
    ],
    ids=["text", "lists", "graphs", "contradictory"],
)
def test_the_slips_are_given_up_and_named(function, inputs, slips):
    task = task_for(function, [list(x) if x[0] == "a" else x for x in inputs])
    for at, output in slips.items():
        task["examples"][at]["output"] = output
    result = synth.solve(task, allow_errors=len(slips), timeout=60)
    assert (result.status, result.given_up) == ("solved", tuple(at + 1 for at in slips))
    assert (result.passed, result.examples) == (len(inputs) - len(slips), len(inputs))
    assert f"gave up example {min(slips) + 1}" in result.message


def test_a_slip_that_was_once_fitted_is_not_learned():
    task = task_for(lambda xs: [2 * x for x in xs], LISTS)
    task["examples"][1]["output"][2] = 15
    write("twice.json", json.dumps(task))
    assert cli("solve", "twice.json", "--min-confidence", 0).returncode == 0
    assert "a longer program fits every example" in cli("solve", "twice.json", "--allow-errors", 1).stdout
    cli("compress")
    (result,) = records(cli("solve", "twice.json", "--allow-errors", 1, "--json"))
    assert (result["given_up"], result["program"]) == ([2], r"\xs -> twice xs")


def test_a_beam_that_finds_nothing_ends():
    beam = ("--search", "beam", "--frontier-size", 20, "--beam-width", 3, "--allow-errors", 1)
    assert cli("solve", TASKS / "cylinder.yaml", *beam).returncode == 1


def test_a_table_s_sketch_and_program_name_its_columns():
    table = (
        "--csv",
        write("t.csv", "first,last,o\nAda,Lovelace,L\nAlan,Turing,T\nAl,Bo,\n"),
        "--output",
        "o",
    )
    assert cli("solve", *table, "--sketch", r"\last first -> left ? last").stdout.endswith("Al,Bo,B\n")
    assert 'expected "L", got "A"' in cli("check", *table, "--program", "left 1 first").stdout


def test_no_example_is_given_up_needlessly_nor_too_many():
    assert synth.solve(task_for(sorted, LISTS), allow_errors=2).given_up == ()
    task = task_for(lambda xs: sorted(xs) if len(xs) != 3 else [99, len(str(xs)), xs[1] * 17], LISTS)
    assert not synth.solve(task, allow_errors=1, budget=30_000, grammar="deepcoder").fits


@pytest.mark.parametrize(("count", "errors"), [(2, 1), (5, 2), (9, 3), (12, 1), (8, 6)])
def test_some_subset_avoids_any_bad_examples(count, errors):
    examples = synth.solve(task_for(abs, range(count)), budget=1).task.examples
    kept = [set(subset) for subset in subsets(examples, errors, Random(0))]
    for bad in combinations(examples, errors):
        assert any(subset and subset.isdisjoint(bad) for subset in kept)


def missed(task, program, *options):
    return records(cli("check", "-", "--program", program, "--json", *options, stdin=json.dumps(task)))[0]


def test_check_sets_a_program_s_cost_beside_what_search_reached():
    program = r"\xs -> add (sum (tail (sort xs))) (mul (head xs) (length (unique xs)))"
    finding = missed(
        task_for(lambda xs: sum(sorted(xs)[1:]) + xs[0] * len(set(xs)), LISTS), program, "--budget", 900
    )
    assert 0 < finding["search"]["bits_reached"] < finding["bits"]
    assert f"costs {finding['bits']:.1f} bits" in finding["search"]["message"]


def test_check_names_a_shorter_answer_and_what_search_cannot_reach():
    message = missed(task_for(lambda xs: xs, LISTS), "filter (less (-9876))")["search"]["message"]
    assert r"another that fits, of 2.0" in message
    assert "-9876 is not among the constants" in message
    assert "search finds this" in missed(task_for(sorted, LISTS), "sort")["search"]["message"]


def test_a_diff_marks_what_is_missing_and_extra():
    def marked(expected, got):
        return vocabulary().of(expected).fault(got, expected, ()).partition("\ndiff: ")[2]

    assert marked("Hopper, G.", "Hoper, G.!") == "Ho[-p-]per, G.{+!+}"
    assert marked(tuple(range(30)), (*range(20), 0, *range(21, 30))).startswith("..., 12, ")
    assert "[-20-]{+0+}" in marked(tuple(range(30)), (*range(20), 0, *range(21, 30)))
    assert marked(1, 2) == ""
