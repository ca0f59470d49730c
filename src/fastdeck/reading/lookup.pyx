"""Reads an ordinary line by looking up its words. It parses nothing."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memchr, memcpy

cdef enum:
    SLOT_BITS = 14
    MOST_CARDS = 4096


cdef inline bint is_quoted(const uint8_t *start, const uint8_t *end) noexcept:
    """With a quote at each end, and none between."""
    return start[0] == c'"' and memchr(start + 1, c'"', end - start - 1) == end - 1


cdef inline str word_at(const uint8_t *start, const uint8_t *end, bint unquote):
    word = start[:end - start].decode()
    return word.strip('"') if unquote else word


cdef class Lookup:
    """`known` gives the cards of each word, and may grow. Words lie between `gaps`. For a table,
    `wanted` says of each column whether it is read, and no other may hold what `names` reads."""

    cdef uint64_t keys[1 << SLOT_BITS]  # the bytes of short words that name one card
    cdef uint8_t cards[1 << SLOT_BITS]
    cdef bint is_gap[256]
    cdef object known, names
    cdef bytes wanted

    def __cinit__(self, known, str gaps not None, bytes wanted not None=b"", names=None):
        self.known, self.wanted, self.names = known, wanted, names
        for gap in gaps.encode("ascii") + b"\n\0":
            self.is_gap[gap] = True

    def read(self, str line not None):
        """The line's cards; none at all if it must be parsed."""
        cdef bytes text = line.encode(), found
        cdef const uint8_t *at = text
        cdef const uint8_t *end = at + len(text)
        cdef const uint8_t *start
        cdef const char *wanted = self.wanted
        cdef uint8_t row[MOST_CARDS]
        cdef Py_ssize_t count = 0, column = 0, columns = len(self.wanted)
        cdef uint64_t key, slot
        cdef uint8_t bits
        cdef bint has_letters, has_quotes = columns and memchr(at, c'"', end - at) != NULL
        if memchr(at, 0, end - at):
            return b""
        while at < end:
            start, key, bits = at, 0, 0
            while not self.is_gap[at[0]]:  # the text ends in a zero
                key, bits = key << 8 | at[0], bits | at[0]
                at += 1
            slot = key * 0x9E3779B97F4A7C15ULL >> 64 - SLOT_BITS
            if 0 < columns <= column:
                return b""
            if has_quotes and memchr(start, c'"', at - start) and not is_quoted(start, at):
                return b""
            if columns and not wanted[column]:
                has_letters = bits >= 64  # every letter comes after that
                if has_letters and self.names is not None:
                    if self.names[word_at(start, at, has_quotes)]:
                        return b""
            elif 0 < at - start <= 8 and self.keys[slot] == key and count < MOST_CARDS:
                row[count] = self.cards[slot]
                count += 1
            elif columns or at > start:
                word = word_at(start, at, has_quotes)
                found = self.known[word] if columns else self.known.get(word)
                if found is None or (columns and not found) or count + len(found) > MOST_CARDS:
                    return b""
                if len(found) == 1 and at - start <= 8:
                    self.keys[slot], self.cards[slot] = key, found[0]
                memcpy(row + count, <const char *>found, len(found))
                count += len(found)
            at, column = at + 1, column + 1
        return row[:count] if column >= columns else b""
