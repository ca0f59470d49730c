"""What is being shuffled: the deck, its starting order, and how many cards a row shows."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastdeck.cards.arrays import Cards
from fastdeck.cards.composition import MOST_CARDS, SHORT, STANDARD, Composition
from fastdeck.cards.names import PACK, RED_JOKER, UNKNOWN, Labels, name_of
from fastdeck.errors import InputError

# Cards come by name, as fastdeck's own codes, or as a file's numbers, whose meaning is unknown.
Spelling: TypeAlias = Literal["names", "codes", "numbers"]


class Rows(NamedTuple):
    """Decks of one length, and the line or row that each came from."""

    cards: Cards
    numbers: Sequence[int]


class Setting:
    """Tables are indexed by kind: different cards are numbered in their starting order."""

    def __init__(self, deck: bytes, dealt: int, labels: Labels, numbered: bool) -> None:
        self.deck, self.dealt, self._labels, self._numbered = deck, dealt, labels, numbered
        self._held = Counter(deck)
        self.size, self.kinds = len(deck), len(self._held)
        if self.kinds < 2:
            raise InputError("an audit needs a deck of at least two different cards")
        if dealt > self.size:
            raise InputError(f"the rows have {dealt:,} cards, but the deck has {self.size:,}")
        self.copies: NDArray[np.int64] = np.array(list(self._held.values()), np.int64)
        self.shares = self.copies / self.size
        self.names = [self.name(card) for card in self._held]
        self.kind_of = np.full(256, UNKNOWN, np.uint8)
        self.kind_of[list(self._held)] = range(self.kinds)
        self.whole, self.distinct = dealt == self.size, self.kinds == self.size
        self.even = bool(self.copies.min() == self.copies.max())

    @property
    def fewest_decks(self) -> int:
        """Pearson's statistic needs each card to be expected five times in each position."""
        return max(100, -(-5 * self.size // int(self.copies.min())))

    def name(self, card: int) -> str:
        if card == UNKNOWN:
            return "an unknown card"
        return f"card {card}" if self._numbered else name_of(card, self._labels)

    def place(self, position: int) -> str:
        if position == 0:
            return "first"
        return "last" if position == self.size - 1 else f"in position {position + 1}"

    def fault(self, row: Cards) -> str:
        """What is wrong with a row that the deck cannot supply."""
        seen = Counter(row.tolist())
        parts = [] if len(row) == self.dealt else [f"has {len(row):,} cards, not {self.dealt:,}"]
        for verb, cards in (
            ("repeats", [card for card in seen - self._held if card in self._held]),
            ("adds", [card for card in seen if card not in self._held]),
            ("lacks", list(self._held - seen) if self.whole else []),
        ):
            if cards:
                more = f" and {len(cards) - 3} more" if len(cards) > 3 else ""
                parts.append(f"{verb} {', '.join(map(self.name, cards[:3]))}{more}")
        return " and ".join(parts)


def _likely_pack(rows: Cards, spelling: Spelling) -> bytes:
    """One of each card, with any that a bad shuffle never shows and without stray ones."""
    counts = np.bincount(rows.ravel(), minlength=256)[:UNKNOWN]
    if not counts.any():
        raise InputError("the rows hold only unknown cards")
    common = np.flatnonzero(counts * 10 >= np.median(counts[counts > 0])).tolist()
    low, high = common[0], common[-1]
    if bytes(common) == SHORT.cards:
        return SHORT.cards
    if spelling == "names":
        return STANDARD.cards + bytes(card for card in common if card >= PACK)
    if low <= 4 and PACK - 4 <= high < PACK:
        return STANDARD.cards
    return bytes(range(1 if low <= 4 and high == PACK and low else low, high + 1))


def _infer_deck(rows: Cards, spelling: Spelling) -> bytes:
    dealt, ordered = rows.shape[1], np.sort(rows, axis=1)
    usual, times = Counter[bytes](map(bytes, ordered)).most_common(1)[0]
    pack = _likely_pack(rows, spelling)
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
            "and they do not hold the same cards; name the deck (deck=, or --deck and --packs)"
        )
    return pack


def settle(
    sample: list[Cards], composition: Composition | None, spelling: Spelling, whole: bool
) -> tuple[Setting, list[str]]:
    """The setting that a source's first rows suggest, and a note of whatever was assumed."""
    dealt = Counter(map(len, sample)).most_common(1)[0][0]
    if composition is not None and whole:
        return Setting(composition.cards, len(composition.cards), composition.labels, False), []
    if not 0 < dealt <= MOST_CARDS:
        raise InputError(f"a row must have 1 to {MOST_CARDS:,} cards, not {dealt:,}")
    rows = np.array([row for row in sample if len(row) == dealt])
    if composition is not None:
        deck, notes = composition.cards, []
        if spelling == "numbers" and max(deck) + 1 < UNKNOWN:
            from_one = bytes(card + 1 for card in deck)
            if np.isin(rows, list(from_one)).sum() > np.isin(rows, list(deck)).sum():
                deck, notes = from_one, ["The cards were taken to be numbered from 1."]
        return Setting(deck, dealt, composition.labels, spelling == "numbers"), notes
    deck = _infer_deck(rows, spelling)
    cards = set(deck)
    ours = max(cards) <= RED_JOKER and (cards >= set(STANDARD.cards) or cards == set(SHORT.cards))
    numbered = spelling == "numbers" or (spelling == "codes" and not ours)
    setting = Setting(deck, dealt, None, numbered)
    first, second, last = (setting.name(deck[i]) for i in (0, 1, -1))
    order = f"{first}, {second}" + (f" ... {last}" if len(deck) > 2 else "")
    kinds = "" if setting.distinct else f" of {setting.kinds} kinds"
    short = "" if setting.whole else f", and that only {dealt:,} are meant to be dealt"
    return setting, [f"Assumed a deck of {len(deck):,} cards{kinds} that starts as {order}{short}."]
