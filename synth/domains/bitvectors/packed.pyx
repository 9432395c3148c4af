"""Compiled twins of the primitives in operators.py."""

from libc.stdint cimport int64_t, uint64_t

from synth.kernel.values cimport (
    FAIL, Codec, Function, Machine, Value, checked_integer, drop, from_integer, from_word, native, to_integer, to_word,
)

from synth.base import types

# A twin's option holds the widths of its first and last bit-vector, and which operator it is.
cdef enum:
    LAST_WIDTH = 8
    OPERATOR = 16

cdef enum:
    AND, OR, XOR, NAND, NOR, XNOR, ADD, SUB, MUL, SHL, LSHR, ASHR, ROTATE_LEFT, ROTATE_RIGHT

cdef enum:
    UDIV, UREM, SDIV, SREM, SMOD

cdef enum:
    ULT, ULE, SLT, SLE, UADDO, UMULO, SADDO, SSUBO, SMULO


cdef inline uint64_t ones(int width) noexcept nogil:
    return <uint64_t>-1 >> (64 - width)


cdef inline int64_t with_sign(uint64_t x, int width) noexcept nogil:
    return <int64_t>(x << (64 - width)) >> (64 - width)


cdef inline uint64_t size_of(uint64_t x, int width) noexcept nogil:
    return -x & ones(width) if x >> (width - 1) else x


cdef inline Value wrapped(Machine* machine, uint64_t x, int option) noexcept nogil:
    return from_word(machine, x & ones(option & 255))


cdef Value negate(Machine* machine, Value* arguments, int option) noexcept nogil:
    return wrapped(machine, ~to_word(arguments[0]) + (option >> OPERATOR), option)


cdef Value combine(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef uint64_t x = to_word(arguments[0]), y = to_word(arguments[1]), width = option & 255
    cdef int which = option >> OPERATOR
    if which == AND:
        x &= y
    elif which == OR:
        x |= y
    elif which == XOR:
        x ^= y
    elif which == NAND:
        x = ~(x & y)
    elif which == NOR:
        x = ~(x | y)
    elif which == XNOR:
        x = ~(x ^ y)
    elif which == ADD:
        x += y
    elif which == SUB:
        x -= y
    elif which == MUL:
        x *= y
    elif which == SHL:
        x = x << y if y < width else 0
    elif which == LSHR:
        x = x >> y if y < width else 0
    elif which == ASHR:
        x = with_sign(x, width) >> min(y, width - 1)
    else:
        y = y % width if which == ROTATE_LEFT else (width - y % width) % width
        x = x << y | x >> (width - y) % width
    return wrapped(machine, x, option)


cdef Value divide(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef uint64_t x = to_word(arguments[0]), y = to_word(arguments[1]), result
    cdef int which = option >> OPERATOR, width = option & 255
    cdef bint is_signed = which >= SDIV
    cdef bint x_below = is_signed and x >> (width - 1) != 0, y_below = is_signed and y >> (width - 1) != 0
    cdef uint64_t a = size_of(x, width) if is_signed else x, b = size_of(y, width) if is_signed else y
    if which == UDIV or which == SDIV:
        result = a // b if b else <uint64_t>-1
        return wrapped(machine, -result if x_below != y_below else result, option)
    result = a % b if b else a
    result = -result if x_below else result
    return wrapped(machine, result + y if which == SMOD and result and x_below != y_below else result, option)


cdef Value cofactor(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef uint64_t product = to_word(arguments[0]), factor = to_word(arguments[1]), inverse
    cdef int width = option & 255, _
    if not factor or product & ((factor & -factor) - 1):
        return FAIL
    while not factor & 1:
        product, factor, width = product >> 1, factor >> 1, width - 1
    inverse = 3 * factor ^ 2  # right to five bits, and each of Newton's steps doubles that
    for _ in range(4):
        inverse *= 2 - factor * inverse
    return wrapped(machine, with_sign(product * inverse, width), option)


cdef Value compare(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef uint64_t x = to_word(arguments[0]), y = to_word(arguments[1]), most
    cdef int which = option >> OPERATOR, width = option & 255
    cdef uint64_t sign = 1ULL << (width - 1)
    if which == SLT or which == SLE:
        x, y = x ^ sign, y ^ sign
    if which == ULT or which == SLT:
        return from_integer(x < y)
    if which == ULE or which == SLE:
        return from_integer(x <= y)
    if which == UADDO:
        return from_integer(x > ones(width) - y)
    if which == SADDO:
        return from_integer(~(x ^ y) & (x ^ (x + y)) & sign != 0)
    if which == SSUBO:
        return from_integer((x ^ y) & (x ^ (x - y)) & sign != 0)
    most = ones(width)
    if which == SMULO:
        most, x, y = sign - ((x ^ y) & sign == 0), size_of(x, width), size_of(y, width)
    return from_integer(y != 0 and x > most // y)


cdef Value resize(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef uint64_t x = to_word(arguments[1])
    return wrapped(machine, <uint64_t>with_sign(x, option >> LAST_WIDTH & 255) if option >> OPERATOR else x, option)


cdef Value to_bits(Machine* machine, Value* arguments, int option) noexcept nogil:
    return wrapped(machine, to_integer(arguments[1]), option)


cdef Value to_number(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef uint64_t x = to_word(arguments[0])
    if option >> OPERATOR:
        return checked_integer(machine, with_sign(x, option & 255))
    return drop(machine) if x >> 63 else checked_integer(machine, x)


cdef class BitVectorCodec(Codec):
    cdef object holds, width

    def __init__(self, holds, width):
        self.holds, self.width = holds, width

    cdef Value pack(self, Machine* machine, object value) except? 0:
        return from_word(machine, value.number)

    cdef object unpack(self, Value value):
        return tuple.__new__(self.holds, (to_word(value), self.width))


cdef class Family:
    """Called with a primitive's type, it gives the twin for those widths."""

    cdef Function function
    cdef int which

    def __call__(self, type):
        widths = [width for part in types.signature(type)[0] if (width := types.index_of(part))]
        return native(self.function, widths[0] | widths[len(widths) - 1] << LAST_WIDTH | self.which << OPERATOR)


cdef dict families(Function function, str names):
    """The names are in the order of the function's operators."""
    cdef Family family
    found = {}
    for which, name in enumerate(names.split()):
        family = found[name] = Family()
        family.function, family.which = function, which
    return found


def twins():
    return (
        families(negate, "bvnot bvneg")
        | families(combine, "bvand bvor bvxor bvnand bvnor bvxnor bvadd bvsub bvmul bvshl bvlshr bvashr rotateLeft rotateRight")
        | families(divide, "bvudiv bvurem bvsdiv bvsrem bvsmod")
        | families(cofactor, "cofactor")
        | families(compare, "bvult bvule bvslt bvsle bvuaddo bvumulo bvsaddo bvssubo bvsmulo")
        | families(resize, "resize resizeSigned")
        | families(to_bits, "toBits")
        | families(to_number, "unsigned signed")
    )
