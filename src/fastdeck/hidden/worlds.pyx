"""Deals one position's worlds, by walking through its table. docs/stream.md defines it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

from fastdeck._core.simd cimport (
    FD_BLOCK, FD_UNKNOWN, FD_WIDEST, fd_advance, fd_jump, fd_leaves_enough, fd_open, fd_source,
)
from fastdeck.hidden.limbs cimport bit_length, is_less, subtract
from fastdeck.hidden.tables cimport Chooser, Groups, Position, check_stop, count_worlds


cdef enum:
    WORK_BETWEEN_CHECKS = 1 << 22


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


cdef inline void write(uint8_t *world, uint32_t match) noexcept nogil:
    world[match >> 8] = <uint8_t>match


cdef inline uint32_t remove(uint32_t *members, size_t index, size_t count) noexcept nogil:
    """The last member takes its place."""
    cdef uint32_t member = members[index]
    members[index] = members[count - 1]
    return member


cdef inline uint32_t take(
    Halves *halves, const uint16_t **at, uint32_t *members, uint32_t count
) noexcept nogil:
    """Remove a random one of `count` members."""
    cdef uint32_t product = next_half(halves, at) * count
    while not fd_leaves_enough(product & 0xFFFF, count, 16):
        product = next_half(halves, at) * count
    return remove(members, product >> 16, count)


cdef inline void match_all(
    Halves *halves, const uint16_t **at, const uint32_t *choosing, size_t count, uint32_t *members,
    size_t left, uint8_t *world
) noexcept nogil:
    """`take` for each of `count` choosers, with its rare cases kept out of the inner loop."""
    cdef const uint16_t *half
    cdef size_t i, run, product
    while count:
        half = at[0]
        i, run = 0, min(count, <size_t>(halves.made + 2 * MOST_WORDS - half))
        while i < run:
            product = half[i] * left
            if product & 0xFFFF < left:
                break
            write(world, choosing[i] + remove(members, product >> 16, left))
            i, left = i + 1, left - 1
        at[0] = half + i
        if i < count:
            write(world, choosing[i] + take(halves, at, members, left))
            i, left = i + 1, left - 1
        choosing, count = choosing + i, count - i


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


# One world, part of the way through its choosers.
cdef struct Walk:
    const uint16_t *at
    const uint64_t *entry
    uint8_t *world


cdef inline void match_among_many(Workspace *work, Walk *walk, Chooser *chooser) noexcept nogil:
    """Each member's group is the one that the point falls in, by running weight; the point
    becomes how far into it."""
    cdef Position *position = &work.position
    cdef int group = 0, i, option
    for i in range(chooser.size):
        for option in range(chooser.option_count):
            group = chooser.options[option]
            if work.left[group]:
                if is_less(work.point, walk.entry + position.strides[group], position.limbs):
                    break
                subtract(work.point, walk.entry + position.strides[group], position.limbs)
        walk.entry += position.strides[group]
        write(walk.world, position.choosing.members[chooser.first + i] + take(
            &work.halves, &walk.at, work.members + position.chosen.firsts[group], work.left[group]
        ))
        work.left[group] -= 1


cdef inline void match_among_two(Workspace *work, Walk *walk, Chooser *chooser) noexcept nogil:
    """The same for two groups and one limb, with no branch for the processor to guess."""
    cdef Position *position = &work.position
    cdef const uint32_t *choosing = position.choosing.members + chooser.first
    cdef int a = chooser.options[0], b = chooser.options[1], i
    cdef uint64_t point = work.point[0], left_a = work.left[a], left_b = work.left[b], weight, is_b
    cdef size_t stride_a = position.strides[a], stride_b = position.strides[b]
    cdef size_t first_a = position.chosen.firsts[a], first_b = position.chosen.firsts[b]
    for i in range(chooser.size):
        weight = 0ULL - (left_a > 0)
        weight &= walk.entry[stride_a & weight]
        is_b = 0ULL - (point >= weight)
        point -= weight & is_b
        walk.entry += either(is_b, stride_b, stride_a)
        write(walk.world, choosing[i] + take(
            &work.halves, &walk.at, work.members + either(is_b, first_b, first_a),
            either(is_b, left_b, left_a),
        ))
        left_a, left_b = left_a + ~is_b, left_b + is_b
    work.point[0], work.left[a], work.left[b] = point, left_a, left_b


cdef inline uint64_t either(uint64_t mask, uint64_t yes, uint64_t no) noexcept nogil:
    return no ^ ((yes ^ no) & mask)


cdef inline void deal_world(Workspace *work, Walk *walk, int bits) noexcept nogil:
    cdef Position *position = &work.position
    cdef const Groups *chosen = position.chosen
    cdef const uint32_t *choosing = position.choosing.members
    cdef Chooser *chooser
    cdef int group, k, unmatched
    memcpy(work.members, chosen.members, position.size * sizeof(uint32_t))
    memcpy(work.left, chosen.sizes, chosen.count * sizeof(int))
    if position.steps:
        draw_point(&work.halves, &walk.at, work.table, bits, position.limbs, work.point)
    for k in range(position.chooser_count):
        chooser = &position.choosers[k]
        if chooser.option_count == 1:
            group = chooser.options[0]
            match_all(
                &work.halves, &walk.at, choosing + chooser.first, chooser.size,
                work.members + chosen.firsts[group], work.left[group], walk.world,
            )
            walk.entry += chooser.size * position.strides[group]
            work.left[group] -= chooser.size
        elif chooser.option_count == 2 and position.limbs == 1:
            match_among_two(work, walk, chooser)
        else:
            match_among_many(work, walk, chooser)
    unmatched = work.left[0]
    for group in range(1, chosen.count):
        memmove(
            work.members + unmatched, work.members + chosen.firsts[group],
            work.left[group] * sizeof(uint32_t),
        )
        unmatched += work.left[group]
    match_all(
        &work.halves, &walk.at, choosing + position.free_first, position.free_count, work.members,
        unmatched, walk.world,
    )


cdef int deal_stream(
    Workspace *work, int bits, Py_ssize_t count, size_t size, uint8_t *out, list stopped
) except -1 nogil:
    cdef Position *position = &work.position
    # Cards that choose the stock are written past the world's end, where `out` has no room.
    cdef bint spills = position.stock and position.choosing == &position.cards
    cdef Walk walk
    cdef Py_ssize_t world
    walk.at = work.halves.made + 2 * MOST_WORDS
    if spills:
        memset(work.world, FD_UNKNOWN, size)
    elif <size_t>(position.size - position.stock) < size:
        memset(out, FD_UNKNOWN, count * size)
    for world in range(count if position.size else 0):
        walk.entry, walk.world = work.table, &work.world[0] if spills else out + world * size
        deal_world(work, &walk, bits)
        if spills:
            memcpy(out + world * size, work.world, size)
        work.unchecked += position.size * position.limbs
        if work.unchecked > WORK_BETWEEN_CHECKS:
            work.unchecked = check_stop(stopped)
    return 0


cdef int deal_worlds(
    Workspace *work, fd_source source, uint64_t number, Py_ssize_t first, Py_ssize_t stop,
    size_t size, uint8_t *out, list stopped
) except -1 nogil:
    """Worlds `first` to `stop` of the position in `work`, each of `size` bytes.
    Returns whether it has any."""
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
        return False
    while first < stop:
        count = min(stop - first, WORLDS_A_STREAM)
        words = count * position.size // 4  # about half of what is needed, so that few are wasted
        work.halves.words = min(words - words % FD_WIDEST + FD_WIDEST, MOST_WORDS)
        work.halves.jump = fd_jump(work.halves.words)
        work.halves.stream = fd_open(
            &source, number // FD_BLOCK, number % FD_BLOCK, first // WORLDS_A_STREAM
        )
        deal_stream(work, bits, count, size, out + first * size, stopped)
        first += count
    return True
