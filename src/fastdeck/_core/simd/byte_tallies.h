/* Sums of a small value for each card, one hand in each byte lane. */

OUTLINE fd_status tally(const uint8_t *values, int tables, int limit, fd_rows hands, int width,
                        int count, uint8_t *sums) {
    u8v cards[FD_SMALL_DECK], highest = splat8(limit);
    for (int done = 0; done < count; done += LANES) {
        load_rows(hands, done, count, width, cards);
        for (int t = 0; t < tables; t++) {
            const table64 table = make_table(values + t * FD_SMALL_DECK);
            u8v sum = {0};
            for (int c = 0; c < width; c++) {
                highest = max8(highest, cards[c] + 1); /* which takes FD_UNKNOWN round to 0 */
                sum += look_up(&table, cards[c] & (FD_SMALL_DECK - 1));
            }
            memcpy(sums + t * FD_MOST_TALLIED + done, &sum, LANES);
        }
    }
    return any8(~equal8(highest, splat8(limit))) ? FD_BAD_ROW : FD_OK;
}
