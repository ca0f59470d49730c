"""Reads Portable Bridge Notation (PBN), version 2.1."""

import re
from collections.abc import Iterable, Iterator

from fastdeck._support.checks import brief
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.names import PACK, UNKNOWN, name_of
from fastdeck.cards.notation import read_text
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError
from fastdeck.reading.pbn_tags import without_other_tags
from fastdeck.reading.rows import Line, NumberedRow, RowStream, batched

_TOKEN = r"""(?P<string>"(?:\\.|[^"\\])*+"?) | (?P<commentary>\{[^}]*+\}?) | (?P<comment>;.*)
    | [\[\]] | [^\s"{;\[\]]+"""
_DEAL_TAG = re.compile(r'\[Deal ("[^"\\]*+")\]\n')  # as nearly every program writes it
_DASHES = str.maketrans("–—", "--")
_STRAY_DEAL = r'"?[NESW]:(?:[AKQJT\d-]*+\.){3}'
PBN_START = r'(?m)^(?:% *PBN|(?:\{[^{}\n]*\})? *\[ *[A-Za-z]\w*\s*")'


def _tokens(lines: Iterable[Line]) -> Iterator[tuple[int, str]]:
    """Without comments and commentary. An empty token is the empty line between two games."""
    token, opened, hides_a_deal = re.compile(_TOKEN, re.VERBOSE), 0, False
    for number, line in without_other_tags(lines):
        line = line.lstrip("\ufeff")
        if opened:
            inside, closed, line = line.partition("}")
            hides_a_deal |= bool(re.search(r'(?i)\[\s*deal\s*"', inside))
            if hides_a_deal and "{" in inside:  # any closing brace belongs to this later one
                break
            if closed:
                opened, hides_a_deal = 0, False
        elif line.startswith("%"):
            continue
        elif not line.strip():
            yield number, ""
            continue
        elif tag := _DEAL_TAG.fullmatch(line):
            yield from ((number, "["), (number, "Deal"), (number, tag[1]), (number, "]"))
            continue
        for match in token.finditer(line):
            if match.lastgroup == "commentary":
                opened = 0 if match[0].endswith("}") else number
            elif match.lastgroup != "comment":
                yield number, match[0]
    if opened:
        raise InputError(f"line {opened}: this commentary lacks its closing brace")


def _read_deal(token: str) -> bytes:
    if token[0] == token[-1] == '"' and token[2:3] == ":" and (plain := plain_cards(token[1:-1])):
        return plain
    match = re.fullmatch(r'"\s*(?:([NESWnesw]:[^"]*)|\??\s*)"', token)
    for turn, hand in enumerate(match[1][2:].split() if match and match[1] else ()):
        if not re.fullmatch(r"(?i)-|(?:[\dTJQKA-]*\.){3}[\dTJQKA-]*", hand.translate(_DASHES)):
            seat = SEATS[(SEATS.index(token.lstrip('" ').strip()[0].upper()) + turn) % len(SEATS)]
            raise InputError(f"seat {seat} must have four suits of ranks, not {brief(hand)}")
    cards = read_text(match[1]) if match and match[1] else [UNKNOWN] * PACK
    if match is None or len(cards) != PACK:
        raise InputError(f"a Deal must be a seat and four hands in quotes, not {brief(token)}")
    return bytes(cards)


def _deals(lines: Iterable[Line], flaws: list[str]) -> Iterator[NumberedRow]:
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
            known = cards.replace(bytes([UNKNOWN]), b"")
            if len(set(known)) < len(known) and not flaws:
                twice = name_of(max(known, key=known.count))
                flaws.append(f"line {number}: this deal has {twice} twice")
            # A game may repeat a tag. Another deal is a game whose empty line was lost.
            if cards != in_this_game:
                yield number, cards
            in_this_game, deals = cards, deals + 1
        elif before != "[" and "." in token and re.match(_STRAY_DEAL, token):
            raise InputError(f"line {number}: {brief(token)} is not in a Deal tag")
        before, last, tags = last, token, tags + (token == "[")
    if tags and not deals:
        raise InputError("this PBN file has no Deal tag")


def read_pbn(lines: Iterable[Line]) -> RowStream:
    flaws: list[str] = []
    rows = batched(_deals(lines, flaws))
    return RowStream(rows, "line", width=PACK, spelling="names", flaws=flaws)
