from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.simd cimport fd_kernel, fd_odds, fd_source


cdef enum:
    MOST_PICKS = 1024  # deals in one call of `pick`
    MOST_COMBOS = 1326


cdef struct Combo:
    uint64_t cards  # as a set
    uint32_t weight, weight_so_far  # the latter includes this combination
    uint32_t tracked  # its tracked cards, as a set of their indexes
    uint8_t pair[2]


cdef struct Seat:
    int count
    fd_odds odds
    uint64_t scale
    Combo combos[MOST_COMBOS]


cdef struct Attempt:
    uint64_t used, failed
    uint32_t tracked
    int row


cdef class Picker:
    cdef int seats
    cdef Seat *ranges
    cdef const uint32_t[:, ::1] ways
    cdef bint guided

    cdef int pick(
        self, const fd_kernel *kernel, const fd_source *deck, uint64_t start, int count,
        uint8_t *out, uint32_t attempts
    ) noexcept nogil
    cdef int first_free_attempt(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t start, int count,
        uint8_t *out, int *rows
    ) noexcept nogil
    cdef void pick_guided(
        self, const fd_source *source, uint64_t start, int seat, uint32_t attempt,
        Attempt *pending, int count, uint8_t *out
    ) noexcept nogil
