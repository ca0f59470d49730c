from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastdeck._core.simd cimport MOST_CARDS, fd_kernel, fd_pcg, fd_source
from fastdeck.hidden.tables cimport MOST_GROUPS, MOST_LIMBS, MOST_SEATS, Position


cdef enum:
    WORLDS_A_STREAM = 4096
    MOST_WORDS = 512  # made at a time


# A stream as 16-bit halves of words, made in bulk by the kernel.
cdef struct Halves:
    const fd_kernel *kernel
    fd_pcg stream
    uint64_t jump
    int words
    uint16_t made[2 * MOST_WORDS]


# All that one thread needs to deal a position.
cdef struct Workspace:
    Position position
    Halves halves
    uint64_t holders[MOST_CARDS]
    uint8_t cards[MOST_CARDS]
    uint32_t members[MOST_CARDS]
    int left[MOST_GROUPS]  # members, in each chosen group
    uint64_t point[MOST_LIMBS]
    uint64_t *table
    int largest_hand
    size_t room  # in the table
    int unchecked  # work since the last look for Ctrl-C
    uint8_t world[MOST_SEATS * MOST_CARDS + 1]


cdef int deal_worlds(
    Workspace *work, fd_source source, uint64_t number, Py_ssize_t first, Py_ssize_t stop,
    size_t size, uint8_t *out, list stopped
) except -1 nogil
