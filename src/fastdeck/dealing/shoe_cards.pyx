"""The compiled half of Shoes. It never lets go of the GIL, which makes each method atomic."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.key cimport Key
from fastdeck._core.simd cimport (
    FD_UNKNOWN, MOST_CARDS, MOST_SLOTS, SHOES, fd_draw, fd_draws_per_word, fd_is_fair,
    fd_next_word, fd_odds, fd_open, fd_pcg, fd_slot_odds, fd_source,
)

cdef const char *PADDING = b"\0\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff"


cdef inline void shuffle_from(
    fd_pcg stream, const fd_odds *odds, uint8_t *shoe, size_t size, size_t per_word
) noexcept:
    cdef size_t first = 0, q, p, partner
    cdef uint32_t word
    while first + 1 < size:
        word = fd_next_word(&stream)
        if fd_is_fair(word, odds[0]):
            for q in range(per_word):
                p = first + q
                if p < size:
                    partner = p + fd_draw(&word, size - p)
                    shoe[p], shoe[partner] = shoe[partner], shoe[p]
            first, odds = first + per_word, odds + 1


cdef class ShoeCards:
    """Works in the caller's arrays, each with a row per table."""

    cdef fd_source source
    cdef fd_odds odds[MOST_SLOTS]
    cdef bytes deck
    cdef uint8_t[:, ::1] cards
    cdef uint16_t[::1] dealt
    cdef uint64_t[::1] reshuffles

    def __cinit__(
        self, Key key not None, bytes deck not None, uint8_t[:, ::1] cards not None,
        uint16_t[::1] dealt not None, uint64_t[::1] reshuffles not None
    ):
        cdef int slot, size = len(deck)
        if size > MOST_CARDS:
            raise ValueError("the deck is too large")
        self.source = key.source(SHOES, size)
        if cards.shape[1] != size or not cards.shape[0] == dealt.shape[0] == reshuffles.shape[0]:
            raise ValueError("the arrays do not fit the shoes")
        for slot in range((size + 1) // 2):
            self.odds[slot] = fd_slot_odds(size, slot)
        self.deck, self.cards, self.dealt, self.reshuffles = deck, cards, dealt, reshuffles

    cdef void shuffle(self, Py_ssize_t table) noexcept:
        # Tables reshuffle one by one, so each shoe reads one stream and not a word of many.
        cdef fd_pcg stream = fd_open(&self.source, self.reshuffles[table], 0, table)
        cdef int size = self.source.size
        cdef uint8_t *shoe = &self.cards[table, 0]
        memcpy(shoe, <const char *>self.deck, size)
        if fd_draws_per_word(size) == 2:  # a constant unrolls the loop for shoes of many packs
            shuffle_from(stream, self.odds, shoe, size, 2)
        else:
            shuffle_from(stream, self.odds, shoe, size, fd_draws_per_word(size))

    def fill(self, Py_ssize_t first, Py_ssize_t stop):
        """Lay out these tables' shoes as their counts of reshuffles say."""
        cdef Py_ssize_t table
        for table in range(max(first, 0), min(stop, self.cards.shape[0])):
            self.shuffle(table)

    def reshuffle(self, const Py_ssize_t[::1] tables not None):
        cdef Py_ssize_t i, table
        for i in range(tables.shape[0]):
            table = tables[i]
            if not 0 <= table < self.cards.shape[0]:
                raise ValueError("there is no such table")
            self.reshuffles[table] += 1
            self.dealt[table] = 0
            self.shuffle(table)

    def draw(self, const int64_t[::1] counts not None, uint8_t[:, ::1] out not None):
        """Returns -1; or, having drawn nothing, the first table that cannot give its count."""
        cdef Py_ssize_t table, tables = self.cards.shape[0], width = out.shape[1]
        cdef int64_t size = self.source.size
        cdef uint64_t word, padding
        if counts.shape[0] != tables or out.shape[0] != tables:
            raise ValueError("the arrays do not fit the shoes")
        for table in range(tables):
            if <uint64_t>counts[table] > <uint64_t>min(width, size - self.dealt[table]):
                return table
        # Short rows move as one word, which runs on into the next rows; so not in the last few.
        cdef Py_ssize_t by_word = max(tables - 8, 0) if 0 < width <= 8 else 0
        for table in range(by_word):
            memcpy(&word, &self.cards[table, 0] + self.dealt[table], 8)
            memcpy(&padding, PADDING + 8 - counts[table], 8)
            word |= padding
            memcpy(&out[table, 0], &word, 8)
            self.dealt[table] += counts[table]
        for table in range(by_word, tables if width else 0):
            memset(&out[table, 0], FD_UNKNOWN, width)
            memcpy(&out[table, 0], &self.cards[table, 0] + self.dealt[table], counts[table])
            self.dealt[table] += counts[table]
        return -1

    def snapshot(self):
        """Each table's cards dealt and reshuffles, as the bytes of their arrays."""
        return bytes(self.dealt), bytes(self.reshuffles)
