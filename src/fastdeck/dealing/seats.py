"""Reads a dealer's seats, board and dead cards.

Ranges and holdings are imported only where a seat has one, so that a plain deal loads neither.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeGuard

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.bridge_notation import check_voids
from fastdeck.cards.labels import own_codes, refuse_labelled
from fastdeck.cards.names import UNKNOWN, UNKNOWN_BYTE
from fastdeck.cards.reader import plain_cards
from fastdeck.conditions import SeatConditions
from fastdeck.dealing.game import Game, deck_of, seated
from fastdeck.dealing.known_cards import Known, range_size
from fastdeck.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from fastdeck.dealing.seat_types import Seat, Seats
    from fastdeck.holdings.conditions import SeatHolding
    from fastdeck.holdings.holding import Holding
    from fastdeck.ranges.range import Range
    from fastdeck.ranges.seat_ranges import SeatRanges

_COMPASS = {"north": "N", "east": "E", "south": "S", "west": "W"}


def seat_number(game: Game, players: int, seat: object) -> int:
    """Read a seat's number or name."""
    if not isinstance(seat, str):
        return whole_number(seat, "a seat", 0, players - 1)
    names = game.seat_names(players)
    for spelling in (seat, seat.upper(), _COMPASS.get(seat.lower())):
        if spelling in names:
            return names.index(spelling)
    raise InputError(f"there is no seat {brief(seat)}; use 0 to {players - 1}, or {brief(names)}")


# An object cannot be of a class that nobody has imported.
def _is_holding(seat: object) -> TypeGuard[Holding]:
    return isinstance(seat, getattr(sys.modules.get("fastdeck.holdings.holding"), "Holding", ()))


def _is_range(seat: object) -> TypeGuard[Range]:
    return isinstance(seat, getattr(sys.modules.get("fastdeck.ranges.range"), "Range", ()))


# An import statement at each call would add a tenth to the time of a small equity.
@functools.cache
def _range_reader() -> Callable[[str | Range, int, int], bytes | Range]:
    from fastdeck.ranges.seats import read_dealt_seat

    return read_dealt_seat


@functools.cache
def _seat_ranges() -> type[SeatRanges]:
    from fastdeck.ranges.seat_ranges import SeatRanges

    return SeatRanges


def _codes(game: Game, cards: Any) -> bytes:
    if cards is None:
        return b""
    if game.labels is None:
        plain = plain_cards(cards)
        if plain is not None:
            return plain
        if game.scoring:
            refuse_labelled(cards)
    return bytes(own_codes(cards, game.labels))


def _too_many(cards: bytes, size: int, holder: str) -> InputError:
    return InputError(f"too many cards: {holder} holds {size}, not {len(cards)}")


class _SeatReader:
    """Reads the seats of one table. It returns their known cards, and keeps their conditions."""

    def __init__(self, game: Game, players: int) -> None:
        self._game = game
        self._players = players
        self._ranges: list[tuple[int, Range]] = []
        self._holdings: list[SeatHolding] = []

    def read(self, number: int, seat: Seat) -> bytes:
        """Return the seat's part of a row."""
        if isinstance(seat, str):
            cards = self._read_text(number, seat)
        elif _is_range(seat):
            cards = self._read_range(number, seat)
        elif _is_holding(seat):
            cards = self._read_holding(number, seat)
        else:
            cards = _codes(self._game, seat)
        size = self._game.hand_size
        if len(cards) > size:
            raise _too_many(cards, size, f"seat {number} of {self._game.name}")
        return cards.ljust(size, UNKNOWN_BYTE)

    def _read_text(self, number: int, text: str) -> bytes:
        labels = self._game.labels
        if not text.strip():
            raise InputError('a seat\'s text is empty; write "random" for unknown cards')
        if text.strip().lower() == "random" and text not in (labels or ()):
            return b""
        if labels:
            return _codes(self._game, text)
        return self._read_range(number, text)

    def _read_range(self, number: int, seat: str | Range) -> bytes:
        """Text may turn out to be cards, and so may a range of one hand."""
        held = _range_reader()(seat, range_size(self._game), len(deck_of(self._game).cards))
        if not isinstance(held, bytes):
            self._ranges.append((number, held))
            return b""
        if isinstance(seat, str) and not seat.isalnum():
            check_voids(seat, len(held) - held.count(UNKNOWN), self._game.hand_size)
        return held

    def _read_holding(self, number: int, holding: Holding) -> bytes:
        from fastdeck.holdings.seat_holdings import read_holding

        game = self._game
        name = game.seat_names(self._players)[number]
        like_bridge = self._players == 4 and range_size(game) > 0
        cards, held = read_holding(
            holding, number, name, game.hand_size, deck_of(game), like_bridge
        )
        if held is not None:
            self._holdings.append(held)
        return cards

    def conditions(self) -> SeatConditions | None:
        """Return the conditions of all the seats that were read."""
        if self._ranges and self._holdings:
            raise InputError(
                "a deal cannot have both a range and a Holding; leave the Holding to where="
            )
        if self._ranges:
            return _seat_ranges()(tuple(self._ranges))
        if self._holdings:
            from fastdeck.holdings.seat_holdings import SeatHoldings

            return SeatHoldings(tuple(self._holdings))
        return None


def _by_number(game: Game, players: int, hands: Mapping[Any, Seat]) -> list[Seat]:
    seats: dict[int, Seat] = {}
    for name, seat in hands.items():
        number = seat_number(game, players, name)
        if number in seats:
            raise InputError(f"seat {brief(name)} is given twice")
        seats[number] = seat
    return [seats.get(number) for number in range(players)]


def _every_seat(game: Game, players: SupportsIndex | None, hands: Seats) -> Sequence[Seat]:
    if is_list(hands):
        count = seated(game, len(hands) if players is None else players)
        if len(hands) == count:
            return hands
        # One seat too many is enough for the refusal.
        return _by_number(game, count, dict(enumerate(hands[: count + 1])))
    if hands is None or isinstance(hands, Mapping):
        return _by_number(game, seated(game, players), hands or {})
    raise InputTypeError(f'hands must be like {{0: "AsKs"}} or ["AsKs", ...], not {brief(hands)}')


def read_known(
    game: Game,
    players: SupportsIndex | None,
    hands: Seats = None,
    board: CardsLike | None = None,
    dead: CardsLike | None = None,
) -> Known:
    """Read the arguments of a `Dealer`."""
    seats = _every_seat(game, players, hands)
    reader = None  # made only if it is needed, since a whole hand of plain cards is so common
    is_standard = game.labels is None
    row = b""
    for number, seat in enumerate(seats):
        cards = plain_cards(seat) if is_standard else None
        if not cards or len(cards) != game.hand_size:
            reader = reader or _SeatReader(game, len(seats))
            cards = reader.read(number, seat)
        row += cards
    conditions = reader.conditions() if reader else None
    shared = _codes(game, board)
    if len(shared) > game.board_size:
        raise _too_many(shared, game.board_size, f"the board of {game.name}")
    row += shared.ljust(game.board_size, UNKNOWN_BYTE)
    return Known(game, len(seats), row, _codes(game, dead), conditions)
