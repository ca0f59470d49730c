"""The loop over a table's cells, which is too slow in Python for a whole database."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport FD_UNKNOWN
from fastdeck.cards.plain cimport read_plain


cdef enum:
    ROOM = 64


cdef bytearray widened(bytearray cards, Py_ssize_t rows, Py_ssize_t width, Py_ssize_t wanted):
    cdef bytearray wider = bytearray(rows * wanted)
    cdef Py_ssize_t row
    memset(<char *>wider, FD_UNKNOWN, rows * wanted)
    for row in range(rows):
        memcpy(<char *>wider + row * wanted, <char *>cards + row * width, width)
    return wider


def read_cells(list cells not None, read, Py_ssize_t parts=1, Py_ssize_t longest=ROOM):
    """The cards of every `parts` cells as one row, filled up with UNKNOWN; the width of a row; and
    a 1 for each cell that is empty. An empty cell before a card leaves an UNKNOWN in its row.

    Unless a cell is up to `longest` plain cards, read(its place) gives its bytes, or None if empty.
    """
    cdef uint8_t plain[ROOM]
    cdef const uint8_t *codes
    cdef Py_ssize_t place, count, at = 0, width = 0, total = len(cells)
    cdef bytearray cards = bytearray(), empty = bytearray(total)
    cdef bytes other
    if parts < 1 or total % parts:
        raise ValueError("the cells do not make whole rows")
    for place, cell in enumerate(cells[:]):
        at, codes, count = at if place % parts else 0, plain, 0
        if not (cell is None or (type(cell) is float and cell != cell)):
            count = read_plain(cell, plain, min(longest, ROOM))
        if count < 0 and (other := read(place)) is not None:
            codes, count = other, len(other)
        elif count <= 0:
            empty[place], at = 1, at + 1
            continue
        if count:
            if at + count > width:
                cards, width = widened(cards, total // parts, width, at + count), at + count
            memcpy(<char *>cards + place // parts * width + at, codes, count)
        at += count
    return cards, width, empty
