/* The entry points of kernel.h, written once for every instruction set. */
#include "draws.h"
#include "long_tables.h"
#include "pins.h"
#include "rankings.h"
#include "rows.h"

#include "byte_tallies.h"
#include "copies.h"
#include "pots.h"
#include "ranges.h"
#include "shuffle.h"

#include "piles.h"

INLINE int at_most(int count, int most) { return count < most ? count : most; }

OUTLINE fd_status deal(const fd_plan *plan, uint64_t start, int count, fd_rows pins,
                       fd_output out) {
#ifdef HALF_AS_WIDE
    /* Empty lanes cost as much as full ones, and scalar swaps in twice the decks miss the cache. */
    if (count <= LANES / 2 || !is_traced(plan)) return HALF_AS_WIDE.deal(plan, start, count, pins, out);
#endif
    shuffler cards;
    if (!open_shuffler(&cards, plan, start)) return FD_NO_MEMORY;
    int done = 0;
    for (; done < count && shuffle_group(&cards, start, done, count, pins); done += LANES) {
        if (out.stride > 1) cards.coming_rows = (uintptr_t)out.cards + (done + 2 * LANES) * out.stride;
        store_group(cards.columns, plan->width, done, count, out, cards.spare_rows);
    }
    free(cards.allocation);
    return done < count ? FD_BAD_ROW : FD_OK;
}

OUTLINE void copy(fd_rows from, int width, int count, fd_output out) {
    u8v cards[FD_SMALL_DECK];
    const u8v *columns[FD_SMALL_DECK];
    uint8_t spare[LANES * FD_SMALL_DECK + SPILL];
    for (int c = 0; c < FD_SMALL_DECK; c++) columns[c] = &cards[c < width ? c : 0];
    for (int done = 0; done < count; done += LANES) {
        load_rows(from, done, count, width, cards);
        store_group(columns, width, done, count, out, spare);
    }
}

INLINE int has_bad_card(const fd_rules *rules, const u8v *columns, int width) {
    const u8v least = splat8(rules->lowest_card), span = splat8(FD_PACK - 1) - least;
    u8v most = span;
    mask8 repeated = {0};
    /* The first four are always there, so that much can be unrolled. */
    UNROLL for (int c = 0; c < 4; c++) {
        most = max8(most, columns[c] - least);
        UNROLL for (int before = 0; before < c; before++)
            repeated |= equal8(columns[c], columns[before]);
    }
    for (int c = 4; c < width; c++) {
        most = max8(most, columns[c] - least);
        UNROLL for (int before = 0; before < 4; before++)
            repeated |= equal8(columns[c], columns[before]);
        for (int before = 4; before < c; before++) repeated |= equal8(columns[c], columns[before]);
    }
    return any8(repeated | ~equal8(most, span));
}

/* Both halves of a group before either is used, so that work on the first overlaps the second. */
INLINE void value_group(const fd_rules *rules, const uint8_t *const *columns,
                        table_values values[2]) {
    for (int half = 0; half < 2; half++)
        value_seats(rules, columns, half * WIDE_LANES, values[half]);
}

INLINE void store_scores(const fd_rules *rules, const hand_value *values, int rows, uint16_t *to) {
    /* Volatile, since plain loads are cheaper than the lane extractions a compiler would choose. */
    const volatile uint16_t *major = (const uint16_t *)&values->major;
    const volatile uint16_t *minor = (const uint16_t *)&values->minor;
    const fd_ranking tables = rules->rankings[0];
    _Pragma("GCC unroll 16") for (int i = 0; i < rows; i++)
        to[i] = score_of(&tables, major[i], minor[i]);
}

/* With a `size`, the rules are hold'em's, and all of the work is laid out at compile time. */
INLINE fd_status score_hands(const fd_rules *rules, const int size, fd_rows hands, int count,
                             int check, uint16_t *scores) {
    const fd_rules fixed = {.seats = 1, .hole = size, .rankings = {{.order = FD_HIGH}}};
    enum { BATCH = 256 }; /* hands that are valued before any is looked up */
    u8v cards[16];
    const uint8_t *columns[8];
    hand_value values[BATCH / WIDE_LANES];
    UNROLL for (int c = 0; c < 8; c++) columns[c] = (const uint8_t *)&cards[c];
    for (int first = 0; first < count; first += BATCH) {
        const int stop = at_most(count - first, BATCH) + first;
        hand_value *next = values;
        for (int done = first; done < stop; done += LANES) {
            load_rows(hands, done, count, size ? size : rules->hole, cards);
            if (check && has_bad_card(rules, cards, size ? size : rules->hole)) return FD_BAD_ROW;
            UNROLL for (int lane = 0; lane < LANES; lane += WIDE_LANES, next++)
                if (size)
                    value_any_five(&fixed, columns, lane, next, size - 5);
                else
                    value_by(rules, rules->rankings[0].order, columns, lane, next);
        }
        next = values;
        for (int row = first; row < stop; row += WIDE_LANES, next++)
            if (stop - row >= WIDE_LANES)
                store_scores(rules, next, WIDE_LANES, scores + row);
            else
                store_scores(rules, next, stop - row, scores + row);
    }
    return FD_OK;
}

OUTLINE fd_status score(const fd_rules *rules, fd_rows hands, int count, int check,
                        uint16_t *scores) {
    if (rules->hole == 7 && rules->rankings[0].order == FD_HIGH)
        return score_hands(rules, 7, hands, count, check, scores);
    if (rules->hole == 5 && rules->rankings[0].order == FD_HIGH)
        return score_hands(rules, 5, hands, count, check, scores);
    return score_hands(rules, 0, hands, count, check, scores);
}

OUTLINE fd_status value(const fd_rules *rules, fd_rows hands, fd_rows board, int count,
                        uint16_t *out) {
    const int held = rules->seats * rules->hole, width = held + rules->board;
    const int joined = /* as in a Dealer's output, where one pass reads both */
        !rules->board || (board.cards == hands.cards + held * hands.step &&
                          board.stride == hands.stride && board.step == hands.step);
    u8v cards[FD_PACK + 16];
    const uint8_t *columns[FD_PACK];
    table_values values;
    for (int c = 0; c < width; c++) columns[c] = (const uint8_t *)&cards[c];
    for (int done = 0; done < count; done += LANES) {
        load_rows(hands, done, count, joined ? width : held, cards);
        if (!joined) load_rows(board, done, count, rules->board, cards + held);
        if (has_bad_card(rules, cards, width)) return FD_BAD_ROW;
        for (int lane = 0; lane < LANES; lane += WIDE_LANES) {
            value_seats(rules, columns, lane, values);
            store_values(rules, values, done + lane, out);
        }
    }
    return FD_OK;
}

/* Returns how many deals it played, which leaves out a last part of a group, and stops short of
 * bad pins. */
OUTLINE int deal_heads_up(shuffler *cards, const uint8_t *const *columns, fd_order order,
                          uint64_t start, int count, fd_rows pins, const fd_pots *pots) {
    heads_up sums = {0, 0, 0};
    int done = 0;
    for (; done + LANES <= count && shuffle_group(cards, start, done, count, pins); done += LANES)
        UNROLL for (int lane = 0; lane < LANES; lane += WIDE_LANES)
            play_heads_up(order, columns, lane, splat16(1), 0, &sums);
    tally_heads_up(sums, pots);
    return done;
}

OUTLINE fd_status play(const fd_plan *plan, const fd_rules *rules, uint64_t start, int count,
                       fd_rows pins, const fd_pots *pots) {
    shuffler cards;
    if (!open_shuffler(&cards, plan, start)) return FD_NO_MEMORY;
    const uint8_t *columns[FD_PACK];
    for (int c = 0; c < plan->width; c++) columns[c] = (const uint8_t *)cards.columns[c];
    u16v index;
    for (int lane = 0; lane < WIDE_LANES; lane++) index[lane] = lane;
    table_values values[2];
    int done = 0;
    if (is_heads_up(rules, pots))
        done = deal_heads_up(&cards, columns, rules->rankings[0].order, start, count, pins, pots);
    for (; done < count && shuffle_group(&cards, start, done, count, pins); done += LANES) {
        value_group(rules, columns, values);
        for (int half = 0, row = done; half < 2 && row < count; half++, row += WIDE_LANES) {
            const mask16 dealt = greater16(splat16(at_most(count - row, WIDE_LANES)), index);
            tally_pots(rules, values[half], only_if(dealt, splat16(1)), 0, pots);
        }
    }
    free(cards.allocation);
    return done < count ? FD_BAD_ROW : FD_OK;
}

OUTLINE void words(fd_pcg stream, int count, uint32_t *out) {
    lane_jumps jumps;
    lay_out_jumps(&jumps, 1);
    for (int done = 0; done < count; done += LANES, stream = fd_advance(stream, jumps.group))
        UNROLL for (int quarter = 0; quarter < 4; quarter++) {
            const u32v some = words_of(stream, &jumps, quarter);
            memcpy(out + done + quarter * (LANES / 4), &some, sizeof some);
        }
}

const fd_kernel KERNEL = {
    NAME, deal, score, value, settle, play, play_out, words, tally, pick_hands, reshuffle, copy,
};
