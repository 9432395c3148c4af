"""What the user asked of a search, and running the one that does it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from synth.base.errors import Place, SynthError, located
from synth.base.task import Example, Task
from synth.base.types import Type
from synth.kernel.steps import MAX_ARITY, UNLIMITED
from synth.language.grammar import Grammar
from synth.language.sketch import Sketch
from synth.search.bottom_up import BottomUp
from synth.search.guide import Advice, Guide
from synth.search.limits import Limits, Stop
from synth.search.machine import cores
from synth.search.outcome import FRONTIER_SIZE, OnProgress, Outcome
from synth.search.paper.beam import Beam, BeamSettings, advised_then_plain
from synth.search.shared_limits import SharedLimits
from synth.search.theory import Theory

FIRST_FILLINGS, UNSKETCHED = 200_000, 1_000_000  # budgets


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    seed: int = 0
    compiled: bool = True
    combinators: bool = False
    beam: BeamSettings | None = None  # the paper's search, in place of the banks
    guide: Guide | None = None
    sketch: str | None = None
    allowed_errors: int = 0
    top: int = 1
    cores: int = 1  # for each task

    def check(self, task: Task, grammar: Grammar) -> None:
        """Raises SynthError if the guide or the sketch does not suit."""
        with located(task.place):
            if task.syntax is not None and (self.guide or self.sketch is not None):
                option = "--neural" if self.guide else "--sketch"
                raise SynthError(f"a SyGuS problem keeps to its own grammar; leave {option} out")
            if self.guide:
                self.guide.check(grammar)
        self.sketch_for(task.type, grammar)

    def on_cores(self, jobs: int, tasks: int = 1) -> "Settings":
        """With each of so many tasks given its share of the cores that `jobs` allows."""
        return replace(self, cores=max(1, min(jobs, cores()) // max(tasks, 1)))

    def sketch_for(self, type_: Type, grammar: Grammar) -> Sketch | None:
        with located(Place("--sketch")):
            return None if self.sketch is None else Sketch(self.sketch, grammar, type_, MAX_ARITY)

    @property
    def programs_kept(self) -> int:
        return self.beam.width if self.beam else FRONTIER_SIZE


@dataclass
class Strategy:
    """It is handed no name and no tests."""

    grammar: Grammar
    type: Type
    theory: Theory
    settings: Settings
    advice: Advice | None
    on_progress: OnProgress

    def search(self, examples: Sequence[Example], limits: Limits) -> Outcome:
        if self.settings.beam is not None:
            beam = partial(self._beam, self.settings.beam, examples)
            return advised_then_plain(beam, limits, self.advice) if self.advice else beam(limits, None).run()
        if (sketch := self.settings.sketch_for(self.type, self.grammar)) is not None:
            return self._fill(sketch, examples, limits)
        return self._banks(examples, None, limits)

    def _fill(self, sketch: Sketch, examples: Sequence[Example], limits: Limits) -> Outcome:
        """Deduction cannot work on holes. So the ordinary search has a turn, and may find this shape."""
        shared, fill = SharedLimits(limits), partial(self._banks, examples, sketch)
        whole = limits.budget or UNLIMITED
        first = shared.run(fill, min(FIRST_FILLINGS, -(-whole // 10)))
        if first.stop is not Stop.BUDGET or shared.stop:
            return first
        free = shared.run(partial(self._banks, examples, None), min(UNSKETCHED, -(-whole // 4)))
        if free.stop is Stop.SOLVED and (shaped := list(filter(sketch.matches, free.programs))):
            return free._replace(programs=shaped)
        last = shared.run(fill)
        return last._replace(programs=last.programs or first.programs)

    def _banks(self, examples: Sequence[Example], sketch: Sketch | None, limits: Limits) -> Outcome:
        seed, costs = self.settings.seed, self.advice.costs if self.advice else None
        return BottomUp(
            self.grammar, self.type, examples, self.theory, limits, seed, self.on_progress, costs, sketch
        ).run()

    def _beam(
        self, shape: BeamSettings, examples: Sequence[Example], limits: Limits, advice: Advice | None
    ) -> Beam:
        return Beam(self.grammar, self.type, examples, self.theory, limits, shape, self.on_progress, advice)
