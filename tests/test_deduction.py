"""Lists and text, and each kind of deduction. The budgets are too small for the banks alone."""

from dataclasses import replace
from random import Random

import pytest
from conftest import TASKS, needs_kernel, write

import synth
from synth.base.rules import Commutes
from synth.language.semantics import Semantics
from synth.search.deduction.joining import Piece, _Index
from synth.search.limits import Limits
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

pytestmark = needs_kernel


def task_of(function, inputs, **more):
    rows = [{"inputs": list(given), "output": function(*given)} for given in inputs]
    return {"examples": rows[:-3], "tests": rows[-3:], **more}


def random_lists(count, arity=1):
    random = Random(0)
    return [[[random.randint(-20, 40) for _ in range(6)] for _ in range(arity)] for _ in range(count)]


def random_words(count, pattern):
    random = Random(0)
    return [
        [pattern.format(*("".join(random.choices("abcdefgh", k=random.randint(2, 7))) for _ in range(4)))]
        for _ in range(count)
    ]


DEDUCED = {
    "pieces": task_of(
        lambda s: f"<{s.split('@')[1]}> {s.split('.')[0].upper()}!",
        random_words(8, "{}.{}@{}"),
        grammar="strings",
    ),
    "tree in a map": task_of(
        lambda xs: [x * x if x < 0 else x + 1 for x in xs], random_lists(8), grammar="deepcoder"
    ),
    "filter": task_of(
        lambda xs: [x for x in xs if x * (x - 1) > 4 * x + 4], random_lists(15), grammar="deepcoder"
    ),
    "scan": task_of(
        lambda xs: [
            sum((x + 3) * 2 ** (i - j) for j, x in enumerate(xs[: i + 1])) - 3 * 2**i for i in range(6)
        ],
        random_lists(8),
        grammar="deepcoder",
    ),
    "subtraction": task_of(
        lambda xs, ys: max(xs) * sum(ys) - min(ys) * xs[0], random_lists(10, 2), grammar="deepcoder"
    ),
    "a constant": task_of(lambda xs: sum(xs) + 1234, random_lists(8)),
}


@pytest.mark.parametrize("name", DEDUCED)
def test_deduction_finds_what_the_banks_alone_do_not(name, monkeypatch):
    assert synth.solve(DEDUCED[name], budget=300_000, timeout=None).status == "solved"
    every = Semantics.rules_of
    monkeypatch.setattr("synth.search.tactics.Tactics.if_due", lambda *_, **__: ())
    monkeypatch.setattr(Semantics, "rules_of", lambda *given: [r for r in every(*given) if r == Commutes()])
    assert synth.solve(DEDUCED[name], budget=300_000, timeout=None).status == "budget"


def test_two_dear_graphs_are_combined():
    (task,) = synth.read_tasks(TASKS / "graphs/textbook/row-hmms.yaml")
    assert synth.solve(task, budget=1_000_000, timeout=None).status == "solved"


@pytest.mark.parametrize("name", ["pieces", "tree in a map", "subtraction"])
def test_both_engines_deduce_the_same(name):
    task = synth.solve(DEDUCED[name], budget=1).task
    task, grammar = GrammarChoice(Catalog()).settle(task)
    kernel, plain = (
        solve_task(task, grammar, Settings(Limits(None, 25_000), compiled=c)) for c in (True, False)
    )
    assert replace(kernel, seconds=0) == replace(plain, seconds=0)
    assert kernel.candidates <= 25_000


@pytest.mark.parametrize(
    "path", sorted([*TASKS.glob("lists/*"), *TASKS.glob("strings/*")]), ids=lambda p: p.stem
)
def test_the_bundled_tasks_are_right_on_their_tests(path):
    result = synth.solve(*synth.read_tasks(path), budget=1_500_000, timeout=None)
    assert (result.status, result.memorised, result.grammar) == ("solved", False, path.parent.name)


def test_a_lookup_table_is_an_answer_but_is_flagged():
    table = {"M": "male", "F": "female", "X": "other", "?": "unknown"}
    result = synth.solve({"examples": [{"input": k, "output": v} for k, v in table.items()]}, budget=100_000)
    assert (result.status, result.memorised) == ("unsure", True)
    assert "only lists them" in result.message
    assert synth.run(result, "F") == "female"


def test_a_general_program_beats_a_shorter_list_of_the_examples():
    pairs = [("a b c d", "D"), ("e f g h i", "H")]
    result = synth.solve({"examples": [{"input": i, "output": o} for i, o in pairs]}, budget=100_000)
    assert not result.memorised
    assert "if" not in result.program


def test_a_constant_costs_its_length():
    def bits(suffix):
        return synth.solve(
            {"examples": [{"input": s, "output": s + suffix} for s in ("ab", "xyz", "k")]}
        ).bits

    assert bits("QRSTUV") - bits("QRS") == pytest.approx(18)


def test_deepcoder_takes_no_constant_from_the_examples():
    result = synth.solve(
        task_of(lambda n: n + 7, [[n] for n in (1, 20, -4, 9, 33, 2, 5)], grammar="deepcoder")
    )
    assert result.status == "solved"
    assert "7" not in result.program


def test_text_goes_by_code_point():
    result = synth.solve(
        task_of(
            lambda s: s[:2].upper(), [["😀éab"], ["ßxyz"], ["日本語だ"], ["ñu"], ["q🎈r"], ["éa"], ["zzz"]]
        )
    )
    assert result.status == "solved"


def test_one_odd_example_in_thousands_is_heeded():
    rows = [{"input": [n % 7, n + 7], "output": n % 7} for n in range(3000)]
    assert synth.solve({"examples": rows}).program == r"\xs -> head xs"
    rows[1234] = {"input": [9, 3], "output": 3}
    result = synth.solve({"examples": rows})
    assert (result.program, result.passed) == (r"\xs -> minimum xs", 3000)


def test_a_value_that_doubles_for_ever_fails_quickly():
    result = replace(synth.solve({"examples": [{"input": [1], "output": [1]}]}), definitions=())
    for program in (r"\xs -> foldl (\ys _ -> append ys ys) xs xs", r"\xs -> scanl1 (\a _ -> mul a a) xs"):
        with pytest.raises(synth.SynthError, match="grew past"):
            synth.run(replace(result, program=program), [2] * 60)


@pytest.mark.parametrize(
    ("function", "inputs"),
    [
        (
            lambda n: "pass" if n >= 50 else "fail",
            [[n] for n in (50, 90, 73, 51, 49, 12, 30, 48, 7, 64, 3, 500, 44)],
        ),
        (
            lambda xs: [x for x in xs if x > 24],
            [*random_lists(6), [[24, 25, 3]], [[25, 23, 24, 99]], *random_lists(3)],
        ),
    ],
    ids=["branch", "filter"],
)
def test_a_threshold_is_taken_from_the_examples(function, inputs):
    result = synth.solve(task_of(function, inputs), budget=300_000)
    assert (result.status, "less" in result.program or "precedes" in result.program) == ("solved", True)


def name_rows(count):
    """Three shapes of line, each with its own way to the answer."""
    random = Random(1)
    for _ in range(count):
        a, b, c = ("".join(random.choices("abcdefgh", k=random.randint(2, 7))) for _ in range(3))
        yield random.choice([(f"{a},{b}", f"{b} {a}"), (f"{a}:{b}:{c}", f"{c}!"), (f"{a} ({b})", f"{a}/{b}")])


def test_hundreds_of_examples_are_split_into_the_few_cases_that_they_have():
    rows = [{"input": given, "output": wanted} for given, wanted in name_rows(700)]
    result = synth.solve({"examples": rows[:600], "tests": rows[600:]}, budget=5_000_000, timeout=None)
    assert (result.status, result.program.count("if ")) == ("solved", 2)


def test_many_examples_of_noise_are_not_listed_in_a_tree():
    random = Random(2)
    rows = [{"input": f"k{n}", "output": "".join(random.choices("abcdef", k=6))} for n in range(60)]
    assert synth.solve({"examples": rows}, budget=800_000, timeout=None).status == "budget"


def test_a_count_is_found_as_one_position_less_another():
    rows = [f"{a}<{b}>{c}" for a, b, c in (words[0].split() for words in random_words(8, "{} {} {}"))]
    text = """(synth-fun f ((s String)) String
      ((S String (s "<" ">" (str.++ S S) (str.substr S N N)))
       (N Int (0 1 (+ N N) (- N N) (str.indexof S S N)))))"""
    text += "".join(f'(constraint (= (f "{row}") "{row.split("<")[1].split(">")[0]}"))' for row in rows)
    result = synth.solve(*synth.read_tasks(write("t.sl", text)), budget=5_000)
    assert synth.run(result, "a longer start<and middle>!") == "and middle"


def test_a_part_that_deduction_uses_twice_is_named():
    result = synth.solve(
        task_of(lambda s: "+".join([s.split("@")[1].upper()[1:]] * 3), random_words(8, "{}.{}@{}"))
    )
    assert (result.status, result.program.count("upper")) == ("solved", 1)


def test_a_function_that_is_the_only_one_of_its_type_is_tried():
    write("few.synth", "primitive map primitive abs primitive sum")
    task = task_of(lambda xs: sum(map(abs, xs)), random_lists(8))
    assert synth.solve(task, grammar="few.synth", budget=100).program == r"\xs -> sum (map abs xs)"


def test_a_table_of_a_hundred_keys_is_a_chain_that_tests_each_once():
    keys, values = (" ".join(f'"{letter}{n}"' for n in range(100)) for letter in "kv")
    grammar = f"((S String ({values} (ite B S S))) (K String (s {keys})) (B Bool ((= K K))))"
    examples = "".join(f'(constraint (= (f "k{n}") "v{n}"))' for n in range(100))
    (task,) = synth.read_tasks(write("t.sl", f"(synth-fun f ((s String)) String {grammar}) {examples}"))
    result = synth.solve(task, budget=1_500_000, timeout=None)
    assert (result.memorised, result.sygus.count("ite"), synth.run(result, "k77")) == (True, 99, "v77")
    assert "def solve" in synth.to_python(result)


def test_pieces_that_agree_on_a_thousand_examples_are_told_apart():
    pieces = [Piece(None, ["a"] * 1500 + [last]) for last in "bc"]
    index = _Index(outputs := ["ab"] * 1500 + ["cd"])
    for piece in pieces:
        index.add(piece)
    ((piece, length),) = index.beginning(outputs)
    assert (piece, index.rests(length)) == (pieces[1], ["b"] * 1500 + ["d"])


@pytest.mark.parametrize("outputs", [[True, False], ["Approved"] * 3 + ["Rejected"], ["a", "b", "c", "d"]])
def test_a_few_outputs_at_random_are_no_lookup_table(outputs):
    random = Random(3)
    rows = [{"input": words[0], "output": random.choice(outputs)} for words in random_words(200, "{} {}")]
    assert synth.solve({"examples": rows}, budget=2_500_000, timeout=None).status == "budget"


def test_a_table_whose_keys_recur_in_many_examples_is_found():
    rows = [
        {"input": f"{words[0]} {'pqrs'[at % 4]}", "output": [7, 31, 2, 90][at % 4]}
        for at, words in enumerate(random_words(160, "{}"))
    ]
    result = synth.solve({"examples": rows[:120], "tests": rows[120:]}, budget=5_000_000, timeout=None)
    assert result.status == "solved"


def test_a_test_against_another_input_is_not_merged_away():
    rows = [[[n * k % 7 + 10 for k in (1, 2, 2, 3, 2, 5)[: 3 + n % 4]], n * 2 % 7 + 10] for n in range(1, 12)]
    result = synth.solve(task_of(list.count, rows, grammar="deepcoder"), budget=20_000)
    assert (result.status, result.program.split()[3]) == ("solved", "count")
