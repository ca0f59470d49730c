from libc.stdint cimport uint64_t

from fastdeck._core.simd cimport Deal, fd_output, fd_plan, fd_rows, fd_status


cdef fd_status deal_and_pin(
    Deal deal, const fd_plan *plan, uint64_t start, int count, fd_rows pins, fd_output out
) noexcept nogil
