cimport cython
from libc.stdint cimport int64_t

from synth.kernel.machine cimport WORK_BETWEEN_TICKS, Block, Node, Operation
from synth.kernel.store cimport Store
from synth.kernel.values cimport Codec, Machine, Value


@cython.final
cdef class Runtime:
    cdef Machine machine
    cdef char* scratch
    cdef size_t scratch_bytes
    cdef Store store
    cdef object codecs
    cdef object tick
    cdef object error
    cdef list alive
    cdef bint calls_python
    cdef int64_t work
    cdef int64_t index_bytes  # in the tables of hashes, and in deduction's indexes

    cdef inline int count_work(self, int64_t work) except -1:
        """It raises what Python code raised meanwhile."""
        if self.machine.aborted:
            raise self.error
        self.work += work
        if self.work > WORK_BETWEEN_TICKS:
            self.work = 0
            self.tick(0)
        return 0

    cdef inline void clear_scratch(self) noexcept:
        self.machine.top, self.machine.end = self.scratch, self.scratch + self.scratch_bytes

    cdef inline Codec codec(self, object type):
        return self.codecs[type]

    cdef Value pack(self, object value, object type) except? 0
    cdef Operation* prepare(self, object step) except NULL
    cdef Block* assemble(self, object block) except NULL
    cdef Node* lower(self, object derivation) except NULL
    cdef object derivation(self, Operation* operation, Node** children)
