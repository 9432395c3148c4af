"""The compiled twin of the Sieve in search/plain_judging.py.

Many sieves wait on one bank, and each sees an entry once. When several have asked a group about one row, the
group is indexed by its values there, and later sieves look up the few entries that could pass.
"""

cimport cython
from libc.string cimport memset

from synth.kernel.batches cimport LARGEST_BATCH, Batch, Hit, value_again
from synth.kernel.groups cimport Index, expect
from synth.kernel.machine cimport WORK_BETWEEN_TICKS, has_row, perform, row_of
from synth.kernel.values cimport FAIL, Blob, find_text, fold_hash, hash_of, items, length, mix, text_at

from synth.kernel import steps

cdef enum:
    ALL, SOME, SOME_AND_NO_FAILURE, FIRST

cdef enum:
    SCANS_BEFORE_AN_INDEX = 2
    LEAST_INDEXED = 64  # entries
    MOST_INDEXED = 1 << 17
    SCANS_BEFORE_ROWS = 12  # small values that are read again and again are better kept

assert [*steps.Need] == [ALL, SOME, SOME_AND_NO_FAILURE, FIRST]


cdef inline uint64_t keyed(int row, Value value) noexcept nogil:
    return mix(fold_hash(0, hash_of(value)) + row)


cdef inline int remember(Seen seen, uint64_t hash) except -1:
    if seen.is_full():
        seen.double()
    return seen.add(hash)


cdef bint is_stretch_of(Value whole, Value part, bint at_start) noexcept nogil:
    cdef Py_ssize_t at, i
    for at in range(1 if at_start else length(whole) - length(part) + 1):
        for i in range(length(part)):
            if hash_of(items(whole)[at + i]) != hash_of(items(part)[i]):
                break
        else:
            return True
    return False


cdef void sift_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil:
    batch.survived = batch.work = 0
    while batch.next < batch.end and batch.survived < LARGEST_BATCH and batch.work < WORK_BETWEEN_TICKS:
        expect(job.groups[0], batch.next, job.total, (<Sieve>job.scan).tests.row)
        machine.top, machine.end, machine.fuel = batch.scratch, batch.scratch + job.scratch_bytes, job.fuel
        if (<Sieve>job.scan).may_pass(machine, job, job.groups[0][batch.next]):
            batch.hits[batch.survived].position = batch.next
            batch.survived += 1
        batch.next, batch.work = batch.next + 1, batch.work + 1 + job.fuel - machine.fuel


@cython.final
cdef class Sieve:
    def __init__(self, Runtime runtime, type, tests, int need):
        self.runtime, self.need, self.allowed, self.seen, self.records = runtime, need, Seen(), Seen(), {}
        self.memory, self.mask = bytearray(len(tests) * sizeof(RowTest)), bytearray(max(tests) // 8 + 1)
        self.tests, self.type, self.first_test = <RowTest*><char*>self.memory, type, next(iter(tests.values()))
        for row, given in tests.items():
            self.tests[self.count].row = row
            self.describe(&self.tests[self.count], given, type)
            self.count += 1

    cdef int describe(self, RowTest* test, object given, object type) except -1:
        cdef Runtime runtime = self.runtime
        cdef int item_bytes = runtime.codec(type).item_bytes
        if isinstance(given, steps.Sized):
            test.kind, test.least, test.most = SIZED, given.least * item_bytes, given.most * item_bytes
        elif isinstance(given, steps.Within):
            test.kind = WITHIN_LIST if item_bytes == sizeof(Value) else WITHIN_TEXT
            test.whole, test.at_start = runtime.pack(given.whole, type), given.at_start
            test.least, test.most = given.least * item_bytes, len(given.whole) * item_bytes
        elif isinstance(given, steps.Absorbed):
            test.kind, test.whole = ABSORBED, runtime.pack(given.whole, type)
            if self.absorber == NULL:
                self.absorber = runtime.prepare(given.step)
        elif len(given.values) == 1:
            test.kind, test.whole = EQUAL, hash_of(runtime.pack(next(iter(given.values)), type))
        else:
            test.kind = AMONG
            for value in given.values:
                remember(self.allowed, keyed(test.row, runtime.pack(value, type)))
        return 0

    cdef bint wants_only(self, list hashes) except -1:
        for i in range(self.count):
            if self.tests[i].kind != EQUAL or self.tests[i].whole != hashes[self.tests[i].row]:
                return False
        return True

    cdef int sift(self, Group group, Py_ssize_t count, Py_ssize_t most, list found) except -1:
        """Add to `found`, from so many of the group's first entries, until it has `most`."""
        cdef Job job
        cdef Batch* batch
        cdef int at
        if not group.count:
            return 0
        group.describe(&job, count)
        group.scans = group.scans or {}
        scans = group.scans[self.tests.row] = group.scans.get(self.tests.row, 0) + (not self.wants_outputs)
        if scans > SCANS_BEFORE_AN_INDEX and (positions := self.looked_up(group, count)) is not None:
            for position in positions:
                self.runtime.count_work(1)
                self.runtime.clear_scratch()
                if len(found) < most and self.may_pass(&self.runtime.machine, &job, group.nodes[position]):
                    self.take(group, position, found)
            return self.runtime.count_work(0)
        if scans > SCANS_BEFORE_ROWS and not (group.most_bytes or self.wants_outputs):
            group.fill(count)
        job.evaluate, job.scan = sift_batch, <void*>self
        group.scope.crew.begin(&job)
        try:
            while len(found) < most and (batch := group.scope.crew.next_batch()) != NULL:
                self.runtime.count_work(batch.work)
                for at in range(batch.survived):
                    if len(found) < most:
                        self.take(group, batch.hits[at].position, found)
        finally:
            group.scope.crew.end()
        return self.runtime.count_work(0)

    cdef inline int take(self, Group group, Py_ssize_t position, list found) except -1:
        if (mask := self.passes(group.row(position))) is not None:
            found.append((group, position, mask))
        return 0

    cdef list looked_up(self, Group group, Py_ssize_t count):
        """The positions of the entries that pass the first test, or None if an index cannot tell."""
        cdef Py_ssize_t position
        cdef list positions = []
        test = self.first_test
        is_listed = self.tests.kind == EQUAL or self.tests.kind == AMONG or self.tests.at_start
        if not (is_listed and self.need in (ALL, FIRST) and LEAST_INDEXED <= count <= MOST_INDEXED):
            return None
        if self.keys is None:
            values = [test.whole[:n] for n in range(test.least, len(test.whole) + 1)] if self.tests.at_start else test.values
            self.keys = []
            for value in values:
                self.runtime.clear_scratch()
                self.keys.append(hash_of(self.runtime.codec(self.type).pack(&self.runtime.machine, value)))
        cdef Index index = group.index(self.tests.row, count)
        for key in self.keys:
            position = index.first(key)
            while 0 < position <= count:
                positions.append(position - 1)
                position = index.after(position)
        return positions if len(self.keys) == 1 else sorted(positions)

    cdef inline bint may_pass(self, Machine* machine, Job* job, Node* node) noexcept nogil:
        """It changes nothing, so any thread can ask. Few entries get past it, and only those need rows."""
        cdef bint needs_each = self.need == ALL or self.need == FIRST
        cdef RowTest* test
        cdef Value value
        cdef int i
        if not has_row(node) and (self.wants_outputs or not needs_each):
            return not self.wants_outputs  # one that is right on any example has its row
        for i in range(1 if self.need == FIRST else self.count):
            test = &self.tests[i]
            value = row_of(node)[test.row] if has_row(node) else value_again(machine, job, node, test.row)
            if self.holds(machine, test, value) != needs_each:
                return not needs_each
        return needs_each

    cdef inline bint holds(self, Machine* machine, RowTest* test, Value value) noexcept nogil:
        cdef Value[2] pair
        if value == FAIL:
            return False
        if test.kind == EQUAL:
            return hash_of(value) == test.whole
        if test.kind == AMONG:
            return self.allowed.has(keyed(test.row, value))
        if test.kind == ABSORBED:
            pair[0], pair[1] = value, test.whole
            return hash_of(perform(machine, self.absorber, pair, NULL)) == hash_of(test.whole)
        if not test.least <= (<Blob*>value).size <= test.most:
            return False
        if test.kind == WITHIN_TEXT:
            return text_at(test.whole, value, 0) if test.at_start else find_text(test.whole, value, 0) >= 0
        return test.kind == SIZED or is_stretch_of(test.whole, value, test.at_start)

    cdef object passes(self, Value* row):
        """Of an entry that `may_pass`."""
        cdef unsigned char* mask = <unsigned char*><char*>self.mask
        cdef uint64_t hash = 0
        cdef RowTest* test = self.tests
        cdef int i, passed = 0, to_beat = 0
        self.runtime.clear_scratch()
        if self.need == FIRST:
            to_beat = self.records.get(hash_of(row[test.row]), 0)
        memset(mask, 0, len(self.mask))
        for i in range(self.count):
            test = &self.tests[i]
            if self.holds(&self.runtime.machine, test, row[test.row]):
                mask[test.row >> 3] |= 1 << (test.row & 7)
                hash, passed = hash + keyed(test.row, row[test.row]), passed + 1
            elif self.need == ALL or (self.need == SOME_AND_NO_FAILURE and row[test.row] == FAIL):
                return None
            elif passed + self.count - i - 1 <= to_beat:
                return None
        if passed <= to_beat:
            return None
        if self.need == FIRST:
            self.records[hash_of(row[self.tests.row])] = passed
        elif not remember(self.seen, hash):
            return None
        return int.from_bytes(self.mask, "little")
