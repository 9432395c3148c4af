cimport cython
from libc.stdint cimport int64_t, uint64_t

from synth.kernel.machine cimport Operation, Runtime
from synth.kernel.store cimport Seen
from synth.kernel.values cimport Value

cdef enum TestKind:
    EQUAL, AMONG, WITHIN_TEXT, WITHIN_LIST, SIZED, ABSORBED

cdef struct RowTest:
    TestKind kind
    int row
    Value whole
    int64_t least, most  # of a sequence, in bytes
    bint at_start


@cython.final
cdef class Sieve:
    cdef Runtime runtime
    cdef bytearray memory, mask
    cdef RowTest* tests
    cdef int count, need
    cdef bint wants_outputs
    cdef Operation* absorber
    cdef Seen allowed  # the values that each row's test lists, hashed with the row
    cdef Seen seen
    cdef dict records  # by a value on the first row, the most rows that an entry with it has passed

    cdef int describe(self, RowTest* test, object given, object type) except -1
    cdef bint wants_only(self, list hashes) except -1
    cdef bint needs_the_first(self) noexcept
    cdef bint holds(self, RowTest* test, Value value) noexcept
    cdef object passes(self, Value* row)
