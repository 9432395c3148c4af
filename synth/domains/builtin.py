"""The built-in domains, put together for one task."""

from collections.abc import Mapping
from functools import cache

from synth.base import types
from synth.base.task import Value
from synth.base.types import Type
from synth.domains.constants import suggested_constants
from synth.domains.graphs import operators as graph_operators
from synth.domains.graphs.graph import Graph
from synth.domains.graphs.judge import GraphJudge
from synth.domains.lists import operators as list_operators
from synth.domains.numbers import operators as number_operators
from synth.domains.rules import RULES
from synth.domains.smtlib import operators as smtlib
from synth.domains.strings import operators as string_operators
from synth.kernel.steps import MAX_INTEGER_BITS, MAX_LENGTH
from synth.language.grammar import Entry, Grammar
from synth.search.theory import Theory

MAX_NODE_NUMBERS = 64


@cache
def primitives() -> Mapping[str, Entry]:
    domains = (graph_operators, list_operators, number_operators, string_operators, smtlib)
    return {entry.name: entry for domain in domains for entry in domain.primitives()}


@cache
def twins(directed: bool) -> Mapping[str, object] | None:
    """None if synth was installed without a C compiler."""
    try:
        from synth.domains.graphs import packed as graphs
        from synth.domains.lists import packed as lists
        from synth.domains.numbers import packed as numbers
        from synth.domains.strings import packed as strings
    except ImportError:
        return None
    return graphs.twins(directed) | lists.twins() | numbers.twins() | strings.twins()


def theory_for(grammar: Grammar, type_: Type, directed: bool, compiled: bool = True) -> Theory:
    def codecs() -> dict[Type, object]:
        from synth.domains.graphs.packed import GraphCodec
        from synth.domains.strings.packed import class_codec

        return {types.GRAPH: GraphCodec(directed), string_operators.CLASS: class_codec()}

    # A plug-in's primitive may take edges away, and then no graph can be called useless.
    prunes = not grammar.has_plugins and types.signature(type_)[1] == types.GRAPH
    compiled = compiled and not any(map(_may_keep_a_function, grammar.entries.values()))
    return Theory(
        directed,
        {types.GRAPH: GraphJudge(directed)},
        bulk,
        twins(directed) if compiled else None,
        codecs,
        prunes,
        primitives(),
        RULES,
        suggested_constants,
    )


def _may_keep_a_function(entry: Entry) -> bool:
    """A plug-in's own value can hold a function argument, which in the kernel does not outlive the call."""
    parameters, result = types.signature(entry.type)
    leaves = [
        part for part in types.parts(result) if isinstance(part, types.Constructed) and not part.arguments
    ]
    return any(map(types.is_function, parameters)) and any(
        part not in (*types.BUILT_IN, string_operators.CLASS) for part in leaves
    )


def bulk(value: Value) -> float:
    """A value's size as a share of what the packed form can hold."""
    if isinstance(value, Graph):
        return (value.observed | value.latent).bit_length() / MAX_NODE_NUMBERS
    if type(value) is tuple:
        parts = (min(value), max(value)) if len(value) > 2 and set(map(type, value)) == {int} else value
        return max([len(value) / MAX_LENGTH, *map(bulk, parts)])
    if isinstance(value, str):
        return len(value) / MAX_LENGTH
    return value.bit_length() / MAX_INTEGER_BITS if isinstance(value, int) else 0.0
