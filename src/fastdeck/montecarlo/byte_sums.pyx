"""Exact sums of a column of bytes or booleans, the commonest kind of statistic."""

from libc.stdint cimport uint8_t, uint32_t


def byte_sums(const uint8_t[:] values not None, uint32_t usual):
    """The sum, the sum of squares, and how many values are `usual`."""
    cdef Py_ssize_t row, rows = values.shape[0], step = values.strides[0]
    cdef uint32_t total = 0, squares = 0, matches = 0, value
    if not 0 < rows <= 1 << 16:  # 32-bit sums vectorise well, and hold this many
        raise ValueError("too few or too many values")
    cdef const uint8_t *column = &values[0]
    with nogil:
        for row in range(rows):
            value = column[row * step]
            total += value
            squares += value * value
            matches += value == usual
    return total, squares, matches
