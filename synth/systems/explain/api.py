"""`synth.explain`."""

import pathlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from synth.api import arguments
from synth.api.arguments import Path
from synth.api.synthesis import run, to_networkx
from synth.base.errors import Place, SynthError, located
from synth.base.reader import Reader
from synth.domains.graphs.drawing import Drawing, Node
from synth.domains.graphs.formats.names import name_of, with_nodes_as_given
from synth.domains.graphs.reading import read_drawing, read_whole_graph
from synth.domains.graphs.values import Graphs
from synth.formats.sources import default_name, read_whole
from synth.solving.catalog import Plugin
from synth.solving.result import Result
from synth.systems.explain import explanation


@dataclass(frozen=True)
class Explanation:
    """A program for one graph. `result` is for `run`, `to_python` and `result_to_json`."""

    status: str
    program: str | None
    inputs: list[Any] | None  # on which the program builds the graph, but for the exceptions
    extra_edges: list[tuple[Any, Any]]  # in the graph, and not built
    missing_edges: list[tuple[Any, Any]]
    result: Result = field(repr=False)
    _plugins: list[Plugin] = field(repr=False)

    def build(self, *inputs: Any) -> Any:
        """The program's networkx graph on other inputs or, with none, on its own."""
        if self.inputs is None:
            raise SynthError(f"there is no program to build with; the status is {self.status}")
        given = [each.tolist() if isinstance(each, np.ndarray) else each for each in inputs or self.inputs]
        return to_networkx(run(self.result, *given, plugins=self._plugins))


def explain(
    graph: Any, *, grammar: Path | None = None, plugins: Iterable[Plugin] = (), timeout: float | None = 50
) -> Explanation:
    """Find a short program for a networkx graph, an adjacency matrix, a graph's text or a file."""
    arguments.check_timeout(timeout)
    own_plugins = arguments.as_list("plugins", plugins, "a list of domains and paths")
    choice = arguments.grammar_choice(own_plugins, grammar)
    with arguments.errors_without_flags():
        name, drawing = _read(graph)
        chosen = choice.or_latest(Graphs.grammar)
        result, inputs, extra, missing = explanation.explain(name, drawing, chosen, timeout, lambda _: True)
    arguments.warn(result.warnings)
    extra_edges, missing_edges = ([(start, end) for start, end in edges or ()] for edges in (extra, missing))
    inputs = with_nodes_as_given(inputs)
    return Explanation(result.status, result.program, inputs, extra_edges, missing_edges, result, own_plugins)


def _read(graph: Any) -> tuple[str, Drawing]:
    is_drawn = (
        isinstance(graph, str) and ("--" in graph or "->" in graph) and not Reader(None).is_a_file(graph)
    )
    if arguments.is_path(graph):
        source = "the graph" if is_drawn else arguments.path_text("graph", graph)
        with located(Place(source)):
            drawing = read_whole_graph(graph if is_drawn else read_whole(source), pathlib.Path(source))
        return "graph" if is_drawn else default_name(source), drawing
    if isinstance(graph, Mapping) or arguments.is_network(graph):
        return "graph", read_drawing(Reader(None), arguments.written(graph))
    return "graph", _from_adjacency(graph.toarray() if hasattr(graph, "toarray") else graph)


def _from_adjacency(given: Any) -> Drawing:
    """Its nodes are numbered from 0, and it is undirected if it is symmetric."""
    wanted = "`graph` is a networkx graph, a square matrix of numbers, a graph's text or a path"
    try:
        matrix = np.asarray(given, float)
    except (TypeError, ValueError):
        raise SynthError(f"{wanted}, and this {type(given).__name__} is none of them") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise SynthError(f"{wanted}, and this has the shape {matrix.shape}")
    for row, column in np.argwhere(np.isnan(matrix))[:1]:
        raise SynthError(f"row {row} of the matrix has NaN in column {column}")
    linked, nodes = matrix != 0, [Node(name_of(number)) for number in range(len(matrix))]
    is_directed = bool((linked != linked.T).any())
    pairs = np.argwhere(linked if is_directed else np.triu(linked))
    return Drawing.of(nodes, ((nodes[start], nodes[end]) for start, end in pairs), is_directed)
