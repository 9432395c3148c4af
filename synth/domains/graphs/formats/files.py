"""Choosing a graph's format: by name to write it, and by a file's suffix to read it."""

import re
from collections.abc import Callable
from pathlib import Path

from synth.base.errors import Place, SynthError
from synth.base.files import read_text
from synth.base.json_text import read_json
from synth.base.written import Written
from synth.domains.graphs.drawing import Drawing
from synth.domains.graphs.formats.dot import to_dagitty, to_dot
from synth.domains.graphs.formats.node_link import to_node_link

SUFFIXES = (".dot", ".gv", ".dagitty", ".dag", ".graphml", ".json")
FOREIGN_SUFFIXES = (".bif", ".xmlbif", ".uai", ".xdsl", ".dsc", ".net", ".gml", ".gexf", ".edgelist", ".xml")
READABLE = "synth reads DOT (.dot, .gv), dagitty (.dagitty, .dag), GraphML (.graphml) and node-link (.json)"


def _to_graphml(drawing: Drawing) -> str:
    from synth.domains.graphs.formats.networks import to_graphml

    return to_graphml(drawing)


WRITERS: dict[str, Callable[[Drawing], str]] = {
    "dot": to_dot,
    "graphml": _to_graphml,
    "node-link": to_node_link,
    "dagitty": to_dagitty,
}


def names_a_graph_file(text: str | None) -> bool:
    return text is not None and text.lower().endswith(SUFFIXES) and not {"\n", "\0"} & set(text)


def holds_a_graph(path: Path) -> bool:
    """JSON has many other uses."""
    try:
        return bool(re.search('"(nodes|edges)"', read_text(path))) or path.suffix.lower() != ".json"
    except SynthError:
        return False


def read_graph_file(path: Path) -> Written:
    """A Drawing or, from JSON, the mapping that stands for one."""
    suffix, source = path.suffix.lower(), str(path)
    if suffix not in SUFFIXES:
        raise SynthError(f"this cannot be read as a graph; {READABLE}", Place(source))
    text = read_text(path)
    if suffix == ".json":
        return read_json(text, Place(source))
    if suffix == ".graphml":
        from synth.domains.graphs.formats.graphml import read_graphml

        return Written(read_graphml(text, source))
    from synth.domains.graphs.formats.dot_reading import read_dot

    return Written(read_dot(text, source, is_dagitty=suffix in (".dagitty", ".dag")))
