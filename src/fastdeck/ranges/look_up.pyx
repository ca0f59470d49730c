"""Looks up each hand of a batch in a table of all the hands of its size."""

from libc.stdint cimport int16_t, uint8_t, uint32_t

from fastdeck._core.grids cimport Grid, grid_of, hands_at, result_at, results_for
from fastdeck._core.simd cimport FD_PACK, fd_rows


ctypedef fused entry:
    uint8_t
    int16_t

cdef enum:
    CODES = 256
    FOUR_CARD_HANDS = 270725


cdef inline entry look_up_seat(
    const entry *table, fd_rows hands, Py_ssize_t count, char *out, Py_ssize_t stride
) noexcept nogil:
    """Write the entry of each of one seat's hands, and return the bits of them all together."""
    cdef const uint8_t *hand = hands.cards
    cdef entry value
    cdef entry together = 0
    cdef Py_ssize_t row
    if hands.stride == 1 and stride == sizeof(entry):  # as a statistic gets them
        for row in range(count):
            value = table[CODES * <size_t>hand[row] + hand[row + hands.step]]
            (<entry *>out)[row] = value
            together |= value
        return together
    for _ in range(count):
        value = table[CODES * <size_t>hand[0] + hand[hands.step]]
        (<entry *>out)[0] = value
        together |= value
        hand += hands.stride
        out += stride
    return together


cdef bint look_up_seats(const entry *table, const Grid *cards, const Grid *out) noexcept nogil:
    """Write the entry of every hand, and return False if any is negative."""
    cdef Py_ssize_t seat
    cdef entry together = 0
    for seat in range(cards.shape[1]):
        together |= look_up_seat(
            table, hands_at(cards, 0, seat), cards.shape[0], <char *>result_at(out, 0, seat),
            out.strides[0]
        )
    return together >= 0


def look_up_two(table, hands, out):
    """Write ``table[first, second]`` for each hand, and return False if any entry is negative.

    The table is of booleans or int16, with a row and a column for each of the 256 codes.
    """
    cdef Py_ssize_t size = table.itemsize
    cdef Grid entries = grid_of(table, size)
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid results = results_for(&cards, out, size, 2)
    cdef bint is_sound
    if (
        cards.shape[2] != 2 or size > 2 or entries.shape[1] != CODES or entries.shape[2] != CODES
        or entries.strides[1] != CODES * size or entries.strides[2] != size
    ):
        raise ValueError("the arrays do not fit each other")
    with nogil:
        if size == 1:
            is_sound = look_up_seats(<const uint8_t *>entries.data, &cards, &results)
        else:
            is_sound = look_up_seats(<const int16_t *>entries.data, &cards, &results)
    return is_sound


cdef inline void put_in_order(uint32_t *low, uint32_t *high) noexcept nogil:
    """Sort two cards, without a branch."""
    cdef uint32_t least = min(low[0], high[0])
    high[0] ^= low[0] ^ least
    low[0] = least


cdef inline bint has_weight(const uint32_t *weights, fd_rows hand) noexcept nogil:
    """Say whether a hand is four different cards of the pack, and has any weight."""
    cdef uint32_t card[4]
    cdef int place
    for place in range(4):
        card[place] = hand.cards[place * hand.step]
    put_in_order(&card[0], &card[1])
    put_in_order(&card[2], &card[3])
    put_in_order(&card[0], &card[2])
    put_in_order(&card[1], &card[3])
    put_in_order(&card[1], &card[2])
    if not card[0] < card[1] < card[2] < card[3] < FD_PACK:
        return False
    cdef uint32_t number = card[0]  # as combos.py numbers it
    number += card[1] * (card[1] - 1) // 2
    number += card[2] * (card[2] - 1) * (card[2] - 2) // 6
    number += card[3] * (card[3] - 1) * (card[3] - 2) * (card[3] - 3) // 24
    return weights[number] != 0


def look_up_four(const uint32_t[::1] weights not None, hands, out):
    """Write whether each hand is four different cards of the pack, and has any weight."""
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid results = results_for(&cards, out, 1, 2)
    cdef Py_ssize_t row, seat
    if cards.shape[2] != 4 or weights.shape[0] != FOUR_CARD_HANDS:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for row in range(cards.shape[0]):
            for seat in range(cards.shape[1]):
                (<uint8_t *>result_at(&results, row, seat))[0] = has_weight(
                    &weights[0], hands_at(&cards, row, seat)
                )
    return True
