"""One deal, stage by stage."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

import numpy as np

from fastdeck._core.key import Key
from fastdeck._support.checks import brief
from fastdeck._support.pickling import Pickled
from fastdeck._support.seeds import child_of
from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import Composition
from fastdeck.cards.display import cards_html, cards_text, table_html
from fastdeck.cards.labels import refuse_labelled
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.game import Game, deck_of, game_of
from fastdeck.dealing.layout import Layout, Step, layout_of
from fastdeck.dealing.seats import read_known
from fastdeck.dealing.setup import Setup
from fastdeck.dealing.showdowns import showdown_function
from fastdeck.decks.deck import Deck, DeckLike, composition_of, full_size, stacked_deck
from fastdeck.decks.deck_order import draw_codes, has_removed_cards
from fastdeck.errors import InputError

if TYPE_CHECKING:
    from fastdeck.scoring.showdown_result import Showdown

# Sets the seeds of tables' decks apart from those of spawned dealers.
_TABLE_DECKS = 2**32 - 1


class Table(Pickled):
    """One deal of a game, stage by stage. `Dealer.table` gives one too. It belongs to one thread.

    Parameters
    ----------
    game : str or Game
        What to deal.
    players : int, optional
        As for `Dealer`.
    deck : Deck or cards, optional
        What to deal from; by default a new deck of the game's cards.
    shuffle : bool
        Whether the deck is gathered and shuffled first.

    Attributes
    ----------
    deck : Deck
        The cards not dealt yet, such as the replacements in draw poker.
    number : int or None
        The deal number, for a table from a Dealer. `game` and `players` are attributes too.

    Examples
    --------
    >>> table = Table("holdem", players=2, deck=Deck(), shuffle=False)
    >>> table.deal().deal("flop")
    <Table of holdem after flop: 2c 2h | 2d 2s  board 3d 3h 3s>
    """

    def __init__(
        self,
        game: str | Game = "holdem",
        players: SupportsIndex | None = None,
        *,
        deck: DeckLike | None = None,
        shuffle: bool = True,
    ) -> None:
        known = read_known(game_of(game), players)
        if not isinstance(deck, Deck):
            deck = Deck(deck_of(known.game) if deck is None else composition_of(deck, None))
        if shuffle and has_removed_cards(deck):
            raise InputError(
                "the table's shuffle would put back the cards that were removed. To keep them out, "
                "write Table(..., deck=deck.shuffle(gather=False), shuffle=False); to bring them "
                "back, call deck.shuffle(gather=True) first"
            )
        layout = layout_of(known, full_size(deck) if shuffle else len(deck))
        self._seat(known.game, known.players, deck.shuffle() if shuffle else deck, layout, None)

    def _seat(
        self, game: Game, players: int, deck: Deck, layout: Layout, number: int | None
    ) -> None:
        self.game = game
        self.players = players
        self.deck = deck
        self.number = number
        self._layout = layout
        self._drawn: list[bytes] = []  # by stage, burns first
        self._idle = [True]  # empty while a stage is dealt; `pop` is atomic

    @property
    def stage(self) -> str | None:
        """The stage dealt last; None before the first."""
        return self.game.stages[len(self._drawn) - 1].name if self._drawn else None

    @property
    def finished(self) -> bool:
        """Whether every stage has been dealt."""
        return len(self._drawn) == len(self._layout.steps)

    @property
    def hands(self) -> Cards:
        """Each seat's cards so far, of shape (players, cards each)."""
        turns = self._layout.turns_so_far[len(self._drawn)].hands
        return np.frombuffer(b"".join(self._drawn), np.uint8)[turns]

    @property
    def board(self) -> Cards:
        """The board's cards so far."""
        turns = self._layout.turns_so_far[len(self._drawn)].board
        return np.frombuffer(b"".join(self._drawn), np.uint8)[turns]

    @property
    def burned(self) -> Cards:
        """The cards burned so far."""
        stages = zip(self._drawn, self._layout.steps, strict=False)
        burned = bytearray().join(cards[: step.burn] for cards, step in stages)
        return np.frombuffer(burned, np.uint8)

    def deal(self, stage: str | None = None) -> Self:
        """Deal the next stage. If the deck has too few cards, this raises and deals none.

        Parameters
        ----------
        stage : str, optional
            The stage that you expect. Any other is refused.

        Returns
        -------
        Table
            This table.
        """
        try:
            self._idle.pop()
        except IndexError:
            raise InputError("another thread is dealing at this table") from None
        try:
            index = len(self._drawn)
            sizes = self._layout.sizes
            deck = self.deck
            if index == len(sizes):
                raise InputError(f"the deal is over: {self.stage} was its last stage")
            if stage is not None and stage != self.game.stages[index].name:
                due = self.game.stages[index].name
                raise InputError(f"stage out of order: {due} is next, not {brief(str(stage))}")
            size = sizes[index]
            if type(deck) is Deck:
                self._drawn.append(draw_codes(deck, size))
            else:  # a subclass may draw in a way of its own
                self._drawn.append(bytes(deck.draw(size)))
        finally:
            self._idle.append(True)
        return self

    def showdown(self) -> Showdown:
        """Say who wins on the cards so far, as a `Showdown`."""
        refuse_labelled(self.deck)
        return showdown_function()(self.hands, self.board, self.game)

    def _title(self) -> str:
        return f"Table of {self.game.name} " + (f"after {self.stage}" if self._drawn else "undealt")

    def __repr__(self) -> str:
        labels = self.deck.labels
        hands = " | ".join(cards_text(hand, labels) or "-" for hand in self.hands)
        board = f"  board {cards_text(self.board, labels)}" if len(self.board) else ""
        return f"<{self._title()}: {hands}{board}>"

    def _repr_html_(self) -> str:
        cells = [cards_html(cards, self.deck.labels) for cards in (*self.hands, self.board)]
        return table_html([*self.game.seat_names(self.players), "board"], [cells], self._title())

    def _state(self) -> dict[str, Any]:
        row = bytearray([UNKNOWN]) * len(self._layout.places)
        for cards, step in zip(self._drawn, self._layout.steps, strict=False):
            for column, card in zip(step.columns, cards[step.burn :], strict=True):
                row[column] = card
        return {
            "seating": (self.game, self.players, self.deck),
            "steps": [tuple(step) for step in self._layout.steps],
            "number": self.number,
            "progress": (len(self._drawn), bytes(row), self.burned.tobytes()),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        (game, players, deck) = state["seating"]
        (dealt, row, burned) = state["progress"]
        steps = [Step(*step) for step in state["steps"]]
        layout = Layout(steps, players, game.hand_size, bytes(len(row)), 0)
        self._seat(game, players, deck, layout, state["number"])
        for step in steps[:dealt]:
            self._drawn.append(burned[: step.burn] + bytes(row[column] for column in step.columns))
            burned = burned[step.burn :]

    def __copy__(self) -> Self:
        # Sharing the deck would let one copy take the other's cards.
        return copy.deepcopy(self)


def stacked_table(setup: Setup, key: Key, number: int, is_seeded: bool) -> Table:
    """Return a table whose deck is stacked to give one of a dealer's deals."""
    game = setup.known.game
    order = Composition(setup.stacking_plan.row(key, number).tobytes(), game.labels)
    deck = stacked_deck(order, lambda: child_of(key.seed, _TABLE_DECKS, number), is_seeded)
    table = Table.__new__(Table)
    table._seat(game, setup.known.players, deck, setup.layout, number)
    return table
