"""Converts between one suit's sets of ranks, round by round, and its pattern and index."""

import itertools
import math

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from fastdeck._core.simd cimport count_bits


cdef enum:
    RANKS = 13
    SETS = 1 << RANKS
    LOW_RANKS = 7  # a set is split after so many ranks, which keeps the tables below small
    HALF_SETS = 1 << LOW_RANKS
    LOW_MASK = HALF_SETS - 1
    MOST_TABLE_ROUNDS = 4  # of 16 bits each, in a word of `Suits.sets`
    MOST_STEPS = 1 << 22

# Sets are in order of length, and then of their bits. A set's place in that order is its ordinal.
cdef uint16_t[SETS] ORDINALS, SET_AT
cdef uint16_t[RANKS + 2] FIRST  # the ordinal of the first set of each length
cdef uint16_t[RANKS + 1][RANKS + 1] CHOOSE
cdef uint8_t[SETS] LENGTHS
# Seven ranks at a time, by those that are used: a set without their gaps, and with them again.
cdef uint8_t[HALF_SETS][HALF_SETS] CLOSED, OPENED


cdef void order_sets() noexcept:
    """Fill ORDINALS, SET_AT, FIRST, CHOOSE and LENGTHS."""
    cdef int ordinal = 0
    cdef int held, ranks, length
    for length in range(RANKS + 1):
        for held in range(SETS):
            if count_bits(held) != length:
                continue
            ORDINALS[held] = ordinal
            SET_AT[ordinal] = held
            LENGTHS[held] = length
            ordinal += 1
            for ranks in range(RANKS + 1):
                CHOOSE[ranks][length] += held < (1 << ranks)
        FIRST[length + 1] = ordinal


cdef void close_gaps() noexcept:
    """Fill CLOSED and OPENED."""
    cdef int held, used, rank, closed
    for held in range(HALF_SETS):
        for used in range(HALF_SETS):
            closed = 0
            for rank in reversed(range(LOW_RANKS)):
                if not used >> rank & 1:
                    closed = (closed << 1) | (held >> rank & 1)
            CLOSED[used][held] = closed
            OPENED[used][closed] = held & ~used


order_sets()
close_gaps()


def _choices_by_pattern(bases, ranks):
    """Count the ways to give a suit its ranks, for each pattern that has digits in these bases."""
    return [
        math.perm(ranks, sum(lengths)) // math.prod(map(math.factorial, lengths))
        for lengths in itertools.product(*map(range, bases))
    ]


@cython.final
cdef class Suits:
    """The keys of one suit of so many `ranks`, when `rounds` of so many cards are dealt."""

    def __cinit__(self, rounds, int ranks):
        cdef uint16_t sets[MOST_ROUNDS]
        cdef size_t steps = 0
        cdef size_t holdings = 1  # the ways to deal the suit in the rounds so far
        cdef size_t end
        if not (0 < len(rounds) <= MOST_ROUNDS and 0 < ranks <= RANKS):
            raise ValueError("too many rounds or ranks")
        self.rounds = len(rounds)
        self.ranks = ranks
        self.ordinals = ORDINALS
        bases = [min(size, ranks) + 1 for size in rounds]
        for turn, size in enumerate(rounds):
            self.sizes[turn] = size
            self.bases[turn] = bases[turn]

        if self.rounds > MOST_TABLE_ROUNDS:
            return
        for turn in range(self.rounds):
            steps += holdings * FIRST[self.bases[turn]]
            choices = _choices_by_pattern(bases[:turn + 1], ranks)
            holdings = sum(choices)
        if steps > MOST_STEPS:
            return

        self.steps = <uint64_t *>calloc(steps, sizeof(uint64_t))
        self.sets = <uint64_t *>calloc(holdings, sizeof(uint64_t))
        self.places = <uint32_t *>calloc(len(choices) + 1, sizeof(uint32_t))
        if self.steps == NULL or self.sets == NULL or self.places == NULL:
            raise MemoryError
        for pattern, place in enumerate(itertools.accumulate(choices), 1):
            self.places[pattern] = place
        end = FIRST[self.bases[0]]
        self.fill(0, sets, 0, 0, &end)

    def __dealloc__(self):
        free(self.steps)
        free(self.sets)
        free(self.places)

    cdef void fill(self, int turn, uint16_t *sets, int used, size_t step, size_t *end) noexcept:
        """Fill the tables for every way to go on from the `sets` of the rounds before `turn`.

        Those sets hold the `used` ranks, and lead to `step`. `end` is the first step still free.
        """
        cdef uint64_t key, packed
        cdef int ordinal, played
        for ordinal in range(FIRST[self.bases[turn]]):
            sets[turn] = SET_AT[ordinal]
            if sets[turn] & used or sets[turn] >> self.ranks:
                continue
            if turn + 1 < self.rounds:
                self.steps[step + ordinal] = end[0]
                end[0] += FIRST[self.bases[turn + 1]]
                self.fill(turn + 1, sets, used | sets[turn], self.steps[step + ordinal], end)
                continue
            key = self.key_of(sets)
            packed = 0
            for played in range(self.rounds):
                packed |= <uint64_t>sets[played] << (16 * played)
            self.steps[step + ordinal] = key
            self.sets[self.places[key >> INDEX_BITS] + <uint32_t>key] = packed

    cdef uint64_t key_of(self, const uint16_t *sets) noexcept nogil:
        """Return the key of a suit that has these sets of ranks, one for each round."""
        cdef uint64_t pattern = 0
        cdef uint64_t index = 0
        cdef uint32_t used = 0
        cdef uint32_t closed, length
        cdef int turn
        for turn in range(self.rounds):
            closed = CLOSED[used >> LOW_RANKS][sets[turn] >> LOW_RANKS]
            closed <<= LOW_RANKS - LENGTHS[used & LOW_MASK]
            closed |= CLOSED[used & LOW_MASK][sets[turn] & LOW_MASK]
            length = LENGTHS[closed]
            pattern = pattern * self.bases[turn] + length
            index *= CHOOSE[self.ranks - LENGTHS[used]][length]
            index += ORDINALS[closed] - FIRST[length]
            used |= sets[turn]
        return (pattern << INDEX_BITS) | index

    cdef void sets_of(self, uint64_t pattern, uint64_t index, uint16_t *sets) noexcept nogil:
        """Write each round's set of ranks, for the suit with this pattern and index."""
        cdef uint8_t lengths[MOST_ROUNDS]
        cdef uint32_t left = self.ranks
        cdef uint32_t used = 0
        cdef uint32_t digit, closed, low_left
        cdef int turn
        for turn in reversed(range(self.rounds)):
            lengths[turn] = take_digit(&pattern, self.bases[turn])
            left -= lengths[turn]
        for turn in reversed(range(self.rounds)):
            left += lengths[turn]
            digit = take_digit(&index, CHOOSE[left][lengths[turn]])
            sets[turn] = SET_AT[FIRST[lengths[turn]] + digit]
        for turn in range(self.rounds):
            closed = sets[turn]
            low_left = LOW_RANKS - LENGTHS[used & LOW_MASK]
            sets[turn] = OPENED[used & LOW_MASK][closed & ((1 << low_left) - 1)]
            sets[turn] |= OPENED[used >> LOW_RANKS][closed >> low_left] << LOW_RANKS
            used |= sets[turn]
