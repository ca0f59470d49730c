"""Plays every way to deal the last unknown cards of a position.

Their suits matter only if they make a flush. So the ways fall into classes, such as some tens of
thousands for the 1.7 million boards of a heads-up match, and one stand-in is played for each.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport FD_PACK, FD_WIDEST, count_bits, fd_runouts


cdef enum:
    FLUSH = 5  # cards
    NEVER = 99  # the cards needed for a flush that cannot come

cdef uint64_t EVERY_BYTE = 0x0101010101010101
cdef int[128] SIZES  # of each set
SIZES = list(map(int.bit_count, range(128)))
cdef int[MOST_OPEN + 1][128] SUBSETS  # of so many things, largest first
SUBSETS = [
    sorted(range(1 << n), key=int.bit_count, reverse=True) + [0] * (128 - (1 << n))
    for n in range(MOST_OPEN + 1)
]
cdef int[5][5] CHOOSE = [
    [1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]
]
cdef uint8_t[4][16] BY_RANK  # each suit's cards, padded to a run of 16
BY_RANK = [[4 * (rank % 13) + suit for rank in range(16)] for suit in range(4)]
cdef uint16_t[16] ONES = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]


cdef inline uint32_t cards_by_suit(const uint8_t *row, int first, int stop) noexcept nogil:
    """Count the known cards in these columns, in a byte for each suit."""
    cdef uint32_t counts = 0
    cdef int column
    for column in range(first, stop):
        counts += <uint32_t>(row[column] < FD_PACK) << 8 * (row[column] & 3)
    return counts


@cython.final
cdef class Runouts:
    """The deals that wait to be played, and the ways to list them.

    The owner sets `kernel`, `rules`, `pots`, `row` and the `group` that is open in that row.
    """

    cdef bint has_classes(self) noexcept nogil:
        """Say whether the group's suits count only in a flush, and in one suit at a time."""
        cdef int from_hand = self.rules.own if self.rules.own else self.rules.hole
        cdef bint fits_two_flushes = 2 * (FLUSH - from_hand) <= self.rules.board
        return self.rules.flushes_only and not (self.group.seat == THE_BOARD and fits_two_flushes)

    cdef void play_all(self, uint64_t unseen, const int *stands_for) noexcept nogil:
        """Play every way to deal the group from the `unseen` cards."""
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
        """Add a deal that stands for `weight`. `cards` has a card in each byte, from the lowest."""
        cdef int at = self.waiting
        cdef int i
        for i in range(MOST_OPEN):
            self.cards[i][at] = <uint8_t>(cards >> 8 * i)
        self.weights[at] = weight
        self.waiting = at + 1
        if at + 1 == MOST_WAITING:
            self.play()

    cdef void play(self) noexcept nogil:
        """Have the kernel play the deals that are waiting, and add them to `pots`."""
        cdef const uint8_t *columns[MOST_OPEN]
        cdef fd_runouts runouts
        cdef int i
        for i in range(MOST_OPEN):
            columns[i] = self.cards[i]
        runouts.row = &self.row[0]
        runouts.count = self.waiting
        runouts.open = self.group.size
        runouts.columns = &self.group.columns[0]
        runouts.cards = &columns[0]
        runouts.weights = &self.weights[0]
        memset(&self.weights[self.waiting], 0, FD_WIDEST * sizeof(uint16_t))
        self.kernel.play_out(&self.rules, &runouts, &self.pots)
        self.played += self.waiting
        self.waiting = 0

    cdef void add_each(self, uint64_t unseen, int missing, uint64_t cards) noexcept nogil:
        """Add every way to complete `cards` with `missing` more, without regard to classes."""
        cdef int at = self.waiting
        cdef int card
        if missing == 0:
            self.add(cards, 1)
        elif self.group.size == 1:
            for card in range(FD_PACK):
                # Each card is written and only the unseen are kept, which needs no branch.
                self.cards[0][at] = card
                self.weights[at] = 1
                at += unseen >> card & 1
            self.waiting = at
        else:
            while unseen:
                card = count_bits((unseen - 1) & ~unseen)  # the lowest
                unseen &= unseen - 1
                self.add_each(unseen, missing - 1, cards << 8 | card)

    cdef void count_suits(self, Suits *suits) noexcept nogil:
        """Set `needed` and `flushless`."""
        cdef int hole = self.rules.hole
        cdef int own = self.rules.own
        cdef int seats = self.rules.seats
        cdef int first_seat = 0
        cdef int stop_seat = seats
        cdef int given = 0
        cdef int i, _, seat, suit, held, shared, needed
        cdef uint32_t board, hand
        if self.group.seat != THE_BOARD:  # a seat's cards can make only its own flush
            first_seat = self.group.seat
            stop_seat = first_seat + 1
        for i in range(self.group.size):
            self.row[self.group.columns[i]] = FD_PACK  # so that it is not counted

        board = cards_by_suit(self.row, seats * hole, seats * hole + self.rules.board)
        suits.needed[:] = [NEVER, NEVER, NEVER, NEVER]
        for seat in range(first_seat, stop_seat):
            hand = cards_by_suit(self.row, seat * hole, (seat + 1) * hole)
            for suit in range(4):
                held = hand >> 8 * suit & 255
                shared = board >> 8 * suit & 255
                if not own:
                    needed = FLUSH - held - shared
                elif self.group.seat == THE_BOARD:
                    needed = FLUSH - own - shared if held >= own else NEVER
                else:
                    needed = own - held if shared >= FLUSH - own else NEVER
                suits.needed[suit] = min(suits.needed[suit], needed)

        suits.flushless = 0
        for suit in range(4):
            for _ in range(min(suits.needed[suit] - 1, self.group.size - given)):
                suits.flushless |= <uint64_t>suit << 8 * given
                given += 1

    cdef void add_pairs(self, const Suits *suits) noexcept nogil:
        """Add the classes of two cards. Flops and rivers spend their time here.

        They are written 16 at a time, and each run overwrites the last one's excess.
        """
        cdef uint16_t others[16]  # by rank: cards that cannot make a flush alone
        cdef uint16_t in_draw[4][16]  # by rank: cards of a suit in which a flush takes both
        cdef uint16_t weights[16]
        cdef uint8_t suited[16]
        cdef uint8_t *first = self.cards[0]
        cdef uint8_t *second = self.cards[1]
        cdef int flush_alone = 0  # the set of suits in which a flush takes one card, or none
        cdef int draws = 0  # rows of `in_draw`
        cdef int at = 0
        cdef int rank, high, low, draw, suit, count
        memset(others, 0, sizeof(others))
        memset(in_draw, 0, sizeof(in_draw))
        memset(suited, 0, sizeof(suited))
        for suit in range(4):
            flush_alone |= (suits.needed[suit] < 2) << suit
            if suits.needed[suit] == 2:
                for rank in range(13):
                    in_draw[draws][rank] = suits.left[rank] >> suit & 1
                draws += 1
        for rank in range(13):
            others[rank] = SIZES[suits.left[rank] & ~flush_alone]

        # Cards that make no flush have a class for each pair of ranks.
        for high in range(13):
            for low in range(16):
                weights[low] = others[high] * others[low]
            for draw in range(draws):
                for low in range(16):
                    weights[low] -= in_draw[draw][high] * in_draw[draw][low]
            memset(first + at, 4 * high + (suits.flushless & 3), 16)
            memcpy(second + at, BY_RANK[suits.flushless >> 8], 16)
            memcpy(&self.weights[at], weights, sizeof(weights))
            self.weights[at + high] = CHOOSE[others[high]][2]
            at += high + 1

        # A card of a flush suit goes with each lower one, and if it is enough, with each rank.
        for suit in range(4):
            if suits.needed[suit] > 2:
                continue
            count = 0
            for rank in range(13):
                suited[count] = 4 * rank + suit
                count += suits.left[rank] >> suit & 1
            for high in range(count):
                memset(first + at, suited[high], 32)
                memcpy(second + at, suited, 16)
                memcpy(&self.weights[at], ONES, sizeof(ONES))
                at += high
                if suits.needed[suit] < 2:
                    memcpy(second + at, BY_RANK[suit ^ 1], 16)
                    memcpy(&self.weights[at], others, sizeof(others))
                    at += 13
        self.waiting = at

    cdef void choose_ranks(
        self, const Suits *suits, Ranks *chosen, int distinct, int below, int missing
    ) noexcept nogil:
        """Add the classes that extend the first `distinct` chosen ranks with ranks `below` them."""
        cdef int rank, copies
        if distinct >= MOST_OPEN:
            return
        for rank in range(below):
            for copies in range(1, min(missing, suits.count[rank]) + 1):
                chosen.ranks[distinct] = rank
                chosen.copies[distinct] = copies
                if copies < missing:
                    self.choose_ranks(suits, chosen, distinct + 1, rank, missing - copies)
                else:
                    chosen.distinct = distinct + 1
                    self.add_classes(suits, chosen)

    cdef void add_classes(self, const Suits *suits, const Ranks *chosen) noexcept nogil:
        """Add one stand-in for each way that these ranks give a flush, and one for the rest."""
        cdef uint64_t clubs = 0  # the cards as the bytes of a word, all of them clubs
        cdef uint64_t first_copy[MOST_OPEN]  # for each rank, the low bit of its first byte
        cdef int choices[MOST_OPEN][2]  # for a rank's copies, without the suit and with it
        cdef int distinct = chosen.distinct
        cdef int dealt = 0
        cdef int flushless_ways = 1
        cdef int i, place, copy, suit, subset, has_suit, others, ways
        cdef uint64_t cards
        for i in range(distinct):
            flushless_ways *= CHOOSE[suits.count[chosen.ranks[i]]][chosen.copies[i]]
            first_copy[i] = 1ULL << 8 * dealt
            for copy in range(chosen.copies[i]):
                clubs |= <uint64_t>(4 * chosen.ranks[i]) << 8 * (dealt + copy)
            dealt += chosen.copies[i]

        # These loops multiply by bits, so that there is no branch for the processor to guess.
        for suit in range(4):
            if distinct < suits.needed[suit] or not suits.stands_for[suit]:
                continue
            for i in range(distinct):
                has_suit = suits.left[chosen.ranks[i]] >> suit & 1
                others = suits.count[chosen.ranks[i]] - has_suit
                choices[i][0] = CHOOSE[others][chosen.copies[i]]
                choices[i][1] = CHOOSE[others][chosen.copies[i] - 1] * has_suit
            for place in range(1 << distinct):
                subset = SUBSETS[distinct][place]  # the ranks that have a card in the suit
                if SIZES[subset] < suits.needed[suit]:
                    break
                ways = suits.stands_for[suit]
                cards = clubs | (suit ^ 1) * EVERY_BYTE
                for i in range(distinct):
                    ways *= choices[i][subset >> i & 1]
                    cards ^= first_copy[i] * (subset >> i & 1)
                if ways:
                    self.add(cards, ways)
                    flushless_ways -= ways
        if flushless_ways:
            self.add(clubs | suits.flushless, flushless_ways)
