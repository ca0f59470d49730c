from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.plan cimport Sampler
from fastdeck._core.simd cimport FD_MOST_SEATS, fd_kernel, fd_odds, fd_source


cdef struct Combo:
    uint64_t cards  # as a set
    uint32_t weight, weight_so_far  # the latter includes this combination
    uint32_t tracked  # its tracked cards, as a set of their indexes
    uint8_t pair[2]


cdef struct Seat:
    int count
    fd_odds odds
    uint64_t scale
    Combo *combos


cdef struct Attempt:
    uint64_t used, failed
    uint32_t tracked
    int row


cdef class RangeSampler(Sampler):
    cdef int seats
    cdef Seat ranges[FD_MOST_SEATS]
    cdef const uint32_t[:, ::1] ways
    cdef readonly bint guided

    cdef int pick(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out,
        uint32_t attempts
    ) noexcept nogil
    cdef int first_free_attempt(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t start, int count,
        uint8_t *out, int *rows
    ) noexcept nogil
    cdef void pick_guided(
        self, const fd_source *source, uint64_t start, int seat, uint32_t attempt,
        Attempt *pending, int count, uint8_t *out
    ) noexcept nogil
