cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t

from synth.kernel.batches cimport Batch, Job
from synth.kernel.runtime cimport Runtime
from synth.kernel.values cimport Machine

cdef enum:
    RING = 8

# Each is alone on its cache line, since several threads write them.
cdef struct Counter:
    int64_t value
    char padding[120]


@cython.final
cdef class Crew:
    cdef Runtime runtime
    cdef Job job
    cdef Batch own
    cdef Batch* current
    cdef Batch batches[RING]
    cdef bint is_shared
    cdef Counter offered, claimed, closing
    cdef Counter finished[RING]
    cdef int64_t taken, next, stride
    cdef list helpers

    cdef int hire(self, int helpers) except -1
    cdef void begin(self, Job* job) noexcept
    cdef Batch* next_batch(self) noexcept
    cdef Batch* next_shared(self) noexcept
    cdef void end(self) noexcept
    cdef bint work(self, Machine* machine) noexcept nogil
    cdef void wait_for(self, int64_t ticket) noexcept


@cython.final
cdef class Helper:
    cdef Crew crew
    cdef Machine machine
    cdef PyThread_type_lock alarm
    cdef Counter asleep
    cdef object thread

    cdef void serve(self) noexcept nogil
    cdef void wake(self) noexcept
