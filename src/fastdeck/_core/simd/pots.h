/* Settles pots, one deal per 16-bit lane, as scoring/pots.py defines it. Every kernel compiles
 * this file. */
#include <string.h>

INLINE u16v load16(const uint16_t *from) {
    u16v lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

/* For each contender with the best hand, how many have it; 0 for the others. Returns the best. */
INLINE hand_value find_winners(const hand_value *values, int seats, uint32_t contenders,
                               u16v *ways, u16v *winners) {
    hand_value best = {splat16(0), splat16(0)};
    for (int seat = 0; seat < seats; seat++)
        if (contenders == UINT32_MAX || contenders >> seat & 1)
            best = better(best, values[seat]);
    mask16 wins[FD_MOST_SEATS];
    *winners = splat16(0);
    for (int seat = 0; seat < seats; seat++) {
        wins[seat] =
            equal16(values[seat].major, best.major) & equal16(values[seat].minor, best.minor);
        if (contenders != UINT32_MAX && !(contenders >> seat & 1)) wins[seat] ^= wins[seat];
        *winners = increment_if(wins[seat], *winners);
    }
    for (int seat = 0; seat < seats; seat++) ways[seat] = only_if(wins[seat], *winners);
    return best;
}

/* Each seat's outcome, and by ranking the largest part of one. */
INLINE void find_outcomes(const fd_rules *rules, table_values values, uint32_t contenders,
                          u16v *outcomes, u16v largest[FD_MOST_RANKINGS]) {
    const int seats = rules->seats;
    find_winners(values[0], seats, contenders, outcomes, &largest[0]);
    largest[1] = splat16(0);
    if (rules->ranking_count == 1) return;
    u16v ways[FD_MOST_SEATS];
    const hand_value low = find_winners(values[1], seats, contenders, ways, &largest[1]);
    const mask16 qualified = ~is_empty(low.major | low.minor);
    largest[1] = only_if(qualified, largest[1] + 1);
    for (int seat = 0; seat < seats; seat++)
        outcomes[seat] += only_if(qualified, ways[seat] + 1) * splat16(seats + 1);
}

/* The largest lane, or `least` if that is more. */
INLINE int largest_lane(u16v lanes, int least) {
    while (any16(greater16(lanes, splat16(least)))) least++;
    return least;
}

/* Unless `weighted`, each weight is 0 or 1, which is quicker to add up. */
INLINE int weight_where(mask16 mask, u16v weights, const int weighted) {
    return weighted ? sum16(only_if(mask, weights)) : count16(mask & ~is_empty(weights));
}

INLINE void tally_pots(const fd_rules *rules, table_values values, u16v weights,
                       const int weighted, const fd_pots *pots) {
    const int seats = rules->seats, kinds = fd_outcomes(rules);
    uint64_t *tallies = pots->tallies;
    for (int pot = 0; pot < pots->count; pot++, tallies += seats * kinds) {
        u16v outcomes[FD_MOST_SEATS], largest[FD_MOST_RANKINGS];
        if (pots->contenders[pot] + 1 == 1u << seats) /* a constant takes the tests out */
            find_outcomes(rules, values, UINT32_MAX, outcomes, largest);
        else
            find_outcomes(rules, values, pots->contenders[pot], outcomes, largest);
#if WIDE_LANES == 1
        for (int seat = 0; seat < seats; seat++) tallies[seat * kinds + outcomes[seat]] += weights;
        (void)weighted;
#else
        /* Two-way splits are too common to branch on. */
        const int most_high = largest_lane(largest[0], seats < 2 ? 1 : 2);
        const int most_low = rules->ranking_count > 1 ? largest_lane(largest[1], 2) : 0;
        for (int low = 0; low <= most_low; low++)
            for (int high = low < 2; high <= most_high; high++) {
                const int outcome = low * (seats + 1) + high;
                for (int seat = 0; seat < seats; seat++)
                    tallies[seat * kinds + outcome] +=
                        weight_where(equal16(outcomes[seat], splat16(outcome)), weights, weighted);
            }
#endif
    }
}

/* Heads-up hold'em is common enough for a shortcut: with its shape fixed, the hands stay in
 * registers, and two sums give all the outcomes. */
typedef struct {
    uint64_t deals, first_wins, ties;
} heads_up;

INLINE int is_heads_up(const fd_rules *rules, const fd_pots *pots) {
    return rules->seats == 2 && rules->hole == 2 && rules->board == 5 && !rules->own &&
           rules->ranking_count == 1 && rules->rankings[0].order <= FD_SHORT_DECK &&
           pots->count == 1 && pots->contenders[0] == 3;
}

INLINE void play_heads_up(fd_order order, const uint8_t *const *columns, int lane, u16v weights,
                          const int weighted, heads_up *sums) {
    const fd_rules rules = {.seats = 2, .hole = 2, .board = 5, .rankings = {{.order = order}}};
    hand_value hands[2];
    value_any_five(&rules, columns, lane, hands, 2);
    const hand_value first = hands[0], second = hands[1];
    const mask16 level = equal16(first.major, second.major);
    const mask16 ahead = ~equal16(max16(first.major, second.major), second.major);
    const mask16 wins = ahead | (level & greater16(first.minor, second.minor));
    sums->deals += weighted ? sum16(weights) : WIDE_LANES;
    sums->first_wins += weight_where(wins, weights, weighted);
    sums->ties += weight_where(level & equal16(first.minor, second.minor), weights, weighted);
}

INLINE void tally_heads_up(heads_up sums, const fd_pots *pots) {
    uint64_t *first = pots->tallies, *second = first + 3;
    first[1] += sums.first_wins;
    second[1] += sums.deals - sums.first_wins - sums.ties;
    first[2] += sums.ties;
    second[2] += sums.ties;
}

/* Where a row's first value is kept. */
INLINE uint16_t *place_of_row(const fd_rules *rules, size_t row, uint16_t *values) {
    return values + row / FD_WIDEST * fd_values_size(rules) + row % FD_WIDEST;
}

INLINE void store_values(const fd_rules *rules, table_values values, size_t row, uint16_t *out) {
    uint16_t *to = place_of_row(rules, row, out);
    for (int r = 0; r < rules->ranking_count; r++)
        for (int seat = 0; seat < rules->seats; seat++, to += 2 * FD_WIDEST) {
            memcpy(to, &values[r][seat].major, sizeof(u16v));
            memcpy(to + FD_WIDEST, &values[r][seat].minor, sizeof(u16v));
        }
}

INLINE void settle_group(const fd_rules *rules, const uint16_t *stored, int rows, uint16_t *out) {
    for (int lane = 0; lane < rows; lane += WIDE_LANES) {
        table_values values;
        u16v outcomes[FD_MOST_SEATS], largest[FD_MOST_RANKINGS];
        const uint16_t *from = stored + lane;
        for (int r = 0; r < rules->ranking_count; r++)
            for (int seat = 0; seat < rules->seats; seat++, from += fd_hand_size(rules)) {
                values[r][seat].major = load16(from);
                values[r][seat].minor = rules->are_scores ? splat16(0) : load16(from + FD_WIDEST);
            }
        find_outcomes(rules, values, UINT32_MAX, outcomes, largest);
        for (int seat = 0; seat < rules->seats; seat++)
            memcpy(out + seat * FD_WIDEST + lane, &outcomes[seat], sizeof(u16v));
    }
}

/* The commonest tables have their loops unrolled. */
OUTLINE void settle(const fd_rules *rules, const uint16_t *stored, int rows, uint16_t *out) {
    const int are_scores = WIDE_LANES == 1; /* as this kernel's high hands are */
    const fd_rules two = {.seats = 2, .ranking_count = 1, .are_scores = are_scores};
    const fd_rules six = {.seats = 6, .ranking_count = 1, .are_scores = are_scores};
    const int is_usual = rules->ranking_count == 1 && rules->are_scores == are_scores;
    if (is_usual && rules->seats == 2)
        settle_group(&two, stored, rows, out);
    else if (is_usual && rules->seats == 6)
        settle_group(&six, stored, rows, out);
    else
        settle_group(rules, stored, rows, out);
}

OUTLINE void play_out(const fd_rules *rules, const fd_runouts *runouts, const fd_pots *pots) {
    uint8_t known[FD_PACK][WIDE_LANES];
    const uint8_t *columns[FD_PACK];
    for (int c = 0; c < rules->seats * rules->hole + rules->board; c++)
        columns[c] = memset(known[c], runouts->row[c], WIDE_LANES);
    const int shortcut = is_heads_up(rules, pots);
    heads_up sums = {0, 0, 0};
    for (int done = 0; done < runouts->count; done += WIDE_LANES) {
        const u16v weights = load16(runouts->weights + done);
        for (int i = 0; i < runouts->open; i++)
            columns[runouts->columns[i]] = runouts->cards[i] + done;
        if (shortcut) {
            play_heads_up(rules->rankings[0].order, columns, 0, weights, 1, &sums);
        } else {
            table_values values;
            value_seats(rules, columns, 0, values);
            tally_pots(rules, values, weights, 1, pots);
        }
    }
    if (shortcut) tally_heads_up(sums, pots);
}
