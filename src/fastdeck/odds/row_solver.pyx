"""Equity for rows that are each a position of their own. docs/stream.md defines the sampling."""

cimport cython
from libc.math cimport NAN, sqrt
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastdeck._core.key cimport Key
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport (
    FD_MOST_SEATS, FD_PACK, FD_UNKNOWN, POSITIONS, count_bits, fd_outcomes, fd_plan, fd_rules,
)
from fastdeck.odds.enumeration cimport Enumeration
from fastdeck.scoring.settling cimport make_pots


# The first axis of the results. Those before STDERR are also the second axis of `payouts`.
cdef enum:
    EQUITY, WIN, TIE, LOW, STDERR, WINNINGS


@cython.final
cdef class RowSolver:
    """One thread's rows. `hands` has the seats' cards side by side, and any array may be narrower
    than the game's. Folded seats are left out of a position, so that they cost nothing."""

    cdef Enumeration walk
    cdef fd_rules rules  # its seats are those of the row in hand that have not folded
    cdef const uint8_t[:, :] hands, board, dead, folded
    cdef uint64_t deck, unseen
    cdef int seats, most_live, given
    cdef uint32_t bits[FD_MOST_SEATS]  # 0 if folded, or else 1 << its number among the others
    cdef uint8_t row[FD_PACK]

    def __cinit__(
        self, Scorer scorer not None, bytes deck not None, const uint8_t[:, :] hands not None,
        const uint8_t[:, :] board not None, const uint8_t[:, :] dead not None,
        const uint8_t[:, :] folded not None
    ):
        cdef uint8_t card
        self.seats, self.most_live = folded.shape[1], scorer.rules.seats
        self.given = hands.shape[1] // max(self.seats, 1)
        if not (
            hands.shape[0] == board.shape[0] == dead.shape[0] == folded.shape[0]
            and 0 < self.seats <= FD_MOST_SEATS and self.given <= scorer.rules.hole
            and board.shape[1] <= scorer.rules.board and max(deck) < FD_PACK
        ):
            raise ValueError("the arrays do not fit the rules")
        for card in deck:
            self.deck |= 1ULL << card
        self.walk, self.rules = Enumeration(scorer, (0,) * self.most_live), scorer.rules
        self.hands, self.board, self.dead, self.folded = hands, board, dead, folded

    cdef inline bint see(self, uint8_t card) noexcept nogil:
        """False if the deck cannot supply it."""
        cdef uint64_t bit = 1ULL << (card & 63) if card < FD_PACK else 0
        cdef bint there = (self.unseen & bit) != 0
        self.unseen &= ~bit
        return there | (card == FD_UNKNOWN)

    cdef bint load(self, Py_ssize_t index) noexcept nogil:
        """Sets `row`, `unseen`, `bits` and the rules' seats. False for a row that cannot be."""
        cdef fd_rules *rules = &self.rules
        cdef int seat, i, live = 0, unknown = 0
        cdef bint sound = True
        cdef Py_ssize_t column
        cdef uint8_t card
        self.unseen = self.deck
        memset(self.row, FD_UNKNOWN, sizeof(self.row))
        for seat in range(self.seats):
            self.bits[seat] = 0 if self.folded[index, seat] else 1U << live
            if self.bits[seat] and live == self.most_live:
                return False
            for i in range(self.given):
                card = self.hands[index, seat * self.given + i]
                sound &= self.see(card)
                if self.bits[seat]:
                    self.row[live * rules.hole + i] = card
            live += self.bits[seat] != 0
        for column in range(self.board.shape[1]):
            card = self.row[live * rules.hole + column] = self.board[index, column]
            sound &= self.see(card)
        for column in range(self.dead.shape[1]):
            sound &= self.see(self.dead[index, column])
        for i in range(live * rules.hole + rules.board):
            unknown += self.row[i] == FD_UNKNOWN
        rules.seats = live
        return sound and live and unknown <= count_bits(self.unseen)

    def size(self, double[::1] deals not None, double[::1] played not None):
        """For each row, its deals and about how many an enumeration plays; 1 and 0 if just one
        seat is left. Returns the first row that cannot be, or -1."""
        cdef Py_ssize_t index, wrong = -1
        if not deals.shape[0] == played.shape[0] == self.hands.shape[0]:
            raise ValueError("the arrays do not fit each other")
        with nogil:
            for index in range(deals.shape[0]):
                if not self.load(index):
                    wrong = index
                    break
                deals[index], played[index] = 1, 0
                if self.rules.seats > 1:
                    self.walk.seat(self.rules.seats, 0, self.bits)
                    self.walk.load(self.row, self.unseen, 0)
                    deals[index] = self.walk.count_deals(False)
                    played[index] = self.walk.count_deals(True)
        return wrong

    cdef int sample(self, Key key, uint64_t number, uint64_t trials) except -1 nogil:
        """Leaves its results where the walk would."""
        cdef uint8_t deck[FD_PACK + 1]
        cdef int16_t places[FD_PACK]
        cdef fd_plan plan
        cdef int card, column, size = 0
        cdef const fd_rules *rules = &self.rules
        for card in range(FD_PACK):
            deck[size] = card
            size += self.unseen >> card & 1
        plan.source = key.source(POSITIONS, size)
        plan.source.key[3] += number
        plan.deck, plan.places = &deck[0], &places[0]
        plan.depth = plan.pins = plan.pins_copies = plan.pins_sampled = 0
        plan.width = rules.seats * rules.hole + rules.board
        for column in range(plan.width):
            card = self.row[column]
            places[column] = plan.depth if card == FD_UNKNOWN else ~card
            plan.depth += card == FD_UNKNOWN
        return self.walk.sample(&plan, trials)

    cdef inline double mean(self, int pot, int seat, const double *paid) noexcept nogil:
        cdef int outcome, kinds = fd_outcomes(&self.rules)
        cdef int seats = self.rules.seats
        cdef const double *weights = self.walk.pots + (pot * seats + seat) * kinds
        cdef double total = 0
        for outcome in range(1, kinds):
            total += weights[outcome] * paid[outcome]
        return total / self.walk.total

    cdef double standard_error(self, int seat, const double *shares, double equity) noexcept nogil:
        cdef int outcome, kinds = fd_outcomes(&self.rules)
        cdef double trials = self.walk.total, losses = trials, squares = 0, count
        for outcome in range(kinds):
            count = self.walk.pots[seat * kinds + outcome] if shares[outcome] else 0
            squares += count * (shares[outcome] - equity) * (shares[outcome] - equity)
            losses -= count
        squares += losses * equity * equity
        return sqrt(squares / trials / (trials - 1)) if trials > 1 else NAN

    def solve(
        self, Key key not None, uint64_t start, const uint8_t[::1] exact not None,
        const int64_t[::1] trials not None, const double[:, :] stakes, const double[:, :] antes,
        const double[:, :, ::1] payouts not None, double[:, :, :] out not None, list stopped
    ):
        """Fill out[kind, row, seat], given payouts[seats left, kind, outcome]. It gives up once
        `stopped` has an entry, and passes over rows of no trials."""
        cdef Py_ssize_t index, rows = self.hands.shape[0]
        cdef double staked[FD_MOST_SEATS]
        cdef double amounts[FD_MOST_SEATS]
        cdef uint32_t contenders[FD_MOST_SEATS]
        cdef int seat, live, kind, pot, place, contested, pots = 1
        cdef bint has_stakes = stakes is not None
        self.walk.stopped, self.rules.seats = stopped, self.most_live
        if not (
            exact.shape[0] == trials.shape[0] == out.shape[1] == rows
            and out.shape[0] == WINNINGS + has_stakes and out.shape[2] == self.seats
            and (stakes is None or (stakes.shape[0] == rows and stakes.shape[1] == self.seats))
            and (stakes is None or (antes is not None and antes.shape[0] * antes.shape[1] == rows))
            and payouts.shape[0] > self.most_live and payouts.shape[1] == STDERR
            and payouts.shape[2] == fd_outcomes(&self.rules)
        ):
            raise ValueError("the arrays do not fit each other")
        with nogil:
            for index in range(rows):
                if not trials[index]:
                    continue
                if not self.load(index):
                    with gil:
                        raise ValueError("the cards changed while they were being read")
                live = self.rules.seats
                contenders[0] = (1U << live) - 1
                if has_stakes:
                    for seat in range(self.seats):
                        staked[seat] = stakes[index, seat]
                    pots = make_pots(
                        staked, self.bits, self.seats, antes[index, 0], amounts, contenders
                    )
                # A last pot that nobody contests needs no showdown.
                contested = pots - (count_bits(contenders[pots - 1]) == 1)
                self.walk.seat(live, contested, contenders)
                if live > 1 and exact[index]:
                    self.walk.load(self.row, self.unseen, 0)
                    self.walk.walk_part(-1)
                elif live > 1:
                    self.sample(key, start + index, trials[index])
                if self.walk.poll():
                    break
                place = 0
                for seat in range(self.seats):
                    for kind in range(WINNINGS + has_stakes):
                        out[kind, index, seat] = 0
                    if not self.bits[seat]:
                        continue
                    if live == 1:
                        out[EQUITY, index, seat] = out[WIN, index, seat] = 1
                    for kind in range(STDERR if live > 1 else 0):
                        out[kind, index, seat] = self.mean(0, place, &payouts[live, kind, 0])
                    if not exact[index]:
                        out[STDERR, index, seat] = self.standard_error(
                            place, &payouts[live, EQUITY, 0], out[EQUITY, index, seat]
                        )
                    for pot in range(pots if has_stakes else 0):
                        out[WINNINGS, index, seat] += amounts[pot] * (
                            self.mean(pot, place, &payouts[live, EQUITY, 0])
                            if pot < contested
                            else <double>(contenders[pot] == self.bits[seat])
                        )
                    place += 1
