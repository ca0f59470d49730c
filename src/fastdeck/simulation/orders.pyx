"""The loops of the order check. Group k of a row is columns[bounds[k] : bounds[k + 1]]."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport MOST_CARDS


cdef enum:
    HASH_BITS = 12
    RARE = 32  # the most rows of a batch that have one rare value

ctypedef fused bits:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


cdef inline bint next_order(uint8_t *row, const int64_t *columns, Py_ssize_t size) noexcept nogil:
    """As words follow in a dictionary. After the last order come the first and False."""
    cdef Py_ssize_t low = size - 2, high = size - 1
    while low >= 0 and row[columns[low]] >= row[columns[low + 1]]:
        low -= 1
    cdef bint is_new = low >= 0
    if is_new:
        while high > low + 1 and row[columns[high]] <= row[columns[low]]:
            high -= 1
        row[columns[low]], row[columns[high]] = row[columns[high]], row[columns[low]]
    low, high = low + 1, size - 1
    while low < high:
        row[columns[low]], row[columns[high]] = row[columns[high]], row[columns[low]]
        low, high = low + 1, high - 1
    return is_new


def write_orders(
    uint8_t[:, ::1] cards not None, Py_ssize_t row, const int64_t[::1] columns not None,
    const int64_t[::1] bounds not None, uint8_t[:, ::1] out not None, int64_t[::1] rows not None
):
    """Fills `out` with each order of the groups of `cards` from `row` on, and `rows` with where
    each came from. A row begins in rising order, and is left as it is to be written next. Returns
    how many were written, and the next row."""
    cdef Py_ssize_t done = 0, k, width = cards.shape[1]
    if out.shape[1] != width or out.shape[0] != rows.shape[0] or row < 0:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        while done < out.shape[0] and row < cards.shape[0]:
            memcpy(&out[done, 0], &cards[row, 0], width)
            rows[done], done = row, done + 1
            for k in range(bounds.shape[0] - 1):
                if next_order(&cards[row, 0], &columns[bounds[k]], bounds[k + 1] - bounds[k]):
                    break
            else:
                row += 1
    return done, row


def write_random_orders(
    const uint8_t[:, :] cards not None, uint64_t seed, const int64_t[::1] columns not None,
    const int64_t[::1] bounds not None, uint8_t[:, ::1] out not None, bint in_runs
):
    """Each order is a swap or so from the last, which serves a search as well as a fair shuffle
    and takes a quarter of the work. With `in_runs`, an order serves eight rows."""
    cdef Py_ssize_t source[MOST_CARDS]
    cdef Py_ssize_t row, k, a, b, size, width = cards.shape[1], _
    cdef const uint8_t *given
    cdef uint8_t *written
    if out.shape[0] != cards.shape[0] or not out.shape[1] == width <= MOST_CARDS:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for k in range(width):
            source[k] = k * cards.strides[1]
        for row in range(cards.shape[0]):
            for k in range(0 if in_runs and row & 7 else bounds.shape[0] - 1):
                size = bounds[k + 1] - bounds[k]
                for _ in range(1 + in_runs + (size >> 3) if row else 8 * size):
                    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL
                    a = columns[bounds[k] + ((seed >> 48) * size >> 16)]
                    b = columns[bounds[k] + (<uint16_t>(seed >> 32) * size >> 16)]
                    source[a], source[b] = source[b], source[a]
            given, written = &cards[row, 0], &out[row, 0]
            for k in range(width):
                written[k] = given[source[k]]


cdef inline size_t hashed(uint64_t value) noexcept nogil:
    return (value ^ value >> 32) * 0x9E3779B97F4A7C15ULL >> 64 - HASH_BITS


def find_rare(const bits[:] values not None, int64_t[::1] rows not None):
    """Writes the rows whose values are rare, as far as a hash can tell. Returns how many."""
    cdef uint8_t seen[1 << HASH_BITS]
    cdef Py_ssize_t row, k, early = 0, rare = 0
    if rows.shape[0] != values.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        memset(seen, 0, sizeof(seen))
        for row in range(values.shape[0]):
            if seen[hashed(values[row])] <= RARE:
                seen[hashed(values[row])] += 1
                rows[early], early = row, early + 1
        for k in range(early):
            rows[rare], rare = rows[k], rare + (seen[hashed(values[rows[k]])] <= RARE)
    return rare
