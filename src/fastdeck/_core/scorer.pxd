from libc.stdint cimport uint8_t, uint16_t

from fastdeck._core.simd cimport fd_kernel, fd_rules


cdef enum:
    MOST_ROWS = 512  # in one call of `add_pots`


cdef class Scorer:
    cdef fd_rules rules
    cdef int width
    cdef const uint16_t[::1] rung, colex, ladder

    cdef void add_pots(
        self, const fd_kernel *kernel, const uint8_t *rows, size_t stride, int count,
        const double *weights, double *pots
    ) noexcept nogil
