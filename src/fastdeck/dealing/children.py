"""One count of children, for `Dealer.spawn` and for the `spawn` of that dealer's seed."""

from typing import Any

from numpy.random import SeedSequence

from fastdeck._support.checks import DEAL_NUMBERS, whole_number
from fastdeck._support.seeds import child_of
from fastdeck.dealing.cursor import Cursor

_MOST_SPAWNED = 1_000_000


class DealersSeed(SeedSequence):
    """A seed that stands for `seed`, but skips the children that the dealer has given.

    Those are not counted in `seed` itself, so that a dealer which replays it gives them again.
    """

    def __init__(self, seed: SeedSequence, spawned: Cursor) -> None:
        super().__init__(seed.entropy, spawn_key=seed.spawn_key, pool_size=seed.pool_size)
        self._seed = seed
        self._spawned = spawned

    @property
    def n_children_spawned(self) -> int:  # type: ignore[override]
        """How many children the seed itself has given."""
        return self._seed.n_children_spawned

    def children(self, n: object) -> list[SeedSequence]:
        """Return `n` seeds that neither the dealer nor its seed has given before."""
        count = whole_number(n, "n", 0, _MOST_SPAWNED)
        used = self._spawned.position
        # This moves the cursor on, past any children that the seed gave itself.
        self._spawned.give_back(max(used, self.n_children_spawned), used)
        first = self._spawned.take(count, DEAL_NUMBERS) or 0
        return [child_of(self, index) for index in range(first, first + count)]

    def spawn(self, n_children: int) -> list[Any]:
        """Do as `SeedSequence.spawn` does, without repeating a child of the dealer's."""
        children = self.children(n_children)
        self._seed.spawn(n_children)
        return children

    def __reduce__(self) -> str | tuple[object, ...]:
        return self._seed.__reduce__()

    def __repr__(self) -> str:
        return repr(self._seed)
