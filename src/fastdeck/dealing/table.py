"""One deal, stage by stage."""

import copy
from typing import Any, Self

import numpy as np

from fastdeck._core.cursor import Cursor
from fastdeck._support.checks import brief
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import child_of
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.cards.display import cards_html, cards_text, table_html
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.deck import Deck, DeckLike
from fastdeck.dealing.games import Game, game_of
from fastdeck.dealing.known import read_known
from fastdeck.dealing.layout import Step, steps_of
from fastdeck.dealing.source import Source
from fastdeck.errors import InputError
from fastdeck.scoring.rules import refuse_labelled
from fastdeck.scoring.showdown import Showdown, showdown

# Sets the seeds of tables' decks apart from those of spawned dealers.
_TABLE_DECKS = 2**32 - 1


class Table(Pickled):
    """Deals a game from a Deck, which it first shuffles unless `shuffle` is False.

    >>> table = Table("holdem", players=2, deck=Deck(), shuffle=False)
    >>> table.deal().deal("flop")
    <Table of holdem after flop: 2c 2h | 2d 2s  board 3d 3h 3s>

    `hands`, `board` and `burned` hold the cards so far. `number` is the deal number, for a table
    from a Dealer. `deck` has the rest, for replacements in draw poker.
    """

    def __init__(
        self,
        game: str | Game = "holdem",
        players: int | None = None,
        *,
        deck: DeckLike | None = None,
        shuffle: bool = True,
    ) -> None:
        known = read_known(game_of(game), players)
        if not isinstance(deck, Deck):
            deck = Deck(known.game._composition if deck is None else deck)
        steps = steps_of(known, len(deck._composition.cards) if shuffle else len(deck))
        self._seat(known.game, known.players, deck.shuffle() if shuffle else deck, steps, None)

    def _seat(
        self, game: Game, players: int, deck: Deck, steps: list[Step], number: int | None
    ) -> None:
        self.game, self.players, self.deck, self.number = game, players, deck, number
        self._steps, self._dealt, self._burned = steps, 0, b""
        self._row = bytearray([UNKNOWN]) * (players * game.hand_size + game.board_size)
        self._begun = Cursor(0)

    @property
    def stage(self) -> str | None:
        """The stage dealt last; None before the first."""
        return self.game.stages[self._dealt - 1].name if self._dealt else None

    @property
    def finished(self) -> bool:
        return self._dealt == len(self._steps)

    def _so_far(self, columns: slice) -> Cards:
        return np.frombuffer(self._row[columns].replace(bytes([UNKNOWN]), b""), np.uint8)

    @property
    def hands(self) -> Cards:
        held = self._so_far(slice(self.players * self.game.hand_size))
        return held.reshape(self.players, len(held) // self.players)

    @property
    def board(self) -> Cards:
        return self._so_far(slice(self.players * self.game.hand_size, None))

    @property
    def burned(self) -> Cards:
        return np.frombuffer(bytearray(self._burned), np.uint8)

    def deal(self, stage: str | None = None) -> Self:
        """Deal the next stage, which must be `stage` if that is given. Returns the table."""
        index = self._dealt
        if index == len(self._steps):
            raise InputError(f"the deal is over: {self.stage} was its last stage")
        due, step = self.game.stages[index].name, self._steps[index]
        if stage is not None and stage != due:
            raise InputError(f"stage out of order: {due} is next, not {brief(str(stage))}")
        if self._begun.take(1, index + 1) is None:
            raise InputError(f"another thread is dealing {due} at this table")
        try:
            cards = bytes(self.deck.draw(step.burn + len(step.columns)))
        except BaseException:
            self._begun.position = index
            raise
        for column, card in zip(step.columns, cards[step.burn :], strict=True):
            self._row[column] = card
        self._burned += cards[: step.burn]
        self._dealt = index + 1
        return self

    def showdown(self) -> Showdown:
        """Who wins on the cards so far."""
        refuse_labelled(self.deck)
        return showdown(self.hands, self.board, self.game)

    def _title(self) -> str:
        return f"Table of {self.game.name} " + (f"after {self.stage}" if self._dealt else "undealt")

    def __repr__(self) -> str:
        labels = self.deck.labels
        hands = " | ".join(cards_text(hand, labels) or "-" for hand in self.hands)
        board = f"  board {cards_text(self.board, labels)}" if len(self.board) else ""
        return f"<{self._title()}: {hands}{board}>"

    def _repr_html_(self) -> str:
        cells = [cards_html(cards, self.deck.labels) for cards in (*self.hands, self.board)]
        return table_html([*self.game.seat_names(self.players), "board"], [cells], self._title())

    def _state(self) -> dict[str, Any]:
        return {
            "seating": (self.game, self.players, self.deck),
            "steps": [tuple(step) for step in self._steps],
            "number": self.number,
            "progress": (self._dealt, bytes(self._row), self._burned),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        game, players, deck = state["seating"]
        self._seat(game, players, deck, [Step(*step) for step in state["steps"]], state["number"])
        self._dealt, self._row[:], self._burned = state["progress"]
        self._begun.position = self._dealt

    def __copy__(self) -> Self:
        # Sharing the deck would let one copy take the other's cards.
        return copy.deepcopy(self)


def stacked_table(source: Source, number: int) -> Table:
    game = source.known.game
    composition = Composition(source.stacked_deck(number), game.labels)
    deck = Deck(composition, rng=child_of(source.seed, _TABLE_DECKS, number))
    table = Table.__new__(Table)
    table._seat(game, source.known.players, deck, source.steps, number)
    return table
