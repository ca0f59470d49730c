"""One position for all those with ranges that differ only in suits, or in the order of cards."""

import functools

import numpy as np

from fastdeck.cards.names import PACK
from fastdeck.dealing.game import Game, deck_of
from fastdeck.dealing.known_cards import Known
from fastdeck.ranges.combos import as_set, combo_numbers
from fastdeck.ranges.range import Range, millionths_of
from fastdeck.ranges.seat_ranges import ranges_in

_CLUBS = int(as_set(bytes(range(0, PACK, 4))))


@functools.cache
def _moved(*suits: int) -> bytes:
    """Return a table for `translate`, which gives each suit its place in `suits`."""
    return bytes(card & ~3 | suits.index(card & 3) if card < PACK else card for card in range(256))


@functools.lru_cache(maxsize=64)
def _treats_suits_alike(game: Game, hands: Range) -> bool:
    """Say whether every exchange of suits leaves the deck and the range as they are."""
    deck = deck_of(game).cards
    weights = millionths_of(hands)
    for table in _moved(1, 0, 2, 3), _moved(1, 2, 3, 0):  # these two make every exchange
        images = combo_numbers(np.frombuffer(table, np.uint8)[hands.combos])
        weighs_alike = np.array_equal(weights[images], weights[weights > 0])
        if not weighs_alike or set(deck.translate(table)) != set(deck):
            return False
    return True


def with_standard_suits(known: Known) -> Known:
    """Return the position with its suits and its cards in a standard order.

    The suits stay if the deck or a range tells them apart.
    """
    groups = [*known.hands(), known.row[known.board_columns().start :], known.dead]
    ranges = ranges_in(known.conditions).values()
    if all(_treats_suits_alike(known.game, hands) for hands in ranges):
        sets = [int(as_set(cards)) for cards in groups]

        def ranks_by_group(suit: int) -> list[int]:
            return [(cards >> suit) & _CLUBS for cards in sets]

        table = _moved(*sorted(range(4), key=ranks_by_group))
        groups = [cards.translate(table) for cards in groups]
    *row, dead = (bytes(sorted(cards)) for cards in groups)
    return known._replace(row=b"".join(row), dead=dead)
