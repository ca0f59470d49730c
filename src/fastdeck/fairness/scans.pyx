"""The passes over every row that look for a stretch which is unlike the rest."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef inline uint16_t bits_set(uint16_t word) noexcept nogil:
    """Count the bits of a word."""
    word -= word >> 1 & 0x5555
    word = (word & 0x3333) + (word >> 2 & 0x3333)
    word = (word + (word >> 4)) & 0x0F0F
    return <uint16_t>(word * 0x0101) >> 8


def count_marks(
    const uint16_t[:, ::1] words not None,
    uint8_t[:, ::1] blocks not None,
    int64_t[:, ::1] totals not None,
):
    """Write to `blocks`, for each event, the number of marks in each of its words but the first.

    `totals` gains their sum, and the number of them that follow another by one deal and by two.
    """
    cdef Py_ssize_t count = blocks.shape[1]
    cdef Py_ssize_t event, i
    cdef const uint16_t *word
    cdef uint8_t *block
    cdef uint32_t marks, by_one, by_two
    if not (
        words.shape[0] == blocks.shape[0] == totals.shape[1]
        and totals.shape[0] == 3
        and words.shape[1] == count + 1
    ):
        raise ValueError("the arrays do not fit each other")
    if count == 0:
        return
    for event in range(words.shape[0]):
        word = &words[event, 1]
        block = &blocks[event, 0]
        marks = 0
        by_one = 0
        by_two = 0
        for i in range(count):
            block[i] = bits_set(word[i])
            marks += block[i]
            by_one += bits_set(word[i] & (word[i] << 1 | word[i - 1] >> 15))
            by_two += bits_set(word[i] & (word[i] << 2 | word[i - 1] >> 14))
        totals[0, event] += marks
        totals[1, event] += by_one
        totals[2, event] += by_two


def next_in_order(
    const uint8_t[:, ::1] rows not None,
    Py_ssize_t start,
    Py_ssize_t count,
    const uint64_t[:, ::1] moves not None,
    uint64_t[:, ::1] steady not None,
):
    """Find the first row from `start` on that begins `count` rows in order at some place, or None.

    At 256 * a + b, `moves` has a bit for each key by which card b is above card a, and then for
    each by which it is below. For each two neighbouring places, `steady` takes the keys that only
    rise in those rows, and those that only fall.
    """
    cdef Py_ssize_t size = rows.shape[1]
    cdef Py_ssize_t place, row, earliest, i
    cdef uint64_t rising, falling, rose, fell, steady_keys
    cdef const uint8_t *cards
    if moves.shape[0] != 1 << 16 or moves.shape[1] != 2 or steady.shape[1] != 2:
        raise ValueError("the tables do not fit")
    if steady.shape[0] != size - 1 or start < 0 or count <= 0 or count % 4:
        raise ValueError("the rows do not fit")
    while size > 1 and start <= rows.shape[0] - count:
        steady_keys = 0
        earliest = start + count
        for place in range(size - 1):
            rising = ~0ULL
            falling = ~0ULL
            row = start + count
            while rising | falling and row > start:
                rose = 0
                fell = 0
                row -= 4
                for i in range(4):
                    cards = &rows[row + i, place]
                    rose |= moves[256 * cards[0] + cards[1], 0]
                    fell |= moves[256 * cards[0] + cards[1], 1]
                # Copies of a card never fall either, so there must be a rise in every four rows.
                rising &= rose & ~fell
                falling &= fell & ~rose
            steady[place, 0] = rising
            steady[place, 1] = falling
            steady_keys |= rising | falling
            earliest = min(earliest, row)
        if steady_keys:
            return start
        start = earliest + 1  # read from the end, the rows rule out every start up to there
    return None
