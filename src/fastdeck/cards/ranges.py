"""Weighted ranges of two-card hands."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.checks import brief
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import Cards, CardsLike, as_list
from fastdeck.cards.range_notation import WHOLE, read_range
from fastdeck.errors import InputError, InputTypeError

_LONGEST = 100_000


class Range(Pickled):
    """Two-card hands with weights.

    `len` counts the hands, `in` tests for one, and `str` gives the text back. Two ranges are
    equal if they hold the same hands with the same weights.

    Parameters
    ----------
    text : str
        Terms such as AhKh, AKs, QQ+, A5s-A2s, Axs or random, separated by commas or spaces. Each
        may have a weight from 0 to 1, as in AA:0.5, which is kept to six decimals. Where terms
        overlap, the last one's weight holds.

    Raises
    ------
    ValueError
        If a term cannot be read, or the range holds no hands.

    Warns
    -----
    UserWarning
        If a comma could be a decimal comma, as in AA:0,55.

    Examples
    --------
    >>> hands = Range("QQ+, AKs, A5s-A2s:0.5")
    >>> len(hands), float(hands.weights.sum()), "AhKh" in hands
    (38, 30.0, True)
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputTypeError(f"a range must be text, not {brief(text)}")
        if len(text) > _LONGEST:
            raise InputError(f"a range may have at most {_LONGEST:,} characters")
        self._text, self._millionths = text, read_range(text)
        if not self._millionths:
            raise InputError(
                f"the range {brief(text)} holds no hands with a weight of a millionth or more"
            )

    @property
    def combos(self) -> Cards:
        """The hands, of shape (len(range), 2): higher card first, in rising order."""
        return np.array(list(self._millionths), np.uint8)

    @property
    def weights(self) -> NDArray[np.float64]:
        """The weight of each of `combos`, above 0 and at most 1."""
        return np.array(list(self._millionths.values()), np.float64) / WHOLE

    def within(self, deck: bytes) -> list[tuple[int, int, int]]:
        """List the hands that some cards can deal.

        Parameters
        ----------
        deck : bytes
            The codes of the cards that are left.

        Returns
        -------
        list of (int, int, int)
            Each hand's high card, its low card and its weight in millionths.
        """
        held = set(deck)
        return [(*combo, n) for combo, n in self._millionths.items() if held.issuperset(combo)]

    def __len__(self) -> int:
        return len(self._millionths)

    def __contains__(self, hand: CardsLike) -> bool:
        return tuple(sorted(as_list(hand), reverse=True)) in self._millionths

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._millionths == other._millionths

    def __hash__(self) -> int:
        return hash(tuple(self._millionths.items()))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Range({self._text!r})"

    def _state(self) -> dict[str, Any]:
        return {"text": self._text, "millionths": self._millionths}

    def _restore(self, state: dict[str, Any]) -> None:
        self._text, self._millionths = state["text"], state["millionths"]
