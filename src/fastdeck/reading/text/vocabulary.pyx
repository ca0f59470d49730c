"""Looks up the words of a line that the card parser has already explained. It parses nothing."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset


cdef enum:
    SHORT_WORD = 3  # as in 10h, or 254
    UNLEARNT = 255
    MOST_WORDS = 4096


cdef enum:  # the kinds of byte; words are made of the first two
    ASCII
    OTHER
    GAP
    END


cdef bint is_numeral(const uint8_t *start, const uint8_t *end) noexcept:
    """A number, a date or a time. With three dots it could be a bridge hand."""
    cdef Py_ssize_t i, dots = 0
    for i in range(end - start):
        if start[i] not in b"0123456789" and (i == 0 or start[i] not in b"+-./:TZ"):
            return False
        dots += start[i] == c"."
    return dots < 3


cdef class Vocabulary:
    """Reads lines of `size` cards whose words have these `roles`, a letter for each: c for
    cards, n for a numeral to skip, w for another word to skip. `gaps` lie between words."""

    cdef uint8_t short_words[1 << 7 * SHORT_WORD]  # a card, by the word's ASCII codes
    cdef uint8_t kind_of[256]
    cdef dict words  # by their UTF-8
    cdef bytes roles
    cdef Py_ssize_t size

    def __cinit__(self, str gaps not None, str roles not None, Py_ssize_t size):
        memset(self.short_words, UNLEARNT, sizeof(self.short_words))
        self.words, self.roles, self.size = {}, roles.encode("ascii"), size
        for letter in range(256):
            self.kind_of[letter] = ASCII if letter < 128 else OTHER
        for gap in gaps.encode("ascii", "ignore"):
            self.kind_of[gap] = GAP
        self.kind_of[0] = END

    def learn(self, str word not None, bytes cards not None):
        """`cards` is empty for a word to skip."""
        if len(cards) == 1 and len(word) <= SHORT_WORD and word.isascii() and word.isprintable():
            key = sum([code << 7 * i for i, code in enumerate(word.encode()[::-1])])
            self.short_words[key] = cards[0]
        if len(self.words) < MOST_WORDS:
            self.words[word.encode()] = cards

    def read(self, str line not None):
        """The line's cards, or None unless every word has been learnt and is in its place."""
        cdef bytes text = line.encode(), found
        cdef bytearray row = bytearray(self.size)
        cdef uint8_t *card = row
        cdef uint8_t *full = card + self.size
        # Both end in a zero, which stops the loops.
        cdef const char *role = self.roles
        cdef const uint8_t *at = text
        cdef const uint8_t *end = at + len(text)
        cdef const uint8_t *start
        cdef uint32_t key
        while True:
            while self.kind_of[at[0]] == GAP:
                at += 1
            if at[0] == 0:
                return row if at == end and role[0] == 0 and card == full else None
            start, key = at, 0
            while self.kind_of[at[0]] == ASCII:
                key = key << 7 | at[0]
                at += 1
            if (
                role[0] == c"c" and at - start <= SHORT_WORD and self.kind_of[at[0]] != OTHER
                and self.short_words[key] != UNLEARNT and card < full
            ):
                card[0] = self.short_words[key]
                card += 1
            else:
                while self.kind_of[at[0]] <= OTHER:
                    at += 1
                if role[0] != c"n" or not is_numeral(start, at):
                    found = self.words.get(start[:at - start])
                    if found is None or role[0] != (c"c" if found else c"w"):
                        return None
                    if len(found) > full - card:
                        return None
                    memcpy(card, <const char *>found, len(found))
                    card += len(found)
            role += 1
