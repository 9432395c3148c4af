"""The bank loop: the compiled twin of search/plain.py, which says what each method does."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from synth.kernel.batches cimport Batch, Job, Survivor, evaluate_batch
from synth.kernel.crew cimport Crew
from synth.kernel.groups cimport LOOK_AHEAD, Group, Scope, expect, keep_row
from synth.kernel.ledger cimport Ledger, Page, fates_of
from synth.kernel.machine cimport (
    ABSTRACT, FUEL, SCRATCH_BYTES, VARIABLE, Node, Operation, children_of, evaluate, has_row, note_of, row_of,
)
from synth.kernel.meeting cimport Inverse, meetings, partners
from synth.kernel.runtime cimport Runtime
from synth.kernel.sieves cimport Sieve
from synth.kernel.store cimport Seen
from synth.kernel.values cimport (
    EXACT, FAIL, Machine, Target, Value, fold_hash, hash_of, items, length,
)

from heapq import heappush, heapreplace

from synth.base.task import FAILED
from synth.kernel.crew import CAN_HELP
from synth.kernel.steps import LimitReached
from synth.kernel.values import Codecs

cdef enum:
    SCRATCH_FOR_A_PART = 32  # of the examples
    FUEL_FOR_A_PART = 4
    CANDIDATES_BEFORE_HELP = 20_000
    MOST_HELPERS = 3  # the loop banks what they find alone, and more would only wait for it

cdef int64_t ENDLESS = 1LL << 62


cdef void** pointers_to(tuple targets, Runtime runtime) except NULL:
    """For threads that may not touch a tuple."""
    cdef void** pointers = <void**>runtime.store.allocate(sizeof(void*) * len(targets))
    for i in range(len(targets)):
        pointers[i] = <void*>targets[i]
    return pointers


cdef int64_t size_of(Operation* operation, Node** children) noexcept:
    cdef int64_t size = 1
    cdef int i
    for i in range(operation.arity):
        size += size_of(children[i].operation, children_of(children[i]))
    return size


cdef class EqualTarget(Target):
    cdef uint64_t hash

    cdef int rate(self, Value value, bint graded) noexcept nogil:
        return EXACT if hash_of(value) == self.hash else 0


cdef class ListTarget(Target):
    cdef tuple elements
    cdef void** pointers
    cdef Py_ssize_t count

    def __init__(self, elements, Runtime runtime):
        self.elements, self.count = tuple(elements), len(elements)
        self.pointers = pointers_to(self.elements, runtime)

    cdef int rate(self, Value value, bint graded) noexcept nogil:
        cdef Py_ssize_t i, count = self.count, total = 0
        if length(value) != count:
            return 0
        for i in range(count):
            total += max(0, (<Target>self.pointers[i]).rate(items(value)[i], False))
        return EXACT if total == count * EXACT else total // (2 * count)


@cython.final
cdef class Bank:
    cdef Scope scope
    cdef object type
    cdef Seen seen  # None if nothing is merged
    cdef Group open
    cdef bint keep_failures, reports, defers_rows
    cdef int target_depth, slack
    cdef int64_t entries, failures_until
    cdef uint32_t most_bytes  # of a list or text; 0 for any other type


@cython.final
cdef class Prepared:
    cdef Operation* operation


@cython.final
cdef class CompiledEngine:
    cdef Runtime runtime
    cdef Machine* machine
    cdef tuple targets
    cdef void** target_pointers
    cdef list output_hashes
    cdef Value* spare_row
    cdef bint is_judged
    cdef Crew crew
    cdef Ledger ledger
    cdef int helpers  # that have yet to be hired
    cdef object report
    cdef int64_t fuel
    cdef public int64_t candidates, entries, limit, bar, largest
    cdef readonly bint dropped

    def __init__(self, inputs, outputs, output_type, semantics, tick, report, sizes):
        """`sizes` says how many parts each example has."""
        cdef size_t scratch_bytes = max(SCRATCH_BYTES, SCRATCH_FOR_A_PART * sum(sizes))
        self.fuel = max(FUEL, FUEL_FOR_A_PART * max(sizes, default=0))
        self.runtime = Runtime(inputs, Codecs(semantics), tick, scratch_bytes)
        self.machine = &self.runtime.machine
        self.targets = tuple([self.target(output, semantics[output_type]) for output in outputs])
        self.target_pointers = pointers_to(self.targets, self.runtime)
        self.output_hashes = [] if semantics[output_type].is_judged else [(<EqualTarget>t).hash for t in self.targets]
        self.spare_row = <Value*>self.runtime.store.allocate(sizeof(Value) * len(outputs))
        self.is_judged = semantics[output_type].is_judged
        self.report, self.limit, self.largest = report, ENDLESS, ENDLESS
        self.helpers = min(semantics.cores - 1, MOST_HELPERS) if CAN_HELP and self.fuel == FUEL and scratch_bytes == SCRATCH_BYTES else 0
        self.crew = Crew(self.runtime)

    cdef Target target(self, output, kind):
        cdef EqualTarget equal = EqualTarget()
        if kind.is_judged and kind.element is None:
            return kind.compiled_target(output)
        if kind.is_judged:
            return ListTarget([self.target(item, kind.element) for item in output], self.runtime)
        equal.hash = hash_of(self.runtime.pack(output, kind.type))
        return equal

    @property
    def bytes_banked(self):
        kept = 0 if self.ledger is None or self.ledger.store is None else self.ledger.store.used
        return self.runtime.store.used + self.runtime.index_bytes + self.entries * sizeof(Node*) + kept

    def keep_a_ledger(self, earlier):
        self.ledger = Ledger(earlier, len(self.targets), self.runtime.tick)
        return self.ledger

    def close(self):
        self.runtime.alive.clear()  # callbacks point back at the runtime
        self.runtime.error = None
        self.crew.close()

    def prepare(self, step):
        cdef Prepared prepared = Prepared()
        self.machine.dropped = False
        prepared.operation = self.runtime.prepare(step)
        self.dropped |= self.machine.dropped
        if self.ledger is not None:
            prepared.operation.number = self.ledger.number((type(step), step))
        return prepared

    def scope(self, types, environments, examples):
        cdef Scope scope = Scope()
        scope.runtime, scope.fuel, scope.width, scope.variables = self.runtime, self.fuel, len(environments), len(types)
        scope.crew = self.crew
        scope.examples = <int*>self.runtime.store.allocate(8 * scope.width)
        scope.environments = <Value*>self.runtime.store.allocate(sizeof(Value) * scope.width * scope.variables)
        self.machine.dropped = False
        for row, environment in enumerate(environments):
            scope.examples[row] = examples[row]
            for level, type in enumerate(types):
                scope.environments[row * scope.variables + level] = self.runtime.pack(environment[level], type)
        self.dropped |= self.machine.dropped
        return scope

    def bank(self, Scope scope, admission):
        cdef Bank bank = Bank()
        bank.scope, bank.type, bank.defers_rows = scope, admission.type, admission.defers_rows
        bank.seen = Seen() if admission.merge else None
        bank.keep_failures, bank.slack = admission.keep_failures, admission.slack
        bank.failures_until = admission.failures_until
        bank.most_bytes = admission.longest * self.runtime.codec(admission.type).item_bytes
        bank.target_depth = -1 if admission.target_depth is None else admission.target_depth
        bank.reports = admission.reports and bank.target_depth == 0
        is_in_the_ledger = self.ledger is not None and admission.name is not None
        self.open_group(bank, self.ledger.number(admission) << 32 if is_in_the_ledger else 0)
        return bank

    def seal(self, Bank bank):
        cdef Group group = bank.open
        self.open_group(bank, group.name and group.name + 1)
        return group

    cdef int open_group(self, Bank bank, uint64_t name) except -1:
        bank.open = Group(bank.scope, bank.most_bytes, name and self.ledger.earlier is not None)
        bank.open.name = name
        return 0

    def derivation(self, Group group, Py_ssize_t index):
        return self.runtime.derivation(group.nodes[index].operation, children_of(group.nodes[index]))

    def row(self, Bank bank, Group group, Py_ssize_t index):
        cdef Value* row = group.row(index)
        codec = self.runtime.codec(bank.type)
        return [FAILED if row[i] == FAIL else codec.unpack(row[i]) for i in range(bank.scope.width)]

    def sieve(self, Bank bank, tests, need):
        cdef Sieve sieve = Sieve(self.runtime, bank.type, tests, need)
        sieve.wants_outputs = bank.target_depth == 0 and not self.is_judged and sieve.wants_only(self.output_hashes)
        return sieve

    def sift(self, Sieve sieve, groups, Py_ssize_t most, Py_ssize_t look_at):
        cdef Group group
        cdef list found = []
        for group in groups:
            if look_at > 0 and len(found) < most:
                sieve.sift(group, min(group.count, look_at), most, found)
            look_at -= group.count
        return found

    def meet(self, Bank bank, Prepared prepared, Group known, Py_ssize_t look_at, backward):
        return meetings(self.inverse(prepared, backward), known, look_at, bank.seen)

    def partners(self, Prepared prepared, Group known, Py_ssize_t look_at, Group others, rows, backward):
        return partners(self.inverse(prepared, backward), known, look_at, others, list(rows))

    cdef Inverse inverse(self, Prepared prepared, backward):
        for row, value in enumerate(backward.wanted):
            self.spare_row[row] = self.runtime.pack(value, backward.type)
        return Inverse(prepared.operation, self.spare_row, backward.wanted_first, len(backward.wanted))

    def right_on(self, Scope scope, derivation):
        cdef Node* node = self.runtime.lower(derivation)
        cdef Value value
        cdef int row
        rows = []
        for row in range(scope.width):
            self.runtime.clear_scratch()
            self.machine.fuel = self.fuel
            value = evaluate(self.machine, node, scope.environments + row * scope.variables)
            if self.machine.aborted:
                raise self.runtime.error
            rows.append("1" if value != FAIL and (<Target>self.targets[row]).rate(value, False) == EXACT else "0")
        return int("".join(reversed(rows)), 2)

    def nearest(self, Group group, Py_ssize_t most):
        cdef Py_ssize_t position
        cdef int score, worst = -1
        cdef Group chosen = Group(group.scope, group.most_bytes)
        cdef list best = []
        cdef set scores = set()
        for position in range(group.count):
            self.runtime.count_work(1)
            expect(group.nodes, position, group.count, 0)
            score = self.score(group.nodes[position])
            if score > worst and score not in scores:
                scores.add(score)
                (heappush if len(best) < most else heapreplace)(best, (score, -position))
                worst = best[0][0] if len(best) == most else -1
        for _, position in sorted(best, reverse=True):
            chosen.append(group.nodes[-position], 0)
        return chosen

    cdef int score(self, Node* node) except -1:
        cdef int index, rating, score = 0
        if not has_row(node):
            return note_of(node) >> 1
        for index in range(len(self.targets)):
            if row_of(node)[index] != FAIL:
                rating = (<Target>self.target_pointers[index]).rate(row_of(node)[index], True)
                score += max(rating, ~rating)
        return score

    def joined(self, groups, Py_ssize_t most):
        cdef Group group, whole = Group(None, 0)
        cdef Py_ssize_t position
        for group in groups:
            whole.scope, whole.most_bytes = group.scope or whole.scope, max(group.most_bytes, whole.most_bytes)
            for position in range(min(group.count, most - whole.count)):
                whole.append(group.nodes[position], 0)
        return whole

    def grow(self, Bank bank, Prepared prepared, groups):
        cdef Job job = self.job(bank, prepared.operation, groups)
        cdef Batch* batch
        cdef int64_t done = 0
        if bank.open.name and not self.runtime.calls_python:
            self.enter_in_ledger(&job, bank, groups)
        if self.helpers and self.candidates > CANDIDATES_BEFORE_HELP and not self.runtime.calls_python:
            self.crew.hire(self.helpers)
            self.helpers = 0
        self.crew.begin(&job)
        try:
            while done < job.total:
                if self.runtime.calls_python and job.operation.kind != ABSTRACT:
                    self.count_candidates(0)
                batch = self.crew.next_batch()
                done = batch.next
                self.take_in(bank, &job, batch)
        finally:
            self.crew.end()

    cdef Job job(self, Bank bank, Operation* operation, groups) except *:
        cdef Job job
        cdef Group group
        cdef Scope scope = bank.scope
        memset(&job, 0, sizeof(Job))
        job.evaluate = evaluate_batch
        job.operation, job.total, job.targets = operation, 1, self.target_pointers
        job.fuel, job.scratch_bytes = self.fuel, self.runtime.scratch_bytes
        job.width, job.variables, job.examples = scope.width, scope.variables, scope.examples
        job.environments, job.most_bytes = scope.environments, bank.most_bytes
        job.target_depth, job.slack, job.is_judged = bank.target_depth, bank.slack, self.is_judged
        for slot in range(operation.arity):
            group = groups[slot]
            if operation.kind != ABSTRACT:
                group.fill(group.count)
            job.groups[slot], job.counts[slot] = group.nodes, group.count
            job.total = job.total * group.count if <double>job.total * group.count < ENDLESS else ENDLESS
        return job

    cdef int enter_in_ledger(self, Job* job, Bank bank, groups) except -1:
        """A job is known by its step, its bank and its children's groups."""
        cdef uint64_t name = fold_hash(fold_hash(0, job.operation.number), bank.open.name >> 32)
        cdef Group group
        cdef bint has_origins = True
        for slot in range(job.operation.arity):
            group = groups[slot]
            if not group.name:
                return 0
            name, job.origins[slot] = fold_hash(name, group.name), group.origins
            has_origins &= group.origins != NULL
        cdef Page* page = self.ledger.new_page(name, job.total)
        if page != NULL:
            page.group, job.fates = bank.open.name, fates_of(page)
            for slot in range(job.operation.arity):
                page.counts[slot] = job.counts[slot]
        job.earlier = self.ledger.earlier_page(name) if has_origins else NULL
        if job.earlier != NULL and (1LL << job.variables) - 1 == self.machine.inputs:  # a function's probes are new
            job.known_rows = self.ledger.earlier.examples
        return 0

    cdef int take_in(self, Bank bank, Job* job, Batch* batch) except -1:
        """Count, bank and report a batch's candidates in order."""
        cdef int position, counted = 0
        if self.machine.aborted:
            self.candidates += batch.counted
            raise self.runtime.error
        self.dropped |= batch.dropped
        if bank.seen is not None:
            for position in range(min(batch.survived, LOOK_AHEAD)):
                bank.seen.expect(batch.survivors[position].hash)
        for position in range(batch.survived):
            if bank.seen is not None and position + LOOK_AHEAD < batch.survived:
                bank.seen.expect(batch.survivors[position + LOOK_AHEAD].hash)
            self.count_candidates(batch.survivors[position].counted - counted)
            counted = batch.survivors[position].counted
            self.consider(bank, job, &batch.survivors[position])
        if batch.counted > counted:
            self.count_candidates(batch.counted - counted)
        return self.runtime.count_work(batch.work)

    cdef inline int count_candidates(self, int more) except -1:
        if self.candidates + max(more, 1) > self.limit:
            self.candidates = max(self.candidates, self.limit)
            raise LimitReached
        self.candidates += more
        return 0

    cdef inline int consider(self, Bank bank, Job* job, Survivor* survivor) except -1:
        cdef Operation* operation = job.operation
        cdef bint new = bank.seen is None or self.is_new(bank.seen, survivor.hash)
        cdef Node* node
        cdef bint is_wanted, is_known, lacks_its_row = False
        cdef bint forgives = bank.keep_failures and bank.entries < bank.failures_until
        cdef bint always_fails = survivor.failures == job.width and bank.seen is not None
        if new and not (survivor.failures and (not forgives or always_fails)):
            node = self.node(operation, survivor.children)
            # Sifting looks for those that are right somewhere, and a failure may stand for a value too long.
            is_wanted = survivor.failures or (survivor.score and not self.is_judged) or self.runtime.calls_python
            if operation.kind == ABSTRACT or (bank.defers_rows and not is_wanted):
                node.row = (2 * survivor.score if bank.target_depth >= 0 else survivor.hash) | 1
            elif survivor.has_row:
                keep_row(self.runtime.store, node, <Value*>(survivor.children + operation.arity), job.width)
            else:
                node.row, lacks_its_row = 1, True
            is_known = job.earlier != NULL and job.earlier.group == bank.open.name
            bank.open.append(node, survivor.origin if is_known else 0)
            bank.entries += 1
            if lacks_its_row:
                bank.open.row(bank.open.count - 1)
            if survivor.fate != NULL:
                survivor.fate.entry = bank.open.count
        if bank.reports and (survivor.score == job.width * EXACT or (new and survivor.score > self.bar)):
            if size_of(operation, survivor.children) <= self.largest:
                self.report(self.runtime.derivation(operation, survivor.children), survivor.score)
        return 0

    cdef inline bint is_new(self, Seen seen, uint64_t hash) except -1:
        if seen.is_full():
            self.runtime.tick(2 * seen.size())
            self.runtime.index_bytes += seen.size()
            seen.double()
        return seen.add(hash)

    cdef Node* node(self, Operation* operation, Node** children) except NULL:
        cdef Node* node = <Node*>self.runtime.store.allocate(sizeof(Node) + sizeof(Node*) * operation.arity)
        cdef uint32_t once = 1U << operation.level if operation.kind == VARIABLE else 0, twice = 0
        cdef int i
        node.operation = operation
        for i in range(operation.arity):
            children_of(node)[i] = children[i]
            twice |= children[i].twice | (once & children[i].once)
            once |= children[i].once
        if operation.kind == ABSTRACT:
            once &= (1U << operation.level) - 1
        node.once, node.twice = once, twice & once
        self.entries += 1
        return node
