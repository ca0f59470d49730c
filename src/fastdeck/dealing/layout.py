"""The order in which a game's cards come off the deck. It depends on which places are known, and
not on their cards, so calls that differ only in those share it."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.lazy import LazyAttribute
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.game import shape_of
from fastdeck.dealing.known_cards import Known
from fastdeck.errors import InputError

_IS_UNKNOWN = bytes(card == UNKNOWN for card in range(256))


class Step(NamedTuple):
    """A stage as it is really dealt: so many burns, then a card to each of these columns."""

    burn: int
    columns: list[int]


class Layout:
    """`places` has, for each column of a row, a position in the shuffle, or ~column if the card is
    known. `stacked` has the same for each card of a deck that is stacked to give that deal."""

    def __init__(
        self, steps: list[Step], players: int, hand_size: int, unknown: bytes, unseen: int
    ) -> None:
        self.steps, self._hands_shape = steps, (players, hand_size)
        self.sizes = [step.burn + len(step.columns) for step in steps]
        self.places, position = [~column for column in range(len(unknown))], 0
        self.stacked: list[int] = []
        for step in steps:
            self.stacked += range(position, position + step.burn)
            position += step.burn
            for column in step.columns:
                if unknown[column]:
                    self.places[column], position = position, position + 1
                self.stacked.append(self.places[column])
        self.stacked += range(position, unseen)
        self.depth = max(*self.places, len(self.places))

    @LazyAttribute
    def turns_so_far(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """After each number of stages, the hands and the board as indexes into the cards drawn."""
        players, hand_size = self._hands_shape
        turns = np.zeros(len(self.places), np.intp)
        hands = turns[: players * hand_size].reshape(players, hand_size)
        board = turns[hands.size :]
        views, drawn, held, shown = [(hands[:, :0], board[:0])], 0, 0, 0
        for step, size in zip(self.steps, self.sizes, strict=True):
            turns[step.columns] = np.arange(drawn + step.burn, drawn + size)
            to_board = sum(column >= hands.size for column in step.columns)
            held += (len(step.columns) - to_board) // players
            drawn, shown = drawn + size, shown + to_board
            views.append((hands[:, :held], board[:shown]))
        return views


@functools.lru_cache(maxsize=64)
def _layout(
    stages: tuple[tuple[int, int, int], ...], players: int, unknown: bytes, unseen: int
) -> Layout:
    hand_size, steps = sum(hand for _, hand, _ in stages), []
    held, next_on_board = 0, players * hand_size
    for burn, hand, board in stages:
        turns = range(held, held + hand)
        columns = [seat * hand_size + turn for turn in turns for seat in range(players)]
        columns += range(next_on_board, next_on_board + board)
        held, next_on_board = held + hand, next_on_board + board
        all_known = columns and not any(unknown[column] for column in columns)
        steps.append(Step(0 if all_known else burn, columns))

    needed = sum(unknown)
    if needed > unseen:
        raise InputError(f"too many cards: the deal needs {needed} and the deck has {unseen} left")
    if needed + sum(step.burn for step in steps) > unseen:
        steps = [Step(0, step.columns) for step in steps]
    return Layout(steps, players, hand_size, unknown, unseen)


def layout_of(known: Known, unseen: int) -> Layout:
    """`unseen` is the number of cards there are for the unknown places and the burns."""
    return _layout(shape_of(known.game), known.players, known.row.translate(_IS_UNKNOWN), unseen)
