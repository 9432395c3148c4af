"""The twin of marginals.plain_slopes. It takes a few pairs of a restart and an example at a time, to stay in cache."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport logf
from libc.stdlib cimport free, malloc

cdef extern from *:
    """
    enum { LANES = 32 };
    #define EACH_LANE for (int lane = 0; lane < LANES; lane++)
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    #define WIDE_VOID __attribute__((target_clones("avx2", "default"), optimize("O3"))) void
    #else
    #define WIDE_VOID void
    #endif
    static inline void add_product(float *__restrict into, const float *a, const float *b) {
        EACH_LANE into[lane] += a[lane] * b[lane];
    }
    static inline void add_lanes(float *__restrict into, const float *a) {
        EACH_LANE into[lane] += a[lane];
    }
    static inline void scale_lanes(float *__restrict into, const float *a) {
        EACH_LANE into[lane] *= a[lane];
    }
    static inline void fill_lanes(float *into, float value) {
        EACH_LANE into[lane] = value;
    }
    """
    enum: LANES
    ctypedef void wide_void "WIDE_VOID"  # such a function is also built for wider vectors, where there are any
    void add_product(float* into, const float* a, const float* b) noexcept nogil
    void add_lanes(float* into, const float* a) noexcept nogil
    void scale_lanes(float* into, const float* a) noexcept nogil
    void fill_lanes(float* into, float value) noexcept nogil


cdef wide_void forward(const int[:, ::1] terms, const int[:, ::1] groups, float* marginals, float tiny) noexcept nogil:
    cdef float total[LANES]
    cdef Py_ssize_t group, slot, term, lane
    cdef const int* row
    for group in range(groups.shape[0]):
        for slot in range(groups[group, 0], groups[group, 1]):
            fill_lanes(marginals + slot * LANES, tiny)
        for term in range(groups[group, 2], groups[group, 3]):
            row = &terms[term, 0]
            add_product(marginals + row[0] * LANES, marginals + row[1] * LANES, marginals + row[2] * LANES)
        fill_lanes(total, 0)
        for slot in range(groups[group, 0], groups[group, 1]):
            add_lanes(total, marginals + slot * LANES)
        for lane in range(LANES):
            total[lane] = <float>1 / total[lane]
        for slot in range(groups[group, 0], groups[group, 1]):
            scale_lanes(marginals + slot * LANES, total)


cdef wide_void backward(
    const int[:, ::1] terms, const int[:, ::1] groups, const float* marginals, float* slopes, float tiny
) noexcept nogil:
    cdef float mean[LANES]
    cdef Py_ssize_t group, slot, term, lane
    cdef const int* row
    for group in range(groups.shape[0] - 1, -1, -1):
        fill_lanes(mean, 0)
        for slot in range(groups[group, 0], groups[group, 1]):
            add_product(mean, slopes + slot * LANES, marginals + slot * LANES)
        for lane in range(LANES):
            mean[lane] = tiny - mean[lane]
        for slot in range(groups[group, 0], groups[group, 1]):
            add_lanes(slopes + slot * LANES, mean)
        for term in range(groups[group, 2], groups[group, 3]):
            row = &terms[term, 0]
            add_product(slopes + row[1] * LANES, slopes + row[0] * LANES, marginals + row[2] * LANES)
            add_product(slopes + row[2] * LANES, slopes + row[0] * LANES, marginals + row[1] * LANES)


def slopes(
    const int[:, ::1] terms,
    const int[:, ::1] groups,
    Py_ssize_t size,
    const float[:, ::1] params,
    const float[:, ::1] inputs,
    const float[::1] say,
    const int[:, ::1] wanted,
    float floor,
    float tiny,
    float[::1] losses,
    float[:, ::1] by_param,
    float[:, ::1] by_input,
):
    cdef Py_ssize_t restarts = say.shape[0], pairs = restarts * wanted.shape[1]
    cdef Py_ssize_t first = 0, used, lane, slot, output, at
    cdef Py_ssize_t restart[LANES]
    cdef Py_ssize_t example[LANES]
    cdef Py_ssize_t first_input = 1 + params.shape[0]
    cdef float* marginals = <float*>malloc(2 * size * LANES * sizeof(float))
    cdef float* slope = marginals + size * LANES
    if marginals == NULL:
        raise MemoryError
    try:
        fill_lanes(marginals, 1)
        while first < pairs:
            PyErr_CheckSignals()  # one call can outlast the timeout
            used = min(<Py_ssize_t>LANES, pairs - first)
            for lane in range(LANES):  # spare lanes repeat the last pair
                at = first + min(lane, used - 1)
                restart[lane], example[lane] = at % restarts, at // restarts
            for slot in range(params.shape[0]):
                for lane in range(LANES):
                    marginals[(1 + slot) * LANES + lane] = params[slot, restart[lane]] + tiny
            for slot in range(inputs.shape[0]):
                for lane in range(LANES):
                    marginals[(first_input + slot) * LANES + lane] = inputs[slot, example[lane]] + tiny
            forward(terms, groups, marginals, tiny)

            for slot in range(size):
                fill_lanes(slope + slot * LANES, 0)
            for output in range(wanted.shape[0]):
                for lane in range(used):
                    at = wanted[output, example[lane]] * LANES + lane
                    losses[restart[lane]] -= logf(marginals[at] + floor)
                    slope[at] -= <float>1 / (marginals[at] + floor)
            backward(terms, groups, marginals, slope, tiny)
            for slot in range(params.shape[0]):
                for lane in range(used):
                    by_param[slot, restart[lane]] += slope[(1 + slot) * LANES + lane]
            for slot in range(inputs.shape[0]):
                for lane in range(used):
                    by_input[slot, example[lane]] += say[restart[lane]] * slope[(first_input + slot) * LANES + lane]
            first += LANES
    finally:
        free(marginals)
