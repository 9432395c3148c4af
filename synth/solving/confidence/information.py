"""The bits that it takes to tell a task's outputs to someone who has its inputs, and no program.

A program that is much shorter than that has explained something. One that is longer may be luck.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log2

from synth.base.task import Example, Value, spread
from synth.base.values import ValueType

EXAMPLES_READ, ITEMS_READ = 24, 120
COPY_BITS = 2.0  # besides where a copied stretch starts, and its length
UNCHANGED = object()


def surprises(examples: Sequence[Example], output: ValueType) -> Iterator[float]:
    """For a sample of the examples. An output is one that came before, or an input, or else is spelled."""
    seen, previous = Counter[object](), list[Value]()
    for number, example in enumerate(spread(examples, EXAMPLES_READ)):
        alike = [value for value in example.inputs if type(value) is type(example.output)]
        key = UNCHANGED if example.output in alike else example.output
        bits = log2((number + 1) / (seen[key] or max(1, len(seen)))) if number else 0.0
        if not seen[key] and key is not UNCHANGED:
            sources = [*alike, *previous]
            bits += _pieced(key, sources, output) if output.is_sequence else output.bits(key)
        seen[key] += 1
        previous = [example.output]
        yield bits


def _pieced(value: Value, sources: Sequence[Value], kind: ValueType) -> float:
    """From stretches of the sources, and items that are spelled out."""
    letters: dict[Value, str] = {}

    def as_text(items: Value) -> str:
        return "".join([letters.setdefault(item, chr(len(letters) + 1)) for item in items[:ITEMS_READ]])

    wanted, known = as_text(value), "\0".join(map(as_text, sources))
    at, bits = 0, 1.0
    while at < len(wanted):
        end = at
        while end < len(wanted) and wanted[at : end + 1] in known:
            end += 1
        spelled = kind.bits(value[at : max(end, at + 1)])
        bits += min(spelled, COPY_BITS + log2(len(known) * (end - at))) if end > at else spelled
        at = max(end, at + 1)
    return bits
