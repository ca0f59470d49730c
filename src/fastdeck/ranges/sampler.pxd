from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastdeck._core.plan cimport Sampler
from fastdeck._core.simd cimport FD_MOST_SEATS, fd_kernel, fd_odds, fd_source


# One hand of a range.
cdef struct Combo:
    uint64_t cards  # as a set
    uint32_t weight
    uint32_t tracked  # its tracked cards, as a set of their indexes
    uint8_t codes[4]


# The hands of one seat's range that can be dealt.
cdef struct Seat:
    int count
    uint32_t heaviest
    fd_odds odds  # for two-card hands, whose total fits
    uint64_t total, scale
    Combo *combos
    uint64_t *running  # each combination's weight and those before it
    uint32_t *cutpoints  # with unequal weights: where to start searching, by `point >> shift`
    int shift
    uint16_t *by_point  # for the kernels: the hand that each point picks


# One deal's attempt, as it goes from seat to seat.
cdef struct Attempt:
    uint64_t used, failed
    uint32_t tracked
    int row


cdef class RangeSampler(Sampler):
    cdef int seats, hand_size
    cdef Seat ranges[FD_MOST_SEATS]
    cdef const uint32_t[:, ::1] ways
    cdef readonly bint guided
    cdef bint in_vectors

    cdef int pick(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out,
        uint32_t attempts
    ) noexcept nogil
    cdef int vector_attempt(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t start, uint32_t attempt,
        int *rows, int count, uint8_t *out
    ) noexcept nogil
    cdef int free_attempt(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t start, uint32_t attempt,
        int *rows, int count, uint8_t *out
    ) noexcept nogil
    cdef int wide_attempt(
        self, const fd_source *source, uint64_t start, uint32_t attempt, int *rows, int count,
        uint8_t *out
    ) noexcept nogil
    cdef void pick_guided(
        self, const fd_source *source, uint64_t start, int seat, uint32_t attempt,
        Attempt *pending, int count, uint8_t *out
    ) noexcept nogil
    cdef void pick_four(
        self, const fd_source *source, uint64_t start, int seat, uint32_t attempt,
        Attempt *pending, int count, uint8_t *out
    ) noexcept nogil
