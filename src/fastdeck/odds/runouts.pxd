cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastdeck._core.simd cimport FD_PACK, FD_WIDEST, fd_kernel, fd_pots, fd_rules


cdef enum:
    MOST_OPEN = 7  # cards in a group
    MOST_WAITING = 1024  # deals that are gathered before the kernel plays them
    ROOM = MOST_WAITING + FD_WIDEST
    THE_BOARD = -1  # in place of a seat


# Unknown cards that are dealt together, in any order: a seat's, or the board's.
cdef struct Group:
    int seat  # or THE_BOARD
    int size
    int columns[MOST_OPEN]


# What the suits of a group's cards can do in the position in hand.
cdef struct Suits:
    int left[13]  # for each rank, the suits that are left, as a set
    int count[13]  # for each rank, how many suits are left
    int needed[4]  # the group's cards in a suit before some seat has a flush in it
    int stands_for[4]  # suits that look like this one, itself included; 0 for all but the lowest
    uint64_t flushless  # a suit for each card, as the bytes of a word, that makes no flush


# The ranks of a group's cards, and how many of them have each.
cdef struct Ranks:
    int distinct
    int ranks[MOST_OPEN]
    int copies[MOST_OPEN]


@cython.final
cdef class Runouts:
    cdef const fd_kernel *kernel
    cdef fd_rules rules
    cdef fd_pots pots
    cdef uint8_t row[FD_PACK]
    cdef Group group
    cdef int waiting  # deals in `cards` and `weights`
    cdef uint64_t played  # work since the owner last looked for Ctrl-C, in deals
    cdef uint8_t cards[MOST_OPEN][ROOM]
    cdef uint16_t weights[ROOM]

    cdef bint has_classes(self) noexcept nogil
    cdef void play_all(self, uint64_t unseen, const int *stands_for) noexcept nogil
    cdef void add(self, uint64_t cards, uint32_t weight) noexcept nogil
    cdef void play(self) noexcept nogil
    cdef void add_each(self, uint64_t unseen, int missing, uint64_t cards) noexcept nogil
    cdef void count_suits(self, Suits *suits) noexcept nogil
    cdef void add_pairs(self, const Suits *suits) noexcept nogil
    cdef void choose_ranks(
        self, const Suits *suits, Ranks *chosen, int distinct, int below, int missing
    ) noexcept nogil
    cdef void add_classes(self, const Suits *suits, const Ranks *chosen) noexcept nogil
