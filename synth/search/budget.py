"""The candidates that a task's goals may spend between them. Each answer cuts it down."""

from synth.language.terms import Term
from synth.search.goal import Goal
from synth.search.overfitting import Risk, is_memorised, patience, patience_if_whole, risk_of

Answer = tuple[Term, Risk]


class Budget:
    def __init__(self, limit: int, task: Goal, guided: bool) -> None:
        self._limit, self._task, self._guided = limit, task, guided
        self.goals: list[Goal] = []

    @property
    def spent(self) -> int:
        return sum(goal.spent for goal in self.goals)

    @property
    def left(self) -> int:
        return self._limit - self.spent

    def cut_for(self, program: Term, deduced: bool) -> Answer:
        """Leave only what it is worth spending on a shorter answer than this."""
        task, own, spent = self._task, self._task.productions, self.spent
        memorised = deduced and is_memorised(program, len(task.examples), own.grammar, own.semantics)
        risk = risk_of(bits := own.costs.bits(program, task.type), memorised, task.examples)
        # A pruned search holds functions back, so a shorter answer may be at any level.
        to_gain = bits - max(goal.cost_reached for goal in self.goals if not goal.part_of) * (not own.prunes)
        more = patience(risk, to_gain, deduced, self._guided, spent)
        if task.is_whole and deduced:
            more = patience_if_whole(bits, memorised, spent)
        self._limit = min(self._limit, spent + more)
        return program, risk
