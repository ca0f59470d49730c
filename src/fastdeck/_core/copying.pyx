"""Copies of cards by the vector kernels: from rows to columns and back, or of just some rows."""

from libc.stdint cimport uint8_t

from fastdeck._core.grids cimport Grid, grid_of, run_of_hands
from fastdeck._core.kernels cimport active
from fastdeck._core.simd cimport FD_SMALL_DECK, fd_kernel, fd_output, fd_rows, rows_of


def copy_cards(cards, out):
    """Set out[...] = cards, for two axes of cards that do not overlap."""
    cdef const fd_kernel *kernel = active()
    cdef fd_rows rows = rows_of(cards)
    cdef uint8_t[:, :] to = out
    cdef Py_ssize_t count = to.shape[0]
    cdef Py_ssize_t width = to.shape[1]
    cdef bint is_packed = to.strides[0] == 1 or (to.strides[0] == width and to.strides[1] == 1)
    cdef bint suits_a_kernel = is_packed and 0 < width <= FD_SMALL_DECK and 0 < count < 1 << 30
    if kernel.copy == NULL or cards.shape != out.shape or not suits_a_kernel:
        out[...] = cards
        return
    with nogil:
        kernel.copy(rows, width, count, fd_output(&to[0, 0], to.strides[0], to.strides[1]))


def keep_rows(cards, const uint8_t[::1] kept not None, out):
    """Write the rows of `cards` that are `kept` to `out`, which has room for just those.

    Return False, having written nothing, unless both lie in columns and the kernel can do it.
    """
    cdef const fd_kernel *kernel = active()
    cdef Grid given = grid_of(cards, 1)
    cdef Grid to = grid_of(out, 1)
    if kernel.keep == NULL or given.strides[1] != 1 or to.strides[1] != 1:
        return False
    if given.shape[1] != kept.shape[0] or given.shape[2] != to.shape[2] or not kept.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        kernel.keep(
            run_of_hands(&given), given.shape[2], &kept[0], kept.shape[0],
            fd_output(<uint8_t *>to.data, 1, to.strides[2]), to.shape[1]
        )
    return True
