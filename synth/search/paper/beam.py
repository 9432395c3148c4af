"""The paper's search: a beam over compositions of the most probable expressions.

Seeds have the task's type t, and moves have type t -> t. A program is a seed with some moves applied to it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from math import inf, log2
from typing import NamedTuple

from synth.base import types
from synth.base.task import FAILED, Failure, Value
from synth.base.terms import Apply, Lambda, Term, Var, uses
from synth.base.types import Type
from synth.domains.builtin import bulk
from synth.language import combinators
from synth.language.cost import CostModel
from synth.language.evaluator import Evaluator, call, within_room
from synth.language.grammar import Entry
from synth.language.unfolding import Unfolder
from synth.search.engine import ROOM_TO_GROW
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import Outcome, Problem, likelihood
from synth.search.paper.expressions import Expressions
from synth.search.shared_limits import SharedLimits

CALLS_REMEMBERED = 1 << 15
LEAST_LIKELIHOOD = 2.0**-20  # so that a program with no credit stays in a beam that has room for it
BITS_PAST_A_SOLUTION = 10  # a longer program would have too little of the posterior to matter
LARGE_FRONTIER = 5000  # from this size on the paper extends its programs once, and below it twice


@dataclass(frozen=True)
class BeamSettings:
    frontier_size: int = 1000
    width: int = 100
    steps: int | None = None  # None: as the paper does at this frontier size
    # One task's frontier serves the next that has its grammar and type.
    frontiers: dict[object, list["_Family"]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def moves(self) -> int:
        return (2 if self.frontier_size < LARGE_FRONTIER else 1) if self.steps is None else self.steps


class _Family(NamedTuple):
    """Expressions with one normal form. They compute the same, so they are run once."""

    form: Term
    members: list[tuple[float, Term]]  # with their bits, cheapest first


class _Program(NamedTuple):
    score: float  # log2 of prior times likelihood
    bits: float
    term: Term


class _Best:
    """The best few programs, one for each key. Of equals, the earlier."""

    def __init__(self, room: int) -> None:
        self._room, self._by_key = room, dict[object, _Program]()
        self.to_beat = -inf

    def offer(self, key: object, program: _Program) -> None:
        if program.score > (self._by_key[key].score if key in self._by_key else self.to_beat):
            self._by_key[key] = program
            if len(self._by_key) > self._room:
                del self._by_key[min(reversed(self._by_key), key=lambda key: self._by_key[key].score)]
                self.to_beat = min(program.score for program in self._by_key.values())

    def programs(self) -> list[_Program]:
        return sorted(self._by_key.values(), key=lambda program: -program.score)


class Beam:
    def __init__(self, problem: Problem, settings: BeamSettings, limits: Limits) -> None:
        semantics, type_, examples, _, guide, on_progress, *_ = problem
        advice = guide.advice if guide else None
        self.advice, grammar = advice, semantics.grammar
        if advice:
            grammar = grammar.reweighted({name: grammar.weight(name) * n for name, n in advice.odds.items()})
            settings = replace(settings, frontiers={})
        silent = [name for name in combinators.DEFINITIONS if grammar.lambdas and not grammar.weight(name)]
        self.grammar = grammar.reweighted(dict.fromkeys(silent, 1.0))
        self.type, self.examples, self.semantics, self.settings = type_, examples, semantics, settings
        self.watch = Watch(
            limits, lambda: on_progress(self.candidates, self.watch.seconds, 0, self._programs())
        )
        self._output_type = types.signature(type_)[1]
        self.unfolder = Unfolder(grammar)
        self.evaluator = Evaluator(semantics, self._bounded)
        self._room = max(1, ROOM_TO_GROW * max(bulk(*e.inputs, e.output) for e in examples))
        # By behaviour; None once no more moves will be made. A guide chooses from twice as many.
        self.beam: _Best | None = _Best(settings.width * (2 if advice else 1))
        self.probable = _Best(settings.width)  # by text, for learning
        self.solution: _Program | None = None
        self.candidates = 0

    def run(self) -> Outcome:
        stop, reason = Stop.BUDGET, None
        try:
            self._search()
            reason = "the beam ended without an answer; raise --frontier-size, or learn a grammar first"
        except Stopped as stopped:
            stop = stopped.reason
        stop = Stop.SOLVED if self.solution else stop
        return Outcome(stop, self._programs(), self.candidates, self.watch.seconds, reason=reason)

    def _search(self) -> None:
        for seed in self._frontier(self.type):
            self._consider(self.evaluator.evaluate(seed.form), seed.members[0][0], seed.members)
        if not self.settings.moves:
            return
        moves = [
            (self.evaluator.evaluate(form), members)
            for form, members in self._frontier(types.function([self.type], self.type))
            if _uses_its_argument(form)
        ]
        extended: set[Term] = set()
        for steps_left in reversed(range(self.settings.moves)):
            programs = [program for program in self._most_promising() if program.term not in extended]
            extended.update(program.term for program in programs)
            self.beam = self.beam if steps_left else None
            for _, bits, term in programs:
                form = self.unfolder.normal_form(term)
                function = lru_cache(CALLS_REMEMBERED)(self.evaluator.evaluate(form))
                for transform, members in moves:
                    if self._is_hopeless(bits + members[0][0], 1):
                        break
                    composed = ((bits + more, Apply(move, term)) for more, move in members)
                    self._consider(call(transform, function), bits + members[0][0], composed)

    def _most_promising(self) -> list[_Program]:
        assert self.beam is not None
        programs = self.beam.programs()
        if self.advice:
            appeal = dict(zip(programs, self.advice.appeal([p.term for p in programs]), strict=True))
            programs.sort(key=lambda program: -program.score - appeal[program])
        return programs[: self.settings.width]

    def _consider(self, function: Value, least_bits: float, programs: Iterable[tuple[float, Term]]) -> None:
        """Score some programs that all compute this function, and keep those that earn a place."""
        if self.candidates >= (self.watch.limits.budget or inf):
            raise Stopped(Stop.BUDGET)
        self.candidates += 1
        self.watch.tick()
        values, credits = [], [1.0] * len(self.examples)
        for index, example in enumerate(self.examples):
            value = call(function, *example.inputs)
            values.append(FAILED if isinstance(value, Failure) else value)
            credits[index] = self.semantics.credit(value, example.output, self._output_type)
            if credits[index] < 1 and self._is_hopeless(least_bits, likelihood(credits)):
                return
        chance = likelihood(credits)
        for bits, term in programs:
            program = _Program(log2(max(chance, LEAST_LIKELIHOOD)) - bits, bits, term)
            if chance == 1 and bits < (self.solution.bits if self.solution else inf):
                self.solution = program
            if chance:
                self.probable.offer(term, program)
            if self.beam:
                self.beam.offer(tuple(values), program)

    def _is_hopeless(self, bits: float, chance: float) -> bool:
        """Whether a program with at least these bits, and at most this likelihood, can be of no use."""
        score = log2(max(chance, LEAST_LIKELIHOOD)) - bits
        if self.solution and bits > self.solution.bits + BITS_PAST_A_SOLUTION:
            return True
        if (chance == 1 and not self.solution) or (self.beam and score > self.beam.to_beat):
            return False
        return chance == 0 or score <= self.probable.to_beat

    def _frontier(self, type_: Type) -> list[_Family]:
        entries = tuple((e.name, e.type, e.weight, e.body) for e in self.grammar.entries.values())
        if (entries, type_) not in self.settings.frontiers:
            expressions = Expressions(CostModel(self.grammar), self.watch)
            families: dict[Term, _Family] = {}
            for bits, term, _ in expressions.most_probable(type_, self.settings.frontier_size):
                self.watch.tick()
                form = self.unfolder.normal_form(term)
                families.setdefault(form, _Family(form, [])).members.append((bits, term))
            self.settings.frontiers[entries, type_] = list(families.values())
        return self.settings.frontiers[entries, type_]

    def _bounded(self, entry: Entry, function: Callable[..., Value]) -> Callable[..., Value]:
        bounded = within_room(self.semantics, self._room, entry, function)

        def checked(*arguments: Value) -> Value:
            self.watch.tick()
            return bounded(*arguments)

        # A memo of a polymorphic primitive would take `[true]` for `[1]`.
        return checked if types.variables(entry.type) else lru_cache(CALLS_REMEMBERED)(checked)

    def _programs(self) -> list[Term]:
        return [program.term for program in (self.solution, *self.probable.programs()) if program]


def beam_search(problem: Problem, settings: BeamSettings, limits: Limits) -> Outcome:
    """A beam is narrow, so advice could hide an answer. If it finds none, the plain beam has its turn."""
    if problem.guide is None:
        return Beam(problem, settings, limits).run()
    shared, half = SharedLimits(limits), limits.timeout and limits.timeout / 2
    budget = limits.budget and -(-limits.budget // 2)
    first = shared.run(lambda left: Beam(problem, settings, replace(left, timeout=half)).run(), budget)
    if first.stop is Stop.SOLVED or shared.stop:
        return first
    second = shared.run(partial(beam_search, problem._replace(guide=None), settings))
    return second._replace(programs=second.programs + first.programs)


def _uses_its_argument(move: Term) -> bool:
    """A move that drops its argument, or only hands it back, makes nothing that a seed does not."""
    return not isinstance(move, Lambda) or (move.body != Var(0) and uses(move.body) > 0)
