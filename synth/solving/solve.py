"""Solving one task: search, then check and rank what it found."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from synth.domains.builtin import theory_for
from synth.domains.plugins import cutting_calls_after
from synth.language.errors import SynthError, located
from synth.language.grammar import Grammar
from synth.language.printer import show_program
from synth.language.task import Example, Task
from synth.language.types import Type
from synth.search.beam import Beam, BeamSettings, advised_then_plain
from synth.search.bottom_up import BottomUp
from synth.search.guide import Advice, Guide
from synth.search.limits import Limits, Stop, Stopped
from synth.search.outcome import FRONTIER_SIZE, OnProgress, Outcome, Progress
from synth.search.theory import Theory
from synth.solving.conclusion import conclude, ranked, readable
from synth.solving.examiner import Examiner
from synth.solving.restricted import Restricted
from synth.solving.result import Result

BUDGET_IF_CONTRADICTORY = 200_000  # enough to show which of the examples is the odd one


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    seed: int = 0
    compiled: bool = True
    combinators: bool = False
    beam: BeamSettings | None = None  # the paper's search, in place of the banks
    guide: Guide | None = None

    def check(self, task: Task, grammar: Grammar) -> None:
        """Raises SynthError if the guide does not suit."""
        if self.guide is None:
            return
        with located(task.place):
            if task.syntax is not None:
                raise SynthError(
                    "a SyGuS problem has its own grammar, which no model knows; leave --neural out"
                )
            self.guide.check(grammar)

    @property
    def programs_kept(self) -> int:
        return self.beam.width if self.beam else FRONTIER_SIZE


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
    examiner = Examiner(task, grammar, theory)
    contradiction, examples = examiner.contradiction()
    limits = settings.limits
    if contradiction:
        limits = replace(
            limits, budget=min(limits.budget or BUDGET_IF_CONTRADICTORY, BUDGET_IF_CONTRADICTORY)
        )

    def on_progress(progress: Progress) -> None:
        if on_update is not None:
            best = progress.best and readable(progress.best, task.type, grammar, settings.combinators)
            on_update(Update(task.name, *progress[:3], show_program(best) if best else None))

    with cutting_calls_after(limits.timeout if grammar.has_plugins else None) as cut:
        # Search is handed no name and no tests.
        advice = settings.guide.advise(grammar, task.type, examples, theory) if settings.guide else None
        outcome = _search(
            grammar, task.type, examples, theory, replace(settings, limits=limits), advice, on_progress
        )
        programs = [readable(p, task.type, grammar, settings.combinators) for p in outcome.programs]
        frontier = []
        with suppress(Stopped):
            verified = outcome.verified and readable(
                outcome.verified, task.type, grammar, settings.combinators
            )
            scored = examiner.scored(programs)
            if advice and len(scored) > 1:
                appeal = advice.appeal([each.program for each in scored])
                scored = [each._replace(appeal=bits) for each, bits in zip(scored, appeal, strict=True)]
            frontier = examiner.confirmed(ranked(scored), verified)[: settings.programs_kept]
            result = conclude(examiner, outcome, frontier, contradiction)
    if not cut:
        return replace(result, expected={"model": advice.model, "odds": advice.odds}) if advice else result
    # Whatever was cut short, the program has not been checked in full.
    untested = Examiner(replace(task, tests=()), grammar, theory)
    fitting = [scored for scored in frontier if scored.fits]
    result = conclude(untested, outcome, fitting, None)
    message = f"`{cut[0]}` was still running when time ran out; raise --timeout, or mend the plug-in"
    return replace(result, status=Stop.TIMEOUT.value, message=message, tests=len(task.tests))


def _search(
    grammar: Grammar,
    type_: Type,
    examples: Sequence[Example],
    theory: Theory,
    settings: Settings,
    advice: Advice | None,
    on_progress: OnProgress,
) -> Outcome:
    if (shape := settings.beam) is None:
        costs = advice.costs if advice else None
        return BottomUp(
            grammar, type_, examples, theory, settings.limits, settings.seed, on_progress, costs
        ).run()

    def beam(limits: Limits, advice: Advice | None) -> Beam:
        return Beam(grammar, type_, examples, theory, limits, shape, on_progress, advice)

    return advised_then_plain(beam, settings.limits, advice) if advice else beam(settings.limits, None).run()
