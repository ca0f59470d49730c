"""From the hands' values to what each seat gets."""

from libc.stdint cimport uint8_t, uint16_t

from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport (
    FD_MOST_RANKINGS, FD_MOST_SEATS, FD_WIDEST, fd_kernel, fd_outcomes, fd_rules, fd_values_size,
)


ctypedef fused payout:
    uint8_t
    double


cdef fd_rules shape_of(const uint16_t[:, ::1] values, Py_ssize_t rows, Py_ssize_t seats) except *:
    cdef fd_rules rules
    if not 0 < seats <= FD_MOST_SEATS:
        raise ValueError("too few or too many seats")
    rules.seats, rules.ranking_count = seats, values.shape[1] // (seats * 2 * FD_WIDEST)
    if not (
        0 < rules.ranking_count <= FD_MOST_RANKINGS and rows <= values.shape[0] * FD_WIDEST
        and <size_t>values.shape[1] == fd_values_size(&rules)
    ):
        raise ValueError("the arrays do not fit each other")
    return rules


def pay(
    const uint16_t[:, ::1] values not None, const payout[::1] table not None,
    payout[:, ::1] out not None
):
    """out[row, seat] = table[outcome], for values as Scorer.value writes them."""
    cdef const fd_kernel *kernel = active()
    cdef size_t group, row, seat, rows = out.shape[0], seats = out.shape[1]
    cdef fd_rules rules = shape_of(values, rows, seats)
    cdef uint16_t outcomes[FD_MOST_SEATS][FD_WIDEST]
    cdef payout *to
    if table.shape[0] != fd_outcomes(&rules):
        raise ValueError("the table does not fit the seats")
    cdef const payout *paid = &table[0]
    with nogil:
        for group in range((rows + FD_WIDEST - 1) // FD_WIDEST):
            kernel.settle(&rules, &values[group, 0], &outcomes[0][0])
            for seat in range(seats):
                to = &out[group * FD_WIDEST, seat]
                for row in range(min(rows - group * FD_WIDEST, <size_t>FD_WIDEST)):
                    to[row * seats] = paid[outcomes[seat][row]]
