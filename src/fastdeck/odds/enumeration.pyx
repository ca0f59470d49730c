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
from fastdeck.ranges.sampler cimport Combo, RangeSampler, Seat
from fastdeck.odds.runouts cimport MOST_OPEN, Group, Runouts


cdef enum:
    ROWS_BETWEEN_POLLS = 1 << 17
    WEIGHT_BITS = 11  # a range's weights are played in two parts, which the kernels can add

cdef object empty = np.empty
cdef uint8_t[24][4] EXCHANGES  # of suits; the first changes nothing
EXCHANGES = list(permutations(range(4)))
# About how many classes so many cards fall into; see runouts.pyx.
cdef double[MOST_OPEN + 1] CLASSES = [1, 52, 250, 2000, 12_000, 60_000, 200_000, 500_000]


cdef inline uint64_t exchanged(uint64_t cards, int index) noexcept nogil:
    return with_suits(cards, EXCHANGES[index])


cdef inline uint64_t as_word(const uint8_t *codes) noexcept nogil:
    return codes[0] | codes[1] << 8 | codes[2] << 16 | codes[3] << 24


cdef bint keeps_range(const Seat *seat, int index) noexcept nogil:
    cdef int i, low, high, middle
    cdef uint64_t image
    for i in range(seat.count):
        image, low, high = exchanged(seat.combos[i].cards, index), 0, seat.count - 1
        while low < high:
            middle = (low + high) // 2
            if seat.combos[middle].cards < image:
                low = middle + 1
            else:
                high = middle
        if seat.combos[low].cards != image or seat.combos[low].weight != seat.combos[i].weight:
            return False
    return True


cdef inline double ways_to_choose(int cards, int count) noexcept nogil:
    cdef double ordered = 1, orders = 1
    cdef int i
    for i in range(count):
        ordered, orders = ordered * max(cards - i, 0), orders * (i + 1)
    return ordered / orders


@cython.final
cdef class Enumeration:
    """One thread's walk. Groups of unknown cards are chosen in turn, and the last is left to
    `Runouts`."""

    def __cinit__(self, Scorer scorer not None, tuple contenders not None=()):
        """`contenders` is as for `Scorer.play`."""
        cdef int most_pots = scorer.list_pots(contenders, self.contenders)
        cdef int cells = most_pots * scorer.rules.seats * fd_outcomes(&scorer.rules)
        self.scorer, self.runouts = scorer, Runouts.__new__(Runouts)
        self.runouts.kernel, self.runouts.rules = active(), scorer.rules
        self.pots = <double *>calloc(cells, sizeof(double) + sizeof(uint64_t))
        if self.pots == NULL:
            raise MemoryError
        self.runouts.pots.count, self.runouts.pots.contenders = most_pots, self.contenders
        self.runouts.pots.tallies = <uint64_t *>(self.pots + cells)

    def __dealloc__(self):
        free(self.pots)

    def set_position(self, bytes row not None, bytes unseen not None, ranged, RangeSampler sampler):
        """`sampler` holds the hands of the `ranged` seats."""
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
        """The most deals that there can be, about how many are played, and the walk's parts."""
        cdef int parts = 1
        if self.group_count > 1:
            parts = self.ranges[0].count if self.ranges[0] != NULL else FD_PACK
        return self.count_deals(False), self.count_deals(True), parts

    def run(self, int part, list stopped not None):
        """The weight of each seat's outcomes, the total weight and the number of deals, in one
        part of the walk: that where the first group has this hand, or this highest card. It gives
        up once `stopped` has an entry."""
        cdef Py_buffer view
        self.stopped = stopped
        with nogil:
            self.walk_part(part)
        cdef int kinds = fd_outcomes(&self.runouts.rules)
        pots = empty((self.cells // kinds, kinds))
        PyObject_GetBuffer(pots, &view, PyBUF_WRITABLE)
        memcpy(view.buf, self.pots, view.len)
        PyBuffer_Release(&view)
        return pots, self.total, int(self.deals)

    cdef void seat(self, int seats, int pots, const uint32_t *contenders) noexcept nogil:
        """For the positions to come: no more seats and pots than this walk was made for."""
        self.runouts.rules.seats, self.runouts.pots.count = seats, pots
        memcpy(self.contenders, contenders, pots * sizeof(uint32_t))

    cdef void load(self, const uint8_t *row, uint64_t unseen, uint32_t ranged) noexcept nogil:
        cdef int seats = self.runouts.rules.seats, hole = self.runouts.rules.hole
        cdef int seat, column, first, stop, largest, count = 0
        cdef Group *group
        # Ranged seats go first, since the others take whatever those leave.
        for seat in range(seats):
            if ranged >> seat & 1:
                group, self.ranges[count] = &self.groups[count], &self.sampler.ranges[count]
                group.seat, group.size = seat, hole
                for column in range(hole):
                    group.columns[column] = seat * hole + column
                count += 1
        largest = count
        for seat in range(seats + 1):
            first = seat * hole
            stop = first + (hole if seat < seats else self.runouts.rules.board)
            for column in range(first, stop):
                self.runouts.row[column] = row[column] if row[column] < FD_PACK else 0
            if seat < seats and ranged >> seat & 1:
                continue
            group, self.ranges[count] = &self.groups[count], NULL
            group.seat, group.size = seat if seat < seats else -1, 0
            for column in range(first, stop):
                if row[column] == FD_UNKNOWN:
                    group.columns[group.size] = column
                    group.size += 1
            if group.size:
                largest = count if group.size >= self.groups[largest].size else largest
                count += 1
        # The largest goes last, where classes save the most.
        if largest < count:
            self.groups[largest], self.groups[count - 1] = (
                self.groups[count - 1], self.groups[largest]
            )
        self.group_count, self.root = count, Branch(unseen, 1, 1, 1)
        self.runouts.group.size = 0
        if count:
            self.runouts.group = self.groups[count - 1]
        if count > 1 or self.runouts.group.size > 2:
            self.root.symmetries = self.find_symmetries(row)

    cdef uint32_t find_symmetries(self, const uint8_t *row) noexcept nogil:
        """The exchanges that change no seat's cards or range, nor the board or the deck."""
        cdef int seats = self.runouts.rules.seats, hole = self.runouts.rules.hole, index, k, column
        cdef uint64_t sets[FD_MOST_SEATS + 2]
        cdef uint32_t symmetries = 1
        cdef bint alike
        memset(sets, 0, sizeof(sets))
        for column in range(seats * hole + self.runouts.rules.board):
            if row[column] < FD_PACK:
                sets[1 + min(column // hole, seats)] |= 1ULL << row[column]
        sets[0] = self.root.unseen
        for index in range(1, 24):
            alike = True
            for k in range(seats + 2):
                alike = alike and exchanged(sets[k], index) == sets[k]
            for k in range(self.group_count):
                alike = alike and (self.ranges[k] == NULL or keeps_range(self.ranges[k], index))
            symmetries |= <uint32_t>alike << index
        return symmetries

    cdef double count_deals(self, bint by_class) noexcept nogil:
        cdef int level, left = count_bits(self.root.unseen)
        cdef double before = 1, ways = 1
        for level in range(self.group_count):
            before *= ways
            if self.ranges[level] != NULL:
                ways = self.ranges[level].count
            else:
                ways = ways_to_choose(left, self.groups[level].size)
            left -= self.groups[level].size
        if not by_class:
            return before * ways
        cdef double rows = before * ways / count_bits(self.root.symmetries)
        if self.group_count and self.ranges[self.group_count - 1] == NULL:
            if self.runouts.has_classes():
                before = max(before / count_bits(self.root.symmetries), 1.0)
                rows = min(rows, before * CLASSES[self.runouts.group.size])
        return rows

    cdef void clear(self) noexcept nogil:
        cdef int seats = self.runouts.rules.seats
        self.cells = self.runouts.pots.count * seats * fd_outcomes(&self.runouts.rules)
        memset(self.pots, 0, self.cells * sizeof(double))
        memset(self.runouts.pots.tallies, 0, self.cells * sizeof(uint64_t))
        self.weight, self.total, self.deals = 0, 0, 0

    cdef int walk_part(self, int part) except -1 nogil:
        """A part of -1 is the whole walk. Leaves the results in `pots`, `total` and `deals`."""
        self.clear()
        self.part = part
        self.walk(0, self.root)
        self.weigh(0)
        return 0

    cdef int sample(self, const fd_plan *plan, uint64_t trials) except -1 nogil:
        """Plays the first deals of a plan, and leaves their results where a walk would."""
        cdef uint64_t done = 0
        cdef int count
        self.clear()
        self.weigh(1)
        while done < trials and not self.poll():
            count = min(trials - done, <uint64_t>FD_BLOCK)
            if self.runouts.kernel.play(
                plan, &self.runouts.rules, done, count, no_rows(), &self.runouts.pots
            ) != FD_OK:
                with gil:
                    raise MemoryError
            self.runouts.played += count
            done += count
        self.weigh(0)
        self.total = trials
        return 0

    cdef void weigh(self, double weight) noexcept nogil:
        """Make `weight` that of the deals to come. Whole tallies are kept for as long as it stays,
        so that no rounding depends on the kernel."""
        cdef int cell
        if weight != self.weight and self.weight:
            for cell in range(self.cells):
                self.pots[cell] += self.weight * self.runouts.pots.tallies[cell]
                self.runouts.pots.tallies[cell] = 0
        self.weight = weight

    cdef int poll(self) except -1 nogil:
        """Lets Ctrl-C through now and then. Returns 1 if no result is wanted any more."""
        if self.runouts.played > ROWS_BETWEEN_POLLS:
            with gil:
                PyErr_CheckSignals()
                if self.stopped:
                    return 1
            self.runouts.played = 0
        return 0

    cdef int walk(self, int level, Branch branch) except -1 nogil:
        """Returns 1 to give up."""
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
            if not combo.cards & ~branch.unseen and (level or self.part in (i, -1)):
                for column in range(self.groups[level].size):
                    self.runouts.row[self.groups[level].columns[column]] = combo.codes[column]
                if self.descend(level, &branch, combo.cards, combo.weight):
                    return 1
        return 0

    cdef void finish(self, const Branch *branch) noexcept nogil:
        cdef const Seat *seat = self.ranges[self.group_count - 1] if self.group_count else NULL
        cdef const Combo *combo
        cdef int stands_for[4]
        cdef int i, suit, alike, shift = 0
        cdef uint32_t weight
        cdef double ways
        self.runouts.played += 16
        if seat == NULL:
            stands_for[:] = [1, 1, 1, 1]
            for suit in range(4 if branch.symmetries > 1 and self.runouts.group.size > 2 else 0):
                alike = 0
                for i in range(24):
                    alike |= (branch.symmetries >> i & 1) << EXCHANGES[i][suit]
                stands_for[suit] = 0 if alike & ((1 << suit) - 1) else count_bits(alike)
            ways = ways_to_choose(count_bits(branch.unseen), self.runouts.group.size)
            self.total += branch.weight * ways
            self.deals += branch.deals * ways
            self.weigh(branch.weight)
            self.runouts.play_all(branch.unseen, stands_for)
            return
        self.runouts.played += seat.count // 8
        while seat.heaviest >> shift:
            self.weigh(branch.weight * (1 << shift))
            for i in range(seat.count):
                combo = &seat.combos[i]
                if not combo.cards & ~branch.unseen:
                    weight = combo.weight >> shift & (1 << WEIGHT_BITS) - 1
                    self.runouts.add(as_word(combo.codes), weight)
                    self.total += self.weight * weight
                    self.deals += 0 if shift else branch.deals
            self.runouts.play()
            shift += WEIGHT_BITS

    cdef int choose(
        self, int level, const Branch *branch, int chosen, int below, uint64_t cards
    ) except -1 nogil:
        cdef const Group *group = &self.groups[level]
        cdef int card, given_up
        for card in range(below):
            if branch.unseen >> card & 1 and (level or chosen or self.part in (card, -1)):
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
        cdef uint32_t kept = 1, left = branch.symmetries >> 1
        cdef int index = 1, before = 1, after = 1, alike
        cdef uint64_t image
        while left:
            if left & 1:
                image = exchanged(cards, index)
                if image > cards:
                    return 0
                before += 1
                after += image == cards
                kept |= <uint32_t>(image == cards) << index
            left, index = left >> 1, index + 1
        alike = before // after
        return self.walk(level + 1, Branch(
            branch.unseen ^ cards, kept, branch.weight * weight * alike, branch.deals * alike
        ))
