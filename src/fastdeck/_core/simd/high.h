/* High hands, of the best five among five to seven cards. */

/* High cards and pairs share kind 0. Short deck exchanges the flush and the full house. */
enum {
    TWO_PAIR = 1 << 13,
    TRIPS = 2 << 13,
    STRAIGHT = 3 << 13,
    FLUSH = 4 << 13,
    FULL_HOUSE = 5 << 13,
    QUADS = 6 << 13,
    STRAIGHT_FLUSH = 7 << 13,
};

typedef struct {
    u16v low_ace, flush, full_house;
} high_order;

/* Three to five cards, which two more will complete. */
typedef struct {
    rank_sets ranks;
    u16v suit, suited, suited_count; /* the only suit in which a flush can still come */
} partial_hand;

INLINE high_order high_order_of(fd_order order) {
    const int short_deck = order == FD_SHORT_DECK;
    const high_order result = {splat16(short_deck ? 1 << 4 : order != FD_DEUCE_TO_SEVEN),
                               splat16(short_deck ? FULL_HOUSE : FLUSH),
                               splat16(short_deck ? FLUSH : FULL_HOUSE)};
    return result;
}

/* A set of ranks one place up, with the ace also in its low place. */
INLINE u16v in_line(u16v ranks, const high_order *order) {
    return ranks << 1 | (ranks >> 12) * order->low_ace;
}

/* The best straight among `ranks`, as one bit above its lowest card; empty if there is none. */
INLINE u16v best_straight(u16v ranks, const high_order *order, const int spare) {
    const u16v line = in_line(ranks, order);
    const u16v twos = line & line >> 1;
    const u16v fives = twos & twos >> 2 & line >> 4;
    return spare ? fives & ~(fives >> 1) : fives;
}

/* The best five of 5 + `spare` cards. `suited` is the flush's five ranks, where there is one. */
INLINE hand_value best_five(rank_sets ranks, mask16 flush, u16v suited, u16v all_suited,
                            const high_order *order, const int spare) {
    /* Pairs and trips. A third pair turns into a kicker, and so takes up one spare card. */
    const u16v higher_pairs = drop_lowest(ranks.two);
    const mask16 one_group = is_empty(higher_pairs), no_trips = is_empty(ranks.three);
    u16v made = ranks.two, kickers = ranks.one ^ made;
    if (spare) {
        const mask16 two_groups_at_most = is_empty(drop_lowest(higher_pairs));
        made = pick16(two_groups_at_most, made, higher_pairs);
        kickers = drop_lowest_if(two_groups_at_most, ranks.one ^ made);
        if (spare == 2) kickers = drop_lowest(kickers);
    }
    const u16v pair_kind = only_if(~one_group, splat16(TWO_PAIR));
    hand_value best = {made | pick16(no_trips, pair_kind, splat16(TRIPS)), kickers};

    /* Seven cards cannot hold a straight or a flush together with a full house or quads. */
    const u16v straight = best_straight(pick16(flush, all_suited, ranks.one), order, spare);
    const mask16 no_straight = is_empty(straight);
    const u16v straight_kind = splat16(STRAIGHT) | only_if(flush, splat16(STRAIGHT_FLUSH));
    best.major = pick16(flush, order->flush, best.major);
    best.major = pick16(no_straight, best.major, straight | straight_kind);
    best.minor = only_if(no_straight, pick16(flush, suited, best.minor));

    const mask16 no_full_house = no_trips | one_group;
    const u16v trips = spare ? drop_lowest_of_several(ranks.three) : ranks.three;
    const u16v pair = spare == 2 ? drop_lowest_of_several(ranks.two ^ trips) : ranks.two ^ trips;
    best.major = pick16(no_full_house, best.major, trips | order->full_house);
    best.minor = pick16(no_full_house, best.minor, pair);

    const mask16 quads = greater16(ranks.four, splat16(0));
    if (UNLIKELY(any16(quads))) {
        const u16v kicker = drop_lowest_of_several(drop_lowest_of_several(ranks.one ^ ranks.four));
        best.major = pick16(quads, ranks.four | splat16(QUADS), best.major);
        best.minor = pick16(quads, kicker, best.minor);
    }
    return best;
}

INLINE partial_hand add_card(partial_hand hand, card next) {
    const mask16 follows = equal16(next.suit, hand.suit);
    hand.ranks = add_rank(hand.ranks, next.rank);
    hand.suited |= only_if(follows, next.rank);
    hand.suited_count = increment_if(follows, hand.suited_count);
    return hand;
}

/* A flush needs three of these cards, a majority: so each bit of its suit wins a vote. */
INLINE partial_hand start_hand(const uint8_t *const *columns, int lane, const int count) {
    card cards[5];
    u16v low_votes = splat16(0), suit_sum = splat16(0);
    UNROLL for (int i = 0; i < count; i++) {
        cards[i] = read_card(columns[i] + lane);
        low_votes += cards[i].suit & 1;
        suit_sum += cards[i].suit;
    }
    const u16v suit = only_if(greater16(low_votes, splat16(count / 2)), splat16(1)) |
                      only_if(greater16(suit_sum - low_votes, splat16(count)), splat16(2));
    partial_hand hand = {no_ranks(), suit, splat16(0), splat16(0)};
    UNROLL for (int i = 0; i < count; i++) hand = add_card(hand, cards[i]);
    return hand;
}

INLINE hand_value finish_hand(partial_hand hand, const uint8_t *const *two, int lane,
                              const high_order *order, const int spare) {
    hand = add_card(add_card(hand, read_card(two[0] + lane)), read_card(two[1] + lane));
    u16v five = hand.suited;
    UNROLL for (int most = 5; most < 5 + spare; most++)
        five = drop_lowest_if(greater16(hand.suited_count, splat16(most)), five);
    const mask16 flush = greater16(hand.suited_count, splat16(4));
    return best_five(hand.ranks, flush, five, hand.suited, order, spare);
}

INLINE void value_any_five(const fd_rules *rules, const uint8_t *const *columns, int lane,
                           hand_value *values, const int spare) {
    const high_order order = high_order_of(rules->rankings[0].order);
    const uint8_t *const *board = columns + rules->seats * rules->hole;
    if (rules->seats == 1) { /* then it does not matter which two cards come last */
        const partial_hand start = start_hand(columns + 2, lane, 3 + spare);
        values[0] = finish_hand(start, columns, lane, &order, spare);
        return;
    }
    if (rules->hole == 2) {
        const partial_hand shared = start_hand(board, lane, 3 + spare);
        for (int seat = 0; seat < rules->seats; seat++)
            values[seat] = finish_hand(shared, columns + 2 * seat, lane, &order, spare);
        return;
    }
    for (int seat = 0; seat < rules->seats; seat++, columns += rules->hole) {
        const uint8_t *own[7];
        UNROLL for (int i = 0; i < 5 + spare; i++)
            own[i] = i < rules->hole ? columns[i] : board[i - rules->hole];
        values[seat] = finish_hand(start_hand(own + 2, lane, 3 + spare), own, lane, &order, spare);
    }
}
