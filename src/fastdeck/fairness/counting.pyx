"""The counting behind the fairness audit. Cards are renumbered 0 .. kinds - 1 by `renumber`."""

from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset


cdef enum:
    LANES = 128  # decks worked on in step, in loops that the compiler turns into vector code
    SHORT_ROW = 9  # cards that are quicker to put back than a whole table is to copy
    RUN = 240  # matches that are summed in one byte


cdef int check_below(const uint8_t[:, ::1] rows, Py_ssize_t kinds) except -1:
    cdef Py_ssize_t i, total = rows.shape[0] * rows.shape[1]
    cdef const uint8_t *cards = &rows[0, 0] if total else NULL
    cdef uint8_t most = 0
    for i in range(total):
        most = max(most, cards[i])
    if not 0 < kinds < 256 or most >= kinds or rows.shape[1] == 0:
        raise ValueError("the cards do not fit the tables")
    return 0


def renumber(
    const uint8_t[:, ::1] rows not None, const uint8_t[::1] kind_of not None,
    const int16_t[::1] copies not None, uint8_t[:, ::1] out not None, uint8_t[::1] faulty not None
):
    """Renumber into `out` the rows that the deck can supply, and mark the others.

    `copies` is by kind, and 0 for a kind that the deck lacks. Returns how many rows were kept.
    """
    cdef Py_ssize_t i, j, kept = 0, n = rows.shape[0], size = rows.shape[1]
    cdef int16_t left[256]
    cdef int16_t short_of
    cdef uint8_t kind
    cdef const uint8_t *row
    cdef const uint8_t *table
    cdef uint8_t *to
    if kind_of.shape[0] != 256 or copies.shape[0] != 256 or not 0 < size <= 4096:
        raise ValueError("the tables must have 256 entries, and a row 1 to 4,096 cards")
    if out.shape[0] != n or out.shape[1] != size or faulty.shape[0] != n:
        raise ValueError("the arrays do not fit each other")
    table = &kind_of[0]
    with nogil:
        memcpy(left, &copies[0], sizeof(left))
        for i in range(n):
            row, to, short_of = &rows[i, 0], &out[kept, 0], 0
            for j in range(size):
                kind = table[row[j]]
                left[kind] -= 1
                short_of |= left[kind]
                to[j] = kind
            if size > SHORT_ROW:
                memcpy(left, &copies[0], sizeof(left))
            else:
                for j in range(size):
                    left[to[j]] += 1
            faulty[i] = short_of < 0
            kept += short_of >= 0
    return kept


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


def count_cards(
    const uint8_t[:, ::1] rows not None, int64_t[:, ::1] places not None,
    int64_t[:, ::1] follows not None, uint64_t[::1] hashes not None
):
    """Add to places[position, card] and follows[card, next card], and hash each row."""
    cdef Py_ssize_t i, j, n = rows.shape[0], size = rows.shape[1], kinds = places.shape[1]
    cdef const uint8_t *row
    cdef int64_t *place
    cdef int64_t *after
    cdef int64_t *pairs
    cdef uint64_t word, state
    check_below(rows, kinds)
    if places.shape[0] != size or follows.shape[0] != kinds or follows.shape[1] != kinds:
        raise ValueError("the arrays do not fit each other")
    if hashes.shape[0] != n:
        raise ValueError("there must be one hash a row")
    pairs = &follows[0, 0]
    with nogil:
        for i in range(n):
            row, place = &rows[i, 0], &places[0, 0]
            place[row[0]] += 1
            after = pairs + row[0] * kinds
            for j in range(1, size):
                place += kinds
                place[row[j]] += 1
                after[row[j]] += 1
                after = pairs + row[j] * kinds
            state = 0
            for j in range(size // 8):
                memcpy(&word, row + 8 * j, 8)
                state = mix(state ^ word)
            word = 0
            for j in range(size - size % 8, size):
                word = word << 8 | row[j]
            hashes[i] = mix(state ^ word)


cdef struct Lanes:
    uint8_t cards[256 * LANES]  # by position, then lane
    uint8_t landed[256 * LANES]  # by card, then lane
    uint8_t drawn[256 * LANES]  # by position, then lane


cdef void replay(Lanes *work, const uint8_t *cards, Py_ssize_t size, bint backward) noexcept nogil:
    """Find the swaps by which Fisher-Yates turns a deck in order into each lane's cards.

    An entry of `drawn` follows the card that ends in that position, until its turn comes.
    """
    cdef Py_ssize_t step, i, later, lane
    cdef uint8_t move[LANES]
    cdef uint8_t here
    cdef uint8_t *where
    memcpy(work.drawn, cards, size * LANES)
    for step in range(size):
        i = size - 1 - step if backward else step
        here = <uint8_t>i
        for lane in range(LANES):
            move[lane] = work.drawn[i * LANES + lane] ^ here
        for later in range(0 if backward else i + 1, i if backward else size):
            where = &work.drawn[later * LANES]
            for lane in range(LANES):
                where[lane] ^= move[lane] & <uint8_t>(0 - <int>(where[lane] == here))


cdef void count_drawn(
    Lanes *work, Py_ssize_t lanes, Py_ssize_t size, Py_ssize_t kinds, int64_t *counts
) noexcept nogil:
    cdef Py_ssize_t i, lane, _
    cdef uint8_t a, b, c, d
    cdef const uint8_t *drawn
    for i in range(size):
        drawn = &work.drawn[i * LANES]
        # Read ahead, since a store could change `drawn`, for all C knows.
        for _ in range(lanes // 4):
            a, b, c, d = drawn[0], drawn[1], drawn[2], drawn[3]
            counts[a] += 1
            counts[b] += 1
            counts[c] += 1
            counts[d] += 1
            drawn += 4
        for lane in range(lanes % 4):
            counts[drawn[lane]] += 1
        counts += kinds


cdef Py_ssize_t count_odd(Lanes *work, Py_ssize_t lanes, Py_ssize_t size) noexcept nogil:
    cdef uint8_t odd[LANES]
    cdef Py_ssize_t i, lane, total = 0
    memset(odd, 0, LANES)
    for i in range(size):
        for lane in range(LANES):
            odd[lane] ^= work.drawn[i * LANES + lane] != <uint8_t>i
    for lane in range(lanes):
        total += odd[lane]
    return total


cdef void count_ahead(
    Lanes *work, const uint8_t *rows, Py_ssize_t lanes, Py_ssize_t kinds, int64_t *ahead
) noexcept nogil:
    cdef Py_ssize_t a, b, lane
    cdef uint8_t total
    memset(work.landed, 0, kinds * LANES)  # idle lanes then count nothing
    for lane in range(lanes):
        for a in range(kinds):
            work.landed[rows[lane * kinds + a] * LANES + lane] = <uint8_t>a
    for a in range(kinds):
        for b in range(a + 1, kinds):
            total = 0
            for lane in range(LANES):
                total += work.landed[a * LANES + lane] < work.landed[b * LANES + lane]
            ahead[a * kinds + b] += total


def count_orders(
    const uint8_t[:, ::1] rows not None, int64_t[:, :, ::1] draws not None,
    int64_t[:, ::1] ahead not None, uint8_t[:, :, :] trace
):
    """For rows without equal cards. Returns the number of odd orders.

    Adds to draws[variant, position, swapped with] for the forward, backward and inside-out
    Fisher-Yates, and to ahead[a, b], a < b, where card a lies ahead of card b. A partial deal
    has only the forward draws. `trace`, unless None, takes the draws by variant, position, row.
    """
    cdef Py_ssize_t n = rows.shape[0], size = rows.shape[1], kinds = draws.shape[2]
    cdef Py_ssize_t variants = draws.shape[0], block, first, lanes, variant, i, lane, odd = 0
    cdef bint tracing = trace is not None
    cdef const uint8_t *cards
    cdef Lanes *work
    check_below(rows, kinds)
    if size > kinds or variants != (3 if size == kinds else 1) or draws.shape[1] != size:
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
            first = block * LANES
            lanes, cards = min(n - first, <Py_ssize_t>LANES), &rows[first, 0]
            for i in range(size):
                for lane in range(lanes):
                    work.cards[i * LANES + lane] = cards[lane * size + i]
            for variant in range(variants):
                if variant < 2:
                    replay(work, work.cards, size, variant == 1)
                else:
                    # Inside-out makes the backward swaps in reverse, so it gives the inverse.
                    count_ahead(work, cards, lanes, kinds, &ahead[0, 0])
                    replay(work, work.landed, size, True)
                    odd += count_odd(work, lanes, size)
                count_drawn(work, lanes, size, kinds, &draws[variant, 0, 0])
                if tracing:
                    for i in range(size):
                        for lane in range(lanes):
                            trace[variant, i, first + lane] = work.drawn[i * LANES + lane]
        free(work)
    return odd


cdef inline int64_t count_equal(const uint8_t *a, const uint8_t *b, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t run, i
    cdef int64_t total = 0
    cdef uint8_t part
    for run in range(n // RUN):
        part = 0
        for i in range(RUN):
            part += a[run * RUN + i] == b[run * RUN + i]
        total += part
    part = 0
    for i in range(n - n % RUN, n):
        part += a[i] == b[i]
    return total + part


def count_matches(
    const uint8_t[:, ::1] columns not None, Py_ssize_t n, bint disjoint,
    int64_t[:, ::1] matches not None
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
                values, first, run = &columns[column, 0], 0, lag if disjoint else n
                while first < n - lag:
                    matches[column, lag - 1] += count_equal(
                        values + first, values + first + lag, min(run, n - lag - first)
                    )
                    first += 2 * run
