/* Shuffles one pile in scalar C. docs/stream.md is the definition, under "Piles". */
#ifndef FD_PILE_STREAM_H
#define FD_PILE_STREAM_H

#include <stddef.h>
#include <string.h>

#include "stream.h"

enum { FD_UNKNOWN = 255, FD_MOST_CARDS = 4096 };

enum { FD_PILES = 64 }; /* so many piles take the words of one stream in turn */

/* FD_MULTIPLIER to the power of FD_PILES, and fd_jump(FD_PILES). */
#define FD_PILE_MULTIPLIER 0x4425EBBF6F4D5901ULL
#define FD_PILE_JUMP 0xB5EB8DF53E56BAC0ULL

/* The stream, at the pile's first word. */
static inline fd_pcg fd_pile_stream(const fd_source *source, uint64_t number, uint32_t k) {
    const fd_pcg stream = fd_open(source, number / FD_BLOCK, number % FD_BLOCK / FD_PILES, k);
    return fd_advance(stream, fd_jump(number % FD_PILES));
}

/* With `delta` as the difference to the state of the pile's own next word. */
static inline fd_pcg fd_words_of_pile(fd_pcg stream) {
    stream.delta *= FD_PILE_JUMP;
    return stream;
}

/* Copies all but the padding, and returns how many cards that is. `to` may be `from`. */
static inline int fd_gather_pile(const uint8_t *from, int width, uint8_t *to) {
    const uint8_t *padding = (const uint8_t *)memchr(from, FD_UNKNOWN, width);
    int count = padding ? (int)(padding - from) : width;
    if (to != from) memcpy(to, from, count);
    for (int c = count; c < width; c++) {
        const uint8_t card = to[count] = from[c];
        count += card != FD_UNKNOWN;
    }
    return count;
}

/* The draws of the `per_word` positions from `first`. They do not depend on the pile's size. */
static inline void fd_draw_partners(fd_pcg *words, uint32_t first, const int per_word,
                                    uint16_t *partners) {
    uint32_t outcomes = 1;
    for (int q = 1; q <= per_word; q++) outcomes *= first + q;
    uint32_t word;
    do {
        word = fd_word(*words, 0);
        words->state += words->delta;
        words->delta *= FD_PILE_MULTIPLIER;
    } while (!fd_leaves_enough((uint32_t)(word * outcomes), outcomes, 32));
    for (int q = 0; q < per_word; q++) partners[first + q] = (uint16_t)fd_draw(&word, first + q + 1);
}

static inline void fd_shuffle_cards(fd_pcg stream, uint8_t *cards, int count) {
    uint16_t partners[FD_MOST_CARDS];
    fd_pcg words = fd_words_of_pile(stream);
    int p = 0;
    for (; p < count && p < 64; p += 4) fd_draw_partners(&words, p, 4, partners);
    for (; p < count && p < 256; p += 3) fd_draw_partners(&words, p, 3, partners);
    for (; p < count; p += 2) fd_draw_partners(&words, p, 2, partners);
    for (p = count - 1; p > 0; p--) {
        const uint8_t drawn = cards[partners[p]];
        cards[partners[p]] = cards[p];
        cards[p] = drawn;
    }
}

/* Writes the first `size` cards of the shuffled pile, padded if need be. `out` may be `pile`. */
static inline void fd_shuffle_pile(fd_pcg stream, const uint8_t *pile, int width, uint8_t *out,
                                   int size) {
    uint8_t spare[FD_MOST_CARDS], *cards = size < width ? spare : out;
    const int count = fd_gather_pile(pile, width, cards);
    fd_shuffle_cards(stream, cards, count);
    if (cards == spare) memcpy(out, cards, count < size ? count : size);
    if (count < size) memset(out + count, FD_UNKNOWN, size - count);
}

#endif
