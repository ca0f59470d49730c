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
from fastdeck.odds.enumeration cimport WHOLE_WALK, Enumeration, list_card_sets
from fastdeck.scoring.settling cimport make_pots


cdef enum:
    NOTED_ROWS = 256  # of each call, for the watch on seeds
    WORTH_A_KEY = 500  # deals played; fewer take about as long as it does to sort a row

# The first axis of the results. Those before STDERR are also the second axis of `payouts`.
cdef enum:
    EQUITY, WIN, TIE, LOW, STDERR, WINNINGS

cdef uint64_t CLUBS = 0x1111111111111ULL


# All that an enumeration depends on, in a form that rows share if they differ only in suits.
cdef struct Form:
    uint64_t sets[FD_MOST_SEATS + 2]  # the unseen cards, each seat's that is left, and the board's
    uint32_t contenders[FD_MOST_SEATS]  # of each pot that needs a showdown


cdef inline uint64_t mixed(uint64_t key, uint64_t more) noexcept nogil:
    """Return a hash that has taken in one more word."""
    key = (key ^ more) * 0x9E3779B97F4A7C15ULL
    return key ^ key >> 29


@cython.final
cdef class RowSolver:
    """One thread's rows of positions.

    `hands` has the seats' cards side by side, and any array may be narrower than the game's.
    Folded seats are left out of a position, so that they cost nothing.
    """

    cdef Enumeration walk
    cdef fd_rules rules  # its seats are those of the row in hand that have not folded
    cdef const uint8_t[:, :] hands, board, dead, folded
    cdef const double[:, :] stakes, antes
    cdef uint64_t deck, unseen
    cdef int seats, most_live
    cdef int given  # the columns of `hands` for each seat
    cdef int pots, contested  # all the pots of the row in hand, and those that need a showdown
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
        cdef Py_ssize_t rows = hands.shape[0]
        self.seats = folded.shape[1]
        self.most_live = scorer.rules.seats
        self.given = hands.shape[1] // max(self.seats, 1)
        self.has_stakes = stakes is not None
        cdef bint cards_fit = (
            board.shape[0] == dead.shape[0] == folded.shape[0] == rows
            and 0 < self.seats <= FD_MOST_SEATS
            and self.given <= scorer.rules.hole
            and board.shape[1] <= scorer.rules.board
            and max(deck) < FD_PACK
        )
        cdef bint money_fits = not self.has_stakes or (
            antes is not None
            and stakes.shape[1] == self.seats
            and stakes.shape[0] == antes.shape[0] * antes.shape[1] == rows
        )
        if not (cards_fit and money_fits):
            raise ValueError("the arrays do not fit the rules")

        for card in deck:
            self.deck |= 1ULL << card
        self.walk = Enumeration(scorer, (0,) * self.most_live)
        self.rules = scorer.rules
        self.hands = hands
        self.board = board
        self.dead = dead
        self.folded = folded
        self.stakes = stakes
        self.antes = antes

    cdef inline bint see(self, uint8_t card) noexcept nogil:
        """Take a card out of `unseen`. Return False if the deck cannot supply it."""
        cdef uint64_t bit = 1ULL << (card & 63) if card < FD_PACK else 0
        cdef bint was_unseen = (self.unseen & bit) != 0
        self.unseen &= ~bit
        return was_unseen | (card == FD_UNKNOWN)

    cdef bint load(self, Py_ssize_t index) noexcept nogil:
        """Set `row`, `unseen`, `bits` and the rules' seats. Return whether the row can be."""
        cdef fd_rules *rules = &self.rules
        cdef int live = 0
        cdef int unknown = 0
        cdef bint sound = True
        cdef int seat, i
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
            card = self.board[index, column]
            self.row[live * rules.hole + column] = card
            sound &= self.see(card)
        for column in range(self.dead.shape[1]):
            sound &= self.see(self.dead[index, column])
        for i in range(live * rules.hole + rules.board):
            unknown += self.row[i] == FD_UNKNOWN
        rules.seats = live
        return sound and live and unknown <= count_bits(self.unseen)

    cdef void load_pots(self, Py_ssize_t index) noexcept nogil:
        """Set `pots`, `contested`, `amounts` and `contenders`, after `load`."""
        cdef double staked[FD_MOST_SEATS]
        cdef int seat
        self.pots = 1
        self.contenders[0] = (1U << self.rules.seats) - 1
        if self.has_stakes:
            for seat in range(self.seats):
                staked[seat] = self.stakes[index, seat]
            self.pots = make_pots(
                staked, self.bits, self.seats, self.antes[index, 0], self.amounts, self.contenders
            )
        self.contested = self.pots
        if count_bits(self.contenders[self.pots - 1]) == 1:  # the last pot needs no showdown
            self.contested -= 1

    cdef uint32_t find_form(self, Form *form) noexcept nogil:
        """Write the form of the row and pots in hand. Return a hash of it, which is never 0."""
        cdef int set_count = self.rules.seats + 2
        cdef uint64_t suit_hashes[4]
        cdef uint8_t places[4]
        cdef uint64_t key = 0
        cdef int i, suit, lower, pot
        memset(form, 0, sizeof(Form))
        list_card_sets(&self.rules, self.row, self.unseen, form.sets)
        for suit in range(4):
            suit_hashes[suit] = 0
            for i in range(set_count):
                suit_hashes[suit] = mixed(suit_hashes[suit], form.sets[i] >> suit & CLUBS)
            places[suit] = 0
            for lower in range(suit):  # the suits are put in the order of their hashes
                places[lower if suit_hashes[lower] > suit_hashes[suit] else suit] += 1
        for i in range(set_count):
            form.sets[i] = with_suits(form.sets[i], places)
            key = mixed(key, form.sets[i])
        for pot in range(self.contested):
            form.contenders[pot] = self.contenders[pot]
            key = mixed(key, self.contenders[pot])
        return key >> 32 | 1

    def size(
        self, double[::1] deals not None, double[::1] played not None, uint32_t[::1] keys not None
    ):
        """Write each row's deals, and about how many of them an enumeration plays.

        Those are 1 and 0 if just one seat is left. A row that plays many also gets a key, which it
        shares with the rows of its form. Return the first row that cannot be, or -1.
        """
        cdef Py_ssize_t rows = self.hands.shape[0]
        cdef Py_ssize_t wrong = -1
        cdef Py_ssize_t index
        cdef Form form
        if not deals.shape[0] == played.shape[0] == keys.shape[0] == rows:
            raise ValueError("the arrays do not fit each other")
        with nogil:
            for index in range(deals.shape[0]):
                if not self.load(index):
                    wrong = index
                    break
                deals[index] = 1
                played[index] = 0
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
        """Sample the row in hand, and leave the results where the walk would."""
        cdef uint8_t deck[FD_PACK + 1]
        cdef int16_t places[FD_PACK]
        cdef fd_plan plan
        cdef int size = 0
        cdef int card, column
        cdef const fd_rules *rules = &self.rules
        for card in range(FD_PACK):
            # Each card is written and only the unseen are kept, which needs no branch.
            deck[size] = card
            size += self.unseen >> card & 1
        plan.source = key.source(POSITIONS, size)
        plan.source.key[3] += number
        plan.deck = &deck[0]
        plan.places = &places[0]
        plan.depth = 0
        plan.pins = 0
        plan.pins_copies = 0
        plan.pins_sampled = 0
        plan.width = rules.seats * rules.hole + rules.board
        for column in range(plan.width):
            card = self.row[column]
            places[column] = plan.depth if card == FD_UNKNOWN else ~card
            plan.depth += card == FD_UNKNOWN
        return self.walk.sample(&plan, trials)

    cdef inline double mean(self, int pot, int seat, const double *paid) noexcept nogil:
        """Return a live seat's mean payout from one pot, given what each outcome is `paid`."""
        cdef int outcomes = fd_outcomes(&self.rules)
        cdef const double *weights = self.walk.pots + (pot * self.rules.seats + seat) * outcomes
        cdef double total = 0
        cdef int outcome
        for outcome in range(1, outcomes):
            total += weights[outcome] * paid[outcome]
        return total / self.walk.total

    cdef double standard_error(self, int seat, const double *shares, double equity) noexcept nogil:
        """Return the standard error of a live seat's sampled equity."""
        cdef int outcomes = fd_outcomes(&self.rules)
        cdef double trials = self.walk.total
        cdef double losses = trials
        cdef double squares = 0
        cdef double count
        cdef int outcome
        for outcome in range(outcomes):
            count = self.walk.pots[seat * outcomes + outcome] if shares[outcome] else 0
            squares += count * (shares[outcome] - equity) * (shares[outcome] - equity)
            losses -= count
        squares += losses * equity * equity
        return sqrt(squares / trials / (trials - 1)) if trials > 1 else NAN

    cdef inline double winnings(self, int seat, const double *shares) noexcept nogil:
        """Return what a live seat takes from all the pots."""
        cdef double total = 0
        cdef double share
        cdef int pot
        for pot in range(self.pots):
            if pot < self.contested:
                share = self.mean(pot, seat, shares)
            else:
                share = self.contenders[pot] == 1U << seat
            total += self.amounts[pot] * share
        return total

    def solve(
        self, Key key not None, const uint64_t[::1] numbers not None,
        const uint8_t[::1] exact not None, const int64_t[::1] trials not None,
        const uint32_t[::1] keys not None, const double[:, :, ::1] payouts not None,
        double[:, :, :] out not None, list stopped
    ):
        """Fill out[kind, row, seat], given payouts[seats left, kind, outcome].

        It gives up once `stopped` has an entry, and passes over rows of no trials. Of neighbours
        that have a key and one form, only the first is enumerated.
        """
        cdef Py_ssize_t rows = self.hands.shape[0]
        cdef int kinds = WINNINGS + 1 if self.has_stakes else WINNINGS
        cdef Py_ssize_t index
        cdef int seat, live, kind, place
        cdef const double *shares
        cdef bint is_walked
        cdef Form form, walked
        cdef uint32_t walked_key = 0
        self.walk.stopped = stopped
        self.rules.seats = self.most_live
        if not (
            numbers.shape[0] == exact.shape[0] == trials.shape[0] == keys.shape[0] == rows
            and out.shape[0] == kinds
            and out.shape[1] == rows
            and out.shape[2] == self.seats
            and payouts.shape[0] > self.most_live
            and payouts.shape[1] == STDERR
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

                is_walked = False  # whether the walk still holds this row's results
                if keys[index]:
                    self.find_form(&form)
                    is_walked = walked_key != 0 and memcmp(&form, &walked, sizeof(Form)) == 0
                    walked = form
                walked_key = keys[index]
                if live > 1 and not is_walked:
                    if exact[index]:
                        self.walk.load(self.row, self.unseen, 0)
                        self.walk.walk_part(WHOLE_WALK)
                    else:
                        self.sample(key, numbers[index], trials[index])
                if self.walk.poll():
                    break

                shares = &payouts[live, EQUITY, 0]
                place = 0  # among the live seats
                for seat in range(self.seats):
                    for kind in range(kinds):
                        out[kind, index, seat] = 0
                    if not self.bits[seat]:
                        continue
                    if live == 1:
                        out[EQUITY, index, seat] = 1
                        out[WIN, index, seat] = 1
                    else:
                        for kind in range(STDERR):
                            out[kind, index, seat] = self.mean(0, place, &payouts[live, kind, 0])
                    if not exact[index]:
                        out[STDERR, index, seat] = self.standard_error(
                            place, shares, out[EQUITY, index, seat]
                        )
                    if self.has_stakes:
                        out[WINNINGS, index, seat] = self.winnings(place, shares)
                    place += 1
