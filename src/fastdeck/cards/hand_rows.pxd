# How the values of a run of hands are added up.
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from fastdeck._core.simd cimport fd_rows


ctypedef fused summand:
    int64_t
    uint64_t
    double


cdef inline uint8_t past(uint8_t card) noexcept nogil:
    """Return the least limit that allows this card. It is 0 for UNKNOWN."""
    return <uint8_t>(card + 1)


cdef inline uint8_t add_rows(
    const summand *table, summand first, fd_rows hands, int size, Py_ssize_t step, int count,
    summand *sums, Py_ssize_t sum_step
) noexcept nogil:
    """Do the work of `add_hands` a hand at a time, for cards that lie `step` apart."""
    cdef uint8_t card, next_card
    cdef uint8_t limit = 0
    cdef summand total
    cdef Py_ssize_t row, pair
    for row in range(count):
        total = first
        for pair in range(size // 2):
            card = hands.cards[2 * pair * step]
            next_card = hands.cards[(2 * pair + 1) * step]
            total = total + table[card] + table[next_card]
            limit = max(limit, past(card), past(next_card))
        if size % 2:
            card = hands.cards[(size - 1) * step]
            total += table[card]
            limit = max(limit, past(card))
        sums[row * sum_step] = total
        hands.cards += hands.stride
    return limit


cdef inline uint8_t add_hands(
    const summand *table, summand first, fd_rows hands, int size, int count, summand *sums,
    Py_ssize_t sum_step
) noexcept nogil:
    """Write `first` plus each hand's values, added from left to right in any memory order.

    Return the least limit that allows every card, which costs nothing where it is not used.
    """
    cdef summand total[8]
    cdef uint8_t cards[8]
    cdef uint8_t limit = 0
    cdef Py_ssize_t first_row, row, place
    cdef Py_ssize_t done = count - count % 8 if hands.stride == 1 else 0
    if hands.step == 1 and size == 13:  # constants unroll the loop for a hand, or two together
        return add_rows(table, first, hands, 13, 1, count, sums, sum_step)
    if hands.step == 1 and size == 26:
        return add_rows(table, first, hands, 26, 1, count, sums, sum_step)
    for first_row in range(0, done, 8):  # in columns, the cards of eight hands come in one load
        for row in range(8):
            total[row] = first
        for place in range(size):
            memcpy(cards, hands.cards + place * hands.step + first_row, 8)
            for row in range(8):
                total[row] += table[cards[row]]
        for row in range(8):
            sums[0] = total[row]
            sums += sum_step
    if done:
        for place in range(size):
            for row in range(done):
                limit = max(limit, past(hands.cards[place * hands.step + row]))
    hands.cards += done
    return max(limit, add_rows(table, first, hands, size, hands.step, count - done, sums, sum_step))
