"""The compiled twin of the Sieve in search/plain_judging.py."""

cimport cython

from synth.kernel.machine cimport Runtime
from synth.kernel.values cimport FAIL, Blob, find_text, fold_hash, hash_of, items, length, mix

from synth.kernel import steps

cdef enum:
    ALL, SOME, SOME_AND_NO_FAILURE

assert [*steps.Need, steps.MAX_SIFTED_ROWS] == [ALL, SOME, SOME_AND_NO_FAILURE, MOST_ROWS]


cdef inline uint64_t keyed(int row, Value value) noexcept:
    return mix(fold_hash(0, hash_of(value)) + row)


cdef inline int remember(Seen seen, uint64_t hash) except -1:
    if seen.is_full():
        seen.double()
    return seen.add(hash)


cdef bint is_stretch_of(Value whole, Value part) noexcept:
    cdef Py_ssize_t at, i
    for at in range(length(whole) - length(part) + 1):
        for i in range(length(part)):
            if hash_of(items(whole)[at + i]) != hash_of(items(part)[i]):
                break
        else:
            return True
    return False


@cython.final
cdef class Sieve:
    def __init__(self, Runtime runtime, type, tests, int need):
        cdef RowTest* test
        cdef int item_bytes = runtime.codec(type).item_bytes
        assert len(tests) <= MOST_ROWS
        self.need, self.allowed, self.seen = need, Seen(), Seen()
        for row, given in enumerate(tests):
            if given is None:
                continue
            test, self.count = &self.tests[self.count], self.count + 1
            test.row = row
            if isinstance(given, steps.Among):
                test.kind = AMONG
                for value in given.values:
                    remember(self.allowed, keyed(row, runtime.pack(value, type)))
            elif isinstance(given, steps.Within):
                test.kind = WITHIN_LIST if item_bytes == sizeof(Value) else WITHIN_TEXT
                test.whole = runtime.pack(given.whole, type)
            else:
                test.kind = SIZED
                test.least_bytes, test.most_bytes = given.least * item_bytes, given.most * item_bytes

    cdef uint64_t passes(self, Value* row) except? 0:
        cdef uint64_t mask = 0, hash = 0
        cdef RowTest* test
        cdef Value value
        cdef bint passed
        cdef int i
        for i in range(self.count):
            test = &self.tests[i]
            value = row[test.row]
            if value == FAIL:
                passed = False
            elif test.kind == AMONG:
                passed = self.allowed.has(keyed(test.row, value))
            elif test.kind == WITHIN_TEXT:
                passed = find_text(test.whole, value, 0) >= 0
            elif test.kind == WITHIN_LIST:
                passed = is_stretch_of(test.whole, value)
            else:
                passed = test.least_bytes <= (<Blob*>value).size <= test.most_bytes
            if passed:
                mask, hash = mask | 1ULL << test.row, hash + keyed(test.row, value)
            elif self.need == ALL or (self.need == SOME_AND_NO_FAILURE and value == FAIL):
                return 0
        return mask if mask and remember(self.seen, hash) else 0
