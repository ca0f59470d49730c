/* The portable kernel's C: scoring, which is score.h with one lane, and words. */
#include "kernel.h"

#define INLINE static inline
#define OUTLINE static
#define UNROLL
#define UNLIKELY(condition) (condition)

typedef uint16_t u16v, mask16;

INLINE u16v splat16(int value) { return (u16v)value; }
INLINE mask16 equal16(u16v a, u16v b) { return (mask16)(0 - (a == b)); }
INLINE mask16 greater16(u16v a, u16v b) { return (mask16)(0 - (a > b)); }
INLINE int any16(mask16 mask) { return mask; }
INLINE u16v pick16(mask16 mask, u16v yes, u16v no) { return no ^ ((yes ^ no) & mask); }
INLINE u16v only_if(mask16 mask, u16v x) { return x & mask; }
INLINE u16v increment_if(mask16 mask, u16v x) { return (u16v)(x - mask); }
INLINE u16v decrement_if(mask16 mask, u16v x) { return (u16v)(x + mask); }
INLINE u16v max16(u16v a, u16v b) { return a > b ? a : b; }
INLINE u16v bit16(u16v x) { return (u16v)(1 << x); }
INLINE u16v widen(const uint8_t *bytes) { return *bytes; }

#include "score.h"

static fd_status score(const fd_rules *rules, fd_rows hands, fd_rows board, int count, int check,
                       uint16_t *scores) {
    const int held = rules->seats * rules->hole, width = held + rules->board;
    uint8_t row[FD_PACK];
    const uint8_t *columns[FD_PACK];
    hand_value values[FD_MOST_SEATS];
    for (int c = 0; c < width; c++) columns[c] = &row[c];
    for (int i = 0; i < count; i++) {
        uint64_t seen = 0;
        for (int c = 0; c < width; c++) {
            const int code = c < held ? hands.cards[i * hands.stride + c]
                                      : board.cards[i * board.stride + (c - held)];
            if (check && (code < lowest_card(rules) || code >= FD_PACK || seen >> code & 1))
                return FD_BAD_ROW;
            seen |= (uint64_t)1 << code;
            row[c] = (uint8_t)code;
        }
        value_seats(rules, columns, 0, values);
        for (int seat = 0; seat < rules->seats; seat++)
            *scores++ = score_of(rules, values[seat].major, values[seat].minor);
    }
    return FD_OK;
}

static void words(fd_pcg stream, int count, uint32_t *out) {
    for (int i = 0; i < count; i++) out[i] = fd_next_word(&stream);
}

const fd_kernel fd_portable = {"portable", NULL, score, NULL, words};
