/* The portable kernel: plain C, one deal at a time. It also serves calls for a few deals. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define INLINE static inline
#define OUTLINE static
#define UNROLL
#define WIDE_LANES 1
#define UNLIKELY(condition) (condition)

typedef uint16_t u16v, mask16;

INLINE u16v splat16(int value) { return (u16v)value; }
INLINE mask16 equal16(u16v a, u16v b) { return (mask16)(0 - (a == b)); }
INLINE mask16 greater16(u16v a, u16v b) { return (mask16)(0 - (a > b)); }
INLINE int any16(mask16 mask) { return mask; }
INLINE int count16(mask16 mask) { return mask & 1; }
INLINE int sum16(u16v x) { return x; }
INLINE u16v pick16(mask16 mask, u16v yes, u16v no) { return no ^ ((yes ^ no) & mask); }
INLINE u16v only_if(mask16 mask, u16v x) { return x & mask; }
INLINE u16v increment_if(mask16 mask, u16v x) { return (u16v)(x - mask); }
INLINE u16v decrement_if(mask16 mask, u16v x) { return (u16v)(x + mask); }
INLINE u16v max16(u16v a, u16v b) { return a > b ? a : b; }
INLINE u16v bit16(u16v x) { return (u16v)(1 << x); }
INLINE u16v widen(const uint8_t *bytes) { return *bytes; }

#include "rankings.h"

#include "pots.h"
#include "results.h"

#include "portable_dealing.h"
#include "portable_tables.h"

/* Adds the cards to `seen`. Returns 0 if one is there already, or is outside the game's deck. */
INLINE int are_new(const fd_rules *rules, const uint8_t *cards, int count, uint64_t *seen) {
    for (int c = 0; c < count; c++) {
        if (cards[c] < rules->lowest_card || cards[c] >= FD_PACK || *seen >> cards[c] & 1) return 0;
        *seen |= (uint64_t)1 << cards[c];
    }
    return 1;
}

INLINE int score_by_table(const fd_score_table *table, fd_rows hands, const ptrdiff_t step,
                          const int size, int count, uint16_t *scores) {
    int sound = 1;
    for (int i = 0; i < count; i++, hands.cards += hands.stride) {
        const fd_hand hand = fd_with_cards(table, fd_no_cards(), hands.cards, step, size);
        sound &= 0 != (scores[i] = (uint16_t)fd_score_of(table, hand));
    }
    return sound;
}

static fd_status score(const fd_rules *rules, fd_rows hands, int count, int check,
                       uint16_t *scores) {
    uint8_t row[8];
    const uint8_t *columns[8];
    table_values values;
    if (rules->table && check) { /* it gives 0 for a bad hand, which unchecked rows may hold */
        const fd_score_table *table = rules->table;
        const int sound = rules->hole != 7 ? score_by_table(table, hands, hands.step, rules->hole, count, scores)
                          : hands.step != 1 ? score_by_table(table, hands, hands.step, 7, count, scores)
                                            : score_by_table(table, hands, 1, 7, count, scores);
        return sound ? FD_OK : FD_BAD_ROW;
    }
    for (int c = 0; c < 8; c++) columns[c] = &row[c];
    for (int i = 0; i < count; i++) {
        uint64_t seen = 0;
        for (int c = 0; c < rules->hole; c++) row[c] = hands.cards[i * hands.stride + c * hands.step];
        if (check && !are_new(rules, row, rules->hole, &seen)) return FD_BAD_ROW;
        value_seats(rules, columns, 0, values);
        scores[i] = score_of(&rules->rankings[0], values[0][0].major, values[0][0].minor);
    }
    return FD_OK;
}

static fd_status value(const fd_rules *rules, fd_rows hands, fd_rows board, int count,
                       uint16_t *out) {
    if (rules->are_scores) return value_by_table(rules, hands, board, count, out);
    const int held = rules->seats * rules->hole, width = held + rules->board;
    uint8_t row[FD_PACK];
    const uint8_t *columns[FD_PACK];
    table_values values;
    for (int c = 0; c < width; c++) columns[c] = &row[c];
    for (int i = 0; i < count; i++) {
        uint64_t seen = 0;
        fd_read_row(hands, i, held, row);
        fd_read_row(board, i, rules->board, row + held);
        if (!are_new(rules, row, width, &seen)) return FD_BAD_ROW;
        value_seats(rules, columns, 0, values);
        store_values(rules, values, i, out);
    }
    return FD_OK;
}

static fd_status play(const fd_plan *plan, const fd_rules *rules, uint64_t start, int count,
                      fd_rows pins, const fd_pots *pots) {
    column known[FD_PACK];
    const uint8_t *columns[FD_PACK];
    table_values values;
    shuffler group;
    int sound = 1;
    if (!open_shuffler(&group, plan, start)) return FD_NO_MEMORY;
    for (int c = 0; c < plan->width; c++) {
        const int place = plan->places[c];
        columns[c] = place < 0 ? memset(known[c], ~place, TOGETHER) : group.cards[place];
    }
    for (int done = 0; done < count; done += TOGETHER) {
        const int rows = count - done < TOGETHER ? count - done : TOGETHER;
        if (!(sound = shuffle_group(&group, start, done, rows, pins))) break;
        if (rules->table) play_by_table(rules, columns, rows, pots);
        for (int deal = 0; deal < rows && !rules->table; deal++) {
            value_seats(rules, columns, deal, values);
            tally_pots(rules, values, 1, 0, pots);
        }
    }
    free(group.slots);
    return sound ? FD_OK : FD_BAD_ROW;
}

static void words(fd_pcg stream, int count, uint32_t *out) {
    for (int i = 0; i < count; i++) out[i] = fd_next_word(&stream);
}

static fd_status tally(const uint8_t *values, int tables, int limit, fd_rows hands, int width,
                       int count, uint8_t *sums) {
    uint32_t both[256]; /* a sum in each 14 bits, and above them a mark for a bad card */
    uint32_t seen = 0;
    for (int card = 0; card < 256; card++) {
        both[card] = card < limit || card == FD_UNKNOWN ? 0 : 1u << 28;
        for (int t = 0; t < tables; t++)
            both[card] |= (uint32_t)values[t * FD_SMALL_DECK + card % FD_SMALL_DECK] << 14 * t;
    }
    for (int i = 0; i < count; i++) {
        uint64_t sum = 0;
        const uint8_t *hand = hands.cards + i * hands.stride;
        for (int c = 0; c < width && hands.step == 1; c++) sum += both[hand[c]];
        for (int c = 0; c < width && hands.step != 1; c++) sum += both[hand[c * hands.step]];
        for (int t = 0; t < tables; t++) sums[t * FD_MOST_TALLIED + i] = (uint8_t)(sum >> 14 * t);
        seen |= (uint32_t)(sum >> 28);
    }
    return seen ? FD_BAD_ROW : FD_OK;
}

static void reshuffle(const fd_piles *piles, int size, uint8_t *out) {
    const uint8_t *pile = piles->cards.cards;
    fd_pcg stream = {0, 0};
    for (int row = 0; row < piles->count; row++, pile += piles->cards.stride, out += size) {
        stream = fd_stream_after(piles, row, stream);
        fd_shuffle_pile(stream, pile, piles->width, out, size);
    }
}

const fd_kernel fd_portable = {
    "portable", deal, score, value, settle, NULL, share_out, play, play_out, words, tally, NULL,
    reshuffle, NULL, NULL, add_products,
};
