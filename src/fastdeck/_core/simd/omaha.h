/* High hands of exactly two of a seat's cards and three of the board's.
 *
 * The sixty or more ways to choose them are never tried. Each kind of hand can be made in just a
 * few ways, such as trips from a pair in the hand and one card on the board, and the best hand of
 * each way follows from the sets of ranks. A way may pick a kicker that pairs up, or lack one. That
 * does no harm: the seat then has a better kind of hand anyway. */

/* A seat's cards, or the board's. */
typedef struct {
    rank_sets ranks;
    u16v suited, suited_count; /* in the board's longest suit */
    u16v first, second;        /* the two highest ranks */
} holding;

INLINE holding read_holding(const uint8_t *const *columns, int count, int lane, u16v suit) {
    partial_hand cards = {no_ranks(), suit, splat16(0), splat16(0)};
    for (int i = 0; i < count; i++) cards = add_card(cards, read_card(columns[i] + lane));
    const u16v first = highest(cards.ranks.one);
    const holding result = {cards.ranks, cards.suited, cards.suited_count, first,
                            highest(cards.ranks.one ^ first)};
    return result;
}

INLINE u16v highest_but(const holding *cards, u16v rank) {
    return pick16(equal16(cards->first, rank), cards->second, cards->first);
}

/* Each run of five ranks, by its lowest, that holds at least `least` (2 or 3) of `line`. */
INLINE u16v runs_with(u16v line, const int least) {
    rank_sets found = no_ranks();
    UNROLL for (int shift = 0; shift < 5; shift++) found = add_rank(found, line >> shift);
    return least == 2 ? found.two : found.three;
}

/* A run that the cards fill can be split two and three if each side has that many in it. */
INLINE u16v straights(u16v own, u16v shared, u16v shared_runs) {
    const u16v line = own | shared, twos = line & line >> 1;
    return twos & twos >> 2 & line >> 4 & runs_with(own, 2) & shared_runs;
}

/* Trips, or a full house if there is a `pair` to go with them. */
INLINE hand_value trips_with(u16v trips, u16v pair, u16v kickers, const high_order *order) {
    const mask16 no_pair = is_empty(pair);
    return value_if(~is_empty(trips), trips | pick16(no_pair, splat16(TRIPS), order->full_house),
                    pick16(no_pair, kickers, pair));
}

/* One pair, or two if there is a `second`. */
INLINE hand_value pair_with(u16v pair, u16v kickers, u16v second, u16v last_kicker) {
    const mask16 no_second = is_empty(second);
    return value_if(~is_empty(pair), pair | second | only_if(~no_second, splat16(TWO_PAIR)),
                    pick16(no_second, kickers, last_kicker));
}

INLINE void value_omaha(const fd_rules *rules, const uint8_t *const *columns, int lane,
                        hand_value *values) {
    const high_order order = high_order_of(rules->rankings[0].order);
    const uint8_t *const *shared = columns + rules->seats * rules->hole;
    const u16v suit = rules->board == 5   ? start_hand(shared, lane, 5).suit
                      : rules->board == 4 ? start_hand(shared, lane, 4).suit
                                          : start_hand(shared, lane, 3).suit;
    const holding board = read_holding(shared, rules->board, lane, suit);
    const u16v top_two = board.first | board.second;
    const u16v top_three = top_two | highest(board.ranks.one ^ top_two);
    const u16v board_pair = drop_lowest_of_several(board.ranks.two);
    const u16v board_line = in_line(board.ranks.one, &order), board_runs = runs_with(board_line, 3);
    const mask16 three_suited = greater16(board.suited_count, splat16(2));
    u16v top_suited = board.suited;
    UNROLL for (int most = 3; most < 5; most++)
        top_suited = drop_lowest_if(greater16(board.suited_count, splat16(most)), top_suited);
    const u16v suited_line = in_line(board.suited, &order), suited_runs = runs_with(suited_line, 3);

    for (int seat = 0; seat < rules->seats; seat++, columns += rules->hole) {
        const holding own = read_holding(columns, rules->hole, lane, suit);
        const u16v own_two = own.first | own.second, own_pair = highest(own.ranks.two);
        const u16v matches = own.ranks.one & board.ranks.one;
        const u16v match = highest(matches), next_match = highest(matches ^ match);
        const u16v own_kicker = highest_but(&own, match);
        const u16v beside_match = pick16(is_empty(top_two & match), top_two, top_three ^ match);
        const u16v beside_pair = highest_but(&board, board_pair);

        hand_value best = {board_pair, own_two | pick16(is_empty(board_pair), top_three, beside_pair)};
        best = better(best, pair_with(own_pair, top_three, board_pair, beside_pair));
        best = better(best, pair_with(match, own_kicker | beside_match, board_pair, own_kicker));
        best = better(best, value_if(~is_empty(next_match), match | next_match | splat16(TWO_PAIR),
                                     highest(top_three & ~(match | next_match))));

        const u16v set = highest(own.ranks.two & board.ranks.one);
        const u16v beside_set = pick16(is_empty(top_two & set), top_two, top_three ^ set);
        best = better(best, trips_with(set, board_pair & ~set, beside_set, &order));
        const u16v trips = drop_lowest_of_several(own.ranks.one & board.ranks.two);
        best = better(best, trips_with(trips, pick16(equal16(match, trips), next_match, match),
                                       highest_but(&own, trips) | highest_but(&board, trips), &order));
        best = better(best, trips_with(board.ranks.three, own_pair, own_two, &order));

        const u16v straight = highest(straights(in_line(own.ranks.one, &order), board_line, board_runs));
        best = better(best, value_if(~is_empty(straight), straight | splat16(STRAIGHT), splat16(0)));
        const u16v suited_first = highest(own.suited);
        best = better(best, value_if(three_suited & greater16(own.suited_count, splat16(1)), order.flush,
                                     top_suited | suited_first | highest(own.suited ^ suited_first)));

        const u16v pair_and_pair = own.ranks.two & board.ranks.two;
        const u16v one_and_three = own.ranks.one & board.ranks.three;
        const u16v suited_straights = straights(in_line(own.suited, &order), suited_line, suited_runs);
        if (UNLIKELY(any16(greater16(pair_and_pair | one_and_three | suited_straights, splat16(0))))) {
            const u16v quads = highest(pair_and_pair);
            best = better(best, value_if(~is_empty(quads), quads | splat16(QUADS), highest_but(&board, quads)));
            best = better(best, value_if(~is_empty(one_and_three), one_and_three | splat16(QUADS),
                                         highest_but(&own, one_and_three)));
            best = better(best, value_if(~is_empty(suited_straights),
                                         highest(suited_straights) | splat16(STRAIGHT_FLUSH), splat16(0)));
        }
        values[seat] = best;
    }
}
