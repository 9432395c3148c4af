"""Moving values between Python and their packed form."""

from synth.kernel import steps
from synth.language import types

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

    cdef int rate(self, Value value, bint graded) noexcept:
        return 0


cdef class Codec:
    """Packs the values of one type into scratch space. One that does not fit becomes FAIL."""

    cdef Value pack(self, Machine* machine, object value) except? 0:
        raise NotImplementedError

    cdef object unpack(self, Value value):
        raise NotImplementedError


cdef class IntegerCodec(Codec):
    cdef Value pack(self, Machine* machine, object value) except? 0:
        return from_integer(value) if value.bit_length() <= MAX_INTEGER_BITS else FAIL

    cdef object unpack(self, Value value):
        return to_integer(value)


cdef class BooleanCodec(IntegerCodec):
    cdef object unpack(self, Value value):
        return to_integer(value) != 0


cdef class TextCodec(Codec):
    """One 32-bit word for each code point."""

    cdef Value pack(self, Machine* machine, object value) except? 0:
        cdef str text = value
        cdef Blob* blob = new_blob(machine, 4 * len(text), False) if len(text) <= MAX_LENGTH else NULL
        cdef uint64_t hash = 0x13198A2E03707344ULL
        cdef Py_ssize_t i
        if blob == NULL:
            return FAIL
        for i in range(len(text)):
            (<uint32_t*>(blob + 1))[i] = <Py_UCS4>text[i]
            hash = fold_hash(hash, <Py_UCS4>text[i])
        blob.hash = mix(hash)
        return <Value>blob

    cdef object unpack(self, Value value):
        cdef Blob* blob = <Blob*>value
        return "".join([chr((<uint32_t*>(blob + 1))[i]) for i in range(blob.size // 4)])


cdef class ListCodec(Codec):
    cdef Codec element

    def __init__(self, Codec element):
        self.element = element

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
    """A plug-in's own type: each distinct value gets a number."""

    cdef dict numbers
    cdef list values

    def __init__(self):
        self.numbers, self.values = {}, []

    cdef Value pack(self, Machine* machine, object value) except? 0:
        number = self.numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return from_integer(number)

    cdef object unpack(self, Value value):
        return self.values[to_integer(value)]


cdef Codec codec_for(object type, dict codecs):
    """`codecs` starts with those that the domains supply, and remembers the rest."""
    if type not in codecs:
        if (element := types.element_of(type)) is not None:
            codecs[type] = ListCodec(codec_for(element, codecs))
        else:
            known = {types.INT: IntegerCodec, types.BOOL: BooleanCodec, types.STR: TextCodec}
            codecs[type] = known.get(type, OpaqueCodec)()
    return codecs[type]
