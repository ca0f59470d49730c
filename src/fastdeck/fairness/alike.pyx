"""The counts of how often the cards in some positions share a rank or a suit."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset


cdef enum:
    LANES = 240  # rows whose matches are summed in a byte, in loops that become vector code

cdef enum:  # what is counted for a pair of positions
    SAME_RANK
    SAME_SUIT
    HIGHER
    PAIR_COUNTS


cdef inline void count_pair(
    const int8_t *first, const int8_t *second, Py_ssize_t to_suits, int64_t *counts
) noexcept nogil:
    """Compare two columns of ranks, and the columns of suits that lie `to_suits` after them."""
    cdef uint8_t same_rank = 0
    cdef uint8_t same_suit = 0
    cdef uint8_t higher = 0
    cdef int lane
    for lane in range(LANES):
        same_rank += first[lane] == second[lane]
        same_suit += first[to_suits + lane] == second[to_suits + lane]
        higher += first[lane] > second[lane]
    counts[SAME_RANK] += same_rank
    counts[SAME_SUIT] += same_suit
    counts[HIGHER] += higher


cdef inline uint8_t count_four(const int8_t *columns, const int32_t *four) noexcept nogil:
    """Count the lanes in which the first two of four columns agree, and so do the last two."""
    cdef const int8_t *first = columns + four[0] * LANES
    cdef const int8_t *second = columns + four[1] * LANES
    cdef const int8_t *third = columns + four[2] * LANES
    cdef const int8_t *fourth = columns + four[3] * LANES
    cdef uint8_t both = 0
    cdef int lane
    for lane in range(LANES):
        both += ((first[lane] ^ second[lane]) | (third[lane] ^ fourth[lane])) == 0
    return both


def count_alike(
    const uint8_t[:, ::1] cards not None,
    const int32_t[:, ::1] pairs not None,
    int64_t[:, ::1] by_pair not None,
    const int32_t[:, ::1] fours not None,
    int64_t[::1] by_four not None,
):
    """Count the rows of `cards`, which is by position and row, that are alike in some positions.

    For each of the `pairs` of positions, `by_pair` gains the rows with the same rank there, with
    the same suit, and with the first rank higher.

    For each of the `fours`, `by_four` gains the rows in which the first two agree and so do the
    last two. These index each position's rank, and after those each position's suit.
    """
    cdef Py_ssize_t size = cards.shape[0]
    cdef Py_ssize_t to_suits = size * LANES
    cdef Py_ssize_t first_row = 0
    cdef Py_ssize_t lanes, idle_lanes, lane, position, pair, four
    cdef const uint8_t *column
    if not (
        pairs.shape[1] == 2
        and fours.shape[1] == 4
        and by_pair.shape[0] == pairs.shape[0]
        and by_pair.shape[1] == PAIR_COUNTS
        and by_four.shape[0] == fours.shape[0]
    ):
        raise ValueError("the arrays do not fit each other")
    cdef int8_t *columns = <int8_t *>calloc(2 * size + 1, LANES)
    if columns == NULL:
        raise MemoryError
    with nogil:
        while first_row < cards.shape[1]:
            lanes = min(cards.shape[1] - first_row, <Py_ssize_t>LANES)
            idle_lanes = LANES - lanes
            if idle_lanes:  # they then agree everywhere, and are taken off below
                memset(columns, 0, 2 * to_suits)
            for position in range(size):
                column = &cards[position, first_row]
                for lane in range(lanes):
                    columns[position * LANES + lane] = column[lane] >> 2
                    columns[to_suits + position * LANES + lane] = column[lane] & 3
            for pair in range(pairs.shape[0]):
                count_pair(
                    columns + pairs[pair, 0] * LANES,
                    columns + pairs[pair, 1] * LANES,
                    to_suits,
                    &by_pair[pair, 0],
                )
                by_pair[pair, SAME_RANK] -= idle_lanes
                by_pair[pair, SAME_SUIT] -= idle_lanes
            for four in range(fours.shape[0]):
                by_four[four] += count_four(columns, &fours[four, 0]) - idle_lanes
            first_row += lanes
        free(columns)
