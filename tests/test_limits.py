"""No limit crashes, is passed, or is taken for proof. How closely they are kept is for the benchmarks."""

import json
import threading
import time
from functools import reduce
from pathlib import Path
from random import Random

import pytest
from conftest import cli, needs_kernel, records, write
from test_kernel import ENGINES, run_on_engine

import synth
from synth import Domain, Primitive, SynthError
from synth.base import types
from synth.base.task import FAILED, Example
from synth.domains.builtin import USUAL_OPTIONS
from synth.domains.numbers.values import INT
from synth.formats.sources import read_tasks
from synth.kernel.steps import MAX_ARITY, MAX_LENGTH, Admission, Constant, Defined, Derivation, Variable
from synth.language.evaluator import Evaluator
from synth.language.grammar import built_in_entries, new_grammar
from synth.language.semantics import Semantics
from synth.language.syntax import parse_type
from synth.search.engine import new_engine
from synth.search.instances import Production
from synth.search.limits import Limits, Stop, Stopped
from synth.search.machine import memory_in_use
from synth.search.productions import Productions
from synth.search.watchdog import Watchdog
from synth.solving.catalog import Catalog
from synth.solving.grammar_choice import Expected
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

EVERYTHING = new_grammar("all", built_in_entries().values())


def task(*examples, tests=()):
    shown, held_out = ([{"input": a, "output": b} for a, b in each] for each in (examples, tests))
    return {"examples": shown, "tests": held_out}


def solved(grammar, given, compiled=True, **limits):
    (read,) = synth.read_tasks(write("t.json", json.dumps(given)))
    chosen = Catalog().exactly(str(write("g.synth", grammar)))
    return solve_task(read, chosen, Settings(Limits(**{"timeout": 60} | limits), compiled=compiled))


@pytest.mark.parametrize("compiled", ENGINES)
@pytest.mark.parametrize("arity", [MAX_ARITY - 1, MAX_ARITY, MAX_ARITY + 1, 12, 40])
def test_a_definition_of_any_arity_is_searched(arity, compiled):
    names = [f"p{number}" for number in range(arity)]
    grammar = f"primitive add weight 0\ndefine many {' '.join(names)} = add {names[0]} {names[-1]}"
    result = solved(grammar, task((1, 2), (5, 10)), compiled)
    assert (result.fits, synth.run(result, 21), result.warnings) == (True, 42, ())


@pytest.mark.parametrize("compiled", ENGINES)
@pytest.mark.parametrize("lets", [30, 31, 32, 40])
def test_a_definition_with_any_number_of_variables_is_searched(lets, compiled):
    body = "".join(f"let v{n + 1} = add v{n} v{n} in " for n in range(lets)) + f"add v{lets} v{lets}"
    grammar = f"primitive add weight 0\ndefine deep v0 = {body}"
    assert solved(grammar, task((1, 2 << lets), (3, 6 << lets)), compiled).program == r"\n -> deep n"


@needs_kernel
def test_the_kernel_itself_refuses_a_step_that_it_cannot_hold():
    type_ = parse_type("int -> int")
    engine = new_engine(type_, [Example((1,), 2)], Semantics(EVERYTHING, USUAL_OPTIONS), int, None, {})
    with pytest.raises(ValueError, match="more arguments"):
        engine.prepare(Defined("many", MAX_ARITY + 1, Derivation(Variable(0))))


@pytest.mark.parametrize("compiled", ENGINES)
@pytest.mark.parametrize(
    ("grammar", "examples", "program"),
    [
        ("range sum", [(2000, 1999000), (3000, 4498500)], r"\n -> sum (range n)"),
        ("range sum", [(50, 1225), (60, 1770)], r"\n -> sum (range n)"),
        ("square toText size", [(10**12, 25), (10**10, 21)], r"\n -> size (toText (square n))"),
        ("range sum map", [(2000, 1999000), (3000, 4498500)], r"\n -> sum (range n)"),
    ],
)
def test_an_answer_through_a_large_value_is_found(grammar, examples, program, compiled):
    text = "".join(f"primitive {name}\n" for name in grammar.split()) + "weight @let 0"
    assert solved(text, task(*examples), compiled).program == program


def test_exhausted_is_still_said_once_the_large_values_have_been_tried():
    assert solved("primitive square", task((2, 5), (3, 10))).status == "exhausted"


@pytest.mark.parametrize("compiled", ENGINES)
def test_a_value_of_many_parts_is_searched(compiled):
    rows = [["x" * 1000] * 50] * 60 + [["y"]]
    assert solved("primitive reverse", task((rows, rows[::-1])), compiled).program == r"\rows -> reverse rows"


def test_constants_are_found_in_a_long_list():
    words = ["ab"] * 20_000
    assert synth.run(synth.solve(task((words, words[1:]), (["a", "b"], ["b"])), timeout=60), ["p", "q"]) == [
        "q"
    ]


@pytest.mark.parametrize("compiled", ENGINES)
@pytest.mark.parametrize(
    ("program", "type_", "edges"),
    [
        ("add", "int -> int -> int", [2**60, 2**61 - 1, 0]),
        ("sub", "int -> int -> int", [2**60, 2**61 - 1, 0]),
        ("mul", "int -> int -> int", [2**30, 2**31, 1518500250, 2**61 - 1]),
        (r"\a b -> pow a (abs b)", "int -> int -> int", [2, 30, 61]),
        (r"\a b -> sum (repeat 4 a)", "int -> int -> int", [2**59, 2**61 - 1]),
        (r"\a b -> toInt (cat (toText a) (toText (abs b)))", "int -> int -> int", [2, 23 * 10**16]),
        (r"\a b -> length (append (range a) (range b))", "int -> int -> int", [MAX_LENGTH // 2, MAX_LENGTH]),
        (r'\a b -> size (padLeft a "x" (toText b))', "int -> int -> int", [MAX_LENGTH]),
    ],
)
def test_near_a_limit_a_value_is_right_or_is_known_to_be_dropped(program, type_, edges, compiled):
    chance, type_, seen = Random(program), parse_type(type_), set()
    term = EVERYTHING.read_program(program)
    grammar = EVERYTHING.defining("subject", term, type_)
    semantics = Semantics(grammar, USUAL_OPTIONS, compiled)
    step = Productions(semantics, type_).step(Production("subject", *types.signature(type_)))
    for _ in range(120):
        given = [
            chance.choice((1, 1, -1)) * min(chance.choice(edges) + chance.randint(-2, 2), 2**61 - 1)
            for _ in "ab"
        ]
        engine = new_engine(type_, [Example(tuple(given), 0)], semantics, int, None, {})
        scope, groups = engine.scope([], [()], [0]), []
        for each, children in [*((Constant(value, INT), ()) for value in given), (step, groups)]:
            bank = engine.bank(scope, Admission(INT, merge=False, keep_failures=True))
            engine.grow(bank, engine.prepare(each), list(children))
            groups.append(engine.seal(bank))
        (value,) = engine.row(bank, groups[-1], 0)
        assert (
            value is FAILED
            if engine.dropped
            else value == Evaluator(Semantics(grammar, USUAL_OPTIONS)).run(term, given)
        ), given
        seen.add(engine.dropped)
    assert seen == {False, True}


@pytest.mark.parametrize("compiled", ENGINES)
@pytest.mark.parametrize("depth", [1, 8, 30, 50])
def test_engines_hold_values_of_any_depth(depth, compiled):
    chance = Random(depth)
    value = reduce(lambda inner, _: (inner, *[()] * chance.randrange(3)), range(depth - 1), (7,))
    type_ = reduce(lambda inner, _: types.list_of(inner), range(depth), INT)
    program, whole = EVERYTHING.read_program("reverse"), types.function([type_], type_)
    small = new_grammar("", [built_in_entries()["reverse"]])
    assert run_on_engine(small, program, whole, [(value,)], False, compiled) == [value[::-1]]


def test_a_deep_task_ends():
    deep = reduce(lambda inner, _: [inner], range(30), 1)
    assert synth.solve(task((1, deep)), timeout=0.2).status in ("timeout", "solved")


@pytest.mark.parametrize(("limit", "status"), [("--max-memory=200M", "memory"), ("--timeout=1", "timeout")])
def test_tests_are_run_within_the_limits(limit, status):
    write("t.synth", "primitive range primitive map\ntask t\n 3 => [[], [0], [0, 1]]\n test 200000 => [[]]")
    done = cli("solve", "t.synth", "--timeout=0", limit, "--json")
    (result,) = records(done)
    assert (done.returncode, result["status"], result["program"]) == (1, status, r"\n -> map range (range n)")
    assert "run on the tests" in result["message"]


def test_reading_is_within_the_limits_and_hides_no_other_task():
    rows = [list(range(1000, 2000))] * 1000
    write("t.jsonl", "\n".join(json.dumps(task((each, each[::-1]))) for each in (rows, [[1], [2, 3]])))
    large, small = records(cli("solve", "t.jsonl", "--max-memory=150M", "--jobs=1", "--json"))
    assert (large["status"], small["status"]) == ("memory", "solved")
    assert "t.jsonl:1: memory ran out while this was being read" in large["message"]


def test_reading_a_slow_file_times_out():
    write("t.yaml", "examples:\n" + "- {input: [1, 2, 3], output: 6}\n" * 200_000)
    (unread,) = read_tasks(["t.yaml"], lambda _: None, Limits(timeout=0.1))
    assert unread.result().status == "timeout"


def spin(limits, grow=False):
    hoard = []
    try:
        with Watchdog(limits):
            for _ in range(10**10):
                hoard += [bytes(1000) + b"."] * grow
    except Stopped as stopped:
        return stopped.reason


@pytest.mark.parametrize("on_a_thread", [False, True])
def test_the_watchdog_stops_any_code_on_any_thread(on_a_thread):
    found = []

    def work():
        found.append(spin(Limits(timeout=0.05)))
        found.append(spin(Limits(None, max_memory=memory_in_use()), grow=True))
        with Watchdog(Limits(timeout=0.01)) as watchdog, watchdog.waiting():
            time.sleep(0.15)
        time.sleep(0.1)
        found.append("left alone")

    if on_a_thread:
        (thread := threading.Thread(target=work)).start()
        thread.join()
    else:
        work()
    assert found == [Stop.TIMEOUT, Stop.MEMORY, "left alone"]


@pytest.mark.parametrize("step", ["add a a", "sub a (negate a)", "sum (repeat 2 a)", "mul a 2"])
def test_a_number_that_grows_too_large_is_a_failure(step):
    done = cli(
        "run", "--program", rf"\n -> foldl (\a b -> {step}) 1 (range n)", "--each=-", stdin="[15000]\n[99]"
    )
    assert (done.returncode, done.stdout.split()) == (1, [str(2**99)])
    assert "a number grew past 4,000 digits" in done.stderr


def test_a_plug_in_cannot_give_a_number_that_cannot_be_printed():
    huge = Domain("huge", [Primitive("raise", "int -> int", lambda n: 10**n)])
    result = synth.solve(task((2, 100), (3, 1000)), plugins=[huge])
    with pytest.raises(SynthError, match="4,000 digits"):
        synth.run(result, 5000, plugins=[huge])


def test_a_type_that_doubles_with_each_call_is_refused():
    with pytest.raises(SynthError, match="too large"):
        EVERYTHING.read_program(r"\x -> " + "(\\y f -> f y y) (" * 30 + "x" + ")" * 30)


@pytest.mark.parametrize(
    ("megabytes", "memory", "status"), [(25, "100M", "memory"), (130, "2G", "error")], ids=["memory", "size"]
)
@pytest.mark.parametrize("source", ["t.jsonl", "-"])
def test_an_oversized_line_fails_alone(megabytes, memory, status, source):
    good = json.dumps(task(([2, 7, 1], [1, 2, 7]), ([9, 4, 8, 5], [4, 5, 8, 9])))
    huge = json.dumps(task(("x" * (megabytes << 20), "x")))
    text = "\n".join([huge, good, huge, good] if status == "memory" else [good, huge, good])
    options = ("--max-memory", memory, "--jobs=1", "--json", "--no-save")
    done = (
        cli("solve", "-", *options, stdin=text)
        if source == "-"
        else cli("solve", write(source, text), *options)
    )
    Path("t.jsonl").unlink(missing_ok=True)
    found = records(done)
    assert [r["status"] for r in found] == [status] * (status == "memory") + ["solved", status, "solved"]
    assert found[-1]["name"].endswith(f"-{len(found)}")


def test_a_stream_that_cannot_go_on_says_so(monkeypatch):
    monkeypatch.setattr("synth.base.files.MOST_BYTES", 1000)
    write("t.jsonl", json.dumps(task((list(range(500)), 1)), indent=1) + "\n" + json.dumps(task((1, 2))))
    (unread,) = read_tasks(["t.jsonl"], lambda _: Expected(()), Limits())
    assert str(unread.error).endswith("the rest was not read")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([task(('examples, "examples": {examples: ', "examples"))] * 2),
        "- examples:\n  - {input: more examples, output: 'a, examples: b'}\n- {examples: []}",
    ],
)
def test_only_keys_raise_the_time_for_reading(text, monkeypatch):
    allowed = []
    monkeypatch.setattr(Watchdog, "allow_for", lambda _, tasks: allowed.append(tasks))
    list(read_tasks([str(write("t.yaml", text))], lambda _: Expected(()), Limits()))
    assert allowed[-1] == 2


def test_a_plug_in_that_fills_the_memory_is_not_said_to_time_out():
    def hoard(n):
        # Memory that earlier tests freed is used again first, and does not make the process grow.
        return n + len([bytes(1000) + b"." for _ in range(400_000 + room // 1000)])

    greedy = Domain("greedy", [Primitive("hoard", "int -> int", hoard)])
    room = memory_in_use() + (80 << 20)
    result = synth.solve(task((1, 977), (2, 13), (3, 411)), plugins=[greedy], max_memory=room)
    assert (result.status, "`hoard` was still running: memory" in result.message) == ("memory", True)


def test_the_watchdog_works_while_its_caller_is_being_imported(monkeypatch):
    write("importing.py", "from test_limits import Limits, spin\nfound = spin(Limits(timeout=0.05))")
    monkeypatch.syspath_prepend(Path.cwd())
    assert __import__("importing").found is Stop.TIMEOUT


def test_ignored_parameters_do_not_multiply_an_entry():
    grammar = "use lists\nprimitive add weight 0\ndefine many a b c d e f g h i j k l = add a l"
    assert solved(grammar, task((1, 2), (5, 10)), timeout=10).status == "solved"
    chosen, type_ = Catalog().exactly("g.synth"), parse_type("int -> int")
    found = Productions(Semantics(chosen), type_)
    assert ([p.name for p in found.all].count("many"), found.skipped) == (1, [])


def test_an_entry_with_too_many_instances_is_said_to_be_left_out():
    lengths = reduce("add (length (repeat 1 {1})) ({0})".format, "abcdefghij", "0")
    grammar = f"use lists\ndefine many {' '.join('abcdefghij')} = {lengths}"
    result = solved(grammar, task((1, 2), (5, 10)), timeout=20)
    assert (result.status, "search left out `many`" in result.warnings[0]) == ("solved", True)


def test_a_call_on_a_vast_text_is_not_begun_without_room_for_it():
    seen = []
    sized = Domain("sized", [Primitive("look", "str -> str", lambda text: seen.append(len(text)) or text)])
    given = task(("ab " * 3_000_000, "b"))
    result = synth.solve(given, plugins=[sized], max_memory=memory_in_use() + (100 << 20))
    assert (result.status, seen) == ("memory", [])
