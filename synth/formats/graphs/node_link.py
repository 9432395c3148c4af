"""networkx's node-link JSON."""

import json

from synth.formats.graphs.marks import is_latent
from synth.language.drawing import Drawing, Node
from synth.language.errors import SynthError, unknown
from synth.language.written import Written

KEYS = ("directed", "multigraph", "graph", "nodes", "edges", "links")


def to_node_link(drawing: Drawing) -> str:
    nodes = [{"id": node.name, "latent": node.latent} for node in drawing.nodes]
    edges = [{"source": start.name, "target": end.name} for start, end in drawing.edges]
    kind = {"directed": bool(drawing.directed), "multigraph": False, "graph": {}}
    return json.dumps(kind | {"nodes": nodes, "edges": edges})


def is_node_link(fields: dict[str, Written]) -> bool:
    nodes = fields.get("nodes", Written(None)).value
    has_records = isinstance(nodes, list) and any(isinstance(node.value, dict) for node in nodes)
    return has_records or "links" in fields or "multigraph" in fields


def from_node_link(fields: dict[str, Written]) -> Drawing:
    """Its edges are under `edges` or, before networkx 3.6, `links`."""
    if strangers := [key for key in fields if key not in KEYS]:
        raise SynthError(f"a node-link graph has an {unknown('key', strangers[0], KEYS)}")
    nodes: dict[str, Node] = {}
    for record in _records(fields, "nodes"):
        if (name := _name(record, "id")) in nodes:
            raise SynthError(f"two nodes have the id `{name}`")
        nodes[name] = Node(name, is_latent(name, {key: item.value for key, item in record.items()}))
    edges = []
    for record in _records(fields, "links" if "links" in fields else "edges"):
        start, end = (_name(record, key) for key in ("source", "target"))
        if strangers := [name for name in (start, end) if name not in nodes]:
            raise SynthError(f"an edge has an {unknown('node', strangers[0], nodes)}")
        edges.append((nodes[start], nodes[end]))
    directed = fields.get("directed", Written(False)).value
    if not isinstance(directed, bool):
        raise SynthError("`directed` is true or false")
    return Drawing.of(nodes.values(), edges, directed or (False if edges else None))


def _records(fields: dict[str, Written], key: str) -> list[dict[str, Written]]:
    items = fields.get(key, Written(None)).value
    if not isinstance(items, list) or not all(isinstance(item.value, dict) for item in items):
        raise SynthError(f"a node-link graph has a list of objects under `{key}`")
    return [item.value for item in items]


def _name(record: dict[str, Written], key: str) -> str:
    if (name := record.get(key, Written(None)).text) is None:
        raise SynthError(
            f"in a node-link graph each `{key}` is text or a number, and one is missing or is not"
        )
    return name
