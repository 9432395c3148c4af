"""Solving one task: search, then check and rank what it found."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from synth.base.task import Task
from synth.domains.builtin import theory_for
from synth.language.grammar import Grammar
from synth.language.printer import show_program
from synth.language.terms import Term
from synth.search.guide import Advice
from synth.search.outcome import OnProgress, Outcome, Problem
from synth.search.shared_limits import SharedLimits
from synth.search.tuning import TUNING
from synth.solving.conclusion import conclude, ranked, readable, with_dependencies
from synth.solving.noise import Tolerant
from synth.solving.overrun import Overrun
from synth.solving.restricted import Restricted
from synth.solving.result import Result
from synth.solving.strategy import Settings, run_search
from synth.solving.verifier import Scored, Verifier

NO_ROOM_FOR_OTHERS = "a limit cut short the search for other answers"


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
    verifier = Verifier(task, grammar, replace(theory, cores=settings.cores))
    settings = replace(settings, limits=settings.limits.less(task.seconds_spent))

    def on_progress(candidates: int, seconds: float, cost: int, programs: list[Term]) -> None:
        if on_update is not None:
            best = _text(programs[0], verifier, settings) if programs else None
            on_update(Update(task.name, candidates, seconds, cost, best))

    overrun = Overrun(settings.limits)
    if (found := overrun.searching(partial(_search, verifier, settings, on_progress))) is None:
        return overrun.result(verifier, None, [])
    frontier = overrun.checking(partial(_frontier, found, settings))
    result = None if frontier is None else overrun.checking(partial(_result, found, frontier, settings))
    if frontier is None or result is None or overrun.primitive:
        return overrun.result(found.verifier, found.outcome, frontier or [])
    if settings.top > 1 and result.fits:
        with_others = overrun.checking(
            partial(_with_alternatives, result, found.verifier, frontier, settings)
        )
        return with_others or replace(result, warnings=(*result.warnings, NO_ROOM_FOR_OTHERS))
    return result


class _Found(NamedTuple):
    outcome: Outcome
    verifier: Verifier  # of the examples that were not given up
    advice: Advice | None
    contradiction: str | None = None
    tolerant: Tolerant | None = None


def _search(verifier: Verifier, settings: Settings, on_progress: OnProgress) -> _Found:
    task, grammar, theory, limits = verifier.task, verifier.grammar, verifier.theory, settings.limits
    contradiction, examples = verifier.contradiction()
    advice = settings.guide.advise(grammar, task.type, examples, theory) if settings.guide else None
    problem = Problem(grammar, task.type, examples, theory, settings.seed, advice, on_progress)
    if contradiction and verifier.surplus() > settings.allowed_errors:
        limits = replace(limits, budget=min(filter(None, [limits.budget, TUNING.budget_if_contradictory])))
    elif settings.allowed_errors:
        tolerant = Tolerant(settings, verifier)
        outcome = tolerant.run(problem)
        return _Found(outcome, verifier.without(set(tolerant.given_up)), advice, tolerant=tolerant)
    return _Found(run_search(problem, settings, limits), verifier, advice, contradiction)


def _result(found: _Found, frontier: Sequence[Scored], settings: Settings) -> Result:
    outcome, verifier, advice, contradiction, tolerant = found
    result = conclude(verifier, outcome, frontier, contradiction)
    if tolerant and tolerant.given_up:
        result = tolerant.confessed(result, frontier[0].program, lambda p: _text(p, verifier, settings))
    return replace(result, guide={"model": advice.model, "odds": advice.odds}) if advice else result


def _text(program: Term, verifier: Verifier, settings: Settings) -> str:
    return show_program(readable(program, verifier.task.type, verifier.grammar, settings.combinators))


def _frontier(found: _Found, settings: Settings) -> list[Scored]:
    outcome, verifier, advice, *_ = found

    def shown(program: Term) -> Term:
        return readable(program, verifier.task.type, verifier.grammar, settings.combinators)

    scored = verifier.scored(map(shown, outcome.programs))
    if advice and len(scored) > 1:
        appeal = advice.appeal([each.program for each in scored])
        scored = [each._replace(appeal=bits) for each, bits in zip(scored, appeal, strict=True)]
    verified = outcome.verified and shown(outcome.verified)
    return verifier.confirmed(ranked(scored), verified)[: settings.programs_kept]


def _with_alternatives(
    result: Result, verifier: Verifier, frontier: Sequence[Scored], settings: Settings
) -> Result:
    from synth.solving.ambiguity import Ambiguity

    task, grammar = verifier.task, verifier.grammar
    sketch, known = settings.sketch_for(task.type, grammar), [scored.program for scored in frontier]

    def admit(program: Term) -> Term | None:
        is_shaped = sketch is None or sketch.matches(program)
        return readable(program, task.type, grammar, settings.combinators) if is_shaped else None

    shared = SharedLimits(settings.limits, result.candidates, result.seconds)
    ambiguity = Ambiguity(verifier, frontier[0], settings.seed)
    ambiguity.explore(known, settings.top - 1, shared, admit)
    rivals, telling = ambiguity.rivals[: settings.top - 1], ambiguity.most_telling()
    return replace(
        with_dependencies(result, grammar, [*known, *(rival.scored.program for rival in rivals)]),
        alternatives=tuple(map(ambiguity.alternative, rivals)),
        next_line=telling.line if telling else None,
        candidates=shared.candidates,
        seconds=round(shared.seconds, 4),
        warnings=(*result.warnings, *[NO_ROOM_FOR_OTHERS] * bool(shared.stop)),
    )
