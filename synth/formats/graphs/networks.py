"""networkx's graphs, and GraphML through them. It is slow to import, so only this file does."""

import re
import warnings
from collections import Counter
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx

from synth.formats.graphs.marks import is_latent
from synth.language.drawing import Drawing, Node
from synth.language.errors import Place, SynthError, located


def to_network(drawing: Drawing) -> Any:
    network = networkx.DiGraph() if drawing.directed else networkx.Graph()
    network.add_nodes_from((node.name, {"latent": node.latent}) for node in drawing.nodes)
    network.add_edges_from((start.name, end.name) for start, end in drawing.edges)
    return network


def from_network(network: Any) -> Drawing:
    if not isinstance(network, networkx.Graph):
        raise SynthError(f"expected a networkx graph, and found a {type(network).__name__}")
    usual = network.graph.get("node_default", {})
    nodes = {key: Node(str(key), is_latent(str(key), usual | own)) for key, own in network.nodes(data=True)}
    if twice := [name for name, times in Counter(map(str, nodes)).items() if times > 1]:
        raise SynthError(f"two nodes are both written `{twice[0]}`; rename one")
    edges = [(nodes[start], nodes[end]) for start, end in network.edges()]
    return Drawing.of(nodes.values(), edges, network.is_directed() or (False if edges else None))


def to_graphml(drawing: Drawing) -> str:
    for node in drawing.nodes:
        if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", node.name):
            raise SynthError(f"the name {node} has a control character, which XML cannot hold")
    return "\n".join(networkx.generate_graphml(to_network(drawing)))


def read_graphml(text: str, source: str) -> Drawing:
    with located(Place(source)):
        if "<!DOCTYPE" in text and "<!ENTITY" in text:
            raise SynthError("XML entities are not read; write the names out")
        if len(re.findall(r"<graph[\s>]", text)) > 1:
            raise SynthError("this file has several graphs, or groups of nodes; keep one flat graph")
        try:
            with warnings.catch_warnings(action="ignore"):
                network = networkx.parse_graphml(text.lstrip())
        except ParseError as error:
            raise SynthError(f"bad XML: {error}") from None
        except (networkx.NetworkXError, KeyError, ValueError, TypeError, AttributeError) as error:
            raise SynthError(f"bad GraphML: {error}") from None
        return from_network(network)
