"""The rules by which the deck is inferred from a source's first rows."""

from collections import Counter
from typing import NamedTuple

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
_END_OF_PACK = 4  # so many cards may be missing from either end of a likely pack
_NEARLY_A_PACK = (48, 50)  # as likely a whole pack without its aces, or without two of its cards


class Inference(NamedTuple):
    """The deck that a source is taken to have, and a note of whatever was assumed."""

    deck: AuditedDeck
    notes: list[str]


def _common_cards(rows: Cards) -> list[int]:
    """List the cards that the rows show, but for strays with under a tenth of the usual count."""
    counts = np.bincount(rows.ravel(), minlength=256)[:UNKNOWN]
    if not counts.any():
        raise InputError("the rows hold only unknown cards")
    usual_count = np.median(counts[counts > 0])
    return np.flatnonzero(counts * 10 >= usual_count).tolist()


def _likely_pack(common: list[int], spelling: Spelling) -> bytes:
    """Return one of each card, with any that a bad shuffle never shows."""
    low = common[0]
    high = common[-1]
    if bytes(common) == SHORT.cards:
        return SHORT.cards
    if spelling == "names":
        return STANDARD.cards + bytes(card for card in common if card >= PACK)
    if low <= _END_OF_PACK and PACK - _END_OF_PACK <= high < PACK:
        return STANDARD.cards
    if 1 <= low <= _END_OF_PACK and high == PACK:  # a pack that is numbered from 1
        return bytes(range(1, PACK + 1))
    return bytes(range(low, high + 1))


def _pack_of_partial_deals(common: list[int], shown: int, spelling: Spelling) -> bytes:
    """Return the pack behind partial deals, which show so many cards in all.

    Cards that are never seen are a flaw, unless the others make a pack of their own.
    """
    pack = _likely_pack(common, spelling)
    low = common[0]
    high = common[-1]
    plain = [card for card in common if card < PACK or spelling != "names"]
    ranks = {card // 4 for card in plain}
    suits = {card % 4 for card in plain}
    in_a_run = spelling != "names" and len(common) == high - low + 1
    lacks_a_few = low <= _END_OF_PACK and len(common) in _NEARLY_A_PACK
    lacks_the_first = low == 1 and high == PACK - 1  # a lottery, or a pack without 2c
    nearly_whole = in_a_run and (lacks_a_few or lacks_the_first)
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
    """Return the cards of the deck that rows of one length come from, in order."""
    dealt: int = rows.shape[1]
    ordered = np.sort(rows, axis=1)
    contents: Counter[bytes] = Counter(row.tobytes() for row in ordered)
    usual, times = contents.most_common(1)[0]
    is_steady = 2 * times > len(rows) and UNKNOWN not in usual  # most rows hold the same cards
    common = _common_cards(rows)
    pack = _likely_pack(common, spelling)
    packs, rest = divmod(dealt, len(pack))
    # Nearly whole packs count as whole, so that always losing the same card is found out.
    surplus = (Counter(usual) - Counter(pack * packs)).total()
    is_another_deck = is_steady and 10 * surplus > dealt
    if not rest and not is_another_deck:
        return pack * packs
    if is_steady:
        return usual
    repeats_a_card = (ordered[:, 1:] == ordered[:, :-1]).any(axis=1)
    if packs or repeats_a_card.mean() > 0.5:
        raise InputError(
            f"cannot tell which deck these rows of {dealt:,} cards come from: most repeat a card, "
            f"and they do not hold the same cards; {_NAME_THE_DECK}"
        )
    return _pack_of_partial_deals(common, rows.size, spelling)


def _given_deck(rows: Cards, composition: Composition, spelling: Spelling) -> Inference:
    """Return the deck that the user named, numbered from 1 if the rows' numbers fit that better."""
    cards = composition.cards
    notes = []
    numbered = spelling == "numbers"
    if numbered and max(cards) + 1 < UNKNOWN:
        from_one = bytes(card + 1 for card in cards)
        if np.isin(rows, list(from_one)).sum() > np.isin(rows, list(cards)).sum():
            cards = from_one
            notes.append("The cards were taken to be numbered from 1.")
    return Inference(AuditedDeck(cards, rows.shape[1], composition.labels, numbered), notes)


def _are_playing_cards(cards: set[int]) -> bool:
    """Say whether some codes make the short pack, or the standard one with any jokers."""
    is_standard = cards >= set(STANDARD.cards) and max(cards) <= RED_JOKER
    return is_standard or cards == set(SHORT.cards)


def _assumption(deck: AuditedDeck) -> str:
    """Write the report's note on a deck that the user did not name."""
    order = f"{deck.name(deck.cards[0])}, {deck.name(deck.cards[1])}"
    if deck.size > 2:
        order += f" ... {deck.name(deck.cards[-1])}"
    kinds = "" if deck.distinct else f" of {deck.kinds} kinds"
    short = "" if deck.whole else f", and that only {deck.dealt:,} are meant to be dealt"
    return f"Assumed a deck of {deck.size:,} cards{kinds} that starts as {order}{short}."


def infer_deck(
    sample: list[Cards], composition: Composition | None, spelling: Spelling
) -> Inference:
    """Return the deck that a source's first rows suggest, or fit the `composition` to them."""
    dealt, _ = Counter(map(len, sample)).most_common(1)[0]
    if not 0 < dealt <= MOST_CARDS:
        raise InputError(f"a row must have 1 to {MOST_CARDS:,} cards, not {dealt:,}")
    rows = np.array([row for row in sample if len(row) == dealt])
    if composition is not None:
        return _given_deck(rows, composition, spelling)
    cards = _infer_cards(rows, spelling)
    numbered = spelling == "numbers" or (spelling == "codes" and not _are_playing_cards(set(cards)))
    deck = AuditedDeck(cards, dealt, None, numbered)
    return Inference(deck, [_assumption(deck)])
