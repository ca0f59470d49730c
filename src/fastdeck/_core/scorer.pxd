from fastdeck._core.simd cimport fd_rules


cdef class Scorer:
    cdef fd_rules rules
    cdef int width
    cdef list tables
