"""The most probable combinator expressions of a type, under the paper's model (see language/cost.py)."""

from itertools import count
from math import ceil
from operator import itemgetter
from typing import NamedTuple

from synth.base import types
from synth.base.types import Type, Unifier
from synth.language.cost import APPLICATION_BITS, LEAF_BITS, Choice, CostModel
from synth.language.terms import Apply, Name, Term, spine
from synth.search.limits import Watch

ARGUMENTS_TO_REDUCE = {"I": 1, "K": 2, "B": 3, "C": 3}  # not S, which can shorten by sharing its argument
MOST_BITS = 40  # where a grammar with few expressions of a type gives up looking for more


class Expression(NamedTuple):
    bits: float
    term: Term
    type: int  # the number of what the requested type has become


def _only_rearranges(function: Term) -> bool:
    """Whether one more argument makes it a longer way to write another expression, as `I x` is of `x`."""
    head, arguments = spine(function)
    return isinstance(head, Name) and ARGUMENTS_TO_REDUCE.get(head.name) == len(arguments) + 1


class Expressions:
    """Types are numbered, since nearly all the time would otherwise go to hashing and unifying them."""

    def __init__(self, costs: CostModel, watch: Watch) -> None:
        self._costs, self._watch = costs, watch
        self._types: list[Type] = []
        self._numbers: dict[Type, int] = {}
        self._found: dict[int, tuple[int, list[Expression]]] = {}
        self._applied: dict[tuple[int, int], int] = {}
        self._with_leaf: dict[tuple[int, str], int] = {}
        self._functions: dict[int, int] = {}
        self._parameters: dict[int, int] = {}

    def most_probable(self, type_: Type, how_many: int) -> list[Expression]:
        for budget in count(1):
            found = self._within(self._number(type_), budget)
            if len(found) >= how_many or budget == MOST_BITS:
                return found[:how_many]
        raise AssertionError

    def _within(self, request: int, budget: float) -> list[Expression]:
        """Cheapest first: every expression within the budget, and perhaps some more."""
        known, found = self._found.get(request, (0, []))
        if known < budget:
            found = self._leaves(request, ceil(budget)) + self._applications(request, ceil(budget))
            found.sort(key=itemgetter(0))
            self._found[request] = ceil(budget), found
        return found

    def _leaves(self, request: int, budget: int) -> list[Expression]:
        found, wanted = [], self._types[request]
        options = self._costs.fitting_leaves(wanted)
        for name in options:
            if (bits := self._costs.price(Choice(name, options, LEAF_BITS))) <= budget:
                if (request, name) not in self._with_leaf:
                    unifier = Unifier()
                    unifier.unify(types.apart(self._costs.grammar.types[name]), wanted)
                    self._with_leaf[request, name] = self._number(unifier.resolve(wanted))
                found.append(Expression(bits, Name(name), self._with_leaf[request, name]))
        return found

    def _applications(self, request: int, budget: int) -> list[Expression]:
        found: list[Expression] = []
        spare = budget - APPLICATION_BITS
        if spare < 2 * LEAF_BITS:
            return found
        self._watch.tick()
        for function in self._within(self._function_to(request), spare - LEAF_BITS):
            left = spare - function.bits
            if left < LEAF_BITS:
                break
            if _only_rearranges(function.term):
                continue
            for argument in self._within(self._parameter_of(function.type), left):
                if argument.bits > left:
                    break
                bits = APPLICATION_BITS + function.bits + argument.bits
                result = self._result(function.type, argument.type)
                found.append(Expression(bits, Apply(function.term, argument.term), result))
        return found

    def _function_to(self, result: int) -> int:
        if result not in self._functions:
            self._functions[result] = self._number(types.function([types.Variable(-1)], self._types[result]))
        return self._functions[result]

    def _parameter_of(self, function: int) -> int:
        if function not in self._parameters:
            self._parameters[function] = self._number(types.signature(self._types[function])[0][0])
        return self._parameters[function]

    def _result(self, function: int, argument: int) -> int:
        if (function, argument) not in self._applied:
            unifier, type_ = Unifier(), self._types[function]
            assert isinstance(type_, types.Constructed)
            unifier.unify(types.apart(self._types[argument]), type_.arguments[0])
            self._applied[function, argument] = self._number(unifier.resolve(type_.arguments[1]))
        return self._applied[function, argument]

    def _number(self, type_: Type) -> int:
        type_ = types.canonical(type_)
        if type_ not in self._numbers:
            self._numbers[type_] = len(self._types)
            self._types.append(type_)
        return self._numbers[type_]
