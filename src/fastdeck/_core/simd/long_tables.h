/* Tables of more than 64 bytes, as an array of table64. */

/* `bytes` needs room for the next multiple of 64. */
INLINE void make_long_table(table64 *table, const uint8_t *bytes, int size) {
    for (int part = 0; 64 * part < size; part++) table[part] = make_table(bytes + 64 * part);
}

/* The index is given as its multiple of 64 and the rest. One past `size` gives some other entry. */
INLINE u8v look_up_parts(const table64 *table, int size, u8v sixty_fours, u8v rest) {
    u8v found = look_up(&table[0], rest);
    for (int part = 1; 64 * part < size; part++)
        found = pick8(equal8(sixty_fours, splat8(part)), look_up(&table[part], rest), found);
    return found;
}

INLINE u8v look_up_byte(const table64 *table, int size, u8v index) {
    return look_up_parts(table, size, (u8v)((u16v)index >> 6) & 3, index & 63);
}
