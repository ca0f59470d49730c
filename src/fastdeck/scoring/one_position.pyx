"""Scores one hand, or settles one position, with none of a batch's setting up.

Each function returns None if the call is unusual or wrong in any way. The long way then serves it,
or names the fault.
"""

import numpy as np

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t

from fastdeck.errors import FastdeckError
from fastdeck.scoring.pots import payouts
from fastdeck.scoring.rankings import Category, category_table, hand_classes
from fastdeck.scoring.scorers import check_sizes, scorer_for, scoring_of
from fastdeck.scoring.showdown_result import Showdown

from fastdeck._core.grids cimport grid_of
from fastdeck._core.kernels cimport portable
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport FD_MOST_RANKINGS, FD_MOST_SEATS, FD_OK, FD_PACK, fd_rows
from fastdeck.cards.reader cimport read_plain, read_plain_rows


cdef enum:
    MOST_GAMES = 64
    SIZE_LIMIT = 64  # above any number of cards, so that three sizes make one key
    UNUSUAL = -1  # in place of a set of folded seats

# These are looked up once, since a look-up is a large part of a call.
cdef object empty = np.empty
cdef object int16 = np.int16
cdef object new = object.__new__
cdef object SCORE = np.dtype(np.int16)
cdef object SHARE = np.dtype(np.float64)


@cython.final
@cython.internal
cdef class SizedScorer:
    """What scores so many seats, hole cards and board cards of one game."""

    cdef Scorer scorer
    cdef const double[::1] shares  # by outcome
    cdef tuple shape


@cython.final
@cython.internal
cdef class Prepared:
    """What is kept for one game."""

    cdef object game  # which keeps its id from being used again
    cdef object scoring, ranking
    cdef dict by_size
    cdef list scores, categories  # by score, and None until they are needed

    cdef SizedScorer sized(self, int seats, int hole, int shown):
        """Return the sized for these sizes, or None if the game has no such positions."""
        cdef SizedScorer sized = None
        key = (seats * SIZE_LIMIT + hole) * SIZE_LIMIT + shown
        kept = self.by_size.get(key, self)  # None is kept too, so it cannot mean "not yet"
        if kept is not self:
            return kept
        try:
            check_sizes(self.game, hole, shown)
            scorer = scorer_for(self.scoring, seats, hole, shown)
        except FastdeckError:
            pass
        else:
            sized = SizedScorer()
            sized.scorer = scorer
            sized.shares = payouts(seats, len(self.scoring.rankings)).share
            sized.shape = (seats,)
        return self.by_size.setdefault(key, sized)


cdef dict games = {}


cdef Prepared prepared(game):
    """Return what is kept for a game, or None if it cannot be scored."""
    # A Game is slow to compare, so it is known by its id.
    key = game if type(game) is str else id(game)
    cdef Prepared ready = games.get(key)
    if ready is not None:
        return ready
    try:
        scoring = scoring_of(game)
    except FastdeckError:
        return None
    ready = Prepared()
    ready.game = game
    ready.scoring = scoring
    ready.ranking = scoring.rankings[0]
    ready.by_size = {}
    if len(games) >= MOST_GAMES:
        games.clear()
    return games.setdefault(key, ready)


cdef object score_one(cards, game):
    """Return the score of one hand."""
    cdef uint8_t hand[FD_PACK]
    cdef uint16_t score
    cdef Py_ssize_t size = read_plain(cards, hand, FD_PACK)
    if size <= 0:
        return None
    cdef Prepared ready = prepared(game)
    if ready is None:
        return None
    cdef SizedScorer sized = ready.sized(1, size, 0)
    if sized is None or sized.scorer.rules.ranking_count > 1:
        return None
    if portable().score(&sized.scorer.rules, fd_rows(&hand[0], 0, 1), 1, True, &score) != FD_OK:
        return None
    if ready.scores is None:
        ready.scores = list(np.arange(len(hand_classes(ready.ranking)) + 1, dtype=int16))
    return ready.scores[score]


cdef object category_of(score, game):
    """Return the `Category` of one score."""
    if type(score) is not int16 and not (type(score) is int and 0 < score < 1 << 15):
        return None
    cdef Py_ssize_t place = score
    cdef Prepared ready = prepared(game)
    if ready is None:
        return None
    if ready.categories is None:
        kinds = list(Category)
        ready.categories = [kinds[kind] for kind in category_table(ready.ranking).tolist()]
    return ready.categories[place] if 0 < place < len(ready.categories) else None


def score_seat(cards, board, game):
    """Return a seat's score, its game's scoring, its own codes and the board's.

    A game with two rankings gives None.
    """
    cdef uint8_t codes[FD_PACK]
    cdef uint16_t score, outcome
    cdef Py_ssize_t hole = read_plain(cards, codes, FD_PACK)
    if hole <= 0:
        return None
    cdef Py_ssize_t shown = 0 if board is None else read_plain(board, codes + hole, FD_PACK - hole)
    if shown < 0:
        return None
    cdef Prepared ready = prepared(game)
    if ready is None:
        return None
    cdef SizedScorer sized = ready.sized(1, hole, shown)
    if sized is None or sized.scorer.rules.ranking_count > 1:
        return None
    if not sized.scorer.settle_one(codes, 0, &score, &outcome):
        return None
    return score, ready.scoring, codes[:hole], codes[hole:hole + shown]


cdef object score_array(const uint16_t *scores, int seats):
    """Copy the seats' scores into a new array."""
    array = empty(seats, SCORE)
    cdef int16_t *out = <int16_t *>grid_of(array, 2).data
    cdef int seat
    for seat in range(seats):
        out[seat] = scores[seat]
    return array


cdef long folded_seats(folded, int seats) except -2:
    """Return a bit for each seat that has folded, or UNUSUAL."""
    cdef long bits = 0
    cdef int seat
    if folded is None:
        return 0
    if type(folded) is not list or len(folded) != seats:
        return UNUSUAL
    for seat, has_folded in enumerate(folded[:seats]):
        if type(has_folded) is not bool:
            return UNUSUAL
        if has_folded is True:
            bits |= <long>1 << seat
    if bits + 1 == 1 << seats:  # nobody is left
        return UNUSUAL
    return bits


cdef tuple money_of(stakes, pot, int seats):
    """Return the stakes and the pot as a `Showdown` keeps them."""
    cdef list amounts = [*stakes, pot] if type(stakes) is list else [stakes] * seats + [pot]
    if len(amounts) != seats + 1:
        return None
    for amount in amounts:
        if not ((type(amount) is int or type(amount) is float) and 0 <= amount < 1e18):
            return None
    row = np.array([amounts], SHARE)
    return row[:, :seats], row[:, seats:]


def settle_position(hands, board, game, folded, stakes, pot):
    """Return the `Showdown` of one position whose cards are all known."""
    cdef uint8_t codes[FD_PACK]
    cdef uint16_t scores[FD_MOST_RANKINGS * FD_MOST_SEATS]
    cdef uint16_t outcomes[FD_MOST_SEATS]
    cdef Py_ssize_t hole = 0
    cdef Py_ssize_t held = read_plain_rows(hands, codes, FD_PACK, &hole)
    if held <= 0 or hole < 2:  # single cards may have been meant as one hand
        return None
    cdef Py_ssize_t shown = 0 if board is None else read_plain(board, codes + held, FD_PACK - held)
    if shown < 0:
        return None
    cdef Prepared ready = prepared(game)
    if ready is None:
        return None
    cdef int seats = held // hole
    cdef SizedScorer sized = ready.sized(seats, hole, shown)
    if sized is None:
        return None
    cdef long out_of_the_pot = folded_seats(folded, seats)
    if out_of_the_pot == UNUSUAL:
        return None
    if not sized.scorer.settle_one(codes, out_of_the_pot, scores, outcomes):
        return None

    shares = empty(seats, SHARE)
    cdef double *out = <double *>grid_of(shares, 8).data
    cdef int seat
    for seat in range(seats):
        out[seat] = sized.shares[outcomes[seat]]
    result = new(Showdown)
    if not (stakes is None and type(pot) is int and pot == 0):
        result._money = money_of(0 if stakes is None else stakes, pot, seats)
        if result._money is None:
            return None
    result._shape = sized.shape
    result._ranking = ready.ranking
    result.shares = shares
    result.scores = score_array(scores, seats)
    if sized.scorer.rules.ranking_count > 1:
        result._rankings = 2
        result.low_scores = score_array(scores + seats, seats)
    return result
