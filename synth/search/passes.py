"""One pass over a goal's banks, from the cheapest level, with the examples now in use.

An engine cannot pause inside a level, so it calls back. `_report` does at once what cannot wait for the
level's end, and raises LimitReached to halt the engine. `_stream` turns the rest into a generator.
"""

from collections.abc import Callable, Iterator
from functools import partial

from synth.base.task import Example
from synth.base.terms import Term
from synth.kernel.steps import EXACT, UNLIMITED, Derivation, LimitReached
from synth.language.grammar import LET
from synth.search.banks import Banks, Policy
from synth.search.budget import Answer, Budget
from synth.search.deduction.combining import combine
from synth.search.deduction.context import DeductionContext, Part
from synth.search.deduction.deducer import Deducer
from synth.search.goal import Goal
from synth.search.overfitting import is_worth_a_restart, most_bits_of_a_tree
from synth.search.sharing import with_a_let
from synth.search.tuning import TUNING


class Pass:
    def __init__(self, goal: Goal, policy: Policy, budget: Budget) -> None:
        self._goal, self._policy, self._budget, tick = goal, policy, budget, goal.watch.tick
        self._banks = banks = Banks(
            goal.productions,
            goal.type,
            goal.in_use,
            policy,
            tick,
            goal.probes,
            self._report,
            goal.notes,
            goal.ledger,
        )
        self._engine = banks.engine
        goal.banks, goal.ledger = banks, banks.ledger
        self._levels, goal.left_out = banks.levels(), banks.left_out
        self.is_growing, self._found = True, list[Answer]()
        self._is_complete = self._is_refuted = self._is_combining = False
        self._combined: list[int] = []  # the sizes of the fits
        self._engine.bar = self._fits = self._levels_since_solved = 0
        self._next_deduction, self._cheapest_deduced = TUNING.first_deduction, UNLIMITED
        deduces = policy.deduces and not goal.productions.sketch
        self._deducer = (
            Deducer(DeductionContext(banks), delegates=not (goal.part_of or goal.is_wide))
            if deduces
            else None
        )

    @property
    def is_deduction_due(self) -> bool:
        is_time = self._engine.candidates >= self._next_deduction if self.is_growing else self._is_complete
        return is_time and self._deducer is not None and not self._goal.is_solved

    @property
    def _ceiling(self) -> int:
        """The cost that a deduced program has to be under. Costs are rounded, so it has a little slack."""
        return min([self._cheapest_deduced, *(int(bits) + 3 for bits in self._goal.answers.values())])

    @property
    def _largest_combined(self) -> int:
        return min(self._combined) - 1 if len(self._combined) >= TUNING.any_combined else UNLIMITED

    def enumerate_level(self) -> Iterator[Answer]:
        return self._stream(self._enumerate_level)

    def deduce(self) -> Iterator[Answer]:
        return self._stream(self._deduce)

    def finish(self) -> Policy | None:
        """Tell the goal what was learned. Returns a policy if the pass should be run again."""
        goal, banks, policy = self._goal, self._banks, self._policy
        if self._is_refuted:
            return policy
        if not goal.is_solved and self._budget.left > 0:
            banks.gather_probes()
        if self._is_complete:
            is_thorough = banks.tries_everything()
            goal.is_exhausted = is_thorough and not banks.dropped()
            if banks.dropped() and not policy.roomy:
                return policy._replace(roomy=True, budget=UNLIMITED if is_thorough else TUNING.roomy_budget)
        return None

    def close(self) -> None:
        self._goal.spent_before, self._goal.banks = self._goal.spent, None
        self._banks.close()
        self.__dict__.clear()

    def _enumerate_level(self) -> None:
        if (cost := next(self._levels, None)) is None:
            self.is_growing, self._is_complete = False, True
            return
        goal = self._goal
        goal.cost_reached, goal.levels_built = max(goal.cost_reached, cost), goal.levels_built + 1
        self._levels_since_solved += goal.is_solved
        self.is_growing = self._levels_since_solved < 3

    def _deduce(self) -> None:
        goal, deducer = self._goal, self._deducer
        assert deducer is not None
        goal.subgoals += deducer.subgoals()
        for part in () if goal.is_wide else deducer.programs(self._ceiling):  # the main goal does it cheaper
            if counterexample := self._submit(part):
                self._refute(counterexample)
        if deducer.can_split and not goal.needs_a_wide_goal:
            self._split_cases(deducer)
        if deducer.combining and self._engine.candidates >= TUNING.first_combining:
            self._combine(deducer)
        self._next_deduction = int(TUNING.growth_between_deductions * self._engine.candidates)

    def _split_cases(self, deducer: Deducer) -> None:
        """A task with many examples would draw them in one by one, so it calls for a wide goal."""
        goal = self._goal
        tree = deducer.tree(min(self._ceiling, most_bits_of_a_tree(goal)))
        counterexample = self._submit(tree) if tree else None
        if len(goal.examples) > TUNING.most_in_use and not (goal.is_wide or goal.part_of):
            goal.needs_a_wide_goal = bool(counterexample) or goal.spent > TUNING.first_wide_effort
        elif counterexample:
            self._refute(counterexample)

    def _combine(self, deducer: Deducer) -> None:
        """Only its fits are heard of. A patchwork may come nearer than any miss, but tells less."""
        engine, bar = self._engine, self._engine.bar
        engine.bar, engine.largest, self._is_combining = UNLIMITED, self._largest_combined, True
        combine(deducer.context, deducer.combining)
        engine.bar, engine.largest, self._is_combining = bar, UNLIMITED, False

    def _submit(self, deduced: Part) -> Example | None:
        """Accept it if it is a shorter answer. Returns an example that it fails, if that is worth using."""
        goal = self._goal
        goal.watch.tick()
        if deduced.cost >= self._ceiling:
            return None
        if failed := goal.counterexample(program := self._banks.term(deduced.build())):
            return failed if is_worth_a_restart(deduced.cost, failed, goal) else None
        if self._accept(program, deduced=True):
            self._cheapest_deduced = deduced.cost
        return None

    def _refute(self, counterexample: Example) -> None:
        self._goal.use([*self._goal.in_use, counterexample])
        self._is_refuted = True
        raise LimitReached

    def _accept(self, fit: Term, deduced: bool) -> bool:
        """False if it is no answer after all."""
        goal, program = self._goal, self._goal.answer_from(fit)
        if program is not None and (deduced or goal.part_of):
            program = self._shortest(program, goal.part_of[0] if goal.part_of else goal)
        if program is not None:
            self._found.append(self._budget.cut_for(program, deduced or goal.part_of is not None))
            self._limit_engine()
        return program is not None

    def _shortest(self, deduced: Term, task: Goal) -> Term | None:
        """Deduction puts primitives together one by one, where a definition or a `let` may say it better."""
        own = task.productions
        bits, ways = partial(own.costs.bits, type_=task.type), own.definitions.ways_to_say(deduced, task.type)
        if not self._goal.part_of and own.grammar.weight(LET) and own.grammar.lambdas:
            ways = [with_a_let(way, bits) for way in ways]
        return min(ways, key=bits, default=None) if ways[1:] else next(iter(ways), None)

    def _limit_engine(self) -> None:
        left = -(-self._budget.left // self._banks.weight)
        self._engine.limit = min(self._policy.budget, self._engine.candidates + left)

    def _stream(self, work: Callable[[], None]) -> Iterator[Answer]:
        self._limit_engine()
        try:
            work()
        except LimitReached:
            self.is_growing = self._is_complete = False
        finally:  # an answer counts even if time or memory then ran out
            found, self._found = self._found, []
            yield from found

    def _report(self, derivation: Derivation, score: int) -> None:
        goal, engine = self._goal, self._engine
        program, is_exact = self._banks.term(derivation), score == len(goal.in_use) * EXACT
        failed = goal.counterexample(program) if is_exact else None
        if failed or not is_exact:
            refutes = failed is not None and failed not in goal.in_use and not goal.is_solved
            if not self._is_combining:
                engine.bar = max(engine.bar, goal.note_miss(program, score - refutes))
            if failed and refutes:
                self._refute(failed)
        elif self._is_combining:
            self._combined.append(derivation.size)
            engine.largest = self._largest_combined
            self._accept(program, deduced=True)
        else:
            goal.is_solved, engine.bar, self._fits = True, UNLIMITED, self._fits + 1
            self._accept(program, deduced=False)
            if self._fits == TUNING.most_fits:
                raise LimitReached
