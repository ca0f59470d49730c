"""A shortcut for a few cards in their commonest forms: text like "Ah Kd", a list of numbers, or
one row of an array. It explains nothing: all else, right or wrong, is left to arrays.py."""

import numpy as np

from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from fastdeck.cards.names import RANKS, SUITS


cdef enum:
    ROOM = 64
    NOT_PLAIN = -1

cdef object ndarray = np.ndarray, CODE = np.dtype(np.uint8), WIDE = np.dtype(np.int64)
cdef int[128] RANK_OF, SUIT_OF
RANK_OF = [RANKS.find(chr(letter)) for letter in range(128)]
SUIT_OF = [SUITS.find(chr(letter)) for letter in range(128)]


cdef Py_ssize_t read_text(str text, uint8_t *out, Py_ssize_t room) noexcept:
    cdef Py_ssize_t at = 0, count = 0, length = len(text)
    cdef unsigned int rank, suit
    while at < length:
        if text[at] == " ":
            at += 1
            continue
        if at + 1 == length or count == room:
            return NOT_PLAIN
        rank, suit = ord(text[at]), ord(text[at + 1])
        if rank >= 128 or suit >= 128 or RANK_OF[rank] < 0 or SUIT_OF[suit] < 0:
            return NOT_PLAIN
        out[count], count, at = 4 * RANK_OF[rank] + SUIT_OF[suit], count + 1, at + 2
    return count


cdef Py_ssize_t read_list(cards, uint8_t *out, Py_ssize_t room) except -2:
    cdef Py_ssize_t count = 0
    cdef int overflow
    cdef long code
    if len(cards) > room:
        return NOT_PLAIN
    cdef list items = cards if type(cards) is list else list(cards)
    for card in items:
        if count == room:
            return NOT_PLAIN
        # Of int's subclasses only Card will do, and only without a name of its own.
        if type(card) is int or (isinstance(card, int) and getattr(card, "label", 0) is None):
            code = PyLong_AsLongAndOverflow(card, &overflow)
            if not 0 <= code <= 255:
                return NOT_PLAIN
            out[count] = code
        elif type(card) is not str or read_text(card, out + count, 1) != 1:
            return NOT_PLAIN
        count += 1
    return count


cdef Py_ssize_t read_row(const Py_buffer *view, uint8_t *out, Py_ssize_t room) noexcept:
    cdef Py_ssize_t i
    cdef int64_t code
    cdef const char *item
    if view.ndim != 1 or view.shape[0] > room:
        return NOT_PLAIN
    for i in range(view.shape[0]):
        item = <const char *>view.buf + i * view.strides[0]
        code = <uint8_t>item[0]
        if view.itemsize == 8:
            memcpy(&code, item, 8)
        if not 0 <= code <= 255:
            return NOT_PLAIN
        out[i] = code
    return view.shape[0]


cdef Py_ssize_t read_plain(cards, uint8_t *out, Py_ssize_t room) except -2:
    """How many cards were written to `out`, or -1."""
    cdef Py_buffer view
    cdef Py_ssize_t count
    if type(cards) is str:
        return read_text(cards, out, room)
    if isinstance(cards, (list, tuple)):
        return read_list(cards, out, room)
    if type(cards) is not ndarray or ((dtype := cards.dtype) is not CODE and dtype is not WIDE):
        return NOT_PLAIN
    PyObject_GetBuffer(cards, &view, PyBUF_STRIDES)
    count = read_row(&view, out, room)
    PyBuffer_Release(&view)
    return count


def plain_cards(cards):
    """The cards' codes, or None."""
    cdef uint8_t codes[ROOM]
    cdef Py_ssize_t count = read_plain(cards, codes, ROOM)
    return None if count < 0 else codes[:count]
