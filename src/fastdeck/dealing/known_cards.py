"""What is known before the deal: hands, ranges, holdings, board cards and dead cards."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.arrays import CardsLike, remove_cards
from fastdeck.cards.bridge_notation import check_voids
from fastdeck.cards.labels import own_codes, refuse_labelled
from fastdeck.cards.names import PACK, UNKNOWN, name_of
from fastdeck.cards.reader import plain_cards
from fastdeck.dealing.game import Game, deck_of, seated
from fastdeck.errors import InputError, InputTypeError
from fastdeck.holdings.conditions import SeatHolding
from fastdeck.holdings.holding import Holding, needs_bridge, seat_holding
from fastdeck.holdings.matching import kinds_valued
from fastdeck.ranges.range import Range, check_top
from fastdeck.ranges.seats import read_seat

Seat: TypeAlias = CardsLike | Range | Holding | None
Seats: TypeAlias = Mapping[Any, Seat] | Sequence[Seat] | None

_UNKNOWN = bytes([UNKNOWN])
_COMPASS = {"north": "N", "east": "E", "south": "S", "west": "W"}


class Known(NamedTuple):
    """Pickles hold these fields by position, so new ones go last and have defaults."""

    game: Game
    players: int
    row: bytes  # each seat's cards and then the board's, UNKNOWN where they are to be dealt
    dead: bytes = b""
    ranges: tuple[tuple[int, Range], ...] = ()  # by rising seat
    holdings: tuple[SeatHolding, ...] = ()  # likewise

    def unseen(self) -> bytes:
        """The cards that get shuffled."""
        deck, seen = deck_of(self.game), self.row.replace(_UNKNOWN, b"") + self.dead
        left = deck.cards.translate(None, seen)
        if len(left) + len(seen) == len(deck.cards) and _is_one_pack(deck.cards):
            return left
        return remove_cards(deck.cards, seen, deck.labels)

    def hand_columns(self, seat: int) -> range:
        return range(seat * self.game.hand_size, (seat + 1) * self.game.hand_size)

    def hands(self) -> list[bytes]:
        size = self.game.hand_size
        return [self.row[seat * size : (seat + 1) * size] for seat in range(self.players)]

    def state(self) -> tuple[Any, ...]:
        return *self[:5], tuple(map(tuple, self.holdings))

    @classmethod
    def from_state(cls, state: tuple[Any, ...]) -> "Known":
        known = cls(*state)
        return known._replace(holdings=tuple(SeatHolding(*held) for held in known.holdings))

    def board_columns(self) -> range:
        return range(self.players * self.game.hand_size, len(self.row))


def seat_number(game: Game, players: int, seat: object) -> int:
    if not isinstance(seat, str):
        return whole_number(seat, "a seat", 0, players - 1)
    names = game.seat_names(players)
    for spelling in (seat, seat.upper(), _COMPASS.get(seat.lower())):
        if spelling in names:
            return names.index(spelling)
    raise InputError(f"there is no seat {brief(seat)}; use 0 to {players - 1}, or {brief(names)}")


@functools.lru_cache(maxsize=32)
def _is_one_pack(cards: bytes) -> bool:
    return max(cards) < PACK and len(set(cards)) == len(cards)


def range_size(game: Game) -> int:
    """The size of a hand, or 0 if the game's deck takes no ranges."""
    return game.hand_size if game.labels is None and _is_one_pack(deck_of(game).cards) else 0


def _codes(game: Game, cards: CardsLike | None) -> bytes:
    if cards is None:
        return b""
    if game.labels is None:
        if (plain := plain_cards(cards)) is not None:
            return plain
        if game.scoring:
            refuse_labelled(cards)
    return bytes(own_codes(cards, game.labels))


def _read_seat(game: Game, seat: CardsLike | Range | None) -> bytes | Range:
    if isinstance(seat, str):
        if not seat.strip():
            raise InputError('a seat\'s text is empty; write "random" for unknown cards')
        if game.labels and (seat in game.labels or seat.strip().lower() != "random"):
            return _codes(game, seat)
    elif not isinstance(seat, Range):
        return _codes(game, seat)
    held = read_seat(seat, range_size(game))
    check_top(seat, len(deck_of(game).cards))
    return held


def _too_many(cards: bytes, size: int, holder: str) -> InputError:
    return InputError(f"too many cards: {holder} holds {size}, not {len(cards)}")


def _read_holding(
    game: Game, players: int, seat: int, holding: Holding
) -> tuple[bytes, list[SeatHolding]]:
    """Its cards, and its condition unless every hand meets that."""
    like_bridge = players == 4 and range_size(game) > 0
    if needs_bridge(holding) and not like_bridge:
        raise InputError(
            "for points, shapes, controls or losers, a Holding needs four seats and one pack, "
            "without jokers or names of its own; Holding.count and Holding.total serve any game"
        )
    try:
        cards, held = seat_holding(holding, seat, game.hand_size, deck_of(game), like_bridge)
        highest = max(deck_of(game).cards)
        if held is not None and highest >= (valued := kinds_valued(held.whole_condition())):
            raise InputError(f"{name_of(highest, game.labels)} has no value: values has {valued}")
    except InputError as error:
        raise InputError(f"the Holding of {game.seat_names(players)[seat]}: {error}") from None
    return cards, [] if held is None else [held]


def _by_number(game: Game, players: int, hands: Mapping[Any, Seat]) -> list[Seat]:
    seats: dict[int, Seat] = {}
    for name, seat in hands.items():
        number = seat_number(game, players, name)
        if number in seats:
            raise InputError(f"seat {brief(name)} is given twice")
        seats[number] = seat
    return [seats.get(number) for number in range(players)]


def read_known(
    game: Game,
    players: SupportsIndex | None,
    hands: Seats = None,
    board: CardsLike | None = None,
    dead: CardsLike | None = None,
) -> Known:
    if is_list(hands):
        count = seated(game, len(hands) if players is None else players)
        if len(hands) != count:
            hands = _by_number(game, count, dict(enumerate(hands[: count + 1])))
    elif hands is None or isinstance(hands, Mapping):
        count = seated(game, players)
        hands = _by_number(game, count, hands or {})
    else:
        raise InputTypeError(
            f'hands must be like {{0: "AsKs"}} or ["AsKs", ...], not {brief(hands)}'
        )
    row, ranges, holdings = b"", [], []
    held: bytes | Range
    size, plain = game.hand_size, game.labels is None
    for number, seat in enumerate(hands):
        if plain and (cards := plain_cards(seat)) and len(cards) == size:
            row += cards
            continue
        if isinstance(seat, Holding):
            held, condition = _read_holding(game, count, number, seat)
            holdings += condition
        else:
            held = _read_seat(game, seat)
            if isinstance(seat, str) and plain and isinstance(held, bytes) and not seat.isalnum():
                check_voids(seat, len(held) - held.count(UNKNOWN), size)
        if isinstance(held, Range):
            ranges.append((number, held))
            held = b""
        if len(held) > game.hand_size:
            raise _too_many(held, game.hand_size, f"seat {number} of {game.name}")
        row += held.ljust(game.hand_size, _UNKNOWN)
    if ranges and holdings:
        raise InputError("a deal cannot have both a range and a Holding; leave one to where=")
    shared = _codes(game, board)
    if len(shared) > game.board_size:
        raise _too_many(shared, game.board_size, f"the board of {game.name}")
    row += shared.ljust(game.board_size, _UNKNOWN)
    return Known(game, count, row, _codes(game, dead), tuple(ranges), tuple(holdings))
