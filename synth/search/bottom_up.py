"""The default search: it takes answers from the stream until the budget is spent, and ranks them.

Once a task proves hard, a guide adds a second agenda. The grammar's own keeps a share of the candidates,
so a wrong guess can only delay an answer.
"""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from synth.base.task import Example
from synth.base.terms import Term
from synth.base.types import Type, index_of
from synth.kernel.steps import EXACT, MAX_ARITY, UNLIMITED
from synth.language.printer import show_program
from synth.language.semantics import Semantics
from synth.language.sketch import Sketch
from synth.search.agenda import Agenda
from synth.search.budget import Answer, Budget
from synth.search.goal import Goal
from synth.search.guide import Consultation
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import Outcome, Problem
from synth.search.overfitting import Risk
from synth.search.productions import Productions
from synth.search.schemes import Schemes
from synth.search.tactics import Tactics
from synth.search.tuning import TUNING

Helper = type[Tactics] | type[Schemes]


def bottom_up(
    problem: Problem,
    limits: Limits,
    sketch: Sketch | None = None,
    helpers: Sequence[Helper] = (Tactics, Schemes),
) -> Outcome:
    semantics, type_, examples, seed, guide, on_progress, risk_of, is_whole = problem
    watch = Watch(limits)
    productions = Productions(semantics, type_, examples, sketch)
    goals = [Goal(productions, type_, examples, watch, seed, is_whole)]
    budget = Budget(limits.budget or UNLIMITED, goals[0], risk_of)
    watch.on_report = lambda: on_progress(budget.spent, watch.seconds, goals[-1].cost_reached, _ranked(goals))

    plain = partial(_subgoal, watch, budget, seed)
    try:
        stop = _collect(
            goals, budget, [] if is_whole else [each(goals[0], budget, plain) for each in helpers], guide
        )
    except Stopped as stopped:
        stop = stopped.reason
    except MemoryError:
        stop = Stop.MEMORY
    notes = [note for goal in goals for note in goal.notes]
    if skipped := dict.fromkeys([*productions.skipped, *goals[0].left_out]):
        why = f"more than {MAX_ARITY} parameters, too many variables or types, or functions kept in data"
        notes.append(f"search left out {', '.join(f'`{name}`' for name in skipped)}: {why}")
    for constant in semantics.grammar.constants:
        if index_of(constant.type) and constant.type not in productions.types:
            notes.append(
                f"the constant {show_program(constant)} was not tried, since it has type {constant.type}"
            )
    return Outcome(
        Stop.SOLVED if goals[0].answers else stop,
        _ranked(goals),
        budget.spent,
        watch.seconds,
        goals[0].cost_reached,
        productions.tallies,
        tuple(notes),
        _what_was_tried(goals[0], budget) if stop is Stop.EXHAUSTED else None,
        goals[-1].verified or goals[0].verified,
        _nearly(goals[0]),
    )


def _subgoal(
    watch: Watch,
    budget: Budget,
    seed: int,
    semantics: Semantics,
    type_: Type,
    examples: Sequence[Example],
    most: int,
    tactics: bool = False,
    sketch: Sketch | None = None,
) -> list[Term]:
    semantics = semantics.on_one_core  # the task's own threads are still there
    problem = Problem(semantics, type_, examples, seed, None, lambda *_: watch.tick(), lambda *_: Risk.LOW)
    left = watch.limits.timeout and max(watch.limits.timeout - watch.seconds, 1e-3)
    found = bottom_up(problem, replace(watch.limits, timeout=left, budget=most), sketch, [Tactics] * tactics)
    budget.spend(found.candidates)
    return found.programs if found.stop is Stop.SOLVED else []


def _collect(
    goals: list[Goal], budget: Budget, helpers: Sequence[Tactics | Schemes], guide: Consultation | None
) -> Stop:
    plain = guided = Agenda(goals[0], budget)
    risk_of_best, unaided = None, set[Term]()

    def keep(answers: Iterable[Answer], is_guided: bool = False) -> None:
        nonlocal risk_of_best
        for program, risk in answers:
            for goal in goals:
                goal.answers[program] = goal.productions.costs.bits(program, goal.type)
            unaided.update(() if is_guided else [program])
            if plain.task.answers[program] == min(plain.task.answers.values()):
                risk_of_best = risk

    with closing(plain), ExitStack() as stack:
        stack.callback(_prefer_the_unaided, plain.task.answers, unaided)
        while budget.left > 0 and not (plain.is_over or guided.task.is_exhausted):
            for helper in helpers:
                keep(helper.if_due(risk_of_best))
            is_hard = budget.spent >= TUNING.first_guided and risk_of_best in (None, Risk.UNSURE)
            if guide and is_hard and guided is plain:
                goals.append(
                    replace(goals[0], productions=goals[0].productions.priced_by(guide.advice.costs))
                )
                guided, budget.is_guided = stack.enter_context(closing(Agenda(goals[1], budget))), True
            if risk_of_best in (None, Risk.UNSURE):
                is_guided_turn = guided.spent <= TUNING.guided_share * plain.spent
            else:  # the guide may have passed a shorter answer over, so the shares are swapped
                is_guided_turn = TUNING.guided_share * guided.spent <= plain.spent
            agenda = guided if is_guided_turn and not guided.is_over else plain
            keep(agenda.next_level(), is_guided=agenda is not plain)
        for helper in helpers:
            keep(helper.if_due(risk_of_best, is_last_chance=True))
    return Stop.EXHAUSTED if any(goal.is_exhausted for goal in goals) else Stop.BUDGET


def _prefer_the_unaided(answers: dict[Term, float], unaided: set[Term]) -> None:
    """A guide reaches further and meets more luck, so its answer has to be clearly shorter to win."""
    least = min((answers[program] for program in unaided), default=None)
    if least is not None and min(answers.values()) + TUNING.bits_to_displace > least:
        for program in answers.keys() - unaided:
            del answers[program]


def _ranked(goals: list[Goal]) -> list[Term]:
    if answers := goals[0].answers:
        most = min(answers.values()) + TUNING.frontier_bits
        return sorted(
            (p for p in answers if answers[p] <= most), key=lambda program: round(answers[program], 6)
        )
    misses = sorted((miss for goal in goals for miss in goal.near_misses.items()), key=lambda miss: -miss[1])
    return list(dict(misses))[: TUNING.frontier_size]


def _nearly(task: Goal) -> list[Term]:
    if not task.answers or task.is_whole or len(task.in_use) < 3:
        return []
    least, most_bits = EXACT * (1 - 1 / len(task.in_use)) - 1, min(task.answers.values()) - TUNING.slip_bits
    close = (program for program, rating in task.near_misses.items() if rating >= least)
    return [program for program in close if task.productions.costs.bits(program, task.type) <= most_bits]


def _what_was_tried(task: Goal, budget: Budget) -> str:
    """An entry is used only at the types that are mentioned, so the claim has to name them."""
    if task.productions.sketch:
        return "no way to fill in the sketch fits the examples; check them, or leave more of it open"
    if task.productions.grammar.leaves_to_tactics(task.type):
        return "deduction found no program, and search cannot look inside these values; check the examples"
    if not budget.spent:
        return f"nothing in this grammar can make a value of type {task.output_type} from these inputs"
    without = "".join(f", and not `{name}`" for name in dict.fromkeys(task.productions.skipped))
    return (
        "no program in this grammar fits the examples, of those that use only values of type "
        f"{' or '.join(map(str, task.productions.types))}{without}; check the examples, or add to the grammar"
    )
