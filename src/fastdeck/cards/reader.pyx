"""The compiled reader, for cards in their common forms.

A row is text such as "Ah Kd" or "AK2.T98.QJ4.7532", a list of codes, cards or names, or an array.
Rows may lie in lists. The reader explains nothing. Whatever else it meets, right or wrong, it
leaves to arrays.py, which knows every notation.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from fastdeck._support.machine import allocate
from fastdeck.cards.names import RANK_OF, SUIT_OF

from fastdeck._core.grids cimport Grid, grid_of, item_at
from fastdeck._core.simd cimport FD_PACK, FD_UNKNOWN, MOST_CARDS
from fastdeck.cards.own_labels cimport is_card, is_standard_card


cdef enum:
    BRIDGE_HAND = 13
    DEEPEST = 8  # lists within lists
    TEN = 8  # the rank
    SPADES = 3
    CELL_ROOM = 64  # cards

cdef object ndarray = np.ndarray
cdef object empty = np.empty
cdef object integer = np.integer
cdef object CODE = np.dtype(np.uint8)
cdef object WIDE = np.dtype(np.int64)
cdef int[128] RANK_OF_LETTER, SUIT_OF_LETTER
cdef int[8] SUIT_OF_SYMBOL
RANK_OF_LETTER = [RANK_OF.get(chr(letter).lower(), -1) for letter in range(128)]
SUIT_OF_LETTER = [SUIT_OF.get(chr(letter).lower(), -1) for letter in range(128)]
SUIT_OF_SYMBOL = [SUIT_OF[symbol] for symbol in "♠♡♢♣♤♥♦♧"]


cdef inline int rank_of(Py_UCS4 letter) noexcept:
    """Return the rank that a letter stands for, or -1."""
    return RANK_OF_LETTER[<unsigned int>letter] if <unsigned int>letter < 128 else -1


cdef inline int suit_of(Py_UCS4 letter) noexcept:
    """Return the suit that a letter or a symbol stands for, or -1."""
    if "♠" <= letter <= "♧":
        return SUIT_OF_SYMBOL[<unsigned int>letter - ord("♠")]
    return SUIT_OF_LETTER[<unsigned int>letter] if <unsigned int>letter < 128 else -1


cdef Py_ssize_t read_short_names(str text, uint8_t *out, Py_ssize_t room) noexcept:
    """Read names such as Ah, 10d and ??, with or without spaces and commas between them."""
    cdef Py_ssize_t length = len(text)
    cdef Py_ssize_t at = 0
    cdef Py_ssize_t count = 0
    cdef int rank, suit
    while at < length:
        if text[at] == " " or text[at] == ",":
            at += 1
            continue
        if at + 1 == length or count == room:
            return NOT_PLAIN
        rank = rank_of(text[at])
        if text[at] == "1" and text[at + 1] == "0" and at + 2 < length:
            rank = TEN
            at += 1
        suit = suit_of(text[at + 1])
        if rank >= 0 and suit >= 0:
            out[count] = 4 * rank + suit
        elif text[at] == "?" and text[at + 1] == "?":
            out[count] = FD_UNKNOWN
        else:
            return NOT_PLAIN
        count += 1
        at += 2
    return count


cdef Py_ssize_t read_dotted(str text, Py_ssize_t *at, uint8_t *out, Py_ssize_t room) noexcept:
    """Read a bridge hand's four suits, and move `at` on to the space or the end after them."""
    cdef Py_ssize_t count = 0
    cdef int suit = SPADES
    cdef int rank
    while at[0] < len(text) and text[at[0]] != " ":
        rank = rank_of(text[at[0]])
        if text[at[0]] == "." and suit:
            suit -= 1
        elif rank < 0 or count == room:
            return NOT_PLAIN
        else:
            out[count] = 4 * rank + suit
            count += 1
        at[0] += 1
    return count if count and not suit else NOT_PLAIN


cdef Py_ssize_t read_bridge(str text, uint8_t *out, Py_ssize_t room) except -2:
    """Read one hand with dots, or a whole deal after its first seat, as in "N:"."""
    cdef Py_ssize_t at = 0
    cdef Py_ssize_t count, seat, turn
    if len(text) < 2 or text[1] != ":":
        count = read_dotted(text, &at, out, room)
        return count if at == len(text) else NOT_PLAIN
    seat = "NESW".find(text[0])
    if seat < 0 or room < FD_PACK:
        return NOT_PLAIN
    memset(out, FD_UNKNOWN, FD_PACK)
    at = 1
    for turn in range(4):
        at += 1
        if read_dotted(text, &at, out + (seat + turn) % 4 * BRIDGE_HAND, BRIDGE_HAND) < 0:
            return NOT_PLAIN
    return FD_PACK if at == len(text) else NOT_PLAIN


cdef Py_ssize_t read_own_names(str text, tuple labels, uint8_t *out, Py_ssize_t room) except -2:
    """Read one of a deck's own names, or several with commas between them."""
    cdef Py_ssize_t count = 0
    cdef list names = [text]
    if text not in labels:
        if '"' in text or not text.isprintable() or "," in "".join(labels):
            return NOT_PLAIN
        names = [name.strip() for name in text.split(",")]
    for name in names:
        if count == room or not name or name not in labels:
            return NOT_PLAIN
        out[count] = labels.index(name)
        count += 1
    return count


cdef Py_ssize_t read_text(str text, tuple labels, uint8_t *out, Py_ssize_t room) except -2:
    """Read text that holds a deck's own names, short names or a bridge hand."""
    if labels is not None:
        return read_own_names(text, labels, out, room)
    cdef Py_ssize_t count = read_short_names(text, out, room)
    return read_bridge(text, out, room) if count < 0 else count


cdef Py_ssize_t read_list(
    list items, tuple labels, bint any_deck, uint8_t *out, Py_ssize_t room
) except -2:
    """Read a list in which each item is one card: a name, a code or a `Card`."""
    cdef Py_ssize_t count = 0
    cdef int overflow
    cdef long code
    for item in items:
        if count == room:
            return NOT_PLAIN
        if type(item) is str:
            if read_text(item, labels, out + count, 1) != 1:
                return NOT_PLAIN
        elif (
            type(item) is int
            or (is_card(item) if any_deck else is_standard_card(item))
            or (isinstance(item, integer) and item.dtype.kind in "iu")
        ):
            code = PyLong_AsLongAndOverflow(item, &overflow)
            if not 0 <= code <= FD_UNKNOWN:
                return NOT_PLAIN
            out[count] = code
        else:
            return NOT_PLAIN
        count += 1
    return count


cdef Py_ssize_t read_array(array, int axes, uint8_t *out, Py_ssize_t room) except -2:
    """Read a uint8 or int64 array that has just so many axes, row after row."""
    dtype = array.dtype
    if (dtype is not CODE and dtype is not WIDE) or array.ndim != axes:
        return NOT_PLAIN
    cdef Grid grid = grid_of(array, 1 if dtype is CODE else 8)
    cdef Py_ssize_t count = 0
    cdef Py_ssize_t row, column
    cdef int64_t code
    if not grid.shape[2]:
        return 0
    if grid.shape[1] * grid.shape[2] > room:
        return NOT_PLAIN
    for row in range(grid.shape[1]):
        for column in range(grid.shape[2]):
            code = (<uint8_t *>item_at(&grid, 0, row, column))[0]
            if dtype is WIDE:
                memcpy(&code, item_at(&grid, 0, row, column), 8)
            if not 0 <= code <= FD_UNKNOWN:
                return NOT_PLAIN
            out[count] = code
            count += 1
    return count


cdef Py_ssize_t read_row(
    cards, tuple labels, bint any_deck, uint8_t *out, Py_ssize_t room
) except -2:
    """Read one row in any common form. Return how many cards were written, or NOT_PLAIN.

    Only with `any_deck` may the cards have names of their own.
    """
    if type(cards) is str:
        return read_text(cards, labels, out, room)
    if isinstance(cards, (list, tuple)):
        if len(cards) > room:
            return NOT_PLAIN
        # The cast lets a Hand through, whose items lie as any list's do.
        items = <list>cards if isinstance(cards, list) else list(cards)
        return read_list(items, labels, any_deck, out, room)
    return read_array(cards, 1, out, room) if type(cards) is ndarray else NOT_PLAIN


cdef Py_ssize_t read_plain(cards, uint8_t *out, Py_ssize_t room) except -2:
    """Read one row of standard cards. Return how many were written, or NOT_PLAIN."""
    return read_row(cards, None, False, out, room)


cdef Py_ssize_t read_plain_rows(rows, uint8_t *out, Py_ssize_t room, Py_ssize_t *width) except -2:
    """Read a few rows of standard cards, all of one `width`, as `read_plain` reads one."""
    cdef Py_ssize_t total = 0
    cdef Py_ssize_t count
    if type(rows) is ndarray:
        total = read_array(rows, 2, out, room)
        width[0] = total // len(rows) if total > 0 else 0
        return total
    if type(rows) is not list and type(rows) is not tuple:
        return NOT_PLAIN
    for row in rows:
        count = read_plain(row, out + total, room - total)
        if count <= 0 or (total and count != width[0]):
            return NOT_PLAIN
        width[0] = count
        total += count
    return total


def plain_cards(cards):
    """Return the codes of one row of standard cards as bytes, or None."""
    cdef uint8_t codes[CELL_ROOM]
    cdef Py_ssize_t count = read_plain(cards, codes, CELL_ROOM)
    return None if count < 0 else codes[:count]


def row_codes(cards, tuple labels=None):
    """Return the codes of one row of any deck's cards as bytes, or None."""
    cdef uint8_t codes[MOST_CARDS]
    cdef Py_ssize_t count = read_row(cards, labels, True, codes, MOST_CARDS)
    return None if count < 0 else codes[:count]


cdef bint fill(
    cards, tuple labels, bint any_deck, const Py_ssize_t *shape, int axes, uint8_t *out
) except -1:
    """Write nested lists of rows to `out`. Return False unless they have this shape."""
    cdef Py_ssize_t place = 0
    cdef Py_ssize_t step = 1
    cdef int axis
    if axes == 1:
        if type(cards) is str and shape[0] == 1:  # in a list, that is a card and not a row
            return False
        return read_row(cards, labels, any_deck, out, shape[0]) == shape[0]
    if not isinstance(cards, (list, tuple)) or len(cards) != shape[0]:
        return False
    for axis in range(1, axes):
        step *= shape[axis]
    for part in cards:
        if place == shape[0]:
            return False
        if not fill(part, labels, any_deck, shape + 1, axes - 1, out + place * step):
            return False
        place += 1
        PyErr_CheckSignals()
    return place == shape[0]


def card_array(cards, tuple labels=None, bint any_deck=True):
    """Return a new uint8 array of one row, or of lists of rows of one length; or else None."""
    cdef uint8_t codes[MOST_CARDS]
    cdef Py_ssize_t shape[DEEPEST + 1]
    cdef Py_ssize_t width = read_row(cards, labels, any_deck, codes, MOST_CARDS)
    cdef int axes = 0
    if width >= 0:
        array = empty(width, CODE)
        if width:
            memcpy(grid_of(array, 1).data, codes, width)
        return array
    first = cards
    while width < 0:
        if axes == DEEPEST or not (isinstance(first, (list, tuple)) and len(first)):
            return None
        shape[axes] = len(first)
        axes += 1
        first = first[0]
        width = read_row(first, labels, any_deck, codes, MOST_CARDS)
    if not width:
        return None
    shape[axes] = width
    array = allocate(tuple([shape[axis] for axis in range(axes + 1)]))
    cdef uint8_t *out = <uint8_t *>grid_of(array.ravel(), 1).data
    return array if fill(cards, labels, any_deck, shape, axes + 1, out) else None


cdef bytearray widened(bytearray cards, Py_ssize_t rows, Py_ssize_t width, Py_ssize_t wanted):
    """Return a copy of the rows, each filled up with UNKNOWN to the `wanted` width."""
    cdef bytearray wider = bytearray(rows * wanted)
    cdef Py_ssize_t row
    memset(<char *>wider, FD_UNKNOWN, rows * wanted)
    for row in range(rows):
        memcpy(<char *>wider + row * wanted, <char *>cards + row * width, width)
    return wider


def read_cells(list cells not None, read, Py_ssize_t parts=1, Py_ssize_t longest=CELL_ROOM):
    """Read a table's cells, of which every `parts` make one row.

    Return the rows' cards, filled up with UNKNOWN; the width of a row; and a 1 for each cell that
    is empty. An empty cell before a card leaves an UNKNOWN in its row. Unless a cell is up to
    `longest` plain cards, read(its place) gives its bytes, or None if it is empty.
    """
    cdef uint8_t plain[CELL_ROOM]
    cdef const uint8_t *codes
    cdef Py_ssize_t total = len(cells)
    cdef Py_ssize_t width = 0
    cdef Py_ssize_t at = 0
    cdef Py_ssize_t place, count
    cdef bytearray cards = bytearray()
    cdef bytearray is_empty = bytearray(total)
    cdef bytes read_slowly
    cdef bint is_blank
    if parts < 1 or total % parts:
        raise ValueError("the cells do not make whole rows")
    for place, cell in enumerate(cells[:]):
        if place % parts == 0:
            at = 0
        codes = plain
        count = 0
        if not (cell is None or (type(cell) is float and cell != cell)):
            count = read_plain(cell, plain, min(longest, CELL_ROOM))
        is_blank = count == 0
        if count < 0:
            read_slowly = read(place)
            is_blank = read_slowly is None
            if not is_blank:
                codes = read_slowly
                count = len(read_slowly)
        if is_blank:
            is_empty[place] = 1
            at += 1
            continue
        if count:
            if at + count > width:
                cards = widened(cards, total // parts, width, at + count)
                width = at + count
            memcpy(<char *>cards + place // parts * width + at, codes, count)
        at += count
    return cards, width, is_empty
