"""What one test of the battery hands back, and the words for a bias."""

import math
from typing import NamedTuple

from fastdeck.fairness.tails import Tail


class Outcome(NamedTuple):
    """The result of one test, in figures and in words."""

    name: str
    tail: Tail
    finding: str  # the largest departure from a fair shuffle, whether or not it is significant
    cause: str  # what would explain a failure
    is_signature: bool = False  # whether a failure like this one has hardly any other cause


def percent(share: float) -> str:
    """Write a share as a percentage with two figures, or in whole percents from 10%."""
    return f"{100 * share:.0f}%" if share >= 0.1 else f"{100 * share:.2g}%"


def how_often(subject: str, event: str, ratio: float) -> str:
    """Say that something happens `ratio` times as often as it should."""
    if ratio == 0:
        return f"{subject} never {event}"
    if ratio >= 2:
        times = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}"
        return f"{subject} {event} {times} times too often"
    direction = "often" if ratio >= 1 else "seldom"
    return f"{subject} {event} {percent(abs(ratio - 1))} too {direction}"


def shares_apart(seen: float, fair: float) -> tuple[str, str]:
    """Write two shares with two figures of the smaller, and enough to tell them apart."""
    smallest = min((share for share in (seen, fair, abs(seen - fair)) if share), default=1)
    digits = max(1, min(7, math.ceil(-math.log10(10 * smallest))))
    return f"{seen:.{digits}%}", f"{fair:.{digits}%}"


def in_share(event: str, seen: float, fair: float) -> str:
    """Say in what share of deals an event happens, and in what share it should."""
    seen_text, fair_text = shares_apart(seen, fair)
    return f"{event} in {seen_text} of deals, not {fair_text}"
