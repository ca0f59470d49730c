"""From a statistic's values to a histogram's counts."""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t


cdef enum:
    TOGETHER = 8


ctypedef fused number:
    uint8_t
    int16_t
    uint16_t
    int32_t
    int64_t
    uint64_t
    double


def count_whole(const number[:] values not None, int64_t[::1] counts not None):
    """The bins are the whole numbers from 0, between a cell for those below and one for above."""
    cdef Py_ssize_t row, bins = counts.shape[0] - 2
    cdef number value
    if bins < 1:
        raise ValueError("there are no bins")
    cdef int64_t *cells = &counts[1]
    with nogil:
        for row in range(values.shape[0]):
            value = values[row]
            if number is double:
                cells[<Py_ssize_t>value if 0 <= value < bins else bins if value > 0 else -1] += 1
            elif <uint64_t>value < <uint64_t>bins:
                cells[<Py_ssize_t>value] += 1
            else:
                cells[bins if value > 0 else -1] += 1


def find_bins(
    const double[::1] values not None, const double[::1] edges not None, int32_t[::1] out not None
):
    """-1 below the edges, and one past the last bin above them. A bin holds its lower edge, and the
    last its upper edge too. The searches go in step and take no branch, which makes them several
    times as quick as numpy.searchsorted, or as sorting is on many processors."""
    cdef Py_ssize_t first = 0, k, left, half, bins = edges.shape[0] - 1, rows = values.shape[0]
    cdef Py_ssize_t low[TOGETHER]
    cdef double some[TOGETHER]
    if bins < 1 or out.shape[0] != rows:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        while first < rows:
            for k in range(TOGETHER):
                low[k], some[k] = 0, values[min(first + k, rows - 1)]
            left = bins
            while left > 1:
                half = left >> 1
                for k in range(TOGETHER):
                    low[k] += half & -<Py_ssize_t>(edges[low[k] + half] <= some[k])
                left -= half
            for k in range(min(rows - first, <Py_ssize_t>TOGETHER)):
                out[first + k] = low[k] - (some[k] < edges[0]) + (some[k] > edges[bins])
            first += TOGETHER
