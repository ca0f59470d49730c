"""Reads Portable Bridge Notation (PBN), version 2.1."""

import re
from collections.abc import Iterable, Iterator

from fastdeck._support.checks import brief
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.cards.notation import read_text
from fastdeck.errors import InputError
from fastdeck.reading.rows import NumberedRow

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
