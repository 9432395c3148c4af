"""Values as JSON."""

import re
from collections.abc import Sequence
from typing import Any

from synth.base.task import Value
from synth.domains.graphs.drawing import Drawing, as_given, draw
from synth.domains.graphs.graph import Graph


def is_named(value: Value, names: Sequence[str]) -> bool:
    """A program can make an observed node that no input has, by flipping a latent one."""
    if isinstance(value, Graph):
        return not value.observed & 1 and value.observed.bit_length() <= len(names) + 1
    return not isinstance(value, tuple) or all(is_named(item, names) for item in value)


def to_json(value: Value, names: Sequence[str], directed: bool, is_input: bool = False) -> Any:
    if type(value) is tuple and set(map(type, value)) in ({int}, {str}):
        return list(value)
    if not isinstance(value, Graph):
        return (
            [to_json(item, names, directed, is_input) for item in value]
            if isinstance(value, tuple)
            else value
        )
    drawing = draw(value, names, directed)
    is_one_name = len(drawing.nodes) == 1 and value.observed and re.fullmatch(r"\w+", drawing.nodes[0].name)
    return drawing.nodes[0].name if is_input and is_one_name else in_long_form(drawing)


def in_long_form(drawing: Drawing) -> dict[str, Any]:
    return {
        "nodes": [node.name for node in drawing.nodes if not node.latent],
        "latent": [node.name for node in drawing.nodes if node.latent],
        "edges": [[start.name, end.name] for start, end in drawing.edges],
    } | ({"directed": True} if drawing.directed else {})


def with_nodes_as_given(data: Any) -> Any:
    """JSON in which a node that came as a number or a tuple is that again."""
    if isinstance(data, dict):
        return {key: with_nodes_as_given(item) for key, item in data.items()}
    return list(map(with_nodes_as_given, data)) if isinstance(data, list) else as_given(data)
