"""Refuses random cards that a user's statistic or condition would get twice, as if they were new.

The errors of a mean are only right if its rows are independent.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastdeck._core.key import Key
from fastdeck.errors import InputError

T = TypeVar("T")
Seeds: TypeAlias = dict[tuple[Any, ...], int]  # a run's seeds and starts, and the batch of each
_MOST_SEEDS = 1024  # a function may make one for every row
# One call of the user's function: its run's seeds, its batch, and for each source of further cards
# the numbers of the deals that have had them.
_Call: TypeAlias = tuple[Seeds, int, dict[tuple[Any, ...], Any]]
_call: ContextVar[_Call | None] = ContextVar("call", default=None)
is_watched = _call.get


def watched(function: Callable[[Any], T], deals: Any, seeds: Seeds, batch: int) -> T:
    """function(deals), for the batch of that number in the run that `seeds` belongs to."""
    token = _call.set((seeds, batch, {}))
    try:
        return function(deals)
    finally:
        _call.reset(token)


def add_seed(seeds: Seeds, seed: tuple[Any, ...], batch: int) -> None:
    if len(seeds) < _MOST_SEEDS:
        seeds.setdefault(seed, batch)
    if seeds.get(seed, batch) != batch:
        raise InputError(
            "this seed and start were used for another batch too, so both would get the same "
            "cards. Use deals.another() or deals.reshuffle(), or add start=deals.numbers[0]"
        )


def check_seed(key: Key, start: int) -> None:
    if call := _call.get():
        seeds, batch, _ = call
        add_seed(seeds, (*key.words, start), batch)


def check_further(method: str, key: Key, numbers: range | NDArray[np.uint64], k: Any) -> None:
    """For `Deals.another` and `Deals.reshuffle`, where no `k` stands for 0."""
    if (call := _call.get()) is None or (k is not None and np.count_nonzero(k)):
        return
    source, (_, _, served) = (method, *key.words), call
    if source not in served:  # mostly the only call, so no set is made for it
        served[source] = numbers
        return
    if not isinstance(served[source], set):
        served[source] = set(map(int, served[source]))
    if k is None and not served[source].isdisjoint(map(int, numbers)):
        start = "another(" if method == "another" else "reshuffle(piles, "
        raise InputError(
            f"a second {method}() on the same deals would repeat the first. "
            f"Number them, as in deals.{start}0) and deals.{start}1)"
        )
    served[source].update(map(int, numbers))
