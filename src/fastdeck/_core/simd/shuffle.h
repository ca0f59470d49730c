/* Fisher-Yates on a group of LANES deals, one per byte lane. */

/* Cards are traced in blocks, side by side, so that no blend waits on the one before. A run of
 * positions with no gaps makes a wider block: the widest that fits AVX2's registers. */
enum { BLOCK = 9, RUN = 13 };

/* Tracing costs the square of the cards dealt, so deeper deals than these swap in scalar code. The
 * first limit is for decks whose positions fit a byte, and the second for the others. */
enum { DEEPEST = 156, DEEPEST_WIDE = 40, LARGEST_TRACED = 512 };

typedef struct {
    lane_jumps jumps;
    table64 cards[LARGEST_TRACED / 64]; /* the card at each position of a traced deck */
    pinner pins;
    copies copies;
    u8v position[DEEPEST];
    const fd_plan *plan;
    int traced;
    int in_order; /* the deck is 0, 1, 2, ..., or is shuffled as its indexes */
    /* The positions of a traced deck that get dealt, rising; burn cards need no tracing. They
     * follow BLOCK zeros, which cost nothing and fill up the lowest block. */
    uint8_t wanted[BLOCK + DEEPEST];
    int cuts[DEEPEST / BLOCK + 2]; /* between blocks of `wanted`, from its end down */
    int block_count, slot_count;
    slot *slots;
    u8v *shuffled;       /* the card at each position */
    const u8v **columns; /* each column of a row: in `shuffled`, or a known card */
    uint8_t *spare_rows; /* room for a group's rows */
    uintptr_t coming_rows; /* output to prefetch while drawing; it need not exist */
    void *allocation;
} shuffler;

INLINE int is_traced(const fd_plan *plan) {
    const int size = plan->source.size;
    return size <= LARGEST_TRACED && plan->depth <= (size <= 256 ? DEEPEST : DEEPEST_WIDE);
}

INLINE void *carve(uint8_t **memory, size_t bytes) {
    void *piece = *memory;
    *memory += bytes;
    return piece;
}

INLINE void make_tables(shuffler *self, const fd_plan *plan) {
    const int size = plan->source.size;
    uint8_t cards[LARGEST_TRACED];
    memset(cards + (size - 1) / 64 * 64, 0, 64);
    for (int p = 0; p < plan->depth + 3 && p < DEEPEST; p++) self->position[p] = splat8(p);
    self->in_order = 1;
    for (int p = 0; p < size; p++) {
        cards[p] = plan->deck[p];
        self->in_order &= cards[p] == p;
    }
    make_long_table(self->cards, cards, size);
    if (plan->pins_copies) {
        self->in_order = 1;
        list_copies(&self->copies, plan);
    }
}

INLINE void list_wanted(shuffler *self, const fd_plan *plan) {
    uint64_t wanted[DEEPEST / 64 + 1] = {0};
    for (int c = 0; c < plan->width; c++)
        if (plan->places[c] >= 0) wanted[plan->places[c] / 64] |= 1ULL << plan->places[c] % 64;
    wanted[0] = open_pinner(&self->pins, plan, self->shuffled, wanted[0]);
    uint8_t *list = memset(self->wanted, 0, BLOCK);
    int end = BLOCK;
    for (int word = 0; word <= DEEPEST / 64; word++)
        for (uint64_t left = wanted[word]; left; left &= left - 1)
            list[end++] = 64 * word + __builtin_ctzll(left);
    self->cuts[0] = end;
    for (self->block_count = 0; end > BLOCK; self->cuts[++self->block_count] = end)
        end -= end - RUN >= BLOCK && list[end - 1] - list[end - RUN] == RUN - 1 ? RUN : BLOCK;
}

/* Returns 0 if out of memory; otherwise the caller frees `allocation`. */
OUTLINE int open_shuffler(shuffler *self, const fd_plan *plan, uint64_t start) {
    const int size = plan->source.size, width = plan->width, per_word = fd_draws_per_word(size);
    self->plan = plan;
    self->slot_count = (plan->depth + per_word - 1) / per_word;

    const size_t shuffled = size * sizeof(u8v), known = width * sizeof(u8v);
    const size_t slots = self->slot_count * sizeof(slot), columns = (width + 16) * sizeof(u8v *);
    const size_t spare = width * LANES + SPILL;
    uint8_t *memory = self->allocation = malloc(LANES + shuffled + known + slots + columns + spare);
    if (!memory) return 0;
    memory += -(uintptr_t)memory % LANES;
    self->shuffled = carve(&memory, shuffled);
    u8v *known_cards = carve(&memory, known);
    self->slots = carve(&memory, slots);
    self->columns = carve(&memory, columns);
    self->spare_rows = carve(&memory, spare);

    self->coming_rows = (uintptr_t)self->shuffled;

    for (int c = 0; c < width; c++) {
        const int place = plan->places[c];
        if (place < 0) known_cards[c] = splat8((uint8_t)~place);
        self->columns[c] = place < 0 ? &known_cards[c] : &self->shuffled[place];
    }
    for (int c = width; c < width + 16; c++) self->columns[c] = self->columns[0];
    lay_out_jumps(&self->jumps, 0);
    open_slots(self->slots, self->slot_count, &plan->source, start);
    self->traced = is_traced(plan);
    if (self->traced) {
        if (size) make_tables(self, plan);
        list_wanted(self, plan);
    }
    return 1;
}

/* Find where the cards that land on `count` rising positions started, by undoing the earlier
 * swaps, last first. Swap t can only have moved such a card from position t to partner[t], so
 * undoing it takes one comparison and one blend. */
INLINE void trace(const shuffler *self, const u8v *partner, const uint8_t *wanted,
                  const int count) {
    const int no_gaps = count == RUN;
    u8v at[RUN], *const found = self->shuffled;
    const size_t lowest = wanted[0];
    ptrdiff_t t = wanted[count - 1];
    UNROLL for (int first = count - 1; first >= 0; first--) {
        at[first] = partner[t];
        const ptrdiff_t next = !first ? 0 : no_gaps ? t - 1 : wanted[first - 1];
        for (; t > next; t--)
            UNROLL for (int q = first; q < count; q++)
                at[q] = pick8(equal8(at[q], partner[t - 1]), self->position[t - 1], at[q]);
    }
    if (!self->in_order && self->plan->source.size <= FD_SMALL_DECK)
        UNROLL for (int q = 0; q < count; q++) at[q] = look_up(&self->cards[0], at[q]);
    UNROLL for (int q = 0; q < count; q++) found[no_gaps ? lowest + q : wanted[q]] = at[q];
}

/* On its own, since it needs every register. */
OUTLINE void trace_run(const shuffler *self, const u8v *partner, const uint8_t *wanted) {
    trace(self, partner, wanted, RUN);
}

/* A slot's share of the output to come. */
INLINE void prefetch_rows(const shuffler *self, int j, const int per_word) {
    UNROLL for (int at = 0; at < per_word * LANES; at += 64)
        __builtin_prefetch((const void *)(self->coming_rows + per_word * LANES * j + at), 1);
}

INLINE void trace_bytes(shuffler *self, uint64_t first, const int per_word) {
    u8v partner[DEEPEST];
    if (!self->slot_count) return;
    /* Words and draws are each a long chain, so the next slot's words overlap these draws. */
    limbs next = words_of_slot(&self->slots[0], &self->jumps);
    for (int j = 0; j < self->slot_count; j++) {
        const limbs words = next;
        if (j + 1 < self->slot_count) next = words_of_slot(&self->slots[j + 1], &self->jumps);
        prefetch_rows(self, j, per_word);
        u16v draws[4][2];
        draw_slot(self->slots, j, words, per_word, &self->jumps, &self->plan->source, first, draws);
        UNROLL for (int q = 0; q < per_word; q++)
            partner[per_word * j + q] =
                narrow(draws[q][0], draws[q][1]) + self->position[per_word * j + q];
    }
    /* The lowest block first, as it can start before the last draws are done. */
    for (int i = self->block_count; i > 0; i--) {
        const uint8_t *wanted = self->wanted + self->cuts[i];
        if (self->cuts[i - 1] - self->cuts[i] == RUN)
            trace_run(self, partner, wanted);
        else
            trace(self, partner, wanted, BLOCK);
    }
}

OUTLINE void shuffle_small(shuffler *self, uint64_t first) { trace_bytes(self, first, 4); }

OUTLINE void shuffle_medium(shuffler *self, uint64_t first) {
    trace_bytes(self, first, 3);
    for (int i = BLOCK; i < self->cuts[0] && !self->in_order; i++) {
        u8v *found = &self->shuffled[self->wanted[i]];
        *found = look_up_byte(self->cards, self->plan->source.size, *found);
    }
}

/* As `trace`, for positions of 16 bits. */
OUTLINE void trace_wide(shuffler *self, uint64_t first) {
    u16v partner[DEEPEST_WIDE][2];
    for (int j = 0; j < self->slot_count; j++) {
        u16v draws[4][2];
        const limbs words = words_of_slot(&self->slots[j], &self->jumps);
        draw_slot(self->slots, j, words, 2, &self->jumps, &self->plan->source, first, draws);
        UNROLL for (int i = 0; i < 4; i++)
            partner[2 * j + i / 2][i % 2] = draws[i / 2][i % 2] + splat16(2 * j + i / 2);
    }
    for (int i = BLOCK; i < self->cuts[0]; i++) {
        const int p = self->wanted[i];
        u16v low = partner[p][0], high = partner[p][1], position = splat16(p);
        for (int t = p - 1; t >= 0; t--) {
            position -= 1;
            low = pick16(equal16(low, partner[t][0]), position, low);
            high = pick16(equal16(high, partner[t][1]), position, high);
        }
        self->shuffled[p] = look_up_parts(self->cards, self->plan->source.size,
                                          narrow(low >> 6, high >> 6), narrow(low & 63, high & 63));
    }
}

/* One swap in each of four deals. All the loads go first, since a load that follows a store to
 * an unknown address may have to wait for it. */
INLINE void swap_four(uint8_t *top, const volatile uint16_t *offsets) {
    size_t at[4];
    uint32_t displaced, drawn = 0;
    memcpy(&displaced, top, 4);
    UNROLL for (int deal = 0; deal < 4; deal++) {
        at[deal] = offsets[deal];
        drawn |= (uint32_t)top[8 * at[deal] + deal] << 8 * deal;
    }
    UNROLL for (int deal = 0; deal < 4; deal++) {
        __asm__("" : "+r"(at[deal])); /* or a step goes on forming the address that both share */
        top[8 * at[deal] + deal] = (uint8_t)(displaced >> 8 * deal);
    }
    memcpy(top, &drawn, 4);
}

/* The deals go in step, which keeps each swap from waiting on the one before. So does drawing a
 * slot ahead of the swaps. */
INLINE void swap_through(shuffler *self, uint64_t first, const int per_word) {
    const fd_plan *plan = self->plan;
    u16v scaled[2][3][2]; /* the processor's addressing does the rest of the multiplication */
    for (int p = 0; p < plan->source.size; p++) self->shuffled[p] = splat8(plan->deck[p]);
    for (int j = 0; j <= self->slot_count; j++) {
        if (j < self->slot_count) {
            u16v draws[4][2];
            prefetch_rows(self, j, per_word);
            const limbs words = words_of_slot(&self->slots[j], &self->jumps);
            draw_slot(self->slots, j, words, per_word, &self->jumps, &plan->source, first, draws);
            UNROLL for (int i = 0; i < 2 * per_word; i++)
                scaled[j % 2][i / 2][i % 2] = draws[i / 2][i % 2] * (LANES / 8);
        }
        for (int q = 0, p = (j - 1) * per_word; j && q < per_word && p < plan->depth; q++, p++) {
            const uint16_t *offsets = (const uint16_t *)scaled[(j - 1) % 2][q];
            uint8_t *top = (uint8_t *)&self->shuffled[p];
            UNROLL for (int deal = 0; deal < LANES; deal += 4)
                swap_four(top + deal, offsets + half_of(deal) * WIDE_LANES + lane_of(deal));
        }
    }
}

OUTLINE void shuffle_large(shuffler *self, uint64_t first) {
    const int in_bytes = fd_draws_per_word(self->plan->source.size) == 3;
    if (self->traced && in_bytes)
        shuffle_medium(self, first);
    else if (self->traced)
        trace_wide(self, first);
    else if (in_bytes)
        swap_through(self, first, 3);
    else
        swap_through(self, first, 2);
}

/* Fill the columns for the group at row `done` of `count`. Returns 0 for bad pins. */
INLINE int shuffle_group(shuffler *self, uint64_t start, int done, int count, fd_rows pins) {
    if (self->plan->source.size <= FD_SMALL_DECK)
        shuffle_small(self, start + done);
    else
        shuffle_large(self, start + done);
    if (!self->plan->pins) return 1;
    u8v pin_columns[FD_SMALL_DECK];
    load_rows(pins, done, count, self->plan->pins, pin_columns);
    if (self->plan->pins_copies)
        return swap_in_copies(&self->pins, &self->copies, self->cards, pin_columns);
    swap_all_in(&self->pins, pin_columns);
    return self->plan->pins_sampled || pins_hold(&self->pins, pin_columns);
}
