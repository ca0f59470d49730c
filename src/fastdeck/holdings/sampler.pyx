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

cdef uint32_t[FD_PACK + 1][10] ORDERS  # [count][wanted]: of so many cards, where that fits
cdef uint8_t[4][16][4] HONOUR_CARDS  # by suit and set, rising


cdef void fill_constants() noexcept:
    """Fill `ORDERS` and `HONOUR_CARDS`."""
    cdef int count, wanted, suit, held, rank, place
    for count in range(FD_PACK + 1):
        ORDERS[count][0] = 1
        for wanted in range(min(count, 9)):
            ORDERS[count][wanted + 1] = ORDERS[count][wanted] * <uint32_t>(count - wanted)
    for suit in range(4):
        for held in range(16):
            for rank in range(4):
                place = lengths_of(held & ((1 << rank) - 1))
                HONOUR_CARDS[suit][held][place] = FIRST_HONOUR + 4 * rank + suit


fill_constants()


cdef inline fd_pcg stream_of(fd_source *source, uint64_t number) noexcept nogil:
    """Open the stream that picks the holdings of one deal."""
    source.purpose = HOLDINGS
    return fd_open(source, number // FD_BLOCK, number % FD_BLOCK, 0)


cdef inline uint64_t filled_below(uint64_t bits) noexcept nogil:
    """Set every bit below the highest that is set."""
    cdef int power
    for power in range(6):
        bits |= bits >> (1 << power)
    return bits


cdef inline Wide wide_draw(fd_pcg *stream, Wide bound) noexcept nogil:
    """Draw a number below `bound`, which has at most 96 bits."""
    cdef Wide mask = Wide(filled_below(bound.low), filled_below(bound.high))
    cdef Wide point
    if bound.high:
        mask.low = ~0ULL
    while True:
        point.low = fd_next_word(stream)
        point.low = (point.low | <uint64_t>fd_next_word(stream) << 32) & mask.low
        point.high = fd_next_word(stream) & mask.high
        if is_less(point, bound):
            return point


cdef inline uint8_t swap_to_front(uint32_t *word, uint8_t *cards, uint32_t count) noexcept nogil:
    """Bring a random one of `count` cards to the front, and return it."""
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
        cards += PER_WORD
        count -= PER_WORD
        wanted -= PER_WORD
    if wanted:
        word = fd_next_fair_word(stream, ORDERS[count][wanted])
        for i in range(wanted):
            swap_to_front(&word, cards + i, count - i)


cdef class TryingSampler(Sampler):
    """A sampler that deals the `quotas`, as `HoldingTables` takes them, until they all fit."""

    cdef object conditions  # keeps alive the bytes that `quotas` point into
    cdef Quota quotas[4]
    cdef int seats, size
    cdef uint8_t unseen[FD_PACK]
    cdef uint32_t values[FD_PACK]  # a card's points, above its Lengths

    def __cinit__(self, tuple quotas not None, bytes unseen not None):
        cdef Quota *quota
        cdef int card, seat, points
        self.conditions = quotas
        self.seats = len(quotas)
        self.size = len(unseen)
        for seat in range(self.seats):
            quota = &self.quotas[seat]
            given = quotas[seat]
            quota.size = given.size
            quota.least = given.least
            quota.most = given.most
            quota.shape_fits = <bytes?>given.shape_fits
            self.cards += quota.size
        memcpy(self.unseen, <const char *>unseen, self.size)
        for card in range(FD_PACK):
            points = max(card // 4 - FIRST_HONOUR // 4 + 1, 0)
            self.values[card] = points << 16 | 1 << 4 * (card % 4)

    def successes(self, int deals):
        """Count those of the first `deals` deals of the all-zero key that need only one attempt."""
        cdef uint8_t cards[FD_PACK]
        cdef fd_source source
        cdef fd_pcg stream
        cdef int number
        cdef int count = 0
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
        """Write the seats' cards for the deals numbered from `start` on."""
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


cdef inline bint attempt(TryingSampler self, fd_pcg *stream, uint8_t *cards) noexcept nogil:
    """Deal the seats in turn from the front of `cards`. Return False once one does not fit."""
    cdef uint32_t left = self.size
    cdef uint32_t value
    cdef const Quota *quota
    cdef int seat, i
    for seat in range(self.seats):
        quota = &self.quotas[seat]
        pick(stream, cards, left, quota.size)
        value = 0
        for i in range(quota.size):
            value += self.values[cards[i]]
        cards += quota.size
        left -= quota.size
        if not points_fit(quota, value >> 16) & quota.shape_fits[value & 0xFFFF]:
            return False
    return True


cdef inline const Case *find_case(
    HoldingTables tables, Wide point, const Block **its_block
) noexcept nogil:
    """Find, without branches, the first case whose running count passes `point`."""
    cdef const Block *block = tables.blocks
    cdef const Case *case
    cdef int count = tables.block_count
    cdef int half
    while count > 1:
        half = count // 2
        block += half & (is_less(point, block[half - 1].deals_so_far) - 1)
        count -= half
    if block != tables.blocks:
        point = minus(point, (block - 1).deals_so_far)
    case = block.cases
    count = block.case_count
    its_block[0] = block
    while count > 1:
        half = count // 2
        case += half & (is_less(point, case[half - 1].deals_so_far) - 1)
        count -= half
    return case


cdef uint32_t split_honours(
    HoldingTables tables, const Quota *quotas, uint32_t held, Lengths lengths, int point
) noexcept nogil:
    """Return the first quota's honours, in split number `point` of those with the points right."""
    cdef uint16_t sets[MOST_SETS]
    cdef int index = -1
    cdef int points
    if not quotas[1].size:
        return held
    sets_with(held, lengths, sets)
    while point >= 0:
        index += 1
        points = tables.points[sets[index]]
        point -= points_fit(quotas, points) & points_fit(quotas + 1, tables.points[held] - points)
    return sets[index]


cdef inline void place_honours(
    HoldingTables tables, const Block *block, const Case *case, int point, uint32_t *honours
) noexcept nogil:
    """Write each quota's `honours`, in way number `point` of the case."""
    cdef const int16_t *first = block.sides[0].honour_ways + case.splits[0] * block.set_count
    cdef const int16_t *second = block.sides[1].honour_ways + case.splits[1] * block.set_count
    cdef int index = 0
    cdef int side, way
    cdef uint32_t held
    cdef Lengths lengths
    if not tables.quotas[1][1].size + tables.quotas[0][1].size:  # each set is one way
        held = block.sets[point]
        honours[2] = tables.honours ^ held
        honours[0] = held
        honours[1] = 0
        honours[3] = 0
        return
    while point >= first[index] * second[index]:
        point -= first[index] * second[index]
        index += 1
    for side in range(2):
        if side == 0:
            held = block.sets[index]
            way = point // second[index]
        else:
            held = tables.honours ^ block.sets[index]
            way = point % second[index]
        lengths = block.sides[side].honours[case.splits[side]]
        honours[2 * side] = split_honours(tables, tables.quotas[side], held, lengths, way)
        honours[2 * side + 1] = held ^ honours[2 * side]


cdef inline uint32_t split_spots(
    HoldingTables tables, int side, const uint32_t *honours, Lengths held, uint64_t unit,
    uint64_t *point, Lengths *spots
) noexcept nogil:
    """Divide a side's spot cards by running weight, in which each way counts `unit` times.

    Return the ways to make that split, and leave in `point` how far into it the point lies.
    """
    cdef const Quota *quotas = tables.quotas[side]
    cdef Lengths first = lengths_of(honours[2 * side])
    cdef Lengths second = lengths_of(honours[2 * side + 1])
    cdef const uint16_t *taken = tables.spot_lengths
    cdef uint64_t left = point[0]
    cdef uint32_t ways
    if not quotas[1].size:
        spots[2 * side] = held
        spots[2 * side + 1] = 0
        return 1
    taken += tables.first_with_total[quotas[0].size - total_of(first)]
    while True:
        ways = choices(tables, taken[0], held - taken[0])
        ways *= quotas[0].shape_fits[first + taken[0]]
        ways *= quotas[1].shape_fits[(second + held - taken[0]) & 0xFFFF]
        if left < ways * unit:
            spots[2 * side] = taken[0]
            spots[2 * side + 1] = held - taken[0]
            point[0] = left
            return ways
        left -= ways * unit
        taken += 1


cdef inline void place_spots(
    HoldingTables tables, const Block *block, const Case *case, Wide point,
    const uint32_t *honours, Lengths *spots
) noexcept nogil:
    """Write the lengths of each quota's `spots`, in way number `point` of the case."""
    cdef const uint32_t *first = block.sides[0].spot_ways + case.splits[0] * block.spot_count
    cdef const uint32_t *second = block.sides[1].spot_ways + case.splits[1] * block.spot_count
    cdef uint64_t left = point.low
    cdef uint64_t ways
    cdef Py_ssize_t index = -1
    while True:
        index += 1
        ways = <uint64_t>block.spot_choices[index] * first[index] * second[index]
        if left < ways:
            if not point.high:
                break
            point.high -= 1
        left -= ways
    ways = block.spot_choices[index]
    ways *= split_spots(tables, 0, honours, block.spots[index], ways * second[index], &left, spots)
    split_spots(tables, 1, honours, tables.spots - block.spots[index], ways, &left, spots)


cdef class CountingSampler(Sampler):
    """A sampler that walks back through `tables`, which count at least one deal.

    `seats` lists the quotas that are seats with holdings.
    """

    cdef HoldingTables tables
    cdef int seats[4]
    cdef int seat_count
    cdef uint8_t spot_cards[4][ROOM]

    def __cinit__(self, HoldingTables tables not None, seats, bytes unseen not None):
        cdef int seat, quota, suit, place
        self.tables = tables
        self.seat_count = len(seats)
        for seat, quota in enumerate(seats):
            self.seats[seat] = quota
            self.cards += tables.quotas[quota // 2][quota % 2].size
        for suit in range(4):
            spots = [card for card in unseen if card < FIRST_HONOUR and card % 4 == suit]
            for place, card in enumerate(spots):
                self.spot_cards[suit][place] = card

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        """Write the seats' cards for the deals numbered from `start` on."""
        cdef int done = 0
        while done < count:
            deal_together(
                self, &source, start + done, min(count - done, TOGETHER), out + done * self.cards
            )
            done += TOGETHER
        return FD_OK


# One deal, on its way back through the tables.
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
    """Fill `walk.hand` with a quota's honours, and with random spot cards of its lengths."""
    cdef uint32_t held = walk.honours[quota]
    cdef uint32_t word, wanted, count, i, suit
    cdef Lengths lengths = lengths_of(held)
    cdef Lengths spots = walk.spots[quota]
    cdef Lengths dealt = walk.dealt
    cdef uint8_t *hand = walk.hand
    cdef uint8_t *cards
    cdef fd_pcg stream = walk.stream
    for suit in range(4):
        memcpy(hand, HONOUR_CARDS[suit][in_suit(held, suit)], 4)
        hand += in_suit(lengths, suit)
    for suit in range(4):
        cards = walk.spot_cards[suit] + in_suit(dealt, suit)
        count = in_suit(unseen - dealt, suit)
        wanted = in_suit(spots, suit)
        word = fd_next_fair_word(&stream, ORDERS[count][wanted])
        for i in range(wanted):
            hand[i] = swap_to_front(&word, cards + i, count - i)
        hand += wanted
    walk.stream = stream
    walk.dealt = dealt + spots


cdef void deal_together(
    CountingSampler self, fd_source *source, uint64_t start, int count, uint8_t *out
) noexcept nogil:
    """Make up to `TOGETHER` deals, and take each step for all of them before the next."""
    cdef Walk walks[TOGETHER]
    cdef Walk *walk
    cdef fd_pcg stream
    cdef uint32_t word
    cdef int row, seat, quota, size
    for row in range(count):
        walks[row].stream = stream_of(source, start + row)
        walks[row].dealt = 0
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
    for seat in range(self.seat_count):
        quota = self.seats[seat]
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
