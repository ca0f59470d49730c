"""Every hand of one range against another, a complete board at a time.

On one board, hands fall into a few hundred classes, by their ranks and by which cards are in the
suit that can make a flush. Each class is scored once. Running sums of the opponent's weight, by
score and by card, then give what any hand beats, less the hands that need one of its own cards.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastdeck._core.kernels cimport active
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport FD_PACK, count_bits, fd_kernel, fd_rows, fd_rules, with_suits


cdef enum:
    SUITED = 13  # a card's kind is its rank, plus this in the flush suit
    ON_BOARD = 26
    KINDS = 32
    MOST_CLASSES = 91 + 78 + 169
    SCORE_WORDS = 128  # for a set of scores
    TOTAL = FD_PACK  # the column of `below` that counts every hand
    COLUMNS = 56
    NOWHERE = MOST_CLASSES + 1  # the row for hands that need a card of the board

# A hand's fields.
cdef enum:
    HIGH, LOW, WEIGHT, SAME, FIELDS  # SAME is the opponent's weight for the same two cards

cdef struct Workspace:
    uint8_t rows[MOST_CLASSES + 2][8]
    uint16_t scores[MOST_CLASSES]
    uint8_t kinds[MOST_CLASSES][2]
    uint8_t kind_of[FD_PACK]
    uint16_t place_of[KINDS * KINDS]  # by two cards' kinds: how many different scores are lower
    uint32_t below[NOWHERE + 2][COLUMNS]  # by place and card: the weight of the lower hands
    int classes, places


cdef inline void add_class(
    Workspace *work, const uint8_t *board, int first, int second, int first_kind, int second_kind
) noexcept nogil:
    cdef int at = work.classes
    memcpy(work.rows[at], board, 8)
    work.rows[at][5], work.rows[at][6] = first, second
    work.kinds[at][0], work.kinds[at][1] = first_kind, second_kind
    work.classes = at + 1


cdef void list_classes(Workspace *work, const uint8_t *board, int lowest) noexcept nogil:
    cdef int counts[4]
    cdef int i, a, b, card, suit = 0, on_board = 0, plain, other
    memset(counts, 0, sizeof(counts))
    for i in range(5):
        counts[board[i] & 3] += 1
    for i in range(4):
        suit = i if counts[i] > counts[suit] else suit
    plain, other, work.classes = suit ^ 1, suit ^ 2, 0
    for card in range(FD_PACK):
        work.kind_of[card] = card >> 2
    for a in range(lowest, 13):
        for b in range(lowest, a + 1):
            add_class(work, board, 4 * a + plain, 4 * b + other, a, b)
    if counts[suit] >= 3:
        for i in range(5):
            on_board |= (board[i] & 3 == suit) << (board[i] >> 2)
        for a in range(lowest, 13):
            if on_board >> a & 1:
                continue
            work.kind_of[4 * a + suit] += SUITED
            for b in range(lowest, a):
                if not on_board >> b & 1:
                    add_class(work, board, 4 * a + suit, 4 * b + suit, a + SUITED, b + SUITED)
            for b in range(lowest, 13 if counts[suit] > 3 else 0):
                add_class(work, board, 4 * a + suit, 4 * b + plain, a + SUITED, b)
    for i in range(5):
        work.kind_of[board[i]] = ON_BOARD


cdef void place_classes(Workspace *work) noexcept nogil:
    cdef uint64_t found[SCORE_WORDS]
    cdef uint16_t place_by_score[64 * SCORE_WORDS]
    cdef uint64_t bits
    cdef int i, a, b, place = 0
    memset(found, 0, sizeof(found))
    for i in range(work.classes):
        found[work.scores[i] >> 6] |= 1ULL << (work.scores[i] & 63)
    for i in range(SCORE_WORDS):
        bits = found[i]
        while bits:
            place_by_score[64 * i + count_bits((bits - 1) & ~bits)] = place
            place, bits = place + 1, bits & (bits - 1)
    work.places = place
    for i in range(work.classes):
        a, b, place = work.kinds[i][0], work.kinds[i][1], place_by_score[work.scores[i]]
        work.place_of[a * KINDS + b] = work.place_of[b * KINDS + a] = place
        if a < SUITED:  # one suited card changes nothing, unless a later class says so
            work.place_of[(a + SUITED) * KINDS + b] = work.place_of[b * KINDS + a + SUITED] = place
            work.place_of[(b + SUITED) * KINDS + a] = work.place_of[a * KINDS + b + SUITED] = place


cdef inline size_t place_of(const Workspace *work, const uint32_t *hand) noexcept nogil:
    return work.place_of[work.kind_of[hand[HIGH]] * KINDS + work.kind_of[hand[LOW]]]


cdef void sum_weights(Workspace *work, const uint32_t *hand, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t _, place, column
    cdef uint32_t *row
    cdef uint32_t weight
    memset(work.below, 0, (work.places + 1) * sizeof(work.below[0]))
    for _ in range(count):
        row, weight = work.below[place_of(work, hand) + 1], hand[WEIGHT]
        row[hand[HIGH]] += weight
        row[hand[LOW]] += weight
        row[TOTAL] += weight
        hand += FIELDS
    for place in range(work.places):
        for column in range(COLUMNS):
            work.below[place + 1][column] += work.below[place][column]


cdef inline uint32_t without(const uint32_t *row, const uint32_t *hand) noexcept nogil:
    return row[TOTAL] - row[hand[HIGH]] - row[hand[LOW]]


cdef int look_alikes(uint64_t cards, const uint8_t *exchanges, int count) noexcept nogil:
    """How many sets these cards stand for; 0 unless they are the highest of those."""
    cdef int i, same = 0
    cdef uint64_t image
    for i in range(count):
        image = with_suits(cards, exchanges + 4 * i)
        if image > cards:
            return 0
        same += image == cards
    return count // same


cdef void choose(Py_ssize_t number, int count, int *chosen) noexcept nogil:
    """The set with this number, in order of highest member, next highest and so on."""
    cdef int k
    cdef Py_ssize_t before, through
    for k in range(count, 0, -1):
        chosen[k - 1], before, through = k - 1, 0, 1
        while through <= number:
            chosen[k - 1] += 1
            before, through = through, through * (chosen[k - 1] + 1) // (chosen[k - 1] + 1 - k)
        number -= before


cdef void choose_next(int count, int *chosen) noexcept nogil:
    cdef int k = 0
    while k + 1 < count and chosen[k] + 1 == chosen[k + 1]:
        chosen[k], k = k, k + 1
    chosen[k] += 1


cdef bint are_hands(const uint32_t[:, ::1] hands, int lowest) noexcept:
    cdef Py_ssize_t i
    for i in range(hands.shape[0] if hands.shape[1] == FIELDS else 0):
        if not <uint32_t>lowest <= hands[i, LOW] < hands[i, HIGH] < <uint32_t>FD_PACK:
            return False
    return hands.shape[0] > 0 and hands.shape[1] == FIELDS


def sweep_boards(
    Scorer scorer not None, bytes known not None, bytes unseen not None, Py_ssize_t first,
    Py_ssize_t stop, bytes exchanges not None, const uint32_t[:, ::1] hands not None,
    const uint32_t[:, ::1] against not None, uint64_t[:, ::1] by_hand not None,
    double[:, ::1] by_card not None, int64_t[:, ::1] histogram not None
):
    """Add up these of the ways to complete the `known` board from the `unseen` cards. Of boards
    that `exchanges` of suits turn into each other, one counts for all.

    `by_hand` takes the weight that each hand beats, ties and faces. `by_card` takes twice the
    weight that all the hands win, and that they face, on the boards with each card.
    """
    cdef const fd_kernel *kernel = active()
    cdef const fd_rules *rules = &scorer.rules
    cdef const uint8_t *deck = unseen
    cdef const uint8_t *suits = exchanges
    cdef const uint32_t *hand
    cdef uint64_t *sums
    cdef uint8_t board[8]
    cdef int chosen[5]
    cdef int k, shown = len(known), missing = 5 - shown, symmetries = len(exchanges) // 4
    cdef Py_ssize_t _, i, size = len(unseen), bins = histogram.shape[1]
    cdef uint64_t cards, times, live, beaten, level, faced, all_won, all_faced
    cdef size_t place
    if not (
        scorer.width == rules.hole == 7 and 0 <= missing <= size and 0 <= first and symmetries
        and max(known + unseen) < FD_PACK and max(exchanges) < 4
        and are_hands(hands, rules.lowest_card) and are_hands(against, rules.lowest_card)
        and by_hand.shape[0] == histogram.shape[0] == hands.shape[0] and by_hand.shape[1] == 3
        and by_card.shape[0] == FD_PACK and by_card.shape[1] == 2
    ):
        raise ValueError("the arrays do not fit each other")
    memset(board, 0, sizeof(board))
    memcpy(board, <const char *>known, shown)
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    if work == NULL:
        raise MemoryError
    with nogil:
        for i in range(KINDS * KINDS):
            work.place_of[i] = NOWHERE
        memset(work.below[NOWHERE], 0, 2 * sizeof(work.below[0]))
        chosen[0] = 0
        choose(first, missing, chosen)
        for _ in range(first, stop):
            if missing and chosen[missing - 1] >= size:
                break
            cards = 0
            for k in range(missing):
                board[shown + k] = deck[chosen[k]]
                cards |= 1ULL << deck[chosen[k]]
            choose_next(missing, chosen)
            times = look_alikes(cards, suits, symmetries)
            if not times:
                continue
            list_classes(work, board, rules.lowest_card >> 2)
            kernel.score(rules, fd_rows(&work.rows[0][0], 8), work.classes, False, work.scores)
            place_classes(work)
            sum_weights(work, &against[0, 0], against.shape[0])
            hand, sums, all_won, all_faced = &hands[0, 0], &by_hand[0, 0], 0, 0
            for i in range(hands.shape[0]):
                place = place_of(work, hand)
                live = times * (place != NOWHERE)
                beaten = without(work.below[place], hand)
                level = <uint32_t>(without(work.below[place + 1], hand) + hand[SAME])
                faced = <uint32_t>(without(work.below[work.places], hand) + hand[SAME])
                sums[0] += live * beaten
                sums[1] += live * (level - beaten)
                sums[2] += live * faced
                all_won += live * hand[WEIGHT] * (beaten + level)
                all_faced += live * hand[WEIGHT] * faced
                if bins and live and faced:
                    place = (beaten + level) * bins // (2 * faced)
                    histogram[i, min(<Py_ssize_t>place, bins - 1)] += live
                hand, sums = hand + FIELDS, sums + 3
            for k in range(shown, 5):
                by_card[board[k], 0] += all_won
                by_card[board[k], 1] += all_faced
        free(work)
