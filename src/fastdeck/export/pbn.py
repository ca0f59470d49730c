"""Writes Portable Bridge Notation (PBN), version 2.1."""

import json
from typing import BinaryIO

from fastdeck._support.checks import brief
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.display import format_cards
from fastdeck.cards.names import PACK
from fastdeck.errors import InputError
from fastdeck.export.schema import Batches, Schema

_LONGEST_LINE = 255
_VULNERABLE = ("None", "NS", "EW", "All")
_BOARD = """
[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Board "{}"]
[West "?"]
[North "?"]
[East "?"]
[South "?"]
[Dealer "{}"]
[Vulnerable "{}"]
[Deal "{}:{}"]
[Scoring "?"]
[Declarer "?"]
[Contract "?"]
[Result "?"]
"""


def _board(number: int, hands: list[str]) -> str:
    """Write deal i as board i + 1, with the dealer and vulnerability of duplicate bridge."""
    turn = number % 4
    dealer = SEATS[turn]
    vulnerable = _VULNERABLE[(turn + number // 4) % 4]
    from_the_dealer = " ".join(hands[turn:] + hands[:turn])
    return _BOARD.format(number + 1, dealer, vulnerable, dealer, from_the_dealer)


def _clockwise_from_north(names: list[str]) -> list[int]:
    """Find the seats that are North, East, South and West: by name, or else in that order."""
    compass = ("north", "east", "south", "west")
    points = {name: place for place, word in enumerate(compass) for name in (word, word[0])}
    places = [points.get(name.lower(), seat) for seat, name in enumerate(names)]
    if len(set(places)) < len(SEATS):
        raise InputError(f"PBN needs the seats N, E, S and W, and cannot place {brief(names)}")
    return [places.index(place) for place in range(len(SEATS))]


def _note(key: str, text: str) -> str:
    """Write a comment that records `text` under `key`.

    Text that is too long for a line goes on in further ones, whose key ends in a plus.
    """
    room = _LONGEST_LINE - len(f"% fastdeck {key}+: \r\n")
    parts = [text[start : start + room] for start in range(0, len(text), room)]
    return f"% fastdeck {key}: " + f"\n% fastdeck {key}+: ".join(parts) + "\n"


def _write_text(file: BinaryIO, text: str) -> None:
    file.write(text.replace("\n", "\r\n").encode())


def write_pbn(file: BinaryIO, schema: Schema, batches: Batches, n: int) -> None:
    """Write the schema's record as comments, and then each deal as a board."""
    seats = _clockwise_from_north(schema.bridge_seats or [])
    notes = (_note(key, json.dumps(value)) for key, value in schema.about.items())
    _write_text(file, "% PBN 2.1\n" + "".join(notes))
    for batch in batches:
        cards = batch.cards.reshape(-1, 4, 13)[:, seats].reshape(-1, PACK)
        lines = format_cards(cards, "pbn").splitlines()
        deals = (line[2:].split() for line in lines)  # without their leading "N:"
        boards = map(_board, batch.numbers.tolist(), deals)
        _write_text(file, "".join(boards))
