"""Reads Portable Bridge Notation (PBN), version 2.1."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastdeck._support.checks import brief
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.names import PACK, UNKNOWN_BYTE, name_of
from fastdeck.cards.notation import read_text
from fastdeck.cards.reader import plain_cards
from fastdeck.errors import InputError
from fastdeck.reading.pbn_tags import without_other_tags
from fastdeck.reading.rows import Line, NumberedRow, RowStream, batched

_TOKEN = re.compile(
    r"""(?P<string>"(?:\\.|[^"\\])*+"?) | (?P<commentary>\{[^}]*+\}?) | (?P<comment>;.*)
    | [\[\]] | [^\s"{;\[\]]+""",
    re.VERBOSE,
)
_PLAIN_TAG = re.compile(r'\[(Deal|Board) ("[^"\\]*+")\]\n')  # as nearly every program writes them
_DEAL_VALUE = r'"(?:##)?\s*(?:([NESWnesw]:[^"]*)|\??\s*)"'  # its group is empty if it is unknown
_HAND = r"(?i)-|(?:[\dTJQKA-]*\.){3}[\dTJQKA-]*"
_DASHES = str.maketrans("–—", "--")
_STRAY_DEAL = r'"?[NESW]:(?:[AKQJT\d-]*+\.){3}'
PBN_START = r'(?m)^(?:% *PBN|(?:\{[^{}\n]*\})? *\[ *[A-Za-z]\w*\s*")'
_SAME_AGAIN = '"#"'  # a tag's value in the game before
_MOST_BOARDS = 1 << 18  # that are remembered


class _Tag(NamedTuple):
    """A tag of a game. One with no name is the empty line between two games."""

    line: int
    name: str = ""  # in lower case
    value: str = ""  # with its quotes


def _tags(lines: Iterable[Line]) -> Iterator[_Tag]:
    """Yield each tag, without comments and commentary."""
    opened = 0  # the line on which unfinished commentary began
    hides_a_deal = False
    before_last = ""  # the last two tokens
    last = ""
    for number, line in lines:
        if opened:
            inside, closed, line = line.partition("}")
            hides_a_deal |= bool(re.search(r'(?i)\[\s*deal\s*"', inside))
            if hides_a_deal and "{" in inside:  # any closing brace belongs to this later one
                break
            if closed:
                opened = 0
                hides_a_deal = False
        elif plain := _PLAIN_TAG.fullmatch(line):
            yield _Tag(number, plain[1].lower(), plain[2])
            continue
        elif line.startswith("%"):
            continue
        elif line.isspace():
            yield _Tag(number)
            continue
        for token in _TOKEN.finditer(line):
            if token.lastgroup == "commentary":
                opened = 0 if token[0].endswith("}") else number
            elif token.lastgroup != "comment":
                if before_last == "[":
                    yield _Tag(number, last.lower(), token[0])
                elif "." in token[0] and re.match(_STRAY_DEAL, token[0]):
                    raise InputError(f"line {number}: {brief(token[0])} is not in a Deal tag")
                before_last = last
                last = token[0]
    if opened:
        raise InputError(f"line {opened}: this commentary lacks its closing brace")


def _check_suits(deal: str) -> None:
    """Refuse a deal, such as N:AK.QJ..., in which a hand is not four suits of ranks."""
    first_seat = SEATS.index(deal[0].upper())
    for turn, hand in enumerate(deal[2:].split()):
        if not re.fullmatch(_HAND, hand.translate(_DASHES)):
            seat = SEATS[(first_seat + turn) % len(SEATS)]
            raise InputError(f"seat {seat} must have four suits of ranks, not {brief(hand)}")


def _read_deal(value: str) -> bytes:
    """Read the value of a Deal tag, with its quotes."""
    if value[0] == value[-1] == '"' and value[2:3] == ":":
        plain = plain_cards(value[1:-1])
        if plain:
            return plain
    match = re.fullmatch(_DEAL_VALUE, value)
    if match:
        deal = match[1]
        if not deal:
            return UNKNOWN_BYTE * PACK
        _check_suits(deal)
        cards = read_text(deal)
        if len(cards) == PACK:
            return bytes(cards)
    raise InputError(f"a Deal must be a seat and four hands in quotes, not {brief(value)}")


class _Game(NamedTuple):
    """A game that has a deal."""

    line: int  # of its Deal tag
    cards: bytes  # North's hand first
    board: str | None  # its number, if it has one


def _games(tags: Iterable[_Tag], flaws: list[str]) -> Iterator[_Game]:
    """Yield each game that has a Deal tag. The first deal that repeats a card goes in `flaws`."""
    has_tags = False
    deal_line = 0  # of the present game, if it has had a deal yet
    cards = b""
    board = None  # of the present game
    last_board = None  # of the last game that had one
    for line, name, value in tags:
        if name:
            has_tags = True
        if name == "board":
            if value != _SAME_AGAIN:
                last_board = value
            board = last_board
        elif name == "deal":
            try:
                dealt = cards if value == _SAME_AGAIN and cards else _read_deal(value)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            known = dealt.replace(UNKNOWN_BYTE, b"")
            if len(set(known)) < len(known) and not flaws:
                repeated = max(known, key=known.count)
                flaws.append(f"line {line}: this deal has {name_of(repeated)} twice")
            # A game may repeat a tag. Another deal is a game whose empty line was lost.
            if deal_line and dealt != cards:
                yield _Game(deal_line, cards, None)
            if not deal_line or dealt != cards:
                deal_line = line
            cards = dealt
        elif not name and deal_line:
            yield _Game(deal_line, cards, board)
            deal_line = 0
            board = None
    if deal_line:
        yield _Game(deal_line, cards, board)
    if has_tags and not cards:
        raise InputError("this PBN file has no Deal tag")


def _each_board_once(games: Iterable[_Game], notes: list[str]) -> Iterator[_Game]:
    """Leave out the repeats of a board, which is played at several tables but shuffled once."""
    seen: set[tuple[str | None, bytes]] = set()
    repeats = 0
    for game in games:
        if game.board is not None and (game.board, game.cards) in seen:
            repeats += 1
            continue
        if len(seen) == _MOST_BOARDS:
            seen.clear()
        seen.add((game.board, game.cards))
        yield game
    if repeats:
        notes.append(
            f"A board that came again under its own number was counted once; {repeats:,} such "
            "games were left out."
        )


def read_pbn(lines: Iterable[Line], is_each_board_once: bool) -> RowStream:
    """Read each game's deal."""
    stream = RowStream(iter(()), "line", width=PACK, spelling="names")
    tags = _tags(without_other_tags(lines, keeps_boards=is_each_board_once))
    games = _games(tags, stream.flaws)
    if is_each_board_once:
        games = _each_board_once(games, stream.notes)
    rows: Iterator[NumberedRow] = ((game.line, game.cards) for game in games)
    stream.batches = batched(rows)
    return stream
