"""Works out the deck from a source's first rows."""

from collections import Counter

import numpy as np

from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import MOST_CARDS, SHORT, STANDARD, Composition
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN
from fastdeck.errors import InputError
from fastdeck.fairness.audited_deck import AuditedDeck
from fastdeck.reading.rows import Spelling

_NAME_THE_DECK = "name the deck (deck=, or --deck and --packs)"
# By their ranks: from the ace down, as for euchre and skat; and the two packs of 40.
_STRIPPED_PACKS = [
    *(set(range(lowest, 13)) for lowest in range(3, 9)),
    set(range(13)) - {6, 7, 8},
    set(range(13)) - {9, 10, 11},
]
_SURELY_SEEN = 15  # a card that is expected this often is not missing by chance


def _common_cards(rows: Cards) -> list[int]:
    """Without stray ones."""
    counts = np.bincount(rows.ravel(), minlength=256)[:UNKNOWN]
    if not counts.any():
        raise InputError("the rows hold only unknown cards")
    return np.flatnonzero(counts * 10 >= np.median(counts[counts > 0])).tolist()


def _likely_pack(common: list[int], spelling: Spelling) -> bytes:
    """One of each card, with any that a bad shuffle never shows."""
    low, high = common[0], common[-1]
    if bytes(common) == SHORT.cards:
        return SHORT.cards
    if spelling == "names":
        return STANDARD.cards + bytes(card for card in common if card >= PACK)
    if low <= 4 and PACK - 4 <= high < PACK:
        return STANDARD.cards
    return bytes(range(1 if low <= 4 and high == PACK and low else low, high + 1))


def _pack_of_partial_deals(common: list[int], shown: int, spelling: Spelling) -> bytes:
    """Cards that are never seen are a flaw, unless the others make a pack of their own."""
    pack, low, high = _likely_pack(common, spelling), common[0], common[-1]
    plain = [card for card in common if card < PACK or spelling != "names"]
    ranks, suits = {card // 4 for card in plain}, {card % 4 for card in plain}
    in_a_run = spelling != "names" and len(common) == high - low + 1
    # These are as likely a whole pack without its aces, or without two of its cards.
    nearly_whole = in_a_run and low <= 4 and len(common) in (48, 50)
    nearly_whole |= in_a_run and (low, high) == (1, PACK - 1)  # a lottery, or a pack without 2c
    if len(plain) == 4 * len(ranks) and ranks in _STRIPPED_PACKS:
        return bytes(common)
    if in_a_run and low == 1 and high < PACK - 1 and not nearly_whole:
        return bytes(common)
    regular = in_a_run or len(plain) == len(ranks) * len(suits)
    in_doubt = nearly_whole or (regular and len(common) < len(pack) - 1)
    if in_doubt and shown >= _SURELY_SEEN * len(pack):
        raise InputError(
            f"these rows show only {len(common)} different cards, so either the deck has no "
            f"others or the shuffle never deals them; {_NAME_THE_DECK}"
        )
    return pack


def _infer_cards(rows: Cards, spelling: Spelling) -> bytes:
    dealt, ordered = rows.shape[1], np.sort(rows, axis=1)
    usual, times = Counter[bytes](map(bytes, ordered)).most_common(1)[0]
    common = _common_cards(rows)
    pack = _likely_pack(common, spelling)
    packs, rest = divmod(len(usual), len(pack))
    steady = 2 * times > len(rows) and UNKNOWN not in usual
    # Nearly whole packs count as whole, so that always losing the same card is found out.
    if not rest and not (steady and 10 * (Counter(usual) - Counter(pack * packs)).total() > dealt):
        return pack * packs
    if steady:
        return usual
    if packs or (ordered[:, 1:] == ordered[:, :-1]).any(axis=1).mean() > 0.5:
        raise InputError(
            f"cannot tell which deck these rows of {dealt:,} cards come from: most repeat a card, "
            f"and they do not hold the same cards; {_NAME_THE_DECK}"
        )
    return _pack_of_partial_deals(common, rows.size, spelling)


def infer_deck(
    sample: list[Cards], composition: Composition | None, spelling: Spelling
) -> tuple[AuditedDeck, list[str]]:
    """The deck that a source's first rows suggest, and a note of whatever was assumed."""
    dealt = Counter(map(len, sample)).most_common(1)[0][0]
    if not 0 < dealt <= MOST_CARDS:
        raise InputError(f"a row must have 1 to {MOST_CARDS:,} cards, not {dealt:,}")
    rows = np.array([row for row in sample if len(row) == dealt])
    if composition is not None:
        deck, notes = composition.cards, []
        if spelling == "numbers" and max(deck) + 1 < UNKNOWN:
            from_one = bytes(card + 1 for card in deck)
            if np.isin(rows, list(from_one)).sum() > np.isin(rows, list(deck)).sum():
                deck, notes = from_one, ["The cards were taken to be numbered from 1."]
        return AuditedDeck(deck, dealt, composition.labels, spelling == "numbers"), notes
    deck = _infer_cards(rows, spelling)
    cards = set(deck)
    ours = max(cards) <= RED_JOKER and (cards >= set(STANDARD.cards) or cards == set(SHORT.cards))
    numbered = spelling == "numbers" or (spelling == "codes" and not ours)
    audited = AuditedDeck(deck, dealt, None, numbered)
    first, second, last = (audited.name(deck[i]) for i in (0, 1, -1))
    order = f"{first}, {second}" + (f" ... {last}" if len(deck) > 2 else "")
    kinds = "" if audited.distinct else f" of {audited.kinds} kinds"
    short = "" if audited.whole else f", and that only {dealt:,} are meant to be dealt"
    return audited, [f"Assumed a deck of {len(deck):,} cards{kinds} that starts as {order}{short}."]
