# Packed values, and the interface that a compiled primitive is written against.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

# 0 is failure. An even word whose top byte is clear points to a Blob. Any other stands for itself: an
# integer or a boolean, which is odd, or 64 bits that `from_word` has packed.
ctypedef uint64_t Value

cdef enum:
    FAIL = 0
    MAX_INTEGER_BITS = 61
    MAX_LENGTH = 1024
    EXACT = 1000
    MARKS = 1 << 14
    RATINGS = 1 << 15
    CALLS = 1 << 12
    RESULT_BYTES = 160  # of the largest block that a remembered call may give

cdef struct Blob:
    uint64_t hash  # equal values have equal hashes
    uint32_t size  # bytes that follow the header
    uint16_t is_list  # if so, the bytes are Values; otherwise only the owner's domain can read them
    uint16_t kept  # false while it lives in scratch space

cdef struct Call:
    uint64_t key
    Value value
    int32_t fuel  # that it took
    uint32_t bytes  # of scratch space

cdef struct Machine:
    char* top  # scratch space, reused for each candidate
    char* end
    int64_t fuel
    int example
    int depth  # of calls that functions make to themselves, which take room on the C stack
    uint32_t inputs  # a bit for each variable that is an input of the task
    bint aborted  # Python code raised; the error waits in the Runtime
    bint dropped  # some value that the reference evaluator would give was too large, or took too long
    bint useless  # a function argument gave a value that can be no part of the answer
    void* target  # the current example's
    void* runtime  # NULL on a thread that may not call Python
    void (*tick)(Machine*) noexcept nogil  # lets the runtime check its limits
    Value (*call)(Machine*, Value, Value*) noexcept nogil
    # A set for a primitive's own use. It holds n if marks[n] == mark, so a new mark clears it at no cost.
    uint32_t mark
    uint32_t marks[MARKS]
    # Recent ratings by a judge, since most candidates give a value that another has given. See machine.pyx.
    uint64_t ratings[RATINGS]
    # Recent calls of function arguments and definitions, which meet the same values again and again.
    Call calls[CALLS]
    char* results  # RESULT_BYTES for each

# A function that a twin hands to its function argument. It begins as a closure does, but has no node.
cdef struct Callee:
    void* node
    Value (*run)(Machine*, Callee*, Value*) noexcept nogil

# Arguments never hold FAIL, unless the primitive is lazy. `option` lets twins share one function.
ctypedef Value (*Function)(Machine* machine, Value* arguments, int option) noexcept nogil


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    x = (x ^ (x >> 32)) * 0x9E3779B97F4A7C15ULL
    x = (x ^ (x >> 29)) * 0xBF58476D1CE4E5B9ULL
    return x ^ (x >> 32)


cdef inline uint64_t fold_hash(uint64_t so_far, uint64_t next) noexcept nogil:
    so_far = (so_far ^ next) * 0xD6E8FEB86659FD93ULL
    return so_far ^ (so_far >> 31)


cdef inline bint is_blob(Value value) noexcept nogil:
    return value != FAIL and not value & 0xFF00000000000001ULL


cdef inline uint64_t hash_of(Value value) noexcept nogil:
    return (<Blob*>value).hash if is_blob(value) else value


cdef inline Value drop(Machine* machine) noexcept nogil:
    """In the place of a value that does not fit."""
    machine.dropped = True
    return FAIL


cdef inline Value from_integer(int64_t n) noexcept nogil:
    """For one that is sure to fit."""
    return (<uint64_t>n << 1) | 1


cdef inline Value checked_integer(Machine* machine, int64_t n) noexcept nogil:
    return from_integer(n) if -(1LL << MAX_INTEGER_BITS) < n < 1LL << MAX_INTEGER_BITS else drop(machine)


cdef inline int64_t to_integer(Value value) noexcept nogil:
    return <int64_t>value >> 1


cdef inline Value product(Machine* machine, Value a, Value b) noexcept nogil:
    cdef double estimate = <double>to_integer(a) * <double>to_integer(b)
    return checked_integer(machine, to_integer(a) * to_integer(b)) if -4e18 < estimate < 4e18 else drop(machine)


cdef inline Py_ssize_t clamped(Value position, Py_ssize_t count) noexcept nogil:
    """A bound of a slice, as Python reads it."""
    cdef int64_t at = to_integer(position)
    return max(0, at + count) if at < 0 else min(at, count)


cdef inline size_t footprint(size_t size) noexcept nogil:
    return sizeof(Blob) + ((size + 7) & ~(<size_t>7))


cdef inline void* reserve(Machine* machine, size_t size) noexcept nogil:
    """Scratch bytes, or NULL. `size` is a multiple of 8."""
    cdef char* start = machine.top
    if size > <size_t>(machine.end - start):
        return <void*>drop(machine)
    machine.top = start + size
    return start


cdef inline Blob* new_blob(Machine* machine, size_t size, bint is_list) noexcept nogil:
    cdef Blob* blob = <Blob*>reserve(machine, footprint(size))
    if blob != NULL:
        blob.size, blob.is_list, blob.kept = size, is_list, False
    return blob


cdef inline Value from_word(Machine* machine, uint64_t word) noexcept nogil:
    """Any 64 bits. They are scrambled, so that only a few uncommon ones look like pointers and need a Blob."""
    cdef Blob* blob
    word ^= 0x6B2F91D3C87A45E9ULL
    if word & 0xFF00000000000001ULL:
        return word
    blob = new_blob(machine, sizeof(word), False)
    if blob != NULL:
        blob.hash, (<uint64_t*>(blob + 1))[0] = mix(word + 1), word
    return <Value>blob


cdef inline uint64_t to_word(Value value) noexcept nogil:
    return (value if value & 0xFF00000000000001ULL else (<uint64_t*>(<Blob*>value + 1))[0]) ^ 0x6B2F91D3C87A45E9ULL


cdef inline Value* new_list(Machine* machine, Py_ssize_t count) noexcept nogil:
    """Room for the items of a list, or NULL. Fill it, then call finish_list."""
    cdef Blob* blob = new_blob(machine, count * sizeof(Value), True) if count <= MAX_LENGTH else <Blob*>drop(machine)
    return <Value*>(blob + 1) if blob != NULL else NULL


cdef inline Value finish_list(Value* first, Py_ssize_t count) noexcept nogil:
    cdef Blob* blob = <Blob*>first - 1
    cdef uint64_t hash = 0x243F6A8885A308D3ULL
    cdef Py_ssize_t i
    for i in range(count):
        hash = fold_hash(hash, hash_of(first[i]))
    blob.size, blob.hash = count * sizeof(Value), mix(hash)
    return <Value>blob


cdef inline Value* items(Value sequence) noexcept nogil:
    return <Value*>(<Blob*>sequence + 1)


cdef inline Py_ssize_t length(Value sequence) noexcept nogil:
    return (<Blob*>sequence).size // sizeof(Value)


cdef inline uint32_t* new_text(Machine* machine, Py_ssize_t count) noexcept nogil:
    """Room for one 32-bit word for each code point, or NULL. Fill it, then call finish_text."""
    cdef Blob* blob = new_blob(machine, 4 * count, False) if count <= MAX_LENGTH else <Blob*>drop(machine)
    return <uint32_t*>(blob + 1) if blob != NULL else NULL


cdef inline Value finish_text(uint32_t* first, Py_ssize_t count) noexcept nogil:
    cdef Blob* blob = <Blob*>first - 1
    cdef uint64_t hash = 0x13198A2E03707344ULL * (2 * count + 1)
    cdef Py_ssize_t i = 0
    while i + 3 <= count:  # a code point has 21 bits
        hash = fold_hash(hash, first[i] | <uint64_t>first[i + 1] << 21 | <uint64_t>first[i + 2] << 42)
        i += 3
    if i < count:
        hash = fold_hash(hash, first[i] | <uint64_t>first[count - 1] << 21)
    blob.size, blob.hash = 4 * count, hash
    return <Value>blob


cdef inline uint32_t* characters(Value text) noexcept nogil:
    return <uint32_t*>(<Blob*>text + 1)


cdef inline Py_ssize_t text_length(Value text) noexcept nogil:
    return (<Blob*>text).size >> 2


cdef inline bint text_at(Value text, Value part, Py_ssize_t at) noexcept nogil:
    """`part` must not reach past the end."""
    cdef Py_ssize_t i
    for i in range(text_length(part)):
        if characters(text)[at + i] != characters(part)[i]:
            return False
    return True


cdef inline Py_ssize_t find_text(Value text, Value part, int64_t start) noexcept nogil:
    cdef int64_t at, last = text_length(text) - text_length(part)
    if not text_length(part):
        return start if start <= last else -1
    cdef uint32_t first = characters(part)[0]
    for at in range(start, last + 1):
        if characters(text)[at] == first and text_at(text, part, at):
            return at
    return -1


cdef Value packed_text(Machine* machine, str text) noexcept
cdef str unpacked_text(Value text)


cdef class Native:
    cdef Function function
    cdef int option


cdef Native native(Function function, int option)


cdef class Codec:
    cdef int item_bytes  # of one item of a list or text; 0 for any other type

    cdef Value pack(self, Machine* machine, object value) except? 0
    cdef object unpack(self, Value value)


cdef class Target:
    cdef int rate(self, Value value, bint graded) noexcept nogil
