"""The batch driver: cuts a run of deals into the spans that a kernel takes."""

from libc.stdint cimport UINT64_MAX, int16_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc

from fastdeck._core.kernels cimport active
from fastdeck._core.picker cimport MOST_PICKS, Picker
from fastdeck._core.pins cimport deal_and_pin
from fastdeck._core.portable cimport deal_portably
from fastdeck._core.simd cimport (
    FD_BLOCK, FD_NO_MEMORY, FD_OK, FD_PACK, FD_SMALL_DECK, MOST_CARDS, REDEAL, SHUFFLE, Deal,
    SeatPots, fd_kernel, fd_rows, fd_rules, fd_status, rows_of, source_of,
)


cdef class Plan:
    """How the shuffles of one deck under one key become rows.

    Each of `places` is a position in the shuffle, or ~card for a known card. `pinned` lists the
    positions whose cards differ from row to row: they come from `picker` if there is one, and
    otherwise from the caller, which makes the plan a redeal.
    """

    def __cinit__(self, tuple key, bytes deck not None, places, pinned=(), Picker picker=None):
        cdef int width = len(places), pins = len(pinned), i = 0, place
        purpose = REDEAL if pins and picker is None else SHUFFLE
        self.plan.source = source_of(key, purpose, len(deck))
        if not 0 < width <= MOST_CARDS or pins > len(deck):
            raise ValueError("a row has too few or too many cards")
        if picker is not None and pins != 2 * picker.seats:
            raise ValueError("each ranged seat needs two pinned positions")
        self.columns = <int16_t *>malloc((width + pins) * sizeof(int16_t))
        if self.columns == NULL:
            raise MemoryError
        for place in (*places, *pinned)[:width + pins]:
            if not (-256 if i < width else 0) <= place < len(deck):
                raise ValueError("a place lies outside the deck")
            self.columns[i] = place
            self.plan.depth = max(self.plan.depth, place + 1)
            i += 1
        self.deck, self.picker = deck, picker
        self.plan.deck = <const uint8_t *>deck
        self.plan.width, self.plan.places = width, self.columns
        self.plan.pins, self.plan.pinned = pins, self.columns + width
        self.scalar_pins = pins and (max(deck) >= FD_SMALL_DECK or len(set(deck)) < len(deck))

    def __dealloc__(self):
        free(self.columns)

    def deal(self, uint64_t start, uint8_t[:, ::1] out not None, const uint8_t[:, :] pins=None):
        """Fill `out` from deal `start` on. False if the deck cannot supply some row's pins."""
        cdef const fd_kernel *kernel = active()
        cdef size_t count = out.shape[0]
        cdef fd_rows rows = fd_rows(NULL, 0)
        cdef fd_status status
        if count == 0:
            return True
        if out.shape[1] != self.plan.width or count - 1 > UINT64_MAX - start:
            raise ValueError("the output does not fit the plan")
        if self.plan.pins and self.picker is None:
            if pins is None or pins.shape[0] != out.shape[0] or pins.shape[1] != self.plan.pins:
                raise ValueError("the pins do not fit the plan")
            rows = rows_of(pins)
        with nogil:
            status = self.fill(kernel, start, count, rows, &out[0, 0])
        if status == FD_NO_MEMORY:
            raise MemoryError
        return status == FD_OK

    cdef bint deals_in_vectors(self, const fd_kernel *kernel) noexcept nogil:
        return kernel.deal != NULL and not self.scalar_pins

    cdef int next_span(
        self, const fd_kernel *kernel, uint64_t start, uint64_t left, uint8_t *picked, fd_rows *pins
    ) noexcept nogil:
        """How many deals the kernel takes next. Picks their ranged hands, if there are any."""
        cdef int count = min(left, FD_BLOCK - start % FD_BLOCK)
        if self.picker is not None:
            count = min(count, MOST_PICKS)
            self.picker.pick(kernel, &self.plan.source, start, count, picked, 0)
            pins[0] = fd_rows(picked, self.plan.pins)
        return count

    cdef fd_status fill(
        self, const fd_kernel *kernel, uint64_t start, size_t count, fd_rows pins, uint8_t *out
    ) noexcept nogil:
        cdef uint8_t picked[MOST_PICKS * FD_PACK]
        cdef Deal deal = kernel.deal if kernel.deal != NULL else deal_portably
        cdef fd_status status = FD_OK
        cdef size_t span
        while count and status == FD_OK:
            span = self.next_span(kernel, start, count, picked, &pins)
            if self.plan.pins and not self.deals_in_vectors(kernel):
                status = deal_and_pin(deal, &self.plan, start, span, pins, out)
            else:
                status = deal(&self.plan, start, span, pins, out)
            start, count, out = start + span, count - span, out + span * self.plan.width
            if count and self.plan.pins:
                pins.cards += span * pins.stride
        return status

    cdef fd_status play(
        self, const fd_kernel *kernel, const fd_rules *rules, uint64_t start, size_t count,
        SeatPots *pots
    ) noexcept nogil:
        """Only for a kernel that deals this plan in vectors."""
        cdef uint8_t picked[MOST_PICKS * FD_PACK]
        cdef fd_rows pins = fd_rows(NULL, 0)
        cdef fd_status status = FD_OK
        cdef size_t span
        while count and status == FD_OK:
            span = self.next_span(kernel, start, count, picked, &pins)
            status = kernel.play(&self.plan, rules, start, span, pins, pots)
            start, count = start + span, count - span
        return status
