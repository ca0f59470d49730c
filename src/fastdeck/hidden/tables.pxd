from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastdeck._core.simd cimport MOST_CARDS


cdef enum:
    MOST_SEATS = 32
    MOST_GROUPS = 255
    MOST_LIMBS = 800  # of 64 bits: enough for 4,096!
    PLACE_SHIFT = 8


# The cards or the places, in groups whose members may be matched with the same things.
cdef struct Groups:
    int count
    int sizes[MOST_GROUPS]
    int firsts[MOST_GROUPS]
    # A card is its code and a place is its offset << PLACE_SHIFT, so their sum is a match.
    uint32_t members[MOST_CARDS]


# A group whose members each choose among some, but not all, of the other side's groups.
cdef struct Chooser:
    int first, size, option_count
    uint8_t options[MOST_GROUPS]


# One row of `deal_hidden`. One side, the cards or the places, chooses from the other.
cdef struct Position:
    int size  # its cards
    int stock  # those of them that no seat gets
    Groups cards, places
    Groups *choosing
    Groups *chosen
    Chooser choosers[MOST_GROUPS]
    int chooser_count, steps  # `steps` is their members in all
    int free_first, free_count  # the other members of `choosing`, less any places in the stock
    # The table has an entry for each number taken, up to `most`, from each chosen group.
    int most[MOST_GROUPS]
    size_t strides[MOST_GROUPS]
    double entries
    int limbs
    uint8_t chooser_at[MOST_CARDS]  # by step


cdef void arrange(
    Position *position, const uint8_t *cards, const uint64_t *holders, const int *sizes, int seats,
    int width
) noexcept nogil
cdef int count_worlds(Position *position, uint64_t *table, list stopped) except -1 nogil
cdef int check_stop(list stopped) except -1 nogil
