"""A lane: the search for a task and for its subgoals under one set of costs. They take turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from synth.base.task import Example
from synth.base.types import Type
from synth.kernel.steps import UNLIMITED
from synth.language.evaluator import Evaluator
from synth.language.terms import Term
from synth.search.deduction.subgoals import Subgoal
from synth.search.limits import Watch
from synth.search.passes import Pursuit
from synth.search.productions import Productions

SUBGOALS_SHARE = 1.0  # of effort, all together, for each unit that the task itself gets
BITS_TO_HALVE_A_CLAIM = 1.5
EFFORT_TO_START, EFFORT_A_LEVEL = 5_000, 1_500  # in candidates: the work in Python around the engine


@dataclass
class _Turn:
    subgoal: Subgoal | None
    pursuit: Pursuit | None = None
    is_over: bool = False


def _claim(subgoal: Subgoal) -> float:
    return float(2 ** (-subgoal.cost / BITS_TO_HALVE_A_CLAIM))


class Lane:
    def __init__(
        self,
        productions: Productions,
        type_: Type,
        examples: Sequence[Example],
        watch: Watch,
        seed: int,
        on_solution: Callable[[Term, bool], None],
    ) -> None:
        self.productions, self._examples, self._watch, self._seed = productions, examples, watch, seed
        self._on_solution = on_solution
        self.main = Pursuit(productions, type_, examples, watch, seed, on_solution, delegates=True)
        self._turns = [_Turn(None, self.main)]
        self._solutions: dict[Term, float] = {}  # with their bits under this lane's costs
        self._claims = 0.0

    @property
    def pursuits(self) -> list[Pursuit]:
        return [turn.pursuit for turn in self._turns if turn.pursuit]

    @property
    def spent(self) -> int:
        return sum(pursuit.spent for pursuit in self.pursuits)

    @property
    def is_over(self) -> bool:
        return self._turns[0].is_over

    def hear_of(self, solution: Term) -> None:
        self._solutions[solution] = self.productions.costs.bits(solution, self.main.type)

    def advance(self, candidates: int) -> None:
        """Build one level for the goal whose turn it is, evaluating no more than this many."""
        self._adopt_subgoals()
        turn = min((turn for turn in self._turns if not turn.is_over), key=self._effort_for_its_share)
        turn.pursuit = turn.pursuit or self._pursue(turn)
        if turn.pursuit:
            turn.pursuit.allow(candidates)
        turn.is_over = not (turn.pursuit and turn.pursuit.advance()) or self._is_outdone(turn)

    def _effort_for_its_share(self, turn: _Turn) -> float:
        effort = turn.pursuit.spent + EFFORT_A_LEVEL * turn.pursuit.levels_built if turn.pursuit else 0
        if turn.subgoal is None:
            return effort
        return (effort + EFFORT_TO_START) * self._claims / (_claim(turn.subgoal) * SUBGOALS_SHARE)

    def _is_outdone(self, turn: _Turn) -> bool:
        """Whether all that it could still find is longer than an answer in hand."""
        assert turn.pursuit is not None
        reached = turn.pursuit.cost_reached + (turn.subgoal.cost if turn.subgoal else 0)
        return not turn.pursuit.is_solved and reached > min(self._solutions.values(), default=UNLIMITED) + 1

    def _adopt_subgoals(self) -> None:
        for subgoal in sorted(self.main.subgoals, key=lambda subgoal: subgoal.cost):
            if all(subgoal != turn.subgoal for turn in self._turns):
                self._turns.append(_Turn(subgoal))
        self.main.subgoals.clear()
        self._claims = sum(_claim(turn.subgoal) for turn in self._turns if turn.subgoal and not turn.is_over)

    def _pursue(self, turn: _Turn) -> Pursuit | None:
        """None for a subgoal that contradicts itself."""
        subgoal, productions = turn.subgoal, self.productions.inner
        assert subgoal is not None
        examples = subgoal.examples(
            self._examples, Evaluator(productions.grammar, productions.theory.directed)
        )
        if examples is None:
            return None
        solved = partial(self._subgoal_solved, subgoal)
        return Pursuit(productions, subgoal.type, examples, self._watch, self._seed, solved, delegates=False)

    def _subgoal_solved(self, subgoal: Subgoal, function: Term, _: bool) -> None:
        program = subgoal.program(function)
        if program not in self._solutions and self.main.first_failed(program) is None:
            self._on_solution(program, True)
