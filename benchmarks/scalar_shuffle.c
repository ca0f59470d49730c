/* The strongest scalar shuffle known to us: Fisher-Yates, with several bounded draws from each word
 * of a Lehmer generator (the method of Brackett-Rozinsky and Lemire). Several decks go in step, so
 * that no swap waits for the one before it. The sizes are given when compiling, so the loops unroll:
 *
 *     cc -O3 -march=native -shared -fPIC -DSIZE=52 -DDEALT=52 -DBATCH=6 -DTOGETHER=8
 */
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 wide;

static inline void deal_batch(wide *state, uint8_t *deck, uint8_t *out, int top, const int count) {
    uint64_t outcomes = 1, word, draws[BATCH];
#pragma GCC unroll 16
    for (int k = 0; k < count; k++) outcomes *= SIZE - top - k;
    do {
        word = (*state *= 0xda942042e4dd58b5) >> 64;
#pragma GCC unroll 16
        for (int k = 0; k < count; k++) {
            const wide product = (wide)word * (SIZE - top - k);
            draws[k] = product >> 64, word = product;
        }
    } while (__builtin_expect(word < -outcomes % outcomes, 0));
#pragma GCC unroll 16
    for (int k = 0; k < count; k++) {
        uint8_t *here = deck + top + k, card = here[draws[k]];
        here[draws[k]] = *here, out[top + k] = card;
    }
}

/* `rows` is a multiple of TOGETHER. */
void deal(uint8_t *out, long rows) {
    wide state = (wide)0x9e3779b97f4a7c15 << 64 | 0x2545f4914f6cdd1d;
    uint8_t fresh[SIZE], own[TOGETHER * SIZE];
    for (int i = 0; i < SIZE; i++) fresh[i] = i % 52;
    for (; rows >= TOGETHER; rows -= TOGETHER, out += TOGETHER * DEALT) {
        uint8_t *decks = DEALT == SIZE ? out : own;
        for (int d = 0; d < TOGETHER; d++) memcpy(decks + d * SIZE, fresh, SIZE);
#pragma GCC unroll 64
        for (int top = 0; top < DEALT; top += BATCH)
#pragma GCC unroll 1
            for (int d = 0; d < TOGETHER; d++)
                deal_batch(&state, decks + d * SIZE, out + d * DEALT, top,
                           DEALT - top < BATCH ? DEALT - top : BATCH);
    }
}
