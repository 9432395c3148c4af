"""Evaluating candidates, a batch at a time. It only reads the banks, so any thread can do it."""

from synth.kernel.ledger cimport SURVIVED, USELESS, fates_of
from synth.kernel.machine cimport (
    ABSTRACT, NATIVE, WORK_BETWEEN_TICKS, children_of, close, has_row, note_of, perform, remembered_rating, row_of,
)
from synth.kernel.values cimport FAIL, Blob, Target, drop, fold_hash, hash_of, mix


cdef void evaluate_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil:
    """The last child varies fastest."""
    cdef Operation* operation = job.operation
    cdef Node* children[MAX_ARITY + 1]
    cdef int64_t[MAX_ARITY + 1] position
    cdef int64_t rest = batch.next
    cdef char* top = batch.scratch
    cdef Survivor* survivor
    cdef Fate* before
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
            before = NULL if job.earlier == NULL else earlier_fate(job, position)
            survivor.origin = 0 if before == NULL else before.entry
            survivor.fate = NULL if job.fates == NULL else job.fates + batch.next
            survived = survives(machine, job, children, <Value*>top + arity, survivor, before, &batch.work)
            if survivor.fate != NULL and not machine.dropped:  # the next pass has to see a drop for itself
                survivor.fate.verdict = SURVIVED + survivor.failures if survived else USELESS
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


cdef inline Fate* earlier_fate(Job* job, int64_t* position) noexcept nogil:
    """NULL if the earlier pass lacked one of its children."""
    cdef int64_t at = 0
    cdef int slot
    for slot in range(job.operation.arity):
        if not 0 < job.origins[slot][position[slot]] <= job.earlier.counts[slot]:
            return NULL
        at = at * job.earlier.counts[slot] + job.origins[slot][position[slot]] - 1
    return fates_of(job.earlier) + at


cdef inline bint survives(
    Machine* machine, Job* job, Node** children, Value* row, Survivor* survivor, Fate* before, int64_t* work
) noexcept nogil:
    """Fill in the values that are not known from before, unless the candidate proves useless first."""
    cdef Operation* operation = job.operation
    cdef Value* rows[MAX_ARITY + 1]
    cdef int index, rating, known = 0, score = 0, useless = 0, failures = 0
    cdef uint64_t hash = 0
    cdef Value found
    cdef bint is_simple = operation.kind == NATIVE and not operation.lazy
    if operation.kind == ABSTRACT:
        survivor.hash, survivor.score, survivor.failures = hash_of_row(children[0], job.width), 0, 0
        return True
    if before != NULL and job.known_rows and before.verdict:
        if before.verdict == USELESS:
            return False
        known, hash, score, failures = job.known_rows, before.hash, before.score, before.verdict - SURVIVED
    for index in range(operation.arity):
        rows[index] = row_of(children[index])
        is_simple &= children[index].operation.kind != ABSTRACT
    for index in range(known, job.width):
        if is_simple:
            found = simple_value(machine, operation, rows, index)
        else:
            found = value(machine, job, operation, children, index)
            work[0] += job.fuel - machine.fuel
            if machine.useless:
                return False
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
    survivor.hash, survivor.score, survivor.failures, survivor.has_row = mix(hash), score, failures, not known
    if survivor.fate != NULL:
        survivor.fate.hash, survivor.fate.score = hash, score
    return True


cdef inline Value value(Machine* machine, Job* job, Operation* operation, Node** children, int index) noexcept nogil:
    cdef Value* environment = job.environments + index * job.variables
    cdef Value[MAX_ARITY + 1] arguments
    cdef Operation* child
    cdef int slot
    cdef bint failed = False, prunes = job.target_depth >= 0 and job.slack == 0
    machine.example, machine.fuel, machine.useless = job.examples[index], job.fuel, False
    if prunes:
        machine.target = job.targets[index]
    for slot in range(operation.arity):
        child = children[slot].operation
        if child.kind == ABSTRACT:
            arguments[slot] = close(machine, children[slot], environment, child.target_depth if prunes else -1)
        else:
            arguments[slot] = row_of(children[slot])[index]
        failed |= arguments[slot] == FAIL
    if operation.kind == NATIVE and not failed:
        return operation.function(machine, arguments, operation.option)
    return perform(machine, operation, arguments, environment)


cdef Value value_again(Machine* machine, Job* job, Node* node, int index) noexcept nogil:
    if node.operation.kind == ABSTRACT:  # its values are its body's
        node = children_of(node)[0]
    cdef Value found = value(machine, job, node.operation, children_of(node), index)
    return FAIL if job.most_bytes and found != FAIL and (<Blob*>found).size > job.most_bytes else found


cdef uint64_t hash_of_row(Node* node, int width) noexcept nogil:
    cdef uint64_t hash = 0
    cdef int index
    if not has_row(node):
        return note_of(node)
    for index in range(width):
        hash = fold_hash(hash, hash_of(row_of(node)[index]))
    return mix(hash)


cdef inline Value simple_value(Machine* machine, Operation* operation, Value** rows, int index) noexcept nogil:
    """Most candidates are a compiled primitive on banked values, which needs no closure and no fuel."""
    cdef Value[MAX_ARITY + 1] arguments
    cdef int slot
    for slot in range(operation.arity):
        arguments[slot] = rows[slot][index]
        if arguments[slot] == FAIL:
            return FAIL
    return operation.function(machine, arguments, operation.option)
