"""The lambda machine: runs a derivation on arguments that its banks never saw."""

from libc.stdint cimport int16_t, uint16_t, uint64_t
from libc.string cimport memcpy

from synth.kernel.memo cimport key_of, remembered
from synth.kernel.values cimport RATINGS, Callee, Target, drop, fold_hash, hash_of, is_blob, items, length, mix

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
        return FAIL if lacks_an_argument(operation, arguments) else operation.call_python(operation.callback, arguments)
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


cdef Value call(Machine* machine, Value function, Value* arguments) noexcept nogil:
    cdef Closure* closure = <Closure*>function
    cdef Value result
    cdef uint64_t key
    machine.fuel -= 1
    if not machine.fuel & (CALLS_BETWEEN_TICKS - 1) and machine.runtime != NULL:
        machine.tick(machine)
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
