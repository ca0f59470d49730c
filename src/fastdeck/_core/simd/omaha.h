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

/* What every seat needs of the board. */
typedef struct {
    holding cards;
    u16v suit, top_two, top_three, pair, beside_pair;
    u16v line, runs, suited_line, suited_runs, top_suited;
} omaha_board;

INLINE omaha_board read_board(const uint8_t *const *columns, int count, int lane,
                              const high_order *order) {
    omaha_board board;
    board.suit = count == 5   ? start_hand(columns, lane, 5).suit
                 : count == 4 ? start_hand(columns, lane, 4).suit
                              : start_hand(columns, lane, 3).suit;
    const holding cards = board.cards = read_holding(columns, count, lane, board.suit);
    board.top_two = cards.first | cards.second;
    board.top_three = board.top_two | highest(cards.ranks.one ^ board.top_two);
    board.pair = drop_lowest_of_several(cards.ranks.two);
    board.beside_pair = highest_but(&cards, board.pair);
    board.line = in_line(cards.ranks.one, order);
    board.runs = runs_with(board.line, 3);
    board.suited_line = in_line(cards.suited, order);
    board.suited_runs = runs_with(board.suited_line, 3);
    board.top_suited = only_if(greater16(cards.suited_count, splat16(2)), cards.suited);
    UNROLL for (int most = 3; most < 5; most++) {
        const mask16 too_many = greater16(cards.suited_count, splat16(most));
        board.top_suited = drop_lowest_if(too_many, board.top_suited);
    }
    return board;
}

INLINE u16v top_two_but(const omaha_board *board, u16v rank) {
    return pick16(is_empty(board->top_two & rank), board->top_two, board->top_three ^ rank);
}

/* No hand if `ranks` is empty. */
INLINE hand_value made_of(u16v ranks, int kind, u16v kickers) {
    return value_if(~is_empty(ranks), ranks | splat16(kind), kickers);
}

/* From high cards to a full house. */
INLINE hand_value best_by_ranks(const holding *own, const omaha_board *board,
                                const high_order *order) {
    const rank_sets shared = board->cards.ranks;
    const u16v own_two = own->first | own->second, own_pair = highest(own->ranks.two);
    const u16v matches = own->ranks.one & shared.one;
    const u16v match = highest(matches), next_match = highest(matches ^ match);
    const u16v kicker = highest_but(own, match), both = match | next_match;

    const u16v board_kickers = pick16(is_empty(board->pair), board->top_three, board->beside_pair);
    hand_value best = {board->pair, own_two | board_kickers};
    best = better(best, pair_with(own_pair, board->top_three, board->pair, board->beside_pair));
    best = better(best, pair_with(match, kicker | top_two_but(board, match), board->pair, kicker));
    best = better(best, made_of(only_if(~is_empty(next_match), both), TWO_PAIR,
                                highest(board->top_three & ~both)));

    const u16v set = highest(own->ranks.two & shared.one);
    best = better(best, trips_with(set, board->pair & ~set, top_two_but(board, set), order));
    const u16v trips = drop_lowest_of_several(own->ranks.one & shared.two);
    const u16v pair = pick16(equal16(match, trips), next_match, match);
    const u16v kickers = highest_but(own, trips) | highest_but(&board->cards, trips);
    best = better(best, trips_with(trips, pair, kickers, order));
    return better(best, trips_with(shared.three, own_pair, own_two, order));
}

INLINE void value_omaha(const fd_rules *rules, const uint8_t *const *columns, int lane,
                        hand_value *values) {
    const high_order order = high_order_of(rules->rankings[0].order);
    const u16v none = splat16(0);
    const omaha_board board =
        read_board(columns + rules->seats * rules->hole, rules->board, lane, &order);
    for (int seat = 0; seat < rules->seats; seat++, columns += rules->hole) {
        const holding own = read_holding(columns, rules->hole, lane, board.suit);
        hand_value best = best_by_ranks(&own, &board, &order);

        const u16v runs = straights(in_line(own.ranks.one, &order), board.line, board.runs);
        best = better(best, made_of(highest(runs), STRAIGHT, none));
        const u16v first = highest(own.suited), second = highest(own.suited ^ first);
        const mask16 flush = ~(is_empty(board.top_suited) | is_empty(second));
        best = better(best, value_if(flush, order.flush, board.top_suited | first | second));

        const u16v two_and_two = own.ranks.two & board.cards.ranks.two;
        const u16v one_and_three = own.ranks.one & board.cards.ranks.three;
        const u16v suited_runs =
            straights(in_line(own.suited, &order), board.suited_line, board.suited_runs);
        if (UNLIKELY(any16(greater16(two_and_two | one_and_three | suited_runs, none)))) {
            const u16v quads = highest(two_and_two);
            best = better(best, made_of(quads, QUADS, highest_but(&board.cards, quads)));
            best = better(best, made_of(one_and_three, QUADS, highest_but(&own, one_and_three)));
            best = better(best, made_of(highest(suited_runs), STRAIGHT_FLUSH, none));
        }
        values[seat] = best;
    }
}
