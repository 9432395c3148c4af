from synth.kernel.groups cimport Group
from synth.kernel.machine cimport Operation
from synth.kernel.store cimport Seen
from synth.kernel.values cimport Value

# Wanted values, and a step that takes one of them and a known argument to the other argument.
cdef struct Inverse:
    Operation* operation
    Value* wanted
    bint wanted_first
    int width


cdef list meetings(Inverse inverse, Group known, Py_ssize_t look_at, Seen seen)
cdef list partners(Inverse inverse, Group known, Py_ssize_t look_at, Group others, list rows)
