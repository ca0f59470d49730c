"""Sums over a column of a statistic.

Floats are added by halves, in a fixed order, which keeps them accurate and the same everywhere.
A BLAS dot product would round differently on each processor.
"""

import numpy as np

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from fastdeck._support.machine import allocate

from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport FD_PRODUCT_ROWS, fd_kernel


cdef enum:
    LEAF = 128  # the most terms that are added without halving them
    TOGETHER = 1 << 15  # 32-bit sums vectorise well, and hold this many
    LANES = 8  # running sums within a leaf
    FIRST_FEW = 9  # values whose median is taken for the usual one

# The fields of PER_COLUMN, in moments.py.
cdef enum:
    ORIGIN
    OFFSET
    SQUARES
    USUAL
    USUAL_ROWS
    FIELDS

ctypedef fused whole:
    uint8_t
    int16_t


cdef struct WholeSums:
    int64_t total, squares, matches


cdef inline void add_wholes(
    const whole *column, Py_ssize_t step, Py_ssize_t rows, whole usual, WholeSums *sums
) noexcept nogil:
    """Add up to TOGETHER values. Squares are summed in two halves, so that 32 bits hold them."""
    cdef int32_t total = 0
    cdef uint32_t low_halves = 0
    cdef uint32_t high_halves = 0
    cdef uint32_t matches = 0
    cdef uint32_t square
    cdef Py_ssize_t row
    for row in range(rows):
        square = column[row * step] * column[row * step]
        total += column[row * step]
        matches += column[row * step] == usual
        low_halves += <uint16_t>square
        high_halves += square >> 16
    sums.total += total
    sums.squares += low_halves + (<int64_t>high_halves << 16)
    sums.matches += matches


def whole_sums(const whole[:] values not None, int usual):
    """Return the exact sum, the exact sum of squares, and how many values are `usual`."""
    cdef Py_ssize_t step = values.strides[0] // <Py_ssize_t>sizeof(whole)
    cdef Py_ssize_t first = 0
    cdef Py_ssize_t rows
    cdef WholeSums sums = WholeSums(total=0, squares=0, matches=0)
    with nogil:
        while first < values.shape[0]:
            rows = min(values.shape[0] - first, <Py_ssize_t>TOGETHER)
            if step == 1:  # as a constant, so that the loop vectorises
                add_wholes(&values[first], 1, rows, <whole>usual, &sums)
            else:
                add_wholes(&values[first], step, rows, <whole>usual, &sums)
            first += rows
    return sums.total, sums.squares, sums.matches


cdef inline Py_ssize_t first_half(Py_ssize_t count) noexcept nogil:
    """Return about half of `count`, as a multiple of LANES."""
    return count // (2 * LANES) * LANES


cdef inline double leaf_sum(const double *terms, Py_ssize_t count) noexcept nogil:
    """Return the sum of up to LEAF terms."""
    cdef double lanes[LANES]
    cdef double total = 0
    cdef Py_ssize_t block, lane, row
    if count >= LANES:
        for lane in range(LANES):
            lanes[lane] = terms[lane]
        for block in range(1, count // LANES):
            for lane in range(LANES):
                lanes[lane] += terms[LANES * block + lane]
        total = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
        total += (lanes[4] + lanes[5]) + (lanes[6] + lanes[7])
    for row in range(count // LANES * LANES, count):
        total += terms[row]
    return total


cdef double distance_sum(
    const double *values, Py_ssize_t step, Py_ssize_t count, double origin, double *distances,
    double *zeros
) noexcept nogil:
    """Write each value's distance from `origin`, count the `zeros`, and return the sum."""
    cdef double is_zero[LEAF]
    cdef Py_ssize_t half = first_half(count)
    cdef Py_ssize_t row
    if count > LEAF:
        return distance_sum(values, step, half, origin, distances, zeros) + distance_sum(
            values + half * step, step, count - half, origin, distances + half, zeros
        )
    for row in range(count):
        distances[row] = values[row * step] - origin
        is_zero[row] = 1.0 if distances[row] == 0 else 0.0  # as a float, so that it vectorises
    zeros[0] += leaf_sum(is_zero, count)
    return leaf_sum(distances, count)


cdef double product_sum(
    const double *first, double first_mean, const double *second, double second_mean,
    Py_ssize_t count
) noexcept nogil:
    """Return the sum of (first - first_mean) * (second - second_mean)."""
    cdef double terms[LEAF]
    cdef Py_ssize_t half = first_half(count)
    cdef Py_ssize_t row
    if count > LEAF:
        return product_sum(first, first_mean, second, second_mean, half) + product_sum(
            first + half, first_mean, second + half, second_mean, count - half
        )
    for row in range(count):
        terms[row] = (first[row] - first_mean) * (second[row] - second_mean)
    return leaf_sum(terms, count)


def float_sums(const double[:] values not None, double origin, double[::1] distances not None):
    """Write each value's distance from `origin`.

    Return their mean, the sum of their squared distances from that, and how many are 0.
    """
    cdef Py_ssize_t rows = values.shape[0]
    cdef Py_ssize_t step = values.strides[0] // <Py_ssize_t>sizeof(double)
    cdef double zeros = 0
    cdef double mean, squares
    if not 0 < rows == distances.shape[0] or values.strides[0] % <Py_ssize_t>sizeof(double):
        raise ValueError("the arrays do not fit each other")
    with nogil:
        mean = (0.0 + distance_sum(&values[0], step, rows, origin, &distances[0], &zeros)) / rows
        squares = product_sum(&distances[0], mean, &distances[0], mean, rows)
    return mean, squares, zeros


cdef double median_of_first(const double *values, Py_ssize_t rows) noexcept nogil:
    """Return the median of the first few values, which is any value that nearly all rows have."""
    cdef double[FIRST_FEW] rising = [0, 0, 0, 0, 0, 0, 0, 0, 0]
    cdef Py_ssize_t count = min(rows, <Py_ssize_t>FIRST_FEW)
    cdef Py_ssize_t taken, place
    cdef double value, lower
    for taken in range(count):
        value = values[taken]
        for place in range(taken):  # with no branch, which would be guessed wrongly
            lower = min(value, rising[place])
            value = max(value, rising[place])
            rising[place] = lower
        rising[taken] = value
    return rising[count // 2]


def sums_by_group(
    double[::1] values not None, const int64_t[::1] sizes not None, double[:, :] out not None
):
    """Do as `float_sums` does for groups that lie one after another, leaving each value's distance
    in its place. `out` has a row for each field of PER_COLUMN, and a column for each group."""
    cdef Py_ssize_t groups = sizes.shape[0]
    cdef Py_ssize_t rows = 0
    cdef Py_ssize_t least = 1
    cdef Py_ssize_t group, size
    cdef double origin, mean, zeros
    cdef double *own
    for group in range(groups):
        rows += sizes[group]
        least = min(least, sizes[group])
    if out.shape[0] != FIELDS or out.shape[1] != groups or least < 1 or rows != values.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        own = &values[0]
        for group in range(groups):
            size = sizes[group]
            origin = median_of_first(own, size)
            zeros = 0
            mean = (0.0 + distance_sum(own, 1, size, origin, own, &zeros)) / size
            out[<int>ORIGIN, group] = origin
            out[<int>OFFSET, group] = mean
            out[<int>SQUARES, group] = product_sum(own, mean, own, mean, size)
            out[<int>USUAL, group] = origin
            out[<int>USUAL_ROWS, group] = zeros
            own += size


def products(
    const double[::1] first not None, double first_mean, const double[::1] second not None,
    double second_mean
):
    """Return the sum of (first - first_mean) * (second - second_mean)."""
    cdef double total
    if not 0 < first.shape[0] == second.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        total = product_sum(&first[0], first_mean, &second[0], second_mean, first.shape[0])
    return total


def all_products(const double[:, ::1] distances not None, const double[::1] means not None):
    """Return `products` for every pair of rows of `distances`, as a square array."""
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t columns = distances.shape[0]  # of the statistic
    cdef Py_ssize_t length = distances.shape[1]
    cdef Py_ssize_t room = (columns + 3) // 4 * 4  # the kernel takes a multiple of four
    cdef Py_ssize_t part, first, rows, row, column, earlier
    if means.shape[0] != columns or not columns:
        raise ValueError("the arrays do not fit each other")
    padded = np.zeros((room, room))
    cdef double[:, ::1] sums = padded
    cdef double[:, ::1] centred = allocate((room, FD_PRODUCT_ROWS), np.float64)
    cdef const double *given
    cdef double *written
    cdef double mean
    with nogil:
        memset(&centred[0, 0], 0, room * FD_PRODUCT_ROWS * sizeof(double))
        for part in range((length + FD_PRODUCT_ROWS - 1) // FD_PRODUCT_ROWS):
            first = part * FD_PRODUCT_ROWS
            rows = min(length - first, <Py_ssize_t>FD_PRODUCT_ROWS)
            for column in range(columns):
                given = &distances[column, first]
                written = &centred[column, 0]
                mean = means[column]
                for row in range(rows):
                    written[row] = given[row] - mean
                memset(written + rows, 0, (FD_PRODUCT_ROWS - rows) * sizeof(double))
            kernel.add_products(&centred[0, 0], room, &sums[0, 0])
        for column in range(columns):
            for earlier in range(column):
                sums[column, earlier] = sums[earlier, column]
    return padded[:columns, :columns].copy()
