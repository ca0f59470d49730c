"""Turns a row of positions into the seats that are dealt, and the pots that they play for."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastdeck._core.scorer import Scorer
from fastdeck.cards.arrays import in_row, remove_cards
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import UNKNOWN_BYTE
from fastdeck.dealing.game import Game, deck_of, seated
from fastdeck.dealing.known_cards import Known, range_size
from fastdeck.errors import InputError
from fastdeck.ranges.range import Range
from fastdeck.ranges.seat_ranges import SeatRanges, ranges_in
from fastdeck.scoring.cells import SeatSizes
from fastdeck.scoring.positions import Positions
from fastdeck.scoring.scorers import MOST_SEATS, refuse_wilds, row_ns, scorer_for, scoring_of
from fastdeck.scoring.settling import side_pots


class TableSeats(NamedTuple):
    """A whole table, of which only some seats may be dealt. Pickles hold the fields by position."""

    names: tuple[str, ...]
    shown: dict[str, str]  # the board and the dead cards, if there are any
    folded: tuple[int, ...] = ()
    dealt: tuple[int, ...] = ()
    contenders: tuple[int, ...] = ()  # for each pot, a set of indexes into `dealt`
    amounts: tuple[float, ...] = ()  # for each pot, if there is money

    def fields(self) -> dict[str, object]:
        """Return the seats and the cards, as `to_dict` gives them."""
        return {
            "seats": list(self.names),
            "folded": list(self.folded),
            "board": self.shown.get("board"),
            "dead": self.shown.get("dead"),
        }

    @property
    def contested(self) -> tuple[int, ...]:
        """The contenders of the pots that need a showdown."""
        return tuple(seats for seats in self.contenders if seats.bit_count() > 1)


@functools.lru_cache(maxsize=64)
def scorer_of(game: Game, players: int) -> tuple[Scorer, float]:
    """Return a game's scorer, and about how many nanoseconds it takes to score a deal.

    Refuse a deck that has cards which the scorer does not know.
    """
    scoring = scoring_of(game)
    scorer = scorer_for(scoring, players, game.hand_size, game.board_size)
    if deck_of(game) != scoring.deck:
        where = f" of {game.name}'s deck, to be scored,"
        remove_cards(scoring.deck.cards, deck_of(game).cards, None, where)
    return scorer, row_ns(scoring, players, game.hand_size)


@functools.lru_cache(maxsize=64)
def sizes_of(game: Game) -> SeatSizes:
    """Return the sizes by which `read_positions` reads a game's cards."""
    refuse_wilds(scoring_of(game))  # that, or having no showdown, is the first thing to say
    return SeatSizes(
        game.name, range_size(game), game.hand_size, game.board_size, len(deck_of(game).cards)
    )


def most_dealt(game: Game, given: Positions) -> int:
    """Return the most seats that any row deals to, and refuse more than the game can deal.

    A table may have more seats than that, if enough have folded in each row.
    """
    seats = given.hands.shape[1]
    if given.folded is None or not game.max_players < seats <= MOST_SEATS:
        return seated(game, seats)
    live = seats - given.folded[:].sum(axis=1)
    crowded = live > game.max_players
    if crowded.any():
        row = crowded.argmax()
        raise InputError(
            f"{game.name} can deal to {game.max_players} players, but {live[row]} have not "
            f"folded{in_row(row, given.shape)}"
        )
    return game.max_players


def _seat_name(cards: bytes, hands: Range | None) -> str:
    """Name a seat by its range, or else by its known cards."""
    if hands is not None:
        return str(hands)
    return cards_text(cards).replace(" ", "") if cards.strip(UNKNOWN_BYTE) else "random"


def _shown(board: Sequence[int], dead: Sequence[int]) -> dict[str, str]:
    """Return the text of the board and of the dead cards, leaving out any that is empty."""
    given = {"board": bytes(board).rstrip(UNKNOWN_BYTE), "dead": dead}
    return {name: cards_text(cards) for name, cards in given.items() if cards}


def plain_seating(known: Known) -> TableSeats:
    """Return the seats of a table where nobody has folded, and there is no money."""
    ranges = ranges_in(known.conditions)
    board = known.row[known.board_columns().start :]
    names = (_seat_name(hand, ranges.get(seat)) for seat, hand in enumerate(known.hands()))
    return TableSeats(tuple(names), _shown(board, known.dead))


def _pots_of(
    given: Positions, row: slice, folded: tuple[int, ...], dealt: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """Return the `contenders` and the `amounts` of one row's `TableSeats`."""
    seats = given.hands.shape[1]
    bits = [0 if seat in folded else 1 << dealt.index(seat) for seat in range(seats)]
    stakes = np.zeros(seats) if given.stakes is None else given.stakes[row][0].copy()
    antes = 0 if given.pot is None else given.pot[row].item()
    amounts, contenders = zip(*side_pots(stakes, np.array(bits, np.uint32), antes), strict=True)
    return contenders, () if given.stakes is None else amounts


def seat_row(game: Game, given: Positions, row: int) -> tuple[Known, TableSeats]:
    """Return what is dealt in one row, and the whole table that those seats belong to.

    A folded seat's cards are dead. One with a range is dealt, since its hand blocks others.
    """
    only = slice(row, row + 1)
    hands = [hand.tobytes().ljust(game.hand_size, UNKNOWN_BYTE) for hand in given.hands[only][0]]
    board = given.board[only].tobytes().ljust(game.board_size, UNKNOWN_BYTE)
    dead = b"" if given.dead is None else given.dead[only].tobytes().replace(UNKNOWN_BYTE, b"")
    folded = () if given.folded is None else tuple(np.flatnonzero(given.folded[only]).tolist())
    ranges: list[Range | None] = [None] * len(hands)
    if given.ranges is not None:
        ranges = given.ranges[only][0].tolist()

    dealt: list[int] = []
    ranged = []
    mucked = b""
    for seat, hand_range in enumerate(ranges):
        if hand_range is not None:
            ranged.append((len(dealt), hand_range))
            dealt.append(seat)
        elif seat in folded:
            mucked += hands[seat].replace(UNKNOWN_BYTE, b"")
        else:
            dealt.append(seat)

    known = Known(
        game,
        len(dealt),
        b"".join(hands[seat] for seat in dealt) + board,
        dead + mucked,
        SeatRanges(tuple(ranged)) if ranged else None,
    )
    names = tuple(map(_seat_name, hands, ranges))
    contenders, amounts = _pots_of(given, only, folded, tuple(dealt))
    return known, TableSeats(names, _shown(board, dead), folded, tuple(dealt), contenders, amounts)
