"""Reads Portable Bridge Notation (PBN), version 2.1."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastdeck._support.checks import brief
from fastdeck.cards.bridge_notation import SEATS
from fastdeck.cards.names import PACK, UNKNOWN, name_of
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
_DASHES = str.maketrans("–—", "--")
_STRAY_DEAL = r'"?[NESW]:(?:[AKQJT\d-]*+\.){3}'
PBN_START = r'(?m)^(?:% *PBN|(?:\{[^{}\n]*\})? *\[ *[A-Za-z]\w*\s*")'
_SAME_AGAIN = '"#"'  # a tag's value in the game before
_MOST_BOARDS = 1 << 18  # that are remembered
_UNKNOWN = bytes([UNKNOWN])


class _Tag(NamedTuple):
    """A tag with no name is the empty line between two games."""

    line: int
    name: str = ""  # in lower case
    value: str = ""  # with its quotes


def _tags(lines: Iterable[Line]) -> Iterator[_Tag]:
    """Yield each tag, without comments and commentary."""
    opened = 0  # the line on which unfinished commentary began
    hides_a_deal = False
    before_last = last = ""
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


def _read_deal(value: str) -> bytes:
    if value[0] == value[-1] == '"' and value[2:3] == ":" and (plain := plain_cards(value[1:-1])):
        return plain
    match = re.fullmatch(r'"(?:##)?\s*(?:([NESWnesw]:[^"]*)|\??\s*)"', value)
    deal = match and match[1]
    for turn, hand in enumerate(deal[2:].split() if deal else ()):
        if not re.fullmatch(r"(?i)-|(?:[\dTJQKA-]*\.){3}[\dTJQKA-]*", hand.translate(_DASHES)):
            seat = SEATS[(SEATS.index(str(deal)[0].upper()) + turn) % len(SEATS)]
            raise InputError(f"seat {seat} must have four suits of ranks, not {brief(hand)}")
    cards = read_text(deal) if deal else [UNKNOWN] * PACK
    if match is None or len(cards) != PACK:
        raise InputError(f"a Deal must be a seat and four hands in quotes, not {brief(value)}")
    return bytes(cards)


class _Game(NamedTuple):
    line: int  # of its Deal tag
    cards: bytes  # North's hand first
    board: str | None  # its number, if it has one


def _games(tags: Iterable[_Tag], flaws: list[str]) -> Iterator[_Game]:
    """Yield each game that has a Deal tag."""
    has_tags = False
    deal_line = 0  # of the present game, if it has had a deal yet
    cards = b""
    board = last_board = None
    for line, name, value in tags:
        has_tags = has_tags or bool(name)
        if name == "board":
            board = last_board = last_board if value == _SAME_AGAIN else value
        elif name == "deal":
            try:
                dealt = cards if value == _SAME_AGAIN and cards else _read_deal(value)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            known = dealt.replace(_UNKNOWN, b"")
            if len(set(known)) < len(known) and not flaws:
                flaws.append(
                    f"line {line}: this deal has {name_of(max(known, key=known.count))} twice"
                )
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
    """A tournament plays each board at several tables, but it was shuffled only once."""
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
    games = _games(_tags(without_other_tags(lines, is_each_board_once)), stream.flaws)
    if is_each_board_once:
        games = _each_board_once(games, stream.notes)
    rows: Iterator[NumberedRow] = ((game.line, game.cards) for game in games)
    stream.batches = batched(rows)
    return stream
