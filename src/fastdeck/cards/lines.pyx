"""The compiled writer of rows of cards as lines of names."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from fastdeck._core.grids cimport Grid, grid_of, item_at


cdef enum:
    SPARE = 8  # so many bytes are copied for any short name, since one size is quickest
    ROWS_BETWEEN_SIGNALS = 1 << 16  # so that Ctrl-C is seen


cdef class LineWriter:
    """A writer of lines. `names` has the name of each code, or None for a code that has none."""

    cdef list encoded  # which keeps the bytes alive
    cdef const char *texts[256]  # each name and the gap after it
    cdef Py_ssize_t lengths[256]
    cdef Py_ssize_t gap_length, longest

    def __cinit__(self, names, str gap not None):
        cdef int code
        self.encoded = []
        self.gap_length = len(gap)
        for code in range(256):
            if names[code] is not None:
                text = (names[code] + gap).encode("utf-8", "surrogatepass")
                self.encoded.append(text.ljust(SPARE))
                self.texts[code] = self.encoded[len(self.encoded) - 1]
                self.lengths[code] = len(text)
                self.longest = max(self.longest, len(text))

    def write(self, rows):
        """Return a line for each row of one or two axes, or None if a card has no name."""
        cdef Grid cards = grid_of(rows, 1)
        cdef Py_ssize_t height = cards.shape[1]
        cdef Py_ssize_t width = cards.shape[2]
        cdef Py_ssize_t row, column
        cdef uint8_t card
        if not (height and width):
            return ""
        if height > (1LL << 60) // width // (self.longest + 1):  # the size would overflow
            raise MemoryError
        cdef char *text = <char *>malloc(height * width * self.longest + SPARE)
        cdef char *to = text
        if text == NULL:
            raise MemoryError
        try:
            for row in range(height):
                for column in range(width):
                    card = (<uint8_t *>item_at(&cards, 0, row, column))[0]
                    if self.texts[card] == NULL:
                        return None
                    if self.lengths[card] <= SPARE:
                        memcpy(to, self.texts[card], SPARE)
                    else:
                        memcpy(to, self.texts[card], self.lengths[card])
                    to += self.lengths[card]
                to -= self.gap_length
                to[0] = b"\n"
                to += 1
                if (row + 1) % ROWS_BETWEEN_SIGNALS == 0:
                    PyErr_CheckSignals()
            return text[:to - text - 1].decode("utf-8", "surrogatepass")
        finally:
            free(text)
