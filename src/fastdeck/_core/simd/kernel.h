/* What a kernel is asked to do. Every kernel gives the same bytes for the same request.
 * Nothing here checks its arguments: the Cython drivers do. */
#ifndef FD_KERNEL_H
#define FD_KERNEL_H

#include <stddef.h>

#include "stream.h"

/* Compilers without GNU vector extensions, such as MSVC, get the portable kernel alone. */
#if defined(__GNUC__) && !defined(_MSC_VER) && !defined(FD_PLAIN_C)
#if defined(__x86_64__)
#define FD_X86 1
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define FD_NEON 1
#endif
#endif

enum {
    FD_UNKNOWN = 255,
    FD_SMALL_DECK = 64, /* the most cards that are shuffled without leaving the registers */
    FD_PACK = 52,
    FD_MOST_SEATS = 26,
};

typedef enum { FD_OK, FD_BAD_ROW, FD_NO_MEMORY } fd_status;

/* Rows of cards, `stride` bytes apart. A stride of 0 repeats one row. */
typedef struct {
    const uint8_t *cards;
    size_t stride;
} fd_rows;

/* How a shuffle becomes a row of output. */
typedef struct {
    fd_source source;
    const uint8_t *deck;   /* source.size cards */
    int depth;             /* how many positions of the shuffle are needed */
    int width;             /* columns in a row */
    const int16_t *places; /* per column: a position below `depth`, or ~card for a known card */
    /* Pins are known cards that differ from row to row; each is swapped into its position.
     * The vector kernels take them only for a small deck of distinct cards below 64. */
    int pins;
    const int16_t *pinned; /* per pin: its position */
} fd_plan;

/* How a row is scored. Its columns are each seat's cards, seat by seat, and then the board. */
typedef struct {
    int seats, hole, board;
    int omaha;      /* exactly two own cards play; otherwise hole + board is 5 to 7 */
    int short_deck; /* A6789 is a straight, and a flush beats a full house */
    /* A hand's score is ladder[rung[major] + colex[minor]]; see hand_value in score.h. */
    const uint16_t *rung, *colex, *ladder;
} fd_rules;

/* pots[seat][k] counts the pots that a seat shared k ways; k = 1 is a win. */
typedef uint64_t fd_seat_pots[FD_MOST_SEATS + 1];

/* FD_BAD_ROW if a row's pins repeat a card, or hold one that the deck lacks. */
typedef fd_status (*fd_deal)(const fd_plan *plan, uint64_t start, int count, fd_rows pins,
                             uint8_t *out);

/* Deals start .. start + count - 1 must lie in one block. */
typedef struct {
    const char *name;
    fd_deal deal;
    /* With `check`, FD_BAD_ROW if a row repeats a card or holds one outside the game's deck. */
    fd_status (*score)(const fd_rules *rules, fd_rows hands, fd_rows board, int count, int check,
                       uint16_t *scores);
    /* Deal, score and add to `pots`. */
    fd_status (*play)(const fd_plan *plan, const fd_rules *rules, uint64_t start, int count,
                      fd_rows pins, fd_seat_pots *pots);
    /* A stream's next words. `count` is a multiple of 64. */
    void (*words)(fd_pcg stream, int count, uint32_t *out);
} fd_kernel;

/* The kernels that this processor runs, fastest first; NULL past the last. The last one is
 * "portable", whose `deal` and `play` are NULL because they are written in Cython. */
const fd_kernel *fd_kernel_at(int index);

#endif
