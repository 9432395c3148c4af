"""What the kernel compiles, remembers, keeps or indexes must change nothing but the time."""

from dataclasses import replace
from random import Random

import pytest
from conftest import TASKS, needs_kernel, write

import synth
from synth.base.task import FAILED, Example, Failure
from synth.kernel.compiling import Block, compiled
from synth.kernel.steps import UNLIMITED, Among, Need, Within
from synth.language.evaluator import Evaluator
from synth.language.semantics import Semantics
from synth.language.syntax import parse_type
from synth.search.banks import Banks, Policy
from synth.search.deduction.context import Finder
from synth.search.limits import Limits
from synth.search.productions import Productions
from synth.search.running import Runner
from synth.search.tuning import Tuning
from synth.solving.catalog import Catalog
from synth.solving.solve import solve_task
from synth.solving.strategy import Settings

pytestmark = needs_kernel
NUMBERS = parse_type("list[int] -> list[int]")


def productions_of(name, type_, is_compiled=True):
    return Productions(Semantics(Catalog().exactly(name), compiled=is_compiled), type_)


def some_lists(count, random=None):
    random = random or Random(0)
    return [tuple(random.randint(-3, 9) for _ in range(random.randrange(7))) for _ in range(count)]


def code_of(text):
    own = productions_of("lists", NUMBERS)
    return compiled(own.defined("", own.grammar.read_program(text), NUMBERS))


def test_a_repeated_call_is_compiled_once():
    block = code_of(r"\xs -> append (sort (tail xs)) (reverse (sort (tail xs)))").block
    assert [each.action.name for each in block.each_call] == ["tail", "sort", "reverse", "append"]


def test_what_a_function_s_parameter_does_not_affect_is_left_to_its_first_call():
    block = code_of(r"\xs -> map (\n -> mod n (maximum (sort xs))) xs").block
    (inner,) = (each.action for each in block.each_call if isinstance(each.action, Block))
    assert [[each.action.name for each in part] for part in (inner.once, inner.each_call)] == [
        ["sort", "maximum"],
        ["mod"],
    ]


LONG = r"\xs -> " + "".join(f"cons (add {n} (length xs)) (" for n in range(35)) + "xs" + ")" * 35


@pytest.mark.parametrize(
    "text",
    [
        r"\xs -> map (\n -> sum (map (\m -> add (mul n (head xs)) (mod m (length xs))) xs)) xs",
        r"\xs -> let ys = sort xs in map (\n -> foldr mul n (filter (\m -> less m (last ys)) ys)) xs",
        r"\xs -> if (equal (length xs) 0) xs (map (\_ -> div 6 (head xs)) xs)",
        r"\xs -> let rec f ys = if (equal (length ys) 0) (take 1 xs) "
        r"(append (f (tail ys)) (cons (add (head ys) (sum xs)) "
        r"(map (\n -> sub n (head ys)) (f (tail ys))))) in f xs",
        LONG,
    ],
    ids=["nested", "let", "failing", "recursive", "too long to compile"],
)
def test_compiled_code_computes_what_the_evaluator_does(text):
    own, inputs = (
        productions_of("lists", NUMBERS),
        [(xs,) for xs in some_lists(40) * 2],
    )  # so that calls recur
    program = own.grammar.read_program(text)
    expected = [Evaluator(own.semantics).run(program, given) for given in inputs]
    assert (code_of(text) is None) == (text is LONG)
    assert len({value for value in expected if not isinstance(value, Failure)}) > 10
    assert Runner(own, NUMBERS, inputs).values(program) == [
        FAILED if isinstance(value, Failure) else value for value in expected
    ]


def test_a_program_that_the_kernel_cannot_run_has_no_values():
    own = productions_of("lists", NUMBERS)
    assert (
        Runner(own, NUMBERS, [((1,),), ((2**70,),)]).values(own.grammar.read_program("sort")) == [FAILED] * 2
    )


def on_both_engines(task, grammar, budget):
    kernel, plain = (
        replace(solve_task(task, grammar, Settings(Limits(None, budget), compiled=c)), seconds=0)
        for c in (True, False)
    )
    assert kernel == plain
    return kernel


def test_remembered_definitions_leave_a_search_as_it_was():
    write(
        "own.synth",
        r"""use lists
        define ends xs = cons (head xs) (single (last xs))  weight 3
        define spread xs = map (\n -> sub n (minimum xs)) xs  weight 3
        define boxed xs = map single (reverse xs)  weight 3
        define twice f xs = map (\n -> f (f n)) xs  weight 3""",
    )
    rows = [
        {"input": list(xs), "output": list(ys)}
        for xs, ys in zip(some_lists(6), some_lists(12)[6:], strict=True)
    ]
    task = synth.solve({"examples": rows, "type": str(NUMBERS)}, budget=1).task
    assert on_both_engines(task, Catalog().exactly("own.synth"), 12_000).candidates == 12_000


def entries_of(examples, ledger, most_cost=15):
    own = productions_of("lists", NUMBERS) if ledger is None else ledger[0]
    banks = Banks(own, NUMBERS, examples, Policy(12, keeps_a_ledger=True), ledger=ledger and ledger[1])
    for cost in banks.levels():
        if cost == most_cost:
            break
    levels = banks.output_bank.levels.values()
    found = [
        (banks.engine.derivation(level, at), banks.engine.row(banks.output_bank.handle, level, at))
        for level in levels
        for at in range(len(level))
    ]
    return [(banks.term(derivation), row) for derivation, row in found], (own, banks.ledger)


def test_kept_banks_split_on_a_new_example_as_fresh_ones_would():
    examples = [Example((xs,), ()) for xs in [(1, 2), (1, 2, 3), (3, 1, 2, 2), (), (5, -4, 0, 7)]]
    sizes, ledger = [], None
    for count in range(1, len(examples) + 1):
        kept, ledger = entries_of(examples[:count], ledger)
        assert kept == entries_of(examples[:count], None)[0]
        sizes.append(len(kept))
    assert sizes == sorted(set(sizes))


def test_scopes_with_the_same_variables_are_told_apart():
    """One function of two parameters, and two functions of one, have different probes."""
    examples = [Example((xs,), ()) for xs in [(1, 2), (1, 2, 3), (3, 1, 2, 2), (), (5, -4, 0, 7)]]
    _, ledger = entries_of(examples[:4], None, most_cost=23)
    assert entries_of(examples, ledger, most_cost=23)[0] == entries_of(examples, None, most_cost=23)[0]


def test_a_later_pass_takes_the_earlier_examples_values_from_the_ledger():
    """Told, untruly, that its example is the earlier one, it merges what that one merged."""
    _, ledger = entries_of([Example(((),), ())], None)
    misled, fresh = (entries_of([Example(((3, 1, 2),), ())], each)[0] for each in (ledger, None))
    assert len(misled) < len(fresh)


def test_a_graph_search_that_starts_again_is_the_same_on_both_engines(graphs, monkeypatch):
    tuning = Tuning(pruned_gathering_budget=1_000, first_pruned_budget=8_000, forgiving_budget=500)
    monkeypatch.setattr("synth.search.loop.TUNING", tuning)
    (task,) = synth.read_tasks(TASKS / "graphs/textbook/dag-lda.yaml")
    assert on_both_engines(task, graphs, 22_000).candidates == 22_000


def test_a_search_that_adds_examples_is_the_same_on_both_engines():
    inputs = [*([n, n + 1] for n in range(20)), [9, 2], [4, 4], [3, 5, 3], [8, 1, 1, 8, 2], [2, 6, 9, 6]]
    rows = [{"input": xs, "output": sorted(set(xs))[::-1]} for xs in inputs]
    result = on_both_engines(
        synth.solve({"examples": rows}, budget=1).task, Catalog().exactly("lists"), 20_000
    )
    assert synth.run(result, [3, 7, 3, 1]) == [7, 3, 1]


def test_look_ups_in_an_index_find_what_a_scan_does():
    type_, texts, found = parse_type("str -> str"), ["ab cd ef", "Gh ij", "k-l m"], []
    for is_compiled in (True, False):
        own = productions_of("strings", type_, is_compiled)
        banks = Banks(own, type_, [Example((text,), "") for text in texts], Policy(6))
        next(cost for cost in banks.levels() if banks.engine.candidates > 6_000)
        assert max(map(len, banks.output_bank.levels.values())) > 100
        found.append(seen := [])
        for start in range(4):
            rests = [text[start:] for text in texts]
            for tests in ([Within(r, True, 1) for r in rests], [Among({r, r[:1], r.upper()}) for r in rests]):
                for need, of in ((Need.ALL, UNLIMITED), (Need.FIRST, 400), (Need.FIRST, UNLIMITED)):
                    finder = Finder(banks.output_bank, dict(enumerate(tests)), need, of=of)
                    seen += [(banks.term(each.part.build()), each.part.mask) for each in finder.update()]
    assert found[0] == found[1]
    assert len(found[0]) > 50


@pytest.mark.parametrize("count", [6, 40])
def test_deduction_s_scans_are_the_same_on_any_number_of_cores(count):
    random = Random(0)
    inputs = [random.getrandbits(64) for _ in range(count)]
    rows = [
        {"input": x, "output": ((x * x ^ x >> 1) + (x & x << 1) if x % 2 else ~x * 3) % 2**64} for x in inputs
    ]
    task = synth.solve({"examples": rows, "type": "bv[64] -> bv[64]"}, budget=1).task
    one, three = (
        replace(
            solve_task(task, Catalog().exactly("bits"), Settings(Limits(None, 500_000), cores=cores)),
            seconds=0,
        )
        for cores in (1, 3)
    )
    assert one == three
    assert one.candidates > 100_000
