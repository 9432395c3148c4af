"""SMT-LIB's operators as primitives, with exactly its semantics."""

import operator
import re
from collections.abc import Iterable
from typing import NamedTuple

from synth.base.domain import Domain, Primitive
from synth.base.rules import Commutes, Slices
from synth.domains.numbers.operators import divisor
from synth.domains.strings.operators import PAST_THE_END, to_integer

LAST_CODE_POINT = 0x2FFFF


class Operator(NamedTuple):
    primitive: str
    weight: float = 1.0
    order: tuple[int, ...] | None = None  # for each of the primitive's arguments, its place in SMT-LIB


# By name and number of arguments. What deduction supplies weighs little, and so does what is seldom needed.
OPERATORS = {
    ("str.++", 2): Operator("cat", 0.7),
    ("str.len", 1): Operator("size", 3),
    ("str.at", 2): Operator("charAt"),
    ("str.substr", 3): Operator("substr", 3),
    ("str.indexof", 3): Operator("indexFrom", 3),
    ("str.replace", 3): Operator("substituteFirst", 2, (1, 2, 0)),
    ("str.replace_all", 3): Operator("substitute", 2, (1, 2, 0)),
    ("str.prefixof", 2): Operator("startsWith"),
    ("str.suffixof", 2): Operator("endsWith"),
    ("str.contains", 2): Operator("contains", 2, (1, 0)),
    **dict.fromkeys([("str.to_int", 1), ("str.to.int", 1)], Operator("toNatural", 0.3)),
    **dict.fromkeys([("str.from_int", 1), ("int.to.str", 1)], Operator("naturalText", 0.3)),
    ("str.to_code", 1): Operator("toCode", 0.1),
    ("str.from_code", 1): Operator("fromCode", 0.1),
    ("str.is_digit", 1): Operator("isDigit", 0.3),
    ("str.<", 2): Operator("sortsBefore", 0.1),
    ("str.<=", 2): Operator("sortsNoLater", 0.1),
    ("+", 2): Operator("add", 1.5),
    ("-", 2): Operator("sub", 1.5),
    ("-", 1): Operator("negate", 0.3),
    ("*", 2): Operator("mul", 0.7),
    ("div", 2): Operator("euclidDiv", 0.3),
    ("mod", 2): Operator("euclidMod", 0.3),
    ("abs", 1): Operator("abs", 0.3),
    ("=", 2): Operator("equal"),
    ("distinct", 2): Operator("differ", 0.1),
    ("xor", 2): Operator("xor", 0.1),
    ("<", 2): Operator("less"),
    (">", 2): Operator("greater"),
    ("<=", 2): Operator("atMost"),
    (">=", 2): Operator("atMost", 1, (1, 0)),
    ("not", 1): Operator("not", 0.5),
    ("and", 2): Operator("and", 0.5),
    ("or", 2): Operator("or", 0.5),
    ("=>", 2): Operator("implies", 0.1),
    ("ite", 3): Operator("if", 0.2),
    **{(name, 1): Operator(name) for name in ("bvnot", "bvneg")},
    **{(name, 2): Operator(name) for name in ("bvand", "bvor", "bvxor", "bvadd", "bvsub", "bvmul")},
    **{(name, 2): Operator(name) for name in ("bvshl", "bvlshr", "bvult", "bvule", "bvslt", "bvsle")},
    **{(name, 2): Operator(name, 0.3) for name in ("bvashr", "bvudiv", "bvurem")},
    **{
        (name, 2): Operator(name, 0.1) for name in ("bvnand", "bvnor", "bvxnor", "bvsdiv", "bvsrem", "bvsmod")
    },
    **{(name, 2): Operator(name, 0.1) for name in ("bvuaddo", "bvumulo", "bvsaddo", "bvssubo", "bvsmulo")},
    ("bvusubo", 2): Operator("bvult", 0.1),
    ("bvugt", 2): Operator("bvult", 1, (1, 0)),
    ("bvuge", 2): Operator("bvule", 1, (1, 0)),
    ("bvsgt", 2): Operator("bvslt", 1, (1, 0)),
    ("bvsge", 2): Operator("bvsle", 1, (1, 0)),
    **dict.fromkeys([("bv2nat", 1), ("ubv_to_int", 1)], Operator("unsigned", 0.3)),
    ("sbv_to_int", 1): Operator("signed", 0.3),
}
OLD_NAMES = ("str.to.int", "int.to.str", "bv2nat")


def substr(text: str, start: int, count: int) -> str:
    return text[start : start + count] if start >= 0 and count > 0 else ""


def _counts(start: int, stop: int, length: int) -> Iterable[int]:
    return (stop - start,) if stop < length else range(stop - start, length + PAST_THE_END)


SUBSTR = Slices(0, 1, 2, lambda at, _: (at,), _counts, is_count=True)
# Those that no other built-in computes. SMT-LIB leaves division by zero open, so here it fails.
PRIMITIVES = [
    Primitive("substr", "str -> int -> int -> str", substr, rules=[SUBSTR]),
    Primitive("charAt", "str -> int -> str", lambda s, at: substr(s, at, 1)),
    Primitive(
        "indexFrom", "str -> str -> int -> int", lambda s, part, at: s.find(part, at) if at >= 0 else -1
    ),
    Primitive("toNatural", "str -> int", lambda s: to_integer(s) if re.fullmatch("[0-9]+", s) else -1),
    Primitive("naturalText", "int -> str", lambda n: str(n) if n >= 0 else ""),
    Primitive("toCode", "str -> int", lambda s: ord(s) if len(s) == 1 else -1),
    Primitive("fromCode", "int -> str", lambda n: chr(n) if 0 <= n <= LAST_CODE_POINT else ""),
    Primitive("isDigit", "str -> bool", lambda s: len(s) == 1 and "0" <= s <= "9"),
    Primitive("sortsBefore", "str -> str -> bool", operator.lt),
    Primitive("sortsNoLater", "str -> str -> bool", operator.le),
    Primitive("euclidDiv", "int -> int -> int", lambda a, b: (a - a % abs(divisor(b))) // b),
    Primitive("euclidMod", "int -> int -> int", lambda a, b: a % abs(divisor(b))),
    Primitive("differ", "a -> a -> bool", operator.ne, rules=[Commutes()]),
    Primitive("xor", "bool -> bool -> bool", operator.ne),
    Primitive("implies", "bool -> bool -> bool", operator.le),
]


def _twins() -> dict[str, object]:
    from synth.domains.smtlib.packed import twins

    return twins()


SMTLIB = Domain("smtlib", PRIMITIVES, twins=_twins)
