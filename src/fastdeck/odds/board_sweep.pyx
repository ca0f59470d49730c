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
    KINDS = 32
    HANDS = 1326
    MOST_CLASSES = 91 + 78 + 169
    SCORE_WORDS = 128  # for a set of scores
    TOTAL = FD_PACK  # the column of `below` that counts every hand
    COLUMNS = 56
    NOWHERE = (MOST_CLASSES + 1) * COLUMNS  # empty rows, for hands that need a card of the board


cdef struct Hand:
    uint8_t high, low
    uint16_t number  # among all the hands
    uint32_t weight
    uint32_t same  # the other range's weight for the same two cards


cdef struct Hands:
    int count
    Hand list[HANDS]
    uint16_t kinds[4][HANDS]  # of its two cards, by the flush suit
    uint16_t holding[FD_PACK][FD_PACK]  # by card: the hands that hold it
    int holders[FD_PACK]
    uint32_t rows[HANDS]  # on this board, where in `below` each one's place begins


cdef struct Workspace:
    uint8_t rows[MOST_CLASSES + 2][8]
    uint16_t scores[MOST_CLASSES]
    uint8_t kinds[MOST_CLASSES][2]
    uint16_t row_of[KINDS * KINDS]  # by two cards' kinds
    # A row for each place, which is how many different scores are lower. It holds the weight of
    # the lower hands, by card.
    uint32_t below[NOWHERE + 2 * COLUMNS]
    Hands ours, theirs
    uint64_t sums[HANDS][2]  # the weight that each of ours beats, and beats or ties
    int suit, classes, places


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
    cdef int i, a, b, suit = 0, on_board = 0, plain, other
    memset(counts, 0, sizeof(counts))
    for i in range(5):
        counts[board[i] & 3] += 1
    for i in range(4):
        suit = i if counts[i] > counts[suit] else suit
    plain, other, work.classes = suit ^ 1, suit ^ 2, 0
    work.suit = suit
    for a in range(lowest, 13):
        for b in range(lowest, a + 1):
            add_class(work, board, 4 * a + plain, 4 * b + other, a, b)
    if counts[suit] >= 3:
        for i in range(5):
            on_board |= (board[i] & 3 == suit) << (board[i] >> 2)
        for a in range(lowest, 13):
            if on_board >> a & 1:
                continue
            for b in range(lowest, a):
                if not on_board >> b & 1:
                    add_class(work, board, 4 * a + suit, 4 * b + suit, a + SUITED, b + SUITED)
            for b in range(lowest, 13 if counts[suit] > 3 else 0):
                add_class(work, board, 4 * a + suit, 4 * b + plain, a + SUITED, b)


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
        a, b = work.kinds[i][0], work.kinds[i][1]
        place = place_by_score[work.scores[i]] * COLUMNS
        work.row_of[a * KINDS + b] = work.row_of[b * KINDS + a] = place
        if a < SUITED:  # suited cards change nothing, unless a later class says so
            work.row_of[(a + SUITED) * KINDS + b + SUITED] = place
            work.row_of[(a + SUITED) * KINDS + b] = work.row_of[a * KINDS + b + SUITED] = place


cdef inline int kind_of(int card, int suit) noexcept nogil:
    return (card >> 2) + SUITED * (card & 3 == suit)


cdef void list_hands(
    Hands *hands, const uint32_t *weights, const uint32_t *others, uint64_t unseen
) noexcept nogil:
    cdef int high, low, suit, at, number = 0
    hands.count = 0
    memset(hands.holders, 0, sizeof(hands.holders))
    for high in range(FD_PACK):
        for low in range(high):
            if weights[number] and unseen >> high & unseen >> low & 1:
                at, hands.count = hands.count, hands.count + 1
                hands.list[at] = Hand(high, low, number, weights[number], others[number])
                for suit in range(4):
                    hands.kinds[suit][at] = kind_of(high, suit) * KINDS + kind_of(low, suit)
                hands.holding[high][hands.holders[high]] = at
                hands.holding[low][hands.holders[low]] = at
                hands.holders[high] += 1
                hands.holders[low] += 1
            number += 1


cdef void find_rows(
    const Workspace *work, Hands *hands, const uint8_t *dealt, int count
) noexcept nogil:
    cdef const uint16_t *kinds = hands.kinds[work.suit]
    cdef Py_ssize_t i, k, size = hands.count
    for i in range(size):
        hands.rows[i] = work.row_of[kinds[i]]
    for k in range(count):
        size = hands.holders[dealt[k]]
        for i in range(size):
            hands.rows[hands.holding[dealt[k]][i]] = NOWHERE


cdef void sum_weights(Workspace *work) noexcept nogil:
    cdef Py_ssize_t i, place, column
    cdef uint32_t *row
    cdef uint32_t twice
    cdef Hand hand
    memset(work.below, 0, (work.places + 1) * COLUMNS * sizeof(uint32_t))
    for i in range(work.theirs.count):
        hand, row = work.theirs.list[i], &work.below[work.theirs.rows[i] + COLUMNS]
        row[hand.high] += hand.weight
        row[hand.low] += hand.weight
    memset(&work.below[NOWHERE], 0, 2 * COLUMNS * sizeof(uint32_t))
    for place in range(work.places):
        row, twice = &work.below[(place + 1) * COLUMNS], 0
        for column in range(FD_PACK):
            row[column] += row[column - COLUMNS]
            twice += row[column]
        row[TOTAL] = twice // 2


cdef inline uint32_t without(const uint32_t *row, Hand hand) noexcept nogil:
    return row[TOTAL] - row[hand.high] - row[hand.low]


cdef inline uint64_t add_board(
    Workspace *work, uint64_t times, int64_t *histogram, uint64_t bins
) noexcept nogil:
    """Returns twice the weight that all our hands win."""
    cdef const uint32_t *last = &work.below[work.places * COLUMNS]
    cdef uint64_t beaten, level, faced, won = 0
    cdef Py_ssize_t i, size = work.ours.count
    cdef size_t row
    cdef Hand hand
    for i in range(size):
        hand, row = work.ours.list[i], work.ours.rows[i]
        beaten = without(&work.below[row], hand)
        level = hand.same & (0U - (row != NOWHERE))
        level = <uint32_t>(level + without(&work.below[row + COLUMNS], hand))
        work.sums[i][0] += times * beaten
        work.sums[i][1] += times * level
        won += hand.weight * (beaten + level)
        faced = <uint32_t>(without(last, hand) + hand.same) if bins and row != NOWHERE else 0
        if faced:
            row = min((beaten + level) * bins // (2 * faced), bins - 1)
            histogram[hand.number * bins + row] += times * faced
    return won


cdef void sum_by_card(const Hands *hands, uint32_t *row) noexcept nogil:
    cdef int i
    memset(row, 0, COLUMNS * sizeof(uint32_t))
    for i in range(hands.count):
        row[hands.list[i].high] += hands.list[i].weight
        row[hands.list[i].low] += hands.list[i].weight
        row[TOTAL] += hands.list[i].weight


cdef void add_faced(
    const Workspace *work, int size, int missing, uint64_t *by_hand, double *by_card
) noexcept nogil:
    """Any two hands meet on equally many boards, so the weight that they face needs no sweep."""
    cdef uint32_t ours[COLUMNS]
    cdef uint32_t theirs[COLUMNS]
    cdef uint64_t blocked[FD_PACK]  # the weight of the pairs of hands that hold each card
    cdef uint64_t faced, pairs = 0, boards = 1, with_card
    cdef Hand hand
    cdef int i
    for i in range(missing):
        boards = boards * max(size - 4 - i, 0) // (i + 1)
    with_card = boards * missing // max(size - 4, 1)
    memset(blocked, 0, sizeof(blocked))
    sum_by_card(&work.ours, ours)
    sum_by_card(&work.theirs, theirs)
    for i in range(work.ours.count):
        hand = work.ours.list[i]
        faced = <uint32_t>(without(theirs, hand) + hand.same)
        by_hand[hand.number] += faced * boards
        pairs += faced * hand.weight
        blocked[hand.high] += faced * hand.weight
        blocked[hand.low] += faced * hand.weight
    for i in range(work.theirs.count if missing else 0):
        hand = work.theirs.list[i]
        faced = <uint32_t>(without(ours, hand) + hand.same)
        blocked[hand.high] += faced * hand.weight
        blocked[hand.low] += faced * hand.weight
    for i in range(FD_PACK):
        by_card[i] += <double>(pairs - blocked[i]) * with_card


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


def sweep_boards(
    Scorer scorer not None, bytes known not None, bytes unseen not None, Py_ssize_t first,
    Py_ssize_t stop, bytes exchanges not None, const uint32_t[::1] hands not None,
    const uint32_t[::1] against not None, uint64_t[:, ::1] by_hand not None,
    double[:, ::1] by_card not None, int64_t[:, ::1] histogram not None
):
    """Add up these of the ways to complete the `known` board from the `unseen` cards. Of boards
    that `exchanges` of suits turn into each other, one counts for all. `hands` and `against` have
    a weight for each of the 1,326 hands.

    `by_hand` takes the weight that each hand beats, ties and faces. `by_card` takes twice the
    weight that all the hands win, and that they face, on the boards with each unseen card. All
    that is faced is added with board 0. `histogram` takes the weight that each hand faces, by its
    equity on the board.
    """
    cdef const fd_kernel *kernel = active()
    cdef const fd_rules *rules = &scorer.rules
    cdef const uint8_t *deck = unseen
    cdef const uint8_t *suits = exchanges
    cdef uint8_t board[8]
    cdef int chosen[5]
    cdef int k, shown = len(known), missing = 5 - shown, symmetries = len(exchanges) // 4
    cdef Py_ssize_t _, i, size = len(unseen), bins = histogram.shape[1]
    cdef uint64_t cards = 0, times, won
    if not (
        scorer.width == rules.hole == 7 and 0 <= missing <= size and 0 <= first and symmetries
        and max(known + unseen) < FD_PACK and max(exchanges) < 4 and by_hand.shape[0] == 3
        and hands.shape[0] == against.shape[0] == by_hand.shape[1] == histogram.shape[0] == HANDS
        and by_card.shape[0] == 2 and by_card.shape[1] == FD_PACK
    ):
        raise ValueError("the arrays do not fit each other")
    memset(board, 0, sizeof(board))
    memcpy(board, <const char *>known, shown)
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    if work == NULL:
        raise MemoryError
    with nogil:
        for i in range(size):
            cards |= 1ULL << deck[i]
        list_hands(&work.ours, &hands[0], &against[0], cards)
        list_hands(&work.theirs, &against[0], &hands[0], cards)
        memset(work.sums, 0, sizeof(work.sums))
        memset(work.row_of, 0, sizeof(work.row_of))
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
            kernel.score(rules, fd_rows(&work.rows[0][0], 8, 1), work.classes, False, work.scores)
            place_classes(work)
            find_rows(work, &work.theirs, board + shown, missing)
            find_rows(work, &work.ours, board + shown, missing)
            sum_weights(work)
            if times == 1 and not bins:  # constants make the commonest loop shorter
                won = add_board(work, 1, NULL, 0)
            else:
                won = add_board(work, times, &histogram[0, 0] if bins else NULL, bins)
            for k in range(shown, 5):
                by_card[0, board[k]] += won
        for i in range(work.ours.count):
            k = work.ours.list[i].number
            by_hand[0, k] += work.sums[i][0]
            by_hand[1, k] += work.sums[i][1] - work.sums[i][0]
        if first == 0:
            add_faced(work, size, missing, &by_hand[2, 0], &by_card[1, 0])
        free(work)
