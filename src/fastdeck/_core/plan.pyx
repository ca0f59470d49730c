"""The batch driver, which cuts a run of deals into the spans that a kernel takes."""

import numpy as np

from cpython.buffer cimport PyBUF_STRIDED, PyBuffer_Release, PyObject_GetBuffer
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport UINT64_MAX, int16_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from fastdeck._core.aligned cimport aligned_empty
from fastdeck._core.grids cimport Grid, grid_of, run_of_hands
from fastdeck._core.kernels cimport active, portable
from fastdeck._core.key cimport Key
from fastdeck._core.pins cimport deal_and_pin
from fastdeck._core.simd cimport (
    FD_BLOCK, FD_NO_MEMORY, FD_OK, FD_SMALL_DECK, FD_UNKNOWN, FD_WIDEST, MOST_CARDS, REDEAL,
    SHUFFLE, Deal, fd_kernel, fd_output, fd_plan, fd_pots, fd_rows, fd_rules, fd_source, fd_status,
    no_rows,
)


cdef enum:
    FEW_DEALS = 4  # up to here, setting up the vectors costs more than it saves
    NOTED_NUMBERS = 16  # of a list of deal numbers
    SCRATCH = 1 << 15  # bytes of deals that are made together to pick a few from

PILOT_DEALS = 4096  # that are tried under the all-zero key, to choose a sampler
cdef object empty = np.empty
cdef object uint8 = np.uint8
cdef object CARD = np.dtype(np.uint8)


cdef class Sampler:
    """A chooser of `cards` cards for each deal, such as hands from ranges.

    The plan then swaps them into the shuffle. A sampler holds no seed and never changes. `deal_ns`
    is roughly what a deal costs.
    """

    cdef int span(self) noexcept nogil:
        """Return the most deals in one call of `sample`: whole vectors of them, if that can be."""
        cdef int deals = min(SAMPLED_CARDS // self.cards, <int>MOST_SAMPLED)
        return deals if deals < FD_WIDEST else deals - deals % FD_WIDEST

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        """Write the cards of deals that lie in one block, under a purpose of the sampler's own."""
        return FD_OK


cdef bint is_small_and_distinct(bytes deck) noexcept:
    """Say whether each card has a bit of its own in one 64-bit mask."""
    cdef uint64_t seen = 0
    cdef uint8_t card
    for card in deck:
        if card >= FD_SMALL_DECK or seen >> card & 1:
            return False
        seen |= 1ULL << card
    return True


cdef class Plan:
    """How the shuffles of one deck become rows, under any key.

    Each of `places` is a position in the shuffle, or ~i for the card `known[i]`. `pinned` lists
    the positions whose cards differ from row to row: they come from `sampler` if there is one,
    and otherwise from the caller, which makes the plan a redeal.
    """

    def __cinit__(
        self, bytes deck not None, places, bytes known not None=b"", pinned=(), Sampler sampler=None
    ):
        cdef Py_ssize_t size = len(deck)
        cdef Py_ssize_t width = len(places)
        cdef Py_ssize_t pins = len(pinned)
        cdef Py_ssize_t column = 0
        cdef Py_ssize_t place, lowest
        if size > MOST_CARDS or not 0 < width <= MOST_CARDS or pins > size:
            raise ValueError("a row has too few or too many cards")
        if sampler is not None and not 0 < pins == sampler.cards:
            raise ValueError("each sampled card needs a pinned position")
        self.columns = <int16_t *>malloc((width + pins) * sizeof(int16_t))
        if self.columns == NULL:
            raise MemoryError
        for place in (*places, *pinned)[:width + pins]:
            lowest = -len(known) if column < width else 0
            if not lowest <= place < size:
                raise ValueError("a place lies outside the deck")
            self.columns[column] = place if place >= 0 else ~<int>(<const uint8_t *>known)[~place]
            self.plan.depth = max(self.plan.depth, place + 1)
            column += 1
        self.deck = deck
        self.sampler = sampler
        self.plan.source.purpose = REDEAL if pins and sampler is None else SHUFFLE
        self.plan.source.size = size
        self.plan.deck = <const uint8_t *>deck
        self.plan.width = width
        self.plan.places = self.columns
        self.plan.pins = pins
        self.plan.pinned = self.columns + width
        self.plan.pins_sampled = sampler is not None
        self.plan.pins_copies = pins > 0 and not is_small_and_distinct(deck)

    def __dealloc__(self):
        free(self.columns)

    def deal(self, Key key not None, uint64_t start, out, pins=None):
        """Fill `out`, in rows or in columns, with deals from `start` on.

        Return False if the deck cannot supply some row's pins.
        """
        return deal_into(self, key, start, out, pins)

    def rows(self, Key key not None, uint64_t start, Py_ssize_t count):
        """Return a new array of a few deals."""
        shape = count, self.plan.width
        if count == 1:  # to align it would slow the commonest small call
            out = empty(shape, CARD)
        else:
            out = aligned_empty(shape, uint8, PY_SSIZE_T_MAX)
        deal_into(self, key, start, out, None)
        return out

    def row(self, Key key not None, uint64_t number):
        """Return a new array of one deal, without a first axis."""
        out = empty(self.plan.width, CARD)
        deal_into(self, key, number, out, None)
        return out

    def deal_numbered(
        self, Key key not None, const uint64_t[::1] numbers not None, uint8_t[:, ::1] out not None,
        uint64_t gap
    ):
        """Fill `out` with the deals of any numbers.

        Where they rise by at most `gap`, it makes the deals in between too, which is quicker than
        starting afresh. Nothing else may be able to write to `numbers`.
        """
        cdef const fd_kernel *kernel = active()
        cdef uint8_t scratch[SCRATCH]
        cdef size_t count = numbers.shape[0]
        cdef size_t width = self.plan.width
        cdef size_t stop = 0
        cdef size_t first, row
        cdef fd_output together = fd_output(&scratch[0], width, 1)
        cdef uint64_t start, last
        cdef fd_status status = FD_OK
        if out.shape[0] != numbers.shape[0] or out.shape[1] != self.plan.width:
            raise ValueError("the output does not fit the plan")
        if self.plan.source.purpose == REDEAL:
            raise ValueError("a redeal needs pins")
        for row in range(min(count, <size_t>NOTED_NUMBERS)):
            self.note(key, numbers[row], 1)
        with nogil:
            while stop < count and status == FD_OK:
                first = stop
                stop += 1
                start = numbers[first]
                last = start
                while stop < count and last <= numbers[stop] and numbers[stop] - last <= gap:
                    if numbers[stop] - start >= SCRATCH // width:
                        break
                    last = numbers[stop]
                    stop += 1
                status = self.fill(kernel, key, start, last - start + 1, no_rows(), together)
                for row in range(first, stop):
                    memcpy(&out[row, 0], scratch + (numbers[row] - start) * width, width)
        if status != FD_OK:
            raise MemoryError

    cpdef int note(self, Key key, uint64_t start, uint64_t count) except -1:
        """Note these deals of this plan, as `Key.note` does."""
        return key.note(self.plan.source.purpose, self.plan.source.size, start, count)

    cdef fd_plan keyed(self, Key key) noexcept nogil:
        """Return the plan as a kernel takes it, under this key."""
        cdef fd_plan plan = self.plan
        plan.source = key.source(plan.source.purpose, plan.source.size)
        return plan

    cdef int next_span(
        self, const fd_kernel *kernel, const fd_plan *plan, uint64_t start, uint64_t left,
        uint8_t *sampled, fd_rows *pins
    ) noexcept nogil:
        """Return how many deals the kernel takes next, or 0 without memory.

        If there is a sampler, it writes their cards to `sampled`, and `pins` then points there.
        """
        cdef int count = min(left, FD_BLOCK - start % FD_BLOCK)
        if self.sampler is not None:
            count = min(count, self.sampler.span())
            if self.sampler.sample(kernel, plan.source, start, count, sampled) != FD_OK:
                return 0
            pins[0] = fd_rows(sampled, plan.pins, 1)
        return count

    cdef fd_status fill(
        self, const fd_kernel *kernel, Key key, uint64_t start, size_t count, fd_rows pins,
        fd_output out
    ) noexcept nogil:
        """Write `count` deals from `start` on. Only a redeal reads `pins`."""
        cdef uint8_t sampled[SAMPLED_CARDS]
        cdef fd_plan plan = self.keyed(key)
        cdef Deal deal = portable().deal if count <= FEW_DEALS else kernel.deal
        cdef bint scalar_pins = plan.pins_copies and (
            deal == portable().deal
            or plan.source.size > FD_UNKNOWN
            or max(plan.depth, plan.pins) > FD_SMALL_DECK
        )
        cdef fd_status status = FD_OK
        cdef size_t span
        while count and status == FD_OK:
            span = self.next_span(kernel, &plan, start, count, sampled, &pins)
            if not span:
                return FD_NO_MEMORY
            if scalar_pins:
                status = deal_and_pin(deal, &plan, start, span, pins, out)
            else:
                status = deal(&plan, start, span, pins, out)
            start += span
            count -= span
            out.cards += <ptrdiff_t>span * out.stride
            if count and plan.pins:
                pins.cards += <ptrdiff_t>span * pins.stride
        return status

    cdef fd_status play(
        self, const fd_kernel *kernel, Key key, const fd_rules *rules, uint64_t start, size_t count,
        const fd_pots *pots
    ) noexcept nogil:
        """Deal and score `count` deals from `start` on, and add their outcomes to `pots`."""
        cdef uint8_t sampled[SAMPLED_CARDS]
        cdef fd_plan plan = self.keyed(key)
        cdef fd_rows pins = no_rows()
        cdef fd_status status = FD_OK
        cdef size_t span
        while count and status == FD_OK:
            span = self.next_span(kernel, &plan, start, count, sampled, &pins)
            if not span:
                return FD_NO_MEMORY
            status = kernel.play(&plan, rules, start, span, pins, pots)
            start += span
            count -= span
        return status


cdef fd_rows given_pins(Plan plan, pins, Py_ssize_t count) except *:
    """Return the caller's pins, which must have a row for each of `count` deals."""
    cdef Grid cards = grid_of(pins, 1)
    if cards.shape[0] != 1 or cards.shape[1] != count or cards.shape[2] != plan.plan.pins:
        raise ValueError("the pins do not fit the plan")
    return run_of_hands(&cards)


cdef inline fd_output output_in(const Py_buffer *view, Py_ssize_t width, size_t count) except *:
    """Return where `count` deals go in a buffer. Refuse one that is not in rows or in columns."""
    if not (0 < view.ndim <= 2 and view.itemsize == 1 and view.shape[view.ndim - 1] == width):
        raise ValueError("the output does not fit the plan")
    cdef Py_ssize_t step = view.strides[view.ndim - 1]
    if step == 1 and (count <= 1 or view.strides[0] == width):
        return fd_output(<uint8_t *>view.buf, width, 1)
    if count > 1 and view.strides[0] != 1:
        raise ValueError("the output does not fit the plan")
    return fd_output(<uint8_t *>view.buf, 1, step)


cdef bint deal_into(Plan plan, Key key, uint64_t start, out, pins) except -1:
    """Do the work of `Plan.deal`."""
    cdef const fd_kernel *kernel = active()
    cdef fd_rows rows = no_rows()
    cdef fd_output to
    cdef fd_status status
    cdef size_t count
    cdef Py_buffer view  # a typed memoryview would take longer than a deal
    PyObject_GetBuffer(out, &view, PyBUF_STRIDED)
    try:
        count = view.len // plan.plan.width
        to = output_in(&view, plan.plan.width, count)
        if count and count - 1 > UINT64_MAX - start:
            raise ValueError("the output does not fit the plan")
        if plan.plan.source.purpose == REDEAL:
            rows = given_pins(plan, pins, count)
        plan.note(key, start, count)
        if count <= FEW_DEALS:
            status = plan.fill(kernel, key, start, count, rows, to)
        else:
            with nogil:
                status = plan.fill(kernel, key, start, count, rows, to)
    finally:
        PyBuffer_Release(&view)
    if status == FD_NO_MEMORY:
        raise MemoryError
    return status == FD_OK
