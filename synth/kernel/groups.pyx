"""The entries that a bank gained at one cost. An entry's row is computed again when it is first needed."""

cimport cython
from libc.stdlib cimport free, realloc

from synth.kernel.batches cimport Job, value_again
from synth.kernel.machine cimport ABSTRACT, children_of

cdef enum:
    BETWEEN_TICKS = 1 << 10


@cython.final
cdef class Scope:
    pass


cdef inline void describe(Job* job, Group group) noexcept:
    job.fuel, job.variables, job.examples = group.scope.fuel, group.scope.variables, group.scope.examples
    job.environments, job.most_bytes, job.target_depth = group.scope.environments, group.most_bytes, -1


@cython.final
cdef class Group:
    def __init__(self, Scope scope, uint32_t most_bytes):
        self.scope, self.most_bytes = scope, most_bytes

    def __dealloc__(self):
        free(self.nodes)

    def __len__(self):
        return self.count

    cdef int grow(self) except -1:
        cdef Node** larger = <Node**>realloc(self.nodes, (2 * self.count + 16) * sizeof(Node*))
        if larger == NULL:
            raise MemoryError
        self.nodes, self.capacity = larger, 2 * self.count + 16
        return 0

    cdef Value value(self, Py_ssize_t position, int index) except? 0:
        """It lasts until the scratch space is next used."""
        cdef Job job
        cdef Node* node = self.nodes[position]
        if node.operation.kind == ABSTRACT:  # its values are its body's
            node = children_of(node)[0]
        describe(&job, self)
        self.scope.runtime.clear_scratch()
        cdef Value found = value_again(&self.scope.runtime.machine, &job, node, index)
        if self.scope.runtime.machine.aborted:
            raise self.scope.runtime.error
        return found

    cdef Value* row(self, Py_ssize_t position) except NULL:
        cdef Node* node = self.nodes[position]
        cdef Value* row
        cdef int index
        if not has_row(node):
            row = <Value*>self.scope.runtime.store.allocate(sizeof(Value) * self.scope.width)
            for index in range(self.scope.width):
                row[index] = self.scope.runtime.store.keep(self.value(position, index))
            node.row = <uint64_t>row
        return row_of(node)

    cdef int fill(self, Py_ssize_t count) except -1:
        """Give the first entries their rows. A call needs none of its function."""
        while self.filled < min(count, self.count):
            if self.nodes[self.filled].operation.kind != ABSTRACT:
                self.row(self.filled)
            self.filled += 1
            if self.filled % BETWEEN_TICKS == 0:
                self.scope.runtime.tick(0)
        return 0
