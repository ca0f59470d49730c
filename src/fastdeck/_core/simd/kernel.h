/* What a kernel is asked to do. Every kernel gives the same bytes for the same request.
 * Nothing here checks its arguments: the Cython drivers do. */
#ifndef FD_KERNEL_H
#define FD_KERNEL_H

#include <stddef.h>

#include "pile_stream.h"
#include "score_table.h"
#include "stream.h"

/* Compilers without GNU vector extensions, such as MSVC, get the portable kernel alone. */
#if (defined(__GNUC__) || defined(__clang__)) && !defined(FD_PLAIN_C)
#if defined(__x86_64__)
#define FD_X86 1
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define FD_NEON 1
#endif
#endif

enum {
    FD_SMALL_DECK = 64, /* the most cards that are shuffled without leaving the registers */
    FD_PACK = 52,
    FD_MOST_SEATS = 26,
    FD_MOST_RANKINGS = 2,
    FD_WIDEST = 64, /* the most deals that any kernel takes at a time */
    FD_MOST_TALLIED = 2048,
    FD_PRODUCT_ROWS = 256,
    FD_SCORE_STEPS = 7,   /* rows of 16 numbers, from which scores.h works out a score */
};

typedef enum { FD_OK, FD_BAD_ROW, FD_NO_MEMORY } fd_status;

/* Rows that lie `stride` bytes apart, with their cards `step` apart. A stride of 0 repeats one row,
 * and a stride of 1 means that they are stored in columns. */
typedef struct {
    const uint8_t *cards;
    ptrdiff_t stride, step;
} fd_rows;

/* Room for rows: in columns, or else one after another with no gaps. */
typedef struct {
    uint8_t *cards;
    ptrdiff_t stride, step;
} fd_output;

static inline void fd_read_row(fd_rows rows, ptrdiff_t row, int width, uint8_t *to) {
    if (width && rows.step == 1)
        memcpy(to, rows.cards + row * rows.stride, width);
    else
        for (int c = 0; c < width; c++) to[c] = rows.cards[row * rows.stride + c * rows.step];
}

/* How a shuffle becomes a row of output. */
typedef struct {
    fd_source source;
    const uint8_t *deck;   /* source.size cards */
    int depth;             /* how many positions of the shuffle are needed */
    int width;             /* columns in a row */
    const int16_t *places; /* per column: a position below `depth`, or ~card for a known card */
    /* Pins are known cards that differ from row to row; each is swapped into its position.
     * Every kernel takes them for a deck of distinct cards below 64. Any other deck sets
     * `pins_copies`, which only vector kernels take: for up to 255 cards, to a depth of 64. */
    int pins;
    const int16_t *pinned; /* per pin: its position */
    int pins_copies;
    int pins_sampled; /* they are known to hold, and need no check */
} fd_plan;

/* The orders that hands can be put in. scoring/rankings.py lists each one's hands. */
typedef enum {
    FD_HIGH,
    FD_SHORT_DECK,
    FD_ACE_TO_FIVE,
    FD_EIGHT_OR_BETTER,
    FD_DEUCE_TO_SEVEN,
    FD_BADUGI,
} fd_order;

/* A hand's score is ladder[rung[major] + colex[minor]]; see hand_value in values.h. A high ranking
 * also has `steps`, by which scores.h gets the same without a table in memory. */
typedef struct {
    fd_order order;
    const uint16_t *rung, *colex, *ladder, *steps;
} fd_ranking;

/* How a row is scored. Its columns are each seat's cards, seat by seat, and then the board. */
typedef struct {
    int seats, hole, board;
    int own;         /* exactly so many of a seat's cards play; 0 for any number */
    int lowest_card; /* the deck runs from here to FD_PACK - 1 */
    int flushes_only; /* suits count for nothing but flushes */
    int ranking_count;
    int are_scores;   /* a showdown keeps each hand's score in place of its value */
    fd_ranking rankings[FD_MOST_RANKINGS];
    const fd_score_table *table; /* for scalar code; NULL unless it alone decides a showdown */
} fd_rules;

/* The room for one hand's values in FD_WIDEST rows: a score, or else a major and a minor part. */
static inline size_t fd_hand_size(const fd_rules *rules) {
    return rules->are_scores ? FD_WIDEST : 2 * FD_WIDEST;
}

/* The values of FD_WIDEST rows lie together: by ranking, seat, part and row. */
static inline size_t fd_values_size(const fd_rules *rules) {
    return (size_t)rules->ranking_count * rules->seats * fd_hand_size(rules);
}

/* What a seat gets from a pot is a number below this, which scoring/pots.py defines. */
static inline int fd_outcomes(const fd_rules *rules) {
    return (rules->seats + 1) * (rules->ranking_count > 1 ? rules->seats + 2 : 1);
}

/* How often each seat had each outcome in the main pot and in any side pots. */
typedef struct {
    int count;
    const uint32_t *contenders; /* per pot: the set of seats that can win it */
    uint64_t *tallies;          /* by pot, seat and outcome; those that win nothing are unkept */
} fd_pots;

/* Deals that differ in a few columns only. Each array has room for a multiple of FD_WIDEST. */
typedef struct {
    const uint8_t *row; /* the cards that they share */
    int count, open;
    const int *columns;          /* per open column: which it is */
    const uint8_t *const *cards; /* per open column: its card in each deal */
    const uint16_t *weights;     /* how many deals each stands for, below 2^15; 0 past the last */
} fd_runouts;

/* Two-card hands whose weights add up to `odds.outcomes`, which is below 2^15. */
typedef struct {
    fd_odds odds;
    const uint16_t *hands; /* the two cards that each point picks; and then two FD_UNKNOWN */
} fd_range;

/* Piles that each have a shuffle of their own. */
typedef struct {
    fd_source source;
    const uint32_t *k; /* which shuffle of each pile */
    int k_step;        /* 0 if one serves them all, and otherwise 1 */
    const uint64_t *numbers; /* each pile's; or NULL, if they count up from `start` */
    uint64_t start;
    fd_rows cards; /* with a step of 1 */
    int count, width;
} fd_piles;

static inline fd_pcg fd_stream_of_row(const fd_piles *piles, int row) {
    const uint64_t number = piles->numbers ? piles->numbers[row] : piles->start + row;
    return fd_pile_stream(&piles->source, number, piles->k[row * piles->k_step]);
}

/* The same, given the stream of the row before, if there is one. */
static inline fd_pcg fd_stream_after(const fd_piles *piles, int row, fd_pcg before) {
    if (!row || piles->numbers || (piles->start + row) % FD_PILES == 0 ||
        (piles->k_step && piles->k[row] != piles->k[row - 1]))
        return fd_stream_of_row(piles, row);
    return fd_advance(before, 1);
}

/* FD_BAD_ROW if a row's pins repeat a card, or hold one that the deck lacks. */
typedef fd_status (*fd_deal)(const fd_plan *plan, uint64_t start, int count, fd_rows pins,
                             fd_output out);

/* Deals start .. start + count - 1 must lie in one block. */
typedef struct {
    const char *name;
    fd_deal deal;
    /* One seat's scores by the first ranking. With `check`, FD_BAD_ROW if a row repeats a card
     * or holds one outside the game's deck. */
    fd_status (*score)(const fd_rules *rules, fd_rows hands, int count, int check,
                       uint16_t *scores);
    /* Every seat's values, always checked. The portable kernel alone gives scores, by its table. */
    fd_status (*value)(const fd_rules *rules, fd_rows hands, fd_rows board, int count,
                       uint16_t *values);
    /* From the values of up to FD_WIDEST rows to their outcomes, by seat and row. */
    void (*settle)(const fd_rules *rules, const uint16_t *values, int rows, uint16_t *outcomes);
    /* The scores by a first ranking that has `steps`, into columns that are `step` scores apart.
     * NULL in the portable kernel. */
    void (*to_scores)(const fd_rules *rules, const uint16_t *values, size_t rows, uint16_t *out,
                      ptrdiff_t step);
    /* For the values of one ranking: each seat's share as a double, or if it
     * `wants_winners`, a byte of 1 for each that gets any. The seats' columns are `step` bytes apart. */
    void (*share_out)(const fd_rules *rules, const uint16_t *values, size_t rows,
                      int wants_winners, char *out, ptrdiff_t step);
    /* Deal, value and add to `pots`. */
    fd_status (*play)(const fd_plan *plan, const fd_rules *rules, uint64_t start, int count,
                      fd_rows pins, const fd_pots *pots);
    /* Value and add to `pots`. */
    void (*play_out)(const fd_rules *rules, const fd_runouts *runouts, const fd_pots *pots);
    /* A stream's next words. `count` is a multiple of FD_WIDEST. */
    void (*words)(fd_pcg stream, int count, uint32_t *out);
    /* For one or two tables of 64 values, each hand's sum modulo 256, in a row of
     * FD_MOST_TALLIED bytes; `count` is at most that, and `width` at most 64. FD_UNKNOWN has the last
     * value. FD_BAD_ROW if another card is not below `limit`, which is at most 63. */
    fd_status (*tally)(const uint8_t *values, int tables, int limit, fd_rows hands, int width,
                       int count, uint8_t *sums);
    /* One free attempt for some `rows` of `out`, or if it `is_first`, for all `count` of them. A
     * row's words lie at its place in `jumps`, which has room for a multiple of FD_WIDEST. Lists in
     * `rows` those that fail, and returns how many they are. NULL in the portable kernel. */
    int (*pick_hands)(const fd_range *ranges, const fd_pcg *streams, int seats,
                      const uint64_t *jumps, int is_first, int *rows, int count, uint8_t *out);
    /* Writes `size` cards of each pile. `out` may be the piles themselves, if they are as wide. */
    void (*reshuffle)(const fd_piles *piles, int size, uint8_t *out);
    /* For a width of at most 64. NULL in the portable kernel. */
    void (*copy)(fd_rows from, int width, int count, fd_output out);
    /* Copies the `count` rows whose byte in `kept` is not 0, of `rows` in all, from columns into
     * columns. NULL in the portable kernel. */
    void (*keep)(fd_rows from, int width, const uint8_t *kept, size_t rows, fd_output out,
                 size_t count);
    /* Adds to sums[i * count + j], for every j from i up, the sum of the products of columns i and
     * j. Each of the `count` columns has FD_PRODUCT_ROWS doubles, and `count` is a multiple of 4. */
    void (*add_products)(const double *columns, int count, double *sums);
} fd_kernel;

/* The kernels that this processor runs, fastest first and "portable" last; then NULL. */
const fd_kernel *fd_kernel_at(int index);

#endif
