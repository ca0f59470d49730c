from libc.stdint cimport uint8_t, uint64_t

from fastdeck._core.simd cimport Deal, fd_plan, fd_rows, fd_status


cdef fd_status deal_and_pin(
    Deal deal, const fd_plan *plan, uint64_t start, int count, fd_rows pins, uint8_t *out
) noexcept nogil
