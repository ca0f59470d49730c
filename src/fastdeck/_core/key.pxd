from libc.stdint cimport uint32_t, uint64_t

from fastdeck._core.simd cimport fd_source


cdef class Key:
    cdef uint64_t key[4]
    cdef object entropy, sequence
    cdef readonly bint is_watched

    cpdef int note(self, uint32_t purpose, int size, uint64_t start, uint64_t count) except -1
    cdef fd_source source(self, uint32_t purpose, int size) noexcept nogil
