from libc.stdint cimport int64_t, uint32_t, uint64_t

from synth.kernel.machine cimport MAX_ARITY, Node, Operation
from synth.kernel.values cimport Machine, Value

cdef enum:
    LARGEST_BATCH = 128
    WORK_BETWEEN_TICKS = 1 << 14
    BYTES_FOR_WORK = 256  # to make a value of this size counts as much as a candidate
    BATCH_BYTES = 1 << 17  # a batch stops for now once its rows take this much

# The candidates of one call of `grow`. Nothing in it changes while they are evaluated.
cdef struct Job:
    Operation* operation
    Node** groups[MAX_ARITY + 1]
    int64_t counts[MAX_ARITY + 1]
    int64_t total
    int64_t fuel
    size_t scratch_bytes
    int width, variables
    int* examples
    Value* environments
    uint32_t most_bytes  # of a list or text; 0 for any other type
    int target_depth, slack
    void** targets
    bint is_judged  # if not, a rating is only a test of equality, and the depth is 0

# A candidate that may be worth banking. Its children, and then its row, are in its batch's scratch space.
cdef struct Survivor:
    uint64_t hash
    Node** children
    int counted  # the batch's candidates, up to and with this one
    int score, failures

cdef struct Batch:
    int64_t next, end  # in the job's order
    int64_t work
    int counted, survived
    bint dropped
    char* scratch
    Survivor survivors[LARGEST_BATCH]


cdef Value value_again(Machine* machine, Job* job, Node* node, int index) noexcept nogil
cdef void evaluate_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil
