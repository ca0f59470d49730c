/* Loops over a run's results, in plain C that each kernel's compiler turns into its own vectors. */

#ifdef LANES
typedef double f64v __attribute__((vector_size(LANES), aligned(8), may_alias));
enum { DOUBLES = LANES / 8 };
#else
typedef double f64v;
enum { DOUBLES = 1 };
#endif

INLINE void pay_winners(const double *share, const int8_t *wins, size_t rows, double *out) {
    size_t row = 0;
#ifdef LANES
    for (; row + DOUBLES <= rows; row += DOUBLES)
        *(f64v *)(out + row) = (f64v)((u64v) * (const f64v *)(share + row) & widen_signs(wins + row));
#endif
    for (; row < rows; row++) out[row] = share[row] * -wins[row];
}

/* Marks each seat that has the best hand with -1. Constant arguments let the loops unroll. */
INLINE void mark_best(int seats, const uint16_t *values, const int are_scores, const size_t rows,
                      int8_t wins[][FD_WIDEST]) {
    const int room = are_scores ? FD_WIDEST : 2 * FD_WIDEST;
    uint16_t major[FD_WIDEST] = {0}, minor[FD_WIDEST] = {0};
    const uint16_t *hand = values;
    for (int seat = 0; seat < seats; seat++, hand += room)
        for (size_t row = 0; row < rows; row++)
            major[row] = hand[row] > major[row] ? hand[row] : major[row];
    hand = values;
    for (int seat = 0; seat < seats && !are_scores; seat++, hand += room)
        for (size_t row = 0; row < rows; row++) {
            const uint16_t kickers = hand[FD_WIDEST + row] & -(hand[row] == major[row]);
            minor[row] = kickers > minor[row] ? kickers : minor[row];
        }
    hand = values;
    for (int seat = 0; seat < seats; seat++, hand += room)
        for (size_t row = 0; row < rows; row++) {
            const uint16_t kickers = are_scores ? 0 : hand[FD_WIDEST + row] ^ minor[row];
            wins[seat][row] = -((uint16_t)((hand[row] ^ major[row]) | kickers) == 0);
        }
}

INLINE void share_group(int seats, const uint16_t *values, const int are_scores, const size_t rows,
                        int wants_winners, char *__restrict out, ptrdiff_t step) {
    int8_t wins[FD_MOST_SEATS][FD_WIDEST], winners[FD_WIDEST] = {0};
    mark_best(seats, values, are_scores, rows, wins);
    if (wants_winners) {
        for (int seat = 0; seat < seats; seat++, out += step)
            for (size_t row = 0; row < rows; row++) out[row] = wins[seat][row] & 1;
        return;
    }
    for (int seat = 0; seat < seats; seat++)
        for (size_t row = 0; row < rows; row++) winners[row] -= wins[seat][row];
    double share[FD_WIDEST];
    for (size_t row = 0; row < rows; row++) share[row] = 1.0 / winners[row];
    for (int seat = 0; seat < seats; seat++, out += step)
        pay_winners(share, wins[seat], rows, (double *)out);
}

OUTLINE void share_out(const fd_rules *rules, const uint16_t *values, size_t rows,
                       int wants_winners, char *out, ptrdiff_t step) {
    const size_t item = wants_winners ? 1 : sizeof(double), size = fd_values_size(rules);
    for (; rows >= FD_WIDEST; rows -= FD_WIDEST, values += size, out += item * FD_WIDEST)
        if (rules->are_scores)
            share_group(rules->seats, values, 1, FD_WIDEST, wants_winners, out, step);
        else
            share_group(rules->seats, values, 0, FD_WIDEST, wants_winners, out, step);
    share_group(rules->seats, values, rules->are_scores, rows, wants_winners, out, step);
}

/* Each sum has eight lanes on every processor, so that all round alike. */
enum { SUM_LANES = 8 };

/* Four columns against two, so that each load serves several products. */
INLINE void add_block(const double *four, const double *two, int count, double *sums) {
    double lanes[4][2][SUM_LANES];
    for (int lane = 0; lane < SUM_LANES; lane += DOUBLES) {
        f64v totals[4][2];
        memset(totals, 0, sizeof totals);
        for (int row = lane; row < FD_PRODUCT_ROWS; row += SUM_LANES)
            UNROLL for (int i = 0; i < 4; i++)
                UNROLL for (int j = 0; j < 2; j++)
                    totals[i][j] += *(const f64v *)(four + i * FD_PRODUCT_ROWS + row) *
                                    *(const f64v *)(two + j * FD_PRODUCT_ROWS + row);
        UNROLL for (int i = 0; i < 4; i++)
            UNROLL for (int j = 0; j < 2; j++) *(f64v *)&lanes[i][j][lane] = totals[i][j];
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 2; j++) {
            const double *of = lanes[i][j];
            sums[i * count + j] +=
                ((of[0] + of[4]) + (of[2] + of[6])) + ((of[1] + of[5]) + (of[3] + of[7]));
        }
}

OUTLINE void add_products(const double *columns, int count, double *sums) {
    for (int i = 0; i < count; i += 4)
        for (int j = i; j < count; j += 2)
            add_block(columns + i * FD_PRODUCT_ROWS, columns + j * FD_PRODUCT_ROWS, count,
                      sums + i * count + j);
}
