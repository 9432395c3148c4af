"""Meeting in the middle: the compiled twins of `meet` and `partners` in search/plain.py."""

from synth.kernel.machine cimport perform, row_of
from synth.kernel.store cimport prefetch
from synth.kernel.values cimport FAIL, fold_hash, hash_of, mix

from synth.kernel import steps

cdef enum:
    BATCH = 16  # hashes whose slots are fetched together
    BETWEEN_TICKS = 1 << 14
    MOST_ALIKE = 4

assert steps.MOST_ALIKE == MOST_ALIKE


cdef inline Value needed(Runtime runtime, Inverse* inverse, Node* known, int row) noexcept:
    cdef Value[2] arguments
    arguments[not inverse.wanted_first], arguments[inverse.wanted_first] = inverse.wanted[row], row_of(known)[row]
    return hash_of(perform(&runtime.machine, inverse.operation, arguments, NULL))


cdef int pause(Runtime runtime) except -1:
    if runtime.machine.aborted:
        raise runtime.error
    runtime.tick(0)
    return 0


cdef list meetings(Runtime runtime, Inverse* inverse, Node** known, Py_ssize_t count, Seen seen):
    cdef uint64_t[BATCH] hashes
    cdef Py_ssize_t[BATCH] positions
    cdef Py_ssize_t position
    cdef uint64_t hash, value = FAIL
    cdef int row, waiting = 0
    cdef list met = []
    for position in range(count):
        if position + BATCH < count:
            prefetch(known[position + BATCH])
        runtime.clear_scratch()
        hash = 0
        for row in range(inverse.width):
            if (value := needed(runtime, inverse, known[position], row)) == FAIL:
                break
            hash = fold_hash(hash, value)
        if value != FAIL:
            hashes[waiting], positions[waiting] = mix(hash), position
            seen.expect(hashes[waiting])
            waiting += 1
        if waiting == BATCH or position + 1 == count:
            for row in range(waiting):
                if seen.has(hashes[row]):
                    met.append(positions[row])
            waiting = 0
        if (position + 1) % BETWEEN_TICKS == 0 or runtime.machine.aborted:
            pause(runtime)
    return met


cdef list partners(Runtime runtime, Inverse* inverse, Node** known, Py_ssize_t count, Node** others, int other_count, list given):
    cdef int width = len(given), size = 1 << (4 * other_count).bit_length() - 1 if other_count else 1
    cdef bytearray index_memory = bytearray(8 * size), row_memory = bytearray(12 * width)
    cdef uint64_t* slots = <uint64_t*><char*>index_memory  # the high half of a hash, over a position from 1
    cdef uint64_t* wanted = <uint64_t*><char*>row_memory
    cdef int* rows = <int*>(wanted + width)
    cdef uint64_t key, slot
    cdef Py_ssize_t position, other
    cdef int i, alike, passed, known_to, record = 0
    cdef list found = []
    for i in range(width):
        rows[i] = given[i]
    for other in range(other_count):
        if other + BATCH < other_count:
            prefetch(&row_of(others[other + BATCH])[rows[0]])
        key, alike = mix(hash_of(row_of(others[other])[rows[0]])), 0
        slot = key & (size - 1)
        while slots[slot] and alike < MOST_ALIKE:
            alike += slots[slot] >> 32 == key >> 32
            slot = (slot + 1) & (size - 1)
        if alike < MOST_ALIKE:
            slots[slot] = key >> 32 << 32 | (other + 1)
    for position in range(count):
        runtime.clear_scratch()
        wanted[0], known_to = needed(runtime, inverse, known[position], rows[0]), 1
        key = mix(wanted[0])
        slot = key & (size - 1)
        while wanted[0] != FAIL and slots[slot]:
            if slots[slot] >> 32 == key >> 32:
                other, passed = (slots[slot] & 0xFFFFFFFFULL) - 1, 0
                for i in range(width):
                    if i == known_to:
                        wanted[i], known_to = needed(runtime, inverse, known[position], rows[i]), i + 1
                    passed += wanted[i] != FAIL and wanted[i] == hash_of(row_of(others[other])[rows[i]])
                    if not passed or passed + width - i - 1 <= record:
                        break
                if passed > record:
                    record = passed
                    found.append((position, other))
            slot = (slot + 1) & (size - 1)
        if (position + 1) % BETWEEN_TICKS == 0 or runtime.machine.aborted:
            pause(runtime)
    return found
