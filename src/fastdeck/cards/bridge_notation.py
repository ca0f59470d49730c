"""Cards written suit by suit, as bridge players and Portable Bridge Notation (PBN) write them."""

import re
from collections.abc import Container

from fastdeck._support.checks import brief
from fastdeck.cards.names import RANK_OF, SUIT_OF, SUIT_WORDS, UNKNOWN
from fastdeck.errors import InputError

HAND_SIZE = 13
SEATS = "NESW"

# These patterns are for text in lower case.
RANK = "(?:10|[2-9tqka]|j(?!oker))"
SUIT = "[cdhs♠-♧]"
VARIANT = "[\ufe0e\ufe0f]?"
DASH = "[-\u2013\u2014]"

_ANY_DASH = re.compile(DASH)
_SPELLINGS = {"s": "[s♠♤]", "h": "[h♥♡]", "d": "[d♦♢]", "c": "[c♣♧]"}
# Ranks after a space, unless they begin a card of their own, as in "♠A K♥" or "♠A 9 of clubs".
_SPACED = rf"(?:[ \xa0]+{RANK}++(?![\w.♠-♧]|[\s_]+(?:of|club|diamond|heart|spade)))"
_SUIT_CARDS = rf"{VARIANT}:?(?:[ ]*{DASH}|{RANK}*+{_SPACED}*+)"
# A suit without ranks is a void only among three or four suits in order. Elsewhere it is more
# likely to be a card that has lost its rank.
_IN_ORDER = "|".join(
    r"[\s,;/|]*+".join(_SPELLINGS[suit] + _SUIT_CARDS for suit in order)
    for order in ("shdc", "cdhs", "shd", "shc", "sdc", "hdc")
)
_DOTTED = r"\.".join([f"(?:{DASH}|{RANK}*+)"] * 4) + r"(?![\w.])"
_GIVEN = rf"(?:{_DOTTED}|-(?![\w.]))"
_SEAT_AND_CARDS = rf"s:\s*+(?:{RANK}{SUIT}{VARIANT})++(?!\w)"
# The x of "♠AKx" is a spade, which an unknown card would not record.
PATTERN = rf"""(?!{_SEAT_AND_CARDS})(?P<suits>{_IN_ORDER})(?!\w|[ ]*x)
    | (?P<deal>[nesw]:\s*+{_GIVEN}(?:\s++{_GIVEN})*+)
    | (?<![\w.])(?P<dotted>{_DOTTED})(?!\s++-)
    | (?!{_SEAT_AND_CARDS})
      (?P<one_suit>{SUIT}{VARIANT}:?{RANK}++|(?:[♠-♧]{VARIANT}:?|[cdhs]:){_SPACED}++)(?![ ]*x)"""


def _suit_cards(suit: int, ranks: str) -> list[int]:
    return [4 * RANK_OF[rank] + suit for rank in re.findall(RANK, ranks)]


def _read_dotted(hand: str) -> list[int]:
    """Read a hand with dots between its suits, which run from spades down to clubs."""
    suits = zip((3, 2, 1, 0), hand.lower().split("."), strict=False)
    return [card for suit, ranks in suits for card in _suit_cards(suit, ranks)]


def read_spaced(text: str) -> list[int] | None:
    """Read a whole hand whose suits have spaces between them, spades first: 92 74 AK7542 964.

    Return None for any other text.
    """
    suits = text.lower().split()
    if len(suits) != 4 or not all(re.fullmatch(f"{DASH}|{RANK}+", suit) for suit in suits):
        return None
    cards = _read_dotted(".".join(suits))
    return cards if len(cards) == len(set(cards)) == HAND_SIZE else None


def _read_deal(text: str) -> list[int]:
    """Read a deal that begins with its first seat, as in "E:", into 52 places, North's first."""
    hands = [_read_dotted(hand) for hand in text[2:].split()]
    if len(hands) != len(SEATS):
        raise InputError(
            f"{brief(text)} must list four hands, not {len(hands)}; write - for an unknown one"
        )
    first = SEATS.index(text[0].upper())
    cards = []
    for seat, name in enumerate(SEATS):
        hand = hands[seat - first]
        if len(hand) > HAND_SIZE:
            raise InputError(f"seat {name} has {len(hand)} cards in {brief(text)}")
        cards += hand + [UNKNOWN] * (HAND_SIZE - len(hand))
    return cards


def _dashed_suits(text: str) -> list[str]:
    """Return the suits that a hand's text marks as void with a dash."""
    suits = []
    for hand in re.finditer(PATTERN, text.lower(), re.VERBOSE):
        suits += re.findall(f"({SUIT}){VARIANT}:? *{DASH}", hand["suits"] or "")
        dotted = zip("shdc", (hand["dotted"] or "").split("."), strict=False)
        suits += [suit for suit, ranks in dotted if re.match(DASH, ranks)]
    return [SUIT_WORDS[SUIT_OF[suit]] for suit in suits]


def check_voids(cards: str, known: int, size: int, kept: Container[str] = ()) -> None:
    """Refuse a short hand with a void that is not `kept`, as filling it at random would lose it."""
    if known >= size or not _ANY_DASH.search(cards):
        return
    voids = _dashed_suits(cards)
    if any(suit not in kept for suit in voids):
        lengths = ", ".join(f"{suit}=0" for suit in voids)
        raise InputError(
            f"{brief(cards)} has a void and only {known} cards: keep the void with "
            f"Holding({brief(cards)}, {lengths}), or leave out the dash to allow any suit"
        )


def read(form: str, text: str) -> list[int]:
    """Read text that matched the group `form` of PATTERN. Return no cards if it is not cards."""
    if form == "deal":
        return _read_deal(text)
    if form == "dotted":
        return _read_dotted(text)
    suits = re.findall(f"({SUIT})([^cdhs♠-♧]*)", text.lower())
    cards = [card for suit, ranks in suits for card in _suit_cards(SUIT_OF[suit], ranks)]
    # Words such as "cat", "c52" and "DATA" have the form of a suit and its ranks.
    plain_word = text.isalnum() and not (text.isupper() and len(set(cards)) == len(cards))
    return [] if form == "one_suit" and len(cards) > 1 and plain_word else cards
