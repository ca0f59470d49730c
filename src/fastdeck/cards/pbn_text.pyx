"""Hands as Portable Bridge Notation (PBN) writes them: sorted, suit by suit, with dots between."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport FD_PACK, FD_UNKNOWN


cdef enum:
    HAND = 13
    ROWS_BETWEEN_SIGNALS = 1 << 16  # so that Ctrl-C is seen

cdef const char *RANKS = b"23456789TJQKA"


cdef inline char *write_suits(const Py_ssize_t *copies, char *to) noexcept:
    """Write the four suits, given each card's copies. Return the end of the text."""
    cdef Py_ssize_t held
    cdef int suit, rank
    for suit in reversed(range(4)):
        for rank in reversed(range(HAND)):
            held = copies[4 * rank + suit]
            to[0] = RANKS[rank]  # whether or not it is held, which leaves no branch to guess
            if held > 1:
                memset(to, RANKS[rank], held)
            to += held
        if suit > 0:
            to[0] = b"."
            to += 1
    return to


cdef char *write_hand(const uint8_t *cards, Py_ssize_t size, bint in_deal, char *to) noexcept:
    """Write one hand. Return the end of the text, or NULL for a card that PBN lacks."""
    cdef Py_ssize_t copies[FD_PACK]
    cdef Py_ssize_t place
    cdef Py_ssize_t unknown = 0
    memset(copies, 0, sizeof(copies))
    for place in range(size):
        if cards[place] < FD_PACK:
            copies[cards[place]] += 1
        elif cards[place] == FD_UNKNOWN:
            unknown += 1
        else:
            return NULL
    if unknown == size == HAND:
        to[0] = b"-"
        return to + 1
    if unknown < size:
        to = write_suits(copies, to)
    if in_deal:
        return to
    for place in range(unknown):
        if place > 0 or unknown < size:
            to[0] = b" "
            to += 1
        memcpy(to, b"??", 2)
        to += 2
    return to


def pbn_lines(cards):
    """Return a line for each row of a C-contiguous uint8 array.

    A row is one hand, or with 52 cards the four hands of a deal, North's first. Return None if a
    card is neither in the pack nor unknown.
    """
    cdef Py_buffer view
    cdef Py_ssize_t row, seat, width, rows, seats, hand_size
    cdef bint is_deal
    cdef const uint8_t *held
    cdef char *text = NULL
    cdef char *to
    PyObject_GetBuffer(cards, &view, PyBUF_C_CONTIGUOUS)
    try:
        width = view.shape[view.ndim - 1] if view.ndim else 1
        rows = view.len // max(width, 1)
        is_deal = width == FD_PACK
        seats = 4 if is_deal else 1
        hand_size = width // seats
        text = <char *>malloc(rows * (3 * width + 8) + 1)
        if text == NULL:
            raise MemoryError
        to = text
        for row in range(rows):
            held = <const uint8_t *>view.buf + row * width
            if is_deal:
                memcpy(to, b"N:", 2)
                to += 2
            for seat in range(seats):
                to = write_hand(held + hand_size * seat, hand_size, is_deal, to)
                if to == NULL:
                    return None
                to[0] = b" "
                to += 1
            (to - 1)[0] = b"\n"
            if (row + 1) % ROWS_BETWEEN_SIGNALS == 0:
                PyErr_CheckSignals()
        return text[:max(to - text - 1, 0)].decode("ascii")
    finally:
        free(text)
        PyBuffer_Release(&view)
