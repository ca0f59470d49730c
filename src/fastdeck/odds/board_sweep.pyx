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
    MOST_CLASSES = 91 + 78 + 169  # with no card in the flush suit, with two, and with one
    BOARD = 5  # cards
    ROW_BYTES = 8  # a board and a hand, padded to a word
    SCORE_WORDS = 128  # for a set of scores
    TOTAL = FD_PACK  # the column of `below` that counts every hand
    COLUMNS = 56
    NOWHERE = (MOST_CLASSES + 1) * COLUMNS  # empty rows, for hands that need a card of the board

# The rows of `by_hand`.
cdef enum:
    BEATEN, TIED, FACED

# The rows of `by_card`.
cdef enum:
    WON, MET


cdef struct Hand:
    uint8_t high, low
    uint16_t number  # among all the hands
    uint32_t weight
    uint32_t same  # the other range's weight for the same two cards


# The hands of one range that can be dealt.
cdef struct Hands:
    int count
    Hand list[HANDS]
    uint16_t kinds[4][HANDS]  # of its two cards, by the flush suit
    uint16_t holding[FD_PACK][FD_PACK]  # by card: the hands that hold it
    int holders[FD_PACK]
    uint32_t rows[HANDS]  # on this board, where in `below` each one's place begins


cdef struct Workspace:
    uint8_t rows[MOST_CLASSES + 2][ROW_BYTES]  # the board, with a hand of each class
    uint16_t scores[MOST_CLASSES]
    uint8_t kinds[MOST_CLASSES][2]
    uint16_t row_of[KINDS * KINDS]  # by two cards' kinds
    # A row for each place, which is how many different scores are lower. It holds the weight of
    # the lower hands, by card.
    uint32_t below[NOWHERE + 2 * COLUMNS]
    Hands ours, theirs
    uint64_t sums[HANDS][2]  # the weight that each of ours beats, and beats or ties
    int suit  # the one that can make a flush
    int classes, places


cdef inline void add_class(
    Workspace *work, const uint8_t *board, int first, int second, int first_kind, int second_kind
) noexcept nogil:
    """Add a class of hands, for which the cards `first` and `second` are scored."""
    cdef int at = work.classes
    memcpy(work.rows[at], board, ROW_BYTES)
    work.rows[at][BOARD] = first
    work.rows[at][BOARD + 1] = second
    work.kinds[at][0] = first_kind
    work.kinds[at][1] = second_kind
    work.classes = at + 1


cdef void list_classes(Workspace *work, const uint8_t *board, int lowest) noexcept nogil:
    """List the classes of hands on this board, in a deck whose `lowest` rank is given."""
    cdef int counts[4]
    cdef int suit = 0
    cdef int on_board = 0  # the set of ranks that the board has in the flush suit
    cdef int i, rank, second
    memset(counts, 0, sizeof(counts))
    for i in range(BOARD):
        counts[board[i] & 3] += 1
    for i in range(4):
        if counts[i] > counts[suit]:
            suit = i
    work.suit = suit
    work.classes = 0

    cdef int plain_suit = suit ^ 1
    cdef int other_plain_suit = suit ^ 2
    for rank in range(lowest, 13):
        for second in range(lowest, rank + 1):
            add_class(
                work, board, 4 * rank + plain_suit, 4 * second + other_plain_suit, rank, second
            )
    if counts[suit] < 3:
        return

    for i in range(BOARD):
        on_board |= (board[i] & 3 == suit) << (board[i] >> 2)
    for rank in range(lowest, 13):
        if on_board >> rank & 1:
            continue
        for second in range(lowest, rank):
            if not on_board >> second & 1:
                add_class(
                    work, board, 4 * rank + suit, 4 * second + suit, rank + SUITED, second + SUITED
                )
        if counts[suit] > 3:  # so that one card makes a flush
            for second in range(lowest, 13):
                add_class(
                    work, board, 4 * rank + suit, 4 * second + plain_suit, rank + SUITED, second
                )


cdef void place_classes(Workspace *work) noexcept nogil:
    """Set `places` and `row_of`, from the scores of the classes."""
    cdef uint64_t scores_made[SCORE_WORDS]
    cdef uint16_t place_by_score[64 * SCORE_WORDS]
    cdef uint64_t bits
    cdef int place = 0
    cdef int i, first, second, row
    memset(scores_made, 0, sizeof(scores_made))
    for i in range(work.classes):
        scores_made[work.scores[i] >> 6] |= 1ULL << (work.scores[i] & 63)
    for i in range(SCORE_WORDS):
        bits = scores_made[i]
        while bits:
            place_by_score[64 * i + count_bits((bits - 1) & ~bits)] = place  # the lowest bit's
            place += 1
            bits &= bits - 1
    work.places = place

    for i in range(work.classes):
        first = work.kinds[i][0]
        second = work.kinds[i][1]
        row = place_by_score[work.scores[i]] * COLUMNS
        work.row_of[first * KINDS + second] = row
        work.row_of[second * KINDS + first] = row
        if first < SUITED:  # suited cards change nothing, unless a later class says so
            work.row_of[(first + SUITED) * KINDS + second + SUITED] = row
            work.row_of[(first + SUITED) * KINDS + second] = row
            work.row_of[first * KINDS + second + SUITED] = row


cdef inline int kind_of(int card, int suit) noexcept nogil:
    """Return a card's kind, when this suit is the one that can make a flush."""
    return (card >> 2) + (SUITED if card & 3 == suit else 0)


cdef void list_hands(
    Hands *hands, const uint32_t *weights, const uint32_t *others, uint64_t unseen
) noexcept nogil:
    """List the hands that have weight and can be dealt. `others` has the other range's weights."""
    cdef int number = 0
    cdef int high, low, suit, at
    hands.count = 0
    memset(hands.holders, 0, sizeof(hands.holders))
    for high in range(FD_PACK):
        for low in range(high):
            if weights[number] and (unseen >> high) & (unseen >> low) & 1:
                at = hands.count
                hands.count += 1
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
    """Set each hand's row, on the board that these `dealt` cards complete."""
    cdef const uint16_t *kinds = hands.kinds[work.suit]
    cdef Py_ssize_t size = hands.count
    cdef Py_ssize_t i, column, holders
    for i in range(size):
        hands.rows[i] = work.row_of[kinds[i]]
    for column in range(count):
        holders = hands.holders[dealt[column]]
        for i in range(holders):
            hands.rows[hands.holding[dealt[column]][i]] = NOWHERE


cdef void sum_weights(Workspace *work) noexcept nogil:
    """Fill `below` with the running sums of the opponent's weight."""
    cdef Py_ssize_t i, place, column
    cdef uint32_t *row
    cdef uint32_t twice  # since each hand is in two columns
    cdef Hand hand
    memset(work.below, 0, (work.places + 1) * COLUMNS * sizeof(uint32_t))
    for i in range(work.theirs.count):
        hand = work.theirs.list[i]
        row = &work.below[work.theirs.rows[i] + COLUMNS]
        row[hand.high] += hand.weight
        row[hand.low] += hand.weight
    memset(&work.below[NOWHERE], 0, 2 * COLUMNS * sizeof(uint32_t))
    for place in range(work.places):
        row = &work.below[(place + 1) * COLUMNS]
        twice = 0
        for column in range(FD_PACK):
            row[column] += row[column - COLUMNS]
            twice += row[column]
        row[TOTAL] = twice // 2


cdef inline uint32_t without(const uint32_t *row, Hand hand) noexcept nogil:
    """Return a row's weight, less that of the hands that share a card with this one.

    If the row counts this very hand, that is taken away twice, so the caller adds `same`.
    """
    return row[TOTAL] - row[hand.high] - row[hand.low]


cdef inline uint64_t add_board(
    Workspace *work, uint64_t times, int64_t *histogram, uint64_t bins
) noexcept nogil:
    """Add one board, which counts `times`. Return twice the weight that all our hands win."""
    cdef const uint32_t *every_hand = &work.below[work.places * COLUMNS]
    cdef Py_ssize_t size = work.ours.count
    cdef uint64_t won = 0
    cdef uint64_t beaten, beaten_or_tied, faced, same
    cdef size_t row, equity_bin
    cdef Py_ssize_t i
    cdef Hand hand
    for i in range(size):
        hand = work.ours.list[i]
        row = work.ours.rows[i]
        beaten = without(&work.below[row], hand)
        same = hand.same & (0U - (row != NOWHERE))  # a mask needs no branch
        beaten_or_tied = <uint32_t>(same + without(&work.below[row + COLUMNS], hand))
        work.sums[i][0] += times * beaten
        work.sums[i][1] += times * beaten_or_tied
        won += hand.weight * (beaten + beaten_or_tied)
        if bins and row != NOWHERE:
            faced = <uint32_t>(without(every_hand, hand) + hand.same)
            if faced:
                equity_bin = min((beaten + beaten_or_tied) * bins // (2 * faced), bins - 1)
                histogram[hand.number * bins + equity_bin] += times * faced
    return won


cdef void sum_by_card(const Hands *hands, uint32_t *row) noexcept nogil:
    """Fill `row` with the weight of the hands that hold each card, and of all of them."""
    cdef int i
    memset(row, 0, COLUMNS * sizeof(uint32_t))
    for i in range(hands.count):
        row[hands.list[i].high] += hands.list[i].weight
        row[hands.list[i].low] += hands.list[i].weight
        row[TOTAL] += hands.list[i].weight


cdef void add_faced(
    const Workspace *work, int size, int missing, uint64_t *by_hand, double *by_card
) noexcept nogil:
    """Add the weight that each hand faces, and that all face on the boards with each card.

    Any two hands meet on equally many boards, so this needs no sweep. Boards take `missing` more
    cards of the `size` that are unseen.
    """
    cdef uint32_t ours[COLUMNS]
    cdef uint32_t theirs[COLUMNS]
    cdef uint64_t blocked[FD_PACK]  # the weight of the pairs of hands that hold each card
    cdef uint64_t pairs = 0  # the weight of all the pairs of hands
    cdef uint64_t boards = 1  # on which one pair meets
    cdef uint64_t faced, with_card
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
    if missing:
        for i in range(work.theirs.count):
            hand = work.theirs.list[i]
            faced = <uint32_t>(without(ours, hand) + hand.same)
            blocked[hand.high] += faced * hand.weight
            blocked[hand.low] += faced * hand.weight
    for i in range(FD_PACK):
        by_card[i] += <double>(pairs - blocked[i]) * with_card


cdef int look_alikes(uint64_t cards, const uint8_t *exchanges, int count) noexcept nogil:
    """Return how many sets these cards stand for, which is 0 unless they are the highest."""
    cdef int same = 0
    cdef int i
    cdef uint64_t image
    for i in range(count):
        image = with_suits(cards, exchanges + 4 * i)
        if image > cards:
            return 0
        same += image == cards
    return count // same


cdef void choose(Py_ssize_t number, int count, int *chosen) noexcept nogil:
    """Write the set with this number, in order of highest member, next highest and so on."""
    cdef int size, top
    cdef Py_ssize_t before, through  # the sets whose top is below `top`, and is at most `top`
    for size in range(count, 0, -1):
        top = size - 1
        before = 0
        through = 1
        while through <= number:
            top += 1
            before = through
            through = through * (top + 1) // (top + 1 - size)
        chosen[size - 1] = top
        number -= before


cdef void choose_next(int count, int *chosen) noexcept nogil:
    """Move on to the set that `choose` gives for the next number."""
    cdef int i = 0
    while i + 1 < count and chosen[i] + 1 == chosen[i + 1]:
        chosen[i] = i
        i += 1
    chosen[i] += 1


def sweep_boards(
    Scorer scorer not None, bytes known not None, bytes unseen not None, Py_ssize_t first,
    Py_ssize_t stop, bytes exchanges not None, const uint32_t[::1] hands not None,
    const uint32_t[::1] against not None, uint64_t[:, ::1] by_hand not None,
    double[:, ::1] by_card not None, int64_t[:, ::1] histogram not None
):
    """Add up ways `first` to `stop` of completing the `known` board from the `unseen` cards.

    Of boards that `exchanges` of suits turn into each other, one counts for all. `hands` and
    `against` have a weight for each of the 1,326 hands.

    `by_hand` takes the weight that each hand beats, ties and faces. `by_card` takes twice the
    weight that all the hands win, and that they face, on the boards with each unseen card. All
    that is faced is added with board 0. `histogram` takes the weight that each hand faces, by its
    equity on the board.
    """
    cdef const fd_kernel *kernel = active()
    cdef const fd_rules *rules = &scorer.rules
    cdef const uint8_t *deck = unseen
    cdef const uint8_t *suits = exchanges
    cdef uint8_t board[ROW_BYTES]
    cdef int chosen[BOARD]
    cdef int shown = len(known)
    cdef int missing = BOARD - shown
    cdef int symmetries = len(exchanges) // 4
    cdef Py_ssize_t size = len(unseen)
    cdef Py_ssize_t bins = histogram.shape[1]
    cdef uint64_t unseen_set = 0
    cdef uint64_t dealt, times, won
    cdef Py_ssize_t _, i
    cdef int column, number
    if not (
        scorer.width == rules.hole == BOARD + 2
        and 0 <= missing <= size
        and 0 <= first
        and symmetries
        and max(known + unseen) < FD_PACK
        and max(exchanges) < 4
        and by_hand.shape[0] == 3
        and hands.shape[0] == against.shape[0] == by_hand.shape[1] == histogram.shape[0] == HANDS
        and by_card.shape[0] == 2
        and by_card.shape[1] == FD_PACK
    ):
        raise ValueError("the arrays do not fit each other")
    memset(board, 0, sizeof(board))
    memcpy(board, <const char *>known, shown)
    cdef Workspace *work = <Workspace *>malloc(sizeof(Workspace))
    if work == NULL:
        raise MemoryError

    with nogil:
        for i in range(size):
            unseen_set |= 1ULL << deck[i]
        list_hands(&work.ours, &hands[0], &against[0], unseen_set)
        list_hands(&work.theirs, &against[0], &hands[0], unseen_set)
        memset(work.sums, 0, sizeof(work.sums))
        memset(work.row_of, 0, sizeof(work.row_of))
        chosen[0] = 0
        choose(first, missing, chosen)

        for _ in range(first, stop):
            if missing and chosen[missing - 1] >= size:
                break
            dealt = 0
            for column in range(missing):
                board[shown + column] = deck[chosen[column]]
                dealt |= 1ULL << deck[chosen[column]]
            choose_next(missing, chosen)
            times = look_alikes(dealt, suits, symmetries)
            if not times:
                continue
            list_classes(work, board, rules.lowest_card >> 2)
            kernel.score(
                rules, fd_rows(&work.rows[0][0], ROW_BYTES, 1), work.classes, False, work.scores
            )
            place_classes(work)
            find_rows(work, &work.theirs, board + shown, missing)
            find_rows(work, &work.ours, board + shown, missing)
            sum_weights(work)
            if times == 1 and not bins:  # constants make the commonest loop shorter
                won = add_board(work, 1, NULL, 0)
            else:
                won = add_board(work, times, &histogram[0, 0] if bins else NULL, bins)
            for column in range(shown, BOARD):
                by_card[WON, board[column]] += won

        for i in range(work.ours.count):
            number = work.ours.list[i].number
            by_hand[BEATEN, number] += work.sums[i][0]
            by_hand[TIED, number] += work.sums[i][1] - work.sums[i][0]
        if first == 0:
            add_faced(work, size, missing, &by_hand[FACED, 0], &by_card[MET, 0])
        free(work)
