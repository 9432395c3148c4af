"""Giving the domains' tactics their turns at a task: a quick one early on, and a thorough one later."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import Protocol

from synth.base import types
from synth.base.tactics import Request, Rows
from synth.base.task import Example, Value, spread
from synth.base.terms import Term
from synth.base.types import Type
from synth.domains.builtin import size
from synth.language.grammar import LET
from synth.language.semantics import Semantics
from synth.language.sketch import Sketch
from synth.language.syntax import parse_program
from synth.search.budget import Answer, Budget
from synth.search.goal import Goal
from synth.search.overfitting import Risk, is_memorised
from synth.search.productions import Productions
from synth.search.sharing import with_a_let
from synth.search.tuning import TUNING


class Plain(Protocol):
    def __call__(
        self,
        semantics: Semantics,
        type_: Type,
        examples: Sequence[Example],
        most: int,
        tactics: bool = False,
        sketch: Sketch | None = None,
    ) -> list[Term]:
        """Search for a subgoal, with so many candidates at most, and give the programs that fit."""


class GiveUp(Exception):
    """A tactic or a scheme has had its share of work."""


class Tactics:
    def __init__(self, task: Goal, budget: Budget, plain: Plain) -> None:
        self._task, self._budget, self._plain, self._searches = task, budget, plain, 0
        own, self._work = task.productions, 0
        is_used = own.grammar.has_tactics and not own.sketch
        is_theirs = own.grammar.leaves_to_tactics(task.type)
        self._tactics = [t for domain in own.semantics.vocabulary.domains for t in domain.tactics if is_used]
        self._turns = [(TUNING.first_tactics, False), (TUNING.last_tactics, True)]
        if is_theirs or (own.prunes and task.is_bulky):
            self._turns = [(0, True)]
        elif own.prunes and not own.grammar.has_a_library:  # one is learned from what enumeration finds
            self._turns = [(TUNING.tactics_with_no_library, True)]
        if not (self._tactics and types.signature(task.type)[0]):
            self._turns = []

    def if_due(self, risk: Risk | None, is_last_chance: bool = False) -> Iterator[Answer]:
        """`risk` is that of the best answer so far."""
        while self._turns and (is_last_chance or self._budget.spent >= self._turns[0][0]):
            _, is_thorough = self._turns.pop(0)
            if not (is_thorough and risk is Risk.LOW):
                yield from (
                    self._budget.cut_for(program, deduced=True) for program in self._programs(is_thorough)
                )

    def _programs(self, is_thorough: bool) -> Iterator[Term]:
        """On a few examples, and then with each that a proposal fails."""
        task, own = self._task, self._task.productions
        self._work, self._searches = TUNING.tactic_work[is_thorough], TUNING.tactic_searches[is_thorough]
        in_use = list(spread(task.examples, TUNING.tactic_examples))
        if size(*(value for example in in_use for value in example.inputs)) > TUNING.tactic_size:
            in_use = sorted(in_use, key=lambda example: size(*example.inputs))[:3]
        for _ in range(TUNING.tactic_rounds):
            failed, fits = None, False
            for program in self._proposals(in_use, is_thorough):
                counterexample = task.counterexample(program)
                failed, fits = failed or counterexample, fits or not counterexample
                if counterexample is None and self._may_displace(program):
                    yield tidied(program, task.type, own)
            if fits or failed is None or failed in in_use:
                return
            in_use.append(failed)

    def _may_displace(self, program: Term) -> bool:
        task = self._task
        return not task.is_solved or task.productions.costs.bits(program, task.type) < self._enumerated

    @property
    def _enumerated(self) -> float:
        return min(self._task.answers.values(), default=inf) if self._task.is_solved else inf

    def _proposals(self, examples: Sequence[Example], is_thorough: bool) -> Iterator[Term]:
        """Those that keep to the grammar."""
        grammar, seen = self._task.productions.grammar, set()
        request = request_for(self._task.type, examples, self._tick)._replace(
            is_thorough=is_thorough, bits_to_beat=self._enumerated, search=self._search
        )
        with suppress(GiveUp):
            for program in map(grammar.as_meant, (p for tactic in self._tactics for p in tactic(request))):
                if program is not None and program not in seen:
                    seen.add(program)
                    yield program

    def _tick(self) -> None:
        self._task.watch.tick()
        self._work -= 1
        # An enumerated answer cuts the budget short, but does not show that a tactic would fail.
        left = self._budget.left_if_uncut if self._task.is_solved else self._budget.left
        self._budget.spend(min(TUNING.effort_a_tick, max(left, 0)))
        if self._work < 0 or left <= TUNING.effort_a_tick:
            raise GiveUp

    def _search(
        self, inputs: Sequence[Type], rows: Rows, output: Type, outputs: Sequence[Value]
    ) -> tuple[Term, float] | None:
        examples, type_ = list(dict.fromkeys(map(Example, rows, outputs))), types.function(inputs, output)
        if self._searches <= 0 or self._budget.left <= 0 or len(set(rows)) < len(examples):
            return None
        own, self._searches = self._task.productions, self._searches - 1
        found = self._plain(
            own.semantics, type_, examples, min(TUNING.tactic_budget, self._budget.left), False
        )
        is_a_rule = found and not is_memorised(found[0], len(examples), own.semantics)
        return (found[0], own.costs.bits(found[0], type_)) if is_a_rule else None


def request_for(type_: Type, examples: Sequence[Example], tick: Callable[[], None]) -> Request:
    """For a thorough turn, with no answer to beat and no search to call on."""
    inputs, output = types.signature(type_)
    rows, outputs = [e.inputs for e in examples], [e.output for e in examples]
    return Request(inputs, rows, output, outputs, True, inf, lambda *_: None, parse_program, tick)


def tidied(program: Term, type_: Type, own: Productions) -> Term:
    program = own.definitions.without_skipped(program, type_)
    shares = own.grammar.weight(LET) and own.grammar.lambdas
    return with_a_let(program, partial(own.costs.bits, type_=type_)) if shares else program
