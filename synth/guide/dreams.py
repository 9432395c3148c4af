"""Tasks made by sampling programs from a grammar and running them.

Most programs drawn at random do nothing that a shorter one does not, and would teach the wrong entries.
So the parts come from banks, which hold only the cheapest program of each behaviour.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import count
from random import Random
from typing import NamedTuple

from synth.base import types
from synth.base.rules import Commutes
from synth.base.task import Example, Failure, Options, Value
from synth.base.terms import Lambda, Term, subterms, uses
from synth.base.types import Type
from synth.base.values import Style, ValueType
from synth.domains.builtin import BUILT_IN, DOMAINS, bulk, size
from synth.kernel.steps import UNLIMITED, Abstract, Derivation, LimitReached
from synth.language.evaluator import Evaluator, within_room
from synth.language.grammar import Grammar
from synth.language.semantics import Semantics
from synth.search.banks import Banks, Policy, Scope
from synth.search.derivations import to_term
from synth.search.levels import Bank
from synth.search.productions import Productions

CANDIDATES = 20_000  # for the banks of one set of inputs
FUNCTIONS = 400  # a bank of function arguments is built on until it has so many
TRIES = 90  # programs drawn for one set of inputs, for each input that a task has
DEPTHS = (0, 0, 1, 1, 2, 3)  # how many calls may be stacked on the banks' entries
FUNCTION_DEPTHS = (0, 1, 1, 2, 2, 3)  # 0 is a bank's function; the rest are one more than the body's depth
PART_TRIES = 4
HEEDLESS = 0.05  # the share kept of programs that ignore a variable
SWOLLEN = 0.2  # and of those that make lists or text much longer; most draws do, and few tasks
LEANING = 2  # an argument takes the cheapest of this many more draws of a cost
IDLE_LEVELS = 24
DEDUCIBLE = 8  # search reaches a long program only by deduction, so entries with rules are this much likelier
LARGEST = 250  # parts of a value
CHEAP_ROWS = 50
WITH_AN_OPTION = 0.35  # the share of a domain's tasks that turn on each of its options
SPANS = ((0, 9), (0, 15), (1, 20), (0, 99), (-9, 9), (-20, 20), (-99, 99))

Row = tuple[Value, ...]


class Solved(NamedTuple):
    type: Type
    examples: Sequence[Example]
    options: Options
    program: Term


class _Part(NamedTuple):
    derivation: Derivation
    rows: frozenset[Row]  # its own values, and those of its arguments


def dreams(grammar: Grammar, type_: Type, chance: Random) -> Iterator[Solved]:
    """Some tasks of a type, all on the same inputs."""
    input_types, output_type = types.signature(type_)
    about = {BUILT_IN[part].name: BUILT_IN[part].habits for part in types.parts(type_)}
    options = {
        option.name: any(kind.name in about for kind in domain.types) and chance.random() < WITH_AN_OPTION
        for domain in DOMAINS
        for option in domain.options
    }
    semantics, grows = Semantics(grammar, options), any(habits.grows for habits in about.values())
    examples = max(habits.examples or 0 for habits in about.values()) or chance.randint(4, 8)
    inputs = random_rows([semantics[each] for each in input_types], examples, chance)
    # Search takes its constants, and arguments to try functions on, from the outputs too.
    outputs = random_rows([semantics[output_type]], examples, chance, is_output=True)
    stand_ins = [Example(row, output) for row, (output,) in zip(inputs, outputs, strict=True)]
    productions = Productions(semantics, type_, stand_ins)
    with closing(Banks(productions, type_, stand_ins, Policy(10, 8 * CANDIDATES, failures_kept=0))) as banks:
        evaluator = Evaluator(semantics, partial(within_room, semantics, 1))
        dreamer, seen = _Dreamer(banks.top, evaluator, chance), set[Row]()
        _build(banks.output_bank, CANDIDATES)
        for _ in range(TRIES * len(input_types)):
            part = dreamer.draw(output_type, chance.choice(DEPTHS), is_whole=True)
            if part is None or not (row := dreamer.values(part.derivation)) or row in seen:
                continue
            is_swollen = not grows and 1 + size(*row) > 1.3 * (1 + sum(1 + size(*r) for r in inputs))
            if is_swollen and chance.random() > SWOLLEN:
                continue
            if _is_telling(semantics[output_type], row, inputs) and dreamer.heeds(part, len(input_types)):
                seen.add(row)
                program = to_term(part.derivation, len(input_types))
                yield Solved(type_, list(map(Example, inputs, row)), options, program)


def _build(bank: Bank, candidates: int, entries: int = UNLIMITED) -> None:
    """Go on for so many candidates, or until it has so many entries."""
    engine = bank.engine
    stop = min(engine.candidates + candidates, engine.limit)
    with suppress(LimitReached):
        while sum(map(len, bank.levels.values())) < entries and engine.candidates < stop:
            if bank.built > max(bank.levels, default=0) + IDLE_LEVELS:
                return
            bank.build_to(bank.built + 1)


def random_rows(kinds: Sequence[ValueType], rows: int, chance: Random, is_output: bool = False) -> list[Row]:
    """For each example, a value of each type."""
    style = Style(chance, chance.choice(SPANS), len(set(kinds)) > 1, is_output)
    makers = [kind.maker(style) for kind in kinds]
    return [tuple(make(free) for make in makers) for free in (count(1) for _ in range(rows))]


def _is_telling(kind: ValueType, row: Row, inputs: Sequence[Row]) -> bool:
    """Whether somebody might give these outputs as examples."""
    dull = sum(v in given or (kind.is_sequence and not v) for v, given in zip(row, inputs, strict=True))
    is_varied = len(set(row)) > (1 if kind.habits.repeats else len(row) // 2)
    return is_varied and (kind.habits.is_logic or 2 * dull <= len(row))


class _Dreamer:
    """Draws parts in one scope: the task's, or that of a function argument."""

    def __init__(self, scope: Scope, evaluator: Evaluator, chance: Random) -> None:
        self.scope, self.evaluator, self.chance = scope, evaluator, chance
        self.engine, self.productions = scope.banks.engine, scope.banks.productions
        self._cheap: dict[Type, set[Row]] = {}
        self._inner: dict[tuple[Type, ...], _Dreamer] = {}

    def draw(self, type_: Type, depth: int, is_whole: bool = False) -> _Part | None:
        """None if the draw came to nothing."""
        if types.is_function(type_):
            return self._function(type_)
        if not depth:
            return self._entry(self.scope.values(type_), leans_cheap=not is_whole)
        priced = self.productions.prices(type_, self.scope.variables.count(type_)).productions
        rules = self.productions.rules
        odds = [2.0**-cost * (DEDUCIBLE if set(rules(p)) - {Commutes()} else 1) for p, cost in priced]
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

    def heeds(self, part: _Part, variables: int) -> bool:
        """Whether it uses the scope's last few variables, and its own. Now and then one may go unused."""
        term = to_term(part.derivation, len(self.scope.variables))
        functions = [each for each in subterms(term) if isinstance(each, Lambda)]
        checked = functions[len(self.scope.variables) - variables :]
        return all(uses(function.body, 0) for function in checked) or self.chance.random() < HEEDLESS

    def values(self, derivation: Derivation) -> Row | None:
        """None if it fails, or is too large, on some example."""
        program, row = to_term(derivation, len(self.scope.variables)), []
        for inputs in self.scope.environments:
            value = self.evaluator.run(program, inputs)
            if isinstance(value, Failure) or size(value) > LARGEST or bulk(value) > 1:
                return None
            row.append(value)
        return tuple(row)

    def _function(self, type_: Type) -> _Part | None:
        parameters, result = types.signature(type_)
        bank, scope = self.scope.functions(type_), self.scope
        assert bank is not None
        _build(bank, CANDIDATES // 4, FUNCTIONS)
        depth = self.chance.choice(FUNCTION_DEPTHS)
        if scope.parameters or scope.inner_scope(parameters).is_blind or not depth:
            return self._entry(bank, leans_cheap=True)
        if parameters not in self._inner:
            self._inner[parameters] = _Dreamer(scope.inner_scope(parameters), self.evaluator, self.chance)
        inner = self._inner[parameters]
        for _ in range(PART_TRIES):
            if (body := inner.draw(result, depth - 1, is_whole=True)) and inner.heeds(body, len(parameters)):
                step = Abstract(len(scope.variables), len(parameters))
                return _Part(Derivation(step, (body.derivation,)), frozenset())
        return None

    def _entry(self, bank: Bank, leans_cheap: bool) -> _Part | None:
        """Each cost is as likely as any other, though the dearer levels are far larger."""
        groups = list(bank.levels.values())
        for _ in range(PART_TRIES if groups else 0):
            group = groups[min(self.chance.randrange(len(groups)) for _ in range(1 + leans_cheap * LEANING))]
            index = self.chance.randrange(len(group))
            row = tuple(self.engine.row(bank.handle, group, index))
            if self.heeds(part := _Part(self.engine.derivation(group, index), frozenset([row])), 0):
                return part
        return None

    def _cheap_rows(self, type_: Type) -> set[Row]:
        if type_ not in self._cheap:
            bank = self.scope.values(type_)
            group = self.engine.joined(list(bank.levels.values()), CHEAP_ROWS)
            self._cheap[type_] = {tuple(self.engine.row(bank.handle, group, at)) for at in range(len(group))}
        return self._cheap[type_]
