"""The one parser for cards written as text."""

import functools
import re
from collections.abc import Iterator

from fastdeck._support.checks import brief
from fastdeck.cards import bridge_notation as bridge
from fastdeck.cards.names import (
    BLACK_JOKER,
    JOKERS,
    RANK_OF,
    RANK_WORDS,
    RED_JOKER,
    SUIT_OF,
    UNKNOWN,
    Labels,
)
from fastdeck.errors import InputError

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
    **dict.fromkeys(("??", "?", "xx", "x", "", "\U0001f0a0"), UNKNOWN),  # "" is what __ leaves
    **dict.fromkeys(("unknown", "unknownofunknowns"), UNKNOWN),
}

# Between cards, as white space is: list punctuation, byte-order marks and zero-width spaces.
SEPARATORS = ",;|/[]()'\"\ufeff\u200b"
_GAP = rf"\s{re.escape(SEPARATORS)}"
_LONGEST_SHORT_NAME = 4  # 10, a suit symbol and its variant selector
_LONGEST_SPACED_HAND = 63  # characters
_QUOTED = 40  # characters on each side of a fault, at most


@functools.cache
def _pattern() -> re.Pattern[str]:
    rank = bridge.RANK
    suit = bridge.SUIT
    variant = bridge.VARIANT
    card = f"{rank}{suit}{variant}"
    edge = r"[\w?♠-♧\ufe0e\ufe0f]"
    return re.compile(
        rf"""(?<={edge})\s++{bridge.DASH}\s++(?={edge})(?!{rank}*+\.)
        | [{_GAP}]+
        | (?<![\w♠-♧-])(?P<dashed>{card}(?:-{card})++)(?![\w-])
        | (?: (?P<rank_word>{"|".join(RANK_WORDS)}|deuce|trey|{rank})(?:[\s_]+of)?[\s_]+
              (?P<suit_word>(?:club|diamond|heart|spade)s?)(?![a-z])
            | (?P<rank>{rank})(?P<suit>{suit}){variant}
            | (?P<other>(?:(?:black|red)[\s_]*)?joker|unknown(?:\ of\ unknowns)?|[br]j
                |\?\??|xx|(?<!x)x|__|[\U0001f0a0-\U0001f0df]){variant}
          ) (?:(?=(?P<aside>\s*+[(\[](?P<again>[^()\[\]]{{1,30}})[)\]])))?
        | {bridge.PATTERN}""",
        re.VERBOSE,
    )


def _refusal(text: str, at: int) -> InputError:
    """Return the error for text that is no card from `at` on."""
    before = re.split(f"[{_GAP}]", text[max(0, at - _QUOTED) : at])[-1]
    part = re.split(f"[{_GAP}]", text[at : at + _QUOTED])[0]
    place = f" in {brief(before + part)}" if before else ""
    advice = "write a rank and a suit, like Ah or 10d"
    if part.lower() in SUIT_OF or part.count(".") > 1:
        advice += ", or all four suits of a bridge hand, like AK2..T98.J4"
    return InputError(f"{brief(part)}{place} is not a card; {advice}")


def _one_card(match: re.Match[str]) -> int | None:
    """Return the card that a match names, or None if it is not a single card."""
    rank = match["rank"] or match["rank_word"]
    if rank:
        return 4 * RANK_OF[rank] + SUIT_OF[match["suit"] or match["suit_word"]]
    if match["other"]:  # a knight, or a gap in Unicode's block, is not found
        return _OTHERS.get(re.sub(r"[\s_]", "", match["other"]))
    return None


def _is_named_again(match: re.Match[str], card: int) -> bool:
    """Say whether a card is followed by its other name, as in "nine of clubs (9c)".

    One of the names is spelt out, and the other is short.
    """
    again = _pattern().fullmatch(match["again"].strip())
    if again is None:
        return False
    second_card = _one_card(again)
    if second_card is None:
        return False
    is_aside = (len(match[0]) > _LONGEST_SHORT_NAME) != (len(again[0]) > _LONGEST_SHORT_NAME)
    if is_aside and second_card != card and (match["rank_word"] or again["rank_word"]):
        raise InputError(
            f"{brief(match[0] + match['aside'])} gives one card two names that differ; for two "
            "cards, leave out the brackets"
        )
    return is_aside and second_card == card


def _read_dashed(text: str) -> list[int]:
    """Read cards with dashes between them, unless they could be the ends of a run in one suit."""
    cards = [card for name in text.split("-") for card in read_text(name)]
    if len(cards) == 2 and cards[0] % 4 == cards[1] % 4 and abs(cards[0] - cards[1]) > 4:
        raise InputError(f"{brief(text)} could be two cards or a run: list them with spaces")
    return cards


def _read_next(text: str, folded: str, at: int) -> tuple[list[int], int]:
    """Return the cards of the one name, hand or gap that starts at `at`, and where it ends."""
    match = _pattern().match(folded, at)
    if match is None:
        raise _refusal(text, at)
    if match.lastgroup is None:
        return [], match.end()
    card = _one_card(match)
    if card is not None:
        if match["aside"] and _is_named_again(match, card):
            return [card], match.end("aside")
        return [card], match.end()
    written = text[at : match.end()]
    cards = _read_dashed(written) if match["dashed"] else bridge.read(match.lastgroup, written)
    if not cards:
        raise _refusal(text, at)
    return cards, match.end()


def _unquoted(text: str) -> list[str] | None:
    """Read names that are all in quotes, or else return None.

    That is how `format_cards` writes those that could be misread.
    """
    name = r'"(?:[^"]|"")*+"|\?\?'
    if not re.fullmatch(rf"(?:[\s,]*+(?:{name}))++[\s,]*+", text):
        return None
    return [
        part.removeprefix('"').removesuffix('"').replace('""', '"')
        for part in re.findall(name, text)
    ]


def _split_labels(line: str, labels: list[str]) -> Iterator[str]:
    """Split a line at its commas, but for those that only make sense inside a name.

    A part that is no name is split at its spaces, if that gives only names.
    """
    parts = line.split(",")
    most_parts = max((label.count(",") for label in labels), default=0) + 1
    at = 0
    while at < len(parts):
        for stop in range(at + 1, min(at + most_parts, len(parts)) + 1):
            name = _in_own_case(",".join(parts[at:stop]).strip(), labels)
            if name in labels:
                yield name
                at = stop
                break
        else:
            part = parts[at].strip()
            words = [_in_own_case(word, labels) for word in part.split()]
            yield from words if _are_names(words, labels) else [part]
            at += 1


def _are_names(names: list[str], labels: list[str]) -> bool:
    return {*names} <= {*labels, "??"}


def _in_own_case(name: str, labels: list[str]) -> str:
    """Return the deck's spelling of a name, if just one differs from it only in letter case."""
    if name in labels:
        return name
    alike = [label for label in labels if label.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def _read_labels(text: str, labels: list[str]) -> list[int]:
    """Read text that holds a deck's own names."""
    if text in labels:
        return [labels.index(text)]
    cards = []
    for line in text.splitlines():
        quoted = _unquoted(line) if '"' in line else None
        names = quoted if quoted and _are_names(quoted, labels) else _split_labels(line, labels)
        for name in names:
            if name not in labels and name != "??":
                raise InputError(f"{brief(name)} is not one of this deck's cards, {brief(labels)}")
            cards.append(labels.index(name) if name in labels else UNKNOWN)
    return cards


def read_text(text: str, labels: Labels = None) -> list[int]:
    """Return the cards that `text` names. Every character is accounted for, or it is refused."""
    if labels is not None:
        return _read_labels(text, list(labels))
    if text.strip() == "-":
        return [UNKNOWN] * bridge.HAND_SIZE
    if len(text) <= _LONGEST_SPACED_HAND:
        hand = bridge.read_spaced(text)
        if hand:
            return hand
    folded = text.lower()
    if len(folded) != len(text):  # a refusal quotes the text by its places in `folded`
        text = folded
    cards = []
    at = 0
    while at < len(text):
        next_cards, at = _read_next(text, folded, at)
        cards += next_cards
    return cards


def cards_named(text: str, labels: Labels) -> list[int] | None:
    """Return the cards that `text` names, or None if it is not cards."""
    try:
        return read_text(text, labels)
    except InputError:
        return None


@functools.lru_cache(maxsize=1024)
def codes_called(text: str, labels: tuple[str, ...] | None) -> tuple[int, ...]:
    """Return the codes that equal `text`: the one card that it names, or both for "joker"."""
    if labels is None and text.strip().lower() == "joker":
        return tuple(JOKERS)
    cards = cards_named(text, labels) or []
    return tuple(cards) if len(cards) == 1 else ()
