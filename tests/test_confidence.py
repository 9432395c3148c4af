"""Confidence, the status `unsure`, questions, slips and lookups."""

import json
import os
import pty
import runpy
import subprocess
from pathlib import Path
from random import Random

import pytest
from conftest import ROOT, SAMPLES, SYNTH, TASKS, cli, needs_kernel, records, write

import synth

pytestmark = needs_kernel
NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Emmy Noether", "Kurt Godel", "Sophie Germain"]
STATES = {"NY": "New York", "CA": "California", "TX": "Texas"}
NOISE = [(60, 95), (22, 10), (24, 19), (57, 70), (31, 44)]


def task(pairs, tests=()):
    examples, tests = ([{"input": given, "output": out} for given, out in each] for each in (pairs, tests))
    return {"examples": examples, "tests": tests}


def solved(pairs, tests=(), **options):
    return synth.solve(task(pairs, tests), **{"budget": 400_000, "timeout": None} | options)


def first_names(names):
    return [(name, name.split()[0]) for name in names]


def saved(result):
    return write("result.json", json.dumps(synth.result_to_json(result)))


@pytest.mark.parametrize("seed", range(8))
def test_random_outputs_are_never_solved(seed):
    chance = Random(seed)
    makers = [
        lambda: chance.randint(0, 999),
        lambda: "".join(chance.choices("abcdefgh123", k=6)),
        lambda: [chance.randint(0, 50) for _ in range(4)],
    ]
    given, wanted = chance.choice(makers), chance.choice(makers)
    assert solved([(given(), wanted()) for _ in range(chance.randint(4, 7))]).status != "solved"


def test_an_unsure_result_is_whole_and_0_takes_any_fit():
    result, lenient = solved(NOISE), solved(NOISE, min_confidence=0)
    assert (result.status, result.fits, result.passed, lenient.status) == ("unsure", True, 5, "solved")
    assert [synth.run(result, given) for given, _ in NOISE] == [output for _, output in NOISE]
    assert result.confidence < 0.1 and lenient.confidence < 0.1


def test_more_examples_and_passing_tests_raise_confidence():
    pairs = first_names(NAMES)
    one, three, six = (solved(pairs[:count]) for count in (1, 3, 6))
    assert one.status == "solved" and one.confidence < three.confidence < six.confidence
    tested = solved(pairs[:1], pairs[1:])
    assert tested.confidence > one.confidence and tested.program == one.program
    assert solved(pairs[:1], min_confidence=0.95).status == "unsure"


def test_a_test_that_repeats_an_example_is_not_a_new_one():
    pairs = first_names(NAMES)
    assert solved(pairs[:1], pairs[:1]).confidence < solved(pairs[:1], pairs[1:2]).confidence


def test_a_whole_truth_table_is_certain():
    (whole,) = synth.read_tasks(
        ROOT / "examples/majority.yaml", plugins=(plugins := [ROOT / "examples/circuits.py"])
    )
    assert synth.solve(whole, plugins=plugins).confidence == 1


def test_search_goes_on_only_after_an_unsure_answer():
    assert solved(NOISE, budget=6_000_000).candidates > 5_000_000
    assert solved(NOISE, budget=6_000_000, min_confidence=0).candidates < 4_000_000
    assert solved(first_names(NAMES), budget=6_000_000).candidates < 100_000


@pytest.mark.parametrize(
    "pairs",
    [first_names(NAMES[:1]), [([1, 2], [2, 1])], [(["a", "b"], "a -- b")]],
    ids=["text", "list", "graph"],
)
def test_a_question_has_the_outputs_of_programs_that_fit(pairs):
    result = solved(pairs)
    (given,), (ours, theirs, *_) = result.question["inputs"], result.question["outputs"]
    assert synth.run(result, given) == ours != theirs
    settled = solved([*pairs, (given, theirs)], min_confidence=0)
    assert settled.fits and settled.program != result.program
    assert "question: " in cli("solve", write("t.json", json.dumps(task(pairs)))).stdout


def test_a_sure_answer_asks_nothing():
    result = solved([([n, 1, 7, n + 2, 3][:n], [n, 1, 7, n + 2, 3][:n][::-1]) for n in range(2, 9)])
    assert result.confidence > 0.8 and result.question is None


@pytest.mark.parametrize(
    ("pairs", "meant", "given", "wanted"),
    [
        ([*first_names(NAMES[:3]), ("Emmy Noether", "Emy")], "Emmy", "Anna Komnene", "Anna"),
        (
            [*first_names(NAMES[:3]), ("Emmy Noether", "Hopper"), *first_names(NAMES[4:])],
            "Emmy",
            "Al Bo",
            "Al",
        ),
        (
            [([n, 1, 9, n + 3], sorted([n, 1, 9, n + 3])[: 4 - (n == 6)]) for n in (20, 9, 31, 6, 12)],
            "[1, 6, 9, 9]",
            [2, 1],
            [1, 2],
        ),
        ([(12, 36), (50, 150), (71, 213), (94, 228), (33, 99), (8, 24)], "282", 94, 282),
    ],
)
def test_a_slip_is_named_and_the_program_is_not_bent(pairs, meant, given, wanted):
    result = solved(pairs)
    assert f"example 4 looks like a slip: did you mean `{meant}`?" in result.message
    assert (result.status, result.given_up, result.examples) == ("unsure", (4,), len(pairs))
    assert synth.run(result, given) == wanted
    assert solved(pairs, min_confidence=0).given_up == ()


def test_a_special_case_is_no_slip():
    result = solved([*((name, name.upper()) for name in NAMES), ("", "N/A")])
    assert (result.given_up, synth.run(result, "")) == ((), "N/A")


@pytest.mark.parametrize(("times", "status"), [(1, "unsure"), (3, "solved")])
def test_a_lookup_is_solved_if_its_keys_recur_and_fails_on_a_new_one(times, status):
    result = solved([*STATES.items()] * times)
    assert (result.status, synth.run(result, "CA")) == (status, "California")
    with pytest.raises(synth.SynthError, match="no key"):
        synth.run(result, "WA")
    with pytest.raises(ValueError, match="no key"):
        runpy.run_path(str(write("exported.py", synth.to_python(result))))["solve"]("WA")


def test_a_lookup_may_be_too_long_for_search():
    chance = Random(0)
    table = {f"k{n}": chance.randrange(10**6) for n in range(200)}
    result = solved([*table.items()] * 2, budget=50_000)
    assert (result.status, synth.run(result, "k77")) == ("solved", table["k77"])


def test_a_key_may_be_a_part_of_the_input():
    firms = {"bbc.uk": "Beeb", "ibm.com": "Blue", "mit.edu": "Tech"}
    result = solved([(f"{who}@{at}", firm) for who in ("ann", "boris", "cy") for at, firm in firms.items()])
    assert (result.status, synth.run(result, "jo@ibm.com")) == ("solved", "Blue")
    with pytest.raises(synth.SynthError):
        synth.run(result, "jo@aol.com")


def test_run_and_export_do_their_job_for_an_unsure_result_and_exit_1():
    path = saved(solved(NOISE))
    for done, wanted in ((cli("run", path, 22), "10\n"), (cli("export", path), "def solve")):
        assert (done.returncode, wanted in done.stdout, "unsure" in done.stderr) == (1, True, True)


def test_an_unsure_answer_gets_no_entry():
    (chain,) = synth.read_tasks(TASKS / "hmm.yaml")
    with pytest.warns(UserWarning, match="unsure"):
        assert "hmm" not in synth.compress([synth.solve(chain, min_confidence=1)], "a.synth")
    assert "hmm" in synth.compress([synth.solve(chain)], "b.synth")


def test_a_result_keeps_its_confidence_and_one_from_before_has_none():
    result = solved(first_names(NAMES[:1]))
    (read,) = synth.read_results(saved(result))
    assert (read.confidence, read.question, read.rivals) == (
        result.confidence,
        result.question,
        result.rivals,
    )
    assert synth.read_results(SAMPLES / "result-1.json")[0].confidence is None


def test_a_sygus_fit_is_solved():
    (result,) = records(cli("solve", ROOT / "examples/initials.sl", "--json", "--min-confidence", 1))
    assert (result["status"], result["confidence"]) == ("solved", 1)


@pytest.mark.parametrize("least", ["nan", "1.5", "-1", "high"])
def test_the_least_confidence_is_a_chance(least):
    assert cli("solve", TASKS / "hmm.yaml", "--min-confidence", least).returncode == 2


def filled(text, *options, output="out"):
    done = cli("solve", "--csv", write("t.csv", text), "--output", output, "--budget", "400k", *options)
    return [line.split(",")[-1] for line in done.stdout.splitlines()[1:]], done


LAST_NAMES = "name,out\nAda Lovelace,Lovelace\nAlan Turing,Turing\nGrace Hopper,Hopper\n"


def test_only_cells_that_the_examples_settle_are_filled():
    rows = "Emmy Noether,\nCher,\nJohn von Neumann,\nLeonardo da Vinci,\nKurt Godel,\n"
    cells, done = filled(LAST_NAMES + rows)
    assert (cells[3:], done.returncode) == (["Noether", "", "", "", "Godel"], 1)
    assert all(f"t.csv:{line}: left empty" in done.stderr for line in (6, 7, 8))
    assert "fill in line 7 " in done.stderr
    cells, done = filled(LAST_NAMES + rows, "--min-confidence", 0)
    assert all(cells) and done.returncode == 0


def test_run_checks_rows_as_solve_does():
    write("r.json", filled(LAST_NAMES, "--json")[1].stdout)
    done = cli("run", "r.json", "--csv", "-", stdin="name\nKurt Godel\nn/a\nJohn von Neumann\n")
    assert (done.stdout.splitlines()[1:], done.returncode) == (
        ["Kurt Godel,Godel", "n/a,", "John von Neumann,"],
        1,
    )


def test_a_row_that_is_odd_in_any_column_that_is_read_is_left():
    head = "first,last,out\nAda,King,AK\nBo,Lind,BL\nCyrus,Ng,CN\n"
    assert filled(head + "Dee,Ross,\nEve,n/a,\n??,Poe,\n")[0][3:] == ["DR", "", ""]


def test_a_column_that_is_copied_may_hold_anything():
    cells, done = filled("name,out\nAda,<Ada>\nBo Lind,<Bo Lind>\nCy,<Cy>\nR2-D2 (droid),\n")
    assert (cells[-1], done.returncode) == ("<R2-D2 (droid)>", 0)


def test_two_columns_that_agree_in_the_examples_settle_nothing_where_they_part():
    rows = [f"{city},{city},{city.upper()}" for city in ("Oslo", "Lima", "Paris", "Quito")]
    cells, done = filled("\n".join(["bill,ship,out", *rows, "Rome,Rome,", "Bern,Kyiv,", ""]))
    assert cells[4:] == ["ROME", ""]
    assert ("BERN" in done.stderr) + ("KYIV" in done.stderr) == 1  # the other column is private


def test_a_table_of_prices_gets_no_made_up_value():
    cells, done = filled("item,out\napple,3\npear,17\nfig,8\nplum,41\nkiwi,\npear,\nlime,\n")
    assert (cells[4:], done.returncode) == (["", "17", ""], 1)


def test_keys_that_recur_only_in_the_unfilled_rows_make_a_lookup_solved():
    rows = [f"{key},{name}" for key, name in STATES.items()] + [f"{key}," for key in STATES]
    cells, done = filled("\n".join(["code,out", *rows, ""]))
    assert (cells[3:], done.returncode) == (list(STATES.values()), 0)


def test_a_long_table_lists_its_empty_rows_briefly():
    cells, done = filled(LAST_NAMES + "Cher,\n" * 5_000)
    assert not any(cells[3:]) and "25-5004" in done.stderr and len(done.stderr) < 4_000


def asked(typed, *arguments):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode() + b"\n")
    command = [*SYNTH, "solve", "--ask", *map(str, arguments)]
    done = subprocess.run(command, stdin=theirs, capture_output=True, encoding="utf-8", timeout=100)
    os.close(ours), os.close(theirs)
    assert "Traceback" not in done.stderr, done.stderr
    return done


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.yaml", "# mine\nexamples:\n  - {input: Ada Lovelace, output: Ada}  # her\nname: x\n"),
        ("t.yaml", "\ufeffexamples:\r\n- input: Ada Lovelace\r\n  output: Ada"),
        ("t.yaml", "examples:\n  - input: Ada Lovelace\n    output: >-\n      Ada\n\ntests: []\n"),
        ("t.yaml", "examples: [{input: Ada Lovelace, output: Ada}]\n"),
        ("t.json", json.dumps(task([("Ada Lovelace", "Ada")]), indent=2)),
        ("t.jsonl", "\n" + json.dumps(task([("Ada Lovelace", "Ada")])) + "\n"),
        ("t.jsonl", json.dumps(task([("Ada Lovelace", "Ada")])) + "\n"),
        ("t.synth", 'task t : str -> str\n  "Ada Lovelace" => "Ada"\n  test "A B" => "A"\n'),
        ("t.yaml", "examples:\n  - {input: [a, b], output: a -- b}\n"),
        ("t.synth", "task t : list[graph] -> graph\n  [a, b] => { a -- b }\n"),
    ],
)
def test_ask_adds_the_answer_to_the_file_and_changes_nothing_else(name, text):
    Path(name).write_bytes(text.encode())
    question = synth.solve(*synth.read_tasks(name)).question
    (result,) = records(asked("#1\ny\n", name, "--json"))
    (grown,) = synth.read_tasks(name)
    assert len(grown.examples) == result["examples"] == 2
    assert result["task"]["examples"][1] == {"inputs": question["inputs"], "output": question["outputs"][0]}
    after = iter(Path(name).read_bytes().decode())
    assert all(character in after for character in text)
    assert [path.name for path in Path().iterdir() if path.is_file()] == [name]


def test_ask_takes_a_typed_output_and_saves_only_if_told_to():
    path = write("t.json", text := json.dumps(task([([1, 2], [2, 1])])))
    (given,) = synth.solve(*synth.read_tasks(path)).question["inputs"]
    done = asked(f"oops\n{json.dumps(given[1:] + given[:1])}\nn\n", path, "--json")
    assert "error" in done.stderr and records(done)[0]["examples"] == 2 and path.read_text() == text


def test_ask_fills_in_a_row_of_a_table():
    table = write("t.csv", LAST_NAMES + "John von Neumann,\nLeonardo da Vinci,\n")
    done = asked("von Neumann\n", "--csv", table, "--output", "out", "-o", table)
    assert (table.read_text().splitlines()[-1], done.returncode) == ("Leonardo da Vinci,da Vinci", 0)


def test_ask_needs_a_terminal():
    done = cli("solve", TASKS / "hmm.yaml", "--ask")
    assert (done.returncode, "terminal" in done.stderr) == (2, True)


def test_rows_that_repeat_an_example_say_nothing_for_the_others():
    assert filled("x,out\nNY,New York\nNY,\nCA,\n")[0] == ["New York", "New York", ""]


def test_a_constant_in_disguise_fills_nothing():
    assert filled("x,out\n60,95\n22,\n7,\n")[0] == ["95", "", ""]


def test_one_repeated_key_shows_which_column_a_lookup_is_on():
    codes = [*STATES, "NY", *STATES]
    rows = [f"{at},{code},{STATES[code] * (at < 4)}" for at, code in enumerate(codes)]
    assert filled("\n".join(["id,code,out", *rows, ""]))[0][4:] == list(STATES.values())


def test_a_row_is_not_odd_if_any_of_many_examples_is_like_it():
    rows = [f"{name}{'x' * (n % 9)},{name.split()[0]}" for n, name in enumerate(NAMES * 50)]
    rows.insert(7, "Ann Smith-Jones,Ann")
    assert filled("\n".join(["name,out", *rows, "Bo Lind-Berg,", ""]))[0][-1] == "Bo"


def test_an_answer_under_a_high_bar_gets_a_question_and_no_made_up_reason():
    result = solved(first_names(NAMES), min_confidence=0.999)
    assert "--min-confidence" in result.message and result.question


def test_typos_that_are_no_sure_slip_still_dispute_the_cells():
    assert filled("name,out\nAda King,Ada\nAlan Turing,Alan\nEmmy Noether,Emy\nAnna Ray,\n")[0][-1] == ""


def test_a_program_that_cuts_at_a_mark_minds_only_that_mark():
    head = "mail,out\nann@bbc.uk,bbc.uk\nboris@acme.com,acme.com\ncy@mit.edu,mit.edu\ndee@ox.org,ox.org\n"
    assert filled(head + "jo.b_9@ibm.com,\na@b@c.de,\n")[0][4:] == ["ibm.com", ""]


def test_digits_in_other_groups_are_odd():
    head = "code,out\n5524-93-75,75/93/5524\n1999-82-61,61/82/1999\n7031-47-29,29/47/7031\n"
    assert filled(head + "15-03-2024,\n2021-11-05,\n")[0][3:] == ["", "05/11/2021"]


def test_the_search_for_rivals_leaves_less_of_the_budget_for_other_answers():
    task = first_names(NAMES[:2])
    budget = solved(task, min_confidence=0.999).candidates + 1_000
    alone, with_others = (solved(task, min_confidence=0.999, budget=budget, top=top) for top in (1, 3))
    assert with_others.candidates == alone.candidates < budget
