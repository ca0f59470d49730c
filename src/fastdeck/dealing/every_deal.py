"""A dealer's distinct deals."""

import functools
import math
from collections.abc import Iterator

from fastdeck.cards.names import UNKNOWN
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.known_cards import Known
from fastdeck.distinct.listing import Groups, Listing
from fastdeck.distinct.seatings import SeatedListing


def _groups(known: Known, listed_seats: set[int]) -> Groups:
    """Return the unknown columns of the board, and of each seat that has no list, in each round."""
    seats = [seat for seat in range(known.players) if seat not in listed_seats]
    groups = []
    held = 0
    shown = 0
    for stage in known.game.stages:
        if stage.hand:
            groups += [known.hand_columns(seat)[held : held + stage.hand] for seat in seats]
        groups.append(known.board_columns()[shown : shown + stage.board])
        held += stage.hand
        shown += stage.board
    unknown = ([column for column in group if known.row[column] == UNKNOWN] for group in groups)
    return [group for group in unknown if group]


class DistinctDeals:
    """Each deal once. The cards that a seat, or the board, gets in one round are a set.

    A hand from a list, such as a range, is always dealt in one order, so it is in no group.
    """

    def __init__(self, known: Known) -> None:
        self.known = known
        unseen = known.unseen()
        conditions = known.conditions
        listed = conditions.listed_hands(unseen) if conditions else []
        self._filters = conditions.hand_filters(known.game.hand_size) if conditions else {}
        self.groups = _groups(known, {hands.seat for hands in listed})
        self._listing: Listing | SeatedListing
        if listed:
            self._listing = SeatedListing(listed, unseen, self.groups, known.row)
        else:
            self._listing = Listing(unseen, self.groups, known.row)
        self.total_ways = self._listing.total_ways
        row_bytes = len(known.row) + 8 * self._listing.limbs
        self.batch = max(1, min(1 << 16, (1 << 20) // row_bytes))

    def __reduce__(self) -> tuple[object, ...]:
        return _for_a_task, (self.known,)

    @property
    def is_filtered(self) -> bool:
        """Whether `held` may leave out some of the deals."""
        return bool(self._filters)

    def count(self, most: float = math.inf, job: str = "") -> int:
        """Return the number of rows, and refuse a `job` of more than `most`."""
        return self._listing.count(most, job)

    def has_few_orders(self, most: int) -> bool:
        """Say whether the cards can come off the deck in at most so many orders."""
        return self._listing.has_few_orders(most)

    def kinds_of(self, number: int) -> bytes:
        """Return what `batches` needs in order to begin at a row."""
        return self._listing.kinds_of(number)

    def batches(self, first: int, stop: int, kinds: bytes, size: int) -> Iterator[Deals]:
        """Yield the rows from `first`, whose `kinds_of` are given, before any is left out."""
        runs = self._listing.runs(first, stop, kinds, size)
        for start, run in zip(range(first, stop, size), runs, strict=True):
            numbers = range(start, start + len(run.cards))
            yield Deals(self.known, None, run.cards, numbers, None, run.ways)

    def held(self, deals: Deals) -> Deals:
        """Return those of a batch whose hands meet the seats' conditions."""
        for seat, fits in self._filters.items():
            deals = deals[fits(deals.hands[:, seat])]
        return deals


@functools.lru_cache(maxsize=1)
def _for_a_task(known: Known) -> DistinctDeals:
    """Keep the latest, since every task of a cluster run asks for the same seatings."""
    return DistinctDeals(known)
