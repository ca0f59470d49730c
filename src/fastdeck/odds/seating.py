"""From a row of positions to the seats that are dealt, and the pots that they play for."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fastdeck._core.scorer import Scorer
from fastdeck.cards.arrays import in_row, remove_cards
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.game import Game, deck_of, seated
from fastdeck.dealing.known_cards import Known, range_size
from fastdeck.errors import InputError
from fastdeck.ranges.range import Range
from fastdeck.ranges.seat_ranges import SeatRanges, ranges_in
from fastdeck.scoring.cells import SeatSizes
from fastdeck.scoring.positions import Positions
from fastdeck.scoring.scorers import MOST_SEATS, refuse_wilds, row_ns, scorer_for, scoring_of
from fastdeck.scoring.settling import side_pots

_UNKNOWN = bytes([UNKNOWN])


class TableSeats(NamedTuple):
    """A whole table, of which only some seats may be dealt. Pickles hold the fields by position."""

    names: tuple[str, ...]
    shown: dict[str, str]  # the board and the dead cards, if there are any
    folded: tuple[int, ...] = ()
    dealt: tuple[int, ...] = ()
    contenders: tuple[int, ...] = ()  # for each pot, a set of indexes into `dealt`
    amounts: tuple[float, ...] = ()  # for each pot, if there is money

    def fields(self) -> dict[str, Any]:
        """As `to_dict` gives them."""
        known = {name: self.shown.get(name) for name in ("board", "dead")}
        return {"seats": list(self.names), "folded": list(self.folded), **known}

    @property
    def contested(self) -> tuple[int, ...]:
        """The contenders of the pots that need a showdown."""
        return tuple(seats for seats in self.contenders if seats.bit_count() > 1)


@functools.lru_cache(maxsize=64)
def scorer_of(game: Game, players: int) -> tuple[Scorer, float]:
    """With about what scoring one deal costs."""
    scoring = scoring_of(game)
    scorer = scorer_for(scoring, players, game.hand_size, game.board_size)
    if deck_of(game) != scoring.deck:
        where = f" of {game.name}'s deck, to be scored,"
        remove_cards(scoring.deck.cards, deck_of(game).cards, None, where)
    return scorer, row_ns(scoring, players, game.hand_size)


@functools.lru_cache(maxsize=64)
def sizes_of(game: Game) -> SeatSizes:
    refuse_wilds(scoring_of(game))  # that, or having no showdown, is the first thing to say
    return SeatSizes(
        game.name, range_size(game), game.hand_size, game.board_size, len(deck_of(game).cards)
    )


def most_dealt(game: Game, given: Positions) -> int:
    """A table may have more seats than the game can deal, if enough have folded in each row."""
    seats = given.hands.shape[1]
    if given.folded is None or not game.max_players < seats <= MOST_SEATS:
        return seated(game, seats)
    live = seats - given.folded[:].sum(axis=1)
    if (crowded := live > game.max_players).any():
        row = crowded.argmax()
        raise InputError(
            f"{game.name} can deal to {game.max_players} players, but {live[row]} have not "
            f"folded{in_row(row, given.shape)}"
        )
    return game.max_players


def _name(cards: bytes, hands: Range | None) -> str:
    if hands is not None:
        return str(hands)
    return cards_text(cards).replace(" ", "") if cards.strip(_UNKNOWN) else "random"


def _shown(board: Sequence[int], dead: Sequence[int]) -> dict[str, str]:
    given = {"board": bytes(board).rstrip(_UNKNOWN), "dead": dead}
    return {name: cards_text(cards) for name, cards in given.items() if cards}


def plain_seating(known: Known) -> TableSeats:
    """For a table where nobody has folded, and there is no money."""
    ranges, board = ranges_in(known.conditions), known.row[known.board_columns().start :]
    names = (_name(hand, ranges.get(seat)) for seat, hand in enumerate(known.hands()))
    return TableSeats(tuple(names), _shown(board, known.dead))


def seat_row(game: Game, given: Positions, row: int) -> tuple[Known, TableSeats]:
    """A folded seat's cards are dead. One with a range is dealt, since its hand blocks others."""
    one: Any = given.rows(slice(row, row + 1))
    hands = [hand.tobytes().ljust(game.hand_size, _UNKNOWN) for hand in one.hands[0]]
    seats, board = range(len(hands)), one.board.tobytes().ljust(game.board_size, _UNKNOWN)
    dead = b"" if one.dead is None else one.dead.tobytes().replace(_UNKNOWN, b"")
    ranges: list[Any] = [None] * len(hands) if one.ranges is None else one.ranges[0].tolist()
    folded = () if one.folded is None else tuple(np.flatnonzero(one.folded).tolist())
    dealt = tuple(seat for seat in seats if seat not in folded or ranges[seat] is not None)
    mucked = b"".join(hands[seat] for seat in seats if seat not in dealt).replace(_UNKNOWN, b"")
    ranged = tuple((k, ranges[seat]) for k, seat in enumerate(dealt) if ranges[seat] is not None)
    known = Known(
        game,
        len(dealt),
        b"".join(hands[k] for k in dealt) + board,
        dead + mucked,
        SeatRanges(ranged) if ranged else None,
    )

    bits = np.array([0 if seat in folded else 1 << dealt.index(seat) for seat in seats], np.uint32)
    stakes = np.zeros(len(hands)) if one.stakes is None else one.stakes[0].copy()
    pots = side_pots(stakes, bits, 0 if one.pot is None else one.pot.item())
    amounts, contenders = zip(*pots, strict=True)
    names, money = tuple(map(_name, hands, ranges)), () if one.stakes is None else amounts
    return known, TableSeats(names, _shown(board, dead), folded, dealt, contenders, money)
