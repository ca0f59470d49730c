"""What a checkpoint knows a study by: all that its functions reach, and their first batch."""

import pickle
import random
import time
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from fastdeck.dealing.dealer import Dealer
from fastdeck.decks.deck import Deck
from fastdeck.decks.shoes import Shoes
from fastdeck.errors import InputError
from fastdeck.simulation.parts import Part, with_writes
from fastdeck.simulation.reach import PYTHON, Reach
from fastdeck.simulation.statistic import Answers, Numbers, Question, columns_of, rounding

# For each column of one batch: a sum that any change of a value moves, and how far another
# processor's rounding might move it. Checkpoints hold these pairs as they are.
Fingerprint: TypeAlias = list[tuple[float, float]]

_LEAST_SLACK = 1e-13  # as a share of the terms


def _sum_and_slack(terms: Numbers, share: float) -> tuple[float, float]:
    """Return one entry of a fingerprint. Rounding may move the sum by this `share` of its terms."""
    return float(terms.sum()), float(np.abs(terms).sum() * share)


class Fingerprinter:
    """An `Adder` that keeps the fingerprint of the latest batch."""

    def empty(self) -> Fingerprint:
        """Return the fingerprint of no deals."""
        return []

    def add(self, total: Fingerprint, answers: Answers) -> Fingerprint:
        """Return the fingerprint of a batch, in place of `total`."""
        assert answers.values is not None
        weights = 2 + np.sin(answers.deals.numbers % 2**32)
        fingerprint = []
        with np.errstate(all="ignore"):  # the run itself refuses what is not finite
            for column in columns_of(answers.values):
                share = max(rounding(column), _LEAST_SLACK)
                fingerprint.append(_sum_and_slack(column * weights, share))
        if answers.keys is not None:  # in two parts, so that no bit of a large key is rounded off
            for half in np.divmod(answers.keys.astype(np.int64), 2**32):
                fingerprint.append(_sum_and_slack(half * weights, _LEAST_SLACK))
        return fingerprint


def are_alike(earlier: Fingerprint, later: Fingerprint) -> bool:
    """Say whether two fingerprints differ by no more than rounding."""
    if len(earlier) != len(later):
        return False
    for (total, slack), (later_total, _) in zip(earlier, later, strict=True):
        if abs(total - later_total) > slack:
            return False
    return True


class Examination(NamedTuple):
    """What `examine` found."""

    fingerprint: Fingerprint
    parts: list[Part]
    python: str
    seconds: float  # that one batch took


def _standing(source: object) -> object:
    """Return how far a source of randomness has been drawn from."""
    if isinstance(source, Dealer):
        return source.position
    if isinstance(source, Deck):
        return source.position, source.cards.tobytes()
    if isinstance(source, Shoes):
        return source.reshuffles.tobytes(), source.remaining.tobytes()
    if isinstance(source, random.Random):
        return None if isinstance(source, random.SystemRandom) else source.getstate()
    return pickle.dumps(source)


def _refusal(fault: str) -> InputError:
    return InputError(
        f"{fault}, so a run that went on from a checkpoint would be wrong. Take further cards from "
        "deals.another(k) or deals.reshuffle(piles, k), or by number, as in other[deals.numbers]"
    )


def reached_by(question: Question) -> Reach:
    """Walk all that the user's functions can reach."""
    given = question._asdict().items()
    return Reach({name: function for name, function in given if function is not None})


def examine(question: Question, first_batch: Callable[[], Fingerprint], *_: int) -> Examination:
    """Call the functions twice on the same deals, and refuse them if they have state.

    That also shows which of the things that they reach are only their buffers. It is a task, to
    run where the others do, so it is given a span that it does not need.
    """
    before = reached_by(question)
    fingerprint = first_batch()
    standings = [_standing(source.value) for source in before.sources]
    began = time.monotonic()
    again = first_batch()
    seconds = time.monotonic() - began
    for source, standing in zip(before.sources, standings, strict=True):
        if _standing(source.value) != standing:
            raise _refusal(f"each batch moves {source.name} on")
    if not are_alike(fingerprint, again):
        raise _refusal("the statistic gave other values when it was called again on the same deals")
    parts = with_writes(before.parts, reached_by(question).parts)
    return Examination(fingerprint, parts, PYTHON, seconds)
