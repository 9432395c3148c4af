"""Giving the domains' schemes their turns at a task that has proved hard, each turn longer than the last."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from synth.base import types
from synth.base.constructs import FOLD, is_construct
from synth.base.errors import SynthError
from synth.base.schemes import Reach
from synth.base.task import Example, Value, spread
from synth.base.terms import (
    Name,
    Term,
    Var,
    apply,
    in_lambdas,
    names,
    replace_names,
    spine,
    uses,
    without_lambdas,
)
from synth.base.types import Type
from synth.base.values import ValueType
from synth.domains.builtin import is_algebraic
from synth.kernel.steps import MAX_ARITY
from synth.language.evaluator import Evaluator
from synth.language.folds import without_folds, without_idle_recursion
from synth.language.grammar import Grammar
from synth.language.patterns import resolved
from synth.language.sketch import Sketch
from synth.language.syntax import HOLE, parse_program
from synth.search.budget import Answer, Budget
from synth.search.goal import Goal
from synth.search.overfitting import Risk
from synth.search.sharing import with_lets_inside
from synth.search.tactics import GiveUp, Plain
from synth.search.tuning import TUNING


class _NotInTheGrammar(Exception):
    """A scheme needs an entry that the task's grammar lacks, or skips."""


class Schemes:
    def __init__(self, task: Goal, budget: Budget, plain: Plain) -> None:
        self._task, self._budget, self._plain, self._turn = task, budget, plain, 0
        own = task.productions
        is_theirs = is_algebraic(task.type, own.grammar.declarations)
        is_used = own.grammar.lambdas and not own.sketch
        turns = TUNING.scheme_turns if own.grammar.has_reserve else TUNING.scheme_turns_with_no_reserve
        turns = TUNING.scheme_turns_if_algebraic if is_theirs else () if own.prunes else turns
        if is_theirs and _has_a_library_for_declared_types(own.grammar):
            turns = ((TUNING.library_before_schemes, turns[0][1]), *turns[1:])
        self._turns = turns if is_used and types.signature(task.type)[0] else ()

    def if_due(self, risk: Risk | None, is_last_chance: bool = False) -> Iterator[Answer]:
        """`risk` is that of the best answer so far."""
        while self._turn < len(self._turns) and self._is_due(risk, is_last_chance):
            puzzle = _Puzzle(self._task, self._budget, self._plain, self._turn, self._turns[self._turn][1])
            self._turn += 1
            with suppress(GiveUp):
                for program in puzzle.answers():
                    if self._is_better(program, risk):
                        yield (answer := self._budget.cut_for(program, deduced=True))
                        if answer[1] is Risk.LOW:
                            return

    def _is_better(self, program: Term, risk: Risk | None) -> bool:
        """Schemes try so many programs that one which is barely shorter, and no safer, is likely luck."""
        if risk in (None, Risk.UNSURE) or self._budget.risk_of(program) < max(risk or 0, Risk.MEDIUM):
            return True
        bits = self._task.productions.costs.bits(program, self._task.type)
        return bits + TUNING.bits_to_displace < min(self._task.answers.values())

    def _is_due(self, risk: Risk | None, is_last_chance: bool) -> bool:
        """A doubtful answer that search does not soon improve on brings the first turn forward."""
        budget, is_first = self._budget, not self._turn
        if (
            self._task.is_solved
            or budget.left <= 0
            or (risk is Risk.LOW and not (is_first and self._is_unrolled()))
        ):
            return False
        is_early = is_last_chance or (
            risk is not None and budget.since_an_answer >= TUNING.wait_for_schemes[risk]
        )
        return budget.spent >= self._turns[self._turn][0] or (is_first and is_early)

    def _is_unrolled(self) -> bool:
        """An answer that builds a list by going back to its inputs again and again may stand for a loop."""
        body, inputs = without_lambdas(min(self._task.answers, key=self._task.answers.__getitem__))
        readings = sum(uses(body, index) for index in range(inputs))
        return bool(types.element_of(self._task.output_type)) and readings >= TUNING.readings_if_unrolled


def _has_a_library_for_declared_types(grammar: Grammar) -> bool:
    own = (e for e in grammar.entries.values() if e.body and e.is_enumerated and not is_construct(e.name))
    return any(is_algebraic(entry.type, grammar.declarations) for entry in own)


class _Puzzle:
    def __init__(self, task: Goal, budget: Budget, plain: Plain, turn: int, effort: int) -> None:
        self._task, self._budget, self._plain = task, budget, plain
        self._semantics, self._grammar = task.productions.semantics, task.productions.grammar
        self.inputs: Sequence[Type]
        self.inputs, self.output = types.signature(task.type)
        self.examples = spread(task.examples, TUNING.scheme_examples)
        self.declarations = self._grammar.declarations
        self.turn = turn
        self.effort = effort
        self.may_recurse = self._grammar.has_reserve or is_algebraic(task.type, self.declarations)
        self._end = budget.spent + TUNING.subgoals_a_turn * self.effort
        self._evaluator = Evaluator(self._semantics)
        self._searched: dict[object, list[Term]] = {}
        folds = {name: 0.0 for name in self._grammar.entries if name.startswith(FOLD)}
        self._no_folds = self._semantics.of(self._grammar.reweighted(folds))

    def answers(self) -> Iterator[Term]:
        """The proposals that are new, and fit every example."""
        for scheme in (
            scheme for domain in self._semantics.vocabulary.domains for scheme in domain.schemes(self)
        ):
            with suppress(_NotInTheGrammar):
                fits = (program for program in scheme(self) if self._task.counterexample(program) is None)
                yield from (
                    p
                    for p in (with_lets_inside(fit, self.bits) for fit in fits)
                    if p not in self._task.answers
                )

    def kind(self, type_: Type) -> ValueType:
        return self._semantics[type_]

    def search(
        self,
        inputs: Sequence[Type],
        output: Type,
        examples: Sequence[Example],
        share: float = 1,
        reach: Reach = Reach.USUAL,
    ) -> list[Term]:
        key = types.function(inputs, output), tuple(dict.fromkeys(examples)), share, reach
        if key not in self._searched:
            self._searched[key] = self._search(*key)
        return self._searched[key]

    def _search(self, type_: Type, examples: Sequence[Example], share: float, reach: Reach) -> list[Term]:
        is_a_function = 0 < len({example.inputs for example in examples}) == len(examples)
        if not is_a_function or (reach is Reach.RESERVE and not self._grammar.has_reserve):
            return []
        self.tick(TUNING.effort_a_subgoal)
        semantics = self._no_folds if reach is Reach.NO_FOLDS else self._semantics
        most, is_wide = min(int(share * self.effort), self._budget.left), reach is Reach.RESERVE
        found = self._plain(
            semantics.widened if is_wide else semantics, type_, examples, most, tactics=not is_wide
        )
        return [without_folds(program, self._grammar) for program in found]

    def fill(self, context: Term, examples: Sequence[Example], share: float = 1) -> list[Term]:
        self.tick(TUNING.effort_a_subgoal)
        type_, count = self._task.type, len(self.inputs)
        whole = in_lambdas(apply(context, [Name(HOLE), *map(Var, reversed(range(count)))]), count)
        try:
            sketch = Sketch(whole, self._grammar, type_, MAX_ARITY)
        except SynthError:  # it has too many inputs
            return []
        most = min(int(share * self.effort), self._budget.left)
        bodies = (
            without_lambdas(p)[0] for p in self._plain(self._no_folds, type_, examples, most, sketch=sketch)
        )
        return [without_folds(in_lambdas(spine(body)[1][0], count), self._grammar) for body in bodies]

    def bits(self, program: Term) -> float:
        return self._task.productions.costs.bits(program, self._task.type)

    def program(self, text: str, **parts: Term) -> Term:
        term = resolved(parse_program(text), self._grammar.entries)
        entries = [self._grammar.entries.get(name) for name in names(term) if name not in parts]
        if not all(entry and (entry.weight or is_construct(entry.name)) for entry in entries):
            raise _NotInTheGrammar
        return without_idle_recursion(replace_names(term, parts))

    def run(self, program: Term, inputs: Sequence[Value]) -> Value:
        self.tick(TUNING.effort_a_tick)
        return self._evaluator.run(program, inputs)

    def tick(self, work: int = 1) -> None:
        self._task.watch.tick()
        self._budget.spend(min(work, max(self._budget.left, 0)))
        if self._budget.left <= 0 or self._budget.spent > self._end:
            raise GiveUp
