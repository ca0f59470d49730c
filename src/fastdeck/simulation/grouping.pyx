"""A counting sort of a batch's rows by group, so that the rows of each group lie together."""

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint8_t


ctypedef fused place:
    uint8_t
    int16_t
    int64_t


def count_places(const place[::1] places not None, int64_t least, Py_ssize_t span):
    """Return how many rows have each of the `span` places from `least` up. Those must take in
    every row's."""
    counts = np.zeros(span, np.int64)
    cdef int64_t[::1] count = counts
    cdef Py_ssize_t row
    with nogil:
        for row in range(places.shape[0]):
            count[<size_t>places[row] - <size_t>least] += 1
    return counts


def sort_by_place(
    const double[:] values not None, const place[::1] places not None, int64_t least,
    const int64_t[::1] firsts not None, double[::1] out not None
):
    """Write the values of each place in their order, from its entry of `firsts`. Those must come
    from `count_places`."""
    cdef int64_t[::1] next_row = np.array(firsts)
    cdef Py_ssize_t row
    cdef int64_t *cursor
    if not values.shape[0] == places.shape[0] == out.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for row in range(places.shape[0]):
            cursor = &next_row[<size_t>places[row] - <size_t>least]
            out[cursor[0]] = values[row]
            cursor[0] += 1
