"""Covering the wanted values, as `or` covers their set bits, with entries that each lie inside them."""

from collections.abc import Iterator, Sequence
from functools import reduce

from synth.base.rules import Absorbs
from synth.kernel.steps import Absorbed, Builtin, Need
from synth.search.deduction.context import Context, Finder, Part, Row, Use
from synth.search.tuning import TUNING


def absorbed(context: Context, use: Use, rule: Absorbs, wanted: Row, reach: int) -> Iterator[Part]:
    """From entries that cost at most `reach`: the cheapest cover by two, or else a greedy one by a few."""
    step = context.banks.productions.step(use.production)
    assert isinstance(step, Builtin)
    tests = {row: Absorbed(step, value) for row, value in enumerate(wanted)}
    finder = Finder(context.goal, tests, Need.ALL, TUNING.most_absorbed, context.listing().count_to(reach))
    if len(finder.update()) < 2:
        return
    sizes = [rule.parts(value).bit_length() for value in wanted]

    def parts(row: Sequence[object]) -> int:
        return reduce(
            lambda so_far, pair: so_far << pair[1] | rule.parts(pair[0]), zip(row, sizes, strict=True), 0
        )

    whole, pieces = parts(wanted), [(parts(finder.values(found)), found.part) for found in finder.found]
    if reduce(lambda so_far, piece: so_far | piece[0], pieces, 0) != whole:
        return
    largest = sorted(pieces, key=lambda piece: -piece[0].bit_count())[: TUNING.covers_begun]
    for has, first in largest:
        chosen = [first]
        while has != whole and len(chosen) < TUNING.most_in_a_cover:
            more, part = max(pieces, key=lambda piece: (piece[0] | has).bit_count())
            has, chosen = has | more, [*chosen, part]
        if has == whole:
            yield reduce(lambda first, second: context.call(use, [first, second]), chosen)
