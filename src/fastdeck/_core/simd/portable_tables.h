/* The portable kernel's high hands, which score_table.h scores. The board is added up just once. */

INLINE int value_row(const fd_rules *rules, const int seats, const int hole, const int shown,
                     fd_rows held, fd_rows board, uint16_t *to) {
    const fd_score_table *table = rules->table;
    const fd_hand shared = fd_with_cards(table, fd_no_cards(), board.cards, board.step, shown);
    uint64_t seen = 0, sum = 0;
    int sound = 1;
    for (int seat = 0; seat < seats; seat++, to += FD_WIDEST) {
        const fd_hand hand =
            fd_with_cards(table, shared, held.cards + seat * hole * held.step, held.step, hole);
        const int score = fd_score_of(table, hand);
        seen |= hand.held;
        sum += hand.sum;
        sound &= score != 0;
        to[0] = (uint16_t)score;
    }
    return sound & (seen == sum - (seats - 1) * shared.sum);
}

static fd_status value_by_table(const fd_rules *rules, fd_rows hands, fd_rows board, int count,
                                uint16_t *out) {
    const fd_rules own = *rules;
    int sound = 1;
    if (!own.board) board = hands;
    for (size_t i = 0; i < (size_t)count; i++) {
        uint16_t *to = place_of_row(&own, i, out);
        if (own.hole == 2 && own.board == 5) /* constants unroll the loops */
            sound &= value_row(&own, own.seats, 2, 5, hands, board, to);
        else
            sound &= value_row(&own, own.seats, own.hole, own.board, hands, board, to);
        hands.cards += hands.stride;
        board.cards += board.stride;
    }
    return sound ? FD_OK : FD_BAD_ROW;
}

/* Adds the keys of some columns to each deal's. */
INLINE void add_keys(const fd_score_table *table, const uint8_t *const *columns, const int count,
                     const uint64_t *before, uint64_t *keys) {
    for (int deal = 0; deal < TOGETHER; deal++) {
        uint64_t key = before ? before[deal] : fd_no_cards().key;
        for (int c = 0; c < count; c++) key += table->key[columns[c][deal]];
        keys[deal] = key;
    }
}

/* For dealt cards, which need no check. Only a flush needs more than the key. */
INLINE void score_seats(const fd_rules *rules, const int hole, const int shown,
                        const uint8_t *const *columns, int16_t scores[][TOGETHER]) {
    const fd_score_table *table = rules->table;
    const uint8_t *const *board = columns + rules->seats * hole;
    uint64_t shared[TOGETHER], keys[TOGETHER];
    add_keys(table, board, shown, NULL, shared);
    for (int seat = 0; seat < rules->seats; seat++, columns += hole) {
        add_keys(table, columns, hole, shared, keys);
        for (int deal = 0; deal < TOGETHER; deal++) {
            fd_hand hand = {keys[deal], 0, 0};
            for (int c = 0; fd_flush_of(hand) && c < hole + shown; c++)
                hand.held |= table->bit[(c < hole ? columns[c] : board[c - hole])[deal]];
            scores[seat][deal] = (int16_t)fd_unchecked_score(table, hand);
        }
    }
}

static void tally_scores(int seats, int16_t scores[][TOGETHER], int count, const fd_pots *pots) {
    uint64_t *tallies = pots->tallies;
    for (int pot = 0; pot < pots->count; pot++, tallies += seats * (seats + 1)) {
        int16_t best[TOGETHER] = {0}, winners[TOGETHER] = {0}, most = 0;
        const uint32_t contenders = pots->contenders[pot];
        for (int seat = 0; seat < seats; seat++)
            for (int deal = 0; deal < TOGETHER && contenders >> seat & 1; deal++)
                best[deal] = scores[seat][deal] > best[deal] ? scores[seat][deal] : best[deal];
        for (int deal = count; deal < TOGETHER; deal++) best[deal] = -1;
        for (int seat = 0; seat < seats; seat++)
            for (int deal = 0; deal < TOGETHER && contenders >> seat & 1; deal++)
                winners[deal] += scores[seat][deal] == best[deal];
        for (int deal = 0; deal < TOGETHER; deal++) most = winners[deal] > most ? winners[deal] : most;
        for (int16_t ways = 1; ways <= most || (ways == 2 && seats > 1); ways++)
            for (int seat = 0; seat < seats; seat++) {
                int16_t won = 0;
                for (int deal = 0; deal < TOGETHER; deal++)
                    won += (scores[seat][deal] == best[deal]) & (winners[deal] == ways);
                tallies[seat * (seats + 1) + ways] += (contenders >> seat & 1) * won;
            }
    }
}

static void play_by_table(const fd_rules *rules, const uint8_t *const *columns, int count,
                          const fd_pots *pots) {
    int16_t scores[FD_MOST_SEATS][TOGETHER];
    if (rules->hole == 2 && rules->board == 5)
        score_seats(rules, 2, 5, columns, scores);
    else
        score_seats(rules, rules->hole, rules->board, columns, scores);
    tally_scores(rules->seats, scores, count, pots);
}
