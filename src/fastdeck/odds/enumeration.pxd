cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.simd cimport FD_MOST_SEATS, FD_PACK, fd_plan, fd_rules
from fastdeck.odds.runouts cimport Group, Runouts
from fastdeck.ranges.sampler cimport RangeSampler, Seat


cdef enum:
    WHOLE_WALK = -1  # in place of a part


# What the groups dealt so far leave for the rest.
cdef struct Branch:
    uint64_t unseen
    uint32_t symmetries  # the suit exchanges that still change nothing, as a set of indexes
    double weight, deals  # for which each deal from here on counts


cdef inline void list_card_sets(
    const fd_rules *rules, const uint8_t *row, uint64_t unseen, uint64_t *sets
) noexcept nogil:
    """Write the sets of the unseen cards, of each seat's and of the board's, over zeros."""
    cdef int seats = rules.seats
    cdef int hole = rules.hole
    cdef int column
    sets[0] = unseen
    for column in range(seats * hole + rules.board):
        if row[column] < FD_PACK:
            sets[1 + min(column // hole, seats)] |= 1ULL << row[column]


@cython.final
cdef class Enumeration:
    cdef Runouts runouts
    cdef RangeSampler sampler
    cdef object scorer, stopped
    cdef Group groups[FD_MOST_SEATS + 1]
    cdef const Seat *ranges[FD_MOST_SEATS + 1]  # for each group, its range or NULL
    cdef Branch root
    cdef int group_count, part, cells
    cdef uint32_t contenders[FD_MOST_SEATS]
    cdef double *pots  # like the tallies of `runouts.pots`, but weighted
    cdef double weight  # of the deals in those tallies
    cdef double total, deals

    cdef void seat(self, int seats, int pots, const uint32_t *contenders) noexcept nogil
    cdef void load(self, const uint8_t *row, uint64_t unseen, uint32_t ranged) noexcept nogil
    cdef int poll(self) except -1 nogil
    cdef uint32_t find_symmetries(self, const uint8_t *row) noexcept nogil
    cdef double count_deals(self, bint by_class) noexcept nogil
    cdef void clear(self) noexcept nogil
    cdef int walk_part(self, int part) except -1 nogil
    cdef int sample(self, const fd_plan *plan, uint64_t trials) except -1 nogil
    cdef void weigh(self, double weight) noexcept nogil
    cdef int walk(self, int level, Branch branch) except -1 nogil
    cdef void finish(self, const Branch *branch) noexcept nogil
    cdef void finish_range(self, const Branch *branch, const Seat *seat) noexcept nogil
    cdef int choose(
        self, int level, const Branch *branch, int chosen, int below, uint64_t cards
    ) except -1 nogil
    cdef int descend(
        self, int level, const Branch *branch, uint64_t cards, double weight
    ) except -1 nogil
