"""The drivers for scoring hands and counting pots."""

import numpy as np

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.grids cimport Grid, grid_of, run_of_hands, run_of_results
from fastdeck._core.kernels cimport active, portable
from fastdeck._core.key cimport Key
from fastdeck._core.plan cimport Plan
from fastdeck._core.simd cimport (
    FD_MOST_RANKINGS, FD_MOST_SEATS, FD_OK, FD_PACK, FD_SCORE_STEPS, FD_WIDEST, REDEAL,
    fd_fill_score_table, fd_hand_size, fd_kernel, fd_outcomes, fd_pots, fd_ranking, fd_rows,
    fd_rules, fd_score_table, fd_status, is_in_columns, rows_of, take_out,
)


cdef enum:
    FEW_HANDS = 1  # up to here, setting up the vectors costs more than it saves
    RUNG_SIZE = 1 << 16  # entries in a ranking's `rung`
    COLEX_SIZE = 1 << 13  # entries in its `colex`
    MOST_LEFT_OUT = 24  # the low cards that a deck can lack, and still have a score table

GROUP = FD_WIDEST  # rows whose values lie together
cdef object empty = np.empty


cdef uint16_t score_by_kernel(void *rules, const uint8_t *cards, int count) noexcept nogil:
    """Score one hand in the portable kernel, as `fd_fill_score_table` asks."""
    cdef uint16_t score = 0
    (<fd_rules *>rules).hole = count
    portable().score(<fd_rules *>rules, fd_rows(cards, 0, 1), 1, False, &score)
    return score


cdef inline void write_scores(
    const fd_ranking *tables, const uint16_t *values, size_t rows, const size_t seats, uint16_t *out
) noexcept nogil:
    """Write one group's rows. With no `tables`, the values are scores already."""
    cdef size_t row, seat
    cdef const uint16_t *major
    cdef fd_ranking own
    if tables == NULL:
        for row in range(rows):
            for seat in range(seats):
                out[row * seats + seat] = values[seat * FD_WIDEST + row]
        return
    own = tables[0]
    for row in range(rows):
        for seat in range(seats):
            major = values + 2 * seat * FD_WIDEST + row
            out[row * seats + seat] = own.ladder[
                <size_t>own.rung[major[0]] + own.colex[major[FD_WIDEST]]
            ]


cdef inline void write_group(
    const fd_ranking *tables, const uint16_t *values, size_t rows, size_t seats, uint16_t *out
) noexcept nogil:
    """Call `write_scores` with constants for the commonest tables, which unrolls its loop."""
    if seats == 6:
        write_scores(tables, values, rows, 6, out)
    elif seats == 2:
        write_scores(tables, values, rows, 2, out)
    else:
        write_scores(tables, values, rows, seats, out)


def look_up(
    Scorer scorer, const uint16_t[:, :, :, ::1] values not None, int ranking,
    uint16_t[:, :] scores not None
):
    """Write the scores by one ranking. Values that are scores already need no `scorer`."""
    cdef bint in_columns = is_in_columns(scores.strides, scores.shape[1], 2)
    cdef size_t rows = scores.shape[0]
    cdef size_t seats = scores.shape[1]
    cdef size_t group, count, seat
    cdef const fd_ranking *tables = NULL
    cdef const uint16_t *held
    cdef uint16_t *out
    if not (
        0 <= ranking < values.shape[1] and values.shape[2] == scores.shape[1]
        and scores.shape[0] <= values.shape[0] * FD_WIDEST
    ):
        raise ValueError("the arrays do not fit each other")
    if values.shape[3] != FD_WIDEST:
        if scorer is None or ranking >= scorer.rules.ranking_count:
            raise ValueError("these values need their scorer")
        tables = &scorer.rules.rankings[ranking]
    cdef const fd_kernel *kernel = active()
    cdef bint in_registers = tables != NULL and tables.steps != NULL and kernel.to_scores != NULL
    cdef uint16_t converted[FD_MOST_SEATS * FD_WIDEST]
    if in_registers and in_columns and rows:
        with nogil:
            kernel.to_scores(
                &scorer.rules, &values[0, 0, 0, 0], rows, &scores[0, 0], scores.strides[1] // 2
            )
        return
    with nogil:
        for group in range((rows + FD_WIDEST - 1) // FD_WIDEST):
            held = &values[group, ranking, 0, 0]
            out = &scores[group * FD_WIDEST, 0]
            count = min(rows - group * FD_WIDEST, <size_t>FD_WIDEST)
            if in_registers:
                kernel.to_scores(&scorer.rules, held, count, converted, FD_WIDEST)
                write_group(NULL, converted, count, seats, out)
            elif in_columns:
                for seat in range(seats):
                    held = &values[group, ranking, seat, 0]
                    write_scores(tables, held, count, 1, &scores[group * FD_WIDEST, seat])
            else:
                write_group(tables, held, count, seats, out)


def score_table(Scorer scorer not None):
    """Return the bytes of simd/score_table.h for a high ranking, given its scorer for one hand."""
    cdef fd_rules rules = scorer.rules
    cdef bint lacks_whole_ranks = rules.lowest_card % 4 == 0
    if not (
        scorer.width == rules.hole and lacks_whole_ranks and 0 <= rules.lowest_card <= MOST_LEFT_OUT
    ):
        raise ValueError("this ranking has no table")
    table = np.empty(sizeof(fd_score_table) // 8, np.uint64)
    cdef uint64_t[::1] words = table
    fd_fill_score_table(<fd_score_table *>&words[0], rules.lowest_card, score_by_kernel, &rules)
    return table


cdef class Scorer:
    """A scorer of rows that hold `seats` hands of `hole` cards, followed by `board` cards.

    Each of `rankings` is an order and its tables; see fd_rules in simd/kernel.h.
    """

    def __cinit__(
        self, int seats, int hole, int board, int own, int lowest_card, bint flushes_only, rankings,
        const uint64_t[::1] table=None
    ):
        cdef const uint16_t[::1] rung, colex, ladder, steps
        cdef int fewest_cards = 5 if flushes_only else 4
        cdef bint playable
        if own:
            playable = own == 2 and 2 <= hole <= 6 and 3 <= board <= 5
        else:
            playable = fewest_cards <= hole + board <= 7 and hole > 0 and board >= 0
        if not (playable and 0 < seats <= FD_MOST_SEATS and seats * hole + board <= FD_PACK):
            raise ValueError("these hands cannot be scored")
        self.tables = list(rankings)
        if not 0 < len(self.tables) <= FD_MOST_RANKINGS:
            raise ValueError("too few or too many rankings")
        for index, (order, (rung, colex, ladder, steps)) in enumerate(self.tables):
            if rung.shape[0] != RUNG_SIZE or colex.shape[0] != COLEX_SIZE:
                raise ValueError("the tables have the wrong size")
            self.rules.rankings[index] = fd_ranking(order, &rung[0], &colex[0], &ladder[0], NULL)
            if index == 0 and steps.shape[0] == 16 * FD_SCORE_STEPS:
                self.rules.rankings[index].steps = &steps[0]
        if table is not None:
            if table.nbytes != sizeof(fd_score_table) or own or hole + board < 5:
                raise ValueError("the table does not fit the rules")
            self.tables.append(table)
            self.rules.table = <const fd_score_table *>&table[0]
        self.width = seats * hole + board
        self.rules.seats = seats
        self.rules.hole = hole
        self.rules.board = board
        self.rules.own = own
        self.rules.lowest_card = lowest_card
        self.rules.flushes_only = flushes_only
        self.rules.ranking_count = len(rankings)

    def score(self, hands, scores):
        """Score one hand, or rows of them, with no board.

        Return False if a row repeats a card, or holds one that the game's deck lacks.
        """
        cdef Grid cards = grid_of(hands, 1)
        cdef uint16_t *out = <uint16_t *>run_of_results(&cards, scores, 2)
        cdef int count = cards.shape[1]
        cdef const fd_kernel *kernel = active() if count > FEW_HANDS else portable()
        cdef fd_status status
        if not (cards.shape[1] == count > 0 and cards.shape[2] == self.width == self.rules.hole):
            raise ValueError("the arrays do not fit the rules")
        with nogil:
            status = kernel.score(&self.rules, run_of_hands(&cards), count, True, out)
        return status == FD_OK

    cdef bint settle_one(
        self, const uint8_t *cards, uint32_t folded, uint16_t *scores, uint16_t *outcomes
    ) noexcept:
        """Write one deal's scores, by ranking and seat, and each seat's outcome.

        `folded` has a bit for each seat that is out. Return False as `score` does.
        """
        cdef uint16_t values[FD_MOST_RANKINGS * FD_MOST_SEATS * 2 * FD_WIDEST]
        cdef uint16_t by_seat[FD_MOST_SEATS * FD_WIDEST]
        cdef fd_rules rules = self.rules_for(portable())
        cdef int seats = rules.seats
        cdef int ranking, seat
        cdef fd_rows board = fd_rows(cards + seats * rules.hole, 0, 1)
        if portable().value(&rules, fd_rows(cards, 0, 1), board, 1, values) != FD_OK:
            return False
        for seat in range(seats):
            if folded >> seat & 1:
                take_out(&rules, values, seat, 0)
        portable().settle(&rules, values, 1, by_seat)
        for seat in range(seats):
            outcomes[seat] = by_seat[seat * FD_WIDEST]
        for ranking in range(rules.ranking_count):
            write_scores(
                NULL if rules.are_scores else &rules.rankings[ranking],
                values + ranking * seats * fd_hand_size(&rules), 1, seats, scores + ranking * seats
            )
        return True

    @property
    def values_shape(self):
        """The shape of the values of GROUP deals: the rankings, the seats, and each hand's room."""
        cdef fd_rules rules = self.rules_for(active())
        return rules.ranking_count, rules.seats, fd_hand_size(&rules)

    cdef fd_rules rules_for(self, const fd_kernel *kernel) noexcept:
        """Return the rules for this kernel. The portable one scores at once, if it has a table."""
        cdef fd_rules rules = self.rules
        rules.are_scores = kernel == portable() and rules.table != NULL
        return rules

    def value(
        self, const uint8_t[:, :] hands not None, const uint8_t[:, :] board not None,
        uint16_t[:, :, :, ::1] values not None
    ):
        """Write the values of each GROUP deals. Return False as `score` does."""
        cdef const fd_kernel *kernel = active()
        cdef fd_rules rules = self.rules_for(kernel)
        cdef fd_rows held = rows_of(hands)
        cdef fd_rows shared = rows_of(board)
        cdef int count = hands.shape[0]
        cdef fd_status status
        if not (
            0 < hands.shape[0] == board.shape[0] == count <= values.shape[0] * FD_WIDEST
            and hands.shape[1] + board.shape[1] == self.width
            and board.shape[1] == self.rules.board
            and values.shape[1] == rules.ranking_count
            and values.shape[2] == rules.seats
            and <size_t>values.shape[3] == fd_hand_size(&rules)
        ):
            raise ValueError("the arrays do not fit the rules")
        with nogil:
            status = kernel.value(&rules, held, shared, count, &values[0, 0, 0, 0])
        return status == FD_OK

    def play(
        self, Plan plan not None, Key key not None, uint64_t start, size_t count,
        tuple contenders not None=()
    ):
        """Deal and score, and return how often each seat had each outcome that wins something.

        The rows are the seats of each pot in turn. By default there is one pot, which everyone
        contends for.
        """
        cdef const fd_kernel *kernel = active()
        cdef uint32_t sets[FD_MOST_SEATS]
        cdef fd_status status
        if plan.plan.width != self.width or count - 1 > UINT64_MAX - start:
            raise ValueError("the plan does not fit the rules")
        if plan.plan.pins_copies or plan.plan.source.purpose == REDEAL:
            raise ValueError("the plan does not deal poker hands")
        cdef fd_pots pots = fd_pots(self.list_pots(contenders, sets), &sets[0], NULL)
        cdef int kinds = fd_outcomes(&self.rules)
        cdef int rows = pots.count * self.rules.seats
        cdef int cell
        cdef Py_buffer view  # a typed memoryview would take as long as a hundred trials
        cdef double tally
        plan.note(key, start, count)
        counts = empty((rows, kinds))
        PyObject_GetBuffer(counts, &view, PyBUF_WRITABLE)
        pots.tallies = <uint64_t *>memset(view.buf, 0, view.len)
        with nogil:
            status = plan.play(kernel, key, &self.rules, start, count, &pots)
        for cell in range(rows * kinds):  # the kernel counted in integers, in the floats' memory
            tally = pots.tallies[cell]
            memcpy(&pots.tallies[cell], &tally, 8)
        PyBuffer_Release(&view)
        if status != FD_OK:
            raise MemoryError
        return counts

    cdef int list_pots(self, tuple contenders, uint32_t *sets) except -1:
        """Write each pot's set of seats, and return how many pots there are."""
        cdef Py_ssize_t pot
        sets[0] = (1U << self.rules.seats) - 1
        if len(contenders) > self.rules.seats:
            raise ValueError("too many pots")
        for pot in range(len(contenders)):
            sets[pot] = contenders[pot]
        return max(len(contenders), 1)
