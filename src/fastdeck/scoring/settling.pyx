"""From the hands' values to what each seat gets."""

from numpy import empty

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastdeck._support.machine import allocate
from fastdeck._support.orders import order_of

from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport (
    FD_MOST_RANKINGS, FD_MOST_SEATS, FD_PACK, FD_UNKNOWN, FD_WIDEST, fd_hand_size, fd_kernel,
    fd_outcomes, fd_rules, fd_values_size, is_in_columns, take_out,
)


cdef enum:
    KINDS = 10

ctypedef fused payout:
    uint8_t
    double


cdef fd_rules shape_of(
    const uint16_t[:, :, :, ::1] values, Py_ssize_t rows, Py_ssize_t seats
) except *:
    """The axes of `values` are groups of rows, rankings, seats, and each hand's room."""
    cdef fd_rules rules
    rules.seats = seats
    rules.ranking_count = values.shape[1]
    rules.are_scores = values.shape[3] == FD_WIDEST
    if not (
        0 < seats == values.shape[2] <= FD_MOST_SEATS and 0 < values.shape[1] <= FD_MOST_RANKINGS
        and rows <= values.shape[0] * FD_WIDEST and <size_t>values.shape[3] == fd_hand_size(&rules)
    ):
        raise ValueError("the arrays do not fit each other")
    return rules


cdef inline void write_rows(
    const uint16_t *outcomes, const payout *paid, size_t rows, size_t seats, payout *out
) noexcept nogil:
    cdef size_t row, seat
    for row in range(rows):
        for seat in range(seats):
            out[row * seats + seat] = paid[outcomes[seat * FD_WIDEST + row]]


def pay(
    const uint16_t[:, :, :, ::1] values not None, const payout[::1] table not None,
    payout[:, :] out not None
):
    """Write table[outcome] for each row and seat. `table` has the shares, or whether each is above
    0, and the values are as Scorer.value writes them."""
    cdef const fd_kernel *kernel = active()
    cdef bint in_columns = is_in_columns(out.strides, out.shape[1], sizeof(payout))
    cdef size_t group, count, seat, rows = out.shape[0], seats = out.shape[1]
    cdef fd_rules rules = shape_of(values, rows, seats)
    cdef uint16_t outcomes[FD_MOST_SEATS][FD_WIDEST]
    cdef payout *to
    if table.shape[0] != fd_outcomes(&rules):
        raise ValueError("the table does not fit the seats")
    cdef const payout *paid = &table[0]
    if in_columns and rows and rules.ranking_count == 1:
        with nogil:
            kernel.share_out(
                &rules, &values[0, 0, 0, 0], rows, payout is uint8_t, <char *>&out[0, 0],
                out.strides[1]
            )
        return
    with nogil:
        for group in range((rows + FD_WIDEST - 1) // FD_WIDEST):
            count = min(rows - group * FD_WIDEST, <size_t>FD_WIDEST)
            kernel.settle(&rules, &values[group, 0, 0, 0], count, &outcomes[0][0])
            to = &out[group * FD_WIDEST, 0]
            if in_columns:
                for seat in range(seats):
                    write_rows(outcomes[seat], paid, count, 1, &out[group * FD_WIDEST, seat])
            elif seats == 6:  # constants unroll the loop for the commonest tables
                write_rows(&outcomes[0][0], paid, count, 6, to)
            elif seats == 2:
                write_rows(&outcomes[0][0], paid, count, 2, to)
            else:
                write_rows(&outcomes[0][0], paid, count, seats, to)


def categories_of(const int16_t[:, ::1] steps not None, scores):
    """By `category_steps`. Ten comparisons in vectors take less time than one look-up."""
    found = allocate(scores.shape, "int16", order=order_of(scores))
    found[...] = scores
    cdef int16_t[::1] flat = found.ravel("K")
    cdef int16_t own[2][KINDS]
    cdef int16_t kind
    cdef Py_ssize_t i, k
    if steps.shape[0] != 2 or steps.shape[1] != KINDS:
        raise ValueError("each category needs a step")
    memcpy(own, &steps[0, 0], sizeof(own))
    with nogil:
        for i in range(flat.shape[0]):
            kind = -1
            for k in range(KINDS):
                kind += own[1][k] & -(flat[i] > own[0][k])
            flat[i] = kind
    return found


cdef int make_pots(
    const double *stakes, const uint32_t *bits, int seats, double pot, double *amounts,
    uint32_t *contenders
) noexcept nogil:
    """The main pot and the side pots, as pots.py defines them; returns how many. `bits` has each
    seat's bit in a set of contenders, or 0 if it has folded."""
    cdef double level, below = -1, paid = 0
    cdef int seat, count = 0
    cdef uint32_t left
    while True:
        left, level = 0, 0
        for seat in range(seats):
            if bits[seat] and stakes[seat] > below:
                level = min(level, stakes[seat]) if left else stakes[seat]
                left |= bits[seat]
        if not left:
            break
        amounts[count], contenders[count] = 0 if count else pot, left
        for seat in range(seats):
            amounts[count] += max(min(stakes[seat], level) - paid, 0.0)
        count, below, paid = count + 1, level, level
    for seat in range(seats if count else 0):
        amounts[count - 1] += max(stakes[seat] - paid, 0.0)
    return count


def side_pots(const double[::1] stakes not None, const uint32_t[::1] bits not None, double pot):
    """`make_pots` for one position: each pot's amount and contenders."""
    cdef double amounts[FD_MOST_SEATS]
    cdef uint32_t contenders[FD_MOST_SEATS]
    if not 0 < stakes.shape[0] == bits.shape[0] <= FD_MOST_SEATS:
        raise ValueError("the arrays do not fit each other")
    cdef int count = make_pots(&stakes[0], &bits[0], stakes.shape[0], pot, amounts, contenders)
    return [(amounts[k], contenders[k]) for k in range(count)]


def fold(uint16_t[:, :, :, ::1] values not None, const uint8_t[:, :] folded not None):
    cdef fd_rules rules = shape_of(values, folded.shape[0], folded.shape[1])
    cdef Py_ssize_t row
    cdef int seat
    with nogil:
        for row in range(folded.shape[0]):
            for seat in range(rules.seats):
                if folded[row, seat]:
                    take_out(&rules, &values[row // FD_WIDEST, 0, 0, 0], seat, row % FD_WIDEST)


def fill_folded(
    uint8_t[:, ::1] rows not None, const uint8_t[:, :] folded not None, int hole, int lowest_card
):
    """Give folded seats, for their unknown cards, any that the row does not hold."""
    cdef Py_ssize_t row, column
    cdef uint64_t used
    cdef int card
    if folded.shape[0] != rows.shape[0] or not 0 < folded.shape[1] * hole <= rows.shape[1]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for row in range(rows.shape[0]):
            used, card = 0, lowest_card & 63
            for column in range(rows.shape[1]):
                used |= 1ULL << (rows[row, column] & 63)
            for column in range(folded.shape[1] * hole):
                if rows[row, column] == FD_UNKNOWN and folded[row, <int>column // hole]:
                    while card < FD_PACK and used >> card & 1:
                        card += 1
                    rows[row, column], card = card, card + 1


def pay_stakes(
    const uint16_t[:, :, :, ::1] values not None, const double[::1] shares not None,
    const double[:, :] stakes not None, const double[:, :] antes not None,
    double[:, :] out not None
):
    """What each seat takes from all the pots. `shares` is by outcome."""
    cdef const fd_kernel *kernel = active()
    cdef fd_rules rules = shape_of(values, out.shape[0], out.shape[1])
    cdef uint16_t contending[FD_MOST_RANKINGS * FD_MOST_SEATS * 2 * FD_WIDEST]
    cdef uint16_t outcomes[FD_MOST_SEATS][FD_WIDEST]
    cdef double amounts[FD_WIDEST][FD_MOST_SEATS]
    cdef uint32_t contenders[FD_WIDEST][FD_MOST_SEATS]
    cdef double staked[FD_MOST_SEATS]
    cdef uint32_t bits[FD_MOST_SEATS]
    cdef int counts[FD_WIDEST]
    cdef Py_ssize_t group, first
    cdef int rows, row, seat, pot, most
    cdef const uint16_t *hand
    cdef bint is_live
    if not (
        stakes.shape[0] == antes.shape[0] == out.shape[0] and stakes.shape[1] == out.shape[1]
        and antes.shape[1] == 1
    ):
        raise ValueError("the arrays do not fit each other")
    if shares.shape[0] != fd_outcomes(&rules):
        raise ValueError("the table does not fit the seats")
    with nogil:
        for group in range((out.shape[0] + FD_WIDEST - 1) // FD_WIDEST):
            first, most = group * FD_WIDEST, 0
            rows = min(out.shape[0] - first, <Py_ssize_t>FD_WIDEST)
            for row in range(rows):
                for seat in range(rules.seats):
                    hand = &values[group, 0, seat, row]
                    staked[seat], out[first + row, seat] = stakes[first + row, seat], 0
                    is_live = hand[0] or (not rules.are_scores and hand[FD_WIDEST])
                    bits[seat] = <uint32_t>is_live << seat
                counts[row] = make_pots(
                    staked, bits, rules.seats, antes[first + row, 0], amounts[row], contenders[row]
                )
                most = max(most, counts[row])
            memcpy(contending, &values[group, 0, 0, 0], fd_values_size(&rules) * sizeof(uint16_t))
            for pot in range(most):
                for row in range(rows if pot else 0):
                    for seat in range(rules.seats if pot < counts[row] else 0):
                        if not contenders[row][pot] >> seat & 1:
                            take_out(&rules, contending, seat, row)
                kernel.settle(&rules, contending, rows, &outcomes[0][0])
                for row in range(rows):
                    for seat in range(rules.seats if pot < counts[row] else 0):
                        out[first + row, seat] += amounts[row][pot] * shares[outcomes[seat][row]]


def mean_shares(tallies, paid, double total):
    """tallies @ paid / total, for contiguous float64. NumPy's product rounds differently on each
    processor, and its sum takes a third of a small `equity`."""
    cdef Py_buffer counts, shares, out  # typed memoryviews would take longer than the sums
    cdef Py_ssize_t seat, outcome, seats = len(tallies), outcomes = len(paid)
    cdef const double *row
    cdef double won
    means = empty(seats)
    PyObject_GetBuffer(means, &out, PyBUF_SIMPLE)
    PyBuffer_Release(&out)
    PyObject_GetBuffer(paid, &shares, PyBUF_SIMPLE)
    PyBuffer_Release(&shares)
    PyObject_GetBuffer(tallies, &counts, PyBUF_SIMPLE)
    PyBuffer_Release(&counts)
    if counts.len != seats * shares.len or shares.len != 8 * outcomes:
        raise ValueError("the arrays do not fit each other")
    for seat in range(seats):
        won, row = 0, <double *>counts.buf + seat * outcomes
        for outcome in range(outcomes):
            won += row[outcome] * (<double *>shares.buf)[outcome]
        (<double *>out.buf)[seat] = won / total
    return means
