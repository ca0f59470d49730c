"""Reads an ordinary line by looking up its words. It parses nothing."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memchr, memcpy

cdef enum:
    SLOT_BITS = 14
    MOST_CARDS = 4096
    MOST_COLUMNS = 2 * MOST_CARDS
    KEY_BYTES = 8
    FIRST_LETTER = 64  # no letter has a lower code
    WANTS_ANY = -1
    WANTS_NONE = -2

ANY_SIZE = WANTS_ANY
UNREAD = WANTS_NONE


cdef inline bint is_quoted(const uint8_t *start, const uint8_t *end) noexcept:
    """Say whether it has a quote at each end, and none between."""
    return start[0] == c'"' and memchr(start + 1, c'"', end - start - 1) == end - 1


cdef inline str word_at(const uint8_t *start, const uint8_t *end, bint unquote):
    """Decode the word from `start` up to `end`."""
    word = start[:end - start].decode()
    return word.strip('"') if unquote else word


cdef class Lookup:
    """A reader of lines whose words are all known.

    `known` gives the cards of each word, and may grow. Words lie between `gaps`. For a table,
    `wanted` has each column's number of cards, or ANY_SIZE, or UNREAD. An unread column may not
    hold what `names` reads.
    """

    cdef uint64_t keys[1 << SLOT_BITS]  # the bytes of short words that name one card
    cdef uint8_t cards[1 << SLOT_BITS]
    cdef bint is_gap[256]
    cdef object known, names
    cdef int wanted[MOST_COLUMNS]
    cdef Py_ssize_t columns  # 0 for plain text

    def __cinit__(self, known, str gaps not None, wanted=(), names=None):
        self.known = known
        self.names = names
        for size in wanted[:MOST_COLUMNS]:
            self.wanted[self.columns] = size
            self.columns += 1
        for gap in gaps.encode("ascii") + b"\n\0":
            self.is_gap[gap] = True

    def read(self, str line not None):
        """Return the line's cards, or none at all if it must be parsed."""
        cdef bytes text = line.encode()
        cdef bytes word_cards
        cdef const uint8_t *at = text
        cdef const uint8_t *end = at + len(text)
        cdef const uint8_t *start
        cdef uint8_t row[MOST_CARDS]
        cdef Py_ssize_t count = 0  # of the cards in `row`
        cdef Py_ssize_t count_before
        cdef Py_ssize_t column = 0
        cdef Py_ssize_t columns = self.columns
        cdef uint64_t key, slot
        cdef uint8_t bits  # those that are set in any byte of the word
        cdef bint has_letters
        cdef bint has_quotes = columns and memchr(at, c'"', end - at) != NULL
        if memchr(at, 0, end - at):
            return b""
        while at < end:
            start = at
            key = 0
            bits = 0
            count_before = count
            while not self.is_gap[at[0]]:  # the text ends in a zero
                key = key << 8 | at[0]
                bits |= at[0]
                at += 1
            slot = key * 0x9E3779B97F4A7C15ULL >> (64 - SLOT_BITS)  # Fibonacci hashing
            if 0 < columns <= column:
                return b""
            if has_quotes and memchr(start, c'"', at - start) and not is_quoted(start, at):
                return b""
            if columns and self.wanted[column] == WANTS_NONE:
                has_letters = bits >= FIRST_LETTER
                if has_letters and self.names is not None:
                    if self.names[word_at(start, at, has_quotes)]:
                        return b""
            elif 0 < at - start <= KEY_BYTES and self.keys[slot] == key and count < MOST_CARDS:
                row[count] = self.cards[slot]
                count += 1
            elif columns or at > start:
                word = word_at(start, at, has_quotes)
                word_cards = self.known[word] if columns else self.known.get(word)
                if word_cards is None or (columns and not word_cards):
                    return b""
                if count + len(word_cards) > MOST_CARDS:
                    return b""
                if len(word_cards) == 1 and at - start <= KEY_BYTES:
                    self.keys[slot] = key
                    self.cards[slot] = word_cards[0]
                memcpy(row + count, <const char *>word_cards, len(word_cards))
                count += len(word_cards)
            if columns and 0 <= self.wanted[column] != count - count_before:
                return b""
            at += 1
            column += 1
        return row[:count] if column >= columns else b""
