"""The passes over every row that look for a stretch which is unlike the rest."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef inline uint16_t bits_set(uint16_t word) noexcept nogil:
    word -= word >> 1 & 0x5555
    word = (word & 0x3333) + (word >> 2 & 0x3333)
    word = (word + (word >> 4)) & 0x0F0F
    return <uint16_t>(word * 0x0101) >> 8


def count_marks(
    const uint16_t[:, ::1] words not None, uint8_t[:, ::1] blocks not None,
    int64_t[:, ::1] totals not None
):
    """For each event, the marks in each word but the first. `totals` gains their sum, and the
    number of them that follow another by one deal and by two."""
    cdef Py_ssize_t event, i, count = blocks.shape[1]
    cdef const uint16_t *word
    cdef uint8_t *block
    cdef uint32_t marks, by_one, by_two
    if not (
        words.shape[0] == blocks.shape[0] == totals.shape[1] and totals.shape[0] == 3
        and words.shape[1] == count + 1
    ):
        raise ValueError("the arrays do not fit each other")
    for event in range(words.shape[0] if count else 0):
        word, block, marks, by_one, by_two = &words[event, 1], &blocks[event, 0], 0, 0, 0
        for i in range(count):
            block[i] = bits_set(word[i])
            marks += block[i]
            by_one += bits_set(word[i] & (word[i] << 1 | word[i - 1] >> 15))
            by_two += bits_set(word[i] & (word[i] << 2 | word[i - 1] >> 14))
        totals[0, event] += marks
        totals[1, event] += by_one
        totals[2, event] += by_two


def keeps_an_order(
    const uint8_t[:, ::1] rows not None, Py_ssize_t apart, Py_ssize_t count,
    const uint64_t[:, ::1] rises not None
):
    """The starts, so far `apart`, from which `count` rows never fall by some key at some place.
    At 256 * a + b, `rises` has a bit for each key by which b is above a."""
    cdef Py_ssize_t probe, place, row
    cdef uint64_t low, high, every = ~0ULL
    cdef size_t pair
    if rises.shape[0] != 1 << 16 or rises.shape[1] != 2 or not 0 < count <= apart:
        raise ValueError("the table does not fit")
    starts = []
    for probe in range((rows.shape[0] - count + apart - 1) // apart):
        for place in range(rows.shape[1] - 1):
            low = high = 0
            for row in range(probe * apart, probe * apart + count):
                pair = 256 * rows[row, place + 1] + rows[row, place]
                low, high = low | rises[pair, 0], high | rises[pair, 1]
                if row & 3 == 3 and low & high == every:
                    break
            else:
                starts.append(probe * apart)
                break
    return starts
