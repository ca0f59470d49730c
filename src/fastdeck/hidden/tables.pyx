"""Counts one position's worlds, as matchings of cards with places. docs/stream.md defines it."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport log2
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.simd cimport MOST_CARDS
from fastdeck.hidden.limbs cimport add, multiply


cdef enum:
    LIMBS_BETWEEN_CHECKS = 1 << 22

cdef double[MOST_CARDS + 1] FACTORIAL_BITS


cdef void fill_factorial_bits() noexcept:
    cdef int n
    for n in range(1, MOST_CARDS + 1):
        FACTORIAL_BITS[n] = FACTORIAL_BITS[n - 1] + log2(n)


fill_factorial_bits()


# Which groups of cards may go with which groups of places.
cdef struct Links:
    uint64_t holders[MOST_GROUPS]  # per group of cards: the seats that may hold them
    int seats[MOST_SEATS + 1]  # per group of places: one of its seats


cdef inline bint linked(const Links *links, bint by_cards, int choosing, int chosen) noexcept nogil:
    if by_cards:
        return links.holders[choosing] >> links.seats[chosen] & 1
    return links.holders[chosen] >> links.seats[choosing] & 1


cdef inline void lay_out(Groups *groups, int *next_member) noexcept nogil:
    cdef int group, first = 0
    for group in range(groups.count):
        groups.firsts[group] = next_member[group] = first
        first += groups.sizes[group]


cdef void group_cards(
    Position *position, const uint8_t *cards, const uint64_t *holders, uint64_t seated, Links *links
) noexcept nogil:
    cdef Groups *groups = &position.cards
    cdef uint8_t group_of[MOST_CARDS]
    cdef int next_member[MOST_GROUPS]
    cdef int i, group
    groups.count = 0
    for i in range(position.size):
        group = 0
        while group < groups.count and links.holders[group] != holders[i] & seated:
            group += 1
        if group == groups.count:
            links.holders[group], groups.sizes[group] = holders[i] & seated, 0
            groups.count += 1
        group_of[i] = group
        groups.sizes[group] += 1
    lay_out(groups, next_member)
    for i in range(position.size):
        groups.members[next_member[group_of[i]]] = cards[i]
        next_member[group_of[i]] += 1


cdef inline bint are_alike(const Links *links, int groups, int a, int b) noexcept nogil:
    cdef uint64_t differences = 0
    cdef int group
    for group in range(groups):
        differences |= links.holders[group] >> a ^ links.holders[group] >> b
    return not differences & 1


cdef void group_places(
    Position *position, const int *sizes, int seats, int width, Links *links
) noexcept nogil:
    """The stock is the last seat, and its places all lie just past the end of a world."""
    cdef Groups *groups = &position.places
    cdef int group_of[MOST_SEATS + 1]
    cdef int next_member[MOST_SEATS + 1]
    cdef int seat, group, i
    groups.count = 0
    for seat in range(seats + 1):
        if sizes[seat]:
            group = 0
            while group < groups.count:
                if are_alike(links, position.cards.count, seat, links.seats[group]):
                    break
                group += 1
            else:
                links.seats[group], groups.sizes[group] = seat, 0
                groups.count += 1
            group_of[seat] = group
            groups.sizes[group] += sizes[seat]
    lay_out(groups, next_member)
    for seat in range(seats + 1):
        for i in range(sizes[seat]):
            group = group_of[seat]
            groups.members[next_member[group]] = <uint32_t>(seat * width + i * (seat < seats)) << 8
            next_member[group] += 1


cdef void plan_table(Position *position, const Links *links, bint by_cards) noexcept nogil:
    cdef Groups *choosing = &position.cards if by_cards else &position.places
    cdef Groups *chosen = &position.places if by_cards else &position.cards
    cdef Chooser *chooser
    cdef int group, other, i
    position.choosing, position.chosen = choosing, chosen
    position.chooser_count = position.steps = position.free_first = position.free_count = 0
    for other in range(chosen.count):
        position.most[other] = 0
    for group in range(choosing.count):
        chooser = &position.choosers[position.chooser_count]
        chooser.first, chooser.size = choosing.firsts[group], choosing.sizes[group]
        chooser.option_count = 0
        for other in range(chosen.count):
            chooser.options[chooser.option_count] = other
            chooser.option_count += linked(links, by_cards, group, other)
        if chooser.option_count == chosen.count:
            position.free_first = chooser.first
            position.free_count = chooser.size - (0 if by_cards else position.stock)
            continue
        for i in range(chooser.option_count):
            position.most[chooser.options[i]] += chooser.size
        position.chooser_count += 1
        position.steps += chooser.size
    position.entries = 1
    for other in range(chosen.count):
        position.most[other] = min(position.most[other], chosen.sizes[other])
        position.entries *= position.most[other] + 1


cdef int limbs_needed(Position *position) noexcept nogil:
    """From a bound on the count: a step has at most as many choices as its options have members,
    and as there are members left. It sizes the table, and decides nothing else."""
    cdef const Groups *chosen = position.chosen
    cdef const Chooser *chooser
    cdef int left = position.size, k, i, members, early
    cdef double bits = 0.01
    for k in range(position.chooser_count):
        chooser, members = &position.choosers[k], 0
        for i in range(chooser.option_count):
            members += chosen.sizes[chooser.options[i]]
        if not members:
            return 1
        early = min(max(left - members, 0), chooser.size)
        bits += early * (FACTORIAL_BITS[members] - FACTORIAL_BITS[members - 1])
        bits += FACTORIAL_BITS[left - early] - FACTORIAL_BITS[left - chooser.size]
        left -= chooser.size
    for i in range(chosen.count):
        bits -= FACTORIAL_BITS[chosen.sizes[i]] - FACTORIAL_BITS[min(chosen.sizes[i], left)]
    return 1 + <int>max(bits, 0) // 64


cdef void arrange(
    Position *position, const uint8_t *cards, const uint64_t *holders, const int *sizes, int seats,
    int width
) noexcept nogil:
    """Set up all but the table, for `position.size` cards. `holders` has each one's set of seats.
    It and `sizes` include the stock, as seat number `seats`."""
    cdef Links links
    cdef uint64_t seated = 0
    cdef double by_places
    cdef int seat
    for seat in range(seats + 1):
        seated |= <uint64_t>(sizes[seat] > 0) << seat
    position.stock = sizes[seats]
    group_cards(position, cards, holders, seated, &links)
    group_places(position, sizes, seats, width, &links)
    plan_table(position, &links, False)
    by_places = position.entries
    plan_table(position, &links, True)
    if by_places <= position.entries:
        plan_table(position, &links, False)
    position.limbs = limbs_needed(position)


cdef int check_stop(list stopped) except -1 nogil:
    """Only the main thread sees Ctrl-C; it tells the others through `stopped`."""
    with gil:
        PyErr_CheckSignals()
        if stopped:
            raise KeyboardInterrupt
    return 0


cdef inline int fill_table(
    Position *position, uint64_t *table, const int limbs, list stopped
) except -1 nogil:
    """Entries that no choices lead to may overflow, but none that matters reads them."""
    cdef const Groups *chosen = position.chosen
    cdef const Chooser *chooser
    cdef uint64_t *entry = table + <size_t>position.entries * limbs
    cdef int taken[MOST_GROUPS]
    cdef int step = 0, free = position.size - position.steps, work = 0, group, left, i, factor
    for group in range(chosen.count):
        taken[group] = position.most[group]
        step += taken[group]
    while True:
        entry -= limbs
        if step <= position.steps:
            for i in range(limbs):
                entry[i] = 0
        if step < position.steps:
            chooser = &position.choosers[position.chooser_at[step]]
            for i in range(chooser.option_count):
                group = chooser.options[i]
                if taken[group] < position.most[group]:
                    add(entry, entry + position.strides[group], limbs)
            work += limbs * chooser.option_count
        elif step == position.steps:
            entry[0] = 1
            for group in range(chosen.count):
                left = chosen.sizes[group] - taken[group]
                for factor in range(left + 1, min(chosen.sizes[group], free) + 1):
                    multiply(entry, factor, limbs)
            work += limbs * position.steps
        if entry == table:
            return 0
        work += 1
        if work > LIMBS_BETWEEN_CHECKS:
            work = check_stop(stopped)
        group = 0
        while not taken[group]:
            taken[group] = position.most[group]
            step, group = step + taken[group], group + 1
        taken[group], step = taken[group] - 1, step - 1


cdef int count_worlds(Position *position, uint64_t *table, list stopped) except -1 nogil:
    """Fill the table, whose first entry is the weight of all the worlds."""
    cdef size_t stride = position.limbs
    cdef int step = 0, group, k, _
    for group in range(position.chosen.count):
        position.strides[group] = stride
        stride *= position.most[group] + 1
    for k in range(position.chooser_count):
        for _ in range(position.choosers[k].size):
            position.chooser_at[step], step = k, step + 1
    if position.limbs == 1:  # compiled apart
        return fill_table(position, table, 1, stopped)
    return fill_table(position, table, position.limbs, stopped)
