/* Hands, one per 16-bit lane, are valued by bit operations on sets of ranks. These are the parts
 * that every ranking uses. The portable kernel compiles them too, with one lane. */

/* Hands compare by `major`, then by `minor`, and the higher wins. `major` is the kind of hand over
 * the set of ranks that make it, and `minor` is the set of kickers. Both are 0 for no hand. */
typedef struct {
    u16v major, minor;
} hand_value;

/* The ranks that are held at least once, twice, three and four times. */
typedef struct {
    u16v one, two, three, four;
} rank_sets;

typedef struct {
    u16v rank, suit; /* the rank as a set of one */
} card;

INLINE card read_card(const uint8_t *column) {
    const u16v code = widen(column);
    const card result = {bit16(code >> 2), code & 3};
    return result;
}

INLINE mask16 is_empty(u16v set) { return equal16(set, splat16(0)); }
INLINE u16v drop_lowest(u16v set) { return set & (set - 1); }
INLINE u16v drop_lowest_if(mask16 mask, u16v set) { return set & decrement_if(mask, set); }

/* The same, except that a set of one stays as it is. */
INLINE u16v drop_lowest_of_several(u16v set) {
    const u16v rest = drop_lowest(set);
    return pick16(is_empty(rest), set, rest);
}

INLINE rank_sets no_ranks(void) {
    const rank_sets none = {splat16(0), splat16(0), splat16(0), splat16(0)};
    return none;
}

INLINE rank_sets add_rank(rank_sets sets, u16v rank) {
    sets.four |= sets.three & rank;
    sets.three |= sets.two & rank;
    sets.two |= sets.one & rank;
    sets.one |= rank;
    return sets;
}

INLINE hand_value better(hand_value a, hand_value b) {
    const u16v major = max16(a.major, b.major);
    const hand_value best = {major, max16(only_if(equal16(a.major, major), a.minor),
                                          only_if(equal16(b.major, major), b.minor))};
    return best;
}

INLINE u16v highest(u16v set) {
    UNROLL for (int shift = 1; shift < 16; shift *= 2) set |= set >> shift;
    return set ^ set >> 1;
}

/* All of a set but its `count` lowest ranks. */
INLINE u16v past_lowest(u16v set, const int count) {
    UNROLL for (int i = 0; i < count; i++) set = drop_lowest(set);
    return set;
}

INLINE u16v lowest(u16v set, const int count) { return set ^ past_lowest(set, count); }

INLINE hand_value value_if(mask16 mask, u16v major, u16v minor) {
    const hand_value value = {only_if(mask, major), only_if(mask, minor)};
    return value;
}

INLINE rank_sets add_ranks(rank_sets sets, const uint8_t *const *columns, int count, int lane) {
    for (int i = 0; i < count; i++) sets = add_rank(sets, read_card(columns[i] + lane).rank);
    return sets;
}
