"""What is known of one seat: some cards, or a range."""

import contextlib
import re

from fastdeck._support.checks import brief
from fastdeck.cards.notation import read_text
from fastdeck.errors import InputError
from fastdeck.ranges.range import GAME_OF_SIZE, Range, check_top, hand_size_of, millionths_of

_FOUR_CARD_TERM = r"(?i)\s*(?:[2-9tjqka][cdhs]?|[x*]){4}(?![\w*+-])"
OMAHA_ADVICE = 'for Omaha, give game="omaha" (--game omaha)'


def _simplified(hands: Range) -> bytes | Range:
    """Return one hand as known cards, and all hands alike as none, so that neither can collide."""
    count = len(hands)
    if count == 1:
        return hands.combos.tobytes()
    weights = millionths_of(hands)
    every_hand = count == len(weights) and weights.min() == weights.max()
    return b"" if every_hand else hands


def _cards_refusal(text: str, as_cards: InputError) -> InputError:
    """Return the error for text that is not cards, in a game that takes no ranges."""
    if text.strip().isalnum() and set(text.lower()).isdisjoint("cdhsx"):
        return InputError(f"{brief(text)} has only ranks: give cards with suits, like Ac2d3h")
    if "xx" in text or "*" in text:
        return InputError(f"{as_cards}; ranges are for hands of two or four cards")
    return as_cards


def _range_refusal(text: str, size: int, as_cards: InputError, as_range: InputError) -> InputError:
    """Return the error for text that is neither cards nor a range."""
    if size == 2 and re.match(_FOUR_CARD_TERM, text):
        return InputError(
            f"{brief(text)} has four-card hands, and this game deals two; {OMAHA_ADVICE}"
        )
    return InputError(f"as a range, {as_range}; as cards, {as_cards}")


def read_seat(seat: str | Range, size: int, may_be_longer: bool = False) -> bytes | Range:
    """Read a seat as its known cards, or else as a range.

    `size` is the cards in a hand, or 0 if the game's deck takes no ranges.
    """
    game = GAME_OF_SIZE.get(size)
    if isinstance(seat, Range):
        if hand_size_of(seat) != size:
            cards = {2: "two", 4: "four"}[hand_size_of(seat)]
            raise InputError(
                f"this range needs {cards}-card hands from one pack, unlike this game's"
            )
        return _simplified(seat)
    if seat.strip().lower() == "random":
        return b""
    try:
        known = bytes(read_text(seat))
    except InputError as as_cards:
        if game is None:
            raise _cards_refusal(seat, as_cards) from None
        try:
            return _simplified(Range(seat, game))
        except InputError as as_range:
            raise _range_refusal(seat, size, as_cards, as_range) from None
    if game and len(known) > size and not may_be_longer:
        # "AhKh QsQd" is a range; "Ah Kh Qs Qd" is just too many cards.
        with contextlib.suppress(InputError):
            return _simplified(Range(seat, game))
    return known


def read_dealt_seat(seat: str | Range, size: int, pack: int) -> bytes | Range:
    """Do as `read_seat` does, for a seat that is dealt from a deck of `pack` cards."""
    held = read_seat(seat, size)
    check_top(seat, pack)
    return held
