cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from synth.kernel.machine cimport Node, Runtime, has_row, row_of
from synth.kernel.store cimport Store, prefetch
from synth.kernel.values cimport Value, is_blob

cdef enum:
    LOOK_AHEAD = 12


@cython.final
cdef class Scope:
    cdef Runtime runtime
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


@cython.final
cdef class Group:
    cdef Node** nodes
    cdef Py_ssize_t count, capacity
    cdef Py_ssize_t filled  # so many of the first entries are known to have their rows
    cdef Scope scope
    cdef uint32_t most_bytes
    cdef bint was_sifted

    cdef int grow(self) except -1
    cdef Value value(self, Py_ssize_t position, int index) except? 0
    cdef Value* row(self, Py_ssize_t position) except NULL
    cdef int fill(self, Py_ssize_t count) except -1

    cdef inline void expect(self, Py_ssize_t position, int index) noexcept:
        """In a scan, start to fetch an entry some way ahead, one value of a nearer one, and what that points to."""
        if position + 3 * LOOK_AHEAD < self.count:
            prefetch(self.nodes[position + 3 * LOOK_AHEAD])
            if has_row(self.nodes[position + 2 * LOOK_AHEAD]):
                prefetch(row_of(self.nodes[position + 2 * LOOK_AHEAD]) + index)
            if has_row(self.nodes[position + LOOK_AHEAD]) and is_blob(row_of(self.nodes[position + LOOK_AHEAD])[index]):
                prefetch(<void*>row_of(self.nodes[position + LOOK_AHEAD])[index])

    cdef inline int append(self, Node* node) except -1:
        if self.count == self.capacity:
            self.grow()
        self.nodes[self.count] = node
        self.count += 1
        return 0
