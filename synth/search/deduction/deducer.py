"""One round of every deduction that a grammar's rules allow."""

from collections.abc import Iterator

from synth.base.rules import Branches, Combines, Elementwise, Joins, Undoes
from synth.kernel.steps import Among, Need
from synth.search.deduction.context import Context, Finder, Part
from synth.search.deduction.joining import Joiner
from synth.search.deduction.subgoals import Delegator, Subgoal
from synth.search.deduction.trees import cheapest_tree, comparisons
from synth.search.deduction.undoing import undone
from synth.search.tuning import TUNING


class Deducer:
    def __init__(self, context: Context, delegates: bool) -> None:
        self.context, pair, outputs = context, (context.type, context.type), context.outputs
        self.combining = [use for use, _ in context.uses(Combines)]
        self._undoing = list(context.uses(Undoes))
        self._delegators = [Delegator(context, *each) for each in context.uses(Elementwise) if delegates]
        branches = (use for use, _ in context.uses(Branches) if use.production.parameters[1:] == pair)
        self._branch = next(branches, None)
        join = next((use for use, _ in context.uses(Joins) if use.production.parameters == pair), None)
        self._joiner = join and Joiner(context, join, self._branch is not None)
        if self._branch is not None:
            condition, holds = self._branch.production.parameters[0], [Among({True})] * len(outputs)
            bank = context.banks.top.values(condition)
            self._conditions = Finder(bank, holds, Need.SOME_AND_NO_FAILURE, TUNING.most_conditions)
            self._comparisons = list(comparisons(context, condition))
            self._leaves = Finder(context.goal, [Among({o}) for o in outputs], Need.SOME, TUNING.most_leaves)
        self._joined_leaves: dict[int, Part] = {}

    def subgoals(self) -> list[Subgoal]:
        return [subgoal for delegator in self._delegators for subgoal in delegator.new_subgoals()]

    def programs(self) -> Iterator[Part]:
        """Programs that are right on every example in use."""
        context, effort = self.context, self.context.engine.candidates
        if len(set(context.outputs)) == 1 and (whole := context.constant(context.outputs[0], context.type)):
            yield whole
        for use, rule in self._undoing:
            yield from sorted(undone(context, use, rule), key=lambda part: part.cost)[:1]
        joined = None
        if self._joiner:
            self._joiner.update()
            steps, slices = 1000 + effort // TUNING.effort_a_join, 2 + effort // TUNING.effort_a_slice
            if joined := self._joiner.cheapest(context.everywhere, steps, min(slices, 25)):
                yield joined
        if self._branch and len(context.outputs) > 1:
            context.bank(self._branch.production.parameters[0])
            self._conditions.update()
            conditions = [*(found.part for found in self._conditions.found), *self._comparisons]
            conditions.sort(key=lambda part: part.cost)
            if not joined:
                self._join_leaves(conditions, min(effort // TUNING.effort_a_joined_leaf, 100))
            most = 100 + effort // TUNING.effort_a_condition
            if tree := cheapest_tree(context, self._branch, self._all_leaves(), conditions, most):
                yield tree

    def _all_leaves(self) -> list[Part]:
        self._leaves.update()
        constants = self.context.constants(self.context.outputs, self.context.type)
        return [*(found.part for found in self._leaves.found), *constants, *self._joined_leaves.values()]

    def _join_leaves(self, conditions: list[Part], tries: int) -> None:
        """Joined programs for each side of a condition, and for sets of examples grown from one."""
        joiner, everywhere, leaves = self._joiner, self.context.everywhere, self._joined_leaves
        if not joiner:
            return
        known: dict[int, int] = {}

        def covered(mask: int) -> int:
            if mask not in known and len(known) < tries:
                part = joiner.cheapest(mask, 400 + 10 * tries, slicing_steps=tries // 25)
                known[mask] = part.mask if part else 0
                if part and (part.mask not in leaves or part.cost < leaves[part.mask].cost):
                    leaves[part.mask] = part
            return known.get(mask, 0)

        for condition in [c for c in conditions if c.mask != everywhere][: tries // 4]:
            covered(condition.mask)
            covered(everywhere ^ condition.mask)
        left = everywhere
        while left and (group := covered(left & -left)):
            for row in self.context.rows(left & ~group):
                group = covered(group | 1 << row) or group
            left &= ~group
