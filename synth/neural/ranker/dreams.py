"""Tasks made by sampling programs from a grammar and running them.

Most programs drawn at random do nothing that a shorter one does not, and would teach the wrong entries.
So the parts come from banks, which hold only the cheapest program of each behaviour.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from synth.domains.builtin import theory_for
from synth.kernel.steps import UNLIMITED, Derivation, LimitReached
from synth.language import types
from synth.language.evaluator import Evaluator, Failure, oriented
from synth.language.grammar import Grammar
from synth.language.graph import Graph
from synth.language.task import Example, Value
from synth.language.terms import Term, uses, without_lambdas
from synth.language.types import Type
from synth.neural.ranker.inputs import random_rows
from synth.search.banks import Banks, Policy
from synth.search.deduction.rules import Commutes
from synth.search.engine import new_engine
from synth.search.levels import Bank
from synth.search.probes import Probes, size
from synth.search.productions import Productions, to_term

CANDIDATES = 20_000  # for the banks of one set of inputs
FUNCTIONS = 400  # a bank of function arguments is built on until it has so many
TRIES = 60  # programs drawn for one set of inputs
DEPTHS = (0, 0, 1, 1, 2, 3)  # how many calls may be stacked on the banks' entries
DEDUCIBLE = 8  # search reaches a long program only by deduction, so entries with rules are this much likelier
LARGEST = 250  # parts of a value
CHEAP_ROWS = 300

Row = tuple[Value, ...]


class Solved(NamedTuple):
    type: Type
    examples: Sequence[Example]
    directed: bool
    program: Term


class _Part(NamedTuple):
    derivation: Derivation
    rows: frozenset[Row]  # its own values, and those of its arguments


def dreams(grammar: Grammar, type_: Type, chance: Random) -> Iterator[Solved]:
    """Some tasks of a type, all on the same inputs."""
    input_types, output_type = types.signature(type_)
    about_graphs = types.GRAPH in types.parts(type_)
    directed = about_graphs and chance.random() < 0.35
    inputs = random_rows(input_types, 3 if about_graphs else chance.randint(4, 8), chance)
    # Search takes its constants, and arguments to try functions on, from the outputs too.
    outputs = random_rows((output_type,), len(inputs), chance)
    stand_ins = [
        Example(row, oriented(_tangle(chance) if output_type == types.GRAPH else output, directed))
        for row, (output,) in zip(inputs, outputs, strict=True)
    ]
    dreamer = _Dreamer(grammar, type_, stand_ins, directed, chance)
    try:
        seen: set[Row] = set()
        for _ in range(TRIES):
            if part := dreamer.draw(output_type, chance.choice(DEPTHS), is_whole=True):
                program = to_term(part.derivation, len(input_types))
                row, body = dreamer.values(part.derivation), without_lambdas(program)[0]
                uses_all = all(uses(body, index) for index in range(len(input_types)))
                if (
                    row
                    and row not in seen
                    and _is_telling(row, inputs)
                    and (uses_all or chance.random() < 0.2)
                ):
                    seen.add(row)
                    yield Solved(type_, list(map(Example, inputs, row)), directed, program)
    finally:
        dreamer.banks.close()


def _tangle(chance: Random) -> Graph:
    nodes = [1, 2, 3, ~1, ~2, ~3]
    return Graph.of(edges=[(chance.choice(nodes), chance.choice(nodes)) for _ in range(5)])


def _is_telling(row: Row, inputs: Sequence[Row]) -> bool:
    """Whether somebody might give these outputs as examples."""
    dull = sum(value in ("", (), *given) for value, given in zip(row, inputs, strict=True))
    is_varied = len(set(row)) > (1 if type(row[0]) in (bool, int) else len(row) // 2)
    return is_varied and (isinstance(row[0], bool) or 2 * dull <= len(row))


class _Dreamer:
    def __init__(
        self, grammar: Grammar, type_: Type, examples: Sequence[Example], directed: bool, chance: Random
    ) -> None:
        theory = theory_for(grammar, type_, directed)
        self.inputs, self.chance = [example.inputs for example in examples], chance
        self.evaluator, self.productions = (
            Evaluator(grammar, directed),
            Productions(grammar, type_, theory, examples),
        )
        self.engine = new_engine(type_, examples, theory, lambda _: None, lambda derivation, score: None, {})
        self.engine.bar, self.engine.limit = UNLIMITED, 8 * CANDIDATES
        policy = Policy(probes=10, failures_kept=0)
        self.banks = Banks(
            self.engine, self.productions, type_, self.inputs, Probes(0, type_, examples), policy
        )
        self._cheap: dict[Type, set[Row]] = {}
        self._build(self.banks.goal, UNLIMITED, CANDIDATES)

    def draw(self, type_: Type, depth: int, is_whole: bool = False) -> _Part | None:
        """None if the draw came to nothing."""
        if types.is_function(type_):
            bank = self.banks.top.functions(type_)
            assert bank is not None
            self._build(bank, FUNCTIONS, CANDIDATES // 2)
            return self._entry(bank, leans_cheap=False)
        if not depth:
            return self._entry(self.banks.top.values(type_), leans_cheap=not is_whole)
        priced = self.productions.prices(type_, self.banks.top.variables.count(type_)).productions
        odds = [
            2.0**-cost * (DEDUCIBLE if set(self.productions.rules(p)) - {Commutes()} else 1)
            for p, cost in priced
        ]
        production = self.chance.choices(priced, odds)[0][0] if priced else None
        if production is None or (step := self.productions.step(production)) is None:
            return None
        parts = []
        for parameter in production.parameters:
            below = self.chance.randrange(depth)
            if (part := self.draw(parameter, below) or self.draw(parameter, 0)) is None:
                return None
            parts.append(part)
        derivation = Derivation(step, tuple(part.derivation for part in parts))
        row, rows = self.values(derivation), frozenset().union(*(part.rows for part in parts))
        if row is None or row in rows or row in self._cheap_rows(type_):
            return None
        return _Part(derivation, rows | {row})

    def values(self, derivation: Derivation) -> Row | None:
        """None if it fails, or is too large, on some example."""
        program, row = to_term(derivation, len(self.inputs[0])), []
        for inputs in self.inputs:
            value = self.evaluator.run(program, inputs)
            if isinstance(value, Failure) or size(value) > LARGEST or self.productions.theory.bulk(value) > 1:
                return None
            row.append(value)
        return tuple(row)

    def _entry(self, bank: Bank, leans_cheap: bool) -> _Part | None:
        """Each cost is as likely as any other, though the dearer levels are far larger."""
        groups = list(bank.levels.values())
        if not groups:
            return None
        group = groups[min(self.chance.randrange(len(groups)) for _ in range(1 + leans_cheap))]
        index = self.chance.randrange(len(group))
        row = tuple(self.engine.row(bank.handle, group, index))
        return _Part(self.engine.derivation(group, index), frozenset([row]))

    def _cheap_rows(self, type_: Type) -> set[Row]:
        if type_ not in self._cheap:
            bank = self.banks.top.values(type_)
            group = self.engine.joined(list(bank.levels.values()), CHEAP_ROWS)
            self._cheap[type_] = {tuple(self.engine.row(bank.handle, group, at)) for at in range(len(group))}
        return self._cheap[type_]

    def _build(self, bank: Bank, entries: int, candidates: int) -> None:
        stop = min(self.engine.candidates + candidates, self.engine.limit)
        with suppress(LimitReached):
            while sum(map(len, bank.levels.values())) < entries and self.engine.candidates < stop:
                if bank.built > max(bank.levels, default=0) + 24:
                    return
                bank.build_to(bank.built + 1)
