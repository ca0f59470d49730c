"""Copies cards from rows to columns and back with the vector kernels."""

from libc.stdint cimport uint8_t

from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport FD_SMALL_DECK, fd_kernel, fd_output, fd_rows, rows_of


def copy_cards(cards, out):
    """out[...] = cards, for two axes of cards that do not overlap."""
    cdef const fd_kernel *kernel = active()
    cdef fd_rows rows = rows_of(cards)
    cdef uint8_t[:, :] to = out
    cdef Py_ssize_t count = to.shape[0], width = to.shape[1]
    cdef bint is_packed = to.strides[0] == 1 or (to.strides[0] == width and to.strides[1] == 1)
    if kernel.copy == NULL or cards.shape != out.shape or not (
        is_packed and 0 < width <= FD_SMALL_DECK and 0 < count < 1 << 30
    ):
        out[...] = cards
        return
    with nogil:
        kernel.copy(rows, width, count, fd_output(&to[0, 0], to.strides[0], to.strides[1]))
