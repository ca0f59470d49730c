# An array of up to three axes, as plain C. A typed memoryview takes longer to set up than a call
# on one hand does to run.
from cpython.buffer cimport PyBUF_STRIDED, PyBUF_STRIDED_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t

from fastdeck._core.simd cimport fd_rows


cdef struct Grid:
    char *data
    Py_ssize_t shape[3]
    Py_ssize_t strides[3]  # in bytes


cdef inline Grid any_grid(array, Py_ssize_t itemsize, int axes, int access) except *:
    """Describe an array as a Grid, with its own last axis as the last of the first `axes`."""
    cdef Py_buffer view
    cdef Grid grid
    cdef int axis, own_axis
    PyObject_GetBuffer(array, &view, access)
    grid.data = <char *>view.buf
    for axis in range(3):
        own_axis = axis - axes + view.ndim
        if 0 <= own_axis < view.ndim:
            grid.shape[axis] = view.shape[own_axis]
            grid.strides[axis] = view.strides[own_axis]
        else:
            grid.shape[axis] = 1
            grid.strides[axis] = 0
    cdef bint fits = view.ndim <= axes and view.itemsize == itemsize
    PyBuffer_Release(&view)
    if not fits:
        raise ValueError("the array has the wrong type, or too many axes")
    return grid


cdef inline Grid grid_of(array, Py_ssize_t itemsize) except *:
    """Describe an array to read, which the caller keeps alive.

    Axes that it lacks come first, with a length of 1.
    """
    return any_grid(array, itemsize, 3, PyBUF_STRIDED_RO)


cdef inline Grid results_for(const Grid *cards, array, Py_ssize_t itemsize, int axes) except *:
    """Describe the room for a number for each hand, on two `axes`, or for a row, on three."""
    cdef Grid out = any_grid(array, itemsize, axes, PyBUF_STRIDED)
    if out.shape[0] != cards.shape[0] or out.shape[1] != cards.shape[1]:
        raise ValueError("the arrays do not fit each other")
    return out


cdef inline void *item_at(
    const Grid *grid, Py_ssize_t first, Py_ssize_t second, Py_ssize_t third
) noexcept nogil:
    """Return the address of the item at this index."""
    return grid.data + first * grid.strides[0] + second * grid.strides[1] + third * grid.strides[2]


cdef inline void *result_at(const Grid *out, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    """Return the address of one hand's result."""
    return item_at(out, first, second, 0)


cdef inline fd_rows hands_at(const Grid *cards, Py_ssize_t first, Py_ssize_t seat) noexcept nogil:
    """Return one seat's hands from deal `first` on, where the axes are deals, seats and cards."""
    if not cards.shape[2]:
        return fd_rows(<const uint8_t *>b"", 0, 1)
    cdef Py_ssize_t step = cards.strides[2] if cards.shape[2] > 1 else 1
    return fd_rows(<const uint8_t *>item_at(cards, first, seat, 0), cards.strides[0], step)


cdef inline void *run_of_results(const Grid *cards, array, Py_ssize_t itemsize) except? NULL:
    """Return the room for a number for each row of one or two axes of cards, with no gaps."""
    cdef Grid out = results_for(cards, array, itemsize, 2)
    if out.shape[0] != 1 or (out.shape[1] > 1 and out.strides[1] != itemsize):
        raise ValueError("the results must lie side by side")
    return out.data


cdef inline fd_rows run_of_hands(const Grid *cards) noexcept nogil:
    """Return the rows of one or two axes of cards."""
    cdef Py_ssize_t step = cards.strides[2] if cards.shape[2] > 1 else 1
    return fd_rows(<const uint8_t *>cards.data, cards.strides[1], step)
