"""Writing Graphviz's DOT, where observed nodes are shaded and latent ones hollow, and dagitty's dialect."""

import re
from urllib.parse import quote

from synth.base.errors import SynthError
from synth.domains.graphs.drawing import Drawing

TRUE_NAME = "synth_name"  # the attribute for a name that cannot be an id, which it holds percent-encoded


def to_dot(drawing: Drawing) -> str:
    kind, link = ("digraph", "->") if drawing.directed else ("graph", "--")
    taken = {node.name for node in drawing.nodes}
    ids = {node: _dot_id(node.name, taken) for node in drawing.nodes}
    lines = []
    for node, id_ in ids.items():
        own = f', {TRUE_NAME}="{quote(node.name)}"' if id_ != node.name else ""
        lines.append(f"  {_quoted(id_)} [{_style(node.name, node.latent)}{own}];")
    lines += [f"  {_quoted(ids[start])} {link} {_quoted(ids[end])};" for start, end in drawing.edges]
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


def _dot_id(name: str, taken: set[str]) -> str:
    """Quotes cannot hold a backslash that would escape what follows it, so such a name gets another id."""
    if re.search(r'\\("|\n|\Z)', name.replace("\\\\", "")):
        name = name.replace("\\", "\\\\")
        while name in taken:
            name += "_"
        taken.add(name)
    return name


def _style(name: str, latent: bool) -> str:
    if latent:
        return 'label="", shape=circle, latent=true'
    # In a label Graphviz reads `\n`, `&amp;` and their kin, and the name is the label unless one is given.
    shown = name.replace("\\", "\\\\").replace("&", "&amp;")
    label = f", label={_quoted(shown)}" if shown != name else ""
    return f"style=filled, fillcolor=lightgrey{label}" + ", latent=false" * name.startswith("_")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
