cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t

from synth.kernel.batches cimport Batch, Job
from synth.kernel.values cimport Machine

cdef enum:
    RING = 8
    SMALLEST_BATCH = 12

# Each is alone on its cache line, since several threads write them.
cdef struct Counter:
    int64_t value
    char padding[120]


@cython.final
cdef class Crew:
    cdef Job job
    cdef Batch batches[RING]
    cdef Counter offered, claimed, closing
    cdef Counter finished[RING]
    cdef int64_t taken, next, stride
    cdef list helpers

    cdef void begin(self, Job* job) noexcept
    cdef Batch* next_batch(self, Machine* machine) noexcept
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
