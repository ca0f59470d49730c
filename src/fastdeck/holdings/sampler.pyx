"""Picks the unknown cards of the seats that have holdings. docs/stream.md defines it."""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastdeck._core.plan cimport Sampler
from fastdeck._core.simd cimport (
    FD_BLOCK, FD_OK, FD_PACK, HOLDINGS, fd_draw, fd_kernel, fd_next_fair_word, fd_next_word,
    fd_open, fd_pcg, fd_source, fd_status,
)
from fastdeck.holdings.tables cimport (
    FIRST_HONOUR, MOST_SETS, Block, Case, HoldingTables, Lengths, Quota, Wide, choices, in_suit,
    is_less, lengths_of, minus, points_fit, sets_with, total_of,
)


cdef enum:
    PER_WORD = 5  # draws; 52^5 is below 2^32
    ROOM = 16  # for a suit's spot cards, or a hand
    TOGETHER = 64  # deals that take each step in turn, so that none waits on its last step

cdef uint32_t[FD_PACK + 1][10] ORDERS  # of k out of n cards, where that fits
cdef uint8_t[4][16][4] HONOUR_CARDS  # by suit and set, rising


cdef void fill_constants() noexcept:
    cdef int n, k, suit, held, rank
    for n in range(FD_PACK + 1):
        ORDERS[n][0] = 1
        for k in range(min(n, 9)):
            ORDERS[n][k + 1] = ORDERS[n][k] * <uint32_t>(n - k)
    for suit in range(4):
        for held in range(16):
            for rank in range(4):
                HONOUR_CARDS[suit][held][lengths_of(held & ((1 << rank) - 1))] = (
                    4 * (9 + rank) + suit
                )


fill_constants()


cdef inline fd_pcg stream_of(fd_source *source, uint64_t number) noexcept nogil:
    source.purpose = HOLDINGS
    return fd_open(source, number // FD_BLOCK, number % FD_BLOCK, 0)


cdef inline uint64_t filled_below(uint64_t bits) noexcept nogil:
    cdef int power
    for power in range(6):
        bits |= bits >> (1 << power)
    return bits


cdef inline Wide wide_draw(fd_pcg *stream, Wide bound) noexcept nogil:
    cdef Wide mask = Wide(filled_below(bound.low), filled_below(bound.high)), point
    if bound.high:
        mask.low = ~0ULL
    while True:
        point.low = fd_next_word(stream)
        point.low = (point.low | <uint64_t>fd_next_word(stream) << 32) & mask.low
        point.high = fd_next_word(stream) & mask.high
        if is_less(point, bound):
            return point


cdef inline uint8_t swap_to_front(uint32_t *word, uint8_t *cards, uint32_t count) noexcept nogil:
    cdef size_t other = fd_draw(word, count)
    cdef uint8_t card = cards[other]
    cards[other] = cards[0]
    cards[0] = card
    return card


cdef inline void pick(fd_pcg *stream, uint8_t *cards, int count, int wanted) noexcept nogil:
    """Bring `wanted` of `count` cards to the front, in random order."""
    cdef uint32_t word
    cdef int i
    while wanted >= PER_WORD:
        word = fd_next_fair_word(stream, ORDERS[count][PER_WORD])
        for i in range(PER_WORD):
            swap_to_front(&word, cards + i, count - i)
        cards, count, wanted = cards + PER_WORD, count - PER_WORD, wanted - PER_WORD
    if wanted:
        word = fd_next_fair_word(stream, ORDERS[count][wanted])
        for i in range(wanted):
            swap_to_front(&word, cards + i, count - i)


cdef class TriedHoldings(Sampler):
    """Deals the `quotas`, as `HoldingTables` takes them, until they all fit."""

    cdef object conditions
    cdef Quota quotas[4]
    cdef int seats, size
    cdef uint8_t unseen[FD_PACK]
    cdef uint32_t values[FD_PACK]  # a card's points, above its Lengths

    def __cinit__(self, tuple quotas not None, bytes unseen not None):
        cdef Quota *quota
        cdef int card, k
        self.conditions, self.seats, self.size = quotas, len(quotas), len(unseen)
        for k in range(self.seats):
            quota = &self.quotas[k]
            quota.size, quota.least, quota.most = quotas[k][:3]
            quota.shape_fits = <bytes?>quotas[k][4]
            self.cards += quota.size
        memcpy(self.unseen, <const char *>unseen, self.size)
        for card in range(FD_PACK):
            self.values[card] = max(card // 4 - 8, 0) << 16 | 1 << 4 * (card % 4)

    def successes(self, int deals):
        """How many of the first `deals` deals of the all-zero key need only one attempt."""
        cdef uint8_t cards[FD_PACK]
        cdef fd_source source
        cdef fd_pcg stream
        cdef int number, count = 0
        memset(&source, 0, sizeof(source))
        source.size = self.size
        for number in range(deals):
            memcpy(cards, self.unseen, FD_PACK)
            stream = stream_of(&source, number)
            count += attempt(self, &stream, cards)
        return count

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        cdef uint8_t cards[FD_PACK]
        cdef fd_pcg stream
        cdef int row
        for row in range(count):
            memcpy(cards, self.unseen, FD_PACK)
            stream = stream_of(&source, start + row)
            while not attempt(self, &stream, cards):
                pass
            memcpy(out + row * self.cards, cards, self.cards)
        return FD_OK


cdef inline bint attempt(TriedHoldings self, fd_pcg *stream, uint8_t *cards) noexcept nogil:
    cdef uint32_t left = self.size, value
    cdef const Quota *quota
    cdef int k, i
    for k in range(self.seats):
        quota, value = &self.quotas[k], 0
        pick(stream, cards, left, quota.size)
        for i in range(quota.size):
            value += self.values[cards[i]]
        cards, left = cards + quota.size, left - quota.size
        if not points_fit(quota, value >> 16) & quota.shape_fits[value & 0xFFFF]:
            return False
    return True


cdef inline const Case *find_case(
    HoldingTables tables, Wide point, const Block **found
) noexcept nogil:
    """The first case whose running count passes `point`, found without branches."""
    cdef const Block *block = tables.blocks
    cdef const Case *case
    cdef int count = tables.block_count, half
    while count > 1:
        half = count // 2
        block += half & (is_less(point, block[half - 1].deals_so_far) - 1)
        count -= half
    if block != tables.blocks:
        point = minus(point, (block - 1).deals_so_far)
    found[0], case, count = block, block.cases, block.case_count
    while count > 1:
        half = count // 2
        case += half & (is_less(point, case[half - 1].deals_so_far) - 1)
        count -= half
    return case


cdef uint32_t split_honours(
    HoldingTables tables, const Quota *quotas, uint32_t held, Lengths lengths, int point
) noexcept nogil:
    """The first quota's honours, in split number `point` of those with the points right."""
    cdef uint16_t sets[MOST_SETS]
    cdef int k = -1, points
    if not quotas[1].size:
        return held
    sets_with(held, lengths, sets)
    while point >= 0:
        k += 1
        points = tables.points[sets[k]]
        point -= points_fit(quotas, points) & points_fit(quotas + 1, tables.points[held] - points)
    return sets[k]


cdef inline void place_honours(
    HoldingTables tables, const Block *block, const Case *case, int point, uint32_t *honours
) noexcept nogil:
    cdef const int16_t *first = block.sides[0].honour_ways + case.splits[0] * block.set_count
    cdef const int16_t *second = block.sides[1].honour_ways + case.splits[1] * block.set_count
    cdef int k = 0, side
    cdef uint32_t held
    if not tables.quotas[1][1].size + tables.quotas[0][1].size:  # each set is one way
        honours[0], honours[2] = block.sets[point], tables.honours ^ block.sets[point]
        honours[1] = honours[3] = 0
        return
    while point >= first[k] * second[k]:
        point, k = point - first[k] * second[k], k + 1
    for side in range(2):
        held = tables.honours ^ block.sets[k] if side else block.sets[k]
        honours[2 * side] = split_honours(
            tables, tables.quotas[side], held, block.sides[side].honours[case.splits[side]],
            point % second[k] if side else point // second[k],
        )
        honours[2 * side + 1] = held ^ honours[2 * side]


cdef inline uint32_t split_spots(
    HoldingTables tables, int side, const uint32_t *honours, Lengths held, uint64_t unit,
    uint64_t *point, Lengths *spots
) noexcept nogil:
    """Divides a side's spot cards by running weight, in which each way counts `unit` times.
    Returns the ways to make that split, and leaves in `point` how far into it the point lies."""
    cdef const Quota *quotas = tables.quotas[side]
    cdef Lengths first = lengths_of(honours[2 * side]), second = lengths_of(honours[2 * side + 1])
    cdef const uint16_t *taken = tables.spot_lengths
    cdef uint64_t left = point[0]
    cdef uint32_t ways
    if not quotas[1].size:
        spots[2 * side], spots[2 * side + 1] = held, 0
        return 1
    taken += tables.first_with_total[quotas[0].size - total_of(first)]
    while True:
        ways = choices(tables, taken[0], held - taken[0])
        ways *= quotas[0].shape_fits[first + taken[0]]
        ways *= quotas[1].shape_fits[(second + held - taken[0]) & 0xFFFF]
        if left < ways * unit:
            spots[2 * side], spots[2 * side + 1], point[0] = taken[0], held - taken[0], left
            return ways
        left, taken = left - ways * unit, taken + 1


cdef inline void place_spots(
    HoldingTables tables, const Block *block, const Case *case, Wide point,
    const uint32_t *honours, Lengths *spots
) noexcept nogil:
    cdef const uint32_t *first = block.sides[0].spot_ways + case.splits[0] * block.spot_count
    cdef const uint32_t *second = block.sides[1].spot_ways + case.splits[1] * block.spot_count
    cdef uint64_t ways, left = point.low
    cdef Py_ssize_t k = -1
    while True:
        k += 1
        ways = <uint64_t>block.spot_choices[k] * first[k] * second[k]
        if left < ways:
            if not point.high:
                break
            point.high -= 1
        left -= ways
    ways = block.spot_choices[k]
    ways *= split_spots(tables, 0, honours, block.spots[k], ways * second[k], &left, spots)
    split_spots(tables, 1, honours, tables.spots - block.spots[k], ways, &left, spots)


cdef class CountedHoldings(Sampler):
    """Walks back through `tables`, which count at least one deal. `seats` lists the quotas that
    are seats with holdings."""

    cdef HoldingTables tables
    cdef int seats[4]
    cdef int seat_count
    cdef uint8_t spot_cards[4][ROOM]

    def __cinit__(self, HoldingTables tables not None, seats, bytes unseen not None):
        cdef int k, quota, suit
        self.tables, self.seat_count = tables, len(seats)
        for k, quota in enumerate(seats):
            self.seats[k] = quota
            self.cards += tables.quotas[quota // 2][quota % 2].size
        for suit in range(4):
            spots = [card for card in unseen if card < FIRST_HONOUR and card % 4 == suit]
            for k, card in enumerate(spots):
                self.spot_cards[suit][k] = card

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        cdef int done = 0
        while done < count:
            deal_together(
                self, &source, start + done, min(count - done, TOGETHER), out + done * self.cards
            )
            done += TOGETHER
        return FD_OK


cdef struct Walk:
    fd_pcg stream
    Wide point
    const Block *block
    const Case *case
    uint32_t honours[4]
    Lengths spots[4]
    uint8_t spot_cards[4][ROOM]
    uint8_t hand[ROOM + 4]  # honours are copied four at a time
    Lengths dealt  # of the spot cards


cdef inline void gather_hand(Walk *walk, Lengths unseen, int quota) noexcept nogil:
    cdef uint32_t held = walk.honours[quota], word, wanted, count, i, suit
    cdef Lengths lengths = lengths_of(held), spots = walk.spots[quota], dealt = walk.dealt
    cdef uint8_t *hand = walk.hand
    cdef uint8_t *cards
    cdef fd_pcg stream = walk.stream
    for suit in range(4):
        memcpy(hand, HONOUR_CARDS[suit][in_suit(held, suit)], 4)
        hand += in_suit(lengths, suit)
    for suit in range(4):
        cards = walk.spot_cards[suit] + in_suit(dealt, suit)
        count, wanted = in_suit(unseen - dealt, suit), in_suit(spots, suit)
        word = fd_next_fair_word(&stream, ORDERS[count][wanted])
        for i in range(wanted):
            hand[i] = swap_to_front(&word, cards + i, count - i)
        hand += wanted
    walk.stream, walk.dealt = stream, dealt + spots


cdef void deal_together(
    CountedHoldings self, fd_source *source, uint64_t start, int count, uint8_t *out
) noexcept nogil:
    cdef Walk walks[TOGETHER]
    cdef Walk *walk
    cdef fd_pcg stream
    cdef uint32_t word
    cdef int row, k, quota, size
    for row in range(count):
        walks[row].stream, walks[row].dealt = stream_of(source, start + row), 0
        memcpy(walks[row].spot_cards, self.spot_cards, sizeof(self.spot_cards))
    for row in range(count):
        walks[row].point = wide_draw(&walks[row].stream, self.tables.total)
    for row in range(count):
        walks[row].case = find_case(self.tables, walks[row].point, &walks[row].block)
    for row in range(count):
        walk = &walks[row]
        word = fd_next_fair_word(&walk.stream, walk.case.honour_ways)
        place_honours(
            self.tables, walk.block, walk.case, fd_draw(&word, walk.case.honour_ways), walk.honours
        )
        walk.point = wide_draw(&walk.stream, walk.case.spot_ways)
    for row in range(count):
        walk = &walks[row]
        place_spots(self.tables, walk.block, walk.case, walk.point, walk.honours, walk.spots)
    for k in range(self.seat_count):
        quota = self.seats[k]
        size = self.tables.quotas[quota // 2][quota % 2].size
        for row in range(count):
            gather_hand(&walks[row], self.tables.spots, quota)
        for row in range(count):
            stream = walks[row].stream
            pick(&stream, walks[row].hand, size, size - 1)
            walks[row].stream = stream
        for row in range(count):
            memcpy(out + row * self.cards, walks[row].hand, size)
        out += size
