"""The showdown, which scores each seat of each position to find who wins."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.scorer import GROUP, Scorer
from fastdeck._support.machine import allocate
from fastdeck._support.results import with_labels
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike, check_rows, in_row
from fastdeck.cards.names import JOKERS, PACK, UNKNOWN, UNKNOWN_BYTE
from fastdeck.cards.sums import set_bits
from fastdeck.errors import InputError
from fastdeck.ranges.combos import as_set
from fastdeck.rules import RULES, Scoring, game_name
from fastdeck.scoring.cells import SeatSizes
from fastdeck.scoring.one_position import settle_position
from fastdeck.scoring.positions import Positions, read_positions
from fastdeck.scoring.scorers import (
    MOST_SEATS,
    ScoredGame,
    check_sizes,
    hand_scorer,
    row_ns,
    scoring_of,
)
from fastdeck.scoring.settling import fill_folded, fold
from fastdeck.scoring.showdown_result import (
    Showdown,
    groups_of,
    showdown_of_scores,
    showdown_of_values,
)

_UNEVEN_SEAT_NS = 150
_FOLDING_SLOWDOWN = 4  # how many times as long a row takes if seats may have folded


class _UnevenError(Exception):
    """Some rows are shorter than the arrays that hold them."""


class _RowSizes(NamedTuple):
    """How many cards each row really has, and who is still in it."""

    hole: NDArray[np.int_]  # the cards of a live hand
    shown: NDArray[np.int_]  # the cards of the board
    live: NDArray[np.bool_]  # (rows, seats)


def _score_even(scoring: Scoring, given: Positions, threads: int | None) -> Showdown:
    """Score rows whose live hands and boards all fill their arrays, or raise `_UnevenError`."""
    rows, seats, hole = given.hands.shape
    hand_columns = seats * hole
    folded = given.folded
    scorer = hand_scorer(scoring, seats, hole, given.board.shape[-1])
    group_shape = scorer.values_shape if isinstance(scorer, Scorer) else (1, seats, GROUP)
    groups = (rows + GROUP - 1) // GROUP
    values = allocate((groups, *group_shape), np.uint16, rows)

    def fill(first: int, stop: int) -> None:
        held = given.hands[first:stop].reshape(stop - first, hand_columns)
        board = given.board[first:stop]
        own_values = values[groups_of(first, stop)]
        if folded is not None:
            has_folded = folded[first:stop].view(np.uint8)
            cards = np.ascontiguousarray(np.hstack([held, board]))
            fill_folded(cards, has_folded, hole, scoring.deck.cards[0])
            held = cards[:, :hand_columns]
            board = cards[:, hand_columns:]
        if not scorer.value(held, board, own_values):
            cards = np.hstack([held, board])
            if (cards == UNKNOWN).any():
                raise _UnevenError
            check_rows(cards, scoring.deck.cards, None, first, given.shape)
        if folded is not None:
            fold(own_values, has_folded)

    cost_ns = row_ns(scoring, seats, hole)
    if folded is not None:
        cost_ns *= _FOLDING_SLOWDOWN
    run_rows(fill, rows, cost_ns, threads)
    return showdown_of_values(given, values, scorer, scoring.rankings[0])


def _check_known_cards(
    hands: Cards, board: Cards, deck: bytes, first: int, shape: tuple[int, ...]
) -> None:
    """Refuse a row whose known cards repeat or are not in the deck. Rows count from `first`."""
    cards = np.hstack([hands.reshape(len(hands), -1), board])
    jokers = [card for card in JOKERS if card in deck]  # which may repeat
    counted = np.where(np.isin(cards, jokers), np.uint8(UNKNOWN), cards) if jokers else cards
    card_sets = np.empty((len(hands), 1), np.uint64)
    are_distinct = set_bits(counted[:, None], card_sets)
    if not are_distinct or (card_sets & ~as_set(deck)).any():
        check_rows(cards, deck + UNKNOWN_BYTE * cards.shape[1], None, first, shape)


def _row_sizes(given: Positions, hands: Cards, board: Cards, first: int) -> _RowSizes:
    """Count the cards in the rows of `given` from `first` on, which are `hands` and `board`.

    Refuse a row in which a live hand is short or the board has a gap.
    """
    if given.folded is None:
        live = np.ones(hands.shape[:2], bool)
    else:
        live = ~given.folded[first : first + len(hands)]
    hole = np.where(live, (hands != UNKNOWN).sum(axis=2), 0).max(axis=1, initial=1)
    shown = (board != UNKNOWN).sum(axis=1)

    padded = np.pad(hands, [(0, 0), (0, 0), (0, 1)], constant_values=UNKNOWN)
    first_unknown = (padded == UNKNOWN).argmax(axis=2)
    is_short = live & (first_unknown < hole[:, None])
    has_gap = ((board == UNKNOWN) & (np.arange(board.shape[1]) < shown[:, None])).any(axis=1)
    wrong = is_short.any(axis=1) | has_gap
    if wrong.any():
        row = wrong.argmax()
        whose = "the board" if has_gap[row] else f"seat {is_short[row].argmax()}"
        raise InputError(
            f"{whose} has a range, too few cards or a ??{in_row(first + row, given.shape)}. In a "
            "showdown only a folded seat may have unknown cards; equities takes unfinished deals"
        )
    return _RowSizes(hole, shown, live)


def _score_uneven(
    game: str | ScoredGame, scoring: Scoring, given: Positions, threads: int | None
) -> Showdown:
    """Score rows of differing sizes: each live seat by itself, in batches with as many cards."""
    rows, seats, _ = given.hands.shape
    if not 0 < seats <= MOST_SEATS:
        raise InputError(f"a showdown has 1 to {MOST_SEATS} seats, not {seats}")
    scores = allocate((len(scoring.rankings), rows, seats), np.uint16, rows, given.order())

    def fill(first: int, stop: int) -> None:
        hands = given.hands[first:stop]
        board = given.board[first:stop]
        _check_known_cards(hands, board, scoring.deck.cards, first, given.shape)
        sizes = _row_sizes(given, hands, board, first)
        kinds = sizes.hole * (board.shape[1] + 1) + sizes.shown  # a number for each pair of sizes
        _, first_of_each_kind = np.unique(kinds, return_index=True)
        out = scores[:, first:stop]
        out.fill(0)
        for example in np.sort(first_of_each_kind):
            hole = int(sizes.hole[example])
            shown = int(sizes.shown[example])
            row, seat = np.nonzero(sizes.live & (kinds == kinds[example])[:, None])
            try:
                check_sizes(game, hole, shown)
                by_ranking = score_hands(scoring, hands[row, seat, :hole], board[row, :shown])
            except InputError as error:
                raise InputError(f"{error}{in_row(first + example, given.shape)}") from None
            out[:, row, seat] = by_ranking

    run_rows(fill, rows, _UNEVEN_SEAT_NS * seats, threads)
    return showdown_of_scores(given, scores, scoring.rankings[0])


def score_hands(scoring: Scoring, hands: Cards, board: Cards) -> list[NDArray[np.int16]]:
    """Return the scores by each ranking, for rows that are each one seat and its board."""
    positions = Positions((len(hands),), hands[:, None], board)
    result = _score_even(scoring, positions, threads=1)
    if len(scoring.rankings) == 1:
        return [result.scores[:, 0]]
    return [result.scores[:, 0], result.low_scores[:, 0]]


def _sizes_of(game: str | ScoredGame) -> SeatSizes:
    if isinstance(game, str):
        return SeatSizes(game, RULES[game_name(game)].hand_size)
    return SeatSizes(game.name, getattr(game, "hand_size", 0))


def showdown(
    hands: CardsLike,
    board: CardsLike | None = None,
    game: str | ScoredGame = "holdem",
    folded: ArrayLike | None = None,
    stakes: ArrayLike | None = None,
    pot: ArrayLike = 0,
    *,
    wild: CardsLike | None = None,
    threads: int | None = None,
) -> Showdown:
    """Score finished hands, and share out each pot.

    Parameters
    ----------
    hands : cards of shape (..., players, cards)
        Each seat's own cards. A frame has a row for each position and a column for each seat, and
        an empty cell, or the end of a short list, is a seat that nobody sits in.
    board : cards of shape (..., cards), optional
        The shared cards; a flop or a turn will do, and rows may differ in length. Leading axes
        broadcast with those of `hands`.
    game : str or Game
        Whose rules apply. Hands of a size that it does not deal are refused.
    folded : array of bool, shape (..., players), optional
        A folded seat wins nothing, and its cards may be unknown.
    stakes : array of shape (..., players), optional
        What each seat put in, which makes the main pot and any side pots. One number, or a frame's
        column of numbers, is for every seat.
    pot : number or array of shape (...)
        Money that belongs to no seat, such as antes or earlier streets. It joins the main pot.
    wild : set of cards, optional
        These stand for whichever card is best, as in ``wild="2"``. For "high" scoring only.
    threads : int, optional
        By default, as many as the job gains from.

    Returns
    -------
    Showdown
        With `scores`, `categories`, `winners`, `shares` and, given stakes or a pot, `winnings`.

    Examples
    --------
    >>> showdown(["Ah8h", "AsQc"], "Jd 7h Jc Kh Ks").shares
    array([0.5, 0.5])
    """
    if wild is None and threads is None:
        settled = settle_position(hands, board, game, folded, stakes, pot)
        if settled is not None:
            return settled
    scoring = scoring_of(game, wild)
    threads = check_threads(threads)
    given = read_positions(_sizes_of(game), hands, board, None, folded, stakes, pot)
    rows, seats, hole = given.hands.shape
    shown = given.board.shape[1]
    # Scoring evenly deals spare cards to the folded seats, so the deck must have enough.
    fits = given.folded is None or seats * hole + shown <= min(len(scoring.deck.cards), PACK)
    if hole and fits and (rows or shown):
        check_sizes(game, hole, shown)
        with contextlib.suppress(_UnevenError):
            return with_labels(_score_even(scoring, given, threads), given.labels)
    return with_labels(_score_uneven(game, scoring, given, threads), given.labels)
