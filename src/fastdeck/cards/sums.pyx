"""Sums of a value per card over each hand."""

from libc.stdint cimport int64_t, uint8_t


ctypedef fused number:
    int64_t
    double


def add_up(
    const uint8_t[:, :, :] cards not None, const number[::1] values not None, int limit,
    number[:, ::1] out not None
):
    """out[i, j] = values[cards[i, j]].sum(). False if a card but UNKNOWN is `limit` or more."""
    cdef Py_ssize_t i, j, k, size = cards.shape[2], step = cards.strides[2]
    cdef const uint8_t *hand
    cdef uint8_t beyond[256]
    cdef uint8_t card, seen_beyond = 0
    cdef number total
    if values.shape[0] != 256 or out.shape[0] != cards.shape[0] or out.shape[1] != cards.shape[1]:
        raise ValueError("the arrays do not fit each other")
    for k in range(256):
        beyond[k] = limit <= k < 255
    with nogil:
        for i in range(cards.shape[0]):
            for j in range(cards.shape[1]):
                total = 0
                hand = &cards[i, j, 0] if size else NULL
                for k in range(size):
                    card = hand[k * step]
                    total += values[card]
                    seen_beyond |= beyond[card]
                out[i, j] = total
    return not seen_beyond
