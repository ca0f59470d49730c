"""How a row of cards divides into a game's hands and its board."""

from typing import NamedTuple

from fastdeck.cards.arrays import Cards
from fastdeck.dealing.game import Game


class Seats(NamedTuple):
    """A game and its number of players. A row holds each seat's cards, and then the board's."""

    game: Game
    players: int

    @property
    def names(self) -> list[str]:
        """The name of each seat."""
        return self.game.seat_names(self.players)

    def hands(self, rows: Cards) -> Cards:
        """Return the hands, by row, seat and card."""
        hand_size = self.game.hand_size
        return rows[:, : self.players * hand_size].reshape(len(rows), self.players, hand_size)

    def board(self, rows: Cards) -> Cards:
        """Return the board's cards in each row."""
        return rows[:, self.players * self.game.hand_size :]

    def position_names(self) -> list[str]:
        """Name each position of a row in the game's words, such as "the river"."""
        in_hand = range(1, self.game.hand_size + 1)
        names = [f"{seat}'s card {number}" for seat in self.names for number in in_hand]
        for stage in self.game.stages:
            if stage.board == 1:
                names.append(f"the {stage.name}")
            else:
                names += [f"the {stage.name}'s card {place + 1}" for place in range(stage.board)]
        return names
