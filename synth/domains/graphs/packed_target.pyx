"""The compiled twin of target.py."""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from synth.domains.graphs.layout cimport (
    CODES, LATENT, Packed, bit_count, edge, edge_count, edges_of, end_of, lowest_bit, start_of,
)
from synth.kernel.values cimport EXACT, Target, Value

cdef enum EdgeKind:  # the first three are its number of latent ends
    UNWANTED_PLAIN, ONE_LATENT, TWO_LATENT, WANTED_PLAIN, WANTED_IF_FLIPPED

# By its kind, each edge adds one of these to a tally: four counters of 16 bits in one word.
cdef uint64_t MIXED = 1ULL, HIDDEN = 1ULL << 16, WANTED = 1ULL << 32, WANTED_FLIPPED = 1ULL << 48


@cython.final
cdef class CompiledGraphTarget(Target):
    cdef bint directed
    cdef uint64_t observed, latent
    cdef int latent_count, mixed, hidden, size
    cdef int[LATENT] latent_neighbours
    cdef uint64_t[CODES] latent_parents, latent_children
    cdef uint64_t[LATENT + 1] with_parents, with_children
    cdef unsigned char[CODES * CODES] kinds
    cdef uint64_t[5] tallies

    def __init__(self, target):
        cdef int start, end
        outline, directed = target.outline, target.directed
        self.directed, self.observed, self.size = directed, outline.observed, outline.size
        self.latent = target.latent
        self.latent_count, self.mixed, self.hidden = outline.latent_count, outline.mixed, outline.hidden
        for node, count in outline.latent_neighbours.items():
            self.latent_neighbours[node] = count
        for node in {*target.latent_parents, *target.latent_children}:
            start = node if node >= 0 else LATENT + ~node
            self.latent_parents[start] = target.latent_parents[node]
            self.latent_children[start] = target.latent_children[node]
        for count in range(LATENT + 1):
            self.with_parents[count], self.with_children[count] = target.with_parents[count], target.with_children[count]
        self.tallies[:] = [0, MIXED, HIDDEN, WANTED, HIDDEN + WANTED_FLIPPED]
        for start in range(CODES):
            for end in range(CODES):
                self.kinds[edge(start, end)] = (start >= LATENT) + (end >= LATENT)
        for start, end in outline.plain:
            self.kinds[edge(start, end)] = WANTED_PLAIN
            self.kinds[edge(LATENT + start, LATENT + end)] = WANTED_IF_FLIPPED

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
        ) and (plain == count or self.places_latents(graph, 0))
        if fits and size == self.size:
            return EXACT
        fits = fits or (
            (hidden == wanted_flipped) & (mixed <= self.mixed) & (plain <= self.hidden)
            & (observed_count <= self.latent_count) & (graph.latent & ~self.observed == 0)
        ) and (hidden == count or self.places_latents(graph, LATENT))
        if not (fits or graded):
            return ~0
        cdef int common = (
            bit_count(graph.observed & self.observed) + min(latent_count, self.latent_count)
            + wanted + min(mixed, self.mixed) + min(hidden, self.hidden)
        )
        cdef int rating = EXACT // 2 * common // (size + self.size - common)
        return rating if fits else ~rating

    cdef bint places_latents(self, Packed* graph, int flip) noexcept nogil:
        """`flip` is LATENT to read the graph flipped, and otherwise 0."""
        cdef uint64_t[LATENT] places
        cdef unsigned char[LATENT] neighbours, parents, children
        cdef uint64_t latent = graph.observed if flip else graph.latent, left = latent, taken = 0, own
        cdef int i, start, end
        cdef bint has_hidden_edges = False
        memset(neighbours, 0, LATENT)
        memset(parents, 0, LATENT)
        memset(children, 0, LATENT)
        while left:
            places[lowest_bit(left)] = self.latent
            left &= left - 1
        for i in range(edge_count(graph)):
            start, end = start_of(edges_of(graph)[i]) ^ flip, end_of(edges_of(graph)[i]) ^ flip
            if start >= LATENT and end >= LATENT:
                has_hidden_edges = True
                # With no directions, parents and children are the same nodes, and one count will do.
                children[start - LATENT] += 1
                parents[end - LATENT] += self.directed
                children[end - LATENT] += not self.directed
            elif start >= LATENT or end >= LATENT:
                if start >= LATENT:
                    places[start - LATENT] &= self.latent_parents[end]
                else:
                    places[end - LATENT] &= self.latent_children[start]
                neighbours[min(start, end)] += 1
                if neighbours[min(start, end)] > self.latent_neighbours[min(start, end)]:
                    return False
        while latent:
            i, latent = lowest_bit(latent), latent & (latent - 1)
            places[i] = own = places[i] & self.with_parents[parents[i]] & self.with_children[children[i]]
            if not own & (own - 1):
                if not own & ~taken:
                    return False
                taken |= own
        for i in range(edge_count(graph) if has_hidden_edges else 0):
            start, end = start_of(edges_of(graph)[i]) ^ flip, end_of(edges_of(graph)[i]) ^ flip
            if start >= LATENT and end >= LATENT and not self.links(places[start - LATENT], places[end - LATENT]):
                return False
        return True

    cdef inline bint links(self, uint64_t starts, uint64_t ends) noexcept nogil:
        while starts and not self.latent_children[LATENT + lowest_bit(starts)] & ends:
            starts &= starts - 1
        return starts != 0
