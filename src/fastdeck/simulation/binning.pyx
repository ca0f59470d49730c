"""Adds values to `counts`, which has a cell for those below the bins, the bins, and a cell for
those above. It returns -1, or stops at the first row that it cannot count."""

from libc.math cimport floor
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t


ctypedef fused number:
    uint8_t
    int16_t
    uint16_t
    int32_t
    int64_t
    uint64_t
    double


def count_whole(const number[:] values not None, int64_t[::1] counts not None):
    """The bins are the whole numbers from 0."""
    cdef Py_ssize_t row, bad = -1, bins = counts.shape[0] - 2
    cdef number value
    if bins < 1:
        raise ValueError("there are no bins")
    cdef int64_t *cells = &counts[1]
    with nogil:
        for row in range(values.shape[0]):
            value = values[row]
            if number is double:
                if value != floor(value):
                    bad = row
                    break
                cells[-1 if value < 0 else bins if value >= bins else <Py_ssize_t>value] += 1
            elif <uint64_t>value < <uint64_t>bins:
                cells[<Py_ssize_t>value] += 1
            else:
                cells[bins if value > 0 else -1] += 1
    return bad
