"""`synth.discover`."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from synth.api import arguments
from synth.api.arguments import Path
from synth.base.errors import SynthError, unknown
from synth.domains.graphs.drawing import as_given, draw, name_nodes
from synth.domains.graphs.formats.names import name_of, with_nodes_as_given
from synth.domains.graphs.formats.networks import to_users_network
from synth.domains.graphs.values import Graphs
from synth.solving.catalog import Plugin
from synth.systems.discover import data_arrays, discovery
from synth.systems.discover.measurements import USUAL_HELD_OUT
from synth.systems.discover.preparing import constraints_for, table_from
from synth.systems.discover.ranking import Finding
from synth.systems.discover.search import Plan


class Structure(NamedTuple):
    name: str
    program: str | None  # None for a baseline
    input: Any  # the columns, as the program takes them
    graph: Any  # networkx's. A node has the attribute `latent`, and an edge `weight`
    score: float  # in bits, and lower is better
    held_out_log_likelihood: float | None


class Discovery(NamedTuple):
    structures: list[Structure]  # the best first
    verdict: str  # motif, baseline or unclear
    message: str
    notes: list[str]  # on what was left out of the data, or changed


def discover(
    data: Any,
    names: Iterable[Hashable] | None = None,
    *,
    samples: int | None = None,
    categorical: Iterable[Hashable] = (),
    as_is: bool = False,
    require: Iterable[tuple[Hashable, Hashable]] = (),
    forbid: Iterable[tuple[Hashable, Hashable]] = (),
    keep_order: bool = False,
    grammar: Path | None = None,
    plugins: Iterable[Plugin] = (),
    top: int = 5,
    held_out: float = USUAL_HELD_OUT,
    timeout: float | None = 300,
    seed: int = 0,
) -> Discovery:
    """Find the structure of an array of samples by variables, a data frame, or a mapping of names to columns.

    With `samples`, the data is a similarity or covariance matrix that is worth so many.
    """
    arguments.check_whole(1, 12, top=top)
    arguments.check_whole(0, seed=seed)
    arguments.check_number(0, 0.5, held_out=held_out)
    arguments.check_timeout(timeout)
    choice, columns = arguments.grammar_choice(plugins, grammar), data_arrays.columns_of(data, names)
    kinds = [
        _column(name, columns) for name in arguments.as_list("categorical", categorical, "a list of columns")
    ]
    required, forbidden = _pairs("require", require, columns), _pairs("forbid", forbid, columns)
    with arguments.errors_without_flags():
        if samples is None:
            read = data_arrays.samples_in(columns, kinds)
            kept = [name for pair in (*required, *forbidden) for name in pair]
            table = table_from(read, None if as_is else kept, None)
        else:
            arguments.check_whole(2, samples=samples)
            if kinds:
                raise SynthError("`categorical` is for a table of samples, and `samples` is for a matrix")
            read, table = data_arrays.similarities_in(columns), None
        limits = constraints_for((table or read).names, required, forbidden)
        chosen = choice.or_latest(Graphs.grammar)
        plan = Plan(chosen, keep_order, held_out, timeout or None, seed, lambda _: True, limits)
        if table is None:
            found = discovery.from_covariance(read.names, read.rows, samples or 0, plan)
        else:
            found = discovery.from_table(table, plan)
    notes = [
        re.sub(r"\bline (?=\d)", "row ", arguments.without_flags(n)) for n in (*read.notes, *found.notes)
    ]
    verdict, message = found.verdict()
    structures = [_structure(finding, found.names) for finding in found.shown(top)]
    return Discovery(structures, verdict, arguments.without_flags(message), notes)


def _column(name: object, columns: Mapping[str, object]) -> str:
    if (text := name_of(name)) not in columns:
        raise SynthError(unknown("column", text, columns))
    return text


def _pairs(what: str, given: Any, columns: Mapping[str, object]) -> list[tuple[str, str]]:
    pairs = arguments.as_list(what, given, "a list of pairs of columns")
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise SynthError(f"`{what}` is a list of pairs of columns, such as [('a', 'b')]")
    return [(_column(first, columns), _column(second, columns)) for first, second in pairs]


def _structure(finding: Finding, names: Sequence[str]) -> Structure:
    graph, nodes = to_users_network(draw(finding.graph, names, False)), name_nodes(finding.graph, names)
    for edge, weight in finding.weights.items():
        graph.edges[tuple(as_given(nodes[end].name) for end in edge)]["weight"] = weight
    given = with_nodes_as_given(finding.input)
    return Structure(finding.name, finding.program, given, graph, float(finding.score), finding.held_out)
