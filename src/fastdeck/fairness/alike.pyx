"""Counts how often the cards in some positions share a rank or a suit."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset


cdef enum:
    LANES = 240  # rows whose matches are summed in a byte, in loops that become vector code


cdef inline void count_pair(
    const int8_t *a, const int8_t *b, Py_ssize_t to_suits, int64_t *counts
) noexcept nogil:
    cdef uint8_t same_rank = 0, same_suit = 0, higher = 0
    cdef int lane
    for lane in range(LANES):
        same_rank += a[lane] == b[lane]
        same_suit += a[to_suits + lane] == b[to_suits + lane]
        higher += a[lane] > b[lane]
    counts[0] += same_rank
    counts[1] += same_suit
    counts[2] += higher


cdef inline uint8_t count_four(const int8_t *columns, const int32_t *four) noexcept nogil:
    cdef const int8_t *a = columns + four[0] * LANES
    cdef const int8_t *b = columns + four[1] * LANES
    cdef const int8_t *c = columns + four[2] * LANES
    cdef const int8_t *d = columns + four[3] * LANES
    cdef uint8_t both = 0
    cdef int lane
    for lane in range(LANES):
        both += ((a[lane] ^ b[lane]) | (c[lane] ^ d[lane])) == 0
    return both


def count_alike(
    const uint8_t[:, ::1] cards not None,
    const int32_t[:, ::1] pairs not None, int64_t[:, ::1] by_pair not None,
    const int32_t[:, ::1] fours not None, int64_t[::1] by_four not None
):
    """`cards` is by position and row. Adds, for each of the `pairs` of positions, the
    rows with the same rank there, the same suit, and the first rank higher.

    For each of the `fours`, it adds the rows in which the first two agree and so do the last two.
    These index each position's rank, and after those each position's suit.
    """
    cdef Py_ssize_t first = 0, size = cards.shape[0], lanes, i, lane, to_suits = size * LANES
    cdef const uint8_t *column
    if not (
        pairs.shape[1] == 2 and fours.shape[1] == 4
        and by_pair.shape[0] == pairs.shape[0] and by_pair.shape[1] == 3
        and by_four.shape[0] == fours.shape[0]
    ):
        raise ValueError("the arrays do not fit each other")
    cdef int8_t *columns = <int8_t *>calloc(2 * size + 1, LANES)
    if columns == NULL:
        raise MemoryError
    with nogil:
        while first < cards.shape[1]:
            lanes = min(cards.shape[1] - first, <Py_ssize_t>LANES)
            if lanes < LANES:  # idle lanes then agree everywhere, and are taken off below
                memset(columns, 0, 2 * to_suits)
            for i in range(size):
                column = &cards[i, first]
                for lane in range(lanes):
                    columns[i * LANES + lane] = column[lane] >> 2
                    columns[to_suits + i * LANES + lane] = column[lane] & 3
            for i in range(pairs.shape[0]):
                count_pair(
                    columns + pairs[i, 0] * LANES, columns + pairs[i, 1] * LANES, to_suits,
                    &by_pair[i, 0]
                )
                by_pair[i, 0] -= LANES - lanes
                by_pair[i, 1] -= LANES - lanes
            for i in range(fours.shape[0]):
                by_four[i] += count_four(columns, &fours[i, 0]) - (LANES - lanes)
            first += lanes
        free(columns)
