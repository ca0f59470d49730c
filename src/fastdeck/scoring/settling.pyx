"""The compiled loops that turn the hands' values into what each seat gets."""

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
    CATEGORIES = 10

ctypedef fused payout:
    uint8_t
    double


cdef fd_rules shape_of(
    const uint16_t[:, :, :, ::1] values, Py_ssize_t rows, Py_ssize_t seats
) except *:
    """Return rules that hold just the shape of `values`, once it is checked.

    The axes of `values` are groups of rows, rankings, seats, and each hand's room.
    """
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
    """Write what each outcome of one group is `paid`, row by row."""
    cdef size_t row, seat
    for row in range(rows):
        for seat in range(seats):
            out[row * seats + seat] = paid[outcomes[seat * FD_WIDEST + row]]


def pay(
    const uint16_t[:, :, :, ::1] values not None, const payout[::1] table not None,
    payout[:, :] out not None
):
    """Write table[outcome] for each row and seat.

    `table` has the shares, or whether each is above 0. The values are as Scorer.value writes them.
    """
    cdef const fd_kernel *kernel = active()
    cdef bint in_columns = is_in_columns(out.strides, out.shape[1], sizeof(payout))
    cdef size_t rows = out.shape[0]
    cdef size_t seats = out.shape[1]
    cdef size_t group, count, seat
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
    """Return each score's category, by the `steps` that `category_steps` gives.

    Ten comparisons in vectors take less time than one look-up.
    """
    categories = allocate(scores.shape, "int16", order=order_of(scores))
    categories[...] = scores
    cdef int16_t[::1] flat = categories.ravel("K")
    cdef int16_t own_steps[2][CATEGORIES]
    cdef int16_t category
    cdef Py_ssize_t place, step
    if steps.shape[0] != 2 or steps.shape[1] != CATEGORIES:
        raise ValueError("each category needs a step")
    memcpy(own_steps, &steps[0, 0], sizeof(own_steps))
    with nogil:
        for place in range(flat.shape[0]):
            category = -1
            for step in range(CATEGORIES):
                # A mask takes the place of a branch, which would not go into vectors.
                category += own_steps[1][step] & -(flat[place] > own_steps[0][step])
            flat[place] = category
    return categories


cdef int make_pots(
    const double *stakes, const uint32_t *bits, int seats, double pot, double *amounts,
    uint32_t *contenders
) noexcept nogil:
    """Make the main pot and the side pots, as pots.py defines them, and return how many there are.

    `bits` has each seat's bit in a set of contenders, or 0 if it has folded.
    """
    cdef double level  # the stake that a seat needs to contend for this pot
    cdef double last_level = -1  # below any stake, so that even 0 makes a pot
    cdef double paid = 0  # what the earlier pots took from a seat, at most
    cdef uint32_t still_in
    cdef int count = 0
    cdef int seat
    while True:
        still_in = 0
        level = 0
        for seat in range(seats):
            if bits[seat] and stakes[seat] > last_level:
                level = min(level, stakes[seat]) if still_in else stakes[seat]
                still_in |= bits[seat]
        if not still_in:
            break
        amounts[count] = pot if count == 0 else 0
        contenders[count] = still_in
        for seat in range(seats):
            amounts[count] += max(min(stakes[seat], level) - paid, 0.0)
        count += 1
        last_level = level
        paid = level
    if count:
        for seat in range(seats):
            amounts[count - 1] += max(stakes[seat] - paid, 0.0)
    return count


def side_pots(const double[::1] stakes not None, const uint32_t[::1] bits not None, double pot):
    """Return each pot's amount and contenders for one position, as `make_pots` finds them."""
    cdef double amounts[FD_MOST_SEATS]
    cdef uint32_t contenders[FD_MOST_SEATS]
    if not 0 < stakes.shape[0] == bits.shape[0] <= FD_MOST_SEATS:
        raise ValueError("the arrays do not fit each other")
    cdef int count = make_pots(&stakes[0], &bits[0], stakes.shape[0], pot, amounts, contenders)
    return [(amounts[place], contenders[place]) for place in range(count)]


def fold(uint16_t[:, :, :, ::1] values not None, const uint8_t[:, :] folded not None):
    """Take the folded seats' hands out of `values`, so that they win nothing."""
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
            used = 0
            card = lowest_card & 63
            for column in range(rows.shape[1]):
                used |= 1ULL << (rows[row, column] & 63)
            for column in range(folded.shape[1] * hole):
                if rows[row, column] == FD_UNKNOWN and folded[row, <int>column // hole]:
                    while card < FD_PACK and used >> card & 1:
                        card += 1
                    rows[row, column] = card
                    card += 1


def pay_stakes(
    const uint16_t[:, :, :, ::1] values not None, const double[::1] shares not None,
    const double[:, :] stakes not None, const double[:, :] antes not None,
    double[:, :] out not None
):
    """Write what each seat takes from all the pots. `shares` is indexed by outcome."""
    cdef const fd_kernel *kernel = active()
    cdef fd_rules rules = shape_of(values, out.shape[0], out.shape[1])
    cdef uint16_t contending[FD_MOST_RANKINGS * FD_MOST_SEATS * 2 * FD_WIDEST]
    cdef uint16_t outcomes[FD_MOST_SEATS][FD_WIDEST]
    cdef double amounts[FD_WIDEST][FD_MOST_SEATS]
    cdef uint32_t contenders[FD_WIDEST][FD_MOST_SEATS]
    cdef double staked[FD_MOST_SEATS]
    cdef uint32_t bits[FD_MOST_SEATS]
    cdef int pot_counts[FD_WIDEST]
    cdef Py_ssize_t group, first
    cdef int rows, row, seat, pot, most_pots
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
            first = group * FD_WIDEST
            most_pots = 0
            rows = min(out.shape[0] - first, <Py_ssize_t>FD_WIDEST)
            for row in range(rows):
                for seat in range(rules.seats):
                    hand = &values[group, 0, seat, row]
                    staked[seat] = stakes[first + row, seat]
                    out[first + row, seat] = 0
                    is_live = hand[0] or (not rules.are_scores and hand[FD_WIDEST])
                    bits[seat] = <uint32_t>is_live << seat
                pot_counts[row] = make_pots(
                    staked, bits, rules.seats, antes[first + row, 0], amounts[row], contenders[row]
                )
                most_pots = max(most_pots, pot_counts[row])
            memcpy(contending, &values[group, 0, 0, 0], fd_values_size(&rules) * sizeof(uint16_t))
            for pot in range(most_pots):
                if pot:  # every live seat contends for the main pot
                    for row in range(rows):
                        if pot >= pot_counts[row]:
                            continue
                        for seat in range(rules.seats):
                            if not contenders[row][pot] >> seat & 1:
                                take_out(&rules, contending, seat, row)
                kernel.settle(&rules, contending, rows, &outcomes[0][0])
                for row in range(rows):
                    if pot >= pot_counts[row]:
                        continue
                    for seat in range(rules.seats):
                        out[first + row, seat] += amounts[row][pot] * shares[outcomes[seat][row]]


def mean_shares(tallies, paid, double total):
    """Return tallies @ paid / total, for contiguous arrays of float64.

    NumPy's product rounds differently on each processor, and its sum takes a third of a small
    `equity`.
    """
    cdef Py_buffer counts, shares, out  # typed memoryviews would take longer than the sums
    cdef Py_ssize_t seats = len(tallies)
    cdef Py_ssize_t outcomes = len(paid)
    cdef Py_ssize_t seat, outcome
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
        won = 0
        row = <double *>counts.buf + seat * outcomes
        for outcome in range(outcomes):
            won += row[outcome] * (<double *>shares.buf)[outcome]
        (<double *>out.buf)[seat] = won / total
    return means
