"""What exported modules are made of. Each gets a copy of the parts that it uses, and none imports this."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate, count, dropwhile, groupby, product, takewhile  # noqa: F401 - for idioms.py
from math import isqrt
from typing import Any, NamedTuple

DIRECTED = False


def fold_right(step: Callable[[Any, Any], Any], start: Any, items: list[Any]) -> Any:
    for item in items[::-1]:
        start = step(item, start)
    return start


def fold_tree(step: Callable[[Any, Any], Any], items: list[Any]) -> Any:
    """Combine neighbours in pairs, round after round."""
    while len(items) > 1:
        items = [reduce(step, items[at : at + 2]) for at in range(0, len(items), 2)]
    return items[0]


def transpose(rows: list[list[Any]]) -> list[list[Any]]:
    return [[row[at] for row in rows if at < len(row)] for at in range(max(map(len, rows), default=0))]


def unique(items: list[Any]) -> list[Any]:
    def frozen(item: Any) -> Any:
        return tuple(map(frozen, item)) if isinstance(item, list) else item

    return list({frozen(item): item for item in items}.values())


def index_of(wanted: Any, items: list[Any]) -> int:
    return items.index(wanted) if wanted in items else -1


def inserted(at: int, item: Any, items: list[Any]) -> list[Any]:
    return [*items[:at], item, *items[at:]]


def spliced(at: int, new: list[Any], items: list[Any]) -> list[Any]:
    """With `new` in the place of one item."""
    at = range(len(items))[at]
    return items[:at] + new + items[at + 1 :]


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("a negative exponent")
    return int(base**exponent)


def is_prime(number: int) -> bool:
    return number > 1 and all(number % factor for factor in range(2, isqrt(number) + 1))


def is_square(number: int) -> bool:
    return number >= 0 and isqrt(number) ** 2 == number


def euclid_div(number: int, divisor: int) -> int:
    return (number - number % abs(divisor)) // divisor


def right(length: int, text: str) -> str:
    return text[-length:] if length > 0 else ""


def drop_right(length: int, text: str) -> str:
    return text[:-length] if length > 0 else text


def before(mark: str, text: str) -> str:
    return text[: text.index(mark)] if mark in text else text


def after(mark: str, text: str) -> str:
    return text[text.index(mark) + len(mark) :] if mark in text else text


def before_last(mark: str, text: str) -> str:
    return text[: text.rindex(mark)] if mark in text else text


def after_last(mark: str, text: str) -> str:
    return text[text.rindex(mark) + len(mark) :] if mark in text else text


def split(mark: str, text: str) -> list[str]:
    return text.split(mark) if mark else list(text)


def is_punctuation(character: str) -> bool:
    return not (character.isalnum() or character.isspace())


def runs(test: Callable[[str], bool], text: str) -> list[str]:
    return ["".join(run) for passes, run in groupby(text, test) if passes]


def split_before(test: Callable[[str], bool], text: str) -> list[str]:
    parts: list[str] = []
    for character in text:
        if not parts or test(character):
            parts.append("")
        parts[-1] += character
    return parts


def without(test: Callable[[str], bool], text: str) -> str:
    return "".join(character for character in text if not test(character))


def up_to(test: Callable[[str], bool], text: str) -> str:
    return "".join(takewhile(lambda character: not test(character), text))


def starting_at(test: Callable[[str], bool], text: str) -> str:
    return text[len(up_to(test, text)) :]


def through(test: Callable[[str], bool], text: str) -> str:
    return starting_at(test, text[::-1])[::-1]


def past(test: Callable[[str], bool], text: str) -> str:
    return up_to(test, text[::-1])[::-1]


def substitute(old: str, new: str, text: str) -> str:
    return text.replace(old, new) if old else text


def to_int(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]+", text):
        raise ValueError(f"{text!r} is not an integer")
    return int(text)


def substr(text: str, start: int, length: int) -> str:
    return "" if start < 0 or length <= 0 else text[start : start + length]


def index_from(text: str, part: str, start: int) -> int:
    return -1 if start < 0 else text.find(part, start)


def to_natural(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() else -1


def natural_text(number: int) -> str:
    return "" if number < 0 else str(number)


def to_code(text: str) -> int:
    return ord(text) if len(text) == 1 else -1


def from_code(number: int) -> str:
    return chr(number) if 0 <= number < 0x30000 else ""


class Graph(NamedTuple):
    """Observed nodes are 1, 2, ... in the order of the input. Latent nodes are negative."""

    nodes: tuple[int, ...]  # observed ones first
    edges: frozenset[tuple[int, int]]


def graph(nodes: Iterable[int] = (), edges: Iterable[tuple[int, int]] = ()) -> Graph:
    pairs = ((a, b) if DIRECTED or a < b else (b, a) for a, b in edges if a != b)
    return Graph(tuple(sorted(set(nodes), key=lambda node: (node < 0, abs(node)))), frozenset(pairs))


def renumbered(old: Graph, number: Callable[[int], int]) -> Graph:
    return graph(map(number, old.nodes), ((number(a), number(b)) for a, b in old.edges))


def apart(first: Graph, second: Graph) -> Graph:
    """The second graph, with its latent nodes moved past the first's if any collide."""
    ours, theirs = ([node for node in each.nodes if node < 0] for each in (first, second))
    by = ours[-1] - theirs[0] - 1 if set(ours) & set(theirs) else 0
    return renumbered(second, lambda node: node + by if node < 0 else node) if by else second


def union(first: Graph, second: Graph, links: Iterable[tuple[int, int]] = ()) -> Graph:
    return graph(first.nodes + second.nodes, first.edges.union(second.edges, links))


def union_d(first: Graph, second: Graph) -> Graph:
    """Side by side, with their latent nodes kept apart."""
    return union(first, apart(first, second))


def union_c(first: Graph, second: Graph) -> Graph:
    """Link corresponding nodes."""
    second = apart(first, second)
    return union(first, second, zip(first.nodes, second.nodes, strict=False))


def union_ht(first: Graph, second: Graph) -> Graph:
    """Link the last node of one to the first node of the other."""
    return union(first, second, product(first.nodes[-1:], second.nodes[:1]))


def join(first: Graph, second: Graph) -> Graph:
    """Link every node of one to every node of the other."""
    second = apart(first, second)
    return union(first, second, product(first.nodes, second.nodes))


def attach(first: Graph, second: Graph) -> Graph:
    """Link root to root. A root is the first latent node or, if there is none, the first node."""
    second = apart(first, second)
    start, end = ((latents(each).nodes or each.nodes)[:1] for each in (first, second))
    return union(first, second, product(start, end))


def flip(old: Graph) -> Graph:
    """Observed nodes become latent, and latent ones observed."""
    return renumbered(old, lambda node: ~node)


def latents(whole: Graph) -> Graph:
    return graph((node for node in whole.nodes if node < 0), (e for e in whole.edges if max(e) < 0))


def observed(whole: Graph) -> Graph:
    return graph((node for node in whole.nodes if node >= 0), (e for e in whole.edges if min(e) >= 0))


def nodes_of(whole: Graph) -> list[Graph]:
    return [graph([node]) for node in whole.nodes]


def read_graphs(value: Any, depth: int, numbers: dict[str, int]) -> Any:
    """In lists so deep. A graph is a name, or a dict in the long form. `numbers` gains the names."""
    if depth or isinstance(value, list):
        if not (depth and isinstance(value, list)):
            raise ValueError(f"expected a {'list' if depth else 'graph'}, and found {value!r}")
        return [read_graphs(item, depth - 1, numbers) for item in value]
    if not isinstance(value, dict):
        if re.search(r"""--|->|[;\n]|^\s*["']""", node_name(value)):
            raise ValueError(f"write {value!r} as a dict with `nodes`, `latent` and `edges`")
        value = {"nodes": [value]}
    if value.keys() - {"nodes", "latent", "edges", "directed"}:
        raise ValueError("a graph has only the keys `nodes`, `latent`, `edges` and `directed`")
    if value.get("edges") and value.get("directed", DIRECTED) != DIRECTED:
        raise ValueError(f"this program takes {'directed' if DIRECTED else 'undirected'} graphs")
    edges = [(node_name(a), node_name(b)) for a, b in value.get("edges", ())]
    own = {node_name(name): ~at for at, name in enumerate(value.get("latent", ()))}
    for name in map(node_name, value.get("nodes", [end for edge in edges for end in edge])):
        if name not in own:
            own[name] = numbers.setdefault(name, len(numbers) + 1)
    return graph(own.values(), ((own[a], own[b]) for a, b in edges))


def node_name(value: Any) -> str:
    if type(value) not in (str, int):
        raise ValueError(f"a node's name is text or an integer, and {value!r} is not")
    return str(value)


def write_graphs(value: Any, numbers: dict[str, int]) -> Any:
    if isinstance(value, list):
        return [write_graphs(item, numbers) for item in value]
    given = {number: name for name, number in numbers.items()}
    free = (f"_{number}" for number in count(1) if f"_{number}" not in numbers)
    names = [next(free) if node < 0 else given[node] for node in value.nodes]
    place, seen = {node: at for at, node in enumerate(value.nodes)}, len(observed(value).nodes)
    pairs = [[place[a], place[b]] for a, b in value.edges]
    edges = [[names[a], names[b]] for a, b in sorted(pair if DIRECTED else sorted(pair) for pair in pairs)]
    written = {"nodes": names[:seen], "latent": names[seen:], "edges": edges}
    return written | {"directed": True} if DIRECTED else written


def plugged(depth: int) -> Callable[..., Any]:
    """A plug-in's primitive may change the lists that it gets, and give tuples for lists, so many deep."""

    def copied(value: Any, depth: int) -> Any:
        return [copied(item, depth - 1) for item in value] if depth > 0 or type(value) is list else value

    def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: copied(function(*(copied(each, 0) for each in arguments)), depth)

    return lambda make: guarded(make())


def main(function: Callable[..., Any]) -> None:
    try:
        arguments = [json.loads(word) for word in sys.argv[1:]]
    except ValueError:
        arguments = None
    wanted = function.__code__.co_varnames[: function.__code__.co_argcount]
    if arguments is None or len(arguments) != len(wanted):
        sys.exit(f"usage: {' '.join([sys.argv[0], *wanted])}  (each as JSON)")
    print(json.dumps(function(*arguments), ensure_ascii=False))
