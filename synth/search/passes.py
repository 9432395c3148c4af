"""The search for one goal: passes over the banks, each from the start, with wider probes and a larger budget.

It moves a level at a time, so that several goals can take turns.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from synth.base.task import SAMPLE_SIZE, Example, spread
from synth.base.types import Type, signature
from synth.kernel.steps import EXACT, MAX_SIFTED_ROWS, UNLIMITED, Derivation, LimitReached
from synth.language.evaluator import Evaluator
from synth.language.terms import Term
from synth.search.banks import Banks, Policy
from synth.search.deduction.combining import combine
from synth.search.deduction.context import Context
from synth.search.deduction.deducer import Deducer
from synth.search.deduction.subgoals import Subgoal
from synth.search.engine import Engine, new_engine
from synth.search.limits import Watch
from synth.search.outcome import FRONTIER_SIZE
from synth.search.overfitting import evidence
from synth.search.probes import Probes, size
from synth.search.productions import Productions, to_term

EXAMPLES_AT_FIRST = 8
MOST_SOLUTIONS = 2 * FRONTIER_SIZE
MOST_COMBINED = 1_000  # they come in no order of cost, so past MOST_SOLUTIONS a smaller one is still heard
PROBES_FROM_A_LEVEL = 4
PACE = 3.0  # pruned banks double about once in this many bits
FAILURES_KEPT = 5_000  # a value that fails on some examples is of use only under an `if`
ROOMY_BUDGET = 30_000  # where later passes may yet find an answer
GROWTH_BETWEEN_DEDUCTIONS = 1.6
FIRST_DEDUCTION, FIRST_COMBINING = 1_000, 100_000
TABLE_OUTPUTS, TABLE_EFFORT = 12, 500_000  # when a task starts to be taken for a lookup table


def schedule(prunes: bool, take_functions: bool) -> Iterator[tuple[Policy, int]]:
    """Each pass's policy and budget. Counted in candidates, so that a run can be repeated exactly."""
    if take_functions or prunes:
        yield Policy(6, PACE, sharing=False), 1_000  # gathers values to probe with
    if prunes:
        yield Policy(8, PACE, slack=0, deduces=True), 3_000_000
        yield Policy(8, PACE, slack=1), 300_000  # finds the near miss when an example has a slip in it
    if not take_functions:
        yield Policy(probes=0, sharing=False, deduces=not prunes), 30_000  # can show that there is no answer
    strict = 0 if prunes else None
    yield (
        Policy(10, PACE if prunes else 0, slack=strict, failures_kept=FAILURES_KEPT, deduces=True),
        300_000_000,
    )
    for probes in (16, 48):
        yield Policy(probes, deduces=not prunes), 1_000_000_000
    yield Policy(probes=8, merge_functions=False), UNLIMITED


class _Closure(NamedTuple):
    """What is known of banks that can grow no more."""

    tried_everything: bool
    dropped: bool


class _NewExample(Exception):
    """A program fitted the examples in use, and failed another, which now joins them."""


class _Enough(Exception):
    """Once one program fits, thousands of longer ones may."""


class Pursuit:
    def __init__(
        self,
        productions: Productions,
        type_: Type,
        examples: Sequence[Example],
        watch: Watch,
        seed: int,
        on_solution: Callable[[Term, bool], None],
        delegates: bool,
    ) -> None:
        """`on_solution` is told a program, and whether it was deduced. One that `delegates` sets subgoals."""
        self.productions, self.type, self.examples = productions, type_, examples
        self.theory, self.watch, self.seed = productions.theory, watch, seed
        self.input_types, self.output_type = signature(type_)
        self.near_misses: list[tuple[float, Term]] = []
        self.subgoals: list[Subgoal] = []
        self.verified: Term | None = None  # the reference evaluator has run it on every example
        self.notes: dict[str, None] = {}
        self.left_out: list[str] = []
        self.cost_reached = self.levels_built = 0
        self.is_exhausted = self.is_solved = False
        self._on_solution, self._delegates = on_solution, delegates
        self._evaluator = Evaluator(productions.grammar, self.theory.directed)
        self._engine: Engine | None = None
        self._is_combining = False
        self._cheapest_deduced = UNLIMITED  # in this pass
        self._smallest_solution = UNLIMITED
        self._spent_before = self._allowance = self._limit = self._solutions = 0
        self._use(_first_examples(examples))
        self._steps = self._passes()

    @property
    def spent(self) -> int:
        return self._spent_before + (self._engine.candidates if self._engine else 0)

    def allow(self, candidates: int) -> None:
        """From now on, evaluate no more than this many."""
        self._limit = self.spent + candidates
        if self._engine is not None:
            self._engine.limit = min(self._allowance, self._limit - self._spent_before)

    def advance(self) -> bool:
        """Build one more level. False if there is nothing more to do."""
        return next(self._steps, False)

    def close(self) -> None:
        self._steps.close()

    def _passes(self) -> Generator[bool]:
        if self.output_type not in self.productions.types:
            self.is_exhausted = True
            return
        for policy, allowance in schedule(self.theory.prunes, self.productions.take_functions):
            closure = yield from self._closed(policy, allowance)
            if closure and closure.dropped and not self.is_solved:
                allowance = UNLIMITED if closure.tried_everything else ROOMY_BUDGET
                closure = yield from self._closed(policy._replace(roomy=True), allowance)
            self.is_exhausted = closure is not None and closure.tried_everything and not closure.dropped
            if self.is_exhausted or self.is_solved or self.spent >= self._limit:
                return

    def _closed(self, policy: Policy, allowance: int) -> Generator[bool, None, _Closure | None]:
        while True:
            with suppress(_NewExample):
                return (yield from self._pass(policy, allowance))

    def _pass(self, policy: Policy, allowance: int) -> Generator[bool, None, _Closure | None]:
        """Build banks until they can grow no more or, returning None, until the allowance is spent."""
        self._engine = engine = new_engine(
            self.type, self.in_use, self.theory, self.watch.tick, self._found, self.notes, policy.roomy
        )
        self._allowance = allowance
        self.allow(self._limit - self.spent)
        inputs, outputs = [e.inputs for e in self.in_use], [e.output for e in self.in_use]
        banks = Banks(engine, self.productions, self.type, inputs, self.probes, policy)
        try:
            deducer = None
            if policy.deduces and not self.productions.sketch and len(outputs) <= MAX_SIFTED_ROWS:
                deducer = Deducer(Context(banks, outputs, self.output_type, self.watch.tick), self._delegates)
            next_deduction, self._cheapest_deduced, levels_since_solved = FIRST_DEDUCTION, UNLIMITED, 0
            for cost in banks.levels():
                self.cost_reached, self.levels_built = max(self.cost_reached, cost), self.levels_built + 1
                self.watch.tick()
                if (levels_since_solved := levels_since_solved + self.is_solved) == 3:
                    return None
                if deducer and engine.candidates >= next_deduction and not self.is_solved:
                    self._deduce(deducer)
                    next_deduction = int(GROWTH_BETWEEN_DEDUCTIONS * engine.candidates)
                yield True
            if deducer and not self.is_solved:
                self._deduce(deducer)
        except (LimitReached, _Enough):
            if not self.is_solved and self.spent < self._limit:
                self._gather_probes(banks)
            return None
        else:
            self._gather_probes(banks)
            return _Closure(banks.tries_everything(), banks.dropped())
        finally:
            self._spent_before, self._engine, self.left_out = self.spent, None, list(banks.left_out)
            banks.close()

    def _deduce(self, deducer: Deducer) -> None:
        self.subgoals += deducer.subgoals()
        for part in deducer.programs():
            self.watch.tick()
            if part.cost < self._cheapest_deduced:
                program = to_term(part.build(), len(self.input_types))
                if (failed := self.first_failed(program)) is None:
                    self._cheapest_deduced = part.cost
                    self._on_solution(program, True)
                elif failed not in self.in_use and self._is_worth_a_restart(part.cost):
                    self._use([*self.in_use, failed])
                    raise _NewExample
        if deducer.combining and deducer.context.engine.candidates >= FIRST_COMBINING:
            self._combine(deducer)

    def _combine(self, deducer: Deducer) -> None:
        """Only its solutions are heard of. A patchwork may come nearer than any miss, but tells less."""
        engine = deducer.context.engine
        bar, engine.bar, self._is_combining = engine.bar, UNLIMITED, True
        try:
            with suppress(_Enough):
                combine(deducer.context, deducer.combining)
        finally:
            engine.bar, self._is_combining, self._solutions = bar, False, 0

    def _is_worth_a_restart(self, cost: int) -> bool:
        """A tree that lists the examples in use fails on any other, and would draw them all in."""
        is_table = (
            self.spent > TABLE_EFFORT
            and len({e.output for e in spread(self.examples, SAMPLE_SIZE)}) <= TABLE_OUTPUTS
        )
        return len(self.in_use) < MAX_SIFTED_ROWS and (is_table or cost < evidence(self.in_use))

    def _found(self, derivation: Derivation, score: int) -> None:
        if self._solutions >= MOST_SOLUTIONS and derivation.size >= self._smallest_solution:
            return self._count_solution()
        engine, program = self._engine, to_term(derivation, len(self.input_types))
        assert engine is not None
        if self.productions.sketch:
            program = self.productions.sketch.filled(program)
        if score == len(self.in_use) * EXACT:
            if (failed := self.first_failed(program)) is None:
                self.is_solved |= not self._is_combining
                engine.bar = UNLIMITED
                self._on_solution(program, self._is_combining)
                self._smallest_solution = min(self._smallest_solution, derivation.size)
                return self._count_solution()
            if failed not in self.in_use and not self.is_solved:
                self._note_near_miss(program, score - 1, engine)
                self._use([*self.in_use, failed])
                raise _NewExample
        return self._note_near_miss(program, score, engine)

    def _count_solution(self) -> None:
        self._solutions += 1
        if self._solutions == (MOST_COMBINED if self._is_combining else MOST_SOLUTIONS):
            raise _Enough

    def _note_near_miss(self, program: Term, score: int, engine: Engine) -> None:
        if self._is_combining:
            return
        if all(program != known for _, known in self.near_misses):
            self.near_misses.append((score / len(self.in_use), program))
            self.near_misses.sort(key=lambda miss: -miss[0])
            del self.near_misses[FRONTIER_SIZE:]
        if len(self.near_misses) == FRONTIER_SIZE:
            engine.bar = max(engine.bar, round(self.near_misses[-1][0] * len(self.in_use)))

    def first_failed(self, program: Term) -> Example | None:
        """Once a program has passed very many examples, the later ones are tried only on a sample."""
        for example in spread(self.examples, SAMPLE_SIZE) if self.verified else self.examples:
            self.watch.tick()
            value = self._evaluator.run(program, example.inputs)
            if not self.theory.matches(value, example.output, self.output_type):
                return example
        self.verified = self.verified or program
        return None

    def _use(self, examples: list[Example]) -> None:
        self.in_use, self.probes = examples, Probes(self.seed, self.type, examples)

    def _gather_probes(self, banks: Banks) -> None:
        for type_, bank in banks.top.value_banks.items():
            for group in bank.levels.values():
                for entry in range(0, len(group), -(-len(group) // PROBES_FROM_A_LEVEL)):
                    for example, value in enumerate(banks.engine.row(bank.handle, group, entry)):
                        if value is not None:
                            self.probes.add_computed(example, value, type_)


def _first_examples(examples: Sequence[Example]) -> list[Example]:
    """A few, spread over the sizes. A middling one leads: it is cheap, yet rules most candidates out."""
    by_size = sorted(spread(examples, 10 * SAMPLE_SIZE), key=lambda example: size(example.inputs))
    wanted = min(len(by_size), EXAMPLES_AT_FIRST)
    few = [by_size[number * len(by_size) // wanted] for number in range(wanted)]
    return few[len(few) // 2 :] + few[: len(few) // 2]
