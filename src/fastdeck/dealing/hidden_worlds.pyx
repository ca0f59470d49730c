"""Deals the worlds of many positions. docs/stream.md defines it."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

from fastdeck._core.kernels cimport active
from fastdeck._core.key cimport Key
from fastdeck._core.simd cimport (
    FD_BLOCK, FD_PACK, FD_UNKNOWN, FD_WIDEST, HIDDEN, MOST_CARDS, fd_advance, fd_jump, fd_kernel,
    fd_open, fd_pcg, fd_source,
)
from fastdeck.dealing.hidden_tables cimport (
    MOST_GROUPS, MOST_LIMBS, MOST_SEATS, Chooser, Groups, Position, arrange, check_stop,
    count_worlds,
)


cdef enum:
    WORLDS_A_STREAM = 4096
    MOST_WORDS = 512  # made at a time
    SUITED = FD_PACK + 2  # codes that voids can judge: the pack, and jokers, which have no suit
    MOST_TABLE = 1 << 26  # limbs
    WORK_BETWEEN_CHECKS = 1 << 22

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


# A stream as 16-bit halves of words, made in bulk by the kernel.
cdef struct Halves:
    const fd_kernel *kernel
    fd_pcg stream
    uint64_t jump
    int words
    uint16_t made[2 * MOST_WORDS]


cdef struct Workspace:
    Position position
    Halves halves
    uint64_t holders[MOST_CARDS]
    uint8_t cards[MOST_CARDS]
    uint32_t members[MOST_CARDS]
    uint64_t point[MOST_LIMBS]
    uint64_t *table
    size_t room  # in the table
    int unchecked  # work since the last look for Ctrl-C
    uint8_t world[MOST_SEATS * MOST_CARDS + 1]


cdef const uint16_t *refill(Halves *halves) noexcept nogil:
    """They are stored so as to end where `made` does."""
    cdef uint32_t words[MOST_WORDS]
    cdef uint16_t *first = halves.made + 2 * (MOST_WORDS - halves.words)
    cdef Py_ssize_t i
    halves.kernel.words(halves.stream, halves.words, words)
    halves.stream = fd_advance(halves.stream, halves.jump)
    for i in range(halves.words):
        first[2 * i], first[2 * i + 1] = words[i] & 0xFFFF, words[i] >> 16
    return first


cdef inline uint32_t next_half(Halves *halves, const uint16_t **at) noexcept nogil:
    if at[0] == halves.made + 2 * MOST_WORDS:
        at[0] = refill(halves)
    at[0] += 1
    return (at[0] - 1)[0]


cdef inline uint32_t take(
    Halves *halves, const uint16_t **at, uint32_t *members, uint32_t count
) noexcept nogil:
    """A random one of `count` members, whose place the last one takes."""
    cdef uint32_t product = next_half(halves, at) * count, member
    while product & 0xFFFF < count and product & 0xFFFF < 0x10000 % count:
        product = next_half(halves, at) * count
    member = members[product >> 16]
    members[product >> 16] = members[count - 1]
    return member


cdef inline bint is_less(const uint64_t *a, const uint64_t *b, int limbs) noexcept nogil:
    cdef int i
    for i in reversed(range(1, limbs)):
        if a[i] != b[i]:
            return a[i] < b[i]
    return a[0] < b[0]


cdef inline void subtract(uint64_t *number, const uint64_t *less, int limbs) noexcept nogil:
    cdef uint64_t borrow = 0, limb
    cdef int i
    for i in range(limbs):
        limb = number[i]
        number[i] = limb - less[i] - borrow
        borrow = (limb < less[i]) | (limb - less[i] < borrow)


cdef inline void draw_point(
    Halves *halves, const uint16_t **at, const uint64_t *bound, int bits, int limbs, uint64_t *point
) noexcept nogil:
    cdef uint64_t limb, half
    cdef int i, bit
    while True:
        for i in range(limbs):
            limb, bit = 0, 0
            while bit < min(64, bits - 64 * i):
                half = next_half(halves, at)
                limb, bit = limb | half << bit, bit + 16
            point[i] = limb & ((1ULL << bits % 64) - 1) if i == bits // 64 else limb
        if is_less(point, bound, limbs):
            return


cdef inline int choose_narrow(
    const Position *position, const Chooser *chooser, const int *left, const uint64_t *entry,
    uint64_t *point
) noexcept nogil:
    """`choose_wide` for one limb, with no branch for the processor to guess."""
    cdef uint64_t passed = 0, weights = 0, has_more, is_past
    cdef int option = 0, i, group
    for i in range(chooser.option_count - 1):
        group = chooser.options[i]
        has_more = 0ULL - (left[group] > 0)
        weights += entry[position.strides[group] & has_more] & has_more
        is_past = point[0] >= weights
        option, passed = option + is_past, max(passed, weights & (0 - is_past))
    point[0] -= passed
    return chooser.options[option]


cdef inline int choose_wide(
    const Position *position, const Chooser *chooser, const int *left, const uint64_t *entry,
    uint64_t *point
) noexcept nogil:
    """The group that `point` falls in by running weight; the point becomes how far into it."""
    cdef int i, group
    for i in range(chooser.option_count - 1):
        group = chooser.options[i]
        if left[group]:
            if is_less(point, entry + position.strides[group], position.limbs):
                return group
            subtract(point, entry + position.strides[group], position.limbs)
    return chooser.options[chooser.option_count - 1]


cdef int deal_stream(
    Workspace *work, int bits, Py_ssize_t count, size_t size, uint8_t *out, list stopped
) except -1 nogil:
    cdef const Position *position = &work.position
    cdef const Groups *chosen = position.chosen
    cdef const Chooser *chooser
    cdef const uint32_t *choosing
    cdef const uint64_t *entry
    cdef Halves *halves = &work.halves
    cdef const uint16_t *at = halves.made + 2 * MOST_WORDS
    cdef int left[MOST_GROUPS]
    cdef int limbs = position.limbs, group, k, i, unmatched
    cdef uint32_t match
    cdef uint64_t point = 0
    cdef Py_ssize_t world
    for world in range(count):
        memcpy(work.members, chosen.members, position.size * sizeof(uint32_t))
        memcpy(left, chosen.sizes, chosen.count * sizeof(int))
        if limbs > 1:
            draw_point(halves, &at, work.table, bits, limbs, work.point)
        elif position.steps:
            draw_point(halves, &at, work.table, bits, 1, &point)
        entry = work.table
        for k in range(position.chooser_count):
            chooser = &position.choosers[k]
            choosing = position.choosing.members + chooser.first
            for i in range(chooser.size):
                if limbs > 1:
                    group = choose_wide(position, chooser, left, entry, work.point)
                else:
                    group = choose_narrow(position, chooser, left, entry, &point)
                entry += position.strides[group]
                unmatched = left[group]
                left[group] = unmatched - 1
                match = take(halves, &at, work.members + chosen.firsts[group], unmatched)
                match += choosing[i]
                work.world[match >> 8] = match & 255
        unmatched = left[0]
        for group in range(1, chosen.count):
            memmove(
                work.members + unmatched, work.members + chosen.firsts[group],
                left[group] * sizeof(uint32_t),
            )
            unmatched += left[group]
        choosing = position.choosing.members + position.free_first
        for i in range(position.free_count):
            match = choosing[i] + take(halves, &at, work.members, unmatched - i)
            work.world[match >> 8] = match & 255
        memcpy(out + world * size, work.world, size)
        work.unchecked += position.size * limbs
        if work.unchecked > WORK_BETWEEN_CHECKS:
            work.unchecked = check_stop(stopped)
    return 0


cdef int bit_length(const uint64_t *number, int limbs) noexcept nogil:
    cdef int top = limbs - 1, bits = 0
    while top and not number[top]:
        top -= 1
    while bits < 64 and number[top] >> bits:
        bits += 1
    return 64 * top + bits


cdef Workspace *new_workspace() except NULL:
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    if work == NULL:
        raise MemoryError
    work.table, work.room, work.unchecked = NULL, 0, 0
    return work


cdef class Positions:
    """Rows of unseen cards, hand sizes, and optional voids and allowed cards as bytes. Its methods
    return a fault, as an index into FAULTS, and the row that has it."""

    cdef const uint8_t[:, :] unseen
    cdef const int64_t[:, :] sizes
    cdef const uint8_t[:, :, :] voids, allowed
    cdef bint has_voids, has_allowed
    cdef readonly int width  # the largest hand
    cdef readonly double total_limbs, most_limbs  # in the tables

    def __cinit__(self, unseen, sizes, voids, allowed):
        self.unseen, self.sizes, self.voids, self.allowed = unseen, sizes, voids, allowed
        self.has_voids, self.has_allowed = voids is not None, allowed is not None
        if self.unseen.shape[1] > MOST_CARDS or self.sizes.shape[1] > MOST_SEATS:
            raise ValueError("too many cards or seats")

    cdef int read(self, Py_ssize_t row, int width, Workspace *work) noexcept nogil:
        cdef int sizes[MOST_SEATS + 1]
        cdef uint64_t by_suit[4]
        cdef int seats = self.sizes.shape[1], size = 0, places = 0, seat, suit, card
        cdef uint64_t everyone = (2ULL << seats) - 1, holders
        cdef int64_t wanted
        cdef Py_ssize_t i
        for suit in range(4):
            by_suit[suit] = everyone
            for seat in range(seats if self.has_voids else 0):
                by_suit[suit] ^= <uint64_t>(self.voids[row, seat, suit] != 0) << seat
        for i in range(self.unseen.shape[1]):
            card = self.unseen[row, i]
            if card == FD_UNKNOWN:
                continue
            if self.has_voids and card >= SUITED:
                return NO_SUIT
            if self.has_allowed and card >= self.allowed.shape[2]:
                return NO_KIND
            holders = by_suit[card % 4] if card < FD_PACK else everyone
            for seat in range(seats if self.has_allowed else 0):
                holders &= ~(<uint64_t>(self.allowed[row, seat, card] == 0) << seat)
            work.cards[size], work.holders[size], size = card, holders, size + 1
        for seat in range(seats):
            wanted = self.sizes[row, seat]
            if wanted < 0:
                return BAD_SIZE
            if wanted > min(size - places, width):
                return TOO_MANY_PLACES
            sizes[seat], places = wanted, places + wanted
        sizes[seats], work.position.size = size - places, size
        arrange(&work.position, work.cards, work.holders, sizes, seats, width)
        return TOO_LARGE if work.position.entries * work.position.limbs > MOST_TABLE else SOUND

    def measure(self, Py_ssize_t first, Py_ssize_t stop):
        """Check these rows, and take them into `width` and the limbs. For one thread."""
        cdef Workspace *work = new_workspace()
        cdef Py_ssize_t row = first, seat
        cdef int fault = SOUND
        cdef double limbs
        with nogil:
            for row in range(first, stop):
                fault = self.read(row, MOST_CARDS, work)
                if fault:
                    break
                for seat in range(self.sizes.shape[1]):
                    self.width = max(self.width, min(self.sizes[row, seat], MOST_CARDS))
                limbs = work.position.entries * work.position.limbs
                self.total_limbs += limbs
                self.most_limbs = max(self.most_limbs, limbs)
        free(work)
        return fault, row

    def deal(
        self, Key key not None, uint64_t start, uint8_t[:, :, :, ::1] out not None,
        Py_ssize_t first, Py_ssize_t stop, Py_ssize_t part, list stopped not None
    ):
        """Fill parts `first` to `stop` of `out`, which has an axis for rows, worlds, seats and
        cards. Each row is cut into parts of `part` worlds, a multiple of STREAM_WORLDS."""
        cdef Py_ssize_t n = out.shape[1], parts = max((n + part - 1) // part, 1), row = 0, index
        cdef size_t size = out.shape[2] * out.shape[3]
        cdef const fd_kernel *kernel = active()
        cdef Workspace *work = new_workspace()
        cdef int fault = SOUND
        work.halves.kernel = kernel
        try:
            with nogil:
                for index in range(first, stop):
                    row = index // parts
                    fault = self.read(row, out.shape[3], work) or fill_part(
                        work, key.source(HIDDEN, work.position.size), start + row,
                        index % parts * part, min(n, (index % parts + 1) * part),
                        size, &out[row, 0, 0, 0] if n and size else NULL, stopped,
                    )
                    if fault:
                        break
        finally:
            free(work.table)
            free(work)
        return fault, row


cdef int fill_part(
    Workspace *work, fd_source source, uint64_t number, Py_ssize_t first, Py_ssize_t stop,
    size_t size, uint8_t *out, list stopped
) except -1 nogil:
    """Worlds `first` to `stop` of the position in `work`, each of `size` bytes."""
    cdef Position *position = &work.position
    cdef size_t limbs = <size_t>position.entries * position.limbs
    cdef Py_ssize_t count, words
    cdef int bits
    if limbs > work.room:
        free(work.table)
        work.table, work.room = <uint64_t *>malloc(limbs * sizeof(uint64_t)), limbs
        if work.table == NULL:
            raise MemoryError
    count_worlds(position, work.table, stopped)
    work.unchecked += limbs
    if work.unchecked > WORK_BETWEEN_CHECKS:
        work.unchecked = check_stop(stopped)
    bits = bit_length(work.table, position.limbs)
    if not bits:
        return NO_WORLD
    if out == NULL:
        return SOUND
    memset(work.world, FD_UNKNOWN, size)
    while first < stop:
        count = min(stop - first, WORLDS_A_STREAM)
        words = count * position.size // 4  # about half of what is needed, so that few are wasted
        work.halves.words = min(words - words % FD_WIDEST + FD_WIDEST, MOST_WORDS)
        work.halves.jump = fd_jump(work.halves.words)
        work.halves.stream = fd_open(
            &source, number // FD_BLOCK, number % FD_BLOCK, first // WORLDS_A_STREAM
        )
        if position.size:
            deal_stream(work, bits, count, size, out + first * size, stopped)
        else:
            memset(out + first * size, FD_UNKNOWN, count * size)
        first += count
    return SOUND
