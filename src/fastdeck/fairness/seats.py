"""How a row of cards divides into a game's hands and its board."""

from typing import NamedTuple

from fastdeck.cards.arrays import Cards
from fastdeck.dealing.game import Game


class Seats(NamedTuple):
    game: Game
    players: int

    @property
    def names(self) -> list[str]:
        return self.game.seat_names(self.players)

    def split(self, rows: Cards) -> tuple[Cards, Cards]:
        held = self.players * self.game.hand_size
        return rows[:, :held].reshape(len(rows), self.players, self.game.hand_size), rows[:, held:]

    def position_names(self) -> list[str]:
        cards = range(1, self.game.hand_size + 1)
        names = [f"{seat}'s card {k}" for seat in self.names for k in cards]
        for stage in self.game.stages:
            several = [f"the {stage.name}'s card {k + 1}" for k in range(stage.board)]
            names += [f"the {stage.name}"] if stage.board == 1 else several
        return names
