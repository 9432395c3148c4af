"""A goal, which is the task or one of its subgoals, with what its passes have found out so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from synth.base.task import SAMPLE_SIZE, Example, spread
from synth.base.terms import Term
from synth.base.types import Type, signature
from synth.domains.builtin import bulk, size
from synth.language.evaluator import Evaluator
from synth.search.banks import Banks
from synth.search.deduction.subgoals import Subgoal
from synth.search.engine import Handle
from synth.search.limits import Watch
from synth.search.probes import Probes
from synth.search.productions import Productions
from synth.search.tuning import TUNING


@dataclass(eq=False)
class Goal:
    productions: Productions
    type: Type
    examples: Sequence[Example]
    watch: Watch
    seed: int
    is_whole: bool = False  # its examples are the whole specification
    part_of: tuple[Goal, Subgoal] | None = None
    is_wide: bool = False  # it uses all the examples from the start, to split them into cases

    def __post_init__(self) -> None:
        self.output_type = signature(self.type)[1]
        self.evaluator = Evaluator(self.productions.semantics)
        self.answers: dict[Term, float] = {}  # the task's, with their bits under this goal's costs
        self.near_misses: dict[Term, float] = {}  # with their mean ratings, nearest first
        self.subgoals: list[Subgoal] = []
        self.verified: Term | None = None  # the reference evaluator has run it on every example
        self.notes: dict[str, None] = {}
        self.left_out: dict[str, None] = {}
        self.banks: Banks | None = None  # of the pass under way
        self.ledger: Handle | None = None  # the latest that a pass has kept
        self.needs_a_wide_goal = False
        self.spent_before = self.cost_reached = self.levels_built = 0
        self.is_solved = False  # by enumeration, so that no much cheaper program is left
        self.is_exhausted = self.output_type not in self.productions.types
        self.use(
            list(spread(self.examples, TUNING.most_in_wide_banks))
            if self.is_wide
            else _first_examples(self.examples)
        )

    @property
    def spent(self) -> int:
        return self.spent_before + (self.banks.engine.candidates * self.banks.weight if self.banks else 0)

    @property
    def is_bulky(self) -> bool:
        """Whether its outputs are too large for the kernel."""
        return any(bulk(example.output) > 1 for example in self.in_use)

    def widened(self) -> Goal:
        wide = replace(self, is_wide=True)
        wide.answers, wide.notes = self.answers, self.notes
        return wide

    def use(self, examples: list[Example]) -> None:
        self.in_use = examples
        self.probes = Probes(self.productions.semantics, self.seed, self.type, examples)

    def counterexample(self, program: Term) -> Example | None:
        """Once a program has passed very many examples, the later ones are tried only on a sample."""
        for example in spread(self.examples, SAMPLE_SIZE) if self.verified else self.examples:
            self.watch.tick()
            value = self.evaluator.run(program, example.inputs)
            if not self.productions.semantics.matches(value, example.output, self.output_type):
                return example
        self.verified = self.verified or program
        return None

    def answer_from(self, fit: Term) -> Term | None:
        """The task's program. A subgoal's function may make one that is known already, or wrong."""
        if self.part_of is None:
            return fit
        task, program = self.part_of[0], self.part_of[1].program(fit)
        return None if program in task.answers or task.counterexample(program) else program

    def note_miss(self, program: Term, score: int) -> int:
        """Returns the score that another has to beat."""
        self.near_misses.setdefault(program, score / len(self.in_use))
        nearest = sorted(self.near_misses.items(), key=lambda miss: -miss[1])[: TUNING.frontier_size]
        self.near_misses = dict(nearest)
        return round(nearest[-1][1] * len(self.in_use)) if len(nearest) == TUNING.frontier_size else 0


def _first_examples(examples: Sequence[Example]) -> list[Example]:
    """A few, spread over the sizes. A middling one leads: it is cheap, yet rules most candidates out."""
    by_size = sorted(spread(examples, 10 * SAMPLE_SIZE), key=lambda example: size(*example.inputs))
    wanted = min(len(by_size), TUNING.examples_at_first)
    few = [by_size[number * len(by_size) // wanted] for number in range(wanted)]
    return few[len(few) // 2 :] + few[: len(few) // 2]
