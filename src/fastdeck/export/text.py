"""CSV, and Portable Bridge Notation."""

import codecs
import json
import re
from typing import BinaryIO

import numpy as np

from fastdeck._core.csv_rows import csv_rows
from fastdeck.cards.names import PACK, RANKS
from fastdeck.export.sheet import Batches, Sheet

_TEXT_BYTES = 4 << 20  # made at a time
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# Text that a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = rf"(?is)(?![^\W\d_]).*|true|false|({_MONTHS})[a-z]*\W*\d.*"


def _cell(text: str, guarded: bool) -> bytes:
    if guarded and re.fullmatch(_NOT_TEXT, text):
        text = "'" + text
    if re.search(r'[",;\t\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return b"," + text.encode(errors="backslashreplace")


def write_csv(file: BinaryIO, sheet: Sheet, batches: Batches, n: int) -> None:
    header = b"deal" + b"".join(_cell(column, True) for column in sheet.columns) + b"\n"
    cells = [_cell(name, sheet.about["labels"] is not None) for name in sheet.names]
    cells += [b","] * (256 - len(cells))
    if not b"".join([header, *cells]).isascii():
        file.write(codecs.BOM_UTF8)  # without it, Excel guesses another encoding
    file.write(header)
    step = max(1, _TEXT_BYTES // (len(sheet.columns) * max(map(len, cells))))
    for batch in batches:
        for first in range(0, len(batch.cards), step):
            rows = slice(first, first + step)
            file.write(csv_rows(batch.cards[rows], batch.numbers[rows], tuple(cells)))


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
    dealer, vulnerable = "NESW"[turn], _VULNERABLE[(turn + number // 4) % 4]
    return _BOARD.format(
        number + 1, dealer, vulnerable, dealer, " ".join(hands[turn:] + hands[:turn])
    )


def write_pbn(file: BinaryIO, sheet: Sheet, batches: Batches, n: int) -> None:
    notes = (f"% fastdeck {key}: {json.dumps(value)}\n" for key, value in sheet.about.items())
    file.write(("% PBN 2.1\n" + "".join(notes)).replace("\n", "\r\n").encode())
    for batch in batches:
        keys = _KEYS[batch.cards].reshape(-1, 4, 13)
        keys = np.concatenate([keys, np.broadcast_to(_DOTS, (len(keys), 4, 3))], axis=2)
        hands = _LETTERS[np.sort(keys, axis=2)].view("S16")[..., 0].astype(str)
        boards = map(_board, batch.numbers.tolist(), hands.tolist())
        file.write("".join(boards).replace("\n", "\r\n").encode())
