"""`evaluate`. It is compiled because a Python call would take as long as scoring a hand."""

import numpy as np

cimport cython
from libc.stdint cimport uint8_t, uint16_t

from fastdeck._support.tasks import check_threads
from fastdeck.errors import InputError
from fastdeck.rules import RULES
from fastdeck.scoring.scores import evaluate_rows
from fastdeck.scoring.rankings import hand_classes
from fastdeck.scoring.scorers import scorer_for

from fastdeck._core.kernels cimport portable
from fastdeck._core.scorer cimport Scorer
from fastdeck._core.simd cimport FD_OK, fd_rows
from fastdeck.cards.plain cimport read_plain


cdef enum:
    MOST = 7

cdef dict prepared = {}  # by built-in game: a scorer for each number of cards, and each score


cdef tuple prepare(scoring):
    scorers = [None] * (MOST + 1)
    if scoring is None or len(scoring.rankings) > 1:
        return scorers, None
    for size in range(MOST + 1):
        try:
            scorers[size] = scorer_for(scoring, 1, size, 0)
        except InputError:
            pass
    return scorers, list(np.arange(len(hand_classes(scoring.rankings[0])) + 1, dtype=np.int16))


cdef object score_one(cards, game):
    """The score, or None if the call is unusual or wrong in any way."""
    cdef uint8_t hand[MOST]
    cdef uint16_t score
    cdef Py_ssize_t size = read_plain(cards, hand, MOST)
    cdef list scorers, scores
    if size < 0 or type(game) is not str:
        return None
    ready = prepared.get(game)
    if ready is None:
        if game not in RULES:
            return None
        ready = prepared.setdefault(game, prepare(RULES[game].scoring))
    scorers, scores = <tuple>ready
    cdef Scorer scorer = scorers[size]
    cdef fd_rows rows = fd_rows(&hand[0], 0, 1)
    if scorer is None or portable().score(&scorer.rules, rows, 1, True, &score) != FD_OK:
        return None
    return scores[score]


@cython.binding(True)
def evaluate(cards, game="holdem", *, wild=None, threads=None):
    """Score the best five of each hand's cards.

    Parameters
    ----------
    cards : cards of shape (..., 5 to 7)
        One hand, or a hand in each row, with hole cards and board together. Deuce-to-seven
        takes five cards, and badugi four.
    game : str or Game
        Whose ranking applies. Omaha and hi-lo need `showdown`.
    wild : set of cards, optional
        These stand for whichever card is best, as in ``wild="2"``. For "high" scoring only.
    threads : int, optional
        By default, as many as the job gains from.

    Returns
    -------
    int16, or an array of them of shape (...)
        Higher wins. That is so in lowball too. They run from 1 to 7462 in hold'em. Five of a
        kind, which needs a wild card, scores 7463 to 7475.

    Examples
    --------
    >>> int(evaluate("As Ks Qs Js Ts 2c 2d"))
    7462
    """
    if threads is not None:
        check_threads(threads)
    score = score_one(cards, game) if wild is None else None
    return evaluate_rows(cards, game, threads, wild) if score is None else score
