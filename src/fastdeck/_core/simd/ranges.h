/* One free attempt at hands from ranges, as docs/stream.md defines it, a deal in each 16-bit lane.
 * Only looking up each hand is scalar. */

/* The words at LANES / 4 jumps. Loading them by parts makes the halves come out in order. */
INLINE u32v words_at(fd_pcg stream, const uint64_t *jumps) {
    lane_jumps some;
    UNROLL for (int i = 0; i < 2; i++)
        some.wide[0][i] = (u64v)load_parts((const uint8_t *)(jumps + 2 * i), 32);
    some.low[0] = low_halves(some.wide[0][0], some.wide[0][1]);
    some.high[0] = high_halves(some.wide[0][0], some.wide[0][1]);
    return words_of(stream, &some, 0);
}

/* Lanes alternate between the first half of the deals and the second. An unfair word gives
 * the point past the last. */
INLINE void find_points(const fd_range *range, fd_pcg stream, const uint64_t *jumps, u16v *points) {
    const u32v first = words_at(stream, jumps), second = words_at(stream, jumps + LANES / 4);
    u16v low = low_limbs(first, second), high = high_limbs(first, second);
    const u16v point = draw(&low, &high, splat16(range->odds.outcomes));
    const mask16 unfair = is_empty(high) & ~equal16(max16(low, splat16(range->odds.floor)), low);
    *points = pick16(unfair, splat16(range->odds.outcomes), point);
}

INLINE mask8 share_a_card(u16v a, u16v b) {
    return equal8((u8v)a, (u8v)b) | equal8((u8v)a, (u8v)(b << 8 | b >> 8));
}

/* A bit for each 16-bit lane in which either byte is true. */
INLINE uint64_t lanes_with(mask8 mask) {
    uint64_t bits = bits8(mask);
    bits = (bits | bits >> 1) & 0x5555555555555555;
    bits = (bits | bits >> 1) & 0x3333333333333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF00FF00FF;
    bits = (bits | bits >> 8) & 0x0000FFFF0000FFFF;
    return (uint32_t)(bits | bits >> 16);
}

INLINE int pick_for_seats(const fd_range *ranges, const fd_pcg *streams, const int seats,
                          const uint64_t *jumps, const int is_first, int *rows, int count,
                          uint8_t *out) {
    enum { BATCH = 256, VECTORS = BATCH / WIDE_LANES }; /* so stores land before they are read */
    u16v points[VECTORS], hands[FD_MOST_SEATS][VECTORS];
    int failures = 0;
    for (int first = 0; first < count; first += BATCH) {
        const int some = count - first < BATCH ? count - first : BATCH;
        const int vectors = (some + WIDE_LANES - 1) / WIDE_LANES;
        for (int k = 0; k < seats; k++) {
            const uint16_t *table = ranges[k].hands;
            for (int v = 0; v < vectors; v++)
                find_points(&ranges[k], streams[k], jumps + first + v * WIDE_LANES, &points[v]);
            for (int v = 0; v < vectors; v++) {
                /* Volatile, or a compiler would go through the lanes of a register. */
                const volatile uint16_t *from = (const uint16_t *)&points[v];
                volatile uint16_t *to = (uint16_t *)&hands[k][v];
                UNROLL for (int i = 0; i < WIDE_LANES; i++)
                    to[i % 2 * (WIDE_LANES / 2) + i / 2] = table[from[i]];
            }
        }
        for (int i = 0; i < some; i++)
            for (int k = 0; k < seats; k++)
                memcpy(out + 2 * ((size_t)seats * (is_first ? first + i : rows[first + i]) + k),
                       (const uint8_t *)hands[k] + 2 * i, 2);
        for (int v = 0; v < vectors; v += 64 / WIDE_LANES) {
            uint64_t failed = 0;
            UNROLL for (int part = 0; part < 64 / WIDE_LANES; part++) {
                if (v + part >= vectors) break;
                mask8 clash = {0};
                for (int k = 0; k < seats; k++) {
                    clash |= equal8((u8v)hands[k][v + part], splat8(FD_UNKNOWN));
                    for (int j = 0; j < k; j++)
                        clash |= share_a_card(hands[j][v + part], hands[k][v + part]);
                }
                failed |= lanes_with(clash) << part * WIDE_LANES;
            }
            const int done = first + v * WIDE_LANES;
            if (count - done < 64) failed &= (1ULL << (count - done)) - 1;
            for (; failed; failed &= failed - 1) {
                const int at = done + __builtin_ctzll(failed);
                rows[failures++] = is_first ? at : rows[at];
            }
        }
    }
    return failures;
}

OUTLINE int pick_hands(const fd_range *ranges, const fd_pcg *streams, int seats,
                       const uint64_t *jumps, int is_first, int *rows, int count, uint8_t *out) {
    if (seats != 2) return pick_for_seats(ranges, streams, seats, jumps, is_first, rows, count, out);
    if (is_first) return pick_for_seats(ranges, streams, 2, jumps, 1, rows, count, out);
    return pick_for_seats(ranges, streams, 2, jumps, 0, rows, count, out);
}
