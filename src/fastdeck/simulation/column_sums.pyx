"""Sums over a column of a statistic, or over a seat's outcomes.

Floats are added in the order of NumPy's pairwise sum, and rounded as often: seeded results are
pinned to the last bit. A BLAS dot product would round differently on each processor.
"""

import numpy as np

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef enum:
    LEAF = 128  # the most terms that are added without halving them
    BYTES_TOGETHER = 1 << 16  # 32-bit sums vectorise well, and hold this many
    MOST_OUTCOMES = 27 * 28

cdef object empty = np.empty


def byte_sums(const uint8_t[:] values not None, uint32_t usual):
    """Exactly: the sum, the sum of squares, and how many values are `usual`."""
    cdef Py_ssize_t row, first, stop = 0, rows = values.shape[0], step = values.strides[0]
    cdef uint32_t total, squares, matches, value
    cdef uint64_t all_total = 0, all_squares = 0, all_matches = 0
    cdef const uint8_t *column = &values[0] if rows else NULL
    with nogil:
        while stop < rows:
            first, stop = stop, min(rows, stop + BYTES_TOGETHER)
            total = squares = matches = 0
            for row in range(first, stop):
                value = column[row * step]
                total += value
                squares += value * value
                matches += value == usual
            all_total += total
            all_squares += squares
            all_matches += matches
    return all_total, all_squares, all_matches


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


cdef double pairwise_sum(const double *terms, Py_ssize_t n) noexcept nogil:
    if n <= LEAF:
        return leaf_sum(terms, n)
    return pairwise_sum(terms, first_half(n)) + pairwise_sum(
        terms + first_half(n), n - first_half(n)
    )


def mean_payouts(pots, tuple outcomes not None, tuple divisors not None, double total):
    """For each row of the float64 array `pots`, the sum of pots[outcome] / total / divisor."""
    cdef double terms[MOST_OUTCOMES]
    cdef Py_ssize_t seat, i, seats, kinds, outcome, n = len(outcomes)
    cdef Py_buffer given, out  # typed memoryviews would take longer than the sums
    seats, kinds = pots.shape
    means = empty(seats)
    PyObject_GetBuffer(means, &out, PyBUF_WRITABLE)
    PyBuffer_Release(&out)
    PyObject_GetBuffer(pots, &given, PyBUF_SIMPLE)
    try:
        if not n == len(divisors) <= MOST_OUTCOMES or given.len != 8 * seats * kinds:
            raise ValueError("the arrays do not fit each other")
        for seat in range(seats):
            for i in range(n):
                outcome = outcomes[i]
                if not 0 <= outcome < kinds:
                    raise ValueError("there is no such outcome")
                terms[i] = (<double *>given.buf)[seat * kinds + outcome] / total
                terms[i] /= <double>divisors[i]
            (<double *>out.buf)[seat] = pairwise_sum(terms, n)
    finally:
        PyBuffer_Release(&given)
    return means
