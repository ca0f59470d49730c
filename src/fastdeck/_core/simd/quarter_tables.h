/* A table of 64 bytes, for processors that shuffle only 16. Each quarter is stored as its
 * difference from the one before, because a byte shuffle gives 0 for a negative index and so drops
 * the quarters past the one wanted. */
typedef struct {
    u8v quarter[4];
} table64;
INLINE table64 make_table(const uint8_t *bytes) {
    table64 table = {{load_parts(bytes, 0)}};
    for (int q = 1; q < 4; q++)
        table.quarter[q] = load_parts(bytes + 16 * q, 0) ^ load_parts(bytes + 16 * (q - 1), 0);
    return table;
}
INLINE u8v look_up(const table64 *table, u8v index) {
    u8v found = {0};
    UNROLL for (int q = 0; q < 4; q++, index -= 16)
        found ^= shuffle_parts(table->quarter[q], index);
    return found;
}
