"""The events that can be seen in any deal, whatever its game."""

import numpy as np

from fastdeck.cards.arrays import Cards
from fastdeck.cards.names import RANKS
from fastdeck.fairness.answers import Marks
from fastdeck.fairness.audited_deck import AuditedDeck

_EIGHT = RANKS.index("8")
_ACE = RANKS.index("A")


def card_marks(deck: AuditedDeck, kinds: Cards) -> Marks:
    """Mark the rows that have each event, at each position or pair of neighbouring positions.

    `kinds` is by position and row. Other tests count such events over all the rows.
    """
    if deck.as_standard is None:
        names = [f"position {place + 1}" for place in range(len(kinds))]
        middle = max(1, int(np.searchsorted(deck.shares.cumsum(), 0.5, "right")))
        events = {
            "{} holds a card from the later part of the deck": kinds >= middle,
            "{} holds a later card of the deck than {}": kinds[:-1] > kinds[1:],
        }
    else:
        names = deck.position_names
        cards = deck.renamed(kinds, deck.as_standard)
        ranks = cards // 4
        suits = cards & 3
        events = {
            "{} is an eight or higher": ranks >= _EIGHT,
            "{} is an ace": ranks == _ACE,
            "{} outranks {}": ranks[:-1] > ranks[1:],
            "{} and {} are a pair": ranks[:-1] == ranks[1:],
            "{} and {} are suited": suits[:-1] == suits[1:],
        }
    return {
        event.format(*names[place : place + 2]): marked
        for event, by_place in events.items()
        for place, marked in enumerate(by_place)
    }
