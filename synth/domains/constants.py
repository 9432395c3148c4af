"""Constants that a task's examples suggest. Search charges each its description length."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import filterfalse, pairwise

from synth.base import types
from synth.base.task import Example, Value
from synth.base.types import Type

SMALL_INTEGERS = range(-3, 11)
FURTHEST_POSITION = 40
MOST_OF_A_KIND = 12
MOST_THRESHOLDS = 4
LONGEST_COMPARED = 200
MOST_SCALARS = 50_000  # of one example, and characters of one text


def suggested_constants(examples: Sequence[Example]) -> dict[Type, list[Value]]:
    inputs, outputs = [_scalars(e.inputs) for e in examples], [_scalars((e.output,)) for e in examples]
    integers = dict.fromkeys([*_integers(inputs, outputs), *_steps(examples), *_thresholds(inputs, examples)])
    return {types.INT: list(integers), types.STR: _texts(inputs, outputs)}


def _scalars(values: Iterable[Value]) -> list[Value]:
    """Of very many, the first."""
    found: list[Value] = []
    for value in values:
        if len(found) >= MOST_SCALARS:
            break
        found += _scalars(value) if type(value) is tuple else [value]
    return found


def _recurring(by_example: Sequence[Iterable[Value]], share: float) -> list[Value]:
    """What turns up in at least this share of the examples, the commonest first."""
    counts = Counter(value for values in by_example for value in dict.fromkeys(values))
    least = max(share * len(by_example), min(2, len(by_example)) if share else 1)
    return [value for value, count in counts.most_common(MOST_OF_A_KIND) if count >= least]


def _missing(values: Iterable[Value], others: Iterable[Value]) -> list[Value]:
    return list(filterfalse(set(others).__contains__, values))


def _integers(inputs: list[list[Value]], outputs: list[list[Value]]) -> list[int]:
    before, after = ([[v for v in values if type(v) is int] for values in side] for side in (inputs, outputs))
    added, removed = list(map(_missing, after, before)), list(map(_missing, before, after))
    longest = max((len(v) for values in (*inputs, *outputs) for v in values if isinstance(v, str)), default=0)
    positions = range(min(longest, FURTHEST_POSITION) + 1)
    return list(
        dict.fromkeys([*SMALL_INTEGERS, *positions, *_recurring(added, 0.25), *_recurring(removed, 0.4)])
    )


def _steps(examples: Sequence[Example]) -> list[int]:
    """A sum, difference or ratio of an input and the output that is the same in every example."""
    pairs = [[(n, e.output) for n in e.inputs if type(n) is type(e.output) is int] for e in examples]
    steps = [
        [k for n, m in each for k in (m - n, n - m, m + n, m // (n or 1), n // (m or 1))] for each in pairs
    ]
    return _recurring(steps, 1) if len(examples) > 1 else []


def _thresholds(inputs: list[list[Value]], examples: Sequence[Example]) -> list[int]:
    """Where, as the inputs grow, the output changes or an item starts to be kept; if that happens seldom."""
    fates = set()
    for values, example in zip(inputs, examples, strict=True):
        numbers, output = [value for value in values if type(value) is int], example.output
        if type(output) is not tuple:
            fates |= {(number, repr(output)) for number in numbers}
        else:
            kept = set(output)
            items = output if len(output) == len(numbers) and kept.isdisjoint(numbers) else None
            fates |= set(zip(numbers, map(repr, items or [n in kept for n in numbers]), strict=True))
    changes = [(below, above) for (below, old), (above, new) in pairwise(sorted(fates)) if old != new]
    return [number for pair in changes for number in pair] if len(changes) <= MOST_THRESHOLDS else []


def _texts(inputs: list[list[Value]], outputs: list[list[Value]]) -> list[str]:
    before, after = (
        [[v[:MOST_SCALARS] for v in values if isinstance(v, str)] for values in side]
        for side in (inputs, outputs)
    )
    found = [""]
    for side in (before, after):
        found += _recurring([_all(r"[\W_]", texts) for texts in side], 0)
        found += _recurring([_all(r"[\W_]{2,}", texts) for texts in side], 0.4)
        found += _recurring([_all(r"[^\W\d_]+|\d+", texts) for texts in side], 0.25)
        found += _in_common([texts[0][:LONGEST_COMPARED] for texts in side if texts])
    given, wanted = (list(map("".join, side)) for side in (before, after))
    found += _recurring(list(map(_missing, wanted, given)), 0.4)
    found += _recurring(list(map(_missing, given, wanted)), 1)[:4]
    return list(dict.fromkeys(found))


def _all(pattern: str, texts: list[str]) -> Iterator[str]:
    return (found for text in texts for found in re.findall(pattern, text))


def _in_common(texts: list[str]) -> list[str]:
    """Stretches that every text has."""
    if len(texts) < 2:
        return []
    blocks = SequenceMatcher(None, texts[0], texts[-1], autojunk=False).get_matching_blocks()
    stretches = [texts[0][start : start + size] for start, _, size in blocks if size > 1]
    return [stretch for stretch in stretches if all(stretch in text for text in texts)][:MOST_OF_A_KIND]
