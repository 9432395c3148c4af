"""The default search: the task and its subgoals take turns, until an answer is believed or a limit is met."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from synth.kernel.steps import UNLIMITED
from synth.language.evaluator import Evaluator
from synth.language.grammar import Grammar
from synth.language.task import SAMPLE_SIZE, Example, spread
from synth.language.terms import Term
from synth.language.types import Type
from synth.search.deduction.subgoals import Subgoal
from synth.search.doubt import branching_entries, evidence, is_memorised
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import OnProgress, Outcome, Progress
from synth.search.productions import Productions
from synth.search.pursuit import Pursuit
from synth.search.theory import Theory

SUBGOALS_SHARE = 1.0  # of effort, all together, for each unit that the task itself gets
BITS_TO_HALVE_A_CLAIM = 1.5
EFFORT_TO_START, EFFORT_A_LEVEL = 5_000, 1_500  # in candidates: the work in Python around the engine
# How many more candidates a deduced answer waits for a shorter one: if it is well attested, if it is barely
# shorter than its examples, and if it is longer or only lists them.
PATIENCE = (100_000, 1_000_000, 4_000_000)


@dataclass
class _Turn:
    subgoal: Subgoal | None
    pursuit: Pursuit | None = None
    is_over: bool = False


def _claim(subgoal: Subgoal) -> float:
    return float(2 ** (-subgoal.cost / BITS_TO_HALVE_A_CLAIM))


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
        self.watch = Watch(limits, lambda: on_progress(self._progress()) if on_progress else None)
        self.productions = Productions(grammar, type_, theory, examples)
        self.main = Pursuit(
            self.productions, type_, examples, self.watch, seed, self._solved_by, delegates=True
        )
        self.turns = [_Turn(None, self.main)]
        self.solutions: dict[Term, float] = {}  # with their bits
        self.limit = limits.budget or UNLIMITED
        self._claims = 0.0

    @property
    def spent(self) -> int:
        return sum(turn.pursuit.spent for turn in self.turns if turn.pursuit)

    def run(self) -> Outcome:
        try:
            stop = self._take_turns()
        except Stopped as stopped:
            stop = stopped.reason
        except MemoryError:
            stop = Stop.MEMORY
        finally:
            for turn in self.turns:
                if turn.pursuit:
                    turn.pursuit.close()
        notes = list(self.main.notes)
        if skipped := ", ".join(dict.fromkeys(self.productions.skipped)):
            notes.append(
                f"search left out {skipped}: too many arguments or variables, or functions kept in data"
            )
        return Outcome(
            Stop.SOLVED if self.solutions else stop,
            self._programs(),
            self.spent,
            self.watch.seconds,
            self.main.cost_reached,
            self.productions.tallies,
            tuple(notes),
            self._what_was_tried() if stop is Stop.EXHAUSTED else None,
            self.main.verified,
        )

    def _take_turns(self) -> Stop:
        while not self.turns[0].is_over and self.spent < self.limit:
            self._adopt_subgoals()
            turn = min((turn for turn in self.turns if not turn.is_over), key=self._effort_for_its_share)
            turn.pursuit = turn.pursuit or self._pursue(turn)
            if turn.pursuit:
                turn.pursuit.allow(self.limit - self.spent)
            turn.is_over = not (turn.pursuit and turn.pursuit.advance()) or self._is_outdone(turn)
        return Stop.EXHAUSTED if self.main.is_exhausted else Stop.BUDGET

    def _effort_for_its_share(self, turn: _Turn) -> float:
        effort = turn.pursuit.spent + EFFORT_A_LEVEL * turn.pursuit.levels_built if turn.pursuit else 0
        if turn.subgoal is None:
            return effort
        return (effort + EFFORT_TO_START) * self._claims / (_claim(turn.subgoal) * SUBGOALS_SHARE)

    def _is_outdone(self, turn: _Turn) -> bool:
        """Whether all that it could still find is longer than an answer in hand."""
        assert turn.pursuit is not None
        reached = turn.pursuit.cost_reached + (turn.subgoal.cost if turn.subgoal else 0)
        return not turn.pursuit.is_solved and reached > min(self.solutions.values(), default=UNLIMITED) + 1

    def _adopt_subgoals(self) -> None:
        for subgoal in sorted(self.main.subgoals, key=lambda subgoal: subgoal.cost):
            if all(subgoal != turn.subgoal for turn in self.turns):
                self.turns.append(_Turn(subgoal))
        self.main.subgoals.clear()
        self._claims = sum(_claim(turn.subgoal) for turn in self.turns if turn.subgoal and not turn.is_over)

    def _pursue(self, turn: _Turn) -> Pursuit | None:
        """None for a subgoal that contradicts itself."""
        subgoal = turn.subgoal
        assert subgoal is not None
        examples = subgoal.examples(self.examples, Evaluator(self.productions.grammar, self.theory.directed))
        if examples is None:
            return None
        solved = partial(self._subgoal_solved, subgoal)
        return Pursuit(
            self.productions, subgoal.type, examples, self.watch, self.seed, solved, delegates=False
        )

    def _subgoal_solved(self, subgoal: Subgoal, function: Term, _: bool) -> None:
        program = subgoal.program(function)
        if program not in self.solutions and self.main.first_failed(program) is None:
            self._solved_by(program, True)

    def _solved_by(self, program: Term, deduced: bool) -> None:
        """Go on a while: costs are rounded, learning wants several programs, and deduction can be lucky."""
        bits = self.solutions[program] = self.productions.costs.bits(program, self.type)
        if not deduced:
            more = min(100 + self.spent // 4, 500_000)
        elif is_memorised(
            program, len(self.examples), branching_entries(self.productions.grammar, self.theory)
        ):
            more = PATIENCE[2]
        else:
            doubt = bits / evidence(spread(self.examples, SAMPLE_SIZE))
            more = PATIENCE[(doubt > 0.5) + (doubt > 1)] + self.spent // 2
        self.limit = min(self.limit, self.spent + more)
        for turn in self.turns:
            if turn.pursuit:
                turn.pursuit.allow(self.limit - self.spent)

    def _programs(self) -> list[Term]:
        solutions = sorted(self.solutions, key=lambda program: round(self.solutions[program], 6))
        return solutions or [program for _, program in self.main.near_misses]

    def _progress(self) -> Progress:
        return Progress(
            self.spent, self.watch.seconds, self.main.cost_reached, next(iter(self._programs()), None)
        )

    def _what_was_tried(self) -> str:
        """An entry is used only at the types that are mentioned, so the claim has to name them."""
        if not self.spent:
            return (
                f"nothing in this grammar can make a value of type {self.main.output_type} from these inputs"
            )
        without = "".join(f", and not `{name}`" for name in dict.fromkeys(self.productions.skipped))
        return (
            "no program in this grammar fits the examples, of those that use only values of type "
            f"{' or '.join(map(str, self.productions.types))}{without}; "
            "check the examples, or add to the grammar"
        )
