"""The moments of each group of a sample."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastdeck._support.machine import allocate
from fastdeck._support.tasks import check_stopped
from fastdeck.errors import InputError
from fastdeck.simulation.column_sums import sums_by_group
from fastdeck.simulation.group_keys import Keys, check_group_count, in_one_type, widened
from fastdeck.simulation.grouping import count_places, sort_by_place
from fastdeck.simulation.moments import (
    NAMED_VALUES,
    PER_COLUMN,
    Floats,
    Moments,
    check_alike,
    rough_residuals,
    slopes_of,
)
from fastdeck.simulation.statistic import Name, Numbers, Values, columns_of, layout_of

MOST_CELLS = 1 << 24  # groups times columns, or times pairs of named columns
_PAIRED = ("products", "residuals")
_PLACES = (np.dtype(np.uint8), np.dtype(np.int16), np.dtype(np.int64))


def check_cell_count(groups: int, shape: tuple[int, ...], names: tuple[Name, ...]) -> None:
    """Refuse more groups than their columns leave room for."""
    check_group_count(groups)
    columns = math.prod(shape)
    most = MOST_CELLS // (columns * columns if names else columns)
    if groups > most:
        kind = "named columns" if names else "columns"
        raise InputError(f"a statistic with {columns:,} {kind} may have at most {most:,} groups")


@dataclass
class GroupMoments:
    """The moments of the groups that have occurred.

    `arrays` has the numeric fields of their `Moments`, each with a first axis for the groups and a
    second for the columns. `n` is kept as floats, so that its products cannot overflow.
    """

    keys: Keys  # rising
    shape: tuple[int, ...]  # of one row of the statistic
    names: tuple[Name, ...]
    arrays: dict[str, Floats]

    def moments(self, places: slice | NDArray[np.intp] = slice(None)) -> Moments:
        """Return the moments of some groups, side by side."""
        fields: dict[str, Any] = {name: array[places] for name, array in self.arrays.items()}
        return Moments(names=self.names, **fields)

    def of(self, place: int) -> Moments:
        """Return one group's moments, as a run without groups would have them."""
        fields: dict[str, Any] = {name: array[place].copy() for name, array in self.arrays.items()}
        fields["n"] = int(fields["n"][0])
        for name in PER_COLUMN:
            fields[name] = fields[name].reshape(self.shape)[()]
        return Moments(names=self.names, **fields)

    @property
    def n(self) -> NDArray[np.int64]:
        """The number of deals in each group."""
        return self.arrays["n"][:, 0].astype(np.int64)

    @property
    def mean(self) -> Floats:
        """The mean of each group and column."""
        return self.arrays["origin"] + self.arrays["offset"]

    @property
    def std(self) -> Floats:
        """The standard deviation of each group and column."""
        with np.errstate(invalid="ignore"):  # one deal has none
            return np.sqrt(self.arrays["squares"] / (self.arrays["n"] - 1))

    @property
    def stderr(self) -> Floats:
        """The standard error of each mean."""
        sizes = self.arrays["n"]
        with np.errstate(invalid="ignore"):
            return np.sqrt(self.arrays["squares"] / sizes / (sizes - 1))

    def _with_columns(self, names: tuple[Name, ...]) -> GroupMoments:
        """Put the named columns in this order."""
        order = [self.names.index(name) for name in names]
        arrays = self.arrays | {name: self.arrays[name][:, order] for name in PER_COLUMN}
        for name in _PAIRED:
            arrays[name] = self.arrays[name][:, order][:, :, order]
        return GroupMoments(self.keys, self.shape, names, arrays)

    def merge(self, other: GroupMoments) -> GroupMoments:
        """Add the rows of `other` to these. The time goes by its groups, unless some are new."""
        check_alike(self.names, self.shape, other.names, other.shape)
        if self.names != other.names:
            other = other._with_columns(self.names)
        self.keys, keys = in_one_type(self.keys, other.keys)
        if self.keys.tobytes() == keys.tobytes():
            merged = self.moments().joined(other.moments())
            self.arrays = {name: getattr(merged, name) for name in self.arrays}
        else:
            self._merge_other_keys(other, keys)
        return self

    def _merge_other_keys(self, other: GroupMoments, keys: Keys) -> None:
        """Add to the groups that both have, and insert the rest. `keys` are those of `other`."""
        places = self.keys.searchsorted(keys)
        is_known = self.keys.take(places, mode="clip") == keys
        known = np.flatnonzero(is_known)
        new = np.flatnonzero(~is_known)
        check_cell_count(len(self.keys) + len(new), self.shape, self.names)
        merged = self.moments(places[known]).joined(other.moments(known))
        for name, array in self.arrays.items():
            array[places[known]] = getattr(merged, name)
            if len(new):
                self.arrays[name] = np.insert(array, places[new], other.arrays[name][new], axis=0)
        if len(new):
            self.keys = np.insert(self.keys, places[new], keys[new])

    def state(self) -> dict[str, object]:
        """Return plain values, as pickles and checkpoints hold them."""
        return {"keys": self.keys, "shape": self.shape, "names": self.names, "arrays": self.arrays}


class _Grouping(NamedTuple):
    """How the rows of a batch fall into groups."""

    keys: Keys  # of the groups, rising
    sizes: NDArray[np.int64]  # of the groups
    places: Keys  # for each row: a number from `least` up, which rises with its key
    least: int
    firsts: NDArray[np.int64]  # for each place: where its rows begin, once they are sorted


def _grouping(keys: Keys) -> _Grouping:
    """Find the groups of a batch. Keys that lie close together are their own places, unsorted."""
    least = int(keys.min())
    span = int(keys.max()) - least + 1
    if span > len(keys) or least + span > 2**63:
        different, ranks = np.unique(keys, return_inverse=True)
        return _grouping(ranks)._replace(keys=widened(different))
    places = keys.view(np.uint8) if keys.dtype.kind == "b" else keys
    if places.dtype not in _PLACES:
        places = places.astype(np.int64)
    counts = count_places(places, least, span)
    (occurring,) = counts.nonzero()
    different = occurring + least
    if keys.dtype.kind == "b":
        different = different.astype(bool)
    return _Grouping(different, counts[occurring], places, least, counts.cumsum() - counts)


def _pairs(centred: Floats, sizes: NDArray[np.int64]) -> dict[str, Floats]:
    """Return each group's products and residuals, from each value less its group's mean."""
    firsts = sizes.cumsum() - sizes
    products = np.empty((len(sizes), len(centred), len(centred)))
    for first, column in enumerate(centred):
        check_stopped()
        sums = np.add.reduceat(column * centred[first:], firsts, axis=1).T
        products[:, first, first:] = sums
        products[:, first:, first] = sums
    residuals, is_close = rough_residuals(products)
    slopes = slopes_of(products)
    for first, second in np.argwhere(is_close.any(axis=0)).tolist():
        if first != second:
            check_stopped()
            gaps = centred[first] - slopes[:, first, second].repeat(sizes) * centred[second]
            residuals[:, first, second] = np.add.reduceat(gaps * gaps, firsts)
    return {"products": products, "residuals": residuals}


def _moments_of_rows(
    columns: list[Numbers], keys: Keys, shape: tuple[int, ...], names: tuple[Name, ...]
) -> GroupMoments:
    """Return each group's moments, for rows that are few enough to pair at once."""
    groups = _grouping(keys)
    check_cell_count(len(groups.keys), shape, names)
    kept_columns = len(columns) if names else 1  # only named columns are paired afterwards
    distances = allocate((kept_columns, len(keys)), np.float64, len(keys))
    sums = np.empty((len(PER_COLUMN), len(groups.keys), len(columns)))
    for place, column in enumerate(columns):
        check_stopped()
        room = distances[place if names else 0]
        values = column.astype(np.float64, copy=not column.flags.aligned)
        sort_by_place(values, groups.places, groups.least, groups.firsts, room)
        sums_by_group(room, groups.sizes, sums[:, :, place])
    arrays = dict(zip(PER_COLUMN, sums, strict=True))
    arrays["n"] = groups.sizes.astype(np.float64)[:, None]
    if names:
        distances -= arrays["offset"].T.repeat(groups.sizes, axis=1)
        arrays |= _pairs(distances, groups.sizes)
    return GroupMoments(groups.keys, shape, names, arrays)


def group_moments_of(values: Values, keys: Keys) -> GroupMoments:
    """Return the moments of one batch."""
    shape, names = layout_of(values)
    columns = columns_of(values)
    step = NAMED_VALUES // len(names) if names else len(keys)
    spans = (slice(first, first + step) for first in range(0, len(keys), step))
    parts = (
        _moments_of_rows([column[rows] for column in columns], keys[rows], shape, names)
        for rows in spans
    )
    with np.errstate(all="ignore"):  # the caller looks for what is not finite
        return functools.reduce(GroupMoments.merge, parts)
