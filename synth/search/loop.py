"""The search loop for one goal: enumerate a level, deduce from the banks, and start again where need be."""

from collections.abc import Generator, Iterator
from contextlib import closing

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


def schedule(goal: Goal) -> Iterator[Policy]:
    """Each pass starts from nothing, and sets less aside than the last."""
    prunes, take_functions = goal.productions.prunes, goal.productions.take_functions
    if goal.is_wide:
        yield Policy(10, sharing=False, failures_kept=TUNING.failures_kept, deduces=True)
        return
    pace, slack = (TUNING.pace, 0) if prunes else (0, None)
    if take_functions or prunes:
        yield Policy(6, 1_000, TUNING.pace, sharing=False)  # gathers values to probe with
    if prunes:
        yield Policy(8, 3_000_000, pace, slack=0, deduces=True)
        yield Policy(8, 300_000, pace, slack=1)  # finds the near miss when an example has a slip in it
    if not take_functions:
        yield Policy(0, 30_000, sharing=False, deduces=not prunes)  # can show that there is no answer
    yield Policy(10, 300_000_000, pace, slack=slack, failures_kept=TUNING.failures_kept, deduces=True)
    for probes in (16, 48):
        yield Policy(probes, 1_000_000_000, deduces=not prunes)
    yield Policy(8, merge_functions=False)
