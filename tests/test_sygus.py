"""SyGuS answers are checked by a separate reading of the standard, and against the problem's grammar."""

import re

import pytest
from conftest import ROOT, cli, needs_kernel, records, write

import synth
from synth.domains.smtlib.operators import OPERATORS
from synth.domains.smtlib.sexpressions import literal, read_expressions
from synth.language.grammar import built_in_entries

VERSION_1 = """
(set-logic SLIA)
(synth-fun f ((s String) (n Int)) String
  ((Text String (s "-" (str.++ Text Text) (str.substr Text Number Number) (int.to.str Number)))
   (Start String (Text))
   (Number Int (n 0 -1 (+ Number Number) (str.len Text)))))
(declare-var s String)
(constraint (= (f "hello" 2) "he-4"))
(constraint (= "synt-8" (f "synthesis" 4)))
(constraint (= (f "a""b" 2) "a""-2"))
(check-synth)
"""


def solved(text, **options):
    return synth.solve(*synth.read_tasks(write("problem.sl", text)), **options)


def problem(grammar, *pairs, signature="((x Int)) Int"):
    constraints = "".join(f"(constraint (= (f {given}) {wanted}))\n" for given, wanted in pairs)
    return f"(synth-fun f {signature} {grammar})\n{constraints}(check-synth)"


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ('(str.substr "abc" 1 5)', "bc"),
        ('(str.substr "abc" (- 1) 2)', ""),
        ('(str.substr "abc" 1 (- 1))', ""),
        ('(str.at "abc" 3)', ""),
        ('(str.at "abc" (- 1))', ""),
        ('(str.indexof "abc" "" 3)', 3),
        ('(str.indexof "abc" "" 4)', -1),
        ('(str.indexof "abc" "c" (- 1))', -1),
        ('(str.replace "aba" "a" "x")', "xba"),
        ('(str.replace "ab" "" "x")', "xab"),
        ('(str.replace_all "aaa" "aa" "x")', "xa"),
        ('(str.replace_all "ab" "" "x")', "ab"),
        ('(str.prefixof "a" "ab")', True),
        ('(str.suffixof "ab" "b")', False),
        ('(str.contains "ab" "b")', True),
        ('(str.to_int "007")', 7),
        ('(str.to_int "-7")', -1),
        ('(str.to_int "")', -1),
        ('(str.to_int "\\u0663")', -1),
        ("(str.from_int (- 7))", ""),
        ('(str.len "\\u{1F600}\\n")', 3),
        ('(str.to_code "ab")', -1),
        ("(str.from_code 196608)", ""),
        ("(div (- 7) 2)", -4),
        ("(div (- 7) (- 2))", 4),
        ("(div 7 (- 2))", -3),
        ("(mod (- 7) (- 2))", 1),
        ("(>= 1 2)", False),
        ("(=> false false)", True),
    ],
)
def test_operators_mean_what_the_standard_says(call, value):
    (expression,) = read_expressions(call, "test")
    arguments = [literal(item) for item in expression.items[1:]]
    operator = OPERATORS[expression.head, len(arguments)]
    in_order = [arguments[place] for place in operator.order or range(len(arguments))]
    assert built_in_entries()[operator.primitive].meaning.primitive.function(*in_order) == value


@needs_kernel
def test_version_1_keeps_its_own_spelling_and_its_result_runs():
    result = solved(VERSION_1, budget=300_000)
    assert result.sygus.startswith("(define-fun f ((s String) (n Int)) String (str.++ ")
    words = set(re.findall(r'"[^"]*"|[^\s()]+', result.sygus.split(") String ")[1]))
    assert words <= {"s", "n", '"-"', "0", "-1", "+", "str.++", "str.substr", "int.to.str", "str.len"}
    assert synth.run(result, "abcdefghijkl", 3) == "abc-11"


def test_the_answer_keeps_to_each_nonterminal():
    # Only a constant may stand on the left, so 2x + 1 cannot be `(+ x x)` and one.
    grammar = "((S Int) (C Int)) ((S Int (x (+ C S) (* C S))) (C Int (1 (- 1) (- C C))))"
    result = solved(problem(grammar, (3, 7), (10, 21), (0, 1)))
    assert result.sygus == "(\n(define-fun f ((x Int)) Int (+ 1 (* (- 1 (- 1)) x)))\n)"


def test_a_parameter_that_the_grammar_leaves_out_is_never_used():
    text = problem("((S Int (x 1 (+ x 1))))", ("1 5", 5), ("2 9", 9), signature="((x Int) (y Int)) Int")
    result = solved(text)
    assert (result.status, result.sygus) == ("exhausted", None)


def test_operands_come_out_in_the_order_of_the_standard():
    grammar = '((S String (x "a" "b" (str.replace S S S))))'
    result = solved(
        problem(grammar, ('"cat"', '"cbt"'), ('"pizza"', '"pizzb"'), signature="((x String)) String")
    )
    assert result.sygus.endswith('(str.replace x "a" "b"))')


@needs_kernel
@pytest.mark.parametrize("grammar", ["", "((S Int)) ((S Int ((Variable Int) (Constant Int) (* S S))))"])
def test_constants_may_be_left_open(grammar):
    result = solved(problem(grammar, (2, "(- 6)"), (5, "(- 15)"), (7, "(- 21)"), (1, "(- 3)")))
    assert synth.run(result, 100) == -300
    assert " -3" not in result.sygus


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(declare-fun g () Int)\n" + problem("", (1, 1)), r"sl:1: `declare-fun` is not supported"),
        (problem("", (1, 1), signature="((x Real)) Int"), "sort `Real` is not supported"),
        (
            problem("((S Int (x\n(str.in_re x x))))", (1, 1)),
            "sl:2: the operator `str.in_re` is not supported",
        ),
        (problem("((S Int (x (+ S S S))))", (1, 1)), r"`\+` with 3 arguments is not supported"),
        (problem("((S Int (x (str.len S))))", (1, 1)), "wrong sorts"),
        (problem("((S Int (x y)))", (1, 1)), "`y` is not a parameter"),
        (problem("", (1, 1), ("y", 2)), r"sl:3: the constraint `\(= \(f y\) 2\)` is not an example"),
        (problem("", ('"1"', 1)), r"`f` takes \(Int\) and gives Int"),
        (problem(""), "no examples"),
        (problem("", (1, 1)) + "\n(constraint (= (f 2) 2)", r"sl:4: this `\(` is never closed"),
        ("(" * 100_000, "nested more than"),
        ("(set-logic FP)" + problem("", (1, 1)), "the logic `FP` is not supported"),
        ("(set-logic LIA)" + problem("", ('"a"', 1), signature="((x String)) Int"), "`LIA` has no strings"),
        ("(set-logic LIA)\n(set-logic NIA)" + problem("", (1, 1)), "sl:2: a problem has one logic"),
        (problem("((S Int) (C Int)) ((C Int (1)) (S Int (x)))", (1, 1)), "in the order of their rules"),
    ],
    ids=range(15),
)
def test_anything_else_is_refused_by_name(text, message):
    with pytest.raises(synth.SynthError, match=message):
        solved(text)


@needs_kernel
def test_the_command_prints_only_the_definition_and_reads_standard_input():
    path = ROOT / "examples" / "initials.sl"
    response = cli("solve", path).stdout.strip()
    assert (
        records(cli("solve", "-", "--json", stdin=path.read_text(encoding="utf-8")))[0]["sygus"] == response
    )
    assert re.fullmatch(r"\(\n\(define-fun initials .*\n\)", response)


def calls(expression):
    if expression.items:
        yield expression
    for item in expression.items:
        yield from calls(item)


@needs_kernel
@pytest.mark.parametrize("logic", ["LIA", "SLIA", "PBE_SLIA", "NIA", "ALL"])
@pytest.mark.parametrize("operator", ["*", "div", "mod"])
def test_a_linear_logic_multiplies_and_divides_only_by_constants(logic, operator):
    meaning = {"*": int.__mul__, "div": int.__floordiv__, "mod": int.__mod__}[operator]
    pairs = [(f"{x} {y}", meaning(x, y)) for x, y in [(47, 5), (90, 7), (131, 17)]]
    result = solved(f"(set-logic {logic})" + problem("", *pairs, signature="((x Int) (y Int)) Int"))
    (response,) = read_expressions(result.sygus, "answer")
    products = [call for call in calls(response.items[0].items[4]) if call.head in ("*", "div", "mod")]
    is_linear = all(literal(call.items[1 if call.head == "*" else 2]) is not None for call in products)
    assert is_linear == logic.endswith("LIA")


def test_the_logic_of_strings_alone_has_no_arithmetic():
    text = "(set-logic QF_S)" + problem("", ('"a"', 2), signature="((x String)) Int")
    (task,) = synth.read_tasks(write("problem.sl", text))
    rules = [rule for nonterminal in task.syntax.nonterminals for rule in nonterminal.alternatives]
    words = {getattr(rule, "text", "x").strip("(").split()[0] for rule in rules}
    assert "str.len" in words
    assert not words & {"+", "-", "*", "<"}


@pytest.mark.parametrize(
    ("text", "is_bracketed"),
    [
        (problem("((Start Int (x)))", (1, 1)), False),
        (problem("((S Int)) ((S Int (x)))", (1, 1)), True),
        (problem("", (1, 1), ("(- 5)", "(- 5)")), True),
        (problem("", (1, 1), (-5, -5)), False),
    ],
)
def test_only_version_2_answers_with_a_list(text, is_bracketed):
    definition = "(define-fun f ((x Int)) Int x)"
    assert solved(text).sygus == (f"(\n{definition}\n)" if is_bracketed else definition)
