from libc.stdint cimport uint64_t

from synth.kernel.machine cimport Node, Operation, Runtime
from synth.kernel.store cimport Seen
from synth.kernel.values cimport Value

# Wanted values, and a step that takes one of them and a known argument to the other argument.
cdef struct Inverse:
    Operation* operation
    Value* wanted
    bint wanted_first
    int width


cdef list meetings(Runtime runtime, Inverse* inverse, Node** known, Py_ssize_t count, Seen seen)
cdef list partners(Runtime runtime, Inverse* inverse, Node** known, Py_ssize_t count, Node** others, int other_count, list rows)
