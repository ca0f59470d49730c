"""Exact equity for every hand of a range."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief, whole_number
from fastdeck._support.progress import Progress, check_progress
from fastdeck._support.results import Convertible, Frame
from fastdeck._support.tasks import check_threads
from fastdeck.cards.arrays import Cards, CardsLike, remove_cards
from fastdeck.cards.composition import STANDARD
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.dealing.game import Game, deck_of, game_of
from fastdeck.dealing.seats import read_known
from fastdeck.errors import FastdeckError, InputError
from fastdeck.export.files import PathLike
from fastdeck.odds.hand_pairs import play_pairs
from fastdeck.odds.range_sweep import Sweep, Weights, can_sweep, live_weights, weights_of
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


class RangeEquity(Convertible):
    """What `range_equity` found. It prints as a grid, and a notebook draws it as one.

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

    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)

    def grid(self) -> NDArray[np.float64]:
        """The equity of each kind of hand, such as AKs.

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

    def _fields(self) -> dict[str, Any]:
        names = {"total": self.total, "hands": self._hands(), "kinds": cell_names(self.combos)}
        return names | {k: getattr(self, k) for k in ("equity", "weights", "by_card", "histogram")}

    def _frame(self) -> Frame:
        columns = {"kind": cell_names(self.combos), "equity": self.equity, "weight": self.weights}
        return Frame({"hand": self._hands()}, columns)

    def _heading(self) -> str:
        return f"{self._title}: {self.total:.3%}"

    def __format__(self, spec: str) -> str:
        """The spec "colour" adds a terminal's colours."""
        return f"{self._heading()}\n{grid_text(self.grid(), spec == 'colour')}"

    def __repr__(self) -> str:
        return format(self)

    def _repr_html_(self) -> str:
        return grid_html(self.grid(), self._heading())

    def _state(self) -> dict[str, Any]:
        return {"fields": vars(self)}

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state["fields"])


def _listed_hands(hands: Any, name: str) -> Range:
    """A list of hands is one range, though in `equity` it would be a seat for each."""
    is_codes = isinstance(hands, np.ndarray) and hands.dtype.kind in "iu"  # as `combos` gives them
    is_seats = is_nested(hands) and len(hands) > 1 and not is_codes
    advice = 'write it as one text, like "AhQh,9s9d", or for several opponents, use equity'
    try:
        listed = Range.from_combos(hands)
    except FastdeckError as error:
        raise (
            type(error)(f"{error}; {name} is one range: {advice}") if is_seats else error
        ) from None
    if is_seats and name == "against" and len(set(listed.combos.flat)) == 2 * len(listed) > 2:
        raise InputError(f"against={brief(hands)} could be one range or several seats: {advice}")
    return listed


def _read(hands: Range | CardsLike, name: str) -> tuple[Weights, str]:
    """With their name for a title."""
    given = hands if isinstance(hands, str | Range) else _listed_hands(hands, name)
    if isinstance(given, Range) and hand_size_of(given) != 2:
        raise InputError(f"{name} must be a range of two-card hands")
    seat, text = given if isinstance(given, Range) else read_seat(given, 2), str(given)
    if isinstance(seat, bytes):
        remove_cards(STANDARD.cards, seat.replace(bytes([UNKNOWN]), b""))
        if len(seat) > 2 or not text.strip():
            raise InputError(f"{name} must be a range of two-card hands, not {brief(text)}")
    return weights_of(seat), text if len(text) <= 30 else text[:27] + "..."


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
    """The exact equity of every hand of a range against another range.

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
    played, threads = game_of(game), check_threads(threads)
    count = 0 if bins is None else whole_number(bins, "bins", 1, MOST_BINS)
    check_progress(progress)
    if not can_sweep(played):
        raise InputError(f"range_equity is for hold'em and short deck, not {played.name}")
    scorer_of(played, 2)  # refuses a deck that cannot be scored
    gone = [card for card in one_row(dead, "dead") if card != UNKNOWN]
    known = read_known(played, 2, [None, None], one_row(board, "board"), gone)
    shown, unseen = known.row.replace(bytes([UNKNOWN]), b""), known.unseen()
    (ours, title), (theirs, opponent) = _read(hands, "hands"), _read(against, "against")
    for given in (hands, against):
        check_top(given, len(deck_of(played).cards))
    if len(unseen) + len(shown) < 9:
        raise InputError(f"too many cards: the deck has only {len(unseen)} left to deal")

    def check_live() -> None:
        for name, given, text in (("hands", ours, title), ("against", theirs, opponent)):
            if not live_weights(given, unseen).any():
                raise InputError(f"{name} has no hand left in its range, {text!r}")

    if len(shown) < 3:  # so that a hopeless call fails at once
        check_live()
    sweep, by_hand = Sweep(scoring_of(played), ours, theirs, shown, unseen), None
    if len(shown) < 3 and not count:  # neither `by_card` nor `histogram` is wanted
        by_hand = play_pairs(known, ours, theirs, sweep.nanoseconds, threads, progress)
    if by_hand is None:
        sums = sweep.run(count, threads, progress)
        by_hand = sums.by_hand

    (dealt,) = (by_hand[2] > 0).nonzero()
    if not len(dealt):
        check_live()
        raise InputError("no such deal exists: these ranges cannot both be dealt at once")
    beaten, tied, faced = by_hand.view(np.int64).take(dealt, 1).astype(np.float64)
    equity, weights = (beaten + tied / 2) / faced, ours.take(dealt) * faced
    weights /= weights.sum()
    by_card = None
    if len(shown) in (3, 4):
        won, met = sums.by_card
        by_card = won / np.where(met > 0, 2 * met, math.nan)
        by_card[list(set(range(PACK)).difference(unseen))] = math.nan
    histogram = None
    if count:
        boards = math.comb(len(unseen) - 2, 5 - len(shown))
        histogram = sums.histogram[dealt] / (faced / boards)[:, None]
    title += f" against {opponent} on {cards_text(shown)}" if shown else f" against {opponent}"
    return RangeEquity(
        combos=all_combos(2).cards.take(dealt, 0),
        equity=equity,
        weights=weights,
        total=float((equity * weights).sum()),
        by_card=by_card,
        histogram=histogram,
        _title=f"{title}, dead {cards_text(known.dead)}" if known.dead else title,
    )
