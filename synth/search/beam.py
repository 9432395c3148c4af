"""The paper's search: a beam over compositions of the most probable expressions.

Seeds have the task's type t, and moves have type t -> t. A program is a seed with some moves applied to it.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from math import inf, log2
from typing import NamedTuple

from synth.language import combinators, types
from synth.language.cost import CostModel
from synth.language.evaluator import Evaluator, Failure, call
from synth.language.grammar import Entry, Grammar
from synth.language.task import Example, Value
from synth.language.terms import Apply, Term
from synth.language.types import Type
from synth.language.unfolding import Unfolder
from synth.search.engine import ROOM_TO_GROW
from synth.search.expressions import Expressions
from synth.search.limits import Limits, Stop, Stopped, Watch
from synth.search.outcome import OnProgress, Outcome, Progress, likelihood
from synth.search.theory import Theory

CALLS_REMEMBERED = 1 << 15
LARGE_FRONTIER = 5000  # from this size on the paper extends its programs once, and below it twice


@dataclass(frozen=True)
class BeamSettings:
    frontier_size: int = 1000
    width: int = 100
    steps: int | None = None  # None: as the paper does at this frontier size
    # One task's frontier serves the next that has its grammar and type.
    frontiers: dict[object, list["_Family"]] = field(default_factory=dict, compare=False, repr=False)


class _Family(NamedTuple):
    """Expressions with one normal form. They compute the same, so they are run once."""

    form: Term
    members: list[tuple[float, Term]]  # with their bits, cheapest first


class _Kept(NamedTuple):
    score: float  # log2 of prior times likelihood
    rank: int  # breaks ties: the earlier program wins
    bits: float
    term: Term


class Beam:
    def __init__(
        self,
        grammar: Grammar,
        type_: Type,
        examples: Sequence[Example],
        theory: Theory,
        limits: Limits,
        settings: BeamSettings,
        on_progress: OnProgress | None = None,
    ) -> None:
        silent = [name for name in combinators.DEFINITIONS if grammar.lambdas and not grammar.weight(name)]
        self.grammar = grammar.reweighted(dict.fromkeys(silent, 1.0))
        self.type, self.examples, self.theory, self.settings = type_, examples, theory, settings
        self.watch = Watch(limits, lambda: on_progress(self._progress()) if on_progress else None)
        self.unfolder = Unfolder(grammar)
        self.evaluator = Evaluator(self._bounded_grammar(), theory.directed)
        self.kept: list[_Kept] = []  # a heap, the worst on top
        self.solutions: list[tuple[float, Term]] = []
        self.candidates = 0
        self._ranks = count(0, -1)

    def run(self) -> Outcome:
        stop, reason = Stop.BUDGET, None
        try:
            self._search()
            reason = "the beam ended without an answer; raise --frontier-size, or learn a grammar first"
        except Stopped as stopped:
            stop = stopped.reason
        return Outcome(
            Stop.SOLVED if self.solutions else stop,
            self._programs(),
            self.candidates,
            self.watch.seconds,
            reason=reason,
        )

    def _search(self) -> None:
        for seed in self._frontier(self.type):
            self._consider(self.evaluator.evaluate(seed.form), seed.members)
        moves = self._frontier(types.function([self.type], self.type))
        steps = self.settings.steps
        extended: set[Term] = set()
        for _ in range(
            (2 if self.settings.frontier_size < LARGE_FRONTIER else 1) if steps is None else steps
        ):
            beam = [
                (p.bits, p.term) for p in sorted(self.kept, key=lambda p: p.bits) if p.term not in extended
            ]
            extended.update(term for _, term in beam)
            for program in self._families(beam):
                function = lru_cache(CALLS_REMEMBERED)(self.evaluator.evaluate(program.form))
                for move in moves:
                    if self.solutions and self._is_hopeless(move.members[0][0] + program.members[0][0], 1):
                        break
                    composed = call(self.evaluator.evaluate(move.form), function)
                    self._consider(composed, list(self._compositions(move, program)))

    def _compositions(self, move: _Family, program: _Family) -> Iterator[tuple[float, Term]]:
        """Those that could enter the beam, and in any case the cheapest."""
        for position, (move_bits, function) in enumerate(move.members):
            for bits, argument in program.members:
                if (position or argument is not program.members[0][1]) and self._is_hopeless(
                    move_bits + bits, 1
                ):
                    break
                yield move_bits + bits, Apply(function, argument)

    def _consider(self, function: Value, members: Sequence[tuple[float, Term]]) -> None:
        """Score some programs that all compute this function, and keep those that earn a place."""
        if self.candidates >= (self.watch.limits.budget or inf):
            raise Stopped(Stop.BUDGET)
        self.candidates += 1
        self.watch.tick()
        output_type = types.signature(self.type)[1]
        credits = [1.0] * len(self.examples)
        for index, example in enumerate(self.examples):
            credits[index] = self.theory.credit(call(function, *example.inputs), example.output, output_type)
            if credits[index] < 1 and self._is_hopeless(members[0][0], likelihood(credits)):
                return
        if min(credits) == 1:
            self.solutions.append(members[0])
        for bits, term in members:
            if not self._is_hopeless(bits, likelihood(credits)) and all(term != p.term for p in self.kept):
                program = _Kept(log2(likelihood(credits)) - bits, next(self._ranks), bits, term)
                push = heapq.heappush if len(self.kept) < self.settings.width else heapq.heapreplace
                push(self.kept, program)

    def _is_hopeless(self, bits: float, chance: float) -> bool:
        is_full = len(self.kept) == self.settings.width
        return chance == 0 or (is_full and log2(chance) - bits <= self.kept[0].score)

    def _frontier(self, type_: Type) -> list[_Family]:
        entries = tuple((e.name, e.type, e.weight, e.body) for e in self.grammar.entries.values())
        if (entries, type_) not in self.settings.frontiers:
            expressions = Expressions(CostModel(self.grammar), self.watch)
            found = expressions.most_probable(type_, self.settings.frontier_size)
            self.settings.frontiers[entries, type_] = self._families([(e.bits, e.term) for e in found])
        return self.settings.frontiers[entries, type_]

    def _families(self, expressions: list[tuple[float, Term]]) -> list[_Family]:
        families: dict[Term, _Family] = {}
        for bits, term in expressions:
            self.watch.tick()
            form = self.unfolder.normal_form(term)
            families.setdefault(form, _Family(form, [])).members.append((bits, term))
        return list(families.values())

    def _bounded_grammar(self) -> Grammar:
        """Compositions can double a value again and again, so a result past a size is a failure."""
        values = (value for example in self.examples for value in (*example.inputs, example.output))
        room = max(1, ROOM_TO_GROW * max(map(self.theory.bulk, values)))

        def bounded(function: Callable[..., Value]) -> Callable[..., Value]:
            def checked(*arguments: Value) -> Value:
                self.watch.tick()
                if self.theory.bulk(value := function(*arguments)) > room:
                    raise Failure("a value grew too large")
                return value

            return checked

        def remade(entry: Entry) -> Entry:
            if (meaning := entry.meaning) is None:
                return entry
            function = bounded(meaning.directed if self.theory.directed else meaning.undirected)
            if not any(map(types.is_function, types.signature(entry.type)[0])):
                function = lru_cache(CALLS_REMEMBERED, typed=True)(function)
            return replace(entry, meaning=meaning._replace(directed=function, undirected=function))

        return replace(self.grammar, entries={name: remade(e) for name, e in self.grammar.entries.items()})

    def _programs(self) -> list[Term]:
        best = [min(self.solutions, key=lambda solution: solution[0])[1]] if self.solutions else []
        return best + [program.term for program in sorted(self.kept, key=lambda p: p[:2], reverse=True)]

    def _progress(self) -> Progress:
        return Progress(self.candidates, self.watch.seconds, 0, next(iter(self._programs()), None))
