"""Memory that lasts for a whole search: kept values, and the hashes of the rows seen so far."""

import mmap

cimport cython
from libc.string cimport memcpy

from synth.kernel.values cimport Blob, footprint, items, length

cdef enum:
    FIRST_PAGE = 1 << 17
    LARGEST_PAGE = 1 << 23
    HUGE_PAGE = 1 << 21
    SMALL_PAGE = 1 << 15
    FIRST_TABLE = 1 << 9  # thousands of sieves may wait, each with two
    BYTES_FOR_A_RECENT_VALUE = 128  # of a page


cdef object new_page(size_t size):
    """Zeroed memory that goes back to the system as soon as it is dropped."""
    if size <= SMALL_PAGE:  # a search has hundreds of small tables, and each mapping takes two system calls
        return bytearray(size)
    page = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if size >= HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        try:
            page.madvise(mmap.MADV_HUGEPAGE)
        except OSError:  # only a hint, which some kernels are built without
            pass
    return page


cdef char* start_of(object page) except NULL:
    cdef unsigned char[::1] view = page
    return <char*>&view[0]


@cython.final
cdef class Store:
    def __init__(self, tick):
        self.pages, self.tick = [], tick
        self.next_size = FIRST_PAGE
        self.add_page(0)

    cdef int add_page(self, size_t size) except -1:
        if self.next_size >= HUGE_PAGE:
            self.tick(max(self.next_size, size))
        page = new_page(max(self.next_size, size + 8))
        self.pages.append(page)
        self.top = start_of(page)
        self.end = self.top + len(page)
        if self.recent_mask + 1 < self.next_size // BYTES_FOR_A_RECENT_VALUE:
            self.recent_mask = self.next_size // BYTES_FOR_A_RECENT_VALUE - 1
            self.recent_page = new_page((self.recent_mask + 1) * sizeof(Recent))
            self.recent = <Recent*>start_of(self.recent_page)
        self.next_size = min(2 * self.next_size, <size_t>LARGEST_PAGE)
        return 0

    cdef Value moved(self, Value value) except? 0:
        """Sharing goes through a table of recent values, which grows with the pages and then stops.

        It catches the common ones, and unlike full interning it stays in the processor's cache.
        """
        cdef Blob* blob = <Blob*>value
        cdef Py_ssize_t i
        cdef Recent* recent = &self.recent[blob.hash & self.recent_mask]
        if recent.hash == blob.hash and recent.value:
            return recent.value
        cdef Blob* copy = <Blob*>self.allocate(footprint(blob.size))
        memcpy(copy, blob, footprint(blob.size))
        copy.kept = True
        if copy.is_list:
            for i in range(length(<Value>copy)):
                items(<Value>copy)[i] = self.keep(items(<Value>copy)[i])
        self.recent[copy.hash & self.recent_mask] = Recent(copy.hash, <Value>copy)  # it may be a new table
        return <Value>copy


@cython.final
cdef class Seen:
    """A set of 64-bit hashes. A collision can only hide a candidate, never pass a wrong one."""

    def __init__(self):
        self.page = new_page(FIRST_TABLE)
        self.slots = <uint64_t*>start_of(self.page)
        self.mask = FIRST_TABLE // sizeof(uint64_t) - 1

    cdef int double(self) except -1:
        cdef uint64_t* old = self.slots
        cdef uint64_t i, old_mask = self.mask
        page = new_page(2 * self.size())
        self.slots, self.mask, self.count = <uint64_t*>start_of(page), 2 * old_mask + 1, 0
        for i in range(old_mask + 1):
            if old[i]:
                self.add(old[i])
        self.page = page
        return 0
