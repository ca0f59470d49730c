"""Looks up the words of a line that the card parser has already explained. It parses nothing."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset


cdef enum:
    SHORT_WORD = 3  # as in 10h, or 254
    UNLEARNT = 255
    MOST_WORDS = 4096


cdef bint is_numeral(str line, Py_ssize_t start, Py_ssize_t end):
    """A number, a date or a time. With three dots it could be a bridge hand."""
    cdef Py_ssize_t i, dots = 0
    cdef Py_UCS4 letter
    for i in range(start, end):
        letter = line[i]
        if letter not in "0123456789" and (i == start or letter not in "+-./:TZ"):
            return False
        dots += letter == "."
    return dots < 3


cdef class Vocabulary:
    """Reads lines of `size` cards whose words have these `roles`, a letter for each: c for
    cards, n for a numeral to skip, w for another word to skip. `gaps` lie between words."""

    cdef uint8_t short_words[1 << 7 * SHORT_WORD]  # a card, by the word's ASCII codes
    cdef dict words
    cdef bint is_gap[128]
    cdef bytes roles
    cdef Py_ssize_t size

    def __cinit__(self, str gaps not None, str roles not None, Py_ssize_t size):
        memset(self.short_words, UNLEARNT, sizeof(self.short_words))
        self.words, self.roles, self.size = {}, roles.encode("ascii"), size
        for gap in gaps.encode("ascii", "ignore"):
            self.is_gap[gap] = True

    def learn(self, str word not None, bytes cards not None):
        """`cards` is empty for a word to skip."""
        if len(cards) == 1 and len(word) <= SHORT_WORD and word.isascii() and word.isprintable():
            key = sum([code << 7 * i for i, code in enumerate(word.encode()[::-1])])
            self.short_words[key] = cards[0]
        if len(self.words) < MOST_WORDS:
            self.words[word] = cards

    def read(self, str line not None):
        """The line's cards, or None unless every word has been learnt and is in its place."""
        cdef bytearray row = bytearray(self.size)
        cdef uint8_t *cards = row
        cdef const char *role = self.roles  # it ends in a zero, which no word can match
        cdef Py_ssize_t i, start = 0, count = 0, length = len(line)
        cdef uint32_t letter, key = 0, bits = 0
        cdef bytes found
        for i in range(length + 1):
            if i < length:
                letter = ord(line[i])
                if letter >= 128 or not self.is_gap[letter]:
                    key, bits = key << 7 | letter, bits | (letter - 1) | letter
                    continue
            if i == start:
                start += 1
                continue
            if (
                role[0] == c"c" and i - start <= SHORT_WORD and bits < 128
                and self.short_words[key] != UNLEARNT and count < self.size
            ):
                cards[count] = self.short_words[key]
                count += 1
            elif role[0] != c"n" or not is_numeral(line, start, i):
                found = self.words.get(line[start:i])
                if found is None or role[0] != (c"c" if found else c"w"):
                    return None
                if count + len(found) > self.size:
                    return None
                for card in found:
                    cards[count] = card
                    count += 1
            role, start, key, bits = role + 1, i + 1, 0, 0
        return row if role[0] == 0 and count == self.size else None
