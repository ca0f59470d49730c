"""The compiled half of Shoes. Each method's critical section, or the GIL, makes it atomic."""

from numpy import array, zeros

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from fastdeck._core.forks cimport forks_so_far, own_start
from fastdeck._core.key cimport Key
from fastdeck._core.simd cimport (
    DISCARDS, FD_UNKNOWN, MOST_CARDS, MOST_SLOTS, SHOES, fd_draw, fd_draws_per_word, fd_is_fair,
    fd_next_word, fd_odds, fd_open, fd_pcg, fd_slot_odds, fd_source,
)

cdef enum:
    WORD = 8  # bytes

# A word that is read from here has as many zeros as there are cards, and then UNKNOWN.
cdef const char *PADDING = b"\0\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff"


cdef inline void shuffle_from(
    fd_pcg stream, const fd_odds *odds, uint8_t *shoe, size_t size, size_t per_word
) noexcept:
    """Shuffle one shoe, with `per_word` draws from each word that is fair by its slot's `odds`."""
    cdef size_t first = 0
    cdef size_t draw, place, partner
    cdef uint32_t word
    while first + 1 < size:
        word = fd_next_word(&stream)
        if fd_is_fair(word, odds[0]):
            for draw in range(per_word):
                place = first + draw
                if place < size:
                    partner = place + fd_draw(&word, size - place)
                    shoe[place], shoe[partner] = shoe[partner], shoe[place]
            first += per_word
            odds += 1


cdef class ShoeCards:
    """The cards of many shoes, kept in the caller's arrays, each with a row per table.

    A shoe begins with the cards that its last reshuffle kept out, and they count as dealt. Its
    shuffle is numbered by its reshuffles, plus a shift that only an unseeded copy or fork has.
    """

    cdef fd_source source
    cdef fd_odds odds[MOST_SLOTS]
    cdef bytes deck
    cdef uint8_t[:, ::1] cards
    cdef uint16_t[::1] dealt, kept_out
    cdef uint64_t[::1] reshuffles, shifts
    cdef uint64_t own_shift  # for the reshuffles to come; 0 until they are copied or forked
    cdef uint64_t forks
    cdef readonly bint is_seeded

    def __cinit__(
        self, Key key not None, bytes deck not None, uint8_t[:, ::1] cards not None,
        uint16_t[::1] dealt not None, uint64_t[::1] reshuffles not None,
        uint16_t[::1] kept_out not None, uint64_t[::1] shifts, bint is_seeded
    ):
        cdef int size = len(deck)
        cdef int slot
        if size > MOST_CARDS:
            raise ValueError("the deck is too large")
        key.note(SHOES, size, 0, 1)
        self.source = key.source(SHOES, size)
        if cards.shape[1] != size or not (
            cards.shape[0] == dealt.shape[0] == reshuffles.shape[0] == kept_out.shape[0]
            and (shifts is None or shifts.shape[0] == dealt.shape[0])
        ):
            raise ValueError("the arrays do not fit the shoes")
        for slot in range((size + 1) // 2):
            self.odds[slot] = fd_slot_odds(size, slot)
        self.deck = deck
        self.cards = cards
        self.dealt = dealt
        self.reshuffles = reshuffles
        self.kept_out = kept_out
        self.shifts = shifts
        self.is_seeded = is_seeded
        self.forks = forks_so_far()

    @cython.critical_section
    def part_ways(self):
        """Give an unseeded copy shuffles of its own.

        They begin at once if no table has drawn from its present one.
        """
        cdef Py_ssize_t table
        if self.shifts is None:
            self.shifts = zeros(self.cards.shape[0], "u8")
        self.own_shift = own_start()
        self.forks = forks_so_far()
        for table in range(self.cards.shape[0]):
            if self.dealt[table] != self.kept_out[table]:
                return
        for table in range(self.cards.shape[0]):
            self.shifts[table] = self.own_shift
            self.shuffle(table)

    cdef inline int follow_fork(self) except -1:
        """Part ways, if the shoes have no seed and have been through a fork."""
        if not self.is_seeded and self.forks != forks_so_far():
            self.part_ways()
        return 0

    cdef inline fd_pcg stream_of(self, const fd_source *source, Py_ssize_t table) noexcept:
        """Open the stream of a table's present shuffle."""
        cdef uint64_t shift = 0 if self.shifts is None else self.shifts[table]
        return fd_open(source, self.reshuffles[table] + shift, 0, table)

    cdef void shuffle_discards(self, Py_ssize_t table) noexcept:
        """Lay the rest of the deck after the cards that a table keeps out, and shuffle that."""
        cdef fd_source source = self.source
        cdef fd_odds odds[MOST_SLOTS]
        cdef uint16_t copies_out[256]
        cdef uint8_t *shoe = &self.cards[table, 0]
        cdef uint8_t card
        cdef int kept = min(self.kept_out[table], source.size)
        cdef int filled = kept
        cdef int place, slot
        memset(copies_out, 0, sizeof(copies_out))
        for place in range(kept):
            copies_out[shoe[place]] += 1
        for card in self.deck:
            if copies_out[card]:
                copies_out[card] -= 1
            elif filled < source.size:
                shoe[filled] = card
                filled += 1
        source.purpose = DISCARDS
        source.size -= kept
        cdef int per_word = fd_draws_per_word(source.size)
        for slot in range((source.size + per_word - 1) // per_word):
            odds[slot] = fd_slot_odds(source.size, slot)
        cdef fd_pcg stream = self.stream_of(&source, table)
        shuffle_from(stream, odds, shoe + kept, source.size, per_word)

    cdef void shuffle(self, Py_ssize_t table) noexcept:
        """Lay out one table's shoe as its count of reshuffles says."""
        if self.kept_out[table]:
            self.shuffle_discards(table)
            return
        # Tables reshuffle one by one, so each shoe reads one stream and not a word of many.
        cdef fd_pcg stream = self.stream_of(&self.source, table)
        cdef int size = self.source.size
        cdef uint8_t *shoe = &self.cards[table, 0]
        memcpy(shoe, <const char *>self.deck, size)
        if fd_draws_per_word(size) == 2:  # a constant unrolls the loop for shoes of many packs
            shuffle_from(stream, self.odds, shoe, size, 2)
        else:
            shuffle_from(stream, self.odds, shoe, size, fd_draws_per_word(size))

    @cython.critical_section
    def fill(self, Py_ssize_t first, Py_ssize_t stop):
        """Lay out these tables' shoes as their counts of reshuffles say."""
        cdef Py_ssize_t table
        for table in range(max(first, 0), min(stop, self.cards.shape[0])):
            self.shuffle(table)

    @cython.critical_section
    def reshuffle(self, const Py_ssize_t[::1] tables not None, const int64_t[::1] in_play):
        """Reshuffle these tables and return -1.

        `in_play` is None, or has a count for each of `tables`. If one of them has not dealt so
        many, change nothing, and return the index of the first such.
        """
        cdef Py_ssize_t index, table, kept
        cdef uint8_t *shoe
        self.follow_fork()
        if in_play is not None and in_play.shape[0] != tables.shape[0]:
            raise ValueError("the arrays do not fit the shoes")
        for index in range(tables.shape[0]):
            if not 0 <= tables[index] < self.cards.shape[0]:
                raise ValueError("there is no such table")
            if in_play is not None and <uint64_t>in_play[index] > self.dealt[tables[index]]:
                return index
        for index in range(tables.shape[0]):
            table = tables[index]
            kept = 0 if in_play is None else min(in_play[index], self.dealt[table])
            shoe = &self.cards[table, 0]
            memmove(shoe, shoe + self.dealt[table] - kept, kept)
            self.reshuffles[table] += 1
            if self.own_shift:
                self.shifts[table] = self.own_shift
            self.dealt[table] = kept
            self.kept_out[table] = kept
            self.shuffle(table)
        return -1

    @cython.critical_section
    def draw(self, const int64_t[::1] counts not None, uint8_t[:, ::1] out not None):
        """Draw each table's count of cards into its row of `out`, and return -1.

        Or else draw nothing, and return the first table that cannot give its count.
        """
        cdef Py_ssize_t tables = self.cards.shape[0]
        cdef Py_ssize_t width = out.shape[1]
        cdef Py_ssize_t table
        cdef int64_t size = self.source.size
        cdef uint64_t word, padding
        self.follow_fork()
        if counts.shape[0] != tables or out.shape[0] != tables:
            raise ValueError("the arrays do not fit the shoes")
        for table in range(tables):
            if <uint64_t>counts[table] > <uint64_t>min(width, size - self.dealt[table]):
                return table
        if not width:
            return -1
        # Short rows move as one word, which runs on into the next rows; so not in the last few.
        cdef Py_ssize_t by_word = max(tables - WORD, 0) if width <= WORD else 0
        for table in range(by_word):
            memcpy(&word, &self.cards[table, 0] + self.dealt[table], WORD)
            memcpy(&padding, PADDING + WORD - counts[table], WORD)
            word |= padding
            memcpy(&out[table, 0], &word, WORD)
            self.dealt[table] += counts[table]
        for table in range(by_word, tables):
            memset(&out[table, 0], FD_UNKNOWN, width)
            memcpy(&out[table, 0], &self.cards[table, 0] + self.dealt[table], counts[table])
            self.dealt[table] += counts[table]
        return -1

    @cython.critical_section
    def snapshot(self):
        """Return `dealt`, `reshuffles`, `kept_out` and the cards kept out, as bytes, and `shifts`.

        They are all read in one step, so they agree with each other.
        """
        cdef Py_ssize_t table
        cdef bytearray cards = bytearray()
        self.follow_fork()
        for table in range(self.cards.shape[0]):
            if self.kept_out[table]:
                cards += (&self.cards[table, 0])[:self.kept_out[table]]
        shifts = None if self.shifts is None else array(self.shifts)
        return bytes(self.dealt), bytes(self.reshuffles), bytes(self.kept_out), bytes(cards), shifts
