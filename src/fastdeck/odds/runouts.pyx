"""Plays every way to deal the last unknown cards of a position.

Their suits matter only if they make a flush. So the ways fall into classes, such as some tens of
thousands for the 1.7 million boards of a heads-up match, and one stand-in is played for each.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport FD_PACK, FD_WIDEST, count_bits, fd_runouts


cdef enum:
    NEVER = 99

cdef uint64_t EVERY_BYTE = 0x0101010101010101
cdef int[128] SIZES
SIZES = list(map(int.bit_count, range(128)))
cdef int[MOST_OPEN + 1][128] SUBSETS  # of so many things, largest first
SUBSETS = [
    sorted(range(1 << n), key=int.bit_count, reverse=True) + [0] * (128 - (1 << n))
    for n in range(MOST_OPEN + 1)
]
cdef int[5][5] CHOOSE = [
    [1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]
]
cdef uint8_t[4][16] BY_RANK
BY_RANK = [[4 * (rank % 13) + suit for rank in range(16)] for suit in range(4)]
cdef uint16_t[16] ONES = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]


@cython.final
cdef class Runouts:
    """The owner sets `kernel`, `rules`, `pots`, `row` and the `group` that is open in it."""

    cdef bint has_classes(self) noexcept nogil:
        """Whether the group's suits count only in a flush, and in one suit at a time."""
        cdef int from_hand = self.rules.own if self.rules.own else self.rules.hole
        cdef bint one_suit = self.group.seat >= 0 or 2 * (5 - from_hand) > self.rules.board
        return self.rules.flushes_only and one_suit

    cdef void play_all(self, uint64_t unseen, const int *stands_for) noexcept nogil:
        cdef Suits suits
        cdef Ranks chosen
        cdef int rank
        if self.group.size < 2 or not self.has_classes():
            self.add_each(unseen, self.group.size, 0)
        else:
            for rank in range(13):
                suits.left[rank] = unseen >> 4 * rank & 15
                suits.count[rank] = SIZES[suits.left[rank]]
            memcpy(suits.stands_for, stands_for, sizeof(suits.stands_for))
            self.count_suits(&suits)
            if self.group.size == 2:
                self.add_pairs(&suits)
            else:
                self.choose_ranks(&suits, &chosen, 0, 13, self.group.size)
        self.play()

    cdef void add(self, uint64_t cards, uint32_t weight) noexcept nogil:
        """`cards` has a card in each byte, from the lowest."""
        cdef int i, at = self.waiting
        for i in range(MOST_OPEN):
            self.cards[i][at] = <uint8_t>(cards >> 8 * i)
        self.weights[at], self.waiting = weight, at + 1
        if at + 1 == MOST_WAITING:
            self.play()

    cdef void play(self) noexcept nogil:
        cdef const uint8_t *columns[MOST_OPEN]
        cdef int i
        for i in range(MOST_OPEN):
            columns[i] = self.cards[i]
        cdef fd_runouts runouts
        runouts.row, runouts.count, runouts.open = &self.row[0], self.waiting, self.group.size
        runouts.columns, runouts.cards = &self.group.columns[0], &columns[0]
        runouts.weights = &self.weights[0]
        memset(&self.weights[self.waiting], 0, FD_WIDEST * sizeof(uint16_t))
        self.kernel.play_out(&self.rules, &runouts, &self.pots)
        self.played, self.waiting = self.played + self.waiting, 0

    cdef void add_each(self, uint64_t unseen, int missing, uint64_t cards) noexcept nogil:
        cdef int card, at = self.waiting
        if missing == 0:
            self.add(cards, 1)
        elif self.group.size == 1:
            for card in range(FD_PACK):
                self.cards[0][at], self.weights[at] = card, 1
                at += unseen >> card & 1
            self.waiting = at
        else:
            while unseen:
                card, unseen = count_bits((unseen - 1) & ~unseen), unseen & (unseen - 1)
                self.add_each(unseen, missing - 1, cards << 8 | card)

    cdef void count_suits(self, Suits *suits) noexcept nogil:
        """Sets `needed` and `flushless`."""
        cdef int hole = self.rules.hole, own = self.rules.own, seats = self.rules.seats
        cdef int i, _, seat, suit, held, shared, needed, given = 0
        cdef uint32_t board = 0, hand  # a byte for each suit's count
        for i in range(self.group.size):
            self.row[self.group.columns[i]] = FD_PACK
        for i in range(seats * hole, seats * hole + self.rules.board):
            board += <uint32_t>(self.row[i] < FD_PACK) << 8 * (self.row[i] & 3)
        suits.needed[:] = [NEVER, NEVER, NEVER, NEVER]
        for seat in range(max(self.group.seat, 0), self.group.seat + 1 or seats):
            hand = 0
            for i in range(seat * hole, (seat + 1) * hole):
                hand += <uint32_t>(self.row[i] < FD_PACK) << 8 * (self.row[i] & 3)
            for suit in range(4):
                held, shared = hand >> 8 * suit & 255, board >> 8 * suit & 255
                if not own:
                    needed = 5 - held - shared
                elif self.group.seat < 0:
                    needed = 5 - own - shared if held >= own else NEVER
                else:
                    needed = own - held if shared >= 5 - own else NEVER
                suits.needed[suit] = min(suits.needed[suit], needed)
        suits.flushless = 0
        for suit in range(4):
            for _ in range(min(suits.needed[suit] - 1, self.group.size - given)):
                suits.flushless |= <uint64_t>suit << 8 * given
                given += 1

    cdef void add_pairs(self, const Suits *suits) noexcept nogil:
        """The classes of two cards, written 16 at a time; each run overwrites the last one's
        excess. Flops and rivers spend their time here."""
        cdef uint16_t others[16]  # by rank: cards that cannot make a flush alone
        cdef uint16_t has[4][16]  # by rank: cards of a suit in which it takes both
        cdef uint16_t weights[16]
        cdef uint8_t suited[16]
        cdef uint8_t *first = self.cards[0]
        cdef uint8_t *second = self.cards[1]
        cdef int a, b, k, suit, count, alone = 0, both = 0, at = 0
        memset(others, 0, sizeof(others))
        memset(has, 0, sizeof(has))
        memset(suited, 0, sizeof(suited))
        for suit in range(4):
            alone |= (suits.needed[suit] < 2) << suit
            if suits.needed[suit] == 2:
                for a in range(13):
                    has[both][a] = suits.left[a] >> suit & 1
                both += 1
        for a in range(13):
            others[a] = SIZES[suits.left[a] & ~alone]
        for a in range(13):
            for b in range(16):
                weights[b] = others[a] * others[b]
            for k in range(both):
                for b in range(16):
                    weights[b] -= has[k][a] * has[k][b]
            memset(first + at, 4 * a + (suits.flushless & 3), 16)
            memcpy(second + at, BY_RANK[suits.flushless >> 8], 16)
            memcpy(&self.weights[at], weights, sizeof(weights))
            self.weights[at + a] = CHOOSE[others[a]][2]
            at += a + 1
        for suit in range(4):
            if suits.needed[suit] > 2:
                continue
            count = 0
            for a in range(13):
                suited[count] = 4 * a + suit
                count += suits.left[a] >> suit & 1
            for a in range(count):
                memset(first + at, suited[a], 32)
                memcpy(second + at, suited, 16)
                memcpy(&self.weights[at], ONES, sizeof(ONES))
                at += a
                if suits.needed[suit] < 2:
                    memcpy(second + at, BY_RANK[suit ^ 1], 16)
                    memcpy(&self.weights[at], others, sizeof(others))
                    at += 13
        self.waiting = at

    cdef void choose_ranks(
        self, const Suits *suits, Ranks *chosen, int distinct, int below, int missing
    ) noexcept nogil:
        cdef int rank, copies
        for rank in range(below if distinct < MOST_OPEN else 0):
            for copies in range(1, min(missing, suits.count[rank]) + 1):
                chosen.ranks[distinct], chosen.copies[distinct] = rank, copies
                if copies < missing:
                    self.choose_ranks(suits, chosen, distinct + 1, rank, missing - copies)
                else:
                    chosen.distinct = distinct + 1
                    self.add_classes(suits, chosen)

    cdef void add_classes(self, const Suits *suits, const Ranks *chosen) noexcept nogil:
        """One stand-in for each way that these ranks give a flush, and one for the rest."""
        cdef uint64_t cards, clubs = 0  # the cards as the bytes of a word, all of them clubs
        cdef uint64_t first_copy[MOST_OPEN]
        cdef int choices[MOST_OPEN][2]  # for a rank's copies, without the suit and with it
        cdef int i, k, copy, suit, subset, has_suit, others, ways, dealt = 0, flushless = 1
        cdef int distinct = chosen.distinct
        for i in range(distinct):
            flushless *= CHOOSE[suits.count[chosen.ranks[i]]][chosen.copies[i]]
            first_copy[i] = 1ULL << 8 * dealt
            for copy in range(chosen.copies[i]):
                clubs |= <uint64_t>(4 * chosen.ranks[i]) << 8 * (dealt + copy)
            dealt += chosen.copies[i]
        for suit in range(4):
            if distinct < suits.needed[suit] or not suits.stands_for[suit]:
                continue
            for i in range(distinct):
                has_suit = suits.left[chosen.ranks[i]] >> suit & 1
                others = suits.count[chosen.ranks[i]] - has_suit
                choices[i][0] = CHOOSE[others][chosen.copies[i]]
                choices[i][1] = CHOOSE[others][chosen.copies[i] - 1] * has_suit
            for k in range(1 << distinct):
                subset = SUBSETS[distinct][k]
                if SIZES[subset] < suits.needed[suit]:
                    break
                ways, cards = suits.stands_for[suit], clubs | (suit ^ 1) * EVERY_BYTE
                for i in range(distinct):
                    ways *= choices[i][subset >> i & 1]
                    cards ^= first_copy[i] * (subset >> i & 1)
                if ways:
                    self.add(cards, ways)
                    flushless -= ways
        if flushless:
            self.add(clubs | suits.flushless, flushless)
