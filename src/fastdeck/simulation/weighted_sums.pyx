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
    MANTISSA_BITS = 52  # that a float stores, below its leading 1
    UNIT = 1075  # a float is its mantissa times 2 ** (its exponent field - UNIT)

UNIT_BITS = UNIT


# An unsigned number of 192 bits.
cdef struct Sum:
    uint64_t low, middle, high


cdef inline void add(Sum *total, uint64_t size, uint64_t ways) noexcept nogil:
    """Add `size` times `ways`, with carries."""
    cdef uint64_t low = size * ways
    cdef uint64_t middle = fd_high_product(size, ways)
    total.low += low
    middle += total.low < low
    total.middle += middle
    total.high += total.middle < middle


# The sums for one exponent. A square has 128 bits, so each half has a sum of its own.
cdef struct Sums:
    Sum plus, minus, low_squares, high_squares


cdef inline void add_value(Sums *sums, uint64_t size, bint is_minus, uint64_t ways) noexcept nogil:
    """Add a value whose absolute value is `size`, and its square, `ways` times."""
    add(&sums.minus if is_minus else &sums.plus, size, ways)
    add(&sums.low_squares, size * size, ways)
    if size >> 32:
        add(&sums.high_squares, fd_high_product(size, size), ways)


cdef object as_int(Sum total):
    """Return a sum as one of Python's integers."""
    return (<object>total.high << 64 | total.middle) << 64 | total.low


def weighted_sums(const number[:] values not None, const uint64_t[:] ways not None):
    """Return the sum of the values times their ways, and that of their squares times their ways.

    The first is in units of 2 ** -UNIT_BITS, and the second in the square of that unit. The values
    must be finite.
    """
    cdef Py_ssize_t row
    cdef uint64_t bits, mantissa
    cdef int exponent
    cdef int lowest = EXPONENTS if number is double else UNIT
    cdef int highest = 0 if number is double else UNIT
    cdef number value
    if ways.shape[0] != values.shape[0]:
        raise ValueError("the arrays do not fit each other")
    cdef Sums *sums = <Sums *>calloc(EXPONENTS if number is double else 1, sizeof(Sums))
    if sums == NULL:
        raise MemoryError
    with nogil:
        for row in range(values.shape[0]):
            value = values[row]
            if number is not double:
                add_value(sums, -<uint64_t>value if value < 0 else value, value < 0, ways[row])
            elif value:
                memcpy(&bits, &value, sizeof(double))
                exponent = (bits >> MANTISSA_BITS) & (EXPONENTS - 1)
                mantissa = bits & ((1ULL << MANTISSA_BITS) - 1)
                mantissa |= <uint64_t>(exponent > 0) << MANTISSA_BITS  # a subnormal has no such 1
                lowest = min(lowest, exponent)
                highest = max(highest, exponent)
                add_value(&sums[exponent], mantissa, value < 0, ways[row])
    try:
        total = 0
        squares = 0
        for exponent in range(lowest, highest + 1):
            part = &sums[exponent if number is double else 0]
            shift = max(exponent, 1)
            total += (as_int(part.plus) - as_int(part.minus)) << shift
            part_squares = as_int(part.low_squares) + (as_int(part.high_squares) << 64)
            squares += part_squares << (2 * shift)
        return total, squares
    finally:
        free(sums)
