/* One slot's Fisher-Yates draws for a group of LANES consecutive deals.
 *
 * Draws come in two 16-bit vectors. In each 128-bit part, half 0 holds the first eight of the
 * part's sixteen deals and half 1 the rest, which is the order that `narrow` joins them in. */

/* fd_jump(k) for each deal k of a group, laid out so that no later step has to reorder lanes. */
typedef struct {
    u64v wide[4][2];
    u32v low[4], high[4];
    uint64_t group; /* fd_jump(LANES) */
} lane_jumps;

typedef struct {
    fd_pcg stream; /* at the group's first deal */
    fd_odds odds;
    /* These are in both 16-bit halves, so that a plain load can broadcast them. */
    uint32_t bound[4];
    uint32_t doubt; /* a word may be unfair if its last high limb is at most this */
    uint32_t two_bounds[2], inverse[2]; /* for draw_two */
    uint64_t shift[2];
} slot;

INLINE int half_of(int deal) { return deal / 8 % 2; }
INLINE int lane_of(int deal) { return deal / 16 * 8 + deal % 8; }
INLINE u16v splat_pair(uint32_t twice) { return (u16v)splat32(twice); }

/* With `in_order`, the quarters simply follow each other: for words that become no draws. */
INLINE int quarter_of(int deal, const int in_order) {
    return in_order ? deal / (LANES / 4) : 2 * half_of(deal) + deal % 2;
}
INLINE int place_of(int deal, const int in_order) {
    return in_order ? deal % (LANES / 4) : lane_of(deal) / 2;
}
INLINE uint64_t *wide_lane(u64v quarters[4][2], int deal, const int in_order) {
    const int place = place_of(deal, in_order);
    return (uint64_t *)&quarters[quarter_of(deal, in_order)][place / 2 % 2] + place / 4 * 2 + place % 2;
}

INLINE void set_factor(lane_jumps *jumps, int deal, uint64_t factor, const int in_order) {
    const int quarter = quarter_of(deal, in_order), place = place_of(deal, in_order);
    *wide_lane(jumps->wide, deal, in_order) = factor;
    jumps->low[quarter][place] = (uint32_t)factor;
    jumps->high[quarter][place] = (uint32_t)(factor >> 32);
}

INLINE void lay_out_jumps(lane_jumps *jumps, const int in_order) {
    uint64_t jump = 0;
    UNROLL for (int deal = 0; deal < LANES; deal++, jump = jump * FD_MULTIPLIER + 1)
        set_factor(jumps, deal, jump, in_order);
    jumps->group = jump;
}

/* All of a slot but its stream. */
INLINE void set_bounds(slot *to, const uint32_t *bounds, int per_word) {
    uint32_t outcomes = 1;
    for (int q = 0; q < per_word; q++) {
        outcomes *= bounds[q];
        to->bound[q] = bounds[q] * 0x10001;
    }
    to->odds = fd_odds_of(outcomes);
    to->doubt = (to->odds.floor >> 16) * 0x10001;
    for (int pair = 0; pair < 2 && per_word == 4; pair++) {
        const uint32_t second = bounds[2 * pair + 1];
        const int shift = 31 - __builtin_clz(second);
        to->two_bounds[pair] = to->bound[2 * pair] * second;
        to->inverse[pair] = ((1u << (16 + shift)) - 1) / second * 0x10001;
        to->shift[pair] = shift;
    }
}

INLINE void open_slots(slot *slots, int count, const fd_source *source, uint64_t start) {
    const int per_word = fd_draws_per_word(source->size);
    const uint64_t jump = fd_jump(start % FD_BLOCK);
    for (int j = 0; j < count; j++) {
        uint32_t bounds[4];
        for (int q = 0; q < 4; q++) bounds[q] = fd_bound(source->size, j * per_word + q);
        set_bounds(&slots[j], bounds, per_word);
        slots[j].stream = fd_advance(fd_open(source, start / FD_BLOCK, j, 0), jump);
    }
}

/* For a quarter of the group, the words of the states `factor` times `lanes` past a and b. The
 * 64-bit state is in two 32-bit halves. */
INLINE u32v words_past(u64v a, u64v b, uint64_t factor, const lane_jumps *lanes, int quarter) {
    const u32v factor_low = splat32((uint32_t)factor);
    const u32v factor_high = splat32((uint32_t)(factor >> 32));
    a += wide_product(lanes->wide[quarter][0], (u64v)factor_low);
    b += wide_product(lanes->wide[quarter][1], (u64v)factor_low);
    const u32v cross = lanes->low[quarter] * factor_high + lanes->high[quarter] * factor_low;
    const u32v low = low_halves(a, b), high = high_halves(a, b) + cross;
    return rotate_right((high << 5 | low >> 27) ^ high >> 13, high >> 27);
}

/* fd_word for a quarter of the group. */
INLINE u32v words_of(fd_pcg stream, const lane_jumps *jumps, int quarter) {
    return words_past(splat64(stream.state), splat64(stream.state), stream.delta, jumps, quarter);
}

/* fd_draw on a word in two 16-bit limbs. */
INLINE u16v draw(u16v *low, u16v *high, u16v bound) {
    const u16v middle = *high * bound, over = high_product(*high, bound);
    *high = middle + high_product(*low, bound);
    *low *= bound;
    /* What was added is small, so the sum carried just if its top bit went from 1 to 0. */
    return over + ((middle & ~*high) >> 15);
}

/* Two draws from a small deck are one draw under the product of their bounds, divided by the
 * second bound; and dividing by a 16-bit inverse is exact for so small a number. */
INLINE void draw_two(u16v *low, u16v *high, const slot *from, int pair, u16v *first, u16v *second) {
    const u16v both = draw(low, high, splat_pair(from->two_bounds[pair]));
    const u16v scaled = high_product(both + 1, splat_pair(from->inverse[pair]));
    *first = shift_right(scaled, from->shift[pair]);
    *second = both - *first * splat_pair(from->bound[2 * pair + 1]);
}

/* Replace the draws of each unfair word; about one group in twenty has one. */
OUTLINE void redraw(const slot *from, const fd_source *source, uint64_t first, int index,
                    const u16v left[2], u16v draws[][2]) {
    const int per_word = fd_draws_per_word(source->size);
    for (int deal = 0; deal < LANES; deal++) {
        const int half = half_of(deal), lane = lane_of(deal);
        if (left[half][lane] > (uint16_t)from->doubt) continue;
        if (fd_is_fair(fd_word(from->stream, fd_jump(deal)), from->odds)) continue;
        uint32_t word = fd_redraw(source, first + deal, index, from->odds);
        for (int q = 0; q < per_word; q++)
            draws[q][half][lane] = (uint16_t)fd_draw(&word, (uint16_t)from->bound[q]);
    }
}

/* A slot's words for one group, each in two 16-bit limbs. */
typedef struct {
    u16v low[2], high[2];
} limbs;

INLINE limbs words_of_slot(const slot *from, const lane_jumps *jumps) {
    limbs words;
    UNROLL for (int half = 0; half < 2; half++) {
        const u32v even = words_of(from->stream, jumps, 2 * half);
        const u32v odd = words_of(from->stream, jumps, 2 * half + 1);
        words.low[half] = low_limbs(even, odd);
        words.high[half] = high_limbs(even, odd);
    }
    return words;
}

/* Fill draws[0 .. per_word - 1] for the group at deal `first`, and step on to the next group. */
INLINE void draw_slot(slot *slots, int index, limbs words, const int per_word,
                      const lane_jumps *jumps, const fd_source *source, uint64_t first,
                      u16v draws[][2]) {
    slot *from = &slots[index];
    UNROLL for (int q = 0; q < per_word; q += per_word == 4 ? 2 : 1)
        UNROLL for (int half = 0; half < 2; half++) {
            u16v *low = &words.low[half], *high = &words.high[half];
            if (per_word == 4)
                draw_two(low, high, from, q / 2, &draws[q][half], &draws[q + 1][half]);
            else
                draws[q][half] = draw(low, high, splat_pair(from->bound[q]));
        }
    const u16v least = min16(words.high[0], words.high[1]);
    if (UNLIKELY(any16(equal16(min16(least, splat_pair(from->doubt)), least)))) {
        const u16v left[2] = {words.high[0], words.high[1]};
        u16v copy[4][2]; /* so that `draws` itself can stay in registers */
        UNROLL for (int i = 0; i < 2 * per_word; i++) copy[i / 2][i % 2] = draws[i / 2][i % 2];
        redraw(from, source, first, index, left, copy);
        UNROLL for (int i = 0; i < 2 * per_word; i++) draws[i / 2][i % 2] = copy[i / 2][i % 2];
    }
    from->stream = fd_advance(from->stream, jumps->group);
}
