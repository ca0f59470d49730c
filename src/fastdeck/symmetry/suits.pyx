"""Between one suit's sets of ranks, round by round, and its pattern and index."""

import itertools
import math

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from fastdeck._core.simd cimport count_bits


cdef enum:
    SETS = 1 << 13
    MOST_STEPS = 1 << 22

# Sets are in order of length, and then of their bits.
cdef uint16_t[SETS] ORDINALS, SET_AT
cdef uint16_t[15] FIRST  # the ordinal of the first set of each length
cdef uint16_t[14][14] CHOOSE
cdef uint8_t[SETS] LENGTHS
# Seven ranks at a time, by those that are used: a set without their gaps, and with them again.
cdef uint8_t[128][128] CLOSED, OPENED


cdef void fill_constants() noexcept:
    cdef int ranks, used, rank, length, closed, ordinal = 0
    for length in range(14):
        for ranks in range(SETS):
            if count_bits(ranks) == length:
                ORDINALS[ranks], SET_AT[ordinal], LENGTHS[ranks] = ordinal, ranks, length
                ordinal += 1
                for rank in range(14):
                    CHOOSE[rank][length] += ranks < 1 << rank
        FIRST[length + 1] = ordinal
    for ranks in range(128):
        for used in range(128):
            closed = 0
            for rank in reversed(range(7)):
                closed = closed if used >> rank & 1 else closed << 1 | ranks >> rank & 1
            CLOSED[used][ranks], OPENED[used][closed] = closed, ranks & ~used


fill_constants()


@cython.final
cdef class Suits:
    """For `rounds` of so many cards, from suits of so many `ranks`."""

    def __cinit__(self, rounds, int ranks):
        cdef uint16_t sets[MOST_ROUNDS]
        cdef size_t end, steps = 0, held = 1
        if not (0 < len(rounds) <= MOST_ROUNDS and 0 < ranks <= 13):
            raise ValueError("too many rounds or ranks")
        self.rounds, self.ranks, self.ordinals = len(rounds), ranks, ORDINALS
        for turn, size in enumerate(rounds):
            self.sizes[turn], self.bases[turn] = size, min(size, ranks) + 1
        if self.rounds > 4:
            return
        for turn in range(self.rounds):
            steps += held * FIRST[self.bases[turn]]
            counts = [
                math.perm(ranks, sum(lengths)) // math.prod(map(math.factorial, lengths))
                for lengths in itertools.product(*[range(self.bases[k]) for k in range(turn + 1)])
            ]
            held = sum(counts)
        if steps > MOST_STEPS:
            return
        self.steps, self.sets = <uint64_t *>calloc(steps, 8), <uint64_t *>calloc(held, 8)
        self.places = <uint32_t *>calloc(len(counts) + 1, 4)
        if self.steps == NULL or self.sets == NULL or self.places == NULL:
            raise MemoryError
        for pattern, place in enumerate(itertools.accumulate(counts), 1):
            self.places[pattern] = place
        end = FIRST[self.bases[0]]
        self.fill(0, sets, 0, 0, &end)

    def __dealloc__(self):
        free(self.steps)
        free(self.sets)
        free(self.places)

    cdef void fill(self, int turn, uint16_t *sets, int used, size_t step, size_t *end) noexcept:
        cdef uint64_t key, packed
        cdef int ordinal, k
        for ordinal in range(FIRST[self.bases[turn]]):
            sets[turn] = SET_AT[ordinal]
            if sets[turn] & used or sets[turn] >> self.ranks:
                continue
            if turn + 1 < self.rounds:
                self.steps[step + ordinal] = end[0]
                end[0] += FIRST[self.bases[turn + 1]]
                self.fill(turn + 1, sets, used | sets[turn], self.steps[step + ordinal], end)
                continue
            key, packed = self.key_of(sets), 0
            for k in range(self.rounds):
                packed |= <uint64_t>sets[k] << 16 * k
            self.steps[step + ordinal] = key
            self.sets[self.places[key >> INDEX_BITS] + <uint32_t>key] = packed

    cdef uint64_t key_of(self, const uint16_t *sets) noexcept nogil:
        cdef uint64_t pattern = 0, index = 0
        cdef uint32_t used = 0, closed, length
        cdef int turn
        for turn in range(self.rounds):
            closed = CLOSED[used >> 7][sets[turn] >> 7] << 7 - LENGTHS[used & 127]
            closed |= CLOSED[used & 127][sets[turn] & 127]
            length = LENGTHS[closed]
            pattern = pattern * self.bases[turn] + length
            index *= CHOOSE[self.ranks - LENGTHS[used]][length]
            index, used = index + ORDINALS[closed] - FIRST[length], used | sets[turn]
        return pattern << INDEX_BITS | index

    cdef void sets_of(self, uint64_t pattern, uint64_t index, uint16_t *sets) noexcept nogil:
        cdef uint8_t lengths[MOST_ROUNDS]
        cdef uint32_t used = 0, left = self.ranks, closed
        cdef int turn
        for turn in reversed(range(self.rounds)):
            lengths[turn] = take_digit(&pattern, self.bases[turn])
            left -= lengths[turn]
        for turn in reversed(range(self.rounds)):
            left += lengths[turn]
            closed = take_digit(&index, CHOOSE[left][lengths[turn]])
            sets[turn] = SET_AT[FIRST[lengths[turn]] + closed]
        for turn in range(self.rounds):
            closed, left = sets[turn], 7 - LENGTHS[used & 127]
            sets[turn] = OPENED[used & 127][closed & (1 << left) - 1]
            sets[turn] |= OPENED[used >> 7][closed >> left] << 7
            used |= sets[turn]
