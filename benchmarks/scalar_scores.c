/* Scoring as a C programmer would do it: a loop over tables, with no check of the cards.
 *
 *     cc -O3 -march=native -shared -fPIC
 */
#include "../src/fastdeck/_core/simd/score_table.h"

/* Only a flush needs to know which cards are held, so the common hand adds up its keys alone. */
static inline uint16_t score(const fd_score_table *table, uint64_t key, const uint8_t *two,
                             const uint8_t *five) {
    fd_hand hand = {key + table->key[two[0]] + table->key[two[1]], 0, 0};
    if (__builtin_expect(fd_flush_of(hand), 0))
        hand.held = fd_with_cards(table, fd_with_cards(table, hand, two, 1, 2), five, 1, 5).held;
    return fd_unchecked_score(table, hand);
}

static inline uint64_t key_of_five(const fd_score_table *table, const uint8_t *five) {
    return fd_with_cards(table, fd_no_cards(), five, 1, 5).key;
}

void seven_cards(const fd_score_table *table, const uint8_t *cards, long rows, uint16_t *out) {
    for (; rows--; cards += 7) *out++ = score(table, key_of_five(table, cards + 2), cards, cards + 2);
}

/* Each row is six hands and then the board. */
void six_seats(const fd_score_table *table, const uint8_t *cards, long rows, uint16_t *out) {
    for (; rows--; cards += 17) {
        const uint64_t board = key_of_five(table, cards + 12);
        for (int seat = 0; seat < 6; seat++) *out++ = score(table, board, cards + 2 * seat, cards + 12);
    }
}
