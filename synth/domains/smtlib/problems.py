"""SyGuS problems that are given by examples, in version 1 or 2 of the syntax."""

from collections.abc import Sequence

from synth.base import types
from synth.base.errors import Place, SynthError
from synth.base.restriction import Syntax
from synth.base.task import MAX_INPUTS, Example, Task, Value
from synth.base.types import Type
from synth.domains.builtin import USUAL_OPTIONS
from synth.domains.smtlib.functions import Functions
from synth.domains.smtlib.grammars import GrammarReader
from synth.domains.smtlib.sexpressions import Expression, Misread, literal, read_expressions
from synth.domains.smtlib.sorts import name_of, parameters_in, sort_named, sort_of_value

IGNORED = ("set-option", "set-options", "set-info", "set-feature", "declare-var", "check-synth")


def read_sygus(text: str, source: str, name: str) -> Task:
    try:
        return _task(read_expressions(text, source), source, name)
    except Misread as error:
        raise SynthError(error.cause, Place(source, error.line)) from None


def _task(commands: Sequence[Expression], source: str, name: str) -> Task:
    for command in commands:
        if command.head not in (*IGNORED, "set-logic", "define-fun", "synth-fun", "constraint"):
            what = command.head or str(command)[:40]
            raise Misread(
                f"`{what}` is not supported; synth takes one `synth-fun`, and examples of it", command
            )
    functions = [command for command in commands if command.head == "synth-fun"]
    if not functions:
        raise SynthError("there is no `synth-fun` here", Place(source))
    if len(functions) > 1:
        raise Misread("a second `synth-fun` is not supported", functions[1])
    if len(functions[0].items) < 4 or functions[0].items[1].atom is None or functions[0].items[2].atom:
        raise Misread("write `(synth-fun NAME ((PARAMETER SORT) ...) SORT GRAMMAR)`", functions[0])
    _, function, declared, result, *grammar = functions[0].items
    if len(parameters := parameters_in(declared)) > MAX_INPUTS:
        raise Misread(f"a function takes at most {MAX_INPUTS} parameters", declared)
    known = Functions()
    for command in commands:
        if command.head == "define-fun":
            known.define(command)

    sorts = [*parameters.values(), sort_named(result)]
    examples = [
        example
        for command in commands
        if command.head == "constraint"
        for formula in command.items[1:]
        for example in _examples(formula, function.symbol, sorts)
    ]
    if not examples:
        raise Misread(
            "there are no examples; each is a `(constraint (= (f INPUT ...) OUTPUT))`", functions[0]
        )
    syntax = Syntax(
        f"define-fun {function} {declared} {result}",
        tuple(str(pair.items[0]) for pair in declared.items),
        GrammarReader(parameters, examples, known).read(grammar, sorts[-1], _logic(commands)),
        tuple(known.helpers),
        is_bracketed=len(grammar) == 2 if grammar else not any(map(_is_only_in_version_1, commands)),
    )
    type_ = types.function(sorts[:-1], sorts[-1])
    return Task(
        name,
        type_,
        tuple(examples),
        options=USUAL_OPTIONS,
        place=Place(source, functions[0].line),
        syntax=syntax,
    )


def _logic(commands: Sequence[Expression]) -> Expression | None:
    settings = [command for command in commands if command.head == "set-logic"]
    if settings and (settings[1:] or len(settings[0].items) != 2):
        raise Misread("a problem has one logic, as in `(set-logic SLIA)`", settings[-1])
    return settings[0].items[1] if settings else None


def _is_only_in_version_1(expression: Expression) -> bool:
    if expression.atom is not None:
        return expression.atom[0] == "-" and literal(expression) is not None
    return expression.head in ("set-options", "BitVec") or any(map(_is_only_in_version_1, expression.items))


def _examples(formula: Expression, function: str | None, sorts: Sequence[Type]) -> list[Example]:
    operands = formula.items[1:]
    if formula.head == "and":
        return [example for operand in operands for example in _examples(operand, function, sorts)]
    readings: list[tuple[Expression, Value]] = [(formula, True)]
    if formula.head == "not" and len(operands) == 1:
        readings = [(operands[0], False)]
    elif formula.head == "=" and len(operands) == 2:
        readings = [(operands[0], literal(operands[1])), (operands[1], literal(operands[0]))]
    for call, output in readings:
        values = [*map(literal, call.items[1:]), output]
        if (call.head or call.symbol) == function and all(value is not None for value in values):
            if list(map(sort_of_value, values)) != list(sorts):
                names = list(map(name_of, sorts))
                raise Misread(f"`{function}` takes ({' '.join(names[:-1])}) and gives {names[-1]}", formula)
            return [Example(tuple(values[:-1]), output, line=formula.line)]
    raise Misread(
        f"the constraint `{str(formula)[:60]}` is not an example; "
        f"synth takes only `(= ({function} INPUT ...) OUTPUT)` with constant values",
        formula,
    )
