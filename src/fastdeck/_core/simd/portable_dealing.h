/* The portable kernel's Fisher-Yates. A group of deals goes in step, which keeps each swap from
 * waiting on the one before. A column then holds one card of every deal, so that compilers can
 * make vectors of the plain loops over it. */

enum { TOGETHER = 32, SLACK = 4 /* a deck's last slot swaps past its end, with no effect */ };

typedef uint8_t column[TOGETHER];

typedef struct {
    fd_pcg stream;
    fd_odds odds;
} slot;

typedef struct {
    const fd_plan *plan;
    slot *slots;
    int slot_count;
    column *cards; /* at each position; or else the decks, one after another */
    int used;      /* the positions that pins and rows need, with the pinned ones first */
    int16_t positions[FD_SMALL_DECK];
} shuffler;

/* Returns 0 if out of memory; otherwise the caller frees `slots`. */
static int open_shuffler(shuffler *self, const fd_plan *plan, uint64_t start) {
    const fd_source *source = &plan->source;
    const int per_word = fd_draws_per_word(source->size);
    const uint64_t jump = fd_jump(start % FD_BLOCK);
    self->plan = plan;
    self->slot_count = (plan->depth + per_word - 1) / per_word;
    self->slots = malloc(self->slot_count * sizeof(slot) + (source->size + SLACK) * sizeof(column));
    if (!self->slots) return 0;
    self->cards = (column *)(self->slots + self->slot_count);
    for (int j = 0; j < self->slot_count; j++) {
        self->slots[j].stream = fd_advance(fd_open(source, start / FD_BLOCK, j, 0), jump);
        self->slots[j].odds = fd_slot_odds(source->size, j);
    }
    uint64_t listed = 0;
    self->used = 0;
    for (int i = 0; plan->pins && i < plan->pins + plan->width; i++) {
        const int p = i < plan->pins ? plan->pinned[i] : plan->places[i - plan->pins];
        if (p < 0 || listed >> p & 1) continue;
        listed |= (uint64_t)1 << p;
        self->positions[self->used++] = (int16_t)p;
    }
    return 1;
}

/* A deck's cards are `step` bytes apart. */
INLINE void swap_slot(shuffler *self, int index, const int per_word, const size_t step,
                      uint64_t first, int count) {
    const fd_source *source = &self->plan->source;
    const int p = index * per_word;
    const fd_odds odds = self->slots[index].odds;
    fd_pcg stream = self->slots[index].stream;
    uint32_t bounds[4];
    for (int q = 0; q < per_word; q++) bounds[q] = fd_bound(source->size, p + q);
    const size_t next_deck = step == 1 ? (size_t)source->size + SLACK : 1;
    uint8_t *top = (uint8_t *)self->cards + p * step;
    for (int deal = 0; deal < count; deal++, top += next_deck) {
        uint32_t word = fd_next_word(&stream);
        if (!fd_is_fair(word, odds)) word = fd_redraw(source, first + deal, index, odds);
        for (int q = 0; q < per_word; q++) {
            uint8_t *partner = top + (q + (size_t)fd_draw(&word, bounds[q])) * step;
            const uint8_t drawn = *partner;
            *partner = top[q * step];
            top[q * step] = drawn;
        }
    }
    self->slots[index].stream = stream;
}

INLINE void swap_slots(shuffler *self, const size_t step, uint64_t first, int count) {
    const int per_word = fd_draws_per_word(self->plan->source.size);
    for (int j = 0; j < self->slot_count; j++)
        if (per_word == 4)
            swap_slot(self, j, 4, step, first, count);
        else if (per_word == 3)
            swap_slot(self, j, 3, step, first, count);
        else
            swap_slot(self, j, 2, step, first, count);
}

static int pins_hold(const fd_plan *plan, fd_rows pins, int count) {
    uint64_t in_deck = 0, bad = 0;
    for (int p = 0; p < plan->source.size; p++) in_deck |= (uint64_t)1 << plan->deck[p];
    for (int deal = 0; deal < count; deal++, pins.cards += pins.stride) {
        uint64_t left = in_deck;
        for (int i = 0; i < plan->pins; i++) {
            const unsigned pin = pins.cards[i * pins.step], known = pin != FD_UNKNOWN;
            const uint64_t claimed = (uint64_t)known << pin % FD_SMALL_DECK;
            bad |= (claimed & ~left) | (known & (pin >= FD_SMALL_DECK));
            left &= ~claimed;
        }
    }
    return !bad;
}

static void swap_in_pins(shuffler *self, fd_rows pins, int count) {
    for (int i = 0; i < self->plan->pins; i++) {
        uint8_t *place = self->cards[self->positions[i]];
        column pin, change;
        memset(pin, FD_UNKNOWN, TOGETHER);
        for (int deal = 0; deal < count; deal++)
            pin[deal] = pins.cards[deal * pins.stride + i * pins.step];
        /* An unknown pin swaps a card with itself. */
        for (int deal = 0; deal < TOGETHER; deal++)
            change[deal] = (pin[deal] ^ place[deal]) & (pin[deal] != FD_UNKNOWN ? 0xFF : 0);
        for (int c = 0; c < self->used; c++) {
            if (c == i) continue;
            column cards;
            memcpy(cards, self->cards[self->positions[c]], TOGETHER);
            for (int deal = 0; deal < TOGETHER; deal++)
                cards[deal] ^= change[deal] & (cards[deal] == pin[deal] ? 0xFF : 0);
            memcpy(self->cards[self->positions[c]], cards, TOGETHER);
        }
        for (int deal = 0; deal < TOGETHER; deal++) place[deal] ^= change[deal];
    }
}

/* For `count` deals from row `done`. Returns 0 if their pins cannot all hold. */
static int shuffle_group(shuffler *self, uint64_t start, int done, int count, fd_rows pins) {
    const fd_plan *plan = self->plan;
    const int size = plan->source.size;
    const uint8_t *deck = plan->deck;
    column *cards = self->cards;
    for (int p = 0; p < size; p++) memset(cards[p], deck[p], TOGETHER);
    swap_slots(self, TOGETHER, start + done, count);
    if (!plan->pins) return 1;
    pins.cards += done * pins.stride;
    swap_in_pins(self, pins, count);
    return plan->pins_sampled || pins_hold(plan, pins, count);
}

static fd_status deal(const fd_plan *plan, uint64_t start, int count, fd_rows pins, fd_output out) {
    const size_t width = plan->width, size = plan->source.size;
    shuffler group;
    int sound = 1, in_order = 1;
    if (!open_shuffler(&group, plan, start)) return FD_NO_MEMORY;
    for (size_t c = 0; c < width; c++) in_order &= plan->places[c] == (int)c;
    /* Rows are quicker to copy from whole decks, but pins need columns. */
    const int in_columns = plan->pins || (out.stride == 1 && count >= TOGETHER);
    const size_t step = in_columns ? TOGETHER : 1, next_deck = in_columns ? 1 : size + SLACK;
    uint8_t *cards = (uint8_t *)group.cards;
    for (int done = 0; done < count && sound; done += TOGETHER) {
        const int rows = count - done < TOGETHER ? count - done : TOGETHER;
        uint8_t *first = out.cards + done * out.stride;
        if (in_columns) {
            sound = shuffle_group(&group, start, done, rows, pins);
        } else {
            for (int i = 0; i < rows; i++) memcpy(cards + i * next_deck, plan->deck, size);
            swap_slots(&group, 1, start + done, rows);
        }
        if (in_order && !in_columns && out.step == 1) {
            for (int i = 0; i < rows; i++) memcpy(first + i * out.stride, cards + i * next_deck, width);
            continue;
        }
        /* Column by column, so that no card waits for a branch. */
        for (size_t c = 0; c < width; c++) {
            const int place = plan->places[c];
            const uint8_t known = (uint8_t)~place, *from = place < 0 ? &known : cards + place * step;
            const size_t onward = place < 0 ? 0 : next_deck;
            uint8_t *to = first + c * out.step;
            if (onward == 1 && out.stride == 1 && rows == TOGETHER)
                memcpy(to, from, TOGETHER);
            else
                for (int i = 0; i < rows; i++, from += onward, to += out.stride) *to = *from;
        }
    }
    free(group.slots);
    return sound ? FD_OK : FD_BAD_ROW;
}
