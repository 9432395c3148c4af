"""Climbing by partial credit: the programs that come nearest, each combined with every cheap one."""

from collections.abc import Sequence

from synth.kernel.steps import UNLIMITED
from synth.search.deduction.workshop import Use, Workshop

ROUNDS = 3
NEAREST_OF_A_LEVEL = 3
NEAREST_COMBINED = 12
SHARE_OF_EFFORT = 0.15


def combine(shop: Workshop, uses: Sequence[Use]) -> None:
    """What it finds is reported by the engine, as any candidate is."""
    engine, goal = shop.engine, shop.goal
    operations = [shop.banks.operation(use.production) for use in uses]
    nearest = [engine.nearest(group, NEAREST_OF_A_LEVEL) for group in goal.levels.values()]
    candidates = int(SHARE_OF_EFFORT * engine.candidates)
    bank = engine.bank(shop.banks.top.handle, shop.banks.rules(shop.type))
    leaders = engine.nearest(engine.joined(nearest, UNLIMITED), NEAREST_COMBINED)
    cheap = engine.joined(
        list(goal.levels.values()), candidates // (ROUNDS * NEAREST_COMBINED * 2 * len(uses))
    )
    for _ in range(ROUNDS):
        for operation in operations:
            engine.grow(bank, operation, [leaders, cheap])
            engine.grow(bank, operation, [cheap, leaders])
        leaders = engine.nearest(engine.seal(bank), NEAREST_COMBINED)
