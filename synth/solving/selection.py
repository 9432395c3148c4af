"""Solving data that can be posed as a task in several ways, within one set of limits."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from synth.base.task import Task
from synth.language.grammar import Grammar
from synth.search.limits import Limits
from synth.search.tuning import TUNING
from synth.solving.result import Result
from synth.solving.solve import Update, solve_task
from synth.solving.strategy import Settings


def solve_best_of(
    choices: Sequence[tuple[Task, Grammar, Settings]], on_update: Callable[[Update], None]
) -> tuple[int, Result]:
    """The task with the shortest answer that comes quickly or, failing that, the first. And its result."""

    def solved(at: int, limits: Limits) -> Result:
        task, grammar, settings = choices[at]
        return solve_task(task, grammar, replace(settings, limits=limits), on_update)

    limits, tried = choices[0][2].limits, []
    if len(choices) > 1:
        parts, most = 2 * len(choices), TUNING.budget_to_compare
        budget = max(1, min(most, limits.budget // parts)) if limits.budget else most
        brief = replace(limits, budget=budget, timeout=limits.timeout and limits.timeout / parts)
        tried = [solved(at, brief) for at in range(len(choices))]
    candidates, seconds = sum(r.candidates for r in tried), sum(r.seconds for r in tried)
    if good := [at for at, result in enumerate(tried) if result.status == "solved" and not result.memorised]:
        best = min(good, key=lambda at: tried[at].bits or 0)
        return best, replace(tried[best], candidates=candidates, seconds=round(seconds, 4))
    timeout = limits.timeout and max(limits.timeout - seconds, limits.timeout / 4)
    left = limits.budget and max(1, limits.budget - candidates)
    last = solved(0, replace(limits, budget=left, timeout=timeout))
    return 0, replace(last, candidates=last.candidates + candidates, seconds=round(last.seconds + seconds, 4))
