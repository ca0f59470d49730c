"""What is known before the deal: hands, ranges, board cards and dead cards."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.cards.arrays import CardsLike, as_list, remove_cards
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.cards.ranges import Range
from fastdeck.dealing.games import Game
from fastdeck.errors import InputError, InputTypeError

Seat: TypeAlias = CardsLike | Range | None
Hands: TypeAlias = Mapping[Any, Seat] | Sequence[Seat] | None

_COMPASS = {"north": "N", "east": "E", "south": "S", "west": "W"}


class Known(NamedTuple):
    game: Game
    players: int
    row: bytes  # each seat's cards and then the board's, UNKNOWN where they are to be dealt
    dead: bytes = b""
    ranges: tuple[tuple[int, Range], ...] = ()  # by rising seat

    def unseen(self) -> bytes:
        """The cards that get shuffled."""
        seen = self.row.replace(bytes([UNKNOWN]), b"") + self.dead
        return remove_cards(self.game._composition.cards, seen, self.game.labels)

    def hand_columns(self, seat: int) -> range:
        return range(seat * self.game.hand_size, (seat + 1) * self.game.hand_size)

    def board_columns(self) -> range:
        return range(self.players * self.game.hand_size, len(self.row))


def _seat_number(game: Game, players: int, seat: object) -> int:
    if not isinstance(seat, str):
        return whole_number(seat, "a seat", 0, players - 1)
    names = game.seat_names(players)
    for spelling in (seat, seat.upper(), _COMPASS.get(seat.lower())):
        if spelling in names:
            return names.index(spelling)
    raise InputError(f"there is no seat {brief(seat)}; use 0 to {players - 1}, or {brief(names)}")


def _takes_ranges(game: Game) -> bool:
    cards = game._composition.cards
    one_pack = game.labels is None and max(cards) < PACK and len(set(cards)) == len(cards)
    return game.hand_size == 2 and one_pack


def _read_seat(game: Game, seat: Seat) -> list[int] | Range:
    if isinstance(seat, Range):
        if not _takes_ranges(game):
            raise InputError(f"a range needs two-card hands from one pack, unlike {game.name}'s")
        return seat
    if not isinstance(seat, str):
        return as_list(seat, game.labels)
    if not seat.strip():
        raise InputError('a seat\'s text is empty; write "random" for unknown cards')
    if seat.strip().lower() == "random" and seat not in (game.labels or ()):
        return []
    if not _takes_ranges(game):
        return as_list(seat, game.labels)
    try:
        cards = as_list(seat)
    except InputError as as_cards:
        try:
            return Range(seat)
        except InputError as as_range:
            raise InputError(f"as a range, {as_range}; as cards, {as_cards}") from None
    # "AhKh, QsQd" is a range; "Ah Kh Qs" is just too many cards.
    listed_pairs = all(len(as_list(part)) in (0, 2) for part in seat.replace(";", ",").split(","))
    return Range(seat) if len(cards) > 2 and listed_pairs else cards


def _simplified(hands: Range) -> list[int] | Range:
    """One hand is known cards, and all hands alike are unknown ones: neither can collide."""
    if len(hands) == 1:
        return as_list(hands.combos)
    every_hand = len(hands) == PACK * (PACK - 1) // 2 and len(set(hands.weights)) == 1
    return [] if every_hand else hands


def _padded(cards: list[int], size: int, holder: str) -> bytes:
    if len(cards) > size:
        raise InputError(f"too many cards: {holder} holds {size}, not {len(cards)}")
    return bytes(cards + [UNKNOWN] * (size - len(cards)))


def read_known(
    game: Game,
    players: int | None,
    hands: Hands = None,
    board: CardsLike | None = None,
    dead: CardsLike | None = None,
) -> Known:
    if hands is None or isinstance(hands, Mapping):
        by_seat = dict(hands or {})
    elif is_list(hands):
        players = game._seated(len(hands) if players is None else players)
        by_seat = dict(enumerate(hands[: players + 1]))
    else:
        raise InputTypeError(
            f'hands must be like {{0: "AsKs"}} or ["AsKs", ...], not {brief(hands)}'
        )
    players = game._seated(players)

    seats: dict[int, list[int] | Range] = {}
    for name, seat in by_seat.items():
        number = _seat_number(game, players, name)
        if number in seats:
            raise InputError(f"seat {brief(name)} is given twice")
        held = _read_seat(game, seat)
        seats[number] = _simplified(held) if isinstance(held, Range) else held
    row, ranges = b"", []
    for number in range(players):
        held = seats.get(number, [])
        if isinstance(held, Range):
            ranges.append((number, held))
            held = []
        row += _padded(held, game.hand_size, f"seat {number} of {game.name}")
    row += _padded(as_list(board, game.labels), game.board_size, f"the board of {game.name}")
    return Known(game, players, row, bytes(as_list(dead, game.labels)), tuple(ranges))
