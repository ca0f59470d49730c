"""Cards as text for a terminal, and as HTML for a notebook."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

import numpy as np

from fastdeck._support.checks import brief
from fastdeck.cards.arrays import Cards, CardsLike, as_cards, check_named, checked_labels
from fastdeck.cards.lines import LineWriter
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, HandStyle, Labels, Style, name_of
from fastdeck.cards.notation import read_text
from fastdeck.cards.own_labels import has_labels, shared_labels
from fastdeck.cards.pbn_text import pbn_lines
from fastdeck.errors import InputError

_STYLES = get_args(HandStyle)
_RED_SUITS = (1, 2)  # diamonds and hearts
_FACE = (
    "display:inline-block;min-width:1.9em;margin:1px;padding:.5em .25em;text-align:center;"
    "font:bold 1em sans-serif;border:1px solid #999;border-radius:4px;background:#fff"
)


def _pbn(cards: Cards, labels: Labels) -> str:
    if labels is not None:
        raise InputError("PBN is for the standard cards, and these have names of their own")
    text = pbn_lines(np.ascontiguousarray(cards))
    if text is None:
        check_named(cards)
        raise InputError(f"PBN has no way to write {name_of(int(cards[cards != UNKNOWN].max()))}")
    return text


def _may_need_quotes(labels: Sequence[str]) -> bool:
    return any("," in label or label != label.strip() for label in labels)


def _reads_back(names: list[str], labels: Sequence[str]) -> bool:
    """Say whether names read back with commas between them. If not, they need quotes."""
    if not _may_need_quotes(labels):
        return True
    try:
        return [name_of(card, labels) for card in read_text(", ".join(names), labels)] == names
    except InputError:
        return False


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _gap(labels: Labels, style: Style) -> str:
    return ", " if style == "long" or labels is not None else " "


@functools.lru_cache(maxsize=32)
def _line_writer(labels: Labels, style: Style) -> LineWriter | None:
    """Return the compiled writer, or None for names whose lines must each be looked at."""
    if labels is not None and _may_need_quotes(labels):
        return None
    count = RED_JOKER + 1 if labels is None else len(labels)
    names: list[str | None] = [None] * (UNKNOWN + 1)
    for card in (*range(count), UNKNOWN):
        names[card] = name_of(card, labels, style)
    return LineWriter(names, _gap(labels, style))


def cards_text(cards: Iterable[int], labels: Labels = None, style: HandStyle = "short") -> str:
    """Write one row of codes as text."""
    if style == "pbn":
        return _pbn(np.fromiter(cards, np.uint8), labels)
    names = [name_of(int(card), labels, style) for card in cards]
    if labels is not None and not _reads_back(names, labels):
        names = [name if name == "??" else _quoted(name) for name in names]
    return _gap(labels, style).join(names)


def deal_line(
    number: int,
    hands: Iterable[Iterable[int]],
    board: Iterable[int],
    labels: Labels = None,
    style: HandStyle = "short",
) -> str:
    """Write a deal as `fastdeck deal` does. The board is never sorted, as its order matters."""
    seats = " | ".join(cards_text(hand, labels, style) for hand in hands)
    shared = cards_text(board, labels, "short" if style == "pbn" else style)
    if not seats.strip(" |"):
        return f"{number}: board {shared}"
    return f"{number}: {seats}  board {shared}" if shared else f"{number}: {seats}"


def _own_labels(cards: object) -> Iterator[str | None]:
    """Yield the label that each card brings with it, in the order in which `as_cards` reads."""
    if isinstance(cards, set | frozenset) and all(isinstance(card, int) for card in cards):
        cards = sorted(cards)
    if isinstance(cards, list | tuple):
        for part in cards:
            yield from _own_labels(part)
    elif getattr(cards, "labels", None) and isinstance(cards, Iterable):  # a Deck
        yield from _own_labels(list(cards))
    elif isinstance(cards, int):
        yield getattr(cards, "label", None)
    else:
        yield from [None] * as_cards(cards).size  # type: ignore[arg-type]


def format_cards(cards: CardsLike, style: HandStyle = "short", *, labels: Labels = None) -> str:
    """Write cards as text, a line for each row.

    Parameters
    ----------
    cards : str, int, sequence or array
        Cards in any form that `parse_cards` takes.
    style : {"short", "symbols", "long", "file", "pbn"}
        "file" gives the names that card pictures often have. "pbn" sorts each row by suit and
        rank, spades first, and takes a row of 52 as the four hands of a deal, North's first.
    labels : sequence of str, optional
        A deck's own names for its cards. Cards drawn from such a deck bring theirs.

    Returns
    -------
    str
        A line for each row, which `parse_cards` reads back as that row.

    Examples
    --------
    >>> [format_cards([50, 45], style) for style in ("short", "symbols", "long", "file")]
    ['Ah Kd', 'A♥ K♦', 'ace of hearts, king of diamonds', 'ace_hearts king_diamonds']
    >>> format_cards("2c Ks Qd As", style="pbn")
    'AK..Q.2'
    """
    if style not in _STYLES:
        raise InputError(f"style must be one of {', '.join(_STYLES)}, not {brief(style)}")
    if labels is not None:
        labels = checked_labels(labels)
    elif has_labels(cards):
        labels = shared_labels(cards) or checked_labels(getattr(cards, "labels", None))
        if labels is None:
            return _with_own_names(cards, style)
    array = as_cards(cards, labels)
    if style == "pbn":
        return _pbn(array, labels)
    rows = array if array.ndim <= 2 else _as_rows(array)
    writer = _line_writer(labels, style)
    if writer is not None:
        text = writer.write(rows)
        if text is not None:
            return text
    check_named(array, labels)
    return "\n".join(cards_text(row, labels, style) for row in _as_rows(array))


def _as_rows(cards: Cards) -> Cards:
    width = cards.shape[-1]
    return cards.reshape(cards.size // max(width, 1), width)


def _with_own_names(cards: CardsLike, style: HandStyle) -> str:
    """Write hands from different decks, which may give one code different names."""
    array = as_cards(cards)
    width = array.shape[-1]
    pairs = zip(_own_labels(cards), array.flat, strict=True)
    names = [label or name_of(int(card)) for label, card in pairs]
    by_row = (names[first : first + width] for first in range(0, len(names), width))
    return "\n".join(cards_text(range(width), row, style) for row in by_row)


def card_html(card: int, label: str | None = None) -> str:
    """Draw one card as HTML."""
    import html

    is_red = label is None and (card == RED_JOKER or (card < PACK and card % 4 in _RED_SUITS))
    face = html.escape(name_of(card, None, "symbols") if label is None else label)
    return f'<span style="{_FACE};color:{"#c00" if is_red else "#111"}">{face}</span>'


def cards_html(cards: Iterable[int], labels: Labels = None) -> str:
    """Draw a row of cards as HTML."""
    return "".join(card_html(int(card), labels[card] if labels else None) for card in cards)


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str) -> str:
    """Draw a table. `header` and `caption` are text; the cells of `rows` are HTML already."""
    import html

    head = "".join(f"<th>{html.escape(name)}</th>" for name in header)
    body = ""
    for row in rows:
        cells = "".join(f"<td>{cell}</td>" for cell in row)
        body += f"<tr>{cells}</tr>"
    return f"<table><caption>{html.escape(caption)}</caption><tr>{head}</tr>{body}</table>"
