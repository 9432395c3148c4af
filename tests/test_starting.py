"""`init`, the schema and shell completion."""

import json
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT, SAMPLES, TASKS, cli, records, write
from ruamel.yaml import YAML

from synth.formats.tasks import TASK_KEYS


@pytest.fixture(scope="module")
def schema():
    return jsonschema.Draft202012Validator(json.loads(cli("schema").stdout))


def test_init_starts_a_folder_and_replaces_nothing():
    write("new/tasks/hmm.yaml", "mine")
    assert "left 1 existing file alone" in cli("init", "new").stderr
    assert Path("new/tasks/hmm.yaml").read_text() == "mine"
    assert records(cli("solve", "new/my-task.yaml", "--json"))[0]["status"] == "solved"
    Path("new/tasks/hmm.yaml").unlink()
    assert cli("check", "new").returncode == 0


def test_the_schema_takes_every_bundled_task(schema):
    schema.check_schema(schema.schema)
    assert schema.schema["$defs"]["task"]["properties"].keys() == set(TASK_KEYS)
    for path in [*TASKS.rglob("*.yaml"), *(ROOT / "examples").rglob("*.yaml"), SAMPLES / "task-1.yaml"]:
        schema.validate(json.loads(json.dumps(YAML(typ="safe").load(path), default=str)))


@pytest.mark.parametrize(
    "task",
    [
        {"examples": []},
        {"exmples": [{"input": 1, "output": 1}]},
        {"examples": [{"input": 1}]},
        {"examples": [{"input": 1, "inputs": [1], "output": 1}]},
        [{"format": 2, "examples": [{"input": 1, "output": 1}]}],
    ],
)
def test_the_schema_and_synth_refuse_the_same_mistakes(schema, task):
    assert not schema.is_valid(task)
    assert cli("check", "-", stdin=json.dumps(task)).returncode == 2


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("synth so", "plain,solve"),
        ("synth solve --ske", "plain,--sketch"),
        ("synth solve --grammar mo", "plain,motifs"),
        ("synth solve ta", "file,ta"),
        ("synth reason train ex", "file,ex"),
    ],
)
def test_completion(typed, offered):
    asking = {"_SYNTH_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert cli(env=asking).stdout.split() == [offered]
