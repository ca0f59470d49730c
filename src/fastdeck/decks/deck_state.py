"""Where a deck stands in its play."""

from typing import NamedTuple


class DeckState(NamedTuple):
    """All that changes as a deck is shuffled and drawn from."""

    order: bytes  # every card, beginning with those that are out of the deck
    top: int = 0  # how many cards are out
    shown: int = 0  # how many of the top cards the user knows
    removed: bytes = b""  # the cards that `remove` took, and that are still out
    shuffles: int = 0  # the deal number of the next whole shuffle
    mixes: int = 0  # random puts, and shuffles of the rest, since the last whole shuffle
    removals: int = 0  # random choices among copies since then
