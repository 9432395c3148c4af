"""Moving values between Python and their packed form."""

from cpython.unicode cimport PyUnicode_FromKindAndData

from synth.kernel import steps

assert (steps.MAX_INTEGER_BITS, steps.MAX_LENGTH, steps.EXACT) == (MAX_INTEGER_BITS, MAX_LENGTH, EXACT)


cdef class Native:
    """A compiled primitive."""


cdef Native native(Function function, int option):
    cdef Native twin = Native()
    twin.function, twin.option = function, option
    return twin


cdef class Target:
    """An example's expected output, prepared for rating values against it. See steps.EXACT.

    Unless `graded`, a useless value may be rated `~0`, which saves working out how near it comes.
    """

    cdef int rate(self, Value value, bint graded) noexcept nogil:
        return 0


cdef class Codec:
    """Packs the values of one type into scratch space. One that does not fit becomes FAIL."""

    cdef Value pack(self, Machine* machine, object value) except? 0:
        raise NotImplementedError

    cdef object unpack(self, Value value):
        raise NotImplementedError


cdef class IntegerCodec(Codec):
    cdef Value pack(self, Machine* machine, object value) except? 0:
        return from_integer(value) if value.bit_length() <= MAX_INTEGER_BITS else drop(machine)

    cdef object unpack(self, Value value):
        return to_integer(value)


cdef class BooleanCodec(IntegerCodec):
    cdef object unpack(self, Value value):
        return to_integer(value) != 0


cdef Value packed_text(Machine* machine, str text) noexcept:
    cdef uint32_t* packed = new_text(machine, len(text))
    cdef Py_ssize_t i
    if packed == NULL:
        return FAIL
    for i in range(len(text)):
        packed[i] = <Py_UCS4>text[i]
    return finish_text(packed, len(text))


cdef str unpacked_text(Value text):
    return PyUnicode_FromKindAndData(4, characters(text), text_length(text))


cdef class TextCodec(Codec):
    def __init__(self):
        self.item_bytes = 4

    cdef Value pack(self, Machine* machine, object value) except? 0:
        return packed_text(machine, value)

    cdef object unpack(self, Value value):
        return unpacked_text(value)


cdef class ListCodec(Codec):
    cdef Codec element

    def __init__(self, Codec element):
        self.element, self.item_bytes = element, sizeof(Value)

    cdef Value pack(self, Machine* machine, object value) except? 0:
        cdef Value* packed = new_list(machine, len(value))
        if packed == NULL:
            return FAIL
        for i, item in enumerate(value):
            packed[i] = self.element.pack(machine, item)
            if packed[i] == FAIL:
                return FAIL
        return finish_list(packed, len(value))

    cdef object unpack(self, Value value):
        return tuple([self.element.unpack(items(value)[i]) for i in range(length(value))])


cdef class OpaqueCodec(Codec):
    """For a type that only Python can read: each distinct value gets a number."""

    cdef dict numbers
    cdef list values

    def __init__(self, first=()):
        self.numbers, self.values = {value: number for number, value in enumerate(first)}, list(first)

    cdef Value pack(self, Machine* machine, object value) except? 0:
        number = self.numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return from_integer(number)

    cdef object unpack(self, Value value):
        return self.values[to_integer(value)]


class Codecs(dict):
    """Each type's, made when it is first asked for."""

    def __init__(self, semantics):
        self.semantics = semantics

    def __missing__(self, type):
        return self.setdefault(type, self.semantics[type].codec(self) or OpaqueCodec())
