"""Solving one task: search, then check and rank what it found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from synth.base.task import Task
from synth.language.grammar import Grammar
from synth.language.printer import show_program
from synth.language.semantics import Semantics
from synth.language.terms import Term
from synth.search.guide import Advice
from synth.search.outcome import Outcome, Problem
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
    verifier = Verifier(task, Semantics(grammar, task.options, settings.compiled, settings.cores))
    settings = replace(settings, limits=settings.limits.less(task.seconds_spent))
    overrun, solver = Overrun(settings.limits), _Solver(verifier, settings, on_update)
    if (outcome := overrun.searching(solver.search)) is None:
        return overrun.result(verifier, None, [])
    frontier = overrun.checking(partial(solver.frontier, outcome))
    result = None if frontier is None else overrun.checking(partial(solver.result, outcome, frontier))
    if frontier is None or result is None or overrun.primitive:
        return overrun.result(solver.verifier, outcome, frontier or [])
    if settings.top > 1 and result.fits:
        with_others = overrun.checking(partial(solver.with_alternatives, result, frontier))
        return with_others or replace(result, warnings=(*result.warnings, NO_ROOM_FOR_OTHERS))
    return result


@dataclass
class _Solver:
    """The steps of solving, any of which a limit may cut short."""

    verifier: Verifier  # after the search, of the examples that were not given up
    settings: Settings
    on_update: Callable[[Update], None] | None
    advice: Advice | None = None
    contradiction: str | None = None
    tolerant: Tolerant | None = None
    _best: tuple[Term | None, str | None] = (None, None)

    def search(self) -> Outcome:
        verifier, settings, limits = self.verifier, self.settings, self.settings.limits
        contradiction, examples = verifier.contradiction()
        given = verifier.semantics, verifier.task.type, examples
        self.advice = settings.guide.advise(*given) if settings.guide else None
        problem = Problem(*given, settings.seed, self.advice, self._on_progress, verifier.task.is_whole)
        if contradiction and verifier.surplus() > settings.allowed_errors:
            self.contradiction, most = contradiction, TUNING.budget_if_contradictory
            limits = replace(limits, budget=min(limits.budget or most, most))
        elif settings.allowed_errors:
            self.tolerant = Tolerant(settings, verifier)
            outcome = self.tolerant.run(problem)
            self.verifier = verifier.without(set(self.tolerant.given_up))
            return outcome
        return run_search(problem, settings, limits)

    def frontier(self, outcome: Outcome) -> list[Scored]:
        scored = self.verifier.scored(map(self._shown, outcome.programs))
        if self.advice and len(scored) > 1:
            appeal = self.advice.appeal([each.program for each in scored])
            scored = [each._replace(appeal=bits) for each, bits in zip(scored, appeal, strict=True)]
        verified = outcome.verified and self._shown(outcome.verified)
        return self.verifier.confirmed(ranked(scored), verified)[: self.settings.programs_kept]

    def result(self, outcome: Outcome, frontier: Sequence[Scored]) -> Result:
        result, advice = conclude(self.verifier, outcome, frontier, self.contradiction), self.advice
        if self.tolerant and self.tolerant.given_up:
            result = self.tolerant.confessed(result, frontier[0].program, self._shown)
        return replace(result, guide={"model": advice.model, "odds": advice.odds}) if advice else result

    def with_alternatives(self, result: Result, frontier: Sequence[Scored]) -> Result:
        from synth.solving.ambiguity import Ambiguity

        settings, grammar, known = self.settings, self.verifier.grammar, [each.program for each in frontier]
        sketch = settings.sketch_for(self.verifier.task.type, grammar)

        def admit(program: Term) -> Term | None:
            return self._shown(program) if sketch is None or sketch.matches(program) else None

        shared = SharedLimits(settings.limits, result.candidates, result.seconds)
        ambiguity = Ambiguity(self.verifier, frontier[0], settings.seed)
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

    def _shown(self, program: Term) -> Term:
        return readable(program, self.verifier.task.type, self.verifier.grammar, self.settings.combinators)

    def _on_progress(self, candidates: int, seconds: float, cost: int, programs: list[Term]) -> None:
        if self.on_update is not None:
            if programs and programs[0] is not self._best[0]:  # a deep tree is slow to print
                self._best = programs[0], show_program(self._shown(programs[0]))
            self.on_update(Update(self.verifier.task.name, candidates, seconds, cost, self._best[1]))
