# Hands along two axes, which are read a seat at a time.
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from fastdeck._core.simd cimport fd_rows


ctypedef fused summand:
    int64_t
    uint64_t
    double


cdef inline fd_rows hands_at(
    const uint8_t[:, :, :] cards, Py_ssize_t first, Py_ssize_t seat
) noexcept nogil:
    if not cards.shape[2]:
        return fd_rows(<const uint8_t *>b"", 0, 1)
    return fd_rows(
        &cards[first, seat, 0], cards.strides[0], cards.strides[2] if cards.shape[2] > 1 else 1
    )


cdef inline void add_columns(
    const summand *table, summand first, fd_rows hands, int size, int count, summand *sums
) noexcept nogil:
    """Eight rows at a time, whose cards come in one load. The stride must be 1."""
    cdef summand total[8]
    cdef uint8_t cards[8]
    cdef Py_ssize_t first_row, row, k
    for first_row in range(0, count - count % 8, 8):
        for row in range(8):
            total[row] = first
        for k in range(size):
            memcpy(cards, hands.cards + k * hands.step + first_row, 8)
            for row in range(8):
                total[row] += table[cards[row]]
        for row in range(8):
            sums[first_row + row] = total[row]
    for row in range(count - count % 8, count):
        sums[row] = first
        for k in range(size):
            sums[row] += table[hands.cards[k * hands.step + row]]
