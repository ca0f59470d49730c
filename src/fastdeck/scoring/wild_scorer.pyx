"""Scores high hands with wild cards by table, as simd/score_table.h does without them."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from fastdeck._core.grids cimport Grid, grid_of, run_of_hands, run_of_results
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport (
    FD_BAD_CARD_SHIFT, FD_HIGH_SHIFT, FD_RANK_SETS, FD_WIDEST, fd_rows, fd_score_table, rows_of,
)


cdef enum:
    RANKS = 13
    MOST_CARDS = 7
    FIVE_TWOS = 7463  # the score of the lowest five of a kind
    WILDS_SHIFT = 48  # in a key, where the plain table counts suits


cdef struct Hand:
    uint64_t key, held, sum  # as in fd_hand


@cython.final
cdef class WildScorer:
    """A scorer of hands of `size` cards, some of which may be wild.

    It has the `score` and `value` of a `Scorer`, and its values are scores. The best that the wilds
    can do is worked out beforehand, for each set of natural ranks, and for each set of natural
    ranks in one suit.
    """

    cdef Scorer plain
    cdef const fd_score_table *table
    cdef int size
    cdef uint64_t naturals
    cdef uint64_t key[256]
    cdef uint16_t by_ranks[FD_RANK_SETS]
    cdef uint16_t by_flush[MOST_CARDS + 1][1 << RANKS]  # by the number of wilds

    def __cinit__(self, Scorer plain not None, bytes wild not None, int size):
        cdef int card
        cdef uint8_t[13] copies = 13 * [0]
        if plain.rules.table == NULL or plain.rules.lowest_card or not 5 <= size <= MOST_CARDS:
            raise ValueError("these hands cannot be scored")
        self.plain = plain  # which keeps the table alive
        self.table = plain.rules.table
        self.size = size
        for card in range(256):
            self.key[card] = self.table.key[card] & ((1ULL << WILDS_SHIFT) - 1)
        self.fill_by_ranks(0, copies, 0)
        self.naturals = ~0ULL
        for card in wild:
            self.key[card] = 1ULL << WILDS_SHIFT
            self.naturals &= ~self.table.bit[card]
        self.fill_by_flush()

    cdef void fill_by_flush(self) noexcept:
        """Find the best flush for each set of natural ranks in a suit, adding a wild at a time."""
        cdef int wilds, ranks, rank
        cdef uint16_t best
        memcpy(self.by_flush[0], self.table.by_flush, sizeof(self.by_flush[0]))
        for wilds in range(1, MOST_CARDS + 1):
            for ranks in range(1 << RANKS):
                best = 0
                for rank in range(RANKS):
                    best = max(best, self.by_flush[wilds - 1][ranks | 1 << rank])
                self.by_flush[wilds][ranks] = best

    cdef inline size_t place_of(self, uint64_t key) noexcept nogil:
        """Return the place in `by_ranks` of the ranks that `key` counts."""
        cdef size_t low = key & ((1 << FD_BAD_CARD_SHIFT) - 1)
        return self.table.row[<uint16_t>(key >> FD_HIGH_SHIFT)] + self.table.place[low]

    cdef uint16_t fill_by_ranks(self, uint64_t key, uint8_t *copies, int count) noexcept:
        """Store and return the best score without a flush, of these `count` natural cards and
        wilds for the rest. `copies` counts the natural cards of each rank."""
        cdef size_t place = self.place_of(key)
        cdef uint16_t best = self.by_ranks[place]
        cdef int rank
        if count == self.size:
            best = self.table.by_ranks[place]
        if best:
            self.by_ranks[place] = best
            return best
        for rank in range(RANKS):
            if copies[rank] == 4:
                best = max(best, FIVE_TWOS + rank)
                continue
            copies[rank] += 1
            best = max(best, self.fill_by_ranks(key + self.key[4 * rank], copies, count + 1))
            copies[rank] -= 1
        self.by_ranks[place] = best
        return best

    cdef inline Hand with_cards(self, Hand hand, fd_rows row, int first, int count) noexcept nogil:
        """Return `hand` with `count` more cards, from the row's column `first` on."""
        cdef const uint64_t *bits = self.table.bit  # of which a joker has none, so it may repeat
        cdef int column
        cdef uint8_t card
        for column in range(count):
            card = row.cards[(first + column) * row.step]
            hand.key += self.key[card]
            hand.held |= bits[card]
            hand.sum += bits[card]
        return hand

    cdef inline uint16_t score_of(self, Hand hand) noexcept nogil:
        """Return the hand's score, or 0 if a card repeats or is outside the deck."""
        if hand.held != hand.sum or hand.key >> FD_BAD_CARD_SHIFT & 0xFF:
            return 0
        cdef const uint16_t *flushes = self.by_flush[hand.key >> WILDS_SHIFT]
        cdef uint64_t suits = hand.held & self.naturals
        cdef uint16_t best = self.by_ranks[self.place_of(hand.key)]
        cdef int suit
        for suit in range(4):
            best = max(best, flushes[<uint16_t>(suits >> 16 * suit)])
        return best

    def score(self, hands, results):
        """Write each hand's score into `results`, and say whether all could be scored."""
        cdef Grid cards = grid_of(hands, 1)
        cdef uint16_t *scores = <uint16_t *>run_of_results(&cards, results, 2)
        cdef fd_rows rows = run_of_hands(&cards)
        cdef Py_ssize_t row
        cdef Hand hand
        cdef bint scored = True
        if cards.shape[2] != self.size:
            raise ValueError("the arrays do not fit the rules")
        with nogil:
            for row in range(cards.shape[1]):
                if rows.step == 1 and self.size == 7:  # constants unroll the loop
                    hand = self.with_cards(Hand(0, 0, 0), fd_rows(rows.cards, 0, 1), 0, 7)
                else:
                    hand = self.with_cards(Hand(0, 0, 0), rows, 0, 5)
                    hand = self.with_cards(hand, rows, 5, self.size - 5)
                scores[row] = self.score_of(hand)
                scored &= scores[row] != 0
                rows.cards += rows.stride
        return scored

    def value(
        self, const uint8_t[:, :] hands not None, const uint8_t[:, :] board not None,
        uint16_t[:, :, :, ::1] values not None
    ):
        """Write each seat's score as `Scorer.value` would, and say whether all could be scored."""
        cdef fd_rows held = rows_of(hands)
        cdef fd_rows shared = rows_of(board)
        cdef Py_ssize_t row
        cdef Hand common, hand
        cdef uint64_t seen
        cdef uint16_t *score
        cdef int seat
        cdef int seats = values.shape[2]
        cdef int shown = board.shape[1]
        cdef int hole = self.size - shown
        cdef bint scored = True
        if not (
            hands.shape[0] == board.shape[0] <= values.shape[0] * FD_WIDEST
            and 0 <= board.shape[1] < self.size and hands.shape[1] == seats * hole
            and values.shape[1] == 1 and values.shape[3] == FD_WIDEST
        ):
            raise ValueError("the arrays do not fit the rules")
        with nogil:
            for row in range(hands.shape[0]):
                common = Hand(0, 0, 0)
                if shown:
                    common = self.with_cards(common, shared, 0, shown)
                    shared.cards += shared.stride
                score = &values[row // FD_WIDEST, 0, 0, row % FD_WIDEST]
                seen = 0
                for seat in range(seats):
                    hand = self.with_cards(common, held, seat * hole, hole)
                    score[0] = self.score_of(hand)
                    scored &= (score[0] != 0) & ((seen & hand.held) == 0)
                    seen |= hand.held & ~common.held
                    score += FD_WIDEST
                held.cards += held.stride
        return scored
