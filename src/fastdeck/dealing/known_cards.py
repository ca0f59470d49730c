"""What is known before the deal: cards in hands and on the board, dead cards, and conditions."""

import functools
from typing import Any, NamedTuple, Self

from fastdeck.cards.arrays import remove_cards
from fastdeck.cards.names import PACK, UNKNOWN_BYTE
from fastdeck.conditions import SeatConditions, StoredConditions
from fastdeck.dealing.game import Game, deck_of


class Known(NamedTuple):
    """A game with its seats, and all that is given beforehand."""

    game: Game
    players: int
    row: bytes  # each seat's cards and then the board's, UNKNOWN where they are to be dealt
    dead: bytes = b""
    conditions: SeatConditions | None = None

    def unseen(self) -> bytes:
        """Return the cards that get shuffled."""
        deck = deck_of(self.game)
        seen = self.row.replace(UNKNOWN_BYTE, b"") + self.dead
        left = deck.cards.translate(None, seen)
        if len(left) + len(seen) == len(deck.cards) and _is_one_pack(deck.cards):
            return left
        return remove_cards(deck.cards, seen, deck.labels)

    def hand_columns(self, seat: int) -> range:
        """Return the columns of `row` that hold one seat's cards."""
        return range(seat * self.game.hand_size, (seat + 1) * self.game.hand_size)

    def board_columns(self) -> range:
        """Return the columns of `row` that hold the board."""
        return range(self.players * self.game.hand_size, len(self.row))

    def hands(self) -> list[bytes]:
        """Return each seat's part of `row`."""
        size = self.game.hand_size
        return [self.row[seat * size : (seat + 1) * size] for seat in range(self.players)]

    def seat_names(self) -> list[str]:
        """Return each seat's name."""
        return self.game.seat_names(self.players)

    def state(self) -> tuple[object, ...]:
        """Return the plain tuple that pickles and checkpoints hold. Its fields are read by
        position, so a new one goes last."""
        stored = StoredConditions() if self.conditions is None else self.conditions.stored()
        return self.game, self.players, self.row, self.dead, stored.ranges, stored.holdings

    @classmethod
    def from_state(cls, state: tuple[Any, ...]) -> Self:
        """Read what `state` gave, in this release or an earlier one."""
        game, players, row, dead, *conditions = state
        return cls(game, players, row, dead, _restored_conditions(*conditions))


def _restored_conditions(
    ranges: tuple[Any, ...] = (), holdings: tuple[Any, ...] = ()
) -> SeatConditions | None:
    if ranges:
        from fastdeck.ranges.seat_ranges import SeatRanges

        return SeatRanges(ranges)
    if holdings:
        from fastdeck.holdings.conditions import SeatHolding
        from fastdeck.holdings.seat_holdings import SeatHoldings

        return SeatHoldings(tuple(SeatHolding(*fields) for fields in holdings))
    return None


@functools.lru_cache(maxsize=32)
def _is_one_pack(cards: bytes) -> bool:
    return max(cards) < PACK and len(set(cards)) == len(cards)


def range_size(game: Game) -> int:
    """Return the size of a hand, or 0 if the game's deck takes no ranges."""
    return game.hand_size if game.labels is None and _is_one_pack(deck_of(game).cards) else 0
