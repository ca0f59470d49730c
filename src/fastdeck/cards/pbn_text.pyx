"""Writes hands as Portable Bridge Notation (PBN) does: sorted, suit by suit, with dots between."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport FD_PACK, FD_UNKNOWN


cdef enum:
    HAND = 13

cdef const char *RANKS = b"23456789TJQKA"


cdef char *write_hand(const uint8_t *cards, Py_ssize_t size, bint in_deal, char *to) noexcept:
    """Returns the end of the text, or NULL for a card that PBN lacks."""
    cdef Py_ssize_t copies[FD_PACK]
    cdef Py_ssize_t i, unknown = 0
    cdef int suit, rank
    memset(copies, 0, sizeof(copies))
    for i in range(size):
        if cards[i] < FD_PACK:
            copies[cards[i]] += 1
        elif cards[i] == FD_UNKNOWN:
            unknown += 1
        else:
            return NULL
    if unknown == size == HAND:
        to[0] = b"-"
        return to + 1
    for suit in reversed(range(4 if unknown < size else 0)):
        for rank in reversed(range(HAND)):
            i = copies[4 * rank + suit]
            to[0] = RANKS[rank]  # whether or not it is held, which leaves no branch to guess
            if i > 1:
                memset(to, RANKS[rank], i)
            to += i
        to[0] = b"."
        to += suit > 0
    for i in range(0 if in_deal else unknown):
        to[0] = b" "
        to += i > 0 or unknown < size
        to = <char *>memcpy(to, b"??", 2) + 2
    return to


def pbn_lines(cards):
    """A line for each row of a C-contiguous uint8 array: one hand, or with 52 cards the four hands
    of a deal, North's first. None if a card is neither in the pack nor unknown."""
    cdef Py_buffer view
    cdef Py_ssize_t row, seat, width, rows
    cdef const uint8_t *held
    cdef char *text = NULL
    cdef char *to
    PyObject_GetBuffer(cards, &view, PyBUF_C_CONTIGUOUS)
    try:
        width = view.shape[view.ndim - 1] if view.ndim else 1
        rows = view.len // max(width, 1)
        to = text = <char *>malloc(rows * (3 * width + 8) + 1)
        if text == NULL:
            raise MemoryError
        for row in range(rows):
            held = <const uint8_t *>view.buf + row * width
            if width == FD_PACK:
                to[0], to[1] = b"N", b":"
                to += 2
            for seat in range(4 if width == FD_PACK else 1):
                to = write_hand(
                    held + HAND * seat, HAND if width == FD_PACK else width, width == FD_PACK, to
                )
                if to == NULL:
                    return None
                to[0] = b" "
                to += 1
            (to - 1)[0] = b"\n"
            if row % 65536 == 65535:
                PyErr_CheckSignals()
        return text[:max(to - text - 1, 0)].decode("ascii")
    finally:
        free(text)
        PyBuffer_Release(&view)
