cimport cython
from libc.stdint cimport int64_t, uint64_t

from synth.kernel.batches cimport Job
from synth.kernel.groups cimport Group
from synth.kernel.machine cimport Node, Operation
from synth.kernel.runtime cimport Runtime
from synth.kernel.store cimport Seen
from synth.kernel.values cimport Machine, Value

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
    cdef object type, first_test
    cdef list keys  # the hashes of the values that can pass the first test, once an index has been asked
    cdef dict records  # by a value on the first row, the most rows that an entry with it has passed

    cdef int describe(self, RowTest* test, object given, object type) except -1
    cdef bint wants_only(self, list hashes) except -1
    cdef int sift(self, Group group, Py_ssize_t count, Py_ssize_t most, list found) except -1
    cdef int take(self, Group group, Py_ssize_t position, list found) except -1
    cdef list looked_up(self, Group group, Py_ssize_t count)
    cdef bint may_pass(self, Machine* machine, Job* job, Node* node) noexcept nogil
    cdef bint holds(self, Machine* machine, RowTest* test, Value value) noexcept nogil
    cdef object passes(self, Value* row)
