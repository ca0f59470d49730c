"""Writes and reads Portable Bridge Notation (PBN), version 2.1."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np

from fastdeck._support.checks import brief
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.names import PACK, RANKS, UNKNOWN
from fastdeck.cards.notation import read_text
from fastdeck.errors import InputError
from fastdeck.export.rows import NumberedRow
from fastdeck.export.schema import Batches, Schema

# Sorting a hand by these keys, with a dot's key after each suit but the last, spells it.
_SUIT_ROOM = 14
_KEYS = (_SUIT_ROOM * (3 - np.arange(PACK) % 4) + 12 - np.arange(PACK) // 4).astype(np.uint8)
_DOTS = np.array([13, 27, 41], np.uint8)
_LETTERS = np.frombuffer((RANKS[::-1] + ".").encode() * 4, np.uint8)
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
    """Deal i is board i + 1, with the dealer and vulnerability of duplicate bridge."""
    turn = number % 4
    dealer, vulnerable = SEATS[turn], _VULNERABLE[(turn + number // 4) % 4]
    return _BOARD.format(
        number + 1, dealer, vulnerable, dealer, " ".join(hands[turn:] + hands[:turn])
    )


def _clockwise_from_north(names: list[str]) -> list[int]:
    """Which seat of a game is North, East, South and West: by name, or else in that order."""
    compass = ("north", "east", "south", "west")
    points = {name: place for place, word in enumerate(compass) for name in (word, word[0])}
    places = [points.get(name.lower(), seat) for seat, name in enumerate(names)]
    if len(set(places)) < len(SEATS):
        raise InputError(f"PBN needs the seats N, E, S and W, and cannot place {brief(names)}")
    return [places.index(place) for place in range(len(SEATS))]


def write_pbn(file: BinaryIO, schema: Schema, batches: Batches, n: int) -> None:
    seats = _clockwise_from_north(schema.bridge_seats or [])
    notes = (f"% fastdeck {key}: {json.dumps(value)}\n" for key, value in schema.about.items())
    file.write(("% PBN 2.1\n" + "".join(notes)).replace("\n", "\r\n").encode())
    for batch in batches:
        keys = _KEYS[batch.cards].reshape(-1, 4, 13)[:, seats]
        keys = np.concatenate([keys, np.broadcast_to(_DOTS, (len(keys), 4, 3))], axis=2)
        hands = _LETTERS[np.sort(keys, axis=2)].view("S16")[..., 0].astype(str)
        boards = map(_board, batch.numbers.tolist(), hands.tolist())
        file.write("".join(boards).replace("\n", "\r\n").encode())


_TOKEN = r"""(?P<string>"(?:\\.|[^"\\])*+"?) | (?P<commentary>\{[^}]*+\}?) | (?P<comment>;.*)
    | [\[\]] | [^\s"{;\[\]]+"""
_STRAY_DEAL = r'"?[NESW]:(?:[AKQJT\d-]*+\.){3}'


def is_pbn(lines: Iterable[str]) -> bool:
    return any(re.match(r'%\s*PBN|\s*\[\s*[A-Za-z]\w*\s*"', line) for line in lines)


def _tokens(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Without comments and commentary. An empty token is the empty line between two games."""
    token, opened = re.compile(_TOKEN, re.VERBOSE), 0
    for number, line in lines:
        line = line.lstrip("\ufeff")
        if opened:
            _, closed, line = line.partition("}")
            opened = 0 if closed else opened
        elif line.startswith("%"):
            continue
        elif not line.strip():
            yield number, ""
        for match in token.finditer(line):
            if match.lastgroup == "commentary":
                opened = 0 if match[0].endswith("}") else number
            elif match.lastgroup != "comment":
                yield number, match[0]
    if opened:
        raise InputError(f"line {opened}: this commentary lacks its closing brace")


def _read_deal(token: str) -> bytes:
    match = re.fullmatch(r'"\s*(?:([NESWnesw]:[^"]*)|\??\s*)"', token)
    cards = read_text(match[1]) if match and match[1] else [UNKNOWN] * PACK
    if match is None or len(cards) != PACK:
        raise InputError(f"a Deal must be a seat and four hands in quotes, not {brief(token)}")
    return bytes(cards)


def read_pbn(lines: Iterable[tuple[int, str]]) -> Iterator[NumberedRow]:
    """The Deal tag of each game, North's hand first."""
    before, last, in_this_game, tags, deals = "", "", b"", 0, 0
    for number, token in _tokens(lines):
        if not token:
            in_this_game = b""
            continue
        if before == "[" and last.lower() == "deal":
            try:
                cards = _read_deal(token)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
            # A game may repeat a tag. Another deal is a game whose empty line was lost.
            if cards != in_this_game:
                yield number, cards
            in_this_game, deals = cards, deals + 1
        elif before != "[" and "." in token and re.match(_STRAY_DEAL, token):
            raise InputError(f"line {number}: {brief(token)} is not in a Deal tag")
        before, last, tags = last, token, tags + (token == "[")
    if tags and not deals:
        raise InputError("this PBN file has no Deal tag")
