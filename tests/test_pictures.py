"""`synth show`."""

import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import SAMPLES, TASKS, cli, write

from synth.base.json_text import from_plain
from synth.domains.builtin import USUAL_OPTIONS
from synth.domains.graphs.graph import Graph
from synth.formats.calls import Runnable
from synth.pictures.entries import library_plate
from synth.pictures.stages import result_plate
from synth.solving.catalog import Catalog
from synth.solving.result import Result

NASTY = ["<script>alert(1)</script>", "$x^$", '&amp;"', "a\x01b"]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def stages(program, grammar, *arguments):
    runnable = Runnable.from_text(program, Catalog().exactly(grammar), USUAL_OPTIONS)
    example = runnable.example([from_plain(argument) for argument in arguments])
    return result_plate(Result(name="t", status="solved"), runnable, example).panels, runnable


def test_the_cylinder_is_two_rings_and_their_join():
    panels, _ = stages(r"\xs -> let r = ring xs in unionC r (flip r)", "motifs", list("abcd"))
    assert [panel.title for panel in panels] == [
        "xs",
        "g1 = ring xs",
        "g2 = flip g1",
        "output = unionC g1 g2",
    ]
    counts = [(g.observed.bit_count(), g.latent.bit_count(), len(g.edges)) for _, (g, _, _), _ in panels[1:]]
    assert counts == [(4, 0, 4), (0, 4, 4), (4, 4, 12)]


@pytest.mark.parametrize(
    ("program", "grammar", "argument"),
    [
        ("ising", "motifs", [["a", "b"], ["c", "d"]]),
        ("S B map (foldr unionC null)", "paper", [["a", "b"], ["c", "d"]]),
        (r"\xs -> if (isEmpty xs) 0 (head xs)", "lists", []),
        (r"\s -> let f = before s in f (upper s)", "strings", "ab"),
    ],
)
def test_the_last_stage_is_the_program_s_value(program, grammar, argument):
    panels, runnable = stages(program, grammar, argument)
    assert panels[-1].output == runnable([from_plain(argument)])
    assert len(panels) > 2


@pytest.mark.parametrize("name", ["motifs", "lists", "strings"])
def test_every_entry_has_a_sample_and_nodes_stand_apart(name):
    panels = library_plate(Catalog().exactly(name), USUAL_OPTIONS).panels
    assert all(panel.output for panel in panels)
    for panel in panels:
        if isinstance(panel.output.value, Graph):
            value, names, kind = panel.output
            points = np.array([point for point, _ in kind.layout(value, names).nodes])
            assert (np.abs(points[:, None] - points) + np.eye(len(points))).min() > 0.3, panel.title


def test_latent_nodes_are_hollow_and_names_stay_text():
    write("r.json", cli("solve", TASKS / "hmm.yaml", "--json").stdout)
    svg = cli("show", "r.json", "--on", json.dumps(NASTY)).stdout
    assert {"$x^$", '&amp;"', "a\ufffdb"} <= set(texts(svg))
    assert svg.count("fill: #ffffff; stroke: #1f2933") >= len(NASTY)
    assert cli("show", "r.json", "-o", "r.png").returncode == 0
    assert Path("r.png").read_bytes().startswith(b"\x89PNG")


def test_the_report_has_results_a_library_and_curves_and_nothing_from_outside():
    examples = [{"input": NASTY[:n], "output": {"edges": [NASTY[:2], NASTY[1:3]][: n - 1]}} for n in (2, 3)]
    task = write("t.json", json.dumps({"name": NASTY[0], "grammar": "graphs", "examples": examples}))
    cli("solve", task)
    cli("learn", task, TASKS / "ising.yaml", "--rounds", 1)
    assert cli("show", "-o", "all.html").returncode == 0
    tags, links, words = [], [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, pairs: (
        tags.append(tag),
        links.extend(v for k, v in pairs if "href" in k),
    )
    parser.handle_data = words.append
    parser.feed(Path("all.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "link", "image"} & set(tags)
    assert all(link.startswith("#") for link in links)
    assert {f"{NASTY[0]}: solved", "tasks solved", "grammar grammars/graphs.learned.synth"} <= set(words)


def test_a_stored_checkpoint_is_drawn():
    assert "learned entries" in texts(cli("show", SAMPLES / "checkpoint-1.json").stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "nothing here to show"),
        ((TASKS / "hmm.yaml",), "not a result"),
        (("motfs",), "did you mean `motifs`"),
        (("graphs", "-o", "x.pdf"), ".svg, .png or .html"),
    ],
)
def test_what_cannot_be_shown_is_refused(arguments, cause):
    done = cli("show", *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_checkpoint_is_known_whatever_the_order_of_its_keys():
    record = json.loads((SAMPLES / "checkpoint-1.json").read_text(encoding="utf-8"))
    assert "learned entries" in texts(cli("show", write("c.json", json.dumps(record, sort_keys=True))).stdout)


POINTS = """
import synth
POINT = synth.ValueType("point", lambda data: (data["x"], data["y"]), lambda p: {"x": p[0], "y": p[1]})
DOMAIN = synth.Domain("points", [synth.Primitive("mirror", "point -> point", lambda p: p[::-1])], [POINT])
"""


def test_a_plug_ins_own_values_are_shown_as_text():
    examples = [{"input": {"x": n, "y": 5}, "output": {"x": 5, "y": n}} for n in (1, 2)]
    write("points.py", POINTS)
    write("t.json", json.dumps({"type": "point -> point", "grammar": "points", "examples": examples}))
    write("r.json", cli("solve", "t.json", "--plugin", "points.py", "--json").stdout)
    shown = texts(cli("show", "r.json", "--plugin", "points.py").stdout)
    assert {'{"x": 1, "y": 5}', '{"x": 5, "y": 1}'} <= set(shown)
