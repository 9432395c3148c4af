"""A task's examples as the network reads them: lists and text as elements linked by order and equality."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synth.base.bits import set_bits
from synth.base.task import Example, Value, spread
from synth.domains.graphs.graph import Graph
from synth.guide import list_clues, text_clues
from synth.guide.graph_clues import Seat, draw_graph
from synth.guide.picture import ALIKE, EQUAL, HOLDS, NEXT, Flags, Picture, Pictures, roughly
from synth.language.terms import Literal

EXAMPLES_READ = 8
EXAMPLES_PROPAGATED = 2
MOST_ITEMS = 20  # of one list or text that become nodes
MOST_NODES = 200  # past this, lists get no more items
LONGEST_COMPARED = 200
MOST_EQUALS = 2


class Impression(NamedTuple):
    pictures: Pictures
    summary: Flags  # one row: what holds of every example, and what of some
    constants: Flags  # a row for each


def read(examples: Sequence[Example], constants: Sequence[Literal], directed: bool) -> Impression:
    examples = spread(examples, EXAMPLES_READ)
    pictures = [_Drawn(example, directed).picture for example in examples]
    flags = Counter(flag for picture in pictures for flag in {f for row in picture.flags for f in row})
    measures = Counter(measure for picture in pictures for measure in picture.measures)
    summary = [f"some {flag}" for flag in flags]
    summary += (f"all {flag}" for flag, count in flags.items() if count == len(examples))
    hints: defaultdict[Value, list[str]] = defaultdict(list)
    for (name, amount), count in measures.items():
        if 2 * count >= len(examples):
            hints[amount].append(_how_often(name, count, len(examples)))
    summary += {f"shared {hint}" for found in hints.values() for hint in found}
    rows = [[*hints.get(constant.value, ()), *_about(constant.value, examples)] for constant in constants]
    middling = sorted(pictures, key=lambda picture: len(picture.flags))[(len(pictures) - 1) // 2 :]
    return Impression(Pictures.of(middling[:EXAMPLES_PROPAGATED]), Flags.of([summary]), Flags.of(rows))


def _how_often(name: str, count: int, examples: int) -> str:
    return f"{'all' if count == examples else 'most' if 2 * count >= examples else 'some'} {name}"


def _about(constant: Value, examples: Sequence[Example]) -> Iterator[str]:
    if type(constant) is int:
        yield f"number {max(-4, min(constant, 12))}"
    elif isinstance(constant, str):
        yield from (f"text of {roughly(len(constant))}", f"text {text_clues.kind_of(constant)}")
        uses = Counter(
            use
            for e in examples
            for use in text_clues.uses_of_text(constant, _text(e.inputs), _text((e.output,)))
        )
        yield from (_how_often(use, count, len(examples)) for use, count in uses.items())


def _text(values: Sequence[Value]) -> str:
    return "\0".join(value[:LONGEST_COMPARED] for value in values if isinstance(value, str))


class _Part(NamedTuple):
    node: int
    value: Value
    items: list[int]


class _Drawn:
    """One example."""

    def __init__(self, example: Example, directed: bool) -> None:
        self.picture, self._directed = Picture(), directed
        self._leaves: dict[str, list[tuple[int, Value]]] = {"in": [], "out": []}
        self._seats: dict[int, Seat] = {}
        inputs = [self._value(value, "in") for value in example.inputs]
        output = self._value(example.output, "out")
        self.picture.flags[output.node] += ("output", f"inputs {len(inputs)}")
        self._link_equals()
        for given in inputs:
            self.picture.flags[given.node].append("input")
            self.picture.link(given.node, ALIKE, output.node)
            self._compare(given, output)

    def _value(self, value: Value, side: str, row: int = 0, column: int = 0) -> _Part:
        picture = self.picture
        node, items = picture.add(f"{side} {type(value).__name__}"), []
        if isinstance(value, Graph) and side == "in":
            self._seats |= dict.fromkeys(set_bits(value.observed), Seat(node, row, column))
        elif isinstance(value, Graph):
            draw_graph(picture, node, value, self._seats, self._directed)
        elif isinstance(value, str):
            items = self._tokens(value, side)
            text_clues.describe_text(picture, node, side, value)
        elif isinstance(value, tuple):
            shown = value[: MOST_ITEMS * (len(picture.flags) < MOST_NODES)]
            items = [self._value(item, side, column, at).node for at, item in enumerate(shown)]
            list_clues.describe_list(picture, node, side, value[:LONGEST_COMPARED], items)
            picture.flags[node] += [f"{side} of {type(item).__name__}" for item in value[:1]]
        else:
            self._leaves[side].append((node, value))
            if type(value) is int:
                list_clues.describe_number(picture, node, side, value)
            picture.mark(node, side, true=value is True)
        if _is_sequence(value):
            self._hold(node, items, side, len(value))
            value = value[:LONGEST_COMPARED]
        return _Part(node, value, items)

    def _tokens(self, text: str, side: str) -> list[int]:
        nodes = []
        for token in text_clues.TOKEN.findall(text[:LONGEST_COMPARED])[:MOST_ITEMS]:
            nodes.append(self.picture.add())
            text_clues.describe_token(self.picture, nodes[-1], side, token)
            self._leaves[side].append((nodes[-1], token))
        self.picture.measure(side, tokens=len(nodes))
        return nodes

    def _hold(self, node: int, items: list[int], side: str, length: int) -> None:
        self.picture.flags[node].append(f"{side} length {roughly(length)}")
        self.picture.measure(side, length=length)
        for at, item in enumerate(items):
            self.picture.link(node, HOLDS, item)
            self.picture.mark(item, side, first=not at, last=at == len(items) - 1)
            if at:
                self.picture.link(items[at - 1], NEXT, item)

    def _link_equals(self) -> None:
        picture, places = self.picture, defaultdict(list)
        for node, value in self._leaves["in"]:
            places[value].append(node)
        made = {value for _, value in self._leaves["out"]}
        for node, value in self._leaves["in"]:
            picture.flags[node].append(f"{'kept' if value in made else 'lost'} {_class_of(value)}")
        tokens = [(node, value) for node, value in self._leaves["in"] if isinstance(value, str)]
        for node, value in self._leaves["out"]:
            picture.flags[node].append(f"{'old' if value in places else 'new'} {_class_of(value)}")
            for source in places.get(value, [])[:MOST_EQUALS]:
                picture.link(source, EQUAL, node)
            if isinstance(value, str) and value not in places:
                text_clues.compare_token(picture, node, value, tokens)

    def _compare(self, given: _Part, made: _Part) -> None:
        picture, node, before, after = self.picture, made.node, given.value, made.value
        if type(before) is type(after) is int:
            list_clues.compare_numbers(picture, node, "whole", before, after)
        elif type(before) is int and _is_sequence(after):
            list_clues.compare_number_with_list(picture, node, "given", before, tuple(after))
        elif type(after) is int and _is_sequence(before):
            list_clues.compare_number_with_list(picture, node, "made", after, tuple(before))
        elif type(before) is type(after) and _is_sequence(after):
            list_clues.compare_sequences(picture, node, before, after)
            if isinstance(after, str):
                text_clues.compare_texts(picture, node, before, after)
            elif len(before) >= len(after) and all(type(item) is int for item in before + after):
                how = "item" if len(before) == len(after) else "fewer"
                list_clues.compare_in_step(picture, node, before, after)
                for source, target, old, new in zip(given.items, made.items, before, after, strict=False):
                    picture.link(source, ALIKE, target)
                    list_clues.compare_numbers(picture, target, how, old, new)


def _is_sequence(value: Value) -> bool:
    return type(value) in (str, tuple)


def _class_of(value: Value) -> str:
    if isinstance(value, str):
        return text_clues.kind_of(value)
    return f"{'negative' if value < 0 else 'other'} {value % 2}" if type(value) is int else ""
