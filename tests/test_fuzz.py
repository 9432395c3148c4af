"""Each reader, on a good file with a few slips in it, gives a value or a SynthError. And the limits hold."""

import json
from pathlib import Path

import pytest
from conftest import cli, records, write
from fuzzing import READERS, fuzz

import synth
from synth.base import files


@pytest.mark.parametrize("name", READERS)
def test_slips_never_crash_a_reader(name):
    tried, accepted = fuzz(name, range(150))
    assert accepted < tried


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
