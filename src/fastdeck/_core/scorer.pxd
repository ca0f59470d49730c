from libc.stdint cimport uint8_t, uint16_t, uint32_t

from fastdeck._core.simd cimport fd_kernel, fd_rules


cdef class Scorer:
    cdef fd_rules rules
    cdef int width
    cdef list tables

    cdef bint settle_one(
        self, const uint8_t *cards, uint32_t folded, uint16_t *scores, uint16_t *outcomes
    ) noexcept
    cdef fd_rules rules_for(self, const fd_kernel *kernel) noexcept
    cdef int list_pots(self, tuple contenders, uint32_t *sets) except -1
