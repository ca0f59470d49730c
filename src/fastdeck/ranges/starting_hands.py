"""The 169 kinds of two-card hand, row by row through the grid."""

import functools

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.blocks import Block, index_in_whole
from fastdeck.cards.arrays import Cards, CardsLike, row_name
from fastdeck.cards.display import cards_text
from fastdeck.cards.labels import standard_cards
from fastdeck.cards.names import PACK, RANKS
from fastdeck.cards.rows import for_each_hand
from fastdeck.errors import InputError
from fastdeck.ranges.combos import all_combos, table_of_pairs
from fastdeck.ranges.look_up import look_up_two

RANKS_DOWN = RANKS[::-1]
SIDE = len(RANKS)  # of the grid
CELLS = SIDE * SIDE


def _name_of(row: int, column: int) -> str:
    if row == column:
        return 2 * RANKS_DOWN[row]
    if row < column:
        return f"{RANKS_DOWN[row]}{RANKS_DOWN[column]}s"
    return f"{RANKS_DOWN[column]}{RANKS_DOWN[row]}o"


STARTING_HANDS = tuple(_name_of(row, column) for row in range(SIDE) for column in range(SIDE))
"""The name of each number that `starting_hands` gives: "AA", "AKs", "AQs" and so on to "22"."""


def cells_of(combos: Cards) -> NDArray[np.intp]:
    """Return the place in the grid of hands that have their higher card first."""
    high, low = SIDE - 1 - combos.T.astype(np.intp) // 4
    suited = combos[:, 0] % 4 == combos[:, 1] % 4
    return np.asarray(np.where(suited, SIDE * high + low, SIDE * low + high))


@functools.cache
def _cells_by_pair() -> NDArray[np.int16]:
    """Return the cell of each pair of codes, or -1 if they are not a hand."""
    return table_of_pairs(cells_of(all_combos(2).cards).astype(np.int16), -1)


def starting_hands(cards: CardsLike) -> NDArray[np.int16]:
    """Number each two-card hand by its kind, such as AKs.

    Parameters
    ----------
    cards : cards of shape (..., 2)
        Two different cards of the standard pack, in either order.

    Returns
    -------
    ndarray of int16, shape (...)
        From 0 to 168, row by row through the 13 by 13 grid, which has aces first and suited hands
        above the diagonal. `STARTING_HANDS` has their names.

    Examples
    --------
    >>> starting_hands(["AsAh", "KhAh", "AsKd"]).tolist()
    [0, 1, 13]
    >>> STARTING_HANDS[starting_hands("7d2c")]
    '72o'
    """
    hands = standard_cards(cards)
    if hands.shape[-1] != 2:
        raise InputError(f"a starting hand has two cards, not {hands.shape[-1]:,}")

    def refusal(block: Block) -> InputError:
        part = hands[block]
        is_bad = (part[..., 0] == part[..., 1]) | (part.max(axis=-1) >= PACK)
        index = index_in_whole(block, tuple(np.argwhere(is_bad)[0].tolist()))
        where = f" in {row_name(index)}" if index else ""
        return InputError(f"{cards_text(hands[index])}{where} is not two different cards of a pack")

    fill = functools.partial(look_up_two, _cells_by_pair())
    return for_each_hand(hands, np.int16, fill, refusal)[()]
