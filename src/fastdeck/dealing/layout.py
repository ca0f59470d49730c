"""The order in which a game's cards come off the deck.

It depends on which places are known, and not on their cards, so calls that differ only in those
share it.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.lazy import LazyAttribute
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.game import StageSize, shape_of
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError

_IS_UNKNOWN = bytes(card == UNKNOWN for card in range(256))


class Step(NamedTuple):
    """A stage as it is really dealt: so many burns, then a card to each of these columns."""

    burn: int
    columns: list[int]


class Turns(NamedTuple):
    """For each card that is in a hand or on the board, its index among the cards drawn."""

    hands: NDArray[np.intp]
    board: NDArray[np.intp]


class Layout:
    """Where each card of a deal comes from.

    `places` has, for each column of a row, a position in the shuffle, or ~column if the card is
    known. `stacked` has the same for each card of a deck that is stacked to give that deal.
    """

    def __init__(
        self, steps: list[Step], players: int, hand_size: int, is_unknown: bytes, unseen: int
    ) -> None:
        self.steps = steps
        self.sizes = [step.burn + len(step.columns) for step in steps]
        self.places = [~column for column in range(len(is_unknown))]
        self.stacked: list[int] = []
        self._players = players
        self._hand_size = hand_size
        position = 0
        for step in steps:
            self.stacked += range(position, position + step.burn)
            position += step.burn
            for column in step.columns:
                if is_unknown[column]:
                    self.places[column] = position
                    position += 1
                self.stacked.append(self.places[column])
        self.stacked += range(position, unseen)
        # Only a cost, and not the true depth of the shuffle. The frozen counts rest on it.
        self.depth = max(*self.places, len(self.places))

    @LazyAttribute
    def turns_so_far(self) -> list[Turns]:
        """The hands and the board after each number of stages, from none."""
        turns = np.zeros(len(self.places), np.intp)
        hands = turns[: self._players * self._hand_size].reshape(self._players, self._hand_size)
        board = turns[hands.size :]
        so_far = [Turns(hands[:, :0], board[:0])]
        drawn = 0
        held = 0
        shown = 0
        for step, size in zip(self.steps, self.sizes, strict=True):
            turns[step.columns] = np.arange(drawn + step.burn, drawn + size)
            to_board = sum(column >= hands.size for column in step.columns)
            drawn += size
            held += (len(step.columns) - to_board) // self._players
            shown += to_board
            so_far.append(Turns(hands[:, :held], board[:shown]))
        return so_far


def _steps(stages: tuple[StageSize, ...], players: int, is_unknown: bytes) -> list[Step]:
    """Return the steps, with no burn before a stage whose cards are all known."""
    hand_size = sum(stage.hand for stage in stages)
    steps = []
    held = 0
    next_on_board = players * hand_size
    for stage in stages:
        turns = range(held, held + stage.hand)
        columns = [seat * hand_size + turn for turn in turns for seat in range(players)]
        columns += range(next_on_board, next_on_board + stage.board)
        held += stage.hand
        next_on_board += stage.board
        all_known = columns and not any(is_unknown[column] for column in columns)
        steps.append(Step(0 if all_known else stage.burn, columns))
    return steps


@functools.lru_cache(maxsize=64)
def _layout(stages: tuple[StageSize, ...], players: int, is_unknown: bytes, unseen: int) -> Layout:
    needed = sum(is_unknown)
    if needed > unseen:
        raise InputError(f"too many cards: the deal needs {needed} and the deck has {unseen} left")
    steps = _steps(stages, players, is_unknown)
    if needed + sum(step.burn for step in steps) > unseen:  # then nothing is burned
        steps = [Step(0, step.columns) for step in steps]
    hand_size = sum(stage.hand for stage in stages)
    return Layout(steps, players, hand_size, is_unknown, unseen)


def layout_of(known: Known, unseen: int) -> Layout:
    """Return the layout, given how many cards there are for the unknown places and the burns."""
    return _layout(shape_of(known.game), known.players, known.row.translate(_IS_UNKNOWN), unseen)
