# Hands along two axes, which are read a seat at a time.
from libc.stdint cimport int64_t, uint8_t, uint64_t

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
    """A few columns at a time: all of them together could crowd each other out of the cache."""
    cdef const uint8_t *card
    cdef Py_ssize_t row, done = 0, step = hands.step
    for row in range(count):
        sums[row] = first
    while done < size:
        card = hands.cards + done * step
        if done + 4 <= size:
            for row in range(count):
                sums[row] = (
                    sums[row] + table[card[0]] + table[card[step]] + table[card[2 * step]]
                    + table[card[3 * step]]
                )
                card += hands.stride
        else:
            for row in range(count):
                sums[row] += table[card[row * hands.stride]]
        done += 4 if done + 4 <= size else 1
