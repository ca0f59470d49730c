"""A walk through distinct deals in the order that counting.py numbers them, in constant memory."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from fastdeck._core.simd cimport MOST_CARDS


cdef enum:
    CHUNK = 16  # bytes of a row that are copied at once
    KINDS = 256  # room for every kind of card


cdef inline void scale(
    const uint64_t *ways, uint32_t times, uint32_t over, int limbs, uint64_t *out
) noexcept nogil:
    """Write `ways` multiplied by `times` and divided by `over`.

    A single limb has 64 bits. Several have 32 each, lowest first.
    """
    cdef uint64_t carry = 0
    cdef int limb
    if limbs == 1:
        out[0] = ways[0] * times if over == 1 else ways[0] * times // over
        return
    for limb in range(limbs):
        carry += ways[limb] * times
        out[limb] = carry & 0xFFFFFFFFU
        carry >>= 32
    if over > 1:
        for limb in reversed(range(limbs)):
            carry = (carry << 32) | out[limb]
            out[limb] = carry // over
            carry %= over


@cython.final
cdef class Walk:
    """One thread's place among the deals. Kind k is the card `codes[k]`, and has `copies[k]`.

    Each of `groups` lists the columns of `row` that take one set of cards. The walk begins at the
    deal with the kinds `first`. Ways have so many `limbs`, with room for the most ways of a deal's
    first cards times the most copies of a card; 0 if no card has a copy.
    """

    cdef int kind_count, cards, width, limbs
    cdef int chosen  # all the cards, but for a last group that takes the rest of the deck
    cdef uint8_t codes[KINDS]
    cdef int left[KINDS]
    cdef uint8_t row[MOST_CARDS + CHUNK]
    # For each card to be dealt. The last is next to be written, and is not taken from `left`.
    cdef int kinds[MOST_CARDS]
    cdef uint16_t columns[MOST_CARDS]
    cdef uint16_t after[MOST_CARDS]  # the cards that follow it in its group
    cdef uint16_t repeats[MOST_CARDS]  # which copy of its kind in its group it is, from 1
    cdef uint64_t[::1] ways  # of the cards before it
    cdef bint finished

    def __cinit__(
        self, bytes codes not None, copies, groups, bytes row not None, bytes first not None,
        int limbs
    ):
        cdef int card = 0
        cdef int kind, place
        self.kind_count = len(codes)
        self.cards = len(first)
        self.width = len(row)
        self.limbs = limbs
        if not (
            self.kind_count == len(copies) < KINDS and limbs >= 0
            and self.cards == sum(map(len, groups)) <= self.width <= MOST_CARDS
            and all([0 <= column < self.width for group in groups for column in group])
            and max(first, default=-1) < self.kind_count
        ):
            raise ValueError("the groups do not fit the row")
        memcpy(self.codes, <const char *>codes, self.kind_count)
        memcpy(self.row, <const char *>row, self.width)
        for kind in range(self.kind_count):
            self.left[kind] = copies[kind]
        for group in groups:
            for place, column in enumerate(group):
                self.columns[card] = column
                self.after[card] = len(group) - 1 - place
                self.kinds[card] = first[card]
                card += 1
        self.ways = np.zeros((self.cards + 1) * limbs + 1, np.uint64)
        self.ways[0] = 1
        self.chosen = self.cards
        if 0 < self.cards == sum(copies):
            self.chosen -= len(groups[len(groups) - 1])
        for card in range(self.cards - 1):
            self.take(card, self.kinds[card])

    cdef inline int repeat_of(self, int card, int kind) noexcept nogil:
        """Return which copy of `kind` in its group this card would be, from 1."""
        if card and self.after[card - 1] and self.kinds[card - 1] == kind:
            return self.repeats[card - 1] + 1
        return 1

    cdef inline void take(self, int card, int kind) noexcept nogil:
        """Deal `kind` as this card, and work out the ways of the cards so far."""
        cdef uint64_t *ways = &self.ways[card * self.limbs]
        if self.limbs and card < self.chosen:
            self.repeats[card] = self.repeat_of(card, kind)
            scale(ways, self.left[kind], self.repeats[card], self.limbs, ways + self.limbs)
        self.kinds[card] = kind
        self.row[self.columns[card]] = self.codes[kind]
        self.left[kind] -= 1

    cdef inline int lowest_from(self, int kind, int needed) noexcept nogil:
        """Return the first kind from there on that is left, if `needed` cards are; or else -1."""
        cdef int lowest = kind
        while lowest < self.kind_count and not self.left[lowest]:
            lowest += 1
        for kind in range(lowest, self.kind_count):
            needed -= self.left[kind]
            if needed <= 0:
                return lowest
        return -1

    cdef Py_ssize_t copy_rows(
        self, int card, uint8_t kind, uint8_t *end, Py_ssize_t most
    ) noexcept nogil:
        """Write the deals that have `kind` as this card of the last group, and return how many.

        In a deck without copies, they end as the deals just before them do, so those are copied.
        If they are more than `most`, write none.
        """
        cdef Py_ssize_t width = self.width
        cdef uint8_t code = self.codes[kind]
        cdef Py_ssize_t higher = 0
        cdef Py_ssize_t rows = 1
        cdef Py_ssize_t higher_kind, taken, row
        for higher_kind in range(kind + 1, self.kind_count):
            higher += self.left[higher_kind]
        for taken in range(1, self.after[card] + 1):
            rows = rows * (higher - self.after[card] + taken) // taken
            if rows > most:
                return 0
        memcpy(end, end - rows * width, rows * width)
        end += self.columns[card]
        for row in range(rows):
            end[row * width] = code
        return rows

    cdef inline bint step(
        self, uint8_t *out, Py_ssize_t *done, Py_ssize_t rows, const int limbs
    ) noexcept nogil:
        """Go to the next deal that differs before its last card, or return False if there is none.

        Deals on the way that can be copied are written into `out`, and counted in `done`.
        """
        cdef int card = self.cards - 1
        cdef int kind = -1
        cdef Py_ssize_t copied
        while kind < 0:
            card -= 1
            if card < 0:
                return False
            self.left[self.kinds[card]] += 1
            kind = self.lowest_from(self.kinds[card] + 1, self.after[card] + 1)
            while kind >= 0 and not limbs and card + self.after[card] == self.cards - 1:
                copied = self.copy_rows(
                    card, kind, out + done[0] * self.width, min(done[0], rows - done[0])
                )
                if not copied:
                    break
                done[0] += copied
                kind = self.lowest_from(kind + 1, self.after[card] + 1)
        while card < self.cards - 1:
            self.take(card, kind)
            if not self.after[card]:  # the next group may begin with any kind
                kind = 0
            while kind < self.kind_count - 1 and not self.left[kind]:
                kind += 1
            card += 1
        self.kinds[card] = kind
        return True

    cdef inline Py_ssize_t write(
        self, uint8_t *first, uint64_t *ways, Py_ssize_t rows, const int limbs, const int chunks
    ) noexcept nogil:
        """Write up to so many `rows`, and return how many there were.

        Rows are copied in whole chunks, and written for kinds that are used up too, which leaves
        few branches to guess. The next row overwrites what was not wanted.
        """
        cdef int last = self.cards - 1
        cdef int width = self.width
        cdef size_t column = self.columns[last]
        cdef const uint64_t *before = &self.ways[min(last, self.chosen) * limbs]
        cdef Py_ssize_t done = 0
        cdef Py_ssize_t is_left, so_far
        cdef int kind, stop, chunk, repeat
        cdef uint8_t *out
        cdef uint8_t row[CHUNK]
        while done < rows and not self.finished:
            stop = min(self.kind_count, self.kinds[last] + rows - done)
            repeat = self.repeat_of(last, self.kinds[last]) if limbs and last < self.chosen else 1
            memcpy(row, self.row, CHUNK)
            out = first + done * width
            for kind in range(self.kinds[last], stop):
                memcpy(out, row, CHUNK)
                for chunk in range(1, chunks):
                    memcpy(out + CHUNK * chunk, self.row + CHUNK * chunk, CHUNK)
                is_left = self.left[kind] > 0
                out[column] = self.codes[kind]
                if limbs:
                    scale(before, self.left[kind], repeat, limbs, ways + done * limbs)
                out += width & -is_left
                done += is_left
                repeat = 1
            self.kinds[last] = stop
            if stop == self.kind_count:
                so_far = done  # which stays in a register
                self.finished = not self.step(first, &so_far, rows, limbs)
                done = so_far
        return done

    def fill(self, uint8_t[::1] cards not None, uint64_t[:, ::1] ways not None):
        """Write the next deals, as many as `ways` has rows. `cards` needs SPARE bytes to spare."""
        cdef Py_ssize_t rows = ways.shape[0]
        cdef Py_ssize_t done = rows
        cdef int chunks = (self.width + CHUNK - 1) // CHUNK
        if not rows or cards.shape[0] < rows * self.width + CHUNK or ways.shape[1] != self.limbs:
            raise ValueError("the arrays do not fit the deals")
        cdef uint64_t *ways_out = &ways[0, 0] if self.limbs else NULL
        with nogil:
            if not self.cards:
                memcpy(&cards[0], self.row, self.width)
                if self.limbs:
                    memset(ways_out, 0, sizeof(uint64_t) * self.limbs)
                    ways_out[0] = 1
            elif self.limbs == 0 and chunks == 1:  # constants shorten the commonest loops
                done = self.write(&cards[0], ways_out, rows, 0, 1)
            elif self.limbs == 1 and chunks == 1:
                done = self.write(&cards[0], ways_out, rows, 1, 1)
            else:
                done = self.write(&cards[0], ways_out, rows, self.limbs, chunks)
        if done < rows:
            raise ValueError("there are no more deals")


SPARE = CHUNK
