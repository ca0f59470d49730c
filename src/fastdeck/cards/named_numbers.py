"""Numbers that have names: ranks and suits, and the base that they share with categories."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Self

import numpy as np

from fastdeck._support.checks import brief
from fastdeck._support.pickling import public
from fastdeck.cards.equality import EqualsItsName
from fastdeck.cards.names import RANK_OF, RANK_OF_PLURAL, SUIT_OF
from fastdeck.errors import InputError

_RANK_SPELLINGS = RANK_OF | RANK_OF_PLURAL
_GAPS = str.maketrans("_-", "  ", "\ufe0e\ufe0f")  # the last two choose how a suit symbol is drawn


class NamedNumber(EqualsItsName, IntEnum):
    """An IntEnum whose members equal the texts that name them, and can be made from those."""

    __hash__ = int.__hash__

    @classmethod
    def _spellings(cls) -> Mapping[str, int]:
        """Return the number for each name, in lower case and with spaces between its words."""
        raise NotImplementedError

    @classmethod
    def _number_named(cls, text: str) -> int | None:
        spellings = cls._spellings()
        number = spellings.get(text.lower())
        if number is not None:
            return number
        return spellings.get(" ".join(text.lower().translate(_GAPS).split()))

    def _is_named(self, text: str) -> bool:
        return self._number_named(text) == int(self)

    @classmethod
    def _missing_(cls, value: object) -> Self:
        number = cls._number_named(value) if isinstance(value, str) else None
        if number is None:
            first, *_, last = cls
            raise InputError(
                f"{brief(value)} is no {cls.__name__}: they run from {first.name}, which is "
                f"{first}, to {last.name}, which is {last}"
            )
        return cls(number)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: object, **options: object
    ) -> object:
        """Hand NumPy a plain int. Beside any other kind it would widen an array to int64."""
        plain = [int(given) if isinstance(given, NamedNumber) else given for given in inputs]
        return getattr(ufunc, method)(*plain, **options)


@public
class Rank(NamedNumber):
    """A card's rank, from TWO, which is 0, to ACE, which is 12. It equals its names.

    Examples
    --------
    >>> Rank.TEN == "T", Rank.TEN == "10", Rank("ace"), Rank.ACE - Rank.KING
    (True, True, <Rank.ACE: 12>, 1)
    """

    TWO = 0
    THREE = 1
    FOUR = 2
    FIVE = 3
    SIX = 4
    SEVEN = 5
    EIGHT = 6
    NINE = 7
    TEN = 8
    JACK = 9
    QUEEN = 10
    KING = 11
    ACE = 12

    @classmethod
    def _spellings(cls) -> Mapping[str, int]:
        return _RANK_SPELLINGS


@public
class Suit(NamedNumber):
    """A card's suit: CLUBS, DIAMONDS, HEARTS or SPADES, which are 0 to 3. It equals its names.

    Examples
    --------
    >>> Suit.HEARTS == "h", Suit.HEARTS == "♥", Suit("Spades")
    (True, True, <Suit.SPADES: 3>)
    """

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @classmethod
    def _spellings(cls) -> Mapping[str, int]:
        return SUIT_OF
