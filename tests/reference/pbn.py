"""Hands as PBN writes them, in plain Python."""

PACK, HAND_SIZE, UNKNOWN, RANKS = 52, 13, 255, "23456789TJQKA"


def _dotted(cards):
    known = sorted((card for card in cards if card != UNKNOWN), reverse=True)
    suits = ("".join(RANKS[c // 4] for c in known if c % 4 == suit) for suit in (3, 2, 1, 0))
    return ".".join(suits) if known else "-"


def pbn_text(cards):
    """One hand, sorted; or the four hands of a whole deal, North's first."""
    if len(cards) == PACK:
        hands = (cards[first : first + HAND_SIZE] for first in range(0, PACK, HAND_SIZE))
        return "N:" + " ".join(map(_dotted, hands))
    hand, unknown = _dotted(cards), ["??"] * cards.count(UNKNOWN)
    if hand == "-":
        return hand if len(cards) == HAND_SIZE else " ".join(unknown)
    return " ".join([hand, *unknown])
