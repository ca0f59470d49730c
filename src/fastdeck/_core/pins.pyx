"""Pins for any deck.

A kernel shuffles the cards' indexes, which tell copies of a card apart, and then each row's pins
are put in place here.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free, malloc

from fastdeck._core.simd cimport (
    FD_BAD_ROW, FD_NO_MEMORY, FD_OK, FD_UNKNOWN, MOST_CARDS, Deal, fd_output, fd_plan, fd_rows,
    fd_status,
)


# Indexes past the deck let an unknown card take the same steps as a known one, with no branch
# for the processor to guess.
cdef enum:
    PLACED = MOST_CARDS  # plus a card: that card, as a pin in its place
    UNKNOWN_COPY = PLACED + 255
    NO_COPY = PLACED + 256

cdef enum:
    ROWS_TOGETHER = 64  # fills the widest vector
    BATCH_BYTES = ROWS_TOGETHER * MOST_CARDS


cdef struct Workspace:
    uint8_t card_of[NO_COPY]
    uint16_t first_copy[256]
    uint16_t next_copy[NO_COPY]
    uint16_t unclaimed[256]
    uint16_t stand_in[NO_COPY]  # what a pinned card was swapped with; any other is its own
    uint16_t claimed[MOST_CARDS]
    uint16_t order[MOST_CARDS]
    # Kernels deal bytes, so an index goes through the same shuffle in two parts.
    int16_t positions[MOST_CARDS]
    uint8_t index_bytes[2][MOST_CARDS]
    uint8_t shuffled[2][BATCH_BYTES]


cdef void set_up(Workspace *work, const fd_plan *plan) noexcept nogil:
    """Index the deck, with a chain through the copies of each card."""
    cdef int card, index
    for card in range(256):
        work.first_copy[card] = NO_COPY
        work.card_of[PLACED + card] = card
        work.stand_in[PLACED + card] = PLACED + card
    for index in reversed(range(plan.source.size)):
        card = plan.deck[index]
        work.card_of[index] = card
        work.next_copy[index] = work.first_copy[card]
        work.first_copy[card] = index
        work.stand_in[index] = index
        work.positions[index] = index
        work.index_bytes[0][index] = index & 255
        work.index_bytes[1][index] = index >> 8
    work.first_copy[FD_UNKNOWN] = UNKNOWN_COPY
    work.next_copy[UNKNOWN_COPY] = UNKNOWN_COPY
    for card in range(256):
        work.unclaimed[card] = work.first_copy[card]


cdef inline bint pin_row(
    Workspace *work, const fd_plan *plan, fd_rows pins, fd_output out
) noexcept nogil:
    """Write the row of `work.order`, with its pins in place.

    Each pin claims the deck's first unclaimed copy of its card. Return False if there is none.
    """
    cdef const int16_t *places = plan.places
    cdef const int16_t *pinned = plan.pinned
    cdef int count = plan.pins
    cdef int width = plan.width
    cdef int pin, column, card, index, displaced, placed, place
    for pin in range(count):
        card = pins.cards[pin * pins.step]
        displaced = work.order[pinned[pin]]
        index = work.unclaimed[card]
        work.claimed[pin] = index
        if index == NO_COPY:
            return False
        work.unclaimed[card] = work.next_copy[index]
        work.stand_in[index] = displaced
        # An unknown card leaves the displaced one where it is. A mask does that without a branch.
        placed = (PLACED + card) & -(card != FD_UNKNOWN)
        work.order[pinned[pin]] = max(displaced, placed)
    # Following stand-ins gives what swapping the pins in, one by one, would leave.
    for column in range(width):
        place = places[column]
        if place < 0:
            out.cards[column * out.step] = ~place
            continue
        index = work.stand_in[work.stand_in[work.order[place]]]  # two steps are mostly enough
        while work.stand_in[index] != index:
            index = work.stand_in[index]
        out.cards[column * out.step] = work.card_of[index]
    for pin in range(count):  # the next row needs every copy back
        index = work.claimed[pin]
        card = work.card_of[index]
        work.stand_in[index] = index
        work.unclaimed[card] = work.first_copy[card]
    return True


cdef fd_status deal_batch(
    Workspace *work, Deal deal, const fd_plan *plan, uint64_t start, int count, fd_rows pins,
    fd_output out
) noexcept nogil:
    """Deal and pin as many rows as the workspace has room for."""
    cdef int depth = plan.depth
    cdef int parts = 2 if plan.source.size > 256 else 1
    cdef int part, row, position
    cdef fd_plan indexes = plan[0]
    indexes.width = depth
    indexes.places = work.positions
    indexes.pins = 0
    indexes.pins_copies = False
    for part in range(parts):
        indexes.deck = work.index_bytes[part]
        if deal(&indexes, start, count, pins, fd_output(&work.shuffled[part][0], depth, 1)):
            return FD_NO_MEMORY
    for row in range(count):
        for position in range(depth):
            work.order[position] = work.shuffled[0][row * depth + position]
        if parts == 2:
            for position in range(depth):
                work.order[position] |= work.shuffled[1][row * depth + position] << 8
        if not pin_row(work, plan, pins, out):
            return FD_BAD_ROW
        pins.cards += pins.stride
        out.cards += out.stride
    return FD_OK


cdef fd_status deal_and_pin(
    Deal deal, const fd_plan *plan, uint64_t start, int count, fd_rows pins, fd_output out
) noexcept nogil:
    """Deal as a kernel's `deal` does, for a deck whose pins it does not take."""
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    cdef int batch = ROWS_TOGETHER * (MOST_CARDS // plan.depth)
    cdef int done = 0
    cdef fd_status status = FD_OK
    if work == NULL:
        return FD_NO_MEMORY
    set_up(work, plan)
    while done < count and status == FD_OK:
        status = deal_batch(
            work, deal, plan, start + done, min(batch, count - done),
            fd_rows(pins.cards + done * pins.stride, pins.stride, pins.step),
            fd_output(out.cards + done * out.stride, out.stride, out.step),
        )
        done += batch
    free(work)
    return status
