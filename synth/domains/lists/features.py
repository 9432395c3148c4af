"""What is plain to see in lists, and above all in lists of integers."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import gcd, isqrt

from synth.base.features import ALIKE, MOST_COMPARED, Encoder, Features, Part
from synth.domains.numbers.features import compare_numbers


class ListEncoder(Encoder):
    def describe(self, features: Features, part: Part) -> None:
        node, side, items = part.node, part.side, part.value[:MOST_COMPARED]
        features.flags[node] += [f"{side} of {type(item).__name__}" for item in items[:1]]
        counts = Counter(items)
        features.mark(node, side, repeats=len(counts) < len(items), distinct=len(counts) == len(items))
        features.mark(node, side, uniform=len(counts) <= 1, palindrome=items == items[::-1])
        if items and all(type(item) is int for item in items):
            steps, least, most = [b - a for a, b in pairwise(items)], min(items), max(items)
            features.mark(
                node,
                side,
                rising=min(steps, default=0) >= 0,
                falling=max(steps, default=0) <= 0,
                evenly_spaced=len(set(steps)) <= 1,
                common_factor=gcd(*items) != 1,
                squares=all(item >= 0 and isqrt(item) ** 2 == item for item in items),
            )
            features.measure(side, first=items[0], last=items[-1], least=least, most=most, factor=gcd(*items))
            features.measure(side, bound=most + 1)
            for item, own in zip(items, part.items, strict=False):
                features.mark(own, side, least=item == least, most=item == most, repeated=counts[item] > 1)

    def compare(self, features: Features, given: Part, made: Part) -> None:
        before, after = given.value, made.value
        if len(before) >= len(after) and all(type(item) is int for item in before + after):
            how = "item" if len(before) == len(after) else "fewer"
            _compare_in_step(features, made.node, before, after)
            for source, target, old, new in zip(given.items, made.items, before, after, strict=False):
                features.link(source, ALIKE, target)
                compare_numbers(features, target, how, old, new)


def _compare_in_step(features: Features, node: int, given: Sequence[int], made: Sequence[int]) -> None:
    """Lists of integers, item by item."""
    pairs = sorted(set(zip(given, made, strict=False)))
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(pairs)]
    running = list(zip(given[1:], made, made[1:], strict=False))
    features.mark(
        node,
        "in step",
        function=all(across for across, _ in steps),
        rising=all(up >= 0 for _, up in steps),
        falling=all(up <= 0 for _, up in steps),
        linear=all(across * steps[0][1] == up * steps[0][0] for across, up in steps),
        shifted=all(across == up for across, up in steps),
        accumulates=all(abs(now - before) == abs(item) for item, before, now in running),
        keeps_or_takes=all(now in (item, before) for item, before, now in running),
    )
    if steps and steps[0][0]:
        slope = steps[0][1] // steps[0][0]
        features.measure("in step", slope=slope, intercept=pairs[0][1] - slope * pairs[0][0])
