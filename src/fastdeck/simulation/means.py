"""What `simulate` keeps of a statistic: the sums of all the deals, or of each group."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from fastdeck.dealing.deals import Deals, ways_of
from fastdeck.errors import InputError
from fastdeck.simulation.exact_groups import ExactGroups, exact_groups_of
from fastdeck.simulation.exact_sums import NO_SUMS, ExactSums, exact_sums_of
from fastdeck.simulation.group_keys import Keys
from fastdeck.simulation.group_moments import GroupMoments, group_moments_of
from fastdeck.simulation.groups import GroupSums, restored_groups
from fastdeck.simulation.moments import NO_ROWS, Floats, Moments, moments_of
from fastdeck.simulation.statistic import Answers, Values, by_name

_LARGEST = np.finfo(np.float64).max
_VARIED_ENOUGH = 100  # rows off the usual value, before a standard error is believed


def _not_finite(values: Values, deals: Deals, place: int) -> InputError:
    """Name the largest value of the column at `place`, or of a statistic that names none."""
    if not isinstance(values, dict):
        place = 0
    name, column = list(by_name(values).items())[place]
    row = int(np.abs(column).reshape(len(column), -1).max(axis=1).argmax())
    return InputError(
        f"{name} gave {column[row]} for deal {deals.numbers[row]}: "
        "its values, and their squares, must be finite"
    )


def _check_values(values: Values, deals: Deals) -> None:
    """Refuse any value that is not finite."""
    for place, column in enumerate(by_name(values).values()):
        if column.dtype.kind == "f" and not (np.abs(column) <= _LARGEST).all():
            raise _not_finite(values, deals, place)


def _check_squares(squares: Floats, values: Values, deals: Deals) -> None:
    """Refuse a value that is not finite. A sample's sums show it, so the values need no pass."""
    if not math.isfinite(squares if isinstance(squares, float) else squares.max()):
        is_finite = np.isfinite(np.atleast_2d(squares)).all(axis=0)
        raise _not_finite(values, deals, int(is_finite.argmin()))


def _meets(target: float, moments: Moments, stderr: Floats) -> bool:
    """Say whether every standard error is within the target, and can be believed."""
    varied = moments.n - moments.usual_rows >= _VARIED_ENOUGH
    return bool(np.all(varied & (stderr <= target)))


def _call(target: float | None) -> dict[str, object]:
    return {"function": "simulate", "target_stderr": target}


class SampledMean(NamedTuple):
    """The `Summary` of all the deals of a sample."""

    target: float | None

    def call(self) -> dict[str, object]:
        """Return the arguments that decide what is kept."""
        return _call(self.target)

    def state(self, total: Moments) -> tuple[object, ...]:
        """Return a total in plain values."""
        return tuple(total.with_numpy_numbers())

    def restored(self, state: tuple[Any, ...]) -> Moments:
        """Read what `state` gave."""
        return Moments(*state)

    def empty(self) -> Moments:
        """Return the total of no deals."""
        return NO_ROWS

    def add(self, total: Moments, answers: Answers) -> Moments:
        """Add a batch."""
        assert answers.values is not None
        more = moments_of(answers.values)
        _check_squares(more.squares, answers.values, answers.deals)
        return total.merge(more)

    def merge(self, total: Moments, part: Moments) -> Moments:
        """Add a later part."""
        return total.merge(part)

    def is_constant(self, total: Moments) -> bool:
        """Return False, since only an exact job can know that every deal has the same value."""
        return False

    def is_enough(self, total: Moments) -> bool:
        """Say whether the target has been met."""
        return self.target is not None and _meets(self.target, total, total.stderr)


class ExactMean:
    """The `Summary` of all the deals of an exact job."""

    def call(self) -> dict[str, object]:
        """Return the arguments that decide what is kept."""
        return _call(target=None)

    def state(self, total: ExactSums) -> tuple[object, ...]:
        """Return a total in plain values."""
        return tuple(total)

    def restored(self, state: tuple[Any, ...]) -> ExactSums:
        """Read what `state` gave."""
        return ExactSums(*state)

    def empty(self) -> ExactSums:
        """Return the total of no deals."""
        return NO_SUMS

    def add(self, total: ExactSums, answers: Answers) -> ExactSums:
        """Add a batch."""
        assert answers.values is not None
        _check_values(answers.values, answers.deals)
        return total.merge(exact_sums_of(answers.values, ways_of(answers.deals)))

    def merge(self, total: ExactSums, part: ExactSums) -> ExactSums:
        """Add a later part."""
        return total.merge(part)

    def is_constant(self, total: ExactSums) -> bool:
        """Say whether every deal had the same value."""
        return total.n > 0 and not total.std.any()

    def is_enough(self, total: ExactSums) -> bool:
        """Return False, since an exact job has no target."""
        return False


class GroupMeans(NamedTuple):
    """The `Summary` of each group. A total is None until some deal counts."""

    exact: bool
    target: float | None
    named: int  # how many groups have names, or 0

    def call(self) -> dict[str, object]:
        """Return the arguments that decide what is kept."""
        return _call(self.target) | {"names": self.named}

    def state(self, total: GroupSums | None) -> dict[str, object] | None:
        """Return a total in plain values."""
        return None if total is None else total.state()

    def restored(self, state: dict[str, Any] | None) -> GroupSums | None:
        """Read what `state` gave."""
        return restored_groups(state)

    def empty(self) -> GroupSums | None:
        """Return the total of no deals."""
        return None

    def _check_named(self, keys: Keys, deals: Deals) -> None:
        """Refuse a key that is not the place of a name, if the groups have names."""
        if self.named and not 0 <= int(keys.min()) <= int(keys.max()) < self.named:
            row = keys.argmin() if keys.min() < 0 else keys.argmax()
            raise InputError(
                f"by gave {keys[row]} for deal {deals.numbers[row]}, but the keys of "
                f"{self.named:,} names run from 0 to {self.named - 1:,}"
            )

    def add(self, total: GroupSums | None, answers: Answers) -> GroupSums | None:
        """Add a batch. It changes `total`."""
        assert answers.values is not None and answers.keys is not None
        self._check_named(answers.keys, answers.deals)
        if self.exact:
            _check_values(answers.values, answers.deals)
            sums = exact_groups_of(answers.values, answers.keys, ways_of(answers.deals))
            return self.merge(total, sums)
        more = group_moments_of(answers.values, answers.keys)
        _check_squares(more.arrays["squares"], answers.values, answers.deals)
        return self.merge(total, more)

    def merge(self, total: GroupSums | None, part: GroupSums | None) -> GroupSums | None:
        """Add a later part. It changes `total`."""
        if part is None:
            return total
        if total is None:
            return part
        if isinstance(total, ExactGroups):
            assert isinstance(part, ExactGroups)
            return total.merge(part)
        assert isinstance(part, GroupMoments)
        return total.merge(part)

    def is_constant(self, total: GroupSums | None) -> bool:
        """Say whether every deal had the same value.

        Several groups of a constant other than 0 are only being counted, so they pass.
        """
        if not isinstance(total, ExactGroups) or total.std.any():
            return False
        return len(total.keys) == 1 or not total.mean.any()

    def is_enough(self, total: GroupSums | None) -> bool:
        """Say whether the target has been met, in every group that has occurred."""
        if self.target is None or not isinstance(total, GroupMoments):
            return False
        return _meets(self.target, total.moments(), total.stderr)
