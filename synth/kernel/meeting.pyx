"""Meeting in the middle: the compiled twins of `meet` and `partners` in search/plain.py."""

from libc.stdint cimport uint32_t, uint64_t

from synth.kernel.batches cimport LARGEST_BATCH, Batch, Hit, Job
from synth.kernel.crew cimport Crew
from synth.kernel.groups cimport Index, expect
from synth.kernel.machine cimport Node, perform, row_of
from synth.kernel.values cimport FAIL, Machine, fold_hash, hash_of, mix

from synth.kernel import steps

cdef enum:
    TOGETHER = 16  # hashes whose slots are fetched together
    MOST_ALIKE = 4

assert steps.MOST_ALIKE == MOST_ALIKE

cdef struct Meeting:
    Inverse inverse
    void* table  # a bank's Seen, or an Index of the others
    Node** others
    int* rows
    int row_count


cdef list meetings(Inverse inverse, Group known, Py_ssize_t look_at, Seen seen):
    cdef Meeting meeting = Meeting(inverse, <void*>seen, NULL, NULL, 0)
    return [position for position, _, _ in hits(&meeting, known, look_at)]


cdef list partners(Inverse inverse, Group known, Py_ssize_t look_at, Group others, list rows):
    cdef bytearray memory = bytearray(len(rows) * sizeof(int))
    if not others.count:
        return []
    others.fill(others.count)
    cdef Index index = others.index(rows[0], others.count)
    cdef Meeting meeting = Meeting(inverse, <void*>index, others.nodes, <int*><char*>memory, len(rows))
    for i, row in enumerate(rows):
        meeting.rows[i] = row
    found, record = [], 0
    for position, partner, passed in hits(&meeting, known, look_at):
        if passed > record:
            found.append((position, partner))
            record = passed
    return found


cdef list hits(Meeting* meeting, Group known, Py_ssize_t look_at):
    cdef Job job
    cdef Batch* batch
    cdef int at
    cdef list found = []
    if not known.count:
        return found
    cdef Crew crew = known.scope.crew
    known.fill(look_at)
    known.describe(&job, look_at)
    job.evaluate, job.scan = meet_batch if meeting.rows == NULL else partner_batch, meeting
    crew.begin(&job)
    try:
        while (batch := crew.next_batch()) != NULL:
            crew.runtime.count_work(batch.work)
            for at in range(batch.survived):
                found.append((batch.hits[at].position, batch.hits[at].partner, batch.hits[at].passed))
    finally:
        crew.end()
    return found


cdef inline uint64_t needed(Machine* machine, Inverse* inverse, Node* known, int row) noexcept nogil:
    """The hash of the other argument."""
    cdef Value[2] arguments
    arguments[not inverse.wanted_first], arguments[inverse.wanted_first] = inverse.wanted[row], row_of(known)[row]
    return hash_of(perform(machine, inverse.operation, arguments, NULL))


cdef void meet_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil:
    cdef Meeting* meeting = <Meeting*>job.scan
    cdef uint64_t[TOGETHER] hashes
    cdef uint64_t hash, value
    cdef int at, row, count
    batch.survived = batch.work = 0
    while batch.next < batch.end and batch.survived + TOGETHER <= LARGEST_BATCH:
        count = min(<Py_ssize_t>TOGETHER, batch.end - batch.next)
        for at in range(count):
            expect(job.groups[0], batch.next + at, job.total, 0)
            machine.top, machine.end = batch.scratch, batch.scratch + job.scratch_bytes
            hash = hashes[at] = 0
            for row in range(meeting.inverse.width):
                if (value := needed(machine, &meeting.inverse, job.groups[0][batch.next + at], row)) == FAIL:
                    break
                hash = fold_hash(hash, value)
            else:
                hashes[at] = mix(hash) | 1
                (<Seen>meeting.table).expect(hashes[at])
        for at in range(count):
            if hashes[at] and (<Seen>meeting.table).has(hashes[at]):
                batch.hits[batch.survived] = Hit(batch.next + at, 0, 0, NULL)
                batch.survived += 1
        batch.next, batch.work = batch.next + count, batch.work + count


cdef void partner_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil:
    """It knows only its own best pair, so it may give some that an earlier batch has beaten."""
    cdef Meeting* meeting = <Meeting*>job.scan
    cdef uint64_t* wanted = <uint64_t*>batch.scratch
    cdef Node* known
    cdef uint32_t other
    cdef int i, _, passed, known_to, record = 0, width = meeting.row_count
    batch.survived = batch.work = 0
    while batch.next < batch.end and batch.survived + MOST_ALIKE <= LARGEST_BATCH:
        expect(job.groups[0], batch.next, job.total, meeting.rows[0])
        machine.top, machine.end = <char*>(wanted + width), batch.scratch + job.scratch_bytes
        known = job.groups[0][batch.next]
        wanted[0], known_to = needed(machine, &meeting.inverse, known, meeting.rows[0]), 1
        other = 0 if wanted[0] == FAIL else (<Index>meeting.table).first(wanted[0])
        for _ in range(MOST_ALIKE):
            if not other:
                break
            passed = 0
            for i in range(width):
                if i == known_to:
                    wanted[i], known_to = needed(machine, &meeting.inverse, known, meeting.rows[i]), i + 1
                passed += wanted[i] != FAIL and wanted[i] == hash_of(row_of(meeting.others[other - 1])[meeting.rows[i]])
                if not passed or passed + width - i - 1 <= record:
                    break
            if passed > record:
                batch.hits[batch.survived], record = Hit(batch.next, other - 1, passed, NULL), passed
                batch.survived += 1
            other = (<Index>meeting.table).after(other)
        batch.next, batch.work = batch.next + 1, batch.work + 1
