# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The search of `plain.py` on C arrays. It weighs each refinement first, and builds only the promising."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc, PyMem_Realloc

cdef enum:  # as in forest.py
    SYMBOL, VARIABLE, LAMBDA, APPLY

cdef enum:  # as in table.py
    SUBTERM, PARAMETER, BINDER, FUNCTION_FIRST, ARGUMENT_FIRST

cdef enum:
    STEPS_PER_WORK = 8
    CLOSED = 1 << 30
    WORK_BETWEEN_SIGNALS = 1 << 20

cdef struct Node:
    int left, right, lowest
    int group  # shared by the subterms that one step can match: all applications, all lambdas, one leaf
    double size, weight

cdef struct Step:
    int how, number

cdef struct Hole:
    int subterm, depth

cdef struct Pattern:
    # One block holds this and its arrays. A match is a row of cells: root, arguments, holes.
    Py_ssize_t count, width
    int arity, steps
    Step step  # the last; the others are those of its ancestors, which `Search.path` holds
    double size, promise
    double* promises
    int* depths  # for each column
    int* cells

cdef struct Group:
    Py_ssize_t count
    double promise
    Pattern* pattern


cdef void* checked(void* block) except NULL:
    if block == NULL:
        raise MemoryError()
    return block


@cython.final
cdef class Search:
    cdef Node* nodes
    cdef int* shape
    cdef double* saved
    cdef double* stands_for  # the weight of a row as a match
    cdef Group* groups  # all empty between refinements
    cdef int* groups_seen
    cdef int* chosen  # the rows that a parameter keeps
    cdef Step* path
    cdef Hole* holes  # room to follow the path at one row
    cdef Pattern** waiting
    cdef Pattern* current
    cdef Py_ssize_t node_count, waiting_count, waiting_room, path_room
    cdef long long work, steps_followed
    cdef int lambdas, applications, max_arity
    cdef double application, lambda_, name, multiplier, constant, to_beat

    def __init__(self, table, costs):
        cdef Py_ssize_t row, count = len(table.kind)
        cdef int kind
        self.node_count, self.lambdas, self.applications = count, count, count + 1
        self.application, self.lambda_, self.name = costs.application, costs.lambda_, costs.name
        self.multiplier, self.constant = costs.body_multiplier, costs.body_constant
        self.nodes = <Node*>checked(PyMem_Calloc(count, sizeof(Node)))
        self.shape = <int*>checked(PyMem_Calloc(count, sizeof(int)))
        self.saved = <double*>checked(PyMem_Calloc(count, sizeof(double)))
        self.stands_for = <double*>checked(PyMem_Calloc(count, sizeof(double)))
        self.groups = <Group*>checked(PyMem_Calloc(count + 2, sizeof(Group)))
        self.groups_seen = <int*>checked(PyMem_Calloc(count + 2, sizeof(int)))
        self.chosen = <int*>checked(PyMem_Calloc(count, sizeof(int)))
        cdef list kinds = table.kind, left = table.left, right = table.right, lowest = table.lowest
        cdef list size = table.size, weight = table.weight, shape = table.shape
        for row in range(count):
            kind = kinds[row]
            self.nodes[row] = Node(
                left[row],
                right[row],
                lowest[row],
                self.applications if kind == APPLY else self.lambdas if kind == LAMBDA else row,
                size[row],
                weight[row],
            )
            self.shape[row] = shape[row]

    def __dealloc__(self):
        for i in range(self.waiting_count):
            PyMem_Free(self.waiting[i])
        PyMem_Free(self.current)
        PyMem_Free(self.waiting)
        PyMem_Free(self.holes)
        PyMem_Free(self.path)
        PyMem_Free(self.chosen)
        PyMem_Free(self.groups_seen)
        PyMem_Free(self.groups)
        PyMem_Free(self.stands_for)
        PyMem_Free(self.saved)
        PyMem_Free(self.shape)
        PyMem_Free(self.nodes)

    cdef int run(self, dict sample, offer, long long max_work) except -1:
        cdef Pattern* pattern
        cdef double saving
        cdef long long next_signal = 0
        cdef bint has_holes, is_within_limit = True
        self.start(sample)
        while self.waiting_count:
            if self.work >= next_signal:
                PyErr_CheckSignals()
                next_signal = self.work + WORK_BETWEEN_SIGNALS
            PyMem_Free(self.current)
            self.waiting_count -= 1
            pattern = self.current = self.waiting[self.waiting_count]
            if not self.is_promising(pattern.promise, pattern.size) or self.is_wasteful(pattern):
                continue
            has_holes = pattern.width > 1 + pattern.arity
            if self.work > (max_work if has_holes else 2 * max_work):
                is_within_limit = False
                continue
            self.work += pattern.count
            self.record_step(pattern)
            if has_holes:
                self.refine(pattern)
                continue
            if sample is not None:
                pattern = self.on_all_rows(pattern)
            saving = self.saving(pattern)
            if saving > self.to_beat:
                steps = [(self.path[i].how, self.path[i].number) for i in range(1, pattern.steps + 1)]
                rows = [pattern.cells[i * pattern.width] for i in range(pattern.count)]
                self.to_beat = offer(steps, saving, rows)
        return is_within_limit

    cdef int start(self, dict sample) except -1:
        cdef Pattern* pattern = self.push(self.node_count, 2)
        cdef int row
        pattern.arity = pattern.steps = pattern.depths[0] = pattern.depths[1] = 0
        pattern.size = pattern.promise = 0
        pattern.step = Step(SUBTERM, 0)
        for row in range(self.node_count):
            if self.nodes[row].left and (sample is None or row in sample):
                self.stands_for[row] = self.nodes[row].weight if sample is None else sample[row]
                pattern.promises[pattern.count] = max(
                    0.0, self.stands_for[row] * (self.nodes[row].size - self.name)
                )
                pattern.promise += pattern.promises[pattern.count]
                pattern.cells[2 * pattern.count] = pattern.cells[2 * pattern.count + 1] = row
                pattern.count += 1
        if not pattern.count:
            self.waiting_count, self.current = 0, pattern
        return 0

    cdef Pattern* push(self, Py_ssize_t room, Py_ssize_t width) except NULL:
        """A new waiting pattern with no matches yet."""
        if self.waiting_count == self.waiting_room:
            self.waiting_room = 2 * self.waiting_room + 64
            self.waiting = <Pattern**>checked(PyMem_Realloc(self.waiting, self.waiting_room * sizeof(Pattern*)))
        cdef Pattern* pattern = <Pattern*>checked(
            PyMem_Malloc(sizeof(Pattern) + room * sizeof(double) + (room + 1) * width * sizeof(int))
        )
        pattern.count, pattern.width = 0, width
        pattern.promises = <double*>(pattern + 1)
        pattern.depths = <int*>(pattern.promises + room)
        pattern.cells = pattern.depths + width
        self.waiting[self.waiting_count] = pattern
        self.waiting_count += 1
        return pattern

    cdef Pattern* push_child(
        self, Pattern* parent, int how, int number, double size, double promise, Py_ssize_t room, int new_columns
    ) except NULL:
        cdef Pattern* child = self.push(room, parent.width - 1 + new_columns)
        cdef Py_ssize_t column
        child.arity, child.steps, child.step = parent.arity, parent.steps + 1, Step(how, number)
        child.size, child.promise = parent.size + size, promise
        for column in range(child.width):
            child.depths[column] = parent.depths[min(column, parent.width - 1)]
        if how == BINDER:
            child.depths[child.width - 1] += 1
        return child

    cdef inline int record_step(self, Pattern* pattern) except -1:
        if pattern.steps >= self.path_room:
            self.path_room = 2 * self.path_room + 64
            self.path = <Step*>checked(PyMem_Realloc(self.path, self.path_room * sizeof(Step)))
            self.holes = <Hole*>checked(PyMem_Realloc(self.holes, self.path_room * sizeof(Hole)))
        self.path[pattern.steps] = pattern.step
        return 0

    cdef inline bint is_promising(self, double promise, double size) noexcept:
        return promise - (self.multiplier * size + self.constant) > self.to_beat

    cdef inline bint same(self, int first, int first_depth, int second, int second_depth) noexcept:
        if self.nodes[first].lowest == CLOSED:
            return first == second
        return (
            self.shape[first] == self.shape[second]
            and self.nodes[first].lowest - first_depth == self.nodes[second].lowest - second_depth
        )

    cdef inline bint is_constant(self, Pattern* pattern, Py_ssize_t column) noexcept:
        cdef Py_ssize_t row
        for row in range(1, pattern.count):
            if pattern.cells[row * pattern.width + column] != pattern.cells[column]:
                return False
        return self.nodes[pattern.cells[column]].lowest == CLOSED

    cdef inline bint are_copies(self, Pattern* pattern, Py_ssize_t first, Py_ssize_t second) noexcept:
        cdef Py_ssize_t row
        cdef int* cells
        for row in range(pattern.count):
            cells = pattern.cells + row * pattern.width
            if not self.same(cells[first], pattern.depths[first], cells[second], pattern.depths[second]):
                return False
        return True

    cdef bint is_wasteful(self, Pattern* pattern) noexcept:
        cdef Py_ssize_t column, other
        for column in range(1, 1 + pattern.arity):
            if self.is_constant(pattern, column):
                return True
            for other in range(1, column):
                if self.are_copies(pattern, column, other):
                    return True
        return False

    cdef int refine(self, Pattern* pattern) except -1:
        cdef Py_ssize_t hole = pattern.width - 1
        cdef int parameter
        if self.is_constant(pattern, hole):
            return self.fill(pattern, SUBTERM, pattern.cells[hole], self.nodes[pattern.cells[hole]].size)
        for parameter in range(pattern.arity):
            if self.are_copies(pattern, hole, 1 + parameter):
                return self.fill(pattern, PARAMETER, parameter, 0)
        if pattern.arity < self.max_arity:
            self.with_new_parameter(pattern)
        for parameter in range(pattern.arity):
            self.with_old_parameter(pattern, parameter)
        return self.with_structure(pattern)

    cdef int fill(self, Pattern* pattern, int how, int number, double size) except -1:
        """Take a step that keeps every match."""
        cdef Pattern* child = self.push_child(pattern, how, number, size, pattern.promise, pattern.count, 0)
        cdef Py_ssize_t row
        for row in range(pattern.count):
            keep(pattern, row, child)
        return 0

    cdef int with_old_parameter(self, Pattern* pattern, int parameter) except -1:
        cdef Py_ssize_t row, count = 0, hole = pattern.width - 1
        cdef int hole_depth = pattern.depths[hole], depth = pattern.depths[1 + parameter]
        cdef int* cells = pattern.cells
        cdef double promise = 0
        for row in range(pattern.count):
            self.chosen[count] = row
            if depth == hole_depth:
                count += cells[hole] == cells[1 + parameter]
            else:
                count += self.same(cells[hole], hole_depth, cells[1 + parameter], depth)
            cells += pattern.width
        for row in range(count):
            promise += pattern.promises[self.chosen[row]]
        if not count or not self.is_promising(promise, pattern.size):
            return 0
        cdef Pattern* child = self.push_child(pattern, PARAMETER, parameter, 0, promise, count, 0)
        for row in range(count):
            keep(pattern, self.chosen[row], child)
        return 0

    cdef inline double promise_with_argument(self, Pattern* pattern, Py_ssize_t row) noexcept:
        cdef int* cells = pattern.cells + row * pattern.width
        cdef double passing = self.application + self.nodes[cells[pattern.width - 1]].size
        return max(0.0, pattern.promises[row] - self.stands_for[cells[0]] * passing)

    cdef int with_new_parameter(self, Pattern* pattern) except -1:
        cdef Py_ssize_t row, i, count = 0, hole = pattern.width - 1
        cdef double promise = 0
        for row in range(pattern.count):
            if self.nodes[pattern.cells[row * pattern.width + hole]].lowest >= pattern.depths[hole]:
                promise += self.promise_with_argument(pattern, row)
                self.chosen[count] = row
                count += 1
        if not count or not self.is_promising(promise, pattern.size):
            return 0
        cdef Pattern* child = self.push_child(pattern, PARAMETER, pattern.arity, 0, promise, count, 1)
        child.arity += 1
        child.count = count
        hole_to_argument(pattern, pattern.depths, child.depths)
        for i in range(count):
            row = self.chosen[i]
            child.promises[i] = self.promise_with_argument(pattern, row)
            hole_to_argument(pattern, pattern.cells + row * pattern.width, child.cells + i * child.width)
        return 0

    cdef int with_structure(self, Pattern* pattern) except -1:
        cdef Py_ssize_t row, i, seen = 0, hole = pattern.width - 1, first = self.waiting_count
        cdef Node* node
        cdef Group* group
        cdef Pattern* child
        cdef int* cells
        cdef double lean = 0
        for row in range(pattern.count):
            node = self.nodes + pattern.cells[row * pattern.width + hole]
            group = self.groups + node.group
            self.groups_seen[seen] = node.group
            seen += group.count == 0
            group.count += 1
            group.promise += pattern.promises[row]
            if node.right:
                lean += self.nodes[node.left].size - self.nodes[node.right].size
        for i in range(seen):
            self.push_group(pattern, self.groups_seen[i], lean)
        if self.waiting_count > first:
            for row in range(pattern.count):
                node = self.nodes + pattern.cells[row * pattern.width + hole]
                child = self.groups[node.group].pattern
                if child == NULL:
                    continue
                cells = keep(pattern, row, child)
                if child.step.how == ARGUMENT_FIRST:
                    cells[hole], cells[hole + 1] = node.left, node.right
                elif child.step.how == FUNCTION_FIRST:
                    cells[hole], cells[hole + 1] = node.right, node.left
                elif child.step.how == BINDER:
                    cells[hole] = node.left
            sort_by_promise(self.waiting + first, self.waiting_count - first)
        for i in range(seen):
            self.groups[self.groups_seen[i]] = Group(0, 0, NULL)
        return 0

    cdef inline int push_group(self, Pattern* pattern, int number, double lean) except -1:
        cdef Group* group = self.groups + number
        cdef int how, new_columns
        cdef double size
        if number == self.applications:
            how, size, new_columns = FUNCTION_FIRST if lean < 0 else ARGUMENT_FIRST, self.application, 2
        elif number == self.lambdas:
            how, size, new_columns = BINDER, self.lambda_, 1
        elif pattern.depths[pattern.width - 1] <= self.nodes[number].lowest < CLOSED:
            return 0  # a variable bound outside the pattern
        else:
            how, size, new_columns = SUBTERM, self.nodes[number].size, 0
        if self.is_promising(group.promise, pattern.size + size):
            group.pattern = self.push_child(
                pattern, how, number if how == SUBTERM else 0, size, group.promise, group.count, new_columns
            )
        return 0

    cdef Pattern* on_all_rows(self, Pattern* pattern) except NULL:
        """Replace the current pattern, which is finished, by one with every match. It has no promises."""
        cdef Pattern* whole = self.push(self.node_count, pattern.width)
        cdef int row
        whole.steps, whole.size = pattern.steps, pattern.size
        for row in range(1, self.node_count):
            whole.count += self.matches(pattern, row, whole.cells + whole.count * whole.width)
        self.work += self.steps_followed // STEPS_PER_WORK
        self.steps_followed = 0
        self.waiting_count -= 1
        PyMem_Free(pattern)
        self.current = whole
        return whole

    cdef inline bint matches(self, Pattern* pattern, int row, int* cells) noexcept:
        """Whether the finished pattern matches a row. If so, `cells` holds the match."""
        cdef Hole* top = self.holes
        cdef Node* node
        cdef Step step
        cdef int i, arity = 0
        cells[0], top[0] = row, Hole(row, 0)
        for i in range(1, pattern.steps + 1):
            self.steps_followed += 1
            step, node = self.path[i], self.nodes + top.subterm
            if step.how == SUBTERM:
                if top.subterm != step.number:
                    return False
                top -= 1
            elif step.how == PARAMETER:
                if step.number == arity:
                    if node.lowest < top.depth:
                        return False
                    arity += 1
                    cells[arity] = top.subterm
                elif not self.same(
                    top.subterm, top.depth, cells[1 + step.number], pattern.depths[1 + step.number]
                ):
                    return False
                top -= 1
            elif node.group != (self.lambdas if step.how == BINDER else self.applications):
                return False
            elif step.how == BINDER:
                top[0] = Hole(node.left, top.depth + 1)
            else:
                top[1] = Hole(node.left if step.how == FUNCTION_FIRST else node.right, top.depth)
                top.subterm = node.right if step.how == FUNCTION_FIRST else node.left
                top += 1
        return True

    cdef double saving(self, Pattern* pattern) noexcept:
        cdef double* saved = self.saved
        cdef int* cells = pattern.cells
        cdef int* end = cells + pattern.count * pattern.width
        cdef Py_ssize_t row, column, first = cells[0], last = (end - pattern.width)[0]
        cdef double by_call, total = 0
        for row in range(first, last + 1):
            saved[row] = saved[self.nodes[row].left] + saved[self.nodes[row].right]
            if row == cells[0]:
                by_call = self.nodes[row].size - self.name
                for column in range(1, pattern.width):
                    by_call -= self.application + self.nodes[cells[column]].size - saved[cells[column]]
                if by_call > saved[row]:
                    total += self.nodes[row].weight * (by_call - saved[row])
                    saved[row] = by_call
                cells += pattern.width
        for row in range(first, last + 1):
            saved[row] = 0
        self.work += last - first
        return total - (self.multiplier * pattern.size + self.constant)


cdef inline int* keep(Pattern* parent, Py_ssize_t row, Pattern* child) noexcept:
    """Copy a match, without its newest hole, and return its new cells."""
    cdef int* source = parent.cells + row * parent.width
    cdef int* target = child.cells + child.count * child.width
    cdef Py_ssize_t column
    for column in range(parent.width - 1):
        target[column] = source[column]
    child.promises[child.count] = parent.promises[row]
    child.count += 1
    return target


cdef inline void hole_to_argument(Pattern* parent, int* source, int* target) noexcept:
    cdef Py_ssize_t column
    for column in range(parent.width - 1):
        target[column + (column > parent.arity)] = source[column]
    target[parent.arity + 1] = source[parent.width - 1]


cdef void sort_by_promise(Pattern** patterns, Py_ssize_t count) noexcept:
    """A stable insertion sort: few siblings are promising."""
    cdef Py_ssize_t i, j
    for i in range(1, count):
        j = i
        while j and patterns[j - 1].promise > patterns[j].promise:
            patterns[j - 1], patterns[j] = patterns[j], patterns[j - 1]
            j -= 1


def search(table, costs, max_arity, to_beat, offer, max_work):
    cdef Search state = Search(table, costs)
    state.max_arity, state.to_beat = min(max_arity, CLOSED), to_beat
    return bool(state.run(table.sample, offer, max_work))
