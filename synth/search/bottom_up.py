"""The default search: passes over the banks, each from the start, with wider probes and a larger budget."""

from collections.abc import Iterator, Sequence
from itertools import count

from synth.kernel.steps import EXACT, Derivation, LimitReached
from synth.language.evaluator import Evaluator
from synth.language.grammar import Grammar
from synth.language.task import Example
from synth.language.terms import Term
from synth.language.types import Type, signature
from synth.search.banks import Banks, Policy
from synth.search.engine import Engine, new_engine
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import FRONTIER_SIZE, OnProgress, Outcome, Progress
from synth.search.probes import Probes, size
from synth.search.productions import Productions, to_term
from synth.search.theory import Theory

EXAMPLES_AT_FIRST = 8
PROBES_FROM_A_LEVEL = 4
PACE = 3.0  # pruned banks double about once in this many bits
UNLIMITED = 1 << 62


def schedule(prunes: bool, take_functions: bool) -> Iterator[tuple[Policy, int]]:
    """Each pass's policy and budget. Counted in candidates, so that a run can be repeated exactly."""
    strict = 0 if prunes else None
    yield Policy(6, PACE, sharing=False), 1_000  # gathers values to probe with
    if prunes:
        yield Policy(8, PACE, slack=0), 3_000_000
        yield Policy(8, PACE, slack=1), 300_000  # finds the near miss when an example has a slip in it
    if not take_functions:
        yield Policy(probes=0, sharing=False), 300_000  # can show that there is no answer
    yield Policy(10, PACE if prunes else 0, slack=strict), 300_000_000
    for probes in (16, 48):
        yield Policy(probes), 1_000_000_000
    yield Policy(probes=8, merge_functions=False), UNLIMITED


class _NewExample(Exception):
    """A program fitted the examples in use, and failed another, which now joins them."""


class BottomUp:
    def __init__(
        self,
        grammar: Grammar,
        type_: Type,
        examples: Sequence[Example],
        theory: Theory,
        limits: Limits,
        seed: int = 0,
        on_progress: OnProgress | None = None,
    ) -> None:
        self.type, self.examples, self.theory, self.seed = type_, examples, theory, seed
        self.input_types, self.output_type = signature(type_)
        self.watch = Watch(limits, lambda: on_progress(self._progress()) if on_progress else None)
        self.productions = Productions(grammar, type_, theory)
        self.evaluator = Evaluator(grammar, theory.directed)
        self.solutions: list[Term] = []
        self.near_misses: list[tuple[float, Term]] = []
        self.spent = self.cost_reached = 0
        self.notes: dict[str, None] = {}
        self._engine: Engine | None = None
        self._use(_first_examples(examples))

    def run(self) -> Outcome:
        try:
            stop = self._passes()
        except Stopped as stopped:
            stop = stopped.reason
        except MemoryError:
            stop = Stop.MEMORY
        if skipped := ", ".join(dict.fromkeys(self.productions.skipped)):
            self.notes[
                f"search left out {skipped}: too many arguments or variables, or functions kept in data"
            ] = None
        return Outcome(
            Stop.SOLVED if self.solutions else stop,
            self.solutions or [program for _, program in self.near_misses],
            self.spent,
            self.watch.seconds,
            self.cost_reached,
            self.productions.tallies,
            tuple(self.notes),
            self._what_was_tried() if stop is Stop.EXHAUSTED else None,
        )

    def _what_was_tried(self) -> str:
        """An entry is used only at the types that are mentioned, so the claim has to name them."""
        if not self.spent:
            return f"nothing in this grammar can make a value of type {self.output_type} from these inputs"
        without = "".join(f", and not `{name}`" for name in dict.fromkeys(self.productions.skipped))
        return (
            "no program in this grammar fits the examples, of those that use only values of type "
            f"{' or '.join(map(str, self.productions.types))}{without}; "
            "check the examples, or add to the grammar"
        )

    def _passes(self) -> Stop:
        if self.output_type not in self.productions.types:
            return Stop.EXHAUSTED
        budget = self.watch.limits.budget or UNLIMITED
        for policy, allowance in schedule(self.theory.prunes, self.productions.take_functions):
            while True:
                try:
                    closed = self._pass(policy, min(allowance, budget - self.spent))
                    break
                except _NewExample:
                    continue
            if self.solutions:
                return Stop.SOLVED
            if (
                closed
                and policy.slack is None
                and not (self.productions.take_functions and policy.merge_functions)
            ):
                return Stop.EXHAUSTED
            if self.spent >= budget:
                break
        return Stop.BUDGET

    def _pass(self, policy: Policy, allowance: int) -> bool:
        """Build banks until the allowance is spent. True if they stopped growing first."""
        self._engine = engine = new_engine(
            self.type, self.in_use, self.theory, self.watch.tick, self._found, self.notes
        )
        engine.limit = allowance
        inputs = [example.inputs for example in self.in_use]
        banks = Banks(engine, self.productions, self.type, inputs, self.probes, policy)
        try:
            levels_since_solved = count()
            for cost in banks.levels():
                self.cost_reached = max(self.cost_reached, cost)
                self.watch.tick()
                if self.solutions and next(levels_since_solved) == 2:
                    break
        except LimitReached:
            if not self.solutions:
                self._gather_probes(banks)
            return False
        else:
            self._gather_probes(banks)
            return True
        finally:
            self.spent, self._engine = self.spent + engine.candidates, None
            banks.close()

    def _found(self, derivation: Derivation, score: int) -> None:
        engine, program = self._engine, to_term(derivation, len(self.input_types))
        assert engine is not None
        if score == len(self.in_use) * EXACT:
            failed = next(
                (example for example in self.examples if not self._passes_example(program, example)), None
            )
            if failed is None:
                self._solved_by(program, engine)
                return
            if failed not in self.in_use and not self.solutions:
                self._note_near_miss(program, score - 1, engine)
                self._use([*self.in_use, failed])
                raise _NewExample
        self._note_near_miss(program, score, engine)

    def _solved_by(self, program: Term, engine: Engine) -> None:
        """Go on a little: costs are rounded, and learning wants more than one program."""
        self.solutions.append(program)
        more = 0 if len(self.solutions) == 2 * FRONTIER_SIZE else min(100 + engine.candidates // 4, 500_000)
        engine.limit, engine.bar = min(engine.limit, engine.candidates + more), UNLIMITED

    def _note_near_miss(self, program: Term, score: int, engine: Engine) -> None:
        if all(program != known for _, known in self.near_misses):
            self.near_misses.append((score / len(self.in_use), program))
            self.near_misses.sort(key=lambda miss: -miss[0])
            del self.near_misses[FRONTIER_SIZE:]
        if len(self.near_misses) == FRONTIER_SIZE:
            engine.bar = max(engine.bar, round(self.near_misses[-1][0] * len(self.in_use)))

    def _passes_example(self, program: Term, example: Example) -> bool:
        self.watch.tick()
        return self.theory.matches(
            self.evaluator.run(program, example.inputs), example.output, self.output_type
        )

    def _use(self, examples: list[Example]) -> None:
        self.in_use, self.probes = examples, Probes(self.seed, self.type, examples)

    def _gather_probes(self, banks: Banks) -> None:
        for type_, bank in banks.top.value_banks.items():
            for group in bank.levels.values():
                for entry in range(0, len(group), -(-len(group) // PROBES_FROM_A_LEVEL)):
                    for example, value in enumerate(banks.engine.row(bank.handle, group, entry)):
                        if value is not None:
                            self.probes.add_computed(example, value, type_)

    def _progress(self) -> Progress:
        best = self.solutions[:1] + [program for _, program in self.near_misses[:1]]
        running = self._engine.candidates if self._engine else 0
        return Progress(
            self.spent + running, self.watch.seconds, self.cost_reached, best[0] if best else None
        )


def _first_examples(examples: Sequence[Example]) -> list[Example]:
    """A few, spread over the sizes. A middling one leads: it is cheap, yet rules most candidates out."""
    by_size = sorted(examples, key=lambda example: size(example.inputs))
    few = by_size[:: -(-len(by_size) // EXAMPLES_AT_FIRST)]
    return few[len(few) // 2 :] + few[: len(few) // 2]
