"""SMT-LIB's sorts, as types."""

import re

from synth.base import types
from synth.base.task import Value
from synth.base.types import Type
from synth.domains.builtin import BUILT_IN
from synth.domains.numbers.values import BOOL, INT
from synth.domains.smtlib.sexpressions import Expression, Misread, bit_vector
from synth.domains.strings.values import STR

SORTS = {"String": STR, "Int": INT, "Bool": BOOL}


def sort_named(expression: Expression) -> Type:
    """Version 1 writes `(BitVec 8)`, and version 2 `(_ BitVec 8)`."""
    if expression.symbol in SORTS:
        return SORTS[expression.symbol]
    if found := re.fullmatch(r"\((?:_ )?BitVec ([0-9]{1,9})\)", str(expression)):
        return sort_of_value(bit_vector(0, int(found[1]), expression))
    cause = f"the sort `{expression}` is not supported; synth takes String, Int, Bool and bit-vectors"
    raise Misread(cause, expression)


def sort_of_value(value: Value) -> Type:
    return BUILT_IN.of(value).type


def name_of(sort: Type) -> str:
    return next((name for name in SORTS if SORTS[name] == sort), f"(_ BitVec {types.index_of(sort)})")


def parameters_in(declared: Expression) -> dict[str, Type]:
    if declared.atom or any(len(pair.items) != 2 or pair.head is None for pair in declared.items):
        raise Misread("each parameter is written `(NAME SORT)`", declared)
    parameters = {pair.head or "": sort_named(pair.items[1]) for pair in declared.items}
    if len(parameters) < len(declared.items):
        raise Misread("two parameters have one name", declared)
    return parameters
