/* The entry points of kernel.h, written once for every instruction set. */
#include "draws.h"
#include "pins.h"
#include "rows.h"
#include "score.h"
#include "shuffle.h"

INLINE int at_most(int count, int most) { return count < most ? count : most; }

OUTLINE fd_status deal(const fd_plan *plan, uint64_t start, int count, fd_rows pins,
                       uint8_t *out) {
    const size_t width = plan->width;
    shuffler cards;
    if (!open_shuffler(&cards, plan, start)) return FD_NO_MEMORY;
    int done = 0;
    for (; done < count && shuffle_group(&cards, start, done, count, pins); done += LANES) {
        const int rows = count - done;
        cards.coming_rows = (uintptr_t)out + (done + 2 * LANES) * width;
        if (rows * width >= LANES * width + SPILL) {
            store_rows(cards.columns, plan->width, out + done * width);
        } else {
            store_rows(cards.columns, plan->width, cards.spare_rows);
            memcpy(out + done * width, cards.spare_rows, at_most(rows, LANES) * width);
        }
    }
    free(cards.allocation);
    return done < count ? FD_BAD_ROW : FD_OK;
}

INLINE int has_bad_card(const fd_rules *rules, const u8v *columns, int width) {
    const u8v lowest = splat8(lowest_card(rules)), span = splat8(FD_PACK - 1) - lowest;
    u8v highest = span;
    mask8 repeated = {0};
    /* The first five are always there, so that much can be unrolled. */
    UNROLL for (int c = 0; c < 5; c++) {
        highest = max8(highest, columns[c] - lowest);
        UNROLL for (int before = 0; before < c; before++)
            repeated |= equal8(columns[c], columns[before]);
    }
    for (int c = 5; c < width; c++) {
        highest = max8(highest, columns[c] - lowest);
        UNROLL for (int before = 0; before < 5; before++)
            repeated |= equal8(columns[c], columns[before]);
        for (int before = 5; before < c; before++) repeated |= equal8(columns[c], columns[before]);
    }
    return any8(repeated | ~equal8(highest, span));
}

/* Both halves of a group before either is used, so that work on the first overlaps the second. */
INLINE void value_group(const fd_rules *rules, const uint8_t *const *columns,
                        hand_value values[2][FD_MOST_SEATS]) {
    for (int half = 0; half < 2; half++)
        value_seats(rules, columns, half * WIDE_LANES, values[half]);
}

INLINE void store_scores(const fd_rules *rules, const hand_value *values, int rows, uint16_t *to,
                         size_t step) {
    /* Volatile, since plain loads are cheaper than the lane extractions a compiler would choose. */
    const volatile uint16_t *major = (const uint16_t *)&values->major;
    const volatile uint16_t *minor = (const uint16_t *)&values->minor;
    const fd_rules tables = *rules;
    _Pragma("GCC unroll 8") for (int i = 0; i < rows; i++)
        to[i * step] = score_of(&tables, major[i], minor[i]);
}

OUTLINE fd_status score(const fd_rules *rules, fd_rows hands, fd_rows board, int count, int check,
                        uint16_t *scores) {
    const int seats = rules->seats, held = seats * rules->hole, width = held + rules->board;
    const int joined = /* as in a Dealer's output, where one pass reads both */
        !rules->board || (board.cards == hands.cards + held && board.stride == hands.stride);
    u8v cards[FD_PACK + 16];
    const uint8_t *columns[FD_PACK];
    hand_value values[2][FD_MOST_SEATS];
    for (int c = 0; c < width; c++) columns[c] = (const uint8_t *)&cards[c];
    for (int done = 0; done < count; done += LANES) {
        load_rows(hands, done, count, joined ? width : held, cards);
        if (!joined) load_rows(board, done, count, rules->board, cards + held);
        if (check && has_bad_card(rules, cards, width)) return FD_BAD_ROW;
        value_group(rules, columns, values);
        for (int half = 0, row = done; half < 2 && row < count; half++, row += WIDE_LANES) {
            const int rows = at_most(count - row, WIDE_LANES);
            uint16_t *to = scores + (size_t)row * seats;
            if (seats == 1 && rows == WIDE_LANES)
                store_scores(rules, &values[half][0], WIDE_LANES, to, 1);
            else
                for (int seat = 0; seat < seats; seat++)
                    store_scores(rules, &values[half][seat], rows, to + seat, seats);
        }
    }
    return FD_OK;
}

INLINE void count_pots(const hand_value *values, int seats, mask16 dealt, fd_seat_pots *pots) {
    hand_value best = values[0];
    for (int seat = 1; seat < seats; seat++) best = better(best, values[seat]);
    mask16 wins[FD_MOST_SEATS];
    u16v winners = splat16(0);
    for (int seat = 0; seat < seats; seat++) {
        wins[seat] = dealt & equal16(values[seat].major, best.major) &
                     equal16(values[seat].minor, best.minor);
        winners = increment_if(wins[seat], winners);
    }
    /* Two-way splits are too common to branch on. */
    for (int ways = 1; ways <= seats; ways++) {
        if (ways > 2 && !any16(greater16(winners, splat16(ways - 1)))) break;
        const mask16 split = equal16(winners, splat16(ways));
        for (int seat = 0; seat < seats; seat++) pots[seat][ways] += count16(wins[seat] & split);
    }
}

/* Heads-up hold'em: with the shape fixed, the hands stay in registers. Returns how many deals it
 * played, which leaves out a last part of a group, and stops short of bad pins. */
OUTLINE int play_heads_up(shuffler *cards, const uint8_t *const *columns, int short_deck,
                          uint64_t start, int count, fd_rows pins, fd_seat_pots *pots) {
    const fd_rules rules = {.seats = 2, .hole = 2, .board = 5, .short_deck = short_deck};
    int done = 0, first_wins = 0, ties = 0;
    for (; done + LANES <= count && shuffle_group(cards, start, done, count, pins); done += LANES)
        UNROLL for (int lane = 0; lane < LANES; lane += WIDE_LANES) {
            hand_value hands[2];
            value_any_five(&rules, columns, lane, hands, 2);
            const hand_value first = hands[0], second = hands[1];
            const mask16 level = equal16(first.major, second.major);
            const mask16 ahead = ~equal16(max16(first.major, second.major), second.major);
            first_wins += count16(ahead | (level & greater16(first.minor, second.minor)));
            ties += count16(level & equal16(first.minor, second.minor));
        }
    pots[0][1] += first_wins;
    pots[1][1] += done - first_wins - ties;
    pots[0][2] += ties;
    pots[1][2] += ties;
    return done;
}

OUTLINE fd_status play(const fd_plan *plan, const fd_rules *rules, uint64_t start, int count,
                       fd_rows pins, fd_seat_pots *pots) {
    shuffler cards;
    if (!open_shuffler(&cards, plan, start)) return FD_NO_MEMORY;
    const uint8_t *columns[FD_PACK];
    for (int c = 0; c < plan->width; c++) columns[c] = (const uint8_t *)cards.columns[c];
    u16v index;
    for (int lane = 0; lane < WIDE_LANES; lane++) index[lane] = lane;
    hand_value values[2][FD_MOST_SEATS];
    int done = 0;
    if (rules->seats == 2 && rules->hole == 2 && rules->board == 5 && !rules->omaha)
        done = play_heads_up(&cards, columns, rules->short_deck, start, count, pins, pots);
    for (; done < count && shuffle_group(&cards, start, done, count, pins); done += LANES) {
        value_group(rules, columns, values);
        for (int half = 0, row = done; half < 2 && row < count; half++, row += WIDE_LANES) {
            const u16v rows = splat16(at_most(count - row, WIDE_LANES));
            count_pots(values[half], rules->seats, greater16(rows, index), pots);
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

const fd_kernel KERNEL = {NAME, deal, score, play, words};
