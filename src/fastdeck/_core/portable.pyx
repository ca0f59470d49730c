"""The portable kernel's dealing: Fisher-Yates, one deal at a time."""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport (
    FD_BAD_ROW, FD_BLOCK, FD_NO_MEMORY, FD_OK, FD_UNKNOWN, MOST_CARDS, MOST_SLOTS, fd_advance,
    fd_draw, fd_draws_per_word, fd_is_fair, fd_jump, fd_next_word, fd_odds, fd_open, fd_pcg,
    fd_plan, fd_redraw, fd_rows, fd_slot_odds, fd_status,
)


# Cards are shuffled by their index in the deck, which tells copies of one card apart.
cdef struct Workspace:
    fd_pcg streams[MOST_SLOTS]
    fd_odds odds[MOST_SLOTS]
    uint16_t unshuffled[MOST_CARDS]
    uint16_t order[MOST_CARDS]
    uint16_t position[MOST_CARDS]  # the inverse of `order`, right only where `order` agrees
    int16_t first_copy[256]  # -1 where there is none
    int16_t next_copy[MOST_CARDS]


cdef void set_up(Workspace *work, const fd_plan *plan, uint64_t start) noexcept nogil:
    cdef int size = plan.source.size, per_word = fd_draws_per_word(size), slot, index
    cdef uint64_t jump = fd_jump(start % FD_BLOCK)
    for slot in range((plan.depth + per_word - 1) // per_word):
        work.streams[slot] = fd_advance(fd_open(&plan.source, start // FD_BLOCK, slot, 0), jump)
        work.odds[slot] = fd_slot_odds(size, slot)
    memset(work.first_copy, -1, sizeof(work.first_copy))
    for index in reversed(range(size)):
        work.unshuffled[index] = index
        work.position[index] = 0
        work.next_copy[index] = work.first_copy[plan.deck[index]]
        work.first_copy[plan.deck[index]] = index


cdef inline void shuffle(Workspace *work, const fd_plan *plan, uint64_t number) noexcept nogil:
    cdef int size = plan.source.size, depth = plan.depth, per_word = fd_draws_per_word(size)
    cdef int slot = 0, p, partner
    cdef uint32_t word
    memcpy(work.order, work.unshuffled, size * sizeof(uint16_t))
    while slot * per_word < depth:
        word = fd_next_word(&work.streams[slot])
        if not fd_is_fair(word, work.odds[slot]):
            word = fd_redraw(&plan.source, number, slot, work.odds[slot])
        for p in range(slot * per_word, min((slot + 1) * per_word, depth)):
            partner = p + fd_draw(&word, size - p)
            work.order[p], work.order[partner] = work.order[partner], work.order[p]
        slot += 1


cdef bint swap_in_pins(Workspace *work, const fd_plan *plan, const uint8_t *pins) noexcept nogil:
    """Each pin claims the deck's first unclaimed copy of its card. False if there is none."""
    cdef int16_t unclaimed[256]
    cdef int i, p, index, displaced
    memcpy(unclaimed, work.first_copy, sizeof(unclaimed))
    for p in range(plan.depth):
        work.position[work.order[p]] = p
    for i in range(plan.pins):
        if pins[i] == FD_UNKNOWN:
            continue
        index = unclaimed[pins[i]]
        if index < 0:
            return False
        unclaimed[pins[i]] = work.next_copy[index]
        displaced, p = work.order[plan.pinned[i]], work.position[index]
        if work.order[p] == index:
            work.order[p], work.position[displaced] = displaced, p
        work.order[plan.pinned[i]], work.position[index] = index, plan.pinned[i]
    return True


cdef fd_status deal_portably(
    const fd_plan *plan, uint64_t start, int count, fd_rows pins, uint8_t *out
) noexcept nogil:
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    cdef const uint8_t *deck = plan.deck
    cdef const int16_t *places = plan.places
    cdef int row, column, place, width = plan.width
    cdef fd_status status = FD_OK
    if work == NULL:
        return FD_NO_MEMORY
    set_up(work, plan, start)
    for row in range(count):
        shuffle(work, plan, start + row)
        if plan.pins and not swap_in_pins(work, plan, pins.cards + row * pins.stride):
            status = FD_BAD_ROW
            break
        for column in range(width):
            place = places[column]
            out[column] = ~place if place < 0 else deck[work.order[place]]
        out += width
    free(work)
    return status
