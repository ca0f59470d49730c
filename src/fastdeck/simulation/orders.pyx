"""The loops of the order check.

A group's columns in a row are columns[bounds[group] : bounds[group + 1]].
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport MOST_CARDS


cdef enum:
    HASH_BITS = 12
    RARE = 32  # the most rows of a batch that have one rare value
    RUN = 8  # rows that share one random order; a power of two

ctypedef fused bits:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


cdef inline bint next_order(uint8_t *row, const int64_t *columns, Py_ssize_t size) noexcept nogil:
    """Step a group to its next order, as words follow in a dictionary.

    After the last order, go back to the first and return False.
    """
    cdef Py_ssize_t low = size - 2
    cdef Py_ssize_t high = size - 1
    while low >= 0 and row[columns[low]] >= row[columns[low + 1]]:
        low -= 1
    cdef bint is_new = low >= 0
    if is_new:
        while high > low + 1 and row[columns[high]] <= row[columns[low]]:
            high -= 1
        row[columns[low]], row[columns[high]] = row[columns[high]], row[columns[low]]
    low += 1
    high = size - 1
    while low < high:
        row[columns[low]], row[columns[high]] = row[columns[high]], row[columns[low]]
        low += 1
        high -= 1
    return is_new


def write_orders(
    uint8_t[:, ::1] cards not None, Py_ssize_t row, const int64_t[::1] columns not None,
    const int64_t[::1] bounds not None, uint8_t[:, ::1] out not None, int64_t[::1] rows not None
):
    """Fill `out` with each order of the groups of `cards`, from `row` on.

    `rows` receives the row that each came from. A row begins in rising order, and is left as it
    is to be written next. Return how many were written, and the next row.
    """
    cdef Py_ssize_t width = cards.shape[1]
    cdef Py_ssize_t done = 0
    cdef Py_ssize_t group, size
    if out.shape[1] != width or out.shape[0] != rows.shape[0] or row < 0:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        while done < out.shape[0] and row < cards.shape[0]:
            memcpy(&out[done, 0], &cards[row, 0], width)
            rows[done] = row
            done += 1
            for group in range(bounds.shape[0] - 1):
                size = bounds[group + 1] - bounds[group]
                if next_order(&cards[row, 0], &columns[bounds[group]], size):
                    break
            else:
                row += 1
    return done, row


cdef inline uint64_t next_random(uint64_t state) noexcept nogil:
    """Step a linear congruential generator, whose high bits are the good ones."""
    return state * 6364136223846793005ULL + 1442695040888963407ULL


def write_random_orders(
    const uint8_t[:, :] cards not None, uint64_t seed, const int64_t[::1] columns not None,
    const int64_t[::1] bounds not None, uint8_t[:, ::1] out not None, bint in_runs
):
    """Fill `out` with the rows of `cards`, with each group in some random order.

    Each order is a swap or so from the last, which serves a search as well as a fair shuffle and
    takes a quarter of the work. With `in_runs`, an order serves RUN rows.
    """
    cdef Py_ssize_t source[MOST_CARDS]  # for each column, where its card lies in the given row
    cdef Py_ssize_t width = cards.shape[1]
    cdef Py_ssize_t row, column, group, size, swaps, first, second, _
    cdef const uint8_t *given
    cdef uint8_t *written
    if out.shape[0] != cards.shape[0] or not out.shape[1] == width <= MOST_CARDS:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for column in range(width):
            source[column] = column * cards.strides[1]
        for row in range(cards.shape[0]):
            if not in_runs or (row & (RUN - 1)) == 0:
                for group in range(bounds.shape[0] - 1):
                    size = bounds[group + 1] - bounds[group]
                    if row == 0:  # which has no earlier order to go on from
                        swaps = 8 * size
                    else:
                        swaps = 1 + in_runs + (size >> 3)
                    for _ in range(swaps):
                        seed = next_random(seed)
                        first = columns[bounds[group] + ((seed >> 48) * size >> 16)]
                        second = columns[bounds[group] + (<uint16_t>(seed >> 32) * size >> 16)]
                        source[first], source[second] = source[second], source[first]
            given = &cards[row, 0]
            written = &out[row, 0]
            for column in range(width):
                written[column] = given[source[column]]


cdef inline size_t hashed(uint64_t value) noexcept nogil:
    """Return a hash of HASH_BITS bits."""
    return ((value ^ (value >> 32)) * 0x9E3779B97F4A7C15ULL) >> (64 - HASH_BITS)


def find_rare(const bits[:] values not None, int64_t[::1] rows not None):
    """Write the rows whose values are rare, as far as a hash can tell. Return how many."""
    cdef uint8_t seen[1 << HASH_BITS]
    cdef Py_ssize_t candidates = 0  # rows whose values were still rare when they came
    cdef Py_ssize_t rare = 0
    cdef Py_ssize_t row, candidate
    if rows.shape[0] != values.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        memset(seen, 0, sizeof(seen))
        for row in range(values.shape[0]):
            if seen[hashed(values[row])] <= RARE:
                seen[hashed(values[row])] += 1
                rows[candidates] = row
                candidates += 1
        for candidate in range(candidates):
            row = rows[candidate]
            rows[rare] = row  # with no branch: the next overwrites it unless it is rare
            rare += seen[hashed(values[row])] <= RARE
    return rare
