"""Reading DOT and dagitty."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count, pairwise, product
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token, Tree, UnexpectedInput

from synth.formats.graphs.marks import is_latent
from synth.language.drawing import Drawing, Node
from synth.language.errors import Place, SynthError, located
from synth.language.written import MAX_DEPTH, TOO_DEEP

DAGITTY_KINDS = ("dag", "pdag", "mag", "pag")
DAGITTY_LATENT = {"latent", "unobserved", "l", "u"}
LINKS = {"none": "--", "forward": "->", "back": "<-"}  # by an edge's `dir`
MOST_EDGES = 2_000_000

Attributes = Mapping[str, str]
Defaults = Mapping[str, Attributes]  # for `node` and for `edge`


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_name("dot.lark").read_text(encoding="utf-8"), parser="lalr")


def read_dot(text: str, source: str, is_dagitty: bool = False) -> Drawing:
    try:
        kind, *_, body = cast(Any, _parser().parse(text)).children
    except UnexpectedInput as error:
        found = text[error.pos_in_stream or 0 :].split("\n")[0][:30]
        is_cut = getattr(getattr(error, "token", None), "type", None) == "$END"
        cause = "it ends too early" if is_cut else f"unexpected `{found}`"
        hint = "a file holds one graph, such as `graph { a -- b }`, and an odd name goes in double quotes"
        raise SynthError(f"{cause}; {hint}", Place(source, max(error.line, 1))) from None
    bare = [part for name in body.find_data("name") for part in name.children if part.type == "BARE"]
    for one, next_ in pairwise(sorted(bare, key=lambda token: token.start_pos)):
        if one.end_pos == next_.start_pos:
            raise SynthError(f"put the name `{one}{next_}` in double quotes", Place(source, one.line))
    reading = _Reading(str(kind).lower(), is_dagitty, source)
    with located(Place(source)):
        reading.body(body, {"node": {}, "edge": {}}, 0)
        return reading.drawing()


class _Reading:
    def __init__(self, kind: str, is_dagitty: bool, source: str) -> None:
        self.kind, self.is_dagitty, self.source = kind, is_dagitty or kind in DAGITTY_KINDS, source
        self.nodes: dict[str, dict[str, str]] = {}
        self.edges: list[tuple[str, str]] = []
        self.confounded: list[tuple[str, str]] = []
        self.directed: bool | None = None

    def body(self, body: Any, defaults: Defaults, depth: int) -> list[str]:
        """Take in its statements, and give the nodes that they mention."""
        if depth > MAX_DEPTH:
            raise SynthError(TOO_DEEP)
        mentioned: list[str] = []
        for statement in body.children:
            if statement.data == "defaults":
                what, given = statement.children[0].lower(), _attributes(statement.children[1])
                defaults = {**defaults, what: {**defaults.get(what, {}), **given}}
            elif statement.data == "path":
                mentioned += self._path(statement.children, defaults, depth)
        return list(dict.fromkeys(mentioned))

    def _path(self, parts: list[Any], defaults: Defaults, depth: int) -> Iterator[str]:
        given, links = _attributes(parts[-1]), parts[1:-1:2]
        ends = [self._end(end, defaults, depth) for end in parts[:-1:2]]
        for link, starts, stops in zip(links, ends, ends[1:], strict=False):
            with located(Place(self.source, link.line)):
                if self.is_dagitty and any(e.data == "nodes" and e.children[1:] for e in parts[:-1:2]):
                    raise SynthError(
                        "a comma in an edge is unclear; write `a -> {b c}`, or end edges with `;`"
                    )
                if len(self.edges) + len(self.confounded) + len(starts) * len(stops) > MOST_EDGES:
                    raise SynthError(f"this graph has more than {MOST_EDGES:,} edges")
                self._link(link, list(product(starts, stops)), {**defaults["edge"], **given})
        for name in ends[0] if not links else ():
            self.nodes[name].update(given)
        for end in ends:
            yield from end

    def _end(self, end: Any, defaults: Defaults, depth: int) -> list[str]:
        if end.data == "subgraph":
            return self.body(end.children[-1], defaults, depth + 1)
        names = [_text(node.children[0]) for node in end.children]  # the rest is a port
        for name in names:
            self.nodes.setdefault(name, dict(defaults["node"]))
        return names

    def _link(self, link: str, pairs: list[tuple[str, str]], attributes: Attributes) -> None:
        if "invis" in attributes.get("style", ""):
            return  # such an edge only steers the layout
        if way := attributes.get("dir"):
            link = LINKS.get(way, "<->")
        if link == "<->" and self.kind != "dag":
            raise SynthError("an edge with two heads is read only in a dagitty `dag`, as a latent cause")
        if self.directed not in (None, link != "--"):
            raise SynthError("a graph has directed edges or undirected ones, not both")
        self.directed = link != "--"
        (self.confounded if link == "<->" else self.edges).extend(
            (stop, start) if link == "<-" else (start, stop) for start, stop in pairs
        )

    def drawing(self) -> Drawing:
        nodes = {name: Node(name, self._is_latent(name)) for name in self.nodes}
        edges = [(nodes[start], nodes[stop]) for start, stop in self.edges]
        free = (name for number in count(1) if (name := f"_{number}") not in self.nodes)
        for pair in dict.fromkeys(tuple(sorted(pair)) for pair in self.confounded):
            cause = nodes.setdefault(name := next(free), Node(name, latent=True))
            edges += [(cause, nodes[end]) for end in pair]
        directed = self.directed if edges else self.kind in ("digraph", "dag") or None
        return Drawing.of(nodes.values(), edges, directed)

    def _is_latent(self, name: str) -> bool:
        given = self.nodes[name]
        if not self.is_dagitty:
            return is_latent(name, given)
        return any(is_latent(name, {"latent": given[key]}) for key in given if key.lower() in DAGITTY_LATENT)


def _attributes(tree: Any) -> dict[str, str]:
    pairs = [attribute.children for attribute in tree.children] if tree else []
    return {_text(key): _text(value[0]) if value else "true" for key, *value in pairs}


def _text(name: Tree[Token]) -> str:
    """With the escapes that Graphviz reads in a label."""
    text = "".join(str(part)[1:-1] if str(part).startswith('"') else str(part) for part in name.children)
    return re.sub(r'\\(["\\n\n])', lambda found: {"n": "\n", "\n": ""}.get(found[1], found[1]), text)
