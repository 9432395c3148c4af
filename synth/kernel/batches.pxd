from libc.stdint cimport int64_t, uint32_t, uint64_t

from synth.kernel.ledger cimport Fate, Page
from synth.kernel.machine cimport MAX_ARITY, Node, Operation
from synth.kernel.values cimport Machine, Value

cdef enum:
    LARGEST_BATCH = 128
    BYTES_FOR_WORK = 256  # to make a value of this size counts as much as a candidate
    BATCH_BYTES = 1 << 17  # a batch stops for now once its rows take this much

cdef struct Batch

# The candidates of one call of `grow`, or the entries that deduction scans. It is fixed while they are evaluated.
cdef struct Job:
    void (*evaluate)(Machine*, Job*, Batch*) noexcept nogil  # from `batch.next` on. It may stop before `batch.end`
    void* scan  # what a scan looks for in the first group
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
    # With a ledger: where the fates go, those from the earlier pass, and each child's `entry` in that pass.
    Fate* fates
    Page* earlier
    uint32_t* origins[MAX_ARITY + 1]
    int known_rows

# A candidate that may be worth banking. Its children, and then its row, are in its batch's scratch space.
cdef struct Survivor:
    uint64_t hash
    Node** children
    int counted  # the batch's candidates, up to and with this one
    int score, failures
    bint has_row  # not if its first values were known from the ledger
    uint32_t origin  # its `entry` in the earlier pass
    Fate* fate

# An entry that a scan has found.
cdef struct Hit:
    Py_ssize_t position, partner
    int passed  # on so many rows
    Value* row  # if the scan is for missing rows

cdef struct Batch:
    int64_t next, end  # in the job's order
    int64_t work
    int counted, survived  # of a scan, the hits
    bint dropped
    char* scratch
    Survivor survivors[LARGEST_BATCH]
    Hit hits[LARGEST_BATCH]


cdef Value value_again(Machine* machine, Job* job, Node* node, int index) noexcept nogil
cdef void evaluate_batch(Machine* machine, Job* job, Batch* batch) noexcept nogil
