cimport cython
from libc.stdint cimport uint32_t

from synth.kernel.store cimport Store
from synth.kernel.values cimport FAIL, Codec, Function, Machine, Value, reserve

cdef enum:
    MAX_ARITY = 8
    MAX_VARIABLES = 32
    # Large examples get more of these two.
    FUEL = 50000  # calls for one candidate on one row
    SCRATCH_BYTES = 1 << 23  # for one candidate
    CALLS_BETWEEN_TICKS = 1 << 8

cdef enum Kind:
    VARIABLE, CONSTANT, NATIVE, PYTHON, DEFINED, ABSTRACT, INVOKE

cdef struct Node

cdef struct Operation:
    Kind kind
    int arity  # how many children a node has
    bint lazy
    int level  # of a VARIABLE, or of an ABSTRACT's first parameter
    int parameters  # of an ABSTRACT
    bint bare
    uint32_t must_use, must_share  # variables that an ABSTRACT's body has to use, and to use twice
    Value constant
    Function function
    int option
    Node* body
    void* callback
    void* step

# In memory a node is followed by its children, and then, if it is banked, by its row of values.
cdef struct Node:
    Operation* operation
    uint32_t once  # a bit for each variable that it uses
    uint32_t twice

cdef struct Closure:
    Node* node
    Value* environment


cdef inline Node** children_of(Node* node) noexcept nogil:
    return <Node**>(node + 1)


cdef inline Value* row_of(Node* node) noexcept nogil:
    return <Value*>(children_of(node) + node.operation.arity)


cdef inline Value close(Machine* machine, Node* node, Value* environment) noexcept nogil:
    """Functions are only passed down, never returned, so the environment outlives the closure."""
    cdef Closure* closure = <Closure*>reserve(machine, sizeof(Closure))
    if closure == NULL:
        return FAIL
    closure.node, closure.environment = node, environment
    return <Value>closure


cdef Value evaluate(Machine* machine, Node* node, Value* environment) noexcept nogil
cdef Value perform(Machine* machine, Operation* operation, Value* arguments, Value* environment) noexcept nogil


@cython.final
cdef class Runtime:
    cdef Machine machine
    cdef char* scratch
    cdef size_t scratch_bytes
    cdef Store store
    cdef object codecs
    cdef object tick
    cdef object error
    cdef list alive
    cdef bint calls_python

    cdef inline void clear_scratch(self) noexcept:
        self.machine.top, self.machine.end = self.scratch, self.scratch + self.scratch_bytes

    cdef inline Codec codec(self, object type):
        return self.codecs[type]

    cdef Value pack(self, object value, object type) except? 0
    cdef Operation* prepare(self, object step) except NULL
    cdef Node* lower(self, object derivation) except NULL
    cdef object derivation(self, Operation* operation, Node** children)
