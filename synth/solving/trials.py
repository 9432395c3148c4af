"""Inputs to tell programs apart on: those of the examples, changed a little."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from random import Random

from synth.base.task import Example, Value, found_in, spread
from synth.domains.graphs.graph import Graph, set_bits
from synth.language.evaluator import oriented
from synth.search.probes import size

TRIALS = 120
EXAMPLES_VARIED = 20
TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)


def trials_like(examples: Sequence[Example], directed: bool, seed: int) -> list[Example]:
    """With no outputs. The most natural come first: with nothing empty, changed least, and small."""
    chance, known = Random(seed), {example.inputs for example in examples}
    bases = [example.inputs for example in spread(examples, EXAMPLES_VARIED) if example.inputs]
    found: dict[Example, tuple[bool, int, int]] = {}
    for _ in range(3 * TRIALS * bool(bases)):
        inputs = list(base := chance.choice(bases))
        for _ in range(changes := chance.choice((1, 1, 2, 3))):
            at = chance.randrange(len(inputs))
            inputs[at] = _changed(inputs[at], chance.choice(bases)[at], chance)
        trial = _renumbered(tuple(inputs), fresh=_has_distinct_nodes(base))
        trial = replace(trial, inputs=oriented(trial.inputs, directed))
        if trial.inputs not in known and len(found) < TRIALS:
            found.setdefault(trial, (_has_a_blank(trial.inputs), changes, size(trial.inputs)))
    return sorted(found, key=found.__getitem__)


def _changed(value: Value, other: Value, chance: Random) -> Value:
    """`other` is a value of the same type, to borrow from."""
    if isinstance(value, Graph):
        nodes = list(value.nodes())
        pair = {(min(ends), max(ends)) for ends in [chance.sample(nodes, 2)]} if len(nodes) > 1 else set()
        return Graph.of(nodes, value.edges ^ pair)
    if isinstance(value, tuple):
        return _changed_list(value, other, chance)
    if isinstance(value, str):
        return _changed_text(value, other, chance)
    if isinstance(value, bool):
        return not value
    return chance.choice([value + 1, value - 1, value + chance.randint(-5, 5), value // 2, -value, other])


def _changed_list(items: tuple[Value, ...], others: tuple[Value, ...], chance: Random) -> tuple[Value, ...]:
    if not items:
        return others[:1]
    at, spare = chance.randrange(len(items)), chance.choice(items + others)
    ways = [
        items[: chance.randint(1, 3)],
        items[at : at + 3],
        items[:at] + items[at + 1 :],
        (*items[:at], _changed(spare, items[at], chance), *items[at:]),
        (*items[:at], _changed(items[at], spare, chance), *items[at + 1 :]),
        items + others[: chance.randint(1, 4)],
        tuple(chance.sample(items, len(items))),
    ]
    if type(spare) is tuple:  # a table stays one
        ways += [tuple(row + row[:1] for row in items), tuple(row[1:] for row in items), items + items[:1]]
    return chance.choice(ways)


def _changed_text(text: str, other: str, chance: Random) -> str:
    tokens = TOKEN.findall(text) or ["a"]
    words = [at for at, token in enumerate(tokens) if token.isalnum()] or [0]
    word, marks = tokens[at := chance.choice(words)], [token for token in tokens if not token.isalnum()]
    borrowed = chance.choice(
        [token for token in TOKEN.findall(f"{text} {other}") if token.isalnum()] or ["a"]
    )
    extra = chance.choice(string.digits if word.isdecimal() else "aeinorst")
    tokens[at] = chance.choice(
        [
            word + (extra.upper() if word.isupper() else extra),
            word[:-1] or word,
            word[: chance.randint(1, 4)],
            borrowed,
            word + chance.choice(marks or [" "]) + borrowed,
            word + chance.choice("-. '") + borrowed,
            chance.choice([word.lower(), word.upper(), word.title()]),
        ]
    )
    return "".join(tokens[: chance.choice(words) + 1] if chance.random() < 0.1 else tokens)


def _has_distinct_nodes(inputs: Value) -> bool:
    nodes = [node for graph in found_in(inputs, Graph) for node in set_bits(graph.observed)]
    return len(nodes) == len(set(nodes))


def _renumbered(inputs: tuple[Value, ...], fresh: bool) -> Example:
    """By first appearance, as if they had been read. If `fresh`, no two graphs share a node."""
    numbers: dict[tuple[int, int], int] = {}
    owners = count()

    def anew(value: Value) -> Value:
        if not isinstance(value, Graph):
            return tuple(map(anew, value)) if isinstance(value, tuple) else value
        owner = next(owners) * fresh
        new = {n: n if n < 0 else numbers.setdefault((owner, n), len(numbers) + 1) for n in value.nodes()}
        return Graph.of(new.values(), [(new[start], new[end]) for start, end in value.edges])

    inputs = anew(inputs)
    names = string.ascii_lowercase if len(numbers) <= 26 else [f"n{n}" for n in numbers.values()]
    return Example(inputs, None, tuple(names[: len(numbers)]))


def _has_a_blank(value: Value) -> bool:
    return value in ("", ()) or (type(value) is tuple and any(map(_has_a_blank, value)))
