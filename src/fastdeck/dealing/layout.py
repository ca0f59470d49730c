"""The order in which a game's cards come off the deck."""

from typing import NamedTuple

from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.known import Known
from fastdeck.errors import InputError


class Step(NamedTuple):
    """A stage as it is really dealt: so many burns, then a card to each of these columns."""

    burn: int
    columns: list[int]


def steps_of(known: Known, unseen: int) -> list[Step]:
    """`unseen` is the number of cards there are for the unknown places and the burns."""
    hand_size, steps = known.game.hand_size, []
    held, next_on_board = 0, known.board_columns().start
    for stage in known.game.stages:
        turns = range(held, held + stage.hand)
        columns = [seat * hand_size + turn for turn in turns for seat in range(known.players)]
        columns += range(next_on_board, next_on_board + stage.board)
        held, next_on_board = held + stage.hand, next_on_board + stage.board
        all_known = columns and all(known.row[column] != UNKNOWN for column in columns)
        steps.append(Step(0 if all_known else stage.burn, columns))

    needed = known.row.count(UNKNOWN)
    if needed > unseen:
        raise InputError(f"too many cards: the deal needs {needed} and the deck has {unseen} left")
    if needed + sum(step.burn for step in steps) > unseen:
        return [Step(0, step.columns) for step in steps]
    return steps


def places_of(known: Known, steps: list[Step], unseen: int) -> tuple[list[int], list[int]]:
    """Where each card comes from, as a position in the shuffle or as ~card if it is known: for
    each column of a row, and for each card of a deck stacked to give that deal."""
    row, position = [~card for card in known.row], 0
    stacked: list[int] = []
    for step in steps:
        stacked += range(position, position + step.burn)
        position += step.burn
        for column in step.columns:
            if known.row[column] == UNKNOWN:
                row[column], position = position, position + 1
            stacked.append(row[column])
    return row, [*stacked, *range(position, unseen)]
