/* The deal stream in scalar C: Philox4x64-10 opens pcg32 streams, which give 32-bit words.
 * The Cython core and every vector kernel share this file. docs/stream.md is the definition. */
#ifndef FD_STREAM_H
#define FD_STREAM_H

#include <stdint.h>

#define FD_MULTIPLIER 6364136223846793005ULL
enum { FD_BLOCK = 1 << 16 }; /* deals served by one set of streams */

/* All that names a family of streams; a block, a slot and an attempt pick one of them. */
typedef struct {
    uint64_t key[4];
    uint32_t purpose;
    int size; /* cards in the deck */
} fd_source;

/* A pcg32 stream, held as its state and the difference to its next state. In this form the
 * state k steps on is `state + fd_jump(k) * delta`: one multiplication, whatever k is. */
typedef struct {
    uint64_t state, delta;
} fd_pcg;

static inline uint64_t fd_high_product(uint64_t a, uint64_t b) {
#if defined(__SIZEOF_INT128__) && !defined(FD_PLAIN_C)
    return (uint64_t)((__uint128_t)a * b >> 64);
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
#endif
}

/* Encrypt the counter in place. */
static inline void fd_philox(uint64_t counter[4], uint64_t key0, uint64_t key1) {
    const uint64_t m0 = 0xD2E7470EE14C6C93ULL, m1 = 0xCA5A826395121157ULL;
    for (int round = 0; round < 10; round++) {
        const uint64_t first = counter[0], third = counter[2];
        counter[0] = fd_high_product(third, m1) ^ counter[1] ^ key0;
        counter[1] = third * m1;
        counter[2] = fd_high_product(first, m0) ^ counter[3] ^ key1;
        counter[3] = first * m0;
        key0 += 0x9E3779B97F4A7C15ULL;
        key1 += 0xBB67AE8584CAA73BULL;
    }
}

static inline fd_pcg fd_pcg_from(uint64_t state, uint64_t increment) {
    fd_pcg stream = {state, state * (FD_MULTIPLIER - 1) + increment};
    return stream;
}

static inline fd_pcg fd_open(const fd_source *source, uint64_t block, uint32_t slot,
                             uint32_t attempt) {
    uint64_t counter[4] = {block | (uint64_t)source->size << 48,
                           slot | (uint64_t)source->purpose << 16 | (uint64_t)attempt << 32,
                           source->key[2], source->key[3]};
    fd_philox(counter, source->key[0], source->key[1]);
    return fd_pcg_from(counter[0], counter[1] | 1);
}

/* 1 + m + m^2 + ... + m^(steps-1), for the multiplier m. */
static inline uint64_t fd_jump(uint32_t steps) {
    uint64_t jump = 0, sum = 1, power = FD_MULTIPLIER;
    for (; steps; steps >>= 1) {
        jump = steps & 1 ? jump * power + sum : jump;
        sum *= power + 1;
        power *= power;
    }
    return jump;
}

static inline fd_pcg fd_advance(fd_pcg stream, uint64_t jump) {
    stream.state += jump * stream.delta;
    stream.delta *= jump * (FD_MULTIPLIER - 1) + 1;
    return stream;
}

/* pcg32's XSH-RR output for the state `jump` ahead. */
static inline uint32_t fd_word(fd_pcg stream, uint64_t jump) {
    const uint64_t state = stream.state + jump * stream.delta;
    const uint32_t bits = (uint32_t)((state >> 18 ^ state) >> 27), turn = (uint32_t)(state >> 59);
    return bits >> turn | bits << ((32 - turn) & 31);
}

static inline uint32_t fd_next_word(fd_pcg *stream) {
    const uint32_t word = fd_word(*stream, 0);
    *stream = fd_advance(*stream, 1);
    return word;
}

static inline int fd_draws_per_word(int size) { return size <= 64 ? 4 : size <= 256 ? 3 : 2; }

/* The number of cards that position p may draw from. Past the end it is 1, which draws
 * nothing, so that a deck's last slot needs no special case. */
static inline uint32_t fd_bound(int size, int p) { return p < size ? (uint32_t)(size - p) : 1; }

/* The rule that makes a slot's word exactly fair: a word is kept if what is left of it after
 * its draws, `word * outcomes` modulo 2^32, is at least `floor`. */
typedef struct {
    uint32_t outcomes, floor;
} fd_odds;

static inline fd_odds fd_odds_of(uint32_t outcomes) {
    fd_odds odds = {outcomes, (0u - outcomes) % outcomes};
    return odds;
}

static inline fd_odds fd_slot_odds(int size, int slot) {
    const int per_word = fd_draws_per_word(size);
    uint32_t outcomes = 1;
    for (int q = 0; q < per_word; q++) outcomes *= fd_bound(size, slot * per_word + q);
    return fd_odds_of(outcomes);
}

static inline int fd_is_fair(uint32_t word, fd_odds odds) {
    return word * odds.outcomes >= odds.floor;
}

/* The same rule for a word of any `bits`, where no floor is at hand. `left` is the low `bits` of
 * word * outcomes. The first test nearly always settles it, and saves a division. */
static inline int fd_leaves_enough(uint64_t left, uint64_t outcomes, int bits) {
    return left >= outcomes || left >= (UINT64_MAX >> (64 - bits) & (0 - outcomes)) % outcomes;
}

static inline uint32_t fd_next_fair_word(fd_pcg *stream, uint32_t outcomes) {
    uint32_t word;
    do word = fd_next_word(stream);
    while (!fd_leaves_enough((uint32_t)(word * outcomes), outcomes, 32));
    return word;
}

/* Take one draw below `bound` out of a word. */
static inline uint32_t fd_draw(uint32_t *word, uint32_t bound) {
    const uint64_t product = (uint64_t)*word * bound;
    *word = (uint32_t)product;
    return (uint32_t)(product >> 32);
}

/* The word that replaces an unfair first one. */
static inline uint32_t fd_redraw(const fd_source *source, uint64_t number, int slot,
                                 fd_odds odds) {
    const uint64_t jump = fd_jump((uint32_t)(number % FD_BLOCK));
    for (uint32_t attempt = 1;; attempt++) {
        const uint32_t word = fd_word(fd_open(source, number / FD_BLOCK, slot, attempt), jump);
        if (fd_is_fair(word, odds)) return word;
    }
}

#endif
