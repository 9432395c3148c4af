cimport cython
from libc.stdint cimport uint64_t

from synth.kernel.values cimport Blob, Value, is_blob

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch(address) __builtin_prefetch(address)
    #else
    #define prefetch(address)
    #endif
    """
    void prefetch(void* address) noexcept nogil


cdef struct Recent:
    uint64_t hash
    Value value


@cython.final
cdef class Store:
    cdef list pages
    cdef object tick
    cdef char* top
    cdef char* end
    cdef size_t next_size
    cdef object recent_page
    cdef Recent* recent
    cdef size_t recent_mask
    cdef readonly size_t used

    cdef int add_page(self, size_t size) except -1
    cdef Value moved(self, Value value) except? 0

    cdef inline void* allocate(self, size_t size) except NULL:
        """Zeroed bytes. `size` is a multiple of 8."""
        if size >= <size_t>(self.end - self.top):
            self.add_page(size)
        self.top += size
        self.used += size
        return self.top - size

    cdef inline Value keep(self, Value value) except? 0:
        """The same value, out of scratch space."""
        return value if not is_blob(value) or (<Blob*>value).kept else self.moved(value)


@cython.final
cdef class Seen:
    cdef object page
    cdef uint64_t* slots
    cdef uint64_t mask
    cdef uint64_t count

    cdef int double(self) except -1

    cdef inline bint is_full(self) noexcept:
        return 4 * self.count > 3 * self.mask

    cdef inline size_t size(self) noexcept:
        return (self.mask + 1) * sizeof(uint64_t)

    cdef inline void expect(self, uint64_t hash) noexcept nogil:
        """Start to fetch its slot, which in a large table is seldom in the cache."""
        prefetch(&self.slots[(hash >> 1) & self.mask])

    cdef inline bint add(self, uint64_t hash) noexcept:
        """Whether the hash was new."""
        cdef uint64_t slot = (hash >> 1) & self.mask
        hash |= 1  # 0 marks a free slot
        while self.slots[slot]:
            if self.slots[slot] == hash:
                return False
            slot = (slot + 1) & self.mask
        self.slots[slot] = hash
        self.count += 1
        return True

    cdef inline bint has(self, uint64_t hash) noexcept nogil:
        cdef uint64_t slot = (hash >> 1) & self.mask
        while self.slots[slot] and self.slots[slot] != hash | 1:
            slot = (slot + 1) & self.mask
        return self.slots[slot] != 0
