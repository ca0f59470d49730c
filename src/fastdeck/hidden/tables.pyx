"""Counts one position's worlds, as matchings of cards with places. docs/stream.md defines it."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport log2
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.simd cimport MOST_CARDS
from fastdeck.hidden.limbs cimport add, multiply


cdef enum:
    LIMBS_BETWEEN_CHECKS = 1 << 22

cdef double[MOST_CARDS + 1] FACTORIAL_BITS  # log2(n!), by n


cdef void fill_factorial_bits() noexcept:
    """Fill FACTORIAL_BITS, once at import."""
    cdef int n
    for n in range(1, MOST_CARDS + 1):
        FACTORIAL_BITS[n] = FACTORIAL_BITS[n - 1] + log2(n)


fill_factorial_bits()


# Which groups of cards may go with which groups of places.
cdef struct Links:
    uint64_t holders[MOST_GROUPS]  # per group of cards: the seats that may hold them
    int seats[MOST_SEATS + 1]  # per group of places: one of its seats


cdef inline bint linked(const Links *links, bint by_cards, int choosing, int chosen) noexcept nogil:
    """Say whether a group of the choosing side may be matched with one of the chosen side."""
    if by_cards:
        return links.holders[choosing] >> links.seats[chosen] & 1
    return links.holders[chosen] >> links.seats[choosing] & 1


cdef inline void lay_out(Groups *groups, int *next_member) noexcept nogil:
    """Give each group its run of `members`, and point `next_member` at the start of each run."""
    cdef int first = 0
    cdef int group
    for group in range(groups.count):
        groups.firsts[group] = first
        next_member[group] = first
        first += groups.sizes[group]


cdef void group_cards(
    Position *position, const uint8_t *cards, const uint64_t *holders, uint64_t seated, Links *links
) noexcept nogil:
    """Group the cards by which of the `seated` seats may hold them."""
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
            links.holders[group] = holders[i] & seated
            groups.sizes[group] = 0
            groups.count += 1
        group_of[i] = group
        groups.sizes[group] += 1
    lay_out(groups, next_member)
    for i in range(position.size):
        groups.members[next_member[group_of[i]]] = cards[i]
        next_member[group_of[i]] += 1


cdef inline bint are_alike(const Links *links, int card_groups, int seat, int rival) noexcept nogil:
    """Say whether two seats may hold the same cards."""
    cdef uint64_t differences = 0
    cdef int group
    for group in range(card_groups):
        differences |= (links.holders[group] >> seat) ^ (links.holders[group] >> rival)
    return not differences & 1


cdef void group_places(
    Position *position, const int *sizes, int seats, int width, Links *links
) noexcept nogil:
    """Group the places by the cards that they allow.

    The stock is the last seat, and its places all lie just past the end of a world.
    """
    cdef Groups *groups = &position.places
    cdef int group_of[MOST_SEATS + 1]
    cdef int next_member[MOST_SEATS + 1]
    cdef int seat, group, i
    cdef uint32_t offset
    groups.count = 0
    for seat in range(seats + 1):
        if not sizes[seat]:
            continue
        for group in range(groups.count):
            if are_alike(links, position.cards.count, seat, links.seats[group]):
                break
        else:
            group = groups.count
            groups.count += 1
            links.seats[group] = seat
            groups.sizes[group] = 0
        group_of[seat] = group
        groups.sizes[group] += sizes[seat]
    lay_out(groups, next_member)
    for seat in range(seats + 1):
        for i in range(sizes[seat]):
            group = group_of[seat]
            offset = seat * width + (i if seat < seats else 0)
            groups.members[next_member[group]] = offset << PLACE_SHIFT
            next_member[group] += 1


cdef void plan_table(Position *position, const Links *links, bint by_cards) noexcept nogil:
    """List the choosers and size the table, for the cards to choose, or else the places."""
    cdef Groups *choosing = &position.cards if by_cards else &position.places
    cdef Groups *chosen = &position.places if by_cards else &position.cards
    cdef Chooser *chooser
    cdef int group, target, i
    position.choosing = choosing
    position.chosen = chosen
    position.chooser_count = 0
    position.steps = 0
    position.free_first = 0
    position.free_count = 0
    for target in range(chosen.count):
        position.most[target] = 0

    for group in range(choosing.count):
        chooser = &position.choosers[position.chooser_count]
        chooser.first = choosing.firsts[group]
        chooser.size = choosing.sizes[group]
        chooser.option_count = 0
        for target in range(chosen.count):
            # Each target is written and only some are kept, which needs no branch.
            chooser.options[chooser.option_count] = target
            chooser.option_count += linked(links, by_cards, group, target)
        if chooser.option_count == chosen.count:
            position.free_first = chooser.first
            position.free_count = chooser.size - (0 if by_cards else position.stock)
            continue
        for i in range(chooser.option_count):
            position.most[chooser.options[i]] += chooser.size
        position.chooser_count += 1
        position.steps += chooser.size

    position.entries = 1
    for target in range(chosen.count):
        position.most[target] = min(position.most[target], chosen.sizes[target])
        position.entries *= position.most[target] + 1


cdef int limbs_needed(Position *position) noexcept nogil:
    """Return enough limbs for an entry. This sizes the table, and decides nothing else.

    A step has at most as many choices as its options have members, and as there are members left.
    """
    cdef const Groups *chosen = position.chosen
    cdef const Chooser *chooser
    cdef int left = position.size
    cdef int index, i, members, early_steps
    cdef double bits = 0.01  # a margin for rounding
    for index in range(position.chooser_count):
        chooser = &position.choosers[index]
        members = 0
        for i in range(chooser.option_count):
            members += chosen.sizes[chooser.options[i]]
        if not members:
            return 1
        early_steps = min(max(left - members, 0), chooser.size)
        bits += early_steps * (FACTORIAL_BITS[members] - FACTORIAL_BITS[members - 1])
        bits += FACTORIAL_BITS[left - early_steps] - FACTORIAL_BITS[left - chooser.size]
        left -= chooser.size
    for i in range(chosen.count):
        bits -= FACTORIAL_BITS[chosen.sizes[i]] - FACTORIAL_BITS[min(chosen.sizes[i], left)]
    return 1 + <int>max(bits, 0) // 64


cdef void arrange(
    Position *position, const uint8_t *cards, const uint64_t *holders, const int *sizes, int seats,
    int width
) noexcept nogil:
    """Set up all but the table, for `position.size` cards.

    `holders` has each card's set of seats. It and `sizes` include the stock, as seat `seats`.
    """
    cdef Links links
    cdef uint64_t seated = 0
    cdef double entries_by_places
    cdef int seat
    for seat in range(seats + 1):
        seated |= <uint64_t>(sizes[seat] > 0) << seat
    position.stock = sizes[seats]
    group_cards(position, cards, holders, seated, &links)
    group_places(position, sizes, seats, width, &links)
    # The side with the smaller table chooses.
    plan_table(position, &links, False)
    entries_by_places = position.entries
    plan_table(position, &links, True)
    if entries_by_places <= position.entries:
        plan_table(position, &links, False)
    position.limbs = limbs_needed(position)


cdef int check_stop(list stopped) except -1 nogil:
    """Raise at Ctrl-C. Only the main thread sees it, and tells the others through `stopped`."""
    with gil:
        PyErr_CheckSignals()
        if stopped:
            raise KeyboardInterrupt
    return 0


cdef inline int fill_table(
    Position *position, uint64_t *table, const int limbs, list stopped
) except -1 nogil:
    """Fill the table from its last entry back to its first.

    Entries that no choices lead to may overflow, but none that matters reads them.
    """
    cdef const Groups *chosen = position.chosen
    cdef const Chooser *chooser
    cdef uint64_t *entry = table + <size_t>position.entries * limbs
    cdef int taken[MOST_GROUPS]
    cdef int free_members = position.size - position.steps
    cdef int step = 0  # the sum of `taken`
    cdef int unchecked = 0  # work since the last look for Ctrl-C
    cdef int group, left, i, factor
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
            unchecked += limbs * chooser.option_count
        elif step == position.steps:
            entry[0] = 1
            for group in range(chosen.count):
                left = chosen.sizes[group] - taken[group]
                for factor in range(left + 1, min(chosen.sizes[group], free_members) + 1):
                    multiply(entry, factor, limbs)
            unchecked += limbs * position.steps
        if entry == table:
            return 0

        unchecked += 1
        if unchecked > LIMBS_BETWEEN_CHECKS:
            check_stop(stopped)
            unchecked = 0

        # `taken` holds the digits of the entry's number, and so counts down with it.
        group = 0
        while not taken[group]:
            taken[group] = position.most[group]
            step += taken[group]
            group += 1
        taken[group] -= 1
        step -= 1


cdef int count_worlds(Position *position, uint64_t *table, list stopped) except -1 nogil:
    """Fill the table, whose first entry is the weight of all the worlds."""
    cdef size_t stride = position.limbs
    cdef int step = 0
    cdef int group, chooser, _
    for group in range(position.chosen.count):
        position.strides[group] = stride
        stride *= position.most[group] + 1
    for chooser in range(position.chooser_count):
        for _ in range(position.choosers[chooser].size):
            position.chooser_at[step] = chooser
            step += 1
    if position.limbs == 1:  # the constant gives this case code of its own
        return fill_table(position, table, 1, stopped)
    return fill_table(position, table, position.limbs, stopped)
