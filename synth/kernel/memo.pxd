# A machine's cache of recent calls.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from synth.kernel.values cimport (
    CALLS, RESULT_BYTES, Blob, Call, Machine, Value, fold_hash, footprint, hash_of, is_blob, items, length,
)

cdef enum:
    ROOM_TO_SPARE = 1 << 16  # in scratch space. With less, the call itself might fail for want of it

ctypedef Value (*Compute)(Machine*, void*, Value*) noexcept nogil


cdef inline uint64_t key_of(uint64_t function, Value* arguments, int count) noexcept nogil:
    cdef uint64_t key = fold_hash(0, function)
    cdef int i
    for i in range(count):
        key = fold_hash(key, hash_of(arguments[i]))
    return key


cdef inline Value remembered(Machine* machine, uint64_t key, Compute compute, void* function, Value* arguments) noexcept nogil:
    """A call that is remembered uses up as much as it did at first, so that every thread meets the same limits."""
    cdef Call* known = &machine.calls[key & (CALLS - 1)]
    cdef char* result = machine.results + (key & (CALLS - 1)) * RESULT_BYTES
    cdef char* top = machine.top
    cdef int64_t fuel = machine.fuel
    if known.key == key and known.fuel <= fuel and known.bytes + ROOM_TO_SPARE <= machine.end - top and not machine.depth:
        machine.fuel, machine.top = fuel - known.fuel, top + known.bytes
        return <Value>memcpy(top, result, footprint((<Blob*>result).size)) if known.value == <Value>result else known.value
    cdef bint had_dropped = machine.dropped
    machine.dropped = False
    cdef Value value = compute(machine, function, arguments)
    if not machine.dropped and not machine.aborted:
        if not is_blob(value) or (<Blob*>value).kept:
            known[0] = Call(key, value, fuel - machine.fuel, machine.top - top)
        elif top <= <char*>value < machine.top and stands_alone(value):
            memcpy(result, <char*>value, footprint((<Blob*>value).size))
            known[0] = Call(key, <Value>result, fuel - machine.fuel, machine.top - top)
    machine.dropped |= had_dropped
    return value


cdef inline bint stands_alone(Value value) noexcept nogil:
    """Whether a copy of its block fits a slot, and would outlast the scratch space."""
    cdef Py_ssize_t i
    if footprint((<Blob*>value).size) > RESULT_BYTES:
        return False
    for i in range(length(value) if (<Blob*>value).is_list else 0):
        if is_blob(items(value)[i]) and not (<Blob*>items(value)[i]).kept:
            return False
    return True
