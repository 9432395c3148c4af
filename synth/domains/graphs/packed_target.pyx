"""The compiled twin of target.py."""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from synth.domains.graphs.layout cimport (
    CODES, LATENT, Packed, bit_count, edge, edge_count, edges_of, end_of, lowest_bit, start_of,
)
from synth.kernel.values cimport EXACT, Target, Value

# Each edge adds one of these to a tally: four counters of 16 bits in one word.
cdef uint64_t MIXED = 1ULL, HIDDEN = 1ULL << 16, WANTED = 1ULL << 32, WANTED_FLIPPED = 1ULL << 48

cdef struct Profile:
    uint64_t parents, children
    int latent_parents, latent_children


@cython.final
cdef class CompiledGraphTarget(Target):
    cdef bint directed
    cdef uint64_t observed
    cdef int latent_count, mixed, hidden, size, profile_count
    cdef int[LATENT] latent_neighbours
    cdef Profile[LATENT] profiles
    cdef unsigned char[CODES * CODES] kinds
    cdef uint64_t[5] tallies

    def __init__(self, outline, bint directed):
        cdef int start, end
        self.directed, self.observed, self.size = directed, outline.observed, outline.size
        self.latent_count, self.mixed, self.hidden = outline.latent_count, outline.mixed, outline.hidden
        for node, count in outline.latent_neighbours.items():
            self.latent_neighbours[node] = count
        for parents, children, latent_parents, latent_children in set(outline.profiles):
            self.profiles[self.profile_count] = Profile(parents, children, latent_parents, latent_children)
            self.profile_count += 1
        self.tallies[:] = [0, MIXED, HIDDEN, WANTED, HIDDEN + WANTED_FLIPPED]
        for start in range(CODES):
            for end in range(CODES):
                self.kinds[edge(start, end)] = (start >= LATENT) + (end >= LATENT)
        for start, end in outline.plain:
            self.kinds[edge(start, end)], self.kinds[edge(LATENT + start, LATENT + end)] = 3, 4

    cdef int rate(self, Value value, bint graded) noexcept nogil:
        cdef Packed* graph = <Packed*>value
        cdef int i, count = edge_count(graph)
        cdef uint64_t tally = 0
        for i in range(count):
            tally += self.tallies[self.kinds[edges_of(graph)[i]]]
        cdef int mixed = <uint16_t>tally, hidden = <uint16_t>(tally >> 16), plain = count - mixed - hidden
        cdef int wanted = <uint16_t>(tally >> 32), wanted_flipped = tally >> 48
        cdef int observed_count = bit_count(graph.observed), latent_count = bit_count(graph.latent)
        cdef int size = observed_count + latent_count + count

        cdef bint fits = (
            (plain == wanted) & (mixed <= self.mixed) & (hidden <= self.hidden)
            & (latent_count <= self.latent_count) & (graph.observed & ~self.observed == 0)
        ) and (plain == count or self.holds_latents(graph, 0))
        if fits and size == self.size:
            return EXACT
        fits = fits or (
            (hidden == wanted_flipped) & (mixed <= self.mixed) & (plain <= self.hidden)
            & (observed_count <= self.latent_count) & (graph.latent & ~self.observed == 0)
        ) and (hidden == count or self.holds_latents(graph, LATENT))
        if not (fits or graded):
            return ~0
        cdef int common = (
            bit_count(graph.observed & self.observed) + min(latent_count, self.latent_count)
            + wanted + min(mixed, self.mixed) + min(hidden, self.hidden)
        )
        cdef int rating = EXACT // 2 * common // (size + self.size - common)
        return rating if fits else ~rating

    cdef bint holds_latents(self, Packed* graph, int flip) noexcept nogil:
        """The tests on single nodes. `flip` is LATENT to read the graph flipped, and otherwise 0."""
        cdef Profile[LATENT] profiles
        cdef unsigned char[LATENT] neighbours
        cdef uint64_t latent = graph.observed if flip else graph.latent, left = latent
        cdef int i, start, end
        memset(neighbours, 0, sizeof(neighbours))
        while left:
            profiles[lowest_bit(left)] = Profile(0, 0, 0, 0)
            left &= left - 1
        for i in range(edge_count(graph)):
            start, end = start_of(edges_of(graph)[i]) ^ flip, end_of(edges_of(graph)[i]) ^ flip
            if start >= LATENT and end >= LATENT:
                profiles[start - LATENT].latent_children += 1
                profiles[end - LATENT].latent_parents += self.directed
                profiles[end - LATENT].latent_children += not self.directed
            elif start >= LATENT or end >= LATENT:
                if self.directed and end >= LATENT:
                    profiles[end - LATENT].parents |= 1ULL << start
                else:
                    profiles[max(start, end) - LATENT].children |= 1ULL << min(start, end)
                neighbours[min(start, end)] += 1
                if neighbours[min(start, end)] > self.latent_neighbours[min(start, end)]:
                    return False
        while latent:
            if not self.covers(&profiles[lowest_bit(latent)]):
                return False
            latent &= latent - 1
        return True

    cdef inline bint covers(self, Profile* part) noexcept nogil:
        cdef Profile* whole
        cdef int i
        for i in range(self.profile_count):
            whole = &self.profiles[i]
            if (
                ((part.parents & ~whole.parents) | (part.children & ~whole.children) == 0)
                & (part.latent_parents <= whole.latent_parents) & (part.latent_children <= whole.latent_children)
            ):
                return True
        return False
