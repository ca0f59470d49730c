"""The article that deals hold'em from a list, and has no shuffle of its own."""

from collections.abc import Iterable

from fastdeck._support.checks import whole_number
from fastdeck.errors import InputError
from fastdeck.naive.shuffles import T, listed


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
    deck, players = listed(cards), whole_number(players, "players", 2)
    if len(deck) < 2 * players + 8:
        raise InputError(f"{players} players need {2 * players + 8} cards, not {len(deck)}")
    hands: list[list[T]] = [[] for _ in range(players)]
    for _ in range(2):
        for hand in hands:
            hand.append(deck.pop(0))
    board = []
    for count in (3, 1, 1):
        deck.pop(0)
        for _ in range(count):
            board.append(deck.pop(0))
    return hands, board
