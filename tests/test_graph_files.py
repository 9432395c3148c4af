"""DOT, dagitty, GraphML, node-link JSON and networkx."""

import json
from pathlib import Path

import networkx
import pytest
from conftest import cli, records, write
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.base.reader import Reader
from synth.base.written import Written
from synth.domains.graphs.drawing import Drawing, Node
from synth.domains.graphs.formats.files import WRITERS
from synth.domains.graphs.notation import parse_graph
from synth.domains.graphs.reading import read_drawing

SUFFIXES = {"dot": "dot", "graphml": "graphml", "node-link": "json", "dagitty": "dagitty"}
ODD = [
    "0",
    "Émile",
    "blood pressure",
    "_seen",
    "node",
    'a"b',
    "a\\",
    "\\n",
    "<b>&amp;",
    "x -- y",
    "a\nb",
    "1.0",
    "$\\nu$",
    'a\\"b',
    "a\\\\b",
    "a\u00a0b",
]


def read(name, text):
    write(name, text)
    return read_drawing(Reader(None), Written(name, None, name))


def graphml(body, keys="", way="undirected"):
    namespace = 'xmlns="http://graphml.graphdrawing.org/xmlns"'
    return f'<graphml {namespace}>{keys}<graph edgedefault="{way}">{body}</graph></graphml>'


AB = '<node id="a"/><node id="b"/>'


def essence(drawing):
    edges = {edge if drawing.directed else frozenset(edge) for edge in drawing.edges}
    return set(drawing.nodes), edges, bool(drawing.directed)


@st.composite
def drawings(draw):
    names = draw(st.lists(st.sampled_from(ODD), unique=True, max_size=6))
    nodes = [Node(name, draw(st.booleans())) for name in names]
    edges = [(a, b) for a in nodes for b in nodes if a != b and draw(st.integers(0, 3)) == 0]
    return Drawing.of(nodes, edges, draw(st.booleans()))


@pytest.mark.parametrize("format_", WRITERS)
@given(drawing=drawings())
def test_what_is_written_is_read_back(format_, drawing):
    if format_ == "dagitty" and {node.name for node in drawing.nodes} & {"a\\", "a\nb"}:
        with pytest.raises(synth.SynthError, match="dagitty cannot hold"):
            WRITERS[format_](drawing)
        return
    assert essence(read(f"g.{SUFFIXES[format_]}", WRITERS[format_](drawing))) == essence(drawing)


@pytest.mark.parametrize("kind", [networkx.Graph, networkx.DiGraph, networkx.MultiGraph])
def test_files_that_networkx_writes_and_reads(kind):
    network = kind([(0, "Émile"), ("h", 0), ("h", 0)])
    network.add_nodes_from([("h", {"latent": True}), "blood pressure"])
    link = "->" if network.is_directed() else "--"
    wanted = parse_graph(f'0 {link} Émile; h {link} 0; "blood pressure"')
    hidden = {node: node._replace(latent=node.name == "h") for node in wanted.nodes}
    wanted = Drawing.of(hidden.values(), [(hidden[a], hidden[b]) for a, b in wanted.edges], wanted.directed)
    texts = {"g.graphml": "\n".join(networkx.generate_graphml(network))} | {
        f"{key}.json": json.dumps(networkx.node_link_data(network, edges=key)) for key in ("edges", "links")
    }
    for name, text in texts.items():
        assert essence(read(name, text)) == essence(wanted)
    ours = networkx.relabel_nodes(synth.to_networkx(synth.from_networkx(network)), str)
    for theirs in (
        networkx.parse_graphml(WRITERS["graphml"](wanted)),
        networkx.node_link_graph(json.loads(WRITERS["node-link"](wanted)), edges="edges"),
        networkx.node_link_graph(json.loads(WRITERS["node-link"](wanted)), edges="links"),
    ):
        assert dict(theirs.nodes(data="latent")) == dict(ours.nodes(data="latent"))
        assert networkx.utils.edges_equal(theirs.edges, ours.edges)
        assert theirs.is_directed() == network.is_directed()


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("g.dot", "strict Graph G { rankdir=LR; a -- b -- c [color=red]; d }", "a -- b -- c; d"),
        ("g.dot", "\ufeffdigraph {\r\n // note\r\n a:n -> { b c } /* x */ \r\n}", "a -> b; a -> c"),
        ("g.gv", 'graph { "a" + "b" -- c [label=<<b>x</b>>, w=-1.5] }', "ab -- c"),
        ("g.dot", "digraph { edge [dir=none] a -> b; b -> c [style=invis] }", "a -- b; c"),
        ("g.dot", "digraph { a -> b [dir=back]; a, b -> c }", "b -> a -> c; b -> c"),
        ("g.dot", "graph { subgraph cluster_0 { node [latent=false] _a } _a -- _b }", '"_a" -- _b'),
        ("g.dot", "graph { a; node [latent=true]; a -- _b }", "a -- _b"),
        ("g.dagitty", 'dag {\nbb="0,0,1,1"\nx [exposure,pos="1,0"]\nx->y<-z.1 w\n}', 'x -> y; "z.1" -> y; w'),
        ("g.dag", "dag { _u [unobserved] _u -> {a b} a <-> b }", "_u -> a; _u -> b; _1 -> a; _1 -> b"),
        ("g.dag", "graph { a [latent=false] }", "a"),
        # These are as Graphviz 2.43 reads them.
        ("g.dot", "digraph { subgraph s {b c}; a -> subgraph s {} }", "a -> b; a -> c"),
        ("g.dot", "digraph { subgraph t { subgraph s {b} } a -> subgraph s {c} }", "a -> c; b"),
        ("g.dot", "graph { subgraph s {node [latent=false]} subgraph s {_a} _b }", '"_a"; _b'),
        ("g.dot", "graph { subgraph s {} node [latent=false] subgraph s {_a} }", '"_a"'),
        ("g.dot", "strict digraph { a -> b; a -> b [dir=back] }", "b -> a"),
        ("g.dot", "strict graph { a -- b [style=invis]; b -- a }", "a; b"),
        ("g.dot", "strict graph { a -- b; edge [style=invis]; b -- a }", "a -- b"),
        ("g.dot", "digraph { a -> b [key=1]; a -> b [key=1, dir=back] }", "b -> a"),
        ("g.dot", "digraph { a -> b; a -> b [dir=back] }", "a -> b -> a"),
        ("g.dot", "graph { {a b} [latent=true] }", "a; b"),
        ("g.dot", 'graph { "$\\nu$" -- "a\\\\" -- "b\\"c\\\nd" }', r'"$\\nu$" -- "a\\\\" -- "b\"cd"'),
        ("g.dot", "graph { a\u00a0b -- c }", '"a\u00a0b" -- c'),
        ("g.dot", "digraph { <a> -> <b>; a:<f0> -> c:<f1>:n;# comment\n }", "a -> b; a -> c"),
        (
            "g.dag",
            "dag { Edge [latent=false] edge [exposure] Node -> subgraph }",
            "Edge; edge; Node -> subgraph",
        ),
        ("g.dag", "a -> b; b -> c", "a -> b -> c"),
        ("g.dag", "mag -> strict\nDag -> {a b}", "mag -> strict; Dag -> a; Dag -> b"),
        ("g.dot", "// a model\ndag g { a <-> b;; }", "_1 -> a; _1 -> b"),
        ("g.graphml", graphml(AB + '<edge source="a" target="b" directed="1"/>'), "a -> b"),
        ("g.graphml", graphml(AB + '<edge source="a" target="b" directed="0"/>', way="directed"), "a -- b"),
        (
            "g.graphml",
            graphml(AB + "<!-- <graph> -->", '<key id="k"/><key id="v" attr.type="vector"/>'),
            "a; b",
        ),
        (
            "g.graphml",
            graphml('<node id="_a"><data key="latent">\n 0\n</data></node>', '<key id="latent"/>'),
            '"_a"',
        ),
        ("g.json", '{"nodes": [{"id": "_a", "Latent": false}], "links": []}', '"_a"'),
        ("g.json", '{"nodes": ["a"], "latent": ["_h"], "edges": [["a", "_h"]]}', "a -- _h"),
    ],
)
def test_files_as_people_write_them(name, text, wanted):
    assert essence(read(name, text)) == essence(parse_graph(wanted))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.dot", "graph {\n a -- \n}", "g.dot:3: unexpected `}`"),
        ("g.dot", "graph { a -- b", "ends too early"),
        ("g.dot", "", "ends too early"),
        ("g.dot", "graph { a } graph { b }", "one graph"),
        ("g.dot", "graph {\n a -- b\n b -> c }", "g.dot:3: .* not both"),
        ("g.dot", "graph { a -- a }", "g.dot: `a` is linked to itself"),
        ("g.dot", "graph { a [latent=maybe] }", "true or false"),
        ("g.dot", "digraph { a -> b [dir=both] }", "two heads"),
        ("g.dot", "graph " + "{" * 5000 + "}" * 5000, "nested more than"),
        ("g.dag", "dag { x-1 -> y }", "`x-1` in double quotes"),
        ("g.dot", "graph { a -- b#1; c\n}", "unexpected `#1"),
        ("g.json", '{"Directed": true, "nodes": [{"id": "a"}], "edges": []}', "did you mean `directed`"),
        ("g.dag", "dag { a -> b, c -> d }", "comma"),
        ("g.dag", "dag { a:b -> c }", "unexpected `:b"),
        ("g.dot", "digraph {\n a -> b [dir=Back] }", "g.dot:2: .*did you mean `back`"),
        ("g.graphml", "<graphml>", "bad XML"),
        ("g.graphml", graphml("<node/>"), "has no `id`"),
        ("g.graphml", graphml(AB + AB), "two nodes have the id `a`"),
        ("g.graphml", graphml(AB + '<edge source="a" target="c"/>'), "unknown node `c`"),
        ("g.graphml", graphml(AB, way="yes"), "`edgedefault` has an unknown value"),
        ("g.graphml", graphml('<node id="a"><graph/></node>'), "groups of nodes"),
        ("g.graphml", graphml("<hyperedge/>"), "`<hyperedge>` is not read"),
        (
            "g.json",
            '{"nodes": [{"id": 0}, {"id": 1}], "edges": [{"source": 0, "target": 1}], "links": []}',
            "different edges",
        ),
        ("g.json", '{"edges": [["a", ["b", "c"]]]}', "list it under `nodes`"),
        ("g.graphml", "<html/>", "bad GraphML"),
        ("g.graphml", '<!DOCTYPE x [<!ENTITY a "b">]><x/>', "entities"),
        (
            "g.json",
            '{"nodes": [{"id": "a"}], "links": [{"source": 0, "target": "a"}]}',
            "g.json:1: .*node `0`",
        ),
        ("g.json", '{"file": "g.json"}', "expected a graph"),
    ],
)
def test_a_bad_file_is_refused_by_cause(name, text, cause):
    with pytest.raises(synth.SynthError, match=cause):
        read(name, text)


def test_a_folder_of_tasks_and_the_graphs_that_they_name():
    write("in/two.json", json.dumps(networkx.node_link_data(networkx.path_graph("ab"), edges="links")))
    write("in/three.dot", "graph { a -- b -- c }")
    examples = "examples: [{input: [a, b], output: two.json}, {input: [a, b, c], output: three.dot}]"
    write("in/chain.yaml", examples)
    (result,) = records(cli("solve", "in", "--json"))
    assert (result["status"], result["type"]) == ("solved", "list[graph] -> graph")
    Path("in/three.dot").unlink()
    assert "in/chain.yaml:1: example 2: there is no graph file `in/three.dot`" in cli("solve", "in").stderr


def test_a_task_about_file_names_is_about_text():
    write("a.json", '{"name": "a"}')
    for suffix in ("dot", "json"):
        (task,) = synth.read_tasks(write("t.yaml", f"examples: [{{input: a, output: a.{suffix}}}]"))
        assert str(task.type) == "str -> str"


def test_a_file_of_another_kind_is_not_taken_for_a_node():
    done = cli("run", "--program", "flip", "--grammar", "graphs", write("model.txt", "dag { a -> b }"))
    assert (done.returncode, ".dagitty" in done.stderr) == (2, True)


def test_the_api_takes_networkx_graphs():
    examples = [{"input": list(range(n)), "output": networkx.cycle_graph(n)} for n in (4, 5)]
    ring = synth.to_networkx(synth.run(synth.solve({"examples": examples}), list("abcdefg")))
    assert networkx.utils.edges_equal(ring.edges, networkx.cycle_graph("abcdefg").edges)
    with pytest.raises(synth.SynthError, match="both written `1`"):
        synth.from_networkx(networkx.Graph([(1, "1")]))


@pytest.mark.parametrize(("scope", "latent"), [("", True), ('for="all"', True), ('for="edge"', False)])
def test_a_graphml_default_is_for_everything_unless_it_says(scope, latent):
    key = f'<key id="k" {scope} attr.name="latent" attr.type="boolean"><default>true</default></key>'
    text = graphml('<node id="a"/><node id="b"><data key="k">false</data></node>', key)
    assert read("g.graphml", text).nodes == (Node("a", latent), Node("b"))


def test_a_dagitty_variable_may_be_called_edge():
    assert read("g.dag", "dag { Edge [latent] x -> Edge }").edges == ((Node("x"), Node("Edge", True)),)


def test_a_backslash_is_doubled_in_a_dot_label_and_not_in_the_name():
    line = WRITERS["dot"](Drawing.of([Node(r"$\nu$")], [], False)).splitlines()[1]
    assert line == r'  "$\nu$" [style=filled, fillcolor=lightgrey, label="$\\nu$"];'


@pytest.mark.parametrize("nodes", [[0, 1, 2], [(0, 0), (0, 1), ("a", (1, 2))], [1.5, "2", -3]])
def test_nodes_come_back_as_they_were_given(nodes):
    examples = [{"input": nodes[:n], "output": networkx.path_graph(nodes[:n])} for n in (2, 3)]
    result, wanted = synth.solve({"examples": examples}), networkx.path_graph(nodes[::-1])
    for long_form in (synth.run(result, nodes[::-1]), synth.from_networkx(wanted)):
        assert long_form["nodes"] == nodes[::-1]
        for graph in (long_form, json.loads(json.dumps(long_form))):
            assert networkx.utils.edges_equal(synth.to_networkx(graph).edges, wanted.edges)


def test_a_grid_passes_through_node_link_files():
    grid = networkx.grid_2d_graph(2, 2)
    grid.add_edge(0, (0, 0))
    write("grid.json", json.dumps(networkx.node_link_data(grid, edges="links")))
    assert networkx.utils.edges_equal(synth.to_networkx("grid.json").edges, grid.edges)
    done = cli(
        "run", "--program", r"\g -> union g g", "--grammar", "graphs", "grid.json", "--format", "node-link"
    )
    back = networkx.node_link_graph(json.loads(done.stdout), edges="links")
    assert networkx.utils.edges_equal(back.edges, grid.edges)
