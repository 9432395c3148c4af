"""`synth reason`, on stories whose answers are known by construction."""

import json
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from conftest import ROOT, SAMPLES, cli, records, write

from synth.base.errors import SynthError
from synth.systems.stories.story import by_ask, form_of
from synth.systems.stories.story_files import read_stories

FEARS, ASKED = ROOT / "examples/fears.txt", ROOT / "examples/fears-asked.txt"
STORY = "D is A\nA has_fear H\neval D has_fear H\n"


def walk(chance):
    """A path with a few kinds of question on it."""
    names = chance.sample([f"n{number}" for number in range(20)], chance.randint(4, 6))
    edges = [[start, chance.choice(["left", "right"]), end] for start, end in pairwise(names)]
    at = chance.randrange(len(names) - 2)
    answers = {
        "second": names[at + 2],
        "turn": edges[at][1],
        "turns": [edges[at][1], edges[at + 1][1]],
        "next two": names[at + 1 : at + 3],
    }
    questions = [{"ask": ask, "about": [names[at]], "answer": answer} for ask, answer in answers.items()]
    return {"edges": chance.sample(edges, len(edges)), "questions": questions}


def stories_file(name, stories):
    return write(name, "".join(json.dumps(story) + "\n" for story in stories))


def test_each_kind_of_answer_is_worked_out_and_learned():
    chance = Random(0)
    stories_file("train.jsonl", [walk(chance) for _ in range(60)])
    stories_file("valid.jsonl", [walk(chance) for _ in range(15)])
    stories_file("test.jsonl", tests := [walk(chance) for _ in range(20)])
    options = ("--valid", "valid.jsonl", "--limit", 40, "--steps", 2, "--updates", 150, "--json")
    trained = cli("reason", "train", "train.jsonl", "-o", "m.npz", *options)
    assert "from 40 of the stories" in trained.stderr
    assert [question["answers"] for question in records(trained)[0]["questions"]] == [
        "one of the nodes",
        "one of 2 labels",
        "a sequence of 2 labels",
        "a sequence of nodes",
    ]
    answers = records(cli("reason", "ask", "m.npz", "test.jsonl", "--json"))
    assert answers == [[question["answer"] for question in story["questions"]] for story in tests]
    tests[0]["questions"][3]["answer"].reverse()
    (score,) = records(cli("reason", "test", "m.npz", stories_file("test.jsonl", tests), "--json"))
    assert (score["right"], score["questions"], score["by_question"]["next two"]["right"]) == (79, 80, 19)


def test_a_seed_fixes_the_model():
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli("reason", "train", FEARS, "-o", name, "--seed", seed, "--updates", 5, "--restarts", 1)
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()


def test_a_stored_model_of_format_1_answers():
    done = cli("reason", "ask", SAMPLES / "stories-1.npz", "-", "--json", stdin=ASKED.read_text())
    assert records(done) == [["stoat", "eagle"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("D is A\neval D has_faer\n", "s.txt:2: unknown question `has_faer`; did you mean `has_fear`?"),
        ("D likes A\neval D has_fear\n", "s.txt:1: unknown relation `likes`"),
        ("D is A\neval D,A has_fear\n", "s.txt:2: this `has_fear` question is about 2"),
    ],
)
def test_what_a_model_never_met_is_refused(text, cause):
    done = cli("reason", "ask", SAMPLES / "stories-1.npz", write("s.txt", text))
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def contents(text):
    Path("s.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return [(s.nodes, s.edges, [question[:3] for question in s.questions]) for s in read_stories("s.txt")]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [(("Cat", "Cat"), "`Cat` is not in this story"), (("yes", "Yes"), "only in capitals")],
)
def test_answers_that_differ_in_capitals_are_refused(answers, cause):
    contents("".join(f"D fears cat\neval D fears {answer}\n\n" for answer in answers))
    with pytest.raises(SynthError, match=cause):
        form_of(by_ask(read_stories("s.txt"))["fears"])


def test_an_accent_is_one_name_however_it_is_stored():
    assert contents("Zo\u00eb is A\nZoe\u0308 is B\neval A is\n")[0][0] == ("Zo\u00eb", "A", "B")


def test_the_plain_form_and_json_agree():
    question = {"ask": "path", "about": ["A", "C"], "answer": ["n", "e"]}
    story = {"edges": [["A", "n", "B"], ["B", "e", "C"]], "questions": [question]}
    plain = contents("A n B\nB e C\neval A,C path n,e\n\n" * 2)
    assert plain == contents(f"{json.dumps(story)}\n" * 2) == contents(json.dumps([story] * 2, indent=1))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + STORY,
        STORY.replace("\n", "\r\n"),
        STORY.replace(" ", "\t"),
        STORY.replace("\n", ".\n"),
        STORY.replace("\neval", "\n\nEval"),
        f"\n# a note\n{STORY.strip()}",
    ],
)
def test_stories_as_people_save_them(saved):
    assert contents(saved) == contents(STORY)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no stories"),
        ("D is mouse\nMouse fears cat\neval D fears\n", "s.txt:1: the nodes `mouse` and `Mouse` differ"),
        ("D is A\nB Is A\neval D fears\n", "the relations `is` and `Is` differ"),
        ("D is A\n", "s.txt:1: this story has no question"),
        ("B is C\n\n" + STORY, "s.txt:1: this story has no question"),
        ("D is a cat\n", "s.txt:1: a fact is three words"),
        ("D is A\neval E has_fear\n", "s.txt:2: .*unknown node `E`"),
        (STORY + STORY, "s.txt:4: a fact follows a question"),
        ('{"edges": [["a", "b"]], "questions": []}', "s.txt:1: an edge is"),
        ('{"edge": [], "questions": []}', "did you mean `edges`"),
    ],
)
def test_a_bad_story_is_refused_with_its_place(text, cause):
    with pytest.raises(SynthError, match=cause):
        contents(text)


def test_a_slip_in_one_answer_does_not_turn_nodes_into_labels():
    write("s.txt", "\n".join([STORY, STORY, STORY.replace("D has_fear H", "D has_fear h")]))
    (asked,) = by_ask(read_stories("s.txt")).values()
    with pytest.raises(SynthError, match=r"s\.txt:11: `h` is not in this story"):
        form_of(asked)
    assert form_of(asked, as_labels=True).labels == ("H", "h")


def test_stories_with_no_edge_are_refused():
    story = {"nodes": ["a", "b"], "edges": [], "questions": [{"ask": "q", "about": ["a"], "answer": "a"}]}
    done = cli("reason", "train", write("s.json", json.dumps([story] * 5)), "-o", "m.npz")
    assert done.returncode == 2 and "no story has an edge" in done.stderr
