"""Equity for rows that are each a position of their own. docs/stream.md defines the sampling."""

cimport cython
from libc.math cimport NAN, sqrt
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memset

from fastdeck._core.key cimport Key
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport (
    FD_MOST_SEATS, FD_PACK, FD_UNKNOWN, POSITIONS, count_bits, fd_outcomes, fd_plan, fd_rules,
    with_suits,
)
from fastdeck.odds.enumeration cimport Enumeration
from fastdeck.scoring.settling cimport make_pots


# The first axis of the results. Those before STDERR are also the second axis of `payouts`.
cdef enum:
    NOTED_ROWS = 256  # of each call, for the watch on seeds

cdef enum:
    EQUITY, WIN, TIE, LOW, STDERR, WINNINGS


cdef enum:
    WORTH_A_KEY = 500  # deals played; fewer take about as long as it does to sort a row


# All that an enumeration depends on, in a form that rows share if they differ only in suits.
cdef struct Form:
    uint64_t sets[FD_MOST_SEATS + 2]  # the unseen cards, each seat's that is left, and the board's
    uint32_t contenders[FD_MOST_SEATS]  # of each pot that needs a showdown


cdef inline uint64_t mixed(uint64_t key, uint64_t more) noexcept nogil:
    key = (key ^ more) * 0x9E3779B97F4A7C15ULL
    return key ^ key >> 29


@cython.final
cdef class RowSolver:
    """One thread's rows. `hands` has the seats' cards side by side, and any array may be narrower
    than the game's. Folded seats are left out of a position, so that they cost nothing."""

    cdef Enumeration walk
    cdef fd_rules rules  # its seats are those of the row in hand that have not folded
    cdef const uint8_t[:, :] hands, board, dead, folded
    cdef const double[:, :] stakes, antes
    cdef uint64_t deck, unseen
    cdef int seats, most_live, given, pots, contested
    cdef bint has_stakes
    cdef double amounts[FD_MOST_SEATS]
    cdef uint32_t contenders[FD_MOST_SEATS]
    cdef uint32_t bits[FD_MOST_SEATS]  # 0 if folded, or else 1 << its number among the others
    cdef uint8_t row[FD_PACK]

    def __cinit__(
        self, Scorer scorer not None, bytes deck not None, const uint8_t[:, :] hands not None,
        const uint8_t[:, :] board not None, const uint8_t[:, :] dead not None,
        const uint8_t[:, :] folded not None, const double[:, :] stakes, const double[:, :] antes
    ):
        cdef uint8_t card
        self.seats, self.most_live = folded.shape[1], scorer.rules.seats
        self.given, self.has_stakes = hands.shape[1] // max(self.seats, 1), stakes is not None
        if not (
            hands.shape[0] == board.shape[0] == dead.shape[0] == folded.shape[0]
            and 0 < self.seats <= FD_MOST_SEATS and self.given <= scorer.rules.hole
            and board.shape[1] <= scorer.rules.board and max(deck) < FD_PACK
        ) or self.has_stakes and not (
            antes is not None and stakes.shape[1] == self.seats
            and stakes.shape[0] == antes.shape[0] * antes.shape[1] == hands.shape[0]
        ):
            raise ValueError("the arrays do not fit the rules")
        for card in deck:
            self.deck |= 1ULL << card
        self.walk, self.rules = Enumeration(scorer, (0,) * self.most_live), scorer.rules
        self.hands, self.board, self.dead, self.folded = hands, board, dead, folded
        self.stakes, self.antes = stakes, antes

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

    cdef void load_pots(self, Py_ssize_t index) noexcept nogil:
        """After `load`, sets `pots`, `contested`, `amounts` and `contenders`."""
        cdef double staked[FD_MOST_SEATS]
        cdef int seat
        self.pots, self.contenders[0] = 1, (1U << self.rules.seats) - 1
        if self.has_stakes:
            for seat in range(self.seats):
                staked[seat] = self.stakes[index, seat]
            self.pots = make_pots(
                staked, self.bits, self.seats, self.antes[index, 0], self.amounts, self.contenders
            )
        # A last pot that nobody contests needs no showdown.
        self.contested = self.pots - (count_bits(self.contenders[self.pots - 1]) == 1)

    cdef uint32_t find_form(self, Form *form) noexcept nogil:
        """Of the row and pots in hand. Returns a hash of it, which is never 0."""
        cdef int seats = self.rules.seats, hole = self.rules.hole, k, suit
        cdef uint64_t by_suit[4]
        cdef uint8_t places[4]
        cdef uint64_t key = 0
        memset(form, 0, sizeof(Form))
        form.sets[0] = self.unseen
        for k in range(seats * hole + self.rules.board):
            if self.row[k] < FD_PACK:
                form.sets[1 + min(k // hole, seats)] |= 1ULL << self.row[k]
        for suit in range(4):
            by_suit[suit] = places[suit] = 0
            for k in range(seats + 2):
                by_suit[suit] = mixed(by_suit[suit], form.sets[k] >> suit & 0x1111111111111ULL)
            for k in range(suit):  # the suits are put in the order of their hashes
                places[k if by_suit[k] > by_suit[suit] else suit] += 1
        for k in range(seats + 2):
            form.sets[k] = with_suits(form.sets[k], places)
            key = mixed(key, form.sets[k])
        for k in range(self.contested):
            form.contenders[k] = self.contenders[k]
            key = mixed(key, self.contenders[k])
        return key >> 32 | 1

    def size(
        self, double[::1] deals not None, double[::1] played not None, uint32_t[::1] keys not None
    ):
        """For each row, its deals and about how many an enumeration plays; 1 and 0 if just one
        seat is left. A row that plays many also gets a key, which it shares with the rows of its
        form. Returns the first row that cannot be, or -1."""
        cdef Py_ssize_t index, wrong = -1, rows = self.hands.shape[0]
        cdef Form form
        if not deals.shape[0] == played.shape[0] == keys.shape[0] == rows:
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
                if played[index] > WORTH_A_KEY:
                    self.load_pots(index)
                    keys[index] = self.find_form(&form)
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
        self, Key key not None, const uint64_t[::1] numbers not None,
        const uint8_t[::1] exact not None, const int64_t[::1] trials not None,
        const uint32_t[::1] keys not None, const double[:, :, ::1] payouts not None,
        double[:, :, :] out not None, list stopped
    ):
        """Fill out[kind, row, seat], given payouts[seats left, kind, outcome]. It gives up once
        `stopped` has an entry, and passes over rows of no trials. Of neighbours that have a key
        and one form, only the first is enumerated."""
        cdef Py_ssize_t index, rows = self.hands.shape[0]
        cdef int seat, live, kind, pot, place
        cdef bint has_stakes = self.has_stakes
        cdef Form form, walked
        cdef uint32_t walked_key = 0
        self.walk.stopped, self.rules.seats = stopped, self.most_live
        if not (
            numbers.shape[0] == exact.shape[0] == trials.shape[0] == keys.shape[0] == rows
            and out.shape[0] == WINNINGS + has_stakes and out.shape[1] == rows
            and out.shape[2] == self.seats
            and payouts.shape[0] > self.most_live and payouts.shape[1] == STDERR
            and payouts.shape[2] == fd_outcomes(&self.rules)
        ):
            raise ValueError("the arrays do not fit each other")
        for index in range(min(rows, <Py_ssize_t>NOTED_ROWS)):
            key.note(POSITIONS, 0, numbers[index], trials[index] and not exact[index])
        with nogil:
            for index in range(rows):
                if not trials[index]:
                    continue
                if not self.load(index):
                    with gil:
                        raise ValueError("the cards changed while they were being read")
                live = self.rules.seats
                self.load_pots(index)
                self.walk.seat(live, self.contested, self.contenders)
                if keys[index]:
                    self.find_form(&form)
                if walked_key and keys[index] and not memcmp(&form, &walked, sizeof(Form)):
                    pass  # the walk still holds its results
                elif live > 1 and exact[index]:
                    self.walk.load(self.row, self.unseen, 0)
                    self.walk.walk_part(-1)
                elif live > 1:
                    self.sample(key, numbers[index], trials[index])
                walked_key = keys[index]
                if walked_key:
                    walked = form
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
                    for pot in range(self.pots if has_stakes else 0):
                        out[WINNINGS, index, seat] += self.amounts[pot] * (
                            self.mean(pot, place, &payouts[live, EQUITY, 0])
                            if pot < self.contested
                            else <double>(self.contenders[pot] == self.bits[seat])
                        )
                    place += 1
