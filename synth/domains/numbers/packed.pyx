"""Compiled twins of the primitives in operators.py."""

from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t

from synth.kernel.values cimport FAIL, Machine, Value, checked_integer, from_integer, hash_of, native, product, to_integer

cdef enum:
    QUOTIENT, REMAINDER

cdef enum:
    LEFT, RIGHT


cdef Value add(Machine* machine, Value* arguments, int sign) noexcept nogil:
    return checked_integer(machine, to_integer(arguments[0]) + sign * to_integer(arguments[1]))


cdef Value multiply(Machine* machine, Value* arguments, int other) noexcept nogil:
    return product(machine, arguments[0], arguments[other])


cdef Value divide(Machine* machine, Value* arguments, int part) noexcept nogil:
    cdef int64_t a = to_integer(arguments[0]), b = to_integer(arguments[1]), quotient
    if b == 0:
        return FAIL
    # Narrow division is several times as fast.
    quotient = <int32_t>a // <int32_t>b if -(1 << 30) < a < 1 << 30 and b == <int32_t>b else a // b
    quotient -= (quotient * b != a) & ((a < 0) != (b < 0))
    return from_integer(quotient if part == QUOTIENT else a - quotient * b)


cdef Value power(Machine* machine, Value* arguments, int _) noexcept nogil:
    cdef int64_t base = to_integer(arguments[0]), exponent = to_integer(arguments[1])
    cdef Value result = from_integer(1)
    if exponent < 0:
        return FAIL
    if -1 <= base <= 1 and exponent > 2:
        exponent = 2 - (exponent & 1)
    while exponent and result != FAIL:
        result, exponent = product(machine, result, arguments[0]), exponent - 1
    return result


cdef Value extreme(Machine* machine, Value* arguments, int greatest) noexcept nogil:
    return arguments[(<int64_t>arguments[0] < <int64_t>arguments[1]) == greatest]


cdef Value negate(Machine* machine, Value* arguments, int only_negatives) noexcept nogil:
    cdef int64_t number = to_integer(arguments[0])
    return arguments[0] if only_negatives and number > 0 else from_integer(-number)


cdef Value equal(Machine* machine, Value* arguments, int _) noexcept nogil:
    return from_integer(hash_of(arguments[0]) == hash_of(arguments[1]))


cdef Value less(Machine* machine, Value* arguments, int smaller) noexcept nogil:
    return from_integer(<int64_t>arguments[smaller] < <int64_t>arguments[1 - smaller])


cdef Value at_most(Machine* machine, Value* arguments, int _) noexcept nogil:
    return from_integer(<int64_t>arguments[0] <= <int64_t>arguments[1])


cdef Value has_parity(Machine* machine, Value* arguments, int parity) noexcept nogil:
    return from_integer(to_integer(arguments[0]) & 1 == parity)


cdef Value is_prime(Machine* machine, Value* arguments, int _) noexcept nogil:
    cdef int64_t number = to_integer(arguments[0]), factor = 2
    if number >= 1LL << 32:
        return FAIL
    while factor * factor <= number and <unsigned int>number % <unsigned int>factor:
        factor += 1 + (factor > 2)
    return from_integer(number > 1 and factor * factor > number)


cdef Value is_square(Machine* machine, Value* arguments, int _) noexcept nogil:
    cdef int64_t number = to_integer(arguments[0]), root = <int64_t>(sqrt(fabs(<double>number)) + 0.5)
    return from_integer(root * root == number)


cdef Value at_least_true(Machine* machine, Value* arguments, int how_many) noexcept nogil:
    return from_integer(to_integer(arguments[0]) + to_integer(arguments[1]) >= how_many)


cdef Value choose(Machine* machine, Value* arguments, int _) noexcept nogil:
    if arguments[0] == FAIL:
        return FAIL
    return arguments[1] if to_integer(arguments[0]) else arguments[2]


def twins():
    return {
        "add": native(add, 1),
        "sub": native(add, -1),
        "mul": native(multiply, RIGHT),
        "square": native(multiply, LEFT),
        "div": native(divide, QUOTIENT),
        "mod": native(divide, REMAINDER),
        "pow": native(power, 0),
        "min": native(extreme, False),
        "max": native(extreme, True),
        "negate": native(negate, False),
        "abs": native(negate, True),
        "equal": native(equal, 0),
        "less": native(less, LEFT),
        "greater": native(less, RIGHT),
        "atMost": native(at_most, 0),
        "even": native(has_parity, 0),
        "odd": native(has_parity, 1),
        "not": native(has_parity, 0),
        "isPrime": native(is_prime, 0),
        "isSquare": native(is_square, 0),
        "and": native(at_least_true, 2),
        "or": native(at_least_true, 1),
        "if": native(choose, 0),
    }
