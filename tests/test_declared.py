"""Declared types, tuples, matches and recursion: reading, running, exporting, learning and drawing."""

import json
import pickle
import runpy
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from conftest import SAMPLES, TASKS, cli, needs_kernel, records, write
from test_export import assert_agree, lint  # noqa: F401
from test_kernel import run_on_engine

import synth
from synth.base.errors import SynthError
from synth.base.json_text import from_plain
from synth.base.task import FAILED, Failure
from synth.base.terms import Name
from synth.domains.builtin import USUAL_OPTIONS
from synth.export.module import module_text
from synth.formats.calls import ProgramFailed, Runnable
from synth.language.evaluator import Evaluator
from synth.language.printer import on_one_line, show_program
from synth.language.static_arguments import without_parameter
from synth.solving.catalog import Catalog

ROSE = "tree = Empty | Node int list[tree]"
TYPES = f"""use mixed
type {ROSE}
type nat = Z | S nat
type named = Leaf int | Branch list[(str, named)]
type stmt = Skip | Print expr | Both stmt stmt
type expr = Lit int | After stmt expr
"""
SUM = r"\t -> let rec f t = match t with | Empty -> 0 | Node n xs -> add n (sum (map f xs)) in f t"


def node(value, *children):
    return {"Node": [value, list(children)]}


def nat(count):
    value = "Z"
    for _ in range(count):
        value = {"S": [value]}
    return value


def runnable(program):
    return Runnable.from_text(program, Catalog().from_text(TYPES, Path("types.synth")), USUAL_OPTIONS)


TREE = node(1, node(2, node(3), "Empty"), node(4))
# Each with some inputs, and its values on them as worked out by hand. None is a failure.
PROGRAMS = [
    (SUM, [(["Empty"], 0), ([TREE], 10)]),
    (
        r"\t -> let rec f t d = match t with | Node _ xs -> Node d (map (\c -> f c (add d 1)) xs) "
        "| _ -> t in f t 0",
        [([TREE], node(0, node(1, node(2), "Empty"), node(1)))],
    ),
    (r"\t -> add 1 (match t with | Node n _ -> n | Empty -> head nil)", [([TREE], 2), (["Empty"], None)]),
    (r"\a b -> let rec f a = match a with | Z -> b | S c -> S (f c) in f a", [([nat(2), nat(3)], nat(5))]),
    (r"\n -> iterate n S Z", [([3], nat(3)), ([-1], "Z")]),
    (
        r"\t -> let rec f t = match t with | Leaf n -> single (toText n) "
        r"| Branch ps -> concatMap (\p -> match p with | (k, u) -> map (cat k) (f u)) ps in f t",
        [
            (
                [{"Branch": [[["a", {"Leaf": [1]}], ["b", {"Branch": [[["c", {"Leaf": [2]}]]]}]]]}],
                ["a1", "bc2"],
            )
        ],
    ),
    (
        r"\xs -> let rec f xs = match xs with | [] -> nil | x :: r -> (match r with | [] -> single (add x 0) "
        r"| y :: more -> cons y (cons x (f more))) in f xs",
        [([[1, 2, 3, 4, 5]], [2, 1, 4, 3, 5]), ([[]], [])],
    ),
    (
        r'\s -> let rec f s = match s with | "" -> s | c :: r -> cat (f r) c in upper (f s)',
        [(["a😀c"], "C😀A")],
    ),
    (
        r"\n -> let rec f n = match n with | 0 -> 0 "
        "| _ -> if (equal n 1) 1 (add (f (sub n 1)) (f (sub n 2))) in f n",
        [([10], 55), ([0], 0)],
    ),
    (r"\a b -> (div a b, mod a b, less a b)", [([7, 2], [3, 1, False]), ([1, 0], None)]),
    (
        r"\a b -> match until (\p -> match p with | (_, y) -> equal y 0) "
        r"(\p -> match p with | (x, y) -> (y, mod x y)) (a, b) with | (x, _) -> x",
        [([18, 48], 6), ([5, 0], 5)],
    ),
    (
        r"\n -> unfold (\m -> not (equal m 1)) (\m -> div m 2) n",
        [([20], [20, 10, 5, 2]), ([1], []), ([0], None)],
    ),
    (r"\a b -> (gcd a b, digits a, fromDigits (digitsIn 2 b))", [([-120, 9], [3, [1, 2, 0], 1001])]),
    (r"\s -> unchars (map (\n -> charOf (add n 1)) (codes s))", [(["HAL"], "IBM")]),
]


@pytest.mark.parametrize(("program", "pairs"), PROGRAMS)
def test_a_program_computes_what_it_says_and_so_does_its_module(program, pairs):
    own = runnable(program)
    for inputs, wanted in pairs:
        if wanted is None:
            with pytest.raises(ProgramFailed):
                own(from_plain(inputs).value)
        else:
            assert own(from_plain(inputs).value).as_json() == wanted
    assert assert_agree(own, [inputs for inputs, _ in pairs])


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=needs_kernel)])
@pytest.mark.parametrize(("program", "pairs"), PROGRAMS)
def test_the_engines_compute_it_too(program, pairs, compiled):
    own = runnable(program)
    rows = [own.example(from_plain(inputs).value).inputs for inputs, _ in pairs]
    values = [Evaluator(own.semantics).run(own.program, row) for row in rows]
    found = run_on_engine(own.grammar, own.program, own.type, rows, False, compiled)
    assert found == [FAILED if isinstance(value, Failure) else value for value in values]


@pytest.mark.parametrize("program", [program for program, _ in PROGRAMS])
def test_a_program_parses_back_from_its_lines_and_from_one(program):
    own = runnable(program)
    text = show_program(own.program)
    assert own.grammar.read_program(text) == own.grammar.read_program(on_one_line(text)) == own.program


def test_each_case_has_a_line():
    lines = [
        r"\t -> let rec f t = match t with",
        "  | Empty -> 0",
        "  | Node n xs -> add n (sum (map f xs))",
        "in f t",
    ]
    assert show_program(runnable(SUM).program).split("\n") == lines


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (r"\t -> match t with | Empty -> 0", "no case for `Node`"),
        (r"\t -> match t with | Empty -> 0 | Node n -> n", "`Node` has 2 fields, and its case names 1"),
        (r"\t -> match t with | Empty -> 0 | Nod n xs -> n", "did you mean `Node`"),
        (r"\t -> match t with | Empty -> 0 | Empty -> 1 | _ -> 2", "two cases for `Empty`"),
        (r"\t -> match t with | Empty -> 0 | Z -> 1", "are not of one type"),
        (r"\t -> match t with | _ -> 0 | Z -> 1", "`_` comes last"),
        (r"\t -> match t with | S Z -> 0 | _ -> 1", "match again"),
        (r"\t -> match t with | Z -> 0 | S n -> n", "type error"),
        (r"\x -> (x, x, x, x, x)", "at most 4 members"),
    ],
)
def test_a_bad_program_says_why(program, cause):
    with pytest.raises(SynthError, match=cause):
        runnable(program)


def test_the_new_words_can_still_be_names():
    text = "use lists\ndefine match with = add with 1\n"
    text += "define type reserve = let rec a b = add a b in rec reserve 2"
    grammar = Catalog().from_text(text, Path("old.synth"))
    assert Runnable.from_text("\\with -> type (match with)", grammar, {})(from_plain([4]).value).value == 7


@pytest.mark.parametrize(
    ("program", "given", "cause"),
    [
        (r"\n -> let rec f n = add 1 (f (add n 1)) in f n", 1, "on nothing smaller"),
        (r"\xs -> let rec f xs = add (sum xs) (f (reverse xs)) in f xs", [1, 2], "on nothing smaller"),
        (r"\n -> until (less 9) (\m -> sub 1 m) n", 0, "never ends"),
        (r"\n -> until (\m -> less m 0) (add 1) n", 0, "more than 100,000 steps"),
        (r"\n -> iterate n (\t -> Node 0 (repeat 2 t)) Empty", 99, "grew past"),
    ],
)
def test_every_recursion_and_loop_ends(program, given, cause):
    with pytest.raises(ProgramFailed, match=cause):
        runnable(program)([from_plain(given)])


def test_a_call_that_is_not_needed_may_fail():
    program = r"\n -> let rec f n = let rest = f (sub n 1) in if (equal n 0) 0 (add rest rest) in f n"
    assert assert_agree(runnable(program), [[0], [70]]) == 2


FOLDS = r"""use algebraic
type tree = Leaf | Node tree int tree
define fold f z t = match t with | Leaf -> z | Node l n r -> f (fold f z l) n (fold f z r)
define late t z f = match t with | Leaf -> z | Node l n r -> let x = late l z f in f x n (late r x f)
define flat t = fold (\l n r -> append l (cons n r)) nil t
define marked t k = late t (single k) (\l n r -> cons (add n k) (append r l))
define swaps t f g = match t with | Leaf -> f 1 | Node l _ _ -> swaps l g f
"""
TREES = [
    "Leaf",
    {"Node": ["Leaf", 4, "Leaf"]},
    {"Node": [{"Node": ["Leaf", 9, "Leaf"]}, 2, {"Node": ["Leaf", 7, {"Node": ["Leaf", 5, "Leaf"]}]}]},
]


@pytest.mark.parametrize("program", [r"\t -> flat t", r"\t -> marked t 1"])
def test_search_uses_a_fold_that_the_user_has_written(program):
    write("g.synth", FOLDS)
    outputs = [cli("run", "--program", program, "--grammar", "g.synth", json.dumps(t)).stdout for t in TREES]
    rows = [{"input": t, "output": json.loads(output)} for t, output in zip(TREES, outputs, strict=True)]
    result = synth.solve({"examples": rows, "type": "tree -> list[int]"}, grammar="g.synth", budget=2_000)
    assert result.program == program


def test_a_function_that_a_recursion_changes_stays_its_parameter():
    write("g.synth", FOLDS)
    step = Catalog().exactly("g.synth").entries["swaps"].body.argument
    assert [without_parameter(step, [Name(name) for name in "tfg"], at) for at in range(3)] == [None] * 3


def test_a_definition_may_call_itself():
    write(
        "g.synth",
        f"use algebraic\ntype {ROSE}\ndefine size t = match t with\n"
        "  | Empty -> 0\n  | Node _ xs -> add 1 (sum (map size xs))",
    )
    assert cli("run", "--program", "size", "--grammar", "g.synth", json.dumps(TREE)).stdout == "4\n"


@pytest.mark.parametrize(
    ("program", "given", "wanted"),
    [
        (SUM, '{"Node":[1,[' * 6000 + "]]}" * 6000, "6000"),
        (
            r"\n -> let rec f n = match n with | 0 -> 0 | _ -> add n (f (sub n 1)) in f n",
            "30000",
            "450015000",
        ),
        (
            r"\xs -> let rec f xs = match xs with | [] -> 0 | x :: r -> add x (f r) in f xs",
            json.dumps([2] * 3000),
            "6000",
        ),
        (r"\n -> iterate n S Z", "5000", '{"S": [' * 5000 + '"Z"' + "]}" * 5000),
    ],
    ids=["tree", "count", "list", "output"],
)
def test_deep_values_do_not_overflow_the_stack(program, given, wanted):
    write("types.synth", TYPES)
    done = cli("run", "--program", program, "--grammar", "types.synth", "--lines", "-", stdin=given)
    assert done.stdout == wanted + "\n"
    module = write("deep.py", module_text(runnable(program), "deep"))
    assert (
        subprocess.run([sys.executable, module], input=given, capture_output=True, text=True).stdout
        == done.stdout
    )


def test_a_value_past_the_limit_is_refused():
    arguments = ("run", "--program", SUM, "--grammar", write("types.synth", TYPES), "--lines", "-")
    done = cli(*arguments, stdin='{"Node":[1,[' * 7000 + "]]}" * 7000)
    assert done.returncode == 2 and "nested more than 20,000 deep" in done.stderr


def task(**changes):
    return {"types": ROSE, "type": "tree -> int", "examples": [{"input": TREE, "output": 10}]} | changes


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            {"types": "tree = Empty | Node int list[tre]"},
            "in the type `tree`, unknown type `tre`; did you mean",
        ),
        ({"types": "tree = Empty | node int"}, "must start with a capital"),
        ({"types": "tree = Empty | Empty"}, "the constructor `Empty` is declared twice"),
        ({"types": f"{ROSE}\ntree = Other"}, "the type `tree` is declared twice"),
        ({"types": "tree a = Empty | Node a"}, "no parameters"),
        ({"types": "tree = Node a"}, "no variable"),
        ({"types": "int = Zero"}, "is a built-in type"),
        ({"types": "t = Leaf"}, "cannot name a type"),
        ({"type": "tre -> int"}, "unknown type `tre`; did you mean `tree`"),
        (
            {"examples": [{"input": "Node", "output": 1}]},
            r"`Node` takes 2 fields, and has 0 here; write it as `{Node: \[int",
        ),
        ({"examples": [{"input": {"Node": 1}, "output": 1}]}, "in an array"),
        ({"examples": [{"input": {"Node": ["x", []]}, "output": 1}]}, "expected an integer"),
        ({"examples": [{"input": [1], "output": 1}]}, "expected a tree, and found a list"),
        (
            {"type": None, "examples": [{"input": v, "output": 1} for v in (TREE, "Emty")]},
            "did you mean `Empty`",
        ),
        (
            {"type": "int -> (int, str)", "examples": [{"input": 1, "output": [1]}]},
            "takes 2 values, and this has 1",
        ),
    ],
)
def test_a_bad_task_says_why(changes, cause):
    with pytest.raises(SynthError, match=cause):
        synth.solve(task(**changes))


def test_a_task_reads_alike_from_yaml_json_and_the_dsl():
    yaml = "types: |\n  # an option\n  maybe = None\n    | Some tree\n  " + ROSE
    yaml += "\nexamples:\n- {input: None, output: 0}\n- {input: {Some: [{Node: [1, [Empty]]}]}, output: 1}"
    dsl = f"type maybe = None | Some tree\ntype {ROSE}\n"
    dsl += "task t\n  None => 0\n  {Some: [{Node: [1, [Empty]]}]} => 1"
    examples = [{"input": "None", "output": 0}, {"input": {"Some": [node(1, "Empty")]}, "output": 1}]
    plain = json.dumps({"types": ["maybe = None | Some tree", ROSE], "examples": examples})
    tasks = synth.read_tasks(write("a.yaml", yaml), write("b.synth", dsl), write("c.json", plain))
    assert {(str(t.type), t.declarations, t.examples) for t in tasks} == {
        ("maybe -> int", tasks[0].declarations, tasks[0].examples)
    }
    assert pickle.loads(pickle.dumps(tasks[0])) == tasks[0]


def test_a_stored_result_carries_its_declarations():
    (result,) = synth.read_results(SAMPLES / "result-types-1.json")
    assert (result.types, synth.run(result, TREE)) == (ROSE, 10)
    assert runpy.run_path(str(write("m.py", synth.to_python(result))))["solve"](TREE) == 10


def test_tasks_in_one_batch_keep_their_own_types():
    other = {
        "types": "tree = Leaf | Node tree tree",
        "examples": [{"input": "Leaf", "output": {"Node": ["Leaf", "Leaf"]}}],
    }
    write("all.jsonl", "\n".join(map(json.dumps, [task(), other, task(name="again")])))
    results = records(cli("solve", "all.jsonl", "--json", "--in-order", "--budget", "200k"))
    assert [result["types"] for result in results] == [ROSE, other["types"], ROSE]
    assert "clash with `type tree = " in cli("compress").stderr


def test_a_constructor_that_no_example_has_leaves_the_answer_unsure():
    examples = [{"input": {"Circle": [n]}, "output": 3 * n} for n in (2, 9, 14, 31, 40, 77)]
    result = synth.solve({"types": "shape = Circle int | Square int", "examples": examples})
    assert result.status == "unsure" and "none of them has `Square`" in result.message


def random_tree(chance, size):
    shares = [chance.randint(1, size - 1)] if size > 1 else []
    shares += [rest] if shares and (rest := size - 1 - shares[0]) else []
    return node(chance.randint(0, 30), *(random_tree(chance, share) for share in shares))


def contents(tree):
    return (
        []
        if tree == "Empty"
        else [tree["Node"][0], *(n for child in tree["Node"][1] for n in contents(child))]
    )


def on_contents(name, function, seed):
    trees = ["Empty", *(random_tree(Random(seed + size), size) for size in (1, 1, 2, 3, 4, 5, 6, 7, 8))]
    return {
        "name": name,
        "types": ROSE,
        "examples": [{"input": t, "output": function(contents(t))} for t in trees],
    }


@needs_kernel
def test_what_is_learned_on_a_type_makes_another_task_short():
    jobs = {"listed": list, "sorted": sorted, "backwards": lambda xs: xs[::-1]}
    results = [synth.solve(on_contents(name, job, at)) for at, (name, job) in enumerate(jobs.items())]
    assert "listed" in synth.compress(results, "trees.synth")
    assert f"type {ROSE}" in Path("trees.synth").read_text(encoding="utf-8")
    new = on_contents("doubled", lambda xs: [2 * x for x in sorted(xs)], 9)
    before, after = synth.solve(new), synth.solve(new, grammar="trees.synth")
    assert "match" not in after.program and after.bits < before.bits - 15
    assert synth.run(after, TREE) == [2, 4, 6, 8]
    # A task that gives the name another meaning does without those entries.
    other = {
        "types": "tree = Tip int",
        "examples": [{"input": {"Tip": [n]}, "output": n + 1} for n in (5, 20, 71)],
    }
    assert synth.run(synth.solve(other, grammar="trees.synth"), {"Tip": [0]}) == 1


@needs_kernel
def test_a_tree_gives_its_graphical_model_and_both_are_drawn():
    write("r.json", cli("solve", TASKS / "recursion/phylogeny.yaml", "--json", "--timeout", 60).stdout)
    (result,), tree = (
        synth.read_results("r.json"),
        {"Split": [{"Tip": ["x"]}, {"Split": [{"Tip": ["y"]}, {"Tip": ["z"]}]}]},
    )
    graph = synth.run(result, tree)
    assert sorted(map(sorted, graph["edges"])) == [["_1", "_2"], ["_1", "x"], ["_2", "y"], ["_2", "z"]]
    assert runpy.run_path(str(write("m.py", synth.to_python(result))))["solve"](tree) == graph
    assert cli("show", "r.json", "-o", "r.svg").returncode == 0
    picture = Path("r.svg").read_text(encoding="utf-8")
    assert picture.count(">Split<") == 5 and "| Tip g -&gt; g</text>" in picture


def test_equal_objects_keep_their_own_order_of_keys():
    given = '{"k": [{"a": 1, "b": 2}, {"b": 2, "a": 1}]}'
    done = cli("run", "--program", r"\j -> concatMap keys (allObjects j)", "--grammar", "data", given)
    assert json.loads(done.stdout) == ["k", "a", "b", "b", "a"]


def test_recursions_inside_each_other_share_the_stack():
    inner = "let rec g m = match m with | 0 -> f (sub n 1) | _ -> add 1 (g (sub m 1)) in g n"
    text = "primitive add\nprimitive sub\n"
    text += f"define slow n = let rec f n = match n with | 0 -> 0 | _ -> ({inner}) in f n"
    write("g.synth", text + "\ntask t\n  3 => 6\n  4 => 10\n  190 => 18145")
    assert cli("run", "--program", "slow", "--grammar", "g.synth", 60).stdout == "1830\n"
    assert cli("solve", "g.synth", "--budget", 200, "--timeout", 20).returncode in (0, 1)


@pytest.mark.parametrize(
    ("text", "program", "wanted"),
    [
        ('use "mine.synth"\nuse strings', "digits 37", 37),
        ('use "mine.synth"\nuse strings', "fromDigits (digitsIn 10 37)", 37),
        (
            "use lists\ndefine countTo n = if (equal n 0) nil (cons n (countTo (sub n 1)))",
            "countTo 3",
            [3, 2, 1],
        ),
        ("use lists\ndefine bump type = add 1 type\ndefine twice x = bump (bump x)", "twice 1", 3),
    ],
)
def test_the_reserve_and_new_words_leave_a_users_names_alone(text, program, wanted):
    write("mine.synth", "primitive add\ndefine digits n = add n 0")
    grammar = Catalog().exactly(str(write("top.synth", text)))
    assert Runnable.from_text(program, grammar, {})([]).as_json() == wanted


def test_a_case_of_an_enumeration_is_not_made_up():
    examples = [{"input": "Red", "output": 1}, {"input": "Green", "output": 2}]
    result = synth.solve({"types": "colour = Red | Green | Blue", "examples": examples}, budget=100_000)
    assert result.status == "unsure" or synth.run(result, "Blue") in (1, 2)


def test_a_field_is_not_given_a_step_that_no_example_needs():
    values = [
        ({"Num": [7]}, 7),
        ({"Num": [12]}, 12),
        ({"Neg": [{"Num": [5]}]}, -5),
        ({"Neg": [{"Neg": [{"Num": [31]}]}]}, 31),
    ]
    result = synth.solve(
        {"types": "expr = Num int | Neg expr", "examples": [{"input": e, "output": n} for e, n in values]}
    )
    assert synth.run(result, {"Num": [-4]}) == -4
