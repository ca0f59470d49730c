cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t


cdef enum:
    MOST_ROUNDS = 21
    INDEX_BITS = 40  # a suit's key is its pattern above its index


@cython.final
cdef class Suits:
    cdef int rounds, ranks
    cdef int sizes[MOST_ROUNDS]
    cdef uint32_t bases[MOST_ROUNDS]
    cdef const uint16_t *ordinals
    # For a few short rounds, `key_of` and `sets_of` are also tables. Otherwise these are NULL.
    cdef uint64_t *steps  # by the last step plus a set's ordinal: the next step, or at last the key
    cdef uint64_t *sets  # by a pattern's place plus an index: 16 bits for each round
    cdef uint32_t *places  # by pattern

    cdef uint64_t key_of(self, const uint16_t *sets) noexcept nogil
    cdef void sets_of(self, uint64_t pattern, uint64_t index, uint16_t *sets) noexcept nogil
    cdef void fill(self, int turn, uint16_t *sets, int used, size_t step, size_t *end) noexcept


cdef inline uint64_t take_digit(uint64_t *number, uint64_t base) noexcept nogil:
    """Remove the lowest digit of `number` in this base, and return that digit."""
    cdef uint64_t whole = number[0]
    if (whole | base) >> 32:
        number[0] = whole // base
    else:  # some processors divide 32 bits several times as fast
        number[0] = <uint32_t>whole // <uint32_t>base
    return whole - number[0] * base
