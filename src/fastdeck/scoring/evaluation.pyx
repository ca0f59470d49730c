"""The functions `evaluate` and `category`.

They are compiled because a Python call would take as long as scoring a hand.
"""

cimport cython

from fastdeck._support.tasks import check_threads
from fastdeck.scoring.scores import categories_of_scores, evaluate_rows

from fastdeck.scoring.one_position cimport category_of, score_one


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
    if wild is None:
        score = score_one(cards, game)
        if score is not None:
            return score
    return evaluate_rows(cards, game, threads, wild)


@cython.binding(True)
def category(scores, game="holdem"):
    """Return the kind of hand that each score stands for.

    Parameters
    ----------
    scores : int or array of ints
        As `evaluate` gives them.
    game : str or Game
        The game that they were scored for.

    Returns
    -------
    Category, or an array of their numbers as int16

    Examples
    --------
    >>> from fastdeck import evaluate
    >>> category(evaluate("2d 6s 6c 3d 10c")).name
    'PAIR'
    """
    kind = category_of(scores, game)
    return categories_of_scores(scores, game) if kind is None else kind
