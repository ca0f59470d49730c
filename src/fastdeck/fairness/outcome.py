"""What one test of the battery hands back, and the words for a bias."""

import math
from typing import NamedTuple

from fastdeck.fairness.tails import Tail


class Outcome(NamedTuple):
    name: str
    tail: Tail
    finding: str  # the largest departure from a fair shuffle, whether or not it is significant
    cause: str  # what would explain a failure
    is_signature: bool = False  # whether a failure like this one has hardly any other cause


def percent(share: float) -> str:
    return f"{100 * share:.0f}%" if share >= 0.1 else f"{100 * share:.2g}%"


def how_often(subject: str, event: str, ratio: float) -> str:
    if ratio == 0:
        return f"{subject} never {event}"
    if ratio >= 2:
        times = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}"
        return f"{subject} {event} {times} times too often"
    return f"{subject} {event} {percent(abs(ratio - 1))} too {'often' if ratio >= 1 else 'seldom'}"


def shares_apart(seen: float, fair: float) -> tuple[str, str]:
    """With two figures of the smaller share, and enough to tell the two apart."""
    smallest = min((share for share in (seen, fair, abs(seen - fair)) if share), default=1)
    digits = max(1, min(7, math.ceil(-math.log10(10 * smallest))))
    return f"{seen:.{digits}%}", f"{fair:.{digits}%}"


def in_share(event: str, seen: float, fair: float) -> str:
    return "{} in {} of deals, not {}".format(event, *shares_apart(seen, fair))
