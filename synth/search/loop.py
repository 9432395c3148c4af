"""The search loop for one goal: enumerate a level, deduce from the banks, and start again where need be."""

from collections.abc import Generator, Iterator
from contextlib import closing
from math import inf

from synth.search.banks import Policy
from synth.search.budget import Answer, Budget
from synth.search.goal import Goal
from synth.search.passes import Pass
from synth.search.tuning import TUNING


def search(goal: Goal, budget: Budget) -> Generator[Answer | None]:
    """Answers as they are found, and None after each level, so that several goals can take turns."""
    budget.goals.append(goal)
    policies = list(schedule(goal))
    while policies and budget.left > 0 and not (goal.is_solved or goal.is_exhausted):
        with closing(Pass(goal, policies.pop(0), budget)) as current:
            while current.is_growing:
                yield from current.enumerate_level()
                if current.is_deduction_due:
                    yield from current.deduce()
                if current.is_growing:
                    yield None
            if again := current.finish():  # with a counterexample, or with room for larger values
                policies.insert(0, again)
        if not any(policy.keeps_a_ledger for policy in policies):
            goal.ledger = None


def schedule(goal: Goal) -> Iterator[Policy]:
    """Each pass starts from the cheapest programs, and sets less aside than the last."""
    prunes, take_functions = goal.productions.prunes, goal.productions.take_functions
    main = Policy(TUNING.probes, TUNING.main_budget, failures_kept=TUNING.failures_kept, deduces=True)
    if goal.is_wide:
        yield main._replace(sharing=False)
        return
    may_start_again = prunes or len(goal.in_use) < len(goal.examples)
    has_room = (goal.watch.limits.max_memory or inf) >= TUNING.memory_for_a_ledger
    main = main._replace(keeps_a_ledger=may_start_again and has_room)
    if (take_functions and not goal.part_of) or prunes:
        yield Policy(TUNING.first_probes, TUNING.gathering_budget, TUNING.pace, sharing=False)
    if prunes:  # its values are nearer to those that functions will meet
        yield Policy(TUNING.first_probes, TUNING.pruned_gathering_budget, TUNING.pace, slack=0)
    if not take_functions:  # it can show that there is no answer
        yield Policy(0, TUNING.roomy_budget, sharing=False, deduces=not prunes)
    if prunes:
        main = main._replace(pace=TUNING.pace, slack=0)
        yield main._replace(budget=TUNING.first_pruned_budget)  # its probes may merge the function wanted
        yield Policy(TUNING.probes, TUNING.forgiving_budget, TUNING.pace, slack=1)  # for a slip in an example
    yield main
    for probes in TUNING.more_probes:
        yield Policy(probes, 3 * TUNING.main_budget, deduces=not prunes)
    yield Policy(TUNING.probes, merge_functions=False)
