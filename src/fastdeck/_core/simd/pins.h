/* Swaps each deal's own known cards, its pins, into a shuffled group of LANES deals. */

typedef struct {
    table64 members; /* members[card] == card for just the cards of the deck */
    u8v *cards[2 * FD_SMALL_DECK]; /* at each pin's position in turn, then at the others dealt */
    int pins, count;
    uint64_t in_deck; /* the deck's cards, as a set */
} pinner;

/* `dealt` is the set of positions that a row shows. Returns it with the pinned ones added. */
INLINE uint64_t open_pinner(pinner *self, const fd_plan *plan, u8v *shuffled, uint64_t dealt) {
    if (!plan->pins) return dealt;
    uint8_t members[FD_SMALL_DECK];
    self->in_deck = 0;
    for (int p = 0; p < plan->source.size; p++) self->in_deck |= 1ULL << plan->deck[p] % 64;
    for (int card = 0; card < FD_SMALL_DECK; card++)
        members[card] = card ^ (~self->in_deck >> card & 1);
    self->members = make_table(members);

    uint64_t pinned = 0;
    self->count = self->pins = plan->pins;
    for (int i = 0; i < plan->pins; i++) {
        pinned |= 1ULL << plan->pinned[i];
        self->cards[i] = &shuffled[plan->pinned[i]];
    }
    for (uint64_t others = dealt & ~pinned; others; others &= others - 1)
        self->cards[self->count++] = &shuffled[__builtin_ctzll(others)];
    return dealt | pinned;
}

INLINE void replace_pins(u8v *const *cards, int first, int stop, const u8v *pin,
                         const u8v *displaced, const int count) {
    for (int c = first; c < stop; c++) {
        u8v *place = cards[c], card = *place;
        UNROLL for (int i = 0; i < count; i++)
            card = pick8(equal8(card, pin[i]), displaced[i], card);
        *place = card;
    }
}

/* Swap `count` pins from `first` into their positions, in one pass over the other cards. */
INLINE void swap_in(const pinner *self, const u8v *pins, int first, const int count) {
    const int stop = self->count;
    u8v pin[4], placed[4], displaced[4];
    UNROLL for (int i = 0; i < count; i++) {
        pin[i] = pins[first + i];
        placed[i] = *self->cards[first + i];
    }
    UNROLL for (int i = 0; i < count; i++) {
        displaced[i] = placed[i];
        UNROLL for (int j = 0; j < count; j++)
            placed[j] = j == i ? pick8(equal8(pin[i], splat8(FD_UNKNOWN)), placed[i], pin[i])
                               : pick8(equal8(placed[j], pin[i]), displaced[i], placed[j]);
    }
    UNROLL for (int i = 0; i < count; i++) *self->cards[first + i] = placed[i];
    replace_pins(self->cards, first + count, stop, pin, displaced, count);
    replace_pins(self->cards, 0, first, pin, displaced, count);
}

OUTLINE void swap_all_in(const pinner *self, const u8v *pins) {
    int done = 0;
    for (; done + 4 <= self->pins; done += 4) swap_in(self, pins, done, 4);
    for (; done < self->pins; done++) swap_in(self, pins, done, 1);
}

/* For a deck of distinct cards below 64. Whether the pins that were swapped in all hold. */
OUTLINE int pins_hold(const pinner *self, const u8v *pins) {
    const int count = self->pins;
    const int no_gaps = !(self->in_deck & (self->in_deck + 1)); /* the cards are 0 to `last` */
    const u8v last = splat8(__builtin_popcountll(self->in_deck) - 1);
    mask8 bad = {0};
    for (int i = 0; i < count; i++) {
        const mask8 in_deck = no_gaps ? equal8(max8(pins[i], last), last)
                                      : equal8(look_up(&self->members, pins[i] & 63), pins[i]);
        /* A card that is pinned twice has been pulled out of its first position again. */
        const mask8 in_place = equal8(*self->cards[i], pins[i]);
        bad |= ~((in_deck & in_place) | equal8(pins[i], splat8(FD_UNKNOWN)));
    }
    return !any8(bad);
}
