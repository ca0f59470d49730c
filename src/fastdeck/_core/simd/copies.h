/* Pins for a deck in which a card may come more than once. The shuffle is of the cards' indexes,
 * which tell copies apart, and each pin claims the first unclaimed copy of its card. */

typedef struct {
    table64 first[4], next[4]; /* by card and by index; FD_UNKNOWN where there is no such copy */
    int size, codes;           /* the deck's cards are below `codes` */
} copies;

INLINE void list_copies(copies *self, const fd_plan *plan) {
    uint8_t first[256], next[256];
    memset(first, FD_UNKNOWN, sizeof first);
    memset(next, FD_UNKNOWN, sizeof next);
    self->size = plan->source.size;
    self->codes = 0;
    for (int index = self->size - 1; index >= 0; index--) {
        const int card = plan->deck[index];
        next[index] = first[card];
        first[card] = (uint8_t)index;
        if (card >= self->codes) self->codes = card + 1;
    }
    make_long_table(self->first, first, self->codes);
    make_long_table(self->next, next, self->size);
}

/* A pin with no copy left gets another card's index, or FD_UNKNOWN. */
INLINE void claim_copies(const copies *self, const u8v *pins, int count, u8v *claimed) {
    u8v following[FD_SMALL_DECK];
    for (int i = 0; i < count; i++) {
        u8v index = look_up_byte(self->first, self->codes, pins[i]);
        for (int before = 0; before < i; before++)
            index = pick8(equal8(pins[before], pins[i]), following[before], index);
        following[i] = look_up_byte(self->next, self->size, index);
        claimed[i] = pick8(equal8(pins[i], splat8(FD_UNKNOWN)), pins[i], index);
    }
}

/* Leaves cards, not indexes, in the places dealt. Returns 0 if a deal's pins cannot all hold. */
OUTLINE int swap_in_copies(const pinner *places, const copies *self, const table64 *deck,
                           const u8v *pins) {
    u8v claimed[FD_SMALL_DECK];
    claim_copies(self, pins, places->pins, claimed);
    swap_all_in(places, claimed);
    for (int c = 0; c < places->count; c++)
        *places->cards[c] = look_up_byte(deck, self->size, *places->cards[c]);
    /* The indexes are still all different, so a pin with no copy left cannot show its card. */
    mask8 bad = {0};
    for (int i = 0; i < places->pins; i++)
        bad |= ~(equal8(*places->cards[i], pins[i]) | equal8(pins[i], splat8(FD_UNKNOWN)));
    return !any8(bad);
}
