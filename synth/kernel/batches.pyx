"""Evaluating candidates, a batch at a time. It only reads the banks, so any thread can do it."""

from libc.stdint cimport int16_t, uint16_t

from synth.kernel.machine cimport ABSTRACT, NATIVE, children_of, close, perform, row_of
from synth.kernel.values cimport FAIL, RATINGS, Blob, Target, drop, fold_hash, hash_of, items, length, mix


cdef void evaluate_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil:
    """From `batch.next` on, the last child varying fastest. It may stop before `batch.end`."""
    cdef Operation* operation = job.operation
    cdef Node* children[MAX_ARITY + 1]
    cdef int64_t[MAX_ARITY + 1] position
    cdef int64_t rest = batch.next
    cdef char* top = batch.scratch
    cdef Survivor* survivor
    cdef bint survived
    cdef int slot, arity = operation.arity
    for slot in range(arity - 1, -1, -1):
        position[slot], rest = rest % job.counts[slot], rest // job.counts[slot]
        children[slot] = job.groups[slot][position[slot]]
    batch.counted = batch.survived = batch.work = machine.dropped = 0
    while batch.next < batch.end and top < batch.scratch + BATCH_BYTES and batch.work < WORK_BETWEEN_TICKS:
        if operation.kind != ABSTRACT or not (operation.must_use & ~children[0].once | operation.must_share & ~children[0].twice):
            batch.counted += 1
            survivor = &batch.survivors[batch.survived]
            survivor.children, survivor.counted = <Node**>top, batch.counted
            machine.top, machine.end = top + sizeof(Value) * (arity + job.width), top + job.scratch_bytes
            survived = survives(machine, job, children, <Value*>top + arity, survivor, &batch.work)
            batch.work += <size_t>(machine.top - top) // BYTES_FOR_WORK
            if survived:
                for slot in range(arity):
                    survivor.children[slot] = children[slot]
                top = machine.top
                batch.survived += 1
        batch.next += 1
        for slot in range(arity - 1, -1, -1):
            position[slot] = position[slot] + 1 if position[slot] + 1 < job.counts[slot] else 0
            children[slot] = job.groups[slot][position[slot]]
            if position[slot]:
                break
    batch.work, batch.dropped = batch.work + batch.counted, machine.dropped


cdef inline bint survives(
    Machine* machine, Job* job, Node** children, Value* row, Survivor* survivor, int64_t* work
) noexcept nogil:
    """Fill in a candidate's row, unless it proves useless first."""
    cdef Operation* operation = job.operation
    cdef Value* rows[MAX_ARITY + 1]
    cdef int index, rating, score = 0, useless = 0, failures = 0
    cdef uint64_t hash = 0
    cdef Value found
    cdef bint is_simple = operation.kind == NATIVE and not operation.lazy
    for index in range(operation.arity):
        rows[index] = row_of(children[index])
        is_simple &= children[index].operation.kind != ABSTRACT
    for index in range(job.width):
        if is_simple:
            found = simple_value(machine, operation, rows, index)
        else:
            found = value(machine, job, children, index)
            work[0] += job.fuel - machine.fuel
        if job.most_bytes and found != FAIL and (<Blob*>found).size > job.most_bytes:
            found = drop(machine)
        row[index], hash = found, fold_hash(hash, hash_of(found))
        if found == FAIL:
            failures += 1
        elif job.target_depth >= 0:
            if job.is_judged:
                rating = remembered_rating(machine, job.targets[index], found, job.target_depth, useless < job.slack)
            else:
                rating = (<Target>job.targets[index]).rate(found, False)
            if rating < 0:
                useless, rating = useless + 1, ~rating
                if useless > job.slack:
                    return False
            score += rating
    survivor.hash, survivor.score, survivor.failures = mix(hash), score, failures
    return True


cdef inline Value value(Machine* machine, Job* job, Node** children, int index) noexcept nogil:
    cdef Operation* operation = job.operation
    cdef Value* environment = job.environments + index * job.variables
    cdef Value[MAX_ARITY + 1] arguments
    cdef int slot
    cdef bint failed = False
    machine.example, machine.fuel = job.examples[index], job.fuel
    if operation.kind == ABSTRACT:
        return row_of(children[0])[index]
    for slot in range(operation.arity):
        if children[slot].operation.kind == ABSTRACT:
            arguments[slot] = close(machine, children[slot], environment)
        else:
            arguments[slot] = row_of(children[slot])[index]
        failed |= arguments[slot] == FAIL
    if operation.kind == NATIVE and not failed:
        return operation.function(machine, arguments, operation.option)
    return perform(machine, operation, arguments, environment)


cdef inline Value simple_value(Machine* machine, Operation* operation, Value** rows, int index) noexcept nogil:
    """Most candidates are a compiled primitive on banked values, which needs no closure and no fuel."""
    cdef Value[MAX_ARITY + 1] arguments
    cdef int slot
    for slot in range(operation.arity):
        arguments[slot] = rows[slot][index]
        if arguments[slot] == FAIL:
            return FAIL
    return operation.function(machine, arguments, operation.option)


cdef inline int remembered_rating(Machine* machine, void* target, Value value, int depth, bint graded) noexcept nogil:
    """A remembered rating is one word: the high bits of its key, over the 16 of the rating."""
    cdef uint64_t key = mix(fold_hash(0, hash_of(value)) + <uint64_t>target + 2 * depth + graded)
    cdef uint64_t* known = &machine.ratings[key & (RATINGS - 1)]
    cdef int rating
    if (known[0] ^ key) >> 16:
        rating = rating_of_items(machine, target, value, depth) if depth else (<Target>target).rate(value, graded)
        known[0] = key >> 16 << 16 | <uint16_t>rating
    return <int16_t>known[0]


cdef int rating_of_items(Machine* machine, void* target, Value value, int depth) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(length(value)):
        if remembered_rating(machine, target, items(value)[i], depth - 1, False) < 0:
            return ~0
    return 0
