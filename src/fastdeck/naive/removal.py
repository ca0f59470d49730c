"""The article that deals hold'em from a list, and has no shuffle of its own."""

from collections.abc import Iterable

from fastdeck._support.checks import whole_number
from fastdeck.errors import InputError
from fastdeck.naive.shuffles import T, listed

_STREETS = (3, 1, 1)  # the flop, the turn and the river
_BOARD_AND_BURNS = sum(_STREETS) + len(_STREETS)


def deal_by_removal(cards: Iterable[T], players: int) -> tuple[list[list[T]], list[T]]:
    """Deal hold'em by removing each card from the front of a copy of the list.

    Parameters
    ----------
    cards : iterable or text
        The deck, already shuffled.
    players : int
        How many hands.

    Returns
    -------
    tuple
        A list of hands, and the board.
    """
    if cards is None:
        raise InputError("there is no deck to deal from")
    deck = listed(cards)
    players = whole_number(players, "players", 2)
    needed = 2 * players + _BOARD_AND_BURNS
    if len(deck) < needed:
        raise InputError(f"{players} players need {needed} cards, not {len(deck)}")
    hands: list[list[T]] = [[] for _ in range(players)]
    for _ in range(2):
        for hand in hands:
            hand.append(deck.pop(0))
    board = []
    for street in _STREETS:
        deck.pop(0)  # the burn card
        for _ in range(street):
            board.append(deck.pop(0))
    return hands, board
