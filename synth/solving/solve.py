"""Solving one task: search, then check and rank what it found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from synth.domains.builtin import theory_for
from synth.domains.plugins import cutting_calls_after
from synth.language.combinators import to_combinators
from synth.language.cost import CostModel
from synth.language.errors import plural
from synth.language.grammar import Grammar
from synth.language.inference import name_variables
from synth.language.printer import show_program
from synth.language.task import Task
from synth.language.terms import Lambda, Term, eta_reduce
from synth.language.types import Type
from synth.search.bottom_up import BottomUp
from synth.search.limits import Limits, Stop
from synth.search.outcome import FRONTIER_SIZE, Outcome, Progress
from synth.solving.catalog import dependencies, label
from synth.solving.examiner import Examiner, likelihood
from synth.solving.result import Candidate, Result

EXAMPLES_KEPT = 100
BUDGET_IF_CONTRADICTORY = 200_000  # enough to show which of the examples is the odd one


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    seed: int = 0
    compiled: bool = True
    combinators: bool = False


class Update(NamedTuple):
    """How a running task is getting on."""

    name: str
    candidates: int
    seconds: float
    cost_reached: int
    best: str | None


class _Scored(NamedTuple):
    program: Term
    credits: list[float]
    bits: float


def solve_task(
    task: Task, grammar: Grammar, settings: Settings, on_update: Callable[[Update], None] | None = None
) -> Result:
    theory = theory_for(grammar, task.type, task.directed, settings.compiled)
    examiner = Examiner(task, grammar, theory)
    contradiction, examples = examiner.contradiction()
    limits = settings.limits
    if contradiction:
        limits = replace(
            limits, budget=min(limits.budget or BUDGET_IF_CONTRADICTORY, BUDGET_IF_CONTRADICTORY)
        )

    def shown(program: Term) -> Term:
        return readable(program, task.type, grammar, settings.combinators)

    def on_progress(progress: Progress) -> None:
        if on_update is not None:
            best = None if progress.best is None else show_program(shown(progress.best))
            on_update(Update(task.name, *progress[:3], best))

    has_plugins = any(entry.meaning and entry.meaning.plugin for entry in grammar.entries.values())
    with cutting_calls_after(limits.timeout if has_plugins else None):
        # Search is handed no name and no tests.
        outcome = BottomUp(grammar, task.type, examples, theory, limits, settings.seed, on_progress).run()
        frontier = _ranked([shown(program) for program in outcome.programs], outcome, task, grammar, examiner)
        tests = examiner.credits(frontier[0].program, task.tests) if frontier else []
        status, message = _verdict(outcome, frontier, tests, examiner)

    definitions, plugins = dependencies(grammar, [scored.program for scored in frontier])
    candidates = [
        Candidate(show_program(s.program), round(s.bits, 3), likelihood(s.credits)) for s in frontier
    ]
    return Result(
        name=task.name,
        status="contradictory" if contradiction else status,
        type=str(task.type),
        grammar=label(grammar),
        program=candidates[0].program if frontier else None,
        passed=frontier[0].credits.count(1) if frontier else 0,
        examples=len(task.examples),
        tests_passed=tests.count(1),
        tests=len(task.tests),
        bits=candidates[0].bits if frontier else None,
        candidates=outcome.candidates,
        seconds=round(outcome.seconds, 4),
        message=contradiction or message,
        warnings=(*outcome.notes, *_plugin_warnings(outcome)),
        raised={name: tally.raised for name, tally in outcome.tallies.items() if tally.raised},
        definitions=definitions,
        plugins=plugins,
        directed=task.directed,
        task=replace(task, examples=task.examples[:: -(-len(task.examples) // EXAMPLES_KEPT)], tests=()),
        frontier=tuple(candidates),
    )


def readable(program: Term, type_: Type, grammar: Grammar, combinators: bool = False) -> Term:
    """The inputs by name, and no other variable that is not needed."""
    if combinators or not grammar.lambdas:
        return to_combinators(program)

    def tidied(term: Term) -> Term:
        return Lambda(tidied(term.body)) if isinstance(term, Lambda) else eta_reduce(term)

    return name_variables(tidied(program), grammar.types, type_)


def _ranked(
    programs: list[Term], outcome: Outcome, task: Task, grammar: Grammar, examiner: Examiner
) -> list[_Scored]:
    """Solutions by description length; near misses by examples passed, and then in search's order."""
    costs = CostModel(grammar)
    scored = [
        _Scored(program, examiner.credits(program, task.examples), costs.bits(program, task.type))
        for program in dict.fromkeys(programs)
    ]
    scored.sort(key=lambda s: (-s.credits.count(1), round(s.bits, 6) if outcome.stop is Stop.SOLVED else 0))
    return scored[:FRONTIER_SIZE]


def _verdict(
    outcome: Outcome, frontier: list[_Scored], tests: list[float], examiner: Examiner
) -> tuple[str, str | None]:
    task = examiner.task
    if frontier and min(frontier[0].credits) == 1:
        if min(tests, default=1) == 1:
            return "solved", None
        fault = examiner.first_fault(frontier[0].program, task.tests, tests, "test")
        return (
            "overfit",
            f"the program fits the examples but not the tests; add an example like the test\n{fault}",
        )
    tried = plural(outcome.candidates, "candidate")
    reasons = {
        Stop.TIMEOUT: f"time ran out after {tried}; check the examples, raise --timeout, "
        "or define a part of the answer in a grammar",
        Stop.BUDGET: f"the budget ran out after {tried}; raise --budget",
        Stop.MEMORY: f"memory ran out after {tried}; raise --max-memory, or lower --jobs",
        Stop.EXHAUSTED: "no program in this grammar fits the examples; check them, or add to the grammar"
        if outcome.candidates
        else f"nothing in this grammar can make a value of type {task.output_type} from these inputs",
    }
    # A solution to the consistent examples ends here too, and its message is replaced.
    lines = [reasons.get(outcome.stop, "")]
    if frontier:
        lines.append(examiner.first_fault(frontier[0].program, task.examples, frontier[0].credits, "example"))
    return outcome.stop.value, "\n".join(lines)


def _plugin_warnings(outcome: Outcome) -> Iterator[str]:
    for tally in outcome.tallies.values():
        if tally.raised and (tally.raised == tally.calls or outcome.stop is not Stop.SOLVED):
            share = "all" if tally.raised == tally.calls else f"{tally.raised:,}"
            yield f"{tally.first_error}; it failed on {share} of its {plural(tally.calls, 'call')}"
