from libc.stdint cimport int64_t, uint8_t, uint64_t

from fastdeck._core.simd cimport fd_rows


cdef enum:
    MATCHED = 256  # the most hands in one call of `match`


cdef class Matcher:
    cdef const uint64_t[:, ::1] tables
    cdef const int64_t[:, ::1] steps
    cdef const uint8_t[:, ::1] shapes
    cdef int size

    cdef bint match(self, fd_rows hands, int count, uint8_t *fits) noexcept nogil
