"""Writing Graphviz's DOT, where observed nodes are shaded and latent ones hollow, and dagitty's dialect."""

from synth.language.drawing import Drawing


def to_dot(drawing: Drawing) -> str:
    kind, link = ("digraph", "->") if drawing.directed else ("graph", "--")
    lines = [f"  {_quoted(node.name)} [{_style(node.name, node.latent)}];" for node in drawing.nodes]
    lines += [f"  {_quoted(start.name)} {link} {_quoted(end.name)};" for start, end in drawing.edges]
    return "\n".join([f"{kind} {{", *lines, "}"])


def to_dagitty(drawing: Drawing) -> str:
    kind, link = ("dag", "->") if drawing.directed else ("graph", "--")
    lines = [_quoted(node.name) + " [latent]" * node.latent for node in drawing.nodes]
    lines += [f"{_quoted(start.name)} {link} {_quoted(end.name)}" for start, end in drawing.edges]
    return "\n".join([f"{kind} {{", *lines, "}"])


def _style(name: str, latent: bool) -> str:
    if latent:
        return 'label="", shape=circle, latent=true'
    # Graphviz reads `&amp;` and its kin in a label, even a quoted one.
    label = f", label={_quoted(name.replace('&', '&amp;'))}" if "&" in name else ""
    return f"style=filled, fillcolor=lightgrey{label}" + ", latent=false" * name.startswith("_")


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
