"""Decision trees: programs that are each right on some examples, and conditions that tell those apart."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from heapq import nsmallest
from math import inf

from synth.base.bits import set_bits
from synth.base.rules import Equates
from synth.base.types import Type
from synth.kernel.steps import Derivation, Variable
from synth.search.deduction.context import Context, Part, Use
from synth.search.tuning import TUNING


def cheapest_tree(
    context: Context, branch: Use, leaves: Sequence[Part], conditions: Sequence[Part], most_conditions: int
) -> Part | None:
    """`conditions` come cheapest first. The few splits with the best greedy estimates are grown."""
    leaves = sorted(leaves, key=lambda leaf: leaf.cost)
    # For each example, the leaves that are right on it, as bits. The lowest is the cheapest.
    right_on = [0] * len(context.outputs)
    for number, leaf in enumerate(leaves):
        for row in set_bits(leaf.mask):
            right_on[row] |= 1 << number
    if not all(right_on):
        return None
    trees: dict[int, Part | None] = {}

    def cover(rows: int) -> list[Part]:
        """Few leaves that between them are right on these examples: just one, if one is enough."""
        groups: list[int] = []
        for row in set_bits(rows):
            for position, group in enumerate(groups):
                if shared := group & right_on[row]:
                    groups[position] = shared
                    break
            else:
                groups.append(right_on[row])
        return [leaves[(group & -group).bit_length() - 1] for group in groups]

    @cache
    def estimate(rows: int) -> int:
        needed = cover(rows)
        splits = (len(needed) - 1) * (branch.cost + TUNING.usual_condition_cost)
        return splits + sum(leaf.cost for leaf in needed)

    def tree(rows: int, depth: int) -> Part | None:
        if rows in trees:
            return trees[rows]
        context.tick()
        needed = cover(rows)
        if len(needed) == 1 and depth:
            return needed[0]
        splits: dict[int, Part] = {}
        for condition in conditions:
            if 0 != (taken := condition.mask & rows) != rows and rows ^ taken not in splits:
                splits.setdefault(taken, condition)
                if len(splits) >= (TUNING.conditions_below_root if depth else most_conditions):
                    break
        best, few = None, TUNING.splits_tried[min(depth, len(TUNING.splits_tried) - 1)]
        for taken in nsmallest(few, splits, key=lambda t: splits[t].cost + estimate(t) + estimate(rows ^ t)):
            then, otherwise = tree(taken, depth + 1), tree(rows ^ taken, depth + 1)
            if then and otherwise:
                grown = context.call(branch, [splits[taken], then, otherwise], rows)
                best = grown if grown.cost < (best.cost if best else inf) else best
        trees[rows] = best
        return best

    return tree(context.everywhere, 0)


def comparisons(context: Context, condition_type: Type) -> Iterator[Part]:
    """Conditions that hold a variable against one of its values, which the banks have no constant for."""
    scope = context.banks.top
    for use, _ in context.uses(Equates, condition_type):
        for level, type_ in enumerate(scope.variables):
            if use.production.parameters == (type_, type_):
                cost = context.banks.productions.prices(type_, scope.variables.count(type_)).variable
                variable = Part(cost, context.everywhere, partial(Derivation, Variable(level)))
                for constant in context.constants([row[level] for row in scope.environments], type_):
                    yield context.call(use, [variable, constant], constant.mask)
