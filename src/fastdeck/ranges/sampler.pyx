"""Picks hands from ranges, for all the ranged seats jointly. docs/stream.md defines it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastdeck._core.kernels cimport active
from fastdeck._core.plan cimport MOST_SAMPLED, SAMPLED_CARDS, Sampler
from fastdeck._core.simd cimport (
    FD_BLOCK, FD_MOST_SEATS, FD_OK, FD_PACK, FOUR_CARD_RANGES, RANGES, fd_advance, fd_high_product,
    fd_jump, fd_kernel, fd_leaves_enough, fd_odds_of, fd_open, fd_pcg, fd_range, fd_source,
    fd_status, fd_word,
)

cdef enum:
    MOST_POINTS = 8192  # of a range whose hand is listed for each point
    TWO_CARD_HANDS = 1326
    FOUR_CARD_HANDS = 270725

cdef uint64_t[MOST_SAMPLED] JUMPS
cdef int steps
for steps in range(MOST_SAMPLED):
    JUMPS[steps] = fd_jump(steps)


cdef inline fd_pcg stream_at(
    const fd_source *source, uint64_t start, uint32_t slot, uint32_t attempt
) noexcept nogil:
    """Open the stream of a slot and an attempt, at the word of deal number `start`."""
    return fd_advance(fd_open(source, start // FD_BLOCK, slot, attempt), fd_jump(start % FD_BLOCK))


cdef inline uint64_t take(
    const Combo *combo, int size, uint64_t *used, uint8_t *out
) noexcept nogil:
    """Write a hand and add its cards to `used`. Return those that were used already."""
    cdef uint64_t clash = used[0] & combo.cards
    used[0] |= combo.cards
    memcpy(out, combo.codes, size)
    return clash


cdef inline size_t weighted_index(const Seat *seat, uint64_t point) noexcept nogil:
    """Find the first combination whose running weight passes `point`."""
    cdef size_t index = seat.cutpoints[point >> seat.shift]
    index += seat.running[index] <= point  # mostly enough, and needs no branch
    while seat.running[index] <= point:
        index += 1
    return index


cdef int list_cutpoints(Seat *seat) except -1:
    """List two to four cutpoints a combination, so a search takes under one step on average."""
    cdef uint64_t part
    cdef uint32_t index = 0
    while seat.total >> seat.shift >= 4 * <uint64_t>seat.count:
        seat.shift += 1
    seat.cutpoints = <uint32_t *>malloc(4 * seat.count * sizeof(uint32_t))
    if seat.cutpoints == NULL:
        raise MemoryError
    for part in range(((seat.total - 1) >> seat.shift) + 1):
        while seat.running[index] <= part << seat.shift:
            index += 1
        seat.cutpoints[part] = index
    return 0


cdef int list_points(Seat *seat) except -1:
    """List the hand that each point picks, and then two unknown cards, as `fd_range` needs."""
    cdef int i
    cdef uint64_t point = 0
    seat.by_point = <uint16_t *>malloc((seat.total + 1) * sizeof(uint16_t))
    if seat.by_point == NULL:
        raise MemoryError
    for i in range(seat.count):
        while point < seat.running[i]:
            memcpy(&seat.by_point[point], seat.combos[i].codes, 2)
            point += 1
    seat.by_point[point] = 0xFFFF
    return 0


cdef inline uint64_t pick_freely(
    const Seat *seat, uint32_t word, uint64_t *used, uint8_t *out
) noexcept nogil:
    """Write the two-card hand that `word` picks. Return 0 unless the attempt fails."""
    # fd_is_fair and fd_draw from one product, which saves a twentieth of a trial.
    cdef uint64_t product = <uint64_t>word * seat.odds.outcomes
    cdef uint64_t point = product >> 32
    if seat.heaviest > 1:
        point = weighted_index(seat, point)
    return (<uint32_t>product < seat.odds.floor) | take(&seat.combos[point], 2, used, out)


cdef inline int keep_failures(int *rows, const uint8_t *failed, int count) noexcept nogil:
    """Move the rows that failed to the front, without a branch, and return how many they are."""
    cdef size_t failures = 0
    cdef size_t i
    for i in range(<size_t>count):
        rows[failures] = rows[i]
        failures += failed[i]
    return failures


cdef inline uint64_t wide_draw(
    const fd_source *source, uint64_t start, uint32_t slot, uint32_t attempt, fd_pcg high,
    fd_pcg low, int row, uint64_t bound
) noexcept nogil:
    """Draw a number below `bound`, from the row's words of two streams."""
    cdef uint64_t word
    while True:
        word = <uint64_t>fd_word(high, JUMPS[row]) << 32 | fd_word(low, JUMPS[row])
        if fd_leaves_enough(word * bound, bound, 64):
            return fd_high_product(word, bound)
        # The bound depends on earlier seats, so failing the attempt here would be a bias.
        slot += 64
        high = stream_at(source, start, slot, attempt)
        low = stream_at(source, start, slot + 1, attempt)


cdef int keep_live(Seat *seat, bytes hands, bytes weights, int size, uint64_t unseen) except -1:
    """Give a seat those of its hands that the `unseen` cards can make."""
    cdef const uint8_t *codes = hands
    cdef Py_ssize_t count = len(weights) // 4
    cdef Py_ssize_t most = TWO_CARD_HANDS if size == 2 else FOUR_CARD_HANDS
    cdef Py_ssize_t i, place
    cdef uint32_t unit = 0  # the greatest common divisor of the weights so far
    cdef Combo *combo
    if len(hands) != size * count or count > most:
        raise ValueError("not a range")
    seat.combos = <Combo *>malloc((count + 1) * (sizeof(Combo) + sizeof(uint64_t)))
    if seat.combos == NULL:
        raise MemoryError
    seat.running = <uint64_t *>(seat.combos + count + 1)
    for i in range(count):
        combo = &seat.combos[seat.count]
        memset(combo, 0, sizeof(Combo))
        memcpy(&combo.weight, <const char *>weights + 4 * i, 4)
        for place in range(size):
            combo.codes[place] = codes[size * i + place]
            combo.cards |= 1ULL << min(combo.codes[place], 63)
        if not 0 < combo.weight < 1 << 21:
            raise ValueError("not a range")
        if not combo.cards & ~unseen:
            seat.count += 1
            unit = common_divisor(unit, combo.weight)
    return add_up_weights(seat, unit)


cdef inline uint32_t common_divisor(uint32_t unit, uint32_t weight) noexcept nogil:
    """Return the greatest common divisor, with no division if the two are equal."""
    cdef uint32_t remainder
    while weight and weight != unit:
        remainder = unit % weight
        unit = weight
        weight = remainder
    return unit


cdef int add_up_weights(Seat *seat, uint32_t unit) except -1:
    """Divide a seat's weights by `unit`, and make the tables that pick a hand by its weight."""
    cdef Combo *combo
    cdef Py_ssize_t i
    for i in range(seat.count):
        combo = &seat.combos[i]
        combo.weight = 1 if combo.weight == unit else combo.weight // unit
        seat.total += combo.weight
        seat.running[i] = seat.total
        seat.heaviest = max(seat.heaviest, combo.weight)
    seat.odds = fd_odds_of(max(<uint32_t>seat.total, 1U))
    seat.scale = 1
    if seat.heaviest > 1:
        list_cutpoints(seat)
    return 0


cdef int set_up_free(RangeSampler sampler) except -1:
    """Let the vector kernels pick the hands, if every range is small enough for them."""
    cdef int seat
    sampler.in_vectors = sampler.hand_size == 2
    for seat in range(sampler.seats):
        sampler.in_vectors &= sampler.ranges[seat].total <= MOST_POINTS
    if sampler.in_vectors:
        for seat in range(sampler.seats):
            list_points(&sampler.ranges[seat])
    return 0


cdef int set_up_guided(RangeSampler sampler, tracked, ways, scales) except -1:
    """Keep the table of ways, and mark each hand's tracked cards."""
    cdef Combo *combo
    cdef int seat, i
    sampler.ways = ways
    if ways is None or ways.shape != (sampler.seats + 1, 1 << len(tracked)):
        raise ValueError("the table of ways does not fit the ranges")
    bits = {card: 1 << index for index, card in enumerate(tracked)}
    for seat in range(sampler.seats):
        sampler.ranges[seat].scale = scales[seat]
        for i in range(sampler.ranges[seat].count):
            combo = &sampler.ranges[seat].combos[i]
            combo.tracked = bits.get(combo.codes[0], 0) | bits.get(combo.codes[1], 0)
    return 0


cdef class RangeSampler(Sampler):
    """A sampler that gives each of some seats a hand from its range.

    `ranges` holds each seat's hands of `hand_size` cards, highest first, and their weights as
    uint32. Nothing may be sampled if a seat has no hand left among the `unseen` cards.

    With `tracked` cards, `ways[seat][used]` guides a seat round them, in units of `scales[seat]`.
    """

    def __cinit__(
        self, ranges, int hand_size, bytes unseen not None, tracked=(), ways=None, scales=()
    ):
        cdef uint64_t live = 0
        cdef uint8_t card
        cdef int seat
        if not 0 < len(ranges) <= FD_MOST_SEATS:
            raise ValueError("too few or too many ranges")
        if not (hand_size == 2 or (hand_size == 4 and len(ranges) <= 13 and not tracked)):
            raise ValueError("these hands cannot be sampled")
        self.seats = len(ranges)
        self.hand_size = hand_size
        self.guided = len(tracked) > 0
        self.cards = hand_size * self.seats
        for card in unseen:
            if card < FD_PACK:
                live |= 1ULL << card
        for seat in range(self.seats):
            hands, weights = ranges[seat]
            keep_live(&self.ranges[seat], hands, weights, hand_size, live)
        if self.guided:
            set_up_guided(self, tracked, ways, scales)
        else:
            set_up_free(self)

    def __dealloc__(self):
        cdef int seat
        for seat in range(self.seats):
            free(self.ranges[seat].combos)
            free(self.ranges[seat].cutpoints)
            free(self.ranges[seat].by_point)

    @property
    def sizes(self):
        """The number of hands that each seat has left."""
        return [self.ranges[seat].count for seat in range(self.seats)]

    def live_hands(self):
        """Return each seat's remaining hands of two cards, as (high card, low card, weight)."""
        cdef Combo combo
        return tuple([
            tuple([
                (combo.codes[0], combo.codes[1], combo.weight)
                for combo in self.ranges[seat].combos[:self.ranges[seat].count]
            ])
            for seat in range(self.seats)
        ])

    def successes(self, int size, int deals):
        """Count those of the first `deals` deals of the all-zero key that need only one attempt."""
        cdef fd_source source
        cdef uint8_t out[SAMPLED_CARDS]
        cdef int start = 0
        cdef int failures = 0
        cdef int count
        memset(&source, 0, sizeof(source))
        source.size = size
        while start < deals:
            count = min(deals - start, self.span())
            failures += self.pick(active(), source, start, count, out, 1)
            start += count
        return deals - failures

    cdef fd_status sample(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out
    ) noexcept nogil:
        """Write the seats' hands for the deals numbered from `start` on."""
        self.pick(kernel, source, start, count, out, 0)
        return FD_OK

    cdef int pick(
        self, const fd_kernel *kernel, fd_source source, uint64_t start, int count, uint8_t *out,
        uint32_t attempts
    ) noexcept nogil:
        """Write each seat's cards for deals in one block.

        Return how many deals are still without hands after `attempts` attempts. 0 attempts means
        as many as it takes.
        """
        cdef int rows[MOST_SAMPLED]  # those that still need hands
        cdef uint32_t attempt = 0
        cdef int i
        source.purpose = RANGES if self.hand_size == 2 else FOUR_CARD_RANGES
        cdef bint in_vectors = self.in_vectors and kernel.pick_hands != NULL
        if not in_vectors:  # a kernel's first attempt takes every row without a list
            for i in range(count):
                rows[i] = i
        # One attempt for all the deals that need it, so that each stream is opened once.
        while count and (attempts == 0 or attempt < attempts):
            if in_vectors:
                count = self.vector_attempt(kernel, &source, start, attempt, rows, count, out)
            elif self.guided or self.hand_size == 4:
                count = self.wide_attempt(&source, start, attempt, rows, count, out)
            else:
                count = self.free_attempt(kernel, &source, start, attempt, rows, count, out)
            attempt += 1
        return count

    cdef int vector_attempt(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t start, uint32_t attempt,
        int *rows, int count, uint8_t *out
    ) noexcept nogil:
        """Do as `free_attempt` does, in a vector kernel."""
        cdef fd_range ranges[FD_MOST_SEATS]
        cdef fd_pcg streams[FD_MOST_SEATS]
        cdef uint64_t jumps[MOST_SAMPLED]
        cdef uint64_t jump = fd_jump(start % FD_BLOCK)
        cdef int i, seat
        for seat in range(self.seats):
            ranges[seat].odds = self.ranges[seat].odds
            ranges[seat].hands = self.ranges[seat].by_point
            streams[seat] = fd_advance(fd_open(source, start // FD_BLOCK, seat, attempt), jump)
        if attempt:
            memset(&jumps[(count - 1) // 64 * 64], 0, 64 * sizeof(uint64_t))
            for i in range(count):
                jumps[i] = JUMPS[rows[i]]
        return kernel.pick_hands(
            ranges, streams, self.seats, &jumps[0] if attempt else &JUMPS[0], not attempt, rows,
            count, out,
        )

    cdef int free_attempt(
        self, const fd_kernel *kernel, const fd_source *source, uint64_t start, uint32_t attempt,
        int *rows, int count, uint8_t *out
    ) noexcept nogil:
        """Pick two-card hands for the `rows`, each seat without regard to the others.

        Keep the rows that fail, and return how many they are.
        """
        cdef uint32_t words[SAMPLED_CARDS >> 1]  # by seat, `step` apart
        cdef uint8_t failed[MOST_SAMPLED]
        cdef Seat first, second
        cdef fd_pcg stream
        cdef uint64_t used, clash
        cdef uint8_t *hands
        cdef size_t seats = self.seats
        cdef size_t step = (count + 63) // 64 * 64
        cdef size_t i, seat
        for seat in range(seats):
            stream = stream_at(source, start, seat, attempt)
            if attempt == 0:
                kernel.words(stream, step, words + seat * step)
            else:
                for i in range(<size_t>count):
                    words[seat * step + i] = fd_word(stream, JUMPS[rows[i]])
        if seats == 2:  # the commonest case, with copies that can stay in registers
            first = self.ranges[0]
            second = self.ranges[1]
            for i in range(<size_t>count):
                used = 0
                hands = out + 4 * <size_t>rows[i]
                clash = pick_freely(&first, words[i], &used, hands)
                clash |= pick_freely(&second, words[step + i], &used, hands + 2)
                failed[i] = clash != 0
            return keep_failures(rows, failed, count)
        for i in range(<size_t>count):
            used = 0
            clash = 0
            hands = out + 2 * seats * rows[i]
            for seat in range(seats):
                clash |= pick_freely(
                    &self.ranges[seat], words[seat * step + i], &used, hands + 2 * seat
                )
            failed[i] = clash != 0
        return keep_failures(rows, failed, count)

    cdef int wide_attempt(
        self, const fd_source *source, uint64_t start, uint32_t attempt, int *rows, int count,
        uint8_t *out
    ) noexcept nogil:
        """Do as `free_attempt` does, for the attempts that take 64-bit words."""
        cdef Attempt pending[MOST_SAMPLED]
        cdef int failures = 0
        cdef int i, seat, kept
        for i in range(count):
            pending[i] = Attempt(used=0, failed=0, tracked=0, row=rows[i])
        for seat in range(self.seats):
            if self.guided:
                self.pick_guided(source, start, seat, attempt, pending, count, out)
            else:
                self.pick_four(source, start, seat, attempt, pending, count, out)
            # An attempt that has failed needs no hands for the later seats. To save a branch, each
            # goes on both lists, and only one of them grows.
            kept = 0
            for i in range(count):
                rows[failures] = pending[i].row
                pending[kept] = pending[i]
                failures += pending[kept].failed != 0
                kept += pending[kept].failed == 0
            count = kept
            if not count:
                break
        return failures

    cdef void pick_guided(
        self, const fd_source *source, uint64_t start, int seat, uint32_t attempt,
        Attempt *pending, int count, uint8_t *out
    ) noexcept nogil:
        """Pick one seat's hands, each weighted by the ways that it leaves for the later seats."""
        cdef const Seat *hands = &self.ranges[seat]
        cdef fd_pcg high = stream_at(source, start, 2 * seat, attempt)
        cdef fd_pcg low = stream_at(source, start, 2 * seat + 1, attempt)
        cdef const Combo *combo
        cdef uint64_t bound, point, share
        cdef int i, hand
        for i in range(count):
            bound = self.ways[seat, pending[i].tracked] * hands.scale
            if bound == 0:
                pending[i].failed = 1
                continue
            point = wide_draw(source, start, 2 * seat, attempt, high, low, pending[i].row, bound)
            for hand in range(hands.count):
                combo = &hands.combos[hand]
                if combo.tracked & pending[i].tracked:
                    continue
                share = self.ways[seat + 1, pending[i].tracked | combo.tracked]
                share *= combo.weight
                if point < share:
                    pending[i].failed = take(
                        combo, 2, &pending[i].used, out + 2 * (pending[i].row * self.seats + seat)
                    )
                    pending[i].tracked |= combo.tracked
                    break
                point -= share
            else:  # the point fell in what rounding up added to the bound
                pending[i].failed = 1

    cdef void pick_four(
        self, const fd_source *source, uint64_t start, int seat, uint32_t attempt,
        Attempt *pending, int count, uint8_t *out
    ) noexcept nogil:
        """Pick one seat's four-card hands. Words have 64 bits, as weights can total over 2^32."""
        cdef const Seat *hands = &self.ranges[seat]
        cdef fd_pcg high = stream_at(source, start, 2 * seat, attempt)
        cdef fd_pcg low = stream_at(source, start, 2 * seat + 1, attempt)
        cdef uint64_t point
        cdef int i, row
        for i in range(count):
            row = pending[i].row
            point = wide_draw(source, start, 2 * seat, attempt, high, low, row, hands.total)
            if hands.heaviest > 1:
                point = weighted_index(hands, point)
            pending[i].failed |= take(
                &hands.combos[point], 4, &pending[i].used, out + 4 * (row * self.seats + seat)
            )
