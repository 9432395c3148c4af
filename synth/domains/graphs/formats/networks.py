"""networkx's graphs, and writing GraphML through them. It is slow to import, so only this file does."""

import re
from collections import Counter
from typing import Any

import networkx

from synth.base.errors import SynthError
from synth.base.written import MAX_DEPTH, Written
from synth.domains.graphs.drawing import Drawing, Node, as_given
from synth.domains.graphs.formats.marks import is_latent
from synth.domains.graphs.formats.names import name_of


def to_network(drawing: Drawing) -> Any:
    network = networkx.DiGraph() if drawing.directed else networkx.Graph()
    network.add_nodes_from((node.name, {"latent": node.latent}) for node in drawing.nodes)
    network.add_edges_from((start.name, end.name) for start, end in drawing.edges)
    return network


def to_users_network(drawing: Drawing) -> Any:
    """With numbers and tuples for the nodes that came as such."""
    return networkx.relabel_nodes(to_network(drawing), as_given)


def with_drawings(value: Any, depth: int = 0) -> Any:
    """Python data, with each networkx graph in it read."""
    if isinstance(value, networkx.Graph):
        return Written(from_network(value))
    if depth > MAX_DEPTH or not isinstance(value, dict | list | tuple):
        return value
    if isinstance(value, dict):
        return {key: with_drawings(item, depth + 1) for key, item in value.items()}
    return [with_drawings(item, depth + 1) for item in value]


def from_network(network: Any) -> Drawing:
    if not isinstance(network, networkx.Graph):
        raise SynthError(f"expected a networkx graph, and found a {type(network).__name__}")
    usual, marked = network.graph.get("node_default", {}), network.nodes(data=True)
    nodes = {key: Node(name_of(key), is_latent(str(key), usual | own)) for key, own in marked}
    if twice := [name for name, times in Counter(map(name_of, nodes)).items() if times > 1]:
        raise SynthError(f"two nodes are both written `{twice[0]}`; rename one")
    edges = [(nodes[start], nodes[end]) for start, end in network.edges()]
    return Drawing.of(nodes.values(), edges, network.is_directed() or (False if edges else None))


def to_graphml(drawing: Drawing) -> str:
    for node in drawing.nodes:
        if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", node.name):
            raise SynthError(f"the name {node} has a control character, which XML cannot hold")
    return "\n".join(networkx.generate_graphml(to_network(drawing)))
