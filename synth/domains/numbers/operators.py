"""Arithmetic, comparison and logic. packed.pyx has their compiled twins."""

import operator
from math import isqrt

from synth.language.evaluator import Failure
from synth.language.grammar import Entry, Meaning, primitive
from synth.language.syntax import parse_type
from synth.language.task import Value

MOST_BITS = 13_000  # a fold can square a number again and again; this much can still be printed
PRIMES_BELOW = 1 << 32


def _check_bits(bits: int) -> None:
    if bits > MOST_BITS:
        raise Failure(f"a number grew past {MOST_BITS:,} bits")


def multiply(a: int, b: int) -> int:
    _check_bits(a.bit_length() + b.bit_length())
    return a * b


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Failure("`pow` was given a negative exponent")
    _check_bits(base.bit_length() * exponent if abs(base) > 1 else 0)
    return int(base**exponent)


def divisor(number: int) -> int:
    if number == 0:
        raise Failure("it divides by zero")
    return number


def is_prime(number: int) -> bool:
    if number >= PRIMES_BELOW:
        raise Failure(f"`isPrime` takes numbers below {PRIMES_BELOW:,}")
    return number > 1 and all(number % factor for factor in range(2, isqrt(number) + 1))


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, Failure):
        return condition
    return then if condition else otherwise


def primitives() -> list[Entry]:
    return [
        primitive("add", "int -> int -> int", operator.add),
        primitive("sub", "int -> int -> int", operator.sub),
        primitive("mul", "int -> int -> int", multiply),
        primitive("div", "int -> int -> int", lambda a, b: a // divisor(b)),
        primitive("mod", "int -> int -> int", lambda a, b: a % divisor(b)),
        primitive("pow", "int -> int -> int", power),
        primitive("min", "int -> int -> int", min),
        primitive("max", "int -> int -> int", max),
        primitive("negate", "int -> int", operator.neg),
        primitive("abs", "int -> int", abs),
        primitive("square", "int -> int", lambda n: multiply(n, n)),
        primitive("equal", "a -> a -> bool", operator.eq),
        primitive("less", "int -> int -> bool", operator.lt),
        primitive("greater", "int -> int -> bool", operator.gt),
        primitive("atMost", "int -> int -> bool", operator.le),
        primitive("even", "int -> bool", lambda n: n % 2 == 0),
        primitive("odd", "int -> bool", lambda n: n % 2 == 1),
        primitive("isPrime", "int -> bool", is_prime),
        primitive("isSquare", "int -> bool", lambda n: n >= 0 and isqrt(n) ** 2 == n),
        primitive("not", "bool -> bool", operator.not_),
        primitive("and", "bool -> bool -> bool", operator.and_),
        primitive("or", "bool -> bool -> bool", operator.or_),
        Entry("if", parse_type("bool -> a -> a -> a"), meaning=Meaning("if", choose, choose, lazy=True)),
    ]
