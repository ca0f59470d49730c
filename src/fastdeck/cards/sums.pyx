"""Sums over each hand's cards. Each function takes one hand, or hands along two axes with
any strides, and returns False if it meets a card that it cannot count. UNKNOWN always counts
nothing."""

from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.grids cimport Grid, grid_of, hands_at, item_at, result_at, results_for
from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport (
    FD_MOST_TALLIED, FD_OK, FD_PACK, FD_SMALL_DECK, FD_UNKNOWN, count_bits, fd_kernel, fd_rows,
)
from fastdeck.cards.hand_rows cimport add_hands, past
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


# For each code: its bit in a mask, its bit among a bridge hand's suits, and whether it has none.
cdef uint64_t[2][256] BITS, LACKS_A_BIT
for code in range(256):
    BITS[0][code] = 1ULL << code if code < 64 else 0
    BITS[1][code] = suit_bit(code) if code < FD_PACK else 0
    LACKS_A_BIT[0][code] = 64 <= code < FD_UNKNOWN
    LACKS_A_BIT[1][code] = FD_PACK <= code < FD_UNKNOWN


cdef inline Py_ssize_t parts(const Grid *cards, Py_ssize_t rows) noexcept nogil:
    return (cards.shape[0] + rows - 1) // rows


cdef bint suits_a_kernel(const Grid *cards) noexcept:
    return cards.shape[0] >= 16 and 0 < cards.shape[2] <= FD_SMALL_DECK


cdef bint add_up_bytes(
    const Grid *cards, const int64_t *values, int limit, const Grid *out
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
                to = <int64_t *>result_at(out, first, j)
                if step == 1:  # which vectorises
                    for i in range(count):
                        to[i] = least + sums[i]
                else:
                    for i in range(count):
                        to[i * step] = least + sums[i]
            first += count
    return True


cdef bint add_up_numbers(
    const Grid *cards, const number *values, int limit, const Grid *out
) noexcept nogil:
    cdef Py_ssize_t part, first, j
    cdef uint8_t highest = 0
    for part in range(parts(cards, TOGETHER)):
        first = part * TOGETHER
        for j in range(cards.shape[1]):
            highest = max(highest, add_hands(
                values, <number>0, hands_at(cards, first, j), cards.shape[2],
                min(cards.shape[0] - first, TOGETHER), <number *>result_at(out, first, j),
                out.strides[0] // 8
            ))
    return highest <= limit


cdef union Values:
    int64_t whole[256]
    double fractional[256]


def add_up(values, bint are_floats, hands, sums):
    """Write values[hands].sum(-1), for int64 or float64 values and hands of under 2^31 cards.
    Whole numbers that could overflow give False too."""
    cdef Grid cards = grid_of(hands, 1), given = grid_of(values, 8)
    cdef Grid out = results_for(&cards, sums, 8, 2)
    cdef Values table
    cdef int card, limit = min(given.shape[2], FD_UNKNOWN)
    cdef int64_t largest = INT64_MAX // max(cards.shape[2], 1)
    cdef bint counted
    memset(&table, 0, sizeof(table))
    for card in range(limit):
        memcpy(&table.whole[card], item_at(&given, 0, 0, card), 8)
        if not (are_floats or -largest <= table.whole[card] <= largest):
            return False
    if not are_floats and suits_a_kernel(&cards):
        if add_up_bytes(&cards, table.whole, limit, &out):
            return True
    with nogil:
        if are_floats:
            counted = add_up_numbers(&cards, &table.fractional[0], limit, &out)
        else:
            counted = add_up_numbers(&cards, &table.whole[0], limit, &out)
    return counted


cdef bint count_suits_in_nibbles(const Grid *cards, const Grid *out) except -1:
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t first = 0, i, j, suit, count, step = out.strides[0] // 2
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
                    to = <int16_t *>item_at(out, first, j, suit)
                    both = sums + suit // 2 * FD_MOST_TALLIED
                    shift = suit % 2 * 4
                    if step == 1:
                        for i in range(count):
                            to[i] = both[i] >> shift & 15
                    else:
                        for i in range(count):
                            to[i * step] = both[i] >> shift & 15
            first += count
    return True


def count_suits(hands, lengths):
    """Write each hand's four int16 lengths, for hands of fewer than 2^15 cards."""
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid out = results_for(&cards, lengths, 2, 3)
    cdef Py_ssize_t i, j, k, suit
    cdef uint8_t card, highest = 0
    cdef uint64_t total
    if out.shape[2] != 4:
        raise ValueError("there are four suits")
    if suits_a_kernel(&cards) and cards.shape[2] < 16:
        return count_suits_in_nibbles(&cards, &out)
    with nogil:
        for i in range(cards.shape[0]):
            for j in range(cards.shape[1]):
                total = 0
                for k in range(cards.shape[2]):
                    card = (<uint8_t *>item_at(&cards, i, j, k))[0]
                    total += SUIT_COUNTERS[card]
                    highest = max(highest, past(card))
                for suit in range(4):
                    (<int16_t *>item_at(&out, i, j, suit))[0] = total >> 16 * suit & 0x7FFF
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


cdef bint count_into(
    const Grid *cards, const Grid *out, bint in_rows, counter *start
) noexcept nogil:
    """`start` is there to choose the type of the counts."""
    cdef Py_ssize_t part, first, count, j, kind, seats = cards.shape[1], item = sizeof(counter)
    cdef Py_ssize_t kinds = out.shape[2], together = 64 if in_rows else TOGETHER
    cdef bint counted = True
    for part in range(parts(cards, together) if seats else 0):
        first = part * together
        count = min(cards.shape[0] - first, together)
        if in_rows:
            memset(result_at(out, first, 0), 0, count * seats * kinds * item)
        for j in range(seats):
            for kind in range(0 if in_rows else kinds):
                memset(item_at(out, first, j, kind), 0, count * item)
            start = <counter *>result_at(out, first, j)
            counted &= count_unrolled(
                hands_at(cards, first, j), cards.shape[2], kinds, start, out.strides[0] // item,
                out.strides[2] // item, count
            )
    return counted


def count_kinds(hands, copies):
    """Write how many copies of each card a hand has. `copies` lies in rows with no gaps, or in
    columns, and holds integers, float32 or float64."""
    cdef Py_ssize_t item = copies.itemsize
    cdef bint is_float = copies.dtype.kind == "f", in_rows = copies.flags.c_contiguous, counted
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid out = results_for(&cards, copies, item, 3)
    if not (0 < out.shape[2] <= FD_UNKNOWN and (in_rows or out.strides[0] == item)):
        raise ValueError("the counts must lie side by side")
    with nogil:
        if item == 1:
            counted = count_into(&cards, &out, in_rows, <uint8_t *>out.data)
        elif item == 2:
            counted = count_into(&cards, &out, in_rows, <uint16_t *>out.data)
        elif item == 4 and is_float:
            counted = count_into(&cards, &out, in_rows, <float *>out.data)
        elif item == 4:
            counted = count_into(&cards, &out, in_rows, <uint32_t *>out.data)
        elif is_float:
            counted = count_into(&cards, &out, in_rows, <double *>out.data)
        else:
            counted = count_into(&cards, &out, in_rows, <uint64_t *>out.data)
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


cdef bint set_bits_or_losers(hands, results, bint losers) except -1:
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid out = results_for(&cards, results, 8, 2)
    cdef const uint64_t *bits = BITS[losers]
    cdef const uint64_t *lacks_a_bit = LACKS_A_BIT[losers]
    cdef Py_ssize_t i, j, k
    cdef uint64_t held, repeated = 0
    cdef uint8_t card
    if cards.strides[0] == 1 and out.strides[0] == 8 and 0 < cards.shape[2] < 256:  # in columns
        with nogil:
            for j in range(cards.shape[1]):
                for k in range(parts(&cards, TOGETHER)):
                    i = k * TOGETHER
                    repeated |= not set_bits_of_columns(
                        bits, hands_at(&cards, i, j), cards.shape[2],
                        min(cards.shape[0] - i, TOGETHER), <uint64_t *>result_at(&out, i, j), losers
                    )
        return not repeated
    with nogil:
        for i in range(cards.shape[0]):
            for j in range(cards.shape[1]):
                held = 0
                for k in range(cards.shape[2]):
                    card = (<uint8_t *>item_at(&cards, i, j, k))[0]
                    repeated |= held & bits[card] | lacks_a_bit[card]
                    held |= bits[card]
                (<uint64_t *>result_at(&out, i, j))[0] = losers_of(held) if losers else held
    return not repeated


def set_bits(hands, masks):
    """Write each hand as 64 bits, for cards below 64 that do not repeat."""
    return set_bits_or_losers(hands, masks, False)


def count_losers(hands, losers):
    """Write each hand's losers as int64, for cards of the pack that do not repeat."""
    return set_bits_or_losers(hands, losers, True)
