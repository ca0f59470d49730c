"""Walks every way to complete a deal, once for each set of ways that differ only in suits."""

from sys import byteorder

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.kernels cimport active
from fastdeck._core.scorer cimport MOST_ROWS, Scorer
from fastdeck._core.simd cimport FD_MOST_SEATS, FD_PACK, fd_kernel


cdef enum:
    STRIDE = 64
    STEPS_BETWEEN_POLLS = 1 << 17

cdef uint64_t CLUBS = 0x1111111111111
cdef uint64_t EVERY_BYTE = 0x0101010101010101
cdef uint64_t[5] BYTE  # the word with a 1 in that byte of memory
BYTE = [1 << 8 * (i if byteorder == "little" else 7 - i) for i in range(5)]
cdef int[32] SIZES
SIZES = list(map(int.bit_count, range(32)))
cdef int[6][32] SUBSETS  # of so many things, largest first
SUBSETS = [
    sorted(range(1 << n), key=int.bit_count, reverse=True) + [0] * (32 - (1 << n)) for n in range(6)
]
cdef int[5][6] CHOOSE = [
    [1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0], [1, 2, 1, 0, 0, 0], [1, 3, 3, 1, 0, 0],
    [1, 4, 6, 4, 1, 0],
]


# Unknown cards that are dealt together, in any order: a seat's, or the board's.
cdef struct Group:
    int size
    int columns[7]
    int first_combo, combos  # a ranged seat's; combos is 0 for any cards at all


# What the groups dealt so far leave for the rest.
cdef struct Branch:
    uint64_t unseen
    uint32_t symmetries  # the suit exchanges that still change nothing, as a set of indexes
    double weight, deals


# A board by its ranks alone, and what is left of each rank.
cdef struct Board:
    int distinct
    int ranks[5]
    int copies[5]
    int suits_left[13]  # as a set
    int count_left[13]
    int suited_needed[4]  # board cards of a suit before some seat has a flush in it
    int stands_for[4]  # suits that look like this one, itself included; 0 for all but the lowest


@cython.final
cdef class Enumeration:
    """One thread's walk. `row` holds the known cards; `groups` is a list of (columns, first
    combination, combinations). With `by_class`, the last group is a whole board of five."""

    cdef Scorer scorer
    cdef const fd_kernel *kernel
    cdef object poll
    cdef const uint8_t[:, ::1] pairs
    cdef const double[::1] pair_weights
    cdef Group groups[FD_MOST_SEATS + 1]
    cdef uint8_t exchanges[24][4]
    cdef Branch root
    cdef int group_count, part, waiting, steps
    cdef bint by_class
    cdef uint8_t row[STRIDE]
    cdef uint8_t rows[MOST_ROWS * STRIDE]
    cdef double weights[MOST_ROWS]
    cdef double pots[FD_MOST_SEATS * (FD_MOST_SEATS + 1)]
    cdef double deals

    def __cinit__(
        self, Scorer scorer not None, bytes row not None, uint64_t unseen, groups,
        const uint8_t[:, ::1] pairs not None, const double[::1] pair_weights not None, exchanges,
        bint by_class, poll
    ):
        cdef Group *group
        if len(row) != scorer.width or max(row) >= FD_PACK or unseen >> FD_PACK:
            raise ValueError("the row does not fit the rules")
        if len(groups) > FD_MOST_SEATS + 1 or not 0 < len(exchanges) <= 24:
            raise ValueError("too many groups or symmetries")
        for columns, first, combos in groups:
            if not 0 < len(columns) <= 7 or not 0 <= min(columns) <= max(columns) < len(row):
                raise ValueError("a group does not fit the row")
            if first + combos > min(pairs.shape[0], pair_weights.shape[0]):
                raise ValueError("a range does not fit the combinations")
            group = &self.groups[self.group_count]
            group.size, group.first_combo, group.combos = len(columns), first, combos
            for i, column in enumerate(columns):
                group.columns[i] = column
            self.group_count += 1
        for i, exchange in enumerate(exchanges):
            self.exchanges[i] = exchange
        memcpy(self.row, <const char *>row, len(row))
        self.scorer, self.kernel, self.poll, self.by_class = scorer, active(), poll, by_class
        self.pairs, self.pair_weights = pairs, pair_weights
        self.root = Branch(unseen, (1 << len(exchanges)) - 1, 1, 1)

    def run(self, int part):
        """The number of deals, and the pots as Scorer.play gives them, in one part of the walk:
        that where the first group has this combination, or this highest card."""
        cdef int seats = self.scorer.rules.seats
        self.part, self.deals, self.waiting = part, 0, 0
        memset(self.pots, 0, sizeof(self.pots))
        with nogil:
            self.walk(0, self.root)
            self.settle()
        return self.deals, [
            [self.pots[seat * (seats + 1) + k] for k in range(seats + 1)] for seat in range(seats)
        ]

    cdef void settle(self) noexcept nogil:
        if self.waiting:
            self.scorer.add_pots(
                self.kernel, self.rows, STRIDE, self.waiting, self.weights, self.pots
            )
        self.waiting = 0

    cdef inline void emit(self, const Branch *branch, double ways, uint64_t *board) noexcept nogil:
        """Queue the row for scoring, with the five cards in `board` if that is not NULL."""
        cdef uint8_t *row = self.rows + self.waiting * STRIDE
        memcpy(row, self.row, STRIDE)
        if board != NULL:
            memcpy(row + 2 * self.scorer.rules.seats, board, sizeof(uint64_t))
        self.weights[self.waiting] = branch.weight * ways
        self.deals += branch.deals * ways
        self.steps += 1
        self.waiting += 1
        if self.waiting == MOST_ROWS:
            self.settle()

    cdef int walk(self, int level, Branch branch) except -1 nogil:
        cdef const Group *group = &self.groups[level]
        cdef uint64_t cards
        cdef int i, combo
        if self.steps > STEPS_BETWEEN_POLLS:
            self.steps = 0
            with gil:
                self.poll()
        if level == self.group_count:
            self.emit(&branch, 1, NULL)
        elif self.by_class and level == self.group_count - 1:
            self.walk_boards(&branch)
        elif not group.combos:
            self.choose(level, &branch, 0, FD_PACK, 0)
        else:
            self.steps += group.combos // 8 + 1
            for i in range(group.combos):
                combo = group.first_combo + i
                cards = 1ULL << self.pairs[combo, 0] | 1ULL << self.pairs[combo, 1]
                if branch.unseen & cards == cards and (level or i == self.part):
                    self.row[group.columns[0]] = self.pairs[combo, 0]
                    self.row[group.columns[1]] = self.pairs[combo, 1]
                    self.descend(level, &branch, cards, self.pair_weights[combo])
        return 0

    cdef int choose(
        self, int level, const Branch *branch, int chosen, int below, uint64_t cards
    ) except -1 nogil:
        cdef const Group *group = &self.groups[level]
        cdef int card
        for card in range(below):
            if branch.unseen >> card & 1 and (level or chosen or card == self.part):
                self.row[group.columns[chosen]] = card
                if chosen + 1 < group.size:
                    self.choose(level, branch, chosen + 1, card, cards | 1ULL << card)
                else:
                    self.descend(level, branch, cards | 1ULL << card, 1)
        return 0

    cdef int descend(
        self, int level, const Branch *branch, uint64_t cards, double weight
    ) except -1 nogil:
        """Go on only if `cards` is the highest of its look-alikes, and count for them all."""
        cdef uint32_t kept = 1, left = branch.symmetries >> 1  # exchange 0 is the identity
        cdef int index = 1, before = 1, after = 1, suit, alike
        cdef uint64_t image
        while left:
            if left & 1:
                image = 0
                for suit in range(4):
                    image |= (cards >> suit & CLUBS) << self.exchanges[index][suit]
                if image > cards:
                    return 0
                before += 1
                after += image == cards
                kept |= <uint32_t>(image == cards) << index
            left, index = left >> 1, index + 1
        alike = before // after
        return self.walk(level + 1, Branch(
            branch.unseen ^ cards, kept, branch.weight * weight * alike, branch.deals * alike
        ))

    # Suits on the board matter only if they make a flush. So the 1.7 million boards of a
    # heads-up match fall into some tens of thousands of classes, each scored once.

    cdef void walk_boards(self, const Branch *branch) noexcept nogil:
        cdef Board board
        cdef int rank, suit, seat, held, index, alike
        for rank in range(13):
            board.suits_left[rank], board.count_left[rank] = branch.unseen >> 4 * rank & 15, 0
            for suit in range(4):
                board.count_left[rank] += board.suits_left[rank] >> suit & 1
        for suit in range(4):
            alike = 0
            for index in range(24):
                alike |= (branch.symmetries >> index & 1) << self.exchanges[index][suit]
            board.stands_for[suit] = 0 if alike & ((1 << suit) - 1) else SIZES[alike]
            board.suited_needed[suit] = 5
            for seat in range(self.scorer.rules.seats):
                held = (self.row[2 * seat] & 3 == suit) + (self.row[2 * seat + 1] & 3 == suit)
                board.suited_needed[suit] = min(board.suited_needed[suit], 5 - held)
        self.choose_ranks(branch, &board, 0, 13, 5)

    cdef void choose_ranks(
        self, const Branch *branch, Board *board, int distinct, int below, int missing
    ) noexcept nogil:
        cdef int rank, copies
        for rank in range(below):
            for copies in range(1, min(missing, board.count_left[rank]) + 1):
                board.ranks[distinct], board.copies[distinct] = rank, copies
                if copies < missing:
                    self.choose_ranks(branch, board, distinct + 1, rank, missing - copies)
                else:
                    board.distinct = distinct + 1
                    self.emit_classes(branch, board)

    cdef void emit_classes(self, const Branch *branch, const Board *board) noexcept nogil:
        """One stand-in board for each way that these ranks give a flush, and one for the rest."""
        cdef uint64_t cards, clubs = 0  # five cards as the bytes of a word, all of them clubs
        cdef uint64_t first_copy[5]
        cdef int choices[5][2]  # for a rank's copies, without the suit and with it
        cdef int i, k, copy, suit, subset, has_suit, others, ways, dealt = 0, flushless = 1
        cdef int distinct = board.distinct
        for i in range(5):
            choices[i][0], first_copy[i] = 1, 0
        for i in range(distinct):
            flushless *= CHOOSE[board.count_left[board.ranks[i]]][board.copies[i]]
            first_copy[i] = BYTE[dealt]
            for copy in range(board.copies[i]):
                clubs += 4 * board.ranks[i] * BYTE[dealt + copy]
            dealt += board.copies[i]
        for suit in range(4):
            if distinct < board.suited_needed[suit] or not board.stands_for[suit]:
                continue
            for i in range(distinct):
                has_suit = board.suits_left[board.ranks[i]] >> suit & 1
                others = board.count_left[board.ranks[i]] - has_suit
                choices[i][0] = CHOOSE[others][board.copies[i]]
                choices[i][1] = CHOOSE[others][board.copies[i] - 1] * has_suit
            for k in range(32):
                subset = SUBSETS[distinct][k]
                if SIZES[subset] < board.suited_needed[suit]:
                    break
                ways, cards = board.stands_for[suit], clubs | (suit ^ 1) * EVERY_BYTE
                for i in range(5):
                    ways *= choices[i][subset >> i & 1]
                    cards ^= first_copy[i] * (subset >> i & 1)
                if ways:
                    self.emit(branch, ways, &cards)
                    flushless -= ways
        if flushless:
            cards = clubs | BYTE[1] | 2 * BYTE[2] | 3 * BYTE[3]  # at most two of a suit
            self.emit(branch, flushless, &cards)
