# A bridge hand's losers, from a bit for each card: 16 bits a suit, with the deuce lowest.
from libc.stdint cimport uint64_t


cdef inline uint64_t suit_bit(int card) noexcept nogil:
    """Return the card's bit in a hand that is laid out suit by suit."""
    return 1ULL << (16 * (card % 4) + card // 4)


cdef inline int losers_of(uint64_t hand) noexcept nogil:
    """Count the ace, king and queen that each suit lacks, if it is long enough to lose them."""
    cdef uint64_t ones = 0x0001000100010001ULL  # the lowest bit of each suit
    cdef uint64_t left = hand  # each round drops one card of each suit
    cdef uint64_t losers = 0  # a count for each suit
    cdef uint64_t has_cards
    cdef int rank
    for rank in range(12, 9, -1):
        has_cards = (left + 0x7FFF * ones) >> 15
        losers += has_cards & (~hand >> rank) & ones
        left &= (left | ones << 15) - ones
    return losers * ones >> 48  # the product adds the four counts up in its top bits
