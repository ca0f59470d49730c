"""Deals one position's worlds, by walking through its table. docs/stream.md defines it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

from fastdeck._core.simd cimport (
    FD_BLOCK, FD_UNKNOWN, FD_WIDEST, fd_advance, fd_jump, fd_leaves_enough, fd_open, fd_source,
)
from fastdeck.hidden.limbs cimport bit_length, is_less, subtract
from fastdeck.hidden.tables cimport PLACE_SHIFT, Chooser, Groups, Position, check_stop, count_worlds


cdef enum:
    WORK_BETWEEN_CHECKS = 1 << 22


cdef const uint16_t *refill(Halves *halves) noexcept nogil:
    """Make more halves, which end where `made` does, and return the first of them."""
    cdef uint32_t words[MOST_WORDS]
    cdef uint16_t *first = halves.made + 2 * (MOST_WORDS - halves.words)
    cdef Py_ssize_t i
    halves.kernel.words(halves.stream, halves.words, words)
    halves.stream = fd_advance(halves.stream, halves.jump)
    for i in range(halves.words):
        first[2 * i] = words[i] & 0xFFFF
        first[2 * i + 1] = words[i] >> 16
    return first


cdef inline uint32_t next_half(Halves *halves, const uint16_t **at) noexcept nogil:
    """Return the half that `at` points to, and move `at` on."""
    if at[0] == halves.made + 2 * MOST_WORDS:
        at[0] = refill(halves)
    at[0] += 1
    return (at[0] - 1)[0]


cdef inline void write(uint8_t *world, uint32_t match) noexcept nogil:
    """Put a match's card in its place."""
    world[match >> PLACE_SHIFT] = <uint8_t>match


cdef inline uint32_t remove(uint32_t *members, size_t index, size_t count) noexcept nogil:
    """Remove and return one of `count` members. The last one takes its place."""
    cdef uint32_t member = members[index]
    members[index] = members[count - 1]
    return member


cdef inline uint32_t take(
    Halves *halves, const uint16_t **at, uint32_t *members, uint32_t count
) noexcept nogil:
    """Remove and return a random one of `count` members."""
    cdef uint32_t product = next_half(halves, at) * count
    while not fd_leaves_enough(product & 0xFFFF, count, 16):
        product = next_half(halves, at) * count
    return remove(members, product >> 16, count)


cdef inline void match_all(
    Halves *halves, const uint16_t **at, const uint32_t *choosing, size_t count, uint32_t *members,
    size_t left, uint8_t *world
) noexcept nogil:
    """Match each of `count` choosers with a random one of the `left` members.

    It draws as `take` does, but keeps the rare cases out of the inner loop.
    """
    cdef const uint16_t *half
    cdef size_t matched, run, product
    while count:
        half = at[0]
        run = min(count, <size_t>(halves.made + 2 * MOST_WORDS - half))
        matched = 0
        while matched < run:
            product = half[matched] * left
            if product & 0xFFFF < left:
                break
            write(world, choosing[matched] + remove(members, product >> 16, left))
            matched += 1
            left -= 1
        at[0] = half + matched
        if matched < count:
            write(world, choosing[matched] + take(halves, at, members, left))
            matched += 1
            left -= 1
        choosing += matched
        count -= matched


cdef inline void draw_point(
    Halves *halves, const uint16_t **at, const uint64_t *bound, int bits, int limbs, uint64_t *point
) noexcept nogil:
    """Set `point` to a random number below `bound`, which has so many `bits`."""
    cdef uint64_t limb, half
    cdef int i, bit
    while True:
        for i in range(limbs):
            limb = 0
            bit = 0
            while bit < min(64, bits - 64 * i):
                half = next_half(halves, at)
                limb |= half << bit
                bit += 16
            if i == bits // 64:
                limb &= (1ULL << bits % 64) - 1
            point[i] = limb
        if is_less(point, bound, limbs):
            return


# One world, part of the way through its choosers.
cdef struct Walk:
    const uint16_t *at  # the next half to be drawn
    const uint64_t *entry  # in the table, for the choices so far
    uint8_t *world


cdef inline void match_among_many(Workspace *work, Walk *walk, Chooser *chooser) noexcept nogil:
    """Match each member of a chooser with a member of one of its options.

    The option is the one that the point falls in, by running weight, and the point then becomes
    how far into it that is.
    """
    cdef Position *position = &work.position
    cdef int group = 0
    cdef int i, option
    cdef uint32_t member
    for i in range(chooser.size):
        for option in range(chooser.option_count):
            group = chooser.options[option]
            if work.left[group]:
                if is_less(work.point, walk.entry + position.strides[group], position.limbs):
                    break
                subtract(work.point, walk.entry + position.strides[group], position.limbs)
        walk.entry += position.strides[group]
        member = take(
            &work.halves, &walk.at, work.members + position.chosen.firsts[group], work.left[group]
        )
        write(walk.world, position.choosing.members[chooser.first + i] + member)
        work.left[group] -= 1


cdef inline uint64_t either(uint64_t mask, uint64_t yes, uint64_t no) noexcept nogil:
    """Return `yes` if `mask` is all ones, and `no` if it is 0."""
    return no ^ ((yes ^ no) & mask)


cdef inline void match_among_two(Workspace *work, Walk *walk, Chooser *chooser) noexcept nogil:
    """Match as `match_among_many` does, for one limb and the two options a and b.

    Masks of all ones stand for true, so that there is no branch for the processor to guess.
    """
    cdef Position *position = &work.position
    cdef const uint32_t *choosing = position.choosing.members + chooser.first
    cdef int group_a = chooser.options[0]
    cdef int group_b = chooser.options[1]
    cdef uint64_t point = work.point[0]
    cdef uint64_t left_a = work.left[group_a]
    cdef uint64_t left_b = work.left[group_b]
    cdef size_t stride_a = position.strides[group_a]
    cdef size_t stride_b = position.strides[group_b]
    cdef size_t first_a = position.chosen.firsts[group_a]
    cdef size_t first_b = position.chosen.firsts[group_b]
    cdef uint64_t has_a, weight_a, is_b
    cdef uint32_t *members
    cdef uint32_t member
    cdef int i
    for i in range(chooser.size):
        has_a = 0ULL - (left_a > 0)
        weight_a = has_a & walk.entry[stride_a & has_a]
        is_b = 0ULL - (point >= weight_a)
        point -= weight_a & is_b
        walk.entry += either(is_b, stride_b, stride_a)
        members = work.members + either(is_b, first_b, first_a)
        member = take(&work.halves, &walk.at, members, either(is_b, left_b, left_a))
        write(walk.world, choosing[i] + member)
        left_a += ~is_b  # all ones is also -1
        left_b += is_b
    work.point[0] = point
    work.left[group_a] = left_a
    work.left[group_b] = left_b


cdef inline void deal_world(Workspace *work, Walk *walk, int bits) noexcept nogil:
    """Deal one world. `bits` is the length of the weight of all the worlds."""
    cdef Position *position = &work.position
    cdef const Groups *chosen = position.chosen
    cdef const uint32_t *choosing = position.choosing.members
    cdef Chooser *chooser
    cdef int group, index, unmatched
    memcpy(work.members, chosen.members, position.size * sizeof(uint32_t))
    memcpy(work.left, chosen.sizes, chosen.count * sizeof(int))
    if position.steps:
        draw_point(&work.halves, &walk.at, work.table, bits, position.limbs, work.point)
    for index in range(position.chooser_count):
        chooser = &position.choosers[index]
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

    # The free choosers take from what is left of all the groups.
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


cdef inline int note_work(Workspace *work, size_t amount, list stopped) except -1 nogil:
    """Count some work as done, and look for Ctrl-C once there has been enough."""
    work.unchecked += amount
    if work.unchecked > WORK_BETWEEN_CHECKS:
        check_stop(stopped)
        work.unchecked = 0
    return 0


cdef int deal_stream(
    Workspace *work, int bits, Py_ssize_t count, size_t size, uint8_t *out, list stopped
) except -1 nogil:
    """Deal `count` worlds, each of `size` bytes, from the stream that `work` has open."""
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
    if not position.size:
        return 0
    for world in range(count):
        walk.entry = work.table
        walk.world = &work.world[0] if spills else out + world * size
        deal_world(work, &walk, bits)
        if spills:
            memcpy(out + world * size, work.world, size)
        note_work(work, position.size * position.limbs, stopped)
    return 0


cdef int deal_worlds(
    Workspace *work, fd_source source, uint64_t number, Py_ssize_t first, Py_ssize_t stop,
    size_t size, uint8_t *out, list stopped
) except -1 nogil:
    """Deal worlds `first` to `stop` of the position in `work`, each of `size` bytes.

    Return whether the position has any world.
    """
    cdef Position *position = &work.position
    cdef size_t limbs = <size_t>position.entries * position.limbs
    cdef Py_ssize_t count, words
    cdef int bits
    if limbs > work.room:
        free(work.table)
        work.table = <uint64_t *>malloc(limbs * sizeof(uint64_t))
        work.room = limbs
        if work.table == NULL:
            raise MemoryError
    count_worlds(position, work.table, stopped)
    note_work(work, limbs, stopped)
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
