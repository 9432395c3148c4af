"""Reading DOT and dagitty."""

import re
from collections import ChainMap
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cache
from itertools import count, pairwise, product
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

from lark import Lark, Token, UnexpectedInput

from synth.base.errors import Place, SynthError, located, unknown
from synth.base.written import MAX_DEPTH, TOO_DEEP
from synth.domains.graphs.drawing import MOST_EDGES, Drawing, Node
from synth.domains.graphs.formats.dot import TRUE_NAME
from synth.domains.graphs.formats.marks import is_latent

DAGITTY_START = re.compile(r"(\s|//.*|#.*|/\*(?s:.*?)\*/)*+(strict\s+)?(dag|pdag|mag|pag)\b", re.IGNORECASE)
DAGITTY_LATENT = {"latent", "unobserved", "l", "u"}
LINKS = {"none": "--", "forward": "->", "back": "<-", "both": "<->"}  # by an edge's `dir`
ESCAPES = {'\\"': '"', "\\\n": ""}

Attributes = Mapping[str, str]


@cache
def _parser(dialect: str) -> Lark:
    return Lark.open(f"{dialect}.lark", __file__, parser="lalr")


def read_dot(text: str, source: str, is_dagitty: bool = False) -> Drawing:
    is_dagitty = is_dagitty or bool(DAGITTY_START.match(text))
    try:
        *heading, body = cast(Any, _parser("dagitty" if is_dagitty else "dot").parse(text)).children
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
    strict, kind, _ = heading or (None, "dag", None)
    builder = _Builder(kind.lower(), strict is not None, is_dagitty, source)
    with located(Place(source)):
        builder.body(body, _Subgraph(None), 0)
        return builder.drawing()


class _Subgraph:
    """One that is named again has the members and defaults that it had before."""

    def __init__(self, outer: "_Subgraph | None") -> None:
        self.outer = outer
        self.members: dict[str, None] = {}
        self.named: dict[str, _Subgraph] = {}
        self.defaults: dict[str, ChainMap[str, str]] = {
            what: outer.defaults[what].new_child() if outer else ChainMap()
            for what in ("graph", "node", "edge")
        }

    def admit(self, name: str) -> None:
        if name not in self.members:
            self.members[name] = None
            if self.outer:
                self.outer.admit(name)


class _Edge(NamedTuple):
    start: str
    stop: str
    link: Token
    attributes: Attributes


class _Builder:
    def __init__(self, kind: str, is_strict: bool, is_dagitty: bool, source: str) -> None:
        self.kind, self.is_strict, self.is_dagitty, self.source = kind, is_strict, is_dagitty, source
        self.nodes: dict[str, dict[str, str]] = {}
        self.edges: dict[Hashable, _Edge] = {}
        self.stated = 0  # edges, with their repeats

    def body(self, body: Any, within: _Subgraph, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise SynthError(TOO_DEEP)
        for statement in body.children:
            if statement.data == "defaults":
                what, given = statement.children
                within.defaults[what.lower()].update(self._attributes(given))
            elif statement.data == "path":
                self._path(statement.children, within, depth)

    def _path(self, parts: list[Any], within: _Subgraph, depth: int) -> None:
        given, links = self._attributes(parts[-1]), parts[1:-1:2]
        ends = [self._end(end, within, depth) for end in parts[:-1:2]]
        if links and self.is_dagitty and any(e.data == "nodes" and e.children[1:] for e in parts[:-1:2]):
            cause = "a comma in an edge is unclear; write `a -> {b c}`, or end edges with `;`"
            raise SynthError(cause, Place(self.source, links[0].line))
        for link, starts, stops in zip(links, ends, ends[1:], strict=False):
            self.stated += len(starts) * len(stops)
            if self.stated > MOST_EDGES:
                cause = f"this graph has more than {MOST_EDGES:,} edges"
                raise SynthError(cause, Place(self.source, link.line))
            attributes = {**within.defaults["edge"], **given}
            for start, stop in product(starts, stops):
                self._add(_Edge(start, stop, link, attributes), given)
        # Graphviz gives the attributes after a subgraph to none of its nodes.
        if not links and (parts[0].data == "nodes" or self.is_dagitty):
            for name in ends[0]:
                self.nodes[name].update(given)

    def _end(self, end: Any, within: _Subgraph, depth: int) -> Collection[str]:
        if end.data == "subgraph":
            inner = _Subgraph(within)
            if len(end.children) > 1:
                inner = within.named.setdefault(self._text(end.children[0]), inner)
            self.body(end.children[-1], inner, depth + 1)
            return inner.members
        names = [self._text(node.children[0]) for node in end.children]  # the rest is a port
        for name in names:
            within.admit(name)
            if name not in self.nodes:
                self.nodes[name] = dict(within.defaults["node"])
        return names

    def _add(self, edge: _Edge, given: Attributes) -> None:
        """In a strict graph, or under the same `key`, an edge that is stated again is the same edge."""
        identity: Hashable = len(self.edges)
        if self.is_strict or "key" in given:
            ends = frozenset(edge[:2]) if edge.link == "--" else edge[:2]
            identity = (ends, str(edge.link), self.is_strict or given["key"])
        if earlier := self.edges.get(identity):
            edge = earlier._replace(attributes={**earlier.attributes, **given})
        self.edges[identity] = edge

    def _links(self) -> Iterator[tuple[str, str, str]]:
        """The visible edges, each as `--`, `->` or `<->` and its ends. The others only steer the layout."""
        directed = None
        for start, stop, written, attributes in self.edges.values():
            if "invis" in attributes.get("style", ""):
                continue
            way = attributes.get("dir")
            link = LINKS.get(way) if way else str(written)
            if link is None:
                cause = f"an edge has an {unknown('`dir`', str(way), LINKS)}"
            elif link == "<->" and self.kind != "dag":
                cause = "an edge with two heads is read only in a dagitty `dag`, as a latent cause"
            elif directed not in (None, link != "--"):
                cause = "a graph has directed edges or undirected ones, not both"
            else:
                directed = link != "--"
                yield ("->", stop, start) if link == "<-" else (link, start, stop)
                continue
            raise SynthError(cause, Place(self.source, written.line))

    def drawing(self) -> Drawing:
        names = {id_: unquote(own[TRUE_NAME]) if TRUE_NAME in own else id_ for id_, own in self.nodes.items()}
        if len(set(names.values())) < len(names):
            raise SynthError(f"two nodes have the same `{TRUE_NAME}`")
        nodes = {id_: Node(name, self._is_latent(id_)) for id_, name in names.items()}
        links = list(self._links())
        edges = [(nodes[start], nodes[stop]) for link, start, stop in links if link != "<->"]
        free = (name for number in count(1) if (name := f"_{number}") not in self.nodes)
        for pair in dict.fromkeys(tuple(sorted(pair)) for link, *pair in links if link == "<->"):
            cause = nodes.setdefault(name := next(free), Node(name, latent=True))
            edges += [(cause, nodes[end]) for end in pair]
        directed = links[0][0] != "--" if links else self.kind in ("digraph", "dag") or None
        return Drawing.of(nodes.values(), edges, directed)

    def _is_latent(self, name: str) -> bool:
        given = self.nodes[name]
        if not self.is_dagitty:
            return is_latent(name, given)
        return any(is_latent(name, {"latent": given[key]}) for key in given if key.lower() in DAGITTY_LATENT)

    def _attributes(self, tree: Any) -> dict[str, str]:
        pairs = [attribute.children for attribute in tree.children] if tree else []
        return {self._text(key): self._text(value[0]) if value else "true" for key, *value in pairs}

    def _text(self, name: Any) -> str:
        return "".join(map(self._piece, name.children))

    def _piece(self, token: Token) -> str:
        """A backslash escapes a quote or joins two lines. Any other is part of the name."""
        if token.type != "QUOTED":
            return token[1:-1] if token.type == "MARKUP" else str(token)
        escape = r'\\["\n]' if self.is_dagitty else r'\\["\n\\]'  # only Graphviz pairs backslashes off
        return re.sub(escape, lambda found: ESCAPES.get(found[0], found[0]), token[1:-1])
