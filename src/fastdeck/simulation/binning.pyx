"""The loops that turn a statistic's values into a histogram's counts."""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t


cdef enum:
    TOGETHER = 8  # searches that go in step


ctypedef fused number:
    uint8_t
    int16_t
    uint16_t
    int32_t
    int64_t
    uint64_t
    double


def count_whole(const number[:] values not None, int64_t[::1] counts not None):
    """Add each value to its cell of `counts`.

    The bins are the whole numbers from 0, between a cell for those below and one for those above.
    """
    cdef Py_ssize_t bins = counts.shape[0] - 2
    cdef Py_ssize_t row
    cdef bint is_inside
    cdef number value
    if bins < 1:
        raise ValueError("there are no bins")
    cdef int64_t *cells = &counts[1]
    with nogil:
        for row in range(values.shape[0]):
            value = values[row]
            if number is double:
                is_inside = 0 <= value < bins
            else:
                is_inside = <uint64_t>value < <uint64_t>bins  # a negative value wraps round
            if is_inside:
                cells[<Py_ssize_t>value] += 1
            else:
                cells[bins if value > 0 else -1] += 1


def find_bins(
    const double[::1] values not None, const double[::1] edges not None, int32_t[::1] out not None
):
    """Write each value's bin: -1 below the edges, and one past the last bin above them.

    A bin holds its lower edge, and the last its upper edge too. The searches go in step and take
    no branch, which makes them several times as quick as numpy.searchsorted, or as sorting is on
    many processors.
    """
    cdef Py_ssize_t bins = edges.shape[0] - 1
    cdef Py_ssize_t rows = values.shape[0]
    cdef Py_ssize_t first = 0
    cdef Py_ssize_t lane, left, half
    cdef Py_ssize_t low[TOGETHER]
    cdef double sought[TOGETHER]
    if bins < 1 or out.shape[0] != rows:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        while first < rows:
            for lane in range(TOGETHER):
                low[lane] = 0
                sought[lane] = values[min(first + lane, rows - 1)]
            left = bins
            while left > 1:
                half = left >> 1
                for lane in range(TOGETHER):
                    low[lane] += half & -<Py_ssize_t>(edges[low[lane] + half] <= sought[lane])
                left -= half
            for lane in range(min(rows - first, <Py_ssize_t>TOGETHER)):
                out[first + lane] = (
                    low[lane] - (sought[lane] < edges[0]) + (sought[lane] > edges[bins])
                )
            first += TOGETHER
