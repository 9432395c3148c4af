"""Compiled twins of the primitives in operators.py. Those that cut and search text are with the strings'."""

from libc.stdint cimport int64_t, uint32_t

from synth.kernel.values cimport (
    FAIL, Machine, Value, characters, finish_text, from_integer, hash_of, native, new_text, text_length, to_integer,
)


cdef Value to_code(Machine* machine, Value* arguments, int only_tests) noexcept nogil:
    cdef int64_t code = <int64_t>characters(arguments[0])[0] if text_length(arguments[0]) == 1 else -1
    return from_integer(ord("0") <= code <= ord("9") if only_tests else code)


cdef Value from_code(Machine* machine, Value* arguments, int _) noexcept nogil:
    cdef bint is_code = 0 <= to_integer(arguments[0]) <= 0x2FFFF
    cdef uint32_t* text = new_text(machine, 1)
    if text == NULL:
        return FAIL
    text[0] = to_integer(arguments[0])
    return finish_text(text, is_code)


cdef Value sorts_before(Machine* machine, Value* arguments, int if_equal) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(min(text_length(arguments[0]), text_length(arguments[1]))):
        if characters(arguments[0])[i] != characters(arguments[1])[i]:
            return from_integer(characters(arguments[0])[i] < characters(arguments[1])[i])
    return from_integer(text_length(arguments[0]) < text_length(arguments[1]) + if_equal)


cdef Value divide(Machine* machine, Value* arguments, int wants_quotient) noexcept nogil:
    cdef int64_t a = to_integer(arguments[0]), b = to_integer(arguments[1])
    if b == 0:
        return FAIL
    cdef int64_t remainder = a % b + max(b, -b) * (a % b < 0)
    return from_integer((a - remainder) // b if wants_quotient else remainder)


cdef Value differ(Machine* machine, Value* arguments, int _) noexcept nogil:
    return from_integer(hash_of(arguments[0]) != hash_of(arguments[1]))


cdef Value implies(Machine* machine, Value* arguments, int _) noexcept nogil:
    return from_integer(arguments[0] <= arguments[1])


def twins():
    return {
        "toCode": native(to_code, False),
        "isDigit": native(to_code, True),
        "fromCode": native(from_code, 0),
        "sortsBefore": native(sorts_before, False),
        "sortsNoLater": native(sorts_before, True),
        "euclidDiv": native(divide, True),
        "euclidMod": native(divide, False),
        "differ": native(differ, 0),
        "xor": native(differ, 0),
        "implies": native(implies, 0),
    }
