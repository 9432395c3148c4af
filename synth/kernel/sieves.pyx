"""The compiled twin of the Sieve in search/plain_judging.py."""

cimport cython
from libc.string cimport memset

from synth.kernel.machine cimport perform
from synth.kernel.values cimport FAIL, Blob, find_text, fold_hash, hash_of, items, length, mix, text_at

from synth.kernel import steps

cdef enum:
    ALL, SOME, SOME_AND_NO_FAILURE, FIRST

assert [*steps.Need] == [ALL, SOME, SOME_AND_NO_FAILURE, FIRST]


cdef inline uint64_t keyed(int row, Value value) noexcept:
    return mix(fold_hash(0, hash_of(value)) + row)


cdef inline int remember(Seen seen, uint64_t hash) except -1:
    if seen.is_full():
        seen.double()
    return seen.add(hash)


cdef bint is_stretch_of(Value whole, Value part, bint at_start) noexcept:
    cdef Py_ssize_t at, i
    for at in range(1 if at_start else length(whole) - length(part) + 1):
        for i in range(length(part)):
            if hash_of(items(whole)[at + i]) != hash_of(items(part)[i]):
                break
        else:
            return True
    return False


@cython.final
cdef class Sieve:
    def __init__(self, Runtime runtime, type, tests, int need):
        self.runtime, self.need, self.allowed, self.seen, self.records = runtime, need, Seen(), Seen(), {}
        self.memory, self.mask = bytearray(len(tests) * sizeof(RowTest)), bytearray(max(tests) // 8 + 1)
        self.tests = <RowTest*><char*>self.memory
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

    cdef inline bint needs_the_first(self) noexcept:
        return self.need == ALL or self.need == FIRST

    cdef inline bint holds(self, RowTest* test, Value value) noexcept:
        cdef Value[2] pair
        if value == FAIL:
            return False
        if test.kind == EQUAL:
            return hash_of(value) == test.whole
        if test.kind == AMONG:
            return self.allowed.has(keyed(test.row, value))
        if test.kind == ABSORBED:
            pair[0], pair[1] = value, test.whole
            return hash_of(perform(&self.runtime.machine, self.absorber, pair, NULL)) == hash_of(test.whole)
        if not test.least <= (<Blob*>value).size <= test.most:
            return False
        if test.kind == WITHIN_TEXT:
            return text_at(test.whole, value, 0) if test.at_start else find_text(test.whole, value, 0) >= 0
        return test.kind == SIZED or is_stretch_of(test.whole, value, test.at_start)

    cdef object passes(self, Value* row):
        cdef unsigned char* mask = <unsigned char*><char*>self.mask
        cdef uint64_t hash = 0
        cdef RowTest* test = self.tests
        cdef int i, passed = 0, to_beat = 0
        self.runtime.clear_scratch()
        if self.needs_the_first():
            if not self.holds(test, row[test.row]):
                return None
            if self.need == FIRST:
                to_beat = self.records.get(hash_of(row[test.row]), 0)
        memset(mask, 0, len(self.mask))
        for i in range(self.count):
            test = &self.tests[i]
            if self.holds(test, row[test.row]):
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
