"""Sums of values times their ways, with no rounding at all, so that no order of adding matters."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from fastdeck._core.simd cimport fd_high_product


ctypedef fused number:
    uint8_t
    int64_t
    uint64_t
    double

cdef enum:
    EXPONENTS = 2048
    UNIT = 1075  # a float is its mantissa times 2 ** (its exponent field - UNIT)

UNIT_BITS = UNIT


cdef struct Sum:
    uint64_t low, middle, high


cdef inline void add(Sum *total, uint64_t size, uint64_t ways) noexcept nogil:
    cdef uint64_t low = size * ways, middle = fd_high_product(size, ways)
    total.low += low
    middle += total.low < low
    total.middle += middle
    total.high += total.middle < middle


cdef object as_int(Sum total):
    return (<object>total.high << 64 | total.middle) << 64 | total.low


cdef object float_sum(const double[:] values, const uint64_t[:] ways):
    cdef Py_ssize_t row
    cdef uint64_t bits, exponent, lowest = EXPONENTS, highest = 0
    cdef double value
    cdef Sum *sums = <Sum *>calloc(2 * EXPONENTS, sizeof(Sum))  # by exponent and sign
    if sums == NULL:
        raise MemoryError
    with nogil:
        for row in range(values.shape[0]):
            value = values[row] if values[row] else 1
            memcpy(&bits, &value, sizeof(double))
            exponent = bits >> 52 & (EXPONENTS - 1)
            lowest, highest = min(lowest, exponent), max(highest, exponent)
            add(
                &sums[2 * exponent + (bits >> 63)],
                bits & ((1ULL << 52) - 1) | <uint64_t>(exponent > 0) << 52,
                ways[row] if values[row] else 0,
            )
    try:
        return sum([
            as_int(sums[2 * exponent]) - as_int(sums[2 * exponent + 1]) << max(<int>exponent, 1)
            for exponent in range(lowest, highest + 1)
        ])
    finally:
        free(sums)


def weighted_sum(const number[:] values not None, const uint64_t[:] ways not None):
    """In units of 2 ** -UNIT_BITS. The values must be finite."""
    cdef Py_ssize_t row, rows = values.shape[0]
    cdef Sum plus = Sum(0, 0, 0), minus = Sum(0, 0, 0)
    if ways.shape[0] != rows:
        raise ValueError("the arrays do not fit each other")
    if number is not double:
        with nogil:
            for row in range(rows):
                add(&plus, values[row], ways[row])
                if number is int64_t:  # read without its sign, a negative one is 2^64 too large
                    add(&minus, values[row] < 0, ways[row])
        return as_int(plus) - (as_int(minus) << 64) << UNIT
    else:
        return float_sum(values, ways)
