"""What a pass keeps of its banks for the next: the fate of every candidate.

A new example or probe can tell apart programs that were merged, so it is not enough to keep the entries.
The next pass meets the same candidates in their turn, and judges each by the examples that are new.
"""

cimport cython

cdef enum:
    MOST_FATES = 1 << 22
    MOST_EXAMPLES = 64  # so that a score fits its field


@cython.final
cdef class Ledger:
    def __init__(self, Ledger earlier, int examples, tick):
        """The earlier one's examples are the first of these."""
        self.earlier, self.examples, self.pages, self.store = earlier, examples, {}, Store(tick)
        self.numbers = {} if earlier is None else earlier.numbers
        self.room = MOST_FATES if examples <= MOST_EXAMPLES else 0
        if earlier is not None:
            earlier.earlier = None

    cdef uint64_t number(self, object name) except 0:
        """For a step or a bank, the same in every pass."""
        return self.numbers.setdefault(name, len(self.numbers) + 1)

    cdef Page* new_page(self, uint64_t job, int64_t candidates) except? NULL:
        """NULL once the pass has outgrown the ledger. Its banks then need the memory more."""
        self.room = max(self.room - candidates, -1)
        if self.room < 0:
            self.pages.clear()
            self.store = self.earlier = None
            return NULL
        cdef Page* page = <Page*>self.store.allocate(sizeof(Page) + candidates * sizeof(Fate))
        self.pages[job] = <size_t>page
        return page

    cdef Page* earlier_page(self, uint64_t job) except? NULL:
        return NULL if self.earlier is None else <Page*><size_t>self.earlier.pages.get(job, 0)
