"""Rows of cards as CSV text."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    SHORT_CELL = 8
    LONGEST_NUMBER = 20


def csv_rows(const uint8_t[:, :] cards not None, const uint64_t[:] numbers not None, tuple cells):
    """Return a line for each row: its number, and the cell of each card.

    `cells` holds 256 `bytes`, each with its leading comma.
    """
    cdef const char *text[256]
    cdef Py_ssize_t length[256]
    cdef Py_ssize_t row, column, place, digit_count
    cdef Py_ssize_t longest = 0
    cdef char digits[LONGEST_NUMBER]  # of a row's number, the last first
    cdef uint64_t number
    cdef uint8_t card
    cdef bytes cell
    if numbers.shape[0] != cards.shape[0]:
        raise ValueError("the arrays do not fit each other")
    padded = [cells[code].ljust(SHORT_CELL) for code in range(256)]
    for code in range(256):
        cell = <bytes?>padded[code]  # which the list keeps alive
        text[code] = cell
        length[code] = len(cells[code])
        longest = max(longest, length[code])
    lines = bytearray(len(cards) * int(LONGEST_NUMBER + cards.shape[1] * longest + 1) + SHORT_CELL)
    cdef char *start = lines
    cdef char *end = start
    with nogil:
        for row in range(cards.shape[0]):
            number = numbers[row]
            digit_count = 0
            while number or not digit_count:
                digits[digit_count] = c"0" + number % 10
                number //= 10
                digit_count += 1
            for place in range(digit_count):
                end[place] = digits[digit_count - 1 - place]
            end += digit_count
            for column in range(cards.shape[1]):
                card = cards[row, column]
                if length[card] <= SHORT_CELL:  # a copy of fixed size is one instruction
                    memcpy(end, text[card], SHORT_CELL)
                else:
                    memcpy(end, text[card], length[card])
                end += length[card]
            end[0] = c"\n"
            end += 1
    del lines[end - start:]
    return lines
