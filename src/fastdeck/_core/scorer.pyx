"""The drivers for scoring hands and counting pots."""

from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from fastdeck._core.kernels cimport active
from fastdeck._core.plan cimport Plan
from fastdeck._core.simd cimport (
    FD_MOST_SEATS, FD_OK, FD_PACK, SeatPots, fd_kernel, fd_rows, fd_status, rows_of,
)


cdef class Scorer:
    """Scores rows of `seats` hands of `hole` cards, followed by `board` cards."""

    def __cinit__(self, int seats, int hole, int board, bint omaha, bint short_deck, tables):
        cdef bint playable = 5 <= hole + board <= 7 and hole > 0 and board >= 0
        if omaha:
            playable = 2 <= hole <= 6 and 3 <= board <= 5
        if not (playable and 0 < seats <= FD_MOST_SEATS and seats * hole + board <= FD_PACK):
            raise ValueError("these hands cannot be scored")
        self.rung, self.colex, self.ladder = tables
        if self.rung.shape[0] != 1 << 16 or self.colex.shape[0] != 1 << 13:
            raise ValueError("the tables have the wrong size")
        self.width = seats * hole + board
        self.rules.seats, self.rules.hole, self.rules.board = seats, hole, board
        self.rules.omaha, self.rules.short_deck = omaha, short_deck
        self.rules.rung, self.rules.colex = &self.rung[0], &self.colex[0]
        self.rules.ladder = &self.ladder[0]

    def score(
        self, const uint8_t[:, :] hands not None, const uint8_t[:, :] board not None,
        uint16_t[:, ::1] scores not None
    ):
        """False if a row repeats a card, or holds one that the game's deck lacks."""
        cdef const fd_kernel *kernel = active()
        cdef fd_rows held = rows_of(hands), shared = rows_of(board)
        cdef int count = scores.shape[0]
        cdef fd_status status
        if not (
            hands.shape[0] == board.shape[0] == scores.shape[0] == count > 0
            and hands.shape[1] + board.shape[1] == self.width
            and board.shape[1] == self.rules.board and scores.shape[1] == self.rules.seats
        ):
            raise ValueError("the arrays do not fit the rules")
        with nogil:
            status = kernel.score(&self.rules, held, shared, count, True, &scores[0, 0])
        return status == FD_OK

    def play(self, Plan plan not None, uint64_t start, size_t count):
        """Deal and score. Returns a row per seat: at k, the pots that it shared k ways."""
        cdef const fd_kernel *kernel = active()
        cdef int seats = self.rules.seats, span
        cdef SeatPots pots[FD_MOST_SEATS]
        cdef double sums[FD_MOST_SEATS * (FD_MOST_SEATS + 1)]
        cdef uint8_t rows[MOST_ROWS * FD_PACK]
        cdef fd_status status = FD_OK
        if plan.plan.width != self.width or count - 1 > UINT64_MAX - start:
            raise ValueError("the plan does not fit the rules")
        if max(plan.deck, default=0) >= FD_PACK or (plan.plan.pins and plan.picker is None):
            raise ValueError("the plan does not deal poker hands")
        memset(pots, 0, sizeof(pots))
        memset(sums, 0, sizeof(sums))
        with nogil:
            if plan.deals_in_vectors(kernel):
                status = plan.play(kernel, &self.rules, start, count, pots)
                count = 0
            while count and status == FD_OK:
                span = min(count, <size_t>MOST_ROWS)
                status = plan.fill(kernel, start, span, fd_rows(NULL, 0), rows)
                if status == FD_OK:
                    self.add_pots(kernel, rows, self.width, span, NULL, sums)
                start, count = start + span, count - span
        if status != FD_OK:
            raise MemoryError
        return [
            [pots[seat][k] + <uint64_t>sums[seat * (seats + 1) + k] for k in range(seats + 1)]
            for seat in range(seats)
        ]

    cdef void add_pots(
        self, const fd_kernel *kernel, const uint8_t *rows, size_t stride, int count,
        const double *weights, double *pots
    ) noexcept nogil:
        """Add each row's weight (1 if NULL) to its winners, in a table like that of `play`."""
        cdef uint16_t scores[MOST_ROWS * FD_MOST_SEATS]
        cdef int seats = self.rules.seats, row, seat, ways
        cdef const uint16_t *hands
        cdef uint16_t best
        cdef double weight
        cdef fd_rows board = fd_rows(rows + seats * self.rules.hole, stride)
        kernel.score(&self.rules, fd_rows(rows, stride), board, count, False, scores)
        if seats == 2 and weights != NULL:
            add_heads_up(scores, weights, count, pots)
            return
        for row in range(count):
            hands, weight = scores + row * seats, 1 if weights == NULL else weights[row]
            ways = count_winners(hands, seats, &best)
            for seat in range(seats):  # a loser's weight goes to k = 0
                pots[seat * (seats + 1) + ways * (hands[seat] == best)] += weight


cdef inline void add_heads_up(
    const uint16_t *scores, const double *weights, int count, double *pots
) noexcept nogil:
    """Four running sums for each outcome, so that no addition waits on the one before."""
    cdef double sums[4][3]  # the second seat wins, the two tie, the first wins
    cdef int row, first, second
    memset(sums, 0, sizeof(sums))
    for row in range(count):
        first, second = scores[2 * row], scores[2 * row + 1]
        sums[row & 3][(first >= second) + (first > second)] += weights[row]
    for row in range(4):
        pots[1] += sums[row][2]
        pots[2] += sums[row][1]
        pots[3 + 1] += sums[row][0]
        pots[3 + 2] += sums[row][1]


cdef inline int count_winners(const uint16_t *scores, int seats, uint16_t *best) noexcept nogil:
    cdef int seat, winners = 0
    cdef uint16_t highest = 0
    for seat in range(seats):
        highest = max(highest, scores[seat])
    for seat in range(seats):
        winners += scores[seat] == highest
    best[0] = highest
    return winners


def split_pots(
    const uint16_t[:, ::1] scores not None, uint8_t[:, ::1] winners, double[:, ::1] shares
):
    """Fill whichever of `winners` and `shares` is not None."""
    cdef Py_ssize_t row, rows = scores.shape[0]
    cdef int seat, seats = scores.shape[1]
    cdef uint16_t best
    cdef double share
    if winners is not None and (winners.shape[0] != rows or winners.shape[1] != seats):
        raise ValueError("the arrays do not fit each other")
    if shares is not None and (shares.shape[0] != rows or shares.shape[1] != seats):
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for row in range(rows if seats else 0):
            share = 1.0 / count_winners(&scores[row, 0], seats, &best)
            for seat in range(seats):
                if winners is not None:
                    winners[row, seat] = scores[row, seat] == best
                if shares is not None:
                    shares[row, seat] = share * (scores[row, seat] == best)
