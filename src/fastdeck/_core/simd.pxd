# Declarations for the C in simd/, which is where they are documented.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "kernel.h" nogil:
    enum:
        FD_BAD_CARD_SHIFT
        FD_BLOCK
        FD_HIGH_SHIFT
        FD_MOST_RANKINGS
        FD_MOST_SEATS
        FD_MOST_TALLIED
        FD_PACK
        FD_PRODUCT_ROWS
        FD_RANK_SETS
        FD_SCORE_STEPS
        FD_SMALL_DECK
        FD_UNKNOWN
        FD_WIDEST

    ctypedef struct fd_source:
        uint64_t key[4]
        uint32_t purpose
        int size

    ctypedef struct fd_pcg:
        uint64_t state, delta

    ctypedef struct fd_odds:
        uint32_t outcomes, floor

    uint64_t fd_high_product(uint64_t a, uint64_t b)
    fd_pcg fd_open(const fd_source *source, uint64_t block, uint32_t slot, uint32_t attempt)
    uint64_t fd_jump(uint32_t steps)
    fd_pcg fd_advance(fd_pcg stream, uint64_t jump)
    uint32_t fd_word(fd_pcg stream, uint64_t jump)
    uint32_t fd_next_word(fd_pcg *stream)
    int fd_draws_per_word(int size)
    fd_odds fd_odds_of(uint32_t outcomes)
    fd_odds fd_slot_odds(int size, int slot)
    bint fd_is_fair(uint32_t word, fd_odds odds)
    bint fd_leaves_enough(uint64_t left, uint64_t outcomes, int bits)
    uint32_t fd_next_fair_word(fd_pcg *stream, uint32_t outcomes)
    uint32_t fd_draw(uint32_t *word, uint32_t bound)
    uint32_t fd_redraw(const fd_source *source, uint64_t number, int slot, fd_odds odds)

    ctypedef enum fd_status:
        FD_OK
        FD_BAD_ROW
        FD_NO_MEMORY

    ctypedef struct fd_rows:
        const uint8_t *cards
        ptrdiff_t stride, step

    ctypedef struct fd_output:
        uint8_t *cards
        ptrdiff_t stride, step

    ctypedef struct fd_plan:
        fd_source source
        const uint8_t *deck
        int depth, width, pins
        bint pins_copies, pins_sampled
        const int16_t *places
        const int16_t *pinned

    ctypedef enum fd_order:
        pass

    ctypedef struct fd_ranking:
        fd_order order
        const uint16_t *rung
        const uint16_t *colex
        const uint16_t *ladder
        const uint16_t *steps

    ctypedef struct fd_score_table:
        const uint64_t *key
        const uint64_t *bit
        const uint32_t *row
        const uint16_t *place
        const uint16_t *by_ranks
        const uint16_t *by_flush

    int fd_table_score(const fd_score_table *table, const uint8_t *cards, int count)
    void fd_fill_score_table(
        fd_score_table *table, int lowest_card,
        uint16_t (*score)(void *, const uint8_t *, int) noexcept nogil, void *context
    )

    ctypedef struct fd_rules:
        int seats, hole, board, own, lowest_card, flushes_only, ranking_count
        bint are_scores
        fd_ranking rankings[FD_MOST_RANKINGS]
        const fd_score_table *table

    size_t fd_hand_size(const fd_rules *rules)
    size_t fd_values_size(const fd_rules *rules)
    int fd_outcomes(const fd_rules *rules)

    ctypedef struct fd_pots:
        int count
        const uint32_t *contenders
        uint64_t *tallies

    ctypedef struct fd_runouts:
        const uint8_t *row
        int count, open
        const int *columns
        const uint8_t *const *cards
        const uint16_t *weights

    ctypedef struct fd_range:
        fd_odds odds
        const uint16_t *hands

    ctypedef struct fd_piles:
        fd_source source
        const uint32_t *k
        int k_step
        const uint64_t *numbers
        uint64_t start
        fd_rows cards
        int count, width

    fd_pcg fd_pile_stream(const fd_source *source, uint64_t number, uint32_t k)
    void fd_shuffle_pile(fd_pcg stream, const uint8_t *pile, int width, uint8_t *out, int size)

    ctypedef fd_status (*Deal "fd_deal")(
        const fd_plan *, uint64_t, int, fd_rows, fd_output
    ) noexcept nogil

    ctypedef struct fd_kernel:
        const char *name
        Deal deal
        fd_status (*score)(const fd_rules *, fd_rows, int, int, uint16_t *) noexcept nogil
        fd_status (*value)(const fd_rules *, fd_rows, fd_rows, int, uint16_t *) noexcept nogil
        void (*settle)(const fd_rules *, const uint16_t *, int, uint16_t *) noexcept nogil
        void (*to_scores)(
            const fd_rules *, const uint16_t *, size_t, uint16_t *, ptrdiff_t
        ) noexcept nogil
        void (*share_out)(
            const fd_rules *, const uint16_t *, size_t, int, char *, ptrdiff_t
        ) noexcept nogil
        fd_status (*play)(
            const fd_plan *, const fd_rules *, uint64_t, int, fd_rows, const fd_pots *
        ) noexcept nogil
        void (*play_out)(const fd_rules *, const fd_runouts *, const fd_pots *) noexcept nogil
        void (*words)(fd_pcg, int, uint32_t *) noexcept nogil
        fd_status (*tally)(const uint8_t *, int, int, fd_rows, int, int, uint8_t *) noexcept nogil
        int (*pick_hands)(
            const fd_range *, const fd_pcg *, int, const uint64_t *, int, int *, int, uint8_t *
        ) noexcept nogil
        void (*reshuffle)(const fd_piles *, int, uint8_t *) noexcept nogil
        void (*copy)(fd_rows, int, int, fd_output) noexcept nogil
        void (*keep)(fd_rows, int, const uint8_t *, size_t, fd_output, size_t) noexcept nogil
        void (*add_products)(const double *, int, double *) noexcept nogil

    const fd_kernel *fd_kernel_at(int index)


cdef enum:
    MOST_CARDS = 4096
    MOST_SLOTS = 2048

# The stream's purposes.
cdef enum:
    SHUFFLE = 0
    REDEAL = 1
    SHOES = 2
    RANGES = 3
    POSITIONS = 4
    HOLDINGS = 5
    HIDDEN = 6
    FOUR_CARD_RANGES = 7
    DECK_PLAY = 8
    DISCARDS = 9
    RANGED_ROWS = 10
    PILES = 11
    PILES_OF_DEALS = 12
    CANDIDATES = 13
    LEADING_HAND = 14
    REMOVALS = 15


cdef inline int count_bits(uint64_t bits) noexcept nogil:
    """Count the bits that are set."""
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline fd_rows no_rows() noexcept nogil:
    """Return the rows that stand for none."""
    return fd_rows(NULL, 0, 0)


cdef inline fd_rows rows_of(const uint8_t[:, :] cards) noexcept nogil:
    """Return two axes of cards as a kernel reads them."""
    if not (cards.shape[0] and cards.shape[1]):
        return no_rows()
    return fd_rows(&cards[0, 0], cards.strides[0], cards.strides[1] if cards.shape[1] > 1 else 1)


cdef inline bint is_in_columns(Py_ssize_t *strides, Py_ssize_t width, Py_ssize_t item) except -1:
    """Say whether a result lies in columns. Refuse it unless it does, or is rows with no gaps."""
    if strides[0] != item and (strides[0] != width * item or strides[1] != item):
        raise ValueError("the result must lie in rows or in columns")
    return strides[0] == item


cdef inline void take_out(
    const fd_rules *rules, uint16_t *values, int seat, int row
) noexcept nogil:
    """Give a seat the value 0 by every ranking, which is no hand and wins nothing."""
    cdef uint16_t *hand
    cdef int ranking
    for ranking in range(rules.ranking_count):
        hand = values + (ranking * rules.seats + seat) * fd_hand_size(rules) + row
        hand[0] = 0
        if not rules.are_scores:
            hand[FD_WIDEST] = 0


cdef inline uint64_t with_suits(uint64_t cards, const uint8_t *suits) noexcept nogil:
    """Return a set of cards with each suit s changed to suits[s]."""
    cdef uint64_t image = 0
    cdef int suit
    for suit in range(4):
        image |= (cards >> suit & 0x1111111111111ULL) << suits[suit]
    return image
