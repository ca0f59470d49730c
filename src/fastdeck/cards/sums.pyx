"""Sums over each hand's cards. Each function takes hands along two axes, with any strides, and
returns False if it meets a card that it cannot count. UNKNOWN always counts nothing."""

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport (
    FD_MOST_TALLIED, FD_OK, FD_PACK, FD_SMALL_DECK, FD_UNKNOWN, count_bits, fd_kernel, fd_rows,
)
from fastdeck.cards.hand_rows cimport add_hands, hands_at, past
from fastdeck.cards.losers cimport losers_of, suit_bit


ctypedef fused number:
    int64_t
    double

ctypedef fused counter:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    float
    double

cdef enum:
    WITH_JOKERS = 54
    LAST = FD_SMALL_DECK - 1  # where a kernel looks for the value of UNKNOWN
    TOGETHER = 1024  # hands

# A suit has 16 bits of one sum in scalar code, and 4 bits of one of two sums in a kernel.
cdef uint64_t[256] SUIT_COUNTERS = 256 * [0]
cdef uint8_t[2 * FD_SMALL_DECK] SUIT_NIBBLES = 128 * [0]
cdef int code
for code in range(FD_PACK):
    SUIT_COUNTERS[code] = 1ULL << 16 * (code % 4)
    SUIT_NIBBLES[code % 4 // 2 * FD_SMALL_DECK + code] = 1 << 4 * (code % 2)


cdef int check_fit(const uint8_t[:, :, :] cards, Py_ssize_t first, Py_ssize_t second) except -1:
    if cards.shape[0] != first or cards.shape[1] != second:
        raise ValueError("the arrays do not fit each other")
    return 0


cdef inline Py_ssize_t parts(const uint8_t[:, :, :] cards, Py_ssize_t rows) noexcept nogil:
    return (cards.shape[0] + rows - 1) // rows


cdef bint suits_a_kernel(const uint8_t[:, :, :] cards) noexcept:
    return cards.shape[0] >= 16 and 0 < cards.shape[2] <= FD_SMALL_DECK


cdef bint add_up_bytes(
    const uint8_t[:, :, :] cards, const int64_t *values, int limit, int64_t[:, :] out
) except -1:
    """False unless every sum fits a byte, counted from the least that it could be."""
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t first = 0, i, j, count, size = cards.shape[2], step = out.strides[0] // 8
    cdef uint8_t table[FD_SMALL_DECK]
    cdef uint8_t sums[FD_MOST_TALLIED]
    cdef int64_t least = 0, most = 0
    cdef int64_t *to
    limit = min(limit, LAST)
    for i in range(limit):
        least, most = min(least, values[i]), max(most, values[i])
    if least < -255 or most > 255 or (most - least) * size > 255:
        return False
    for i in range(FD_SMALL_DECK):
        table[i] = (values[i] if i < limit else 0) - least
    least *= size
    with nogil:
        while first < cards.shape[0]:
            count = min(cards.shape[0] - first, FD_MOST_TALLIED)
            for j in range(cards.shape[1]):
                if kernel.tally(
                    table, 1, limit, hands_at(cards, first, j), size, count, sums
                ) != FD_OK:
                    return False
                to = &out[first, j]
                if step == 1:  # which vectorises
                    for i in range(count):
                        to[i] = least + sums[i]
                else:
                    for i in range(count):
                        to[i * step] = least + sums[i]
            first += count
    return True


def add_up(
    const number[::1] values not None, int limit, const uint8_t[:, :, :] cards not None,
    number[:, :] out not None
):
    """out[i, j] = values[cards[i, j]].sum(), for hands of under 2^31 cards, all below `limit`."""
    cdef Py_ssize_t part, first, j
    cdef uint8_t highest = 0
    check_fit(cards, out.shape[0], out.shape[1])
    if values.shape[0] != 256 or limit < 0:
        raise ValueError("each code needs a value")
    if number is int64_t:
        if suits_a_kernel(cards) and add_up_bytes(cards, &values[0], limit, out):
            return True
    with nogil:
        for part in range(parts(cards, TOGETHER)):
            first = part * TOGETHER
            for j in range(cards.shape[1]):
                highest = max(highest, add_hands(
                    &values[0], <number>0, hands_at(cards, first, j), cards.shape[2],
                    min(cards.shape[0] - first, TOGETHER), &out[first, j], out.strides[0] // 8
                ))
    return highest <= limit


cdef bint count_suits_in_nibbles(const uint8_t[:, :, :] cards, int16_t[:, :, :] out) except -1:
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t first = 0, i, j, suit, count, step = out.strides[1] // 2
    cdef uint8_t sums[2 * FD_MOST_TALLIED]
    cdef const uint8_t *both
    cdef int16_t *to
    cdef int shift
    with nogil:
        while first < cards.shape[0]:
            count = min(cards.shape[0] - first, FD_MOST_TALLIED)
            for j in range(cards.shape[1]):
                if kernel.tally(
                    SUIT_NIBBLES, 2, WITH_JOKERS, hands_at(cards, first, j), cards.shape[2], count,
                    sums
                ) != FD_OK:
                    return False
                for suit in range(4):
                    to, both = &out[suit, first, j], sums + suit // 2 * FD_MOST_TALLIED
                    shift = suit % 2 * 4
                    if step == 1:
                        for i in range(count):
                            to[i] = both[i] >> shift & 15
                    else:
                        for i in range(count):
                            to[i * step] = both[i] >> shift & 15
            first += count
    return True


def count_suits(const uint8_t[:, :, :] cards not None, int16_t[:, :, :] out not None):
    """out[suit, i, j], for hands of fewer than 2^15 cards."""
    cdef Py_ssize_t i, j, k, suit
    cdef uint8_t card, highest = 0
    cdef uint64_t total
    check_fit(cards, out.shape[1], out.shape[2])
    if out.shape[0] != 4:
        raise ValueError("there are four suits")
    if suits_a_kernel(cards) and cards.shape[2] < 16:
        return count_suits_in_nibbles(cards, out)
    with nogil:
        for i in range(cards.shape[0]):
            for j in range(cards.shape[1]):
                total = 0
                for k in range(cards.shape[2]):
                    card = cards[i, j, k]
                    total += SUIT_COUNTERS[card]
                    highest = max(highest, past(card))
                for suit in range(4):
                    out[suit, i, j] = <int16_t>(total >> 16 * suit & 0x7FFF)
    return highest <= WITH_JOKERS


cdef inline bint count_hands(
    fd_rows hands, Py_ssize_t size, Py_ssize_t step, size_t kinds, counter *row,
    Py_ssize_t row_step, Py_ssize_t kind_step, Py_ssize_t rows
) noexcept nogil:
    cdef Py_ssize_t i, k
    cdef size_t card
    for i in range(rows):
        for k in range(size):
            card = hands.cards[i * hands.stride + k * step]
            if card < kinds:
                row[i * row_step + card * kind_step] += 1
            elif card != FD_UNKNOWN:
                return False
    return True


cdef bint count_unrolled(
    fd_rows hands, Py_ssize_t size, size_t kinds, counter *row, Py_ssize_t row_step,
    Py_ssize_t kind_step, Py_ssize_t rows
) noexcept nogil:
    # Constants unroll the loop for the usual sizes.
    if hands.step == kind_step == 1 and size == 5:
        return count_hands(hands, 5, 1, kinds, row, row_step, 1, rows)
    if hands.step == kind_step == 1 and size == 7:
        return count_hands(hands, 7, 1, kinds, row, row_step, 1, rows)
    if hands.step == kind_step == 1 and size == 13:
        return count_hands(hands, 13, 1, kinds, row, row_step, 1, rows)
    if row_step == 1 and size == 7:
        return count_hands(hands, 7, hands.step, kinds, row, 1, kind_step, rows)
    return count_hands(hands, size, hands.step, kinds, row, row_step, kind_step, rows)


def count_kinds(const uint8_t[:, :, :] cards not None, counter[:, :, :] out not None):
    """out[i, j, card] is the number of copies. `out` lies in rows with no gaps, or in columns."""
    cdef Py_ssize_t part, first, count, j, kind, seats = cards.shape[1], item = sizeof(counter)
    cdef Py_ssize_t size = cards.shape[2], kinds = out.shape[2]
    cdef bint counted = True, in_rows = out.is_c_contig()
    check_fit(cards, out.shape[0], out.shape[1])
    if not (0 < kinds <= FD_UNKNOWN and (in_rows or out.strides[0] == item or not out.size)):
        raise ValueError("the counts must lie side by side")
    cdef Py_ssize_t together = 64 if in_rows else TOGETHER
    with nogil:
        for part in range(parts(cards, together) if seats else 0):
            first = part * together
            count = min(cards.shape[0] - first, together)
            if in_rows:
                memset(&out[first, 0, 0], 0, count * seats * kinds * item)
            for j in range(seats):
                for kind in range(0 if in_rows else kinds):
                    memset(&out[first, j, kind], 0, count * item)
                counted &= count_unrolled(
                    hands_at(cards, first, j), size, kinds, &out[first, j, 0],
                    out.strides[0] // item, out.strides[2] // item, count
                )
    return counted


cdef bint set_bits_of_columns(
    const uint64_t *bits, fd_rows hands, int size, int count, uint64_t *out, bint losers
) noexcept nogil:
    """A repeated or bad card leaves the sums with fewer bits than there are known cards."""
    cdef Py_ssize_t unset = 0
    cdef uint8_t known[TOGETHER]
    cdef int i, k
    add_hands(bits, <uint64_t>0, hands, size, count, out, 1)
    memset(known, 0, TOGETHER)
    for k in range(size):
        for i in range(count):
            known[i] += hands.cards[k * hands.step + i] != FD_UNKNOWN
    for i in range(count):
        unset += known[i] - count_bits(out[i])
    for i in range(count if losers else 0):
        out[i] = losers_of(out[i])
    return not unset


def set_bits(const uint8_t[:, :, :] cards not None, uint64_t[:, :] out not None, bint losers=False):
    """out[i, j] has bit `card` set, for cards below 64 that do not repeat. With `losers` it is the
    hand's losers instead, for cards of the pack."""
    cdef Py_ssize_t i, j, k
    cdef uint64_t[256] bits, is_bad
    cdef uint64_t held, repeated = 0
    cdef uint8_t card, limit = FD_PACK if losers else 64
    check_fit(cards, out.shape[0], out.shape[1])
    for k in range(256):
        bits[k] = 0 if k >= limit else suit_bit(k) if losers else 1ULL << k
        is_bad[k] = limit <= k < FD_UNKNOWN
    if cards.strides[0] == 1 and out.strides[0] == 8 and 0 < cards.shape[2] < 256:  # in columns
        with nogil:
            for j in range(cards.shape[1]):
                for k in range(parts(cards, TOGETHER)):
                    i = k * TOGETHER
                    repeated |= not set_bits_of_columns(
                        bits, hands_at(cards, i, j), cards.shape[2],
                        min(cards.shape[0] - i, TOGETHER), &out[i, j], losers
                    )
        return not repeated
    with nogil:
        for i in range(cards.shape[0]):
            for j in range(cards.shape[1]):
                held = 0
                for k in range(cards.shape[2]):
                    card = cards[i, j, k]
                    repeated |= held & bits[card] | is_bad[card]
                    held |= bits[card]
                out[i, j] = losers_of(held) if losers else held
    return not repeated
