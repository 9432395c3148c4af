"""Case splitting: find programs that between them are right on every example, and join them in a tree."""

from collections.abc import Iterator, Sequence
from functools import partial

from synth.base.bits import set_bits
from synth.base.rules import Equates
from synth.base.types import Type
from synth.kernel.steps import Among, Derivation, Need, Variable
from synth.search.deduction.context import Context, Finder, Part, Use
from synth.search.deduction.joining import Joiner
from synth.search.deduction.trees import cheapest_tree
from synth.search.deduction.undoing import Undoer
from synth.search.tuning import TUNING


class Splitter:
    def __init__(self, context: Context, branch: Use, joiner: Joiner | None, undoer: Undoer) -> None:
        self.context, self._branch, self._joiner, self._undoer = context, branch, joiner, undoer
        self._condition_type, rows = branch.production.parameters[0], range(len(context.outputs))
        bank, holds = context.banks.top.values(self._condition_type), dict.fromkeys(rows, Among({True}))
        self._conditions = Finder(bank, holds, Need.SOME_AND_NO_FAILURE, TUNING.most_conditions)
        self._comparisons = list(_comparisons(context, self._condition_type))
        # With few examples there are few sets of them, and the banks' cheapest program for each is kept.
        self._banked = Finder(
            context.goal, context.right(rows), Need.SOME, TUNING.most_leaves * (not context.is_wide)
        )
        self._leaves = {part.mask: part for part in context.constants(context.outputs, context.type)}
        self._rounds = 0

    def tree(self, searches: int, ceiling: int) -> Part | None:
        """One that costs less than `ceiling`, after so many searches for better leaves."""
        context = self.context
        for found in self._banked.update():
            self._keep(found.part)
        if not self._cover(searches, ceiling):
            return None
        context.bank(self._condition_type)
        self._conditions.update()
        conditions = [*(found.part for found in self._conditions.found), *self._comparisons]
        conditions.sort(key=lambda part: part.cost)
        most = 100 + context.effort // TUNING.effort_a_condition
        return cheapest_tree(context, self._branch, list(self._leaves.values()), conditions, most)

    def _cover(self, searches: int, ceiling: int) -> bool:
        """Separate and conquer: take an example that is left, and a leaf right on it and most others."""
        left, cost, self._rounds = self.context.everywhere, 0, self._rounds + 1
        while left:
            rows = list(set_bits(left))
            at = self._rounds * 7919 % len(rows)  # each round starts elsewhere
            seed, rows = 1 << rows[at], rows[at:] + rows[:at]
            is_known = any(mask & seed for mask in self._leaves)
            if searches > 0 or (
                not is_known and searches > -TUNING.searches_to_finish * self.context.is_wide
            ):
                searches -= 1
                self._search(rows[:: -(-len(rows) // TUNING.rows_compared)])
            gains = {p: _gain(p, left) for mask, p in self._leaves.items() if mask & seed}
            if not gains:
                return False
            best = max(gains, key=gains.__getitem__)
            left, cost = left & ~best.mask, cost + best.cost + TUNING.usual_condition_cost * bool(cost)
            # The cover is greedy, and with few examples a tree can often do with a cheaper one.
            if cost >= ceiling * (1 if self.context.is_wide else 2):
                return False
        return True

    def _search(self, rows: Sequence[int]) -> None:
        context = self.context
        banked = [found.part for found in Finder(context.goal, context.right(rows), Need.FIRST).update()]
        if banked and banked[-1].mask.bit_count() == len(rows):
            found = banked[-1:]
        else:
            joined = self._joiner.on_most(rows) if self._joiner else ()
            found = [*banked[-2:], *list(self._undoer.on_most(rows))[-8:], *joined]
        for part in found:
            self._keep(context.tried(part))

    def _keep(self, leaf: Part) -> None:
        if leaf.mask not in self._leaves or leaf.cost < self._leaves[leaf.mask].cost:
            self._leaves[leaf.mask] = leaf


def _gain(leaf: Part, left: int) -> int:
    return TUNING.bits_a_row * (leaf.mask & left).bit_count() - leaf.cost


def _comparisons(context: Context, condition_type: Type) -> Iterator[Part]:
    """Conditions that hold a variable against one of its values, which the banks have no constant for."""
    scope = context.banks.top
    for use, _ in context.uses(Equates, condition_type):
        for level, type_ in enumerate(scope.variables):
            if use.production.parameters == (type_, type_):
                cost = context.banks.productions.prices(type_, scope.variables.count(type_)).variable
                variable = Part(cost, context.everywhere, partial(Derivation, Variable(level)))
                for constant in context.constants([row[level] for row in scope.environments], type_):
                    yield context.call(use, [variable, constant], constant.mask)
