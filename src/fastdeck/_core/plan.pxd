from libc.stdint cimport int16_t, uint8_t, uint64_t

from fastdeck._core.key cimport Key
from fastdeck._core.simd cimport (
    fd_kernel, fd_output, fd_plan, fd_pots, fd_rows, fd_rules, fd_source, fd_status,
)


cdef enum:
    MOST_SAMPLED = 2048  # deals in one call of `sample`,
    SAMPLED_CARDS = 1 << 15  # and their cards


cdef class Sampler:
    cdef readonly int cards
    cdef public double deal_ns

    cdef int span(self) noexcept nogil
    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil


cdef class Plan:
    cdef fd_plan plan
    cdef bytes deck
    cdef int16_t *columns
    cdef Sampler sampler

    cpdef int note(self, Key key, uint64_t start, uint64_t count) except -1
    cdef fd_plan keyed(self, Key key) noexcept nogil
    cdef int next_span(
        self, const fd_kernel *kernel, const fd_plan *plan, uint64_t start, uint64_t left,
        uint8_t *sampled, fd_rows *pins
    ) noexcept nogil
    cdef fd_status fill(
        self, const fd_kernel *kernel, Key key, uint64_t start, size_t count, fd_rows pins,
        fd_output out
    ) noexcept nogil
    cdef fd_status play(
        self, const fd_kernel *kernel, Key key, const fd_rules *rules, uint64_t start, size_t count,
        const fd_pots *pots
    ) noexcept nogil
