"""Each reader, on a good file with a few slips in it, gives a value or a SynthError. And the limits hold."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest
from conftest import ROOT, SAMPLES, TASKS, cli, records, write

import synth
from synth.fitting.problem import Problem
from synth.fitting.syntax import find_model
from synth.formats.calls import Runnable
from synth.formats.export.module import module_text
from synth.formats.graphs.files import WRITERS
from synth.formats.machine_data import read_data
from synth.formats.material import read_material
from synth.formats.measurements import read_samples, read_similarities
from synth.formats.sheets import open_sheet
from synth.formats.stories import read_stories
from synth.formats.table_tasks import readings
from synth.formats.traces import read_traces
from synth.formats.values import Reader
from synth.language import files
from synth.language.sketch import Sketch
from synth.language.syntax import parse_graph, parse_type
from synth.language.written import Written
from synth.solving.catalog import Catalog

ROUNDS = 250
SLIPS = [
    *"[]{}()<>\"'\\,:;#&*!|?-=.\n\t\r\0 0_é\u2028\ufeff",
    "--",
    "->",
    "null",
    "[]",
    "{}",
    "-1",
    "1e999",
    "\\u",
]
DRAWING = parse_graph('a -> _h -> "b c"; d')
TASK = {"examples": [{"inputs": [["a", "b"]], "output": {"nodes": ["a", "b"], "edges": [["a", "b"]]}}]}


def graph(name):
    return Reader(None).drawing(Written(name, None, name))


def table(name):
    with open_sheet(name, ["short"]) as sheet:
        return readings(sheet, "t", [], "short", True)


def result(name):
    return [
        module_text(Runnable.from_result(each, Catalog()), each.name) for each in synth.read_results(name)
    ]


def sketch(name):
    return Sketch(
        files.read_text(Path(name)), Catalog().exactly("graphs"), parse_type("list[graph] -> graph"), 8
    )


def model(name):
    found = find_model(files.read_text(Path(name)), name)
    return Problem(read_data(str(SAMPLES / "data-1.json"), found, {"steps": 3}).examples).lowered


def model_data(name):
    return read_data(name, turing(), {})


@cache
def turing():
    return find_model(files.read_text(TASKS / "machines/turing.synth"), "turing.synth")


READERS = {
    "task.yaml": (synth.read_tasks, TASKS / "hmm.yaml"),
    "task.json": (synth.read_tasks, json.dumps(TASK, indent=1)),
    "tasks.jsonl": (synth.read_tasks, f"{json.dumps(TASK)}\n" * 2),
    "task.synth": (synth.read_tasks, ROOT / "examples/ladder.synth"),
    "task.sl": (synth.read_tasks, ROOT / "examples/initials.sl"),
    "grammar.synth": (lambda name: Catalog().exactly(name), SAMPLES / "grammar-1.synth"),
    "result.json": (result, SAMPLES / "result-1.json"),
    "corpus.json": (lambda name: read_material([name]), ROOT / "examples/corpus.json"),
    "table.csv": (table, ROOT / "examples/people.csv"),
    "samples.csv": (lambda name: read_samples(name, ()), "a,b,c\n" + "1.5,2,0\n2.5,,1\n4,1,1\n" * 4),
    "matrix.csv": (lambda name: read_similarities(name, ()), ",a,b,c\na,1,.5,.2\nb,.5,1,.4\nc,.2,.4,1\n"),
    "stories.txt": (read_stories, ROOT / "examples/fears-asked.txt"),
    "sketch.txt": (sketch, r"\xs -> let g = foldr ? null xs in unionC g (head (map (\x -> ?) xs))"),
    "model.synth": (model, TASKS / "machines/turing.synth"),
    "data.json": (model_data, SAMPLES / "data-1.json"),
    "traces.jsonl": (lambda name: read_traces([name], ()), SAMPLES / "traces-1.jsonl"),
    "graph.dot": (graph, WRITERS["dot"](DRAWING)),
    "graph.dag": (graph, WRITERS["dagitty"](DRAWING)),
    "graph.graphml": (graph, WRITERS["graphml"](DRAWING)),
    "graph.json": (graph, WRITERS["node-link"](DRAWING)),
}


def with_slips(text, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        at, other = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        new = chance.choice(["", chance.choice(SLIPS), text[other : other + chance.randrange(20)]])
        text = text[:at] + new + text[at + chance.choice((0, 1, 1, 4, 12)) :]
    return text


@pytest.mark.parametrize("name", READERS)
def test_slips_never_crash_a_reader(name):
    (read, good), chance = READERS[name], Random(name)
    good = good if isinstance(good, str) else good.read_text(encoding="utf-8")
    write(name, good)
    assert read(name)
    for _ in range(ROUNDS):
        write(name, with_slips(good, chance))
        with suppress(synth.SynthError):
            read(name)


@pytest.mark.parametrize("name", READERS)
def test_a_file_past_the_limit_is_refused(name):
    with Path(name).open("wb") as file:
        file.truncate(files.MOST_BYTES + 1)
    with pytest.raises(synth.SynthError, match=f"{name}.*larger than 128 MB"):
        READERS[name][0](name)


def test_aliases_cannot_nest_past_the_limit():
    chain = "".join(f"  - &a{n + 1} [*a{n}]\n" for n in range(1200))
    write("t.yaml", f"description:\n  - &a0 [1]\n{chain}examples: [{{input: *a1200, output: 1}}]")
    with pytest.raises(synth.SynthError, match=r"t\.yaml:6\d: .*nested more than 64"):
        synth.read_tasks("t.yaml")


def test_a_line_separator_stays_in_its_string():
    task = {"examples": [{"input": f"{a}\u2028b", "output": f"{a.upper()}\u2028B"} for a in "xyz"]}
    (solved,) = records(cli("solve", "-", "--json", stdin=json.dumps(task, ensure_ascii=False)))
    assert (solved["program"], solved["task"]["examples"][0]["output"]) == (r"\s -> upper s", "X\u2028B")
