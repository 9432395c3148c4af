"""A task and its subgoals under one set of costs. They take turns, a level at a time."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from synth.kernel.steps import UNLIMITED
from synth.search.budget import Answer, Budget
from synth.search.deduction.subgoals import Subgoal
from synth.search.goal import Goal
from synth.search.loop import search
from synth.search.tuning import TUNING


@dataclass(eq=False)
class _Turn:
    goal: Goal | None  # a subgoal's is made when its turn first comes
    subgoal: Subgoal | None = None
    answers: Generator[Answer | None] | None = None
    is_over: bool = False


class Agenda:
    def __init__(self, task: Goal, budget: Budget) -> None:
        self.task, self._budget, self._turns = task, budget, [_Turn(task)]

    @property
    def spent(self) -> int:
        return sum(turn.goal.spent for turn in self._turns if turn.goal)

    @property
    def is_over(self) -> bool:
        return self._turns[0].is_over

    def next_level(self) -> Iterator[Answer]:
        """Of the goal that is furthest behind its share. The subgoals together get as much as the task."""
        task = self.task
        for subgoal in sorted(task.subgoals, key=lambda subgoal: subgoal.cost):
            if all(subgoal != turn.subgoal for turn in self._turns):
                self._turns.append(_Turn(None, subgoal))
        task.subgoals.clear()
        if task.needs_a_wide_goal and not any(turn.goal and turn.goal.is_wide for turn in self._turns):
            self._turns.append(_Turn(task.widened()))
        waiting = [turn for turn in self._turns if not turn.is_over]
        claims = sum(_claim(turn.subgoal) for turn in waiting if turn.subgoal)
        turn = min(waiting, key=lambda turn: _effort_for_its_share(turn, claims))
        turn.is_over, part = True, turn.subgoal
        if part and not turn.goal and (examples := part.examples(task.examples, task.evaluator)):
            turn.goal = Goal(
                task.productions.inner, part.type, examples, task.watch, task.seed, part_of=(task, part)
            )
        if goal := turn.goal:  # or else the subgoal contradicts itself
            turn.answers = turn.answers or search(goal, self._budget)
            for answer in turn.answers:
                if answer is None:
                    # It is over if all that it could still find is longer than an answer in hand.
                    reached, best = goal.cost_reached, min(task.answers.values(), default=UNLIMITED)
                    turn.is_over = not goal.is_solved and reached + (part.cost if part else 0) > best + 1
                    return
                yield answer

    def close(self) -> None:
        for turn in self._turns:
            if turn.answers:
                turn.answers.close()


def _effort_for_its_share(turn: _Turn, claims: float) -> float:
    effort = turn.goal.spent + TUNING.effort_a_level * turn.goal.levels_built if turn.goal else 0
    return (effort + TUNING.effort_to_start) * claims / _claim(turn.subgoal) if turn.subgoal else effort


def _claim(subgoal: Subgoal) -> float:
    return float(2 ** (-subgoal.cost / TUNING.bits_to_halve_a_claim))
