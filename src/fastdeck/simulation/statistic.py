"""The calls of a statistic and its condition, and the checks of what they give."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastdeck._core.faults import faults_so_far, latest_fault
from fastdeck._support.checks import brief, plain_array
from fastdeck._support.repeats import Use, watched
from fastdeck.dealing.deals import Deals
from fastdeck.dealing.search import Condition, meeting
from fastdeck.errors import InputError, InputTypeError
from fastdeck.simulation.group_keys import Keys, checked_keys

Name: TypeAlias = str | int  # of a column
Statistic: TypeAlias = Callable[[Deals], ArrayLike | Mapping[Any, ArrayLike]]
Grouper: TypeAlias = Callable[[Deals], ArrayLike]
Numbers: TypeAlias = NDArray[np.bool_ | np.integer | np.floating]
Values: TypeAlias = Numbers | dict[Name, Numbers]  # a row for each deal
MOST_NAMES = 256  # each pair of them is summed too
_CALLS_WITH_FAULTS = 3
_ROUNDING_STEPS = 16  # of a float's last place


def _checked(
    values: object, rows: int, name: str = "the statistic", may_have_columns: bool = True
) -> Numbers:
    """Return what a statistic gave as an array of numbers, with a row for each deal."""
    if type(values) is not np.ndarray:
        if isinstance(values, tuple) and values and isinstance(values[0], np.ndarray):
            raise InputTypeError(
                f"{name} gave a tuple of arrays; join them with numpy.column_stack"
            )
        values = plain_array(values, f"{name}'s result")
    if values.dtype.kind not in "biuf":
        raise InputTypeError(f"{name} must give numbers or booleans, not {values.dtype}")
    most_axes = 2 if may_have_columns else 1
    if not 1 <= values.ndim <= most_axes or len(values) != rows or not values.size:
        shapes = f"({rows},) or ({rows}, k)" if may_have_columns else f"({rows},)"
        raise InputError(
            f"{name} must give shape {shapes}, a row for each deal, not {values.shape}"
        )
    return values


def column_name(name: object) -> Name:
    """Return a name as plain text or a plain int, which is how results store it."""
    if isinstance(name, str):
        return str(name)
    if isinstance(name, int | np.integer):
        return int(name)
    raise InputTypeError(f"a column's name must be text or an int, not {brief(name)}")


def _named_columns(result: Mapping[object, object], rows: int) -> dict[Name, Numbers]:
    """Check each column of a statistic's dict. A single number stands for a whole column."""
    if not 0 < len(result) <= MOST_NAMES:
        raise InputError(f"the statistic must name 1 to {MOST_NAMES} columns, not {len(result):,}")
    columns = {}
    for name, values in result.items():
        if isinstance(values, int | float | np.generic):
            values = np.full(rows, values)
        column = _checked(values, rows, f"column {brief(name)}", may_have_columns=False)
        columns[column_name(name)] = column
    return columns


def _keys_of(by: Grouper, deals: Deals, uses: list[Use]) -> Keys:
    """Call `by`, and check its keys."""
    shown = deals[:]
    shown.cards.flags.writeable = False  # or a sort in place would change the statistic's cards
    return checked_keys(watched(by, shown, uses), len(shown))


class Answers(NamedTuple):
    """What the user's functions said of one batch."""

    kept: NDArray[np.bool_] | None  # which deals met the condition
    deals: Deals  # those deals
    values: Values | None  # for each of them
    keys: Keys | None = None  # the group of each


class Question(NamedTuple):
    """The user's functions. Nothing else in a simulation calls them."""

    statistic: Statistic
    where: Condition | None
    by: Grouper | None = None

    def answers(self, deals: Deals, uses: list[Use]) -> Answers:
        """Call the functions on one batch. Any seeded deals that they make are added to `uses`."""
        faults = faults_so_far()
        answers = self._answers(deals, uses)
        if faults == faults_so_far():
            return answers
        return self._answers_without_fault(deals)

    def _answers_without_fault(self, deals: Deals) -> Answers:
        """Call the functions again until no fault comes, or else refuse them.

        A fault may be another thread's, but then it would hardly come again with every call.
        """
        for _ in range(_CALLS_WITH_FAULTS):
            faults = faults_so_far()
            answers = self._answers(deals, [])
            if faults == faults_so_far():
                return answers
        raise InputError(f"in a parallel loop of Numba's, {latest_fault()}")

    def _answers(self, deals: Deals, uses: list[Use]) -> Answers:
        kept = None
        if self.where is not None:
            kept = meeting(self.where, deals, uses)
            deals = deals[kept]
        rows = len(deals.cards)
        if not rows:
            return Answers(kept, deals, None)
        keys = None if self.by is None else _keys_of(self.by, deals, uses)
        result = watched(self.statistic, deals, uses)
        if type(result) is not np.ndarray and isinstance(result, Mapping):  # which is slow to ask
            return Answers(kept, deals, _named_columns(result, rows), keys)
        return Answers(kept, deals, _checked(result, rows), keys)


def layout_of(values: Values) -> tuple[tuple[int, ...], tuple[Name, ...]]:
    """Return the shape of one row, and the columns' names if they have any."""
    if isinstance(values, dict):
        return (len(values),), tuple(values)
    return values.shape[1:], ()


def columns_of(values: Values) -> list[Numbers]:
    """List the columns, whether or not they have names."""
    if isinstance(values, dict):
        return list(values.values())
    return list(np.atleast_2d(values.T))


def rounding(values: Numbers) -> float:
    """Return the share of its terms by which a sum of this type may differ in another order."""
    dtype: np.dtype[Any] = values.dtype
    if dtype.kind != "f":
        return 0
    return _ROUNDING_STEPS * float(np.finfo(dtype).eps)


def by_name(values: Values) -> dict[str, Numbers]:
    """Return the values under the names that messages give them."""
    if isinstance(values, dict):
        return {f"column {brief(name)}": column for name, column in values.items()}
    return {"the statistic": values}
