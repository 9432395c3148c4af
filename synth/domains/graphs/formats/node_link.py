"""networkx's node-link JSON."""

import json

from synth.base.errors import SynthError, unknown
from synth.base.written import Written
from synth.domains.graphs.drawing import Drawing, Node, as_given
from synth.domains.graphs.formats.marks import is_latent
from synth.domains.graphs.formats.names import written_name

KEYS = ("directed", "multigraph", "graph", "nodes", "edges", "links")


def to_node_link(drawing: Drawing) -> str:
    """networkx looks for the edges under `links` before version 3.6, and under `edges` from then on."""
    nodes = [{"id": as_given(node.name), "latent": node.latent} for node in drawing.nodes]
    edges = [{"source": as_given(start.name), "target": as_given(end.name)} for start, end in drawing.edges]
    kind = {"directed": bool(drawing.directed), "multigraph": False, "graph": {}}
    return json.dumps(kind | {"nodes": nodes, "edges": edges, "links": edges})


def is_node_link(fields: dict[str, Written]) -> bool:
    nodes = fields.get("nodes", Written(None)).value
    has_records = isinstance(nodes, list) and any(isinstance(node.value, dict) for node in nodes)
    return has_records or "links" in fields or "multigraph" in fields


def from_node_link(fields: dict[str, Written]) -> Drawing:
    if strangers := [key for key in fields if key not in KEYS]:
        raise SynthError(f"a node-link graph has an {unknown('key', strangers[0], KEYS)}")
    nodes: dict[str, Node] = {}
    for record in _records(fields, "nodes"):
        if (name := _name(record, "id")) in nodes:
            raise SynthError(f"two nodes have the id `{name}`")
        nodes[name] = Node(name, is_latent(name, {key: item.value for key, item in record.items()}))
    edges = _edges(fields, "links" if "links" in fields else "edges", nodes)
    if "links" in fields and "edges" in fields and set(edges) != set(_edges(fields, "edges", nodes)):
        raise SynthError("`edges` and `links` list different edges; delete the one that is out of date")
    directed = fields.get("directed", Written(False)).value
    if not isinstance(directed, bool):
        raise SynthError("`directed` is true or false")
    return Drawing.of(nodes.values(), edges, directed or (False if edges else None))


def _edges(fields: dict[str, Written], key: str, nodes: dict[str, Node]) -> list[tuple[Node, Node]]:
    edges = []
    for record in _records(fields, key):
        start, end = _name(record, "source"), _name(record, "target")
        if strangers := [name for name in (start, end) if name not in nodes]:
            raise SynthError(f"an edge has an {unknown('node', strangers[0], nodes)}")
        edges.append((nodes[start], nodes[end]))
    return edges


def _records(fields: dict[str, Written], key: str) -> list[dict[str, Written]]:
    items = fields.get(key, Written(None)).value
    if not isinstance(items, list) or not all(isinstance(item.value, dict) for item in items):
        raise SynthError(f"a node-link graph has a list of objects under `{key}`")
    return [item.value for item in items]


def _name(record: dict[str, Written], key: str) -> str:
    if (name := written_name(record.get(key, Written(None)))) is None:
        raise SynthError(
            f"in a node-link graph each `{key}` is text, a number or a list, and one is missing or is not"
        )
    return name
