"""The refusal of seeded cards that two batches of one run would both get, as if they were new.

The errors of a mean are only right if its rows are independent. A `Key` notes each span of deal
numbers that it deals, while a user's function runs, and a `Ledger` compares the batches' spans.
"""

import bisect
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias, TypeVar

from fastdeck._core.key import MOST_NOTES, NOTES
from fastdeck.errors import InputError

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Stream: TypeAlias = tuple[int, ...]  # a key's words, a purpose, and the size of a deck


class Use(NamedTuple):
    """Some deal numbers of one stream, from `start` up to but not including `stop`."""

    stream: Stream
    start: int
    stop: int


def _joined(uses: Iterable[Use]) -> list[Use]:
    """Join spans that touch or overlap. One batch may use the same cards as often as it likes."""
    joined: list[Use] = []
    for use in sorted(uses):
        if joined and joined[-1].stream == use.stream and use.start <= joined[-1].stop:
            joined[-1] = joined[-1]._replace(stop=max(joined[-1].stop, use.stop))
        else:
            joined.append(use)
    return joined


class Ledger:
    """The seeded deals that some batches have used. Once it is full, it only checks."""

    def __init__(self) -> None:
        self.uses: list[Use] = []  # in order, and none overlaps another

    def enter(self, uses: Iterable[Use]) -> None:
        """Add the uses of other batches, and refuse any deal that is here already."""
        for use in _joined(uses):
            place = bisect.bisect(self.uses, use)
            near = slice(max(place - 1, 0), place + 1)
            for earlier in self.uses[near]:
                overlaps = earlier.start < use.stop and use.start < earlier.stop
                if overlaps and earlier.stream == use.stream:
                    raise InputError(
                        f"deal {max(use.start, earlier.start):,} of one seed was used for another "
                        "batch too, so both would get the same cards. Use deals.another(k) or "
                        "deals.reshuffle(piles, k); or, for one row a deal, add "
                        "start=deals.numbers[0]; or give each batch its own seed, as in "
                        "rng=[deals.numbers[0], 1]"
                    )
            if len(self.uses) < MOST_NOTES:
                self.uses[near] = _joined([*self.uses[near], use])


def watched(function: Callable[[Argument], Result], deals: Argument, uses: list[Use]) -> Result:
    """Call function(deals), and add the seeded deals that it makes to `uses`."""
    notes: list[tuple[Stream, int, int]] = []
    token = NOTES.set(notes)
    try:
        return function(deals)
    finally:
        NOTES.reset(token)
        uses += map(Use._make, notes)
