"""Many tables, each drawing from a shoe of its own."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.key import Key
from fastdeck._support.checks import plain_array, row_mask, whole_number
from fastdeck._support.machine import allocate
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import Rng, key_from, restore_seed, seed_state, seed_text
from fastdeck._support.tasks import run_rows
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.decks.deck import DeckLike, composition_of
from fastdeck.decks.shoe_cards import ShoeCards
from fastdeck.errors import InputError, InputTypeError

Count = TypeVar("Count", np.uint16, np.uint64)

# Reshuffling every shoe is one step that cannot be interrupted, so it has to stay short.
MOST_CARDS_IN_ALL = 200_000_000
_SMALLEST_SHOE = 50  # cards, which any smaller shoe counts as towards that limit


def _per_table(
    values: ArrayLike, tables: int, name: str, most: int
) -> tuple[NDArray[np.int64], int]:
    """Read a whole number from 0 to `most` for each table. Return them, and the largest."""
    array = plain_array(values, name)
    if array.ndim == 0:
        number = whole_number(values, name, 0, most)
        return np.full(tables, number, np.int64), number
    if array.dtype.kind not in "iub":
        raise InputTypeError(f"{name} must be integers, not {array.dtype}")
    if array.shape != (tables,):
        raise InputError(f"{name} must be one integer or {tables:,}, not shape {array.shape}")
    numbers = np.ascontiguousarray(array, np.int64)
    table = numbers.view(np.uint64).argmax()  # a negative number counts as the largest
    return numbers, whole_number(int(array[table]), f"{name} of table {table}", 0, most)


def _chosen_tables(where: ArrayLike, tables: int) -> NDArray[np.intp]:
    """Read a mask of tables, or a list of their numbers, as numbers in order."""
    array = plain_array(where, "where")
    if array.dtype == np.bool_:
        return np.flatnonzero(row_mask(array, tables, "where"))
    if array.size and array.dtype.kind not in "iu":
        raise InputTypeError(f"where must be booleans or table numbers, not {array.dtype}")
    if array.ndim > 1:
        raise InputError(f"where must be one row of table numbers, not shape {array.shape}")
    if array.size:
        for number in (array.min(), array.max()):
            whole_number(int(number), "a table's number", 0, tables - 1)
    chosen, mentions = np.unique(array.ravel()[: tables + 1].astype(np.intp), return_counts=True)
    if array.size == tables == 2 == len(chosen):
        raise InputError("where could be table numbers or a mask: use booleans, or leave it out")
    if len(chosen) < array.size:  # most likely a mask of 0 and 1
        raise InputError(
            f"where names table {chosen[mentions.argmax()]} twice; a mask must be of booleans"
        )
    return chosen


class Shoes(Pickled):
    """A shuffled shoe for each of many tables, which draw in step.

    A table's cards depend only on the seed, the deck, its index, its count of reshuffles and
    any cards that the last one kept out.

    Parameters
    ----------
    tables : int
        How many shoes.
    deck : Deck or cards, optional
        What each shoe holds; one pack by default.
    cut : int or array of shape (tables,), optional
        How many cards are dealt before the cut card shows; by default, all of them.
    rng : seed, optional
        Anything that ``numpy.random.default_rng`` takes.

    Examples
    --------
    >>> shoes = Shoes(3, cut=4, rng=1)
    >>> shoes.draw([0, 2, 5]).shape, shoes.remaining.tolist(), shoes.past_cut.tolist()
    ((3, 5), [52, 50, 47], [False, False, True])
    """

    def __init__(
        self,
        tables: int,
        *,
        deck: DeckLike | None = None,
        cut: ArrayLike | None = None,
        rng: Rng = None,
    ) -> None:
        composition = composition_of(deck, rng)
        size = len(composition.cards)
        tables = whole_number(tables, "tables", 1, MOST_CARDS_IN_ALL // max(size, _SMALLEST_SHOE))
        cuts, _ = _per_table(size if cut is None else cut, tables, "cut", size)
        self._set_up(composition, cuts, key_from(rng), {}, is_seeded=rng is not None)

    def _set_up(
        self,
        deck: Composition,
        cut: NDArray[np.integer],
        key: Key,
        saved: dict[str, Any],
        is_seeded: bool,
    ) -> None:
        """Lay out the shoes from `saved`, a pickle's state. What it lacks is as in new shoes."""
        tables = len(cut)

        def counts(name: str, dtype: type[Count]) -> NDArray[Count]:
            return np.array(saved[name], dtype) if name in saved else np.zeros(tables, dtype)

        self._composition = deck
        self._cut = cut.astype(np.uint16)
        self._key = key
        self._dealt = counts("dealt", np.uint16)
        self._reshuffles = counts("reshuffles", np.uint64)
        cards = allocate((tables, len(deck.cards)))
        kept_out = counts("kept_out", np.uint16)
        kept_cards = saved.get("kept_cards")
        if kept_cards:
            front = cards[:, : kept_out.max()]
            is_kept_out = np.arange(front.shape[1]) < kept_out[:, None]
            front[is_kept_out] = np.frombuffer(kept_cards, np.uint8)
        shifts = None if saved.get("shifts") is None else counts("shifts", np.uint64)
        self._cards = ShoeCards(
            key, deck.cards, cards, self._dealt, self._reshuffles, kept_out, shifts, is_seeded
        )
        shoe_ns = 30 + 2 * len(deck.cards)
        run_rows(self._cards.fill, tables, shoe_ns, 1)

    @property
    def seed(self) -> SeedSequence:
        """The seed that replays these shoes when it is passed as `rng=`."""
        return self._key.seed

    @property
    def remaining(self) -> NDArray[np.int64]:
        """The number of cards left in each shoe."""
        return len(self._composition.cards) - self._dealt.astype(np.int64)

    @property
    def past_cut(self) -> NDArray[np.bool_]:
        """A mask of the shoes that have `cut` cards or more out."""
        return self._dealt >= self._cut

    @property
    def reshuffles(self) -> NDArray[np.int64]:
        """The number of times that each shoe has been reshuffled."""
        return self._reshuffles.astype(np.int64)

    def draw(self, counts: ArrayLike = 1) -> Cards:
        """Take cards from the top of each shoe. If any has too few, raise an error and draw none.

        Parameters
        ----------
        counts : int or array of shape (tables,)
            How many for each table.

        Returns
        -------
        ndarray of uint8, shape (tables, max(counts))
            Short rows are padded with UNKNOWN.
        """
        wanted, width = _per_table(counts, len(self), "the count", len(self._composition.cards))
        out: Cards = allocate((len(self), width))
        short = self._cards.draw(wanted, out)
        if short >= 0:
            raise InputError(
                f"too many cards: table {short} asked for {wanted[short]} and its shoe has "
                f"{self.remaining[short]}; nothing was drawn"
            )
        return out

    def reshuffle(self, where: ArrayLike | None = None, in_play: ArrayLike = 0) -> None:
        """Gather and shuffle shoes. Bad input changes none of them.

        Parameters
        ----------
        where : array of bool of shape (tables,), or table numbers, optional
            Which ones; all of them by default.
        in_play : int or array of shape (tables,)
            The last so many cards drawn are still on the table, and stay out until the next
            reshuffle. They count towards `cut`.
        """
        tables = np.arange(len(self)) if where is None else _chosen_tables(where, len(self))
        if type(in_play) is int and not in_play:
            self._cards.reshuffle(tables, None)
            return
        in_play_at, _ = _per_table(in_play, len(self), "in_play", len(self._composition.cards))
        kept = in_play_at[tables]
        short = self._cards.reshuffle(tables, kept)
        if short >= 0:
            raise InputError(
                f"table {tables[short]} cannot have {kept[short]} cards in play: "
                f"{self._dealt[tables[short]]} are out of its shoe; nothing was reshuffled"
            )

    def __len__(self) -> int:
        return len(self._dealt)

    def __repr__(self) -> str:
        return (
            f"<Shoes: {len(self):,} of {len(self._composition.cards)} cards, "
            f"{self.past_cut.sum():,} past the cut; rng={seed_text(self.seed)}>"
        )

    def _state(self) -> dict[str, object]:
        dealt, reshuffles, kept_out, kept_cards, shifts = self._cards.snapshot()
        return {
            "stock": tuple(self._composition),
            "cut": self._cut,
            "seed": seed_state(self.seed),
            "dealt": np.frombuffer(dealt, np.uint16),
            "reshuffles": np.frombuffer(reshuffles, np.uint64),
            "kept_out": np.frombuffer(kept_out, np.uint16),
            "kept_cards": kept_cards,
            "shifts": shifts,
            "is_seeded": self._cards.is_seeded,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        key = Key(restore_seed(state["seed"]))
        is_seeded = state.get("is_seeded", True)  # earlier releases kept every shoe's place
        self._set_up(Composition(*state["stock"]), state["cut"], key, state, is_seeded)
        if not is_seeded:
            self._cards.part_ways()
