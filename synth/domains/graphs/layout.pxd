# A packed graph: two node sets and an unordered list of 16-bit edges.
# Observed node n has code n, and latent node n has code 64 + n.

from libc.stdint cimport uint16_t, uint64_t

from synth.kernel.values cimport Blob

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #define lowest_bit(x) ((int)_tzcnt_u64(x))
    #define bit_length(x) (64 - (int)__lzcnt64(x))
    #else
    #define lowest_bit(x) __builtin_ctzll(x)
    #define bit_length(x) (64 - __builtin_clzll(x))
    #endif
    """
    int lowest_bit(uint64_t nonzero) noexcept nogil
    int bit_length(uint64_t nonzero) noexcept nogil

cdef enum:
    LATENT = 64
    CODES = 128
    HEADER = 24  # bytes of a Packed after its Blob

cdef struct Packed:
    Blob blob
    uint64_t observed
    uint64_t latent
    uint64_t edge_sum  # the sum of its edges' hashes, which is the same in any order


cdef inline int bit_count(uint64_t x) noexcept nogil:
    x -= (x >> 1) & 0x5555555555555555ULL
    x = (x & 0x3333333333333333ULL) + ((x >> 2) & 0x3333333333333333ULL)
    return (((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56


cdef inline uint16_t* edges_of(Packed* graph) noexcept nogil:
    return <uint16_t*>(graph + 1)


cdef inline int edge_count(Packed* graph) noexcept nogil:
    return (graph.blob.size - HEADER) >> 1


cdef inline int edge(int start, int end) noexcept nogil:
    return start << 7 | end


cdef inline int start_of(int edge) noexcept nogil:
    return edge >> 7


cdef inline int end_of(int edge) noexcept nogil:
    return edge & 127
