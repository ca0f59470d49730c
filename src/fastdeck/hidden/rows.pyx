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

FAULTS = ("", "size", "places", "suit", "kind", "large", "no world")  # in the order above
STREAM_WORLDS = WORLDS_A_STREAM
SEAT_LIMIT = MOST_SEATS
TABLE_BYTES = 8 * MOST_TABLE


cdef Workspace *new_workspace() except NULL:
    """Allocate a workspace that has no table yet. The caller frees it."""
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    if work == NULL:
        raise MemoryError
    work.table = NULL
    work.room = 0
    work.unchecked = 0
    return work


cdef inline const char *row_of(const Py_buffer *view, int axes, Py_ssize_t row) noexcept nogil:
    """Return the start of a row. An array with no more than a row's own `axes` serves them all."""
    return <const char *>view.buf + (row * view.strides[0] if view.ndim > axes else 0)


cdef inline Py_ssize_t columns_of(const Py_buffer *view) noexcept nogil:
    """Return the length of an array's last axis."""
    return view.shape[view.ndim - 1]


cdef inline Py_ssize_t column_step(const Py_buffer *view) noexcept nogil:
    """Return the stride of an array's last axis, in bytes."""
    return view.strides[view.ndim - 1]


cdef inline uint64_t seats_with(const Py_buffer *view, Py_ssize_t row, int column) noexcept nogil:
    """Return the set of seats whose flag is true in one column of `voids` or `allowed`."""
    cdef const char *flags = row_of(view, 2, row) + column * column_step(view)
    cdef uint64_t seats = 0
    cdef int seat
    for seat in range(view.shape[view.ndim - 2]):
        seats |= <uint64_t>(flags[seat * view.strides[view.ndim - 2]] != 0) << seat
    return seats


@cython.final
@cython.internal
cdef class Arrays:
    """Rows `first` to `stop` of the arrays of `HiddenRows`. They keep their numbers."""

    # Typed memoryviews would take longer than a deal. An array that was not given has no axes.
    cdef Py_buffer unseen, sizes, voids, allowed
    cdef Py_ssize_t first, stop
    cdef bint has_rows

    def __cinit__(self, HiddenRows rows not None, Py_ssize_t first, Py_ssize_t stop):
        self.first = first
        self.stop = stop
        self.has_rows = rows.has_rows
        self.open(rows.unseen, &self.unseen)
        self.open(rows.sizes, &self.sizes)
        self.open(rows.voids, &self.voids)
        self.open(rows.allowed, &self.allowed)

    def __dealloc__(self):
        PyBuffer_Release(&self.unseen)
        PyBuffer_Release(&self.sizes)
        PyBuffer_Release(&self.voids)
        PyBuffer_Release(&self.allowed)

    cdef inline int open(self, array, Py_buffer *view) except -1:
        """Point `view` at these rows of `array`, unless that is None."""
        if array is None:
            return 0
        if self.has_rows:
            array = array[self.first:self.stop]
        return PyObject_GetBuffer(array, view, PyBUF_STRIDES)

    cdef inline int read_cards(self, Py_ssize_t row, Workspace *work) noexcept nogil:
        """Put a row's cards in `work`, with the seats that may hold each. Return any fault."""
        cdef const char *unseen = row_of(&self.unseen, 1, row)
        cdef uint64_t stock = 1ULL << columns_of(&self.sizes)
        cdef uint64_t everyone = 2 * stock - 1
        cdef uint64_t by_suit[4]
        cdef uint64_t holders
        cdef int size = 0
        cdef int suit, card, column
        for suit in range(4):
            by_suit[suit] = everyone
            if self.voids.ndim:
                by_suit[suit] ^= seats_with(&self.voids, row, suit)
        for column in range(columns_of(&self.unseen)):
            card = <uint8_t>unseen[column * column_step(&self.unseen)]
            if card == FD_UNKNOWN:
                continue
            if self.voids.ndim and card >= SUITED:
                return NO_SUIT
            holders = by_suit[card % 4] if card < FD_PACK else everyone
            if self.allowed.ndim:
                if card >= columns_of(&self.allowed):
                    return NO_KIND
                holders &= stock | seats_with(&self.allowed, row, card)
            work.cards[size] = card
            work.holders[size] = holders
            size += 1
        work.position.size = size
        return SOUND

    cdef int read(self, Py_ssize_t row, int width, Workspace *work) noexcept nogil:
        """Arrange a row's position in `work`, for hands of up to `width`. Return any fault."""
        row -= self.first
        cdef int fault = self.read_cards(row, work)
        if fault:
            return fault

        cdef const char *hand_sizes = row_of(&self.sizes, 1, row)
        cdef int seats = columns_of(&self.sizes)
        cdef int left = work.position.size
        cdef int sizes[MOST_SEATS + 1]
        cdef int64_t wanted
        cdef int seat
        work.largest_hand = 0
        for seat in range(seats):
            memcpy(&wanted, hand_sizes + seat * column_step(&self.sizes), sizeof(wanted))
            if wanted < 0:
                return BAD_SIZE
            if wanted > min(left, width):
                return TOO_MANY_PLACES
            sizes[seat] = wanted
            left -= wanted
            work.largest_hand = max(work.largest_hand, sizes[seat])
        sizes[seats] = left  # the stock
        arrange(&work.position, work.cards, work.holders, sizes, seats, width)
        return TOO_LARGE if work.position.entries * work.position.limbs > MOST_TABLE else SOUND


@cython.final
cdef class HiddenRows:
    """The checked arrays of `deal_hidden`, each with one leading axis if `has_rows`.

    `unseen` is of uint8, `sizes` is of int64, and `voids` and `allowed` are of bool or are None.
    The methods return an index into FAULTS, and the row that has that fault.
    """

    cdef object unseen, sizes, voids, allowed
    cdef bint has_rows
    cdef readonly int width  # the largest hand
    cdef readonly double total_limbs, most_limbs  # in the tables

    def __cinit__(self, unseen not None, sizes not None, voids, allowed, bint has_rows):
        self.unseen = unseen
        self.sizes = sizes
        self.voids = voids
        self.allowed = allowed
        self.has_rows = has_rows

    def measure(self, Py_ssize_t first, Py_ssize_t stop):
        """Check these rows, and take them into `width` and the limbs. One thread must do it all."""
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
        Py_ssize_t part_size, list stopped not None
    ):
        """Fill parts `first` to `stop` of `out`, whose last axes are worlds, seats and cards.

        Each row is cut into parts of `part_size` worlds, a multiple of STREAM_WORLDS.
        """
        cdef const fd_kernel *kernel = active()
        cdef Py_ssize_t worlds, width, world_bytes, row_parts, first_row, part, first_world
        cdef Py_ssize_t row = 0
        cdef Workspace *work = NULL
        cdef int fault = SOUND
        cdef bint has_worlds
        cdef Arrays arrays
        cdef Py_buffer view
        PyObject_GetBuffer(out, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        try:
            worlds = view.shape[view.ndim - 3]
            width = columns_of(&view)
            world_bytes = view.shape[view.ndim - 2] * width
            row_parts = max((worlds + part_size - 1) // part_size, 1)
            first_row = first // row_parts
            arrays = Arrays.__new__(Arrays, self, first_row, (stop + row_parts - 1) // row_parts)
            key.note(HIDDEN, 0, start + first_row, (stop - 1) // row_parts + 1 - first_row)
            work = new_workspace()
            work.halves.kernel = kernel
            with nogil:
                for part in range(first, stop):
                    row = part // row_parts
                    fault = arrays.read(row, width, work)
                    if fault:
                        break
                    first_world = part % row_parts * part_size
                    has_worlds = deal_worlds(
                        work, key.source(HIDDEN, work.position.size), start + row,
                        first_world, min(worlds, first_world + part_size), world_bytes,
                        <uint8_t *>view.buf + row * worlds * world_bytes, stopped,
                    )
                    if not has_worlds:
                        fault = NO_WORLD
                        break
        finally:
            PyBuffer_Release(&view)
            if work != NULL:
                free(work.table)
            free(work)
        return fault, row
