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

/* Deals that are shuffled in step, which keeps each swap from waiting on the one before. */
enum { TOGETHER = 16, SLACK = 4 /* a deck's last slot swaps past its end, with no effect */ };

typedef struct {
    fd_pcg stream;
    fd_odds odds;
} slot;

INLINE void swap_slot(slot *from, int index, const int per_word, const fd_source *source,
                      uint64_t first, int count, uint8_t *decks) {
    const int size = source->size, p = index * per_word;
    const fd_odds odds = from->odds;
    fd_pcg stream = from->stream;
    uint32_t bounds[4];
    for (int q = 0; q < per_word; q++) bounds[q] = fd_bound(size, p + q);
    uint8_t *top = decks + p;
    for (int deal = 0; deal < count; deal++, top += size + SLACK) {
        uint32_t word = fd_next_word(&stream);
        if (!fd_is_fair(word, odds)) word = fd_redraw(source, first + deal, index, odds);
        for (int q = 0; q < per_word; q++) {
            uint8_t *partner = top + q + fd_draw(&word, bounds[q]);
            const uint8_t drawn = *partner;
            *partner = top[q];
            top[q] = drawn;
        }
    }
    from->stream = stream;
}

/* Returns 0 if the pins cannot all hold. An unknown one swaps a card with itself, which leaves no
 * branch for the processor to guess. */
static int swap_in_pins(const fd_plan *plan, uint64_t in_deck, const uint8_t *pins, uint8_t *deck) {
    const int depth = plan->depth, count = plan->pins;
    const int16_t *pinned = plan->pinned;
    uint8_t position[FD_SMALL_DECK]; /* those past `depth` are never shown, so one serves for all */
    uint64_t bad = 0;
    memset(position, depth, sizeof position);
    for (int p = 0; p < depth; p++) position[deck[p]] = (uint8_t)p;
    for (int i = 0; i < count; i++) {
        const unsigned pin = pins[i], to = pinned[i], displaced = deck[to];
        const unsigned known = pin != FD_UNKNOWN;
        const unsigned card = (displaced ^ ((pin ^ displaced) & (0 - known))) % FD_SMALL_DECK;
        const uint8_t from = position[card];
        const uint64_t claimed = (uint64_t)known << card;
        bad |= (claimed & ~in_deck) | (known & (pin >= FD_SMALL_DECK));
        in_deck &= ~claimed;
        deck[from] = (uint8_t)displaced;
        position[displaced] = from;
        deck[to] = (uint8_t)card;
        position[card] = (uint8_t)to;
    }
    return !bad;
}

static fd_status deal(const fd_plan *plan, uint64_t start, int count, fd_rows pins, uint8_t *out) {
    const fd_source *source = &plan->source;
    const int size = source->size, width = plan->width, per_word = fd_draws_per_word(size);
    const int slot_count = (plan->depth + per_word - 1) / per_word;
    const int16_t *places = plan->places;
    const uint64_t jump = fd_jump(start % FD_BLOCK);
    slot *slots = malloc(slot_count * sizeof(slot) + TOGETHER * (size + SLACK));
    if (!slots) return FD_NO_MEMORY;
    uint8_t *decks = (uint8_t *)(slots + slot_count);
    for (int j = 0; j < slot_count; j++) {
        slots[j].stream = fd_advance(fd_open(source, start / FD_BLOCK, j, 0), jump);
        slots[j].odds = fd_slot_odds(size, j);
    }
    int in_order = 1, sound = 1;
    uint64_t in_deck = 0;
    for (int p = 0; p < size && plan->pins; p++) in_deck |= (uint64_t)1 << plan->deck[p];
    for (int c = 0; c < width; c++) in_order &= places[c] == c;
    for (int done = 0; done < count && sound; done += TOGETHER) {
        const int rows = count - done < TOGETHER ? count - done : TOGETHER;
        for (int i = 0; i < rows; i++) memcpy(decks + i * (size + SLACK), plan->deck, size);
        for (int j = 0; j < slot_count; j++)
            if (per_word == 4)
                swap_slot(&slots[j], j, 4, source, start + done, rows, decks);
            else if (per_word == 3)
                swap_slot(&slots[j], j, 3, source, start + done, rows, decks);
            else
                swap_slot(&slots[j], j, 2, source, start + done, rows, decks);
        for (int i = 0; i < rows; i++, out += width) {
            uint8_t *deck = decks + i * (size + SLACK);
            if (plan->pins)
                sound &= swap_in_pins(plan, in_deck, pins.cards + (done + i) * pins.stride, deck);
            if (in_order) memcpy(out, deck, width);
        }
        /* Column by column, so that no card waits for a branch. */
        for (int c = 0; c < width && !in_order; c++) {
            const uint8_t known = (uint8_t)~places[c];
            const uint8_t *from = places[c] < 0 ? &known : decks + places[c];
            const size_t step = places[c] < 0 ? 0 : size + SLACK;
            uint8_t *to = out - (size_t)rows * width + c;
            for (int i = 0; i < rows; i++, from += step, to += width) *to = *from;
        }
    }
    free(slots);
    return sound ? FD_OK : FD_BAD_ROW;
}

/* Adds the cards to `seen`. Returns 0 if one is there already, or is outside the game's deck. */
INLINE int are_new(const fd_rules *rules, const uint8_t *cards, int count, uint64_t *seen) {
    for (int c = 0; c < count; c++) {
        if (cards[c] < rules->lowest_card || cards[c] >= FD_PACK || *seen >> cards[c] & 1) return 0;
        *seen |= (uint64_t)1 << cards[c];
    }
    return 1;
}

INLINE int table_score(const fd_rules *rules, const uint8_t *cards, int count) {
    return count == 7 ? fd_table_score(rules->table, cards, 7)
                      : fd_table_score(rules->table, cards, count);
}

static fd_status score(const fd_rules *rules, fd_rows hands, int count, int check,
                       uint16_t *scores) {
    uint8_t row[8];
    const uint8_t *columns[8];
    table_values values;
    if (rules->table && check) { /* it gives 0 for a bad hand, which unchecked rows may hold */
        int sound = 1;
        for (int i = 0; i < count; i++, hands.cards += hands.stride)
            sound &= 0 != (scores[i] = (uint16_t)table_score(rules, hands.cards, rules->hole));
        return sound ? FD_OK : FD_BAD_ROW;
    }
    for (int c = 0; c < 8; c++) columns[c] = &row[c];
    for (int i = 0; i < count; i++) {
        uint64_t seen = 0;
        for (int c = 0; c < rules->hole; c++) row[c] = hands.cards[i * hands.stride + c];
        if (check && !are_new(rules, row, rules->hole, &seen)) return FD_BAD_ROW;
        value_seats(rules, columns, 0, values);
        scores[i] = score_of(&rules->rankings[0], values[0][0].major, values[0][0].minor);
    }
    return FD_OK;
}

static fd_status value(const fd_rules *rules, fd_rows hands, fd_rows board, int count,
                       uint16_t *out) {
    const int held = rules->seats * rules->hole, width = held + rules->board;
    uint8_t row[FD_PACK];
    const uint8_t *columns[FD_PACK];
    table_values values;
    for (int c = 0; c < width; c++) columns[c] = &row[c];
    for (int i = 0; i < count; i++) {
        uint64_t seen = 0;
        memcpy(row, hands.cards + i * hands.stride, held);
        if (rules->board) memcpy(row + held, board.cards + i * board.stride, rules->board);
        if (!are_new(rules, row, width, &seen)) return FD_BAD_ROW;
        value_seats(rules, columns, 0, values);
        store_values(rules, values, i, out);
    }
    return FD_OK;
}

/* A score serves as a value. The board's cards are summed just once. */
INLINE void value_by_table(const fd_rules *rules, const int seats, const int hole, const int board,
                           const uint8_t *row, hand_value *values) {
    const fd_hand shared = fd_with_cards(rules->table, fd_no_cards(), row + seats * hole, board);
    for (int seat = 0; seat < seats; seat++) {
        const fd_hand hand = fd_with_cards(rules->table, shared, row + seat * hole, hole);
        values[seat].major = (u16v)fd_score_of(rules->table, hand);
        values[seat].minor = 0;
    }
}

static fd_status play(const fd_plan *plan, const fd_rules *rules, uint64_t start, int count,
                      fd_rows pins, const fd_pots *pots) {
    enum { ROWS = 256 };
    uint8_t rows[ROWS * FD_PACK];
    const uint8_t *columns[FD_PACK];
    table_values values;
    for (int c = 0; c < plan->width; c++) columns[c] = &rows[c];
    for (int done = 0; done < count; done += ROWS) {
        const int some = count - done < ROWS ? count - done : ROWS;
        if (done && plan->pins) pins.cards += ROWS * pins.stride;
        const fd_status status = deal(plan, start + done, some, pins, rows);
        if (status != FD_OK) return status;
        if (rules->table && is_heads_up(rules, pots)) {
            heads_up sums = {some, 0, 0};
            for (int i = 0; i < some; i++) {
                value_by_table(rules, 2, 2, 5, rows + 9 * i, values[0]);
                sums.first_wins += values[0][0].major > values[0][1].major;
                sums.ties += values[0][0].major == values[0][1].major;
            }
            tally_heads_up(sums, pots);
            continue;
        }
        for (int i = 0; i < some; i++) {
            const uint8_t *row = rows + i * plan->width;
            if (rules->table)
                value_by_table(rules, rules->seats, rules->hole, rules->board, row, values[0]);
            else
                value_seats(rules, columns, i * plan->width, values);
            tally_pots(rules, values, 1, 0, pots);
        }
    }
    return FD_OK;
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
        for (int c = 0; c < width; c++) sum += both[hands.cards[i * hands.stride + c]];
        for (int t = 0; t < tables; t++) sums[t * FD_MOST_TALLIED + i] = (uint8_t)(sum >> 14 * t);
        seen |= (uint32_t)(sum >> 28);
    }
    return seen ? FD_BAD_ROW : FD_OK;
}

const fd_kernel fd_portable = {"portable", deal, score, value, settle, play, play_out, words, tally};
