"""The most probable combinator expressions of a type, under the paper's model (see language/cost.py)."""

from functools import cache
from math import ceil
from operator import itemgetter
from typing import NamedTuple

from synth.base import types
from synth.base.terms import Apply, Name, Term, spine
from synth.base.types import Type, Unifier
from synth.language.cost import APPLICATION_BITS, LEAF_BITS, Choice, CostModel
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
        # Numbers mean something only to this instance, so it has its own memos.
        for step in (self._with_leaf, self._function_to, self._parameter_of, self._result):
            setattr(self, step.__name__, cache(step))

    def most_probable(self, type_: Type, how_many: int) -> list[Expression]:
        for budget in range(1, MOST_BITS + 1):
            if len(found := self._within(self._number(type_), budget)) >= how_many:
                break
        return found[:how_many]

    def _within(self, request: int, budget: float) -> list[Expression]:
        """Cheapest first: every expression within the budget, and perhaps some more."""
        known, found = self._found.get(request, (0, []))
        if known < budget:
            found = self._leaves(request, ceil(budget)) + self._applications(request, ceil(budget))
            found.sort(key=itemgetter(0))
            self._found[request] = ceil(budget), found
        return found

    def _leaves(self, request: int, budget: int) -> list[Expression]:
        options = self._costs.fitting_leaves(self._types[request])
        bits = {name: self._costs.price(Choice(name, options, LEAF_BITS)) for name in options}
        affordable = [name for name in options if bits[name] <= budget]
        return [Expression(bits[name], Name(name), self._with_leaf(request, name)) for name in affordable]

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

    def _with_leaf(self, request: int, name: str) -> int:
        unifier, wanted = Unifier(), self._types[request]
        unifier.unify(types.apart(self._costs.grammar.types[name]), wanted)
        return self._number(unifier.resolve(wanted))

    def _function_to(self, result: int) -> int:
        return self._number(types.function([types.Variable(-1)], self._types[result]))

    def _parameter_of(self, function: int) -> int:
        return self._number(types.signature(self._types[function])[0][0])

    def _result(self, function: int, argument: int) -> int:
        unifier, type_ = Unifier(), self._types[function]
        assert isinstance(type_, types.Constructed)
        unifier.unify(types.apart(self._types[argument]), type_.arguments[0])
        return self._number(unifier.resolve(type_.arguments[1]))

    def _number(self, type_: Type) -> int:
        type_ = types.canonical(type_)
        if type_ not in self._numbers:
            self._numbers[type_] = len(self._types)
            self._types.append(type_)
        return self._numbers[type_]
