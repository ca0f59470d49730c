"""Counts the deals that fit some holdings, and keeps the tables that lead back to each deal.

The four quotas form two *sides* of two. A *block* fixes how many honours the first side has in each
suit. A *split* divides a side's honours between its quotas, and a *case* is a split for each side.

Points depend only on who has which honours, and shape only on lengths. So once each quota's
number of honours in each suit is fixed by a case, the deals are the ways to place the honours times
the ways to place the spot cards. Each factor is a sum over what the first of two sides holds, of
the ways to split that between its two quotas times the ways to split the rest.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from fastdeck._core.simd cimport fd_high_product


# The subsets of one suit's honours, by their size. Each list starts with its length.
cdef uint8_t[16][HONOUR_COUNTS][7] SUBSETS


cdef void list_subsets() noexcept:
    """Fill `SUBSETS`."""
    cdef uint32_t held, subset
    cdef uint8_t *same_size
    for held in range(16):
        for subset in range(16):
            if not subset & ~held:
                same_size = SUBSETS[held][lengths_of(subset)]
                same_size[0] += 1
                same_size[same_size[0]] = subset


list_subsets()


cdef int sets_with(uint32_t honours, Lengths lengths, uint16_t *out) noexcept nogil:
    """List the subsets of `honours` with these lengths, rising, and return how many they are."""
    cdef int count = 1
    cdef int suit, subset, i
    cdef const uint8_t *subsets
    out[0] = 0
    for suit in range(4):
        subsets = SUBSETS[in_suit(honours, suit)][in_suit(lengths, suit)]
        # Backwards, since the first subset's sets overwrite those that all are made from.
        for subset in reversed(range(<int>subsets[0])):
            for i in range(count):
                out[subset * count + i] = out[i] | subsets[subset + 1] << 4 * suit
        count *= subsets[0]
    return count


cdef inline int index_of(Lengths lengths, int base) noexcept nogil:
    """Read the four lengths as the digits of a number, spades highest."""
    cdef int majors = (lengths >> 12) * base + (lengths >> 8 & 15)
    return (majors * base + (lengths >> 4 & 15)) * base + (lengths & 15)


cdef inline Lengths lengths_at(int index, int base) noexcept nogil:
    """Undo `index_of`."""
    cdef int majors = index // (base * base)
    cdef int minors = index % (base * base)
    return majors // base << 12 | majors % base << 8 | minors // base << 4 | minors % base


cdef inline bint is_within(Lengths lengths, Lengths most) noexcept nogil:
    """Say whether no suit is longer than in `most`, so that subtracting borrows in none."""
    return not ((most - lengths) ^ most ^ lengths) & BORROWS


# A side's tables for one block, before what leads to no deal is dropped.
cdef struct Draft:
    int count
    uint16_t honours[MOST_SPLITS]
    int16_t honour_ways[MOST_SPLITS][MOST_SETS]
    uint32_t spot_ways[MOST_SPLITS][MOST_SPOT_LENGTHS]
    uint8_t spots_used[MOST_SPOT_LENGTHS]
    # By one quota's honours, if the other takes any shape: see `count_with_any_shape`.
    bint has_counted[MOST_SPLITS]
    uint32_t counted[MOST_SPLITS][SPOT_LENGTHS]


# What counting one block needs. Each pair is by side.
cdef struct Workspace:
    Draft drafts[2]
    uint16_t sets[2][MOST_SETS]
    uint16_t spots[2][MOST_SPOT_LENGTHS]
    int set_count, spot_count
    int16_t split_of[MOST_HONOURS + 1]  # by the first quota's honours: 0, or 1 + its index
    uint32_t sums[2 * MOST_SPOTS + 1]
    Case cases[MOST_CASES]


cdef void count_honours(HoldingTables tables, Workspace *work, int side) noexcept nogil:
    """List the side's splits that have the points right for some set."""
    cdef const Quota *quotas = tables.quotas[side]
    cdef Draft *draft = &work.drafts[side]
    cdef uint32_t held, subset
    cdef Lengths first
    cdef int set_index, split, least, most, points
    draft.count = 0
    for set_index in range(work.set_count):
        held = work.sets[side][set_index]
        least = max(quotas[0].least, tables.points[held] - quotas[1].most)
        most = min(quotas[0].most, tables.points[held] - quotas[1].least)
        subset = held
        while True:
            points = tables.points[subset]
            if (least <= points) & (points <= most):
                first = lengths_of(subset)
                if not work.split_of[first]:
                    memset(draft.honour_ways[draft.count], 0, work.set_count * sizeof(int16_t))
                    draft.honours[draft.count] = first
                    draft.count += 1
                    work.split_of[first] = draft.count
                draft.honour_ways[work.split_of[first] - 1][set_index] += 1
            if not (subset and quotas[1].size):
                break
            subset = (subset - 1) & held
    for split in range(draft.count):
        work.split_of[draft.honours[split]] = 0


cdef int fitting_spots(
    HoldingTables tables, const Quota *quota, Lengths honours, uint16_t *out
) noexcept nogil:
    """List the lengths of spot cards that complete these honours to a right shape.

    Return how many they are.
    """
    cdef int total = quota.size - total_of(honours)
    cdef int count = 0
    cdef int i
    if total < 0:
        return 0
    for i in range(tables.first_with_total[total], tables.first_with_total[total + 1]):
        if quota.shape_fits[honours + tables.spot_lengths[i]]:
            out[count] = tables.spot_lengths[i]
            count += 1
    return count


cdef const uint32_t *count_with_any_shape(
    HoldingTables tables, Draft *draft, const Quota *quota, Lengths honours
) noexcept nogil:
    """Count the ways for `quota` to take its own from any spot cards, by their lengths in base 10.

    Pascal's rule, a suit at a time, does that for every block at once.
    """
    cdef uint16_t fitting[MOST_SPOT_LENGTHS]
    cdef int index = index_of(honours, HONOUR_COUNTS)
    cdef uint32_t *ways = draft.counted[index]
    cdef int step = 1  # what one more card of the suit adds to an index
    cdef int higher_suits, first, least, i
    if draft.has_counted[index]:
        return ways
    draft.has_counted[index] = True
    for i in range(fitting_spots(tables, quota, honours, fitting)):
        ways[index_of(fitting[i], SPOT_COUNTS)] = 1
    while step < SPOT_LENGTHS:
        for higher_suits in range(SPOT_LENGTHS // (SPOT_COUNTS * step)):
            first = SPOT_COUNTS * higher_suits * step
            for least in range(1, SPOT_COUNTS):
                for i in reversed(range(first + least * step, first + SPOT_COUNTS * step)):
                    ways[i] += ways[i - step]
        step *= SPOT_COUNTS
    return ways


cdef void count_spots(
    HoldingTables tables, Workspace *work, int side, int split, Lengths lengths
) noexcept nogil:
    """Count the ways to divide the side's spot cards so that both its quotas get a right shape.

    The side's honours have these `lengths`, and are divided by `split`.
    """
    cdef const Quota *quotas = tables.quotas[side]
    cdef Draft *draft = &work.drafts[side]
    cdef const uint16_t *spots = work.spots[side]
    cdef const uint32_t *counted
    cdef uint32_t *ways = draft.spot_ways[split]
    cdef Lengths[2] honours = [draft.honours[split], lengths - draft.honours[split]]
    cdef uint16_t fitting[2][MOST_SPOT_LENGTHS]
    cdef Lengths first, second
    cdef int firsts, seconds, i, j
    cdef int shaped = 0  # the quota whose shape matters, if only one's does
    if quotas[0].any_shape and not quotas[1].any_shape:
        shaped = 1
    if quotas[1].size and quotas[1 - shaped].any_shape:
        counted = count_with_any_shape(tables, draft, &quotas[shaped], honours[shaped])
        for i in range(work.spot_count):
            ways[i] = counted[index_of(spots[i], SPOT_COUNTS)]
        return
    firsts = fitting_spots(tables, &quotas[0], honours[0], fitting[0])
    seconds = fitting_spots(tables, &quotas[1], honours[1], fitting[1])
    for i in range(work.spot_count):
        work.sums[spots[i]] = 0
    for i in range(firsts):
        first = fitting[0][i]
        for j in range(seconds):
            second = fitting[1][j]
            work.sums[first + second] += choices(tables, first, second)
    for i in range(work.spot_count):
        ways[i] = work.sums[spots[i]]


cdef bint list_sides(HoldingTables tables, Workspace *work, Lengths lengths) noexcept nogil:
    """List what the two sides may hold, if the first's honours have these lengths.

    Return False if nothing fits.
    """
    cdef int total = tables.quotas[0][0].size + tables.quotas[0][1].size - total_of(lengths)
    cdef int side, points, i
    cdef bint fits
    cdef const Quota *quotas
    if total < 0:
        return False
    work.set_count = 0
    for i in range(sets_with(tables.honours, lengths, work.sets[0])):
        work.sets[0][work.set_count] = work.sets[0][i]
        work.sets[1][work.set_count] = tables.honours ^ work.sets[0][i]
        fits = True
        for side in range(2):
            quotas = tables.quotas[side]
            points = tables.points[work.sets[side][work.set_count]]
            fits &= quotas[0].least + quotas[1].least <= points <= quotas[0].most + quotas[1].most
        if fits:
            work.set_count += 1
    work.spot_count = 0
    for i in range(tables.first_with_total[total], tables.first_with_total[total + 1]):
        work.spots[0][work.spot_count] = tables.spot_lengths[i]
        work.spots[1][work.spot_count] = tables.spots - tables.spot_lengths[i]
        work.spot_count += 1
    return work.set_count and work.spot_count


cdef void *copy_of(const void *items, size_t size) noexcept nogil:
    """Return a copy of `size` bytes, or NULL if out of memory."""
    cdef void *copy = malloc(size + 1)
    return memcpy(copy, items, size) if copy != NULL else NULL


cdef bint keep_splits(
    const Draft *draft, const Block *block, const uint16_t *kept, Splits *splits
) noexcept nogil:
    """Copy a draft's splits in rising order, with only the spot lengths listed in `kept`.

    Return False if out of memory.
    """
    cdef int split, other, spots, place
    splits.count = draft.count
    splits.honours = <uint16_t *>malloc(draft.count * sizeof(uint16_t))
    splits.honour_ways = <int16_t *>malloc(draft.count * block.set_count * sizeof(int16_t))
    splits.spot_ways = <uint32_t *>malloc(draft.count * block.spot_count * sizeof(uint32_t))
    if splits.honours == NULL or splits.honour_ways == NULL or splits.spot_ways == NULL:
        return False
    for split in range(draft.count):
        place = 0
        for other in range(draft.count):
            place += draft.honours[other] < draft.honours[split]
        splits.honours[place] = draft.honours[split]
        memcpy(
            splits.honour_ways + place * block.set_count, draft.honour_ways[split],
            block.set_count * sizeof(int16_t),
        )
        for spots in range(block.spot_count):
            splits.spot_ways[place * block.spot_count + spots] = draft.spot_ways[split][kept[spots]]
    return True


cdef Wide list_cases(Block *block, Case *case) noexcept nogil:
    """Write the block's cases from `case` on, and return how many deals they have.

    One term of spot ways is below 126^4 * 2^36, so it fits 64 bits; their sum may not.
    """
    cdef uint64_t weights[MOST_SPOT_LENGTHS]
    cdef const int16_t *first_honours
    cdef const int16_t *second_honours
    cdef const uint32_t *first_spots
    cdef const uint32_t *second_spots
    cdef Wide deals = Wide(0, 0)
    cdef Wide spot_ways, product
    cdef int set_count = block.set_count
    cdef int spot_count = block.spot_count
    cdef int honour_ways, first_split, second_split, i
    for first_split in range(block.sides[0].count):
        first_honours = block.sides[0].honour_ways + first_split * set_count
        first_spots = block.sides[0].spot_ways + first_split * spot_count
        for i in range(spot_count):
            weights[i] = <uint64_t>block.spot_choices[i] * first_spots[i]
        for second_split in range(block.sides[1].count):
            second_honours = block.sides[1].honour_ways + second_split * set_count
            second_spots = block.sides[1].spot_ways + second_split * spot_count
            honour_ways = 0
            for i in range(set_count):
                honour_ways += first_honours[i] * second_honours[i]
            if not honour_ways:
                continue
            spot_ways = Wide(0, 0)
            for i in range(spot_count):
                spot_ways = plus(spot_ways, Wide(weights[i] * second_spots[i], 0))
            if not (spot_ways.low or spot_ways.high):
                continue
            product.low = spot_ways.low * honour_ways
            product.high = fd_high_product(spot_ways.low, honour_ways)
            product.high += spot_ways.high * honour_ways
            deals = plus(deals, product)
            case.deals_so_far = deals
            case.spot_ways = spot_ways
            case.honour_ways = honour_ways
            case.splits[0] = first_split
            case.splits[1] = second_split
            case += 1
            block.case_count += 1
    return deals


cdef void release(Block *block) noexcept nogil:
    """Free a block's tables, and leave it empty."""
    cdef int side
    for side in range(2):
        free(block.sides[side].honours)
        free(block.sides[side].honour_ways)
        free(block.sides[side].spot_ways)
    free(block.sets)
    free(block.spots)
    free(block.spot_choices)
    free(block.cases)
    memset(block, 0, sizeof(Block))


cdef void draft_side(
    HoldingTables tables, Workspace *work, int side, Lengths lengths
) noexcept nogil:
    """Fill the draft of a side whose honours have these lengths."""
    cdef Draft *draft = &work.drafts[side]
    cdef int split, i
    count_honours(tables, work, side)
    memset(draft.spots_used, 0, sizeof(draft.spots_used))
    for split in range(draft.count):
        count_spots(tables, work, side, split, lengths)
        for i in range(work.spot_count):
            draft.spots_used[i] |= draft.spot_ways[split][i] != 0


cdef bint add_block(HoldingTables tables, Workspace *work, Lengths lengths) noexcept nogil:
    """Add the block in which the first side's honours have these lengths, if it has any deals.

    Return False if out of memory.
    """
    cdef Block *block = &tables.blocks[tables.block_count]
    cdef Lengths all_honours = lengths_of(tables.honours)
    cdef uint16_t kept[MOST_SPOT_LENGTHS]
    cdef uint32_t ways[MOST_SPOT_LENGTHS]
    cdef Lengths spots
    cdef int count = 0
    cdef int side, i
    if not is_within(lengths, all_honours):
        return True
    if not list_sides(tables, work, lengths):
        return True
    draft_side(tables, work, 0, lengths)
    draft_side(tables, work, 1, all_honours - lengths)

    for i in range(work.spot_count):
        if work.drafts[0].spots_used[i] and work.drafts[1].spots_used[i]:
            spots = work.spots[0][i]
            work.spots[0][count] = spots
            kept[count] = i
            ways[count] = choices(tables, spots, tables.spots - spots)
            count += 1
    if not count:
        return True

    block.set_count = work.set_count
    block.spot_count = count
    block.sets = <uint16_t *>copy_of(work.sets[0], work.set_count * sizeof(uint16_t))
    block.spots = <uint16_t *>copy_of(work.spots[0], count * sizeof(uint16_t))
    block.spot_choices = <uint32_t *>copy_of(ways, count * sizeof(uint32_t))
    if block.sets == NULL or block.spots == NULL or block.spot_choices == NULL:
        return False
    for side in range(2):
        if not keep_splits(&work.drafts[side], block, kept, &block.sides[side]):
            return False

    tables.total = plus(tables.total, list_cases(block, work.cases))
    block.deals_so_far = tables.total
    if not block.case_count:
        release(block)
        return True
    block.cases = <Case *>copy_of(work.cases, block.case_count * sizeof(Case))
    tables.block_count += 1
    return block.cases != NULL


cdef void list_spot_lengths(HoldingTables tables) noexcept:
    """List the lengths that the unseen spot cards allow, by a counting sort on their totals."""
    cdef int next_with_total[TOTALS]
    cdef int index, total
    cdef Lengths lengths
    for index in range(SPOT_LENGTHS):
        lengths = lengths_at(index, SPOT_COUNTS)
        if is_within(lengths, tables.spots):
            tables.first_with_total[total_of(lengths) + 1] += 1
    for total in range(TOTALS - 1):
        next_with_total[total] = tables.first_with_total[total]
        tables.first_with_total[total + 1] += tables.first_with_total[total]
    for index in range(SPOT_LENGTHS):
        lengths = lengths_at(index, SPOT_COUNTS)
        if is_within(lengths, tables.spots):
            tables.spot_lengths[next_with_total[total_of(lengths)]] = lengths
            next_with_total[total_of(lengths)] += 1


cdef void fill_choose(HoldingTables tables) noexcept:
    """Fill `tables.choose`, from Pascal's triangle for one suit."""
    cdef int ways[16][16]
    cdef int taken, left
    memset(ways, 0, sizeof(ways))
    for taken in range(SPOT_COUNTS):
        ways[taken][0] = 1
    for left in range(SPOT_COUNTS):
        ways[0][left] = 1
    for taken in range(1, SPOT_COUNTS):
        for left in range(1, SPOT_COUNTS - taken):
            ways[taken][left] = ways[taken - 1][left] + ways[taken][left - 1]
    for taken in range(256):
        for left in range(256):
            tables.choose[taken][left] = ways[taken & 15][left & 15] * ways[taken >> 4][left >> 4]


cdef void fill_points(HoldingTables tables) noexcept:
    """Fill `tables.points`, each set from the one without its highest bit."""
    cdef int honour, lower_honours
    for honour in range(16):
        for lower_honours in range(1 << honour):
            tables.points[1 << honour | lower_honours] = (
                tables.points[lower_honours] + honour % 4 + 1
            )


cdef class HoldingTables:
    """The counts of the deals that fit four `quotas`, each a `Quota` of quotas.py.

    The first two are the first side. Between them the four take all the `unseen` cards. `advance`
    is told of each of the 625 blocks.
    """

    def __cinit__(self, tuple quotas not None, bytes unseen not None, advance):
        cdef Workspace *work
        cdef Quota *quota
        cdef uint8_t card
        cdef bint had_memory
        cdef int index
        self.conditions = quotas
        for card in unseen:
            if card >= FIRST_HONOUR:
                self.honours |= 1U << (card % 4 * 4 + (card - FIRST_HONOUR) // 4)
            else:
                self.spots += 1U << 4 * (card % 4)
        for index in range(4):
            quota = &self.quotas[index // 2][index % 2]
            given = quotas[index]
            quota.size = given.size
            quota.least = given.least
            quota.most = given.most
            quota.any_shape = given.any_shape
            quota.shape_fits = <bytes?>given.shape_fits
        fill_choose(self)
        fill_points(self)
        list_spot_lengths(self)
        work = <Workspace *>calloc(1, sizeof(Workspace))
        if work == NULL:
            raise MemoryError
        try:
            for index in range(MOST_BLOCKS):
                with nogil:
                    had_memory = add_block(self, work, lengths_at(index, HONOUR_COUNTS))
                if not had_memory:
                    raise MemoryError
                PyErr_CheckSignals()
                advance(1)
        finally:
            free(work)

    def __dealloc__(self):
        cdef int index
        for index in range(MOST_BLOCKS):
            release(&self.blocks[index])

    @property
    def deals(self):
        """The number of ways to divide the cards among the quotas that fit them all."""
        return <object>self.total.high << 64 | self.total.low
