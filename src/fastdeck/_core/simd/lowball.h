/* Low hands. Each has the value that it would have as a high hand, turned upside down. */

enum { EVERY_RANK = 0x1FFF, EIGHT_AND_BELOW = 0xFF };

INLINE hand_value upside_down(hand_value high) {
    const hand_value low = {high.major ^ splat16(0xFFFF), high.minor ^ splat16(EVERY_RANK)};
    return low;
}

INLINE u16v ace_low(u16v ranks) { return (ranks << 1 | ranks >> 12) & EVERY_RANK; }

/* Straights and flushes do not count, so the best five are as many different ranks as there are. */
INLINE hand_value ace_to_five(rank_sets ranks) {
    const u16v one = ace_low(ranks.one), two = ace_low(ranks.two);
    const u16v past_three = past_lowest(one, 3), past_four = drop_lowest(past_three);
    const u16v pair = only_if(is_empty(past_four), lowest(two, 1));
    hand_value hand = {pair, one ^ drop_lowest(past_four) ^ pair};
    const mask16 three_ranks = equal16(past_three, splat16(0));
    if (UNLIKELY(any16(three_ranks))) {
        const mask16 two_ranks = is_empty(past_lowest(one, 2)), one_group = equal16(two, pair);
        const u16v filled = pick16(two_ranks, lowest(ace_low(ranks.three), 1), lowest(two, 2));
        const u16v made = pick16(one_group, two, filled);
        const u16v kind = pick16(two_ranks, pick16(one_group, splat16(QUADS), splat16(FULL_HOUSE)),
                                 pick16(one_group, splat16(TRIPS), splat16(TWO_PAIR)));
        hand.major = pick16(three_ranks, made | kind, hand.major);
        hand.minor = pick16(three_ranks, one ^ made, hand.minor);
    }
    return upside_down(hand);
}

/* The lowest five of these ranks, if there are five. */
INLINE hand_value five_low(u16v ranks) {
    const u16v past_four = past_lowest(ranks, 4);
    const hand_value high = {splat16(0), ranks ^ drop_lowest(past_four)}, low = upside_down(high);
    return value_if(~is_empty(past_four), low.major, low.minor);
}

INLINE u16v eights_and_below(rank_sets ranks) { return ace_low(ranks.one) & EIGHT_AND_BELOW; }

INLINE void value_lows(const fd_rules *rules, fd_order order, const uint8_t *const *columns,
                       int lane, hand_value *values) {
    const rank_sets board =
        add_ranks(no_ranks(), columns + rules->seats * rules->hole, rules->board, lane);
    const u16v shared = eights_and_below(board);
    for (int seat = 0; seat < rules->seats; seat++, columns += rules->hole) {
        if (order == FD_ACE_TO_FIVE) {
            values[seat] = ace_to_five(add_ranks(board, columns, rules->hole, lane));
            continue;
        }
        const u16v own = eights_and_below(add_ranks(no_ranks(), columns, rules->hole, lane));
        /* Ranks on both sides can count for either, so only the others need a limit. */
        values[seat] = five_low(!rules->own ? own | shared
                                            : (own & shared) | lowest(own & ~shared, 2) |
                                                  lowest(shared & ~own, 3));
    }
}

/* The most cards that differ in both rank and suit, and then the lowest. Each card adds a count
 * above the ranks, less its own rank. */
INLINE hand_value badugi(const uint8_t *const *columns, int lane) {
    card cards[4];
    u16v values[16], best = splat16(0); /* for each set of the cards; 0 if two of them clash */
    values[0] = best;
    UNROLL for (int i = 0; i < 4; i++) {
        cards[i] = read_card(columns[i] + lane);
        const u16v worth = splat16(EVERY_RANK + 1) - ace_low(cards[i].rank);
        mask16 clashes[4];
        UNROLL for (int j = 0; j < i; j++)
            clashes[j] = equal16(cards[i].rank, cards[j].rank) |
                         equal16(cards[i].suit, cards[j].suit);
        values[1 << i] = worth;
        best = max16(best, worth);
        UNROLL for (int others = 1; others < 1 << i; others++) {
            mask16 clash = is_empty(values[others]);
            UNROLL for (int j = 0; j < i; j++)
                if (others >> j & 1) clash |= clashes[j];
            values[1 << i | others] = only_if(~clash, values[others] + worth);
            best = max16(best, values[1 << i | others]);
        }
    }
    const hand_value value = {best, splat16(0)};
    return value;
}
