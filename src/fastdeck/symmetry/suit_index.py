"""A number for each deal, up to the names of its suits."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._support.broadcasting import flat_rows
from fastdeck._support.checks import brief, is_list, plain_array, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.pickling import Pickled
from fastdeck._support.tasks import check_threads, run_rows
from fastdeck.cards.arrays import Cards, CardsLike, in_row
from fastdeck.cards.labels import standard_cards
from fastdeck.cards.names import PACK
from fastdeck.cards.rows import for_each_row
from fastdeck.dealing.game import Game, deck_of, game_of
from fastdeck.errors import InputError, InputTypeError
from fastdeck.symmetry.numbering import Numbering
from fastdeck.symmetry.patterns import splits_of

_ROUND_NS = 15

_Answer = TypeVar("_Answer", np.uint8, np.int64)


@functools.lru_cache(maxsize=16)
def _numbering(rounds: tuple[int, ...], ranks: tuple[int, ...]) -> tuple[Numbering, int]:
    """Return the compiled numbering of these rounds, and how many classes it has."""
    splits = splits_of(rounds, len(ranks))
    return Numbering(rounds, ranks, splits), splits.size


def _pack_of(ranks: tuple[int, ...]) -> bytes:
    """Return the codes of these ranks in every suit."""
    return bytes(4 * rank + suit for rank in ranks for suit in range(4))


class SuitIndex(Pickled):
    """A numbering of the classes of deals that differ only in the names of their suits.

    Two deals share a number exactly if renaming suits, and reordering the cards within each round,
    turns one into the other. The numbers run from 0 with no gaps, and never change.

    Parameters
    ----------
    *rounds : int
        The cards in each round, such as 2, 3 for a hand and a flop.
    game : str or Game
        Whose deck is dealt: one pack, or the same ranks of each suit.

    Attributes
    ----------
    rounds : tuple of int
        As given.
    size : int
        How many classes there are. ``len(index)`` is the same, up to 2**63 - 1.

    Examples
    --------
    >>> index = SuitIndex(2, 3)
    >>> len(index), bool(index.number("Ah Kh 2h 7c 9d") == index.number("Ks As 9c 7h 2s"))
    (1286792, True)
    """

    rounds: tuple[int, ...]
    size: int

    def __init__(self, *rounds: SupportsIndex, game: str | Game = "holdem") -> None:
        played = game_of(game)
        deck = deck_of(played)
        ranks = tuple(sorted({card // 4 for card in deck.cards if card < PACK}))
        if deck.labels is not None or bytes(sorted(deck.cards)) != _pack_of(ranks):
            raise InputError(
                f"SuitIndex needs one card of each rank in each suit, unlike {played.name}'s deck"
            )
        if not rounds or is_list(rounds[0]):
            raise InputTypeError("give the cards in each round, as in SuitIndex(2, 3)")
        sizes = tuple(whole_number(size, "a round", 1, PACK) for size in rounds)
        if sum(sizes) > len(deck.cards):
            raise InputError(f"too many cards: {sum(sizes):,}, of a deck of {len(deck.cards)}")
        self._restore({"rounds": sizes, "ranks": ranks})

    def number(self, cards: CardsLike, *, threads: int | None = None) -> NDArray[np.uint64]:
        """Return the number of each deal's class. Numba can call it on one deal.

        Parameters
        ----------
        cards : cards of shape (..., sum(rounds))
            Each round's cards in turn.
        threads : int, optional
            By default, as many as the job gains from.

        Returns
        -------
        ndarray of uint64, shape (...)
        """
        threads = check_threads(threads)
        deals = standard_cards(cards)
        width = deals.shape[-1]
        if width != sum(self.rounds):
            raise InputError(f"a deal of {self!r} has {sum(self.rounds)} cards, not {width}")
        row_ns = _ROUND_NS * len(self.rounds)
        number = self._numbering.number
        return for_each_row(deals, np.uint64, number, self._pack, row_ns, threads)[()]

    def _by_number(
        self,
        numbers: ArrayLike,
        write: Callable[[NDArray[np.uint64], NDArray[_Answer]], None],
        row: NDArray[_Answer],
        threads: int | None,
    ) -> NDArray[_Answer]:
        """Check the numbers, and have `write` answer for each. `row` is room for one answer."""
        threads = check_threads(threads)
        if type(numbers) in (int, np.uint64):
            single = cast(int, numbers)
            if 0 <= single < self.size:
                write(np.array([single], np.uint64), row[None])
                return row[()]

        given = plain_array(numbers, "numbers")
        if given.dtype.kind in "fO" and not isinstance(numbers, np.ndarray):
            # NumPy makes floats of a list with both small and huge numbers.
            given = np.array(numbers, object)
        elif given.size and given.dtype.kind not in "iu":
            raise InputTypeError(f"numbers must be integers, not {given.dtype}")
        out = allocate((given.size, *row.shape), row.dtype)
        rows = flat_rows(given[..., None], given.shape)

        def fill(first: int, stop: int) -> None:
            part = rows[first:stop][:, 0].copy()  # so that what is checked is what is used
            if part.dtype == object or part.min() < 0 or int(part.max()) >= self.size:
                for place, number in enumerate(part.tolist(), first):
                    if type(number) is not int or not 0 <= number < self.size:
                        where = in_row(place, given.shape)
                        whole_number(number, f"the number{where}", 0, self.size - 1)
            write(part.astype(np.uint64, copy=False), out[first:stop])

        run_rows(fill, len(out), 2 * _ROUND_NS * len(self.rounds), threads)
        return out.reshape(given.shape + row.shape)[()]

    def cards(self, numbers: ArrayLike, *, threads: int | None = None) -> Cards:
        """Return one deal of each class.

        Parameters
        ----------
        numbers : int or array of shape (...)
            From 0 to ``size - 1``.
        threads : int, optional
            By default, as many as the job gains from.

        Returns
        -------
        ndarray of uint8, shape (..., sum(rounds))
            Each round's cards in turn, rising.
        """
        row = np.empty(sum(self.rounds), np.uint8)
        return self._by_number(numbers, self._numbering.cards, row, threads)

    def ways(self, numbers: ArrayLike, *, threads: int | None = None) -> NDArray[np.int64]:
        """Count the deals in each class, from 1 to 24. The order within a round does not count.

        Parameters
        ----------
        numbers, threads
            As for `cards`.

        Returns
        -------
        ndarray of int64, shape (...)
        """
        return self._by_number(numbers, self._numbering.ways, np.empty((), np.int64), threads)

    def __len__(self) -> int:
        if self.size > sys.maxsize:
            raise OverflowError(f"len cannot return {brief(self.size)}: use size")
        return self.size

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SuitIndex) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash((self.rounds, self._ranks))

    def __repr__(self) -> str:
        call = f"SuitIndex({', '.join(map(str, self.rounds))})"
        return call if 4 * len(self._ranks) == PACK else f"<{call} of {len(self._ranks)} ranks>"

    def _state(self) -> dict[str, object]:
        return {"rounds": self.rounds, "ranks": self._ranks}

    def _restore(self, state: dict[str, Any]) -> None:
        self.rounds = state["rounds"]
        self._ranks = state["ranks"]
        self._pack = _pack_of(self._ranks)
        self._numbering, self.size = _numbering(self.rounds, self._ranks)


def numbering_of(index: SuitIndex) -> Numbering:
    """Return the part of an index that compiled code calls."""
    return index._numbering
