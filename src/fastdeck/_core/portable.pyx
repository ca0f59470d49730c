"""The portable kernel's dealing: Fisher-Yates, one deal at a time."""

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from fastdeck._core.simd cimport (
    FD_BLOCK, FD_NO_MEMORY, FD_OK, MOST_CARDS, MOST_SLOTS, fd_advance, fd_draw, fd_draws_per_word,
    fd_is_fair, fd_jump, fd_next_word, fd_odds, fd_open, fd_pcg, fd_plan, fd_redraw, fd_rows,
    fd_slot_odds, fd_status,
)


cdef struct Workspace:
    fd_pcg streams[MOST_SLOTS]
    fd_odds odds[MOST_SLOTS]
    uint8_t cards[MOST_CARDS]


cdef void open_slots(Workspace *work, const fd_plan *plan, uint64_t start) noexcept nogil:
    cdef int size = plan.source.size, per_word = fd_draws_per_word(size), slot
    cdef uint64_t jump = fd_jump(start % FD_BLOCK)
    for slot in range((plan.depth + per_word - 1) // per_word):
        work.streams[slot] = fd_advance(fd_open(&plan.source, start // FD_BLOCK, slot, 0), jump)
        work.odds[slot] = fd_slot_odds(size, slot)


cdef inline void shuffle(Workspace *work, const fd_plan *plan, uint64_t number) noexcept nogil:
    cdef int size = plan.source.size, depth = plan.depth, per_word = fd_draws_per_word(size)
    cdef int slot = 0, p, partner
    cdef uint32_t word
    memcpy(work.cards, plan.deck, size)
    while slot * per_word < depth:
        word = fd_next_word(&work.streams[slot])
        if not fd_is_fair(word, work.odds[slot]):
            word = fd_redraw(&plan.source, number, slot, work.odds[slot])
        for p in range(slot * per_word, min((slot + 1) * per_word, depth)):
            partner = p + fd_draw(&word, size - p)
            work.cards[p], work.cards[partner] = work.cards[partner], work.cards[p]
        slot += 1


cdef fd_status deal_portably(
    const fd_plan *plan, uint64_t start, int count, fd_rows pins, uint8_t *out
) noexcept nogil:
    """Like a vector kernel's `deal`, but only for plans without pins; see pins.pyx."""
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    cdef const int16_t *places = plan.places
    cdef int row, column, place, width = plan.width
    if work == NULL:
        return FD_NO_MEMORY
    open_slots(work, plan, start)
    for row in range(count):
        shuffle(work, plan, start + row)
        for column in range(width):
            place = places[column]
            out[column] = ~place if place < 0 else work.cards[place]
        out += width
    free(work)
    return FD_OK
