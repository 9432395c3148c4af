"""Values to and from the form that tasks, arguments and results write them in."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from synth.base import types
from synth.base.errors import Place, SynthError, located, other_format, some_of, unknown
from synth.base.task import Value, found_in
from synth.base.types import Type
from synth.base.written import MAX_DIGITS, Written
from synth.domains.graphs.drawing import Drawing, Node
from synth.domains.graphs.formats.files import READABLE, names_a_graph_file, read_graph_file
from synth.domains.graphs.formats.names import written_name
from synth.domains.graphs.formats.node_link import from_node_link, is_node_link
from synth.language.syntax import parse_graph

GRAPH_KEYS = ("nodes", "latent", "edges", "directed")
NOTATION = re.compile(r"""--|->|^\s*["']""")  # text with none of this can be a plain name


def describe(written: Written) -> str:
    if written.text is not None:
        return f"`{written.text[:40]}`"
    kinds = {list: "a list", dict: "a mapping", Drawing: "a graph"}
    return kinds.get(type(written.value), "nothing")


class Reader:
    """Reads the values of one source, and places errors in it."""

    def __init__(self, source: str | None) -> None:
        self.source = source

    def check_format(self, fields: Mapping[str, Written], kind: str, ours: int) -> None:
        """A file that people write may leave its format out."""
        if (found := fields.get("format")) is not None and found.text != str(ours):
            raise self.error(other_format(kind, describe(found), ours), found)

    def place(self, written: Written) -> Place | None:
        return None if self.source is None else Place(self.source, written.line)

    def error(self, cause: str, written: Written) -> SynthError:
        return SynthError(cause, self.place(written))

    def fields(self, written: Written, what: str, keys: Collection[str]) -> dict[str, Written]:
        if not isinstance(written.value, dict):
            raise self.error(f"expected {what}, and found {describe(written)}", written)
        for key, value in written.value.items():
            if key not in keys:
                raise self.error(unknown("key", key, keys), value)
        return written.value

    def items(self, written: Written, what: str) -> list[Written]:
        if not isinstance(written.value, list):
            raise self.error(f"expected {what}, and found {describe(written)}", written)
        return written.value

    def text(self, written: Written, what: str = "text") -> str:
        if written.text is None:
            raise self.error(f"expected {what}, and found {describe(written)}", written)
        return written.text

    def value(self, written: Written, type_: Type, is_input: bool, in_list: bool = False) -> Value:
        """A value whose graphs are still Drawings."""
        if type(written.value) is int and type_ == types.INT:
            return written.value
        if (element := types.element_of(type_)) is not None:
            items = written.value if type(written.value) is list else self.items(written, f"a {type_}")
            return tuple([self.value(item, element, is_input, True) for item in items])
        if type_ == types.GRAPH:
            return self.drawing(written, is_input, in_list)
        if type_ == types.STR:
            return self.text(written)
        if type_ == types.BOOL:
            if self.text(written, "true or false").lower() not in ("true", "false"):
                raise self.error(f"expected true or false, and found {describe(written)}", written)
            return self.text(written).lower() == "true"
        if not re.fullmatch(rf"[-+]?[0-9]{{1,{MAX_DIGITS}}}", self.text(written, "an integer")):
            raise self.error(f"expected an integer, and found {describe(written)}", written)
        return int(self.text(written))

    def drawing(self, written: Written, is_input: bool = False, in_list: bool = False) -> Drawing:
        if isinstance(written.value, Drawing):
            return written.value
        if (path := self.graph_file(written, is_input and in_list)) is not None:
            return self._from_file(path, written)
        if isinstance(written.value, dict):
            with located(self.place(written)):
                return (
                    from_node_link(written.value) if is_node_link(written.value) else self._long_form(written)
                )
        text = self.text(written, "a graph, such as `a -- b; b -- c`")
        if not (is_input and in_list) and (text == "-" or ("." in text and self.is_a_file(text))):
            raise self.error(f"`{text}` is a file that cannot be read as a graph; {READABLE}", written)
        if is_input and text and not NOTATION.search(text) and (in_list or not re.search("[;,\n]", text)):
            return Drawing((Node(self._node_name(written)),), (), None)
        if is_input and in_list and not text:
            raise self.error("a node's name cannot be empty", written)
        return parse_graph(text, self.place(written))

    def graph_file(self, written: Written, is_a_name: bool = False) -> Path | None:
        """The file that a value names, if it does, from the folder of its source."""
        if isinstance(written.value, dict) and written.value.keys() == {"file"}:
            name = self.text(written.value["file"], "a file's name")
        elif names_a_graph_file(written.text) and not is_a_name:
            name = self.text(written)
        else:
            return None
        return Path(self.source or "").parent / name

    def is_a_file(self, name: str) -> bool:
        return os.path.isfile(Path(self.source or "").parent / name)  # noqa: PTH113 - as below

    def _from_file(self, path: Path, written: Written) -> Drawing:
        if not os.path.isfile(path):  # noqa: PTH113 - pathlib raises if the name is too long
            raise self.error(f"there is no graph file `{path}`", written)
        reader, content = Reader(str(path)), read_graph_file(path)
        if not isinstance(content.value, dict | Drawing) or reader.graph_file(content):
            raise reader.error("expected a graph, with `nodes` and `edges`", content)
        return reader.drawing(content)

    def _node_name(self, written: Written) -> str:
        return written_name(written) or self.text(written, "a node's name")

    def _long_form(self, written: Written) -> Drawing:
        if any(NOTATION.search(key) for key in written.value):
            raise SynthError("in YAML, write a graph without the braces")
        fields = self.fields(written, "a graph", GRAPH_KEYS)
        listed = {
            key: self.items(fields[key], f"a list of {key}") if key in fields else []
            for key in GRAPH_KEYS[:3]
        }
        nodes = {name: Node(name) for name in map(self._node_name, listed["nodes"])}
        for item in listed["latent"]:
            name = self._node_name(item)
            if not nodes.setdefault(name, Node(name, latent=True)).latent:
                raise self.error(
                    f"`{name}` is under both `nodes` and `latent`; `nodes` lists the observed ones", item
                )
        edges = []
        for item in listed["edges"]:
            ends = [self._node_name(end) for end in self.items(item, "an edge, such as [a, b]")]
            if len(ends) != 2:
                raise self.error(f"an edge has two ends, and this one has {len(ends)}", item)
            for end, as_written in zip(ends, item.value, strict=True):
                # `[a, [b, c]]` may be meant as two edges, so a tuple has to be listed.
                if end not in nodes and ("nodes" in fields or isinstance(as_written.value, list)):
                    raise self.error(
                        f"{unknown('node', end, nodes)} (list it under `nodes` or `latent`)", item
                    )
                nodes.setdefault(end, Node(end))
            edges.append((nodes[ends[0]], nodes[ends[1]]))
        directed = self.value(fields["directed"], types.BOOL, False) if "directed" in fields else None
        return Drawing.of(nodes.values(), edges, directed if edges or directed else None)


def node_numbers(inputs: tuple[Value, ...]) -> dict[str, int]:
    """Observed nodes are numbered from 1, in order of first appearance."""
    names = (node.name for drawing in found_in(inputs, Drawing) for node in drawing.nodes if not node.latent)
    return {name: number for number, name in enumerate(dict.fromkeys(names), start=1)}


def numbered(value: Value, numbers: dict[str, int], directed: bool) -> Value:
    if not isinstance(value, Drawing):
        return (
            tuple(numbered(item, numbers, directed) for item in value) if isinstance(value, tuple) else value
        )
    if value.directed not in (None, directed):
        has, others = ("`->`", "are undirected") if value.directed else ("`--`", "are directed")
        raise SynthError(f"this graph has {has} edges, but the task's graphs {others}")
    for node in value.nodes:
        if not node.latent and node.name not in numbers:
            raise SynthError(
                f"the node `{node}` is not in the input, which has {_nodes_named(numbers)}; "
                "mend its name or, if it is latent, "
                "start it with `_` (in the long form, list it under `latent`; in a file, say `latent=true`)"
            )
        if node.latent and node.name in numbers and node.name.startswith("_"):
            raise SynthError(
                f"`{node.name}` is both an input's name and a latent node; quote it where it is observed"
            )
    return value.numbered(numbers, directed)


def _nodes_named(names: Collection[str]) -> str:
    return some_of([f"`{name}`" for name in names], 6) or "no nodes"
