"""Arithmetic, comparison and logic. packed.pyx has their compiled twins."""

import operator
from math import isqrt

from synth.base.task import Value
from synth.base.written import MAX_DIGITS, TOO_LARGE
from synth.language.evaluator import Failure
from synth.language.grammar import Entry, Meaning, primitive
from synth.language.syntax import parse_type

PRIMES_BELOW = 1 << 32


def bounded(number: int) -> int:
    """A fold can double a number again and again, and an answer has to be fit to read back."""
    if abs(number) >= TOO_LARGE:
        raise Failure(f"a number grew past {MAX_DIGITS:,} digits")
    return number


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Failure("`pow` was given a negative exponent")
    is_far_too_large = (base.bit_length() - 1) * exponent > TOO_LARGE.bit_length()
    return bounded(TOO_LARGE if is_far_too_large else base**exponent)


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
        primitive("add", "int -> int -> int", lambda a, b: bounded(a + b)),
        primitive("sub", "int -> int -> int", lambda a, b: bounded(a - b)),
        primitive("mul", "int -> int -> int", lambda a, b: bounded(a * b)),
        primitive("div", "int -> int -> int", lambda a, b: a // divisor(b)),
        primitive("mod", "int -> int -> int", lambda a, b: a % divisor(b)),
        primitive("pow", "int -> int -> int", power),
        primitive("min", "int -> int -> int", min),
        primitive("max", "int -> int -> int", max),
        primitive("negate", "int -> int", operator.neg),
        primitive("abs", "int -> int", abs),
        primitive("square", "int -> int", lambda n: bounded(n * n)),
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
