"""JSON, decimals, dates and lines of text."""

import json
import runpy
import shutil
import subprocess
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from random import Random

import pytest
from conftest import ROOT, cli, needs_kernel, records, write

import synth
from synth.base import types
from synth.base.json_text import from_plain
from synth.base.task import Failure
from synth.domains.dates.operators import format_date, shifted
from synth.domains.dates.reading import read_date
from synth.domains.decimals.operators import format_number, numbers_in
from synth.domains.jq import FILTERS
from synth.domains.json.values import Json
from synth.domains.plates.operators import PLATES
from synth.export.jq import filter_for
from synth.export.module import module_text
from synth.formats.calls import Runnable
from synth.language.grammar import built_in_entries, new_grammar

pytestmark = needs_kernel
needs_jq = pytest.mark.skipif(not shutil.which("jq"), reason="no jq")


def questions():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "benchmarks")
        return list(runpy.run_path(str(ROOT / "benchmarks/questions.py"))["tasks"](examples=6))


def solved(pairs, **options):
    examples = [{"input": given, "output": output} for given, output in pairs]
    return synth.solve({"examples": examples}, **{"budget": 1_000_000, "timeout": None} | options)


def saved(result):
    return write("result.json", json.dumps(synth.result_to_json(result)))


def through_jq(result_file, values):
    assert cli("export", result_file, "--to", "jq", "-o", "f.jq").returncode in (0, 1)
    lines = "\n".join(map(json.dumps, values))
    done = subprocess.run(["jq", "-c", "-f", "f.jq"], input=lines, capture_output=True, encoding="utf-8")
    assert not done.stderr
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def result_for(program, type_):
    record = {"format": 1, "name": "t", "status": "solved", "type": type_, "program": program}
    return write("result.json", json.dumps(record))


@pytest.mark.parametrize(
    "task", [t for t in questions() if t["name"] != "any-restarted"], ids=lambda t: t["name"]
)
def test_an_everyday_job_is_right_and_so_are_its_exports(task):
    result = synth.solve(task, budget=1_000_000, timeout=None)
    assert result.status == "solved", result.program
    rows, wanted = ([test[key] for test in task["tests"]] for key in ("inputs", "output"))
    solve = runpy.run_path(str(write("exported.py", synth.to_python(result))))["solve"]
    assert [solve(*row) for row in rows] == wanted
    if shutil.which("jq") and "Date" not in result.program and "Time" not in result.program:
        assert through_jq(saved(result), [row[0] if len(row) == 1 else row for row in rows]) == wanted


def test_a_bare_decimal_is_formatted():
    result = solved([(n, f"${n:,.2f}") for n in (1234.5, 0.75, 98765.25, 12.1)])
    assert (result.status, synth.run(result, 4321.6)) == ("solved", "$4,321.60")


def test_values_are_equal_as_json_has_it():
    assert Json({"a": 2.5, "b": [1]}) == Json({"b": [1.0], "a": Decimal("2.50")})
    assert Json([True]) != Json([1]) and Json(None) != Json(False) and Json({}) != Json([])


@pytest.mark.parametrize(
    ("given", "output", "type_"),
    [
        ({"a": 1}, None, "jsonValue -> jsonValue"),
        ([1, "a", None], 1.5, "jsonValue -> jsonValue"),
        ([1, 2.5], 3, "list[exactNumber] -> exactNumber"),
        ([1, 2.5], [[1], None], "list[exactNumber] -> jsonValue"),
        ([1, 2.5], [[1], 2], "list[exactNumber] -> (list[int], int)"),
        ({"file": "notes.txt"}, {"nodes": 3, "name": "x"}, "jsonValue -> jsonValue"),
        (["a", "b"], {"nodes": ["a", "b"], "edges": [["a", "b"]]}, "list[graph] -> graph"),
    ],
)
def test_any_json_is_a_value_and_only_a_graph_is_a_graph(given, output, type_):
    assert solved([(given, output)], budget=1).type == type_


def test_no_digit_is_lost():
    line = '{"x": 0.1234567890123456789012, "n": 123456789012345678901234567890}'
    assert cli("run", result_for("\\j -> j", "jsonValue -> jsonValue"), line).stdout == line + "\n"
    assert cli("run", "--program", "plus", "0.1", "0.2").stdout == "0.3\n"
    assert "at .a[1] is not a JSON value" in cli("run", "result.json", '{"a": [1, NaN]}').stderr


def test_a_failure_names_the_path():
    orders = [[{"price": n + 0.5}, {"price": n * n}, {"price": 7}][: 2 + n % 2] for n in range(1, 6)]
    result = solved([({"items": items}, sum(each["price"] for each in items)) for items in orders])
    with pytest.raises(synth.SynthError, match=r"at \.items\[2\]\.price, expected a number"):
        synth.run(result, {"items": [{"price": 1}, {"price": 2}, {"price": "n/a"}]})


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%b %d, %Y", "%A, %d %B %Y", "%d-%b-%Y", "%Y%m%d", "%Y-%j"),
        *("%Y-%m-%dT%H:%M:%SZ", "at %I:%M:%S %p on %d %b %Y.", "%d/%b/%Y:%H:%M:%S +0000"),
    ],
)
def test_dates_are_read_as_strptime_reads_them(spelling):
    chance = Random(spelling)
    for _ in range(200):
        text = (datetime(1970, 1, 1) + timedelta(seconds=chance.randrange(2 * 10**9))).strftime(spelling)
        assert read_date("dmy", text).replace(tzinfo=None) == datetime.strptime(text, spelling), text


@pytest.mark.parametrize(
    "text", ["31/02/2020", "02/13/2020", "soon", "10:30", "2020-01-01 25:00", "2023 400"]
)
def test_what_is_no_date_fails(text):
    with pytest.raises(Failure):
        read_date("dmy", text)


@pytest.mark.parametrize(
    ("text", "in_utc"),
    [
        ("March 5th of 2021", "2021-03-05 00:00"),
        ("2024-03-09 10:30+02", "2024-03-09 08:30"),
        ("2024-03-09T10:30-11:00", "2024-03-09 21:30"),
        ("2024-03-09 10:30-11:00", "2024-03-09 10:30"),
        ("20240309T1030", "2024-03-09 10:30"),
        ("2024-03-09 10:30 EST", None),
        ("Tue Mar  3 14:05:06 UTC 2020", "2020-03-03 14:05"),
        ("9 March 202", None),
    ],
)
def test_nothing_is_made_up_for_a_date(text, in_utc):
    done = cli("run", "--program", '\\s -> formatDate "%Y-%m-%d %H:%M" (inUtc (readDate "dmy" s))', text)
    assert (done.stdout, done.returncode) == ((f"{in_utc}\n", 0) if in_utc else ("", 1))


@pytest.mark.parametrize(
    ("pairs", "given", "wanted"),
    [
        ([({"a": 1, "b": 2}, [2, 1]), ({"a": 5, "b": 3}, [3, 5])], {"b": 7, "a": 8}, [7, 8]),
        ([({"p": p, "q": q}, p * q) for p, q in ((2, 3), (5, 7), (4, 11))], {"p": 2.5, "q": 3}, 7.5),
        ([({"user": {"id": n}, "n": 1}, n) for n in (7, 12)], {"user": {}}, None),
        (
            [
                (f"{a}:x:{b}:y", f"{a}:x:{b.upper()}:y")
                for a, b in (("up", "mail"), ("left", "web"), ("on", "db"))
            ],
            "log:a:log:b",
            "log:a:LOG:b",
        ),
        (
            [({"a": 1, "b": {"c": 2}}, {"a": 1, "b.c": 2}), ({"x": {"y": 5}}, {"x.y": 5})],
            {"p": {"q": {"r": 1}}},
            {"p.q.r": 1},
        ),
        (
            [(f"svc={s} took={n}ms", n / 1000) for s, n in (("db", 250), ("web", 1210), ("mail", 75))],
            "svc=s3 took=12ms",
            0.012,
        ),
    ],
)
def test_an_answer_does_not_lean_on_what_the_examples_happen_to_share(pairs, given, wanted):
    assert synth.run(solved(pairs), given) == wanted


def items(*rows):
    return {"items": [dict(zip(("name", "n", "state", "draft"), row, strict=False)) for row in rows]}


PULLS = [
    items(("Fix", 5, "open", False), ("Doc", 11, "closed", True), ("Add", 4, "open", False)),
    items(("Cut", 3, "closed", True), ("Tidy", 90, "closed", True), ("New", 80, "open", False)),
]


@pytest.mark.parametrize(
    ("inputs", "meant"),
    [
        (PULLS, lambda rows: [row["name"] for row in rows if row["state"] == "open"]),
        (
            [items(("a", 3), ("b", 9), ("c", 4)), items(("x", 1), ("y", 7), ("z", 5))],
            lambda rows: max(rows, key=lambda row: row["n"])["name"],
        ),
        (
            [items(("a", 3), ("b", 45), ("c", 11), ("d", 70)), items(("x", 100), ("y", 7), ("z", 5))],
            lambda rows: [row["name"] for row in rows if row["n"] > 11],
        ),
    ],
    ids=["field", "position", "bound"],
)
def test_a_choice_that_the_examples_leave_open_gets_a_question(inputs, meant):
    question = solved([(given, meant(given["items"])) for given in inputs], budget=None).question
    assert meant(question["inputs"][0]["items"]) in question["outputs"][1:]


def test_a_truth_in_json_is_not_taken_for_a_slip():
    def pod(name, phase, restarts):
        return {"metadata": {"name": name}, "status": {"phase": phase, "restarts": restarts}}

    inputs = [
        [pod("map-212", "running", 0)],
        [pod("plan-487", "stopped", 1)],
        [pod("summary-259", "running", 0)],
        [pod("report-162", "stopped", 7), pod("map-283", "running", 2)],
        [pod("notes-617", "running", 0)],
    ]
    result = solved([(pods, any(each["status"]["restarts"] for each in pods)) for pods in inputs])
    assert (result.passed, result.given_up) == (5, ())


def test_a_count_beside_an_array_is_of_the_same_items():
    def report(given):
        names = [row["name"] for row in given["items"] if not row["draft"]]
        return {"count": len(names), "ready": names}

    # The field `page` fits the counts by luck, and is shorter.
    inputs = [PULLS[0] | {"page": 2}, PULLS[1] | {"page": 1}]
    further = items(*[(name, 1, "open", False) for name in "abcd"]) | {"page": 1}
    assert synth.run(solved([(given, report(given)) for given in inputs]), further) == report(further)


def test_day_or_month_is_asked_outside_a_table_too():
    pairs = [
        word
        for day, name in ((1, "January"), (5, "May"), (7, "July"))
        for word in ("-e", f"0{day}/0{day}/2021", name)
    ]
    assert "question: " in cli("solve", *pairs).stdout


def test_a_column_of_dates_may_have_other_spellings_than_the_examples():
    text = "day,out\n25/03/2021,Thursday\n17/07/1999,Saturday\n30/11/2005,Wednesday\n3 Feb 2020,\nsoon,\n"
    assert cli("solve", "--csv", write("t.csv", text), "--output", "out").stdout.endswith(
        "2020,Monday\nsoon,\n"
    )


def test_the_guide_is_left_out_where_it_has_nothing_to_say():
    assert solved([({"a": n}, n) for n in (3, 8, 5)], neural=True).status == "solved"


def test_a_tactic_keeps_to_the_budget():
    result = solved([({"a": []}, None), ({"a": [[]]}, 5), ({"a": [1, 2, [3]]}, [7, {"b": 2}])], budget=200)
    assert (result.status, result.candidates) == ("budget", 200)


def test_dates_are_written_as_strftime_writes_them():
    chance, pattern = Random(0), "%Y %y %m %d %B %b %A %a %H %I %M %S %p %j %V %G %u %%"
    for _ in range(300):
        moment = datetime(1900, 1, 1) + timedelta(seconds=chance.randrange(6 * 10**9))
        assert format_date(pattern, moment) == moment.strftime(pattern)
    assert shifted(1, "month", datetime(2024, 1, 31)) == datetime(2024, 2, 29)


def test_numbers_are_written_as_decimal_writes_them_and_read_back():
    chance = Random(0)
    for _ in range(300):
        number = Decimal(chance.randint(-(10**10), 10**10)).scaleb(-3)
        rounded = number.quantize(Decimal("0.01"), ROUND_HALF_UP)
        assert (text := format_number("#,##0.00", Fraction(number))) == f"{rounded:,}"
        assert numbers_in(".", f"({text} kg)") == (rounded,)
    assert numbers_in(".", "80-90, -$1,200.5 and .5e1") == (80, 90, Fraction("-1200.5"), 5)


def test_a_question_shows_all_of_a_long_input():
    def given(*states):
        return {"note": "x" * 150, "builds": [{"id": n, "state": state} for n, state in enumerate(states)]}

    pairs = [(given("passed", "failed"), [1]), (given("failed", "passed", "failed"), [0, 2])]
    question = synth.solve({"examples": [{"input": i, "output": o} for i, o in pairs]}, top=2).question
    assert json.dumps(question["inputs"][0]) in question["message"]


def test_a_date_that_could_be_either_way_round_gets_a_question_and_no_guess():
    text = "day,out\n03/03/2021,3 March 2021\n07/07/1999,7 July 1999\n11/11/2005,11 November 2005\n"
    done = cli("solve", "--csv", write("t.csv", text + "04/05/2020,\n09/09/2009,\n"), "--output", "out")
    assert done.stdout.splitlines()[4:] == ["04/05/2020,", "09/09/2009,9 September 2009"]
    assert "fill in line 5" in done.stderr


def test_a_table_does_arithmetic_across_columns_of_decimals():
    text = "price,count,out\n$4.25,3,$12.75\n$19.99,2,$39.98\n$0.10,7,$0.70\n$120.00,4,$480.00\n$8.35,6,\n"
    assert cli("solve", "--csv", write("t.csv", text), "--output", "out").stdout.endswith(",6,$50.10\n")


def test_examples_and_lines_from_the_command_line():
    pairs = "-e", "Ada Lovelace", "Lovelace, A.", "-e", "Alan Turing", "Turing, A."
    done = cli("solve", *pairs, "--lines", "-", stdin="\ufeffEmmy Noether\r\nKurt Gödel")
    assert (done.stdout, done.returncode) == ("Noether, E.\nGödel, K.\n", 0)
    assert "solved" in done.stderr


IN_WORDS = {"2024-03-09": "9 March 2024", "1999-12-31": "31 December 1999", "2007-07-04": "4 July 2007"}
DAY_FIRST = {"25/1/2020": "2020-01-25", "5 May 2021": "2021-05-05", "3/12/1999": "1999-12-03"}
DUE = {json.dumps({"due": given}): wanted for given, wanted in IN_WORDS.items()}
PRICES = {"$1,200.50": "1200.5", "$3": "3", "$ 7.25": "7.25"}


@pytest.mark.parametrize(
    ("examples", "line", "printed", "doubtful", "cause"),
    [
        (IN_WORDS, "5/5/2020", "5 May 2020", "3/4/2021", "day or the month"),
        (DUE, '{"due": "2020-05-06"}', "6 May 2020", '{"due": "3/4/2021"}', "day or the month"),
        (DAY_FIRST, "3/4/2021", "2021-04-03", "before 5 May 2023", "more than a date"),
        (PRICES, "-$5", "-5", "99¢", "`¢`"),
        (PRICES, "$12,000", "12000", "$1.5k", "letters"),
    ],
)
def test_a_line_is_not_read_by_a_guess(examples, line, printed, doubtful, cause):
    pairs = [word for pair in examples.items() for word in ("-e", *pair)]
    write("lines", f"{doubtful}\n{line}\n")
    for command in (("solve", *pairs), ("run", write("r.json", cli("solve", *pairs, "--json").stdout))):
        done = cli(*command, "--lines", "lines")
        assert (done.stdout, done.returncode) == (f"\n{printed}\n", 1)
        assert cause in done.stderr.partition("lines:1: ")[2]
        done = cli(*command, "--lines", "lines", "--min-confidence", 0)
        assert (len(list(filter(None, done.stdout.split("\n")))), done.returncode) == (2, 0)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_ending_parts_lines_and_blank_ones_stay_blank(end):
    write("names.txt", end.join(["Ada King", "", "Bo Lind", " ", ""]))
    done = cli("run", result_for("\\s -> last (words s)", "str -> str"), "--lines", "names.txt")
    assert (done.stdout, done.returncode) == ("King\n\nLind\n\n", 0)


@pytest.mark.parametrize(
    ("words", "type_"),
    [
        (["2.5", "2.50"], "exactNumber -> str"),
        (["007", "7"], "str -> int"),
        (['{"a": [1]}', "[1]"], "jsonValue -> jsonValue"),
        (['"12"', "-12"], "str -> int"),
    ],
)
def test_a_column_of_words_is_json_only_if_it_plainly_is(words, type_):
    assert records(cli("solve", "-e", *words, "--json", "--budget", 1))[0]["type"] == type_


def test_a_slip_in_json_on_the_command_line_is_not_taken_for_text():
    done = cli("solve", "-e", '{"a": 1}', "1", "-e", '{"a": 2', "2")
    assert (done.returncode, "input of example 2" in done.stderr) == (2, True)


def test_a_bad_line_keeps_its_place_and_the_others_go_on():
    path = result_for('\\j -> asNumber (get "n" j)', "jsonValue -> exactNumber")
    done = cli("run", path, "--lines", "-", stdin='{"n": 1.5}\n{"n": "x"}\n\n{"n"\n{"n": 2}\n')
    assert (done.stdout, done.returncode) == ("1.5\n\n\n2\n", 2)
    assert "<stdin>:2: the program failed: at .n," in done.stderr and "<stdin>:4: bad JSON" in done.stderr


@needs_jq
def test_keys_and_text_stay_text_in_a_filter():
    nasty = ['a b"\\(1)', "$__loc__", "if", "x\ny", "__loc__", "{0}", "é#\\", "e5"]
    result = solved([(dict.fromkeys(nasty, n), {f"{key}!": key for key in nasty} | {"n": n}) for n in (3, 8)])
    program = "\\j -> " + "".join(f"field {json.dumps(k)} (get {json.dumps(k)} j) (" for k in nasty)
    value = {key: at for at, key in enumerate(nasty)}
    assert through_jq(saved(result), [dict.fromkeys(nasty, 5)]) == [
        synth.run(result, dict.fromkeys(nasty, 5))
    ]
    assert through_jq(
        result_for(program + "noFields" + ")" * len(nasty), "jsonValue -> jsonValue"), [value]
    ) == [value]


def test_what_jq_cannot_express_is_refused_by_name():
    done = cli("export", result_for('\\s -> formatDate "%A" (readDate "dmy" s)', "str -> str"), "--to", "jq")
    assert (done.returncode, done.stdout, "`formatDate`" in done.stderr) == (2, "", True)


VALUES = {
    "int": lambda r: r.randint(-3, 6),
    "exactNumber": lambda r: r.randint(-4000, 9000) / 100,
    "bool": lambda r: r.random() < 0.5,
    "str": lambda r: "".join(
        r.choices(r.choice(["ab", "aB 1-", "é,.7 ", "a", "(5)-\u2013"]), k=r.choice([0, 1, 1, 2, 7]))
    ),
    "jsonValue": lambda r: r.choice(
        [None, {}, {"a": r.randint(0, 3)}, {"b": "x", "a": None}, [1, "a"], "b", 2.5, True]
    ),
}
GIVEN = {
    "mapParts": [r"(\j -> toJson (kindOf j))"],  # the first arguments, where random ones would seldom do
    "formatNumber": ['"#,##0.00"', '"+$000.#"', '"0"'],
    "allLike": ['"aA"', '"9-"'],
    **{name: ['"."', '","'] for name in ("numberIn", "numbersIn")},
    **{name: ["even"] for name in ("filter", "count")},
    **{name: ["abs"] for name in ("map", "sortBy", "groupBy", "orderBy", "orderByDescending")},
    "objectOf": ["toText negate"],
    "changeField": ['"a" 1 upper', '" " (-1) (cat "x")'],
    "pick": ['["a", "c"]'],
    "lookup": ["[1, 2, 3] [4, 5, 6]"],
}
A_DATE = "(fromEpoch (times x 10000000.0))"
ON_DATES = {
    **{
        name: [f"\\x -> toEpoch ({name} 2 {unit} {A_DATE})" for unit in ('"week"', '"month"')]
        for name in ("shift", "startOf", "nearest")
    },
    **dict.fromkeys(["fromEpoch", "toEpoch", "inUtc"], (f"\\x -> toEpoch (inUtc {A_DATE})",)),
    **dict.fromkeys(
        ["formatDate", "readDate"], (f'\\x -> toEpoch (readDate "dmy" (formatDate "%-d%o %b %Y" {A_DATE}))',)
    ),
    "readTime": [f'\\x -> formatDate "%H%M" (readTime (formatDate "%-I:%M %p" {A_DATE}))'],
    "parseDate": [f'\\x -> toEpoch (parseDate "%y%m%d" (formatDate "%y%m%d" {A_DATE}))'],
    "between": [f'\\x y -> between "month" {A_DATE} (fromEpoch y)'],
}
CLASSES = ["digit", "letter", "capital", "small", "space", "alphanumeric", "punctuation"]


def calls_of(name):
    """Each way to call a primitive, with some random arguments on which it has a value, and those values."""
    chance, grammar = Random(name), new_grammar("all", built_in_entries().values())
    takes_a_class = str(grammar.types[name]).startswith("charClass")

    def random_value(type_):
        if element := types.element_of(type_):
            return [random_value(element) for _ in range(chance.randrange(4))]
        return VALUES[str(type_)](chance)

    for text in ON_DATES.get(name) or [
        f"{name} {a}" for a in (CLASSES if takes_a_class else GIVEN.get(name, [""]))
    ]:
        type_ = grammar.check(program := grammar.read_program(text))
        type_ = types.substitute(type_, dict.fromkeys(types.variables(type_), types.Constructed("int")))
        runnable, rows, wanted = Runnable(program, type_, grammar, {}), [], []
        for _ in range(300):
            row = [random_value(each) for each in types.signature(type_)[0]]
            with suppress(synth.SynthError):
                wanted.append(runnable(from_plain(row).value).as_json())
                rows.append(row)
        assert rows
        yield runnable, rows, wanted


@needs_jq
@pytest.mark.parametrize("name", [name for name in FILTERS if "->" in str(built_in_entries()[name].type)])
def test_jq_computes_what_a_primitive_does(name):
    for runnable, rows, wanted in calls_of(name):
        lines = "\n".join(json.dumps(row[0] if len(row) == 1 else row) for row in rows)
        command = ["jq", "-c", "-f", write("f.jq", filter_for(runnable))]
        done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
        assert not done.stderr
        for row, ours, theirs in zip(rows, wanted, map(json.loads, done.stdout.splitlines()), strict=True):
            assert ours == (pytest.approx(theirs, rel=1e-14) if name in ("over", "mean") else theirs), row


DEDUCED = {name for name, entry in built_in_entries().items() if entry.is_for_tactics}


# A plate or a rule is no value by itself, so test_plates.py exports whole programs.
@pytest.mark.parametrize("name", sorted(DEDUCED - {primitive.name for primitive in PLATES.primitives}))
def test_exported_python_computes_what_a_primitive_does(name):
    for runnable, rows, wanted in calls_of(name):
        solve = runpy.run_path(str(write("exported.py", module_text(runnable, name))))["solve"]
        assert [Json(solve(*row)) for row in rows] == list(map(Json, wanted))


def random_json(chance, depth):
    leaves = [
        None,
        True,
        chance.randint(-5, 99),
        chance.randint(0, 999) / 100,
        chance.choice(["", "a b", "3/4/2020", "x=1,5"]),
    ]
    if depth and chance.random() < 0.8:
        items = [random_json(chance, depth - 1) for _ in range(chance.randrange(4))]
        return dict(zip(chance.sample("abc", 3), items, strict=False)) if chance.random() < 0.5 else items
    return chance.choice(leaves)


@pytest.mark.parametrize("seed", range(40))
def test_any_json_task_ends_and_a_fit_does_fit(seed):
    chance = Random(seed)
    kind = chance.choice([list, dict, object])
    values = (value for value in iter(lambda: [random_json(chance, 2)], None) if isinstance(value[0], kind))
    pairs = [(next(values)[0], random_json(chance, seed % 3)) for _ in range(chance.randint(1, 4))]
    task = {
        "type": "jsonValue -> jsonValue",
        "examples": [{"input": given, "output": out} for given, out in pairs],
    }
    result = synth.solve(task, budget=20_000, timeout=None)
    assert result.status != "error"
    assert not result.fits or all(Json(synth.run(result, given)) == Json(out) for given, out in pairs)
