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

ctypedef fused whole:
    uint8_t
    int16_t


cdef inline void add_wholes(
    const whole *column, Py_ssize_t step, Py_ssize_t rows, whole usual, int64_t *sums
) noexcept nogil:
    cdef int32_t total = 0
    cdef uint32_t low = 0, high = 0, matches = 0, square
    cdef Py_ssize_t row
    for row in range(rows):
        square = column[row * step] * column[row * step]
        total += column[row * step]
        matches += column[row * step] == usual
        low, high = low + <uint16_t>square, high + (square >> 16)
    sums[0] += total
    sums[1] += low + (<int64_t>high << 16)
    sums[2] += matches


def whole_sums(const whole[:] values not None, int usual):
    """Exactly: the sum, the sum of squares, and how many values are `usual`."""
    cdef Py_ssize_t first = 0, rows, step = values.strides[0] // <Py_ssize_t>sizeof(whole)
    cdef int64_t[3] sums = [0, 0, 0]
    with nogil:
        while first < values.shape[0]:
            rows = min(values.shape[0] - first, <Py_ssize_t>TOGETHER)
            if step == 1:  # as a constant, so that the loop vectorises
                add_wholes(&values[first], 1, rows, <whole>usual, sums)
            else:
                add_wholes(&values[first], step, rows, <whole>usual, sums)
            first += rows
    return sums[0], sums[1], sums[2]


cdef inline Py_ssize_t first_half(Py_ssize_t n) noexcept nogil:
    return n // 16 * 8


cdef inline double leaf_sum(const double *terms, Py_ssize_t n) noexcept nogil:
    cdef double lanes[8]
    cdef double total = 0
    cdef Py_ssize_t i, lane
    if n >= 8:
        for lane in range(8):
            lanes[lane] = terms[lane]
        for i in range(1, n // 8):
            for lane in range(8):
                lanes[lane] += terms[8 * i + lane]
        total = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
        total += (lanes[4] + lanes[5]) + (lanes[6] + lanes[7])
    for i in range(n // 8 * 8, n):
        total += terms[i]
    return total


cdef double distance_sum(
    const double *values, Py_ssize_t step, Py_ssize_t n, double origin, double *distances,
    double *zeros
) noexcept nogil:
    cdef double is_zero[LEAF]
    cdef Py_ssize_t i, half = first_half(n)
    if n > LEAF:
        return distance_sum(values, step, half, origin, distances, zeros) + distance_sum(
            values + half * step, step, n - half, origin, distances + half, zeros
        )
    for i in range(n):
        distances[i] = values[i * step] - origin
        is_zero[i] = 1.0 if distances[i] == 0 else 0.0  # as a float, so that it vectorises
    zeros[0] += leaf_sum(is_zero, n)
    return leaf_sum(distances, n)


cdef double product_sum(
    const double *a, double a_mean, const double *b, double b_mean, Py_ssize_t n
) noexcept nogil:
    cdef double terms[LEAF]
    cdef Py_ssize_t i, half = first_half(n)
    if n > LEAF:
        return product_sum(a, a_mean, b, b_mean, half) + product_sum(
            a + half, a_mean, b + half, b_mean, n - half
        )
    for i in range(n):
        terms[i] = (a[i] - a_mean) * (b[i] - b_mean)
    return leaf_sum(terms, n)


def float_sums(const double[:] values not None, double origin, double[::1] distances not None):
    """Writes each value's distance from `origin`. Returns their mean, the sum of their squared
    distances from that, and how many are 0."""
    cdef Py_ssize_t n = values.shape[0], step = values.strides[0]
    cdef double mean, squares, zeros = 0
    if not 0 < n == distances.shape[0] or step % 8:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        mean = (0.0 + distance_sum(&values[0], step // 8, n, origin, &distances[0], &zeros)) / n
        squares = product_sum(&distances[0], mean, &distances[0], mean, n)
    return mean, squares, zeros


cdef double median_of_first(const double *values, Py_ssize_t n) noexcept nogil:
    """A value that nearly all rows have is the median of the first nine."""
    cdef double[9] rising = [0, 0, 0, 0, 0, 0, 0, 0, 0]
    cdef double value, lower
    cdef Py_ssize_t count = min(n, 9), taken, place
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
    cdef Py_ssize_t group, n
    cdef double origin, mean, zeros
    cdef double *own
    cdef Py_ssize_t rows = 0, least = 1
    for group in range(sizes.shape[0]):
        rows += sizes[group]
        least = min(least, sizes[group])
    if out.shape[0] != 5 or out.shape[1] != sizes.shape[0] or least < 1 or rows != values.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        own = &values[0]
        for group in range(sizes.shape[0]):
            n = sizes[group]
            origin = median_of_first(own, n)
            zeros = 0
            mean = (0.0 + distance_sum(own, 1, n, origin, own, &zeros)) / n
            out[0, group] = origin
            out[1, group] = mean
            out[2, group] = product_sum(own, mean, own, mean, n)
            out[3, group] = origin
            out[4, group] = zeros
            own += n


def products(
    const double[::1] a not None, double a_mean, const double[::1] b not None, double b_mean
):
    """The sum of (a - a_mean) * (b - b_mean)."""
    cdef double total
    if not 0 < a.shape[0] == b.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        total = product_sum(&a[0], a_mean, &b[0], b_mean, a.shape[0])
    return total


def all_products(const double[:, ::1] distances not None, const double[::1] means not None):
    """Return `products` for every pair of rows of `distances`, as a square array."""
    cdef const fd_kernel *kernel = active()
    cdef Py_ssize_t count = distances.shape[0], length = distances.shape[1]
    cdef Py_ssize_t room = (count + 3) // 4 * 4, part, first, rows, i, j
    if means.shape[0] != count or not count:
        raise ValueError("the arrays do not fit each other")
    found = np.zeros((room, room))
    cdef double[:, ::1] sums = found
    cdef double[:, ::1] centred = allocate((room, FD_PRODUCT_ROWS), np.float64)
    cdef const double *given
    cdef double *to
    cdef double mean
    with nogil:
        memset(&centred[0, 0], 0, room * FD_PRODUCT_ROWS * sizeof(double))
        for part in range((length + FD_PRODUCT_ROWS - 1) // FD_PRODUCT_ROWS):
            first = part * FD_PRODUCT_ROWS
            rows = min(length - first, <Py_ssize_t>FD_PRODUCT_ROWS)
            for i in range(count):
                given = &distances[i, first]
                to = &centred[i, 0]
                mean = means[i]
                for j in range(rows):
                    to[j] = given[j] - mean
                memset(to + rows, 0, (FD_PRODUCT_ROWS - rows) * sizeof(double))
            kernel.add_products(&centred[0, 0], room, &sums[0, 0])
        for i in range(count):
            for j in range(i):
                sums[i, j] = sums[j, i]
    return found[:count, :count].copy()
