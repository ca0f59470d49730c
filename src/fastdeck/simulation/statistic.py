"""Calls a statistic and its condition, and reads what they give."""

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
Numbers: TypeAlias = NDArray[Any]  # booleans, integers or floats
Values: TypeAlias = Numbers | dict[Name, Numbers]  # a row for each deal
MOST_NAMES = 256  # each pair of them is summed too
_CALLS_WITH_FAULTS = 3


def _checked(
    values: object, rows: int, name: str = "the statistic", columns: bool = True
) -> NDArray[Any]:
    if type(values) is not np.ndarray:
        if isinstance(values, tuple) and values and isinstance(values[0], np.ndarray):
            raise InputTypeError(
                f"{name} gave a tuple of arrays; join them with numpy.column_stack"
            )
        values = plain_array(values, f"{name}'s result")
    if values.dtype.kind not in "biuf":
        raise InputTypeError(f"{name} must give numbers or booleans, not {values.dtype}")
    if not 1 <= values.ndim <= 1 + columns or len(values) != rows or not values.size:
        shapes = f"({rows},) or ({rows}, k)" if columns else f"({rows},)"
        raise InputError(
            f"{name} must give shape {shapes}, a row for each deal, not {values.shape}"
        )
    return values


def column_name(name: object) -> Name:
    """Return it as plain text or a plain int, which is how results store it."""
    if isinstance(name, str):
        return str(name)
    if isinstance(name, int | np.integer):
        return int(name)
    raise InputTypeError(f"a column's name must be text or an int, not {brief(name)}")


def _named_columns(result: Mapping[Any, Any], rows: int) -> dict[Name, NDArray[Any]]:
    if not 0 < len(result) <= MOST_NAMES:
        raise InputError(f"the statistic must name 1 to {MOST_NAMES} columns, not {len(result):,}")
    columns = {}
    for name, values in result.items():
        if isinstance(values, int | float | np.generic):
            values = np.full(rows, values)
        columns[column_name(name)] = _checked(values, rows, f"column {brief(name)}", columns=False)
    return columns


def _keys_of(by: Grouper, deals: Deals, uses: list[Use]) -> Keys:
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
        """Call them on one batch. Any seeded deals that they make are added to `uses`."""
        faults = faults_so_far()
        answers = self._answers(deals, uses)
        return answers if faults == faults_so_far() else self._answers_without_fault(deals)

    def _answers_without_fault(self, deals: Deals) -> Answers:
        """A fault may be another thread's, but then it would hardly come again with every call."""
        for _ in range(_CALLS_WITH_FAULTS):
            faults = faults_so_far()
            answers = self._answers(deals, [])
            if faults == faults_so_far():
                return answers
        raise InputError(f"in a parallel loop of Numba's, {latest_fault()}")

    def _answers(self, deals: Deals, uses: list[Use]) -> Answers:
        kept = None if self.where is None else meeting(self.where, deals, uses)
        deals = deals if kept is None else deals[kept]
        if not (rows := len(deals.cards)):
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


def columns_of(values: Values) -> list[NDArray[Any]]:
    """List the columns, whether or not they have names."""
    return list(values.values() if isinstance(values, dict) else np.atleast_2d(values.T))


def rounding(values: NDArray[Any]) -> float:
    """The share of its terms by which a sum of this type may differ, if added in another order."""
    return 16 * float(np.finfo(values.dtype).eps) if values.dtype.kind == "f" else 0


def by_name(values: Values) -> dict[str, NDArray[Any]]:
    """As messages name them."""
    if isinstance(values, dict):
        return {f"column {brief(name)}": column for name, column in values.items()}
    return {"the statistic": values}
