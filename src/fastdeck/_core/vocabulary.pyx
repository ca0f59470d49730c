"""Looks up the words of a line that the card parser has already explained. It parses nothing."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from fastdeck._core.simd cimport MOST_CARDS


cdef enum:
    LONGEST_WORD = 3  # as in 10h, or 254
    UNLEARNT = 255


cdef class Vocabulary:
    """`gaps` are the characters between words."""

    cdef uint8_t cards[1 << 7 * LONGEST_WORD]  # by a word's ASCII codes
    cdef bint is_gap[128]

    def __cinit__(self, str gaps not None):
        memset(self.cards, UNLEARNT, sizeof(self.cards))
        for gap in gaps.encode("ascii", "ignore"):
            self.is_gap[gap] = True

    def learn(self, str word not None, uint8_t card):
        """Longer words, and those beyond ASCII, are passed over."""
        if len(word) <= LONGEST_WORD and word.isascii() and word.isprintable():
            self.cards[sum([code << 7 * i for i, code in enumerate(word.encode()[::-1])])] = card

    def read(self, str line not None):
        """The line's cards, or None unless every word has been learnt."""
        cdef uint8_t cards[MOST_CARDS]
        cdef uint32_t word = 0
        cdef Py_ssize_t i, count = 0, length = len(line)
        cdef uint32_t letter
        for i in range(length + 1):
            letter = ord(line[i]) if i < length else 0
            if i < length and not 0 < letter < 128:
                return None
            if i < length and not self.is_gap[letter]:
                if word >> 7 * (LONGEST_WORD - 1):
                    return None
                word = word << 7 | letter
            elif word:
                if self.cards[word] == UNLEARNT or count == MOST_CARDS:
                    return None
                cards[count], count, word = self.cards[word], count + 1, 0
        return cards[:count]
