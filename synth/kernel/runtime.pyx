"""Between Python and the machine: it loads steps and values, and calls Python back."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from synth.kernel.machine cimport (
    ABSTRACT, CONSTANT, DEFINED, INVOKE, MAX_ARITY, MAX_REGISTERS, MAX_VARIABLES, NATIVE, PYTHON, VARIABLE,
    Instruction, call, children_of,
)
from synth.kernel.values cimport CALLS, FAIL, RESULT_BYTES, Native, fold_hash, hash_of, mix

from synth.base import types
from synth.base.task import FAILED, Failure
from synth.kernel import compiling, steps

assert (steps.MAX_ARITY, steps.MAX_VARIABLES, compiling.MAX_REGISTERS) == (MAX_ARITY, MAX_VARIABLES, MAX_REGISTERS)


cdef Value call_python(void* callback, Value* arguments) noexcept with gil:
    return (<Callback>callback).call(arguments)


cdef void check_limits(Machine* machine) noexcept with gil:
    """On large examples one candidate can take seconds."""
    try:
        if not machine.aborted:
            (<Runtime>machine.runtime).tick(0)
    except BaseException as error:  # raised again by the bank loop
        (<Runtime>machine.runtime).error, machine.aborted = error, True
    if machine.aborted:
        machine.fuel = -1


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
        self.machine.call, self.machine.tick, self.machine.runtime = call, check_limits, <void*>self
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
                operation.kind, operation.call_python = PYTHON, call_python
                operation.callback = <void*>self.alive[len(self.alive) - 1]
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
