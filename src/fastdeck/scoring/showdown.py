"""Who wins."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.scorer import GROUP, Scorer
from fastdeck._support.machine import allocate
from fastdeck._support.results import with_labels
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike, check_rows, in_row
from fastdeck.cards.names import JOKERS, PACK, UNKNOWN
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


class _UnevenError(Exception):
    """Some rows are shorter than the arrays that hold them."""


def _score_even(scoring: Scoring, given: Positions, threads: int | None) -> Showdown:
    (rows, seats, hole), folded = given.hands.shape, given.folded
    scorer = hand_scorer(scoring, seats, hole, given.board.shape[-1])
    group_shape = scorer.values_shape if isinstance(scorer, Scorer) else (1, seats, GROUP)
    values = allocate((-(-rows // GROUP), *group_shape), np.uint16, rows)

    def fill(first: int, stop: int) -> None:
        held = given.hands[first:stop].reshape(stop - first, seats * hole)
        parts = held, given.board[first:stop]
        if folded is not None:
            cards, out = np.ascontiguousarray(np.hstack(parts)), folded[first:stop].view(np.uint8)
            fill_folded(cards, out, hole, scoring.deck.cards[0])
            parts = cards[:, : seats * hole], cards[:, seats * hole :]
        if not scorer.value(*parts, values[groups_of(first, stop)]):
            if (np.hstack(parts) == UNKNOWN).any():
                raise _UnevenError
            check_rows(np.hstack(parts), scoring.deck.cards, None, first, given.shape)
        if folded is not None:
            fold(values[groups_of(first, stop)], out)

    run_rows(fill, rows, row_ns(scoring, seats, hole) * (1 if folded is None else 4), threads)
    return showdown_of_values(given, values, scorer, scoring.rankings[0])


def _lengths(given: Positions, first: int, stop: int, deck: bytes) -> tuple[Any, Any]:
    """For each row, the cards of a live hand and of the board; and which seats are live."""
    hands, board = given.hands[first:stop], given.board[first:stop]
    live = np.ones(hands.shape[:2], bool) if given.folded is None else ~given.folded[first:stop]
    cards, bits = np.hstack([hands.reshape(len(hands), -1), board]), np.empty((len(hands), 1), "u8")
    jokers = [card for card in JOKERS if card in deck]  # which may repeat
    counted = np.where(np.isin(cards, jokers), np.uint8(UNKNOWN), cards) if jokers else cards
    if not set_bits(counted[:, None], bits) or (bits & ~as_set(deck)).any():
        check_rows(cards, deck + bytes([UNKNOWN]) * cards.shape[1], None, first, given.shape)
    hole = ((hands != UNKNOWN).sum(axis=2) * live).max(axis=1, initial=1)
    shown = (board != UNKNOWN).sum(axis=1)
    padded = np.pad(hands, [(0, 0), (0, 0), (0, 1)], constant_values=UNKNOWN)
    short = live & ((padded == UNKNOWN).argmax(axis=2) < hole[:, None])
    gaps = ((board == UNKNOWN) & (np.arange(board.shape[1]) < shown[:, None])).any(axis=1)
    if (wrong := short.any(axis=1) | gaps).any():
        row = wrong.argmax()
        whose = "the board" if gaps[row] else f"seat {short[row].argmax()}"
        raise InputError(
            f"{whose} has a range, too few cards or a ??{in_row(first + row, given.shape)}. Only a "
            "folded seat may in a showdown; equities takes deals that are not finished"
        )
    return np.stack([hole, shown], axis=1), live


def _score_uneven(
    game: str | ScoredGame, scoring: Scoring, given: Positions, threads: int | None
) -> Showdown:
    """Each live seat by itself, with those that have as many cards."""
    rows, seats, _ = given.hands.shape
    if not 0 < seats <= MOST_SEATS:
        raise InputError(f"a showdown has 1 to {MOST_SEATS} seats, not {seats}")
    scores = allocate((len(scoring.rankings), rows, seats), np.uint16, rows, given.order())

    def fill(first: int, stop: int) -> None:
        lengths, live = _lengths(given, first, stop, scoring.deck.cards)
        hands, board, out = given.hands[first:stop], given.board[first:stop], scores[:, first:stop]
        kinds = lengths[:, 0] * (board.shape[1] + 1) + lengths[:, 1]
        out.fill(0)
        for example in np.sort(np.unique(kinds, return_index=True)[1]):
            hole, shown = lengths[example].tolist()
            row, seat = np.nonzero(live & (kinds == kinds[example])[:, None])
            try:
                check_sizes(game, hole, shown)
                found = score_hands(scoring, hands[row, seat, :hole], board[row, :shown])
            except InputError as error:
                raise InputError(f"{error}{in_row(first + example, given.shape)}") from None
            out[:, row, seat] = found

    run_rows(fill, rows, _UNEVEN_SEAT_NS * seats, threads)
    return showdown_of_scores(given, scores, scoring.rankings[0])


def score_hands(scoring: Scoring, hands: Cards, board: Cards) -> list[NDArray[np.int16]]:
    """By each ranking, for rows that are each one seat and its board."""
    found = _score_even(scoring, Positions((len(hands),), hands[:, None], board), 1)
    return [found.scores[:, 0], found.low_scores[:, 0]][: len(scoring.rankings)]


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
    (rows, seats, hole), shown = given.hands.shape, given.board.shape[1]
    fits = given.folded is None or seats * hole + shown <= min(len(scoring.deck.cards), PACK)
    if hole and fits and (rows or shown):
        check_sizes(game, hole, shown)
        with contextlib.suppress(_UnevenError):
            return with_labels(_score_even(scoring, given, threads), given.labels)
    return with_labels(_score_uneven(game, scoring, given, threads), given.labels)
