"""Reads and checks the rows of `deal_hidden`, and has each one dealt."""

cimport cython
from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from fastdeck._core.kernels cimport active
from fastdeck._core.key cimport Key
from fastdeck._core.simd cimport FD_PACK, FD_UNKNOWN, HIDDEN, MOST_CARDS, fd_kernel
from fastdeck.hidden.tables cimport MOST_SEATS, arrange
from fastdeck.hidden.worlds cimport WORLDS_A_STREAM, Workspace, deal_worlds


cdef enum:
    SUITED = FD_PACK + 2  # codes that voids can judge: the pack, and jokers, which have no suit
    MOST_TABLE = 1 << 26  # limbs

cdef enum:
    SOUND
    BAD_SIZE
    TOO_MANY_PLACES
    NO_SUIT
    NO_KIND
    TOO_LARGE
    NO_WORLD

FAULTS = ("", "size", "places", "suit", "kind", "large", "no world")
STREAM_WORLDS, SEAT_LIMIT, TABLE_BYTES = WORLDS_A_STREAM, MOST_SEATS, 8 * MOST_TABLE


cdef Workspace *new_workspace() except NULL:
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    if work == NULL:
        raise MemoryError
    work.table, work.room, work.unchecked = NULL, 0, 0
    return work


cdef inline const char *row_of(const Py_buffer *view, int axes, Py_ssize_t row) noexcept nogil:
    """An array with no more than a row's own `axes` serves every row."""
    return <const char *>view.buf + (row * view.strides[0] if view.ndim > axes else 0)


cdef inline uint64_t seats_with(const Py_buffer *view, Py_ssize_t row, int column) noexcept nogil:
    cdef const char *flags = row_of(view, 2, row) + column * view.strides[view.ndim - 1]
    cdef uint64_t seats = 0
    cdef int seat
    for seat in range(view.shape[view.ndim - 2]):
        seats |= <uint64_t>(flags[seat * view.strides[view.ndim - 2]] != 0) << seat
    return seats


@cython.final
@cython.internal
cdef class Arrays:
    """Rows `first` to `stop` of the arrays of `HiddenRows`. They keep their numbers."""

    cdef Py_buffer unseen, sizes, voids, allowed  # typed memoryviews would take longer than a deal
    cdef Py_ssize_t first

    def __cinit__(self, HiddenRows rows not None, Py_ssize_t first, Py_ssize_t stop):
        cdef Py_buffer *views[4]
        views[:] = [&self.unseen, &self.sizes, &self.voids, &self.allowed]
        self.first = first
        for index in range(4):
            array = rows.arrays[index]
            if array is not None:
                array = array[first:stop] if rows.has_rows else array
                PyObject_GetBuffer(array, views[index], PyBUF_STRIDES)

    def __dealloc__(self):
        PyBuffer_Release(&self.unseen)
        PyBuffer_Release(&self.sizes)
        PyBuffer_Release(&self.voids)
        PyBuffer_Release(&self.allowed)

    cdef int read(self, Py_ssize_t row, int width, Workspace *work) noexcept nogil:
        row -= self.first
        cdef const char *unseen = row_of(&self.unseen, 1, row)
        cdef const char *hands = row_of(&self.sizes, 1, row)
        cdef int sizes[MOST_SEATS + 1]
        cdef uint64_t by_suit[4]
        cdef int seats = self.sizes.shape[self.sizes.ndim - 1], size = 0, places = 0
        cdef int seat, suit, card, i
        cdef uint64_t stock = 1ULL << seats, everyone = 2 * stock - 1, holders
        cdef int64_t wanted
        for suit in range(4):
            by_suit[suit] = everyone
            if self.voids.ndim:
                by_suit[suit] ^= seats_with(&self.voids, row, suit)
        for i in range(self.unseen.shape[self.unseen.ndim - 1]):
            card = <uint8_t>unseen[i * self.unseen.strides[self.unseen.ndim - 1]]
            if card == FD_UNKNOWN:
                continue
            if self.voids.ndim and card >= SUITED:
                return NO_SUIT
            holders = by_suit[card % 4] if card < FD_PACK else everyone
            if self.allowed.ndim:
                if card >= self.allowed.shape[self.allowed.ndim - 1]:
                    return NO_KIND
                holders &= stock | seats_with(&self.allowed, row, card)
            work.cards[size], work.holders[size], size = card, holders, size + 1
        work.largest_hand = 0
        for seat in range(seats):
            memcpy(&wanted, hands + seat * self.sizes.strides[self.sizes.ndim - 1], 8)
            if wanted < 0:
                return BAD_SIZE
            if wanted > min(size - places, width):
                return TOO_MANY_PLACES
            sizes[seat], places = wanted, places + wanted
            work.largest_hand = max(work.largest_hand, sizes[seat])
        sizes[seats], work.position.size = size - places, size
        arrange(&work.position, work.cards, work.holders, sizes, seats, width)
        return TOO_LARGE if work.position.entries * work.position.limbs > MOST_TABLE else SOUND


@cython.final
cdef class HiddenRows:
    """Checked arrays, each with one leading axis if `has_rows`: uint8 cards, int64 sizes, and bool
    voids and allowed cards or None. Its methods return an index into FAULTS, and its row."""

    cdef list arrays
    cdef bint has_rows
    cdef readonly int width  # the largest hand
    cdef readonly double total_limbs, most_limbs  # in the tables

    def __cinit__(self, list arrays not None, bint has_rows):
        self.arrays, self.has_rows = arrays, has_rows

    def measure(self, Py_ssize_t first, Py_ssize_t stop):
        """Check these rows, and take them into `width` and the limbs. For one thread."""
        cdef Arrays arrays = Arrays.__new__(Arrays, self, first, stop)
        cdef Workspace *work = new_workspace()
        cdef Py_ssize_t row = first
        cdef int fault = SOUND
        cdef double limbs
        with nogil:
            for row in range(first, stop):
                fault = arrays.read(row, MOST_CARDS, work)
                if fault:
                    break
                self.width = max(self.width, work.largest_hand)
                limbs = work.position.entries * work.position.limbs
                self.total_limbs += limbs
                self.most_limbs = max(self.most_limbs, limbs)
        free(work)
        return fault, row

    def deal(
        self, Key key not None, uint64_t start, out, Py_ssize_t first, Py_ssize_t stop,
        Py_ssize_t part, list stopped not None
    ):
        """Fill parts `first` to `stop` of `out`, whose last axes are worlds, seats and cards.
        Each row is cut into parts of `part` worlds, a multiple of STREAM_WORLDS."""
        cdef const fd_kernel *kernel = active()
        cdef Py_ssize_t n, width, size, parts, index, row = 0
        cdef Workspace *work = NULL
        cdef int fault = SOUND
        cdef Arrays arrays
        cdef Py_buffer view
        PyObject_GetBuffer(out, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        try:
            n, width = view.shape[view.ndim - 3], view.shape[view.ndim - 1]
            size, parts = view.shape[view.ndim - 2] * width, max((n + part - 1) // part, 1)
            arrays = Arrays.__new__(Arrays, self, first // parts, (stop + parts - 1) // parts)
            key.note(HIDDEN, 0, start + first // parts, (stop - 1) // parts + 1 - first // parts)
            work = new_workspace()
            work.halves.kernel = kernel
            with nogil:
                for index in range(first, stop):
                    row = index // parts
                    fault = arrays.read(row, width, work)
                    if not fault and not deal_worlds(
                        work, key.source(HIDDEN, work.position.size), start + row,
                        index % parts * part, min(n, (index % parts + 1) * part), size,
                        <uint8_t *>view.buf + row * n * size, stopped,
                    ):
                        fault = NO_WORLD
                    if fault:
                        break
        finally:
            PyBuffer_Release(&view)
            if work != NULL:
                free(work.table)
            free(work)
        return fault, row
