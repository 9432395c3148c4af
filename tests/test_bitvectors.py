"""Bit-vectors in tasks and in SyGuS problems, with cvc5 as the referee."""

import json
from dataclasses import replace
from itertools import product
from random import Random

import cvc5
import pytest
from conftest import cli, needs_kernel, records, write

import synth
from synth.base.task import Failure
from synth.base.terms import Name
from synth.domains.smtlib.functions import DERIVED
from synth.domains.smtlib.operators import OPERATORS
from synth.domains.smtlib.sexpressions import literal, read_expressions, spelled
from synth.language.evaluator import Evaluator
from synth.language.semantics import Semantics
from synth.search.limits import Limits
from synth.search.tuning import Tuning
from synth.solving.catalog import Catalog
from synth.solving.restricted import Restricted
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings


def ask_cvc5(text):
    solver = cvc5.Solver(cvc5.TermManager())
    parser, replies = cvc5.InputParser(solver), []
    parser.setStringInput(
        cvc5.InputLanguage.SMT_LIB_2_6,
        f"(set-option :produce-models true) (set-logic ALL) {text}",
        "question",
    )
    while not (command := parser.nextCommand()).isNull():
        replies.append(command.invoke(solver, parser.getSymbolManager()))
    return read_expressions("".join(replies), "cvc5")


def values_of(definitions, arguments):
    calls = " ".join(f"(f {argument})" for argument in arguments)
    return [
        literal(pair.items[1])
        for pair in ask_cvc5(f"{definitions} (check-sat) (get-value ({calls}))")[1].items
    ]


def bits(number, width):
    return f"#b{number % (1 << width):0{width}b}"


def sort_of(value):
    return {bool: "Bool", int: "Int"}.get(type(value)) or f"(_ BitVec {value.width})"


def assert_means_what_cvc5_says(term, width):
    """The term has the variables x and y."""
    chance, edges = Random(term), [0, 1, 2, -1, -2, width - 1, width, 1 << width - 1, (1 << width - 1) - 1]
    numbers = [*edges, *(chance.getrandbits(width) for _ in range(4))]
    pairs = [(bits(x, width), bits(y, width)) for x, y in product(numbers, repeat=2)]
    wanted = list(
        map(literal, ask_cvc5("".join(f"(simplify (let ((x {x}) (y {y})) {term}))" for x, y in pairs)))
    )
    heading = f"((x (_ BitVec {width})) (y (_ BitVec {width}))) {sort_of(wanted[0])}"
    examples = [
        f"(constraint (= (f {x} {y}) {spelled(v, 2)}))" for (x, y), v in zip(pairs, wanted, strict=True)
    ]
    grammar = f"((S {sort_of(wanted[0])} ((g x y))))"
    text = f"(define-fun g {heading} {term}) (synth-fun f {heading} {grammar}) {' '.join(examples)}"
    (task,) = synth.read_tasks(write("problem.sl", text))
    evaluator = Evaluator(Semantics(Restricted(task).grammar))
    found = [evaluator.run(Name("g"), example.inputs) for example in task.examples]
    assert not any(isinstance(value, Failure) for value in found)
    assert list(map(repr, found)) == list(map(repr, wanted))


OWN = [key for key in OPERATORS if "bv" in key[0] and key[0] != "bv2nat"]
INDEXED = {
    "concat": "(concat x (concat #b10 y))",
    "extract": "(concat ((_ extract {top} 0) x) ((_ extract {top} {top}) y))",
    "zero_extend": "((_ zero_extend 3) ((_ zero_extend 0) x))",
    "sign_extend": "((_ sign_extend 2) x)",
    "repeat": "((_ repeat 2) x)",
    "rotate_left": "((_ rotate_left 37) x)",
    "rotate_right": "((_ rotate_right 3) x)",
    "bvcomp": "(bvcomp x y)",
    "bvnego": "(bvnego x)",
    "bvsdivo": "(bvsdivo x y)",
    "int_to_bv": "((_ int_to_bv 6) (- (ubv_to_int x) (sbv_to_int y)))",
}


@pytest.mark.parametrize(("name", "arity"), OWN)
def test_an_operator_means_what_cvc5_says(name, arity):
    for width in (1, 4, 7, 64):
        assert_means_what_cvc5_says(f"({name} {'x y'[: 2 * arity]})", width)


@pytest.mark.parametrize("name", sorted({key[0] for key in DERIVED} - {"int2bv"}))
def test_an_operator_that_depends_on_widths_means_what_cvc5_says(name):
    for width in (1, 5, 31):
        assert_means_what_cvc5_says(INDEXED[name].format(top=width - 1), width)


def test_a_helper_may_have_lets_and_constants_in_any_spelling():
    assert_means_what_cvc5_says(
        "(let ((x y) (y x)) (let ((z (bvsub x y))) (bvadd (bvmul z z) (_ bv3 8))))", 8
    )


HELPERS = """(set-logic BV)
(define-fun half ((x {sort})) {sort} (bvlshr x #x0001))
(define-fun |mix {{0}}| ((x {sort})) {sort} (bvxor x (half (half x))))
(define-fun one () {sort} #x0001)
(define-fun if0 ((x {sort}) (y {sort}) (z {sort})) {sort} (ite (= x #x0001) {branches}))
(synth-fun f ((x {sort})) {sort} {declared}
  ((Start {sort} (x one (half Start) (|mix {{0}}| Start) (bvand Start Start) (bvadd Start Start) (bvnot Start)
    (if0 Start Start Start)))))
"""


def by_cases(x):
    return [x ^ x >> 2, x + (x >> 1), ~x, x + x + 1][x & 3]


def cases_problem(count, version=2, branches="y z"):
    sort = "(_ BitVec 16)" if version == 2 else "(BitVec 16)"
    text = HELPERS.format(sort=sort, declared=f"((Start {sort}))" * (version == 2), branches=branches)
    inputs = Random(count).sample(range(1 << 16), count)
    return text + "\n".join(f"(constraint (= (f {bits(x, 16)}) {bits(by_cases(x), 16)}))" for x in inputs)


@needs_kernel
@pytest.mark.parametrize(("version", "branches"), [(1, "y z"), (2, "z y")])
def test_a_thousand_examples_are_split_by_a_helper_into_few_cases(version, branches):
    text = cases_problem(1000, version, branches)
    (result,) = records(cli("solve", write("cases.sl", text), "--json", "--timeout", 60))
    assert (result["status"], result["sygus"].count("if0")) == ("solved", 3)
    answer = result["sygus"].splitlines()[version - 1]
    helpers = "".join(line for line in text.splitlines() if line.startswith("(define-fun"))
    found = values_of(
        f"{helpers} {answer}".replace("(BitVec", "(_ BitVec"), [bits(x, 16) for x in range(100)]
    )
    assert [value.number for value in found] == [by_cases(x) % (1 << 16) for x in range(100)]
    write("r.json", json.dumps(result))
    assert cli("run", "r.json", "0x0005").stdout == "0x0007\n"


def task_of(function, width, arity, count=8):
    chance = Random(1)
    rows = [[chance.getrandbits(width) for _ in range(arity)] for _ in range(count + 5)]
    pairs = [{"inputs": row, "output": function(*row) % (1 << width)} for row in rows]
    return {"type": " -> ".join([f"bv[{width}]"] * (arity + 1)), "examples": pairs[5:], "tests": pairs[:5]}


DEDUCED = {
    "lowest bit": task_of(lambda x: x & -x, 32, 1),
    "a constant": task_of(lambda x: x ^ 0xDEADBEEF, 32, 1),
    "a product that overflows": task_of(lambda x, y: ((x | y) + x) * (x ^ (x - y)), 64, 2),
    "three steps back": task_of(lambda x, y, z: ~((x * y + (x | z)) ^ y) - z, 64, 3),
    "a multiplier": task_of(lambda x: x * 0x9E3779B9, 32, 1),
    "a mask": task_of(lambda x: x & 0xFF00, 32, 1),
    "a cover": task_of(lambda x, y: (x * y) & (x + y) & (x - y), 64, 2),
}


@needs_kernel
@pytest.mark.parametrize("name", DEDUCED)
def test_a_task_is_solved_by_working_back(name):
    result = synth.solve(DEDUCED[name], budget=1_500_000, timeout=None)
    assert (result.status, result.grammar) == ("solved", "bits")


@needs_kernel
@pytest.mark.parametrize("text", [cases_problem(40), None], ids=["cases", "steps back"])
def test_both_engines_deduce_the_same(text, monkeypatch):
    tuning = Tuning(first_wide_effort=500, effort_a_leaf=500, effort_a_step_back=200)
    for module in ("passes", "deduction.deducer", "deduction.undoing"):
        monkeypatch.setattr(f"synth.search.{module}.TUNING", tuning)
    path = write("t.sl", text) if text else write("t.json", json.dumps(DEDUCED["a cover"]))
    (task,), grammar = synth.read_tasks(path), Catalog().exactly("bits")
    kernel, plain = (
        solve_task(task, grammar, Settings(Limits(None, 9_000), compiled=c)) for c in (True, False)
    )
    assert replace(kernel, seconds=0) == replace(plain, seconds=0)


def test_a_value_may_be_spelled_in_any_usual_way():
    text = "type: bv[8] -> bv[8]\nexamples:\n" + "".join(
        f"  - {{input: {given}, output: {wanted}}}\n"
        for given, wanted in [("0x0F", "0xf0"), ("0b1", "-0x02"), ("'#xff'", "0"), ("200", "'#b110111'")]
    )
    write("r.json", cli("solve", write("t.yaml", text), "--json").stdout)
    assert cli("run", "r.json", "0x12").stdout == "0xed\n"
    assert cli("run", "--program", r"\x -> resizeSigned 0x000 (bvadd x 0b001)", "3").stdout == "0xffc\n"
    assert cli("run", "--program", "bvneg", "0x001").stdout == "0xfff\n"
    assert "width of `1` is not known" in cli("run", "--program", "bvneg", "1").stderr


@pytest.mark.parametrize(
    ("type_", "value", "message"),
    [
        ("bv[8]", "256", "does not fit in 8 bits"),
        ("bv[8]", "-129", "does not fit in 8 bits"),
        ("bv[8]", "010", "is not a bit-vector"),
        ("bv[8]", "1.0", "is not a bit-vector"),
        ("bv[8]", "true", "is not a bit-vector"),
        ("bv[8]", "[1]", "is not a bit-vector"),
        ("bv[8]", "", "`#` starts a comment"),
        ("bv[65]", "1", "1 to 64 bits"),
        ("bv[0]", "0", "1 to 64 bits"),
        ("bv", "0", r"bv\[N\]"),
    ],
)
def test_a_bad_value_or_width_is_named(type_, value, message):
    text = f"type: {type_} -> {type_}\nexamples: [{{input: {value}, output: 0}}]"
    with pytest.raises(synth.SynthError, match=message):
        synth.read_tasks(write("t.yaml", text))


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("(bvadd x #b1)", "wrong sorts"),
        ("((_ extract 8 1) x)", "wrong sorts"),
        ("((_ extract 7 0) ((_ repeat 9) x))", "72 bits"),
        ("((_ extract 7 0) (concat x #x0000000000000000f))", "68 bits"),
        ("(g x)", "`g` is not supported"),
        ("((_ extract 3 0) x)", "does not have the sort"),
    ],
)
def test_a_bad_helper_is_named(term, message):
    text = f"(define-fun g ((x (_ BitVec 8))) (_ BitVec 8) {term})(synth-fun f () Int)(constraint (= f 1))"
    with pytest.raises(synth.SynthError, match=f"sl:1: .*{message}"):
        synth.read_tasks(write("t.sl", text))


def test_with_no_grammar_the_logic_gives_the_operators():
    pairs = "".join(f"(constraint (= (f {bits(x, 4)}) {str(x > 7).lower()}))" for x in range(16))
    result = synth.solve(
        *synth.read_tasks(write("t.sl", f"(set-logic BV)(synth-fun f ((x (_ BitVec 4))) Bool){pairs}"))
    )
    answer = read_expressions(result.sygus, "synth")[0].items[0]
    assert values_of(answer, ["#x7", "#x8"]) == [False, True]


@pytest.mark.parametrize(
    ("type_", "function"),
    [
        ("list[bv[8]] -> bv[8]", lambda xs: xs[0] ^ xs[1] ^ xs[2]),
        ("list[bv[8]] -> list[bv[8]]", lambda xs: [255 - x for x in xs]),
        ("list[bv[8]] -> int", lambda xs: xs[-1]),
    ],
)
def test_lists_and_integers_need_no_grammar(type_, function):
    rows = [{"input": (xs := Random(n).sample(range(256), 3)), "output": function(xs)} for n in range(9)]
    assert synth.solve({"type": type_, "examples": rows[:6], "tests": rows[6:]}).status == "solved"


def test_a_synth_file_neither_drops_an_example_nor_a_constant_silently():
    task = "task t : bv[16] -> bv[16]\n  0x02 => 0x02\n"
    with pytest.raises(synth.SynthError, match=r"synth:3: .*write `0x01`"):
        synth.read_tasks(write("t.synth", f"{task}  #x01 => #xfe\n"))
    assert "0xff was not tried" in cli("solve", write("t.synth", f"use bits constants 0xff {task}")).stderr


def test_enumerate_takes_the_grammar_of_the_type():
    assert "bvnot" in cli("enumerate", "--type", "bv[7] -> bv[7]", "-n", 20).stdout
