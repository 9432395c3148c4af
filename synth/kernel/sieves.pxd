cimport cython
from libc.stdint cimport uint64_t

from synth.kernel.store cimport Seen
from synth.kernel.values cimport Value

cdef enum:
    MOST_ROWS = 64

cdef enum TestKind:
    AMONG, WITHIN_TEXT, WITHIN_LIST, SIZED

cdef struct RowTest:
    TestKind kind
    int row
    Value whole
    size_t least_bytes, most_bytes


@cython.final
cdef class Sieve:
    cdef RowTest[MOST_ROWS] tests
    cdef int count, need
    cdef Seen allowed  # the values that each row's test lists, hashed with the row
    cdef Seen seen

    cdef uint64_t passes(self, Value* row) except? 0
