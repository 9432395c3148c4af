"""A task's examples as the network is given them: values and their items, linked by order and equality."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from synth.base.features import ALIKE, EQUAL, MOST_COMPARED, MOST_ITEMS, Features, Part, how_often, roughly
from synth.base.task import Example, Options, Value, spread
from synth.base.terms import Literal
from synth.domains.builtin import Vocabulary, vocabulary
from synth.neural.arrays import FLOAT, Array
from synth.neural.ggnn import edge_rows

EXAMPLES_ENCODED = 8
EXAMPLES_PROPAGATED = 2
MOST_NODES = 200  # past this, lists get no more items
MOST_EQUALS = 2


class Flags(NamedTuple):
    """Those of some rows, as codes."""

    counts: Array
    codes: Array

    @staticmethod
    def of(rows: Iterable[Sequence[str]]) -> "Flags":
        rows = list(rows)
        codes = [_code(flag) for row in rows for flag in row]
        return Flags(np.array([len(row) for row in rows], np.int16), np.array(codes, np.uint32))


@lru_cache(1 << 14)
def _code(flag: str) -> int:
    return crc32(flag.encode())


def table(flags: Sequence[Flags], known: Array) -> Array:
    """A row of 0s and 1s for each row, with a column for each known code. `known` is sorted."""
    counts, codes = (np.concatenate(part) for part in zip(*flags, strict=True))
    cells = np.zeros((len(counts), len(known)), FLOAT)
    if len(known):
        columns = known.searchsorted(codes).clip(max=len(known) - 1)
        found = known[columns] == codes
        cells[np.repeat(np.arange(len(counts)), counts)[found], columns[found]] = 1
    return cells


class Packed(NamedTuple):
    """The features of some examples or programs."""

    sizes: list[int]
    edges: list[Array]
    flags: Flags

    @staticmethod
    def of(each: Sequence[Features]) -> "Packed":
        flags = Flags.of(row for features in each for row in features.flags)
        return Packed([len(f.flags) for f in each], [edge_rows(f.edges) for f in each], flags)


class Encoding(NamedTuple):
    examples: Packed
    summary: Flags  # one row: what holds of every example, and what of some
    constants: Flags  # a row for each


def encode(examples: Sequence[Example], constants: Sequence[Literal], options: Options) -> Encoding:
    examples, words = spread(examples, EXAMPLES_ENCODED), vocabulary(options)
    each = [_features(example, words) for example in examples]
    flags = Counter(flag for features in each for flag in {f for row in features.flags for f in row})
    measures = Counter(measure for features in each for measure in features.measures)
    summary = [f"some {flag}" for flag in flags]
    summary += (f"all {flag}" for flag, count in flags.items() if count == len(examples))
    hints: defaultdict[Value, list[str]] = defaultdict(list)
    for (name, amount), count in measures.items():
        if 2 * count >= len(examples):
            hints[amount].append(how_often(name, count, len(examples)))
    summary += {f"shared {hint}" for found in hints.values() for hint in found}
    values = [constant.value for constant in constants]
    rows = [[*hints.get(v, ()), *words.of(v).encoder().constant_flags(v, examples)] for v in values]
    middling = sorted(each, key=lambda features: len(features.flags))[(len(each) - 1) // 2 :]
    return Encoding(Packed.of(middling[:EXAMPLES_PROPAGATED]), Flags.of([summary]), Flags.of(rows))


def _features(example: Example, words: Vocabulary) -> Features:
    features = Features()

    def add(value: Value, side: str, row: int = 0, column: int = 0) -> Part:
        kind = words.of(value)
        part = Part(features.add(f"{side} {type(value).__name__}"), value, side, [], row, column)
        features.parts.append(part)
        shown = value[:MOST_ITEMS] if kind.element and len(features.flags) < MOST_NODES else ()
        part.items.extend(add(item, side, column, at).node for at, item in enumerate(shown))
        kind.encoder().describe(features, part)
        if not kind.is_sequence:
            return part
        features.flags[part.node].append(f"{side} length {roughly(len(value))}")
        features.measure(side, length=len(value))
        features.hold(part.node, part.items)
        for at, item in enumerate(part.items):
            features.mark(item, side, first=not at, last=at == len(part.items) - 1)
        return part._replace(value=value[:MOST_COMPARED])

    inputs, made = [add(value, "in") for value in example.inputs], add(example.output, "out")
    features.flags[made.node] += ("output", f"inputs {len(inputs)}")
    _link_equals(features, words)
    for given in inputs:
        features.flags[given.node].append("input")
        features.link(given.node, ALIKE, made.node)
        before, after = words.of(given.value), words.of(made.value)
        if before.holds is after.holds:
            after.encoder().compare(features, given, made)
        if before.holds is after.holds and after.is_sequence:
            _compare_sequences(features, made.node, given.value, made.value)
        elif after.is_sequence:
            before.encoder().compare_with_items(features, made.node, "given", given.value, tuple(made.value))
        elif before.is_sequence:
            after.encoder().compare_with_items(features, made.node, "made", made.value, tuple(given.value))
    return features


def _link_equals(features: Features, words: Vocabulary) -> None:
    places, made = defaultdict(list), {leaf.value for leaf in features.leaves if leaf.side == "out"}
    for leaf in features.leaves:  # the inputs' come first
        if leaf.side == "in":
            places[leaf.value].append(leaf.node)
            fate = "kept" if leaf.value in made else "lost"
        else:
            fate = "old" if leaf.value in places else "new"
            for source in places.get(leaf.value, [])[:MOST_EQUALS]:
                features.link(source, EQUAL, leaf.node)
        words.of(leaf.value).encoder().describe_leaf(features, leaf, fate)


def _compare_sequences(features: Features, node: int, given: Sequence[Value], made: Sequence[Value]) -> None:
    grown, before, after, rest = len(made) - len(given), Counter(given), Counter(made), iter(given)
    features.flags[node].append(f"grown {max(-3, min(grown, 3))}")
    features.mark(
        node,
        "sequence",
        same=made == given,
        shorter=grown < 0,
        longer=grown > 0,
        no_longer=grown <= 0,
        stretched=given and grown > 0 and grown % len(given) == 0,
        prefix=made == given[: len(made)],
        suffix=made == given[max(-grown, 0) :],
        infix=any(made == given[at : at + len(made)] for at in range(1 - grown)),
        extends=given == made[: len(given)],
        preceded=given == made[max(grown, 0) :],
        reversed=made == given[::-1],
        subsequence=all(item in rest for item in made),
        shuffled=before == after,
        no_more_of_any=after <= before,
        no_fewer_of_any=after >= before,
        nothing_new=after.keys() <= before.keys(),
        nothing_lost=after.keys() >= before.keys(),
        filtered=all(before[item] == count for item, count in after.items()),
        same_start=made[:1] == given[:1],
        same_end=made[-1:] == given[-1:],
    )
    features.measure("sequence", grown=grown, shrunk=-grown)
    features.measures.update(("new", item) for item in after.keys() - before.keys())
    features.measures.update(("lost", item) for item in before.keys() - after.keys())
    if not grown:
        features.measures.update(("changed at", at) for at in range(len(made)) if made[at] != given[at])
