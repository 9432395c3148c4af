"""The schemes: each finds its kind of program, which has to be right on larger inputs than it saw."""

import json
import subprocess
from itertools import groupby
from math import comb, gcd
from random import Random

import pytest
from conftest import TASKS, cli, needs_kernel, records, write
from test_declared import ROSE, contents, node, random_tree
from test_everyday import needs_jq

import synth

pytestmark = needs_kernel
LETTERS = "abcdeilmnorstu"


def found(function, rows, **keys):
    """It takes JSON values, as `function` does."""
    examples = [{"inputs": list(row), "output": function(*row)} for row in rows]
    result = synth.solve({"examples": examples, **keys}, timeout=None, budget=4_000_000)
    assert result.status == "solved", result.program
    return result


def assert_learned(function, make, count, **keys):
    chance = Random(1)
    result = found(function, [make(chance, size) for size in range(count)], **keys)
    for row in (make(chance, count + size) for size in range(8)):
        assert synth.run(result, *row) == function(*row), result.program
    return result


def test_the_bundled_tasks_are_right_on_their_tests():
    results = records(cli("solve", TASKS / "recursion", "--json", "--timeout", 60))
    assert [result["status"] for result in results] == ["solved"] * 4


def binary(chance, size):
    left = chance.randrange(size or 1)
    return (
        {"Node": [binary(chance, left), chance.randrange(9), binary(chance, size - 1 - left)]}
        if size
        else "Leaf"
    )


def test_a_case_that_only_hands_on_its_call_gets_no_idle_step():
    def kit(chance, size):
        if size % 2:
            return {"Wrap": [kit(chance, size - 1)]}
        parts = [kit(chance, chance.randrange(size)) for _ in range(2 * bool(size))]
        return (
            {"Join": [parts[0], chance.randrange(20), parts[1]]} if size else {"Part": [chance.randrange(40)]}
        )

    def weight(tree):
        ((name, fields),) = tree.items()
        return fields[0] if name == "Part" else sum(map(weight, fields[::2]))

    chance = Random(1)
    rows = [[kit(chance, size)] for size in (0, 0, 1, 1, 2, 2, 4, 6, 7)]
    result = found(weight, rows, types="kit = Part int | Wrap kit | Join kit int kit")
    assert synth.run(result, {"Wrap": [{"Join": [{"Part": [-5]}, 1, {"Part": [3]}]}]}) == -2


def inserted(tree, new):
    if tree == "Leaf":
        return {"Node": ["Leaf", new, "Leaf"]}
    left, value, right = tree["Node"]
    return {
        "Node": [inserted(left, new), value, right] if new < value else [left, value, inserted(right, new)]
    }


def at_depth(tree, depth):
    return 0 if tree == "Leaf" else sum(at_depth(t, depth - 1) for t in tree["Node"][::2]) if depth else 1


@pytest.mark.parametrize("function", [inserted, at_depth])
def test_a_step_with_cases_or_with_an_argument_that_changes(function):
    def make(chance, size):
        return binary(chance, size // 6), chance.randrange(9 if function is inserted else 3)

    assert_learned(function, make, 36, types="tree = Leaf | Node tree int tree")


def replaced(tree, old, new):
    value, children = tree["Node"]
    return node(new if value == old else value, *(replaced(child, old, new) for child in children))


def test_an_output_of_the_same_shape_gives_examples_on_subterms():
    def make(chance, size):
        tree = random_tree(chance, size + 3)
        return tree, chance.choice(contents(tree)), chance.randrange(50, 99)

    assert_learned(replaced, make, 5, types="tree = Node int list[tree]")


def test_a_program_on_lists_is_one_on_a_trees_contents():
    def make(chance, size):
        return (random_tree(chance, size + 1) if size else "Empty",)

    assert_learned(lambda tree: sorted(set(contents(tree)))[:2], make, 9, types=ROSE)


def test_types_that_hold_each_other_are_folded_together():
    def tree(chance, size):
        return {"Grow": [chance.randrange(40), forest(chance, size - 1)]}

    def forest(chance, size):
        first = chance.randint(1, size) if size else 0
        return {"More": [tree(chance, first), forest(chance, size - first)]} if size else "Done"

    def total(value):
        return value if type(value) is int else 0 if value == "Done" else sum(map(total, *value.values()))

    types = "plant = Grow int forest\nforest = Done | More plant forest"
    result = found(total, [[tree(Random(size), size)] for size in range(1, 8)], types=types)
    assert synth.run(result, large := tree(Random(0), 12)) == total(large)


def test_a_recursion_on_a_list_takes_two_items_at_a_time():
    def swapped(xs):
        return [xs[at ^ 1] if at ^ 1 < len(xs) else xs[at] for at in range(len(xs))]

    whole = [Random(seed).sample(range(99), 7) for seed in range(3)]
    result = found(swapped, [[xs[at:]] for xs in whole for at in range(8)])
    assert synth.run(result, list(range(21))) == swapped(list(range(21)))


def fibonacci(n):
    return round(((1 + 5**0.5) / 2) ** n / 5**0.5)


@pytest.mark.parametrize(
    ("function", "make"),
    [
        (fibonacci, lambda chance, size: [3 * size + chance.randrange(3)]),
        (gcd, lambda chance, size: [(size + 2) * n for n in chance.sample([5, 7, 8, 9, 11, 13], 2)]),
        (lambda n: sum(map(int, str(n))), lambda chance, size: [chance.randrange(10 ** (size + 2))]),
        (lambda a, b: list(range(a, b, 3)), lambda chance, size: [chance.randint(-9, 9), 12 + 4 * size]),
        (
            lambda n: [k**3 for k in range(1, 99) if k**3 < n],
            lambda chance, size: [chance.randrange(30 + 300 * size)],
        ),
    ],
)
def test_loops_over_numbers(function, make):
    assert_learned(function, make, 7)


@pytest.mark.parametrize(
    ("function", "count"),
    [
        (lambda s: "".join(f"{c}{len(list(run))}" for c, run in groupby(s)), 6),
        (lambda s: "".join(chr(ord(c) + 2) for c in s), 5),
        (lambda s: "".join(c for c in s if c not in "aeiou"), 6),
        (lambda s: sum(3 if c in "bdm" else 1 if c in "lrs" else 0 for c in s), 30),
        (lambda s: [s.upper(), len(s) - 1], 5),
    ],
)
def test_text_a_character_at_a_time(function, count):
    def make(chance, size):
        return ["".join(c * chance.randint(1, 3) for c in chance.choices(LETTERS, k=2 + size % 5))]

    assert_learned(function, make, count)


def folder(chance, depth):
    inside = [folder(chance, depth - 1) for _ in range(chance.randint(1, 2) * (depth > 0))]
    return {"name": "".join(chance.choices(LETTERS, k=5)), "size": chance.randrange(99), "inside": inside}


def shouted(entry):
    return entry | {"name": entry["name"].upper(), "inside": list(map(shouted, entry["inside"]))}


def bare(entry):
    return {"name": entry["name"], "inside": list(map(bare, entry["inside"]))}


def total_size(entry):
    return entry["size"] + sum(map(total_size, entry["inside"]))


@needs_jq
@pytest.mark.parametrize("function", [shouted, bare, total_size])
def test_json_of_any_depth_and_its_jq_filter(function):
    result = assert_learned(function, lambda chance, size: [folder(chance, size % 4 + size // 4)], 4)
    stored, deep = json.dumps(synth.result_to_json(result)), folder(Random(2), 6)
    command = ["jq", "-f", write("f.jq", cli("export", "-", "--to", "jq", stdin=stored).stdout)]
    assert json.loads(subprocess.check_output(command, input=json.dumps(deep), text=True)) == function(deep)


def test_the_reserve_is_left_alone_until_a_task_proves_hard():
    task = {"examples": [{"input": n, "output": sum(map(int, str(n)))} for n in (52, 7, 4096, 981, 31415)]}
    assert "digits" not in (synth.solve(task, budget=5_000).program or "")
    write("mine.synth", "use lists\nprimitive digits")
    assert synth.solve(task, budget=5_000, grammar="mine.synth").program == r"\n -> sum (digits n)"


def test_a_scheme_keeps_off_an_entry_of_weight_0():
    write("mine.synth", "use lists\nweight unfold 0")
    (task,) = synth.read_tasks(TASKS / "recursion/collatz.yaml")
    assert "unfold" in synth.solve(task, budget=2_000_000, timeout=None).program
    assert "unfold" not in synth.solve(task, budget=2_000_000, timeout=None, grammar="mine.synth").program


def test_a_step_may_have_a_list_of_one_item():
    rows = [[comb(n, k) for k in range(n + 1)] for n in range(10)]
    result = synth.solve({"examples": [{"input": n, "output": rows[n]} for n in range(1, 6)]}, timeout=60)
    assert synth.run(result, 9) == rows[9]


def test_a_table_of_two_cases_is_not_passed_off_as_a_recursion():
    pairs = [("", "Empty"), ("S", "Known"), ("FS", "Known"), ("xFS", "Known"), ("Oslo", "Known")]
    result = synth.solve(
        {"examples": [{"input": a, "output": b} for a, b in pairs]}, min_confidence=0.95, budget=2_000_000
    )
    assert result.fits and "rec" not in result.program


@pytest.mark.parametrize("edit", ["qf", "d{}", "{}-"])
def test_an_edit_of_some_characters_is_read_off_the_outputs(edit):
    def edited(word):
        return "".join(edit.format(c) if c in "aeiou" else c for c in word)

    words = "banana stream apple eerie rhythm outpost quiz idea twelfth jockey vexing gudgeon"
    result = found(edited, [[word] for word in words.split()])
    assert synth.run(result, "unequivocal") == edited("unequivocal")
