cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from synth.kernel.machine cimport MAX_ARITY
from synth.kernel.store cimport Store

cdef enum:
    UNKNOWN, USELESS, SURVIVED  # and above that, one more for each row on which it fails

# What became of one candidate.
cdef struct Fate:
    uint64_t hash  # of its row, left open so that more values can be folded in
    uint32_t entry  # its position in its group, from 1; 0 if it was not banked
    uint16_t score, verdict

# The fates of one job's candidates follow this, in the job's order.
cdef struct Page:
    uint64_t group  # the name of the one that they were banked in
    uint32_t counts[MAX_ARITY + 2]  # of the job's own groups


cdef inline Fate* fates_of(Page* page) noexcept nogil:
    return <Fate*>(page + 1)


@cython.final
cdef class Ledger:
    cdef Ledger earlier
    cdef Store store
    cdef dict numbers, pages
    cdef int64_t room
    cdef int examples

    cdef uint64_t number(self, object name) except 0
    cdef Page* new_page(self, uint64_t job, int64_t candidates) except? NULL
    cdef Page* earlier_page(self, uint64_t job) except? NULL
