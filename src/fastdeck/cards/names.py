"""What each card is called. A card is 4 * rank + suit."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

PACK = 52
BLACK_JOKER = 52
RED_JOKER = 53
JOKERS = bytes([BLACK_JOKER, RED_JOKER])
UNKNOWN = 255
"""The code of a card that is not known, written "??". It also pads short rows."""
UNKNOWN_BYTE = bytes([UNKNOWN])

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
RANK_WORDS = (
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
    "ace",
)
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
_JACK = RANKS.index("J")

# Every spelling that is read, in lower case.
RANK_OF = {
    **{name: rank for names in (RANKS.lower(), RANK_WORDS) for rank, name in enumerate(names)},
    "10": 8,
    "deuce": 0,
    "trey": 1,
}
RANK_OF_PLURAL = {
    f"{word}s".replace("xs", "xes"): rank for word, rank in RANK_OF.items() if len(word) > 2
}
SUIT_OF = {
    name: suit
    for names in (SUITS, SUIT_SYMBOLS, "♧♢♡♤", SUIT_WORDS, [word[:-1] for word in SUIT_WORDS])
    for suit, name in enumerate(names)
}

Style: TypeAlias = Literal["short", "symbols", "long", "file"]
HandStyle: TypeAlias = Literal[Style, "pbn"]
Labels: TypeAlias = Sequence[str] | None

_OTHER_NAMES = {
    BLACK_JOKER: ("BJ", "black joker"),
    RED_JOKER: ("RJ", "red joker"),
    UNKNOWN: ("??", "unknown"),
}


def name_of(card: int, labels: Labels = None, style: Style = "short") -> str:
    """Return a card's name: its deck's own if there are `labels`, or else the one in this style."""
    if labels is not None and card != UNKNOWN:
        return labels[card] if card < len(labels) else f"#{card}"
    if card >= PACK:
        short, long = _OTHER_NAMES.get(card, (f"#{card}", f"card {card}"))
        return {"long": long, "file": long.replace(" ", "_")}.get(style, short)
    rank, suit = divmod(card, 4)
    if style == "long":
        return f"{RANK_WORDS[rank]} of {SUIT_WORDS[suit]}"
    if style == "file":
        return f"{rank + 2 if rank < _JACK else RANK_WORDS[rank]}_{SUIT_WORDS[suit]}"
    return RANKS[rank] + (SUIT_SYMBOLS if style == "symbols" else SUITS)[suit]
