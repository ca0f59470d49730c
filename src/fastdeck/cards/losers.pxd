# A bridge hand's losers, from a bit for each card: 16 bits a suit, with the two lowest.
from libc.stdint cimport uint64_t


cdef inline uint64_t suit_bit(int card) noexcept nogil:
    return 1ULL << (16 * (card % 4) + card // 4)


cdef inline int losers_of(uint64_t hand) noexcept nogil:
    """The ace, king and queen each lose if a suit lacks them, and is that long."""
    cdef uint64_t ones = 0x0001000100010001ULL, left = hand, found = 0
    cdef int rank
    for rank in range(12, 9, -1):
        found += (left + 0x7FFF * ones) >> 15 & ~hand >> rank & ones
        left &= (left | ones << 15) - ones
    return found * ones >> 48
