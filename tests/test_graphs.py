"""The graph domain against networkx."""

from itertools import combinations, pairwise
from random import Random

import networkx as nx
import pytest
from conftest import TASKS
from random_programs import random_graph

import synth
from synth import Graph
from synth.base.json_text import from_plain
from synth.domains.graphs.matching import matches
from synth.domains.graphs.operators import flip
from synth.domains.graphs.target import GraphTarget
from synth.domains.graphs.values import Graphs
from synth.formats.calls import Runnable
from synth.kernel.steps import EXACT

XS = list("abcdefgh")
ROWS = [[f"r{i}c{j}" for j in range(4)] for i in range(3)]
HIDDEN = list(range(len(XS)))  # an integer is a latent node
DEFINITIONS = r"""
let chain = foldr unionC null in let all = foldl union null in
let ring xs = (let c = chain xs in unionHT c c) in
let ising rows = chain (map chain rows) in
"""


def grid(rows):
    return [edge for line in (*rows, *zip(*rows, strict=True)) for edge in pairwise(line)]


def cycle(nodes):
    return list(pairwise([*nodes, nodes[0]]))


RUNGS = list(zip(HIDDEN, XS, strict=True))
FAMILIES = {
    "all": [],
    "chain": list(pairwise(XS)),
    "ring": cycle(XS),
    "foldl unionHT latent": [(0, x) for x in XS],
    "foldr join null": list(combinations(XS, 2)),
    r"\xs -> unionC (flip (chain xs)) (all xs)": [*pairwise(HIDDEN), *RUNGS],
    r"\xs -> unionC (flip (all xs)) (chain xs)": [*pairwise(XS), *RUNGS],
    r"\xs -> let r = ring xs in unionC (flip r) r": [*cycle(XS), *cycle(HIDDEN), *RUNGS],
    r"\xs -> join (flip (all xs)) (all xs)": [(h, x) for h in HIDDEN for x in XS],
    r"\xs -> foldl attach latent (map (attach latent) xs)": [*RUNGS, *((99, h) for h in HIDDEN)],
    r"foldTree (\a b -> attach (attach latent a) b)": [
        (n // 2, n if n < 8 else XS[n - 8]) for n in range(2, 16)
    ],
    r"\xs -> let h = unionC (flip (chain xs)) (all xs) in union (observed h) (flip (latents h))": list(
        pairwise(XS)
    ),
}
CELLS = [cell for row in ROWS for cell in row]
GRID_FAMILIES = {
    "S B map (foldr unionC null)": grid(ROWS),
    r"\rows -> let g = ising rows in unionC (flip g) (explode g)": [
        *grid([list(range(i, i + 4)) for i in (0, 4, 8)]),
        *enumerate(CELLS),
    ],
    r"\rows -> chain (map ring rows)": [*grid(ROWS), *((row[-1], row[0]) for row in ROWS)],
    r"\rows -> all (map chain (transpose rows))": [
        e for column in zip(*ROWS, strict=True) for e in pairwise(column)
    ],
}


def to_networkx(observed, edges, directed, latent=()):
    graph = nx.DiGraph(edges) if directed else nx.Graph(edges)
    graph.add_nodes_from(latent)
    graph.add_nodes_from((node, {"name": node}) for node in observed)
    return graph


def same(a, b):
    return nx.is_isomorphic(a, b, node_match=lambda x, y: x == y)


def from_value(graph, directed):
    return to_networkx([n for n in graph.nodes() if n >= 0], list(graph.edges), directed, graph.nodes())


def renamed(graph, random, directed):
    latent = [node for node in graph.nodes() if node < 0]
    new = dict(zip(latent, random.sample(range(-30, 0), len(latent)), strict=True))
    moved = Graph.of(
        [new.get(n, n) for n in graph.nodes()], [(new.get(a, a), new.get(b, b)) for a, b in graph.edges]
    )
    return moved if directed else moved.undirected()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("program", [*FAMILIES, *GRID_FAMILIES])
def test_programs_build_the_graphs_that_networkx_does(graphs, program, directed):
    given, names, edges = (
        (XS, XS, FAMILIES[program]) if program in FAMILIES else (ROWS, CELLS, GRID_FAMILIES[program])
    )
    built = Runnable.from_text(DEFINITIONS + program, graphs, {"directed": directed})(
        [from_plain(given)]
    ).as_json()
    found = to_networkx(built["nodes"], [tuple(edge) for edge in built["edges"]], directed, built["latent"])
    assert same(found, to_networkx(names, edges, directed))


def test_the_ising_answer_is_right_on_a_20_by_30_grid():
    result = synth.solve(*synth.read_tasks(TASKS / "ising.yaml"))
    built = synth.run(result, [[f"{i} {j}" for j in range(30)] for i in range(20)])
    expected = nx.relabel_nodes(nx.grid_2d_graph(20, 30), lambda cell: f"{cell[0]} {cell[1]}")
    assert built["latent"] == []
    assert nx.utils.graphs_equal(nx.Graph([tuple(edge) for edge in built["edges"]]), expected)


@pytest.mark.parametrize("directed", [False, True])
def test_matching_agrees_with_networkx(directed):
    random, outcomes = Random(1), set()
    for _ in range(1500):
        a, b = (random_graph(random, directed, observed=1, latent=4) for _ in range(2))
        assert matches(renamed(a, random, directed), a, directed)
        outcomes.add(expected := same(from_value(a, directed), from_value(b, directed)))
        assert matches(a, b, directed) == expected
    assert outcomes == {True, False}


def test_matching_tells_apart_graphs_that_look_alike_at_every_node():
    def rings(*sizes):
        starts = [sum(sizes[:i]) for i in range(len(sizes))]
        return Graph.of(
            (), [e for at, n in zip(starts, sizes, strict=True) for e in cycle([~(at + i) for i in range(n)])]
        ).undirected()

    assert not matches(rings(3, 3), rings(6), False)
    assert matches(renamed(rings(3, 4, 5), Random(0), False), rings(5, 3, 4), False)


@pytest.mark.parametrize("directed", [False, True])
def test_no_subgraph_of_the_output_is_called_useless(directed):
    random = Random(2)
    for _ in range(500):
        whole = random_graph(random, directed)
        part = renamed(
            Graph.of((), [edge for edge in whole.edges if random.random() < 0.6]), random, directed
        )
        target = GraphTarget(whole, directed)
        assert target.rate(renamed(whole, random, directed)) == EXACT
        assert target.rate(part) >= 0
        assert target.rate(flip(part) if directed else flip(part).undirected()) >= 0


@pytest.mark.parametrize("directed", [False, True])
def test_latent_nodes_need_places_that_are_linked_and_apart(directed):
    def graph(*edges):
        return Graph.of((), edges) if directed else Graph.of((), edges).undirected()

    emissions = [(~0, 10), (~1, 11), (~2, 12), (~3, 13)]
    target = GraphTarget(graph(*emissions, (~0, ~1), (~2, ~3), (~3, 14)), directed)
    assert target.rate(graph((~5, 10), (~6, 11), (~5, ~6))) >= 0
    assert target.rate(graph((~5, 10), (~6, 13), (~5, ~6))) < 0
    assert target.rate(graph((~5, 13), (~6, 14))) < 0


def test_differences_see_through_latent_numbers():
    expected = Graph.of((), [(~0, 1), (~1, 2), (~0, ~1)]).undirected()
    value = Graph.of((), [(~7, 1), (~4, 2), (1, 2)]).undirected()
    assert Graphs("graph", directed=False).fault(value, expected, "ab").split("; ") == [
        "missing edges: _1 -- _2",
        "extra edges: a -- b",
    ]
