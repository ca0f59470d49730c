"""The counting behind the fairness audit. Cards are renumbered 0 .. kinds - 1 by `renumber`."""

from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset


cdef enum:
    LANES = 128  # decks worked on in step, in loops that the compiler turns into vector code
    SHORT_ROW = 9  # cards that are quicker to put back than a whole table is to copy
    RUN = 240  # matches that are summed in one byte

cdef enum:  # the variants of Fisher-Yates
    FORWARD
    BACKWARD
    INSIDE_OUT
    ALL_VARIANTS


cdef int check_below(const uint8_t[:, ::1] rows, Py_ssize_t kinds) except -1:
    """Refuse rows that would index past the end of a table of so many kinds."""
    cdef Py_ssize_t total = rows.shape[0] * rows.shape[1]
    cdef const uint8_t *cards = &rows[0, 0] if total else NULL
    cdef uint8_t highest = 0
    cdef Py_ssize_t i
    for i in range(total):
        highest = max(highest, cards[i])
    if not 0 < kinds < 256 or highest >= kinds or rows.shape[1] == 0:
        raise ValueError("the cards do not fit the tables")
    return 0


def renumber(
    const uint8_t[:, ::1] rows not None,
    const uint8_t[::1] kind_of not None,
    const int16_t[::1] copies not None,
    uint8_t[:, ::1] out not None,
    uint8_t[::1] faulty not None,
):
    """Renumber into `out` the rows that the deck can supply, and mark the others.

    `copies` is by kind, and 0 for a kind that the deck lacks. Returns how many rows were kept.
    """
    cdef Py_ssize_t n = rows.shape[0]
    cdef Py_ssize_t size = rows.shape[1]
    cdef Py_ssize_t kept = 0
    cdef Py_ssize_t row, position
    cdef int16_t left[256]
    cdef int16_t short_of  # negative once any kind has run out
    cdef uint8_t kind
    cdef const uint8_t *cards
    cdef const uint8_t *table
    cdef uint8_t *renumbered
    if kind_of.shape[0] != 256 or copies.shape[0] != 256 or not 0 < size <= 4096:
        raise ValueError("the tables must have 256 entries, and a row 1 to 4,096 cards")
    if out.shape[0] != n or out.shape[1] != size or faulty.shape[0] != n:
        raise ValueError("the arrays do not fit each other")
    table = &kind_of[0]
    with nogil:
        memcpy(left, &copies[0], sizeof(left))
        for row in range(n):
            cards = &rows[row, 0]
            renumbered = &out[kept, 0]
            short_of = 0
            for position in range(size):
                kind = table[cards[position]]
                left[kind] -= 1
                short_of |= left[kind]
                renumbered[position] = kind
            if size > SHORT_ROW:
                memcpy(left, &copies[0], sizeof(left))
            else:
                for position in range(size):
                    left[renumbered[position]] += 1
            faulty[row] = short_of < 0
            kept += short_of >= 0
    return kept


cdef inline uint64_t mix(uint64_t word) noexcept nogil:
    """Scramble a word, one to one."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


def count_cards(
    const uint8_t[:, ::1] rows not None,
    int64_t[:, ::1] places not None,
    int64_t[:, ::1] follows not None,
    uint64_t[::1] hashes not None,
):
    """Add to places[position, card] and follows[card, next card], and hash each row."""
    cdef Py_ssize_t n = rows.shape[0]
    cdef Py_ssize_t size = rows.shape[1]
    cdef Py_ssize_t kinds = places.shape[1]
    cdef Py_ssize_t row, position, i
    cdef const uint8_t *cards
    cdef int64_t *in_position
    cdef int64_t *after_card
    cdef int64_t *pairs
    cdef uint64_t word, state
    check_below(rows, kinds)
    if places.shape[0] != size or follows.shape[0] != kinds or follows.shape[1] != kinds:
        raise ValueError("the arrays do not fit each other")
    if hashes.shape[0] != n:
        raise ValueError("there must be one hash a row")
    pairs = &follows[0, 0]
    with nogil:
        for row in range(n):
            cards = &rows[row, 0]
            in_position = &places[0, 0]
            in_position[cards[0]] += 1
            after_card = pairs + cards[0] * kinds
            for position in range(1, size):
                in_position += kinds
                in_position[cards[position]] += 1
                after_card[cards[position]] += 1
                after_card = pairs + cards[position] * kinds

            state = 0
            for i in range(size // 8):
                memcpy(&word, cards + 8 * i, 8)
                state = mix(state ^ word)
            word = 0
            for position in range(size - size % 8, size):
                word = word << 8 | cards[position]
            hashes[row] = mix(state ^ word)


cdef struct Lanes:
    uint8_t cards[256 * LANES]  # by position, then lane
    uint8_t landed[256 * LANES]  # by card, then lane
    uint8_t drawn[256 * LANES]  # by position, then lane


cdef void replay(Lanes *work, const uint8_t *cards, Py_ssize_t size, bint backward) noexcept nogil:
    """Find the swaps by which Fisher-Yates turns a deck in order into each lane's cards.

    An entry of `drawn` follows the card that ends in that position, until its turn comes.
    """
    cdef Py_ssize_t step, position, unsettled, unsettled_start, unsettled_stop, lane
    cdef uint8_t move[LANES]
    cdef uint8_t here
    cdef uint8_t *where
    memcpy(work.drawn, cards, size * LANES)
    for step in range(size):
        if backward:
            position = size - 1 - step
            unsettled_start = 0
            unsettled_stop = position
        else:
            position = step
            unsettled_start = position + 1
            unsettled_stop = size
        here = <uint8_t>position
        for lane in range(LANES):
            move[lane] = work.drawn[position * LANES + lane] ^ here
        for unsettled in range(unsettled_start, unsettled_stop):
            where = &work.drawn[unsettled * LANES]
            for lane in range(LANES):  # with a mask and not a branch, so that it is vector code
                where[lane] ^= move[lane] & <uint8_t>(0 - <int>(where[lane] == here))


cdef void count_drawn(
    Lanes *work, Py_ssize_t lanes, Py_ssize_t size, Py_ssize_t kinds, int64_t *counts
) noexcept nogil:
    """Add each lane's draws to counts[position, swapped with]."""
    cdef Py_ssize_t position, lane, _
    cdef uint8_t first, second, third, fourth
    cdef const uint8_t *drawn
    for position in range(size):
        drawn = &work.drawn[position * LANES]
        # Read ahead, since a store could change `drawn`, for all C knows.
        for _ in range(lanes // 4):
            first = drawn[0]
            second = drawn[1]
            third = drawn[2]
            fourth = drawn[3]
            counts[first] += 1
            counts[second] += 1
            counts[third] += 1
            counts[fourth] += 1
            drawn += 4
        for lane in range(lanes % 4):
            counts[drawn[lane]] += 1
        counts += kinds


cdef Py_ssize_t count_odd(Lanes *work, Py_ssize_t lanes, Py_ssize_t size) noexcept nogil:
    """Count the lanes whose draws make an odd number of true swaps."""
    cdef uint8_t odd[LANES]
    cdef Py_ssize_t total = 0
    cdef Py_ssize_t position, lane
    memset(odd, 0, LANES)
    for position in range(size):
        for lane in range(LANES):
            odd[lane] ^= work.drawn[position * LANES + lane] != <uint8_t>position
    for lane in range(lanes):
        total += odd[lane]
    return total


cdef void count_ahead(
    Lanes *work, const uint8_t *rows, Py_ssize_t lanes, Py_ssize_t kinds, int64_t *ahead
) noexcept nogil:
    """Fill `landed` from whole decks, and add to ahead[card, later card] where it lies ahead."""
    cdef Py_ssize_t position, card, later, lane
    cdef uint8_t total
    memset(work.landed, 0, kinds * LANES)  # idle lanes then count nothing
    for lane in range(lanes):
        for position in range(kinds):
            work.landed[rows[lane * kinds + position] * LANES + lane] = <uint8_t>position
    for card in range(kinds):
        for later in range(card + 1, kinds):
            total = 0
            for lane in range(LANES):
                total += work.landed[card * LANES + lane] < work.landed[later * LANES + lane]
            ahead[card * kinds + later] += total


def count_orders(
    const uint8_t[:, ::1] rows not None,
    int64_t[:, :, ::1] draws not None,
    int64_t[:, ::1] ahead not None,
    uint8_t[:, :, :] trace,
):
    """Count the draws behind rows without equal cards, and return the number of odd orders.

    Adds to draws[variant, position, swapped with] for the forward, backward and inside-out
    Fisher-Yates, and to ahead[a, b], a < b, where card a lies ahead of card b. A partial deal
    has only the forward draws. `trace`, unless None, takes the draws by variant, position, row.
    """
    cdef Py_ssize_t n = rows.shape[0]
    cdef Py_ssize_t size = rows.shape[1]
    cdef Py_ssize_t variants = draws.shape[0]
    cdef Py_ssize_t kinds = draws.shape[2]
    cdef Py_ssize_t wanted_variants = ALL_VARIANTS if size == kinds else 1
    cdef Py_ssize_t odd = 0
    cdef Py_ssize_t block, first_row, lanes, lane, variant, position
    cdef bint tracing = trace is not None
    cdef const uint8_t *cards
    cdef const uint8_t *drawn
    cdef Lanes *work
    check_below(rows, kinds)
    if size > kinds or variants != wanted_variants or draws.shape[1] != size:
        raise ValueError("the draws do not fit the rows")
    if ahead.shape[0] != kinds or ahead.shape[1] != kinds:
        raise ValueError("the arrays do not fit each other")
    if tracing and (trace.shape[0] != variants or trace.shape[1] != size or trace.shape[2] != n):
        raise ValueError("the trace does not fit the rows")
    work = <Lanes *>calloc(1, sizeof(Lanes))
    if work == NULL:
        raise MemoryError
    with nogil:
        for block in range((n + LANES - 1) // LANES):
            first_row = block * LANES
            lanes = min(n - first_row, <Py_ssize_t>LANES)
            cards = &rows[first_row, 0]
            for position in range(size):
                for lane in range(lanes):
                    work.cards[position * LANES + lane] = cards[lane * size + position]
            for variant in range(variants):
                if variant < INSIDE_OUT:
                    replay(work, work.cards, size, variant == BACKWARD)
                else:
                    # Inside-out makes the backward swaps in reverse, so it gives the inverse.
                    count_ahead(work, cards, lanes, kinds, &ahead[0, 0])
                    replay(work, work.landed, size, True)
                    odd += count_odd(work, lanes, size)
                count_drawn(work, lanes, size, kinds, &draws[variant, 0, 0])
                if tracing:
                    for position in range(size):
                        drawn = &work.drawn[position * LANES]
                        for lane in range(lanes):
                            trace[variant, position, first_row + lane] = drawn[lane]
        free(work)
    return odd


cdef inline int64_t count_equal(
    const uint8_t *left, const uint8_t *right, Py_ssize_t n
) noexcept nogil:
    """Count the places at which two runs of `n` bytes agree."""
    cdef Py_ssize_t run, i
    cdef int64_t total = 0
    cdef uint8_t in_run
    for run in range(n // RUN):
        in_run = 0
        for i in range(RUN):
            in_run += left[run * RUN + i] == right[run * RUN + i]
        total += in_run
    in_run = 0
    for i in range(n - n % RUN, n):
        in_run += left[i] == right[i]
    return total + in_run


def count_matches(
    const uint8_t[:, ::1] columns not None,
    Py_ssize_t n,
    bint disjoint,
    int64_t[:, ::1] matches not None,
):
    """Add to matches[column, lag - 1] how many of a column's first `n` equal the one `lag` on.

    `disjoint` uses no entry twice: it pairs each even run of `lag` entries with the next run.
    """
    cdef Py_ssize_t column, lag, first, run
    cdef const uint8_t *values
    if not 0 <= n <= columns.shape[1] or matches.shape[0] != columns.shape[0]:
        raise ValueError("the arrays do not fit each other")
    with nogil:
        for column in range(columns.shape[0]):
            for lag in range(1, min(matches.shape[1] + 1, n)):
                values = &columns[column, 0]
                run = lag if disjoint else n
                first = 0
                while first < n - lag:
                    matches[column, lag - 1] += count_equal(
                        values + first, values + first + lag, min(run, n - lag - first)
                    )
                    first += 2 * run
