/* A table of 16 numbers of 16 bits, for processors that look up only bytes. Each lane's high byte
 * looks up entry 0, so that entry must be 0. */
typedef struct {
    u8v low, high;
} table16;

INLINE table16 make_table16(const uint16_t *numbers) {
    const u16v first = (u16v)load_parts((const uint8_t *)numbers, 0);
    const u16v second = (u16v)load_parts((const uint8_t *)(numbers + 8), 0);
    const table16 table = {narrow(first & 0xFF, second & 0xFF), narrow(first >> 8, second >> 8)};
    return table;
}
/* For a table whose numbers are below 256. */
INLINE u16v byte_at(const table16 *table, u16v index) {
    return (u16v)shuffle_parts(table->low, (u8v)index);
}
INLINE u16v word_at(const table16 *table, u16v index) {
    return byte_at(table, index) | (u16v)shuffle_parts(table->high, (u8v)index) << 8;
}
