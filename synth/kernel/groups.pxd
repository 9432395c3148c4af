cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from synth.kernel.batches cimport Job
from synth.kernel.crew cimport Crew
from synth.kernel.machine cimport Node, has_row, row_of
from synth.kernel.runtime cimport Runtime
from synth.kernel.store cimport Store, prefetch
from synth.kernel.values cimport Value, is_blob, mix

cdef enum:
    LOOK_AHEAD = 12


@cython.final
cdef class Scope:
    cdef Runtime runtime
    cdef Crew crew
    cdef int64_t fuel
    cdef int width, variables
    cdef int* examples
    cdef Value* environments


cdef inline int keep_row(Store store, Node* node, Value* values, int width) except -1:
    cdef Value* row = <Value*>store.allocate(sizeof(Value) * width)
    cdef int i
    for i in range(width):
        row[i] = store.keep(values[i])
    node.row = <uint64_t>row
    return 0


cdef inline void expect(Node** nodes, Py_ssize_t position, Py_ssize_t count, int index) noexcept nogil:
    """In a scan, start to fetch an entry some way ahead, one value of a nearer one, and what that points to."""
    if position + 3 * LOOK_AHEAD < count:
        prefetch(nodes[position + 3 * LOOK_AHEAD])
        if has_row(nodes[position + 2 * LOOK_AHEAD]):
            prefetch(row_of(nodes[position + 2 * LOOK_AHEAD]) + index)
        if has_row(nodes[position + LOOK_AHEAD]) and is_blob(row_of(nodes[position + LOOK_AHEAD])[index]):
            prefetch(<void*>row_of(nodes[position + LOOK_AHEAD])[index])


cdef struct Link:
    uint32_t next, tag


@cython.final
cdef class Index:
    """Positions count from 1 here, and 0 ends a search. Very rarely, one is of an entry with another value."""

    cdef bytearray memory
    cdef Link* links
    cdef uint32_t* heads
    cdef uint64_t mask
    cdef Py_ssize_t count

    cdef inline uint32_t first(self, uint64_t hash) noexcept nogil:
        return self.matching(self.heads[mix(hash) & self.mask], mix(hash) >> 32)

    cdef inline uint32_t after(self, uint32_t position) noexcept nogil:
        return self.matching(self.links[position].next, self.links[position].tag)

    cdef inline uint32_t matching(self, uint32_t position, uint32_t tag) noexcept nogil:
        while position and self.links[position].tag != tag:
            position = self.links[position].next
        return position


@cython.final
cdef class Group:
    cdef Node** nodes
    cdef uint64_t name  # in a ledger; 0 if it has none
    cdef uint32_t* origins  # each entry's position in the earlier pass, as in a Fate; NULL if there was none
    cdef Py_ssize_t count, capacity
    cdef Py_ssize_t filled  # so many of the first entries are known to have their rows
    cdef Scope scope
    cdef uint32_t most_bytes
    cdef dict scans, indexes  # by row

    cdef int grow(self) except -1
    cdef int describe(self, Job* job, Py_ssize_t count) except -1
    cdef Index index(self, int row, Py_ssize_t count)
    cdef Value value(self, Py_ssize_t position, int index) except? 0
    cdef Value* row(self, Py_ssize_t position) except NULL
    cdef int fill(self, Py_ssize_t count) except -1

    cdef inline int append(self, Node* node, uint32_t origin) except -1:
        if self.count == self.capacity:
            self.grow()
        self.nodes[self.count] = node
        if self.origins != NULL:
            self.origins[self.count] = origin
        self.count += 1
        return 0
