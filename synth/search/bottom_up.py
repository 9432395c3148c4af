"""The default search: it goes on until an answer is believed or a limit is met.

With a guide there are two lanes. The grammar's own keeps a share of the candidates, so a wrong guess
can only delay an answer.
"""

from collections.abc import Sequence
from typing import NamedTuple

from synth.base.task import SAMPLE_SIZE, Example, spread
from synth.base.types import Type
from synth.kernel.steps import UNLIMITED
from synth.language.cost import CostModel
from synth.language.grammar import Grammar
from synth.language.sketch import Sketch
from synth.language.terms import Term
from synth.search.agenda import Lane
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import FRONTIER_SIZE, OnProgress, Outcome, Progress
from synth.search.overfitting import branching_entries, evidence, is_memorised
from synth.search.productions import Productions
from synth.search.theory import Theory


class Doubt(NamedTuple):
    """How many more candidates an answer waits for a shorter one."""

    if_deduced: int
    if_guided: int  # more, since a guide passes over short programs that it does not expect


ATTESTED = Doubt(100_000, 0)
BARELY_SHORTER = Doubt(1_000_000, 5_000)  # than its examples
NO_SHORTER = Doubt(4_000_000, 30_000)
GUIDED_SHARE = 4  # candidates of the guided lane, for each of the other's
HEAD_START = 50_000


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
        guided_costs: CostModel | None = None,
        sketch: Sketch | None = None,
    ) -> None:
        self.type, self.examples, self.theory = type_, examples, theory
        self.watch = Watch(limits, lambda: on_progress(self._progress()) if on_progress else None)
        self.productions = Productions(grammar, type_, theory, examples, sketch)
        priced = [self.productions, *([self.productions.priced_by(guided_costs)] if guided_costs else [])]
        self.lanes = [Lane(each, type_, examples, self.watch, seed, self._solved_by) for each in priced]
        self.solutions: dict[Term, float] = {}  # with their bits
        self._is_doubtful = False  # of the best answer; if so, the lanes swap shares
        self.limit = limits.budget or UNLIMITED

    @property
    def spent(self) -> int:
        return sum(lane.spent for lane in self.lanes)

    def run(self) -> Outcome:
        try:
            stop = self._take_turns()
        except Stopped as stopped:
            stop = stopped.reason
        except MemoryError:
            stop = Stop.MEMORY
        finally:
            for lane in self.lanes:
                for pursuit in lane.pursuits:
                    pursuit.close()
        mains = [lane.main for lane in self.lanes]
        notes = [note for main in mains for note in main.notes]
        if skipped := ", ".join(dict.fromkeys([*self.productions.skipped, *mains[0].left_out])):
            notes.append(
                f"search left out {skipped}: too many arguments or variables, or functions kept in data"
            )
        return Outcome(
            Stop.SOLVED if self.solutions else stop,
            self._programs(),
            self.spent,
            self.watch.seconds,
            mains[0].cost_reached,
            self.productions.tallies,
            tuple(notes),
            self._what_was_tried() if stop is Stop.EXHAUSTED else None,
            mains[-1].verified or mains[0].verified,
        )

    def _take_turns(self) -> Stop:
        plain, guided = self.lanes[0], self.lanes[-1]
        while not (plain.is_over or guided.main.is_exhausted) and self.spent < self.limit:
            if self._is_doubtful:
                is_guided_turn = GUIDED_SHARE * guided.spent <= plain.spent
            else:
                is_guided_turn = guided.spent <= HEAD_START + GUIDED_SHARE * plain.spent
            (guided if is_guided_turn and not guided.is_over else plain).advance(self.limit - self.spent)
        return Stop.EXHAUSTED if plain.main.is_exhausted or guided.main.is_exhausted else Stop.BUDGET

    def _solved_by(self, program: Term, deduced: bool) -> None:
        """Go on a while: costs are rounded, learning wants several programs, and deduction can be lucky."""
        bits = self.solutions[program] = self.productions.costs.bits(program, self.type)
        doubt = self._doubt(program, bits, deduced)
        more = doubt.if_deduced + self.spent // 2 if deduced else min(100 + self.spent // 4, 500_000)
        if len(self.lanes) > 1:
            more = more // GUIDED_SHARE if deduced and doubt is ATTESTED else more + doubt.if_guided
            if bits == min(self.solutions.values()):
                self._is_doubtful = doubt is not ATTESTED
        self.limit = min(self.limit, self.spent + more)
        for lane in self.lanes:
            lane.hear_of(program)
            for pursuit in lane.pursuits:
                pursuit.allow(self.limit - self.spent)

    def _doubt(self, program: Term, bits: float, deduced: bool) -> Doubt:
        if deduced:
            branching = branching_entries(self.productions.grammar, self.theory)
            if is_memorised(program, len(self.examples), branching):
                return NO_SHORTER
        share = bits / evidence(spread(self.examples, SAMPLE_SIZE))
        return NO_SHORTER if share > 1 else BARELY_SHORTER if share > 0.5 else ATTESTED

    def _programs(self) -> list[Term]:
        solutions = sorted(self.solutions, key=lambda program: round(self.solutions[program], 6))
        misses = sorted((miss for lane in self.lanes for miss in lane.main.near_misses), key=lambda m: -m[0])
        return solutions or list(dict.fromkeys(program for _, program in misses))[:FRONTIER_SIZE]

    def _progress(self) -> Progress:
        cost_reached = self.lanes[-1].main.cost_reached
        return Progress(self.spent, self.watch.seconds, cost_reached, next(iter(self._programs()), None))

    def _what_was_tried(self) -> str:
        """An entry is used only at the types that are mentioned, so the claim has to name them."""
        if self.productions.sketch:
            return "no way to fill in the sketch fits the examples; check them, or leave more of it open"
        if not self.spent:
            wanted = self.lanes[0].main.output_type
            return f"nothing in this grammar can make a value of type {wanted} from these inputs"
        without = "".join(f", and not `{name}`" for name in dict.fromkeys(self.productions.skipped))
        return (
            "no program in this grammar fits the examples, of those that use only values of type "
            f"{' or '.join(map(str, self.productions.types))}{without}; "
            "check the examples, or add to the grammar"
        )
