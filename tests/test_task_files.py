import json
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import SAMPLES, TASKS, write

import synth
from synth import SynthError

YAML = "name: t\nexamples:\n  - input: [a, b]\n    output: a -- b -- _1\n"
RECORD = {"name": "t", "examples": [{"input": ["a", "b"], "output": "a -- b -- _1"}]}
LONG = {"nodes": ["b", "a"], "latent": ["h"], "edges": [["b", "a"], ["b", "h"]]}


def read(text, name="t.yaml"):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return synth.read_tasks(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.yaml", "\ufeff" + YAML.replace("\n", "\r\n")),
        ("t.yml", "---\n" + YAML.replace("a -- b -- _1", "|\n      a--b  # note\n\n      _x -- b;")),
        (
            "t.yaml",
            YAML.replace("input: [a, b]", "inputs: [[a, b]]").replace(
                "a -- b -- _1", "a -- 'b', \"b\" -- _1"
            ),
        ),
        ("t.json", json.dumps(RECORD, indent=0)),
        ("t.json", json.dumps([RECORD], indent=2)),
        ("t.jsonl", "\ufeff\r\n" + json.dumps(RECORD) + "\r\n\r\n"),
        ("t.json", json.dumps(RECORD | {"examples": [{"input": ["a", "b"], "output": LONG}]})),
        ("t.synth", "task t\n  [a, b] => { a -- b\n b -- _1 }"),
        ("t.txt", YAML),
    ],
)
def test_every_form_gives_the_same_task(name, text):
    assert read(text, name) == read(YAML, "clean.yaml")


def test_format_1_opens():
    (task,) = synth.read_tasks(SAMPLES / "task-1.yaml")
    assert (task.name, task.directed, len(task.examples), len(task.tests[0].output.edges)) == (
        "hmm",
        True,
        1,
        5,
    )


def test_the_bundled_suites_are_whole():
    assert [len(synth.read_tasks(TASKS / "graphs" / suite)) for suite in ("paper", "textbook")] == [12, 36]


@pytest.mark.parametrize(
    ("header", "given", "output", "type_", "inputs"),
    [
        ("", "[007, no]", "007 -- no", "list[graph] -> graph", None),
        ("grammar: graphs", "[1.10, blood pressure]", "'\"1.10\"'", "list[graph] -> graph", None),
        ("", "[a, b]", "a", "list[str] -> str", (("a", "b"),)),
        ("", "[[1], []]", "true", "list[list[int]] -> bool", (((1,), ()),)),
        ("", "no", "well -- maybe not", "str -> str", ("no",)),
        (
            "type: list[str] -> int",
            "[007, no, 1.10, null]",
            "007",
            "list[str] -> int",
            (("007", "no", "1.10", "null"),),
        ),
        ("type: list[a] -> a", "[1, 2]", "1", "list[int] -> int", ((1, 2),)),
    ],
)
def test_values_are_read_by_type(header, given, output, type_, inputs):
    (task,) = read(f"{header}\nexamples:\n- input: {given}\n  output: {output}\n")
    assert str(task.type) == type_
    if inputs is None:
        assert task.examples[0].names == tuple(given[1:-1].split(", "))
    else:
        assert task.examples[0].inputs == inputs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "t.yaml: there are no tasks"),
        ("name: t", "t.yaml:1: the task has no examples"),
        (YAML.replace("examples", "Examples"), "t.yaml:2: unknown key `Examples`; did you mean `examples`?"),
        (YAML + "name: u", "t.yaml:5: the key `name` is given twice"),
        (YAML.replace("b -- _1", "c"), "t.yaml:4: example 1: the node `c` is not in the input"),
        (YAML.replace("-- _1", "-- b"), "t.yaml:4: example 1: `b` is linked to itself"),
        (YAML.replace("-- _1", "-> _1"), "t.yaml:4: example 1: a graph has `--` edges or `->` edges"),
        (YAML + "  - {input: [a], output: a -> _1}", "t.yaml:4: example 1: this graph has `--` edges"),
        (YAML + "      a -- _1", "t.yaml:4: example 1: `_1` and `a` stand side by side"),
        (YAML.replace("b]", "b, _1]"), "`_1` is both an input's name and a latent node"),
        (YAML.replace("a -- b -- _1", "{ a -- b }"), "write a graph without the braces"),
        (YAML.replace("a -- b -- _1", ""), "t.yaml:4: example 1: expected a graph"),
        (
            YAML + "  - {inputs: [a, b], output: a}",
            "t.yaml:5: example 2: it has 2 inputs, but the task takes 1",
        ),
        (YAML + "type: list[grpah] -> graph", "t.yaml:5: type: unknown type `grpah`; did you mean `graph`?"),
        (YAML.replace("[a, b]", "[a, b"), "t.yaml:4: bad YAML"),
        (YAML.replace("[a, b]", "!!python/object:os.system x"), "t.yaml:3: the YAML tag"),
        (YAML.replace("[a, b]", "[" * 500), "nested more than 64 deep"),
        (
            "".join(f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9 * (n > 0)}x]\n" for n in range(12)),
            "aliases expand to more than",
        ),
        (YAML.encode("utf-16"), "t.yaml:1: this is not UTF-8"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_bad_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(SynthError) as caught:
        read(text + "\ngrammar: graphs" if isinstance(text, str) and text else text)
    assert message in str(caught.value)


def test_json_errors_name_their_line():
    text = json.dumps(RECORD | {"examples": [*RECORD["examples"], {"input": ["a"], "output": "z"}]}, indent=1)
    with pytest.raises(SynthError, match=r"t\.json:11: example 2"):
        read(text, "t.json")
    with pytest.raises(SynthError, match=r"t\.json:3: bad JSON"):
        read(text.replace('"t",', '"t"'), "t.json")


def test_a_line_separator_stays_in_its_string():
    (task,) = read(json.dumps(RECORD | {"name": "a\u2028b"}, ensure_ascii=False), "t.jsonl")
    assert task.name == "a\u2028b"


def test_a_result_survives_json():
    result = synth.solve(*synth.read_tasks(SAMPLES / "grammar-1.synth"))
    assert synth.read_results(write("r.json", json.dumps(synth.result_to_json(result)))) == [result]
    odd = {"examples": [{"input": ["a--b", "c d", "_e"], "output": 'a -- "c d"; "_e" -- _1'}]}
    result = synth.solve(odd, budget=2000)
    (again,) = synth.read_results(write("r.json", json.dumps(synth.result_to_json(result))))
    assert replace(again, task=None) == replace(result, task=None)
    assert again.task == result.task


def test_result_format_1_opens():
    (result,) = synth.read_results(SAMPLES / "result-1.json")
    assert (result.status, result.task.name, len(result.frontier) > 0) == ("solved", "cylinder", True)
    assert len(synth.run(result, list("abcde"))["edges"]) == 15
