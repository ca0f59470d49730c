"""Sums over each hand's cards.

Each function takes one hand, or hands along two axes with any strides, which are called deals and
seats here. It returns False if it meets a card that it cannot count. UNKNOWN always counts nothing.
"""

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

cdef extern from * nogil:
    bint likely(bint)  # Cython's own hint, without which gcc puts the usual case out of line

cdef enum:
    WITH_JOKERS = 54
    LAST = FD_SMALL_DECK - 1  # where a kernel looks for the value of UNKNOWN
    TOGETHER = 1024  # hands
    TOGETHER_IN_ROWS = 64  # hands whose counts are cleared and then filled
    FEWEST_FOR_A_KERNEL = 16  # deals
    MOST_IN_A_NIBBLE = 15
    MOST_IN_A_BYTE = 255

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
    """Return how many runs of so many rows cover the deals."""
    return (cards.shape[0] + rows - 1) // rows


cdef bint worth_a_kernel(const Grid *cards) noexcept:
    """Say whether there are enough deals, of few enough cards, for a kernel to tally them."""
    return cards.shape[0] >= FEWEST_FOR_A_KERNEL and 0 < cards.shape[2] <= FD_SMALL_DECK


cdef bint add_up_bytes(
    const Grid *cards, const int64_t *values, int limit, const Grid *out
) except -1:
    """Add up in a kernel. Fail unless every sum fits a byte, counted from the least it could be."""
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t size = cards.shape[2]
    cdef Py_ssize_t step = out.strides[0] // 8
    cdef Py_ssize_t first = 0
    cdef Py_ssize_t card, deal, seat, count
    cdef uint8_t table[FD_SMALL_DECK]
    cdef uint8_t sums[FD_MOST_TALLIED]
    cdef int64_t least = 0
    cdef int64_t most = 0
    cdef int64_t *to
    limit = min(limit, LAST)
    for card in range(limit):
        least = min(least, values[card])
        most = max(most, values[card])
    if least < -MOST_IN_A_BYTE or most > MOST_IN_A_BYTE or (most - least) * size > MOST_IN_A_BYTE:
        return False
    for card in range(FD_SMALL_DECK):
        table[card] = (values[card] if card < limit else 0) - least
    cdef int64_t least_sum = least * size
    with nogil:
        while first < cards.shape[0]:
            count = min(cards.shape[0] - first, FD_MOST_TALLIED)
            for seat in range(cards.shape[1]):
                if kernel.tally(
                    table, 1, limit, hands_at(cards, first, seat), size, count, sums
                ) != FD_OK:
                    return False
                to = <int64_t *>result_at(out, first, seat)
                if step == 1:  # which vectorises
                    for deal in range(count):
                        to[deal] = least_sum + sums[deal]
                else:
                    for deal in range(count):
                        to[deal * step] = least_sum + sums[deal]
            first += count
    return True


cdef bint add_up_numbers(
    const Grid *cards, const number *values, int limit, const Grid *out
) noexcept nogil:
    """Add up in scalar code. Return False if a known card is not below `limit`."""
    cdef Py_ssize_t part, first, count, seat
    cdef uint8_t needed
    cdef uint8_t highest = 0
    for part in range(parts(cards, TOGETHER)):
        first = part * TOGETHER
        count = min(cards.shape[0] - first, TOGETHER)
        for seat in range(cards.shape[1]):
            needed = add_hands(
                values, <number>0, hands_at(cards, first, seat), cards.shape[2], count,
                <number *>result_at(out, first, seat), out.strides[0] // 8
            )
            highest = max(highest, needed)
    return highest <= limit


cdef union Values:
    int64_t whole[256]
    double fractional[256]


def add_up(values, bint are_floats, hands, sums):
    """Write values[hands].sum(-1), for int64 or float64 values and hands of under 2^31 cards.

    Whole numbers that could overflow give False too.
    """
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid given = grid_of(values, 8)
    cdef Grid out = results_for(&cards, sums, 8, 2)
    cdef Values table
    cdef int limit = min(given.shape[2], FD_UNKNOWN)
    cdef int card
    cdef int64_t largest = INT64_MAX // max(cards.shape[2], 1)
    cdef bint counted
    memset(&table, 0, sizeof(table))
    for card in range(limit):
        memcpy(&table.whole[card], item_at(&given, 0, 0, card), 8)
        if not (are_floats or -largest <= table.whole[card] <= largest):
            return False
    if not are_floats and worth_a_kernel(&cards):
        if add_up_bytes(&cards, table.whole, limit, &out):
            return True
    with nogil:
        if are_floats:
            counted = add_up_numbers(&cards, &table.fractional[0], limit, &out)
        else:
            counted = add_up_numbers(&cards, &table.whole[0], limit, &out)
    return counted


cdef bint count_suits_in_nibbles(const Grid *cards, const Grid *out) except -1:
    """Do the work of `count_suits` in a kernel, for hands whose lengths fit four bits."""
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t step = out.strides[0] // 2
    cdef Py_ssize_t first = 0
    cdef Py_ssize_t deal, seat, suit, count
    cdef uint8_t sums[2 * FD_MOST_TALLIED]
    cdef const uint8_t *two_suits
    cdef int16_t *to
    cdef int shift
    with nogil:
        while first < cards.shape[0]:
            count = min(cards.shape[0] - first, FD_MOST_TALLIED)
            for seat in range(cards.shape[1]):
                if kernel.tally(
                    SUIT_NIBBLES, 2, WITH_JOKERS, hands_at(cards, first, seat), cards.shape[2],
                    count, sums
                ) != FD_OK:
                    return False
                for suit in range(4):
                    to = <int16_t *>item_at(out, first, seat, suit)
                    two_suits = sums + suit // 2 * FD_MOST_TALLIED
                    shift = suit % 2 * 4
                    if step == 1:  # which vectorises
                        for deal in range(count):
                            to[deal] = two_suits[deal] >> shift & 0xF
                    else:
                        for deal in range(count):
                            to[deal * step] = two_suits[deal] >> shift & 0xF
            first += count
    return True


def count_suits(hands, lengths):
    """Write each hand's four int16 lengths, for hands of fewer than 2^15 cards."""
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid out = results_for(&cards, lengths, 2, 3)
    cdef Py_ssize_t deal, seat, place, suit
    cdef uint8_t card
    cdef uint8_t highest = 0
    cdef uint64_t total
    if out.shape[2] != 4:
        raise ValueError("there are four suits")
    if worth_a_kernel(&cards) and cards.shape[2] <= MOST_IN_A_NIBBLE:
        return count_suits_in_nibbles(&cards, &out)
    with nogil:
        for deal in range(cards.shape[0]):
            for seat in range(cards.shape[1]):
                total = 0
                for place in range(cards.shape[2]):
                    card = (<uint8_t *>item_at(&cards, deal, seat, place))[0]
                    total += SUIT_COUNTERS[card]
                    highest = max(highest, past(card))
                for suit in range(4):
                    (<int16_t *>item_at(&out, deal, seat, suit))[0] = total >> 16 * suit & 0x7FFF
    return highest <= WITH_JOKERS


cdef inline bint count_hands(
    fd_rows hands, Py_ssize_t size, Py_ssize_t step, size_t kinds, counter *row,
    Py_ssize_t row_step, Py_ssize_t kind_step, Py_ssize_t rows
) noexcept nogil:
    """Add each card of a run of hands to its count. Return False for a card of no kind."""
    cdef Py_ssize_t hand, place
    cdef size_t card
    for hand in range(rows):
        for place in range(size):
            card = hands.cards[hand * hands.stride + place * step]
            if likely(card < kinds):
                row[hand * row_step + card * kind_step] += 1
            elif card != FD_UNKNOWN:
                return False
    return True


cdef bint count_unrolled(
    fd_rows hands, Py_ssize_t size, size_t kinds, counter *row, Py_ssize_t row_step,
    Py_ssize_t kind_step, Py_ssize_t rows
) noexcept nogil:
    """Call `count_hands` with constants for the usual sizes, which unrolls its loop."""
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
    """Do the work of `count_kinds`. `start` is there to choose the type of the counts."""
    cdef Py_ssize_t seats = cards.shape[1]
    cdef Py_ssize_t kinds = out.shape[2]
    cdef Py_ssize_t item = sizeof(counter)
    cdef Py_ssize_t together = TOGETHER_IN_ROWS if in_rows else TOGETHER
    cdef Py_ssize_t part, first, count, seat, kind
    cdef bint counted = True
    if not seats:
        return True
    for part in range(parts(cards, together)):
        first = part * together
        count = min(cards.shape[0] - first, together)
        if in_rows:
            memset(result_at(out, first, 0), 0, count * seats * kinds * item)
        for seat in range(seats):
            if not in_rows:
                for kind in range(kinds):
                    memset(item_at(out, first, seat, kind), 0, count * item)
            start = <counter *>result_at(out, first, seat)
            counted &= count_unrolled(
                hands_at(cards, first, seat), cards.shape[2], kinds, start, out.strides[0] // item,
                out.strides[2] // item, count
            )
    return counted


def count_kinds(hands, copies):
    """Write how many copies of each card a hand has.

    `copies` lies in rows with no gaps, or in columns, and holds integers, float32 or float64.
    """
    cdef Py_ssize_t item = copies.itemsize
    cdef bint is_float = copies.dtype.kind == "f"
    cdef bint in_rows = copies.flags.c_contiguous
    cdef bint counted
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
    """Write the masks, or the losers, of up to TOGETHER hands that lie in columns.

    A repeated or bad card leaves the sums with fewer bits than there are known cards, and so
    gives False.
    """
    cdef Py_ssize_t unset = 0
    cdef uint8_t known[TOGETHER]
    cdef int hand, place
    add_hands(bits, <uint64_t>0, hands, size, count, out, 1)
    memset(known, 0, TOGETHER)
    for place in range(size):
        for hand in range(count):
            known[hand] += hands.cards[place * hands.step + hand] != FD_UNKNOWN
    for hand in range(count):
        unset += known[hand] - count_bits(out[hand])
    if losers:
        for hand in range(count):
            out[hand] = losers_of(out[hand])
    return not unset


cdef bint set_bits_or_losers(hands, results, bint losers) except -1:
    """Write each hand's mask, or with `losers`, its losers. Return False for a bad hand."""
    cdef Grid cards = grid_of(hands, 1)
    cdef Grid out = results_for(&cards, results, 8, 2)
    cdef const uint64_t *bits = BITS[losers]
    cdef const uint64_t *lacks_a_bit = LACKS_A_BIT[losers]
    cdef Py_ssize_t deal, seat, place, part, count
    cdef uint64_t held
    cdef uint64_t faults = 0
    cdef uint8_t card
    cdef bint in_columns = cards.strides[0] == 1 and out.strides[0] == 8
    if in_columns and 0 < cards.shape[2] <= MOST_IN_A_BYTE:
        with nogil:
            for seat in range(cards.shape[1]):
                for part in range(parts(&cards, TOGETHER)):
                    deal = part * TOGETHER
                    count = min(cards.shape[0] - deal, TOGETHER)
                    faults |= not set_bits_of_columns(
                        bits, hands_at(&cards, deal, seat), cards.shape[2], count,
                        <uint64_t *>result_at(&out, deal, seat), losers
                    )
        return not faults
    with nogil:
        for deal in range(cards.shape[0]):
            for seat in range(cards.shape[1]):
                held = 0
                for place in range(cards.shape[2]):
                    card = (<uint8_t *>item_at(&cards, deal, seat, place))[0]
                    faults |= (held & bits[card]) | lacks_a_bit[card]
                    held |= bits[card]
                (<uint64_t *>result_at(&out, deal, seat))[0] = losers_of(held) if losers else held
    return not faults


def set_bits(hands, masks):
    """Write each hand as 64 bits, for cards below 64 that do not repeat."""
    return set_bits_or_losers(hands, masks, False)


def count_losers(hands, losers):
    """Write each hand's losers as int64, for cards of the pack that do not repeat."""
    return set_bits_or_losers(hands, losers, True)
