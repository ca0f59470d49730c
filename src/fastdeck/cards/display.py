"""Cards as text for a terminal, and as HTML for a notebook."""

from collections.abc import Iterable, Sequence
from typing import get_args

from fastdeck._support.checks import brief, is_list
from fastdeck.cards.arrays import CardsLike, as_cards, check_named
from fastdeck.cards.names import PACK, RED_JOKER, Labels, Style, name_of
from fastdeck.errors import InputError, InputTypeError

_FACE = (
    "display:inline-block;min-width:1.9em;margin:1px;padding:.5em .25em;text-align:center;"
    "font:bold 1em sans-serif;border:1px solid #999;border-radius:4px;background:#fff"
)


def cards_text(cards: Iterable[int], labels: Labels = None, style: Style = "short") -> str:
    gap = ", " if style == "long" or labels is not None else " "
    return gap.join(name_of(int(card), labels, style) for card in cards)


def format_cards(cards: CardsLike, style: Style = "short", *, labels: Labels = None) -> str:
    """Cards as text, a line for each row. `parse_cards` reads any line back.

    >>> [format_cards([50, 45], style) for style in ("short", "symbols", "long", "file")]
    ['Ah Kd', 'A♥ K♦', 'ace of hearts, king of diamonds', 'ace_hearts king_diamonds']

    `labels` are a deck's own names for its cards; cards drawn from such a deck bring theirs.
    """
    if style not in get_args(Style):
        raise InputError(f"style must be one of {', '.join(get_args(Style))}, not {brief(style)}")
    labels = getattr(cards, "labels", None) if labels is None else labels
    if labels is not None and not (is_list(labels) and all(isinstance(x, str) for x in labels)):
        raise InputTypeError(f"labels must be a list of names, not {brief(labels)}")
    own = cards if isinstance(cards, list | tuple) else [cards]
    if labels is None and own and all(getattr(card, "label", None) for card in own):
        return ", ".join(map(str, own))
    array = as_cards(cards, labels)
    check_named(array, labels)
    rows = array.reshape(array.size // max(array.shape[-1], 1), array.shape[-1])
    return "\n".join(cards_text(row, labels, style) for row in rows)


def card_html(card: int, label: str | None = None) -> str:
    import html

    red = label is None and (card == RED_JOKER or (card < PACK and card % 4 in (1, 2)))
    face = html.escape(name_of(card, None, "symbols") if label is None else label)
    return f'<span style="{_FACE};color:{"#c00" if red else "#111"}">{face}</span>'


def cards_html(cards: Iterable[int], labels: Labels = None) -> str:
    return "".join(card_html(int(card), labels[card] if labels else None) for card in cards)


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str) -> str:
    """`header` and `caption` are text; the cells of `rows` are HTML already."""
    import html

    head = "".join(f"<th>{html.escape(name)}</th>" for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><caption>{html.escape(caption)}</caption><tr>{head}</tr>{body}</table>"
