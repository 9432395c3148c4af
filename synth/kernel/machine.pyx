"""The lambda machine: runs a derivation on arguments that its banks never saw."""

cimport cython
from libc.stdint cimport int16_t, uint16_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from synth.kernel.memo cimport key_of, remembered
from synth.kernel.values cimport (
    CALLS, RATINGS, RESULT_BYTES, Callee, Codec, Native, Target, drop, fold_hash, hash_of, is_blob, items, length, mix,
)

from synth.kernel import compiling, steps
from synth.base import types
from synth.base.task import FAILED, Failure

cdef enum:
    MAX_REGISTERS = 96

assert (steps.MAX_ARITY, steps.MAX_VARIABLES, compiling.MAX_REGISTERS) == (MAX_ARITY, MAX_VARIABLES, MAX_REGISTERS)

# A function inside a compiled definition.
cdef struct Routine:
    Callee callee
    Block* block
    Value* registers
    bint has_run, is_running


cdef Value evaluate(Machine* machine, Node* node, Value* environment) noexcept nogil:
    cdef Operation* operation = node.operation
    cdef Value[MAX_ARITY + 1] arguments
    cdef Node* child
    cdef int i
    if operation.kind == VARIABLE:
        return environment[operation.level]
    if not node.once & ~machine.inputs and has_row(node):
        # It uses no parameter, so its row has the answer: row n of every scope belongs to example n.
        return row_of(node)[machine.example]
    for i in range(operation.arity):
        child = children_of(node)[i]
        if child.operation.kind == VARIABLE:
            arguments[i] = environment[child.operation.level]
        elif child.operation.kind == CONSTANT:
            arguments[i] = child.operation.constant
        elif child.operation.kind == ABSTRACT:
            arguments[i] = close(machine, child, environment, -1)
        elif child.once & ~machine.inputs:
            arguments[i] = evaluate(machine, child, environment)
        else:
            arguments[i] = row_of(child)[machine.example]
    return perform(machine, operation, arguments, environment)


cdef Value perform_other(Machine* machine, Operation* operation, Value* arguments, Value* environment) noexcept nogil:
    if operation.kind == PYTHON:
        return FAIL if lacks_an_argument(operation, arguments) else call_python(operation.callback, arguments)
    if operation.kind == DEFINED:
        if operation.is_remembered:
            return remembered(machine, key_of(<uint64_t>operation, arguments, operation.arity), run_defined, operation, arguments)
        return run_defined(machine, operation, arguments)
    if operation.kind == INVOKE:
        return call(machine, arguments[operation.arity - 1], arguments)
    if operation.kind == VARIABLE:
        return environment[operation.level]
    return operation.constant


cdef Value run_defined(Machine* machine, void* operation, Value* arguments) noexcept nogil:
    cdef Value[MAX_REGISTERS] registers
    if (<Operation*>operation).code == NULL:
        return evaluate(machine, (<Operation*>operation).body, arguments)
    return run_block(machine, (<Operation*>operation).code, registers, arguments, False)


cdef inline Value run_block(Machine* machine, Block* block, Value* registers, Value* given, bint has_run) noexcept nogil:
    cdef Instruction* instruction = block.each_call if has_run else block.once
    cdef Value[MAX_ARITY + 1] arguments
    cdef Routine* routine
    cdef int i
    for i in range(block.parameters):
        registers[block.first_parameter + i] = given[i]
    while instruction < block.end:
        if instruction.block == NULL:
            for i in range(instruction.operation.arity):
                arguments[i] = registers[instruction.operands[i]]
            registers[instruction.result] = perform(machine, instruction.operation, arguments, NULL)
        else:
            if (routine := <Routine*>reserve(machine, sizeof(Routine))) != NULL:
                routine[0] = Routine(Callee(NULL, run_routine), instruction.block, registers, False, False)
                if instruction.block.is_bare:
                    routine.callee.run = run_bare
            registers[instruction.result] = <Value>routine
        instruction += 1
    return registers[block.result]


cdef Value run_bare(Machine* machine, Callee* callee, Value* arguments) noexcept nogil:
    return perform(machine, (<Routine*>callee).block.once.operation, arguments, NULL)


cdef Value run_routine(Machine* machine, Callee* callee, Value* arguments) noexcept nogil:
    cdef Routine* routine = <Routine*>callee
    if routine.is_running:
        return run_again(machine, routine, arguments)
    routine.is_running = True
    cdef Value result = run_block(machine, routine.block, routine.registers, arguments, routine.has_run)
    routine.is_running, routine.has_run = False, True
    return result


cdef Value run_again(Machine* machine, Routine* routine, Value* arguments) noexcept nogil:
    """In a recursion, whose outer call still needs its registers."""
    cdef Value[MAX_REGISTERS] registers
    memcpy(registers, routine.registers, sizeof(registers))
    return run_block(machine, routine.block, registers, arguments, routine.has_run)


cdef Value call_python(void* callback, Value* arguments) noexcept with gil:
    return (<Callback>callback).call(arguments)


cdef void tick(Machine* machine) noexcept with gil:
    """On large examples one candidate can take seconds."""
    try:
        if not machine.aborted:
            (<Runtime>machine.runtime).tick(0)
    except BaseException as error:  # raised again by the bank loop
        (<Runtime>machine.runtime).error, machine.aborted = error, True
    if machine.aborted:
        machine.fuel = -1


cdef Value call(Machine* machine, Value function, Value* arguments) noexcept nogil:
    cdef Closure* closure = <Closure*>function
    cdef Value result
    cdef uint64_t key
    machine.fuel -= 1
    if not machine.fuel & (CALLS_BETWEEN_TICKS - 1) and machine.runtime != NULL:
        tick(machine)
    if machine.fuel < 0:
        return drop(machine)
    if function == FAIL:
        return FAIL
    if closure.node == NULL:
        return (<Callee*>function).run(machine, <Callee*>function, arguments)
    if closure.node.operation.bare:
        result = perform(machine, children_of(closure.node)[0].operation, arguments, NULL)
    elif closure.node.operation.parameters == 1 and not (is_blob(arguments[0]) or closure.node.once & ~machine.inputs):
        # It sees no other parameter, so its value depends only on this one and on the example.
        key = <uint64_t>closure.node + (<uint64_t>machine.example << 52 if closure.node.once else 0)
        result = remembered(machine, key_of(key, arguments, 1), run_body, closure, arguments)
    else:
        result = run_body(machine, closure, arguments)
    if closure.target_depth >= 0 and result != FAIL:
        if remembered_rating(machine, machine.target, result, closure.target_depth, False) < 0:
            machine.useless = True
            return FAIL
    return result


cdef inline Value run_body(Machine* machine, void* function, Value* arguments) noexcept nogil:
    cdef Closure* closure = <Closure*>function
    cdef Operation* abstract = closure.node.operation
    cdef Value[MAX_VARIABLES] frame
    cdef int i
    if abstract.level == 1 and abstract.parameters <= 2:  # by far the commonest
        frame[0], frame[1], frame[2] = closure.environment[0], arguments[0], arguments[abstract.parameters - 1]
    else:
        for i in range(abstract.level + abstract.parameters):
            frame[i] = closure.environment[i] if i < abstract.level else arguments[i - abstract.level]
    return evaluate(machine, children_of(closure.node)[0], frame)


cdef inline int remembered_rating(Machine* machine, void* target, Value value, int depth, bint graded) noexcept nogil:
    """A remembered rating is one word: the high bits of its key, over the 16 of the rating."""
    cdef uint64_t key = fold_hash(mix(<uint64_t>target + 2 * depth + graded), hash_of(value))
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


@cython.final
cdef class Callback:
    """A primitive written in Python. One that takes no function is called once for each set of arguments."""

    cdef Runtime runtime
    cdef object function
    cdef tuple parameters
    cdef Codec result
    cdef dict memo

    def __init__(self, Runtime runtime, step):
        self.runtime, self.function = runtime, step.function
        self.parameters, result = types.signature(step.type)
        if not steps.arities_fit(step.type):
            raise ValueError("a function argument has more parameters than the kernel holds")
        self.result = runtime.codec(result)
        self.memo = None if any(map(types.is_function, self.parameters)) else {}

    cdef Value call(self, Value* arguments) noexcept:
        cdef uint64_t key = 0
        cdef Py_ssize_t i
        if self.runtime.machine.aborted:
            return FAIL
        try:
            if self.memo is None:
                return self.compute(arguments)
            for i in range(len(self.parameters)):
                key = mix(fold_hash(key, hash_of(arguments[i])))
            known = self.memo.get(key)
            if known is None:
                known = self.memo[key] = self.runtime.store.keep(self.compute(arguments))
            return known
        except BaseException as error:  # a limit or Ctrl-C, raised again by the bank loop
            self.runtime.error, self.runtime.machine.aborted = error, True
            return FAIL

    cdef Value compute(self, Value* arguments) except? 0:
        self.runtime.tick(0)
        running = [True]
        unpacked = [self.unpack(arguments[i], type, running) for i, type in enumerate(self.parameters)]
        try:
            return self.result.pack(&self.runtime.machine, self.function(*unpacked))
        except Failure:
            return FAIL
        finally:
            running.clear()

    cdef object unpack(self, Value value, object type, list running):
        if types.is_function(type):
            # A closure lives in scratch space, so one that a plug-in has kept must not be followed.
            return lambda *given: self.call_back(value if running else FAIL, type, given)
        return self.runtime.codec(type).unpack(value)

    cdef object call_back(self, Value closure, object type, tuple given):
        cdef Value[MAX_ARITY] arguments
        cdef Machine* machine = &self.runtime.machine
        parameters, result = types.signature(type)
        for i, parameter in enumerate(parameters):
            arguments[i] = self.runtime.codec(parameter).pack(machine, given[i])
        cdef Value value = call(machine, closure, arguments)
        if value == FAIL:
            raise Failure("the function argument failed")
        return self.runtime.codec(result).unpack(value)


@cython.final
cdef class Runtime:
    """A machine, with the memory and the Python objects that it points to."""

    def __init__(self, int inputs, codecs, tick, size_t scratch_bytes):
        self.scratch, self.scratch_bytes = <char*>malloc(scratch_bytes + CALLS * RESULT_BYTES), scratch_bytes
        if self.scratch == NULL:
            raise MemoryError
        self.clear_scratch()
        self.machine.inputs, self.machine.results = (1U << inputs) - 1, self.scratch + scratch_bytes
        self.machine.call, self.machine.runtime = call, <void*>self
        self.store, self.codecs, self.tick, self.alive = Store(tick), codecs, tick, []

    def __dealloc__(self):
        free(self.scratch)

    cdef Value pack(self, object value, object type) except? 0:
        self.clear_scratch()
        return FAIL if value is FAILED else self.store.keep(self.codec(type).pack(&self.machine, value))

    cdef Operation* prepare(self, object step) except NULL:
        cdef Operation* operation = <Operation*>self.store.allocate(sizeof(Operation))
        self.alive.append(step)
        operation.step = <void*>step
        if isinstance(step, steps.Variable):
            operation.kind, operation.level = VARIABLE, step.level
        elif isinstance(step, steps.Constant):
            operation.kind, operation.constant = CONSTANT, self.pack(step.value, step.type)
        elif isinstance(step, steps.Defined):
            operation.kind, operation.arity = DEFINED, step.arity
            if step.arity > MAX_ARITY or (code := compiling.compiled(step)) is None:
                operation.body = self.lower(step.body)
            else:
                operation.code, operation.is_remembered = self.assemble(code.block), code.is_worth_remembering
        elif isinstance(step, steps.Invoke):
            operation.kind, operation.arity = INVOKE, step.arity + 1
        elif isinstance(step, steps.Abstract):
            operation.kind, operation.arity = ABSTRACT, 1
            operation.level, operation.parameters = step.outer, step.arity
            operation.bare, operation.target_depth = step.bare, -1 if step.target_depth is None else step.target_depth
            operation.must_use = sum([1 << step.outer + at for at in step.consults])
            operation.must_share = 1U << operation.level if step.shared else 0
        else:
            operation.arity, operation.lazy = len(types.signature(step.type)[0]), step.lazy
            if step.twin is not None:
                operation.kind = NATIVE
                operation.function, operation.option = (<Native?>step.twin).function, (<Native>step.twin).option
            else:
                self.calls_python = True
                self.alive.append(Callback(self, step))
                operation.kind, operation.callback = PYTHON, <void*>self.alive[len(self.alive) - 1]
        if operation.arity > MAX_ARITY + (operation.kind == INVOKE) or operation.parameters > MAX_ARITY or (
            operation.level + max(operation.parameters, 1) > MAX_VARIABLES
        ):
            raise ValueError("a step has more arguments or variables than the kernel holds")
        return operation

    cdef Block* assemble(self, object block) except NULL:
        instructions = block.once + block.each_call
        cdef Block* code = <Block*>self.store.allocate(sizeof(Block) + len(instructions) * sizeof(Instruction))
        if len(block.parameters) > MAX_ARITY:
            raise ValueError("a function has more parameters than the kernel holds")
        code.first_parameter, code.parameters, code.result = block.parameters.start, len(block.parameters), block.result
        code.is_bare = block.is_bare
        code.once = code.end = <Instruction*>(code + 1)
        code.each_call = code.once + len(block.once)
        for result, action, operands in instructions:
            code.end.result = result
            if isinstance(action, compiling.Block):
                code.end.block = self.assemble(action)
            else:
                code.end.operation = self.prepare(action)
            for i, operand in enumerate(operands):
                code.end.operands[i] = operand
            code.end += 1
        return code

    cdef Node* lower(self, object derivation) except NULL:
        cdef Node* node = <Node*>self.store.allocate(sizeof(Node) + len(derivation.children) * sizeof(Node*))
        node.operation = self.prepare(derivation.step)
        node.once = <uint32_t>-1  # it has no row, so it must never look constant
        for i, child in enumerate(derivation.children):
            children_of(node)[i] = self.lower(child)
        return node

    cdef object derivation(self, Operation* operation, Node** children):
        parts = [self.derivation(children[i].operation, children_of(children[i])) for i in range(operation.arity)]
        return steps.Derivation(<object>operation.step, tuple(parts))
