"""The exact sums of each group of distinct deals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastdeck.distinct.ways import Ways
from fastdeck.simulation.exact_sums import NO_SUMS, ExactSums, exact_sums_of
from fastdeck.simulation.group_keys import Keys, in_one_type, widened
from fastdeck.simulation.group_moments import check_cell_count
from fastdeck.simulation.moments import Floats, check_alike
from fastdeck.simulation.statistic import Name, Values, layout_of


@dataclass
class ExactGroups:
    """The exact sums of the groups that have occurred. It stands where `GroupMoments` would."""

    keys: Keys  # rising
    shape: tuple[int, ...]  # of one row of the statistic
    names: tuple[Name, ...]
    sums: dict[int, ExactSums]  # by key

    def of(self, place: int) -> ExactSums:
        """Return one group's sums."""
        return self.sums[int(self.keys[place])]

    def _in_order(self) -> list[ExactSums]:
        return [self.sums[key] for key in self.keys.tolist()]

    @property
    def n(self) -> NDArray[np.int64]:
        """The number of deals in each group, as Python's integers if int64 cannot hold them."""
        sizes = [sums.n for sums in self._in_order()]
        return np.array(sizes, np.int64 if sum(sizes) < 2**63 else object)

    @property
    def mean(self) -> Floats:
        """The mean of each group and column."""
        return np.array([sums.mean for sums in self._in_order()])

    @property
    def std(self) -> Floats:
        """The standard deviation of each group and column."""
        return np.array([sums.std for sums in self._in_order()])

    @property
    def stderr(self) -> Floats:
        """Zero for each mean."""
        return np.zeros((len(self.keys), *self.shape))

    def merge(self, other: ExactGroups) -> ExactGroups:
        """Add the rows of `other` to these."""
        check_alike(self.names, self.shape, other.names, other.shape)
        self.keys = np.union1d(*in_one_type(self.keys, other.keys))
        check_cell_count(len(self.keys), self.shape, self.names)
        for key, sums in other.sums.items():
            in_order = sums if sums.names == self.names else sums.select(self.names)
            self.sums[key] = self.sums.get(key, NO_SUMS).merge(in_order)
        return self

    def state(self) -> dict[str, object]:
        """Return plain values, as pickles and checkpoints hold them."""
        sums = {key: tuple(sums) for key, sums in self.sums.items()}
        return {"keys": self.keys, "shape": self.shape, "names": self.names, "sums": sums}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> ExactGroups:
        """Read what `state` gave."""
        sums = {key: ExactSums(*fields) for key, fields in state["sums"].items()}
        return cls(state["keys"], state["shape"], state["names"], sums)


def _rows_of(values: Values, rows: NDArray[np.intp]) -> Values:
    if isinstance(values, dict):
        return {name: column[rows] for name, column in values.items()}
    return values[rows]


def exact_groups_of(values: Values, keys: Keys, ways: Ways) -> ExactGroups:
    """Return the sums of one batch of finite values."""
    shape, names = layout_of(values)
    order = keys.argsort(kind="stable")
    in_order = keys[order]
    firsts = np.flatnonzero(in_order[1:] != in_order[:-1]) + 1
    check_cell_count(len(firsts) + 1, shape, names)
    sums = {
        int(keys[rows[0]]): exact_sums_of(_rows_of(values, rows), ways.take(rows))
        for rows in np.split(order, firsts)
    }
    return ExactGroups(widened(in_order[np.append(0, firsts)]), shape, names, sums)
