"""The bank loop: the compiled twin of search/plain.py, which says what each method does."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc

from synth.kernel.machine cimport (
    ABSTRACT, FUEL, MAX_ARITY, NATIVE, VARIABLE, Node, Operation, Runtime, children_of, close, perform, row_of,
)
from synth.kernel.sieves cimport Sieve, item_bytes
from synth.kernel.store cimport Seen
from synth.kernel.values cimport (
    EXACT, FAIL, Blob, Machine, Target, Value, codec_for, fold_hash, hash_of, items, length, mix,
)

from heapq import heappush, heapreplace

from synth.kernel.steps import LimitReached

cdef enum:
    WORK_BETWEEN_TICKS = 1 << 14


cdef class EqualTarget(Target):
    cdef uint64_t hash

    cdef int rate(self, Value value, bint graded) noexcept:
        return EXACT if hash_of(value) == self.hash else 0


cdef class ListTarget(Target):
    cdef tuple elements

    def __init__(self, elements):
        self.elements = tuple(elements)

    cdef int rate(self, Value value, bint graded) noexcept:
        cdef Py_ssize_t i, count = len(self.elements), total = 0
        if length(value) != count:
            return 0
        for i in range(count):
            total += max(0, (<Target>self.elements[i]).rate(items(value)[i], False))
        return EXACT if total == count * EXACT else total // (2 * count)


@cython.final
cdef class Group:
    cdef Node** nodes
    cdef Py_ssize_t count, capacity

    def __dealloc__(self):
        free(self.nodes)

    def __len__(self):
        return self.count

    cdef inline int append(self, Node* node) except -1:
        cdef Node** larger
        if self.count == self.capacity:
            larger = <Node**>realloc(self.nodes, (2 * self.count + 16) * sizeof(Node*))
            if larger == NULL:
                raise MemoryError
            self.nodes, self.capacity = larger, 2 * self.count + 16
        self.nodes[self.count] = node
        self.count += 1
        return 0


@cython.final
cdef class Scope:
    cdef int width, variables
    cdef int* examples
    cdef Value* environments
    cdef Value* row  # of the candidate in hand


@cython.final
cdef class Bank:
    cdef Scope scope
    cdef object type
    cdef Seen seen  # None if nothing is merged
    cdef Group open
    cdef bint keep_failures, reports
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
    cdef object report
    cdef int64_t work
    cdef size_t index_bytes
    cdef public int64_t candidates, entries, limit, bar

    def __init__(self, inputs, outputs, output_type, theory, tick, report):
        self.runtime = Runtime(inputs, theory.codecs(), tick)
        self.machine = &self.runtime.machine
        self.targets = tuple([self.target(output, output_type, theory) for output in outputs])
        self.report, self.limit = report, 1LL << 62

    cdef Target target(self, output, type, theory):
        cdef EqualTarget equal = EqualTarget()
        if (judge := theory.judges.get(type)) is not None:
            return judge.compiled_target(output)
        if theory.has_judge_inside(type):
            return ListTarget([self.target(item, type.arguments[0], theory) for item in output])
        equal.hash = hash_of(self.runtime.pack(output, type))
        return equal

    @property
    def bytes_banked(self):
        return self.runtime.store.used + self.index_bytes + self.entries * sizeof(Node*)

    def close(self):
        self.runtime.alive.clear()  # callbacks point back at the runtime
        self.runtime.error = None

    def prepare(self, step):
        cdef Prepared prepared = Prepared()
        prepared.operation = self.runtime.prepare(step)
        return prepared

    def scope(self, types, environments, examples):
        cdef Scope scope = Scope()
        scope.width, scope.variables = len(environments), len(types)
        scope.examples = <int*>self.runtime.store.allocate(8 * scope.width)
        scope.row = <Value*>self.runtime.store.allocate(sizeof(Value) * scope.width)
        scope.environments = <Value*>self.runtime.store.allocate(sizeof(Value) * scope.width * scope.variables)
        for row, environment in enumerate(environments):
            scope.examples[row] = examples[row]
            for level, type in enumerate(types):
                scope.environments[row * scope.variables + level] = self.runtime.pack(environment[level], type)
        return scope

    def bank(self, Scope scope, rules):
        cdef Bank bank = Bank()
        bank.scope, bank.type, bank.open = scope, rules.type, Group()
        bank.seen = Seen() if rules.merge else None
        bank.keep_failures, bank.slack = rules.keep_failures, rules.slack
        bank.failures_until = rules.failures_until
        bank.most_bytes = rules.longest * item_bytes(rules.type)
        bank.target_depth = -1 if rules.target_depth is None else rules.target_depth
        bank.reports = rules.reports and bank.target_depth == 0
        return bank

    def seal(self, Bank bank):
        group, bank.open = bank.open, Group()
        return group

    def derivation(self, Group group, Py_ssize_t index):
        return self.runtime.derivation(group.nodes[index].operation, children_of(group.nodes[index]))

    def row(self, Bank bank, Group group, Py_ssize_t index):
        cdef Value* row = row_of(group.nodes[index])
        codec = codec_for(bank.type, self.runtime.codecs)
        return [None if row[i] == FAIL else codec.unpack(row[i]) for i in range(bank.scope.width)]

    def sieve(self, Bank bank, tests, need):
        return Sieve(self.runtime, bank.type, tests, need)

    def sift(self, Sieve sieve, Group group, Py_ssize_t most, Py_ssize_t look_at):
        cdef Py_ssize_t position
        cdef uint64_t mask
        cdef list found = []
        for position in range(min(group.count, look_at)):
            if len(found) >= most:
                break
            self.count_work()
            mask = sieve.passes(row_of(group.nodes[position]))
            if mask:
                found.append((position, mask))
        return found

    def meet(self, Bank bank, Prepared prepared, Group group, Py_ssize_t look_at, values, type, bint values_first):
        cdef Value* given = bank.scope.row
        cdef Value[2] arguments
        cdef Value result = FAIL
        cdef Py_ssize_t position, index
        cdef uint64_t hash
        cdef list met = []
        for index in range(bank.scope.width):
            given[index] = self.runtime.pack(values[index], type)
        for position in range(min(group.count, look_at)):
            self.machine.top, hash = self.runtime.scratch, 0
            for index in range(bank.scope.width):
                arguments[not values_first], arguments[values_first] = given[index], row_of(group.nodes[position])[index]
                result = perform(self.machine, prepared.operation, arguments, NULL)
                if result == FAIL:
                    break
                hash = fold_hash(hash, hash_of(result))
            if result != FAIL and bank.seen.has(mix(hash)):
                met.append(position)
        return met

    def nearest(self, Group group, Py_ssize_t most):
        cdef Py_ssize_t position, index
        cdef int score, worst = -1
        cdef Value* row
        cdef Group chosen = Group()
        cdef list best = []
        for position in range(group.count):
            self.count_work()
            row, score = row_of(group.nodes[position]), 0
            for index in range(len(self.targets)):
                if row[index] != FAIL:
                    score += max(0, (<Target>self.targets[index]).rate(row[index], False))
            if score > worst:
                (heappush if len(best) < most else heapreplace)(best, (score, -position))
                worst = best[0][0] if len(best) == most else -1
        for _, position in sorted(best, reverse=True):
            chosen.append(group.nodes[-position])
        return chosen

    def joined(self, groups, Py_ssize_t most):
        cdef Group group, whole = Group()
        cdef Py_ssize_t position
        for group in groups:
            for position in range(min(group.count, most - whole.count)):
                whole.append(group.nodes[position])
        return whole

    cdef inline int count_work(self) except -1:
        self.work += 1
        if self.work > WORK_BETWEEN_TICKS:
            self.work = 0
            self.runtime.tick(0)
        return 0

    def grow(self, Bank bank, Prepared prepared, groups):
        cdef Operation* operation = prepared.operation
        cdef Node* children[MAX_ARITY + 1]
        cdef Node** first[MAX_ARITY + 1]
        cdef Py_ssize_t[MAX_ARITY + 1] counts, position
        cdef Group group
        cdef int slot
        for slot in range(operation.arity):
            group = groups[slot]
            if not group.count:
                return
            first[slot], counts[slot], position[slot] = group.nodes, group.count, 0
            children[slot] = group.nodes[0]
        while True:
            if operation.kind != ABSTRACT or children[0].twice & operation.must_share == operation.must_share:
                self.consider(bank, operation, children)
            slot = operation.arity - 1
            while slot >= 0 and position[slot] + 1 == counts[slot]:
                position[slot], children[slot] = 0, first[slot][0]
                slot -= 1
            if slot < 0:
                return
            position[slot] += 1
            children[slot] = first[slot][position[slot]]

    cdef inline int consider(self, Bank bank, Operation* operation, Node** children) except -1:
        cdef Machine* machine = self.machine
        cdef Value* row = bank.scope.row
        cdef int width = bank.scope.width, index, rating, score = 0, useless = 0, failures = 0
        cdef uint64_t hash = 0
        cdef bint new, forgives = bank.keep_failures and bank.entries < bank.failures_until
        if self.candidates >= self.limit:
            raise LimitReached
        self.candidates += 1
        self.count_work()

        cdef Value* rows[MAX_ARITY + 1]
        cdef bint is_simple = operation.kind == NATIVE and not operation.lazy
        for index in range(operation.arity):
            rows[index] = row_of(children[index])
            is_simple &= children[index].operation.kind != ABSTRACT

        machine.top = self.runtime.scratch
        for index in range(width):
            if is_simple:
                row[index] = simple_value(machine, operation, rows, index)
            else:
                row[index] = self.value(bank.scope, operation, children, index)
            if machine.aborted:
                raise self.runtime.error
            if bank.most_bytes and row[index] != FAIL and (<Blob*>row[index]).size > bank.most_bytes:
                row[index] = FAIL
            hash = fold_hash(hash, hash_of(row[index]))
            if row[index] == FAIL:
                failures += 1
            elif bank.target_depth >= 0:
                rating = rate_inside(<Target>self.targets[index], row[index], bank.target_depth, useless < bank.slack)
                if rating < 0:
                    useless, rating = useless + 1, ~rating
                    if useless > bank.slack:
                        return 0
                score += rating

        new = bank.seen is None or self.is_new(bank.seen, mix(hash))
        if new and not (failures and (not forgives or (failures == width and bank.seen is not None))):
            bank.open.append(self.node(operation, children, row, width))
            bank.entries += 1
        if bank.reports and (score == width * EXACT or (new and score > self.bar)):
            self.report(self.runtime.derivation(operation, children), score)
        return 0

    cdef inline Value value(self, Scope scope, Operation* operation, Node** children, int index) noexcept:
        cdef Machine* machine = self.machine
        cdef Value* environment = scope.environments + index * scope.variables
        cdef Value[MAX_ARITY + 1] arguments
        cdef Value result
        cdef int slot
        cdef bint failed = False
        if operation.kind == ABSTRACT:
            return row_of(children[0])[index]
        for slot in range(operation.arity):
            if children[slot].operation.kind == ABSTRACT:
                arguments[slot] = close(machine, children[slot], environment)
            else:
                arguments[slot] = row_of(children[slot])[index]
            failed |= arguments[slot] == FAIL
        machine.example, machine.fuel = scope.examples[index], FUEL
        if operation.kind == NATIVE and not failed:
            result = operation.function(machine, arguments, operation.option)
        else:
            result = perform(machine, operation, arguments, environment)
        self.work += FUEL - machine.fuel
        return result

    cdef inline bint is_new(self, Seen seen, uint64_t hash) except -1:
        if seen.is_full():
            self.runtime.tick(2 * seen.size())
            self.index_bytes += seen.size()
            seen.double()
        return seen.add(hash)

    cdef Node* node(self, Operation* operation, Node** children, Value* row, int width) except NULL:
        cdef Node* node = <Node*>self.runtime.store.allocate(sizeof(Node) + 8 * (operation.arity + width))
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
        for i in range(width):
            row_of(node)[i] = self.runtime.store.keep(row[i])
        self.entries += 1
        return node


cdef inline Value simple_value(Machine* machine, Operation* operation, Value** rows, int index) noexcept:
    """Most candidates are a compiled primitive on banked values, which needs no closure and no fuel."""
    cdef Value[MAX_ARITY + 1] arguments
    cdef int slot
    for slot in range(operation.arity):
        arguments[slot] = rows[slot][index]
        if arguments[slot] == FAIL:
            return FAIL
    return operation.function(machine, arguments, operation.option)


cdef inline int rate_inside(Target target, Value value, int depth, bint graded) noexcept:
    return target.rate(value, graded) if depth == 0 else rate_items(target, value, depth)


cdef int rate_items(Target target, Value value, int depth) noexcept:
    cdef Py_ssize_t i
    for i in range(length(value)):
        if rate_inside(target, items(value)[i], depth - 1, False) < 0:
            return ~0
    return 0
