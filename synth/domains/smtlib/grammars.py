"""The grammar of a `synth-fun`, as flat rules: a parameter, a constant, or an operator on nonterminals."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from synth.base import types
from synth.base.restriction import Alternative, Fixed, Nonterminal, Operation, Parameter
from synth.base.task import Example
from synth.base.types import Type
from synth.domains.builtin import BUILT_IN
from synth.domains.numbers.values import BOOL, INT
from synth.domains.smtlib.functions import Function, Functions, operator_at
from synth.domains.smtlib.operators import OLD_NAMES, OPERATORS
from synth.domains.smtlib.sexpressions import Expression, Misread, literal, spelled
from synth.domains.smtlib.sorts import sort_named, sort_of_value
from synth.domains.strings.values import STR

# The other theories that a logic may name add nothing to the sorts that synth takes.
LOGIC = re.compile(
    r"(?:PBE_|Inv_|CHC_|QF_|HO_)*(?:AX?|UF|(?P<bits>BV)|FP|DT)*(?P<strings>S)?(?:(?P<degree>[LN])IR?A)?"
)
ARITHMETIC = ("+", "-", "*", "div", "mod", "abs", "<", "<=", ">", ">=")
FACTOR = "Factor"  # the nonterminal of the constants by which a linear logic may multiply and divide
LINEAR = {"*": (FACTOR, INT.name), "div": (INT.name, FACTOR), "mod": (INT.name, FACTOR)}


def _check_declared(parts: Sequence[Expression]) -> None:
    """Were the two lists to differ, it would be unclear where a program starts."""
    if len(parts) > 2:
        raise Misread("a `synth-fun` ends after its grammar's rules", parts[2])
    if [group.head for group in parts[0].items] != [group.head for group in parts[-1].items]:
        raise Misread("declare the nonterminals that have rules, in the order of their rules", parts[0])


def _arithmetic_of(logic: Expression | None, sorts: Sequence[Type]) -> str | None:
    """The logic's arithmetic: `L` for linear, `N` for any, or None. It has to have these sorts."""
    if logic is None or logic.symbol in ("ALL", "HO_ALL"):
        return "N"
    found = LOGIC.fullmatch(logic.symbol or "")
    if not found or not any(found.groupdict().values()):
        raise Misread(
            f"with no grammar, the logic `{logic}` is not supported; use LIA, NIA, SLIA, BV or ALL", logic
        )
    if STR in sorts and not found["strings"]:
        raise Misread(f"the logic `{logic}` has no strings; use SLIA or ALL", logic)
    if any(map(types.index_of, sorts)) and not found["bits"]:
        raise Misread(f"the logic `{logic}` has no bit-vectors; use BV or ALL", logic)
    if INT in sorts and not (found["strings"] or found["degree"]):
        raise Misread(f"the logic `{logic}` has no integers; use LIA or ALL", logic)
    return found["degree"]


class GrammarReader:
    def __init__(
        self, parameters: Mapping[str, Type], examples: Sequence[Example], functions: Functions
    ) -> None:
        self._parameters, self._examples, self._functions = parameters, examples, functions
        self._version = 2
        self._sorts: dict[str, Type] = {}
        self._rules: dict[str, list[Alternative | str]] = {}  # a bare name stands for all of that one's rules

    def read(
        self, parts: Sequence[Expression], result: Type, logic: Expression | None
    ) -> tuple[Nonterminal, ...]:
        """Version 1 has one part, the rules. Version 2 declares the nonterminals first, or has no grammar."""
        if not parts:
            self._allow_logic(result, logic)
        else:
            self._version = len(parts)
            self._read_rules(parts[-1], result)
            _check_declared(parts)
        alternatives = {name: tuple(self._alternatives(name)) for name in self._rules}
        operands = dict.fromkeys(
            operand
            for rules in alternatives.values()
            for rule in rules
            if isinstance(rule, Operation)
            for operand in rule.operands
        )
        # `Start` is often another name for a nonterminal, and deduction needs to see that it is recursive.
        first = next(iter(alternatives))
        start = next(
            (
                name
                for name in operands
                if (self._sorts[name], alternatives[name]) == (result, alternatives[first])
            ),
            first,
        )
        return tuple(
            Nonterminal(name, self._sorts[name], alternatives[name]) for name in {start: None} | operands
        )

    def _read_rules(self, groups: Expression, result: Type) -> None:
        if not groups.items or any(len(g.items) != 3 or not g.head or g.items[2].atom for g in groups.items):
            raise Misread("a grammar is a list of `(NONTERMINAL SORT (RULE ...))`", groups)
        # In version 1 a program starts from `Start`, wherever that stands.
        in_order = sorted(groups.items, key=lambda group: self._version > 1 or group.head != "Start")
        for group in in_order:
            if group.head in self._sorts:
                raise Misread(f"`{group.head}` has two sets of rules", group)
            self._sorts[group.head or ""], self._rules[group.head or ""] = sort_named(group.items[1]), []
        if next(iter(self._sorts.values())) != result:
            raise Misread("the grammar's first nonterminal does not have the function's sort", in_order[0])
        for group in in_order:
            for rule in group.items[2].items:
                sort, alternatives = self._rule(rule)
                if sort != self._sorts[group.head or ""]:
                    raise Misread(f"`{rule}` does not have the sort of `{group.head}`", rule)
                self._rules[group.head or ""] += alternatives

    def _rule(self, rule: Expression) -> tuple[Type, list[Alternative | str]]:
        if (value := literal(rule)) is not None:
            return sort_of_value(value), [Fixed(value, str(rule))]
        if rule.symbol in self._sorts:
            return self._sorts[rule.symbol], [rule.symbol]
        if rule.symbol is not None and rule.symbol in self._parameters:
            return self._parameters[rule.symbol], [Parameter(list(self._parameters).index(rule.symbol))]
        if rule.head in ("Constant", "Variable", "InputVariable") and len(rule.items) == 2:
            sort = sort_named(rule.items[1])
            return sort, list(self._constants(sort) if rule.head == "Constant" else self._variables(sort))
        if not rule.items and rule.symbol not in self._functions:
            raise Misread(f"`{rule}` is not a parameter, a nonterminal or a constant", rule)
        if rule.head == "let":
            raise Misread("`let` is not supported in a grammar", rule)
        operands = list(map(self._nonterminal, rule.items[1:]))
        function = self._functions.called(rule, [self._sorts[operand] for operand in operands])
        return function.result, [self._operation(str((*rule.items, rule)[0]), function, operands)]

    def _operation(self, head: str, function: Function, operands: Sequence[str]) -> Operation:
        places, given = list(function.order), [operands[place] for place in function.order]
        if function.condition is not None:  # its operands stand in the call as they are
            name, tested = f"|{head} {' '.join(operands[:-2])}|?", tuple(operands[:-2])
            text = " ".join(f"{{{at}}}" for at in range(len(tested)))
            self._sorts[name], self._rules[name] = BOOL, [Operation(function.condition, tested, text, 1.0)]
            places, given = [0, *places], [name, *given]
        words = [
            head.replace("{", "{{").replace("}", "}}"),
            *(f"{{{places.index(p)}}}" for p in sorted(places)),
        ]
        text = f"({' '.join(words)})" if operands else words[0]
        return Operation(function.program, tuple(given), text, function.weight)

    def _nonterminal(self, operand: Expression) -> str:
        """An operand that is not a nonterminal gets one of its own."""
        if operand.symbol in self._sorts:
            return operand.symbol
        name = f"|{operand}|"
        self._sorts[name], self._rules[name] = self._rule(operand)
        return name

    def _constants(self, sort: Type) -> Iterator[Fixed]:
        suggested = [True, False] if sort == BOOL else BUILT_IN[sort].constants(self._examples[:50])
        outputs = {e.output: None for e in self._examples[:12] if sort_of_value(e.output) == sort}
        return (
            Fixed(value, spelled(value, self._version)) for value in dict.fromkeys([*suggested, *outputs])
        )

    def _variables(self, sort: Type) -> Iterator[Parameter]:
        return (Parameter(position) for position, own in enumerate(self._parameters.values()) if own == sort)

    def _allow_logic(self, result: Type, logic: Expression | None) -> None:
        signature = (result, *self._parameters.values())
        arithmetic = _arithmetic_of(logic, signature)
        has_integers = INT in signature or STR in signature or not any(map(types.index_of, signature))
        sorts = {str(sort): sort for sort in [result, *[INT] * has_integers, BOOL, *signature]}
        self._sorts = dict(sorts)
        for name, sort in sorts.items():
            constants = list(self._constants(sort))
            if sort == INT and arithmetic is None:  # a negative number is written with `-`
                constants = [constant for constant in constants if constant.value >= 0]
            self._rules[name] = [*self._variables(sort), *constants]
        self._sorts[FACTOR] = INT
        self._rules[FACTOR] = [constant for constant in self._constants(INT) if constant.value]
        for operator, arity in OPERATORS:
            if operator in OLD_NAMES or (arithmetic is None and operator in ARITHMETIC):
                continue
            is_narrowed = arithmetic == "L" and operator in LINEAR
            for operands in [LINEAR[operator]] if is_narrowed else product(sorts, repeat=arity):
                function = operator_at(operator, [self._sorts.get(name, INT) for name in operands])
                if function and str(function.result) in sorts:
                    self._rules[str(function.result)].append(self._operation(operator, function, operands))

    def _alternatives(self, name: str) -> list[Alternative]:
        reached = [name]
        for nonterminal in reached:
            reached += (
                rule for rule in self._rules[nonterminal] if isinstance(rule, str) and rule not in reached
            )
        rules = (rule for nonterminal in reached for rule in self._rules[nonterminal])
        return list({(type(rule), rule): rule for rule in rules if not isinstance(rule, str)}.values())
