"""Exact equity for every hand of a range."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, whole_number
from fastdeck._support.progress import Progress, check_progress
from fastdeck._support.results import Convertible, Frame
from fastdeck._support.tasks import check_threads
from fastdeck.cards.arrays import Cards, CardsLike, remove_cards
from fastdeck.cards.composition import STANDARD
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import PACK, UNKNOWN, UNKNOWN_BYTE
from fastdeck.dealing.game import Game, deck_of, game_of
from fastdeck.dealing.known_cards import Known
from fastdeck.dealing.seats import read_known
from fastdeck.errors import FastdeckError, InputError
from fastdeck.export.files import PathLike
from fastdeck.odds.figures import shortened
from fastdeck.odds.hand_pairs import play_pairs
from fastdeck.odds.range_sweep import (
    BOARD,
    FLOP,
    Sweep,
    Weights,
    can_sweep,
    live_weights,
    weights_of,
)
from fastdeck.odds.seating import scorer_of
from fastdeck.ranges.combos import all_combos
from fastdeck.ranges.grid import cell_names, grid_html, grid_picture, grid_text, mean_by_cell
from fastdeck.ranges.range import Range, check_top, hand_size_of
from fastdeck.ranges.seats import read_seat
from fastdeck.scoring.cells import is_nested, one_row
from fastdeck.scoring.scorers import scoring_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BINS = 1000
_LONGEST_NAME = 30  # of a range, in a title
_FACED = 2  # the row of `BoardSums.by_hand`


class RangeEquity(Convertible):
    """The result of `range_equity`. It prints as a grid, and a notebook draws it as one.

    Attributes
    ----------
    combos : ndarray of uint8, shape (k, 2)
        The hands that can be dealt, in their range's order.
    equity : ndarray of shape (k,)
        Each one's exact share of the pot.
    weights : ndarray of shape (k,)
        How often each is really held, given the opponent's range. They sum to 1.
    total : float
        The equity of the whole range, ``equity @ weights``.
    by_card : ndarray of shape (52,), or None
        On a flop or turn, `total` if that card comes next; NaN if it cannot.
    histogram : ndarray of shape (k, bins), or None
        The complete boards, by the hand's equity on them; 1.0 is in the last bin. Each counts by
        the opponent's weight that it leaves, so that a row sums to the number of boards.
    """

    combos: Cards
    equity: NDArray[np.float64]
    weights: NDArray[np.float64]
    total: float
    by_card: NDArray[np.float64] | None
    histogram: NDArray[np.float64] | None
    _title: str

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def grid(self) -> NDArray[np.float64]:
        """Return the equity of each kind of hand, such as AKs.

        Returns
        -------
        ndarray of shape (13, 13)
            Aces first, suited hands above the diagonal, and NaN where the range has none.
        """
        return mean_by_cell(self.combos, self.equity, self.weights)

    def plot(self, path: PathLike | None = None, ax: Axes | None = None) -> Figure:
        """Draw the grid. Needs matplotlib.

        Parameters
        ----------
        path : str or path, optional
            Where to save it, in the format that the suffix names.
        ax : matplotlib Axes, optional
            What to draw on; by default a new figure.

        Returns
        -------
        matplotlib Figure
        """
        figure: Figure = grid_picture(self.grid(), self._heading(), path, ax)
        return figure

    def _hands(self) -> list[str]:
        return [cards_text(combo).replace(" ", "") for combo in self.combos]

    def _fields(self) -> dict[str, object]:
        return {
            "total": self.total,
            "hands": self._hands(),
            "kinds": cell_names(self.combos),
            "equity": self.equity,
            "weights": self.weights,
            "by_card": self.by_card,
            "histogram": self.histogram,
        }

    def _frame(self) -> Frame:
        columns = {"kind": cell_names(self.combos), "equity": self.equity, "weight": self.weights}
        return Frame({"hand": self._hands()}, columns)

    def _heading(self) -> str:
        return f"{self._title}: {self.total:.3%}"

    def __format__(self, spec: str) -> str:
        """Return the grid as text. The spec "colour" adds a terminal's colours."""
        return f"{self._heading()}\n{grid_text(self.grid(), spec == 'colour')}"

    def __repr__(self) -> str:
        return format(self)

    def _repr_html_(self) -> str:
        return grid_html(self.grid(), self._heading())

    def _state(self) -> dict[str, object]:
        return {"fields": vars(self)}

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state["fields"])


class _Side(NamedTuple):
    """One of the two ranges."""

    argument: str  # "hands" or "against"
    weights: Weights
    name: str  # for a title


def _listed_hands(hands: CardsLike, argument: str) -> Range:
    """Read a list of hands as one range, though in `equity` it would be a seat for each."""
    is_codes = isinstance(hands, np.ndarray) and hands.dtype.kind in "iu"  # as `combos` gives them
    may_be_seats = is_nested(hands) and len(hands) > 1 and not is_codes
    advice = 'write it as one text, like "AhQh,9s9d", or for several opponents, use equity'
    try:
        listed = Range.from_combos(hands)
    except FastdeckError as error:
        if may_be_seats:
            raise type(error)(f"{error}; {argument} is one range: {advice}") from None
        raise error from None
    if may_be_seats and argument == "against" and len(listed) > 1:
        share_no_card = len(set(listed.combos.flat)) == 2 * len(listed)
        if share_no_card:
            raise InputError(
                f"against={brief(hands)} could be one range or several seats: {advice}"
            )
    return listed


def _read_side(hands: Range | CardsLike, argument: str) -> _Side:
    """Read `hands` or `against`, as `argument` says."""
    given = hands if isinstance(hands, str | Range) else _listed_hands(hands, argument)
    if isinstance(given, Range) and hand_size_of(given) != 2:
        raise InputError(f"{argument} must be a range of two-card hands")
    seat = given if isinstance(given, Range) else read_seat(given, 2)
    text = str(given)
    if isinstance(seat, bytes):
        remove_cards(STANDARD.cards, seat.replace(UNKNOWN_BYTE, b""))  # refuses a repeated card
        if len(seat) > 2 or not text.strip():
            raise InputError(f"{argument} must be a range of two-card hands, not {brief(text)}")
    return _Side(argument, weights_of(seat), shortened(text, _LONGEST_NAME))


def _read_board(game: Game, board: CardsLike | None, dead: CardsLike | None) -> Known:
    """Read the board and the dead cards, of a game that can be swept."""
    if not can_sweep(game):
        raise InputError(f"range_equity is for hold'em and short deck, not {game.name}")
    scorer_of(game, 2)  # refuses a deck that cannot be scored
    dead_cards = [card for card in one_row(dead, "dead") if card != UNKNOWN]
    return read_known(game, 2, [None, None], one_row(board, "board"), dead_cards)


def _check_live(ours: _Side, theirs: _Side, unseen: bytes) -> None:
    """Refuse a range that has no hand among the unseen cards."""
    for side in (ours, theirs):
        if not live_weights(side.weights, unseen).any():
            raise InputError(f"{side.argument} has no hand left in its range, {side.name!r}")


def _equity_by_card(sums: NDArray[np.float64], unseen: bytes) -> NDArray[np.float64]:
    """Return the whole range's equity if each card comes next, from `BoardSums.by_card`."""
    twice_won, faced = sums
    by_card: NDArray[np.float64] = twice_won / np.where(faced > 0, 2 * faced, math.nan)
    by_card[list(set(range(PACK)).difference(unseen))] = math.nan
    return by_card


def _title_of(ours: _Side, theirs: _Side, board: bytes, dead: bytes) -> str:
    title = f"{ours.name} against {theirs.name}"
    if board:
        title += f" on {cards_text(board)}"
    if dead:
        title += f", dead {cards_text(dead)}"
    return title


def range_equity(
    hands: Range | CardsLike,
    against: Range | CardsLike = "random",
    board: CardsLike | None = None,
    game: str | Game = "holdem",
    *,
    dead: CardsLike | None = None,
    bins: SupportsIndex | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> RangeEquity:
    """Work out the exact equity of every hand of a range against another range.

    Parameters
    ----------
    hands, against : Range, its text, or cards of shape (k, 2)
        Your hands, and the opponent's.
    board : cards, optional
        The board so far, from no cards to five.
    game : str or Game
        Hold'em or short deck.
    dead : cards, optional
        Cards that are out of the deck.
    bins : int, optional
        Also make each hand's `histogram`, with so many equal bins from 0 to 1; at most 1,000.
    threads : int, optional
        By default, as many as the job gains from.
    progress : bool, function or None
        True shows a bar, and None shows one on a terminal. A function is called with each amount
        of work done.

    Returns
    -------
    RangeEquity

    Examples
    --------
    >>> found = range_equity("AhQh,9s9d,7c6c", "QQ+,AK,JTs", "Ks9h4h")
    >>> found.equity.round(4), round(found.total, 4)
    (array([0.0769, 0.8144, 0.4335]), 0.4425)
    """
    played = game_of(game)
    threads = check_threads(threads)
    bin_count = 0 if bins is None else whole_number(bins, "bins", 1, MOST_BINS)
    check_progress(progress)
    known = _read_board(played, board, dead)
    shown = known.row.replace(UNKNOWN_BYTE, b"")
    unseen = known.unseen()
    ours = _read_side(hands, "hands")
    theirs = _read_side(against, "against")
    for given in (hands, against):
        check_top(given, len(deck_of(played).cards))
    if len(unseen) + len(shown) < BOARD + 4:
        raise InputError(f"too many cards: the deck has only {len(unseen)} left to deal")
    is_preflop = len(shown) < FLOP
    if is_preflop:  # so that a hopeless call fails at once
        _check_live(ours, theirs, unseen)

    sweep = Sweep(scoring_of(played), ours.weights, theirs.weights, shown, unseen)
    by_hand = None
    if is_preflop and not bin_count:  # neither `by_card` nor `histogram` is wanted
        by_hand = play_pairs(
            known, ours.weights, theirs.weights, sweep.nanoseconds, threads, progress
        )
    if by_hand is None:
        sums = sweep.run(bin_count, threads, progress)
        by_hand = sums.by_hand

    (dealt,) = (by_hand[_FACED] > 0).nonzero()
    if not len(dealt):
        _check_live(ours, theirs, unseen)
        raise InputError("no such deal exists: these ranges cannot both be dealt at once")
    beaten, tied, faced = by_hand.view(np.int64).take(dealt, axis=1).astype(np.float64)
    equity = (beaten + tied / 2) / faced
    weights = ours.weights.take(dealt) * faced
    weights /= weights.sum()

    by_card = None
    if FLOP <= len(shown) < BOARD:
        by_card = _equity_by_card(sums.by_card, unseen)
    histogram = None
    if bin_count:
        boards = math.comb(len(unseen) - 2, BOARD - len(shown))
        histogram = sums.histogram[dealt] / (faced / boards)[:, None]
    return RangeEquity(
        combos=all_combos(2).cards.take(dealt, axis=0),
        equity=equity,
        weights=weights,
        total=float((equity * weights).sum()),
        by_card=by_card,
        histogram=histogram,
        _title=_title_of(ours, theirs, shown, known.dead),
    )
