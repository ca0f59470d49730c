/* Shuffles a different pile in each byte lane, as pile_stream.h does for one.
 *
 * The draws do not depend on a pile's size, so lanes share them and each ignores the swaps past its
 * end. Positions are traced as in shuffle.h, and each pile is then the table for its own row. */

enum { PILE = FD_SMALL_DECK, PILE_RUN = 8 };

static const uint8_t RISING[PILE] = {
     0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
    22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43,
    44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63,
};

typedef struct {
    slot slots[PILE / 4];
    u8v position[PILE], partner[PILE], found[PILE + 16];
    lane_jumps deltas; /* piles may have any numbers, and so any streams */
    fd_pcg stream;     /* of the latest row */
    u64v states[4][2];
    uintptr_t coming; /* piles to prefetch while drawing; they need not exist */
    uint8_t cards[LANES][PILE]; /* with the padding last */
    uint8_t sizes[LANES];
    uint8_t shuffled[LANES * PILE + PILE];
} pile_group;

INLINE u8v load8(const uint8_t *from) {
    u8v bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/* Returns its size, and copies it unless that passes PILE. With `room`, PILE bytes can be read. */
INLINE int copy_pile(const uint8_t *pile, int width, int room, uint8_t *to) {
    if (width <= PILE && room) {
        uint64_t unknown = width < PILE ? UINT64_MAX << width : 0;
        UNROLL for (int at = 0; at < PILE; at += LANES) {
            const u8v places = load8(RISING + at);
            const u8v cards = load8(pile + at) | (u8v)(places >= splat8(width));
            unknown |= bits8(equal8(cards, splat8(FD_UNKNOWN))) << at;
            memcpy(to + at, &cards, LANES);
        }
        if (!(~unknown & (~unknown + 1))) return PILE - __builtin_popcountll(unknown);
    }
    uint8_t cards[FD_MOST_CARDS];
    const int size = fd_gather_pile(pile, width, cards);
    memset(to, FD_UNKNOWN, PILE);
    memcpy(to, cards, size < PILE ? size : PILE);
    return size;
}

INLINE void open_piles(pile_group *self, const fd_piles *piles, int first, int rows) {
    fd_pcg stream = self->stream, words[LANES];
    for (int row = 0; row < LANES; row++) {
        if (row < rows) stream = fd_stream_after(piles, first + row, stream);
        words[row] = fd_words_of_pile(stream);
    }
    self->stream = stream;
    UNROLL for (int row = 0; row < LANES; row++) {
        *wide_lane(self->states, row, 0) = words[row].state;
        set_factor(&self->deltas, row, words[row].delta, 0);
    }
}

/* Fills `partner`, in which a swap past a pile's end does nothing. Returns the set of rows that
 * may have met an unfair word. */
INLINE uint64_t draw_partners(pile_group *self, int largest) {
    const u8v sizes = load8(self->sizes);
    u16v doubtful[2] = {splat16(0), splat16(0)};
    uint64_t jump = 0;
    for (int p = 0; p < largest; p += 4, jump = jump * FD_PILE_MULTIPLIER + 1) {
        const slot *from = &self->slots[p / 4];
        u16v draws[4][2];
        UNROLL for (int at = 0; at < 4 * LANES; at += 64)
            __builtin_prefetch((const void *)(self->coming + p * LANES + at));
        UNROLL for (int half = 0; half < 2; half++) {
            u32v words[2];
            UNROLL for (int i = 0; i < 2; i++) {
                const u64v *states = self->states[2 * half + i];
                words[i] = words_past(states[0], states[1], jump, &self->deltas, 2 * half + i);
            }
            u16v low = low_limbs(words[0], words[1]), high = high_limbs(words[0], words[1]);
            draw_two(&low, &high, from, 0, &draws[0][half], &draws[1][half]);
            draw_two(&low, &high, from, 1, &draws[2][half], &draws[3][half]);
            const mask16 in_doubt = equal16(min16(high, splat_pair(from->doubt)), high);
            doubtful[half] = increment_if(in_doubt, doubtful[half]);
        }
        UNROLL for (int q = 0; q < 4; q++) {
            const u8v here = self->position[p + q];
            const mask8 past_the_end = equal8(max8(here, sizes), here);
            self->partner[p + q] = pick8(past_the_end, here, narrow(draws[q][0], draws[q][1]));
        }
    }
    return bits8(~equal8(narrow(doubtful[0], doubtful[1]), splat8(0)));
}

/* The swaps ran from the last position down, so undoing them runs up. A card that is known to have
 * come from below position t can only have been moved by swap t if it came from its partner. */
OUTLINE void trace_pile_run(pile_group *self, int first, int stop) {
    u8v at[PILE_RUN];
    UNROLL for (int q = 0; q < PILE_RUN; q++) {
        at[q] = self->partner[first + q];
        UNROLL for (int before = 0; before < q; before++)
            at[before] = pick8(equal8(at[before], at[q]), self->position[first + q], at[before]);
    }
    for (int t = first + PILE_RUN; t < stop; t++)
        UNROLL for (int q = 0; q < PILE_RUN; q++)
            at[q] = pick8(equal8(at[q], self->partner[t]), self->position[t], at[q]);
    UNROLL for (int q = 0; q < PILE_RUN; q++) self->found[first + q] = at[q];
}

OUTLINE void reshuffle_group(pile_group *self, const fd_piles *piles, int first, int rows, int size,
                             uint8_t *out) {
    const size_t stride = piles->cards.stride;
    const uint8_t *cards = piles->cards.cards + first * stride;
    uint64_t too_large = 0;
    int largest = 0;
    for (int row = 0; row < rows; row++) {
        const int room = (piles->count - 1 - first - row) * stride + piles->width >= PILE;
        const int count = copy_pile(cards + row * stride, piles->width, room, self->cards[row]);
        too_large |= (uint64_t)(count > PILE) << row;
        self->sizes[row] = count > PILE ? 0 : count;
        largest = self->sizes[row] > largest ? self->sizes[row] : largest;
    }
    open_piles(self, piles, first, rows);
    self->coming = (uintptr_t)cards + 2 * LANES * stride;
    const uint64_t in_scalar = too_large | draw_partners(self, largest);
    const int traced = size < largest ? size : largest, shown = size < PILE ? size : PILE;
    const u8v *columns[PILE];
    for (int p = (largest + 3) / 4 * 4; p % PILE_RUN; p++) self->partner[p] = self->position[p];
    for (int p = 0; p < traced; p += PILE_RUN) trace_pile_run(self, p, largest);
    for (int p = 0; p < PILE; p++) columns[p] = p < traced ? &self->found[p] : &self->position[p];
    store_rows(columns, shown, self->shuffled);

    for (int row = 0; row < rows; row++, out += size) {
        if (UNLIKELY(in_scalar >> row & 1)) { /* from the copy, as `out` may have run over it */
            const int copied = !(too_large >> row & 1);
            fd_shuffle_pile(fd_stream_of_row(piles, first + row),
                            copied ? self->cards[row] : cards + row * stride,
                            copied ? PILE : piles->width, out, size);
            continue;
        }
        const table64 table = make_table(self->cards[row]);
        uint8_t last[PILE], *to = (rows - row) * size >= PILE ? out : last;
        UNROLL for (int at = 0; at < PILE; at += LANES)
            if (at < shown) {
                const u8v found = look_up(&table, load8(self->shuffled + row * shown + at));
                memcpy(to + at, &found, LANES);
            }
        if (to == last) memcpy(out, last, size);
        if (size > PILE) memset(out + PILE, FD_UNKNOWN, size - PILE);
    }
}

OUTLINE void reshuffle(const fd_piles *piles, int size, uint8_t *out) {
    pile_group group;
    memset(&group, 0, sizeof group);
    for (uint32_t p = 0; p < PILE; p++) {
        const uint32_t bounds[4] = {p + 1, p + 2, p + 3, p + 4};
        if (p % 4 == 0) set_bounds(&group.slots[p / 4], bounds, 4);
        group.position[p] = splat8(p);
    }
    for (int first = 0; first < piles->count; first += LANES) {
        const int rows = piles->count - first < LANES ? piles->count - first : LANES;
        reshuffle_group(&group, piles, first, rows, size, out + (size_t)first * size);
    }
}
