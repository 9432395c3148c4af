"""Arithmetic, comparison and logic. packed.pyx has their compiled twins."""

import operator
from math import isqrt

from synth.base.domain import Domain, Primitive, guard
from synth.base.rules import Branches, Commutes, Equates, Undoes
from synth.base.task import Failure, Value
from synth.base.written import TOO_LARGE
from synth.domains.numbers.values import BOOLEANS, INTEGERS, bounded

PRIMES_BELOW = 1 << 32


@guard(python_fails_too=False)
def _check_power(base: int, exponent: int) -> None:
    if (base.bit_length() - 1) * exponent > TOO_LARGE.bit_length():
        bounded(TOO_LARGE)


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Failure("`pow` was given a negative exponent")
    _check_power(base, exponent)
    return bounded(base**exponent)


@guard(python_fails_too=True)
def divisor(number: int) -> int:
    if number == 0:
        raise Failure("it divides by zero")
    return number


@guard(python_fails_too=False)
def _check_testable(number: int) -> None:
    if number >= PRIMES_BELOW:
        raise Failure(f"`isPrime` takes numbers below {PRIMES_BELOW:,}")


def is_prime(number: int) -> bool:
    _check_testable(number)
    return number > 1 and all(number % factor for factor in range(2, isqrt(number) + 1))


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, Failure):
        return condition
    return then if condition else otherwise


PRIMITIVES = [
    Primitive("add", "int -> int -> int", lambda a, b: bounded(a + b), rules=[Commutes(), Undoes(1, "sub")]),
    Primitive(
        "sub",
        "int -> int -> int",
        lambda a, b: bounded(a - b),
        rules=[Undoes(1, "add"), Undoes(0, "sub", value_first=False)],
    ),
    Primitive("mul", "int -> int -> int", lambda a, b: bounded(a * b), rules=[Commutes(), Undoes(1, "div")]),
    Primitive("div", "int -> int -> int", lambda a, b: a // divisor(b)),
    Primitive("mod", "int -> int -> int", lambda a, b: a % divisor(b)),
    Primitive("pow", "int -> int -> int", power),
    Primitive("min", "int -> int -> int", min, rules=[Commutes()]),
    Primitive("max", "int -> int -> int", max, rules=[Commutes()]),
    Primitive("negate", "int -> int", operator.neg),
    Primitive("abs", "int -> int", abs),
    Primitive("square", "int -> int", lambda n: bounded(n * n)),
    Primitive("equal", "a -> a -> bool", operator.eq, rules=[Commutes(), Equates()]),
    Primitive("less", "int -> int -> bool", operator.lt),
    Primitive("greater", "int -> int -> bool", operator.gt),
    Primitive("atMost", "int -> int -> bool", operator.le),
    Primitive("even", "int -> bool", lambda n: n % 2 == 0),
    Primitive("odd", "int -> bool", lambda n: n % 2 == 1),
    Primitive("isPrime", "int -> bool", is_prime),
    Primitive("isSquare", "int -> bool", lambda n: n >= 0 and isqrt(n) ** 2 == n),
    Primitive("not", "bool -> bool", operator.not_),
    Primitive("and", "bool -> bool -> bool", operator.and_, rules=[Commutes()]),
    Primitive("or", "bool -> bool -> bool", operator.or_, rules=[Commutes()]),
    Primitive("if", "bool -> a -> a -> a", choose, rules=[Branches()], lazy=True),
]


def _twins() -> dict[str, object]:
    from synth.domains.numbers.packed import twins

    return twins()


NUMBERS = Domain("numbers", PRIMITIVES, [INTEGERS, BOOLEANS], twins=_twins)
