"""Walks every way to complete a deal, once for each set of ways that differ only in suits."""

from itertools import permutations

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from fastdeck._core.kernels cimport active
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport (
    FD_BLOCK, FD_MOST_SEATS, FD_OK, FD_PACK, FD_UNKNOWN, count_bits, fd_outcomes, fd_plan,
    no_rows, with_suits,
)
from fastdeck.odds.runouts cimport MOST_OPEN, THE_BOARD, Group, Runouts
from fastdeck.ranges.sampler cimport Combo, RangeSampler, Seat


cdef enum:
    ROWS_BETWEEN_POLLS = 1 << 17
    WEIGHT_BITS = 11  # a range's weights are played in two parts, which the kernels can add
    WEIGHT_MASK = (1 << WEIGHT_BITS) - 1
    EXCHANGE_COUNT = 24

cdef object empty = np.empty
cdef uint8_t[EXCHANGE_COUNT][4] EXCHANGES  # of suits; the first changes nothing
EXCHANGES = list(permutations(range(4)))
# About how many classes so many cards fall into; see runouts.pyx.
cdef double[MOST_OPEN + 1] CLASSES = [1, 52, 250, 2000, 12_000, 60_000, 200_000, 500_000]


cdef inline uint64_t exchanged(uint64_t cards, int exchange) noexcept nogil:
    """Return a set of cards with its suits exchanged."""
    return with_suits(cards, EXCHANGES[exchange])


cdef inline uint64_t as_word(const uint8_t *codes) noexcept nogil:
    """Return four cards as the bytes of a word, from the lowest."""
    return codes[0] | codes[1] << 8 | codes[2] << 16 | codes[3] << 24


cdef bint keeps_range(const Seat *seat, int exchange) noexcept nogil:
    """Say whether an exchange of suits turns each hand of a range into one of equal weight."""
    cdef int i, low, high, middle
    cdef uint64_t image
    for i in range(seat.count):
        image = exchanged(seat.combos[i].cards, exchange)
        low = 0
        high = seat.count - 1
        while low < high:
            middle = (low + high) // 2
            if seat.combos[middle].cards < image:
                low = middle + 1
            else:
                high = middle
        if seat.combos[low].cards != image or seat.combos[low].weight != seat.combos[i].weight:
            return False
    return True


cdef inline void count_like_suits(uint32_t symmetries, int *stands_for) noexcept nogil:
    """Write how many suits each one looks like, or 0 if a lower suit is among them."""
    cdef int suit, exchange, images
    for suit in range(4):
        images = 0
        for exchange in range(EXCHANGE_COUNT):
            images |= (symmetries >> exchange & 1) << EXCHANGES[exchange][suit]
        stands_for[suit] = 0 if images & ((1 << suit) - 1) else count_bits(images)


cdef inline double ways_to_choose(int cards, int count) noexcept nogil:
    """Return C(cards, count)."""
    cdef double ordered = 1
    cdef double orders = 1
    cdef int i
    for i in range(count):
        ordered *= max(cards - i, 0)
        orders *= i + 1
    return ordered / orders


@cython.final
cdef class Enumeration:
    """One thread's walk through the ways to complete a deal.

    Groups of unknown cards are chosen in turn, and the last is left to `Runouts`. `contenders` is
    as for `Scorer.play`.
    """

    def __cinit__(self, Scorer scorer not None, tuple contenders not None=()):
        cdef int most_pots = scorer.list_pots(contenders, self.contenders)
        cdef int cells = most_pots * scorer.rules.seats * fd_outcomes(&scorer.rules)
        self.scorer = scorer
        self.runouts = Runouts.__new__(Runouts)
        self.runouts.kernel = active()
        self.runouts.rules = scorer.rules
        self.pots = <double *>calloc(cells, sizeof(double) + sizeof(uint64_t))
        if self.pots == NULL:
            raise MemoryError
        self.runouts.pots.count = most_pots
        self.runouts.pots.contenders = self.contenders
        self.runouts.pots.tallies = <uint64_t *>(self.pots + cells)

    def __dealloc__(self):
        free(self.pots)

    def set_position(self, bytes row not None, bytes unseen not None, ranged, RangeSampler sampler):
        """Check and load a position. `sampler` holds the hands of the `ranged` seats."""
        cdef uint64_t cards = 0
        cdef uint32_t seats = 0
        cdef uint8_t card
        cdef int seat
        for card in unseen:
            cards |= 1ULL << (card & 63)
        for seat in ranged:
            seats |= 1U << (seat & 31)
        if len(row) != (<Scorer>self.scorer).width or cards >> FD_PACK:
            raise ValueError("the row does not fit the rules")
        if count_bits(seats) != (0 if sampler is None else sampler.seats):
            raise ValueError("the ranges do not fit the seats")
        if sampler is not None and sampler.hand_size != self.runouts.rules.hole:
            raise ValueError("the ranges do not fit the hands")
        self.sampler = sampler
        self.load(row, cards, seats)

    def size(self):
        """Return the most deals that there can be, about how many are played, and the parts."""
        cdef int parts = 1
        if self.group_count > 1:
            parts = self.ranges[0].count if self.ranges[0] != NULL else FD_PACK
        return self.count_deals(False), self.count_deals(True), parts

    def run(self, int part, list stopped not None):
        """Walk one part: that where the first group has this hand, or this highest card.

        Return the weight of each seat's outcomes, the total weight and the number of deals. It
        gives up once `stopped` has an entry.
        """
        cdef Py_buffer view
        self.stopped = stopped
        with nogil:
            self.walk_part(part)
        cdef int outcomes = fd_outcomes(&self.runouts.rules)
        pots = empty((self.cells // outcomes, outcomes))
        PyObject_GetBuffer(pots, &view, PyBUF_WRITABLE)
        memcpy(view.buf, self.pots, view.len)
        PyBuffer_Release(&view)
        return pots, self.total, int(self.deals)

    cdef void seat(self, int seats, int pots, const uint32_t *contenders) noexcept nogil:
        """Set the seats and pots of positions to come, up to as many as this walk was made for."""
        self.runouts.rules.seats = seats
        self.runouts.pots.count = pots
        memcpy(self.contenders, contenders, pots * sizeof(uint32_t))

    cdef void load(self, const uint8_t *row, uint64_t unseen, uint32_t ranged) noexcept nogil:
        """Put a position's unknown cards into groups, in the order in which they are dealt."""
        cdef int seats = self.runouts.rules.seats
        cdef int hole = self.runouts.rules.hole
        cdef int count = 0
        cdef int seat, column, first, stop, largest
        cdef Group *group

        # Ranged seats go first, since the others take whatever those leave.
        for seat in range(seats):
            if ranged >> seat & 1:
                self.ranges[count] = &self.sampler.ranges[count]
                group = &self.groups[count]
                group.seat = seat
                group.size = hole
                for column in range(hole):
                    group.columns[column] = seat * hole + column
                count += 1

        largest = count
        for seat in range(seats + 1):  # and then the board
            first = seat * hole
            stop = first + (hole if seat < seats else self.runouts.rules.board)
            for column in range(first, stop):
                self.runouts.row[column] = row[column] if row[column] < FD_PACK else 0
            if seat < seats and ranged >> seat & 1:
                continue
            self.ranges[count] = NULL
            group = &self.groups[count]
            group.seat = seat if seat < seats else THE_BOARD
            group.size = 0
            for column in range(first, stop):
                if row[column] == FD_UNKNOWN:
                    group.columns[group.size] = column
                    group.size += 1
            if group.size:
                if group.size >= self.groups[largest].size:
                    largest = count
                count += 1

        # The largest goes last, where classes save the most.
        if largest < count:
            self.groups[largest], self.groups[count - 1] = (
                self.groups[count - 1], self.groups[largest]
            )
        self.group_count = count
        self.root = Branch(unseen=unseen, symmetries=1, weight=1, deals=1)
        self.runouts.group.size = 0
        if count:
            self.runouts.group = self.groups[count - 1]
        if count > 1 or self.runouts.group.size > 2:
            self.root.symmetries = self.find_symmetries(row)

    cdef uint32_t find_symmetries(self, const uint8_t *row) noexcept nogil:
        """Return the exchanges that change no seat's cards or range, nor the board or the deck."""
        cdef int set_count = self.runouts.rules.seats + 2
        cdef uint64_t sets[FD_MOST_SEATS + 2]
        cdef uint32_t symmetries = 1
        cdef int exchange, i, level
        cdef bint alike
        memset(sets, 0, sizeof(sets))
        list_card_sets(&self.runouts.rules, row, self.root.unseen, sets)
        for exchange in range(1, EXCHANGE_COUNT):
            alike = True
            for i in range(set_count):
                alike = alike and exchanged(sets[i], exchange) == sets[i]
            for level in range(self.group_count):
                if alike and self.ranges[level] != NULL:
                    alike = keeps_range(self.ranges[level], exchange)
            symmetries |= <uint32_t>alike << exchange
        return symmetries

    cdef double count_deals(self, bint by_class) noexcept nogil:
        """Return the most deals that there can be, or `by_class`, about how many are played."""
        cdef int left = count_bits(self.root.unseen)
        cdef double before = 1  # the ways to deal all but the last group
        cdef double ways = 1  # and to deal the last
        cdef int level
        for level in range(self.group_count):
            before *= ways
            if self.ranges[level] != NULL:
                ways = self.ranges[level].count
            else:
                ways = ways_to_choose(left, self.groups[level].size)
            left -= self.groups[level].size
        if not by_class:
            return before * ways

        cdef int symmetries = count_bits(self.root.symmetries)
        cdef double rows = before * ways / symmetries
        cdef bint last_is_open = self.group_count > 0 and self.ranges[self.group_count - 1] == NULL
        if last_is_open and self.runouts.has_classes():
            before = max(before / symmetries, 1.0)
            rows = min(rows, before * CLASSES[self.runouts.group.size])
        return rows

    cdef void clear(self) noexcept nogil:
        """Forget the last results."""
        cdef int seats = self.runouts.rules.seats
        self.cells = self.runouts.pots.count * seats * fd_outcomes(&self.runouts.rules)
        memset(self.pots, 0, self.cells * sizeof(double))
        memset(self.runouts.pots.tallies, 0, self.cells * sizeof(uint64_t))
        self.weight = 0
        self.total = 0
        self.deals = 0

    cdef int walk_part(self, int part) except -1 nogil:
        """Walk a part, or the WHOLE_WALK, and leave the results in `pots`, `total` and `deals`."""
        self.clear()
        self.part = part
        self.walk(0, self.root)
        self.weigh(0)
        return 0

    cdef int sample(self, const fd_plan *plan, uint64_t trials) except -1 nogil:
        """Play the first deals of a plan, and leave their results where a walk would."""
        cdef uint64_t done = 0
        cdef int count, status
        self.clear()
        self.weigh(1)
        while done < trials and not self.poll():
            count = min(trials - done, <uint64_t>FD_BLOCK)
            status = self.runouts.kernel.play(
                plan, &self.runouts.rules, done, count, no_rows(), &self.runouts.pots
            )
            if status != FD_OK:
                with gil:
                    raise MemoryError
            self.runouts.played += count
            done += count
        self.weigh(0)
        self.total = trials
        return 0

    cdef void weigh(self, double weight) noexcept nogil:
        """Make `weight` that of the deals to come.

        Whole tallies are kept for as long as it stays, so that no rounding depends on the kernel.
        """
        cdef int cell
        if weight != self.weight and self.weight:
            for cell in range(self.cells):
                self.pots[cell] += self.weight * self.runouts.pots.tallies[cell]
                self.runouts.pots.tallies[cell] = 0
        self.weight = weight

    cdef int poll(self) except -1 nogil:
        """Let Ctrl-C through now and then. Return 1 if no result is wanted any more."""
        if self.runouts.played > ROWS_BETWEEN_POLLS:
            with gil:
                PyErr_CheckSignals()
                if self.stopped:
                    return 1
            self.runouts.played = 0
        return 0

    cdef int walk(self, int level, Branch branch) except -1 nogil:
        """Deal the group at this level, and those after it, in every way. Return 1 to give up."""
        cdef const Seat *seat = self.ranges[level]
        cdef const Combo *combo
        cdef int i, column
        if self.poll():
            return 1
        if level + 1 >= self.group_count:
            self.finish(&branch)
            return 0
        if seat == NULL:
            return self.choose(level, &branch, 0, FD_PACK, 0)
        self.runouts.played += seat.count // 8 + 1
        for i in range(seat.count):
            combo = &seat.combos[i]
            if combo.cards & ~branch.unseen:
                continue
            if level == 0 and self.part not in (i, WHOLE_WALK):
                continue
            for column in range(self.groups[level].size):
                self.runouts.row[self.groups[level].columns[column]] = combo.codes[column]
            if self.descend(level, &branch, combo.cards, combo.weight):
                return 1
        return 0

    cdef void finish(self, const Branch *branch) noexcept nogil:
        """Play every way to deal the last group."""
        cdef const Seat *seat = self.ranges[self.group_count - 1] if self.group_count else NULL
        cdef int stands_for[4]
        cdef double ways
        self.runouts.played += 16
        if seat != NULL:
            self.finish_range(branch, seat)
            return
        stands_for[:] = [1, 1, 1, 1]
        if branch.symmetries > 1 and self.runouts.group.size > 2:
            count_like_suits(branch.symmetries, stands_for)
        ways = ways_to_choose(count_bits(branch.unseen), self.runouts.group.size)
        self.total += branch.weight * ways
        self.deals += branch.deals * ways
        self.weigh(branch.weight)
        self.runouts.play_all(branch.unseen, stands_for)

    cdef void finish_range(self, const Branch *branch, const Seat *seat) noexcept nogil:
        """Play every hand that is left of the last group's range."""
        cdef const Combo *combo
        cdef uint32_t weight
        cdef int shift = 0
        cdef int i
        self.runouts.played += seat.count // 8
        while seat.heaviest >> shift:
            self.weigh(branch.weight * (1 << shift))
            for i in range(seat.count):
                combo = &seat.combos[i]
                if combo.cards & ~branch.unseen:
                    continue
                weight = (combo.weight >> shift) & WEIGHT_MASK
                self.runouts.add(as_word(combo.codes), weight)
                self.total += self.weight * weight
                if shift == 0:
                    self.deals += branch.deals
            self.runouts.play()
            shift += WEIGHT_BITS

    cdef int choose(
        self, int level, const Branch *branch, int chosen, int below, uint64_t cards
    ) except -1 nogil:
        """Complete a group of so many `chosen` cards with ones `below` them, in every way.

        Return 1 to give up.
        """
        cdef const Group *group = &self.groups[level]
        cdef bint starts_part = level == 0 and chosen == 0
        cdef int card, given_up
        for card in range(below):
            if not branch.unseen >> card & 1:
                continue
            if starts_part and self.part not in (card, WHOLE_WALK):
                continue
            self.runouts.row[group.columns[chosen]] = card
            if chosen + 1 < group.size:
                given_up = self.choose(level, branch, chosen + 1, card, cards | 1ULL << card)
            else:
                given_up = self.descend(level, branch, cards | 1ULL << card, 1)
            if given_up:
                return 1
        return 0

    cdef int descend(
        self, int level, const Branch *branch, uint64_t cards, double weight
    ) except -1 nogil:
        """Go on only if `cards` is the highest of its look-alikes, and count for them all."""
        cdef uint32_t untried = branch.symmetries >> 1
        cdef uint32_t kept = 1  # the symmetries that leave `cards` as it is
        cdef int kept_count = 1
        cdef int tried_count = 1
        cdef int exchange = 1
        cdef uint64_t image
        while untried:
            if untried & 1:
                image = exchanged(cards, exchange)
                if image > cards:
                    return 0
                tried_count += 1
                kept_count += image == cards
                kept |= <uint32_t>(image == cards) << exchange
            untried >>= 1
            exchange += 1

        cdef int look_alikes = tried_count // kept_count
        cdef Branch onward = Branch(
            unseen=branch.unseen ^ cards,
            symmetries=kept,
            weight=branch.weight * weight * look_alikes,
            deals=branch.deals * look_alikes,
        )
        return self.walk(level + 1, onward)
