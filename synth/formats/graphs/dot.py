"""Writing Graphviz's DOT, where observed nodes are shaded and latent ones hollow, and dagitty's dialect."""

import re

from synth.language.drawing import Drawing, Node
from synth.language.errors import SynthError


def to_dot(drawing: Drawing) -> str:
    kind, link = ("digraph", "->") if drawing.directed else ("graph", "--")
    ids = {node: _dot_id(node) for node in drawing.nodes}
    lines = [f"  {ids[node]} [{_style(node.name, node.latent)}];" for node in drawing.nodes]
    lines += [f"  {ids[start]} {link} {ids[end]};" for start, end in drawing.edges]
    return "\n".join([f"{kind} {{", *lines, "}"])


def to_dagitty(drawing: Drawing) -> str:
    for node in drawing.nodes:
        if re.search(r"[\x00-\x1f\x7f]|\\\Z", node.name):
            raise SynthError(
                f"dagitty cannot hold the name {node}: it has a control character or ends in `\\`"
            )
    kind, link = ("dag", "->") if drawing.directed else ("graph", "--")
    lines = [_quoted(node.name) + " [latent]" * node.latent for node in drawing.nodes]
    lines += [f"{_quoted(start.name)} {link} {_quoted(end.name)}" for start, end in drawing.edges]
    return "\n".join([f"{kind} {{", *lines, "}"])


def _dot_id(node: Node) -> str:
    """Quotes cannot hold a backslash that would escape what follows it, but angle brackets can."""
    if not re.search(r'\\("|\n|\Z)', node.name.replace("\\\\", "")):
        return _quoted(node.name)
    if re.search("^-|[<>]", node.name):
        raise SynthError(f"DOT cannot hold the name {node}, because of its backslash")
    return f"<{node.name}>"


def _style(name: str, latent: bool) -> str:
    if latent:
        return 'label="", shape=circle, latent=true'
    # In a label Graphviz reads `\n`, `&amp;` and their kin, and the name is the label unless one is given.
    shown = name.replace("\\", "\\\\").replace("&", "&amp;")
    label = f", label={_quoted(shown)}" if shown != name else ""
    return f"style=filled, fillcolor=lightgrey{label}" + ", latent=false" * name.startswith("_")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
