"""Climbing by partial credit: the nearest programs, combined with each other and with cheap ones."""

from collections.abc import Sequence
from math import sqrt

from synth.kernel.steps import UNLIMITED
from synth.search.deduction.context import Context, Use

ROUNDS = 3
LEADERS = 12
LEAST_OF_A_LEVEL = 3
# Of the candidates so far.
SHARE_FOR_PAIRS, SHARE_FOR_CLIMBING = 0.12, 0.15


def combine(context: Context, uses: Sequence[Use]) -> None:
    """What it finds is reported by the engine, as any candidate is."""
    engine, levels = context.engine, list(context.goal.levels.values())
    if not levels:
        return
    operations = {use.production.name: context.banks.operation(use.production) for use in uses}
    effort = engine.candidates / len(uses)
    # Each level has its say, since dear programs that come near by luck would crowd out the true parts.
    of_a_level = LEAST_OF_A_LEVEL + int(sqrt(SHARE_FOR_PAIRS * effort) / len(levels))
    near = engine.joined([engine.nearest(level, of_a_level) for level in levels], UNLIMITED)
    cheap = engine.joined(levels, int(SHARE_FOR_CLIMBING * effort / (ROUNDS * LEADERS * 2)))
    leaders, partners = engine.nearest(near, LEADERS), engine.joined([cheap, near], UNLIMITED)

    bank = engine.bank(context.banks.top.handle, context.banks.rules(context.type))
    for _ in range(ROUNDS):
        for name, operation in operations.items():
            engine.grow(bank, operation, [leaders, partners])
            if name not in context.banks.productions.commuting:
                engine.grow(bank, operation, [partners, leaders])
        leaders = engine.nearest(engine.seal(bank), LEADERS)
    for operation in operations.values():
        engine.grow(bank, operation, [near, near])
