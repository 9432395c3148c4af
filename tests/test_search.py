import sys
import time
from dataclasses import replace
from itertools import islice, product

import pytest
from conftest import ROOT, TASKS, needs_kernel, write

import synth
from synth import Domain, Graph, Primitive, SynthError
from synth.base.task import Example
from synth.language.evaluator import Evaluator
from synth.language.semantics import Semantics
from synth.language.syntax import parse_type
from synth.search.limits import Limits
from synth.solving.catalog import Catalog
from synth.solving.listing import list_programs
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

# Four equal options, so that each symbol costs exactly 2 bits.
TINY = "primitive latent primitive flip primitive unionC weight @variable 1 weight @let 0 weight @constant 0"
ARITHMETIC = [
    Primitive("one", "int", lambda: 1),
    Primitive("add", "int -> int -> int", lambda a, b: a + b),
    Primitive("div", "int -> int -> int", lambda a, b: a // b),
]


def brute_force(size):
    if size == 1:
        return ["g", "latent"]
    pairs = [
        pair
        for left in range(1, size - 1)
        for pair in product(brute_force(left), brute_force(size - 1 - left))
    ]
    return [f"(flip {a})" for a in brute_force(size - 1)] + [f"(unionC {a} {b})" for a, b in pairs]


def examples(*rows):
    return {"examples": [{"inputs": list(row[:-1]), "output": row[-1]} for row in rows]}


def listed(grammar, given, compiled, most_bits):
    found = list_programs(
        grammar,
        parse_type("graph -> graph"),
        given,
        {"directed": True},
        Settings(Limits(None), compiled=compiled),
    )
    for text, bits in found:
        if bits > most_bits:
            return
        yield grammar.read_program(text), round(bits)


@pytest.mark.parametrize("compiled", [True, False])
def test_banks_hold_what_brute_force_finds(compiled):
    grammar = Catalog().from_text(TINY, write("tiny.synth", ""))
    every = [
        (grammar.read_program(rf"\g -> {text}"), 2 * size)
        for size in range(1, 8)
        for text in brute_force(size)
    ]
    assert sorted(listed(grammar, [], compiled, 14), key=repr) == sorted(every, key=repr)

    given = [Example((Graph(0b10),), Graph()), Example((Graph.of((), [(1, 2), (2, ~0)]),), Graph())]

    def behaviour(program):
        return tuple(
            Evaluator(Semantics(grammar, {"directed": True})).run(program, example.inputs)
            for example in given
        )

    cheapest = {behaviour(program): bits for program, bits in reversed(every)}
    banked = [(behaviour(program), bits) for program, bits in listed(grammar, given, compiled, 14)]
    assert dict(banked) == cheapest
    assert len(banked) == len(cheapest) < len(every)


def test_listed_programs_are_distinct_and_well_typed(graphs):
    type_ = parse_type("list[list[graph]] -> graph")
    programs = [text for text, _ in islice(list_programs(graphs, type_, [], {}, Settings()), 400)]
    assert len(set(programs)) == 400
    assert all(graphs.read_program(text, type_) for text in programs)


@needs_kernel
@pytest.mark.parametrize("path", sorted(TASKS.glob("*.yaml")), ids=lambda path: path.stem)
def test_showcases_are_solved(path):
    result = synth.solve(*synth.read_tasks(path), timeout=None, budget=3_000_000)
    assert (result.status, result.grammar) == ("solved", "graphs")
    assert result.tests_passed == result.tests > 0
    assert result.frontier[0].bits == min(candidate.bits for candidate in result.frontier)


@needs_kernel
def test_the_cylinder_shares_its_ring():
    assert "let " in synth.solve(*synth.read_tasks(TASKS / "cylinder.yaml"), timeout=None).program


def test_neither_the_name_nor_the_tests_steer_search():
    (task,) = synth.read_tasks(TASKS / "hmm.yaml")
    wrong = replace(task.tests[0], output=Graph())
    first, second = synth.solve(task), synth.solve(replace(task, name="ring", tests=(wrong,)))
    assert (first.frontier, first.candidates) == (second.frontier, second.candidates)
    assert (second.status, second.tests_passed) == ("overfit", 0)
    assert "test 1" in second.message


def test_direction_has_to_match():
    result = synth.solve(
        examples((list("abcd"), "d -> c -> b -> a"), (list("abc"), "c -> b -> a")), grammar="graphs"
    )
    assert synth.run(result, list("xy")) == {
        "nodes": ["x", "y"],
        "latent": [],
        "edges": [["y", "x"]],
        "directed": True,
    }


def test_inputs_and_outputs_may_be_graphs_and_lists_of_them():
    rooted = synth.solve(
        examples((["a", "b"], ["_1 -- a", "_1 -- b"]), (["c"], ["_7 -- c"])), grammar="graphs"
    )
    assert [graph["edges"] for graph in synth.run(rooted, ["x"])] == [[["x", "_1"]]]
    bare = synth.solve(examples(("a -- b -- c", "a; b; c"), ("a -- _1", "a; _1")), grammar="graphs")
    assert bare.program == r"\g -> explode g"


def test_an_example_outside_the_first_few_still_counts():
    rows = [(n, n, 2 * n) for n in range(1, 200)]
    rows.insert(77, (5, 9, 18))
    result = synth.solve(examples(*rows), plugins=[Domain("sums", ARITHMETIC)])
    assert (result.status, result.passed) == ("solved", 200)
    assert synth.run(result, 1, 50, plugins=[Domain("sums", ARITHMETIC)]) == 100


def test_an_unsolved_task_shows_the_nearest_program_and_its_wrong_edges():
    slip = examples(
        (list("abc"), "a -- b -- c"),
        (list("abcde"), "a -- b -- c -- d; b -- e"),
        (list("abcd"), "a -- b -- c -- d"),
    )
    result = synth.solve(slip, grammar="graphs", budget=5000)
    assert (result.status, result.passed, result.candidates) == ("budget", 2, 5000)
    assert "example 2, on [a, b, c, d, e]: missing edges: b -- e; extra edges: d -- e" in result.message


def test_contradictory_examples_are_named_whatever_their_nodes_are_called():
    result = synth.solve(
        examples((["a", "b"], "a -- b"), (["a"], "a"), (["x", "y"], "x; y")), grammar="graphs"
    )
    assert (result.status, result.passed) == ("contradictory", 2)
    assert "example 1 and example 3" in result.message


def test_exhausted_is_said_only_when_nothing_is_left():
    monotone = Domain("monotone", [Primitive("and", "bool -> bool -> bool", lambda p, q: p and q)])
    assert (
        synth.solve(examples((True, True, False), (False, True, True)), plugins=[monotone]).status
        == "exhausted"
    )
    assert "nothing in this grammar" in synth.solve(examples((True, 3)), plugins=[monotone]).message
    write("grammars/folds.synth", "primitive foldr primitive union primitive null")
    assert synth.solve(examples((["a", "b"], "a -- b")), grammar="folds", budget=50_000).status == "budget"


def test_the_example_plug_in_solves_its_task():
    plugins = [ROOT / "examples" / "circuits.py"]
    result = synth.solve(
        *synth.read_tasks(ROOT / "examples" / "majority.yaml", plugins=plugins), plugins=plugins
    )
    assert result.plugins == ("circuits",)
    for bits in product([False, True], repeat=3):
        assert synth.run(result, *bits, plugins=plugins) is (sum(bits) >= 2)
    with pytest.raises(SynthError, match="--plugin"):
        synth.run(result, True, True, True)


def test_a_plug_in_may_take_functions_and_have_types_of_its_own():
    words = Domain(
        "words",
        [
            Primitive("each", "(str -> str) -> list[str] -> list[str]", lambda f, xs: [f(x) for x in xs]),
            Primitive("letters", "str -> bag", frozenset),
            Primitive("spell", "bag -> str", lambda bag: "".join(sorted(bag))),
            Primitive("shout", "str -> str", str.upper),
        ],
    )
    result = synth.solve(examples((["cabba", "ba"], ["ABC", "AB"]), (["éz"], ["ZÉ"])), plugins=[words])
    assert synth.run(result, ["hello"], plugins=[words]) == ["EHLO"]


@pytest.mark.parametrize(
    ("type_", "warning"),
    [("string -> str", "search cannot call `shout`"), ("str -> string", "nothing takes the type `string`")],
)
def test_a_misspelt_type_is_pointed_out(type_, warning):
    domain = Domain(
        "typo", [Primitive("shout", type_, str.upper), Primitive("trim", "str -> str", str.strip)]
    )
    result = synth.solve(examples(("a", "A"), ("bc", "BC")), plugins=[domain])
    assert [warning in text for text in result.warnings] == [True]


def test_a_primitive_that_raises_is_counted_and_one_that_always_does_is_reported():
    broken = [Primitive("oops", "int -> int", lambda n: n.nothing), Primitive("text", "int -> int", str)]
    result = synth.solve(
        examples((0, 1), (4, 3), (8, 5), (6, 4)), plugins=[Domain("sums", ARITHMETIC + broken)]
    )
    assert result.status == "solved"
    assert set(result.raised) == {"div", "oops", "text"}
    assert [warning.split("`")[1] for warning in sorted(result.warnings)] == ["oops", "text"]
    assert "AttributeError" in min(result.warnings)


def test_a_failure_on_one_example_survives_for_a_lazy_if():
    write("safe.synth", "use sums primitive if")
    zero = Primitive("isZero", "int -> bool", lambda n: n == 0)
    task = examples((0, 7, 7), (0, 4, 4), (2, 9, 4), (3, 9, 3), (5, 31, 6), (1, 8, 8))
    result = synth.solve(task, grammar="safe.synth", plugins=[Domain("sums", [ARITHMETIC[2], zero])])
    assert result.program == r"\n m -> if (isZero n) m (div m n)"


def test_a_primitive_that_never_returns_cannot_hold_up_the_timeout():
    def forever(n):
        while True:
            n += 0

    result = synth.solve(
        examples((1, 2)),
        plugins=[Domain("stuck", [Primitive("forever", "int -> int", forever)])],
        timeout=0.2,
    )
    assert result.status == "timeout"
    assert "still running" in result.message


@pytest.mark.parametrize(
    ("primitive", "message"),
    [
        (Primitive("f", "int -> int", lambda a, b: a), "needs a function of 1 argument"),
        (Primitive("f", "int ->", abs), "ends too early"),
        (Primitive("a b", "int -> int", abs), "a name is letters"),
    ],
)
def test_a_bad_primitive_is_refused(primitive, message):
    with pytest.raises(SynthError, match=message):
        Catalog([Domain("bad", [primitive])])


@pytest.mark.parametrize("compiled", [True, False])
def test_a_function_argument_may_take_values_that_only_its_caller_makes(compiled):
    domain = Domain(
        "letters",
        [
            Primitive("tally", "(char -> bool) -> str -> int", lambda f, s: sum(map(f, s))),
            Primitive("isBig", "char -> bool", str.isupper),
            Primitive("nay", "bool -> bool", lambda p: not p),
        ],
    )
    task = synth.solve(examples(("aBc", 2), ("XY", 0), ("q", 1)), plugins=[domain], budget=1).task
    result = solve_task(task, Catalog([domain]).exactly("letters"), Settings(compiled=compiled))
    assert result.status == "solved"


def test_a_plug_in_may_keep_its_function_argument():
    domain = Domain(
        "ops",
        [
            Primitive("twice", "(str -> str) -> op", lambda f: lambda x: f(f(x))),
            Primitive("run", "op -> str -> str", lambda op, x: op(x)),
            Primitive("bang", "str -> str", lambda s: s + "!"),
        ],
    )
    assert (
        synth.solve(examples(("a", "a!!!!!!!!"), ("bc", "bc!!!!!!!!")), plugins=[domain]).status == "solved"
    )


def test_a_result_tells_a_plug_ins_primitive_from_a_built_in_of_the_same_name():
    double = Primitive("double", "list[int] -> list[int]", lambda xs: [2 * x for x in xs])
    domain = Domain("own", [double, Primitive("tail", "list[a] -> list[a]", lambda xs: xs[-1:], weight=0)])
    write("both.synth", "use own\nuse deepcoder\n")
    write("first.synth", "use lists\nprimitive double weight 9\n")
    for grammar in ("both.synth", "first.synth"):
        result = synth.solve(
            examples(([1, 2, 3], [4, 6]), ([5, 1, 7, 4], [2, 14, 8])), grammar=grammar, plugins=[domain]
        )
        assert synth.run(result, [9, 8, 7], plugins=[domain]) == [16, 14]


@pytest.mark.parametrize(
    "misbehave",
    [lambda g: g._replace(edges=g.edges | {(0, 10**8)}), lambda g: sys.exit(0)],
    ids=["edge", "exit"],
)
def test_a_plug_in_that_misbehaves_only_fails(misbehave):
    domain = Domain("bad", [Primitive("spoil", "graph -> graph", misbehave)])
    result = synth.solve({"grammar": "bad", **examples(("a; b", "a -- b"))}, plugins=[domain])
    assert result.raised["spoil"] > 0


def test_a_test_that_is_cut_short_is_not_called_wrong():
    slow = Primitive("next", "int -> int", lambda n: time.sleep(60 * (n > 99)) or n + 1)
    task = examples((1, 2)) | {"tests": [{"input": n, "output": n + 1} for n in range(100, 140)]}
    result = synth.solve(task, plugins=[Domain("slow", [slow])], timeout=0.2)
    assert (result.status, result.program) == ("timeout", r"\n -> next n")


@pytest.mark.parametrize("options", [{"jobs": "2"}, {"rounds": None}, {"budget": 0.5}])
def test_learn_refuses_a_bad_option(options):
    with pytest.raises(synth.SynthError):
        synth.learn([{"examples": [{"input": 1, "output": 2}]}], "mine.synth", **options)
