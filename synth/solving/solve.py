"""Solving one task: search, then check and rank what it found."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from synth.domains.builtin import theory_for
from synth.domains.plugins import cutting_calls_after
from synth.language.grammar import Grammar
from synth.language.printer import show_program
from synth.language.task import Task
from synth.language.terms import Term
from synth.search.guide import Advice
from synth.search.limits import Stop, Stopped
from synth.search.outcome import Outcome, Progress
from synth.search.series import Series
from synth.solving.conclusion import conclude, ranked, readable, with_dependencies
from synth.solving.examiner import Examiner, Scored
from synth.solving.noise import confess, search_allowing
from synth.solving.restricted import Restricted
from synth.solving.result import Result
from synth.solving.strategy import Settings, Strategy

BUDGET_IF_CONTRADICTORY = 200_000  # enough to show which of the examples is the odd one


class Update(NamedTuple):
    """How a running task is getting on."""

    name: str
    candidates: int
    seconds: float
    cost_reached: int
    best: str | None


def solve_task(
    task: Task, grammar: Grammar, settings: Settings, on_update: Callable[[Update], None] | None = None
) -> Result:
    settings.check(task, grammar)
    if task.syntax is not None:
        restricted, settings = Restricted(task), replace(settings, combinators=False, beam=None)
        report = on_update and (lambda update: on_update(update._replace(best=None)))
        return restricted.restored(solve_task(restricted.task, restricted.grammar, settings, report))
    theory = theory_for(grammar, task.type, task.directed, settings.compiled)
    examiner = whole = Examiner(task, grammar, theory)
    contradiction, examples = examiner.contradiction()
    limits = settings.limits
    if contradiction and examiner.surplus() > settings.allowed_errors:
        limits = replace(
            limits, budget=min(limits.budget or BUDGET_IF_CONTRADICTORY, BUDGET_IF_CONTRADICTORY)
        )
    else:
        contradiction = None

    def on_progress(progress: Progress) -> None:
        if on_update is not None:
            best = progress.best and readable(progress.best, task.type, grammar, settings.combinators)
            on_update(Update(task.name, *progress[:3], show_program(best) if best else None))

    with cutting_calls_after(limits.timeout if grammar.has_plugins else None) as cut:
        advice = settings.guide.advise(grammar, task.type, examples, theory) if settings.guide else None
        search = Strategy(grammar, task.type, theory, settings, advice, on_progress).search
        given_up: Sequence[int] = ()
        if settings.allowed_errors and not contradiction:
            outcome, given_up = search_allowing(settings.allowed_errors, search, whole, limits, settings.seed)
            examiner = whole.without(given_up)
        else:
            outcome = search(examples, limits)
        frontier = []
        with suppress(Stopped):
            frontier = _frontier(examiner, outcome, settings, advice)
            result = conclude(examiner, outcome, frontier, contradiction)
            if given_up:
                result = confess(result, frontier[0].program, given_up, whole)
            if settings.top > 1 and result.fits:
                result = _with_alternatives(result, examiner, frontier, settings)
    if not cut:
        return replace(result, expected={"model": advice.model, "odds": advice.odds}) if advice else result
    # Whatever was cut short, the program has not been checked in full.
    untested = Examiner(replace(examiner.task, tests=()), grammar, theory)
    fitting = [scored for scored in frontier if scored.fits]
    result = conclude(untested, outcome, fitting, None)
    message = f"`{cut[0]}` was still running when time ran out; raise --timeout, or mend the plug-in"
    return replace(result, status=Stop.TIMEOUT.value, message=message, tests=len(task.tests))


def _frontier(
    examiner: Examiner, outcome: Outcome, settings: Settings, advice: Advice | None
) -> list[Scored]:
    def shown(program: Term) -> Term:
        return readable(program, examiner.task.type, examiner.grammar, settings.combinators)

    scored = examiner.scored(map(shown, outcome.programs))
    if advice and len(scored) > 1:
        appeal = advice.appeal([each.program for each in scored])
        scored = [each._replace(appeal=bits) for each, bits in zip(scored, appeal, strict=True)]
    verified = outcome.verified and shown(outcome.verified)
    return examiner.confirmed(ranked(scored), verified)[: settings.programs_kept]


def _with_alternatives(
    result: Result, examiner: Examiner, frontier: Sequence[Scored], settings: Settings
) -> Result:
    from synth.solving.ambiguity import Ambiguity

    task, grammar = examiner.task, examiner.grammar
    sketch, known = settings.sketch_for(task.type, grammar), [scored.program for scored in frontier]

    def admit(program: Term) -> Term | None:
        is_shaped = sketch is None or sketch.matches(program)
        return readable(program, task.type, grammar, settings.combinators) if is_shaped else None

    series = Series(settings.limits, result.candidates, result.seconds)
    ambiguity = Ambiguity(examiner, frontier[0], settings.seed)
    ambiguity.explore(known, settings.top - 1, series, admit)
    rivals, telling = ambiguity.rivals[: settings.top - 1], ambiguity.most_telling()
    cut_short = (
        [f"the {series.stop.value} limit cut short the search for other answers"] if series.stop else []
    )
    return replace(
        with_dependencies(result, grammar, [*known, *(rival.scored.program for rival in rivals)]),
        alternatives=tuple(map(ambiguity.alternative, rivals)),
        next_row=telling.line if telling else None,
        candidates=series.candidates,
        seconds=round(series.seconds, 4),
        warnings=(*result.warnings, *cut_short),
    )
