from libc.stdint cimport uint32_t

from fastdeck._core.simd cimport fd_rules


cdef class Scorer:
    cdef fd_rules rules
    cdef int width
    cdef list tables

    cdef int list_pots(self, tuple contenders, uint32_t *sets) except -1
