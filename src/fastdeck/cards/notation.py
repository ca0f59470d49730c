"""The one parser for cards written as text."""

import functools
import re

from fastdeck._support.checks import brief
from fastdeck.cards.names import (
    BLACK_JOKER,
    RANK_WORDS,
    RANKS,
    RED_JOKER,
    SUIT_SYMBOLS,
    SUIT_WORDS,
    SUITS,
    UNKNOWN,
    Labels,
)
from fastdeck.errors import InputError

_RANK_OF = {
    **{name: rank for names in (RANKS.lower(), RANK_WORDS) for rank, name in enumerate(names)},
    "10": 8,
    "deuce": 0,
}
_SUIT_OF = {
    name: suit
    for names in (SUITS, SUIT_SYMBOLS, "♧♢♡♤", SUIT_WORDS, [word[:-1] for word in SUIT_WORDS])
    for suit, name in enumerate(names)
}
# Unicode's playing cards run ace, 2 .. 10, jack, knight, queen, king in spades, hearts, ...
_GLYPHS = {
    chr(0x1F0A0 + 16 * (3 - suit) + place): 4 * rank + suit
    for suit in range(4)
    for rank, place in enumerate((*range(2, 12), 13, 14, 1))
}
_OTHERS = {
    **_GLYPHS,
    **dict.fromkeys(("bj", "joker", "blackjoker", "\U0001f0cf"), BLACK_JOKER),
    **dict.fromkeys(("rj", "redjoker", "\U0001f0bf", "\U0001f0df"), RED_JOKER),
    **dict.fromkeys(("??", "?", "unknown", "\U0001f0a0"), UNKNOWN),
}

# Between cards: white space, list punctuation, byte-order marks and zero-width spaces.
_GAP = r"\s,;\[\]()'\"\ufeff\u200b"
_VARIANT = "[\ufe0e\ufe0f]?"


@functools.cache
def _pattern() -> re.Pattern[str]:
    rank, suit = "10|[2-9tjqka]", "[cdhs♣♦♥♠♧♢♡♤]"
    return re.compile(
        rf"""[{_GAP}]+
        | (?P<rank_word>{"|".join(RANK_WORDS)}|deuce|{rank})(?:[\s_]+of)?[\s_]+
          (?P<suit_word>(?:club|diamond|heart|spade)s?)(?![a-z])
        | (?P<other>(?:(?:black|red)[\s_]*)?joker|unknown|[br]j|\?\??|[\U0001f0a0-\U0001f0df])
          {_VARIANT}
        | (?P<rank>{rank})(?P<suit>{suit}){_VARIANT}
        | (?P<suit_first>{suit}){_VARIANT}(?P<rank_last>{rank})""",
        re.VERBOSE,
    )


def _refusal(text: str, folded: str, at: int) -> InputError:
    source = text if len(text) == len(folded) else folded
    start = max(0, at - 40)
    before = re.split(f"[{_GAP}]", source[start:at])[-1]
    part = re.split(f"[{_GAP}]", source[at : at + 40])[0]
    place = f" in {brief(before + part)}" if before else ""
    return InputError(
        f"{brief(part)}{place} is not a card; write a rank and a suit, like Ah or 10d"
    )


def _read_labels(text: str, labels: list[str]) -> list[int]:
    if text in labels:
        return [labels.index(text)]
    cards = []
    for part in filter(None, map(str.strip, text.split(","))):
        for name in [part] if part in labels else part.split():
            if name not in labels and name != "??":
                raise InputError(f"{brief(part)} is not one of this deck's cards, {brief(labels)}")
            cards.append(labels.index(name) if name in labels else UNKNOWN)
    return cards


def read_text(text: str, labels: Labels = None) -> list[int]:
    """The cards that `text` names. Every character is accounted for, or it is refused."""
    if labels is not None:
        return _read_labels(text, list(labels))
    folded, cards, at = text.lower(), [], 0
    while at < len(folded):
        match = _pattern().match(folded, at)
        if match is None:
            raise _refusal(text, folded, at)
        if match["other"]:
            card = _OTHERS.get(re.sub(r"[\s_]", "", match["other"]))
            if card is None:  # a knight, or a gap in the block
                raise _refusal(text, folded, at)
            cards.append(card)
        elif rank := match["rank"] or match["rank_last"] or match["rank_word"]:
            suit = match["suit"] or match["suit_first"] or match["suit_word"]
            cards.append(4 * _RANK_OF[rank] + _SUIT_OF[suit])
        at = match.end()
    return cards
