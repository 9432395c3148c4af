"""Fitting: rounds of restarts, until a discrete program passes the examples."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from synth.fitting.descent import Descent, Pace
from synth.fitting.evaluation import Cell
from synth.fitting.examples import Example, by_sizes, contradiction
from synth.fitting.fitted import Fitted
from synth.fitting.judging import Candidate, Judge
from synth.fitting.networks import Library, Network, check_designs, layer_shapes, untrained
from synth.fitting.plan import ACCURACY_WITH_PERCEPTION, Plan
from synth.fitting.problem import Problem, Program
from synth.fitting.restarts import Restarts
from synth.language.errors import SynthError, located, plural
from synth.neural.optimiser import random_weights

BATCH = 16
TEMPO_OF_NEW_NETWORKS = 0.15  # or the params would settle before the network can see
STEPS_BETWEEN_CHECKS = 25
MOST_CHECKED = 200
# A network can memorise its pictures under a wrong program, so some examples are held back to judge by.
HELD_BACK, FEWEST_HELD_BACK = 0.1, 5
POLISH_BATCH, POLISH_EPOCHS, POLISH_STEPS = 64, 60, (200, 3000)
MOST_RESTART_SLOTS = 50_000_000


class Standing(NamedTuple):
    round: int
    step: int
    loss: float
    polishing: bool


class Outcome(NamedTuple):
    status: str
    fitted: Fitted | None  # the best program, even if it fails
    unused: list[Cell]
    passed: int
    restarts: int
    restarts_solved: int
    message: str | None = None


def fit(
    examples: Sequence[Example], library: Library, plan: Plan, go_on: Callable[[Standing], bool]
) -> Outcome:
    return _Fitting(examples, library, plan, go_on).outcome()


def needed_share(plan: Plan, perceives: bool) -> float:
    return plan.accuracy if plan.accuracy is not None else ACCURACY_WITH_PERCEPTION if perceives else 1.0


class _Fitting:
    def __init__(
        self, examples: Sequence[Example], library: Library, plan: Plan, go_on: Callable[[Standing], bool]
    ) -> None:
        self._examples, self._library, self._plan, self._go_on = examples, library, plan, go_on
        self._deadline = time.monotonic() + (plan.timeout or np.inf)
        self._stop: str | None = None
        self._chance = np.random.default_rng(plan.seed)
        self._sized = sized = examples[0].sized
        self._counts = {cell: sized.count(cell) for cell in sized.cells("param")}
        if sum(self._counts.values()) * plan.restarts > MOST_RESTART_SLOTS:
            raise SynthError("the params have too many values for so many restarts; lower --restarts")
        for group in by_sizes(examples):
            self._check_sizes(group[0])
        self._needed = needed_share(plan, bool(sized.designs))
        shuffled = [examples[number] for number in self._chance.permutation(len(examples))]
        held_back = min(int(HELD_BACK * len(examples)), MOST_CHECKED) if sized.designs else 0
        if held_back < FEWEST_HELD_BACK:
            self._learning, self._checked = shuffled, shuffled[:MOST_CHECKED]
        else:
            self._learning, self._checked = shuffled[held_back:], shuffled[:held_back]

    def outcome(self) -> Outcome:
        problems = [Problem(group) for group in by_sizes(self._learning)]
        if self._needed == 1 and (refusal := self._refusal(problems)):
            return refusal
        judge = Judge(
            problems if self._checked == self._learning else list(map(Problem, by_sizes(self._checked)))
        )
        best: tuple[int, Fitted, list[Cell]] | None = None
        solved = 0
        for round_ in count(1):
            candidates, library = self._round(round_, problems, judge)
            solved += sum(candidate.share >= self._needed for candidate in candidates)
            for program in self._worth_trying(candidates):
                fitted, unused = self._finished(round_, program, library, candidates[0].share)
                passing = {id(example) for example in self._examples if fitted.passes(example)}
                share_checked = sum(id(example) in passing for example in self._checked) / len(self._checked)
                if min(len(passing) / len(self._examples), share_checked) >= self._needed:
                    return Outcome(
                        "solved", fitted, unused, len(passing), round_ * self._plan.restarts, solved or 1
                    )
                if best is None or len(passing) > best[0]:
                    best = (len(passing), fitted, unused)
            if self._stop or round_ == self._plan.rounds or not (self._counts or self._sized.designs):
                break
        assert best is not None
        status, restarts = self._stop or "budget", round_ * self._plan.restarts
        return Outcome(status, best[1], best[2], best[0], restarts, 0, self._advice(status, restarts))

    def _round(
        self, number: int, problems: Sequence[Problem], judge: Judge
    ) -> tuple[list[Candidate], Library]:
        """Each restart's best program, the best first. New networks start afresh; the rest stay fixed."""
        plan, new = self._plan, self._new_networks(problems)
        restarts = Restarts(self._counts, plan.restarts if self._counts else 1, self._chance)
        descent = Descent(problems, restarts, {**self._library, **new}, new, self._chance)
        best: list[Candidate] = []
        tempo = plan.rate * (TEMPO_OF_NEW_NETWORKS if new else 1)
        for step in self._steps(number, descent, Pace(plan.steps, BATCH, tempo)):
            if step == plan.steps or self._stop or (step % STEPS_BETWEEN_CHECKS == 0 and not new):
                found = judge.candidates(restarts.programs(), descent.library, len(descent.losses))
                best = [min(pair, key=Candidate.rank) for pair in zip(best or found, found, strict=True)]
        return sorted(best, key=Candidate.rank), descent.library

    def _steps(self, round_: int, descent: Descent, pace: Pace) -> Iterator[int]:
        for step in descent.run(pace):
            if not self._go_on(Standing(round_, step, float(descent.losses.min()), polishing=not pace.tempo)):
                self._stop = "interrupted"
            elif time.monotonic() > self._deadline:
                self._stop = "timeout"
            yield step
            if self._stop:
                return

    def _new_networks(self, problems: Sequence[Problem]) -> dict[str, Network]:
        views = {name: view for problem in problems for name, view in problem.views.items()}
        return {
            name: untrained(design, random_weights(layer_shapes(design), self._chance), views[name].arguments)
            for name, design in self._sized.designs.items()
            if name in views and name not in self._library
        }

    def _worth_trying(self, candidates: Sequence[Candidate]) -> list[Program]:
        """The best and, where only a sample of the examples was checked, the others that passed it."""
        passing = [c.program for c in candidates[1:] if c.share >= self._needed and not self._sized.designs]
        distinct = {tuple(program.values()): program for program in [candidates[0].program, *passing]}
        return list(distinct.values())[:5]

    def _finished(
        self, round_: int, program: Program, library: Library, share: float
    ) -> tuple[Fitted, list[Cell]]:
        """With the networks that it calls trained under it alone, and 0 for each unused param."""
        problems = (
            [Problem(group, program) for group in by_sizes(self._examples)] if self._sized.designs else []
        )
        called = {name for problem in problems for name in problem.views}
        if called and share >= self._needed / 2 and not self._stop:
            learning = [Problem(group, program) for group in by_sizes(self._learning)]
            descent = Descent(learning, Restarts({}, 1, self._chance), library, sorted(called), self._chance)
            steps = int(np.clip(POLISH_EPOCHS * len(self._learning) // POLISH_BATCH, *POLISH_STEPS))
            for _ in self._steps(round_, descent, Pace(steps, POLISH_BATCH)):
                pass
            library = descent.library
        unused = Judge(list(map(Problem, by_sizes(self._examples)))).unused(program, library)
        kept = {name: library[name] for name in self._sized.designs if name in called}
        return Fitted(self._sized, dict(program) | dict.fromkeys(unused, 0), kept), unused

    def _check_sizes(self, example: Example) -> None:
        sized = example.sized
        check_designs(sized, self._library)
        with located(example.place):
            if {cell: sized.count(cell) for cell in sized.cells("param")} != self._counts:
                raise SynthError("this example's sizes give the model other params than the first one's do")
            if sized.designs != self._sized.designs:
                raise SynthError("this example's sizes give the model other networks than the first one's do")

    def _refusal(self, problems: Sequence[Problem]) -> Outcome | None:
        if clash := contradiction(self._examples):
            return Outcome("contradictory", None, [], 0, 0, 0, clash)
        for example, cell in filter(None, map(Problem.out_of_reach, problems)):
            cause = f"no params make `{cell}` {example.values[cell]}, as example {example.number} has it"
            return Outcome("exhausted", None, [], 0, 0, 0, cause)
        return None

    def _advice(self, status: str, restarts: int) -> str:
        share = "every example" if self._needed == 1 else f"{self._needed:.0%} of the examples"
        more = {"timeout": "a longer --timeout", "budget": "more --rounds"}.get(status, "again")
        return (
            f"no program from {plural(restarts, 'restart')} passes {share}; try {more}, "
            "or give the model spare room, such as a state or an instruction more"
        )
