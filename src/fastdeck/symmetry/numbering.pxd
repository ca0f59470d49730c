cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck.symmetry.suits cimport Suits


cdef struct Split:
    uint64_t key  # its first three patterns, which settle the fourth
    uint64_t first
    uint64_t steps[3]  # what one more in a suit's multiset adds to the number
    uint32_t patterns[4]
    uint8_t later[4]  # how many suits after it have its pattern


@cython.final
cdef class Numbering:
    cdef Suits suits
    cdef readonly int width
    cdef int shift
    cdef uint64_t bits[256]
    cdef uint8_t codes[64]  # by the top bits of a de Bruijn sequence, shifted by the card's bit
    cdef Split *splits
    cdef const uint64_t[::1] firsts
    cdef const uint64_t[:, ::1] classes
    cdef uint32_t *by_hash

    cdef bint number_of(self, const uint8_t *cards, uint64_t *number) noexcept nogil
    cdef bint number_spaced(
        self, const uint8_t *cards, Py_ssize_t step, uint64_t *number
    ) noexcept nogil
