"""Writes distinct deals in the order that counting.py numbers them, in constant memory."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from fastdeck._core.simd cimport MOST_CARDS


cdef enum:
    CHUNK = 16  # bytes of a row that are copied at once


cdef inline void scale(
    const uint64_t *ways, uint32_t times, uint32_t over, int limbs, uint64_t *out
) noexcept nogil:
    """A single limb has 64 bits. Several have 32 each, lowest first."""
    cdef uint64_t carry = 0
    cdef int i
    if limbs == 1:
        out[0] = ways[0] * times if over == 1 else ways[0] * times // over
        return
    for i in range(limbs):
        carry += ways[i] * times
        out[i], carry = carry & 0xFFFFFFFFU, carry >> 32
    for i in reversed(range(limbs if over > 1 else 0)):
        carry = carry << 32 | out[i]
        out[i], carry = carry // over, carry % over


@cython.final
cdef class Walk:
    """One thread's place among the deals. Kind k is the card `codes[k]`, and has `copies[k]`.

    Each of `groups` lists the columns of `row` that take one set of cards. The walk begins at the
    deal with the kinds `first`. Ways have so many `limbs`, with room for 4,096 times the most that
    some of a deal's cards have; 0 if no card has a copy.
    """

    cdef int kind_count, cards, width, limbs
    cdef int chosen  # all the cards, but for a last group that takes the rest of the deck
    cdef uint8_t codes[256]
    cdef int left[256]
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
        cdef int i = 0, k
        self.kind_count, self.cards, self.width = len(codes), len(first), len(row)
        if not (
            self.kind_count == len(copies) < 256 and limbs >= 0
            and self.cards == sum(map(len, groups)) <= self.width <= MOST_CARDS
            and all([0 <= column < self.width for group in groups for column in group])
            and max(first, default=-1) < self.kind_count
        ):
            raise ValueError("the groups do not fit the row")
        memcpy(self.codes, <const char *>codes, self.kind_count)
        memcpy(self.row, <const char *>row, self.width)
        for k in range(self.kind_count):
            self.left[k] = copies[k]
        for group in groups:
            for k, column in enumerate(group):
                self.columns[i], self.after[i], self.kinds[i] = column, len(group) - 1 - k, first[i]
                i += 1
        self.limbs, self.ways = limbs, np.zeros((self.cards + 1) * limbs + 1, np.uint64)
        self.ways[0] = 1
        self.chosen = self.cards - (len(group) if 0 < self.cards == sum(copies) else 0)
        for i in range(self.cards - 1):
            self.take(i, self.kinds[i])

    cdef inline int repeat_of(self, int i, int kind) noexcept nogil:
        if i and self.after[i - 1] and self.kinds[i - 1] == kind:
            return self.repeats[i - 1] + 1
        return 1

    cdef inline void take(self, int i, int kind) noexcept nogil:
        cdef uint64_t *ways = &self.ways[i * self.limbs]
        if self.limbs and i < self.chosen:
            self.repeats[i] = self.repeat_of(i, kind)
            scale(ways, self.left[kind], self.repeats[i], self.limbs, ways + self.limbs)
        self.kinds[i], self.row[self.columns[i]] = kind, self.codes[kind]
        self.left[kind] -= 1

    cdef inline int lowest_from(self, int kind, int needed) noexcept nogil:
        """The first kind from there on that is left, if `needed` cards are; or else -1."""
        cdef int found = kind
        while found < self.kind_count and not self.left[found]:
            found += 1
        for kind in range(found, self.kind_count):
            needed -= self.left[kind]
            if needed <= 0:
                return found
        return -1

    cdef Py_ssize_t copy_rows(
        self, int i, uint8_t kind, uint8_t *end, Py_ssize_t most
    ) noexcept nogil:
        """In a deck without copies, the deals that have `kind` as card i of the last group end as
        the deals just before them do. Copies those, if they are at `most` so many; or returns 0."""
        cdef Py_ssize_t rows = 1, higher = 0, k, width = self.width
        cdef uint8_t code = self.codes[kind]
        for k in range(kind + 1, self.kind_count):
            higher += self.left[k]
        for k in range(1, self.after[i] + 1):
            rows = rows * (higher - self.after[i] + k) // k
            if rows > most:
                return 0
        memcpy(end, end - rows * width, rows * width)
        end += self.columns[i]
        for k in range(rows):
            end[k * width] = code
        return rows

    cdef inline bint step(
        self, uint8_t *out, Py_ssize_t *done, Py_ssize_t rows, const int limbs
    ) noexcept nogil:
        """To the next deal that differs before its last card, past any that it can copy into
        `out`. False if there is none."""
        cdef int i = self.cards - 1, kind = -1
        cdef Py_ssize_t copied
        while kind < 0:
            i -= 1
            if i < 0:
                return False
            self.left[self.kinds[i]] += 1
            kind = self.lowest_from(self.kinds[i] + 1, self.after[i] + 1)
            while kind >= 0 and not limbs and i + self.after[i] == self.cards - 1:
                copied = self.copy_rows(
                    i, kind, out + done[0] * self.width, min(done[0], rows - done[0])
                )
                if not copied:
                    break
                done[0] += copied
                kind = self.lowest_from(kind + 1, self.after[i] + 1)
        while i < self.cards - 1:
            self.take(i, kind)
            kind = kind if self.after[i] else 0
            while kind < self.kind_count - 1 and not self.left[kind]:
                kind += 1
            i += 1
        self.kinds[i] = kind
        return True

    cdef inline Py_ssize_t write(
        self, uint8_t *first, uint64_t *ways, Py_ssize_t rows, const int limbs, const int chunks
    ) noexcept nogil:
        """Rows are copied in whole chunks, and written for kinds that are used up too, which
        leaves few branches to guess. The next row overwrites what was not wanted."""
        cdef int last = self.cards - 1, width = self.width, kind, stop, chunk, repeat
        cdef size_t column = self.columns[last]
        cdef Py_ssize_t done = 0, there, so_far
        cdef uint8_t *out
        cdef uint8_t row[CHUNK]
        cdef const uint64_t *before = &self.ways[min(last, self.chosen) * limbs]
        while done < rows and not self.finished:
            stop = min(self.kind_count, self.kinds[last] + rows - done)
            repeat = self.repeat_of(last, self.kinds[last]) if limbs and last < self.chosen else 1
            memcpy(row, self.row, CHUNK)
            out = first + done * width
            for kind in range(self.kinds[last], stop):
                memcpy(out, row, CHUNK)
                for chunk in range(1, chunks):
                    memcpy(out + CHUNK * chunk, self.row + CHUNK * chunk, CHUNK)
                out[column], there = self.codes[kind], self.left[kind] > 0
                if limbs:
                    scale(before, self.left[kind], repeat, limbs, ways + done * limbs)
                out, done, repeat = out + (width & -there), done + there, 1
            self.kinds[last] = stop
            if stop == self.kind_count:
                so_far = done  # which stays in a register
                self.finished = not self.step(first, &so_far, rows, limbs)
                done = so_far
        return done

    def fill(self, uint8_t[::1] cards not None, uint64_t[:, ::1] ways not None):
        """The next deals, as many as `ways` has rows. `cards` needs SPARE bytes more than those."""
        cdef Py_ssize_t rows = ways.shape[0], done = rows
        cdef int chunks = (self.width + CHUNK - 1) // CHUNK
        if not rows or cards.shape[0] < rows * self.width + CHUNK or ways.shape[1] != self.limbs:
            raise ValueError("the arrays do not fit the deals")
        cdef uint64_t *to = &ways[0, 0] if self.limbs else NULL
        with nogil:
            if not self.cards:
                memcpy(&cards[0], self.row, self.width)
                if self.limbs:
                    memset(to, 0, 8 * self.limbs)
                    to[0] = 1
            elif self.limbs == 0 and chunks == 1:  # constants shorten the commonest loops
                done = self.write(&cards[0], to, rows, 0, 1)
            elif self.limbs == 1 and chunks == 1:
                done = self.write(&cards[0], to, rows, 1, 1)
            else:
                done = self.write(&cards[0], to, rows, self.limbs, chunks)
        if done < rows:
            raise ValueError("there are no more deals")


SPARE = CHUNK
