"""The counts that decide a seeded answer: the size of a batch, the trials at which a target is
checked, and the default number of trials.

They are frozen, and tests/fixtures pins them. The nominal costs behind them look like estimates of
time, but must never follow the code's real speed; estimates for scheduling live elsewhere.
"""

from collections.abc import Iterator

from fastdeck._support.tasks import Span, growing_spans
from fastdeck.dealing.setup import Setup
from fastdeck.rules import SCORINGS


def _deal_cost(setup: Setup) -> float:
    size = len(setup.unseen)
    depth = setup.layout.depth
    cost = 2 + depth / 3 if size <= 64 else depth + size / 30
    if setup.sampling is not None:
        cost += setup.sampling.nominal_cost()
    return cost


def _trial_cost(setup: Setup) -> float:
    game = setup.known.game
    is_like_omaha = game.scoring is not None and SCORINGS[game.scoring].own
    seat_cost = game.hand_size * (game.hand_size - 1) * 1.5 if is_like_omaha else 2
    return _deal_cost(setup) + (2 + setup.known.players * seat_cost)


def batch_size(setup: Setup) -> int:
    """Return few enough deals to stay in the cache, and for Ctrl-C to be seen between batches."""
    rows = min(1 << 16, (1 << 20) // len(setup.known.row), int(50_000_000 / _deal_cost(setup)))
    return rows // 64 * 64 or max(rows, 1)


def simulation_spans(start: int, n: int, batch: int) -> Iterator[Span]:
    """Cut a simulation's deals at the points where its target is checked."""
    return growing_spans(start, n, batch, 128 * batch)


def default_trials(setup: Setup) -> int:
    """Return how many trials an equity takes, if it is not told."""
    return max(100, min(10_000_000, int(2 * 10**9 / _trial_cost(setup))))


def trial_spans(setup: Setup, most: int) -> Iterator[Span]:
    """Cut an equity's trials at the points where its target is checked."""
    step = max(1, int(20_000_000 / _trial_cost(setup)))
    return growing_spans(0, most, max(1, step // 16), step)
