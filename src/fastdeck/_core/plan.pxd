from libc.stdint cimport int16_t, uint8_t, uint64_t

from fastdeck._core.picker cimport Picker
from fastdeck._core.simd cimport SeatPots, fd_kernel, fd_plan, fd_rows, fd_rules, fd_status


cdef class Plan:
    cdef fd_plan plan
    cdef bytes deck
    cdef int16_t *columns
    cdef Picker picker
    cdef bint scalar_pins

    cdef bint deals_in_vectors(self, const fd_kernel *kernel) noexcept nogil
    cdef int next_span(
        self, const fd_kernel *kernel, uint64_t start, uint64_t left, uint8_t *picked, fd_rows *pins
    ) noexcept nogil
    cdef fd_status fill(
        self, const fd_kernel *kernel, uint64_t start, size_t count, fd_rows pins, uint8_t *out
    ) noexcept nogil
    cdef fd_status play(
        self, const fd_kernel *kernel, const fd_rules *rules, uint64_t start, size_t count,
        SeatPots *pots
    ) noexcept nogil
