# A set of honours has four bits a suit, clubs lowest and in each suit the jack lowest. `Lengths`
# are a number of cards in each suit, packed in the same way, so they add as plain numbers.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

ctypedef uint32_t Lengths


cdef enum:
    FIRST_HONOUR = 36  # the jack of clubs
    HONOUR_COUNTS = 5  # a suit has 0 to 4 honours,
    SPOT_COUNTS = 10  # and 0 to 9 spot cards
    MOST_HONOURS = 0x4444  # as Lengths
    MOST_SPOTS = 0x9999
    BORROWS = 0x11110  # the bits that a suit borrows from, when Lengths are subtracted
    TOTALS = 64  # more than any Lengths add up to
    MOST_BLOCKS = 625  # 0 to 4 honours in each suit
    MOST_SPLITS = MOST_BLOCKS
    MOST_CASES = 6561  # in a block
    MOST_SETS = 1296  # of honours with given lengths
    MOST_SPOT_LENGTHS = 670  # with a given total
    SPOT_LENGTHS = 10000  # 0 to 9 in each suit


# A number of 128 bits.
cdef struct Wide:
    uint64_t low, high


# A seat's unknown places, or all the places that have no condition.
cdef struct Quota:
    int size
    int least, most  # points
    bint any_shape
    const uint8_t *shape_fits  # by Lengths


# One side's ways to divide its cards between its two quotas.
cdef struct Splits:
    int count
    uint16_t *honours  # per split: the lengths of the first quota's honours
    int16_t *honour_ways  # by split and set
    uint32_t *spot_ways  # by split and spot lengths


# One number of honours for each quota and suit.
cdef struct Case:
    Wide deals_so_far  # in its block, itself included
    Wide spot_ways
    uint32_t honour_ways
    uint16_t splits[2]


# The cases in which the first side's honours have the same lengths.
cdef struct Block:
    Wide deals_so_far  # itself included
    int set_count, spot_count, case_count
    uint16_t *sets  # the first side's honours
    uint16_t *spots  # the lengths of the first side's spot cards
    uint32_t *spot_choices  # per spot lengths: the ways to choose such cards
    Splits sides[2]
    Case *cases


cdef class HoldingTables:
    cdef object conditions  # keeps alive the bytes that `quotas` point into
    cdef Quota quotas[2][2]
    cdef uint32_t honours
    cdef Lengths spots
    cdef Block blocks[MOST_BLOCKS]
    cdef int block_count
    cdef Wide total
    cdef uint16_t spot_lengths[SPOT_LENGTHS]  # by total, and then rising
    cdef int first_with_total[TOTALS]
    cdef uint8_t points[1 << 16]  # of a set
    # The ways to choose x of x + y spot cards, for two suits at once; 0 past nine of a suit.
    cdef uint16_t choose[256][256]


cdef int sets_with(uint32_t honours, Lengths lengths, uint16_t *out) noexcept nogil


cdef inline Lengths lengths_of(uint32_t honours) noexcept nogil:
    """Count the honours in each suit of a set."""
    honours -= honours >> 1 & 0x5555
    return (honours & 0x3333) + (honours >> 2 & 0x3333)


cdef inline uint32_t in_suit(uint32_t packed, int suit) noexcept nogil:
    """Return one suit's part of a set of honours, or of some Lengths."""
    return packed >> 4 * suit & 15


cdef inline int total_of(Lengths lengths) noexcept nogil:
    """Add up the four lengths."""
    return in_suit(lengths, 0) + in_suit(lengths, 1) + in_suit(lengths, 2) + in_suit(lengths, 3)


cdef inline uint32_t choices(HoldingTables tables, Lengths taken, Lengths left) noexcept nogil:
    """Count the ways to choose `taken` spot cards so that `left` remain.

    Return 0 if `left` is a difference that went below zero in some suit.
    """
    cdef uint32_t minors = tables.choose[taken & 255][left & 255]
    return minors * tables.choose[taken >> 8][left >> 8 & 255]


cdef inline bint points_fit(const Quota *quota, int points) noexcept nogil:
    """Say, without a branch, whether the quota allows so many points."""
    return (quota.least <= points) & (points <= quota.most)


cdef inline bint is_less(Wide left, Wide right) noexcept nogil:
    """Say, without a branch, whether `left` is below `right`."""
    return left.high < right.high + (left.low < right.low)


cdef inline Wide plus(Wide left, Wide right) noexcept nogil:
    """Add two wide numbers."""
    cdef uint64_t low = left.low + right.low
    cdef bint carry = low < left.low
    return Wide(low, left.high + right.high + carry)


cdef inline Wide minus(Wide left, Wide right) noexcept nogil:
    """Subtract `right` from `left`."""
    cdef bint borrow = left.low < right.low
    return Wide(left.low - right.low, left.high - right.high - borrow)
