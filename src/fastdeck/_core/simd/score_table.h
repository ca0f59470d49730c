/* Scores one hand of five to seven cards by table, in plain C.
 *
 * A hand is the sum of a key for each card. The key counts suits, and counts ranks in base 5 as two
 * numbers: one for the seven low ranks and one for the six high. Without a flush the score depends
 * on those two alone. Each high part has a row of scores, and each low part a place in every row.
 * Low parts are placed by rising number of cards, so a row holds just those that fit beside it. */
#ifndef FD_SCORE_TABLE_H
#define FD_SCORE_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    FD_RANKS = 13,
    FD_LOW_RANKS = 7,
    FD_LOW_KEYS = 78125,  /* 5^7 */
    FD_HIGH_KEYS = 15625, /* 5^6 */
    FD_RANK_SETS = 76155, /* the ways to hold up to seven cards, suits apart */
    FD_BAD_CARD_SHIFT = 24,
    FD_HIGH_SHIFT = 32,
    FD_SUITS_SHIFT = 48, /* four bits a suit */
};

typedef struct {
    uint64_t key[256];
    uint64_t bit[256]; /* the ranks of each suit lie in 16 bits of their own */
    uint32_t row[FD_HIGH_KEYS];
    uint16_t place[FD_LOW_KEYS];
    uint16_t by_ranks[FD_RANK_SETS];
    uint16_t by_flush[1 << FD_RANKS];
} fd_score_table;

/* `sum` and `held` differ if a card repeats. */
typedef struct {
    uint64_t key, held, sum;
} fd_hand;

static inline fd_hand fd_no_cards(void) {
    /* From 3, a suit's counter reaches its top bit at five cards. */
    const fd_hand hand = {(uint64_t)0x3333 << FD_SUITS_SHIFT, 0, 0};
    return hand;
}

static inline fd_hand fd_with_cards(const fd_score_table *table, fd_hand hand, const uint8_t *cards,
                                    ptrdiff_t step, int count) {
    for (int c = 0; c < count; c++) {
        const uint8_t card = cards[c * step];
        hand.key += table->key[card];
        hand.held |= table->bit[card];
        hand.sum += table->bit[card];
    }
    return hand;
}

/* The top bit of the counter of a suit that has five cards; 0 if none has. */
static inline uint32_t fd_flush_of(fd_hand hand) {
    return (uint32_t)(hand.key >> FD_SUITS_SHIFT) & 0x8888;
}

static inline int fd_unchecked_score(const fd_score_table *table, fd_hand hand) {
    const uint32_t flush = fd_flush_of(hand);
    const uint16_t high = (uint16_t)(hand.key >> FD_HIGH_SHIFT);
    if (!flush) return table->by_ranks[table->row[high] + table->place[(uint32_t)hand.key]];
    /* Seven cards have no room for a full house or four of a kind beside a flush. */
    const int suit = (flush > 0x8) + (flush > 0x80) + (flush > 0x800);
    return table->by_flush[(uint16_t)(hand.held >> 16 * suit)];
}

/* Of five to seven cards. 0 if one repeats or is outside the deck. */
static inline int fd_score_of(const fd_score_table *table, fd_hand hand) {
    if (hand.held != hand.sum || (uint32_t)hand.key >> FD_BAD_CARD_SHIFT) return 0;
    return fd_unchecked_score(table, hand);
}

/* A constant `count` unrolls the loop. */
static inline int fd_table_score(const fd_score_table *table, const uint8_t *cards, int count) {
    return fd_score_of(table, fd_with_cards(table, fd_no_cards(), cards, 1, count));
}

/* Gives the score of five to seven different cards of the deck. */
typedef uint16_t (*fd_hand_scorer)(void *context, const uint8_t *cards, int count);

/* Writes the ranks that `key` counts, from rank `first` up, if there are at most seven. Returns how
 * many it counts. */
static inline int fd_ranks_of_key(uint32_t key, int first, uint8_t ranks[7]) {
    int count = 0;
    for (int rank = first; key; key /= 5, rank++)
        for (uint32_t copies = key % 5; copies; copies--, count++)
            if (count < 7) ranks[count] = (uint8_t)rank;
    return count;
}

static inline void fd_fill_by_ranks(fd_score_table *table, int lowest_rank, fd_hand_scorer score,
                                    void *context) {
    enum { LOW_SETS = 3180 }; /* the ways to hold up to seven cards of the low ranks */
    uint8_t lows[LOW_SETS][7], high[7], cards[7];
    int first[9] = {0}, next[8]; /* by number of cards: where those low parts begin */
    for (uint32_t key = 0; key < FD_LOW_KEYS; key++) { /* `place` holds that number for now */
        table->place[key] = (uint16_t)(key ? table->place[key / 5] + key % 5 : 0);
        for (int more = table->place[key] + 1; more <= 8; more++) first[more]++;
    }
    memcpy(next, first, sizeof next);
    for (uint32_t key = 0; key < FD_LOW_KEYS; key++)
        if (table->place[key] <= 7) {
            table->place[key] = (uint16_t)next[table->place[key]]++;
            fd_ranks_of_key(key, 0, lows[table->place[key]]);
        }
    for (uint32_t key = 0, row = 0; key < FD_HIGH_KEYS; key++) {
        const int highs = fd_ranks_of_key(key, FD_LOW_RANKS, high);
        if (highs > 7) continue;
        table->row[key] = row;
        for (int count = highs < 5 ? 5 : highs; count <= 7; count++)
            for (int place = first[count - highs]; place < first[count - highs + 1]; place++) {
                /* Suits in turn repeat no card and make no flush. */
                for (int c = 0; c < count; c++)
                    cards[c] = (uint8_t)(4 * (c < highs ? high[c] : lows[place][c - highs]) + c % 4);
                if (count == highs || lows[place][0] >= lowest_rank)
                    table->by_ranks[row + place] = score(context, cards, count);
            }
        row += first[8 - highs];
    }
}

/* Fills the table for the deck from `lowest_card`, a club below 28, to the ace of spades. It suits
 * any ranking in which a flush is the best that its cards can make. `score` is called for about
 * 80,000 hands. */
static inline void fd_fill_score_table(fd_score_table *table, int lowest_card, fd_hand_scorer score,
                                       void *context) {
    memset(table, 0, sizeof *table);
    for (int card = 0; card < 256; card++) table->key[card] = 1 << FD_BAD_CARD_SHIFT;
    uint64_t power = 1;
    for (int rank = 0; rank < FD_RANKS; rank++, power *= 5) {
        if (rank == FD_LOW_RANKS) power = (uint64_t)1 << FD_HIGH_SHIFT;
        for (int suit = 0; suit < 4 && 4 * rank >= lowest_card; suit++) {
            table->key[4 * rank + suit] = power + ((uint64_t)1 << (FD_SUITS_SHIFT + 4 * suit));
            table->bit[4 * rank + suit] = (uint64_t)1 << (16 * suit + rank);
        }
    }
    fd_fill_by_ranks(table, lowest_card / 4, score, context);
    for (int ranks = 0; ranks < 1 << FD_RANKS; ranks += 1 << lowest_card / 4) {
        uint8_t cards[FD_RANKS];
        int count = 0;
        for (int rank = 0; rank < FD_RANKS; rank++)
            if (ranks >> rank & 1) cards[count++] = (uint8_t)(4 * rank);
        if (5 <= count && count <= 7) table->by_flush[ranks] = score(context, cards, count);
    }
}

#endif
