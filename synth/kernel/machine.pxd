from libc.stdint cimport int64_t, uint32_t, uint64_t

from synth.kernel.values cimport FAIL, Function, Machine, Value, reserve

cdef enum:
    MAX_ARITY = 8
    MAX_VARIABLES = 32
    MAX_REGISTERS = 96
    # Large examples get more of these two.
    FUEL = 50000  # calls for one candidate on one row
    SCRATCH_BYTES = 1 << 23  # for one candidate
    CALLS_BETWEEN_TICKS = 1 << 8
    WORK_BETWEEN_TICKS = 1 << 14

cdef enum Kind:
    VARIABLE, CONSTANT, NATIVE, PYTHON, DEFINED, ABSTRACT, INVOKE

cdef struct Node
cdef struct Block

cdef struct Operation:
    Kind kind
    int arity  # how many children a node has
    bint lazy
    int level  # of a VARIABLE, or of an ABSTRACT's first parameter
    int parameters  # of an ABSTRACT
    bint bare
    int target_depth  # of an ABSTRACT's values; -1 if they are not rated
    uint32_t must_use, must_share  # variables that an ABSTRACT's body has to use, and to use twice
    Value constant
    Function function
    int option
    Block* code  # of a DEFINED, which has this or a body
    Node* body
    bint is_remembered
    uint64_t number  # in a ledger
    Value (*call_python)(void*, Value*) noexcept nogil
    void* callback
    void* step

# In memory a node is followed by its children. Most are never a child themselves, and so need no row.
cdef struct Node:
    Operation* operation
    uint32_t once  # a bit for each variable that it uses
    uint32_t twice
    uint64_t row  # points to its values or, until those are needed, is odd: see `note_of`

# These two are described in compiling.py.
cdef struct Instruction:
    Operation* operation
    Block* block
    unsigned char result
    unsigned char operands[MAX_ARITY + 1]

cdef struct Block:
    Instruction* once
    Instruction* each_call
    Instruction* end
    int first_parameter, parameters, result
    bint is_bare

cdef struct Closure:
    Node* node
    Value* environment
    int64_t target_depth


cdef inline Node** children_of(Node* node) noexcept nogil:
    return <Node**>(node + 1)


cdef inline bint has_row(Node* node) noexcept nogil:
    return not node.row & 1


cdef inline Value* row_of(Node* node) noexcept nogil:
    return <Value*>node.row


cdef inline uint64_t note_of(Node* node) noexcept nogil:
    """In a bank that is rated, twice its score, and otherwise its row's hash. The lowest bit is set."""
    return node.row


cdef inline Value close(Machine* machine, Node* node, Value* environment, int target_depth) noexcept nogil:
    """Functions are only passed down, never returned, so the environment outlives the closure."""
    cdef Closure* closure = <Closure*>reserve(machine, sizeof(Closure))
    if closure == NULL:
        return FAIL
    closure.node, closure.environment, closure.target_depth = node, environment, target_depth
    return <Value>closure


cdef int remembered_rating(Machine* machine, void* target, Value value, int depth, bint graded) noexcept nogil
cdef Value call(Machine* machine, Value function, Value* arguments) noexcept nogil
cdef Value evaluate(Machine* machine, Node* node, Value* environment) noexcept nogil
cdef Value perform_other(Machine* machine, Operation* operation, Value* arguments, Value* environment) noexcept nogil


cdef inline bint lacks_an_argument(Operation* operation, Value* arguments) noexcept nogil:
    cdef int i
    for i in range(operation.arity):
        if arguments[i] == FAIL:
            return not operation.lazy
    return False


cdef inline Value perform(Machine* machine, Operation* operation, Value* arguments, Value* environment) noexcept nogil:
    if operation.kind != NATIVE:
        return perform_other(machine, operation, arguments, environment)
    return FAIL if lacks_an_argument(operation, arguments) else operation.function(machine, arguments, operation.option)
