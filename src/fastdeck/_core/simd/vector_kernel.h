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
#include "results.h"
#include "scores.h"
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

/* Each 64 rows of a column are a table, in which the kept ones are looked up. */
OUTLINE void keep(fd_rows from, int width, const uint8_t *kept, size_t rows, fd_output out,
                  size_t count) {
    uint8_t places[64 + 1] = {0};
    size_t row = 0, done = 0;
    for (; row + 64 <= rows && done + 64 <= count; row += 64) {
        int found = 0;
        UNROLL for (int i = 0; i < 64; i++) places[found] = (uint8_t)i, found += kept[row + i] != 0;
        for (int first = 0; first < found; first += LANES) {
            u8v index;
            memcpy(&index, places + first, LANES);
            for (int c = 0; c < width; c++) {
                const table64 column = make_table(from.cards + c * from.step + row);
                const u8v cards = look_up(&column, index);
                memcpy(out.cards + c * out.step + done + first, &cards, LANES);
            }
        }
        done += found;
    }
    for (; row < rows && done < count; done += kept[row++] != 0)
        for (int c = 0; c < width && kept[row]; c++)
            out.cards[c * out.step + done] = from.cards[c * from.step + row];
}

/* The least difference in bits between any two cards, which is 0 only if one is repeated. */
INLINE u8v closer(u8v so_far, u8v card, u8v other) { return min8(so_far, card ^ other); }

/* Four cards at a time meet each earlier one, so that no comparison waits for the one before. */
INLINE int has_bad_card(const fd_rules *rules, const u8v *columns, const int width) {
    const u8v least = splat8(rules->lowest_card), span = splat8(FD_PACK - 1) - least;
    u8v most = span;
    u8v gaps[4] = {span, span, span, span};
    int first = 0;
    for (; first + 4 <= width; first += 4) {
        const u8v *four = columns + first;
        UNROLL for (int i = 0; i < 4; i++) {
            most = max8(most, four[i] - least);
            UNROLL for (int j = 0; j < i; j++) gaps[j] = closer(gaps[j], four[i], four[j]);
        }
        for (int before = 0; before < first; before++)
            UNROLL for (int i = 0; i < 4; i++)
                gaps[i] = closer(gaps[i], four[i], columns[before]);
    }
    for (int c = first; c < width; c++) {
        most = max8(most, columns[c] - least);
        for (int before = 0; before < first; before += 4)
            UNROLL for (int i = 0; i < 4; i++)
                gaps[i] = closer(gaps[i], columns[c], columns[before + i]);
        for (int before = first; before < c; before++)
            gaps[0] = closer(gaps[0], columns[c], columns[before]);
    }
    const u8v closest = min8(min8(gaps[0], gaps[1]), min8(gaps[2], gaps[3]));
    return any8(equal8(closest, splat8(0)) | ~equal8(most, span));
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

enum { BATCH = 256 }; /* hands that are valued before any is scored, which keeps each loop short */

/* Stores as many as there is `room` for. */
INLINE void store_high_scores(const score_steps *steps, hand_value value, size_t room, uint16_t *to) {
    const u16v scores = high_score(steps, value);
    if (UNLIKELY(room < WIDE_LANES))
        for (size_t lane = 0; lane < room; lane++) to[lane] = scores[lane];
    else
        memcpy(to, &scores, sizeof scores);
}

/* For a ranking that has no steps. */
OUTLINE fd_status score_by_tables(const fd_rules *rules, fd_rows hands, int count, int check,
                                  uint16_t *scores) {
    u8v cards[16];
    const uint8_t *columns[8];
    hand_value values[BATCH / WIDE_LANES];
    UNROLL for (int c = 0; c < 8; c++) columns[c] = (const uint8_t *)&cards[c];
    for (int first = 0; first < count; first += BATCH) {
        const int stop = at_most(count - first, BATCH) + first;
        hand_value *next = values;
        for (int done = first; done < stop; done += LANES) {
            load_rows(hands, done, count, rules->hole, cards);
            if (check && has_bad_card(rules, cards, rules->hole)) return FD_BAD_ROW;
            UNROLL for (int lane = 0; lane < LANES; lane += WIDE_LANES, next++)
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

/* A constant `size` and `order` lay out all of the work at compile time. */
INLINE fd_status score_high_hands(const fd_rules *rules, const int size, const fd_order order,
                                  fd_rows hands, int count, int check, uint16_t *scores) {
    const fd_rules fixed = {.seats = 1, .hole = size, .rankings = {{.order = order}}};
    const score_steps steps = read_steps(rules);
    u8v cards[16];
    const uint8_t *columns[8];
    UNROLL for (int c = 0; c < 8; c++) columns[c] = (const uint8_t *)&cards[c];
    for (int first = 0; first < count; first += BATCH) {
        const int stop = at_most(count - first, BATCH) + first;
        hand_value values[BATCH / WIDE_LANES], *next = values;
        for (int done = first; done < stop; done += LANES) {
            load_rows(hands, done, count, size, cards);
            if (check && has_bad_card(rules, cards, size)) return FD_BAD_ROW;
            UNROLL for (int lane = 0; lane < LANES; lane += WIDE_LANES, next++)
                value_any_five(&fixed, columns, lane, next, size - 5);
        }
        next = values;
        for (int row = first; row < stop; row += WIDE_LANES, next++)
            store_high_scores(&steps, *next, stop - row, scores + row);
    }
    return FD_OK;
}

OUTLINE fd_status score(const fd_rules *rules, fd_rows hands, int count, int check,
                        uint16_t *scores) {
    const fd_order order = rules->rankings[0].order;
    if (!rules->rankings[0].steps) return score_by_tables(rules, hands, count, check, scores);
    if (rules->hole == 7 && order == FD_HIGH)
        return score_high_hands(rules, 7, FD_HIGH, hands, count, check, scores);
    if (rules->hole == 7) return score_high_hands(rules, 7, order, hands, count, check, scores);
    if (rules->hole == 6) return score_high_hands(rules, 6, order, hands, count, check, scores);
    return score_high_hands(rules, 5, order, hands, count, check, scores);
}

OUTLINE void to_scores(const fd_rules *rules, const uint16_t *values, size_t rows, uint16_t *out,
                       ptrdiff_t step) {
    const score_steps steps = read_steps(rules);
    const int seats = rules->seats;
    const size_t size = fd_values_size(rules);
    for (size_t first = 0; first < rows; first += FD_WIDEST, values += size)
        for (int seat = 0; seat < seats; seat++) {
            const uint16_t *from = values + seat * 2 * FD_WIDEST;
            for (size_t row = first; row < first + FD_WIDEST && row < rows; row += WIDE_LANES) {
                const hand_value value = {load16(from), load16(from + FD_WIDEST)};
                store_high_scores(&steps, value, rows - row, out + seat * step + row);
                from += WIDE_LANES;
            }
        }
}

/* With the shape of the hands fixed, each value goes straight from the registers to its place. */
INLINE void value_holdem(int seats, const u8v *cards, uint16_t *to) {
    const high_order order = high_order_of(FD_HIGH);
    const uint8_t *columns[5];
    partial_hand board[2];
    UNROLL for (int c = 0; c < 5; c++) columns[c] = (const uint8_t *)&cards[2 * seats + c];
    UNROLL for (int half = 0; half < 2; half++) board[half] = start_hand(columns, half * WIDE_LANES, 5);
    for (int seat = 0; seat < seats; seat++, cards += 2, to += 2 * FD_WIDEST) {
        const uint8_t *hole[2] = {(const uint8_t *)&cards[0], (const uint8_t *)&cards[1]};
        UNROLL for (int half = 0; half < 2; half++) {
            const int lane = half * WIDE_LANES;
            const hand_value value = finish_hand(board[half], hole, lane, &order, 2);
            memcpy(to + lane, &value.major, sizeof value.major);
            memcpy(to + FD_WIDEST + lane, &value.minor, sizeof value.minor);
        }
    }
}

OUTLINE fd_status value(const fd_rules *rules, fd_rows hands, fd_rows board, int count,
                        uint16_t *out) {
    const int held = rules->seats * rules->hole, width = held + rules->board;
    const int joined = /* as in a Dealer's output, where one pass reads both */
        !rules->board || (board.cards == hands.cards + held * hands.step &&
                          board.stride == hands.stride && board.step == hands.step);
    const int is_holdem = rules->ranking_count == 1 && rules->rankings[0].order == FD_HIGH &&
                          rules->hole == 2 && rules->board == 5 && !rules->own;
    u8v cards[FD_PACK + 16];
    const uint8_t *columns[FD_PACK];
    table_values values;
    for (int c = 0; c < width; c++) columns[c] = (const uint8_t *)&cards[c];
    for (int done = 0; done < count; done += LANES) {
        load_rows(hands, done, count, joined ? width : held, cards);
        if (!joined) load_rows(board, done, count, rules->board, cards + held);
        if (has_bad_card(rules, cards, width)) return FD_BAD_ROW;
        if (is_holdem) {
            value_holdem(rules->seats, cards, place_of_row(rules, done, out));
            continue;
        }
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
    NAME, deal, score, value, settle, to_scores, share_out, play, play_out, words, tally,
    pick_hands, reshuffle, copy, keep, add_products,
};
