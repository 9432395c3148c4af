"""Names for nodes that are numbers or tuples, as networkx's often are."""

import math
import sys
from collections.abc import Iterator
from numbers import Integral
from typing import Any

from synth.base import types
from synth.base.types import Constructed, Type
from synth.base.written import MAX_DEPTH, Written
from synth.domains.graphs.drawing import Alias, as_given


def name_of(node: object) -> str:
    """Its text in Python, which is also its id in the GraphML that networkx writes."""
    if (given := _plain(node)) is None or isinstance(given, str):
        return str(node)
    name = Alias(given)
    name.given = given
    return name


def written_name(written: Written) -> str | None:
    """JSON has a list for a tuple. A number that is spelled in its own way, as `007` is, stays text."""
    if not isinstance(written.value, list):
        is_number = type(written.value) in (int, float) and str(written.value) == written.text
        return name_of(written.value) if is_number else written.text
    name = name_of(_as_tuple(written))
    return name if isinstance(name, Alias) else None


def with_typed_tuples(value: Any, type_: Type) -> Any:
    """In an argument, a tuple is a node where a graph is expected."""
    if type_ == Constructed("graph") and isinstance(value, tuple):
        return {"nodes": [name_of(value)]}
    if (element := types.element_of(type_)) is not None and isinstance(value, list | tuple):
        return [with_typed_tuples(item, element) for item in value]
    return value


def with_known_tuples(task: dict[str, Any]) -> Any:
    """In a task, a tuple is a node if one of the task's graphs has that node."""
    known = {name_of(node) for node in _nodes_in(task, 0) if isinstance(node, tuple)}

    def marked(value: Any, depth: int) -> Any:
        if depth > MAX_DEPTH or _nodes_of(value) is not None:
            return value
        if isinstance(value, tuple) and name_of(value) in known:
            return {"nodes": [name_of(value)]}
        if isinstance(value, dict):
            return {key: marked(item, depth + 1) for key, item in value.items()}
        return [marked(item, depth + 1) for item in value] if isinstance(value, list | tuple) else value

    return marked(task, 0) if known else task


def with_nodes_as_given(data: Any) -> Any:
    """JSON in which a node that came as a number or a tuple is that again."""
    if isinstance(data, dict):
        return {key: with_nodes_as_given(item) for key, item in data.items()}
    return list(map(with_nodes_as_given, data)) if isinstance(data, list) else as_given(data)


def _nodes_in(value: Any, depth: int) -> Iterator[object]:
    if (nodes := _nodes_of(value)) is not None:
        yield from nodes
    elif isinstance(value, dict | list | tuple) and depth <= MAX_DEPTH:
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, int | str):
                yield from _nodes_in(item, depth + 1)


def _nodes_of(value: Any) -> list[object] | None:
    """Those of a networkx graph, of its node-link data or of the long form. None for anything else."""
    if isinstance(value, dict) and isinstance(nodes := value.get("nodes"), list | tuple):
        return [node.get("id") if isinstance(node, dict) else node for node in nodes]
    networkx = sys.modules.get("networkx")
    return list(value) if networkx and isinstance(value, networkx.Graph) else None


def _as_tuple(written: Written) -> object:
    return tuple(map(_as_tuple, written.value)) if isinstance(written.value, list) else written.value


def _plain(node: object, depth: int = 0) -> object:
    """The node in Python's own types, if JSON can hold it. numpy's numbers have another text."""
    if isinstance(node, tuple) and depth <= MAX_DEPTH:
        parts = tuple(_plain(part, depth + 1) for part in node)
        return None if None in parts else parts
    if isinstance(node, bool):
        return node if depth else None
    if isinstance(node, Integral):
        return int(node)
    if isinstance(node, float):
        return float(node) if math.isfinite(node) else None
    return str(node) if isinstance(node, str) else None
