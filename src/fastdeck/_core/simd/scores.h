/* A high hand's score from its value, in the vector itself.
 *
 * The score is the first of its kind, plus the place of the ranks that are made times the kind's
 * number of kickers, plus the place of the kickers. A set's place among those of its size is the sum
 * of C(rank, k) over its k-th lowest ranks. scoring/rankings.py makes the steps, by which no
 * hand at all scores 0. */
typedef struct {
    table16 below, kickers; /* by kind */
    table16 choose[5];      /* by k - 1, and the entry of a rank */
} score_steps;

INLINE score_steps read_steps(const fd_rules *rules) {
    const uint16_t *rows = rules->rankings[0].steps;
    score_steps steps = {make_table16(rows), make_table16(rows + 16), {make_table16(rows + 32)}};
    UNROLL for (int k = 1; k < 5; k++) steps.choose[k] = make_table16(rows + 16 * (2 + k));
    return steps;
}

/* By a de Bruijn sequence, each set of one has an entry of its own. The empty set has the two's. */
INLINE u16v entry_of(u16v rank) { return rank * 0x09AF >> 12; }

INLINE u16v high_score(const score_steps *steps, hand_value value) {
    const u16v kind = increment_if(~is_empty(value.major), value.major >> 13);
    const u16v made = value.major & 0x1FFF, higher = drop_lowest(made), lower = made ^ higher;
    u16v kickers = value.minor; /* closed up over the ranks that are made */
    kickers -= (kickers & -higher) >> 1;
    kickers -= (kickers & -lower) >> 1;
    const u16v made_place =
        byte_at(&steps->choose[0], entry_of(lower)) + byte_at(&steps->choose[1], entry_of(higher));
    u16v score = word_at(&steps->below, kind) + byte_at(&steps->kickers, kind) * made_place;
    UNROLL for (int k = 0; k < 5; k++) {
        const u16v rest = k < 4 ? drop_lowest(kickers) : splat16(0);
        const u16v entry = entry_of(kickers ^ rest);
        score += k < 3 ? byte_at(&steps->choose[k], entry) : word_at(&steps->choose[k], entry);
        kickers = rest;
    }
    return score;
}
