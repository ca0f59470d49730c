/* Between columns, which hold one card of LANES deals, and the arrays that callers see. */

/* Transpose `count` columns (a power of two up to 16) inside each 128-bit part. */
INLINE void transpose(u8v *columns, const int count) {
    UNROLL for (int round = 1; round < count; round *= 2) {
        u8v zipped[16];
        UNROLL for (int i = 0; i < count / 2; i++) {
            zipped[2 * i] = zip_low(columns[i], columns[i + count / 2]);
            zipped[2 * i + 1] = zip_high(columns[i], columns[i + count / 2]);
        }
        UNROLL for (int i = 0; i < count; i++) columns[i] = zipped[i];
    }
}

/* Write `count` columns into LANES rows. Rows go in order, so that if they are narrower than
 * `count`, each one overwrites what spilled from the one before. */
INLINE void store_columns(const u8v *const *columns, const int count, uint8_t *out, size_t width) {
    u8v block[16];
    UNROLL for (int i = 0; i < count; i++) block[i] = *columns[i];
    transpose(block, count);
    if (count == 16 && width >= 16) {
        UNROLL for (int i = 0; i < 16; i++) store_parts(out + i * width, 16 * width, block[i]);
        return;
    }
    uint8_t staged[16 * LANES];
    UNROLL for (int i = 0; i < count; i++) store_parts(staged + 16 * i, 16 * count, block[i]);
    /* Loading from memory is cheaper than the lane extractions a compiler would choose. */
    __asm__("" : : "r"(staged) : "memory");
    UNROLL for (int row = 0; row < LANES; row++, out += width)
        memcpy(out, staged + row * count, count);
}

enum { SPILL = 16 };

/* Write LANES rows. Rows narrower than 16 spill up to SPILL bytes past the last one, and need
 * 16 readable entries in `columns`. */
OUTLINE void store_rows(const u8v *const *columns, int width, uint8_t *out) {
    int done = 0;
    for (; done + 16 <= width; done += 16) store_columns(columns + done, 16, out + done, width);
    const int rest = width - done;
    if (rest == 0) return;
    const int count = rest > 8 ? 16 : rest > 4 ? 8 : rest > 2 ? 4 : rest;
    const int first = done ? width - count : 0; /* overlap what is written already */
    columns += first;
    out += first;
    switch (count) {
    case 1: store_columns(columns, 1, out, width); break;
    case 2: store_columns(columns, 2, out, width); break;
    case 4: store_columns(columns, 4, out, width); break;
    case 8: store_columns(columns, 8, out, width); break;
    default: store_columns(columns, 16, out, width);
    }
}

enum { AHEAD = 256 }; /* rows of a column; the processor foresees only a few columns at once */

/* Write the group at row `first` of `count`. `spare` has room for LANES rows and SPILL. */
INLINE void store_group(const u8v *const *columns, int width, int first, int count, fd_output out,
                        uint8_t *spare) {
    uint8_t *to = out.cards + first * out.stride;
    const size_t rows = count - first;
    if (out.stride == 1 && rows >= LANES) {
        for (int c = 0; c < width; c++) {
            __builtin_prefetch((const void *)((uintptr_t)to + c * out.step + AHEAD), 1);
            memcpy(to + c * out.step, columns[c], LANES);
        }
    } else if (out.stride == 1) {
        for (int c = 0; c < width; c++) memcpy(to + c * out.step, columns[c], rows);
    } else if (rows * width >= (size_t)LANES * width + SPILL) {
        store_rows(columns, width, to);
    } else {
        store_rows(columns, width, spare);
        memcpy(to, spare, (rows < LANES ? rows : LANES) * width);
    }
}

/* Keeping only 8 of the 16 columns lets the compiler drop half of the transposition. */
INLINE void load_columns(const uint8_t *from, size_t stride, u8v *columns, const int count) {
    u8v block[16];
    UNROLL for (int i = 0; i < 16; i++, from += stride) block[i] = load_parts(from, 16 * stride);
    transpose(block, 16);
    UNROLL for (int i = 0; i < count; i++) columns[i] = block[i];
}

OUTLINE void transpose_rows(const fd_rows *given, int first, int count, int width, u8v *columns) {
    fd_rows rows = *given;
    const uint8_t *from = rows.cards + first * rows.stride;
    uint8_t padded[LANES * FD_SMALL_DECK + 16];
    /* Loads take 16 bytes, which near the end would reach past the caller's array. */
    const int after = count - first - LANES;
    if (rows.step != 1 || rows.stride < 0 || after < 0 || after * rows.stride < 16) {
        for (int row = 0; row < LANES; row++)
            fd_read_row(rows, first + row < count ? first + row : count - 1, width,
                        padded + row * width);
        memset(padded + LANES * width, 0, 16);
        from = padded;
        rows.stride = width;
    }
    if (width == 4 && rows.stride == 4) { /* two hands of pins: four rows come in each load */
        UNROLL for (int i = 0; i < 4; i++) columns[i] = load_parts(from + 16 * i, 64);
        transpose(columns, 4);
        transpose(columns, 4);
        return;
    }
    /* The processor does not foresee loads that jump between rows as these do. */
    if (rows.stride <= FD_SMALL_DECK)
        for (ptrdiff_t at = 0; at < LANES * rows.stride; at += 64)
            __builtin_prefetch((const void *)((uintptr_t)from + 4 * LANES * rows.stride + at));
    for (; width > 8; width -= 16, from += 16, columns += 16)
        load_columns(from, rows.stride, columns, 16);
    if (width > 0) load_columns(from, rows.stride, columns, 8);
}

/* Read the group at row `first` of `count` into columns, for a width of at most 64. Lanes past
 * the last row repeat it. `columns` needs room for the next multiple of 16. */
INLINE void load_rows(fd_rows rows, int first, int count, int width, u8v *columns) {
    if (rows.stride != 1 || count - first < LANES)
        return transpose_rows(&rows, first, count, width, columns);
    for (int c = 0; c < width; c++) {
        const uint8_t *from = rows.cards + first + c * rows.step;
        __builtin_prefetch((const void *)((uintptr_t)from + AHEAD));
        memcpy(&columns[c], from, LANES);
    }
}
