"""The short notation: `a -- b -- _1; c`."""

import json
import re
import unicodedata
from collections.abc import Iterator

from synth.base.errors import Place, SynthError, located
from synth.base.written import whole_characters
from synth.domains.graphs.drawing import Drawing, Node

TOKEN = re.compile(
    r"""(?P<blank>[^\S\n]+|(?<!\S)\#[^\n]*) | (?P<link>--|->) | (?P<separator>[;,\n])
    | (?P<node>(?:\w|[^\x00-\x7f\s])+ | "(?:[^"\\\n]|\\.)*" | '[^'\n]*') | (?P<odd>[<=>|-]+|.)""",
    re.VERBOSE,
)
HOW = (
    "an edge is `a -- b` or `a -> b`, "
    "and a name with anything but letters, digits and `_` goes in double quotes"
)


def parse_graph(text: str, place: Place | None = None) -> Drawing:
    nodes: list[Node] = []
    edges: list[tuple[Node, Node]] = []
    link, last, previous = None, "separator", ""
    for kind, token, line in _tokens(text):
        if kind == "separator" and last == "link" and token == "\n":
            continue
        try:
            if kind == last == "node":
                raise SynthError(
                    f"`{previous}` and `{token}` stand side by side; separate them with `;`, quote a name "
                    "that has a space, or write a graph of several lines as a YAML `|` block"
                )
            if kind == "odd" or (kind == "link" and last != "node") or (kind, last) == ("separator", "link"):
                raise SynthError(f"unexpected `{token}` in `{text.split(chr(10))[line].strip()[:60]}`; {HOW}")
            if kind == "link" and (link := link or token) != token:
                raise SynthError("a graph has `--` edges or `->` edges, not both")
            if kind == "node":
                nodes.append(_node(token))
                edges += [(nodes[-2], nodes[-1])] if last == "link" else []
        except SynthError as error:
            here = place and Place(place.source, place.line and place.line + line)
            raise SynthError(error.cause, here) from None
        last, previous = kind, token
    with located(place):
        if last == "link":
            raise SynthError(f"the graph ends too early, after `{text.split()[-1]}`")
        return Drawing.of(nodes, edges, directed=link == "->" if link else None)


def _tokens(text: str) -> Iterator[tuple[str, str, int]]:
    line = 0
    for token in TOKEN.finditer(text):
        if token.lastgroup != "blank":
            yield token.lastgroup or "", token[0], line
        line += token[0] == "\n"


def _node(token: str) -> Node:
    if token[0] == "'":
        return Node(token[1:-1])
    if token[0] == '"':
        try:
            return Node(whole_characters(json.loads(token, strict=False)))
        except ValueError:
            raise SynthError(f"{token} has a backslash that starts no JSON escape") from None
    # In many scripts a letter is followed by marks, which `\w` leaves out.
    if odd := [c for c in token if c != "_" and unicodedata.category(c)[0] not in "LMN"]:
        raise SynthError(f"unexpected `{odd[0]}` in `{token}`; {HOW}")
    return Node(token, latent=token.startswith("_"))
