"""The entries that a bank gained at one cost. An entry's row is computed again when it is first needed."""

cimport cython
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memset

from synth.kernel.batches cimport BATCH_BYTES, LARGEST_BATCH, Batch, value_again
from synth.kernel.machine cimport ABSTRACT, WORK_BETWEEN_TICKS
from synth.kernel.values cimport Machine, hash_of

cdef enum:
    MOST_INDEXES = 16  # of one group


@cython.final
cdef class Scope:
    pass


@cython.final
cdef class Index:
    def __init__(self, Group group, int row, Py_ssize_t count):
        cdef Py_ssize_t position
        cdef Node* node
        cdef uint64_t hash
        self.count, self.mask = count, (1 << int(count).bit_length()) - 1
        self.memory = bytearray((count + 1) * sizeof(Link) + (self.mask + 1) * sizeof(uint32_t))
        self.links = <Link*><char*>self.memory
        self.heads = <uint32_t*>(self.links + count + 1)
        for position in range(count):
            group.scope.runtime.count_work(1)
            expect(group.nodes, position, count, row)
            node = group.nodes[position]
            hash = mix(hash_of(row_of(node)[row] if has_row(node) else group.value(position, row)))
            self.links[position + 1] = Link(hash & self.mask, hash >> 32)
        for position in range(count, 0, -1):  # so that each chain has the cheapest first
            hash = self.links[position].next
            self.links[position].next, self.heads[hash] = self.heads[hash], position


cdef inline void describe_scope(Job* job, Group group) noexcept:
    job.fuel, job.variables, job.examples = group.scope.fuel, group.scope.variables, group.scope.examples
    job.environments, job.most_bytes, job.target_depth = group.scope.environments, group.most_bytes, -1


cdef void fill_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil:
    """Compute the rows that are missing, for the loop to keep."""
    cdef char* top = batch.scratch
    cdef Node* node
    cdef int index
    batch.survived = batch.work = 0
    while batch.next < batch.end and batch.survived < LARGEST_BATCH and top < batch.scratch + BATCH_BYTES and batch.work < WORK_BETWEEN_TICKS:
        node = job.groups[0][batch.next]
        if not has_row(node) and node.operation.kind != ABSTRACT:
            batch.hits[batch.survived].position, batch.hits[batch.survived].row = batch.next, <Value*>top
            machine.top, machine.end = top + sizeof(Value) * job.width, top + job.scratch_bytes
            for index in range(job.width):
                (<Value*>top)[index] = value_again(machine, job, node, index)
                batch.work += job.fuel - machine.fuel
            top, batch.survived = machine.top, batch.survived + 1
        batch.next, batch.work = batch.next + 1, batch.work + 1


@cython.final
cdef class Group:
    def __init__(self, Scope scope, uint32_t most_bytes, bint has_origins=False):
        self.scope, self.most_bytes = scope, most_bytes
        if has_origins and (origins := <uint32_t*>malloc(sizeof(uint32_t))) != NULL:
            self.origins = origins

    def __dealloc__(self):
        free(self.nodes)
        free(self.origins)

    def __len__(self):
        return self.count

    cdef int grow(self) except -1:
        cdef Node** larger = <Node**>realloc(self.nodes, (2 * self.count + 16) * sizeof(Node*))
        if larger == NULL:
            raise MemoryError
        self.nodes = larger
        if self.origins != NULL:
            if (origins := <uint32_t*>realloc(self.origins, (2 * self.count + 16) * sizeof(uint32_t))) == NULL:
                raise MemoryError
            self.origins = origins
        self.capacity = 2 * self.count + 16
        return 0

    cdef int describe(self, Job* job, Py_ssize_t count) except -1:
        """As a job on its first entries."""
        memset(job, 0, sizeof(Job))
        job.groups[0], job.total = self.nodes, min(count, self.count)
        if job.total:
            describe_scope(job, self)
            job.scratch_bytes = self.scope.runtime.scratch_bytes
        return 0

    cdef Index index(self, int row, Py_ssize_t count):
        """Of at least so many of its first entries, by their values on a row."""
        self.indexes = self.indexes or {}
        cdef Index index = self.indexes.pop(row, None)
        if len(self.indexes) == MOST_INDEXES:
            oldest = next(iter(self.indexes))
            self.scope.runtime.index_bytes -= len((<Index>self.indexes.pop(oldest)).memory)
            if self.scans is not None:
                self.scans[oldest] = 0
        if index is None or index.count < count:
            self.scope.runtime.index_bytes -= 0 if index is None else len(index.memory)
            index = Index(self, row, count)
            self.scope.runtime.index_bytes += len(index.memory)
        self.indexes[row] = index
        return index

    cdef Value value(self, Py_ssize_t position, int index) except? 0:
        """It lasts until the scratch space is next used."""
        cdef Job job
        describe_scope(&job, self)
        self.scope.runtime.clear_scratch()
        cdef Value found = value_again(&self.scope.runtime.machine, &job, self.nodes[position], index)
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
        cdef Job job
        cdef Batch* batch
        cdef Node* node
        cdef int at
        if self.filled >= min(count, self.count):
            return 0
        self.describe(&job, count)
        job.evaluate, job.width = fill_batch, self.scope.width
        job.groups[0], job.total = self.nodes + self.filled, job.total - self.filled
        self.scope.crew.begin(&job)
        try:
            while (batch := self.scope.crew.next_batch()) != NULL:
                self.scope.runtime.count_work(batch.work)
                for at in range(batch.survived):
                    if not has_row(node := job.groups[0][batch.hits[at].position]):
                        keep_row(self.scope.runtime.store, node, batch.hits[at].row, job.width)
        finally:
            self.scope.crew.end()
        self.filled += job.total
        return 0
